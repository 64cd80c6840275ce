use std::{fmt, sync::Arc};

use glam::{IVec2, ivec2};
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source, StrikeWith, image::Content},
    zeno::Vector,
};

use crate::{Color, Image, Region, Revision, SceneError};

slotmap::new_key_type! {
    /// A font in a scene.
    pub struct FontId;
}

/// A TrueType or OpenType font. Of a collection, the first.
#[derive(Clone)]
pub struct Font {
    pub(super) bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    identity: Revision,
}

impl Font {
    /// From the bytes of a font file.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, SceneError> {
        let font = Self { bytes: Arc::new(bytes), identity: Revision::fresh() };
        font.add_to_database(&mut cosmic_text::fontdb::Database::new()).ok_or(SceneError::BadFont)?;
        Ok(font)
    }

    /// The same for a font and its clones, and for no other.
    pub fn identity(&self) -> Revision {
        self.identity
    }

    pub(super) fn add_to_database(
        &self,
        database: &mut cosmic_text::fontdb::Database,
    ) -> Option<cosmic_text::fontdb::ID> {
        let faces = database.load_font_source(cosmic_text::fontdb::Source::Binary(self.bytes.clone()));
        faces.iter().skip(1).for_each(|&face| database.remove_face(face));
        faces.first().copied()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Font({} bytes)", (*self.bytes).as_ref().len())
    }
}

/// One glyph as texels.
#[derive(Clone, Debug)]
pub struct GlyphImage {
    /// White with the glyph's coverage as alpha, or its own colours, within a clear border.
    pub texels: Region,
    /// From the pen's place on the baseline to the top left texel.
    pub offset: IVec2,
    /// It has colours of its own, as an emoji does.
    pub is_colored: bool,
}

/// Turns glyphs into texels.
#[derive(Default)]
pub struct GlyphPainter(ScaleContext);

impl GlyphPainter {
    /// A glyph at a size in pixels, shifted right by a fraction of a pixel. One that draws nothing gives `None`.
    pub fn paint(&mut self, font: &Font, glyph: u16, size_px: f32, shift_px: f32) -> Option<GlyphImage> {
        let mut scaler =
            self.0.builder(FontRef::from_index((*font.bytes).as_ref(), 0)?).size(size_px).hint(true).build();
        let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
        let painted = Render::new(&sources).offset(Vector::new(shift_px, 0.0)).render(&mut scaler, glyph)?;
        let (place, is_colored) = (painted.placement, painted.content == Content::Color);
        let rgba = if is_colored {
            painted.data
        } else {
            painted.data.iter().flat_map(|&alpha| [255, 255, 255, alpha]).collect()
        };
        let inner =
            Image::from_rgba(place.width, place.height, rgba).ok().filter(|image| !image.texels().is_empty())?;
        let mut bordered = Image::filled(place.width + 2, place.height + 2, Color::CLEAR);
        bordered.paste(&inner, 1, 1);
        Some(GlyphImage {
            texels: Region::untrimmed(bordered),
            offset: ivec2(place.left - 1, -place.top - 1),
            is_colored,
        })
    }
}
