//! Smooth, seeded noise. Shaders get the same numbers from `overlight::noise`.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};

/// The noise repeats after this many units, which lets a shader be handed small numbers for any place.
pub const PERIOD: f32 = 1024.0;

/// 32 well-mixed bits for a point of a lattice.
pub fn hash(cell: IVec2, seed: u32) -> u32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9e37_79b1)
        ^ (cell.y as u32).wrapping_mul(0x85eb_ca6b)
        ^ seed.wrapping_mul(0xc2b2_ae35);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297a_2d39);
    bits ^ bits >> 15
}

/// Two numbers from -1 to 1.
pub(crate) fn pair_of(bits: u32) -> Vec2 {
    vec2((bits & 0xffff) as f32, (bits >> 16) as f32) / 32767.5 - 1.0
}

/// Perlin noise, with about one bump a unit: its slopes along x and y, and as z its value from about -1 to 1.
pub fn perlin(point: Vec2, seed: u32) -> Vec3 {
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let [a, b, c, d] = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)].map(|corner| {
        let gradient = pair_of(hash(cell.wrapping_add(corner) & (PERIOD as i32 - 1), seed));
        gradient.extend(gradient.dot(within - corner.as_vec2()))
    });
    let eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let easing = 30.0 * within * within * (within - 1.0) * (within - 1.0);
    let (top, bottom) = (a.lerp(b, eased.x), c.lerp(d, eased.x));
    let rises = vec2((b - a).lerp(d - c, eased.y).z, bottom.z - top.z);
    1.5 * (top.lerp(bottom, eased.y) + (easing * rises).extend(0.0))
}

/// [`perlin`] summed over up to 8 octaves, each twice as fine and half as strong as the last.
pub fn fractal(point: Vec2, octaves: u32, seed: u32) -> Vec3 {
    let layer = |octave: u32| {
        let scale = (1 << octave) as f32;
        perlin(point * scale + 0.375 * octave as f32, seed.wrapping_add(octave)) / Vec3::ONE.with_z(scale)
    };
    (0..octaves.min(8)).map(layer).sum()
}

/// A flow along the contours of [`fractal`], which neither gathers nor spreads.
pub fn curl(point: Vec2, octaves: u32, seed: u32) -> Vec2 {
    fractal(point, octaves, seed).truncate().perp()
}
