//! Light that snaps to texels, for which a level and the water's pictures are shaded once for each texel.

use overlight::{
    fog::Drift,
    level::{Object, Shape},
    prelude::*,
};

use crate::{harness::*, water::ink};

/// A floor with a soft rug, a wall with a hero behind it, a decal and a post, under a lamp and the sun.
fn yard() -> (Scene, SpriteId) {
    let (mut scene, mut level) = (stage(), Level::new(Grid::orthogonal(16, 16)));
    let [mut floor, mut rugs, mut walls] = <[TileMap; 3]>::default();
    floor.fill((0, 0), (5, 6), level.add_tile(scene.add(unique(16, 16))));
    rugs.fill((3, 1), (3, 1), level.add_tile(plain(&mut scene, 16, 16, Color::GOLD.faded(0.5))));
    walls.fill((1, 3), (3, 1), level.add_tile(TileKind::new(scene.add(unique(16, 32))).stance(StanceKind::Block)));
    for (name, tiles) in [("floor", floor), ("rugs", rugs), ("walls", walls)] {
        level.add_layer(Layer::of_tiles(name, tiles));
    }
    scene.set_level(level);
    let (body, stain) = (plain(&mut scene, 6, 14, Color::RED), scene.add(unique(9, 9)));
    let hero = scene.add(Sprite::upright(body).at(40.0, 44.0).silhouette(Color::SKY));
    scene.add(Decal::new(stain).at(20.0, 70.0).turned(0.4));
    scene.add(Blocker::circle(3.0).at(56.0, 72.0));
    scene.add(Light::point(60.0).at(70.0, 76.0).softness(0.0));
    scene.lighting.set_hour(17.0);
    scene.lighting.snaps_to_texels = true;
    (scene, hero)
}

/// Returns how many more passes it takes than when all its level is shaded for each pixel.
#[track_caller]
fn extra_passes(scene: &mut Scene, zoom: f32) -> u32 {
    (scene.camera.zoom, scene.camera.pixel_perfect) = (zoom, true);
    // Nothing lies on the texels after a layer with parallax, though this one changes no colour.
    let (mut reference, mut tiles) = (scene.clone(), TileMap::default());
    let black = plain(&mut reference, 16, 16, Color::BLACK);
    tiles.fill((-8, -8), (24, 24), reference.level_mut().add_tile(black));
    let mut backdrop = Layer::of_tiles("backdrop", tiles).stance(StanceKind::Ground);
    (backdrop.parallax, backdrop.blend) = (Vec2::splat(0.5), Blend::Additive);
    reference.level_mut().layers.insert(0, backdrop);
    let [(expected, fewer), (found, more)] = [&reference, scene].map(|scene| {
        with_shared(|shared| {
            let [_, picture] = [(); 2].map(|()| shared.picture(scene, 250, 200).unwrap());
            (picture, shared.stats().passes)
        })
    });
    assert_same(&found, &expected, 2);
    more - fewer
}

#[test]
fn a_level_looks_the_same_when_each_texel_is_shaded_once() {
    let (mut scene, hero) = yard();
    for (zoom, shift) in [(2.0, 0.5), (3.0, 0.0), (3.0, 0.34), (3.0, -40.67), (7.0, 0.6)] {
        scene.camera.position = vec3(50.0 + shift, 56.0 - shift, 0.0);
        assert_eq!(extra_passes(&mut scene, zoom), 1, "{zoom} and {shift}");
    }
    scene.camera.position = vec3(50.25, 56.5, 0.0);
    assert_eq!(extra_passes(&mut scene, 4.0), 1);
    scene.camera.cut_away(hero);
    scene.add(Eye::new(40.0).on(hero));
    assert_eq!(extra_passes(&mut scene, 4.0), 1);
    let image = scene.add(unique(32, 32));
    scene.fog.drift = Some(Drift { image, scale: 0.3, velocity: Vec2::ZERO });
    assert_eq!(extra_passes(&mut scene, 4.0), 0);
}

#[test]
fn art_that_lies_between_texels_keeps_its_pixels() {
    let edits: [fn(&mut Layer, &mut Object); 5] = [
        |_, object| (object.position, object.size) = (object.position + 0.25, object.size * 2.0),
        |_, object| object.size *= 1.5,
        |_, object| object.rotation = 0.3,
        |layer, _| layer.parallax = Vec2::splat(0.5),
        |layer, _| layer.blend = Blend::Multiply,
    ];
    for (edit, index) in edits.into_iter().flat_map(|edit| [(edit, 0), (edit, 1)]) {
        let (mut scene, _) = yard();
        scene.camera.position = vec3(50.5, 56.5, 0.0);
        let image = scene.add(unique(12, 12));
        let tile = Shape::Tile { tile: scene.level_mut().add_tile(image), anchor: Vec2::Y };
        let mut object = Object::new(tile, vec2(68.0, 78.0), Vec2::splat(12.0));
        let mut layer = Layer::of_objects("odd", Vec::new()).stance(StanceKind::Ground);
        edit(&mut layer, &mut object);
        layer.content = Layer::of_objects("odd", vec![object]).content;
        scene.level_mut().layers.insert(index, layer);
        assert_eq!(extra_passes(&mut scene, 4.0), index as u32);
    }
}

#[test]
fn water_shows_its_bed_and_its_mirror_image_texel_for_texel() {
    let mut scene = stage();
    let (bed, post) = (unique(64, 64), unique(8, 12));
    let [bed_image, post_image] = [&bed, &post].map(|image| scene.add(image.clone()));
    scene.add(Sprite::ground(bed_image).at(32.0, 32.0));
    scene.add(Sprite::upright(post_image).at(24.0, 20.0));
    let mesh = scene.add(Mesh::cuboid(vec3(8.0, 0.01, 12.0)));
    scene.add(Model::new(mesh).at(44.0, 20.0).tint(Color::RED));
    let pond = Water {
        color: Color::WHITE,
        clarity: 1e6,
        reflection: 0.5,
        ..ink(Water::rect(Rect::new(8.0, 20.0, 48.0, 36.0)))
    };
    scene.add(pond);
    scene.lighting.snaps_to_texels = true;
    scene.camera = Camera { zoom: 4.0, pixel_perfect: true, position: vec3(32.25, 32.5, 0.0), ..Camera::default() };
    let picture = shoot(&scene);
    assert_pixels(&picture, 1, |x, y| {
        let (x, y) = ((x + 1) / 4, (y + 2) / 4);
        within(x, y, [8, 20, 48, 36]).then(|| match () {
            () if within(x, y, [20, 20, 8, 12]) => bed.get(x, y).mix(post.get(x - 20, 31 - y), 0.5),
            () if within(x, y, [40, 20, 8, 12]) => bed.get(x, y).mix(picture.get(176, 60), 0.5),
            () => bed.get(x, y),
        })
    });
}
