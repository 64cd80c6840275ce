//! Turns strokes into records and indices.
//!
//! An index is a *slot* times four, plus a corner. A box, a line, a glyph, a segment and a point each have one slot
//! with four corners, and a triangle's vertex has one with one. Since the vertex format is data and not state, every
//! kind of stroke goes through one pipeline.

use glam::{Affine2, Vec2, Vec3};
use overlight_scene::{
    Blend, Opacity,
    canvas::{Canvas, Geometry, Primitive, Setting, Stroke, Surface},
};

use super::{
    glyphs::{Glyphs, Raster},
    records::{self, StrokeKind, StrokeRecord, flags},
    selection,
};
use crate::{
    art::{Encoder, Kind, Mix, Program, QuadIndices},
    gpu::flag,
    view::View,
};

/// What the strokes become on the GPU.
#[derive(Default)]
pub struct Lists {
    pub strokes: Vec<StrokeRecord>,
    /// For each slot, its stroke and where its words start.
    pub slots: Vec<[u32; 2]>,
    pub words: Vec<u32>,
    /// Empty until there are triangles: quads alone take the indices that all quads share.
    pub indices: Vec<u32>,
    pub has_triangles: bool,
}

/// How a stroke is drawn.
pub fn way_of(encoder: &Encoder<'_>, stroke: &Stroke) -> (Program, Kind) {
    let finish = encoder.materials.finish(stroke.paint.material);
    // Antialiased edges are soft, whatever the image.
    (
        Program { shader: finish.technique.shader, filter: finish.filter },
        Kind::of(finish, Opacity::Translucent, true, 1),
    )
}

/// A solid stroke still has its shape to cut out.
pub fn mix_of(kind: Kind) -> Mix {
    kind.mix().max(Mix::Cutout)
}

fn px_per_unit(setting: &Setting, view: &View) -> f32 {
    let of_surface = match setting.surface {
        Surface::Screen => view.record.scale_factor,
        Surface::Ground(_) => view.framing.zoom * view.picture_from_ground.x_axis.length(),
        Surface::Upright(_) | Surface::Overhead(_) => view.framing.zoom,
    };
    of_surface * setting.transform.matrix2.x_axis.length().max(setting.transform.matrix2.y_axis.length())
}

impl Lists {
    pub fn clear(&mut self) {
        self.strokes.clear();
        self.slots.clear();
        self.indices.clear();
        self.words.clear();
        self.has_triangles = false;
    }

    #[inline]
    pub fn index_count(&self) -> usize {
        if self.has_triangles { self.indices.len() } else { 6 * self.slots.len() }
    }

