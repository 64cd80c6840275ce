//! Shadows, against geometry and against rays cast on the CPU.

use std::f32::consts::{FRAC_PI_4, TAU};

use fastrand::Rng;
use overlight::{DebugView, prelude::*};

use crate::harness::*;

fn corners(blocker: &Blocker) -> Vec<Vec2> {
    let turn = Vec2::from_angle(blocker.rotation);
    blocker.outlines[0].iter().map(|&point| turn.rotate(point) + blocker.position.truncate()).collect()
}

fn edges(blocker: &Blocker) -> Vec<[Vec2; 2]> {
    let corners = corners(blocker);
    (0..corners.len() - usize::from(!blocker.closed)).map(|i| [corners[i], corners[(i + 1) % corners.len()]]).collect()
}

/// The shares of the way from one point to another at which it crosses edges, in order.
fn crossings(edges: &[[Vec2; 2]], from: Vec2, to: Vec2) -> Vec<f32> {
    let shares = edges
        .iter()
        .map(|&[a, b]| vec2((a - from).perp_dot(b - a), (a - from).perp_dot(to - from)) / (to - from).perp_dot(b - a));
    let mut found: Vec<_> = shares
        .filter(|share| (0.0..1.0).contains(&share.x) && (0.0..1.0).contains(&share.y))
        .map(|share| share.x)
        .collect();
    found.sort_by(f32::total_cmp);
    found
}

/// A blocker as the CPU sees it.
struct Solid {
    edges: Vec<[Vec2; 2]>,
    closed: bool,
    heights: [f32; 2],
}

impl Solid {
    fn of(blocker: &Blocker) -> Self {
        Self {
            edges: edges(blocker),
            closed: blocker.closed,
            heights: [blocker.position.z, blocker.position.z + blocker.height],
        }
    }

    fn encloses(&self, point: Vec2) -> bool {
        self.closed && crossings(&self.edges, point, vec2(5000.3, 4000.7)).len() % 2 == 1
    }

    fn stops(&self, from: Vec3, to: Vec3) -> bool {
        let mut shares = crossings(&self.edges, from.truncate(), to.truncate());
        let meets = |span: &[f32]| {
            let [first, last] = [span[0], span[span.len() - 1]].map(|share| from.lerp(to, share).z);
            first.min(last) < self.heights[1] && first.max(last) > self.heights[0]
        };
        if self.encloses(from.truncate()) {
            shares.insert(0, 0.0);
        }
        if self.closed && shares.len() % 2 == 1 {
            shares.push(1.0);
        }
        shares.chunks(1 + usize::from(self.closed)).any(meets)
    }
}

fn random_blocker(random: &mut Rng) -> Blocker {
    let mut point = |reach: f32| (vec2(random.f32(), random.f32()) - 0.5) * reach;
    let (at, size, line) = (point(280.0) + 128.0, point(40.0).abs() + 6.0, [point(90.0), point(90.0), point(90.0)]);
    let mut blocker = match random.u8(..4) {
        0 => Blocker::polyline(line),
        1 => Blocker::circle(size.x / 2.0),
        2 => Blocker::polygon(
            [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]].map(|corner| IVec2::from(corner).as_vec2() * size / 2.0),
        ),
        _ => Blocker::rect(Rect::at(Vec2::ZERO, size)),
    };
    blocker.rotation = TAU * random.f32();
    let base = if random.u8(..4) == 0 { 5.0 + 40.0 * random.f32() } else { 0.0 };
    blocker.at(at.x, at.y).base(base).height(if random.bool() { f32::INFINITY } else { 5.0 + 40.0 * random.f32() })
}

