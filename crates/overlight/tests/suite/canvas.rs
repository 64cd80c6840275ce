use std::{assert_matches, f32::consts::PI};

use overlight::{
    SceneError, Showing,
    bytemuck::{Pod, Zeroable},
    canvas::{Font, Pen},
    glam::Affine2,
    prelude::*,
    wgpu::TextureFormat,
};

use crate::{harness::*, materials::shader, targets::draw_all};

fn drawn(draw: impl FnOnce(&mut Pen<'_>)) -> Image {
    let mut scene = stage();
    draw(&mut scene.on_screen());
    shoot(&scene)
}

/// White where a shape is, in proportion to the share of each pixel that it covers.
fn covered(is_inside: impl Fn(Vec2) -> bool) -> impl Fn(u32, u32) -> Color {
    move |x, y| {
        let inside =
            (0..64).filter(|i| is_inside(uvec2(x, y).as_vec2() + (uvec2(i % 8, i / 8).as_vec2() + 0.5) / 8.0)).count();
        Color::BLACK.mix(Color::WHITE, inside as f32 / 64.0)
    }
}

fn area(picture: &Image) -> f32 {
    picture.texels().iter().map(|texel| f32::from(texel.r) / 255.0).sum()
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
}

#[test]
fn shapes_cover_each_pixel_in_proportion() {
    let (rect, middle) = (Rect::new(20.25, 30.5, 100.0, 50.125), vec2(100.3, 90.6));
    assert_pixels(&drawn(|pen| pen.rect(rect, Color::WHITE)), 1, covered(|at| rect.contains(at)));
    let rounded = |at: Vec2| at.distance(at.clamp(rect.min + 12.0, rect.max - 12.0)) < 12.0;
    assert_pixels(&drawn(|pen| pen.rounded_rect(rect, 12.0, Color::WHITE)), 24, covered(rounded));
    assert_pixels(
        &drawn(|pen| pen.circle(middle, 40.0, Paint::outline(3.0, Color::WHITE))),
        24,
        covered(|at| (37.0..40.0).contains(&at.distance(middle))),
    );
    assert_pixels(
        &drawn(|pen| pen.line(rect.min, middle, 5.0, Color::WHITE)),
        24,
        covered(|at| distance_to_segment(at, rect.min, middle) < 2.5),
    );
    let squashed = Affine2::from_scale_angle_translation(vec2(30.0, 10.0), 0.5, middle);
    let ellipse = covered(|at| squashed.inverse().transform_point2(at).length() < 1.0);
    assert_pixels(&drawn(|pen| pen.transformed(squashed).circle(Vec2::ZERO, 1.0, Color::WHITE)), 30, ellipse);
    assert!((area(&drawn(|pen| pen.line((20.0, 20.3), (220.0, 20.3), 0.25, Color::WHITE))) - 50.0).abs() < 1.0);
}

#[test]
fn paths_are_filled_and_stroked_with_soft_edges_at_any_scale() {
    let diamond =
        |radius: f32| [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|corner| corner * radius * vec2(1.0, 0.7));
    let [a, b, c, d] = diamond(0.4);
    let with_hole = Path::through(diamond(1.0)).close().move_to(a).line_to(b).line_to(c).line_to(d).close();
    for scale in [20.0, 110.0] {
        let zoom = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, Vec2::splat(128.0));
        let picture = drawn(|pen| pen.transformed(zoom).fill(&with_hole, Color::WHITE));
        assert_pixels(
            &picture,
            48,
            covered(|at| (0.4..1.0).contains(&((at - 128.0) / scale / vec2(1.0, 0.7)).abs().element_sum())),
        );
    }
    let bowl = Path::from((28.0, 28.0)).quadratic_to((128.0, 328.0), (228.0, 28.0));
    assert!((area(&drawn(|pen| pen.fill(&bowl, Color::WHITE))) / 20_000.0 - 1.0).abs() < 0.005);
    let (from, to) = (vec2(30.0, 40.0), vec2(200.0, 150.0));
    let stroked = drawn(|pen| pen.stroke(&Path::through([from, to]), 9.0, Color::WHITE));
    assert_pixels(&stroked, 48, covered(|at| distance_to_segment(at, from, to) < 4.5));
}

