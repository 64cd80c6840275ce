//! The land and the water under it.

use std::f32::consts::TAU;

use overlight::prelude::*;

use super::paint::{DIRT, GRASS, STONE, WATER};
use crate::random;

/// How far a point is outside each kind of land, in texels. Negative is inside.
#[derive(Clone, Copy)]
pub struct Distances {
    pub river: f32,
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

/// The land's colour at a texel. The river is a hole, through which the water shows.
pub fn land(texel: IVec2, distances: Distances) -> Color {
    let at = texel.as_vec2();
    let (grain, ragged) = (random::at(texel, 0), 4.0 * random::smooth(at / 5.0, 1) - 2.0);
    let (river, path) = (distances.river + ragged * 0.6, distances.path.min(distances.square - 5.0) + ragged);
    match () {
        () if river < -9.0 => Color::CLEAR,
        () if river < -1.2 => WATER.shade(3).faded(if river < -4.5 { 0.22 } else { 0.5 }),
        () if river < 0.0 => WATER.shade(4),
        () if river < 4.5 => DIRT.at(0.6 + river * 0.7 + grain * 0.6),
        () if distances.square + 2.0 * ragged < 0.0 => cobble(at),
        () if path < 0.0 => {
            let pebble = random::at(texel / 2, 7);
            let speck = f32::from(pebble > 0.985) - f32::from(pebble < 0.02);
            DIRT.at(2.1 + 1.1 * random::smooth(at / vec2(13.0, 8.0), 4) + 0.25 * grain + speck - f32::from(path > -1.3))
        }
        () if path < 1.2 || river < 5.7 => GRASS.shade(1),
        () => {
            let meadow =
                0.65 * random::smooth(at / vec2(70.0, 48.0), 2) + 0.35 * random::smooth(at / vec2(17.0, 11.0), 3);
            let blade = random::at(ivec2(texel.x, (texel.y + texel.x % 2) / 2), 6);
            GRASS.at(1.55 + 1.45 * meadow + 0.3 * (blade - 0.5) + f32::from(blade > 0.988) - f32::from(blade < 0.014))
        }
    }
}

/// One frame of a 16 px tile of water. `phase` runs from 0 to 1.
pub fn water(variant: u32, phase: f32) -> Image {
    let crests = [0, 1].map(|crest| {
        let (id, area) = (variant * 2 + crest, Rect::new(4.0, 1.0 + 8.0 * crest as f32, 8.0, 5.0));
        (random::point(id, 0, area).floor(), ((phase + random::unit(id, 2)) * TAU).sin())
    });
    Image::from_fn(16, 16, |x, y| {
        let on_crest = |&(middle, swell): &(Vec2, f32)| {
            let offset = uvec2(x, y).as_vec2() - middle;
            (offset.x.abs() < 3.6 * swell && offset.y == f32::from(offset.x.abs() > 1.5))
                .then(|| WATER.shade(if swell > 0.9 { 3 } else { 2 }))
        };
        crests.iter().find_map(on_crest).unwrap_or(WATER.shade(1))
    })
}
