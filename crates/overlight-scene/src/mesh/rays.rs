//! Where a ray or a plane meets a mesh.

use glam::{Affine3A, Vec3, Vec4};
use rstar::{AABB, RTree, RTreeObject, SelectionFunction};

use super::{Mesh, MeshPart, normal_of};
use crate::{Blend, Bounds, Ray, bounds::Seeks};

pub type Tree = RTree<Triangle>;

#[derive(Debug)]
pub struct Triangle {
    corners: [Vec3; 3],
    is_double_sided: bool,
    is_clear: bool,
}

impl Triangle {
    fn of(part: &MeshPart, corners: [Vec3; 3]) -> Self {
        let is_clear = part.coat.blend > Blend::Masked || part.coat.blend == Blend::Auto && part.coat.color.a < 255;
        Self { corners, is_double_sided: part.coat.double_sided, is_clear }
    }

    /// The distance and the normal, if the ray meets it.
    fn meet(&self, ray: Ray, seeks: Seeks) -> Option<(f32, Vec3)> {
        let [a, b, c] = self.corners;
        let normal = normal_of(self.corners);
        let (facing, distance) = (-normal.dot(ray.direction), ray.distance_to_plane(a, normal));
        let is_inside = [[a, b], [b, c], [c, a]]
            .into_iter()
            .all(|[from, to]| normal_of([from, to, ray.at(distance)]).dot(normal) >= -1e-5 * normal.length_squared());
        let counts = match seeks {
            Seeks::Surface => facing > 0.0 || self.is_double_sided,
            Seeks::Cover => (facing < 0.0 || self.is_double_sided) && !self.is_clear,
        };
        (counts && distance >= 0.0 && is_inside).then(|| (distance, normal * facing.signum()))
    }
}

impl RTreeObject for Triangle {
    type Envelope = AABB<[f32; 3]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_points(&self.corners.map(|corner| corner.to_array()))
    }
}

/// Chooses the boxes of the tree that a test accepts.
struct Boxes<F>(F);

impl<F: Fn(Bounds) -> bool> SelectionFunction<Triangle> for Boxes<F> {
    fn should_unpack_parent(&self, envelope: &AABB<[f32; 3]>) -> bool {
        let bounds = Bounds { min: envelope.lower().into(), max: envelope.upper().into() };
        self.0(bounds.grown(1e-4 * bounds.size().max_element()))
    }
}

impl Mesh {
    /// The distance to the nearest triangle, and its normal at any length.
    pub(crate) fn cast(&self, pose: &[Affine3A], ray: Ray, reach: f32, seeks: Seeks) -> Option<(f32, Vec3)> {
        let hits =
            self.search(pose, |bounds| ray.span_in(bounds, reach).is_some(), |triangle| triangle.meet(ray, seeks));
        hits.into_iter().filter(|hit| hit.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The triangles that hide what is behind them, among which are all that cross a plane.
    pub(crate) fn across(&self, pose: &[Affine3A], plane: Vec4) -> Vec<[Vec3; 3]> {
        let crosses = |bounds: Bounds| {
            plane.dot(bounds.center().extend(1.0)).abs() <= plane.truncate().abs().dot(bounds.size()) / 2.0
        };
        self.search(pose, crosses, |triangle| (!triangle.is_clear).then_some(triangle.corners))
    }

    /// Looks at least at the triangles whose boxes pass a test. Only a mesh at rest has a tree to skip the others by.
    fn search<T>(
        &self,
        pose: &[Affine3A],
        passes: impl Fn(Bounds) -> bool,
        find: impl Fn(&Triangle) -> Option<T>,
    ) -> Vec<T> {
        let triangles = || {
            let place = self.placer(pose);
            let all = self.parts.iter().flat_map(|part| part.triangles().map(move |corners| (part, corners)));
            all.map(move |(part, corners)| Triangle::of(part, corners.map(&place)))
        };
        if !std::ptr::eq(pose, self.rest_pose()) {
            return triangles().filter_map(|triangle| find(&triangle)).collect();
        }
        // The tree's sums must not overflow.
        let is_sound = |triangle: &Triangle| triangle.corners.iter().all(|at| at.abs().cmplt(Vec3::splat(1e12)).all());
        let tree = self.derived.tree.get_or_init(|| RTree::bulk_load(triangles().filter(is_sound).collect()));
        tree.locate_with_selection_function(Boxes(passes)).filter_map(find).collect()
    }
}
