//! Refuses a scene file whose few words would make too much, before any of it is made.

use std::mem::discriminant;

use glam::{IVec3, UVec2};
use overlight_scene::{Mesh, Voxels, level::Grid};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{LayerEntry, SceneFile, VoxelsEntry, letters, meshes::vertices_in};
use crate::{
    gltf::MOST_VERTICES,
    images::MOST_TEXELS,
    tiled::{FARTHEST_CELL, MOST_CELLS},
    vox::{MOST_CHUNKS, MOST_VOXELS},
};

fn within(most: u64, what: &str, mut amounts: impl Iterator<Item = u64>) -> Result<(), String> {
    let sum = amounts.try_fold(0_u64, |sum, amount| sum.checked_add(amount).filter(|&sum| sum <= most));
    sum.map(drop).ok_or_else(|| format!("it makes more than {most} {what}"))
}

fn area(size: UVec2) -> u64 {
    size.max(UVec2::ONE).as_u64vec2().element_product()
}

/// The first and the last cell of each box that is written to.
fn boxes_of(entry: &VoxelsEntry) -> impl Iterator<Item = [IVec3; 2]> {
    let slices = (0..).zip(&entry.slices).map(|(z, rows)| {
        [IVec3::Z * z, (letters::size(rows).as_ivec2() - 1).extend(z)].map(|cell| cell.saturating_add(entry.first_cell))
    });
    let clamped =
        |[min, max]: [IVec3; 2]| [min.max(IVec3::splat(-Voxels::REACH)), max.min(IVec3::splat(Voxels::REACH))];
    entry.fills.iter().map(|fill| fill.cells()).chain(slices).map(clamped).filter(|[min, max]| min.cmple(*max).all())
}

impl SceneFile {
    pub(super) fn check_limits(&self) -> Result<(), String> {
        let has_area = |grid: Grid| {
            grid.cell_size.min_element() > 0 && grid.projection().picture_from_ground().determinant().is_normal()
        };
        if !self.grid.is_none_or(has_area) {
            return Err("at grid: its cells have no area".into());
        }
        let made = self.images.values().filter_map(|entry| Some(entry.made.as_ref()?.size()));
        within(MOST_TEXELS, "texels", made.chain(self.live_images.values().map(|entry| entry.size)).map(area))?;

        let layers = || self.layers.values().chain(self.new_layers.iter().map(|layer| &layer.1));
        let blocks = |layer: &LayerEntry| {
            let fills = layer.fills.iter().map(|&(first, size, _)| (first, size));
            fills.chain([(layer.first_cell, letters::size(&layer.rows))]).collect::<Vec<_>>()
        };
        if layers().flat_map(blocks).any(|(first, _)| first.as_i64vec2().abs().max_element() > FARTHEST_CELL.into()) {
            return Err(format!("it has a cell more than {FARTHEST_CELL} from the origin"));
        }
        // Tiles are kept in chunks, so a thin block costs as much as one that is as wide as those.
        within(MOST_CELLS, "cells", layers().flat_map(blocks).map(|(_, size)| area(size.max(UVec2::splat(16)))))?;

        // A shape has as many vertices at any size.
        let mut counts = FxHashMap::default();
        let shapes = self.meshes.values().flat_map(|mesh| &mesh.pieces).filter_map(|piece| piece.shape);
        let count_of = |shape| *counts.entry(discriminant(&shape)).or_insert_with(|| vertices_in(&Mesh::from(shape)));
        within(MOST_VERTICES as u64, "vertices", shapes.map(count_of).map(|count| count as u64))?;

        let boxes = || (0..).zip(self.voxels.values()).flat_map(|(grid, it)| boxes_of(it).map(move |it| (grid, it)));
        let volumes = boxes().map(|(_, [min, max])| (max - min + 1).as_u64vec3().element_product());
        within(MOST_VOXELS as u64, "voxels", volumes)?;
        let mut seen = FxHashSet::<(u32, IVec3)>::default();
        let chunks = boxes().flat_map(|(grid, [min, max])| Voxels::chunks_between(min, max).map(move |at| (grid, at)));
        within(MOST_CHUNKS as u64, "chunks of voxels", chunks.map(|chunk| seen.insert(chunk).into()))
    }
}