#[test]
fn random_rooms_agree_with_cast_rays() {
    let mut checked = [0; 2];
    for seed in 0..12 {
        let (mut scene, mut random) = (dark_stage(), Rng::with_seed(seed));
        let solids: Vec<_> = (0..14)
            .map(|_| random_blocker(&mut random))
            .map(|blocker| (Solid::of(&blocker), scene.add(blocker)).0)
            .collect();
        let lights = [Color::RED, Color::rgb(0, 255, 0), Color::BLUE].map(|color| {
            Light::point(220.0)
                .at(256.0 * random.f32(), 256.0 * random.f32())
                .height(10.0 + 60.0 * random.f32())
                .color(color)
        });
        lights.into_iter().for_each(|light| _ = scene.add(light));
        // Odd seeds look at a raised floor, which rays also reach from below their blockers' tops.
        let z = (seed % 2) as f32 * 8.0;
        let deck = plain(&mut scene, 512, 512, Color::WHITE);
        scene.add(Sprite::ground(deck).at(128.0, 128.0).raised(z));

        let picture = shoot(&scene);
        for (x, y) in (0..SIZE).step_by(5).flat_map(|y| (0..SIZE).step_by(5).map(move |x| (x, y))) {
            let at = (middle_of(x, y) + vec2(0.0, z)).extend(z);
            let around = [[0, 0], [-2, -2], [2, -2], [-2, 2], [2, 2], [0, 2], [2, 0], [0, -2], [-2, 0]]
                .map(|step| at + IVec2::from(step).as_vec2().extend(0.0));
            if solids
                .iter()
                .any(|solid| solid.heights[0] <= z && around.iter().any(|point| solid.encloses(point.truncate())))
            {
                continue;
            }
            for (channel, light) in lights.iter().enumerate() {
                let is_dark = |point: Vec3| solids.iter().any(|solid| solid.stops(light.position, point));
                let dark = is_dark(at);
                if around.iter().all(|&point| is_dark(point) == dark) {
                    let expected =
                        under_light(Color::WHITE, light_on(light, at, Vec3::Z) * f32::from(!dark)).to_array()[channel];
                    let found = picture.get(x, y).to_array()[channel];
                    assert!(
                        found.abs_diff(expected) <= 2,
                        "seed {seed}, ({x}, {y}), {light:?}: {found}, not {expected}; see {}",
                        keep(&picture, "room")
                    );
                    checked[usize::from(dark)] += 1;
                }
            }
        }
    }
    assert!(checked.iter().all(|&pixels| pixels > 10_000), "{checked:?}");
}

#[test]
fn the_face_of_a_wall_is_lit_and_the_floor_behind_it_is_not() {
    let mut scene = dark_stage();
    let light = scene.add(Light::point(192.0).at(128.0, 224.0).height(32.0));
    let look = plain(&mut scene, 32, 96, Color::WHITE);
    for x in (1..7).map(|tile| 32.0 * tile as f32) {
        scene.add(Sprite::block(look, vec3(32.0, 32.0, 64.0)).at(x + 16.0, 144.0));
        scene.add(Blocker::rect(Rect::new(x, 128.0, 32.0, 32.0)).height(64.0));
    }
    let shadowed = shoot(&scene);
    scene[light].shadows = false;
    let open = shoot(&scene);
    assert!(open.cropped(32, 96, 192, 64).texels().iter().all(|texel| texel.r > 60) && open.get(128, 60).r > 10);
    assert_pixels(&shadowed, 2, |x, y| match y {
        96.. => (32..224).contains(&x).then(|| open.get(x, y)),
        ..64 => Some(Color::BLACK),
        _ => None,
    });
}

/// The first and last x of the dark run in a row, from `from` on.
fn dark_run(picture: &Image, y: u32, from: u32) -> [u32; 2] {
    let dark: Vec<_> = (from..picture.size().x).filter(|&x| picture.get(x, y).r < 128).collect();
    assert_eq!(dark.len() as u32, dark[dark.len() - 1] - dark[0] + 1, "see {}", keep(picture, "run"));
    [dark[0], dark[dark.len() - 1] + 1]
}

fn white_sun(direction: f32) -> Option<Sun> {
    Some(Sun { direction, elevation: FRAC_PI_4, color: Color::WHITE, intensity: 1.0, ..Sun::default() })
}

#[test]
fn a_low_crate_throws_a_short_shadow() {
    let mut scene = dark_stage();
    scene.debug = Some(DebugView::Shadows);
    scene.add(Blocker::rect(Rect::new(32.0, 112.0, 32.0, 32.0)).height(32.0));
    let lamp = scene.add(Light::point(320.0).at(0.0, 128.0).height(64.0));
    assert_eq!(dark_run(&shoot(&scene), 128, 65), [65, 128]);
    scene.remove(lamp);
    scene.lighting.sun = white_sun(0.0);
    let [start, end] = dark_run(&shoot(&scene), 128, 65);
    assert!(start <= 66 && end.abs_diff(96) <= 2, "{start}..{end}");
}

