use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{
    Canvas, DrawingId, Figure, Geometry, Glass, Paint, Path, Primitive, Selection, Setting, ShownIf, Stroke, Surface,
    TextStyle, Typesetter, Vertex,
};
use crate::{Carrier, Color, ImageId, Rect, Revision, Scene, SceneError};

/// Draws on a [`Surface`] until the next [`Scene::advance`]. Edges are antialiased, and a stroke whose numbers are
/// not finite is left out.
pub struct Pen<'a> {
    canvas: &'a mut Canvas,
    typesetter: &'a mut Typesetter,
    setting: Setting,
    index: u32,
}

impl Scene {
    /// A pen that draws over the finished picture, in logical pixels from the top left.
    pub fn on_screen(&mut self) -> Pen<'_> {
        self.pen(Surface::Screen)
    }

    /// A pen that draws flat on the ground, in the world's x and y: rings, routes, areas of effect.
    pub fn on_ground(&mut self) -> Pen<'_> {
        self.pen(Surface::Ground(0.0))
    }

    /// A pen that draws on a card that stands at a point and sorts with the sprites. Its origin is that point.
    pub fn upright_at(&mut self, foot: Vec3) -> Pen<'_> {
        self.pen(Surface::Upright(foot))
    }

    /// A pen that draws above all in the world: health bars, names. Its origin is where the point shows.
    pub fn overhead_at(&mut self, point: Vec3) -> Pen<'_> {
        self.pen(Surface::Overhead(point))
    }

    /// A pen for any surface.
    pub fn pen(&mut self, surface: Surface) -> Pen<'_> {
        Pen::new(&mut self.canvas, &mut self.typesetter, surface, self.keeping)
    }

    /// What the pens have drawn.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }
}

impl<'a> Pen<'a> {
    pub(crate) fn new(
        canvas: &'a mut Canvas,
        typesetter: &'a mut Typesetter,
        surface: Surface,
        drawing: Option<DrawingId>,
    ) -> Self {
        canvas.revision = Revision::fresh();
        Self::set(
            canvas,
            typesetter,
            Setting {
                surface,
                transform: Affine2::IDENTITY,
                clip: None,
                params: Vec4::ZERO,
                showing: ShownIf::InSight,
                rides: None,
                drawing,
            },
        )
    }

    fn set(canvas: &'a mut Canvas, typesetter: &'a mut Typesetter, setting: Setting) -> Self {
        if canvas.settings.last() != Some(&setting) {
            canvas.settings.push(setting);
        }
        Self { index: canvas.settings.len() as u32 - 1, canvas, typesetter, setting }
    }

