//! Shapes text, and remembers what it shaped.

use std::{fmt, sync::Arc};

use cosmic_text::{Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, fontdb};
use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::{Font, FontId, GlyphPainter};
use crate::{Color, Image, Scene};

/// How text is set. A number converts to one of that size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The size of the font's em, in the pen's units.
    pub size: f32,
    /// By default DejaVu Sans. A letter that the font lacks comes from any other in the scene, or from that.
    pub font: Option<FontId>,
    /// From one baseline to the next, as a multiple of the size. Default 1.25.
    pub line_height: f32,
    /// The width at which lines wrap. Default none.
    pub wrap: Option<f32>,
    /// The point of the text's box that sits at its position: (0, 0), the default, is the top left and (0.5, 1) the
    /// bottom centre. Its x also aligns the lines: left, centred or right.
    pub anchor: Vec2,
}

impl TextStyle {
    /// The default font at a size.
    pub const fn new(size: f32) -> Self {
        Self { size, font: None, line_height: 1.25, wrap: None, anchor: Vec2::ZERO }
    }

    /// Sets [`Self::font`].
    #[must_use]
    pub const fn font(self, font: FontId) -> Self {
        Self { font: Some(font), ..self }
    }

    /// Sets [`Self::wrap`].
    #[must_use]
    pub const fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// Sets [`Self::anchor`].
    #[must_use]
    pub const fn anchor(self, x: f32, y: f32) -> Self {
        Self { anchor: vec2(x, y), ..self }
    }
}

impl From<f32> for TextStyle {
    fn from(size: f32) -> Self {
        Self::new(size)
    }
}

/// Text as glyphs in their places.
#[derive(Debug, Default)]
pub struct ShapedText {
    /// The size of the em.
    pub font_size: f32,
    /// The size of the text's box.
    pub size: Vec2,
    /// The fonts that its glyphs come from.
    pub fonts: Vec<Font>,
    /// Its glyphs.
    pub glyphs: Vec<Glyph>,
}

/// One glyph of a [`ShapedText`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its index in [`ShapedText::fonts`].
    pub font: u16,
    /// Its index in that font.
    pub id: u16,
    /// Its place on the baseline, from the top left of the text's box.
    pub at: Vec2,
}

/// A style, as far as it changes the shaping.
type StyleKey = (Option<FontId>, [u32; 4]);

/// Each with the frame in which it was last used.
type Texts = FxHashMap<Box<str>, (Arc<ShapedText>, u32)>;

/// Text that is not asked for in this many frames may be forgotten.
const FRAMES_KEPT: u32 = 300;

#[derive(Default)]
pub(crate) struct Typesetter {
    pub fonts: SlotMap<FontId, Font>,
    /// Made on first use, so that a scene with no text pays nothing.
    engine: Option<Box<Engine>>,
    shaped: FxHashMap<StyleKey, Texts>,
    frame: u32,
}

struct Engine {
    system: FontSystem,
    buffer: Buffer,
    faces: Vec<(Option<FontId>, fontdb::ID, Font)>,
}

impl Typesetter {
    pub fn fonts_mut(&mut self) -> &mut SlotMap<FontId, Font> {
        self.engine = None;
        self.shaped.clear();
        &mut self.fonts
    }

    pub fn start_frame(&mut self) {
        self.frame = self.frame.wrapping_add(1);
        if self.frame.is_multiple_of(FRAMES_KEPT) {
            self.shaped.retain(|_, texts| {
                texts.retain(|_, (_, used)| self.frame.wrapping_sub(*used) < FRAMES_KEPT);
                !texts.is_empty()
            });
        }
    }

    pub fn shape(&mut self, text: &str, style: &TextStyle) -> Arc<ShapedText> {
        let key =
            (style.font, [style.size, style.line_height, style.wrap.unwrap_or(-1.0), style.anchor.x].map(f32::to_bits));
        let texts = self.shaped.entry(key).or_default();
        if let Some((shaped, used)) = texts.get_mut(text) {
            *used = self.frame;
            return shaped.clone();
        }
        let shaped = Arc::new(self.engine.get_or_insert_with(|| Box::new(Engine::new(&self.fonts))).shape(text, style));
        texts.insert(text.into(), (shaped.clone(), self.frame));
        shaped
    }
}

