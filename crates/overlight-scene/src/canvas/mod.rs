//! What is drawn anew on each frame: shapes, text and the game's own vertices, in the world or on the screen.

mod drawing;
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
    drawing::DrawingId,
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
use crate::{Carrier, Color, ImageId, MaterialId, Rect, Revision, Scene};

/// Where a [`Pen`] draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Surface {
    /// Over the finished picture, in logical pixels from the top left, in the order of submission.
    #[default]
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
    /// Whom its origin goes with.
    pub rides: Option<Carrier>,
    /// What keeps its strokes.
    pub drawing: Option<DrawingId>,
}

impl Setting {
    /// How far its strokes are from where they were drawn, unless they are gone. `to_screen` takes a point of the world
    /// to the screen's logical pixels.
    pub fn shift(&self, scene: &Scene, to_screen: impl Fn(Vec3) -> Vec2) -> Option<Vec3> {
        let point = scene.carrier_position(self.rides).filter(|_| scene.is_shown(self.drawing))?;
        Some(if self.rides.is_some() && self.surface == Surface::Screen { to_screen(point).extend(0.0) } else { point })
    }

    /// With a [`Self::shift`] worked in.
    #[must_use]
    pub fn shifted(self, shift: Vec3) -> Self {
        let (surface, along) = match self.surface {
            Surface::Screen => (Surface::Screen, shift.truncate()),
            Surface::Ground(height) => (Surface::Ground(height + shift.z), shift.truncate()),
            Surface::Upright(foot) => (Surface::Upright(foot + shift), Vec2::ZERO),
            Surface::Overhead(point) => (Surface::Overhead(point + shift), Vec2::ZERO),
        };
        let transform = Affine2 { translation: self.transform.translation + along, ..self.transform };
        Self { surface, transform, clip: self.clip.map(|clip| clip.moved(along)), ..self }
    }
}

/// A line around a sprite or a model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlining {
    pub thing: Carrier,
    pub color: Color,
    pub drawing: Option<DrawingId>,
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

/// A list of strokes. [`Scene::advance`] empties the scene's, but for what [`Scene::keep`] has drawn.
#[derive(Clone, Debug, Default)]
pub struct Canvas {
    settings: Vec<Setting>,
    strokes: Vec<Stroke>,
    words: Vec<u32>,
    indices: Vec<u32>,
    pub(crate) outlines: Vec<Outlining>,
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
}

impl Stroke {
    /// The image that it shows: its paint's, or else the first of a material that has no shader to use it.
    pub fn image(&self, scene: &Scene) -> Option<ImageId> {
        let of_material = |id: MaterialId| scene[id].images[0].filter(|_| scene[id].technique.shader.is_none());
        self.paint.image.or_else(|| self.paint.material.and_then(of_material))
    }
}
