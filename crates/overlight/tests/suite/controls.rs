use overlight::prelude::*;

use crate::harness::*;

fn at_scale(scene: &Scene, size: UVec2, scale: f32) -> Image {
    let size = (size.as_vec2() * scale).as_uvec2();
    with_shared(|shared| {
        shared.scale_factor = scale;
        shared.picture(scene, size.x, size.y).unwrap()
    })
}

#[test]
fn a_selection_has_its_exact_colours_and_whole_borders_at_any_scale() {
    for (scale, corner, border) in
        [(1.0, 10.0, 1), (2.0, 10.0, 2), (1.0, 10.3, 1), (1.25, 10.0, 1), (1.5, 11.0, 1), (3.0, 9.9, 3)]
    {
        let (mut scene, area) = (stage(), Rect::new(corner, corner, 300.0, 22.0));
        scene.on_screen().selection(area, Selection::CLASSIC);
        let picture = at_scale(&scene, uvec2(320, 44), scale);
        let [min, max] = [area.min, area.max].map(|corner| (corner * scale).round().as_ivec2());
        assert_pixels(&picture, 0, |x, y| {
            let at = uvec2(x, y).as_ivec2();
            let inside = (at - min).min(max - 1 - at);
            let rows = max.y - min.y - 4 * border;
            match inside.min_element() {
                ..0 => Some(Color::BLACK),
                _ if (inside.max_element() as f32) < 2.0 * scale => None,
                depth if depth < border => Some(Color::hex(0x7da2ce)),
                depth if depth < 2 * border => Some(Color::hex(0xebf4fd)),
                _ => match at.y - min.y - 2 * border {
                    0 => Some(Color::hex(0xdcebfc)),
                    row if row == rows - 1 => Some(Color::hex(0xc1dbfc)),
                    row => {
                        let between = Color::hex(0xdcebfc).mix(Color::hex(0xc1dbfc), row as f32 / (rows - 1) as f32);
                        assert_close(picture.get(x, y), between, 1);
                        None
                    }
                },
            }
        });
        assert!(picture.get(min.x as u32, min.y as u32).b < 0x90, "the corner is not round");
    }
}

#[test]
fn a_drag_box_shows_what_is_under_it() {
    let mut scene = stage();
    scene.background = Color::RED;
    scene.on_screen().selection(Rect::around([vec2(200.0, 200.0), vec2(20.0, 20.0)]), Selection::DRAG);
    let picture = shoot(&scene);
    assert_eq!(picture.get(100, 20), Color::hex(0x7da2ce));
    assert_close(picture.get(100, 21), over(Selection::DRAG.inner_border, Color::RED), 1);
    assert_close(picture.get(100, 22), over(Selection::DRAG.top, Color::RED), 1);
}

#[test]
fn light_shadows_and_cutaways_keep_their_logical_size_at_any_display_scale() {
    let mut scene = dark_stage();
    scene.add(Light::point(200.0).at(64.0, 128.0).height(30.0));
    scene.add(Blocker::rect(Rect::new(120.0, 120.0, 16.0, 16.0)));
    let [hero, wall] = [(8, 12, Color::GREEN), (70, 70, Color::RED)]
        .map(|(width, height, color)| plain(&mut scene, width, height, color));
    let unlit = scene.add(Material::new(Technique { lit: false, ..Technique::default() }));
    let hero = scene.add(Sprite::upright(hero).at(200.0, 40.0).actor());
    scene.add(Sprite::upright(wall).at(200.0, 72.0).material(unlit));
    scene.camera.cut_away(hero).radii = Some([24.0; 2]);
    scene.camera.cut_style.outline = None;
    let measures = [1.0, 1.25, 1.5, 2.0].map(|scale| {
        let picture = at_scale(&scene, UVec2::splat(SIZE), scale);
        let part = |x: f32, y: f32, width: f32, height: f32| {
            let [x, y, width, height] = [x, y, width, height].map(|length| (length * scale) as u32);
            picture.cropped(x, y, width, height)
        };
        let peak = bounds_of(&picture, |color| color.r > 250 && color.b > 250).center() / scale;
        let shadow = bounds_of(&part(200.0, 80.0, 1.0, 96.0), |color| color.r < 8);
        let hole = bounds_of(&part(168.0, 4.0, 64.0, 64.0), |color| color != Color::RED).size().x / 2.0;
        [peak.x, peak.y, 80.0 + shadow.min.y / scale, 80.0 + shadow.max.y / scale, hole / scale]
    });
    let half_shadow = 8.0 * (200.5 - 64.0) / (120.0 - 64.0);
    for (found, expected) in measures
        .into_iter()
        .flat_map(|it| it.into_iter().zip([64.0, 128.0, 128.0 - half_shadow, 128.0 + half_shadow, 24.0]))
    {
        assert!((found - expected).abs() <= 1.0, "{measures:?}");
    }
}

