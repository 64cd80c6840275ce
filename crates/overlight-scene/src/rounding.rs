//! Rounding to whole numbers by casts. `f32::floor` and `f32::ceil` are library calls on the baseline x86-64.

/// Rounds down.
#[inline]
pub fn floor(number: f32) -> i32 {
    let whole = number as i32;
    whole.saturating_sub(i32::from(whole as f32 > number))
}

/// Rounds up.
#[inline]
pub fn ceil(number: f32) -> i32 {
    floor(-number).saturating_neg()
}