#[test]
fn gradients_and_borders_have_their_colours() {
    let (whole, middle) = (Rect::new(0.0, 0.0, 256.0, 256.0), Vec2::splat(128.0));
    let linear =
        Paint::linear((vec2(50.0, 0.0), Color::RED), (vec2(150.0, 0.0), Color::BLUE)).border(2.0, Color::GREEN);
    assert_pixels(&drawn(|pen| pen.rect(whole, linear)), 1, |x, y| match within(x, y, [2, 2, 252, 252]) {
        true => Color::RED.mix(Color::BLUE, ((x as f32 - 49.5) / 100.0).clamp(0.0, 1.0)),
        false => Color::GREEN,
    });
    let radial = drawn(|pen| pen.rect(whole, Paint::radial((middle, Color::WHITE), (100.0, Color::CLEAR))));
    assert_pixels(&radial, 1, |x, y| {
        Color::WHITE.mix(Color::BLACK, ((uvec2(x, y).as_vec2() + 0.5).distance(middle) / 100.0).min(1.0))
    });
}

#[test]
fn a_nine_slice_keeps_its_corners_and_a_clip_cuts_it() {
    let (mut scene, image) = (stage(), unique(7, 9));
    let id = scene.add(image.clone());
    let mut pen = scene.on_screen();
    pen.moved((10.0, 20.0)).clipped(Rect::new(0.0, 0.0, 500.0, 48.0)).nine_slice(
        Rect::new(0.0, 0.0, 100.0, 50.0),
        id,
        [2, 3, 4, 5],
        Color::WHITE,
    );
    pen.rect(Rect::new(200.0, 200.0, 14.0, 18.0), id);
    let source = |at: u32, near: u32, length: u32, far: u32| at.min(near) + (at + far + 1).saturating_sub(length);
    assert_pixels(&shoot(&scene), 0, |x, y| match () {
        () if within(x, y, [10, 20, 100, 48]) => image.get(source(x - 10, 2, 100, 4), source(y - 20, 3, 50, 5)),
        () if within(x, y, [200, 200, 14, 18]) => image.get((x - 200) / 2, (y - 200) / 2),
        () => Color::BLACK,
    });
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "overlight::bytemuck")]
struct Rich {
    id: u32,
    color: Color,
    own: [f32; 5],
    at: Vec2,
    uv: Vec2,
}

impl Vertex for Rich {
    const FORMAT: VertexFormat = VertexFormat::new().skip(1).color().floats(5).position().uv();
}

#[test]
fn every_primitive_and_format_shares_one_draw() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let square = |x: f32| Rect::new(x, 10.0, 10.0, 10.0).corners();
    let mut pen = scene.on_screen();
    pen.vertices(Primitive::Quads, &square(0.0), Color::RED).unwrap();
    pen.indexed(Primitive::Triangles, &square(20.0), &[0, 1, 2, 0, 2, 3], Color::RED).unwrap();
    pen.circle((200.0, 200.0), 5.0, Color::BLACK);
    pen.indexed(Primitive::TriangleStrip, &square(40.0), &[0, 1, 3, 2], Color::RED).unwrap();
    pen.vertices(
        Primitive::Lines(10.0),
        &[vec2(60.0, 15.0), vec2(70.0, 15.0), vec2(85.0, 10.0), vec2(85.0, 20.0)],
        Color::RED,
    )
    .unwrap();
    pen.text("·", (200.0, 100.0), 9.0, Color::BLACK);
    pen.vertices(Primitive::LineStrip(10.0), &[100.0, 104.0, 110.0].map(|x| vec2(x, 15.0)), Color::RED).unwrap();
    pen.vertices(
        Primitive::Points(10.0),
        &[125.0, 145.0].map(|x| Rich { at: vec2(x, 15.0), color: Color::RED, ..Rich::zeroed() }),
        Color::WHITE,
    )
    .unwrap();
    let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
    assert_pixels(
        &picture,
        0,
        |x, y| if within(x, y, [0, 10, 160, 10]) && x % 20 < 10 { Color::RED } else { Color::BLACK },
    );
    assert_eq!(renderer.stats().draws, 1);
}

