//! Finds the fields that may hold a point: each strip of the ground, either way, has a bit for each field that meets it.

use std::sync::Arc;

use glam::Vec2;

use super::Field;
use crate::Rect;

const STRIPS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Nearby {
    corner: Vec2,
    strips_per_unit: Vec2,
    /// For each 64 fields, the strips along x and along y.
    groups: Vec<[[u64; STRIPS]; 2]>,
}

impl Nearby {
    pub fn new(fields: &[Arc<Field>]) -> Self {
        let area = fields.iter().map(|field| field.bounds()).fold(Rect::NOTHING, Rect::union);
        let mut nearby = Self { corner: area.min, strips_per_unit: STRIPS as f32 / area.size(), groups: Vec::new() };
        for group in fields.chunks(64) {
            let mut strips = [[0; STRIPS]; 2];
            for (bit, field) in group.iter().enumerate() {
                let [first, last] = [field.bounds().min, field.bounds().max].map(|corner| nearby.strips_at(corner));
                for (axis, strips) in strips.iter_mut().enumerate() {
                    strips[first[axis]..=last[axis]].iter_mut().for_each(|strip| *strip |= 1 << bit);
                }
            }
            nearby.groups.push(strips);
        }
        nearby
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
