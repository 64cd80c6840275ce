//! Hills, trees and houses of voxels.

use overlight::prelude::*;

use crate::random;

/// Each plot of this many cells a side has a house, or trees.
const PLOT: i32 = 48;
const WALL_HEIGHT: i32 = 13;

pub struct Land {
    pub voxels: Voxels,
    /// The middle of each house's floor.
    pub rooms: Vec<Vec3>,
    /// Just outside each house's lamp.
    pub lamps: Vec<Vec3>,
}

struct Kinds {
    grass: [Voxel; 2],
    earth: Voxel,
    rock: Voxel,
    plaster: Voxel,
    timber: Voxel,
    boards: Voxel,
    tiles: Voxel,
    leaves: Voxel,
    glass: Voxel,
    lamp: Voxel,
}

impl Kinds {
    fn add(voxels: &mut Voxels) -> overlight::Result<Self> {
        let mut add = |kind: VoxelKind| voxels.add_kind(kind);
        let [earth, plain] = [
            |top| VoxelKind::new(Color::hex(0x86a04c)).color(Side::Top, Color::hex(top)),
            |all| VoxelKind::new(Color::hex(all)),
        ];
        Ok(Self {
            grass: [add(earth(0x7fb850))?, add(earth(0x93c45a))?],
            earth: add(plain(0x94683f))?,
            rock: add(plain(0x84858f))?,
            plaster: add(plain(0xeadfc4))?,
            timber: add(plain(0x6b452e))?,
            boards: add(plain(0xc0925a))?,
            tiles: add(plain(0xbf5440))?,
            leaves: add(plain(0x3f8f4c))?,
            glass: add(VoxelKind { specular: 0.6, ..VoxelKind::new(Color::hex(0x9fd8f0).faded(0.4)) })?,
            lamp: add(plain(0xffd680).glow(1.0))?,
        })
    }
}

impl Land {
    /// From the origin to `size`.
    pub fn build(size: IVec3) -> overlight::Result<Self> {
        let mut land = Self { voxels: Voxels::new(), rooms: Vec::new(), lamps: Vec::new() };
        let kinds = Kinds::add(&mut land.voxels)?;
        let hills = |at: Vec2| {
            let share = 0.75 * random::smooth(at / 70.0, 1) + 0.25 * random::smooth(at / 21.0, 2);
            8.0 + share * (size.z - 36) as f32
        };
        let has_house = |plot: IVec2| (plot.x + plot.y) % 2 == 0 && (plot * PLOT + PLOT).cmple(size.truncate()).all();
        let height_at = |cell: IVec2| {
            // The ground levels out towards a house.
            let (at, middle) = (cell.as_vec2(), (cell / PLOT * PLOT + PLOT / 2).as_vec2());
            let wildness = if has_house(cell / PLOT) { ((at - middle).abs().max_element() - 15.0) / 9.0 } else { 1.0 };
            (hills(middle) + (hills(at) - hills(middle)) * wildness.clamp(0.0, 1.0)) as i32
        };
        for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
            let (top, grass) =
                (height_at(cell), kinds.grass[usize::from(random::smooth(cell.as_vec2() / 9.0, 3) > 0.6)]);
            for (from, to, voxel) in [(0, top - 4, kinds.rock), (top - 4, top - 1, kinds.earth), (top - 1, top, grass)]
            {
                land.voxels.fill(cell.extend(from), (cell + 1).extend(to), voxel);
            }
        }
        for plot in (0..size.y / PLOT).flat_map(|y| (0..size.x / PLOT).map(move |x| ivec2(x, y))) {
            let middle = plot * PLOT + PLOT / 2;
            if has_house(plot) {
                land.house(&kinds, middle.extend(height_at(middle)));
                continue;
            }
            for tree in 0..3 {
                let cell =
                    middle + ((vec2(random::at(plot, tree), random::at(plot, tree + 8)) - 0.5) * 34.0).as_ivec2();
                let (foot, tall) = (cell.extend(height_at(cell) - 1), 12 + tree as i32 * 2);
                land.voxels.fill_sphere((foot + ivec3(1, 1, tall)).as_vec3(), 5.2 + tree as f32 * 0.7, kinds.leaves);
                land.voxels.fill(foot, foot + ivec3(2, 2, tall), kinds.timber);
            }
        }
        Ok(land)
    }

    fn house(&mut self, kinds: &Kinds, floor: IVec3) {
        let mut fill = |from: [i32; 3], to: [i32; 3], voxel| {
            self.voxels.fill(floor + IVec3::from(from), floor + IVec3::from(to), voxel)
        };
        fill([-14, -11, -1], [14, 11, 0], kinds.boards);
        fill([-14, -11, 0], [14, 11, WALL_HEIGHT], kinds.plaster);
        fill([-14, -11, WALL_HEIGHT - 1], [14, 11, WALL_HEIGHT], kinds.timber);
        for (x, y) in [(-14, -11), (12, -11), (-14, 9), (12, 9)] {
            fill([x, y, 0], [x + 2, y + 2, WALL_HEIGHT], kinds.timber);
        }
        fill([-14, -3, 4], [14, 3, 9], kinds.glass);
        fill([4, -11, 4], [9, 11, 9], kinds.glass);
        fill([-12, -9, 0], [12, 9, WALL_HEIGHT], Voxel::AIR);
        fill([-8, 0, 0], [-1, 11, 10], Voxel::AIR);
        fill([1, 11, 8], [2, 12, 10], kinds.lamp);
        // A table and a chest.
        fill([4, -7, 3], [10, -3, 4], kinds.timber);
        fill([6, -6, 0], [8, -4, 3], kinds.timber);
        fill([-11, -8, 0], [-6, -5, 3], kinds.tiles);
        for step in 0..7 {
            let (half, z) = (13 - 2 * step, WALL_HEIGHT + step);
            fill([-15, -half, z], [15, half, z + 1], kinds.tiles);
        }
        self.rooms.push(floor.as_vec3());
        self.lamps.push(floor.as_vec3() + vec3(1.5, 13.0, 9.0));
    }
}
