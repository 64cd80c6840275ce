//! Rounding to whole numbers by casts. `f32::floor` and `f32::ceil` are library calls on the baseline x86-64.

use glam::{IVec2, Vec2, ivec2};

/// Rounds down.
#[inline]
pub fn floor(number: f32) -> i32 {
    let whole = number as i32;
    whole.saturating_sub(i32::from(whole as f32 > number))
}

/// The square of the unit grid that holds a point.
#[inline]
pub fn square_at(point: Vec2) -> IVec2 {
    ivec2(floor(point.x), floor(point.y))
}

/// Rounds up.
#[inline]
pub fn ceil(number: f32) -> i32 {
    floor(-number).saturating_neg()
}
