//! Lists, for each cell of a grid on the ground, the pages and the live decals that may lie on it.

use std::ops::Range;

use glam::{Affine3A, UVec2, Vec2, Vec3Swizzles};
use overlight_scene::{Bounds, Rect, rounding::ceil};

/// The ground under a part of a decal's box.
#[derive(Clone, Copy, PartialEq)]
pub struct Footprint {
    pub area: Rect,
    /// It lies in two strips through the area's middle. A point of one has a product with this of at most 1.
    strips: [Vec2; 2],
    pub is_live: bool,
}

impl Footprint {
    pub fn of(world_from_box: &Affine3A, part: Bounds, is_live: bool) -> Self {
        let (bounds, box_from_world) = (part.transformed(world_from_box), world_from_box.matrix3.inverse());
        let strips = [0, 1].map(|axis| {
            let row = box_from_world.row(axis);
            2.0 * row.xy() / (part.size()[axis] + row.z.abs() * bounds.size().z)
        });
        Self { area: bounds.footprint(), strips, is_live }
    }

    /// For each row, the cells that it touches.
    fn spans(&self, corner: Vec2, side: f32, size: UVec2) -> impl Iterator<Item = Range<u32>> {
        let [min, max] =
            [self.area.min, self.area.max].map(|at| ((at - corner) / side).clamp(Vec2::ZERO, size.as_vec2()));
        let middle = (self.area.center() - corner) / side;
        // For each strip, how far it moves along a row from one row to the next, and half its width there.
        let strips = self.strips.map(|across| match across.x.abs() > 0.01 * across.y.abs() {
            true => (-across.y / across.x, (1.001 / side + 0.5 * across.y.abs()) / across.x.abs()),
            false => (0.0, f32::INFINITY),
        });
        (min.y as u32..ceil(max.y) as u32).map(move |row| {
            let (left, right) = strips.iter().fold((min.x, max.x), |(left, right), (slant, half)| {
                let at = middle.x + slant * (row as f32 + 0.5 - middle.y);
                (left.max(at - half), right.min(at + half))
            });
            let end = ceil(right).max(0) as u32;
            row * size.x + (left as u32).min(end)..row * size.x + end
        })
    }
}

/// As `decal_lists` in `decal.wgsl`. It counts each cell's entries, and then fills them in from the last.
pub fn of(grid: Rect, side: f32, footprints: &[Footprint]) -> Vec<u32> {
    let size = (grid.size() / side).as_uvec2();
    let (mut lists, mut spans) = (vec![0; 2 * size.element_product() as usize + 3], Vec::new());
    let lists_in = |span: Range<u32>, is_live: bool| span.map(move |cell| 2 * cell as usize + usize::from(is_live));
    for (index, footprint) in (0..).zip(footprints) {
        for span in footprint.spans(grid.min, side, size) {
            lists_in(span.clone(), footprint.is_live).for_each(|list| lists[list] += 1);
            spans.push((index, span, footprint.is_live));
        }
    }
    let mut end = lists.len() as u32;
    for count in &mut lists {
        end += *count;
        *count = end;
    }
    lists.resize(end as usize, 0);
    for (index, span, is_live) in spans.into_iter().rev() {
        for list in lists_in(span, is_live) {
            lists[list] -= 1;
            let entry = lists[list] as usize;
            lists[entry] = index;
        }
    }
    lists
}
