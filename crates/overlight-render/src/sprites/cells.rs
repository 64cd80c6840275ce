//! Finds the sprites near an area without looking at the rest.

use glam::{IVec2, Vec2, ivec2};
use overlight_scene::Rect;
use rustc_hash::FxHashMap;

/// In picture space. A sprite that reaches further than this from its position stays loose.
pub const CELL: f32 = 256.0;

/// Still sprites are filed in cells. Those that move are loose, since filing them again costs more than testing them.
#[derive(Clone, Copy, Default, PartialEq)]
enum Home {
    #[default]
    None,
    Loose,
    Cell(IVec2),
}

#[derive(Default)]
pub struct Cells {
    cells: FxHashMap<IVec2, Vec<u32>>,
    loose: Vec<u32>,
    /// For each sprite, its home and its index there.
    seats: Vec<(Home, u32)>,
    /// The longest reach of any sprite that was ever filed.
    reach: f32,
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

impl Cells {
    pub fn file(&mut self, sprite: u32, at: Vec2, reach: f32) {
        self.reach = self.reach.max(reach);
        self.move_to(sprite, Home::Cell(cell_of(at)));
    }

    pub fn loosen(&mut self, sprite: u32) {
        self.move_to(sprite, Home::Loose);
    }

    pub fn remove(&mut self, sprite: u32) {
        self.move_to(sprite, Home::None);
    }

    pub fn loose(&self) -> &[u32] {
        &self.loose
    }

    /// All sprites that may show in the area, and some more.
    pub fn near(&self, area: Rect) -> impl Iterator<Item = u32> {
        let area = area.grown(self.reach);
        let (min, max) = (cell_of(area.min), cell_of(area.max));
        let cells: Vec<_> = if (area.size() / CELL + 2.0).element_product() > self.cells.len() as f32 {
            self.cells
                .iter()
                .filter(|(cell, _)| cell.cmpge(min).all() && cell.cmple(max).all())
                .map(|(_, sprites)| sprites)
                .collect()
        } else {
            (min.y..=max.y).flat_map(|y| (min.x..=max.x).filter_map(move |x| self.cells.get(&ivec2(x, y)))).collect()
        };
        cells.into_iter().flatten().chain(&self.loose).copied()
    }

    fn move_to(&mut self, sprite: u32, home: Home) {
        if self.seats.len() <= sprite as usize {
            self.seats.resize(sprite as usize + 1, Default::default());
        }
        let (old, seat) = self.seats[sprite as usize];
        if old == home {
            return;
        }
        if let Some(members) = self.members(old) {
            members.swap_remove(seat as usize);
            match (members.get(seat as usize).copied(), members.is_empty(), old) {
                (Some(moved), ..) => self.seats[moved as usize].1 = seat,
                (_, true, Home::Cell(cell)) => drop(self.cells.remove(&cell)),
                _ => {}
            }
        }
        let seat = self.members(home).map_or(0, |members| {
            members.push(sprite);
            members.len() - 1
        });
        self.seats[sprite as usize] = (home, seat as u32);
    }

    fn members(&mut self, home: Home) -> Option<&mut Vec<u32>> {
        match home {
            Home::None => None,
            Home::Loose => Some(&mut self.loose),
            Home::Cell(cell) => Some(self.cells.entry(cell).or_default()),
        }
    }
}
