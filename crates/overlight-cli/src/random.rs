//! Numbers that look random but are the same on every run.

use overlight::prelude::*;

/// The `k`th number (of 8) from 0 to 1 that belongs to the thing `i`: a PCG hash of `8 i + k`.
pub fn unit(i: u32, k: u32) -> f32 {
    let state = i.wrapping_mul(8).wrapping_add(k).wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (((word >> 22) ^ word) >> 8) as f32 / 16_777_216.0
}

/// A point in an area, from the numbers `k` and `k + 1`.
pub fn point(i: u32, k: u32, area: Rect) -> Vec2 {
    area.min + vec2(unit(i, k), unit(i, k + 1)) * area.size()
}

/// From 0 to 1 for each point of a lattice.
pub fn at(cell: IVec2, seed: u32) -> f32 {
    unit(
        (cell.x as u32).wrapping_mul(73_856_093)
            ^ (cell.y as u32).wrapping_mul(19_349_663)
            ^ seed.wrapping_mul(83_492_791),
        0,
    )
}

/// Smooth noise from 0 to 1, with about one bump a unit.
pub fn smooth(point: Vec2, seed: u32) -> f32 {
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let eased = within * within * (3.0 - 2.0 * within);
    let row = |y: i32| at(cell + ivec2(0, y), seed) * (1.0 - eased.x) + at(cell + ivec2(1, y), seed) * eased.x;
    row(0) * (1.0 - eased.y) + row(1) * eased.y
}
