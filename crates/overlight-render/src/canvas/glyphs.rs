//! Paints glyphs at the size at which they show, and the moulds of glass, and keeps them in the atlas while they are used.

use glam::{Vec2, vec2};
use overlight_scene::{
    Region, Revision,
    canvas::{GlyphPainter, ShapedText},
};
use rustc_hash::FxHashMap;

use super::records::COLORED_GLYPH;
use crate::{
    atlas::{Atlas, NO_PICTURE, Source},
    gpu::Context,
};

/// Up to this size text has one texel a pixel. Larger text comes in a few sizes and is scaled.
const LARGEST_EXACT_PX: f32 = 64.0;
const LARGEST_PX: f32 = 256.0;
const DRAWS_KEPT: u32 = 600;

/// The font, then the glyph, its size in quarter pixels and its shift in quarter pixels.
type Key = (Revision, u32, u8);

struct Painted {
    /// The offset to its top left texel, and its picture. A space has none.
    placed: Option<(Vec2, u32)>,
    source: Source,
    last_used: u32,
}

#[derive(Default)]
pub struct Glyphs {
    painter: Option<GlyphPainter>,
    painted: FxHashMap<Key, Painted>,
    issued: u64,
    draws: u32,
    atlas_resets: u64,
    /// Rises when glyphs that were handed out may be gone.
    pub generation: u64,
}

/// How text of some size is painted.
pub struct Raster {
    /// Texels a unit of the pen.
    pub scale: f32,
    pub is_exact: bool,
    quarter_px: u16,
}

impl Raster {
    pub fn of(text: &ShapedText, px_per_unit: f32) -> Self {
        let wanted = text.font_size * px_per_unit;
        let is_exact = wanted <= LARGEST_EXACT_PX;
        let size_px = if is_exact { wanted } else { ((wanted.log2() * 4.0).ceil() / 4.0).exp2().min(LARGEST_PX) };
        Self { scale: size_px / text.font_size, is_exact, quarter_px: (size_px * 4.0 + 0.5).max(1.0) as u16 }
    }
}

impl Glyphs {
    pub fn start_draw(&mut self, atlas: &mut Atlas) {
        self.draws = self.draws.wrapping_add(1);
        if std::mem::replace(&mut self.atlas_resets, atlas.resets) != atlas.resets {
            self.painted.clear();
        }
        if self.draws.is_multiple_of(DRAWS_KEPT) {
            for (_, unused) in
                self.painted.extract_if(|_, painted| self.draws.wrapping_sub(painted.last_used) >= DRAWS_KEPT)
            {
                atlas.release(unused.source);
                self.generation += 1;
            }
        }
    }

    /// The picture of an image's [`Region::mould`].
    pub fn mould(&mut self, context: &mut Context, atlas: &mut Atlas, image: &Region) -> u32 {
        let painted = self.painted.entry((image.revision(), 0, 0)).or_insert_with(|| {
            self.issued += 1;
            let source = Source::Own(self.issued);
            Painted {
                placed: Some((Vec2::ZERO, atlas.admit(context, source, &image.mould()).index)),
                source,
                last_used: 0,
            }
        });
        painted.last_used = self.draws;
        painted.placed.map_or(NO_PICTURE, |(_, picture)| picture)
    }

    /// Appends three words for each glyph that shows: its offset in texels, and its picture.
    pub fn write(
        &mut self,
        context: &mut Context,
        atlas: &mut Atlas,
        text: &ShapedText,
        raster: &Raster,
        words: &mut Vec<u32>,
    ) {
        for glyph in &text.glyphs {
            // Baselines lie on whole texels, and letters on quarters.
            let (quarters, y) =
                ((glyph.at.x * raster.scale * 4.0 + 4096.5) as i32 - 4096, (glyph.at.y * raster.scale + 0.5) as i32);
            let (font, shift) = (&text.fonts[usize::from(glyph.font)], (quarters & 3) as u8);
            let key = (font.identity(), u32::from(glyph.id) << 16 | u32::from(raster.quarter_px), shift);
            let painted = self.painted.entry(key).or_insert_with(|| {
                let image = self.painter.get_or_insert_default().paint(
                    font,
                    glyph.id,
                    f32::from(raster.quarter_px) / 4.0,
                    f32::from(shift) / 4.0,
                );
                self.issued += 1;
                let source = Source::Own(self.issued);
                let placed = image.map(|image| {
                    (
                        image.offset.as_vec2(),
                        atlas.admit(context, source, &image.texels).index
                            | if image.is_colored { COLORED_GLYPH } else { 0 },
                    )
                });
                Painted { placed, source, last_used: 0 }
            });
            painted.last_used = self.draws;
            if let Some((offset, picture)) = painted.placed {
                let at = vec2((quarters >> 2) as f32, y as f32) + offset;
                words.extend([at.x.to_bits(), at.y.to_bits(), picture]);
            }
        }
    }
}
