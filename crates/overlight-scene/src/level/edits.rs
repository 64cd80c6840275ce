//! Edits a scene's level, and remembers where, so that what was learnt of the rest still holds.

use std::{collections::VecDeque, sync::OnceLock};

use glam::{IVec2, Vec2};

use super::{
    Layer, Level, Survey, Tile,
    mosaic::{DOORWAY, MOST_ROWS},
};
use crate::{Rect, Revision, Scene, SceneError};

/// Whoever has missed more edits than this must look at everything again.
const EDITS_REMEMBERED: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(crate) struct Edits {
    revision: Revision,
    /// The revision before each, its layer and its cell. The newest is first.
    latest: VecDeque<(Revision, usize, IVec2)>,
    frame: OnceLock<Rect>,
    survey: OnceLock<Survey>,
    /// Its slow part may serve again.
    outdated_survey: Option<Survey>,
}

impl Level {
    /// The area of picture space that holds the cells, in any layer, whose stances one cell may decide: those that lie
    /// over it, and in a mosaic the rows above, also over a doorway beside it.
    fn affected_by(&self, layer: usize, cell: IVec2, offsets: Rect) -> Rect {
        let area = self.grid.cell_bounds(cell).moved(self.layers[layer].offset).grown(offsets.size().max_element());
        let cells = if self.grid.is_square_on() { DOORWAY + IVec2::Y * MOST_ROWS } else { IVec2::ZERO };
        let reach = cells.as_vec2() * self.grid.size();
        Rect { min: area.min - reach, max: area.max + Vec2::X * reach.x }
    }
}

impl Scene {
    /// The level, to edit. Views gather its art again, wherever the edit is; [`Self::set_tile`] avoids that.
    pub fn level_mut(&mut self) -> &mut Level {
        let Edits { survey, outdated_survey, latest, .. } = std::mem::take(&mut self.level_edits);
        // After `set_tile` its situations are not those of the tiles that it surveyed, which a game may put back.
        self.level_edits.outdated_survey = survey.into_inner().filter(|_| latest.is_empty()).or(outdated_survey);
        &mut self.level
    }

    /// Changes one cell of a tile layer. [`Tile::EMPTY`] clears it.
    pub fn set_tile(&mut self, layer: usize, cell: impl Into<IVec2>, tile: Tile) -> Result<(), SceneError> {
        let tiles =
            self.level.layers.get_mut(layer).and_then(Layer::tiles_mut).ok_or(SceneError::NotATileLayer(layer))?;
        let (cell, edits) = (cell.into(), &mut self.level_edits);
        if tiles.get(cell) != tile {
            tiles.set(cell, tile);
            edits.latest.truncate(EDITS_REMEMBERED - 1);
            edits.latest.push_front((std::mem::take(&mut edits.revision), layer, cell));
            edits.frame.take();
            if let Some(&Survey { offsets, ref situations, .. }) = edits.survey.get() {
                let area = self.level.affected_by(layer, cell, offsets);
                let in_any_layer = Rect { min: area.min - offsets.max, max: area.max - offsets.min };
                situations.lock().forget(self.level.grid.cells_around(in_any_layer));
            }
        }
        Ok(())
    }

    /// Changes when the level may have.
    pub fn level_revision(&self) -> Revision {
        self.level_edits.revision
    }

    /// The areas of picture space, before parallax, that hold all of the level's art that has changed since a revision.
    /// `None` means that it may be anywhere.
    pub fn level_changes_since(&self, seen: Revision) -> Option<Vec<Rect>> {
        let (level, Edits { revision, latest, .. }) = (&self.level, &self.level_edits);
        if seen == *revision {
            return Some(Vec::new());
        }
        let oldest = latest.iter().position(|edit| edit.0 == seen)?;
        let &Survey { tile_reach, offsets, .. } = self.survey();
        let areas = latest.range(..=oldest).map(|&(_, layer, cell)| level.affected_by(layer, cell, offsets));
        Some(areas.map(|area| area.grown(tile_reach + level.grid.size().max_element())).collect())
    }

    /// [`Level::frame`], for what asks on every frame.
    pub(crate) fn level_frame(&self) -> Rect {
        *self.level_edits.frame.get_or_init(|| self.level.frame())
    }

    pub(crate) fn survey(&self) -> &Survey {
        self.level_edits.survey.get_or_init(|| Survey::of(self, self.level_edits.outdated_survey.as_ref()))
    }
}
