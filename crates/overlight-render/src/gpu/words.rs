//! Values as the GPU takes them.

use overlight_scene::Color;

/// For `unpack4x8unorm`.
#[inline]
pub fn word_of(color: Color) -> u32 {
    u32::from_le_bytes(color.to_array())
}

#[inline]
pub fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}

pub fn premultiplied(color: Color) -> glam::DVec4 {
    glam::DVec4::from(color.premultiplied().map(f64::from)) / 255.0
}
