//! The openings in what hides a subject.

use std::f32::consts::PI;

use overlight::{CutStyle, prelude::*};

use crate::{harness::*, solids::*};

fn without_cutaways(scene: &Scene) -> Image {
    let mut scene = scene.clone();
    scene.camera.cutaways.clear();
    shoot(&scene)
}

fn radius(scene: &Scene) -> f32 {
    scene.camera.openings(scene).next().map_or(0.0, |opening| opening.radius)
}

#[test]
fn in_random_worlds_the_subject_shows_its_floor_stays_and_nothing_opens_in_vain() {
    let (mut opened, mut clear) = (0, 0);
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (mut scene, mut voxels) = (random_stage(rng, 7.0), flat_voxels());
        let [floor, wall] = [Color::GREEN, Color::BLUE].map(|color| voxels.add_kind(color).unwrap());
        for _ in 0..rng.u32(2..60) {
            let (corner, most) = (ivec3(rng.i32(-14..10), rng.i32(-14..10), rng.i32(-3..12)), rng.i32(2..14));
            voxels.fill(corner, corner + IVec3::from([(); 3].map(|()| rng.i32(1..most))), wall);
        }
        voxels.fill([-2, -2, 0], [2, 2, 6], Voxel::AIR);
        voxels.fill([-20, -20, -3], [20, 20, 0], floor);
        let (image, at) = (plain(&mut scene, 3, 5, Color::RED), vec2(rng.f32(), rng.f32()) - 0.5);
        let mesh = scene.add(
            if rng.bool() { Mesh::cylinder(1.2, 5.0) } else { Mesh::cuboid(vec3(2.0, 2.0, 5.0)) }.coat(Color::RED),
        );
        let silhouette = rng.bool().then_some(Color::MAGENTA.into());
        let subject: overlight::Carrier = match seed % 3 {
            0 => {
                let sprite = scene.add(Sprite::upright(image).at(at.x, at.y).actor());
                scene[sprite].silhouette = silhouette;
                sprite.into()
            }
            _ => scene.add(Model { silhouette, ..Model::new(mesh).at(at.x, at.y).turned(rng.f32()).actor() }).into(),
        };
        scene.camera.position = vec3(rng.f32(), rng.f32(), 0.5) * 6.0 - vec3(3.0, 3.0, 0.0);
        let whole = count(&shoot(&scene), Color::RED);
        add_voxels(&mut scene, voxels);
        let off = shoot(&scene);
        scene.camera.cut_away(subject);
        (0..60).for_each(|_| scene.advance(1.0 / 60.0));
        let on = shoot(&scene);
        assert!(
            count(&on, Color::RED) * 10 >= whole * 9,
            "seed {seed}: {} of {whole}, {}",
            count(&on, Color::RED),
            keep(&on, "found")
        );
        assert_pixels(&on, 0, |x, y| (off.get(x, y) == Color::GREEN).then_some(Color::GREEN));
        if count(&off, Color::RED) == whole {
            assert_eq!(radius(&scene), 0.0, "seed {seed}");
            assert_same(&on, &off, 0);
            clear += 1;
        }
        opened += usize::from(count(&off, Color::RED) * 2 < whole);
    }
    assert!(opened > 20 && clear > 10, "{opened}, {clear}");
}

