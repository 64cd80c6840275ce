use crate::Color;

/// The look of a selected row or of a drag box, for [`Pen::selection`](super::Pen::selection).
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// The colour of the first row inside the borders.
    pub top: Color,
    /// The colour of the last.
    pub bottom: Color,
    /// The outer border, one logical pixel wide.
    pub border: Color,
    /// A second border just inside it.
    pub inner_border: Color,
    /// The corners' radius, in logical pixels.
    pub radius: f32,
}

impl Selection {
    /// Pale blue, for a selected row.
    pub const CLASSIC: Self = Self {
        top: Color::hex(0xdcebfc),
        bottom: Color::hex(0xc1dbfc),
        border: Color::hex(0x7da2ce),
        inner_border: Color::hex(0xebf4fd),
        radius: 2.0,
    };

    /// Its translucent form, for a box that is dragged over the world.
    pub const DRAG: Self = Self {
        top: Color { a: 56, ..Self::CLASSIC.top },
        bottom: Color { a: 88, ..Self::CLASSIC.bottom },
        inner_border: Color { a: 140, ..Self::CLASSIC.inner_border },
        ..Self::CLASSIC
    };
}

impl Default for Selection {
    fn default() -> Self {
        Self::CLASSIC
    }
}
