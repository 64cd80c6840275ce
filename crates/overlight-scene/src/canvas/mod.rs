//! What is drawn anew on each frame: shapes, text and the game's own vertices, in the world or on the screen.

mod figure;
mod font;
mod glass;
mod paint;
mod path;
mod pen;
mod push_button;
mod selection;
mod text;
mod vertices;

use std::{ops::Range, sync::Arc};

use glam::{Affine2, Vec2, Vec3, Vec4};

pub(crate) use self::text::Typesetter;
pub use self::{
    figure::Figure,
    font::{Font, FontId, GlyphImage, GlyphPainter},
    glass::Glass,
    paint::{Gradient, Paint},
    path::Path,
    pen::Pen,
    push_button::{PushButton, Touch},
    selection::Selection,
    text::{Glyph, ShapedText, TextStyle},
    vertices::{Primitive, Vertex, VertexFormat},
};
use crate::{Carrier, Color, ImageId, MaterialId, Rect, Revision};

/// Where a [`Pen`] draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// Over the finished picture, in logical pixels from the top left, in the order of submission.
    Screen,
    /// Flat in the world at this height, in the world's x and y.
    Ground(f32),
    /// On a card that stands at this point, in picture space from there.
    Upright(Vec3),
    /// Above all in the world, in picture space from where this point shows.
    Overhead(Vec3),
}

/// The settings of a [`Pen`], which its strokes share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// Where it draws.
    pub surface: Surface,
    /// From the pen's coordinates to the surface's.
    pub transform: Affine2,
    /// What lies outside this is not drawn. It is in the surface's coordinates.
    pub clip: Option<Rect>,
    /// Four numbers for the material's shader.
    pub params: Vec4,
    /// When the fog of war lets its strokes show.
    pub showing: ShownIf,
}

/// When the fog of war lets a stroke show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ShownIf {
    /// On the ground, where that is in sight. At a point, if that is in sight. On the screen, always.
    #[default]
    InSight,
    /// While this sprite or model shows.
    With(Carrier),
    /// Always.
    Always,
}

/// One thing that a [`Pen`] drew.
#[derive(Clone, Debug)]
pub struct Stroke {
    /// Its index in [`Canvas::settings`].
    pub setting: u32,
    /// Its colours.
    pub paint: Paint,
    /// Its shape.
    pub geometry: Geometry,
}

/// The shape of a [`Stroke`].
#[derive(Clone, Debug)]
pub enum Geometry {
    /// A rectangle with round corners.
    Box {
        /// Its extent.
        rect: Rect,
        /// The corners' radius.
        radius: f32,
        /// The image's left, top, right and bottom borders that do not stretch, in texels.
        slices: [u16; 4],
    },
    /// A selected row or a drag box.
    Selection {
        /// Its extent.
        rect: Rect,
        /// Its look.
        look: Selection,
    },
    /// A pane of glass, in the shape of the paint's image if it has one.
    Glass {
        /// Its extent.
        rect: Rect,
        /// The corners' radius.
        radius: f32,
        /// Its look.
        look: Box<Glass>,
    },
    /// A line with round ends.
    Line {
        /// Its two ends.
        ends: [Vec2; 2],
        /// Its width.
        width: f32,
    },
    /// Text.
    Text {
        /// Its glyphs.
        shaped: Arc<ShapedText>,
        /// Its top left corner.
        corner: Vec2,
    },
    /// The game's own vertices, or a [`Figure`]'s.
    Vertices {
        /// What they make.
        primitive: Primitive,
        /// Their layout.
        format: VertexFormat,
        /// Their part of [`Canvas::words`].
        words: Range<u32>,
        /// Their part of [`Canvas::indices`], if they are triangles by index.
        indices: Option<Range<u32>>,
    },
}

/// A list of strokes. [`Scene::advance`](crate::Scene::advance) empties the scene's.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    settings: Vec<Setting>,
    strokes: Vec<Stroke>,
    words: Vec<u32>,
    indices: Vec<u32>,
    pub(crate) outlines: Vec<(Carrier, Color)>,
    has_glass: bool,
    revision: Revision,
}

impl Canvas {
    /// The pens' settings.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// In the order of submission.
    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// The bytes of all vertices, whatever their formats.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Each counts from its own stroke's first vertex.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Whether any stroke is glass.
    pub fn has_glass(&self) -> bool {
        self.has_glass
    }

    /// Changes when it may have.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn clear(&mut self) {
        if !self.settings.is_empty() {
            self.revision = Revision::fresh();
        }
        self.outlines.clear();
        self.has_glass = false;
        self.settings.clear();
        self.strokes.clear();
        self.words.clear();
        self.indices.clear();
    }
}

impl Stroke {
    /// The image that it shows: its paint's, or else the first of a material that has no shader to use it.
    pub fn image(&self, scene: &crate::Scene) -> Option<ImageId> {
        let of_material = |id: MaterialId| scene[id].images[0].filter(|_| scene[id].technique.shader.is_none());
        self.paint.image.or_else(|| self.paint.material.and_then(of_material))
    }
}