/// Scene 17, and promise 2. A tile is 32 units.
#[test]
fn a_wall_and_a_tree_open_but_keep_their_shadows_and_the_back_wall_stays() {
    for as_meshes in [false, true] {
        let mut scene = dark_stage();
        scene.camera = Camera { projection: Projection::ISOMETRIC, ..Camera::default() };
        scene.lighting.ambient = Some(Color::hex(0x404040));
        scene.lighting.sun = Some(Sun { direction: PI, ..Sun::default() });
        let unlit = scene.add(Material::new(Technique::AUTO.lit(false)));
        let (look, tree) = (
            plain(&mut scene, 16, 32, Color::RED),
            scene.add(masked(60, 120, Color::GREEN, |x, y| y < 90 || (24..36).contains(&x))),
        );
        let hero = scene.add(Sprite::upright(look).material(unlit).silhouette(Color::MAGENTA));
        scene.add(Sprite::upright(tree).at(48.0, 48.0).material(unlit));
        for (x, color) in [(32.0, Color::BLUE), (-32.0, Color::YELLOW)] {
            let corners = [vec3(x - 4.0, -80.0, 0.0), vec3(x + 4.0, 80.0, 96.0)];
            if as_meshes {
                let wall = add_box(&mut scene, corners, color);
                scene[wall].material = Some(unlit);
            } else {
                let is_wall = |px, py| {
                    enters(
                        ray_through(&scene, middle_of(px, py) - vec2(-44.0 - x, 10.0 - x / 2.0)),
                        corners[0],
                        corners[1],
                    )
                    .is_some()
                };
                let image = masked(168, 180, color, is_wall);
                let image = scene.add(image);
                scene.add(Sprite::block(image, corners[1] - corners[0]).at(x, 0.0).material(unlit));
                scene.add(Blocker::rect(Rect { min: corners[0].truncate(), max: corners[1].truncate() }).height(96.0));
            }
        }
        let off = shoot(&scene);
        assert_eq!(count(&off, Color::RED), 0);
        scene.camera.cut_away(hero).radii = Some([48.0; 2]);
        scene.camera.cut_style.outline = None;
        let shade = under_light(Color::WHITE, linear(Color::hex(0x404040)));
        assert_pixels(&shoot(&scene), 1, |x, y| {
            let (from_middle, ray) =
                (middle_of(x, y).distance(vec2(128.0, 112.0)), ray_through(&scene, middle_of(x, y)));
            let ground = ray.at(-ray.origin.z / ray.direction.z);
            match () {
                () if within(x, y, [120, 96, 16, 32]) => Some(Color::RED),
                () if from_middle > 48.0 => Some(off.get(x, y)),
                () if from_middle > 47.0 => None,
                () if ground.x < -30.0 => Some(Color::YELLOW),
                () => (-26.0..24.0).contains(&ground.x).then_some(shade),
            }
        });
    }
}

/// A hero of 2 by 4 units at the origin, behind a wall of voxels that starts `gap` units in front of him.
fn behind_wall(gap: i32) -> (Scene, SpriteId, ModelId) {
    let (mut scene, mut voxels) = (orbit_stage(0.0, 0.4, 8.0, false), Voxels::new());
    let blue = voxels.add_kind(Color::BLUE).unwrap();
    voxels.fill([-20, gap, 0], [20, gap + 2, 4 + gap], blue);
    add_box(&mut scene, [vec3(-40.0, -40.0, -1.0), vec3(40.0, 40.0, 0.0)], Color::GREEN);
    let ((_, wall), look) = (add_voxels(&mut scene, voxels), plain(&mut scene, 2, 4, Color::RED));
    let hero = scene.add(Sprite::upright(look).silhouette(Color::MAGENTA));
    scene.camera.cut_away(hero);
    (scene, hero, wall)
}

#[test]
fn the_radius_grows_with_the_distance_and_eases_at_any_frame_rate() {
    let radii = [1, 6, 12, 30].map(|gap| radius(&behind_wall(gap).0));
    assert!(
        radii[0] > 4.4 && radii[0] < 4.8 && radii[0] < radii[1] && radii[1] < radii[2] && (radii[3] - 8.8).abs() < 1e-3,
        "{radii:?}"
    );
    for steps in [1_u8, 8] {
        let (mut scene, _, wall) = behind_wall(6);
        scene.advance(0.0);
        scene[wall].visible = false;
        (0..steps).for_each(|_| scene.advance(0.1 / f32::from(steps)));
        assert!((radius(&scene) - radii[1] / 4.0).abs() < 1e-3);
        scene.advance(1.0);
        assert_eq!(radius(&scene), 0.0);
    }
}

