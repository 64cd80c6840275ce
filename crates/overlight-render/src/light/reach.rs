//! Which cells of the grid a light reaches, and which casters each cell's pixels must look at.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3A, ivec2};
use overlight_scene::rounding::{ceil, floor};

use super::casters::{Caster, Lamp, Weight};

/// A block of the grid's cells, which are counted from the world's origin.
#[derive(Clone, Copy, PartialEq)]
pub struct Cells {
    pub side: f32,
    pub min: IVec2,
    /// One past the last.
    pub max: IVec2,
}

impl Cells {
    pub fn size(&self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    /// Those of them in the square around a light.
    pub fn around(&self, lamp: &Lamp) -> Self {
        let [min, max] = [-lamp.radius, lamp.radius]
            .map(|reach| (lamp.position.truncate() + reach) / self.side)
            .map(|at| ivec2(floor(at.x), floor(at.y)));
        Self {
            side: self.side,
            min: min.clamp(self.min, self.max),
            max: max.saturating_add(IVec2::ONE).clamp(self.min, self.max),
        }
    }

    /// For each row, the columns that a light's disc touches.
    pub fn rows_of(&self, lamp: &Lamp) -> impl Iterator<Item = (i32, Range<i32>)> {
        let (center, radius) = (lamp.position.truncate() / self.side, lamp.radius / self.side);
        (self.min.y..self.max.y).map(move |row| {
            let gap = ((row as f32 + 0.5 - center.y).abs() - 0.5).max(0.0);
            let half = (radius * radius - gap * gap).max(0.0).sqrt();
            (row, floor(center.x - half).max(self.min.x)..floor(center.x + half).saturating_add(1).min(self.max.x))
        })
    }
}

/// The points `p` with `normal · p >= offset`.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: Vec2,
    offset: f32,
}

impl HalfPlane {
    fn through(point: Vec2, normal: Vec2) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Moved outwards so that it holds the middle of each square that it touched. A negative `half` leaves the
    /// middles of those that it held whole.
    fn grown(self, half: f32) -> Self {
        Self { offset: self.offset - half * self.normal.abs().element_sum(), ..self }
    }

