//! 3D cameras, and flat art under them.

use std::f32::consts::FRAC_PI_2;

use overlight::prelude::*;

use crate::{harness::*, solids::*};

#[test]
fn pixels_and_points_convert_both_ways() {
    let rng = &mut fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let mut scene = random_stage(rng, 10.0);
        scene.camera.position = vec3(70.0, -30.0, 2.0);
        let (framing, pixel) =
            (scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0), vec2(rng.f32(), 0.5 + rng.f32() / 2.0) * 256.0);
        let ray = ray_through(&scene, pixel);
        let ground = ray.at(-ray.origin.z / ray.direction.z);
        assert!(framing.to_screen(ground).distance(pixel) < 0.01 && framing.to_ground(pixel).distance(ground) < 0.01);
        assert!(framing.ray(pixel).direction.distance(ray.direction) < 1e-4);
    }
    let scene = orbit_stage(0.0, 0.1, 10.0, true);
    assert_eq!(scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0).to_height(Vec2::ZERO, 0.0), None);
}

#[test]
fn show_all_fills_the_view_with_either_lens() {
    for orbit in [Orbit::orthographic(0.7, 0.5), Orbit::perspective(0.7, 0.5, 1.0)] {
        let mut scene = stage();
        add_box(&mut scene, [vec3(500.0, 7.0, -3.0), vec3(540.0, 20.0, 9.0)], Color::RED);
        let bounds = scene.bounds_of_models();
        scene.camera.show_all(bounds, orbit, UVec2::splat(SIZE));
        let shown = bounds_of(&shoot(&scene), |color| color == Color::RED);
        assert!(Rect::new(3.0, 3.0, 250.0, 250.0).encloses(shown) && shown.size().x > 200.0, "{shown:?}");
    }
}

#[test]
fn a_card_faces_the_camera_whole_and_does_not_sink_into_the_wall_behind_it() {
    for (yaw, pitch) in [(0.0, 0.3), (0.9, 0.8), (2.5, 1.04), (4.0, FRAC_PI_2)] {
        let mut scene = orbit_stage(yaw, pitch, 4.0, false);
        let image = scene.add(unique(8, 16));
        scene.add(Sprite::upright(image).anchor(0.5, 0.75));
        add_box(&mut scene, [vec3(-99.0, -99.0, -1.0), vec3(99.0, 99.0, 0.0)], Color::GREEN);
        let wall =
            add_box(&mut scene, [vec3(-20.0, -0.1, 0.0), vec3(20.0, 0.1, 2.0 + 60.0 * pitch.cos())], Color::BLUE);
        scene[wall] = scene[wall].clone().turned(yaw).at(1.5 * yaw.sin(), -1.5 * yaw.cos());
        assert_pixels(&shoot(&scene), 0, |x, y| {
            within(x, y, [112, 80, 32, 64]).then(|| unique(8, 16).get((x - 112) / 4, (y - 80) / 4))
        });
    }
}

#[test]
fn ground_sprites_tiles_and_strokes_lie_on_the_ground_from_any_side() {
    for seed in 0..6 {
        let mut scene = random_stage(&mut fastrand::Rng::with_seed(seed), 3.0);
        let (rug, tile) = (scene.add(unique(4, 4)), plain(&mut scene, 16, 16, Color::BLUE));
        if seed % 2 == 0 {
            add_box(&mut scene, [vec3(-16.0, -16.0, -1.0), vec3(0.0, 0.0, 0.0)], Color::GREEN);
        }
        scene.add(Sprite::ground(rug).scale(4.0).at(-8.0, -8.0));
        scene.on_ground().rect(Rect::new(-12.0, -12.0, 4.0, 24.0), Color::GOLD);
        let mut level = Level::new(Grid::orthogonal(16, 16));
        let tile = level.add_tile(tile);
        let layer = level.add_layer(Layer::of_tiles("floor", TileMap::default()));
        scene.set_level(level);
        scene.set_tile(layer, [0, 0], tile).unwrap();
        let seen = |pixel| {
            let ray = ray_through(&scene, pixel);
            let (at, texel) = (ray.at(-ray.origin.z / ray.direction.z).truncate(), |at: f32| (at + 16.0) as u32 / 4);
            match at {
                _ if Rect::new(-12.0, -12.0, 4.0, 24.0).contains(at) => Some(Color::GOLD),
                _ if Rect::new(-16.0, -16.0, 16.0, 16.0).contains(at) => {
                    Some(unique(4, 4).get(texel(at.x), texel(at.y)))
                }
                _ => Rect::new(0.0, 0.0, 16.0, 16.0).contains(at).then_some(Color::BLUE),
            }
        };
        assert_pixels(&shoot(&scene), 0, |x, y| away_from_edges(x, y, 1.0, seen).flatten());
    }
}

