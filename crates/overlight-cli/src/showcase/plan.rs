//! Where things are in the village.

use overlight::prelude::*;

use super::art::ground::Distances;

pub const CELLS: IVec2 = ivec2(60, 40);
pub const BOUNDS: Rect = Rect::new(0.0, 0.0, CELLS.x as f32 * 16.0, CELLS.y as f32 * 16.0);
pub const SQUARE: Vec2 = vec2(400.0, 330.0);
pub const START: Vec2 = vec2(494.0, 246.0);
pub const CAMP: Vec2 = vec2(436.0, 326.0);

/// The middle of each house's front wall, and its width.
pub const HOUSES: [(Vec2, i32); 5] = [
    (vec2(296.0, 268.0), 78),
    (vec2(404.0, 250.0), 90),
    (vec2(520.0, 312.0), 72),
    (vec2(290.0, 440.0), 72),
    (vec2(770.0, 290.0), 78),
];
/// The middle of the old wall's front, and its width.
pub const RUIN: (Vec2, i32) = (vec2(516.0, 440.0), 96);
/// Each fence's first cell, and its length.
pub const FENCES: [(IVec2, i32); 3] = [(ivec2(21, 26), 3), (ivec2(26, 26), 3), (ivec2(44, 25), 7)];
pub const LAMPS: [Vec2; 5] =
    [vec2(344.0, 300.0), vec2(452.0, 372.0), vec2(578.0, 340.0), vec2(712.0, 378.0), vec2(236.0, 352.0)];
pub const BARRELS: [Vec2; 4] = [vec2(459.0, 254.0), vec2(471.0, 259.0), vec2(247.0, 270.0), vec2(336.0, 442.0)];
pub const OAKS: [Vec2; 7] = [
    vec2(212.0, 310.0),
    vec2(572.0, 262.0),
    vec2(352.0, 392.0),
    vec2(700.0, 318.0),
    vec2(588.0, 482.0),
    vec2(444.0, 488.0),
    vec2(500.0, 214.0),
];

pub const POND: Vec2 = vec2(530.0, 520.0);
pub const POND_RADII: Vec2 = vec2(76.0, 36.0);
pub const CIRCLE: Vec2 = vec2(540.0, 378.0);

pub const BRIDGE: Rect = Rect::new(604.0, 344.0, 84.0, 28.0);
pub const BRIDGE_HEIGHT: f32 = 12.0;
pub const STEP_WIDTH: f32 = 6.0;
pub const STEPS: u8 = 3;

const PATHS: [&[Vec2]; 6] = [
    &[vec2(-20.0, 390.0), vec2(140.0, 372.0), vec2(250.0, 334.0), SQUARE, vec2(500.0, 352.0), vec2(590.0, 358.0)],
    &[vec2(700.0, 358.0), vec2(790.0, 350.0), vec2(980.0, 400.0)],
    &[vec2(404.0, 254.0), SQUARE, vec2(400.0, 440.0), vec2(370.0, 530.0), vec2(400.0, 660.0)],
    &[vec2(296.0, 272.0), vec2(306.0, 330.0)],
    &[vec2(520.0, 316.0), vec2(516.0, 350.0)],
    &[vec2(770.0, 294.0), vec2(776.0, 350.0)],
];

/// Where the middle of the river is at a y.
pub fn river_x(y: f32) -> f32 {
    let along = y - BRIDGE.center().y;
    BRIDGE.center().x + 26.0 * (1.0 - (along / 70.0).cos()) * (along / 110.0).sin() + 0.0003 * along * along
}

pub fn to_pond(at: Vec2) -> f32 {
    (((at - POND) / POND_RADII).length() - 1.0) * POND_RADII.y + 7.0 * overlight::noise::perlin(at / 44.0, 3).z
}

pub fn distances(at: Vec2) -> Distances {
    let to_stretch = |ends: &[Vec2]| {
        let along = ends[1] - ends[0];
        at.distance_squared(ends[0] + along * ((at - ends[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    Distances {
        water: ((at.x - river_x(at.y)).abs() - 27.0).min(to_pond(at)),
        path: PATHS.iter().flat_map(|path| path.windows(2)).map(to_stretch).fold(f32::MAX, f32::min).sqrt() - 11.0,
        square: ((at - SQUARE) * vec2(1.0, 1.35)).length() - 58.0,
    }
}

/// How high a walker's feet are: on the bridge, on its steps, or on the ground.
pub fn height_at(at: Vec2) -> f32 {
    let steps_down = (((at.x - BRIDGE.center().x).abs() - BRIDGE.size().x / 2.0) / STEP_WIDTH).ceil().max(0.0);
    let is_in_line = (BRIDGE.min.y..BRIDGE.max.y).contains(&at.y);
    if is_in_line { BRIDGE_HEIGHT * (1.0 - steps_down / f32::from(STEPS + 1)).max(0.0) } else { 0.0 }
}
