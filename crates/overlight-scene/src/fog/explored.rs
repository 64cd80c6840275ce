//! What each team has seen: a bit for each small square of the ground, in tiles that exist only where some are set.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use glam::{IVec2, Vec2, Vec3, ivec2};
use rustc_hash::FxHashMap;

use super::{EyeId, Team, raster::Raster};
use crate::{
    Rect, Revision, Scene, SceneError,
    rounding::{ceil, square_at},
    workers,
};

pub(super) const SIDE: usize = ExploredTile::SIDE as usize;
pub(super) type Rows = [u64; SIDE];

/// One edit reaches at most this many squares from its middle.
const FARTHEST: f32 = 32_768.0;

/// All tiles that are wholly explored share their bits.
pub(super) static FULL: LazyLock<Arc<Rows>> = LazyLock::new(|| Arc::new([u64::MAX; SIDE]));

/// 64 by 64 squares.
#[derive(Clone, Debug)]
pub struct ExploredTile {
    /// From the least y on, with bit 0 for the least x.
    pub rows: Arc<[u64; SIDE]>,
    /// Changes when they do.
    pub revision: Revision,
}

impl ExploredTile {
    /// How many squares it has along each side.
    pub const SIDE: i32 = 64;
}

/// The ground that one team has explored, up to the last [`Scene::advance`].
#[derive(Clone, Debug)]
pub struct Explored {
    pub(super) grain: f32,
    pub(super) tiles: FxHashMap<IVec2, ExploredTile>,
    revision: Revision,
    /// The field that each eye last added.
    added: FxHashMap<EyeId, Revision>,
}

/// The bits from `start` up to `end`, as far as they are in one word.
#[inline]
fn bits_between(start: i32, end: i32) -> u64 {
    let from = |bit: i32| u64::MAX.checked_shl(bit.max(0) as u32).unwrap_or(0);
    from(start) & !from(end)
}

impl Explored {
    pub(super) fn new(grain: f32) -> Self {
        Self { grain, tiles: FxHashMap::default(), revision: Revision::fresh(), added: FxHashMap::default() }
    }

    /// The side of a square, in world units.
    pub fn grain(&self) -> f32 {
        self.grain
    }

    /// The tiles that have any square explored, by their place on the grid of tiles.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (IVec2, &ExploredTile)> {
        self.tiles.iter().map(|(&at, tile)| (at, tile))
    }

    /// One of [`Self::tiles`].
    pub fn tile(&self, at: IVec2) -> Option<&ExploredTile> {
        self.tiles.get(&at)
    }

    /// Changes when any tile does.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Whether a point of the ground is explored.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let square = square_at(point / self.grain);
        let (tile, within) = (square >> SIDE.ilog2(), square & (ExploredTile::SIDE - 1));
        point.is_finite() && self.tiles.get(&tile).is_some_and(|tile| tile.rows[within.y as usize] >> within.x & 1 == 1)
    }

    fn add_rows(&mut self, at: IVec2, rows: &Rows) {
        let old = self.tiles.get(&at).map_or(&[0; SIDE], |tile| &*tile.rows);
        if rows.iter().zip(old).fold(0, |news, (new, old)| news | new & !old) != 0 {
            self.revision = Revision::fresh();
            let tile = self
                .tiles
                .entry(at)
                .or_insert_with(|| ExploredTile { rows: Arc::new([0; SIDE]), revision: self.revision });
            let common = Arc::make_mut(&mut tile.rows).iter_mut().zip(rows).fold(u64::MAX, |common, (own, new)| {
                *own |= new;
                common & *own
            });
            tile.revision = self.revision;
            if common == u64::MAX {
                tile.rows = FULL.clone();
            }
        }
    }

    /// Sets the squares whose middles are in an area. `span` gives the part of a row that is, in squares.
    fn add_spans(&mut self, area: Rect, span: impl Fn(f32) -> [f32; 2]) {
        let [first, last] = [area.min, area.max].map(|corner| (corner / self.grain / SIDE as f32).floor().as_ivec2());
        for y in first.y..=last.y {
            let spans: [_; SIDE] =
                std::array::from_fn(|row| span((y * 64 + row as i32) as f32 + 0.5).map(|x| ceil(x - 0.5)));
            for x in first.x..=last.x {
                self.add_rows(
                    ivec2(x, y),
                    &spans.map(|[start, end]| bits_between(start.saturating_sub(x * 64), end.saturating_sub(x * 64))),
                );
            }
        }
    }

    fn can_hold(&self, area: Rect) -> bool {
        area.min.abs().max(area.max.abs()).cmplt(Vec2::splat(1e9 * self.grain)).all()
    }
}

