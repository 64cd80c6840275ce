//! Where a ray meets voxels.

use glam::{IVec3, Vec3};

use super::{Voxel, Voxels, chunk_of};
use crate::{Ray, bounds::Seeks};

/// Where a ray met a voxel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxelHit {
    /// The voxel's cell.
    pub cell: IVec3,
    /// What is in it.
    pub voxel: Voxel,
    /// The step to the cell that the ray came from, which is where to build.
    pub normal: IVec3,
    /// How far along the ray.
    pub distance: f32,
}

impl Voxels {
    /// The first voxel that a ray enters within `reach`. One that starts inside voxels must leave them first.
    pub fn ray_cast(&self, ray: Ray, reach: f32) -> Option<VoxelHit> {
        self.cast(ray, reach, Seeks::Surface)
    }

    pub(crate) fn cast(&self, ray: Ray, reach: f32, seeks: Seeks) -> Option<VoxelHit> {
        let [enters, leaves] = ray.span_in(self.bounds().grown(0.5), reach).filter(|_| ray.is_sound())?;
        // Counting from near the voxels keeps the steps exact, however far away the ray starts.
        let (start, is_alongside) = (ray.at(enters), ray.direction.cmpeq(Vec3::ZERO));
        let (mut cell, step) = (start.floor().as_ivec3(), ray.direction.signum().as_ivec3());
        let strides = ray.direction.recip().abs();
        let to_borders = ((cell + step.max(IVec3::ZERO)).as_vec3() - start).abs();
        let mut crossings = Vec3::select(is_alongside, Vec3::INFINITY, to_borders * strides);

        let stops = |voxel: Voxel| voxel != Voxel::AIR && (seeks == Seeks::Surface || !self.kind(voxel).is_glass());
        let (mut is_inside, mut chunk) = (stops(self.get(cell)), (chunk_of(cell), self.chunks.get(&chunk_of(cell))));
        if is_inside && seeks == Seeks::Cover {
            return Some(VoxelHit { cell, voxel: self.get(cell), normal: IVec3::ZERO, distance: enters });
        }
        for _ in 0..6 * Self::REACH + 6 {
            let axis = crossings.min_position();
            if crossings[axis] > leaves - enters {
                break;
            }
            cell[axis] = cell[axis].saturating_add(step[axis]);
            if chunk_of(cell) != chunk.0 {
                chunk = (chunk_of(cell), self.chunks.get(&chunk_of(cell)));
            }
            let voxel = chunk.1.map_or(Voxel::AIR, |chunk| chunk.get(cell));
            if !std::mem::replace(&mut is_inside, stops(voxel)) && is_inside {
                let normal = IVec3::AXES[axis] * -step[axis];
                return Some(VoxelHit { cell, voxel, normal, distance: enters + crossings[axis] });
            }
            crossings[axis] += strides[axis];
        }
        None
    }
}
