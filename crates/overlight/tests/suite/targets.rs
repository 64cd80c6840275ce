use overlight::{RenderError, Renderer, Target, prelude::*, wgpu::TextureFormat};

use crate::harness::*;

/// A level, a soft wall and a hero with a silhouette: every pass of the frame.
fn busy_scene() -> Scene {
    let (mut scene, mut floor, mut trees) = (stage(), TileMap::default(), TileMap::default());
    let [ground, tree, hero] =
        [unique(16, 16), Image::filled(32, 64, Color::GREEN.faded(0.7)), unique(20, 30)].map(|image| scene.add(image));
    let level = scene.level_mut();
    floor.fill((0, 0), (16, 16), level.add_tile(ground));
    trees.set((8, 8), level.add_tile(tree));
    level.add_layer(Layer::of_tiles("floor", floor));
    level.add_layer(Layer::of_tiles("trees", trees));
    scene.add(Sprite::upright(hero).at(128.0, 128.0).silhouette(Color::SKY));
    scene
}

/// Draws with one renderer and one submission into a new texture, and reads it.
pub fn draw_all(format: TextureFormat, draw: impl FnOnce(&mut dyn FnMut(&Scene, Target<'_>), Target<'_>)) -> Image {
    let (texture, mut renderer) = (GPU.texture(UVec2::splat(SIZE), format), Renderer::new(&GPU.device));
    let (view, mut encoder) =
        (texture.create_view(&Default::default()), GPU.device.create_command_encoder(&Default::default()));
    draw(&mut |scene, target| renderer.draw(scene, &mut encoder, &target).unwrap(), Target::new(&view, format));
    GPU.queue.submit([encoder.finish()]);
    GPU.read(&texture).unwrap()
}

/// Scene 25.
#[test]
fn any_size_is_drawn_and_leaves_no_trace() {
    let (scene, mut renderer) = (busy_scene(), fresh());
    let sizes = [(256, 256), (0, 0), (0, 256), (256, 0), (1, 1), (3, 5), (256, 256)];
    let pictures = sizes.map(|(width, height)| renderer.picture(&scene, width, height).unwrap());
    assert_same(&pictures[6], &pictures[0], 0);
    assert_same(&pictures[5], &pictures[0].cropped(127, 126, 3, 5), 0);
    let through_viewports = draw_all(TextureFormat::Rgba8Unorm, |draw, target| {
        sizes.into_iter().for_each(|(width, height)| draw(&scene, target.viewport(0, 0, width, height)));
        draw(&scene, target.viewport(300, 0, 10, 10));
    });
    assert_same(&through_viewports, &pictures[0], 0);
}

#[test]
fn an_srgb_target_gets_the_same_bytes() {
    let scene = busy_scene();
    assert_same(&draw_all(TextureFormat::Rgba8UnormSrgb, |draw, target| draw(&scene, target)), &shoot(&scene), 1);
}

#[test]
fn two_cameras_share_one_target_and_one_submission() {
    let scene = busy_scene();
    let close = Camera { zoom: 3.0, ..scene.camera.clone() };
    let picture = draw_all(TextureFormat::Rgba8Unorm, |draw, target| {
        draw(&scene, target.viewport(0, 0, 128, 256));
        draw(&scene, target.viewport(128, 64, 128, 128).camera(&close));
    });
    let mut close_scene = scene.clone();
    close_scene.camera = close;
    let mut expected = Image::filled(SIZE, SIZE, Color::CLEAR);
    expected.paste(&shoot_with(&scene, (128, 256), 1), 0, 0);
    expected.paste(&shoot_with(&close_scene, (128, 128), 1), 128, 64);
    assert_same(&picture, &expected, 0);
}

#[test]
fn a_frame_can_go_over_what_the_target_holds() {
    let (under, mut top) = (busy_scene(), stage());
    let glass = plain(&mut top, 64, 64, Color::RED.faded(0.5));
    top.background = Color::CLEAR;
    top.add(Sprite::ground(glass).at(32.0, 32.0));
    let picture = draw_all(TextureFormat::Rgba8Unorm, |draw, target| {
        draw(&under, target);
        draw(&top, target.over());
    });
    let (under, top) = (shoot(&under), shoot(&top));
    assert_pixels(&picture, 1, |x, y| over(top.get(x, y), under.get(x, y)));
}

#[test]
fn a_picture_wider_than_one_tile_has_no_seam() {
    let mut scene = busy_scene();
    scene.camera.show_from(vec2(128.0 - 2048.0, 0.0), uvec2(2300, 256));
    assert_same(&shoot_with(&scene, (2300, 256), 1).cropped(2048 - 128, 0, 256, 256), &shoot(&busy_scene()), 0);
}

#[test]
fn a_target_that_cannot_be_drawn_into_is_refused() {
    let (mut renderer, mut encoder) =
        (Renderer::new(&GPU.device), GPU.device.create_command_encoder(&Default::default()));
    let view = GPU.texture(UVec2::ONE, TextureFormat::R32Uint).create_view(&Default::default());
    let mut draw = |target| renderer.draw(&Scene::new(), &mut encoder, &target);
    assert_eq!(draw(Target::new(&view, TextureFormat::R32Uint)), Err(RenderError::BadFormat(TextureFormat::R32Uint)));
    assert_eq!(draw(Target::new(&view, TextureFormat::Rgba8Unorm).samples(3)), Err(RenderError::BadSampleCount(3)));
}
