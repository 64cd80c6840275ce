//! Enough collision to try a level out. A game with physics of its own needs none of this.

use glam::{Vec2, Vec3};

use super::rays::Targets;
use crate::{Bounds, Ray, Scene};

/// As shares of a walker's height: the highest step that it climbs, and its radius.
const STEP: f32 = 0.35;
const RADIUS: f32 = 0.2;

impl Scene {
    /// The highest point of the scenery's models that is straight under a point.
    pub fn ground_under(&self, point: Vec3) -> Option<Vec3> {
        let (ray, reach) = (Ray::new(point, Vec3::NEG_Z), f32::INFINITY);
        Some(Targets::of(self, |bounds| ray.grazes(bounds, reach), |_, it| it.is_firm()).cast(ray, reach)?.point)
    }

    /// Where a walker of some height ends up who tries a step on the scenery's models. It climbs stairs, slides along
    /// walls, drops off ledges at once, and stops where there is nothing under it.
    pub fn walk_on_models(&self, from: Vec3, step: Vec3, height: f32) -> Vec3 {
        let (radius, reach) = (RADIUS * height, step.length() + height);
        let is_near = |bounds: Bounds| bounds.footprint().grown(reach).contains(from.truncate());
        let scenery = Targets::of(self, is_near, |_, placing| placing.is_firm());
        let floor_at = |at: Vec2, z: f32| {
            let probes = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| at + way * 0.8 * radius);
            let drop = |at: Vec2| scenery.cast(Ray::new(at.extend(z + STEP * height), Vec3::NEG_Z), f32::INFINITY);
            probes.into_iter().filter_map(drop).map(|hit| hit.point.z).reduce(f32::max).map(|z| at.extend(z))
        };
        let start = floor_at(from.truncate(), from.z).unwrap_or(from);
        [step * Vec3::X, step * Vec3::Y].into_iter().fold(start, |at, step| {
            let Some(way) = step.try_normalize() else { return at };
            let is_blocked = [STEP + 0.02, 0.65, 0.95].into_iter().any(|rise| {
                [-0.8, 0.0, 0.8].into_iter().any(|aside| {
                    let origin = at + Vec3::Z * rise * height + way.cross(Vec3::Z) * aside * radius;
                    scenery.cast(Ray::new(origin, way), step.length() + radius).is_some()
                })
            });
            if is_blocked { at } else { floor_at((at + step).truncate(), at.z).unwrap_or(at) }
        })
    }
}
