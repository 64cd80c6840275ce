//! A pond with a wader, which mirrors what stands beside it.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    let shore = (0..48).map(|step| Vec2::from_angle(step as f32 * 0.131) * vec2(84.0, 30.0));
    scene.add(Water::polygon(shore).at(330.0, 270.0));
    scene.lighting.set_hour(15.0);
    (scene.camera.position, scene.camera.zoom) = (vec3(330.0, 248.0, 0.0), 3.0);
    Ok(Box::new(move |scene| scene[hero].position = vec3(330.0 + 44.0 * (scene.time() as f32).cos(), 280.0, 0.0)))
}