#[test]
fn a_shadow_climbs_what_it_falls_on() {
    let mut scene = dark_stage();
    scene.debug = Some(DebugView::Shadows);
    scene.add(Light::point(300.0).at(128.0, 240.0).height(10.0));
    scene.add(Blocker::polyline([vec2(108.0, 200.0), vec2(148.0, 200.0)]).height(30.0));
    let wall = plain(&mut scene, 256, 150, Color::WHITE);
    scene.add(Sprite::upright(wall).at(128.0, 160.0));
    // The wall is twice as far as the fence, so the shadow is 80 wide and 50 high.
    assert_pixels(&shoot(&scene), 2, |x, y| match () {
        () if within(x, y, [90, 112, 76, 48]) => Some(Color::BLACK),
        () => (within(x, y, [0, 10, 256, 150]) && !within(x, y, [86, 108, 84, 52])).then_some(Color::WHITE),
    });
}

#[test]
fn under_the_sun_a_sprite_casts_its_own_shape() {
    let mut scene = dark_stage();
    (scene.debug, scene.lighting.sun) = (Some(DebugView::Shadows), white_sun(2.0 * FRAC_PI_4));
    let frame = scene.add(masked(60, 60, Color::RED, |x, y| !within(x, y, [10, 10, 20, 20])));
    let sprite = scene.add(Sprite::upright(frame).at(130.0, 100.0));
    let picture = shoot(&scene);

    // A user's shader that cuts the same hole casts the same shadow.
    let cutter = Shader::new(
        "hole.wgsl",
        "#import overlight::surface::{Fragment, Surface, surface_of}
        fn surface(fragment: Fragment) -> Surface {
            return surface_of(fragment.color * f32(any(abs(fragment.texel - 20.0) > vec2f(10.0))));
        }",
    );
    let cutter = Technique::MASKED.shader(scene.add(cutter));
    (scene[sprite].image, scene[sprite].material) =
        (plain(&mut scene, 60, 60, Color::RED), Some(scene.add(Material::new(cutter))));
    assert_same(&shoot(&scene), &picture, 2);
    assert_pixels(&picture, 2, |x, y| match () {
        () if within(x, y, [112, 132, 16, 16]) || !within(x, y, [98, 98, 64, 64]) => Some(Color::WHITE),
        () => (within(x, y, [102, 102, 56, 56]) && !within(x, y, [108, 128, 24, 24])).then_some(Color::BLACK),
    });
}

#[test]
fn a_sun_from_the_side_shades_a_figure_to_one_height_across_its_width() {
    for gap in [25, 50] {
        let mut scene = dark_stage();
        (scene.debug, scene.lighting.sun) = (Some(DebugView::Shadows), white_sun(0.0));
        for (width, x) in [(60, 130 - gap), (40, 130)] {
            let image = plain(&mut scene, width, 100, Color::RED);
            scene.add(Sprite::upright(image).at(x as f32, 200.0));
        }
        // At 45 degrees the shadow falls by the gap.
        assert_pixels(&shoot(&scene), 2, |x, y| {
            let is_clear = within(x, y, [110, 100, 40, 98]) && y.abs_diff(100 + gap) > 2;
            is_clear.then_some(if y < 100 + gap { Color::WHITE } else { Color::BLACK })
        });
    }
}

#[test]
fn under_the_sun_a_block_casts_from_its_footprint() {
    let mut scene = dark_stage();
    (scene.debug, scene.lighting.sun) = (Some(DebugView::Shadows), white_sun(0.0));
    let [cube, wall] = [(32, 64), (120, 44)].map(|(width, height)| plain(&mut scene, width, height, Color::RED));
    let cube = scene.add(Sprite::block(cube, Vec3::splat(32.0)).at(48.0, 128.0));
    let [start, end] = dark_run(&shoot(&scene), 128, 65);
    assert!(start <= 66 && end.abs_diff(96) <= 2, "{start}..{end}");

    scene.remove(cube);
    scene.add(Sprite::block(wall, vec3(120.0, 4.0, 40.0)).at(100.0, 100.0));
    scene.lighting.sun = white_sun(FRAC_PI_4);
    // Its shadow runs 28 along each axis from the foot of its face, at y 102.
    assert_pixels(&shoot(&scene), 2, |x, y| {
        let down = y as f32 - 102.0;
        let inset = (x as f32 - down - 40.0).min(164.0 + down - x as f32).min(28.0 - down);
        (down > 2.0 && inset.abs() > 5.0).then_some(if inset > 0.0 { Color::BLACK } else { Color::WHITE })
    });
}

