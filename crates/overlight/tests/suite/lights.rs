//! Light on surfaces, against the formula in the manual.

use std::{
    assert_matches,
    f32::consts::{FRAC_PI_2, FRAC_PI_4},
};

use fastrand::Rng;
use overlight::{DebugView, prelude::*};

use crate::harness::*;

/// With the picture's y.
fn dome_normal(offset: Vec2) -> Vec3 {
    (offset / 40.0).extend((1.0 - offset.length_squared() / 1600.0).max(0.0).sqrt())
}

fn dome_map(green: f32) -> Image {
    Image::from_fn(64, 64, |x, y| {
        let stored = (dome_normal(middle_of(x, y) - 32.0) * vec3(1.0, green, 1.0) * 127.5 + 127.5).round();
        Color::rgb(stored.x as u8, stored.y as u8, stored.z as u8)
    })
}

fn disc(scene: &mut Scene) -> ImageId {
    scene.add(masked(64, 64, Color::WHITE, |x, y| (middle_of(x, y) - 32.0).length() < 32.0))
}

fn dome(scene: &mut Scene) -> ImageId {
    let disc = disc(scene);
    scene.set_map(disc, Map::Normal(Green::Up), dome_map(-1.0)).unwrap();
    disc
}

/// Compares in linear light, since near black one step of a stored normal is many sRGB levels.
#[track_caller]
fn assert_light(picture: &Image, tolerance: f32, expected: impl Fn(u32, u32) -> Option<Vec3>) {
    assert_pixels(picture, 0, |x, y| {
        let is_off = |light: &Vec3| !linear(picture.get(x, y)).abs_diff_eq(light.min(Vec3::ONE), tolerance);
        expected(x, y).filter(is_off).map(|light| under_light(Color::WHITE, light))
    });
}

#[test]
fn random_lights_add_up_by_the_formula_with_any_multisampling() {
    let (mut scene, mut random) = (dark_stage(), Rng::with_seed(1));
    let lights: Vec<_> = (0..40)
        .map(|_| {
            let light =
                Light::point(20.0 + 100.0 * random.f32()).at(400.0 * random.f32() - 72.0, 400.0 * random.f32() - 72.0);
            light.height(4.0 + 60.0 * random.f32()).intensity(random.f32()).color(Color::hsl(
                360.0 * random.f32(),
                1.0,
                0.6,
            ))
        })
        .collect();
    lights.iter().for_each(|&light| _ = scene.add(light));
    for samples in [1, 4] {
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 1, |x, y| floor_under(&lights, x, y));
    }
}

#[test]
fn a_translucent_surface_is_lit_at_its_own_height() {
    let (mut scene, light, glass) =
        (dark_stage(), Light::point(150.0).at(100.0, 140.0).height(50.0), Color::rgba(255, 60, 0, 128));
    scene.add(light);
    let pane = plain(&mut scene, 100, 100, glass);
    scene.add(Sprite::ground(pane).at(128.0, 148.0).raised(20.0));
    assert_pixels(&shoot(&scene), 2, |x, y| {
        let on_pane = under_light(glass, light_on(&light, (middle_of(x, y) + vec2(0.0, 20.0)).extend(20.0), Vec3::Z));
        let floor = floor_under([&light], x, y);
        if within(x, y, [78, 78, 100, 100]) { over(on_pane, floor) } else { floor }
    });
}

#[test]
fn a_normal_map_stays_right_under_flips_and_with_either_green() {
    let light = Light::point(300.0).at(228.0, 68.0).height(40.0);
    let picture = |green: Green, sign: f32, change: fn(&mut Sprite)| {
        let mut scene = dark_stage();
        scene.add(light);
        let disc = disc(&mut scene);
        scene.set_map(disc, Map::Normal(green), dome_map(sign)).unwrap();
        let sprite = scene.add(Sprite::ground(disc).at(128.0, 128.0));
        change(&mut scene[sprite]);
        shoot(&scene)
    };
    let plain = picture(Green::Up, -1.0, |_| {});
    assert!(plain.get(148, 116).r > plain.get(108, 140).r + 60);
    assert_light(&plain, 0.015, |x, y| {
        let offset = middle_of(x, y) - 128.0;
        (offset.length() < 32.0).then(|| light_on(&light, middle_of(x, y).extend(0.0), dome_normal(offset)))
    });
    let changes: [fn(&mut Sprite); 4] = [
        |sprite| sprite.flip_x = true,
        |sprite| sprite.flip_y = true,
        |sprite| (sprite.flip_x, sprite.flip_y) = (true, true),
        |sprite| sprite.scale.x = -1.0,
    ];
    for change in changes {
        assert_same(&picture(Green::Up, -1.0, change), &plain, 2);
    }
    for (green, sign) in [(Green::Down, 1.0), (Green::Detect, 1.0), (Green::Detect, -1.0)] {
        assert_same(&picture(green, sign, |_| {}), &plain, 2);
    }
}

