//! Edits a scene's level, and remembers where, so that what was learnt of the rest still holds.

use std::{collections::VecDeque, sync::OnceLock};

use glam::{IVec2, Vec2};

use super::{Layer, Level, Survey, Tile, mosaic::MOST_ROWS};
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

impl Scene {
    /// The level, to edit. Views gather its art again, wherever the edit is; [`Self::set_tile`] avoids that.
    pub fn level_mut(&mut self) -> &mut Level {
        let Edits { survey, outdated_survey, .. } = std::mem::take(&mut self.level_edits);
        self.level_edits.outdated_survey = survey.into_inner().or(outdated_survey);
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
        // A tile's stance can depend on any layer's cells under it, and in a mosaic on the rows below.
        let offsets = Rect::around(level.layers.iter().filter(|it| it.tiles().is_some()).map(|it| it.offset));
        let reach = self.survey().tile_reach + offsets.size().max_element() + level.grid.size().max_element();
        let rise = Vec2::Y * if level.grid.is_square_on() { MOST_ROWS as f32 * level.grid.size().y } else { 0.0 };
        let area_of = |&(_, layer, cell): &(_, usize, IVec2)| {
            let area = level.grid.cell_bounds(cell).moved(level.layers[layer].offset).grown(reach);
            area.union(area.moved(-rise))
        };
        Some(latest.range(..=oldest).map(area_of).collect())
    }

    /// [`Level::frame`], for what asks on every frame.
    pub(crate) fn level_frame(&self) -> Rect {
        *self.level_edits.frame.get_or_init(|| self.level.frame())
    }

    pub(crate) fn survey(&self) -> &Survey {
        self.level_edits.survey.get_or_init(|| Survey::of(self, self.level_edits.outdated_survey.as_ref()))
    }
}
