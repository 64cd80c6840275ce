//! Where a ray meets models.

use glam::Vec3;

use super::Placing;
use crate::{Bounds, InFog, ModelId, Ray, Scene, Solid, bounds::Seeks, voxels::VoxelHit};

/// Where a ray met a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The model.
    pub model: ModelId,
    /// The point, in the world.
    pub point: Vec3,
    /// The way out of the surface, in the world, of length 1.
    pub normal: Vec3,
    /// How far along the ray.
    pub distance: f32,
    /// Which voxel, if the model shows voxels.
    pub voxel: Option<VoxelHit>,
}

/// Some of a scene's models, to cast many rays at.
pub(crate) struct Targets<'a> {
    scene: &'a Scene,
    models: Vec<(ModelId, Placing)>,
    pub seeks: Seeks,
}

impl<'a> Targets<'a> {
    /// `meets` picks them by their boxes, as for [`crate::Clusters::find`].
    pub fn of(scene: &'a Scene, meets: impl Fn(Bounds) -> bool, wants: impl Fn(ModelId, &Placing) -> bool) -> Self {
        let near = scene.models_near(&meets).filter_map(|index| scene.models.id_at(index));
        let real = near.filter(|&id| !matches!(scene[id].in_fog, InFog::Memory(_)));
        let placed = real.filter_map(|id| Some((id, scene.placing_of(id).filter(|it| meets(it.bounds))?)));
        Self { scene, models: placed.filter(|(id, placing)| wants(*id, placing)).collect(), seeks: Seeks::Surface }
    }

    pub fn cast(&self, ray: Ray, reach: f32) -> Option<Hit> {
        self.models.iter().filter(|_| ray.is_sound()).fold(None, |nearest: Option<Hit>, (model, placing)| {
            self.meet(*model, placing, ray, nearest.map_or(reach, |hit| hit.distance)).or(nearest)
        })
    }

    fn meet(&self, model: ModelId, placing: &Placing, ray: Ray, reach: f32) -> Option<Hit> {
        ray.grazes(placing.bounds, reach).then_some(())?;
        let (scene, own_from_world) = (self.scene, placing.transform.inverse());
        let own = ray.transformed(&own_from_world);
        let ((distance, normal), voxel) = match scene[model].solid {
            Solid::Mesh(mesh) => (scene[mesh].cast(scene.pose_of(model), own, reach, self.seeks)?, None),
            Solid::Voxels(voxels) => {
                let hit = scene[voxels].cast(own, reach, self.seeks)?;
                ((hit.distance, hit.normal.as_vec3()), Some(hit))
            }
        };
        let normal = (own_from_world.matrix3.transpose() * normal).normalize_or(Vec3::Z);
        Some(Hit { model, point: ray.at(distance), normal, distance, voxel })
    }
}

impl Scene {
    /// The first model that a ray meets within `reach`, from a side that shows. It knows nothing of images' holes.
    pub fn ray_cast(&self, ray: Ray, reach: f32) -> Option<Hit> {
        self.ray_cast_at(ray, reach, |_| true)
    }

    /// Like [`Self::ray_cast`], among the models that `wants` accepts.
    pub fn ray_cast_at(&self, ray: Ray, reach: f32, wants: impl Fn(ModelId) -> bool) -> Option<Hit> {
        Targets::of(self, |bounds| ray.grazes(bounds, reach), |id, _| wants(id)).cast(ray, reach)
    }
}