/// Promise 4.
#[test]
fn an_actor_is_whole_inside_the_opening_and_a_silhouette_outside() {
    let (mut scene, hero, _) = behind_wall(6);
    scene.camera.cut_away(hero).radii = Some([6.0; 2]);
    add_box(&mut scene, [vec3(3.0, -0.5, 0.0), vec3(9.0, 0.0, 3.0)], Color::YELLOW);
    let friend = scene.models().iter().last().unwrap().0;
    scene[friend].silhouette = Some(Color::CYAN.into());
    for samples in [1, 4] {
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 0, |x, y| {
            match middle_of(x, y).distance(vec2(128.0, 112.0)) {
                _ if within(x, y, [120, 96, 16, 32]) => Some(Color::RED),
                _ if !within(x, y, [153, 107, 46, 20]) => None,
                ..46.5 => Some(Color::YELLOW),
                48.5.. => Some(Color::CYAN),
                _ => None,
            }
        });
    }
}

#[test]
fn convex_outlines_stay_and_concave_ones_go() {
    let (mut scene, hero, wall) = behind_wall(2);
    let overlight::Solid::Voxels(voxels) = scene[wall].solid else { unreachable!() };
    // A buttress, whose front edges are convex and whose joints with the wall are concave.
    scene[voxels].fill([3, 4, 0], [6, 6, 6], Voxel(1));
    scene.camera.cut_away(hero).radii = Some([12.0; 2]);
    scene.camera.orbit = Some(Orbit::orthographic(0.5, 0.4));
    scene.camera.cut_style.outline = Some(Color::WHITE);
    let (framing, picture) = (scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0), shoot(&scene));
    let has_line_at = |point: Vec3| {
        let pixel = framing.to_screen(point).as_uvec2();
        count(&picture.cropped(pixel.x - 1, pixel.y - 1, 3, 3), Color::WHITE) > 0
    };
    assert_eq!([vec3(3.0, 6.0, 3.0), vec3(4.5, 6.0, 6.0), vec3(-4.0, 4.0, 6.0)].map(has_line_at), [true; 3]);
    assert_eq!([vec3(3.0, 4.0, 3.0), vec3(4.5, 6.0, 3.0), vec3(-4.0, 4.0, 3.0)].map(has_line_at), [false; 3]);
}

#[test]
fn a_meshs_creases_and_arts_outline_stay_but_not_over_the_subject() {
    let mut scene = stage();
    let (look, tree) =
        (plain(&mut scene, 16, 32, Color::RED), scene.add(masked(40, 60, Color::GREEN, |x, _| (4..36).contains(&x))));
    let hero = scene.add(Sprite::upright(look).at(128.0, 128.0).actor());
    scene.add(Sprite::upright(tree).at(112.0, 140.0));
    add_box(&mut scene, [vec3(150.5, 135.5, 0.0), vec3(300.0, 300.0, 30.0)], Color::BLUE);
    scene.camera.cut_away(hero).radii = Some([60.0; 2]);
    scene.camera.cut_style.outline = Some(Color::WHITE);
    let picture = shoot(&scene);
    assert_eq!(count(&picture, Color::RED), 16 * 32);
    for (x, y, wanted) in
        [(96, 110, Color::WHITE), (110, 80, Color::WHITE), (100, 110, Color::BLACK), (165, 105, Color::WHITE)]
    {
        assert_eq!(picture.get(x, y), wanted, "{x}, {y}");
    }
}

#[test]
fn a_cut_solid_shows_its_cap_and_never_the_void() {
    for as_mesh in [false, true] {
        let (mut scene, mut voxels) = (orbit_stage(0.6, 0.7, 8.0, as_mesh), flat_voxels());
        let (look, rock) = (plain(&mut scene, 2, 4, Color::RED), voxels.add_kind(Color::BLUE).unwrap());
        let hero = scene.add(Sprite::upright(look).actor());
        if as_mesh {
            add_box(&mut scene, [vec3(-12.0, 2.0, -2.0), vec3(12.0, 12.0, 9.0)], Color::BLUE);
        } else {
            voxels.fill([-12, -12, -2], [12, 12, 9], rock);
            voxels.fill([-2, -2, 0], [2, 2, 6], Voxel::AIR);
            add_voxels(&mut scene, voxels);
        }
        let off = shoot(&scene);
        scene.camera.cut_away(hero);
        let on = shoot(&scene);
        assert!(count(&on, CutStyle::default().cap) > 2000 && count(&on, Color::RED) > 400);
        assert!(on.texels().iter().zip(off.texels()).all(|(&on, &off)| on != Color::BLACK || off == Color::BLACK));
    }
}