fn sun_from_the_right() -> Option<Sun> {
    Some(Sun {
        direction: 2.0 * FRAC_PI_2,
        elevation: FRAC_PI_4,
        color: Color::WHITE,
        intensity: 1.0,
        shadows: false,
        softness: 0.0,
    })
}

#[test]
fn highlights_do_not_turn_with_sprites_or_tiles() {
    let mut scene = stage();
    (scene.lighting.ambient, scene.lighting.sun) = (Some(Color::BLACK), sun_from_the_right());
    let (dome, mut level, mut tiles) = (dome(&mut scene), Level::new(Grid::orthogonal(64, 64)), TileMap::default());
    let tile = level.add_tile(dome);
    for i in 0..4 {
        scene.add(Sprite::ground(dome).at(32.0 + 64.0 * i as f32, 32.0).rotation(FRAC_PI_2 * i as f32));
        let flipped = [tile, tile.flipped_x(), tile.flipped_y(), tile.flipped_x().flipped_y()][i as usize];
        tiles.set(ivec2(i, 1), flipped);
        tiles.set(ivec2(i, 2), flipped.transposed());
    }
    level.add_layer(Layer::of_tiles("domes", tiles));
    scene.set_level(level);
    let picture = shoot(&scene);
    assert!(picture.get(48, 32).r > picture.get(16, 32).r + 40);
    assert_pixels(&picture, 3, |x, y| (y < 192).then(|| picture.get(x % 64, y % 64)));
}

#[test]
fn standing_art_takes_its_normals_in_its_own_plane() {
    let mut scene = stage();
    scene.debug = Some(DebugView::Normals);
    let dome = dome(&mut scene);
    scene.add(Sprite::upright(dome).at(32.0, 64.0).flip(true, false));
    let [facing, down] = [vec3(0.0, 1.0, 1.0), vec3(0.0, 1.0, -1.0)].map(Vec3::normalize);
    assert_pixels(&shoot(&scene), 2, |x, y| {
        let offset = middle_of(x, y) - 32.0;
        let local = dome_normal(offset);
        let shown = ((Vec3::X * local.x + down * local.y + facing * local.z) * 127.5 + 127.5).round();
        (offset.length() < 32.0).then(|| Color::rgb(shown.x as u8, shown.y as u8, shown.z as u8))
    });
}

#[test]
fn bumps_come_from_heights_brightness_and_outlines() {
    let mut scene = stage();
    scene.debug = Some(DebugView::Normals);
    // It rises by 1 texel in 2 to the right.
    let ramp = Image::from_fn(52, 20, |x, _| Color::rgb(5 * x as u8, 5 * x as u8, 5 * x as u8));
    let [from_heights, from_brightness] = [(); 2].map(|()| scene.add(ramp.clone()));
    scene.set_map(from_heights, Map::Height(26), ramp).unwrap();
    scene.add_bumps(from_brightness, Bumps::Brightness(25.5)).unwrap();
    let ball = disc(&mut scene);
    scene.add_bumps(ball, Bumps::Outline(32.0)).unwrap();
    for (image, y) in [(from_heights, 10.0), (from_brightness, 30.0), (ball, 100.0)] {
        scene.add(Sprite::ground(image).at(32.0, y));
    }
    let picture = shoot(&scene);
    assert_pixels(&picture, 2, |x, y| within(x, y, [7, 0, 50, 40]).then_some(Color::rgb(70, 128, 241)));
    // Half way out, a ball's normal leans by a half.
    assert_close(picture.get(48, 100), Color::rgb(191, 128, 238), 8);
    assert_close(picture.get(32, 83), Color::rgb(128, 64, 238), 8);

    let error = scene.set_map(ball, Map::Specular, Image::filled(3, 3, Color::WHITE)).unwrap_err().to_string();
    assert!(error.contains("3x3") && error.contains("64x64"), "{error}");
}

