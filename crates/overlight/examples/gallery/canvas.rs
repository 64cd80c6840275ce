//! Shapes, text and a game's own vertices.

use overlight::{
    bytemuck::{Pod, Zeroable},
    canvas::Pen,
    glam::Affine2,
    prelude::*,
};

use crate::Update;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "overlight::bytemuck")]
struct Colored {
    at: Vec2,
    color: Color,
}

impl Vertex for Colored {
    const FORMAT: VertexFormat = VertexFormat::new().position().color();
}

pub fn show(scene: &mut Scene, _: SpriteId) -> overlight::Result<Update> {
    *scene = Scene::new();
    scene.background = Color::hex(0x1d2333);
    let frame = scene.add(Image::from_fn(12, 12, |x, y| match (x.min(11 - x), y.min(11 - y)) {
        (0..4, 0..4) => Color::GOLD,
        (1..3, _) | (_, 1..3) => Color::hex(0xa9774a),
        (0, _) | (_, 0) => Color::CLEAR,
        _ => Color::hex(0x3d2830),
    }));
    Ok(Box::new(move |scene| draw(scene.on_screen(), frame)))
}

fn draw(mut pen: Pen<'_>, frame: ImageId) {
    let dusk = Paint::linear((vec2(0.0, 20.0), Color::SKY), (vec2(0.0, 100.0), Color::hex(0x8a3ffc)));
    pen.rounded_rect(Rect::new(20.0, 20.0, 120.0, 80.0), 14.0, dusk.border(2.0, Color::WHITE));
    pen.circle((200.0, 60.0), 40.0, Paint::radial((vec2(188.0, 46.0), Color::WHITE), (56.0, Color::hex(0xd9480f))));
    pen.circle((300.0, 60.0), 40.0, Paint::outline(5.0, Color::GOLD));
    pen.nine_slice(Rect::new(360.0, 20.0, 120.0, 80.0), frame, [4; 4], Color::WHITE);
    pen.text("Nine-slice", (420.0, 60.0), TextStyle::new(16.0).anchor(0.5, 0.5), Color::GOLD);

    let star =
        Path::through((0..10).map(|i| Vec2::from_angle((i as f32 - 2.5) * 0.6283) * [44.0, 18.0][i % 2])).close();
    pen.moved((560.0, 64.0)).fill(&star, Color::GOLD);
    pen.stroke(&Path::from((24.0, 190.0)).cubic_to((60.0, 60.0), (100.0, 250.0), (140.0, 126.0)), 6.0, Color::SKY);
    for i in 0..6 {
        pen.line((165.0 + 12.0 * i as f32, 124.0), (170.0 + 16.0 * i as f32, 196.0), 0.5 + i as f32, Color::WHITE);
    }
    pen.clipped(Rect::new(280.0, 130.0, 70.0, 60.0)).circle((315.0, 160.0), 40.0, Color::hex(0x40c057));

    let ribbon = (0..80).map(|i| {
        let along = (i / 2) as f32;
        let at = vec2(376.0 + 6.0 * along, 160.0 + 22.0 * (along / 5.0).sin() + [-0.4, 0.4][i % 2] * along);
        Colored { at, color: Color::hsl(9.0 * along, 0.8, 0.6) }
    });
    pen.vertices(Primitive::TriangleStrip, &ribbon.collect::<Vec<_>>(), Color::WHITE).expect("any count makes a strip");

    pen.text("Ligatures: fi fl · Ελληνικά · Русский · עברית · العربية", (20.0, 220.0), 20.0, Color::WHITE);
    let story = "Text wraps at a width, and is painted at the size at which it shows, so it stays sharp at any scale.";
    pen.text(story, (20.0, 262.0), TextStyle::new(13.0).wrap(250.0), Color::hex(0xadb5bd));
    let fire = Paint::linear((vec2(0.0, 10.0), Color::YELLOW), (vec2(0.0, 60.0), Color::RED));
    pen.transformed(Affine2::from_angle_translation(-0.08, vec2(320.0, 268.0))).text(
        "overlight",
        Vec2::ZERO,
        60.0,
        fire,
    );
}
