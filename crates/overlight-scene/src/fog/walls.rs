//! Finds what is in an eye's way: blockers, and slices through models at the eye's height.
//!
//! As light does, sight goes into a solid and ends where it would leave it again, so the wall itself is seen. In a
//! large solid it also ends a little way behind the side by which it came in.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{InFog, field::Tracer, gazes::Gaze};
use crate::{
    Bookmark, Bounds, ModelId, Rect, Revision, Scene, Solid,
    blocker::{Edge, Watch},
};

/// A solid that is at most this many wall depths across, such as a pillar or a house, is seen whole.
const SMALL: f32 = 8.0;

/// A model that stops sight.
#[derive(Clone, Debug)]
pub(super) struct Wall {
    shape: Shape,
    footprint: Rect,
    heights: [f32; 2],
    /// For a mesh: the height that it was last cut at, its edges there, and whether they enclose a solid.
    slice: Option<(f32, Arc<[Edge]>, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shape {
    id: ModelId,
    transform: Affine3A,
    revision: Revision,
    /// The scene's time, while an animation poses it.
    posed_at: Option<f64>,
}

/// Follows a scene's blockers, and the models that stop sight.
#[derive(Clone, Debug, Default)]
pub struct Walls {
    /// By the models' indices.
    models: Vec<Option<Wall>>,
    /// Those of them that can change with no change to their model.
    watched: Vec<usize>,
    bookmark: Option<Bookmark>,
    blockers: Watch,
    solids: Option<Revision>,
}

fn wall_of(scene: &Scene, id: ModelId) -> Option<Wall> {
    let model = scene.model(id).filter(|model| model.blocks_sight && !matches!(model.in_fog, InFog::Memory(_)))?;
    let placing = scene.placing_of(id).filter(|placing| !placing.is_actor)?;
    let revision = scene.revision_of(model.solid);
    let shape =
        Shape { id, transform: placing.transform, revision, posed_at: scene.is_posed(id).then(|| scene.time()) };
    Some(Wall {
        shape,
        footprint: placing.bounds.footprint(),
        heights: [placing.bounds.min.z, placing.bounds.max.z],
        slice: None,
    })
}

/// Where a flat, convex face meets a level plane. Going along the result, what is behind the face lies towards `perp`.
fn cut<const N: usize>(corners: [Vec3; N], normal: Vec3, z: f32) -> Option<Edge> {
    let sides = (0..N).map(|index| (corners[index], corners[(index + 1) % N]));
    let mut crossings =
        sides.filter(|(a, b)| (a.z > z) != (b.z > z)).map(|(a, b)| a.lerp(b, (z - a.z) / (b.z - a.z)).truncate());
    let (from, to) = (crossings.next()?, crossings.next()?);
    Some(if (to - from).perp_dot(normal.truncate()) < 0.0 { Edge { from, to } } else { Edge { from: to, to: from } })
}

impl Wall {
    fn meets(&self, area: Rect, z: f32) -> bool {
        (self.heights[0]..self.heights[1]).contains(&z) && self.footprint.grown(1e-3).overlaps(area)
    }

    fn slice_mesh(&mut self, scene: &Scene, z: f32) {
        let Shape { id, transform, .. } = self.shape;
        let (Solid::Mesh(mesh), true) = (scene[id].solid, self.slice.as_ref().is_none_or(|slice| slice.0 != z)) else {
            return;
        };
        let plane = glam::Mat4::from(transform).row(2) - Vec4::W * z;
        let outwards = transform.matrix3.determinant().signum();
        // Near the origin until the end, since far from it rounding would open gaps between the edges.
        let place = transform.translation.truncate();
        let transform = Affine3A { translation: transform.translation * glam::Vec3A::Z, ..transform };
        let edges = scene[mesh].across(scene.pose_of(id), plane).into_iter().filter_map(|corners| {
            let corners @ [a, b, c] = corners.map(|corner| transform.transform_point3(corner));
            cut(corners, (b - a).cross(c - a) * outwards, z)
        });
        let (edges, middle): (Vec<_>, _) = (edges.collect(), self.footprint.center() - place);
        let gap: Vec2 = edges.iter().map(|edge| edge.to - edge.from).sum();
        let area: f32 = edges.iter().map(|edge| (edge.from - middle).perp_dot(edge.to - middle)).sum();
        let is_solid = area > 0.0 && gap.length() < 1e-3 * self.footprint.size().length();
        let edges = edges.into_iter().map(|edge| Edge { from: edge.from + place, to: edge.to + place });
        self.slice = Some((z, edges.collect(), is_solid));
    }

    fn encloses(&self, point: Vec2) -> bool {
        let Some((_, edges, true)) = self.slice.as_ref().filter(|_| self.footprint.contains(point)) else {
            return false;
        };
        let crossed = edges.iter().filter(|edge| edge.crosses_ray_from(point));
        crossed.map(|edge| if edge.to.y > edge.from.y { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// The edges of the opaque voxels near a place.
    fn slice_voxels(&self, scene: &Scene, area: Rect, z: f32, mut add: impl FnMut(Edge)) {
        let (Solid::Voxels(voxels), transform) = (scene[self.shape.id].solid, &self.shape.transform) else { return };
        let (voxels, for_normals) = (&scene[voxels], transform.matrix3.inverse().transpose());
        let rise = glam::Mat4::from(*transform).row(2);
        let slice = Bounds { min: area.min.extend(z), max: area.max.extend(z) };
        for (chunk, own) in voxels.chunks_near(slice.transformed(&transform.inverse())) {
            let bounds = own.transformed(transform);
            if !(bounds.min.z..bounds.max.z).contains(&z) || !bounds.footprint().overlaps(area) {
                continue;
            }
            for patch in voxels.faces(chunk).into_iter().flat_map(|faces| faces.opaque.iter().flatten()) {
                let corners = patch.corners();
                let [first, opposite, second, other] =
                    [0, 2, 1, 3].map(|index| rise.dot(corners[index].extend(1.0)) > z);
                if first != opposite || second != other {
                    let normal = for_normals * crate::Side::ALL[usize::from(patch.side)].normal().as_vec3();
                    cut(corners.map(|corner| transform.transform_point3(corner)), normal, z)
                        .into_iter()
                        .for_each(&mut add);
                }
            }
        }
    }
}

impl Walls {
    /// Follows the scene, and returns the areas in which something has changed.
    pub fn sync(&mut self, scene: &Scene) -> Vec<Rect> {
        let (mut changed, models) = (self.blockers.look(scene, |_| true), scene.models());
        let has_same_solids = self.solids.replace(scene.solids_revision) == Some(scene.solids_revision);
        let due = models.catch_up(&mut self.bookmark).filter(|_| has_same_solids);
        self.models.resize(models.slots().len().max(self.models.len()), None);
        let mut due = due.unwrap_or_else(|| (0..self.models.len()).collect());
        due.append(&mut self.watched);
        due.sort();
        due.dedup();
        for index in due {
            let (id, old) = (models.id_at(index), &mut self.models[index]);
            let new = id.and_then(|id| wall_of(scene, id));
            let can_move =
                |id: ModelId| scene[id].rides.is_some() || !scene[id].is_actor() && !scene.pose_of(id).is_empty();
            self.watched.extend(id.is_some_and(can_move).then_some(index));
            if old.as_ref().map(|wall| wall.shape) != new.as_ref().map(|wall| wall.shape) {
                changed.extend(old.iter().chain(&new).map(|wall| wall.footprint.grown(1e-3)));
                *old = new;
            }
        }
        changed
    }

    /// The models that meet an area at a height, cut there.
    pub(super) fn sliced(&mut self, scene: &Scene, area: Rect, z: f32) -> Vec<Wall> {
        let slice = |index: usize| {
            let wall = self.models.get_mut(index)?.as_mut().filter(|wall| wall.meets(area, z))?;
            wall.slice_mesh(scene, z);
            Some(wall.clone())
        };
        scene.models_near(|bounds| bounds.footprint().grown(1e-3).overlaps(area)).filter_map(slice).collect()
    }

    /// The edges in an area at a height, as of the last [`Self::sync`], each with its wall's top. Those that actors
    /// carry are left out.
    pub fn edges_in(&mut self, scene: &Scene, area: Rect, z: f32) -> Vec<(Edge, f32)> {
        let blockers = self.blockers.indices(scene).into_iter().flat_map(|index| index.edges_in(area));
        let blockers =
            blockers.filter(|(blocker, _)| blocker.is_at(z) && blocker.rides.is_none_or(|it| scene.is_scenery(it)));
        let mut edges: Vec<_> = blockers.map(|(blocker, edge)| (edge, blocker.top)).collect();
        for wall in self.sliced(scene, area, z) {
            wall.slice_voxels(scene, area, z, |edge| edges.push((edge, wall.heights[1])));
            edges.extend(wall.slice.iter().flat_map(|(_, edges, _)| edges.iter()).map(|&edge| (edge, wall.heights[1])));
        }
        edges
    }

    /// `near` is what [`Self::sliced`] gives for the eye.
    pub(super) fn trace(&self, scene: &Scene, gaze: &Gaze, mut near: Vec<Wall>, tracer: &mut Tracer) {
        let &Gaze { eye, carrier, wall_depth: depth } = gaze;
        let (center, z, area) = (eye.position.truncate(), eye.position.z, gaze.area());
        // Edges by which sight enters a large solid are traced at once, and those that end it wait here.
        let mut ends = Vec::with_capacity(256);
        let from_eye = |edge: &Edge| [edge.from - center, edge.to - center];
        let is_exit = |edge: &Edge| (edge.from - center).perp_dot(edge.to - center) > 0.0;
        let mut enter = |[from, to]: [Vec2; 2]| tracer.block(from, to);

        for index in self.blockers.indices(scene) {
            index.edges_in(area).for_each(|(blocker, edge)| {
                let is_own = blocker.rides.is_some_and(|rides| scene.root_of(rides) == carrier);
                if !blocker.sight || is_own || !blocker.is_at(z) {
                    return;
                }
                let buried = index.buried_edges(blocker);
                if !blocker.closed || is_exit(&edge) && !buried.contains(edge) {
                    ends.push(from_eye(&edge));
                } else if !is_exit(&edge) && (!buried.is_empty() || blocker.bounds.size().max_element() > SMALL * depth)
                {
                    enter(from_eye(&edge));
                }
            });
        }

        near.retain(|wall| scene.root_of(wall.shape.id) != carrier);
        for wall in &near {
            wall.slice_voxels(scene, area, z, |edge| {
                if is_exit(&edge) { ends.push(from_eye(&edge)) } else { enter(from_eye(&edge)) }
            });
            let Some((_, edges, is_solid)) = &wall.slice else { continue };
            let touching: Vec<_> =
                near.iter().filter(|other| other.footprint.grown(depth / 64.0).overlaps(wall.footprint)).collect();
            let is_buried =
                |edge: &Edge| edge.is_buried(depth / 64.0, |point| touching.iter().any(|other| other.encloses(point)));
            for edge in edges.iter().filter(|edge| edge.bounds().overlaps(area)) {
                if *is_solid && !is_exit(edge) {
                    enter(from_eye(edge));
                } else if !is_solid || !is_buried(edge) {
                    ends.push(from_eye(edge));
                }
            }
        }

        tracer.recede(depth);
        ends.iter().for_each(|&[from, to]| tracer.block(from, to));
    }
}
