//! Strokes that stay on their canvases from frame to frame.

use std::ops::Range;

use super::{Canvas, Geometry};
use crate::{Revision, Scene};

slotmap::new_key_type! {
    /// What [`Scene::keep`] has drawn.
    pub struct DrawingId;
}

impl Scene {
    /// Keeps the strokes, outlines, rings and markers that `draw` makes until their handle is removed. Each later
    /// frame's own strokes come after them.
    pub fn keep(&mut self, draw: impl FnOnce(&mut Self)) -> DrawingId {
        let id = self.drawings.insert(());
        let outer = self.keeping.replace(id);
        draw(self);
        self.keeping = outer;
        id
    }

    /// Strokes show unless they belong to a drawing that was removed.
    pub(crate) fn is_shown(&self, drawing: Option<DrawingId>) -> bool {
        drawing.is_none_or(|id| self.drawings.contains_key(id))
    }

    /// Empties the scene's canvas and those of its live images, but for what is kept.
    pub(crate) fn clear_canvases(&mut self) {
        let is_kept = |drawing: Option<DrawingId>| drawing.is_some_and(|id| self.drawings.contains_key(id));
        let of_images = self.images.live.values_mut().map(|image| &mut image.canvas);
        of_images.chain([&mut self.canvas]).for_each(|canvas| canvas.clear(is_kept));
    }
}

/// Moves a part of a list down to `end`, which then lies after it.
fn close_up(list: &mut [u32], part: &mut Range<u32>, end: &mut u32) {
    list.copy_within(part.start as usize..part.end as usize, *end as usize);
    *part = *end..*end + part.len() as u32;
    *end = part.end;
}

impl Canvas {
    fn clear(&mut self, is_kept: impl Fn(Option<DrawingId>) -> bool) {
        self.outlines.retain(|outline| is_kept(outline.drawing));
        if self.settings.iter().all(|setting| is_kept(setting.drawing)) {
            return;
        }
        let (mut next, mut ends) = (0.., [0; 2]);
        let numbers: Vec<_> = self.settings.iter().map(|it| is_kept(it.drawing).then(|| next.next())?).collect();
        self.settings.retain(|setting| is_kept(setting.drawing));
        self.has_glass = false;
        self.strokes.retain_mut(|stroke| {
            let Some(number) = numbers[stroke.setting as usize] else { return false };
            stroke.setting = number;
            self.has_glass |= matches!(stroke.geometry, Geometry::Glass { .. });
            if let Geometry::Vertices { words, indices, .. } = &mut stroke.geometry {
                close_up(&mut self.words, words, &mut ends[0]);
                indices.iter_mut().for_each(|indices| close_up(&mut self.indices, indices, &mut ends[1]));
            }
            true
        });
        self.words.truncate(ends[0] as usize);
        self.indices.truncate(ends[1] as usize);
        self.revision = Revision::fresh();
    }
}