#[test]
fn specular_and_emissive_maps_add_their_light() {
    let (mut scene, light) = (dark_stage(), Light::point(200.0).at(128.0, 128.0).height(60.0).intensity(0.6));
    scene.add(light);
    let slate = plain(&mut scene, 256, 256, Color::BLACK);
    scene.set_map(slate, Map::Specular, masked(256, 256, Color::WHITE, |x, _| x < 128)).unwrap();
    scene.set_map(slate, Map::Emissive, masked(256, 256, Color::rgb(0, 200, 90), |x, y| x >= 200 && y < 50)).unwrap();
    let material = scene.add(Material::new(Technique::SOLID.lit(true)).glossy(1.0, 32));
    scene.add(Sprite::ground(slate).at(128.0, 128.0).material(material));
    assert_light(&shoot(&scene), 0.01, |x, y| {
        let at = middle_of(x, y).extend(0.0);
        let way = (light.position - at).normalize();
        let highlight = light_on(&light, at, way) * (way + Vec3::Z).normalize().z.powi(32);
        Some(highlight * f32::from(x < 128) + linear(Color::rgb(0, 200, 90)) * f32::from(x >= 200 && y < 50))
    });
}

#[test]
fn a_spot_lights_its_cone_and_a_cookie_shapes_a_light() {
    let mut scene = dark_stage();
    let spot = Light::spot(120.0, 1.0, FRAC_PI_2).at(64.0, 10.0);
    let cookie = scene.add(Image::from_fn(64, 64, |x, _| if x < 32 { Color::RED } else { Color::BLUE }));
    let projector = Light { cookie: Some(cookie), direction: FRAC_PI_2, ..Light::point(50.0).at(190.0, 190.0) };
    [spot, projector].into_iter().for_each(|light| _ = scene.add(light));
    assert_pixels(&shoot(&scene), 1, |x, y| {
        let off_aim = (middle_of(x, y) - spot.position.truncate()).angle_to(Vec2::Y).abs();
        match (x, y) {
            (128.., 188..192) => None,
            (128.., 128..) => {
                Some(floor_under([&projector.color(if y < 190 { Color::RED } else { Color::BLUE })], x, y))
            }
            _ if off_aim < 0.4 => Some(floor_under([&spot], x, y)),
            _ => (off_aim > 0.5).then_some(Color::BLACK),
        }
    });
}

#[test]
fn none_of_ten_thousand_lights_drops_out() {
    let mut scene = dark_stage();
    scene.camera.show_from(Vec2::ZERO, UVec2::splat(800));
    let light = Light::point(4.0).at(4.0, 4.0).height(3.0);
    (0..10_000).for_each(|i| _ = scene.add(light.at((i % 100 * 8 + 4) as f32, (i / 100 * 8 + 4) as f32)));
    assert_pixels(&shoot_with(&scene, (800, 800), 1), 2, |x, y| floor_under([&light], x % 8, y % 8));
}

#[test]
fn any_number_of_lights_on_one_spot_add_up() {
    let light = Light::point(30.0).at(32.0, 32.0);
    for count in [1, 15, 16, 17, 255, 256, 257, 5000] {
        let mut scene = dark_stage();
        scene.camera.show_from(Vec2::ZERO, UVec2::splat(64));
        (0..count).for_each(|_| _ = scene.add(light.intensity(1.0 / count as f32)));
        assert_pixels(&shoot_with(&scene, (64, 64), 1), 2, |x, y| floor_under([&light], x, y));
    }
}

#[test]
fn a_carried_torch_lights_its_bearer_follows_him_and_goes_with_him() {
    let mut scene = dark_stage();
    let look = plain(&mut scene, 24, 48, Color::rgb(200, 200, 200));
    let hero = scene.add(Sprite::upright(look).at(64.0, 128.0).actor());
    let torch = Light { flicker: 0.0, ..Light::torch().radius(60.0).on(hero) };
    scene.add(torch);
    scene.add(Blocker::circle(8.0).on(hero));
    scene[hero].position.x = 180.0;
    let picture = shoot(&scene);
    assert_pixels(&picture, 1, |x, y| {
        (!within(x, y, [168, 80, 24, 48])).then(|| floor_under([&torch.at(180.0, 128.0)], x, y))
    });
    let darkest = picture.cropped(168, 80, 24, 48).texels().iter().map(|texel| texel.r).min();
    assert!(darkest >= Some(200), "{darkest:?}");
    scene.remove(hero);
    assert_pixels(&shoot(&scene), 0, |_, _| Color::BLACK);
}

#[test]
fn a_flame_flickers_within_its_range_by_the_scenes_clock() {
    let mut scene = dark_stage();
    scene.add(Light { flicker: 0.5, ..Light::point(100.0).at(128.5, 128.5) });
    let levels = [(); 12].map(|()| {
        scene.advance(0.07);
        linear(shoot(&scene).get(128, 128)).x
    });
    let (least, most) = (levels.into_iter().fold(1.0, f32::min), levels.into_iter().fold(0.0, f32::max));
    assert!(least >= 0.49 && most - least > 0.2, "{levels:?}");
    assert_same(&shoot(&scene), &shoot(&scene.clone()), 0);
}

