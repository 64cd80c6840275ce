use glam::{Mat2, Vec2, Vec3, vec2};

/// How the world flattens into the picture.
///
/// *Picture space* is the flat result before the camera's position and zoom: x runs right and y down, and one unit is
/// one texel of unscaled art. Height always moves a point straight up, one for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub enum Projection {
    /// Three-quarter top-down: `(x, y - z)`.
    #[default]
    TopDown,
    /// Diamonds: `((x - y) * ratio / 2, (x + y) / 2 - z)`. As in Tiled, a cell's side is as many world units as the
    /// diamond is tall.
    Isometric {
        /// A diamond's width over its height, usually 2.
        ratio: f32,
    },
    /// Top-down with slanted axes: `(x + shear.x * y, y + shear.y * x - z)`.
    Oblique {
        /// How far each axis leans.
        shear: Vec2,
    },
}

impl Projection {
    /// The usual 2:1 diamonds.
    pub const ISOMETRIC: Self = Self::Isometric { ratio: 2.0 };

    /// The matrix that takes the ground plane to picture space.
    pub fn picture_from_ground(self) -> Mat2 {
        match self {
            Self::TopDown => Mat2::IDENTITY,
            Self::Isometric { ratio } => Mat2::from_cols(vec2(ratio / 2.0, 0.5), vec2(-ratio / 2.0, 0.5)),
            Self::Oblique { shear } => Mat2::from_cols(vec2(1.0, shear.y), vec2(shear.x, 1.0)),
        }
    }

    /// Where a world point is in picture space.
    pub fn project(self, world: Vec3) -> Vec2 {
        self.picture_from_ground() * world.truncate() - vec2(0.0, world.z)
    }

    /// The point of the ground that shows at a point in picture space.
    pub fn unproject(self, picture: Vec2) -> Vec3 {
        (self.picture_from_ground().inverse() * picture).extend(0.0)
    }
}
