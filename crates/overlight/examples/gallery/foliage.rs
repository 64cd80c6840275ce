//! Reeds that part for a runner.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    let reeds = Sprite::foliage(scene.load_image("assets/reeds.png")?).anchor(0.5, 0.68);
    scene.scatter(Rect::new(146.0, 216.0, 120.0, 76.0), 4.0, |at, _| Some(reeds.clone().at(at.x, at.y)))?;
    (scene.camera.position, scene.camera.zoom) = (vec3(206.0, 244.0, 0.0), 4.0);
    Ok(Box::new(move |scene| scene[hero].position = vec3(206.0, 250.0 - 50.0 * (0.9 * scene.time() as f32).cos(), 0.0)))
}
