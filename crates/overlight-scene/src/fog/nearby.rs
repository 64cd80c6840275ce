//! Finds the fields that may hold a point: each strip of the ground, either way, has a bit for each field that meets it.

use std::sync::Arc;

use glam::Vec2;

use super::Field;
use crate::Rect;

const STRIPS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Nearby {
    corner: Vec2,
    strips_per_unit: Vec2,
    /// For each 64 fields, the strips along x and along y.
    groups: Vec<[[u64; STRIPS]; 2]>,
}

impl Nearby {
    pub fn new(fields: &[Arc<Field>]) -> Self {
        let area = fields.iter().map(|field| field.bounds()).fold(Rect::NOTHING, Rect::union);
        let groups = vec![[[0; STRIPS]; 2]; fields.len().div_ceil(64)];
        let mut nearby = Self { corner: area.min, strips_per_unit: STRIPS as f32 / area.size(), groups };
        fields.iter().enumerate().for_each(|(index, field)| nearby.add(index, field));
        nearby
    }

    /// Also for one that has moved. The outermost strips have no end, so it may be anywhere.
    pub fn add(&mut self, index: usize, field: &Field) {
        let [first, last] = [field.bounds().min, field.bounds().max].map(|corner| self.strips_at(corner));
        for (axis, strips) in self.groups[index / 64].iter_mut().enumerate() {
            strips[first[axis]..=last[axis]].iter_mut().for_each(|strip| *strip |= 1 << (index % 64));
        }
    }

    #[inline]
    fn strips_at(&self, point: Vec2) -> [usize; 2] {
        ((point - self.corner) * self.strips_per_unit).to_array().map(|strip| usize::from(strip as u8).min(STRIPS - 1))
    }

    /// Whether the index of any field near a point passes a test.
    #[inline]
    pub fn any(&self, point: Vec2, passes: impl Fn(usize) -> bool) -> bool {
        let [x, y] = self.strips_at(point);
        self.groups.iter().enumerate().any(|(group, [columns, rows])| {
            let mut bits = columns[x] & rows[y];
            while bits != 0 && !passes(64 * group + bits.trailing_zeros() as usize) {
                bits &= bits - 1;
            }
            bits != 0
        })
    }
}
