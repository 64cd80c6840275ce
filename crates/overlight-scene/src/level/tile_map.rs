use std::collections::BTreeMap;

use glam::{IVec2, ivec2};

use super::{Grid, Tile};
use crate::{Rect, Revision};

const CHUNK_BITS: i32 = 4;
const CHUNK: i32 = 1 << CHUNK_BITS;
pub(super) const CELLS_IN_CHUNK: usize = (CHUNK * CHUNK) as usize;

/// Its row, then its column.
pub(super) type ChunkKey = (i32, i32);
type Row = [Tile; CHUNK as usize];

/// The tiles of one layer. It has no edges: memory follows the cells in use.
#[derive(Clone, Debug, Default)]
pub struct TileMap {
    chunks: BTreeMap<ChunkKey, Box<[Tile; CELLS_IN_CHUNK]>>,
    revision: Revision,
}

impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        self.chunks == other.chunks
    }
}

#[inline]
pub(super) fn locate(cell: IVec2) -> (ChunkKey, usize) {
    let (chunk, within) = (cell >> CHUNK_BITS, cell & (CHUNK - 1));
    ((chunk.y, chunk.x), (within.y * CHUNK + within.x) as usize)
}

impl TileMap {
    /// The tile in a cell.
    pub fn get(&self, cell: impl Into<IVec2>) -> Tile {
        let (chunk, index) = locate(cell.into());
        self.chunks.get(&chunk).map_or(Tile::EMPTY, |tiles| tiles[index])
    }

    /// Puts a tile in a cell.
    pub fn set(&mut self, cell: impl Into<IVec2>, tile: Tile) {
        let (chunk, index) = locate(cell.into());
        if !tile.is_empty() || self.chunks.contains_key(&chunk) {
            self.chunks.entry(chunk).or_insert_with(|| Box::new([Tile::EMPTY; _]))[index] = tile;
            self.revision = Revision::fresh();
        }
    }

    /// Puts a tile in every cell of a block, given its first cell and its size.
    pub fn fill(&mut self, first: impl Into<IVec2>, size: impl Into<IVec2>, tile: Tile) {
        let first = first.into();
        let end = first.saturating_add(size.into());
        for y in first.y..end.y {
            (first.x..end.x).for_each(|x| self.set((x, y), tile));
        }
    }

    /// Every cell that is not empty, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.within(IVec2::MIN, IVec2::MAX)
    }

    /// The first cell, and the one past the last, of the 16x16 chunks in use.
    pub fn chunk_bounds(&self) -> Option<[IVec2; 2]> {
        let corners = self.chunks.keys().map(|&(y, x)| ivec2(x, y) * CHUNK);
        corners
            .map(|corner| [corner, corner.saturating_add(IVec2::splat(CHUNK))])
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// An area of picture space, grown to hold every cell that is not empty.
    pub(crate) fn widen(&self, area: Rect, grid: &Grid) -> Rect {
        // From both ends, so that the area soon holds most chunks whole, and their cells need no look.
        let from_ends = self.chunks.iter().zip(self.chunks.iter().rev()).flat_map(<[_; 2]>::from);
        from_ends.take(self.chunks.len()).fold(area, |area, (&(y, x), tiles)| {
            let bounds_of = |index: i32| grid.cell_bounds(ivec2(x, y) * CHUNK + ivec2(index % CHUNK, index / CHUNK));
            let corners = [0, CHUNK - 1, CHUNK * (CHUNK - 1), CHUNK * CHUNK - 1];
            if corners.into_iter().all(|index| area.encloses(bounds_of(index))) {
                return area;
            }
            (0..).zip(tiles.iter()).filter(|it| !it.1.is_empty()).map(|it| bounds_of(it.0)).fold(area, Rect::union)
        })
    }

    /// The cells from `min` to `max`, both included, that are not empty, row by row.
    pub(crate) fn within(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = (IVec2, Tile)> {
        let (first, last) = (locate(min).0, locate(max.max(min)).0);
        let chunks = self.chunks.range(first..=last).filter(move |((_, x), _)| (first.1..=last.1).contains(x));
        let mut rows: Vec<_> = chunks
            .flat_map(|(&(y, x), tiles)| {
                (0..)
                    .zip(tiles.as_chunks().0)
                    .map(move |(row, tiles): (_, &Row)| (ivec2(x * CHUNK, y * CHUNK + row), tiles))
            })
            .filter(|(start, _)| (min.y..=max.y).contains(&start.y))
            .collect();
        rows.sort_by_key(|(start, _)| start.y);
        let cells = rows
            .into_iter()
            .flat_map(|(start, tiles)| (0..).zip(tiles).map(move |(x, &tile)| (start + ivec2(x, 0), tile)));
        cells.filter(move |(cell, tile)| !tile.is_empty() && (min.x..=max.x).contains(&cell.x))
    }
}
