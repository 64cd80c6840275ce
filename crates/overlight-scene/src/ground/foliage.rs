//! The wind, and the planting of what bends in it.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Vec3, ivec2};

use crate::{Addable, Rect, Scene, SceneError, noise};

/// Bends foliage, and carries mist.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wind {
    /// Where it blows to: radians from the world's x towards its y. Default 0.3.
    pub direction: f32,
    /// From 0 for calm to 1 for a storm that flattens grass. Default 0.25.
    pub strength: f32,
    /// From one gust to the next, in [metres](Scene::metre). Default 12.
    pub gust_metres: f32,
    /// The seconds from one gust to the next. Default 3.
    pub gust_seconds: f32,
}

impl Default for Wind {
    fn default() -> Self {
        Self { direction: 0.3, strength: 0.25, gust_metres: 12.0, gust_seconds: 3.0 }
    }
}

/// Whether anything was ever seen to sway. Sprites change unobserved, so whoever reads one can tell.
#[derive(Debug, Default)]
pub(crate) struct Sighting(AtomicBool);

impl Clone for Sighting {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl Sighting {
    /// Returns it within its range.
    #[inline]
    pub fn of(&self, sway: f32) -> f32 {
        if sway > 0.0 {
            self.0.store(true, Ordering::Relaxed);
            sway.min(1.0)
        } else {
            0.0
        }
    }
}

impl Scene {
    /// Whether anything in it sways, or once did.
    pub fn has_foliage(&self) -> bool {
        self.ground.foliage.0.load(Ordering::Relaxed)
    }

    /// Strews things over an area, about `spacing` apart, and returns their handles. `plant` is given each point, on
    /// the highest of the scenery's models if one is there, and a number that is always the same for that point.
    pub fn scatter<T: Addable>(
        &mut self,
        area: Rect,
        spacing: f32,
        mut plant: impl FnMut(Vec3, u32) -> Option<T>,
    ) -> Result<Vec<T::Id>, SceneError> {
        const MOST: f32 = (1 << 24) as f32;
        let [min, max] = [(area.min / spacing).floor(), (area.max / spacing).ceil()];
        if !(spacing > 0.0 && (max - min).abs().element_product() <= MOST) {
            return Err(SceneError::TooDense { spacing, most: MOST as u32 });
        }
        let top = self.bounds_of_models().max.z + 1.0;
        let cells = (min.y as i32..max.y as i32).flat_map(|y| (min.x as i32..max.x as i32).map(move |x| ivec2(x, y)));
        let things = cells.filter_map(|cell| {
            let at = (cell.as_vec2() + 0.5 + 0.45 * noise::pair_of(noise::hash(cell, 1))) * spacing;
            let ground = area.contains(at).then(|| self.ground_under(at.extend(top)))?;
            plant(at.extend(ground.map_or(0.0, |ground| ground.z)), noise::hash(cell, 2))
        });
        Ok(things.collect::<Vec<_>>().into_iter().map(|thing| self.add(thing)).collect())
    }
}
