//! A table of the first page that faces up in each tile. Most baked decals lie there, and a pixel finds that page with
//! no list to go through.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2};

use super::pages::PAGE_SIDE;
use crate::{ground::GroundRecord, light::GroundMap, view::View};

/// In tiles from the middle of the view. Pages further out are listed as any other.
const REACH: i32 = 32;

/// As `floor_page_at` in `decal.wgsl` reads it.
type Entry = [u32; 3];

pub struct Floor {
    tiles_per_unit: f32,
    middle: IVec2,
    entries: BTreeMap<[i32; 2], Entry>,
}

impl Default for Floor {
    fn default() -> Self {
        Self::new(1.0, Vec2::ZERO)
    }
}

impl Floor {
    /// `middle` is in picture space.
    pub fn new(texels_per_unit: f32, middle: Vec2) -> Self {
        let tiles_per_unit = texels_per_unit / PAGE_SIDE;
        Self { tiles_per_unit, middle: (middle * tiles_per_unit).as_ivec2(), entries: BTreeMap::new() }
    }

    /// Returns whether it had room for the page, whose corner in the texture and whose heights are given.
    pub fn take(&mut self, tile: [i32; 2], corner: UVec2, flags: u32, [low, high]: [f32; 2]) -> bool {
        let is_near = IVec2::from(tile).chebyshev_distance(self.middle) <= REACH as u32;
        let has_room = is_near && !self.entries.contains_key(&tile);
        if has_room {
            self.entries.insert(tile, [corner.x | corner.y << 12 | flags << 25, low.to_bits(), high.to_bits()]);
        }
        has_room
    }

    /// Its rows, and then a blank entry for all that is off them. `ground` is told where they lie.
    pub fn table(&self, view: &View, ground: &mut GroundRecord) -> Vec<u32> {
        let tiles = || self.entries.keys().copied().map(IVec2::from);
        let min = tiles().reduce(IVec2::min).unwrap_or_default();
        let size = tiles().reduce(IVec2::max).map_or(IVec2::ZERO, |max| max + 1 - min);
        let mut table = vec![Entry::default(); size.element_product() as usize + 1];
        for (at, entry) in tiles().map(|tile| tile - min).zip(self.entries.values()) {
            table[(at.y * size.x + at.x) as usize] = *entry;
        }
        let corner = min.as_vec2() / self.tiles_per_unit;
        let first_tile = GroundMap { corner, texels_per_unit: self.tiles_per_unit, size: UVec2::ONE };
        (ground.floor_placing, ground.floor_size) = (first_tile.placing(view), size.as_uvec2());
        table.into_flattened()
    }
}