#[test]
fn each_subject_has_its_own_opening_and_what_opts_out_stays() {
    let (mut scene, hero, wall) = behind_wall(3);
    let second = scene.add(scene[hero].clone().at(11.0, 0.0));
    let in_the_open = scene.add(scene[hero].clone().at(-11.0, 9.0));
    [second, in_the_open].into_iter().for_each(|subject| _ = scene.camera.cut_away(subject));
    assert_eq!((scene.camera.openings(&scene).count(), count(&shoot(&scene), Color::MAGENTA)), (2, 0));
    scene.remove(second);
    scene.advance(0.0);
    assert_eq!(scene.camera.cutaways.len(), 2);
    // The opening has not closed yet.
    scene[wall].cuttable = false;
    assert_same(&shoot(&scene), &without_cutaways(&scene), 0);
    scene.advance(1.0);
    assert_eq!(radius(&scene), 0.0);
}

#[test]
fn a_dithered_rim_dissolves_towards_the_middle() {
    let (mut scene, hero, _) = behind_wall(12);
    scene.camera.cut_away(hero).radii = Some([6.0; 2]);
    scene.camera.cut_style = CutStyle { dither: 0.5, outline: None, ..CutStyle::default() };
    let picture = shoot(&scene);
    let wall_in = |x| count(&picture.cropped(x, 108, 4, 8), Color::BLUE);
    let shares = [144, 156, 164, 168, 176].map(wall_in);
    assert!(shares[0] == 0 && shares[4] == 32 && shares.is_sorted_by(|a, b| a < b), "{shares:?}");
}

#[test]
fn a_levels_walls_and_roofs_open_unless_their_layer_opts_out() {
    for stance in [StanceKind::Block, StanceKind::Upright, StanceKind::Overhead] {
        let mut scene = stage();
        let mut level = Level::new(Grid::orthogonal(16, 16));
        let [floor, wall] = [(16, Color::GREEN), (80, Color::BLUE)]
            .map(|(height, color)| level.add_tile(plain(&mut scene, 16, height, color)));
        let layers =
            [Layer::of_tiles("floor", TileMap::default()), Layer::of_tiles("walls", TileMap::default()).stance(stance)]
                .map(|layer| level.add_layer(layer));
        scene.set_level(level);
        (0..256).for_each(|i| scene.set_tile(layers[0], [i % 16, i / 16], floor).unwrap());
        (0..16).for_each(|x| scene.set_tile(layers[1], [x, 9], wall).unwrap());
        let look = plain(&mut scene, 12, 20, Color::RED);
        let hero = scene.add(Sprite::upright(look).at(128.0, 130.0).silhouette(Color::MAGENTA));
        let off = shoot(&scene);
        scene.camera.cut_away(hero).radii = Some([24.0; 2]);
        assert_pixels(&shoot(&scene), 0, |x, y| match middle_of(x, y).distance(vec2(128.0, 120.0)) {
            _ if within(x, y, [122, 110, 12, 20]) => Some(Color::RED),
            ..21.5 => Some(Color::GREEN),
            24.0.. => Some(off.get(x, y)),
            _ => None,
        });
        scene.level_mut().layers[layers[1]].posture.cuttable = Some(false);
        assert_same(&shoot(&scene), &off, 0);
        scene.level_mut().layers[layers[1]].posture.cuttable = None;
        scene[hero].position.y = 185.0;
        assert_eq!(radius(&scene), 0.0);
    }
}

/// The cutaway of scene 26.
#[test]
fn the_opening_scales_with_the_display() {
    let (mut scene, hero, _) = behind_wall(12);
    scene.camera.cut_away(hero).radii = Some([4.0; 2]);
    scene.camera.cut_style.outline = Some(Color::WHITE);
    let mut renderer = fresh();
    renderer.samples = Some(1);
    for scale in [1.0, 1.25, 1.5, 2.0] {
        renderer.scale_factor = scale;
        let side = (256.0 * scale) as u32;
        let rim = bounds_of(&renderer.picture(&scene, side, side).unwrap(), |color| color == Color::WHITE);
        assert!((rim.size() / scale / 2.0 - 32.0).abs().max_element() <= 1.0, "{rim:?}");
    }
}
