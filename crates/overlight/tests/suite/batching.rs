//! What frames cost, by the renderer's own counters, which are exact on every adapter.

use overlight::{BatchEnd, Stats, prelude::*};

use crate::{harness::*, materials::shader};

fn stats(renderer: &mut Headless, scene: &Scene) -> Stats {
    renderer.picture(scene, SIZE, SIZE).unwrap();
    renderer.stats().clone()
}

/// Sprites and strokes of many looks, each at a depth of its own, submitted in an order that the seed decides.
fn shuffled(seed: u64) -> Scene {
    let mut scene = stage();
    let images =
        [255, 255, 200].map(|alpha| scene.add(masked(20, 20, Color::rgba(alpha / 2, 90, 250, alpha), |x, y| x != y)));
    let inverse =
        scene.add(shader("return surface_of(vec4f(fragment.color.a - fragment.color.rgb, fragment.color.a));"));
    let techniques = [
        Technique::AUTO,
        Technique::SOLID,
        Technique::MASKED.shader(inverse),
        Technique::ADDITIVE,
        Technique::MULTIPLY,
    ];
    let materials = techniques.map(|technique| scene.add(Material::new(technique)));
    let mut order: Vec<_> = (0..200).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    for i in order {
        let (at, material) = (vec3((i * 37 % 256) as f32, 20.0 + i as f32, 0.0), materials[i * i / 7 % 5]);
        match i % 4 {
            0 => scene.upright_at(at).circle((0.0, -8.0), 8.0, Paint::new(Color::GOLD).material(material)),
            1 => _ = scene.add(Sprite::upright(images[i % 3]).at(at.x, at.y).material(material).silhouette(Color::SKY)),
            _ => _ = scene.add(Sprite::upright(images[i % 3]).at(at.x, at.y).material(material)),
        }
    }
    scene
}

#[test]
fn the_order_of_submission_changes_neither_the_picture_nor_its_cost() {
    let mut renderer = fresh();
    let frames =
        [1, 2, 3].map(|seed| (renderer.picture(&shuffled(seed), SIZE, SIZE).unwrap(), renderer.stats().clone()));
    for (picture, stats) in &frames[1..] {
        assert_same(picture, &frames[0].0, 0);
        assert_eq!(
            (stats.draws, stats.state_changes, &stats.batches),
            (frames[0].1.draws, frames[0].1.state_changes, &frames[0].1.batches)
        );
    }
}

#[test]
fn a_frame_in_which_nothing_changed_costs_next_to_nothing() {
    let (mut scene, mut renderer, mut floor) = (shuffled(1), fresh(), TileMap::default());
    let tile = scene.add(unique(16, 16));
    floor.fill((0, 0), (30, 30), scene.level_mut().add_tile(tile));
    scene.level_mut().add_layer(Layer::of_tiles("floor", floor));
    for frame in 0..4 {
        scene.advance(1.0 / 60.0);
        (0..100).for_each(|i| _ = scene.on_screen().text("the same again", (9.0, i as f32), 12.0, Color::WHITE));
        let stats = stats(&mut renderer, &scene);
        assert!(frame == 0 || stats.uploaded_bytes < 1024 && stats.created_objects == 0, "{stats:?}");
    }
}

#[test]
fn moving_a_few_of_many_uploads_in_proportion_to_the_few() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let prop = Sprite::upright(plain(&mut scene, 1, 1, Color::RED));
    let sprites: Vec<_> =
        (0..250_000).map(|i| scene.add(prop.clone().at((i % 500) as f32 / 2.0, (i / 500) as f32 / 2.0))).collect();
    assert_eq!(stats(&mut renderer, &scene).batches[0].vertices, 6 * 250_000);
    for count in [10, 20] {
        (0..count).for_each(|i| scene[sprites[i * 12_007]].position.x += 1.0);
        let stats = stats(&mut renderer, &scene);
        assert_eq!((stats.uploaded_bytes, stats.created_objects), (256 * count as u64, 0));
    }
}