#[test]
fn a_soft_shadow_widens_with_distance_as_its_lamp_says() {
    let mut scene = dark_stage();
    scene.debug = Some(DebugView::Shadows);
    scene.add(Light::point(400.0).at(0.0, 128.0).softness(8.0));
    scene.add(Blocker::polyline([vec2(64.0, 128.0), vec2(64.0, 400.0)]));
    let picture = shoot(&scene);
    for (x, penumbra) in [(96, 8), (128, 16), (192, 32)] {
        let partial = (0..SIZE).filter(|&y| (1..255).contains(&picture.get(x, y).r)).count();
        assert!(partial.abs_diff(penumbra) <= 2, "{partial} pixels at x {x}");
        assert!(picture.get(x, 127).r > 128 && picture.get(x, 128).r < 128);
    }
}

#[test]
fn nothing_leaks_through_seams_or_corners() {
    for (seed, softness) in (0..32).zip([0.0, 6.0].into_iter().cycle()) {
        let (mut scene, mut random) = (dark_stage(), Rng::with_seed(seed));
        // A diamond of squares that touch only at their corners, or a ring of separate walls.
        let cells = (0..81).map(|i| ivec2(i % 9 - 4, i / 9 - 4)).filter(|cell| cell.abs().element_sum() == 4);
        let squares = cells.map(|cell| Blocker::rect(Rect::at(cell.as_vec2() * 16.0 + 120.0, Vec2::splat(16.0))));
        let post = |i: u8| Vec2::from_angle(f32::from(i % 11) / 11.0 * TAU) * 70.0 + 128.0;
        let walls = (0..11).map(|i| Blocker::polyline([post(i), post(i + 1)]));
        let blockers: Vec<_> = if seed < 24 { squares.collect() } else { walls.collect() };
        blockers.into_iter().for_each(|blocker| _ = scene.add(blocker));
        // Often exactly in line with their sides.
        let at = 128.0 + vec2(random.i8(-4..5).into(), random.i8(-4..5).into()) * if seed % 4 < 2 { 4.0 } else { 3.3 };
        scene.add(Light::point(400.0).at(at.x, at.y).intensity(8.0).softness(softness));
        let picture = shoot(&scene);
        assert_eq!(picture.get(128, 128), Color::WHITE);
        assert_pixels(&picture, 2, |x, y| {
            (middle_of(x, y).distance(Vec2::splat(128.0)) > 76.0).then_some(Color::BLACK)
        });
    }
}

#[test]
fn lights_and_blockers_out_of_view_still_count() {
    let mut scene = dark_stage();
    let look = plain(&mut scene, 32, 32, Color::RED);
    let carrier = scene.add(Sprite::upright(look).at(-100.0, 128.0));
    scene.add(Light::point(300.0).on(carrier));
    scene.add(Blocker::rect(Rect::new(-60.0, 118.0, 20.0, 20.0)));
    let picture = shoot(&scene);
    assert!(picture.get(20, 128) == Color::BLACK && picture.get(20, 30).r > 40);
    assert_same(&picture, &shoot_with(&scene, (768, 768), 1).cropped(256, 256, SIZE, SIZE), 2);
}

fn lamp_and_box() -> (Scene, LightId, BlockerId) {
    let mut scene = dark_stage();
    let (light, blocker) =
        (scene.add(Light::point(200.0).at(64.0, 128.0)), scene.add(Blocker::rect(Rect::new(120.0, 120.0, 16.0, 16.0))));
    (scene, light, blocker)
}

