//! Chooses the cheapest way to draw a piece of art that loses nothing.

use overlight_scene::{Blend, Filter, Opacity, ShaderId};

use crate::material::Finish;

/// What decides a fragment's colour. The fields are in the order of what a change costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Program {
    pub shader: Option<ShaderId>,
    pub filter: Filter,
}

/// How a fragment joins the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mix {
    Replace,
    /// Replaces it where alpha is at least a half, or in proportion when multisampled.
    Cutout,
    /// Replaces it where it is fully opaque.
    Core,
    /// Premultiplied blending. Additive art is the same with an alpha of zero, so the two share draws.
    Over,
    Multiply,
    Screen,
}

impl Mix {
    pub fn is_blended(self) -> bool {
        self >= Self::Over
    }
}

/// A [`Blend`], once `Auto` is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Opaque all over, so it may as well join masked art.
    Opaque,
    Solid,
    Masked,
    Alpha,
    Additive,
    Multiply,
    Screen,
}

impl Kind {
    pub fn of(finish: &Finish, opacity: Opacity, is_faded: bool, samples: u32) -> Self {
        match finish.technique.blend {
            Blend::Auto if is_faded || finish.technique.shader.is_some() => Self::Alpha,
            Blend::Auto => match opacity {
                Opacity::Solid => Self::Opaque,
                // A smooth filter makes a mask's edge soft.
                Opacity::Masked if finish.filter == Filter::Nearest || samples > 1 => Self::Masked,
                _ => Self::Alpha,
            },
            Blend::Solid => Self::Solid,
            Blend::Masked => Self::Masked,
            Blend::Alpha => Self::Alpha,
            Blend::Additive => Self::Additive,
            Blend::Multiply => Self::Multiply,
            Blend::Screen => Self::Screen,
        }
    }

    pub fn mix(self) -> Mix {
        match self {
            Self::Opaque | Self::Solid => Mix::Replace,
            Self::Masked => Mix::Cutout,
            Self::Alpha | Self::Additive => Mix::Over,
            Self::Multiply => Mix::Multiply,
            Self::Screen => Mix::Screen,
        }
    }
}

/// Sprites of one class can share a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    /// It has a silhouette.
    pub is_marked: bool,
    pub program: Program,
    pub kind: Kind,
}
