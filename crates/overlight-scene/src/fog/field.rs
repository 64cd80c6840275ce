//! What one eye sees: an outline that every ray from the eye crosses once.
//!
//! The view is cut into four quarters. Across one, the inverse of a straight edge's distance is a straight line too,
//! so the outline is the upper envelope of some lines.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::{Rect, Revision};

/// Edges overlap by this much of a quarter, so that no ray slips between two that nearly meet.
const SEAL: f32 = 5e-5;

/// From the world to a quarter, whose x runs across it and whose y away from the eye.
#[inline]
fn into_quarter(quarter: usize, way: Vec2) -> Vec2 {
    [vec2(way.y, way.x), vec2(-way.x, way.y), vec2(-way.y, -way.x), vec2(way.x, -way.y)][quarter]
}

/// An edge, from where the span before it ends. `across` runs from -1 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Span {
    end: f32,
    /// Its nearness is `line.x * across + line.y`.
    line: Vec2,
}

impl Span {
    #[inline]
    fn nearness(&self, across: f32) -> f32 {
        self.line.x * across + self.line.y
    }
}

/// Builds a [`Field`]. Edges count from the eye.
#[derive(Clone, Debug, Default)]
pub(super) struct Tracer {
    quarters: [Vec<Span>; 4],
    scratch: Vec<Span>,
    radius: f32,
}

impl Tracer {
    pub fn start(&mut self, radius: f32) {
        self.radius = radius;
        for spans in &mut self.quarters {
            spans.clear();
            spans.push(Span { end: 1.0, line: vec2(0.0, radius.recip()) });
        }
    }

    /// Moves all edges so far `depth` away from the eye, each along its own normal.
    pub fn recede(&mut self, depth: f32) {
        let rim = vec2(0.0, self.radius.recip());
        for span in self.quarters.iter_mut().flatten().filter(|span| span.line != rim) {
            span.line /= 1.0 + depth * span.line.length();
        }
        (0..4).for_each(|quarter| self.raise(quarter, [-1.0, 1.0], rim));
    }

    pub fn block(&mut self, from: Vec2, to: Vec2) {
        let (from, to) = if from.perp_dot(to) < 0.0 { (to, from) } else { (from, to) };
        let area = from.perp_dot(to);
        let (along, reach) = (to - from, self.radius * self.radius);
        let is_beyond = from.length_squared().min(to.length_squared()) > reach && from.dot(along) * to.dot(along) > 0.0;
        if is_beyond || area * area <= 1e-18 * along.length_squared() * reach {
            return;
        }
        for quarter in 0..4 {
            let [from, to] = [from, to].map(|end| into_quarter(quarter, end));
            let starts_inside = from.x.abs() <= from.y;
            if starts_inside || from.x < -from.y && to.x > -to.y {
                let start = if starts_inside { from.x / from.y - SEAL } else { -1.0 };
                let end = if to.x.abs() <= to.y { to.x / to.y + SEAL } else { 1.0 };
                self.raise(quarter, [start.max(-1.0), end.min(1.0)], vec2(from.y - to.y, to.x - from.x) / area);
            }
        }
    }

    /// Leaves a cone, and a small disc round the eye.
    pub fn narrow(&mut self, cone: f32, direction: f32) {
        const STEPS: u8 = 24;
        let (near, hidden) = (self.radius / 16.0, TAU - cone.clamp(0.0, TAU));
        let rim =
            |step: u8| Vec2::from_angle(direction + cone / 2.0 + hidden * f32::from(step) / f32::from(STEPS)) * near;
        (0..STEPS).for_each(|step| self.block(rim(step), rim(step + 1)));
    }

    /// Puts a line in wherever it is the nearest between two places across a quarter.
    fn raise(&mut self, quarter: usize, [start, end]: [f32; 2], line: Vec2) {
        let (spans, new) = (&mut self.quarters[quarter], &mut self.scratch);
        let first = spans.partition_point(|span| span.end <= start);
        let (mut from, mut last, mut has_won) =
            (first.checked_sub(1).map_or(-1.0, |before| spans[before].end), first, false);
        new.clear();
        while last < spans.len() && from < end {
            let (old, gain) = (spans[last], Span { end, line: line - spans[last].line });
            let (low, high) = (from.max(start), old.end.min(end));
            let crossing = || (-gain.line.y / gain.line.x).clamp(low, high);
            let won = match [low, high].map(|across| gain.nearness(across) > 0.0) {
                [false, false] => [old.end; 2],
                [wins_low, wins_high] => {
                    [if wins_low { low } else { crossing() }, if wins_high { high } else { crossing() }]
                }
            };
            has_won |= won[0] < won[1];
            for (end, line) in [(won[0], old.line), (won[1], line), (old.end, old.line)] {
                if end > from {
                    match new.last_mut() {
                        Some(before) if before.line == line => before.end = end,
                        _ => new.push(Span { end, line }),
                    }
                    from = end;
                }
            }
            last += 1;
        }
        if has_won {
            spans.splice(first..last, new.drain(..));
        }
    }

    pub fn finish(&self, center: Vec2) -> Field {
        let mut ends = [0; 5];
        (0..4).for_each(|quarter| ends[quarter + 1] = ends[quarter] + self.quarters[quarter].len());
        Field { center, radius: self.radius, revision: Revision::fresh(), spans: self.quarters.concat(), ends }
    }
}

/// What one eye sees: all that is inside both its outline and its radius.
#[derive(Debug)]
pub struct Field {
    /// The ground under the eye.
    pub center: Vec2,
    /// In world units.
    pub radius: f32,
    /// Its alone.
    pub revision: Revision,
    spans: Vec<Span>,
    /// Where each quarter's spans start, and where the last's end.
    ends: [usize; 5],
}

impl Field {
    /// The square around its radius.
    pub fn bounds(&self) -> Rect {
        Rect::at(self.center, Vec2::ZERO).grown(self.radius)
    }

    /// Whether it holds a point of the ground.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        let way = point - self.center;
        let quarter =
            if way.x.abs() > way.y.abs() { 2 * usize::from(way.x < 0.0) } else { 1 + 2 * usize::from(way.y < 0.0) };
        way.length_squared() < self.radius * self.radius && {
            let (at, spans) = (into_quarter(quarter, way), &self.spans[self.ends[quarter]..self.ends[quarter + 1]]);
            spans[spans.partition_point(|span| span.end * at.y < at.x).min(spans.len() - 1)].line.dot(at) < 1.0
        }
    }

    /// The pieces of its outline, in order round the eye and counted from it. Each makes a triangle with the eye.
    pub fn outline(&self) -> impl Iterator<Item = [Vec2; 2]> {
        (0..4).flat_map(move |quarter| {
            let mut from = -1.0;
            self.spans[self.ends[quarter]..self.ends[quarter + 1]].iter().map(move |span| {
                let rays = [std::mem::replace(&mut from, span.end), span.end];
                // Each quarter's mapping is a mirror, and so its own inverse.
                rays.map(|across| {
                    into_quarter(quarter, vec2(across, 1.0)) / span.nearness(across).max(self.radius.recip())
                })
            })
        })
    }
}
