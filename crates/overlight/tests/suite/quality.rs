//! The presets, the render scale and the counters that help to choose between them.

use overlight::{DebugView, Renderer, Target, prelude::*, wgpu};

use crate::harness::*;

#[test]
fn a_render_scale_coarsens_the_world_and_leaves_the_screen_sharp() {
    let mut scene = stage();
    let art = unique(64, 64);
    let image = scene.add(art.clone());
    scene.add(Sprite::ground(image).at(32.0, 32.0));
    (scene.camera.zoom, scene.camera.pixel_perfect) = (4.0, true);
    scene.camera.show_from(Vec2::ZERO, UVec2::splat(SIZE));
    scene.on_screen().rect(Rect::new(9.0, 0.0, 1.0, 256.0), Color::WHITE);
    scene.on_ground().circle((32.0, 32.0), 10.0, Color::RED);
    scene.quality.render_scale = 0.5;

    let picture = shoot(&scene);
    let is_by_circle = |x, y| middle_of(x, y).distance(Vec2::splat(128.0)) < 46.0;
    assert_pixels(&picture, 0, |x, y| match x {
        9 => Color::WHITE,
        _ if is_by_circle(x, y) => picture.get(x & !1, y & !1),
        _ => art.get(x / 4, y / 4),
    });
    assert!(count(&picture, Color::RED) > 4500);
}

#[test]
fn low_quality_keeps_shadows_fog_and_silhouettes() {
    let mut scene = dark_stage();
    scene.add(Light::point(300.0).at(128.0, 128.0).height(200.0));
    scene.add(Blocker::rect(Rect::new(150.0, 100.0, 10.0, 56.0)));
    scene.add(Eye::new(100.0).at(128.0, 128.0).seeing_through());
    let (body, wall) = (plain(&mut scene, 12, 24, Color::RED), plain(&mut scene, 40, 40, GREY));
    scene.add(Sprite::upright(body).at(80.0, 128.0).silhouette(Color::SKY));
    scene.add(Sprite::upright(wall).at(80.0, 136.0));
    scene.quality = Quality::LOW;

    let picture = shoot(&scene);
    assert!(picture.get(128, 180).r > 200);
    assert_eq!([picture.get(190, 128), picture.get(128, 245)], [Color::BLACK; 2], "in shadow, and in the fog");
    assert_close(picture.get(80, 116), Color::SKY, 1);
}

#[test]
fn overdraw_grows_with_each_layer() {
    let mut scene = stage();
    let veil = plain(&mut scene, 64, 64, GREY.faded(0.5));
    (0..3).for_each(|layer| _ = scene.add(Sprite::ground(veil).at(64.0 + 20.0 * layer as f32, 64.0)));
    scene.debug = Some(DebugView::Overdraw);
    let picture = shoot(&scene);
    let [none, one, two, three] = [10, 40, 60, 80].map(|x| u32::from(picture.get(x, 64).r));
    assert!(none == 0 && one > 0 && two.abs_diff(2 * one) <= 1 && three.abs_diff(3 * one) <= 2, "{one} {two} {three}");
}

#[test]
fn timed_passes_are_listed_by_name() {
    let (scene, mut renderer, format) = (white_stage(), Renderer::new(&GPU.device), wgpu::TextureFormat::Rgba8Unorm);
    let (is_on, texture) = (renderer.time_passes(Some(&GPU.queue)), GPU.texture(uvec2(16, 16), format));
    let is_listed = (0..100).any(|_| {
        let (mut encoder, view) =
            (GPU.device.create_command_encoder(&Default::default()), texture.create_view(&Default::default()));
        renderer.draw(&scene, &mut encoder, &Target::new(&view, format)).unwrap();
        GPU.queue.submit([encoder.finish()]);
        GPU.read(&texture).unwrap();
        renderer.stats().pass_times.iter().any(|pass| pass.name == "sprites")
    });
    assert_eq!(is_listed, is_on);
}
