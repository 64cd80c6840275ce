//! Finds the edges near a place.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, ivec2};
use rustc_hash::FxHashMap;

use super::{Edge, Placement, placement::Buried};
use crate::{Rect, rounding};

const BUCKET: f32 = 128.0;
/// A longer edge, or a wider solid, is looked at for every query.
const LONGEST_IN_BUCKETS: f32 = 64.0 * BUCKET;

/// Solids this near to each other touch.
const BURIED_WITHIN: f32 = 0.02;

fn bucket_of(point: Vec2) -> IVec2 {
    rounding::square_at(point / BUCKET)
}

fn buckets_of(area: Rect) -> impl Iterator<Item = IVec2> {
    let (min, max) = (bucket_of(area.min), bucket_of(area.max));
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// Placements with their edges sorted by place.
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// By their slots.
    placements: Vec<Option<Placement>>,
    /// How many of them have a top, or are raised.
    bounded: usize,
    highest_top: Option<f32>,
    buckets: FxHashMap<IVec2, Bucket>,
    everywhere: Bucket,
}

#[derive(Clone, Debug, Default)]
struct Bucket {
    /// Each with its placement's slot, and the first bucket that it is in. The order is that of the slots, so that
    /// no sum depends on the order of edits.
    edges: Vec<(Edge, u32, IVec2)>,
    /// The slots of the solids that may enclose some of it.
    solids: Vec<u32>,
}

impl Bucket {
    fn edges_of(&self, slot: u32) -> std::ops::Range<usize> {
        self.edges.partition_point(|it| it.1 < slot)..self.edges.partition_point(|it| it.1 <= slot)
    }
}

impl Index {
    /// Fills or empties a slot, and returns the area that has changed. [`Self::unbury`] must follow.
    pub(super) fn set(&mut self, slot: u32, new: Option<Placement>) -> Option<Rect> {
        self.placements.resize(self.slot_count().max(slot as usize + 1), None);
        if self.placements[slot as usize] == new {
            return None;
        }
        let old = self.placements[slot as usize].take();
        let solid = |it: &Placement| (it.closed && !it.edges.is_empty()).then_some(it.bounds);
        let is_bounded = |it: &Placement| usize::from(it.top.is_finite() || it.base > 0.0);
        if let Some(old) = &old {
            self.bounded -= is_bounded(old);
            self.highest_top.take_if(|_| self.bounded == 0);
            for &edge in &old.edges {
                self.edit(edge.bounds(), |bucket| _ = bucket.edges.drain(bucket.edges_of(slot)));
            }
            solid(old).into_iter().for_each(|area| self.edit(area, |bucket| bucket.solids.retain(|&it| it != slot)));
        }
        if let Some(new) = &new {
            self.bounded += is_bounded(new);
            if new.top.is_finite() {
                self.highest_top = Some(self.highest_top.unwrap_or(0.0).max(new.top));
            }
            for &edge in &new.edges {
                let entry = (edge, slot, bucket_of(edge.bounds().min));
                self.edit(edge.bounds(), |bucket| bucket.edges.insert(bucket.edges_of(slot).end, entry));
            }
            solid(new).into_iter().for_each(|area| self.edit(area, |bucket| bucket.solids.push(slot)));
        }
        let area = old.iter().chain(&new).map(|it| it.bounds).reduce(Rect::union);
        self.placements[slot as usize] = new;
        area.filter(|area| !area.is_empty())
    }

    /// Looks again at which edges are buried near a change, and returns its area with that of what it has affected.
    pub(super) fn unbury(&mut self, changed: Rect) -> Rect {
        let near = self.slots_and_edges_in(changed.grown(2.0 * BURIED_WITHIN));
        let known = near.filter(|(_, own, _)| own.findings.buried.get().is_some());
        let found: Vec<_> = known.map(|(slot, own, edge)| (slot, edge, self.buries(own, edge))).collect();
        found.into_iter().fold(changed, |area, (slot, edge, is_buried)| {
            let own = self.placements[slot as usize].as_mut();
            let Some((bounds, buried)) = own.and_then(|it| Some((it.bounds, it.findings.buried.get_mut()?))) else {
                return area;
            };
            // Sight enters all sides of a solid otherwise once it touches another.
            let was_alone = buried.is_empty();
            match buried.set(edge, is_buried) {
                true => area.union(if was_alone || buried.is_empty() { bounds } else { edge.bounds() }),
                false => area,
            }
        })
    }