#[test]
fn a_vertex_brings_its_image_coordinates_and_its_own_floats() {
    let mut scene = stage();
    let own = scene.add(shader(
        "return surface_of(vec4f(fragment.color.r, fragment.attributes[0].y, fragment.attributes[1].x, 1.0));",
    ));
    let (image, material) = (scene.add(unique(8, 8)), scene.add(Material::new(Technique::ALPHA.shader(own))));
    let corner =
        |at: Vec2| Rich { id: 7, color: Color::WHITE, own: [9.0, at.x / 255.0, 9.0, 9.0, 0.2], at, uv: at / 8.0 };
    scene
        .on_screen()
        .vertices(
            Primitive::Quads,
            &Rect::new(0.0, 0.0, 256.0, 256.0).corners().map(corner),
            Paint::from(image).material(material),
        )
        .unwrap();
    assert_pixels(&shoot(&scene), 1, |x, y| Color::rgb(unique(8, 8).get(x % 8, y % 8).r, x as u8, 51));
}

#[test]
fn bad_strokes_are_refused_or_left_out_and_spare_the_rest() {
    #[repr(C)]
    #[derive(Clone, Copy, Pod, Zeroable)]
    #[bytemuck(crate = "overlight::bytemuck")]
    struct Misdescribed([f32; 3]);
    impl Vertex for Misdescribed {
        const FORMAT: VertexFormat = VertexFormat::new().position();
    }
    let (triangle, big) = ([Vec2::ZERO, Vec2::X * 99.0, Vec2::Y * 99.0], Rect::new(0.0, 0.0, 99.0, 99.0));
    let picture = drawn(|pen| {
        assert_eq!(
            pen.indexed(Primitive::Triangles, &triangle, &[0, 1, 3], Color::RED),
            Err(SceneError::IndexOutOfRange { index: 3, vertices: 3 })
        );
        assert_eq!(
            pen.vertices(Primitive::Quads, &triangle, Color::RED),
            Err(SceneError::VerticesLeftOver { count: 3, group: 4 })
        );
        assert_matches!(
            pen.vertices(Primitive::Points(9.0), &[Misdescribed([9.0; 3])], Color::RED),
            Err(SceneError::BadVertexFormat { .. })
        );
        for bad in [f32::NAN, f32::INFINITY] {
            pen.vertices(Primitive::Triangles, &[triangle[1], triangle[2], Vec2::splat(bad)], Color::RED).unwrap();
            pen.vertices(Primitive::LineStrip(bad), &triangle, Color::RED).unwrap();
            pen.circle((bad, 9.0), 9.0, Color::RED);
            pen.line((9.0, 9.0), (bad, 9.0), 9.0, Color::RED);
            pen.fill(&Path::through(triangle).line_to((bad, 0.0)), Color::RED);
            pen.stroke(&Path::through(triangle), bad, Color::RED);
            pen.text("bad", (9.0, 9.0), bad, Color::RED);
            pen.moved((bad, 0.0)).rect(big, Color::RED);
        }
        pen.clipped(Rect::new(0.0, 0.0, 9.0, 9.0)).clipped(Rect::new(20.0, 20.0, 9.0, 9.0)).rect(big, Color::RED);
        pen.stroke(&Path::default(), 2.0, Color::RED);
        pen.text("", (9.0, 9.0), 0.0, Color::RED);
        pen.rect(Rect::new(200.0, 200.0, 8.0, 8.0), Color::GREEN);
    });
    assert_pixels(&picture, 0, |x, y| if within(x, y, [200, 200, 8, 8]) { Color::GREEN } else { Color::BLACK });
}

