//! The mist on the pond, and the marks that the hero leaves: wet footprints, and blood when a slime has bitten him.

use overlight::prelude::*;

use super::{art::ground, plan};
use crate::random;

const STRIDE: f32 = 7.0;
const BLEEDING_SECONDS: f64 = 9.0;
const DRYING_SECONDS: f64 = 3.0;

#[derive(Clone)]
pub struct Marsh {
    blood: DyeId,
    wound: overlight::PlumeId,
    splashes: [ImageId; 4],
    footprint: ImageId,
    last_step: Vec3,
    steps: u32,
    bleeds_until: f64,
    drips_until: f64,
}

impl Marsh {
    pub fn add(scene: &mut Scene, hero: SpriteId) -> Self {
        let (mist, blood) = (scene.add(Dye::mist(13.0)), scene.add(Dye::blood()));
        for side in [-1.0, 1.0] {
            scene.add(Plume::new(mist, 74.0).at(plan::POND.x + 44.0 * side, plan::POND.y).density(0.5));
        }
        let circle = scene.add(ground::spell_circle());
        scene.bake(Decal::new(circle).at(plan::CIRCLE.x, plan::CIRCLE.y).glow(0.8).scenery());
        Self {
            blood,
            wound: scene.add(Plume::new(blood, 7.0).density(0.0).on(hero)),
            splashes: std::array::from_fn(|seed| scene.add(ground::splash(seed as u32))),
            footprint: scene.add(Image::filled(2, 3, Color::hex(0x1c2a30).faded(0.45))),
            last_step: scene[hero].position,
            steps: 0,
            bleeds_until: 0.0,
            drips_until: 0.0,
        }
    }

    pub fn bleed(&mut self, scene: &Scene) {
        self.bleeds_until = scene.time() + BLEEDING_SECONDS;
    }

    pub fn bleeds(&self, scene: &Scene) -> bool {
        scene.time() < self.bleeds_until
    }

    pub fn wound(&mut self, scene: &mut Scene, at: Vec3) {
        if scene.time() > self.bleeds_until - BLEEDING_SECONDS + 1.0 {
            self.bleed(scene);
            scene.spill(self.blood, at, 14.0, 2.0);
            scene.blast(at, 26.0, 0.8);
        }
    }

    pub fn update(&mut self, scene: &mut Scene, hero: Vec3) {
        let (now, distances) = (scene.time(), plan::distances(hero.truncate()));
        let is_wading = hero.z == 0.0 && distances.water < 0.0;
        scene[self.wound].density = if now < self.bleeds_until { 1.6 } else { 0.0 };
        if is_wading {
            self.drips_until = now + DRYING_SECONDS;
        }
        if hero.distance(self.last_step) < STRIDE {
            return;
        }
        let way = (hero - std::mem::replace(&mut self.last_step, hero)).truncate().normalize_or_zero();
        self.steps += 1;
        let at = (hero + way.perp().extend(0.0) * if self.steps.is_multiple_of(2) { 2.0 } else { -2.0 }).round();
        if !is_wading && now < self.drips_until {
            scene.add(Decal::new(self.footprint).on_surface(at, Vec3::Z).lasting(6.0));
        }
        if !is_wading && now < self.bleeds_until && random::unit(self.steps, 0) < 0.6 {
            let splash = self.splashes[(random::unit(self.steps, 1) * 4.0) as usize];
            scene.add(Decal::new(splash).on_surface(at, Vec3::Z).lasting(40.0));
        }
    }
}
