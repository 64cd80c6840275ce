//! Grass that bends in the wind and parts for walkers.

use overlight::prelude::*;

use crate::harness::*;

/// A green stalk, 4 wide and 24 high, with its root at (128, 128): a sprite, a tile, a mesh or voxels.
fn stalk(kind: usize) -> Scene {
    let mut scene = stage();
    scene.wind.strength = 0.0;
    let image = plain(&mut scene, 4, 24, Color::GREEN);
    match kind {
        0 => _ = scene.add(Sprite::foliage(image).at(128.0, 128.0)),
        1 => {
            let (mut level, mut tiles) = (Level::new(Grid::orthogonal(16, 16)), TileMap::default());
            let image = scene.add(masked(16, 32, Color::GREEN, |x, y| (6..10).contains(&x) && y < 24));
            tiles.set((7, 7), level.add_tile(image));
            level.add_layer(Layer { offset: vec2(8.0, 8.0), ..Layer::of_tiles("grass", tiles).sway(1.0) });
            scene.set_level(level);
        }
        2 => {
            let mesh = scene.add(Mesh::cuboid(vec3(4.0, 0.1, 24.0)).coat(Color::GREEN));
            scene.add(Model::new(mesh).at(128.0, 128.0).foliage());
        }
        _ => {
            let mut voxels = Voxels::new();
            let leaf = voxels.add_kind(Color::GREEN).unwrap();
            voxels.fill((-2, -1, 0), (2, 0, 24), leaf);
            voxels.relief = overlight::voxels::Relief::NONE;
            let voxels = scene.add(voxels);
            scene.add(Model::new(voxels).at(128.0, 128.0).foliage());
        }
    }
    scene
}

/// One who cannot be seen, and so covers nothing.
fn add_walker(scene: &mut Scene, x: f32, y: f32) -> SpriteId {
    let body = plain(scene, 16, 24, Color::RED);
    scene.add(Sprite::upright(body).tint(Color::CLEAR).at(x, y).actor())
}

/// How far the stalk's tip is to the right of its root.
fn lean(picture: &Image) -> f32 {
    let bounds = bounds_of(picture, |color| color == Color::GREEN);
    assert!(
        (127..129).all(|x| picture.get(x, 127) == Color::GREEN) && bounds.max.y == 128.0,
        "{}",
        keep(picture, "uprooted")
    );
    bounds.min.x + bounds.max.x - 256.0
}

#[test]
fn grass_leans_away_from_a_walker_and_returns_to_rest() {
    for (kind, side) in (0..4).flat_map(|kind| [(kind, -1.0), (kind, 1.0)]) {
        let mut scene = stalk(kind);
        let rest = shoot(&scene);
        let walker = add_walker(&mut scene, 128.0 + 7.0 * side, 64.0);
        let mut leans = Vec::new();
        for frame in 1..=60 {
            scene.advance(0.05);
            scene[walker].position.y += 3.2;
            leans.extend([5, 20, 28].contains(&frame).then(|| lean(&shoot(&scene)) * -side));
        }
        // Before he comes, as he passes, and in his wake.
        assert!(leans[0] == 0.0 && leans[1] > 8.0 && (2.0..leans[1]).contains(&leans[2]), "{kind}: {leans:?}");
        assert_same(&shoot(&scene), &rest, 0);
    }
}

#[test]
fn scenery_parts_grass_only_while_it_moves_and_nothing_does_from_above() {
    let mut studio = Studio::open();
    let mut scene = stalk(0);
    let (cart, bird, ghost) = (
        add_walker(&mut scene, 121.0, 128.0),
        add_walker(&mut scene, 121.0, 128.0),
        add_walker(&mut scene, 121.0, 128.0),
    );
    (scene[cart].actor, scene[bird].position.z, scene[ghost].stirs) = (false, 40.0, false);
    assert_eq!(lean(&studio.film(&mut scene, 10, 0.3, |_, _| {})), 0.0);
    assert!(lean(&studio.film(&mut scene, 10, 0.3, |scene, _| scene[cart].position.y += 0.5)) > 8.0);
    assert_eq!(lean(&studio.film(&mut scene, 2, 3.0, |_, _| {})), 0.0);
}

#[test]
fn wind_comes_in_gusts_and_a_blast_pushes_outwards() {
    let mut studio = Studio::open();
    let mut scene = stalk(0);
    (scene.wind.strength, scene.wind.direction) = (0.6, std::f32::consts::PI);
    let leans: Vec<_> = (0..20).map(|_| lean(&studio.film(&mut scene, 3, 0.34, |_, _| {}))).collect();
    let (least, most) =
        leans.iter().fold((0.0_f32, -99.0_f32), |(least, most), &lean| (least.min(lean), most.max(lean)));
    assert!(least < -8.0 && most > least + 6.0 && most <= 2.0, "{leans:?}");

    scene.wind.strength = 0.0;
    scene.blast(vec3(90.0, 128.0, 0.0), 100.0, 1.0);
    assert!(lean(&studio.film(&mut scene, 4, 0.25, |_, _| {})) > 10.0);
    assert_eq!(lean(&studio.film(&mut scene, 1, 2.0, |_, _| {})), 0.0);
}

#[test]
fn grass_that_leans_takes_its_shadow_along() {
    let mut scene = stalk(0);
    let floor = plain(&mut scene, 256, 256, Color::WHITE);
    scene.add(Sprite::ground(floor).at(128.0, 128.0));
    scene.lighting.sun =
        Some(Sun { direction: std::f32::consts::FRAC_PI_2, elevation: 0.6, softness: 0.0, ..Sun::default() });
    let shadow =
        |picture: Image| bounds_of(&picture.cropped(0, 130, SIZE, 100), |color| color.r < picture.get(0, 0).r - 20);
    let upright = shadow(shoot(&scene));
    add_walker(&mut scene, 121.0, 128.0);
    scene.advance(0.1);
    assert!(shadow(shoot(&scene)).max.x > upright.max.x + 8.0);
}

#[test]
fn scattering_is_even_seeded_and_on_the_land() {
    let mut scene = stage();
    let (tuft, hill) = (plain(&mut scene, 2, 2, Color::GREEN), scene.add(Mesh::cuboid(vec3(100.0, 200.0, 7.0))));
    scene.add(Model::new(hill).at(50.0, 50.0));
    let (area, plant) =
        (Rect::new(0.0, 0.0, 200.0, 100.0), |at: Vec3, _| Some(Sprite::foliage(tuft).at(at.x, at.y).raised(at.z)));
    let [first, second] = [(); 2].map(|()| scene.scatter(area, 10.0, plant).unwrap());
    assert_eq!(first.len(), 200);
    for (at, again) in
        first.into_iter().zip(second).map(|(first, second)| (scene[first].position, scene[second].position))
    {
        assert!(
            at == again && area.contains(at.truncate()) && (at.z - if at.x < 100.0 { 7.0 } else { 0.0 }).abs() < 1e-4
        );
    }
    for spacing in [0.0, -1.0, f32::NAN, 1e-4] {
        assert!(scene.scatter(area, spacing, plant).unwrap_err().to_string().starts_with("cannot scatter"));
    }
}