    pub fn push(
        &mut self,
        encoder: &mut Encoder<'_>,
        glyphs: &mut Glyphs,
        view: &View,
        canvas: &Canvas,
        stroke: &Stroke,
        (rank, shift): (u32, Vec3),
    ) {
        if let Geometry::Selection { rect, look } = stroke.geometry {
            let Setting { surface, transform, .. } = canvas.settings()[stroke.setting as usize].shifted(shift);
            let is_square = surface == Surface::Screen && (transform.x_axis.y, transform.y_axis.x) == (0.0, 0.0);
            let px_from_pen = is_square.then(|| Affine2::from_scale(Vec2::splat(view.record.scale_factor)) * transform);
            let boxes = selection::boxes_of(stroke.setting, rect, look, px_from_pen);
            return boxes.iter().for_each(|part| self.push(encoder, glyphs, view, canvas, part, (rank, shift)));
        }
        let finish = encoder.materials.finish(stroke.paint.material);
        let mut record = StrokeRecord::painted(&stroke.paint, finish.color, stroke.setting);
        record.material_and_rank = finish.index | rank << 16;
        record.flags |= flag(finish.technique.blend == Blend::Additive, flags::ADDITIVE)
            | flag(finish.technique.blend == Blend::Solid, flags::OPAQUE)
            | flag(finish.technique.lit && stroke.paint.material.is_some(), flags::LIT);
        if let Some(image) = stroke.image(encoder.scene) {
            record.picture = match stroke.geometry {
                Geometry::Glass { .. } => {
                    glyphs.mould(encoder.context, encoder.atlas, encoder.scene.image_or_checkerboard(image))
                }
                _ => encoder.atlas.picture(encoder.context, encoder.scene, image.into()).index,
            };
        }
        let points = |[a, b]: [Vec2; 2]| [a.x, a.y, b.x, b.y];

        let kind = match stroke.geometry {
            Geometry::Box { rect, radius, slices } if !rect.is_empty() && rect.size().is_finite() => {
                (record.shape, record.size) =
                    (points([rect.min, rect.max]), radius.max(0.0).min(rect.size().min_element() / 2.0));
                record.detail = bytemuck::cast(slices);
                self.quads([0].into_iter());
                StrokeKind::Box
            }
            Geometry::Glass { rect, radius, ref look } if !rect.is_empty() && rect.size().is_finite() => {
                (record.shape, record.size) =
                    (points([rect.min, rect.max]), radius.max(0.0).min(rect.size().min_element() / 2.0));
                record.glaze(rect, look);
                self.quads([0].into_iter());
                StrokeKind::Glass
            }
            Geometry::Line { ends, width } if width > 0.0 && (ends[1] - ends[0] + width).is_finite() => {
                (record.shape, record.size) = (points(ends), width / 2.0);
                self.quads([0].into_iter());
                StrokeKind::Line
            }
            Geometry::Text { ref shaped, corner } if corner.is_finite() => {
                let raster = Raster::of(shaped, px_per_unit(&canvas.settings()[stroke.setting as usize], view));
                let start = self.words.len() as u32;
                glyphs.write(encoder.context, encoder.atlas, shaped, &raster, &mut self.words);
                self.quads((start..self.words.len() as u32).step_by(3));
                (record.shape, record.size) = (points([corner, corner + shaped.size]), raster.scale.recip());
                record.flags |= flag(raster.is_exact, flags::ON_WHOLE_PIXELS);
                StrokeKind::Glyphs
            }
            Geometry::Vertices { primitive, format, ref words, ref indices } => {
                let (stride, count) = (usize::from(format.words), words.len() / usize::from(format.words));
                let first_word = self.words.len() as u32;
                self.words.extend(&canvas.words()[words.start as usize..words.end as usize]);
                let starts = (first_word..self.words.len() as u32).step_by(stride);
                record.detail = records::packed(format);
                match primitive {
                    Primitive::Lines(width) | Primitive::LineStrip(width) | Primitive::Points(width)
                        if !(width > 0.0 && width.is_finite()) =>
                    {
                        return;
                    }
                    Primitive::Lines(width) | Primitive::LineStrip(width) => {
                        record.size = width / 2.0;
                        self.quads(
                            starts.take(count.saturating_sub(1)).step_by(if primitive == Primitive::Lines(width) {
                                2
                            } else {
                                1
                            }),
                        );
                        StrokeKind::Segments
                    }
                    Primitive::Points(size) => {
                        record.size = size / 2.0;
                        self.quads(starts);
                        StrokeKind::Points
                    }
                    _ => {
                        let listed =
                            indices.as_ref().map(|range| &canvas.indices()[range.start as usize..range.end as usize]);
                        self.triangles(primitive, starts, listed);
                        StrokeKind::Triangles
                    }
                }
            }
            _ => return,
        };
        record.flags |= kind as u32;
        self.strokes.push(record);
    }

    #[inline]
    fn quads(&mut self, word_starts: impl Iterator<Item = u32>) {
        for start in word_starts {
            if self.has_triangles {
                self.indices.extend(QuadIndices::of(self.slots.len()));
            }
            self.slots.push([self.strokes.len() as u32, start]);
        }
    }

    fn triangles(&mut self, primitive: Primitive, word_starts: impl Iterator<Item = u32>, listed: Option<&[u32]>) {
        if !std::mem::replace(&mut self.has_triangles, true) {
            self.indices.extend((0..self.slots.len()).flat_map(QuadIndices::of));
        }
        let (first, stroke) = (self.slots.len() as u32, self.strokes.len() as u32);
        self.slots.extend(word_starts.map(|start| [stroke, start]));
        let slots = first..self.slots.len() as u32;
        let indices = &mut self.indices;
        match (primitive, listed) {
            (_, Some(listed)) => indices.extend(listed.iter().map(|index| (first + index) * 4)),
            (Primitive::TriangleStrip, _) => {
                indices.extend(slots.skip(2).flat_map(|last| [2, 1, 0].map(|back| (last - back) * 4)))
            }
            (Primitive::Quads, _) => {
                indices.extend(slots.step_by(4).flat_map(|first| [0, 1, 2, 0, 2, 3].map(|step| (first + step) * 4)))
            }
            _ => indices.extend(slots.map(|slot| slot * 4)),
        }
    }
}