#[test]
fn light_can_be_banded_and_snapped_to_texels() {
    let mut scene = dark_stage();
    let light = Light::point(30.0).at(32.0, 32.0);
    scene.add(light);
    scene.camera = Camera { zoom: 4.0, position: vec3(32.0, 32.0, 0.0), ..Camera::default() };
    scene.lighting.snaps_to_texels = true;
    assert_pixels(&shoot(&scene), 1, |x, y| floor_under([&light], x / 4, y / 4));
    scene.lighting.bands = Some(4);
    let mut levels: Vec<_> = shoot(&scene).texels().iter().map(|texel| texel.r).collect();
    levels.sort_unstable();
    levels.dedup();
    assert_eq!(levels.len(), 5, "{levels:?}");
}

#[test]
fn the_debug_views_count_lights_and_order_depths() {
    let mut scene = dark_stage();
    scene.add(Light::point(20.0).at(48.0, 48.0));
    (0..64).for_each(|_| _ = scene.add(Light::point(20.0).at(200.0, 200.0)));
    scene.debug = Some(DebugView::Lights);
    let lights = shoot(&scene);
    assert_eq!([lights.get(200, 48), lights.get(200, 200)], [Color::BLACK, Color::WHITE]);
    assert_matches!(lights.get(48, 48), Color { r: 0, g: 0, b: 100.., .. });

    let post = plain(&mut scene, 8, 100, Color::RED);
    scene.add(Sprite::upright(post).at(128.0, 200.0));
    scene.debug = Some(DebugView::Depth);
    let depth = shoot(&scene);
    assert!(depth.get(10, 200).r > depth.get(10, 110).r + 10);
    assert_close(depth.get(128, 110), depth.get(10, 200), 1);
}

#[test]
fn on_an_isometric_map_a_light_is_round_on_the_ground() {
    let (mut scene, light) = (dark_stage(), Light::point(70.0).at(190.0, 60.0));
    scene.camera.projection = Projection::Isometric { ratio: 2.0 };
    scene.camera.show_from(Vec2::ZERO, UVec2::splat(SIZE));
    scene.add(light);
    assert_pixels(&shoot(&scene), 1, |x, y| {
        let at = middle_of(x, y);
        under_light(Color::WHITE, light_on(&light, vec3(at.y + at.x / 2.0, at.y - at.x / 2.0, 0.0), Vec3::Z))
    });
}

#[test]
fn light_costs_nothing_once_it_is_off_and_little_while_it_is_still() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let look = plain(&mut scene, 16, 16, Color::RED);
    scene.add(Sprite::upright(look).at(100.0, 100.0));
    let mut steady = |scene: &Scene| {
        (0..2).for_each(|_| _ = renderer.picture(scene, SIZE, SIZE).unwrap());
        renderer.stats().clone()
    };
    let unlit = steady(&scene);
    let lights: Vec<_> = (0..200).map(|i| scene.add(Light::point(60.0).at(i as f32, 128.0))).collect();
    scene.add(Blocker::circle(5.0).at(128.0, 100.0));
    let lit = steady(&scene);
    assert_eq!((lit.passes, lit.draws, lit.created_objects), (unlit.passes, unlit.draws, 0));
    assert!(lit.uploaded_bytes < 1024, "{lit:?}");

    scene.lighting.set_hour(10.0);
    (scene.lighting.bounce, scene.lighting.bloom) = (Some(Bounce::default()), Some(Bloom::default()));
    let all = steady(&scene);
    assert!(all.passes > lit.passes && all.created_objects == 0 && all.uploaded_bytes < 1024, "{all:?}");
    lights.into_iter().for_each(|light| _ = scene.remove(light));
    scene.lighting = Default::default();
    let off = steady(&scene);
    assert!(off.passes == unlit.passes && off.gpu_bytes <= lit.gpu_bytes, "{off:?}, {lit:?}");
}

#[test]
fn a_map_of_flat_facets_is_read_with_green_up() {
    let mut scene = stage();
    scene.debug = Some(DebugView::Normals);
    let image = plain(&mut scene, 32, 64, Color::WHITE);
    // A box's top with a diagonal groove, its front, and the noise of a lossy format.
    let facets = Image::from_fn(32, 64, |x, y| {
        let red = 127 + (x * 7 + y * 3) as u8 % 3;
        if y >= 32 || x == y { Color::rgb(red, 0, 128) } else { Color::rgb(red, 128, 255) }
    });
    scene.set_map(image, Map::Normal(Green::Detect), facets).unwrap();
    scene.add(Sprite::ground(image).at(16.0, 32.0));
    assert_eq!(shoot(&scene).get(16, 48).g, 255);
}
