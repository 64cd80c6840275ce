//! Builds what stands still in the dungeon.

use overlight::prelude::*;

use crate::{
    random,
    showcase::art::{
        buildings::masonry,
        ground,
        paint::{CLAY, PINE, PLASTER, Ramp, STONE, STRAW, WOOD},
    },
};

const CELL: f32 = 2.0;
const WALL_HEIGHT: f32 = 3.0;
const POOL_DEPTH: f32 = 0.4;
/// Walls (`#`), with a torch (`T`) or a banner (`B`) on their south side; pillars, barrels, chests, crystals, water,
/// a rug, guards, and the start.
const PLAN: [&str; 13] = [
    "##T#B#B#T###T#T##",
    "#o.........#c..x#",
    "#..I.===.I.#....#",
    "#....=*=.....g..#",
    "#..I.===.I.#....#",
    "#o...===..o#o..o#",
    "##T##.@.##T###.##",
    "#c.......o#.....#",
    "#.~~~~~...#..I..#",
    "#.~~x~~......g..#",
    "#.~~~~~.g.#..I..#",
    "#o........#o...c#",
    "#################",
];

pub struct Posts {
    pub start: Vec2,
    pub guards: Vec<Vec2>,
}

fn stone(scene: &mut Scene, size: UVec2, block: IVec2, ramp: Ramp, seed: i32) -> overlight::Result<Coat> {
    let image = scene.add(Image::from_fn(size.x, size.y, |x, y| {
        let at = uvec2(x, y).as_ivec2() + ivec2(64 * seed, 0);
        let color = masonry(at, block, ramp, 2.2).mix(ramp.shade(1), 0.25 * random::at(at, 1));
        let damp = random::smooth(at.as_vec2() / 7.0, 2) + 0.3 * random::at(at, 3);
        if damp > 1.02 { color.mix(PINE.shade(3), 0.5) } else { color }
    }));
    scene.add_bumps(image, Bumps::Brightness(4.0))?;
    Ok(Coat { image: Some(image), filter: Filter::Sharp, specular: 0.15, ..Coat::default() })
}

fn barrel() -> Mesh {
    let hoop = |z| Mesh::cylinder(0.5, 0.07).moved(0.0, 0.0, z).coat(STONE.shade(1));
    let staves = Mesh::join([Mesh::cone(0.42, 0.52, 0.55), Mesh::cone(0.52, 0.42, 0.55).moved(0.0, 0.0, 0.55)]);
    Mesh::join([staves.coat(WOOD.shade(3)), hoop(0.24), hoop(0.79)])
}

fn chest() -> Mesh {
    let gold = Coat { specular: 0.9, ..STRAW.shade(3).into() };
    let band = |x| Mesh::cuboid(vec3(0.12, 0.84, 0.74)).moved(x, 0.0, 0.0).coat(gold);
    let lock = Mesh::cuboid(vec3(0.2, 0.1, 0.2)).moved(0.0, 0.4, 0.35).coat(gold);
    Mesh::join([Mesh::cuboid(vec3(1.3, 0.8, 0.7)).coat(WOOD.shade(2)), band(-0.45), band(0.45), lock])
}

fn crystals() -> Mesh {
    let coat = Coat { glow: Color::hex(0x7a3cd8), specular: 1.0, ..Color::hex(0xe0b0ff).into() };
    Mesh::join((0..6).map(|i| {
        let lean = Quat::from_rotation_z(1.26 * i as f32) * Quat::from_rotation_x(if i == 0 { 0.1 } else { 0.5 });
        let height = if i == 0 { 1.9 } else { 0.9 + 0.5 * random::unit(i, 0) };
        Mesh::cone(0.26, 0.02, height).transformed(overlight::glam::Affine3A::from_quat(lean))
    }))
    .coat(coat)
}

