//! Lamps, a torch and a beam by night, with soft shadows and bloom.

use overlight::prelude::*;

use crate::{Update, still};

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    scene.lighting.set_hour(23.0);
    (scene.lighting.bloom, scene.lighting.glow) = (Some(Bloom::default()), 1.5);
    scene.add(Light::torch().radius(110.0).height(16.0).softness(3.0).on(hero));
    for (x, y) in [(228.0, 164.0), (300.0, 172.0), (180.0, 164.0)] {
        scene.add(Light::torch().radius(50.0).height(30.0).at(x, y));
    }
    scene.add(Light::spot(190.0, 0.7, -0.5).at(130.0, 256.0).height(30.0).color(Color::SKY).intensity(3.0));
    still()
}
