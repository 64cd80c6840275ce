//! A blocker as edges in the world.

use std::sync::OnceLock;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{Blocker, bands::Bands};
use crate::{Carrier, Rect, Scene, canvas::Path};

/// One straight piece of a blocker, in the world. Going from `from` to `to`, a solid lies towards `Vec2::perp`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Its start.
    pub from: Vec2,
    /// Its end.
    pub to: Vec2,
}

impl Edge {
    /// How far a point is from it.
    #[inline]
    pub fn distance(self, point: Vec2) -> f32 {
        let along = self.to - self.from;
        point.distance(
            self.from
                + along
                    * ((point - self.from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0),
        )
    }

    /// Whether it crosses the ray from a point towards +x.
    pub(crate) fn crosses_ray_from(self, point: Vec2) -> bool {
        let Self { from, to } = self;
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    }

    /// Whether all that lies `gap` outside it is inside other solids.
    pub(crate) fn is_buried(self, gap: f32, is_inside: impl Fn(Vec2) -> bool) -> bool {
        let outwards = (self.from - self.to).perp().normalize_or_zero() * gap;
        [0.5, 0.02, 0.98].into_iter().all(|along| is_inside(self.from.lerp(self.to, along) + outwards))
    }

    #[inline]
    pub(crate) fn bounds(self) -> Rect {
        Rect { min: self.from.min(self.to), max: self.from.max(self.to) }.grown(1e-3)
    }
}

/// A blocker where it is in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Its edges.
    pub edges: Vec<Edge>,
    /// The bounds of its edges.
    pub bounds: Rect,
    /// Whether it is solid.
    pub closed: bool,
    /// The height of its underside.
    pub base: f32,
    /// The height of its top.
    pub top: f32,
    /// Whether it stops light.
    pub light: bool,
    /// Whether it stops sight.
    pub sight: bool,
    /// What carries it.
    pub rides: Option<Carrier>,
    pub(super) findings: Findings,
}

/// The edges of a solid that lie against or inside another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buried(FxHashSet<[u32; 4]>);

impl Buried {
    fn key_of(Edge { from, to }: Edge) -> [u32; 4] {
        [from.x, from.y, to.x, to.y].map(f32::to_bits)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn contains(&self, edge: Edge) -> bool {
        !self.is_empty() && self.0.contains(&Self::key_of(edge))
    }

    /// Says whether that is news.
    pub fn set(&mut self, edge: Edge, is_buried: bool) -> bool {
        if is_buried { self.0.insert(Self::key_of(edge)) } else { self.0.remove(&Self::key_of(edge)) }
    }
}

/// What has been worked out about a placement, which is no part of what it is.
#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    pub buried: OnceLock<Buried>,
    bands: OnceLock<Bands>,
    lid: OnceLock<Vec<[Vec2; 3]>>,
}

impl PartialEq for Findings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Placement {
    /// None for one with no height, or with numbers that are not finite.
    pub(super) fn of(blocker: &Blocker, scene: &Scene) -> Option<Self> {
        let (position, turn) =
            (scene.carrier_position(blocker.rides)? + blocker.position, Vec2::from_angle(blocker.rotation));
        let pairs = blocker.outlines.iter().flat_map(|points| {
            points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .take(points.len().saturating_sub(usize::from(!blocker.closed)))
        });
        let twice_area: f32 =
            pairs.clone().map(|(a, b)| (*a - blocker.outlines[0].first().unwrap_or(a)).perp_dot(*b - *a)).sum();
        let place = |point: &Vec2| position.truncate() + turn.rotate(*point);
        let edges = pairs
            .map(|(a, b)| if twice_area < 0.0 { (b, a) } else { (a, b) })
            .map(|(a, b)| Edge { from: place(a), to: place(b) });
        let edges: Vec<_> = edges.filter(|edge| edge.from != edge.to).collect();
        let is_sound = blocker.height > 0.0
            && position.is_finite()
            && edges.iter().all(|edge| (edge.from + edge.to).abs().cmplt(Vec2::splat(1e9)).all());
        let bounds = edges.iter().fold(Rect::NOTHING, |bounds, edge| bounds.union(edge.bounds()));
        let Blocker { closed, light, sight, rides, .. } = *blocker;
        is_sound.then_some(Self {
            edges,
            bounds,
            closed,
            base: position.z,
            top: position.z + blocker.height,
            light,
            sight,
            rides,
            findings: Findings::default(),
        })
    }

    /// Whether it is in the way at a height. One that stands on the ground goes on below it.
    #[inline]
    pub fn is_at(&self, z: f32) -> bool {
        z < self.top && (z >= self.base || self.base <= 0.0)
    }

    /// Whether a point of the ground is inside it, and not just on an edge.
    pub fn encloses(&self, point: Vec2) -> bool {
        const ON_EDGE: f32 = 0.01;
        if !self.closed || !self.bounds.contains(point) {
            return false;
        }
        let edges = match self.edges.len() {
            ..Bands::FEWEST_EDGES => &self.edges,
            _ => self.findings.bands.get_or_init(|| Bands::new(&self.edges, self.bounds, ON_EDGE)).at(point.y),
        };
        edges.iter().filter(|edge| edge.crosses_ray_from(point)).count() % 2 == 1
            && edges.iter().all(|edge| edge.distance(point) > ON_EDGE)
    }

    /// Triangles that fill it.
    pub fn lid(&self) -> &[[Vec2; 3]] {
        self.findings.lid.get_or_init(|| self.outline().triangles())
    }

    fn outline(&self) -> Path {
        let step = |(path, end): (Path, Vec2), edge: &Edge| {
            (if edge.from == end { path } else { path.move_to(edge.from) }.line_to(edge.to), edge.to)
        };
        // Where an outline was turned round, its edges join up from the last to the first.
        let is_forwards = self.edges.windows(2).take(1).all(|pair| pair[0].to == pair[1].from);
        let start = (Path::default(), Vec2::NAN);
        if is_forwards { self.edges.iter().fold(start, step) } else { self.edges.iter().rev().fold(start, step) }.0
    }
}
