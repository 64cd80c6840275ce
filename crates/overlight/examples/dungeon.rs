//! A knight in a dungeon, from Kay Lousberg's KayKit packs (CC0): arrows walk, Space strikes, Q and E turn the camera.
//!
//! Give it a folder that holds `kaykit-adventurers/Characters/gltf/Knight.glb` and the models of `kaykit-dungeon`, or
//! one whose `gltf` folder does.

use std::{f32::consts::FRAC_PI_2, path::PathBuf};

use overlight::prelude::*;

const TILE: f32 = 4.0;
const KNIGHT_HEIGHT: f32 = 2.3;

/// Every other letter of every other row is a tile, and between them are walls (`-`, `|`) and windows (`=`).
const PLAN: [&str; 9] = [
    "+-+=+-+-+-+",
    "|B . C|. B|",
    "+ + + + + +",
    "|. T . , ,|",
    "+-+ +=+ + +",
    "|, , .|. .|",
    "+ + + +-+ +",
    "|B , . . C|",
    "+-+-+=+-+-+",
];

fn build(scene: &mut Scene, folder: &std::path::Path) -> overlight::Result<()> {
    let mut load = |name: &str| scene.load_mesh(folder.join(name));
    let [tiles, dirt] = [load("floor_tile_large.gltf.glb")?, load("floor_dirt_large.gltf.glb")?];
    let [wall, window] = [load("wall.gltf.glb")?, load("wall_archedwindow_open.gltf.glb")?];
    let [pillar, torch, banner] =
        [load("pillar.gltf.glb")?, load("torch_mounted.gltf.glb")?, load("banner_red.gltf.glb")?];
    let [barrel, chest, table] = [load("barrel_large.gltf.glb")?, load("chest.glb")?, load("table_medium.gltf.glb")?];
    let letter = |x: usize, y: usize| PLAN.get(y).and_then(|row| row.as_bytes().get(x)).copied().unwrap_or(b' ');
    for (x, y) in (0..PLAN.len()).flat_map(|y| (0..PLAN[y].len()).map(move |x| (x, y))) {
        let at = vec2(x as f32, y as f32) * TILE / 2.0;
        let mut place = |mesh, turn| scene.add(Model::new(mesh).at(at.x, at.y).turned(turn));
        if x % 2 == 1 && y % 2 == 1 {
            place(if letter(x, y) == b',' { dirt } else { tiles }, 0.0);
        }
        let meets_wall = letter(x, y + 1) == b'|' || letter(x, y.wrapping_sub(1)) == b'|';
        match letter(x, y) {
            b'-' if x % 4 == 1 && y + 1 < PLAN.len() => {
                place(wall, 0.0);
                scene.add(Model { casts_shadow: false, ..Model::new(torch).at(at.x, at.y + 0.45).raised(2.3) });
                scene.add(Light::torch().radius(9.0).at(at.x, at.y + 1.0).height(3.1).softness(0.1));
            }
            b'-' => _ = [place(wall, 0.0), place(banner, 0.0)],
            b'|' => _ = place(wall, FRAC_PI_2),
            b'=' => _ = place(window, 0.0),
            b'+' if meets_wall => _ = place(pillar, 0.0),
            b'B' => _ = place(barrel, at.x),
            b'C' => _ = place(chest, 0.0),
            b'T' => _ = place(table, 0.3),
            _ => {}
        }
    }
    Ok(())
}

fn main() -> overlight::Result<()> {
    let given = PathBuf::from(std::env::args_os().nth(1).unwrap_or(".".into()));
    let folder = if given.join("gltf").is_dir() { given.join("gltf") } else { given };
    let mut scene = Scene::new();
    build(&mut scene, &folder.join("kaykit-dungeon"))?;

    let mesh = scene.load_mesh(folder.join("kaykit-adventurers/Characters/gltf/Knight.glb"))?;
    let knight = scene.add(Model::new(mesh).at(6.0, 10.5).silhouette(Color::SKY));
    for spare in ["1H_Sword_Offhand", "2H_Sword", "Badge_Shield", "Rectangle_Shield", "Spike_Shield"] {
        scene.set_bone_visible(knight, spare, false)?;
    }
    let hand = scene.bone(knight, "handslot.r")?;
    scene.add(Light::torch().radius(7.0).height(1.6).color(Color::hex(0xb0d0ff)).intensity(1.0).softness(0.1).on(hand));

    scene.background = Color::hex(0x0c0c14);
    scene.camera.orbit = Some(Orbit::perspective(-0.5, 0.8, 24.0));
    scene.camera.follow(knight).offset.z = 1.0;
    scene.camera.cut_away(knight);
    overlight::run(scene, move |scene, frame| {
        const STRIKE: &str = "1H_Melee_Attack_Slice_Diagonal";
        let strikes = frame.pressed(Key::Space) || scene.animating(knight) == Some(STRIKE);
        let direction = if strikes { Vec3::ZERO } else { frame.arrows() };
        scene[knight].position =
            scene.walk_on_models(scene[knight].position, direction * 5.0 * frame.dt, KNIGHT_HEIGHT);
        scene[knight].turn_towards(direction, 12.0 * frame.dt);
        let play = match direction {
            _ if strikes => Play::once(STRIKE).fade(0.08),
            Vec3::ZERO => Play::new("Idle"),
            _ => Play::new("Running_A"),
        };
        if let Err(error) = scene.animate(knight, play) {
            eprintln!("{error}");
            frame.quit();
        }
        if let Some(orbit) = &mut scene.camera.orbit {
            orbit.yaw += (f32::from(frame.held(Key::KeyQ)) - f32::from(frame.held(Key::KeyE))) * 2.0 * frame.dt;
        }
    })
}