impl Scene {
    /// What a team had explored by the last [`Self::advance`], unless that is nothing.
    pub fn explored(&self, team: Team) -> Option<&Explored> {
        self.explored.get(&team)
    }

    /// Marks a rectangle of the ground as explored, as a map that is found would.
    pub fn explore(&mut self, team: Team, area: Rect) -> Result<(), SceneError> {
        let explored = self.explored_for(team, area)?;
        let [min, max] = [area.min, area.max].map(|corner| corner / explored.grain);
        explored.add_spans(area, |y| if (min.y..max.y).contains(&y) { [min.x, max.x] } else { [0.0; 2] });
        Ok(())
    }

    /// Marks a disc of the ground as explored, whatever stands in it.
    pub fn explore_around(&mut self, team: Team, center: Vec3, radius: f32) -> Result<(), SceneError> {
        let area = Rect::at(center.truncate(), Vec2::ZERO).grown(radius);
        let explored = self.explored_for(team, area)?;
        let (center, radius) = (center / explored.grain, radius / explored.grain);
        explored.add_spans(area, |y| {
            [-1.0, 1.0].map(|side| center.x + side * (radius * radius - (y - center.y).powi(2)).max(0.0).sqrt())
        });
        Ok(())
    }

    /// Makes all ground unexplored again for a team, and drops what it remembers.
    pub fn forget_explored(&mut self, team: Team) {
        self.explored.remove(&team);
        self.forget_memories(team);
    }

    fn grain_for(&self, reach: f32) -> f32 {
        let radius = self
            .eyes()
            .map(|(_, eye)| eye.radius)
            .filter(|&radius| radius > 0.0)
            .reduce(f32::max)
            .unwrap_or(reach.min(256.0));
        let grain =
            self.fog.grain.filter(|&grain| grain > 0.0).unwrap_or_else(|| (radius / 128.0).log2().round().exp2());
        grain.clamp(1e-4, 1e4)
    }

    fn explored_for(&mut self, team: Team, area: Rect) -> Result<&mut Explored, SceneError> {
        let reach = area.size().abs().max_element() / 2.0;
        let new = Explored::new(self.explored(team).map_or_else(|| self.grain_for(reach.max(1e-3)), Explored::grain));
        if !new.can_hold(area) || reach > FARTHEST * new.grain {
            return Err(SceneError::AreaTooLarge { most: 2.0 * FARTHEST * new.grain });
        }
        Ok(self.explored.entry(team).or_insert(new))
    }

    /// Adds all that is in sight to what is explored.
    pub(crate) fn with_sight_recorded(&self, mut teams: BTreeMap<Team, Explored>) -> BTreeMap<Team, Explored> {
        let mut due = Vec::new();
        for (eye, team, field) in self.fields() {
            let explored = teams.entry(team).or_insert_with(|| Explored::new(self.grain_for(field.radius)));
            if explored.added.insert(eye, field.revision) != Some(field.revision) && explored.can_hold(field.bounds()) {
                due.push((team, explored.grain, field));
            }
        }
        let shared = Mutex::new(&mut teams);
        workers::map(due, workers::SHORT_JOBS, |raster: &mut Raster, (team, grain, field)| {
            let tiles = raster.fill(&field, grain);
            if let Some(explored) = shared.lock().unwrap_or_else(PoisonError::into_inner).get_mut(&team) {
                tiles.for_each(|(at, rows)| explored.add_rows(at, rows));
            }
        });
        teams.values_mut().for_each(|explored| explored.added.retain(|&eye, _| self.eyes.contains_key(eye)));
        teams
    }
}
