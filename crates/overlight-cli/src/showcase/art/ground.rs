//! The land, the bed of the water, and what marks them.

use std::f32::consts::TAU;

use overlight::prelude::*;

use super::paint::{DIRT, GRASS, STONE};
use crate::random;

/// How far a point is outside each kind of land, in texels. Negative is inside.
#[derive(Clone, Copy)]
pub struct Distances {
    pub water: f32,
    pub path: f32,
    pub square: f32,
}

fn cobble(at: Vec2) -> Color {
    let (scaled, mut nearest) = (at / vec2(7.0, 5.5), [(f32::MAX, IVec2::ZERO, Vec2::ZERO); 2]);
    for cell in (0..9).map(|i| scaled.floor().as_ivec2() + ivec2(i % 3 - 1, i / 3 - 1)) {
        let offset = scaled - cell.as_vec2() - 0.2 - 0.6 * vec2(random::at(cell, 1), random::at(cell, 2));
        nearest[1] = if offset.length() < nearest[1].0 { (offset.length(), cell, offset) } else { nearest[1] };
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    let [(distance, stone, offset), (next_distance, ..)] = nearest;
    if next_distance - distance < 0.16 {
        DIRT.shade(1)
    } else {
        STONE.at(2.3 + random::at(stone, 3) - offset.y).mix(DIRT.shade(3), 0.3)
    }
}

/// The land's colour at a texel. The water is a hole, through which its bed shows.
pub fn land(texel: IVec2, distances: Distances) -> Color {
    let at = texel.as_vec2();
    let (grain, ragged) = (random::at(texel, 0), 4.0 * random::smooth(at / 5.0, 1) - 2.0);
    let (shore, path) = (distances.water + ragged * 0.6, distances.path.min(distances.square - 5.0) + ragged);
    match () {
        () if shore < 0.0 => Color::CLEAR,
        () if shore < 4.5 => DIRT.at(0.6 + shore * 0.7 + grain * 0.6),
        () if distances.square + 2.0 * ragged < 0.0 => cobble(at),
        () if path < 0.0 => {
            let pebble = random::at(texel / 2, 7);
            let speck = f32::from(pebble > 0.985) - f32::from(pebble < 0.02);
            DIRT.at(2.1 + 1.1 * random::smooth(at / vec2(13.0, 8.0), 4) + 0.25 * grain + speck - f32::from(path > -1.3))
        }
        () if path < 1.2 || shore < 5.7 => GRASS.shade(1),
        () => {
            let meadow =
                0.65 * random::smooth(at / vec2(70.0, 48.0), 2) + 0.35 * random::smooth(at / vec2(17.0, 11.0), 3);
            let blade = random::at(ivec2(texel.x, (texel.y + texel.x % 2) / 2), 6);
            GRASS.at(1.55 + 1.45 * meadow + 0.3 * (blade - 0.5) + f32::from(blade > 0.988) - f32::from(blade < 0.014))
        }
    }
}

/// Sand and pebbles, at a texel under the water.
pub fn bed(texel: IVec2) -> Color {
    let at = texel.as_vec2();
    match random::smooth(at / vec2(15.0, 9.0), 5) {
        0.68.. => cobble(at * 1.3),
        ..0.2 => GRASS.at(0.6 + random::at(texel, 0)),
        sand => DIRT.at(1.6 + 2.0 * sand + 0.4 * random::at(texel, 0)),
    }
}

pub fn splash(seed: u32) -> Image {
    Image::from_fn(10, 8, |x, y| {
        let (texel, offset) = (uvec2(x, y).as_ivec2(), (uvec2(x, y).as_vec2() - vec2(4.5, 3.5)) / vec2(5.0, 4.0));
        match offset.length() + 0.7 * random::smooth(texel.as_vec2() / 2.0, seed) {
            ..0.62 => Color::hex(0x7c1220),
            ..0.8 => Color::hex(0x9c1c26),
            _ if random::at(texel, seed) > 0.95 => Color::hex(0x9c1c26),
            _ => Color::CLEAR,
        }
    })
}

pub fn spell_circle() -> Image {
    Image::from_fn(48, 32, |x, y| {
        let offset = (uvec2(x, y).as_vec2() - vec2(23.5, 15.5)) / vec2(23.0, 15.0);
        let is_on_ring = [0.95, 0.72].iter().any(|ring| (offset.length() - ring).abs() < 0.032);
        let is_on_star = (0..5_u8)
            .any(|side| (offset.dot(Vec2::from_angle((f32::from(side) + 1.25) * TAU / 5.0)) - 0.22).abs() < 0.028);
        let is_rune = (offset.length() - 0.835).abs() < 0.045 && (offset.to_angle() * 11.0).sin() > 0.5;
        if is_on_ring || is_rune || is_on_star && offset.length() < 0.72 {
            Color::hex(0x9ff0e6).faded(0.85)
        } else {
            Color::CLEAR
        }
    })
}
