use std::f32::consts::FRAC_PI_3;

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Grid, GridShape, Object, Posture, Properties, StanceKind};
use crate::{ClipId, ImageId, Look, MaterialId};

/// What a cell holds: one of a level's [`TileKind`]s, perhaps flipped, or nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile(u32);

impl Tile {
    /// Nothing.
    pub const EMPTY: Self = Self(0);
    /// The bits of a Tiled gid that flip and turn its tile.
    pub const TILED_FLAGS: u32 = 0xf000_0000;
    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    const TRANSPOSE: u32 = 1 << 29;
    const THIRD_TURN: u32 = 1 << 28;

    pub(crate) fn of_kind(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// Its index in [`Level::kinds`](super::Level::kinds), unless it is empty.
    pub fn kind_index(self) -> Option<usize> {
        ((self.0 & !Self::TILED_FLAGS) as usize).checked_sub(1)
    }

    /// Whether it is nothing.
    pub fn is_empty(self) -> bool {
        self.kind_index().is_none()
    }

    /// Mirrored left to right.
    #[must_use]
    pub fn flipped_x(self) -> Self {
        Self(self.0 ^ Self::FLIP_X)
    }

    /// Mirrored top to bottom.
    #[must_use]
    pub fn flipped_y(self) -> Self {
        Self(self.0 ^ Self::FLIP_Y)
    }

    /// With x and y swapped, before the other flips. On a hexagonal grid it turns the tile by 60 degrees instead.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self(self.0 ^ Self::TRANSPOSE)
    }

    /// With the flips and turns of a Tiled gid in place of its own.
    #[must_use]
    pub fn with_flags_of(self, gid: u32) -> Self {
        Self(self.0 & !Self::TILED_FLAGS | gid & Self::TILED_FLAGS)
    }

    /// Whether it is mirrored along x, and along y.
    pub fn flips(self) -> (bool, bool) {
        (self.0 & Self::FLIP_X != 0, self.0 & Self::FLIP_Y != 0)
    }

    pub(crate) fn is_transposed(self) -> bool {
        self.0 & Self::TRANSPOSE != 0
    }
}

/// What a [`Tile`] looks like and means.
#[derive(Clone, Debug, PartialEq)]
pub struct TileKind {
    /// Its image or clip. The bottom left corners of image and cell meet.
    pub look: Look,
    /// Shifts the image, in texels.
    pub offset: Vec2,
    /// The size that it is drawn at in a cell. By default the image's own.
    pub size: Option<Vec2>,
    /// When drawn at another size it keeps its proportions, centred.
    pub keeps_aspect: bool,
    /// How it stands, where that is not left to its layer or to a guess.
    pub posture: Posture,
    /// Its material, in place of its layer's.
    pub material: Option<MaterialId>,
    /// The shapes that stop walkers, in the image's texels.
    pub collision: Vec<Object>,
    /// Its number in the map's file (Tiled's gid), or 0.
    pub gid: u32,
    /// The class given in the editor.
    pub class: String,
    /// The properties given in the editor.
    pub properties: Properties,
}

impl TileKind {
    /// A tile that shows an image or a clip.
    pub fn new(look: impl Into<Look>) -> Self {
        Self {
            look: look.into(),
            offset: Vec2::ZERO,
            size: None,
            keeps_aspect: false,
            posture: Posture::default(),
            material: None,
            collision: Vec::new(),
            gid: 0,
            class: String::new(),
            properties: Properties::default(),
        }
    }

    /// Sets [`Self::offset`].
    #[must_use]
    pub fn offset(self, x: f32, y: f32) -> Self {
        Self { offset: vec2(x, y), ..self }
    }

    /// Sets the stance of [`Self::posture`].
    #[must_use]
    pub fn stance(self, stance: StanceKind) -> Self {
        Self { posture: Posture { stance: Some(stance), ..self.posture }, ..self }
    }

    /// From the texels of an image of `image_size` to a box of `size` whose bottom left corner is the origin.
    pub fn box_from_texel(&self, tile: Tile, image_size: Vec2, size: Vec2, grid: &Grid) -> Affine2 {
        let stretch = size / image_size;
        let scale = if self.keeps_aspect { Vec2::splat(stretch.min_element()) } else { stretch };
        let sign = |flag: u32| if tile.0 & flag == 0 { 1.0 } else { -1.0 };
        let flip = Mat2::from_diagonal(vec2(sign(Tile::FLIP_X), sign(Tile::FLIP_Y)));
        let (orientation, turned_size) = if matches!(grid.shape, GridShape::Hexagonal { .. }) {
            let sixths = u8::from(tile.is_transposed()) + 2 * u8::from(tile.0 & Tile::THIRD_TURN != 0);
            let turn = if sixths == 3 { -Mat2::IDENTITY } else { Mat2::from_angle(f32::from(sixths) * FRAC_PI_3) };
            (turn * flip, size)
        } else if tile.is_transposed() {
            (flip * Mat2::from_cols(Vec2::Y, Vec2::X), vec2(size.y, size.x))
        } else {
            (flip, size)
        };
        let middle = turned_size * vec2(0.5, -0.5) + self.offset * scale;
        Affine2::from_mat2_translation(orientation * Mat2::from_diagonal(scale), middle)
            * Affine2::from_translation(-image_size / 2.0)
    }
}

impl From<ImageId> for TileKind {
    fn from(image: ImageId) -> Self {
        Self::new(image)
    }
}

impl From<ClipId> for TileKind {
    fn from(clip: ClipId) -> Self {
        Self::new(clip)
    }
}