    /// A pen whose coordinates go through `transform` first.
    pub fn transformed(&mut self, transform: Affine2) -> Pen<'_> {
        Pen::set(
            self.canvas,
            self.typesetter,
            Setting { transform: self.setting.transform * transform, ..self.setting },
        )
    }

    /// A pen whose origin is at a point.
    pub fn moved(&mut self, origin: impl Into<Vec2>) -> Pen<'_> {
        self.transformed(Affine2::from_translation(origin.into()))
    }

    /// A pen that draws only inside a rectangle, or inside its bounds if this pen is turned. It ends no batch.
    pub fn clipped(&mut self, rect: Rect) -> Pen<'_> {
        let clip = if rect.is_empty() { Rect::default() } else { rect.transformed(self.setting.transform) };
        let clip = Some(self.setting.clip.map_or(clip, |outer| outer.intersection(clip)));
        Pen::set(self.canvas, self.typesetter, Setting { clip, ..self.setting })
    }

    /// A pen that gives four numbers to the shaders of its materials.
    pub fn params(&mut self, params: impl Into<Vec4>) -> Pen<'_> {
        Pen::set(self.canvas, self.typesetter, Setting { params: params.into(), ..self.setting })
    }

    /// A pen whose strokes show, whole, just while the fog of war lets a sprite or a model show: its health, its ring.
    pub fn with(&mut self, thing: impl Into<Carrier>) -> Pen<'_> {
        Pen::set(self.canvas, self.typesetter, Setting { showing: ShownIf::With(thing.into()), ..self.setting })
    }

    /// A pen whose origin goes with a sprite or a model, to wherever that is when the frame is drawn. On the screen or a
    /// local map it goes to where that shows. The fog hides the strokes as for [`Self::with`].
    pub fn on(&mut self, thing: impl Into<Carrier>) -> Pen<'_> {
        let thing = thing.into();
        let setting = Setting { rides: Some(thing), showing: ShownIf::With(thing), ..self.setting };
        Pen::set(self.canvas, self.typesetter, setting)
    }

    /// A pen whose strokes show through the fog of war: orders, pings.
    pub fn through_fog(&mut self) -> Pen<'_> {
        Pen::set(self.canvas, self.typesetter, Setting { showing: ShownIf::Always, ..self.setting })
    }

    pub(crate) fn into_moved(self, origin: Vec2) -> Self {
        let transform = self.setting.transform * Affine2::from_translation(origin);
        Self::set(self.canvas, self.typesetter, Setting { transform, ..self.setting })
    }

    /// A rectangle. With an image for paint, it shows that image.
    pub fn rect(&mut self, rect: Rect, paint: impl Into<Paint>) {
        self.rounded_rect(rect, 0.0, paint);
    }

    /// A rectangle with round corners.
    pub fn rounded_rect(&mut self, rect: Rect, radius: f32, paint: impl Into<Paint>) {
        self.push(paint.into(), Geometry::Box { rect, radius, slices: [0; 4] });
    }

    /// A disc, or with [`Paint::outline`] a ring.
    pub fn circle(&mut self, center: impl Into<Vec2>, radius: f32, paint: impl Into<Paint>) {
        self.rounded_rect(Rect::at(center.into(), Vec2::ZERO).grown(radius), radius, paint);
    }

    /// An image whose left, top, right and bottom borders, in texels, keep their size while the rest stretches.
    pub fn nine_slice(&mut self, rect: Rect, image: ImageId, borders: [u16; 4], paint: impl Into<Paint>) {
        self.push(paint.into().image(image), Geometry::Box { rect, radius: 0.0, slices: borders });
    }

    /// A selected row or a drag box. On the screen its edges and borders lie on whole pixels at any display scale.
    pub fn selection(&mut self, rect: Rect, look: Selection) {
        self.push(Color::WHITE.into(), Geometry::Selection { rect, look });
    }

    /// A pane of glass with round corners. In the world, where there is no finished picture to look through, it is
    /// just its tint and its rim.
    pub fn glass(&mut self, rect: Rect, radius: f32, look: Glass) {
        self.push_glass(rect, radius, None, look);
    }

    /// Glass in the shape of an image's alpha, stretched over a rectangle: a logo, or [`Scene::image_of_text`].
    pub fn glass_shape(&mut self, rect: Rect, image: ImageId, look: Glass) {
        self.push_glass(rect, 0.0, Some(image), look);
    }

    fn push_glass(&mut self, rect: Rect, radius: f32, image: Option<ImageId>, look: Glass) {
        let paint = Paint { image, ..look.tint.faded(look.opacity).into() };
        if self.setting.surface == Surface::Screen {
            self.canvas.has_glass = true;
            self.push(paint, Geometry::Glass { rect, radius, look: look.into() });
        } else {
            let rim = Color::WHITE.faded(0.5 * look.rim * look.opacity);
            self.rounded_rect(rect, radius, paint.border(image.is_none().into(), rim));
        }
    }

    /// A straight line with round ends.
    pub fn line(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, paint: impl Into<Paint>) {
        self.push(paint.into(), Geometry::Line { ends: [from.into(), to.into()], width });
    }

    /// What a path encloses.
    pub fn fill(&mut self, path: &Path, paint: impl Into<Paint>) {
        self.figure(&Figure::fill(path), paint);
    }

    /// A line along a path.
    pub fn stroke(&mut self, path: &Path, width: f32, paint: impl Into<Paint>) {
        self.figure(&Figure::stroke(path, width), paint);
    }

    /// A path that was cut into triangles before. An image is stretched over its bounds.
    pub fn figure(&mut self, figure: &Figure, paint: impl Into<Paint>) {
        self.push_vertices(Primitive::Triangles, &figure.vertices, Some(&figure.indices), paint.into());
    }

    /// Text in any script. Returns the box that it fills.
    pub fn text(
        &mut self,
        text: &str,
        at: impl Into<Vec2>,
        style: impl Into<TextStyle>,
        paint: impl Into<Paint>,
    ) -> Rect {
        let style = style.into();
        let shaped = self.typesetter.shape(text, &style);
        let bounds = Rect::at(at.into() - style.anchor * shaped.size, shaped.size);
        self.push(paint.into(), Geometry::Text { shaped, corner: bounds.min });
        bounds
    }

    /// The game's own vertices, which are not antialiased unless the target is multisampled.
    pub fn vertices<V: Vertex>(
        &mut self,
        primitive: Primitive,
        vertices: &[V],
        paint: impl Into<Paint>,
    ) -> Result<(), SceneError> {
        V::FORMAT.check::<V>()?;
        primitive.check_count(vertices.len())?;
        self.push_vertices(primitive, vertices, None, paint.into());
        Ok(())
    }

    /// Like [`Self::vertices`], taking them in the order of `indices`.
    pub fn indexed<V: Vertex>(
        &mut self,
        primitive: Primitive,
        vertices: &[V],
        indices: &[u32],
        paint: impl Into<Paint>,
    ) -> Result<(), SceneError> {
        V::FORMAT.check::<V>()?;
        primitive.check_count(indices.len())?;
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(SceneError::IndexOutOfRange { index, vertices: vertices.len() });
        }
        if primitive == Primitive::Triangles {
            self.push_vertices(primitive, vertices, Some(indices), paint.into());
        } else {
            self.push_vertices(
                primitive,
                &indices.iter().map(|&index| vertices[index as usize]).collect::<Vec<_>>(),
                None,
                paint.into(),
            );
        }
        Ok(())
    }

    fn push_vertices<V: Vertex>(
        &mut self,
        primitive: Primitive,
        vertices: &[V],
        indices: Option<&[u32]>,
        paint: Paint,
    ) {
        let (words, first) = (&mut self.canvas.words, V::FORMAT.position.unwrap_or(0).into());
        let start = words.len();
        words.resize(start + size_of_val(vertices) / 4, 0);
        bytemuck::cast_slice_mut(&mut words[start..]).copy_from_slice(bytemuck::cast_slice::<V, u8>(vertices));
        let mut positions = words[start..].chunks(V::FORMAT.words.into()).flat_map(|vertex| &vertex[first..][..2]);
        if !positions.all(|&word| f32::from_bits(word).is_finite()) {
            return words.truncate(start);
        }
        let words = start as u32..words.len() as u32;
        let indices = indices.map(|indices| {
            self.canvas.indices.extend(indices);
            (self.canvas.indices.len() - indices.len()) as u32..self.canvas.indices.len() as u32
        });
        self.push(paint, Geometry::Vertices { primitive, format: V::FORMAT, words, indices });
    }

    #[inline]
    fn push(&mut self, paint: Paint, geometry: Geometry) {
        self.canvas.strokes.push(Stroke { setting: self.index, paint, geometry });
    }
}
