//! Fog of war: who sees what, and what they have seen.
//!
//! All of it is worked out here, with no GPU. A renderer draws the same outlines that the queries test.

mod explored;
mod eye;
mod field;
mod gazes;
mod local_map;
mod memories;
mod nearby;
mod raster;
mod saving;
mod sight;
mod walls;

use glam::Vec2;

pub use self::{
    explored::{Explored, ExploredTile},
    eye::{Eye, EyeId, Team},
    field::Field,
    local_map::{LocalMap, MapPen},
    sight::Sight,
    walls::Walls,
};
pub(crate) use self::{gazes::Gazes, memories::Memories};
use crate::{Color, ImageId};

/// Whether a scene has fog of war, and how it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Adding an [`Eye`] turns it on, and it stays on when the last is gone.
    pub enabled: bool,
    /// What covers all that is unexplored. Default black; a translucent one lets the scenery show through.
    pub unexplored: Color,
    /// An image that drifts over what is unexplored, in place of that colour. It takes that colour's alpha.
    pub drift: Option<Drift>,
    /// Multiplies what is explored but out of sight. Default a bluish half grey.
    pub dimming: Color,
    /// How much of its colour that loses, from 0 to 1. Default 0.6.
    pub drain: f32,
    /// How far inside its edge sight fades out, in world units. Default 0: sharp to a pixel.
    pub softness: f32,
    /// How long the picture takes to follow a change. Default 0.2. Actors and queries follow at once.
    pub fade_seconds: f32,
    /// How far sight reaches into a large solid, in world units, so that its wall shows and its depths do not. By
    /// default one cell of the level, or with no level a tenth of the eye's radius.
    pub wall_depth: Option<f32>,
    /// The side of the squares in which exploring is recorded, in world units. It is fixed when a team first explores.
    /// By default the power of two that is about a 128th of the largest eye's radius.
    pub grain: Option<f32>,
}

impl Default for Fog {
    fn default() -> Self {
        Self {
            enabled: false,
            unexplored: Color::BLACK,
            drift: None,
            dimming: Color::hex(0x888ea0),
            drain: 0.6,
            softness: 0.0,
            fade_seconds: 0.2,
            wall_depth: None,
            grain: None,
        }
    }
}

/// A repeating image that moves across the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// What it shows.
    pub image: ImageId,
    /// Units of picture space a texel.
    pub scale: f32,
    /// Units of picture space a second.
    pub velocity: Vec2,
}

/// What the fog does to a sprite or a model, which is judged by where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub enum InFog {
    /// An actor is `Hidden`. Scenery is dimmed where it is explored, and goes on changing there.
    #[default]
    Auto,
    /// Out of sight it is gone, with all that it carries.
    Hidden,
    /// Out of sight it stays as it was last seen, even if it moves, changes or is removed.
    Remembered,
    /// The fog does nothing to it.
    Shown,
    /// It is the copy that the scene has added to show a team a remembered thing.
    Memory(Team),
}

impl InFog {
    /// With `Auto` left for scenery alone.
    pub fn settled(self, is_actor: bool) -> Self {
        if self == Self::Auto && is_actor { Self::Hidden } else { self }
    }

    /// Whether what has this, once settled, is in full colour whenever it shows.
    pub fn is_never_dimmed(self) -> bool {
        matches!(self, Self::Hidden | Self::Shown)
    }
}
