//! Finds the edges near a place.

use std::sync::OnceLock;

use glam::{IVec2, Vec2, ivec2};
use rustc_hash::FxHashMap;
use slotmap::{SecondaryMap, SlotMap};

use super::{Blocker, BlockerId};
use crate::{Carrier, Rect, Revision, Scene, canvas::Path};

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
    buried: Buried,
}

/// The edges of a solid that lie against or inside another. It is no part of what the placement is.
#[derive(Clone, Debug, Default)]
struct Buried(OnceLock<Vec<Edge>>);

impl PartialEq for Buried {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Placement {
    /// None for one with no height, or with numbers that are not finite.
    fn of(blocker: &Blocker, scene: &Scene) -> Option<Self> {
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
            buried: Buried::default(),
        })
    }

    /// Whether it is in the way at a height. One that stands on the ground goes on below it.
    #[inline]
    pub fn is_at(&self, z: f32) -> bool {
        z < self.top && (z >= self.base || self.base <= 0.0)
    }

    /// Whether a point of the ground is inside it, and not just on an edge.
    pub fn encloses(&self, point: Vec2) -> bool {
        self.closed
            && self.bounds.contains(point)
            && self.edges.iter().filter(|edge| edge.crosses_ray_from(point)).count() % 2 == 1
            && self.edges.iter().all(|edge| edge.distance(point) > 0.01)
    }

    /// Triangles that fill it.
    pub fn lid(&self) -> Vec<[Vec2; 3]> {
        let step = |(path, end): (Path, Vec2), edge: &Edge| {
            (if edge.from == end { path } else { path.move_to(edge.from) }.line_to(edge.to), edge.to)
        };
        // Where an outline was turned round, its edges join up from the last to the first.
        let is_forwards = self.edges.windows(2).take(1).all(|pair| pair[0].to == pair[1].from);
        let start = (Path::default(), Vec2::NAN);
        if is_forwards { self.edges.iter().fold(start, step) } else { self.edges.iter().rev().fold(start, step) }
            .0
            .triangles()
    }
}

const BUCKET: f32 = 128.0;
/// A longer edge, or a wider solid, is looked at for every query.
const LONGEST_IN_BUCKETS: f32 = 64.0 * BUCKET;

fn bucket_of(point: Vec2) -> IVec2 {
    (point / BUCKET).floor().as_ivec2()
}

