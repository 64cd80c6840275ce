use glam::Vec2;

use crate::Color;

/// A wet, polished look for [`Pen::glass`](super::Pen::glass). Lengths are in the pen's units.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Glass {
    /// Its colour, and how much of the backdrop that takes the place of.
    pub tint: Color,
    /// How blurred the backdrop is, from 0 to 1.
    pub frost: f32,
    /// The width of the rounded edge.
    pub bevel: f32,
    /// How far that edge bends the backdrop.
    pub refraction: f32,
    /// The strength of the gloss over its upper half, from 0 to 1.
    pub gloss: f32,
    /// The strength of its bright rim, from 0 to 1.
    pub rim: f32,
    /// The light that wells up from its lower edge.
    pub glow: Color,
    /// The darkness of its shadow, from 0 to 1.
    pub shadow: f32,
    /// How far it is lit up by a pointer over it, from 0 to 1.
    pub hover: f32,
    /// How far it is pressed in, from 0 to 1.
    pub press: f32,
    /// Where it was touched, and how many seconds ago.
    pub ripple: Option<(Vec2, f32)>,
    /// Fades all of it, from 0 to 1.
    pub opacity: f32,
}

impl Glass {
    /// How long a ripple lasts.
    pub const RIPPLE_SECONDS: f32 = 0.9;

    /// Nearly clear, like a drop of water: for buttons and logos.
    pub const CLEAR: Self = Self {
        tint: Color::rgba(200, 228, 255, 28),
        frost: 0.45,
        bevel: 14.0,
        refraction: 14.0,
        gloss: 0.6,
        rim: 0.8,
        glow: Color::rgba(190, 230, 255, 90),
        shadow: 0.35,
        hover: 0.0,
        press: 0.0,
        ripple: None,
        opacity: 1.0,
    };

    /// Frosted and dark, so that white text reads on it over any scene: for panels.
    pub const SMOKED: Self = Self {
        tint: Color::rgba(14, 20, 34, 130),
        frost: 1.0,
        gloss: 0.18,
        rim: 0.6,
        glow: Color::rgba(120, 170, 230, 40),
        ..Self::CLEAR
    };

    /// Deeply coloured and glowing: for bars and for the main button.
    pub fn colored(color: Color) -> Self {
        let glow = color.mix(Color::WHITE, 0.45).faded(0.75);
        Self { tint: color.faded(0.62), glow, frost: 0.8, gloss: 0.75, ..Self::CLEAR }
    }
}

impl Default for Glass {
    fn default() -> Self {
        Self::CLEAR
    }
}
