//! Houses, the wall and the bridge.

use overlight::prelude::*;

use super::paint::{AUTUMN, CLAY, INK, LEAF, PLASTER, Ramp, SHADOW, SLATE, STONE, STRAW, Sheet, WOOD};
use crate::random;

/// The texels on each side of a house that hold its eaves and its painted shadow.
const SURROUND: i32 = 10;
pub const WALL_HEIGHT: i32 = 34;
pub const HOUSE_DEPTH: i32 = 36;
const RIDGE: i32 = 16;

/// Courses of blocks, each with its own shade, a bright top edge and dark joints.
pub fn masonry(at: IVec2, block: IVec2, ramp: Ramp, brightness: f32) -> Color {
    let shifted = ivec2(at.x + at.y / block.y % 2 * block.x / 2, at.y);
    let (which, within) = (shifted / block, shifted % block);
    let relief = match (within.x, within.y) {
        (_, y) if y == block.y - 1 => -1.2,
        (0, _) => -0.8,
        (_, 0) => 0.6,
        _ => 0.0,
    };
    ramp.at(brightness + relief + 0.9 * (random::at(which, 5) - 0.5))
}

fn window(sheet: &mut Sheet, x: i32, y: i32) {
    sheet.rect([x - 1, y - 1, 11, 12], WOOD.shade(0));
    sheet.area([x, y, 9, 10], |at| {
        Some(if at.x == 4 || at.y == 4 { WOOD.shade(1) } else { STRAW.at(4.2 - 0.16 * (at.x + at.y) as f32 * 0.6) })
    });
    sheet.rect([x - 2, y + 11, 13, 2], WOOD.shade(2));
    sheet.area([x - 1, y + 9, 11, 2], |at| {
        Some(if random::at(at + x, 9) > 0.6 { AUTUMN.shade(2) } else { LEAF.shade(2 + at.x as usize % 2) })
    });
}

fn door(sheet: &mut Sheet, x: i32, foot: i32) {
    sheet.area([x - 8, foot - 23, 16, 23], |at| {
        let from_arch = vec2(at.x as f32 - 7.5, (7 - at.y).max(0) as f32).length();
        (from_arch < 8.0).then(|| {
            if from_arch > 6.2 {
                STONE.shade(3)
            } else {
                WOOD.at(2.2 - f32::from(at.x % 3 == 1) - f32::from(at.y < 5 || at.y % 9 == 8))
            }
        })
    });
    sheet.rect([x + 3, foot - 11, 2, 2], STRAW.shade(3));
}

/// A timbered house seen from the south. Its front wall stands on the image's bottom edge.
pub fn house(width: i32, seed: u32) -> Image {
    let roof = [CLAY, SLATE, STRAW][seed as usize % 3];
    let (foot, left) = (WALL_HEIGHT + HOUSE_DEPTH + RIDGE, SURROUND);
    let (eaves, mut sheet) = (foot - WALL_HEIGHT, Sheet::new(width + 2 * SURROUND, foot));

    sheet.area([left, eaves, width, WALL_HEIGHT], |at| {
        let under_eaves = f32::from(at.y < 5) + f32::from(at.y < 3);
        let is_beam = at.x < 3 || at.x >= width - 3 || (at.x + 1) % (width / 3) < 2 || at.y == WALL_HEIGHT - 9;
        Some(match at.y {
            y if y >= WALL_HEIGHT - 8 => masonry(at - ivec2(0, WALL_HEIGHT - 8), ivec2(7, 4), STONE, 2.2),
            _ if is_beam => WOOD.at(1.8 - under_eaves * 0.7),
            _ => PLASTER.at(3.2 - under_eaves + 0.9 * (random::smooth(at.as_vec2() / 4.0, seed) - 0.5)),
        })
    });
    door(&mut sheet, left + width / 2, foot);
    for x in [width / 6 - 3, width * 5 / 6 - 6] {
        window(&mut sheet, left + x, eaves + 9);
    }

    // A hipped roof: the near slope, the two ends, and a glimpse of the far slope.
    let (span, top, ridge) = (width + 8, 8, 20);
    sheet.area([left - 4, top, span, eaves + 2 - top], |at| {
        let (from_side, y) = (at.x.min(span - 1 - at.x) as f32, at.y + top);
        let hip = 15.0 * (eaves + 2 - y) as f32 / (eaves + 2 - ridge) as f32;
        let is_left = at.x < span / 2;
        if y < ridge && from_side < 15.0 - 1.2 * (y - top + 4) as f32 + 4.0 {
            return None;
        }
        Some(match () {
            () if (y - ridge).abs() <= 1 && from_side >= 15.0 => roof.shade(if y > ridge { 1 } else { 4 }),
            () if y > ridge && (from_side - hip).abs() < 1.0 => roof.shade(if is_left { 4 } else { 2 }),
            () if from_side < hip.min(15.0) => {
                masonry(ivec2(at.y, from_side as i32), ivec2(6, 3), roof, if is_left { 3.0 } else { 1.1 })
            }
            () if y < ridge => masonry(at, ivec2(6, 3), roof, 1.6),
            () => masonry(at, ivec2(6, 5), roof, 2.9 - 0.03 * (y - ridge) as f32),
        })
    });
    let chimney = left + width * 2 / 3;
    sheet.area([chimney, 5, 9, 22], |at| Some(masonry(at, ivec2(5, 3), STONE, 2.8 - 0.2 * at.x as f32)));
    sheet.rect([chimney - 1, 1, 11, 5], STONE.shade(3));
    sheet.rect([chimney + 1, 2, 7, 2], INK);

    let mut sheet = sheet.outlined(INK);
    let painted = Sheet(sheet.0.clone());
    let corner = ivec2(left + width, foot - HOUSE_DEPTH);
    sheet.area([corner.x, corner.y, SURROUND, HOUSE_DEPTH], |at| {
        (painted.get(corner + at).a == 0 && at.x < HOUSE_DEPTH - at.y).then_some(SHADOW)
    });
    sheet.0
}