#[test]
fn a_shadow_follows_its_blocker_and_is_reused_until_then() {
    let ((mut scene, light, blocker), mut renderer) = (lamp_and_box(), fresh());
    let bystander = scene.add(Light::point(20.0).at(230.0, 20.0));
    let mut draw = |scene: &Scene| (renderer.picture(scene, SIZE, SIZE).unwrap(), renderer.stats().traced_lights);
    assert_eq!(
        [(); 3].map(|()| draw(&scene)).map(|(picture, traced)| (picture.get(180, 128).r, traced)),
        [(0, 2), (0, 0), (0, 0)]
    );
    scene[light].color = Color::RED;
    assert_eq!(draw(&scene).1, 0);
    scene[blocker].position.y = 30.0;
    let (picture, traced) = draw(&scene);
    assert!(traced == 1 && picture.get(180, 128).r > 0 && picture.get(180, 182).r == 0);
    scene.remove(blocker);
    scene.remove(bystander);
    assert_pixels(&draw(&scene).0, 1, |x, y| floor_under([&scene[light]], x, y));
    scene.remove(light);
    assert_pixels(&draw(&scene).0, 0, |_, _| Color::BLACK);
}

#[test]
fn shadows_keep_their_place_at_any_scale_factor_and_far_from_the_origin() {
    let ((mut scene, light, blocker), mut renderer) = (lamp_and_box(), fresh());
    let near = shoot(&scene);
    scene.debug = Some(DebugView::Shadows);
    for scale in [1.0, 1.25, 1.5, 2.0] {
        renderer.scale_factor = scale;
        let picture = renderer.picture(&scene, (256.0 * scale) as u32, (256.0 * scale) as u32).unwrap();
        let dark = (0..picture.size().y).filter(|&y| picture.get((232.0 * scale) as u32, y).r < 128);
        let rows: Vec<_> = dark.map(|y| (y as f32 + 0.5) / scale).filter(|y| (60.0..200.0).contains(y)).collect();
        assert!((rows[0] - 104.0).abs() <= 1.0 && (rows[rows.len() - 1] - 152.0).abs() <= 1.0, "{scale}: {rows:?}");
    }

    let far = vec3(1.0, 1.0, 0.0) * 32_768.0 * 32.0;
    let floor = plain(&mut scene, 256, 256, Color::WHITE);
    scene.add(Sprite::ground(floor).at(far.x + 128.0, far.y + 128.0));
    scene[light].position += far;
    scene[blocker].position += far;
    scene.camera.position += far;
    scene.debug = None;
    assert_same(&shoot(&scene), &near, 2);
}

#[test]
fn each_of_a_thousand_lights_has_its_shadow() {
    let mut scene = dark_stage();
    scene.camera.show_from(Vec2::ZERO, UVec2::splat(768));
    let light = Light::point(12.0).at(12.0, 12.0).height(6.0);
    for at in (0..1024).map(|i| ivec2(i % 32, i / 32).as_vec2() * 24.0 + 12.0) {
        scene.add(light.at(at.x, at.y));
        scene.add(Blocker::polyline([vec2(4.0, -11.0), vec2(4.0, 11.0)]).at(at.x, at.y));
    }
    assert_pixels(&shoot_with(&scene, (768, 768), 1), 2, |x, y| {
        if x % 24 < 16 { floor_under([&light], x % 24, y % 24) } else { Color::BLACK }
    });
}

#[test]
fn odd_lights_and_blockers_spoil_nothing() {
    let mut scene = dark_stage();
    let good = Light::point(60.0).at(190.0, 190.0);
    scene.add(good);
    scene.lighting.ambient = Some(Color::rgb(40, 40, 40));
    let clean = shoot(&scene);
    let odd = Light::point(50.0).at(50.0, 50.0);
    let lights = [
        odd.radius(0.0),
        odd.radius(-5.0),
        odd.radius(f32::NAN),
        odd.at(f32::NAN, 0.0),
        odd.intensity(f32::NAN),
        odd.softness(f32::NAN),
        odd.softness(1e30),
        odd.at(30.5, 30.5).height(0.0),
        odd.at(40.0, 60.0),
        odd.at(40.0, 40.0).softness(4.0),
        Light { cone: Some(0.0), direction: f32::NAN, ..odd },
    ];
    lights.into_iter().for_each(|light| _ = scene.add(light));
    let blockers = [
        Blocker::rect(Rect::new(40.0, 40.0, 4.0, 40.0)),
        Blocker::polygon([]),
        Blocker::polygon([vec2(20.0, 20.0); 3]),
        Blocker::polygon([vec2(10.0, 10.0), vec2(20.0, 20.0), vec2(30.0, 30.0)]),
        Blocker::polygon([vec2(60.0, 10.0), vec2(80.0, 30.0), vec2(80.0, 10.0), vec2(60.0, 30.0)]),
        Blocker::polyline([vec2(5.0, 60.0), Vec2::NAN, Vec2::INFINITY]),
        Blocker::circle(0.0),
        Blocker::circle(f32::NAN),
        Blocker::circle(5.0).at(70.0, 70.0).height(f32::NAN),
    ];
    blockers.into_iter().for_each(|blocker| _ = scene.add(blocker));
    let picture = shoot(&scene);
    // A NaN would show as less than the ambient light.
    assert!(picture.texels().iter().all(|texel| texel.r >= 40 && texel.a == 255), "see {}", keep(&picture, "odd"));
    assert_pixels(&picture, 0, |x, y| (x.max(y) > 110).then(|| clean.get(x, y)));
}

