//! Finds the edges that tell a mesh's shape.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{MeshPart, normal_of};
use crate::Bounds;

/// Faces whose normals agree more than this meet smoothly.
const SMOOTH_COSINE: f32 = 0.8;
/// An edge that is shorter than this share of the part's height is detail, such as a brick's.
const SHORTEST_SHARE: f32 = 0.35;

/// What a cutaway needs to know of one part of a mesh.
#[derive(Clone, Debug)]
pub struct Edges {
    /// The indices of the two ends of each long, sharp edge that is convex or open.
    pub creases: Vec<u32>,
    /// Whether it has an inside. Its underside may be missing.
    pub is_closed: bool,
}

pub fn of(part: &MeshPart) -> Edges {
    let position = |index: u32| part.vertices[index as usize].position;
    let bounds = Bounds::around(part.vertices.iter().map(|vertex| vertex.position));
    let size = bounds.size();
    // Corners are told apart by place, since a sharp edge has its own vertices on either side.
    let key = |index: u32| (position(index) / size.max_element() * 65_536.0).round().as_ivec3();
    let edges = || {
        part.indices.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| {
            let normal = normal_of([a, b, c].map(position)).normalize_or_zero();
            [(a, b, normal), (b, c, normal), (c, a, normal)].into_iter().filter(move |_| normal != Vec3::ZERO)
        })
    };
    let normals: FxHashMap<_, _> = edges().map(|(from, to, normal)| ([key(from), key(to)], normal)).collect();
    let is_crease = |&(from, to, normal): &(u32, u32, Vec3)| {
        let along = position(to) - position(from);
        along.length() > SHORTEST_SHARE * size.z
            && normals.get(&[key(to), key(from)]).is_none_or(|&other| {
                let is_first = key(from).to_array() < key(to).to_array();
                is_first && normal.dot(other) < SMOOTH_COSINE && normal.cross(other).dot(along) > 0.0
            })
    };
    let is_under = |index: u32| position(index).z - bounds.min.z < 1e-3 * size.z;
    Edges {
        creases: edges().filter(is_crease).flat_map(|(from, to, _)| [from, to]).collect(),
        is_closed: edges()
            .all(|(from, to, _)| normals.contains_key(&[key(to), key(from)]) || is_under(from) && is_under(to)),
    }
}