    pub(super) fn slot_count(&self) -> usize {
        self.placements.len()
    }

    pub(super) fn has_bounded(&self) -> bool {
        self.bounded > 0
    }

    fn edit(&mut self, area: Rect, mut change: impl FnMut(&mut Bucket)) {
        if area.size().max_element() > LONGEST_IN_BUCKETS {
            return change(&mut self.everywhere);
        }
        for at in buckets_of(area) {
            let bucket = self.buckets.entry(at).or_default();
            change(bucket);
            if bucket.edges.is_empty() && bucket.solids.is_empty() {
                self.buckets.remove(&at);
            }
        }
    }

    /// Those that meet an area and perhaps more, each with its place.
    fn buckets_in(&self, area: Rect) -> Vec<(Option<IVec2>, &Bucket)> {
        let mut buckets: Vec<_> = if (area.size() / BUCKET + 2.0).element_product() > self.buckets.len() as f32 {
            self.buckets.iter().map(|(&at, bucket)| (Some(at), bucket)).collect()
        } else {
            buckets_of(area).filter_map(|at| Some((Some(at), self.buckets.get(&at)?))).collect()
        };
        buckets.push((None, &self.everywhere));
        buckets
    }

    /// If any placement has a top, a height that none of those is over.
    pub fn highest_top(&self) -> Option<f32> {
        self.highest_top
    }

    /// Each solid whose bounds meet an area, once.
    pub fn solids_in(&self, area: Rect) -> impl Iterator<Item = &Placement> {
        let slots: BTreeSet<_> = self.buckets_in(area).into_iter().flat_map(|(_, bucket)| &bucket.solids).collect();
        let solids = slots.into_iter().filter_map(|&slot| self.placements[slot as usize].as_ref());
        solids.filter(move |solid| solid.bounds.overlaps(area))
    }

    /// Each edge whose bounds meet an area, once, with its placement.
    pub fn edges_in(&self, area: Rect) -> impl Iterator<Item = (&Placement, Edge)> {
        self.slots_and_edges_in(area).map(|(_, own, edge)| (own, edge))
    }

    fn slots_and_edges_in(&self, area: Rect) -> impl Iterator<Item = (u32, &Placement, Edge)> {
        let corner = bucket_of(area.min);
        self.buckets_in(area).into_iter().flat_map(move |(at, bucket)| {
            // An edge in several buckets counts in the first that it shares with the area.
            let counts = move |&&(edge, _, first): &&(Edge, u32, IVec2)| {
                at.is_none_or(|at| at == first.max(corner)) && edge.bounds().overlaps(area)
            };
            bucket
                .edges
                .iter()
                .filter(counts)
                .filter_map(|&(edge, own, _)| Some((own, self.placements[own as usize].as_ref()?, edge)))
        })
    }

    /// The solids that a point of the ground is inside.
    pub fn enclosing(&self, point: Vec2) -> impl Iterator<Item = &Placement> {
        self.solids_near(point).filter(move |placement| placement.encloses(point))
    }

    /// The edges of one of its solids that no eye comes to, since others that are as tall lie against them.
    #[inline]
    pub(crate) fn buried_edges<'a>(&self, own: &'a Placement) -> &'a Buried {
        own.findings.buried.get_or_init(|| {
            let mut buried = Buried::default();
            own.edges.iter().filter(|&&edge| self.buries(own, edge)).for_each(|&edge| _ = buried.set(edge, true));
            buried
        })
    }

    fn buries(&self, own: &Placement, edge: Edge) -> bool {
        let covers = |other: &Placement| {
            !std::ptr::eq(other, own) && other.sight && other.base <= own.base && other.top >= own.top
        };
        let is_inside = |point| self.solids_near(point).any(|other| covers(other) && other.encloses(point));
        own.closed && edge.is_buried(BURIED_WITHIN, is_inside)
    }

    fn solids_near(&self, point: Vec2) -> impl Iterator<Item = &Placement> {
        let buckets = self.buckets.get(&bucket_of(point)).into_iter().chain([&self.everywhere]);
        buckets.flat_map(|bucket| &bucket.solids).filter_map(|&own| self.placements[own as usize].as_ref())
    }
}
