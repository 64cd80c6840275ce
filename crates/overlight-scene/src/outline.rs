use glam::{UVec2, uvec2, vec2};

use crate::{Color, Rect, Region};

/// How an image's visible texels must be drawn, from the cheapest way to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Opacity {
    /// Every texel within the bounds is opaque.
    Solid,
    /// Every texel is opaque or clear.
    Masked,
    /// Some texels are partly transparent.
    Translucent,
}

/// Where an image's visible texels lie.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The top left corner of the texels that are not clear.
    pub min: UVec2,
    /// Their bottom right corner. It equals `min` if all are clear.
    pub max: UVec2,
    /// How opaque they are.
    pub opacity: Opacity,
    /// The bounds of the texels that can cover something, which leaves out painted shadow and faint haze.
    pub body: Rect,
    /// The share of `body` that such texels fill, from 0 to 1.
    pub fill: f32,
    /// The bounds of a 2:1 diamond around the visible texels, where that is much smaller than their rectangle.
    pub diamond: Option<Rect>,
}

/// A partly transparent texel with no channel above this is painted shadow. `surface.wgsl` has the same rule.
const SHADOW_BRIGHTNESS: u8 = 16;

pub(crate) fn is_body(texel: Color) -> bool {
    texel.a >= 240 || texel.a >= 128 && texel.r.max(texel.g).max(texel.b) > SHADOW_BRIGHTNESS
}

impl Outline {
    pub(crate) fn of(region: &Region) -> Self {
        let (mut visible, mut body, mut slanted) = (Rect::NOTHING, Rect::NOTHING, Rect::NOTHING);
        let (mut opaque_count, mut visible_count, mut body_count) = (0, 0, 0);
        for (y, row) in region.rows().enumerate() {
            let span = |test: fn(Color) -> bool| {
                let first = row.iter().position(|&texel| test(texel))?;
                let last = row.iter().rposition(|&texel| test(texel))?;
                Some(Rect::new(first as f32, y as f32, (last + 1 - first) as f32, 1.0))
            };
            let Some(seen) = span(|texel| texel.a > 0) else { continue };
            visible = visible.union(seen);
            slanted = slanted.union(Rect::around(seen.corners().map(|at| vec2(at.y + at.x / 2.0, at.y - at.x / 2.0))));
            body = body.union(span(is_body).unwrap_or(Rect::NOTHING));
            opaque_count += row.iter().filter(|texel| texel.a == 255).count();
            visible_count += row.iter().filter(|texel| texel.a > 0).count();
            body_count += row.iter().filter(|&&texel| is_body(texel)).count();
        }
        let [min, max] =
            if visible.is_empty() { [uvec2(0, 0); 2] } else { [visible.min, visible.max].map(|at| at.as_uvec2()) };
        let area = (max - min).as_usizevec2().element_product();
        let opacity = if opaque_count == area {
            Opacity::Solid
        } else if opaque_count == visible_count {
            Opacity::Masked
        } else {
            Opacity::Translucent
        };

        // A whole number of half texels keeps the diamond's corners exact.
        let (middle, half_height) = (slanted.center(), (slanted.size().max_element() / 2.0 + 0.5).ceil());
        let center = vec2(middle.x - middle.y, (middle.x + middle.y) / 2.0);
        let reach = vec2(2.0 * half_height, half_height);
        let saves_fill = 2.0 * reach.x * reach.y < 0.8 * area as f32;
        let diamond = saves_fill.then_some(Rect { min: center - reach, max: center + reach });
        let fill = if body_count == 0 { 0.0 } else { body_count as f32 / body.size().element_product() };
        Self { min, max, opacity, body, fill, diamond }
    }

    /// The bounds of the texels that are not clear.
    pub fn bounds(&self) -> Rect {
        Rect { min: self.min.as_vec2(), max: self.max.as_vec2() }
    }
}
