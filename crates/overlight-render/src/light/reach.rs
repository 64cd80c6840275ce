//! Which cells of the grid a light reaches, and which casters each cell's pixels must look at.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec4, ivec2, vec4};
use overlight_scene::rounding::{floor, square_at};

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
        let [min, max] =
            [-lamp.radius, lamp.radius].map(|reach| (lamp.position.truncate() + reach) / self.side).map(square_at);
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
    /// The same for the far side of its line. It holds nothing unless the caster is opaque and faces the light.
    behind: HalfPlane,
    spreads: [f32; 2],
    distances: [f32; 2],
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
            behind: match caster.weight {
                Weight::Opaque if from.perp_dot(to) > 0.0 => behind.grown(-half),
                _ => HalfPlane { offset: f32::INFINITY, ..behind },
            },
            spreads,
            distances: caster.distances,
        }
    }

    #[inline]
    fn screens(&self, middle: Vec2) -> bool {
        self.behind.depth(middle) > 0.0
    }

    /// Whether the penumbra of one end misses a cell, no part of which is beyond `farthest`.
    #[inline]
    fn clears(&self, end: usize, middle: Vec2, farthest: f32) -> bool {
        let depth = self.sides[end].depth(middle);
        (depth > 0.0) & (depth > self.spreads[end] * (farthest - self.distances[end]))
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
    /// A bit for each wedge, in the cell of a row where it starts and in the one after its end.
    flips: Vec<u64>,
}

/// The nearest whole numbers, for small ones from 0 on. The sum has no bits left for a fraction.
#[inline]
fn rounded(numbers: Vec4) -> [usize; 4] {
    (numbers + 8_388_608.0).to_array().map(|sum| (sum.to_bits() & 0xf_ffff) as usize)
}

impl Tracer {
    pub fn trace(&mut self, lamp: &Lamp, cells: &Cells, casters: &[Caster], reach: &mut Reach) {
        // The margin holds the antialiased edge, and the step by which standing art looks past its own face.
        let half = cells.side * (0.5 + 1.0 / 16.0);
        let first_middle = (cells.min.as_vec2() + 0.5) * cells.side - lamp.position.truncate();
        self.wedges.clear();
        self.wedges.extend(casters.iter().map(|caster| Wedge::of(caster, half)));
        let (width, words) = (cells.size().x as usize + 1, casters.len().div_ceil(64));
        self.mark_rows(cells, first_middle, words);

        reach.cells.clear();
        reach.casters.clear();
        let mut inside = vec![0; words];
        for (y, (row, lit)) in cells.rows_of(lamp).enumerate() {
            inside.fill(0);
            for (x, column) in (cells.min.x..lit.end).enumerate() {
                let flips = &self.flips[(y * width + x) * words..][..words];
                inside.iter_mut().zip(flips).for_each(|(bits, flips)| *bits ^= flips);
                if column < lit.start {
                    continue;
                }
                let (start, middle) = (reach.casters.len(), first_middle + Vec2::new(x as f32, y as f32) * cells.side);
                let (farthest, mut may_start, mut may_end) = (middle.length() + 1.5 * half, false, false);
                for (first, mut bits) in (0..).step_by(64).zip(inside.iter().copied()) {
                    while bits != 0 {
                        let index = first + bits.trailing_zeros();
                        let wedge = &self.wedges[index as usize];
                        may_start |= wedge.screens(middle) & wedge.clears(0, middle, farthest);
                        may_end |= wedge.screens(middle) & wedge.clears(1, middle, farthest);
                        reach.casters.push(index);
                        bits &= bits - 1;
                    }
                }
                if may_start & may_end && self.is_dark(casters, &reach.casters[start..], middle, farthest) {
                    reach.casters.truncate(start);
                } else {
                    reach.cells.push((ivec2(column, row), (reach.casters.len() - start) as u32));
                }
            }
        }
    }

    /// Fills [`Self::flips`], four rows at a time and with no branch on where a wedge lies.
    fn mark_rows(&mut self, cells: &Cells, first_middle: Vec2, words: usize) {
        let (columns, rows) = (cells.size().x as usize, (cells.size().y as usize).next_multiple_of(4));
        self.flips.clear();
        self.flips.resize(rows * (columns + 1) * words, 0);
        for (index, wedge) in self.wedges.iter().enumerate() {
            // For each bound, where it crosses the first row as a left and as a right one, and how that moves on.
            let lines = wedge.bounds.map(|plane| {
                let across = Some(plane.normal.x * cells.side).filter(|across| across.abs() >= 1e-6).unwrap_or(1e-6);
                let start = -plane.depth(first_middle) / across;
                let [left, right] = if across > 0.0 { [start, f32::INFINITY] } else { [f32::NEG_INFINITY, start] };
                (left, right, -plane.normal.y * cells.side / across)
            });
            for first_row in (0..rows).step_by(4) {
                let (row, end) = (vec4(0.0, 1.0, 2.0, 3.0) + first_row as f32, Vec4::splat(columns as f32));
                let (left, right) = lines.iter().fold((Vec4::ZERO, end), |(left, right), line| {
                    (left.max(line.0 + line.2 * row), right.min(line.1 + line.2 * row))
                });
                let from = (left + 0.499).min(end);
                let to = (right + 0.501).min(end).max(from);
                for (row, ends) in (first_row..).zip(rounded(from).into_iter().zip(rounded(to))) {
                    for column in [ends.0, ends.1] {
                        self.flips[(row * (columns + 1) + column.min(columns)) * words + index / 64] ^=
                            1 << (index % 64);
                    }
                }
            }
        }
    }

    /// Whether a chain of opaque casters, joined end to end, keeps all light from a cell.
    fn is_dark(&self, casters: &[Caster], listed: &[u32], middle: Vec2, farthest: f32) -> bool {
        let screens = |&index: &u32| self.wedges[index as usize].screens(middle);
        let clears = |index: u32, end: usize| self.wedges[index as usize].clears(end, middle, farthest);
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
