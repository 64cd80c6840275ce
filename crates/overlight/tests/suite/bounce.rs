//! Light that spreads: bounce and bloom.

use overlight::prelude::*;

use crate::harness::*;

/// A dark room with a red glowing patch at (96, 128).
fn ember() -> Scene {
    let mut scene = dark_stage();
    let patch = plain(&mut scene, 24, 24, Color::BLACK);
    scene.set_map(patch, Map::Emissive, Image::filled(24, 24, Color::RED)).unwrap();
    scene.add(Sprite::ground(patch).at(96.0, 128.0));
    scene.lighting.bounce = Some(Bounce::default());
    scene
}

#[test]
fn a_glow_tints_what_is_near_smoothly_and_evenly() {
    let mut scene = ember();
    let picture = shoot(&scene);
    let row: Vec<_> = (120..250).map(|x| picture.get(x, 128)).collect();
    assert!(row[0].r > 100 && row[129].r < 20 && row.iter().all(|texel| texel.g == 0), "{row:?}");
    assert!(row.windows(2).all(|pair| pair[1].r <= pair[0].r + 1), "{row:?}");
    let ring = (0..32).map(|i| (Vec2::from_angle(i as f32 * 0.196) * 50.0 + vec2(96.0, 128.0)).as_uvec2());
    let levels: Vec<_> = ring.map(|at| picture.get(at.x, at.y).r).collect();
    assert!(levels.iter().all(|level| level.abs_diff(levels[0]) < levels[0] / 5), "{levels:?}");
    scene.lighting.bounce = None;
    assert_eq!(shoot(&scene).get(120, 128), Color::BLACK);
}

#[test]
fn a_lit_floor_passes_its_colour_on() {
    let mut scene = dark_stage();
    let rug = plain(&mut scene, 80, 80, Color::rgb(0, 255, 0));
    scene.add(Sprite::ground(rug).at(128.0, 128.0));
    scene.add(Light::point(40.0).at(128.0, 128.0).intensity(3.0));
    scene.lighting.bounce = Some(Bounce::default());
    let beside = shoot(&scene).get(176, 128);
    assert!(beside.g > 60 && beside.r == 0, "{beside:?}");
}

#[test]
fn a_thin_wall_stops_bounced_light() {
    for slant in [0.0, 0.3, 0.8, 1.0] {
        let mut scene = ember();
        let along = vec2(slant, 1.0).normalize();
        scene.add(Blocker::polyline([-500.0, 500.0].map(|end| vec2(141.0, 128.0) + along * end)));
        let picture = shoot(&scene);
        assert!(picture.get(116, 128).r > 100);
        assert_pixels(&picture, 2, |x, y| {
            ((middle_of(x, y) - vec2(141.0, 128.0)).perp_dot(along) > 1.0).then_some(Color::BLACK)
        });
    }
}

#[test]
fn bounced_light_holds_still_under_a_moving_camera() {
    let mut scene = ember();
    scene.add(Blocker::circle(10.0).at(140.0, 110.0));
    let first = shoot(&scene);
    for shift in [1, 2, 3, 7, 18, 45, 70] {
        scene.camera.show_from(vec2(shift as f32, shift as f32), UVec2::splat(SIZE));
        assert_pixels(&shoot(&scene), 1, |x, y| (x.max(y) + shift < SIZE).then(|| first.get(x + shift, y + shift)));
    }
}

#[test]
fn only_what_is_brighter_than_white_blooms() {
    let mut scene = ember();
    scene.lighting.bounce = None;
    let plain = shoot(&scene);
    assert_eq!(plain.get(96, 128), Color::RED);
    scene.lighting.bloom = Some(Bloom::default());
    assert_same(&shoot(&scene), &plain, 1);
    scene.lighting.glow = 6.0;
    let picture = shoot(&scene);
    let halo = [110, 120, 140].map(|x| picture.get(x, 128).r);
    assert!(halo[0] > halo[1] && halo[1] > halo[2] && halo[1] > 40, "{halo:?}");
    assert_close(picture.get(96 - 25, 128), picture.get(96 + 24, 128), 8);
}

#[test]
fn the_tone_map_keeps_detail_in_very_bright_light() {
    let mut scene = dark_stage();
    scene.add(Light::point(120.0).at(128.0, 128.0).height(200.0).intensity(4.0).color(Color::rgb(255, 120, 40)));
    let clipped = shoot(&scene);
    scene.lighting.tone_map = true;
    let mapped = shoot(&scene);
    assert_eq!([clipped.get(128, 128).r, clipped.get(200, 128).r], [255; 2]);
    assert!(mapped.get(128, 128).r > mapped.get(200, 128).r);
    assert_close(mapped.get(238, 128), clipped.get(238, 128), 2);
}

#[test]
fn a_target_of_no_size_harms_no_effect() {
    let (mut scene, mut renderer) = (ember(), fresh());
    scene.add(Light::torch().at(160.0, 128.0));
    scene.add(Blocker::circle(10.0).at(200.0, 128.0).height(20.0));
    (scene.lighting.bloom, scene.lighting.sun) =
        (Some(Bloom::default()), Some(Sun { softness: 0.05, ..Sun::default() }));
    let first = renderer.picture(&scene, SIZE, SIZE).unwrap();
    for (width, height) in [(0, 0), (0, SIZE), (SIZE, 0), (1, 1), (3, 5)] {
        assert_eq!(renderer.picture(&scene, width, height).unwrap().size(), uvec2(width, height));
    }
    assert_same(&renderer.picture(&scene, SIZE, SIZE).unwrap(), &first, 0);
}
