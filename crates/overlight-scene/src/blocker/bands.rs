//! Sorts a large solid's edges by y. A level's walls can be one solid, and a point need not be tested against them all.

use super::Edge;
use crate::Rect;

#[derive(Clone, Debug)]
pub(super) struct Bands {
    top: f32,
    per_unit: f32,
    bands: Vec<Vec<Edge>>,
}

impl Bands {
    /// Fewer edges than this are faster to look at than to sort.
    pub const FEWEST_EDGES: usize = 64;

    /// An edge is in each band that it comes within `margin` of.
    pub fn new(edges: &[Edge], bounds: Rect, margin: f32) -> Self {
        let count = edges.len().isqrt();
        let mut own =
            Self { top: bounds.min.y, per_unit: count as f32 / bounds.size().y, bands: vec![Vec::new(); count] };
        for &edge in edges {
            let Rect { min, max } = edge.bounds().grown(margin);
            (own.index_of(min.y)..=own.index_of(max.y)).for_each(|index| own.bands[index].push(edge));
        }
        own
    }

    /// All that reach a y, and some others.
    pub fn at(&self, y: f32) -> &[Edge] {
        &self.bands[self.index_of(y)]
    }

    fn index_of(&self, y: f32) -> usize {
        (((y - self.top) * self.per_unit) as usize).min(self.bands.len() - 1)
    }
}
