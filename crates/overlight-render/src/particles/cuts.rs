//! Chooses the blended things before which the sorted particles are cut, each of which costs two draws.

use overlight_scene::{Bounds, Rect};

use crate::{sprites::nearness_of, view::View};

/// A blended thing's key, and the part of picture space that it covers if that is known.
pub type Other = (u32, Option<Rect>);

/// Some particles' nearnesses, and their part of picture space.
struct Span {
    least: f32,
    most: f32,
    area: Rect,
}

/// Where the blended particles are. The spans rise, and do not meet.
pub struct Spans(Vec<Span>);

impl Spans {
    pub fn of(view: &View, reaches: impl Iterator<Item = Bounds>) -> Self {
        let span_of = |reach: Bounds| {
            let (ground, way) = (reach.footprint().moved(-view.record.origin), view.record.nearness);
            let (middle, half) = (way.dot(ground.center()), way.abs().dot(ground.size() / 2.0));
            let area = Rect::around(reach.corners().map(|corner| view.project(corner)));
            Span { least: middle - half, most: middle + half, area }
        };
        let mut spans: Vec<_> = reaches.map(span_of).collect();
        spans.sort_by(|a, b| a.least.total_cmp(&b.least));
        spans.dedup_by(|next, span| {
            next.least <= span.most && {
                (span.most, span.area) = (span.most.max(next.most), span.area.union(next.area));
                true
            }
        });
        Self(spans)
    }

    /// The least nearness and the greatest.
    pub fn whole(&self) -> [f32; 2] {
        self.0.first().zip(self.0.last()).map_or([0.0; 2], |(first, last)| [first.least, last.most])
    }

    /// The keys of those among the particles. Of the others that are in front of one span, the first will do.
    pub fn cuts(&self, view: &View, others: impl Iterator<Item = Other>) -> Vec<u32> {
        let (mut cuts, mut firsts) = (Vec::new(), vec![None::<u32>; self.0.len() + 1]);
        for (key, area) in others.take_while(|_| !self.0.is_empty()) {
            let Some(nearness) = nearness_of(view, key) else { continue };
            let index = self.0.partition_point(|span| span.most < nearness);
            let is_among = |span: &Span| span.least <= nearness && area.is_none_or(|area| area.overlaps(span.area));
            if self.0.get(index).is_some_and(is_among) {
                cuts.push(key);
            } else {
                firsts[index] = Some(firsts[index].unwrap_or(key).min(key));
            }
        }
        cuts.extend(firsts.into_iter().skip(1).flatten());
        cuts
    }
}