    #[inline]
    fn depth(&self, point: Vec2) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// A caster's shadow, with its penumbra.
struct Wedge {
    /// Together they hold the middle of each cell that it touches.
    bounds: [HalfPlane; 3],
    /// Along the rays through its ends, facing inwards. A cell whose middle is in one is wholly on that side.
    sides: [HalfPlane; 2],
    /// The same for the far side of its line, if it is opaque.
    behind: Option<HalfPlane>,
    spreads: [f32; 2],
}

impl Wedge {
    /// `half` is half of a cell's side.
    fn of(caster: &Caster, half: f32) -> Self {
        let [from, to] = caster.ends;
        let rays = [0, 1].map(|end| caster.ends[end] / caster.distances[end]);
        let inwards = [rays[0].perp(), -rays[1].perp()];
        let spreads = [0, 1].map(|end| caster.spread(end));
        let slopes = spreads.map(|spread| spread / (1.0 - spread));
        let behind = HalfPlane::through(from, (from - to).perp());
        let is_all_behind = (0..2).all(|end| behind.normal.dot(rays[end] - inwards[end] * slopes[end]) >= 0.0);
        // Seen nearly end on, a caster's penumbra reaches round to the light's side of its line.
        let middle = rays[0] + rays[1];
        let near = if is_all_behind {
            behind
        } else {
            HalfPlane { normal: middle, offset: middle.dot(from).min(middle.dot(to)) }
        };
        // Each side leans outwards from the nearer end's distance, so that it also holds the hard part before its own.
        let nearest = behind.offset / behind.normal.length();
        let [first, second] = [0, 1].map(|end| {
            HalfPlane::through(rays[end] * nearest.min(caster.distances[end]), inwards[end] + rays[end] * slopes[end])
        });
        Self {
            bounds: [first, second, near].map(|plane| plane.grown(half)),
            sides: inwards.map(|normal| HalfPlane { normal, offset: 0.0 }.grown(-half)),
            behind: (caster.weight == Weight::Opaque).then(|| behind.grown(-half)),
            spreads,
        }
    }
}

/// The lit cells of a light with casters.
#[derive(Default)]
pub struct Reach {
    /// Each cell that is not wholly dark, and how many casters it has.
    pub cells: Vec<(IVec2, u32)>,
    /// Their casters' indices, cell after cell.
    pub casters: Vec<u32>,
}

#[derive(Default)]
pub struct Tracer {
    wedges: Vec<Wedge>,
    /// For each cell, the latest of its links, each of which is a caster and the link before it.
    heads: Vec<u32>,
    links: Vec<(u32, u32)>,
}

const NO_LINK: u32 = u32::MAX;

impl Tracer {
    pub fn trace(&mut self, lamp: &Lamp, cells: &Cells, casters: &[Caster], reach: &mut Reach) {
        // The margin holds the antialiased edge, and the step by which standing art looks past its own face.
        let half = cells.side * (0.5 + 1.0 / 16.0);
        let first_middle = (cells.min.as_vec2() + 0.5) * cells.side - lamp.position.truncate();
        let (size, rows) = (cells.size(), cells.rows_of(lamp).collect::<Vec<_>>());
        let lit: Vec<_> =
            rows.iter().map(|(_, lit)| [lit.start, lit.end - 1].map(|end| (end - cells.min.x) as f32)).collect();
        self.wedges.clear();
        self.wedges.extend(casters.iter().map(|caster| Wedge::of(caster, half)));
        self.heads.clear();
        self.heads.resize(size.element_product() as usize, NO_LINK);
        self.links.clear();

        for (index, wedge) in (0..).zip(&self.wedges) {
            // Where each bound crosses the first row, and how that moves from row to row, in columns.
            let across = Vec3A::from(wedge.bounds.map(|plane| plane.normal.x * cells.side));
            let across = Vec3A::select(across.abs().cmplt(Vec3A::splat(1e-6)), Vec3A::splat(1e-6), across);
            let start = -Vec3A::from(wedge.bounds.map(|plane| plane.depth(first_middle))) / across;
            let step = -Vec3A::from(wedge.bounds.map(|plane| plane.normal.y * cells.side)) / across;
            let is_left_bound = across.cmpgt(Vec3A::ZERO);
            for (row, &[left, right]) in lit.iter().enumerate() {
                let crossings = start + step * row as f32;
                let first = Vec3A::select(is_left_bound, crossings, Vec3A::NEG_INFINITY).max_element().max(left);
                let last = Vec3A::select(is_left_bound, Vec3A::INFINITY, crossings).min_element().min(right);
                if first > last {
                    continue;
                }
                for column in ceil(first)..floor(last) + 1 {
                    let head = &mut self.heads[row * size.x as usize + column as usize];
                    self.links.push((index, std::mem::replace(head, self.links.len() as u32)));
                }
            }
        }

        reach.cells.clear();
        reach.casters.clear();
        for cell in rows.into_iter().flat_map(|(row, columns)| columns.map(move |column| ivec2(column, row))) {
            let (start, local) = (reach.casters.len(), cell - cells.min);
            let mut link = self.heads[(local.y * size.x + local.x) as usize];
            while let Some(&(caster, before)) = self.links.get(link as usize) {
                reach.casters.push(caster);
                link = before;
            }
            if self.is_dark(casters, &reach.casters[start..], first_middle + local.as_vec2() * cells.side, half) {
                reach.casters.truncate(start);
            } else {
                reach.cells.push((cell, (reach.casters.len() - start) as u32));
            }
        }
    }

    /// Whether a chain of opaque casters, joined end to end, keeps all light from a cell.
    fn is_dark(&self, casters: &[Caster], listed: &[u32], middle: Vec2, half: f32) -> bool {
        let screens = |&index: &u32| self.wedges[index as usize].behind.is_some_and(|plane| plane.depth(middle) > 0.0);
        let farthest = middle.length() + 1.5 * half;
        let clears = |index: u32, end: usize| {
            let (wedge, beyond) = (&self.wedges[index as usize], farthest - casters[index as usize].distances[end]);
            wedge.sides[end].depth(middle) > wedge.spreads[end] * beyond.max(0.0)
        };
        for mut last in listed.iter().copied().filter(|first| clears(*first, 0) && screens(first)) {
            for _ in listed {
                if clears(last, 1) {
                    return true;
                }
                let joint = casters[last as usize].ends[1];
                match listed.iter().find(|&next| casters[*next as usize].ends[0] == joint && screens(next)) {
                    Some(&next) => last = next,
                    None => break,
                }
            }
        }
        false
    }
}