#[test]
fn text_is_shaped_wrapped_and_anchored() {
    let mut scene = stage();
    let mut width = |text: &str| scene.measure_text(text, 40.0).x;
    assert!(width("AV") < width("A") + width("V") - 1.0, "kerning");
    assert_eq!(width("e\u{301}"), width("é"));
    assert!(width("ببب") < 0.7 * 3.0 * width("ب"), "Arabic letters join");
    assert_eq!(scene.measure_text("one two three", TextStyle::new(20.0).wrap(70.0)).y, 3.0 * 25.0);

    let mono = scene.add(Font::new(dejavu::sans_mono::regular()).unwrap());
    let [narrow, wide] = ["iii", "WWW"].map(|text| scene.measure_text(text, TextStyle::new(20.0).font(mono)));
    assert_eq!(narrow, wide);
    assert_eq!(Font::new(*b"not a font").unwrap_err(), SceneError::BadFont);

    let bounds = scene.on_screen().text("█\n███", (128.0, 200.0), TextStyle::new(40.0).anchor(0.5, 1.0), Color::WHITE);
    let picture = shoot(&scene);
    let ink = bounds_of(&picture, |color| color.r > 128);
    assert!(
        bounds.grown(2.0).encloses(ink) && ink.grown(3.0).encloses(bounds) && bounds.max.y == 200.0,
        "{ink:?} {bounds:?}"
    );
    assert_eq!([100, 128].map(|x| picture.get(x, 125)), [Color::BLACK, Color::WHITE]);
}

#[test]
fn the_screen_counts_logical_pixels_and_text_stays_sharp() {
    let picture = |scale_factor: f32, unit: f32| {
        let (mut scene, mut renderer) = (stage(), fresh());
        renderer.scale_factor = scale_factor;
        let mut pen = scene.on_screen();
        pen.rect(Rect::new(10.0 * unit, 10.0 * unit, 50.0 * unit, 9.0 * unit), Paint::outline(unit, Color::RED));
        pen.text("Sharp", vec2(10.2, 30.1) * unit, 14.0 * unit, Color::WHITE);
        renderer.picture(&scene, SIZE, SIZE).unwrap()
    };
    assert!(count(&picture(2.0, 1.0), Color::WHITE) > 100);
    assert_same(&picture(2.0, 1.0), &picture(1.0, 2.0), 1);
}

#[test]
fn strokes_in_the_world_sort_with_sprites() {
    for (alpha, technique) in
        [(255, Technique::ALPHA), (128, Technique::ALPHA), (255, Technique::SOLID), (128, Technique::MASKED)]
    {
        let mut scene = stage();
        let (far, near) = (Color { a: alpha, ..Color::RED }, Color { a: alpha, ..Color::BLUE });
        let material = scene.add(Material::new(technique));
        let [card, rug] = [Color::GREEN, Color::YELLOW].map(|color| Paint::new(color).material(material));
        scene.overhead_at(vec3(100.0, 0.0, 0.0)).rect(Rect::new(0.0, 82.0, 4.0, 2.0), Color::WHITE);
        scene.upright_at(vec3(100.0, 110.0, 0.0)).rect(Rect::new(-20.0, -40.0, 40.0, 40.0), card);
        scene.on_ground().rect(Rect::new(0.0, 0.0, 200.0, 200.0), rug);
        for (color, y) in [(near, 120.0), (far, 100.0)] {
            let image = plain(&mut scene, 20, 40, color);
            scene.add(Sprite::upright(image).at(100.0, y));
        }
        let picture = shoot(&scene);
        for (y, expected) in [
            (65, over(far, Color::YELLOW)),
            (75, Color::GREEN),
            (83, Color::WHITE),
            (90, over(near, Color::GREEN)),
            (115, over(near, Color::YELLOW)),
        ] {
            assert_close(picture.get(101, y), expected, 1);
        }
    }
}

#[test]
fn a_circle_on_isometric_ground_is_an_ellipse_and_lasts_one_frame() {
    let mut scene = stage();
    scene.camera =
        Camera { projection: Projection::ISOMETRIC, position: vec3(5000.0, 300.0, 0.0), ..Camera::default() };
    scene.on_ground().circle((5000.0, 300.0), 50.0, Color::WHITE);
    let picture = shoot(&scene);
    assert_pixels(&picture, 30, covered(|at| ((at - 128.0) / vec2(2.0, 1.0)).length() < 50.0 / 2_f32.sqrt()));
    assert!((area(&picture) / (PI * 2500.0) - 1.0).abs() < 0.002);
    scene.advance(0.0);
    assert_eq!(area(&shoot(&scene)), 0.0);
}

