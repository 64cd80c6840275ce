use bytemuck::Pod;

use crate::SceneError;

/// What a list of vertices makes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Primitive {
    /// A triangle of every three.
    Triangles,
    /// A triangle of each vertex with the two before it.
    TriangleStrip,
    /// A quad of every four, which go round it.
    Quads,
    /// A line of this width between every two.
    Lines(f32),
    /// A line of this width from each vertex to the next.
    LineStrip(f32),
    /// A square of this size around each.
    Points(f32),
}

impl Primitive {
    pub(crate) fn check_count(self, count: usize) -> Result<(), SceneError> {
        let group = match self {
            Self::Triangles => 3,
            Self::Quads => 4,
            Self::Lines(_) => 2,
            Self::TriangleStrip | Self::LineStrip(_) | Self::Points(_) => 1,
        };
        if count.is_multiple_of(group) { Ok(()) } else { Err(SceneError::VerticesLeftOver { count, group }) }
    }
}

/// A vertex type of the game's. Its bytes go to the GPU as they are.
///
/// For `struct Trail { at: Vec2, color: Color, age: f32 }`, the format is
/// `VertexFormat::new().position().color().floats(1)`.
pub trait Vertex: Pod {
    /// Its fields, in order.
    const FORMAT: VertexFormat;
}

impl Vertex for glam::Vec2 {
    const FORMAT: VertexFormat = VertexFormat::new().position();
}

/// The fields of a [`Vertex`], named in order. Offsets and the size count 4-byte words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexFormat {
    /// The size of one vertex.
    pub words: u8,
    /// Where the position is.
    pub position: Option<u8>,
    /// Where the image coordinates are.
    pub uv: Option<u8>,
    /// Where the colour is.
    pub color: Option<u8>,
    /// Where the game's own floats are, and how many.
    pub floats: Option<(u8, u8)>,
    /// Where a figure's way out from its edge is.
    pub feather: Option<u8>,
}

impl VertexFormat {
    /// The most of the game's own floats in a vertex.
    pub const MOST_FLOATS: u8 = 8;
    /// The most words in a vertex.
    pub const MOST_WORDS: u8 = 31;

    /// No fields yet.
    pub const fn new() -> Self {
        Self { words: 0, position: None, uv: None, color: None, floats: None, feather: None }
    }

    /// Two `f32`, in the pen's coordinates. Every format needs one.
    #[must_use]
    pub const fn position(self) -> Self {
        Self { position: Some(self.words), ..self.skip(2) }
    }

    /// Two `f32`: (0, 0) is the top left of the paint's image and (1, 1) the bottom right. Beyond that it repeats.
    #[must_use]
    pub const fn uv(self) -> Self {
        Self { uv: Some(self.words), ..self.skip(2) }
    }

    /// A [`Color`](crate::Color), which multiplies the paint.
    #[must_use]
    pub const fn color(self) -> Self {
        Self { color: Some(self.words), ..self.skip(1) }
    }

    /// Up to eight `f32`, which a shader gets, interpolated, as `fragment.attributes`.
    #[must_use]
    pub const fn floats(self, count: u8) -> Self {
        Self { floats: Some((self.words, count)), ..self.skip(count) }
    }

    /// Words that are not for the GPU.
    #[must_use]
    pub const fn skip(self, words: u8) -> Self {
        Self { words: self.words.saturating_add(words), ..self }
    }

    pub(crate) const fn feather(self) -> Self {
        Self { feather: Some(self.words), ..self.skip(3) }
    }

    pub(crate) fn check<V>(self) -> Result<(), SceneError> {
        let cause = match self {
            Self { position: None, .. } => "it has no position".into(),
            Self { floats: Some((_, count)), .. } if count > Self::MOST_FLOATS => {
                format!("it has {count} floats, over the limit of {}", Self::MOST_FLOATS)
            }
            Self { words, .. } if words > Self::MOST_WORDS => format!("it has over {} bytes", 4 * Self::MOST_WORDS),
            Self { words, .. } if 4 * usize::from(words) != size_of::<V>() => {
                format!("it describes {} bytes, but the type has {}", 4 * words, size_of::<V>())
            }
            _ => return Ok(()),
        };
        Err(SceneError::BadVertexFormat { vertex: std::any::type_name::<V>(), cause })
    }
}
