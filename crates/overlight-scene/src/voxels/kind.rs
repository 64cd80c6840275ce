use glam::IVec3;

use crate::{Color, ImageId};

/// What is in one cell: air, or the number of one of its [`Voxels`](super::Voxels)' kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Voxel(pub u8);

impl Voxel {
    /// Nothing.
    pub const AIR: Self = Self(0);
}

/// The way that a voxel's face looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
pub enum Side {
    /// Towards +x.
    East,
    /// Towards -x.
    West,
    /// Towards +y.
    South,
    /// Towards -y.
    North,
    /// Up.
    Top,
    /// Down.
    Bottom,
}

impl Side {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] = [Self::East, Self::West, Self::South, Self::North, Self::Top, Self::Bottom];

    /// The step to the cell on that side.
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self as usize / 2] * (1 - 2 * (self as i32 % 2))
    }
}

/// The look of a voxel. A [`Color`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxelKind {
    /// For each [`Side`]. With any alpha under 255 it is glass.
    pub colors: [Color; 6],
    /// For each [`Side`], an image that the colour multiplies. It covers one voxel's face, with its top up.
    pub images: [Option<ImageId>; 6],
    /// How much of its own colour it gives off as light, from 0 (the default) to 1.
    pub glow: f32,
    /// The strength of its highlights, from 0 (the default) to 1.
    pub specular: f32,
}

impl From<Color> for VoxelKind {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}

impl VoxelKind {
    /// One colour all round.
    pub const fn new(color: Color) -> Self {
        Self { colors: [color; 6], images: [None; 6], glow: 0.0, specular: 0.0 }
    }

    /// One image all round.
    pub const fn textured(image: ImageId) -> Self {
        Self { images: [Some(image); 6], ..Self::new(Color::WHITE) }
    }

    /// Sets the colour of one side.
    #[must_use]
    pub const fn color(mut self, side: Side, color: Color) -> Self {
        self.colors[side as usize] = color;
        self
    }

    /// Sets the image of one side.
    #[must_use]
    pub const fn image(mut self, side: Side, image: ImageId) -> Self {
        self.images[side as usize] = Some(image);
        self
    }

    /// Sets [`Self::glow`].
    #[must_use]
    pub const fn glow(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Whether what lies behind it shows.
    pub fn is_glass(&self) -> bool {
        self.colors.iter().any(|color| color.a < 255)
    }
}

/// How the shape of voxels is brought out.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Relief {
    /// How much lighter convex edges are, from 0 to 1. Default 0.22.
    pub convex: f32,
    /// How much darker concave edges are, from 0 to 1. Default 0.3.
    pub concave: f32,
    /// How far those lines reach into each face, in logical pixels, and at most a fifth of a voxel. Default 1.
    pub line_width: f32,
    /// How much darker corners are, from 0 to 1. Default 0.25.
    pub occlusion: f32,
}

impl Relief {
    /// Plain faces.
    pub const NONE: Self = Self { convex: 0.0, concave: 0.0, line_width: 1.0, occlusion: 0.0 };
}

impl Default for Relief {
    fn default() -> Self {
        Self { convex: 0.22, concave: 0.3, line_width: 1.0, occlusion: 0.25 }
    }
}
