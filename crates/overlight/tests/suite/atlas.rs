use std::assert_matches;

use overlight::{RenderError, SceneError, prelude::*};

use crate::harness::*;

#[test]
fn images_on_many_pages_share_a_draw_and_cover_actors() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let actor = plain(&mut scene, 256, 4, Color::RED);
    scene.add(Sprite::upright(actor).at(128.0, 100.0).silhouette(Color::MAGENTA));
    let shade = |i: u32| Color::rgb(0, 40 * i as u8, 200);
    // Each is too large to share a page, and the last is larger than a page.
    for (i, width) in (0..).zip([1100, 1100, 1100, 2100]) {
        let image = plain(&mut scene, width, 1100, shade(i));
        scene.add(Sprite::upright(image).anchor(0.0, 1.0).at(64.0 * i as f32, 300.0 + i as f32));
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_pixels(&picture, 0, |x, y| if (96..100).contains(&y) { Color::MAGENTA } else { shade((x / 64).min(i)) });
        assert_eq!(renderer.stats().draws, 2);
    }
}

#[test]
fn images_come_and_go_without_the_atlas_growing() {
    let (mut scene, mut renderer, mut held) = (stage(), fresh(), Vec::new());
    let keeper = scene.add(unique(16, 16));
    scene.add(Sprite::ground(keeper).at(8.0, 8.0));
    for round in 0..30 {
        let image = plain(&mut scene, 700, 700, Color::rgb(round, 99, 0));
        let sprite = scene.add(Sprite::ground(image).at(400.0, 400.0));
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_eq!(picture.get(100, 100), Color::rgb(round, 99, 0));
        assert_same(&picture.cropped(0, 0, 16, 16), &unique(16, 16), 0);
        held.push(renderer.stats().gpu_bytes);
        assert!(scene.remove(sprite) && scene.remove(image));
    }
    assert_eq!(held[1], held[29]);
}

#[test]
fn a_replaced_sheet_shows_in_its_regions_and_a_removed_one_as_a_checkerboard() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let sheet = plain(&mut scene, 32, 16, Color::RED);
    let cells = scene.split(sheet, 16, 16).unwrap();
    let (tile, mut tiles) = (scene.level_mut().add_tile(cells[0]), TileMap::default());
    tiles.set((0, 0), tile);
    scene.level_mut().add_layer(Layer::of_tiles("floor", tiles));
    scene.add(Sprite::ground(cells[1]).at(24.0, 8.0));
    let mut top_left = |scene: &Scene| renderer.picture(scene, SIZE, SIZE).unwrap().cropped(0, 0, 32, 16);
    assert_pixels(&top_left(&scene), 0, |_, _| Color::RED);

    assert_matches!(scene.replace_image(sheet, unique(16, 16)), Err(SceneError::RegionOutside { .. }));
    scene.replace_image(sheet, unique(32, 16)).unwrap();
    assert_same(&top_left(&scene), &unique(32, 16), 0);
    scene.remove(sheet);
    assert!(scene.image(cells[1]).is_none());
    assert_pixels(&top_left(&scene), 0, |x, y| if (x / 4 + y / 4) % 2 == 0 { Color::MAGENTA } else { Color::BLACK });
}

#[test]
fn an_image_too_large_for_the_device_is_an_error_that_spares_the_frame() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let [huge, small] =
        [(40_000, Color::BLUE), (8, Color::RED)].map(|(width, color)| plain(&mut scene, width, 8, color));
    scene.add(Sprite::ground(huge).at(0.0, 50.0));
    scene.add(Sprite::ground(small).at(20.0, 20.0));
    assert!(
        matches!(renderer.picture(&scene, SIZE, SIZE), Err(RenderError::ImageTooLarge { size, .. }) if size == uvec2(40_000, 8))
    );
    let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
    assert!(count(&picture, Color::RED) == 64 && count(&picture, Color::MAGENTA) > 0);
}

#[test]
fn bad_images_and_regions_are_refused() {
    let mut scene = Scene::new();
    let image = plain(&mut scene, 8, 8, Color::RED);
    assert_matches!(Image::from_rgba(2, 2, vec![0; 15]), Err(SceneError::WrongByteCount { bytes: 15, .. }));
    assert_matches!(scene.region(image, 4, 4, u32::MAX, 1), Err(SceneError::RegionOutside { .. }));
    assert_matches!(scene.split(image, 0, 4), Err(SceneError::RegionOutside { .. }));
    assert_eq!(scene.region(ImageId::default(), 0, 0, 1, 1), Err(SceneError::Stale("image")));
}

#[test]
fn empty_and_clear_images_draw_nothing() {
    let mut scene = stage();
    for image in [Image::filled(0, 0, Color::RED), Image::filled(0, 5, Color::RED), Image::filled(9, 9, Color::CLEAR)] {
        let image = scene.add(image);
        scene.add(Sprite::upright(image).at(9.0, 9.0).silhouette(Color::SKY));
        let (tile, mut tiles) = (scene.level_mut().add_tile(image), TileMap::default());
        tiles.fill((0, 0), (2, 2), tile);
        scene.level_mut().add_layer(Layer::of_tiles("tiles", tiles));
    }
    assert_pixels(&shoot(&scene), 0, |_, _| Color::BLACK);
}

#[test]
fn a_scene_and_its_copy_keep_their_own_new_images() {
    let (original, mut renderer) = (stage(), fresh());
    for (mut scene, color) in [(original.clone(), Color::RED), (original, Color::BLUE)] {
        let image = plain(&mut scene, 8, 8, color);
        scene.add(Sprite::ground(image).at(4.0, 4.0));
        assert_eq!(renderer.picture(&scene, SIZE, SIZE).unwrap().get(4, 4), color);
    }
}
