//! Outlines around the marked cells of a lattice.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, ivec2};
use rustc_hash::FxHashSet;

use super::{Blocker, Edge};
use crate::{Region, outline::is_body};

/// The cells that touch each other, if only by a corner.
pub(super) fn groups(cells: &[IVec2]) -> impl Iterator<Item = FxHashSet<IVec2>> {
    let mut left: FxHashSet<_> = cells.iter().copied().collect();
    cells.iter().filter_map(move |first| {
        let (mut due, mut group) = (vec![left.take(first)?], FxHashSet::default());
        while let Some(cell) = due.pop() {
            group.insert(cell);
            due.extend((0..9).filter_map(|i| left.take(&cell.wrapping_add(ivec2(i % 3, i / 3) - 1))));
        }
        Some(group)
    })
}

/// Closed outlines through the cells' corners, with holes the other way round. Only corners that turn are kept.
pub(super) fn outlines(marked: impl Iterator<Item = IVec2>, is_marked: impl Fn(IVec2) -> bool) -> Vec<Vec<Vec2>> {
    const SIDES: [(IVec2, IVec2); 4] =
        [(ivec2(0, 0), IVec2::X), (ivec2(1, 0), IVec2::Y), (ivec2(1, 1), IVec2::NEG_X), (ivec2(0, 1), IVec2::NEG_Y)];
    let exposed = marked
        .flat_map(|cell| SIDES.iter().map(move |&(corner, way)| (cell, corner, way)))
        .filter(|&(cell, _, way)| !is_marked(cell - way.perp()));
    let mut steps: BTreeSet<_> =
        exposed.map(|(cell, corner, way)| ((cell + corner).to_array(), way.to_array())).collect();
    let mut outlines = Vec::new();
    while let Some((start, first_way)) = steps.pop_first() {
        let (mut at, mut way, mut corners) =
            (IVec2::from(start), IVec2::from(first_way), vec![IVec2::from(start).as_vec2()]);
        loop {
            at += way;
            let turns = [way.perp(), way, -way.perp()].into_iter().filter(|_| at.to_array() != start);
            let Some(next) = turns.into_iter().find(|next| steps.remove(&(at.to_array(), next.to_array()))) else {
                break;
            };
            corners.extend((next != way).then_some(at.as_vec2()));
            way = next;
        }
        outlines.push(corners);
    }
    outlines
}

/// Drops the points that lie within `tolerance` of the line through their neighbours, by Douglas and Peucker's method.
fn simplified(outline: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let point = |index: usize| outline[index % outline.len()];
    let (mut kept, mut spans) = (Vec::new(), vec![(0, outline.len())]);
    while let Some((first, last)) = spans.pop() {
        let distance = |index: &usize| Edge { from: point(first), to: point(last) }.distance(point(*index));
        match (first + 1..last)
            .max_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|index| distance(index) > tolerance)
        {
            Some(farthest) => spans.extend([(farthest, last), (first, farthest)]),
            None => kept.push(point(first)),
        }
    }
    kept
}

impl Blocker {
    /// A solid in the shape of an image's texels, as if it lay on the ground, true to one texel. `anchor` is the
    /// point of the image that is its position: (0.5, 0.5) is the middle. Painted shadow is left out.
    pub fn traced(image: &Region, anchor: Vec2) -> Self {
        let (art, origin) = (image.to_image(), anchor * image.size().as_vec2());
        let is_marked = |cell: IVec2| is_body(art.get(cell.x as u32, cell.y as u32));
        let cells = (0..art.size().y as i32).flat_map(|y| (0..art.size().x as i32).map(move |x| ivec2(x, y)));
        let outlines = outlines(cells.filter(|&cell| is_marked(cell)), is_marked)
            .into_iter()
            .map(|outline| simplified(&outline, 0.9));
        let outlines = outlines
            .filter(|outline| outline.len() > 2)
            .map(|outline| outline.into_iter().map(|point| point - origin).collect());
        Self { outlines: outlines.collect(), ..Self::polygon([]) }
    }
}
