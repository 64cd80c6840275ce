//! Trees and what grows under them. Each stands on the point [`FOOT`] above its bottom edge.

use overlight::prelude::*;

use super::paint::{AUTUMN, GRASS, LEAF, PINE, PLASTER, Ramp, STONE, STRAW, Sheet, WOOD, roundness};
use crate::random;

/// The texels under the foot, which hold the painted shadow.
pub const FOOT: f32 = 8.0;

/// Clumps of leaves that together are shaded as one ball.
fn crown(sheet: &mut Sheet, middle: Vec2, radii: Vec2, leaves: Ramp, seed: u32) {
    let count = (radii.x * radii.y / 7.0) as u32;
    let mut clumps: Vec<_> = (0..count)
        .map(|i| Vec2::from_angle(i as f32 * 2.4 + seed as f32) * ((i as f32 + 0.5) / count as f32).sqrt())
        .collect();
    clumps.sort_by(|a, b| b.y.total_cmp(&a.y));
    for (i, clump) in (seed * 256..).zip(clumps) {
        let radius = 3.6 + 2.2 * random::unit(i, 0);
        let center = middle + clump * (radii - 4.0) + (vec2(random::unit(i, 1), random::unit(i, 2)) - 0.5) * 2.5;
        sheet.ellipse(center, vec2(radius, radius * 0.85), |offset, at| {
            leaves
                .at(1.15 + 1.55 * roundness(clump * 0.9) + 1.0 * roundness(offset) + 0.5 * (random::at(at, seed) - 0.5))
        });
    }
}

fn trunk(sheet: &mut Sheet, middle: i32, top: i32, foot: i32, half_width: i32) {
    sheet.area([middle - half_width - 3, top, 2 * half_width + 6, foot - top], |at| {
        let (across, to_foot) = (at.x - half_width - 3, foot - top - at.y);
        let half = half_width + (4 - to_foot).max(0) * 2 / 3;
        let bark = random::at(ivec2(at.x, at.y / 4), 3) - 0.5;
        (-half..half)
            .contains(&across)
            .then(|| WOOD.at(1.5 - across as f32 / half as f32 + bark - f32::from(to_foot > 10)))
    });
}

pub fn oak(seed: u32) -> Image {
    let mut sheet = Sheet::new(60, 74);
    let leaves = if seed % 4 == 3 { AUTUMN } else { LEAF };
    trunk(&mut sheet, 30, 40, 66, 3);
    crown(&mut sheet, vec2(30.0, 28.0), vec2(22.0 + 3.0 * random::unit(seed, 0), 23.0), leaves, seed);
    sheet.outlined(leaves.shade(0)).shadowed(vec2(33.0, 65.0), vec2(21.0, 8.0)).0
}

pub fn pine(seed: u32) -> Image {
    let mut sheet = Sheet::new(44, 76);
    trunk(&mut sheet, 22, 52, 68, 2);
    for tier in (0..5).rev() {
        let (top, height, reach) = (2 + tier * 9, 13 + tier * 2, 6.5 + 3.3 * tier as f32);
        sheet.area([0, top, 44, height], |at| {
            let (across, down) = ((at.x as f32 - 21.5) / reach, (at.y as f32 + 1.0) / height as f32);
            let fringe = 0.2 * across * across + 0.2 * random::at(ivec2(at.x / 2, tier), seed);
            let needles = random::at(ivec2(at.x, (at.y + (at.x - 22).abs()) / 3), seed) - 0.5;
            (across.abs() <= down * 1.15 && down < 1.05 - fringe)
                .then(|| PINE.at(0.4 + 2.4 * down - 1.3 * across + needles))
        });
    }
    sheet.outlined(PINE.shade(0)).shadowed(vec2(25.0, 67.0), vec2(16.0, 6.5)).0
}

pub fn bush(seed: u32) -> Image {
    let mut sheet = Sheet::new(30, 28);
    crown(&mut sheet, vec2(15.0, 12.0), vec2(10.0, 7.5), LEAF, seed + 40);
    for berry in (0..5).filter(|_| seed.is_multiple_of(2)) {
        let at = random::point(seed * 8 + berry, 0, Rect::new(8.0, 7.0, 13.0, 9.0)).as_ivec2();
        sheet.rect([at.x, at.y, 2, 2], AUTUMN.shade(2));
        sheet.dot(at.x, at.y, AUTUMN.shade(4));
    }
    sheet.outlined(LEAF.shade(0)).shadowed(vec2(17.0, 19.0), vec2(12.0, 4.5)).0
}

pub fn rock(seed: u32) -> Image {
    let mut sheet = Sheet::new(24, 22);
    for (middle, radii) in [(vec2(10.0, 9.5), vec2(6.5, 5.5)), (vec2(16.0, 12.0), vec2(4.0, 3.0))] {
        sheet.ellipse(middle, radii, |offset, at| {
            STONE.at(1.6 + 1.8 * roundness(offset) + random::at(at / 3, seed) - 0.5)
        });
    }
    sheet.outlined(STONE.shade(0)).shadowed(vec2(13.0, 14.0), vec2(10.0, 3.5)).0
}

/// Blades, with blossoms on some.
pub fn tuft(seed: u32) -> Image {
    let mut sheet = Sheet::new(16, 18);
    let blossom =
        [None, None, Some(PLASTER.shade(4)), Some(STRAW.shade(3)), Some(Color::hex(0xd672b4))][seed as usize % 5];
    for blade in 0..5 {
        let (height, spread) = (4 + (4.0 * random::unit(seed * 8 + blade, 0)) as i32, blade as f32 - 2.0);
        let x_at = |up: i32| (8.0 + 1.3 * spread + 0.9 * spread * (up as f32 / 7.0).powi(2)) as i32;
        (0..height).for_each(|up| sheet.dot(x_at(up), 9 - up, GRASS.at(0.3 + 3.8 * up as f32 / height as f32)));
        if let Some(color) = blossom.filter(|_| blade % 2 == 0) {
            sheet.rect([x_at(height), 9 - height, 2, 2], color);
        }
    }
    sheet.0
}

/// Grass that comes up to the waist, with seeds on some.
pub fn reeds(seed: u32) -> Image {
    let mut sheet = Sheet::new(14, 17 + FOOT as i32);
    for blade in 0..4 {
        let (height, spread) = (10 + (6.0 * random::unit(seed * 8 + blade, 1)) as i32, blade as f32 - 1.5);
        let x_at = |up: i32| (7.0 + 1.6 * spread + 1.8 * spread * (up as f32 / 15.0).powi(2)) as i32;
        for up in 0..height {
            let shade = 4.0 * up as f32 / height as f32 - 0.6 + random::unit(seed * 8 + blade, 2) * 0.7;
            sheet.rect([x_at(up), 16 - up, 1 + i32::from(up < height / 2), 1], GRASS.at(shade));
        }
        if (seed + blade).is_multiple_of(7) {
            sheet.rect([x_at(height), 15 - height, 1, 3], STRAW.shade(3));
        }
    }
    sheet.0
}