#[test]
fn a_live_image_shows_a_second_camera_and_its_own_strokes() {
    for filter in [Filter::Nearest, Filter::Linear] {
        let (mut scene, mut renderer) = (stage(), fresh());
        scene.filter = filter;
        let far_away = scene.add(unique(32, 32));
        let subject = scene.add(Sprite::ground(far_away).at(5000.0, 0.0));
        let mut camera = Camera::default();
        camera.follow(subject);
        let monitor = scene.add(LiveImage::new(32, 32).camera(camera));
        scene.add(Sprite::ground(monitor).at(16.0, 16.0));
        assert_eq!(scene.region(monitor, 0, 0, 1, 1), Err(SceneError::IsLive));
        for color in [Color::RED, Color::BLUE] {
            scene.advance(0.1);
            scene.on_image(monitor).unwrap().rect(Rect::new(0.0, 0.0, 4.0, 4.0), color);
            scene.on_screen().rect(Rect::new(100.0, 0.0, 32.0, 32.0), monitor);
            let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
            for x in [0, 100] {
                assert_pixels(&picture.cropped(x, 0, 32, 32), 3, |x, y| {
                    if x < 4 && y < 4 { color } else { unique(32, 32).get(x, y) }
                });
            }
        }
    }
}

#[test]
fn a_split_screen_has_one_screen_canvas_over_both_halves() {
    let mut scene = stage();
    scene.background = Color::BLUE;
    scene.on_screen().rect(Rect::new(100.0, 0.0, 56.0, 8.0), Color::RED);
    let picture = draw_all(TextureFormat::Rgba8Unorm, |draw, target| {
        [0, 128].into_iter().for_each(|x| draw(&scene, target.viewport(x, 0, 128, 256).showing(Showing::World)));
        draw(&scene, target.showing(Showing::Screen).over().id(1));
    });
    assert_same(&picture, &shoot(&scene), 0);
}

#[test]
fn what_is_kept_stays_under_each_frames_strokes_goes_with_its_carrier_and_is_not_drawn_anew() {
    let mut scene = stage();
    let image = plain(&mut scene, 2, 2, Color::CLEAR);
    let hero = scene.add(Sprite::upright(image).at(100.0, 100.0));
    let square = |x: f32| Path::through(Rect::new(x, 0.0, 20.0, 20.0).corners()).close();
    scene.on_screen().fill(&square(200.0), Color::YELLOW);
    let corner = scene.keep(|scene| scene.on_screen().fill(&square(0.0), Color::RED));
    scene.keep(|scene| scene.on_ground().on(hero).fill(&square(0.0), Color::GREEN));
    scene.keep(|scene| scene.on_screen().on(hero).clipped(Rect::new(30.0, 0.0, 5.0, 9.0)).fill(&square(30.0), GREY));
    scene.advance(0.1);
    scene[hero].position += vec3(10.0, 30.0, 5.0);
    scene.on_screen().rect(Rect::new(10.0, 0.0, 20.0, 20.0), Color::BLUE);
    let expect = |scene: &Scene, areas: &[([u32; 4], Color)]| {
        let color = |x, y| areas.iter().find(|area| within(x, y, area.0)).map_or(Color::BLACK, |area| area.1);
        assert_pixels(&shoot(scene), 0, color);
    };
    let (riders, blue) =
        ([([110, 125, 20, 20], Color::GREEN), ([140, 125, 5, 9], GREY)], ([10, 0, 20, 20], Color::BLUE));
    expect(&scene, &[blue, ([0, 0, 20, 20], Color::RED), riders[0], riders[1]]);
    assert!(scene.remove(corner));
    expect(&scene, &[blue, riders[0], riders[1]]);
    scene.advance(0.1);
    expect(&scene, &riders);
    let revision = scene.canvas().revision();
    scene.advance(0.1);
    assert_eq!((scene.canvas().revision(), scene.canvas().strokes().len()), (revision, 2));
    scene.remove(hero);
    expect(&scene, &[]);
}