fn buckets_of(area: Rect) -> impl Iterator<Item = IVec2> {
    let (min, max) = (bucket_of(area.min), bucket_of(area.max));
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// Placements with their edges sorted by place.
#[derive(Clone, Debug, Default)]
pub struct Index {
    placements: Vec<Placement>,
    buckets: FxHashMap<IVec2, Bucket>,
    everywhere: Bucket,
}

#[derive(Clone, Debug, Default)]
struct Bucket {
    /// Each with its placement's index, and the first bucket that it is in.
    edges: Vec<(Edge, u32, IVec2)>,
    /// The indices of the solids that may enclose some of it.
    solids: Vec<u32>,
}

impl Index {
    fn of(placements: impl Iterator<Item = Placement>) -> Self {
        let (placements, mut buckets, mut everywhere) =
            (placements.collect::<Vec<_>>(), FxHashMap::default(), Bucket::default());
        let mut file = |bounds: Rect, add: &dyn Fn(&mut Bucket)| match bounds.size().max_element() > LONGEST_IN_BUCKETS
        {
            true => add(&mut everywhere),
            false => buckets_of(bounds).for_each(|bucket| add(buckets.entry(bucket).or_default())),
        };
        for (own, placement) in (0..).zip(&placements) {
            for &edge in &placement.edges {
                file(edge.bounds(), &|bucket| bucket.edges.push((edge, own, bucket_of(edge.bounds().min))));
            }
            if placement.closed && !placement.edges.is_empty() {
                file(placement.bounds, &|bucket| bucket.solids.push(own));
            }
        }
        Self { placements, buckets, everywhere }
    }

    /// All its placements.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// Each edge whose bounds meet an area, once, with its placement.
    pub fn edges_in(&self, area: Rect) -> impl Iterator<Item = (&Placement, Edge)> {
        let buckets: Vec<_> = if (area.size() / BUCKET + 2.0).element_product() > self.buckets.len() as f32 {
            self.buckets.iter().map(|(&at, bucket)| (Some(at), bucket)).collect()
        } else {
            buckets_of(area).filter_map(|at| Some((Some(at), self.buckets.get(&at)?))).collect()
        };
        let corner = bucket_of(area.min);
        buckets.into_iter().chain([(None, &self.everywhere)]).flat_map(move |(at, bucket)| {
            // An edge in several buckets counts in the first that it shares with the area.
            let counts = move |&&(edge, _, first): &&(Edge, u32, IVec2)| {
                at.is_none_or(|at| at == first.max(corner)) && edge.bounds().overlaps(area)
            };
            bucket.edges.iter().filter(counts).map(|&(edge, own, _)| (&self.placements[own as usize], edge))
        })
    }

    /// The solids that a point of the ground is inside.
    pub fn enclosing(&self, point: Vec2) -> impl Iterator<Item = &Placement> {
        self.solids_near(point).filter(move |placement| placement.encloses(point))
    }

    /// The edges of one of its solids that no eye comes to, since others that are as tall lie against them.
    #[inline]
    pub(crate) fn buried_edges<'a>(&self, own: &'a Placement) -> &'a [Edge] {
        own.buried.0.get_or_init(|| {
            let covers = |other: &Placement| {
                !std::ptr::eq(other, own) && other.sight && other.base <= own.base && other.top >= own.top
            };
            let is_inside = |point| self.solids_near(point).any(|other| covers(other) && other.encloses(point));
            own.edges.iter().copied().filter(|edge| own.closed && edge.is_buried(0.02, is_inside)).collect()
        })
    }

    fn solids_near(&self, point: Vec2) -> impl Iterator<Item = &Placement> {
        let buckets = self.buckets.get(&bucket_of(point)).into_iter().chain([&self.everywhere]);
        buckets.flat_map(|bucket| &bucket.solids).map(|&own| &self.placements[own as usize])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Blockers {
    pub all: SlotMap<BlockerId, Blocker>,
    /// Those that ride or were ever changed. Keeping them apart spares the index of the rest.
    restless: SecondaryMap<BlockerId, ()>,
    still: OnceLock<(Index, Revision)>,
}

impl Blockers {
    pub fn insert(&mut self, blocker: Blocker) -> BlockerId {
        let rides = blocker.rides.is_some();
        let id = self.all.insert(blocker);
        if rides {
            self.restless.insert(id, ());
        } else {
            self.still.take();
        }
        id
    }

    pub fn remove(&mut self, id: BlockerId) -> bool {
        if self.restless.remove(id).is_none() {
            self.still.take();
        }
        self.all.remove(id).is_some()
    }

    pub fn get(&self, id: BlockerId) -> Option<&Blocker> {
        self.all.get(id)
    }

    pub fn get_mut(&mut self, id: BlockerId) -> Option<&mut Blocker> {
        if self.all.contains_key(id) && self.restless.insert(id, ()).is_none() {
            self.still.take();
        }
        self.all.get_mut(id)
    }
}

impl Scene {
    /// All blockers.
    pub fn blockers(&self) -> impl ExactSizeIterator<Item = (BlockerId, &Blocker)> {
        self.blockers.all.iter()
    }

    /// The blockers that have never changed or ridden on anything, with a revision that changes when they do.
    pub fn still_blockers(&self) -> &(Index, Revision) {
        self.blockers.still.get_or_init(|| {
            let still = self.blockers().filter(|&(id, _)| !self.blockers.restless.contains_key(id));
            (Index::of(still.filter_map(|(_, blocker)| Placement::of(blocker, self))), Revision::fresh())
        })
    }

    /// Those of the other blockers that `wants` accepts, where they are now.
    pub fn restless_blockers(&self, wants: impl Fn(&Blocker) -> bool) -> Index {
        let wanted = self.blockers.restless.keys().map(|id| &self.blockers.all[id]).filter(|blocker| wants(blocker));
        Index::of(wanted.filter_map(|blocker| Placement::of(blocker, self)))
    }
}
