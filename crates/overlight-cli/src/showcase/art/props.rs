//! Small things that stand about the village.

use overlight::prelude::*;

use super::{
    buildings::masonry,
    paint::{CLAY, INK, STONE, STRAW, Sheet, WATER, WOOD},
};

/// One 16 px tile of a picket fence.
pub fn fence() -> Image {
    let mut sheet = Sheet::new(16, 20);
    for y in [7, 14] {
        sheet.area([0, y, 16, 2], |at| Some(WOOD.shade(2 - at.y as usize)));
    }
    for x in [2, 10] {
        sheet.area([x, 1, 4, 18], |at| {
            (at.y > 0 || (1..3).contains(&at.x)).then(|| WOOD.at(3.9 - 0.5 * at.x as f32 - 0.05 * at.y as f32))
        });
    }
    sheet.outlined(WOOD.shade(0)).0
}

pub fn barrel() -> Image {
    let mut sheet = Sheet::new(20, 25);
    sheet.area([3, 4, 12, 13], |at| {
        let brightness = 3.2 - 0.2 * at.x as f32;
        Some(if at.y == 4 || at.y == 10 {
            STONE.at(brightness - 0.5)
        } else {
            WOOD.at(brightness - f32::from(at.x % 3 == 2))
        })
    });
    sheet.ellipse(vec2(9.0, 4.0), vec2(6.0, 3.0), |offset, _| WOOD.shade(if offset.length() > 0.7 { 4 } else { 2 }));
    sheet.outlined(INK).shadowed(vec2(11.0, 16.5), vec2(8.0, 3.0)).0
}

pub fn well() -> Image {
    let mut sheet = Sheet::new(40, 52);
    sheet.ellipse(vec2(20.0, 38.0), vec2(12.0, 6.0), |offset, at| masonry(at, ivec2(6, 4), STONE, 2.0 - offset.x));
    sheet.area([8, 31, 24, 7], |at| Some(masonry(at + ivec2(8, 31), ivec2(6, 4), STONE, 3.0 - at.x as f32 / 12.0)));
    sheet.ellipse(vec2(20.0, 31.0), vec2(12.0, 6.0), |offset, _| {
        if offset.length() > 0.68 { STONE.shade(4) } else { WATER.at(0.6 + offset.y * 1.5) }
    });
    for x in [9, 29] {
        sheet.area([x, 12, 2, 20], |at| Some(WOOD.shade(3 - at.x as usize)));
    }
    sheet.rect([11, 18, 18, 2], WOOD.shade(2));
    sheet.rect([20, 18, 1, 11], STRAW.shade(2));
    sheet.area([5, 2, 30, 12], |at| {
        (at.x.min(29 - at.x) >= (11 - at.y) / 3).then(|| masonry(at, ivec2(5, 4), CLAY, 2.8))
    });
    sheet.outlined(INK).shadowed(vec2(23.0, 42.0), vec2(15.0, 6.0)).0
}

pub fn lamp() -> Image {
    let mut sheet = Sheet::new(14, 44);
    sheet.area([6, 10, 2, 26], |at| Some(STONE.shade(1 - at.x as usize)));
    sheet.rect([5, 33, 4, 3], STONE.shade(1));
    sheet.area([4, 4, 6, 6], |at| Some(STRAW.shade(if (1..5).contains(&at.x) && at.y > 0 { 4 } else { 3 })));
    sheet.rect([3, 3, 8, 1], STONE.shade(0));
    sheet.rect([5, 1, 4, 2], STONE.shade(1));
    sheet.outlined(INK).shadowed(vec2(8.5, 36.0), vec2(5.0, 2.0)).0
}

/// A coin that has turned by an angle.
pub fn coin(radians: f32) -> Image {
    let mut sheet = Sheet::new(10, 10);
    let radii = vec2((4.0 * radians.cos().abs()).max(1.0), 4.0);
    sheet.ellipse(Vec2::splat(5.0), radii, |offset, _| {
        STRAW.at(if offset.length() > 0.62 { 3.2 - offset.x - offset.y } else { 3.0 + offset.x })
    });
    sheet.outlined(WOOD.shade(0)).0
}

/// A ring of stones around logs.
pub fn hearth() -> Image {
    let mut sheet = Sheet::new(22, 14);
    sheet.ellipse(vec2(11.0, 7.0), vec2(8.0, 4.5), |_, _| INK);
    sheet.area([6, 6, 10, 3], |at| Some(WOOD.shade(2 - at.y as usize)));
    for stone in 0..9 {
        let middle = vec2(11.0, 7.0) + Vec2::from_angle(stone as f32 * 0.7) * vec2(8.0, 4.2);
        sheet.ellipse(middle, vec2(2.0, 1.7), |offset, _| STONE.at(2.4 - 1.4 * offset.y));
    }
    sheet.outlined(INK).0
}