#[test]
fn a_traced_blocker_has_the_outline_of_its_image() {
    let mut scene = dark_stage();
    let ring = scene
        .add(masked(80, 80, Color::RED, |x, y| (25.0..40.0).contains(&middle_of(x, y).distance(Vec2::splat(40.0)))));
    let blocker = Blocker::traced(scene.image(ring).unwrap(), Vec2::splat(0.5)).at(128.0, 128.0);
    scene.add(blocker);
    let light = Light::point(200.0).at(120.0, 130.0);
    scene.add(light);
    assert_pixels(&shoot(&scene), 1, |x, y| match middle_of(x, y).distance(Vec2::splat(128.0)) {
        ..24.0 => Some(floor_under([&light], x, y)),
        42.0.. => Some(Color::BLACK),
        _ => None,
    });
}

#[test]
fn a_wide_light_in_line_with_a_boxs_side_darkens_nothing_that_it_clearly_reaches() {
    let (mut rng, solid) = (Rng::with_seed(3), Rect::new(116.0, 116.0, 24.0, 24.0));
    for round in 0..64 {
        let from_middle =
            vec2(12.1 + 24.0 * rng.f32().powi(2), 8.0 + 8.0 * rng.f32()) * [Vec2::ONE, vec2(1.0, -1.0)][round / 4 % 2];
        let at = solid.center() + Vec2::from_angle(TAU / 4.0 * round as f32).rotate(from_middle);
        let (mut scene, light) = (dark_stage(), Light::point(150.0).at(at.x, at.y).softness(4.0));
        scene.add(Blocker::rect(solid));
        scene.add(light);
        assert_pixels(&shoot(&scene), 2, |x, y| {
            // A penumbra widens by at most half of the way that it goes.
            let is_near = |step: u8| {
                let point = at.lerp(middle_of(x, y), f32::from(step) / 32.0);
                point.distance(point.clamp(solid.min, solid.max)) < 1.5 + 0.5 * point.distance(at).min(12.0)
            };
            (!(0..=32).any(is_near)).then(|| floor_under([&light], x, y))
        });
    }
}

#[test]
fn a_light_over_the_very_edge_or_corner_of_a_raised_solid_is_stopped_by_it_and_by_the_wall_behind() {
    for at in [vec2(116.0, 128.0), vec2(116.0, 116.0), vec2(116.015, 128.0)] {
        let (mut scene, light) = (dark_stage(), Light::point(200.0).at(at.x, at.y).height(40.0));
        scene.add(Blocker::rect(Rect::new(116.0, 116.0, 24.0, 24.0)).base(10.0).height(10.0));
        scene.add(Blocker::polyline([vec2(190.0, 0.0), vec2(190.0, 256.0)]));
        scene.add(light);
        // Its top is half way to the floor.
        let shadow = Rect { min: 2.0 * vec2(116.0, 116.0) - at, max: 2.0 * vec2(140.0, 140.0) - at };
        assert_pixels(&shoot(&scene), 2, |x, y| match middle_of(x, y) {
            point if point.x > 191.0 || shadow.grown(-1.5).contains(point) => Some(Color::BLACK),
            point => (point.x < 189.0 && !shadow.grown(1.5).contains(point)).then(|| floor_under([&light], x, y)),
        });
    }
}