#[test]
fn pixel_art_keeps_whole_equal_cells_at_any_display_scale() {
    let mut scene = stage();
    let checks = scene.add(Image::from_fn(200, 200, |x, y| if (x + y) % 2 == 0 { Color::RED } else { Color::BLUE }));
    scene.add(Sprite::ground(checks).at(128.3, 127.6));
    (scene.camera.pixel_perfect, scene.camera.zoom) = (true, 3.0);
    for (scale, cell) in [(1.0, 3), (1.25, 4), (1.5, 5), (2.0, 6)] {
        let picture = at_scale(&scene, UVec2::splat(SIZE), scale);
        let first = picture.get(0, 0);
        let phase = [UVec2::X, UVec2::Y]
            .map(|way| cell - (1..=cell).find(|&i| picture.get(way.x * i, way.y * i) != first).unwrap());
        let other = if first == Color::RED { Color::BLUE } else { Color::RED };
        assert_pixels(&picture, 0, |x, y| {
            if ((x + phase[0]) / cell + (y + phase[1]) / cell) % 2 == 0 { first } else { other }
        });
    }
}

const PANE: Rect = Rect::new(48.0, 64.0, 160.0, 128.0);
/// Glass that does nothing at all.
const BARE: Glass = Glass {
    tint: Color::CLEAR,
    frost: 0.0,
    bevel: 0.0,
    refraction: 0.0,
    gloss: 0.0,
    rim: 0.0,
    glow: Color::CLEAR,
    shadow: 0.0,
    ..Glass::CLEAR
};

fn through(backdrop: &Image, glass: Glass) -> Image {
    let mut scene = stage();
    let image = scene.add(backdrop.clone());
    scene.add(Sprite::ground(image).at(128.0, 128.0));
    scene.on_screen().glass(PANE, 20.0, glass);
    shoot(&scene)
}

fn stripes() -> Image {
    Image::from_fn(SIZE, SIZE, |x, _| if x / 2 % 2 == 0 { Color::WHITE } else { Color::BLACK })
}

#[test]
fn glass_blurs_tints_and_bends_only_what_is_behind_it() {
    let inside = |x, y| PANE.grown(-20.0).contains(middle_of(x, y));
    let expect = |glass, backdrop: &Image, tolerance, color: &dyn Fn(Color) -> Color| {
        assert_pixels(&through(backdrop, glass), tolerance, |x, y| match PANE.contains(middle_of(x, y)) {
            true => inside(x, y).then(|| color(backdrop.get(x, y))),
            false => Some(backdrop.get(x, y)),
        });
    };
    expect(BARE, &stripes(), 1, &|color| color);
    expect(Glass { frost: 1.0, ..BARE }, &stripes(), 2, &|_| GREY);
    expect(Glass { tint: Color::BLUE.faded(0.5), ..BARE }, &stripes(), 1, &|color| over(Color::BLUE.faded(0.5), color));
    expect(Glass { opacity: 0.0, ..Glass::SMOKED }, &stripes(), 0, &|color| color);

    // A lens shows what lies nearer to its middle, and most so at its rim.
    let ramp = Image::from_fn(SIZE, SIZE, |x, _| Color::rgb(x as u8, x as u8, x as u8));
    let [bent, straight] = [14.0, 0.0].map(|refraction| through(&ramp, Glass { bevel: 14.0, refraction, ..BARE }));
    let shift = |x| i32::from(bent.get(x, 128).g) - i32::from(straight.get(x, 128).g);
    assert!(
        shift(49) > 10 && (1..6).contains(&shift(80)) && shift(128) == 0 && shift(206) < -10,
        "{:?}",
        [49, 80, 128, 206].map(shift)
    );
}

#[test]
fn glass_has_a_gloss_above_a_glow_and_a_shadow_below_and_a_bright_rim() {
    let grey = Image::filled(SIZE, SIZE, GREY);
    let rises = |glass, y| i32::from(through(&grey, glass).get(128, y).g) - 128;
    assert!(rises(Glass { gloss: 1.0, ..BARE }, 72) > 50 && rises(Glass { gloss: 1.0, ..BARE }, 140) == 0);
    assert!(
        rises(Glass { glow: Color::WHITE, ..BARE }, 186) > 50 && rises(Glass { glow: Color::WHITE, ..BARE }, 90) == 0
    );
    assert!(rises(Glass { rim: 1.0, ..BARE }, 64) > 60 && rises(Glass { rim: 1.0, ..BARE }, 80) == 0);
    assert!(rises(Glass::CLEAR, 194) < -20 && rises(Glass::CLEAR, 50) == 0 && rises(Glass::CLEAR, 220) == 0);
    assert!(rises(Glass { hover: 1.0, ..Glass::CLEAR }, 150) > rises(Glass::CLEAR, 150) + 4);
    assert!(rises(Glass { press: 1.0, ..Glass::CLEAR }, 150) < rises(Glass::CLEAR, 150) - 4);
}