#[test]
fn what_stands_in_a_level_is_in_order_from_either_side() {
    for (yaw, front) in [(0.0, Color::BLUE), (std::f32::consts::PI, Color::RED)] {
        let mut scene = orbit_stage(yaw, 0.3, 2.0, false);
        let mut level = Level::new(Grid::orthogonal(16, 16));
        let trees = [Color::RED, Color::BLUE]
            .map(|color| level.add_tile(TileKind::from(plain(&mut scene, 8, 48, color)).stance(StanceKind::Upright)));
        let layer = level.add_layer(Layer::of_tiles("trees", TileMap::default()));
        scene.set_level(level);
        (0..).zip(trees).for_each(|(row, tree)| scene.set_tile(layer, [0, row], tree).unwrap());
        scene.camera.position = vec3(4.0, 16.0, 24.0);
        assert_eq!(shoot(&scene).get(128, 128), front);
    }
}

/// Scene 4.
#[test]
fn translucent_sheets_keep_their_order_as_the_camera_turns() {
    let mut scene = stage();
    let (blue, red) = (Color::BLUE.faded(0.5), Color::RED.faded(0.5));
    for (color, side, position) in
        [(blue, 4.0, vec3(0.0, 0.0, 0.5)), (red, 0.5, vec3(1.0, 0.0, 0.25)), (Color::WHITE, 20.0, Vec3::ZERO)]
    {
        let image = plain(&mut scene, 1, 1, color);
        scene.add(Sprite::ground(image).scale(side).at(position.x, position.y).raised(position.z));
    }
    for degrees in (0..360_u16).step_by(5) {
        scene.camera = orbit_stage(f32::from(degrees).to_radians(), 60_f32.to_radians(), 32.0, degrees % 2 == 0).camera;
        assert_close(color_at(&scene, &shoot(&scene), vec3(1.0, 0.0, 0.25)), over(blue, over(red, Color::WHITE)), 2);
    }
}

#[test]
fn still_translucent_cards_change_places_as_the_camera_turns() {
    let (mut scene, colors) = (stage(), [Color::BLUE.faded(0.5), Color::RED.faded(0.5)]);
    for (color, y) in colors.into_iter().zip([1.0, -1.0]) {
        let image = plain(&mut scene, 20, 20, color);
        scene.add(Sprite::upright(image).at(0.0, y));
    }
    let mut renderer = fresh();
    for (yaw, [near, far]) in [(0.0, colors), (std::f32::consts::PI, [colors[1], colors[0]])] {
        scene.camera = orbit_stage(yaw, 0.5, 4.0, false).camera;
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_close(color_at(&scene, &picture, Vec3::Z * 10.0), over(near, over(far, Color::BLACK)), 2);
    }
}

#[test]
fn labels_face_the_camera_and_only_those_overhead_show_through_walls() {
    let mut scene = orbit_stage(2.0, 0.6, 2.0, true);
    add_box(&mut scene, [Vec3::splat(-20.0), Vec3::splat(20.0)], Color::BLUE);
    scene.upright_at(Vec3::ZERO).rect(Rect::new(-8.0, -4.0, 16.0, 4.0), Color::RED);
    scene.overhead_at(Vec3::ZERO).rect(Rect::new(-8.0, 0.0, 16.0, 4.0), Color::GREEN);
    let picture = shoot(&scene);
    assert_eq!(
        (count(&picture, Color::RED), bounds_of(&picture, |color| color == Color::GREEN)),
        (0, Rect::new(112.0, 128.0, 32.0, 8.0))
    );
}

#[test]
fn a_3d_camera_multisamples_unless_told_not_to_and_odd_ones_draw_nothing() {
    let (mut scene, mut renderer) = (orbit_stage(0.4, 0.6, 40.0, true), fresh());
    add_box(&mut scene, [Vec3::NEG_ONE, Vec3::ONE], Color::WHITE);
    for (samples, is_smooth) in [(None, true), (Some(1), false)] {
        renderer.samples = samples;
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_eq!(count(&picture, Color::WHITE) + count(&picture, Color::BLACK) < 256 * 256, is_smooth);
    }
    scene.lighting.sun = Some(Sun::default());
    for orbit in [
        Orbit::orthographic(f32::NAN, 0.5),
        Orbit::perspective(0.0, 0.5, 0.0),
        Orbit::perspective(0.0, 0.5, f32::INFINITY),
        Orbit::perspective(0.0, 0.5, -5.0),
    ] {
        scene.camera.orbit = Some(orbit);
        assert_eq!(count(&shoot(&scene), Color::BLACK), 256 * 256, "{orbit:?}");
    }
}
