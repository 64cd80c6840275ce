//! A selection is two boxes, whose edges and borders lie on whole pixels of the display.

use glam::{Affine2, Vec2};
use overlight_scene::{
    Rect,
    canvas::{Geometry, Paint, Selection, Stroke},
};

/// `px_from_pen` is none where the pen's axes are not the display's.
pub fn boxes_of(setting: u32, rect: Rect, look: Selection, px_from_pen: Option<Affine2>) -> [Stroke; 2] {
    let (rect, px) = match px_from_pen {
        Some(px_from_pen) => {
            let pixels = rect.transformed(px_from_pen);
            let whole = Rect { min: (pixels.min + 0.5).floor(), max: (pixels.max + 0.5).floor() };
            (whole.transformed(px_from_pen.inverse()), px_from_pen.y_axis.length().recip())
        }
        None => (rect, 1.0),
    };
    let width = (1.0 / px + 0.25).floor().max(1.0) * px;
    let rows = rect.grown(-2.0 * width - px / 2.0);
    let fill = Paint::linear((rows.min, look.top), (Vec2::new(rows.min.x, rows.max.y), look.bottom));
    let stroke = |inset: f32, paint| Stroke {
        setting,
        paint,
        geometry: Geometry::Box { rect: rect.grown(-inset), radius: look.radius - inset, slices: [0; 4] },
    };
    [stroke(0.0, Paint::outline(width, look.border)), stroke(width, fill.border(width, look.inner_border))]
}
