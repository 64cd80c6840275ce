//! Finds the squares whose middles are in a field.
//!
//! Where the outline crosses a column, it flips the rest of that column. A row holds 64 columns in a word, so one
//! exclusive or carries them all down to the next.

use glam::{IVec2, ivec2};

use super::{
    ExploredTile, Field,
    explored::{Rows, SIDE},
};
use crate::rounding::ceil;

/// An eye explores at most this many squares from itself.
const FARTHEST_SEEN: f32 = 4_096.0;
/// Rows are stepped through with this many bits after the point.
const FRACTION: u32 = 16;
const ONE: f32 = (1 << FRACTION) as f32;

#[derive(Default)]
pub(super) struct Raster {
    /// Column by column of tiles, each with one row to spare: first where the outline flips them, and then what is inside.
    flips: Vec<u64>,
    /// For each column, the rows that are within the field's radius.
    disc: Vec<[u16; 2]>,
}

impl Raster {
    /// The rows of each tile near a field. `grain` is the side of a square.
    pub fn fill(&mut self, field: &Field, grain: f32) -> impl Iterator<Item = (IVec2, &Rows)> {
        let (per_unit, radius) = (grain.recip(), (field.radius / grain).min(FARTHEST_SEEN));
        let [first, last] =
            [-radius, radius].map(|reach| ((field.center / grain + reach) / SIDE as f32).floor().as_ivec2());
        // Squares count from the first tile's, and have their middles on whole numbers.
        let (size, center) = (last - first + 1, field.center / grain - (first * ExploredTile::SIDE).as_vec2() - 0.5);
        let (limit, stride) = (size * ExploredTile::SIDE, size.y as usize * SIDE + 1);
        let columns = ceil(center.x - radius).max(0)..ceil(center.x + radius).min(limit.x);
        self.flips.clear();
        self.flips.resize(size.x as usize * stride, 0);
        self.disc.resize(limit.x as usize, [0; 2]);
        for column in columns.clone() {
            let half = (radius * radius - (column as f32 - center.x).powi(2)).max(0.0).sqrt();
            self.disc[column as usize] =
                [-half, half].map(|reach| ((center.y + 1.0 + reach) as u16).min(limit.y as u16));
        }

        let mut corners = field.outline().flatten().map(|corner| center + corner * per_unit);
        let start = corners.next().unwrap_or(center);
        let column_of = |x: f32| ceil(x).max(columns.start).min(columns.end) as usize;
        corners.chain([start]).fold((start, column_of(start.x)), |from, to| {
            let to = (to, column_of(to.x));
            let ((left, start), (right, end)) = if from.1 < to.1 { (from, to) } else { (to, from) };
            if start < end {
                let slope = (right.y - left.y) / (right.x - left.x);
                let mut y = ((left.y + (start as f32 - left.x) * slope + 1.0) * ONE) as i64;
                let step = (slope * ONE) as i64;
                for (column, &[top, bottom]) in (start..).zip(&self.disc[start..end]) {
                    let row = (y >> FRACTION).max(top.into()).min(bottom.into());
                    self.flips[column / SIDE * stride + row as usize] ^= 1 << (column % SIDE);
                    y = y.wrapping_add(step);
                }
            }
            to
        });

        for rows in self.flips.chunks_exact_mut(stride) {
            rows.iter_mut().fold(0, |inside, row| {
                *row ^= inside;
                *row
            });
        }
        (0..)
            .zip(self.flips.chunks_exact(stride))
            .flat_map(move |(x, rows)| (0..).zip(rows.as_chunks().0).map(move |(y, tile)| (first + ivec2(x, y), tile)))
    }
}
