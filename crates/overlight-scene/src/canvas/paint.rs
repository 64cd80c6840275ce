use glam::Vec2;

use crate::{Color, ImageId, MaterialId};

/// What fills a shape. A [`Color`], an [`ImageId`] and a [`MaterialId`] each convert to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// The colour, or where a gradient starts. It multiplies the image. Default white.
    pub color: Color,
    /// The colour where the gradient ends, and its shape.
    pub gradient: Option<(Color, Gradient)>,
    /// Stretched over a box, or read at the `uv` of vertices.
    pub image: Option<ImageId>,
    /// The width and colour of a border just inside the edge of a box or a line. Default none.
    pub border: (f32, Color),
    /// With none it is blended over what is there, unlit.
    pub material: Option<MaterialId>,
}

/// The shape of a gradient, in the pen's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Gradient {
    /// From one point to another.
    Linear([Vec2; 2]),
    /// From a point outwards to a radius.
    Radial(Vec2, f32),
}

impl Paint {
    /// One colour.
    pub const fn new(color: Color) -> Self {
        Self { color, gradient: None, image: None, border: (0.0, Color::CLEAR), material: None }
    }

    /// A gradient between the colours at two points.
    pub const fn linear(from: (Vec2, Color), to: (Vec2, Color)) -> Self {
        Self { gradient: Some((to.1, Gradient::Linear([from.0, to.0]))), ..Self::new(from.1) }
    }

    /// A gradient from the colour at a point to that at a radius from it.
    pub const fn radial(center: (Vec2, Color), rim: (f32, Color)) -> Self {
        Self { gradient: Some((rim.1, Gradient::Radial(center.0, rim.0))), ..Self::new(center.1) }
    }

    /// A border with nothing in it.
    pub const fn outline(width: f32, color: Color) -> Self {
        Self::new(Color::CLEAR).border(width, color)
    }

    /// Sets [`Self::border`].
    #[must_use]
    pub const fn border(self, width: f32, color: Color) -> Self {
        Self { border: (width, color), ..self }
    }

    /// Sets [`Self::image`].
    #[must_use]
    pub const fn image(self, image: ImageId) -> Self {
        Self { image: Some(image), ..self }
    }

    /// Sets [`Self::material`].
    #[must_use]
    pub const fn material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self::new(color)
    }
}

impl From<ImageId> for Paint {
    fn from(image: ImageId) -> Self {
        Self::new(Color::WHITE).image(image)
    }
}

impl From<MaterialId> for Paint {
    fn from(material: MaterialId) -> Self {
        Self::new(Color::WHITE).material(material)
    }
}