#[test]
fn images_and_materials_end_no_batch_even_among_sorted_sprites() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let tinted = scene.add(shader("return surface_of(fragment.color * material_params(fragment.material, 0u));"));
    for i in 0..64 {
        let image = plain(&mut scene, 8, 8, Color::rgba(i, 99, 99, 128));
        let technique = if i % 2 == 0 { Technique::ALPHA } else { Technique::ADDITIVE }.shader(tinted);
        let material = scene.add(Material::new(technique).image(image).params(Vec4::splat(f32::from(i) / 64.0)));
        scene.add(Sprite::upright(image).at(100.0, 100.0 + f32::from(i * 3 % 64)).material(material));
    }
    assert_eq!(stats(&mut renderer, &scene).draws, 1);
}

#[test]
fn art_takes_the_cheapest_path_that_its_texels_allow() {
    // Sorted art must give way to the odd one in its midst; unsorted art need not.
    let odd_one_splits = |image: Image, technique: Technique| {
        let mut scene = stage();
        let (image, own) = (scene.add(image), scene.add(Material::new(technique)));
        let odd = Technique {
            blend: if technique == Technique::ADDITIVE { Blend::Additive } else { Blend::Alpha },
            ..technique
        };
        let odd = Material::new(odd.shader(scene.add(shader("return surface_of(fragment.color);"))));
        let odd = scene.add(odd);
        for (y, material) in [(10.0, own), (20.0, odd), (30.0, own)] {
            scene.add(Sprite::upright(image).at(9.0, y).material(material));
        }
        stats(&mut fresh(), &scene).draws == 3
    };
    let soft = Image::from_fn(8, 8, |x, _| Color::RED.faded(if x == 0 { 0.9 } else { 1.0 }));
    assert!(!odd_one_splits(Image::filled(8, 8, Color::RED), Technique::AUTO));
    assert!(!odd_one_splits(masked(8, 8, Color::RED, |x, y| x != y), Technique::AUTO));
    assert!(!odd_one_splits(soft.clone(), Technique::ADDITIVE));
    assert!(odd_one_splits(soft, Technique::AUTO));
}

#[test]
fn the_counters_say_why_each_batch_ended() {
    let mut scene = stage();
    let (image, own) = (plain(&mut scene, 8, 8, Color::RED), scene.add(shader("return surface_of(fragment.color);")));
    let smooth = |technique| Material::new(technique).filter(Filter::Linear);
    let materials = [
        Material::new(Technique::ALPHA.shader(own)),
        Material::new(Technique::ALPHA),
        smooth(Technique::ALPHA),
        smooth(Technique::MULTIPLY),
    ];
    for (y, material) in (10..).zip(materials) {
        let material = scene.add(material);
        scene.add(Sprite::upright(image).at(9.0, y as f32).material(material));
    }
    scene.upright_at(vec3(9.0, 50.0, 0.0)).circle(Vec2::ZERO, 3.0, Color::RED);
    let stats = stats(&mut fresh(), &scene);
    let reasons: Vec<_> = stats.batches.iter().map(|batch| batch.ended_by).collect();
    assert_eq!(
        reasons,
        [BatchEnd::Shader, BatchEnd::Filter, BatchEnd::Blend, BatchEnd::VertexFormat, BatchEnd::EndOfStep]
    );
    // Five pipelines; the view, the atlas and the indices of quads once each; and a group for each of two geometries.
    assert!((10..=11).contains(&stats.state_changes), "{stats:?}");
}

/// Promise 10.
#[test]
fn what_is_not_used_costs_nothing() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let empty = stats(&mut renderer, &scene);
    assert!(empty.compiled_pipelines == 0 && empty.gpu_bytes < 4096, "{empty:?}");
    let image = plain(&mut scene, 8, 8, Color::RED);
    let hero = scene.add(Sprite::upright(image).at(9.0, 9.0));
    let plain = stats(&mut renderer, &scene);
    assert_eq!((plain.passes, plain.compiled_pipelines), (1, 1));
    scene[hero].silhouette = Some(Color::SKY.into());
    // A byte for each pixel, and the palette.
    assert_eq!(stats(&mut renderer, &scene).gpu_bytes - plain.gpu_bytes, u64::from(SIZE * SIZE + 256 * 8));
}
