//! The strokes and the live images of a scene file.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, Vec2, Vec3, Vec4};
use overlight_scene::{
    Color, LiveImage, Rect, Scene,
    canvas::{
        Glass, Gradient, Paint, Path, Pen, Primitive, PushButton, Selection, Surface, TextStyle, Vertex, VertexFormat,
    },
    fog::LocalMap,
};

use super::{
    CameraEntry,
    assets::{Outcome, Resolver},
    entries::entry,
    things::{Added, Entry},
};
use crate::source;

entry! {
    /// An image that is drawn anew before each frame.
    LiveImageEntry {
        /// In texels. Default 128 by 128.
        size: UVec2 = UVec2::splat(128),
        /// What it shows of the scene. Its position and its projection are by default those of the scene's camera.
        camera: Option<CameraEntry>,
        /// Makes it a map of the level, in place of that.
        map: Option<LocalMap>,
        /// Default clear.
        background: Color = Color::CLEAR,
        /// Whether it is drawn. Default true.
        active: bool = true,
    }
}

entry! {
    /// Some text, and how it is set.
    TextEntry {
        /// What it says.
        text: String,
        /// A font's file.
        font: Option<String>,
    }
    like TextStyle = TextStyle::new(16.0) => { size: f32, line_height: f32, wrap: Option<f32>, anchor: Vec2 }
}

entry! {
    /// One of a stroke's own vertices.
    VertexEntry {
        /// In the stroke's coordinates.
        position: Vec2,
        /// In its image, from 0 to 1.
        uv: Vec2,
        /// Default white.
        color: Color = Color::WHITE,
        /// Up to eight, for its shader.
        floats: Vec<f32>,
    }
}

/// What a stroke draws, as the [`Pen`] method of the same name does.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Mark {
    /// A rectangle.
    Rect(Rect),
    /// A rectangle, and its corners' radius.
    RoundedRect(Rect, f32),
    /// Its radius.
    Circle(f32),
    /// A rectangle, and the left, top, right and bottom borders of the stroke's image.
    NineSlice(Rect, [u16; 4]),
    /// Its two ends and its width.
    Line(Vec2, Vec2, f32),
    /// What a path encloses.
    Fill(Path),
    /// A path, and the width of the line along it.
    Stroke(Path, f32),
    /// Text.
    Text(TextEntry),
    /// A selected row or a drag box.
    Selection(Rect, Selection),
    /// A pane and its corners' radius, or the shape of the stroke's image if it has one.
    Glass(Rect, f32, Glass),
    /// A pane with a label.
    Button(Rect, f32, Glass, String),
    /// Vertices in their order.
    Vertices(Primitive, Vec<VertexEntry>),
    /// Vertices in the order of some indices.
    Indexed(Primitive, Vec<VertexEntry>, Vec<u32>),
    /// [`Scene::outline`] of what the stroke is `on`.
    Outline,
    /// [`Scene::ring`] of what the stroke is `on`.
    Ring,
}

impl Default for Mark {
    fn default() -> Self {
        Self::Circle(8.0)
    }
}