pub const RUIN_DEPTH: i32 = 8;
pub const RUIN_HEIGHT: i32 = 30;

/// A stretch of old wall with arched openings.
pub fn ruin(width: i32) -> Image {
    let mut sheet = Sheet::new(width + 2, RUIN_HEIGHT + RUIN_DEPTH + 1);
    sheet.area([1, 1, width, RUIN_DEPTH + RUIN_HEIGHT], |at| {
        let from_arch = vec2((at.x % 32) as f32 - 15.5, (21 - at.y).max(0) as f32).length();
        let is_open = from_arch < 6.0 && at.y < 31;
        let moss = random::smooth(at.as_vec2() / 7.0, 2) + 0.25 * random::at(at, 1) + 0.004 * (at.y - 18).abs() as f32;
        (!is_open).then(|| match () {
            () if moss > 0.9 => LEAF.at(1.6 + 2.0 * random::at(at / 2, 4)),
            () if at.y < RUIN_DEPTH => masonry(at, ivec2(11, 4), STONE, 3.4),
            () if from_arch < 8.0 && at.y < 33 => STONE.shade(3),
            () => masonry(at - ivec2(0, RUIN_DEPTH), ivec2(9, 5), STONE, 2.0),
        })
    });
    sheet.outlined(INK).0
}

/// Planks that run north to south.
pub fn deck(size: IVec2, brightness: f32) -> Image {
    let plank = |x: u32, y: u32| {
        let at = uvec2(x, y).as_ivec2();
        let is_nail = at.x % 6 == 2 && (at.y == 2 || at.y == size.y - 5);
        let relief = if at.x % 6 == 5 || is_nail || at.y >= size.y - 2 {
            -1.5
        } else {
            0.7 * random::at(ivec2(at.x, at.y / 7), 1) - 0.35
        };
        WOOD.at(brightness + relief + random::at(ivec2(at.x / 6, 0), 8) - 0.5)
    };
    Image::from_fn(size.x as u32, size.y as u32, plank)
}

/// A rail on posts, which go on down for `legs` texels.
pub fn railing(width: i32, legs: i32) -> Image {
    let mut sheet = Sheet::new(width + 2, 13 + legs);
    sheet.area([1, 3, width, 2], |at| Some(WOOD.shade(4 - at.y as usize)));
    for post in 0..4 {
        sheet.area([1 + post * (width - 3) / 3, 1, 3, 11 + legs], |at| {
            Some(WOOD.at(3.2 - at.x as f32 * 0.8 - f32::from(at.y > 11)))
        });
    }
    sheet.outlined(WOOD.shade(0)).0
}