#[test]
fn a_ripple_spreads_from_the_touch_and_dies_away() {
    let (touch, calm) = (vec2(110.0, 120.0), through(&stripes(), BARE));
    let reach = |age| {
        let picture = through(&stripes(), Glass { ripple: Some((touch, age)), ..BARE });
        (110..208).rfind(|&x| difference(picture.get(x, 120), calm.get(x, 120)) > 8).map_or(0, |x| x - 110)
    };
    assert!(0 < reach(0.1) && reach(0.1) + 20 < reach(0.3) && reach(0.3) < 80 && reach(Glass::RIPPLE_SECONDS) == 0);
}

#[test]
fn glass_takes_the_shape_of_any_image() {
    let mut scene = stage();
    let from_ring = |at: Vec2| (at.distance(Vec2::splat(32.0)) - 22.0).abs() - 8.0;
    let ring = scene.add(masked(64, 64, Color::RED, |x, y| from_ring(middle_of(x, y)) < 0.0));
    scene.on_screen().glass_shape(Rect::new(64.0, 64.0, 128.0, 128.0), ring, Glass { tint: Color::BLUE, ..BARE });
    assert_pixels(&shoot(&scene), 1, |x, y| match from_ring((middle_of(x, y) - 64.0) / 2.0) {
        ..-2.0 => Some(Color::BLUE),
        1.2.. => Some(Color::BLACK),
        _ => None,
    });
}

#[test]
fn all_glass_shares_one_blur_and_one_draw_and_none_costs_none() {
    let stats = |count: u32| {
        let mut scene = white_stage();
        for i in 0..count {
            let button = PushButton::new(Rect::new((i % 5 * 50) as f32, (i / 5 * 25) as f32, 44.0, 20.0), 8.0);
            scene.on_screen().button(&button, "Go", Glass::CLEAR);
        }
        with_shared(|shared| {
            shared.picture(&scene, SIZE, SIZE).map(|_| (shared.stats().passes, shared.stats().draws)).unwrap()
        })
    };
    assert_eq!(stats(50), stats(1));
    assert_eq!(stats(0), (1, 1));
}

#[test]
fn glass_with_numbers_that_make_no_sense_stays_within_its_pane() {
    let wild = Glass {
        frost: f32::NAN,
        bevel: f32::NAN,
        refraction: f32::INFINITY,
        gloss: -4.0,
        ripple: Some((Vec2::NAN, 0.2)),
        ..BARE
    };
    assert_pixels(&through(&stripes(), wild), 1, |x, y| {
        (!PANE.contains(middle_of(x, y)) || PANE.grown(-20.0).contains(middle_of(x, y))).then_some(if x / 2 % 2 == 0 {
            Color::WHITE
        } else {
            Color::BLACK
        })
    });
}

#[test]
fn a_click_is_a_press_and_a_release_on_the_button() {
    let (on, off, corner) = (Some(vec2(50.0, 20.0)), Some(vec2(150.0, 20.0)), Some(vec2(1.0, 1.0)));
    let clicks = |touches: &[(Option<Vec2>, bool)]| {
        let mut button = PushButton::new(Rect::new(0.0, 0.0, 100.0, 40.0), 20.0);
        touches.iter().filter(|&&(at, is_down)| button.update(Touch { at, is_down }, 0.016)).count()
    };
    assert_eq!(clicks(&[(on, true), (on, true), (on, false), (on, false)]), 1);
    assert_eq!(clicks(&[(on, true), (off, true), (on, true), (on, false)]), 1);
    assert_eq!(clicks(&[(on, true), (off, false), (on, false)]), 0);
    assert_eq!(clicks(&[(off, true), (on, true), (on, false)]), 0);
    assert_eq!(clicks(&[(corner, true), (corner, false), (on, true), (None, false)]), 0);

    let hover_at = |rate: u32| {
        let mut button = PushButton::new(Rect::new(0.0, 0.0, 100.0, 40.0), 0.0);
        (0..rate / 10).for_each(|_| _ = button.update(Touch { at: on, is_down: false }, 1.0 / rate as f32));
        button.dress(Glass::CLEAR).hover
    };
    assert!((0.5..0.95).contains(&hover_at(30)) && (hover_at(30) - hover_at(240)).abs() < 1e-4);
}