entry! {
    /// Something that stays on the canvas.
    StrokeEntry {
        /// Default a disc of radius 8.
        draw: Mark,
        /// Default the screen.
        surface: Surface,
        /// The name of a live image, in place of the surface.
        into: Option<String>,
        /// The point of the world at which its origin is, if that image is a local map.
        on_map: Option<Vec3>,
        /// The name of what carries it.
        on: Option<String>,
        /// The name of what the fog hides it with.
        with: Option<String>,
        /// Whether it shows through the fog.
        through_fog: bool,
        /// Where its origin is.
        position: Vec2,
        /// Radians, clockwise.
        rotation: f32,
        /// Default 1.
        scale: Vec2 = Vec2::ONE,
        /// Comes before those three.
        transform: Affine2,
        /// It draws only in here.
        clip: Option<Rect>,
        /// As for a sprite.
        image: Option<String>,
        /// As for a sprite.
        material: Option<String>,
        /// For the material's shader.
        params: Vec4,
    }
    like Paint = Paint::new(Color::WHITE) => { color: Color, gradient: Option<(Color, Gradient)>, border: (f32, Color) }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FullVertex {
    position: Vec2,
    uv: Vec2,
    color: Color,
    floats: [f32; VertexFormat::MOST_FLOATS as usize],
}

impl Vertex for FullVertex {
    const FORMAT: VertexFormat = VertexFormat::new().position().uv().color().floats(VertexFormat::MOST_FLOATS);
}

fn vertices_of(entries: &[VertexEntry]) -> Outcome<Vec<FullVertex>> {
    let vertex = |entry: &VertexEntry| {
        let &VertexEntry { position, uv, color, .. } = entry;
        let mut vertex = FullVertex { position, uv, color, ..Zeroable::zeroed() };
        let floats = vertex.floats.get_mut(..entry.floats.len()).ok_or("a vertex has at most eight floats")?;
        floats.copy_from_slice(&entry.floats);
        Ok(vertex)
    };
    entries.iter().map(vertex).collect()
}

impl Mark {
    fn draw(&self, pen: &mut Pen<'_>, paint: Paint, style: TextStyle) -> Outcome<()> {
        match *self {
            Self::Rect(rect) => pen.rect(rect, paint),
            Self::RoundedRect(rect, radius) => pen.rounded_rect(rect, radius, paint),
            Self::Circle(radius) => pen.circle(Vec2::ZERO, radius, paint),
            Self::NineSlice(rect, borders) => {
                pen.nine_slice(rect, paint.image.ok_or("it needs an `image`")?, borders, paint);
            }
            Self::Line(from, to, width) => pen.line(from, to, width, paint),
            Self::Fill(ref path) => pen.fill(path, paint),
            Self::Stroke(ref path, width) => pen.stroke(path, width, paint),
            Self::Text(ref entry) => _ = pen.text(&entry.text, Vec2::ZERO, style, paint),
            Self::Selection(rect, look) => pen.selection(rect, look),
            Self::Glass(rect, radius, look) => match paint.image {
                Some(image) => pen.glass_shape(rect, image, look),
                None => pen.glass(rect, radius, look),
            },
            Self::Button(rect, radius, look, ref label) => pen.button(&PushButton::new(rect, radius), label, look),
            Self::Vertices(primitive, ref vertices) => pen.vertices(primitive, &vertices_of(vertices)?, paint)?,
            Self::Indexed(primitive, ref vertices, ref indices) => {
                pen.indexed(primitive, &vertices_of(vertices)?, indices, paint)?;
            }
            Self::Outline | Self::Ring => return Err("it needs an `on`".into()),
        }
        Ok(())
    }
}

impl Entry for StrokeEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let (image, material) = (to.optional_image(self.image.as_ref())?, to.material(self.material.as_ref())?);
        let (on, with) = (to.carrier(self.on.as_ref())?, to.carrier(self.with.as_ref())?);
        let into = to.optional_image(self.into.as_ref())?;
        let style = if let Mark::Text(entry) = &self.draw { to.text_style(entry)? } else { TextStyle::new(0.0) };
        let transform = Affine2::from_scale_angle_translation(self.scale, self.rotation, self.position);
        let draw_with = |mut pen: Pen<'_>| {
            let mut pen = if let Some(thing) = on { pen.on(thing) } else { pen };
            let mut pen = if let Some(thing) = with { pen.with(thing) } else { pen };
            let mut pen = if self.through_fog { pen.through_fog() } else { pen };
            let mut pen = pen.transformed(transform * self.transform);
            let mut pen = if let Some(rect) = self.clip { pen.clipped(rect) } else { pen };
            self.draw.draw(&mut pen.params(self.params), Paint { image, material, ..self.bare() }, style)
        };
        let draw = |scene: &mut Scene| match (&self.draw, on, into, self.on_map) {
            (Mark::Outline, Some(thing), ..) => {
                scene.outline(thing, self.color);
                Ok(())
            }
            (Mark::Ring, Some(thing), ..) => {
                scene.ring(thing, self.color);
                Ok(())
            }
            (.., Some(map), Some(point)) => draw_with(scene.on_map(map)?.at(point)),
            (.., Some(image), None) => draw_with(scene.on_image(image)?),
            (.., None, Some(_)) => Err("`on_map` needs a local map to draw `into`".into()),
            (.., None, None) => draw_with(scene.pen(self.surface)),
        };
        let mut outcome = Ok(());
        added.handles.push(to.scene.keep(|scene| outcome = draw(scene)).into());
        outcome
    }
}

impl Resolver<'_> {
    pub fn text_style(&mut self, entry: &TextEntry) -> Outcome<TextStyle> {
        Ok(TextStyle { font: entry.font.as_ref().map(|file| self.font(file)).transpose()?, ..entry.bare() })
    }

    /// It has no camera yet, since that may follow a sprite that shows it.
    pub fn add_live_image(&mut self, name: &str, entry: &LiveImageEntry) {
        let mut image = LiveImage::new(entry.size.x, entry.size.y);
        (image.map, image.background, image.active) = (entry.map, entry.background, entry.active);
        self.assets.images.insert(source::resolve(self.path, name), self.scene.add(image));
    }

    pub fn aim_live_image(&mut self, name: &str, entry: &LiveImageEntry) -> Outcome<()> {
        let camera = entry.camera.as_ref().map(|camera| self.camera(camera)).transpose()?;
        let image = self.image(name)?;
        self.scene.live_image_mut(image)?.camera = camera;
        Ok(())
    }
}
