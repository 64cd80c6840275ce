//! The passing day: the sun, and the lamps that are lit as it sets.

use overlight::prelude::*;

use super::plan;
use crate::hero::Hero;

#[derive(Clone)]
pub struct Day {
    pub hour: f32,
    /// Each with its full intensity.
    lamps: Vec<(LightId, f32)>,
}

impl Day {
    pub fn add(scene: &mut Scene, hero: &Hero, hour: f32) -> Self {
        let lantern = Light { flicker: 0.08, ..Light::torch().radius(76.0).intensity(1.4).height(30.0).softness(2.0) };
        let lanterns = plan::LAMPS.map(|at| lantern.at(at.x, at.y + 1.0));
        let windows = plan::HOUSES.into_iter().flat_map(|(front, width)| {
            let spill = Light::point(34.0).color(Color::hex(0xffd890)).intensity(1.2).height(16.0);
            [-1.0, 1.0].map(|side| spill.at(front.x + side * width as f32 / 3.0, front.y + 10.0))
        });
        let lamps = lanterns.into_iter().chain(windows).chain([hero.torch().radius(80.0).intensity(1.0)]);
        let lamps = lamps.map(|light| (scene.add(light), light.intensity)).collect();
        scene.lighting.snaps_to_texels = true;
        let day = Self { hour, lamps };
        day.light_village(scene);
        day
    }

    pub fn pass(&mut self, hours: f32) {
        self.hour = (self.hour + hours).rem_euclid(24.0);
    }

    /// To ten minutes.
    pub fn clock(&self) -> String {
        let minutes = (self.hour * 6.0) as u32 * 10;
        format!("{:02}:{:02}", minutes / 60, minutes % 60)
    }

    pub fn light_village(&self, scene: &mut Scene) {
        scene.lighting.set_hour(self.hour);
        let darkness = (((self.hour - 12.0).abs() - 4.75) / 1.25).clamp(0.0, 1.0);
        scene.lighting.glow = 1.6 * darkness;
        for &(lamp, intensity) in &self.lamps {
            scene[lamp].intensity = intensity * darkness;
        }
    }
}