impl Engine {
    fn new(fonts: &SlotMap<FontId, Font>) -> Self {
        let mut database = fontdb::Database::new();
        let all = fonts
            .iter()
            .map(|(id, font)| (Some(id), font.clone()))
            .chain(Font::new(dejavu::sans::regular()).map(|font| (None, font)));
        let faces = all.filter_map(|(id, font)| Some((id, font.add_to_database(&mut database)?, font))).collect();
        Self {
            system: FontSystem::new_with_locale_and_db("en-US".into(), database),
            buffer: Buffer::new_empty(Metrics::new(1.0, 1.0)),
            faces,
        }
    }

    fn shape(&mut self, text: &str, style: &TextStyle) -> ShapedText {
        let metrics = Metrics::relative(style.size, style.line_height);
        let face = self.faces.iter().find(|face| face.0 == style.font).or(self.faces.last());
        let is_sound = [metrics.font_size, metrics.line_height].iter().all(|length| (1e-6..1e6).contains(length));
        let Some(face) = face.and_then(|face| self.system.db().face(face.1)).filter(|_| is_sound) else {
            return ShapedText::default();
        };
        let family = face.families.first().map_or_default(|family| family.0.clone());
        let attributes =
            Attrs::new().family(Family::Name(&family)).weight(face.weight).style(face.style).stretch(face.stretch);
        self.buffer.set_metrics(metrics);
        self.buffer.set_size(style.wrap.filter(|width| width.is_finite()), None);
        self.buffer.set_text(text, &attributes, Shaping::Advanced, Some(Align::Left));
        self.buffer.shape_until_scroll(&mut self.system, false);

        let size = self
            .buffer
            .layout_runs()
            .fold(Vec2::ZERO, |size, line| size.max(vec2(line.line_w, line.line_top + line.line_height)));
        let mut shaped = ShapedText { font_size: style.size, size, ..ShapedText::default() };
        for line in self.buffer.layout_runs() {
            let start = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let indent = (size.x - line.line_w) * style.anchor.x.clamp(0.0, 1.0) - start;
            for glyph in line.glyphs {
                let Some((.., font)) = self.faces.iter().find(|face| face.1 == glyph.font_id) else { continue };
                let index =
                    shaped.fonts.iter().position(|known| known.identity() == font.identity()).unwrap_or_else(|| {
                        shaped.fonts.push(font.clone());
                        shaped.fonts.len() - 1
                    });
                let at = vec2(indent + glyph.x, line.line_y + glyph.y)
                    + vec2(glyph.x_offset, -glyph.y_offset) * glyph.font_size;
                shaped.glyphs.push(Glyph { font: index as u16, id: glyph.glyph_id, at });
            }
        }
        shaped
    }
}

impl Clone for Typesetter {
    fn clone(&self) -> Self {
        Self { fonts: self.fonts.clone(), ..Self::default() }
    }
}

impl fmt::Debug for Typesetter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fonts.fmt(out)
    }
}

impl Scene {
    /// White text in the middle of a clear image of this size, such as a mask for particles.
    pub fn image_of_text(&mut self, text: &str, style: impl Into<TextStyle>, width: u32, height: u32) -> Image {
        let (shaped, mut image) =
            (self.typesetter.shape(text, &style.into().anchor(0.5, 0.5)), Image::filled(width, height, Color::CLEAR));
        let (corner, mut painter) = ((image.size().as_vec2() - shaped.size) / 2.0, GlyphPainter::default());
        for glyph in shaped.glyphs.iter().filter(|_| shaped.font_size <= 4096.0) {
            let Some(painted) = painter.paint(&shaped.fonts[usize::from(glyph.font)], glyph.id, shaped.font_size, 0.0)
            else {
                continue;
            };
            let at = (corner + glyph.at).round().as_ivec2().saturating_add(painted.offset);
            for (y, row) in (at.y..).zip(painted.texels.rows()) {
                for (x, &texel) in (at.x..).zip(row) {
                    if texel.a > image.get(x as u32, y as u32).a {
                        image.set(x as u32, y as u32, texel);
                    }
                }
            }
        }
        image
    }

    /// The size of the box that text would fill.
    pub fn measure_text(&mut self, text: &str, style: impl Into<TextStyle>) -> Vec2 {
        self.typesetter.shape(text, &style.into()).size
    }
}
