//! The built-in hero, who walks through the showcase and through any level.

use overlight::prelude::*;

use crate::{
    showcase::art::people::{self, Gait},
    solids,
};

/// From his feet to his hair.
const HEIGHT_IN_TEXELS: f32 = 24.0;

#[derive(Clone, Copy)]
pub struct Hero {
    pub sprite: SpriteId,
    /// World units a texel.
    pub scale: f32,
    gait: Gait,
}

impl Hero {
    pub fn add(scene: &mut Scene, position: Vec3, silhouette: Color) -> Self {
        Self::add_scaled(scene, position, silhouette, Self::scale_in(scene))
    }

    pub fn add_scaled(scene: &mut Scene, position: Vec3, silhouette: Color, scale: f32) -> Self {
        let gait = Gait::add(scene, &people::HERO);
        let sprite = scene.add(Sprite::upright(gait.still).scale(scale).silhouette(silhouette).in_fog(InFog::Shown));
        scene[sprite].position = position;
        Self { sprite, scale, gait }
    }

    pub fn height(&self) -> f32 {
        HEIGHT_IN_TEXELS * self.scale
    }

    pub fn torch(&self) -> Light {
        Light::torch()
            .softness(3.0 * self.scale.min(1.0))
            .radius(110.0 * self.scale)
            .height(20.0 * self.scale)
            .on(self.sprite)
    }

    pub fn eye(&self) -> Eye {
        Eye::new(160.0 * self.scale).height(18.0 * self.scale).on(self.sprite)
    }

    /// He is drawn for 16 px tiles, and doubled among large ones.
    fn scale_in(scene: &Scene) -> f32 {
        if solids::is_level_of_models(scene) {
            solids::hero_height(scene) / HEIGHT_IN_TEXELS
        } else if scene.level().grid.cell_size.max_element() >= 32 {
            2.0
        } else {
            1.0
        }
    }

    /// How far his feet reach, in world units.
    pub fn radius_in(scene: &Scene) -> f32 {
        if scene.camera.projection == Projection::TopDown {
            6.0 * Self::scale_in(scene)
        } else {
            4.0 * Self::scale_in(scene)
        }
    }

    pub fn walk_to(&self, scene: &mut Scene, position: Vec3) {
        let step = position - std::mem::replace(&mut scene[self.sprite].position, position);
        self.gait.show(scene, self.sprite, step);
    }

    /// Walks as the keys ask.
    pub fn steer(&self, scene: &mut Scene, frame: &Frame) {
        let direction = frame.arrows();
        let speed =
            72.0 * self.scale * if frame.held(Key::ShiftLeft) || frame.held(Key::ShiftRight) { 2.0 } else { 1.0 };
        let (from, step) = (scene[self.sprite].position, direction * speed * frame.dt);
        let passes_walls = frame.held(Key::ControlLeft) || frame.held(Key::ControlRight);
        let to = if passes_walls {
            from + step
        } else if solids::is_level_of_models(scene) {
            scene.walk_on_models(from, step, self.height())
        } else {
            scene.walk(from, step, Self::radius_in(scene))
        };
        if passes_walls || scene.has_ground(to) || !scene.has_ground(from) {
            scene[self.sprite].position = to;
        }
        self.gait.show(scene, self.sprite, direction);
    }
}