pub fn build(scene: &mut Scene) -> overlight::Result<Posts> {
    let (mut floors, mut walls) = (Vec::new(), Vec::new());
    for seed in 0..3 {
        let (paving, courses) = (
            stone(scene, uvec2(32, 32), ivec2(16, 16), STONE, seed)?,
            stone(scene, uvec2(32, 48), ivec2(16, 8), STONE, seed)?,
        );
        floors.push(scene.add(Mesh::cuboid(vec3(CELL, CELL, 1.0)).moved(0.0, 0.0, -1.0).coat(paving)));
        walls.push(scene.add(Mesh::cuboid(vec3(CELL, CELL, WALL_HEIGHT)).coat(courses)));
    }
    let plinth = |z| Mesh::cuboid(vec3(1.0, 1.0, 0.3)).moved(0.0, 0.0, z);
    let pillar = Mesh::join([
        plinth(0.0),
        Mesh::cone(0.38, 0.33, WALL_HEIGHT - 0.6).moved(0.0, 0.0, 0.3),
        plinth(WALL_HEIGHT - 0.3),
    ]);
    let sconce = Mesh::cone(0.05, 0.16, 0.5).coat(WOOD.shade(0));
    let hem = Mesh::cuboid(vec3(1.0, 0.07, 0.14)).coat(STRAW.shade(3));
    let banner = Mesh::join([Mesh::cuboid(vec3(1.0, 0.05, 1.9)).coat(CLAY.shade(2)), hem]);
    let rug = Mesh::cuboid(vec3(CELL, CELL, 0.03)).coat(CLAY.shade(1));
    let [pillar, sconce, banner, rug, barrel, chest, crystals] =
        [pillar.coat(PLASTER.shade(3)), sconce, banner, rug, barrel(), chest(), crystals()].map(|mesh| scene.add(mesh));
    let (fire, mist, circle) =
        (scene.load_effect("fire")?, scene.add(Dye::mist(0.7)), scene.add(ground::spell_circle()));
    scene[fire].light = None;

    let (mut posts, mut pool) = (Posts { start: Vec2::ZERO, guards: Vec::new() }, Rect::NOTHING);
    let cells =
        (0..).zip(PLAN).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, letter)| (ivec2(x, y), letter)));
    for (cell, letter) in cells {
        let (at, roll) = (cell.as_vec2() * CELL, random::at(cell, 4));
        let (variant, face) = ((roll * 3.0) as usize, at.y + CELL / 2.0);
        let is_wet = letter == '~' || letter == 'x' && pool.grown(1.1).contains(at);
        let placed = |mesh| Model::new(mesh).at(at.x, at.y).raised(if is_wet { -POOL_DEPTH } else { 0.0 });
        scene.add(placed(if "#TB".contains(letter) { walls[variant] } else { floors[variant] }));
        if is_wet {
            pool = pool.union(Rect::at(at, Vec2::ZERO).grown(CELL / 2.0));
        }
        match letter {
            'T' => {
                scene.add(Model { casts_shadow: false, ..Model::new(sconce).at(at.x, face + 0.16).raised(1.5) });
                scene.add(Emitter::new(fire).at(at.x, face + 0.2).raised(2.0).scale(0.6).scenery().warm());
                scene.add(Light::torch().radius(9.0).at(at.x, face + 0.7).height(2.4).softness(0.12).intensity(3.2));
            }
            'B' => _ = scene.add(Model::new(banner).at(at.x, face + 0.03).raised(0.8)),
            'I' => _ = scene.add(placed(pillar)),
            'o' => _ = scene.add(placed(barrel)),
            'c' => _ = scene.add(placed(chest).turned(0.6 * roll - 0.3)),
            'x' => {
                scene.add(Model { casts_shadow: false, ..placed(crystals) });
                scene.add(
                    Light::point(7.0)
                        .at(at.x, at.y)
                        .height(2.6)
                        .color(Color::hex(0xb890ff))
                        .intensity(1.1)
                        .softness(0.2),
                );
                scene.add(Plume::new(mist, 3.5).at(at.x, at.y).density(0.2));
            }
            '=' | '*' => _ = scene.add(placed(rug)),
            'g' => posts.guards.push(at),
            '@' => posts.start = at,
            _ => {}
        }
        if letter == '*' {
            scene.bake(Decal::new(circle).at(at.x, at.y + 1.0).scale(0.1).glow(0.8).scenery());
        }
    }
    scene.add(Water::rect(pool).raised(-0.08).color(Color::hex(0x12404c)));
    Ok(posts)
}
