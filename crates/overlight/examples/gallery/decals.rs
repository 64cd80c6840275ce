//! Baked splashes and a glowing circle, which the hero stands on.

use overlight::prelude::*;

use crate::{Update, still};

pub fn show(scene: &mut Scene, _: SpriteId) -> overlight::Result<Update> {
    scene.lighting.set_hour(17.4);
    let (splash, circle) = (scene.load_image("assets/splash.png")?, scene.load_image("assets/circle.png")?);
    for step in (0..9).map(|step| step as f32) {
        scene.bake(Decal::new(splash).at(120.0 + 12.0 * step, 200.0 + 9.0 * step.sin()).turned(2.0 * step));
    }
    scene.add(Decal::new(splash).on_surface(vec3(330.0, 236.0, 22.0), Vec3::Y).scale(1.5));
    scene.add(Decal::new(circle).at(256.0, 192.0).glow(1.0));
    still()
}
