//! Mist that a walker stirs, and blood that clouds a pond.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    scene.lighting.set_hour(17.0);
    let (mist, blood) = (scene.add(Dye::mist(14.0)), scene.add(Dye::blood()));
    scene.add(Plume::new(mist, 90.0).at(310.0, 180.0).density(0.7));
    scene.add(Water::circle(44.0).at(190.0, 226.0));
    scene.add(Plume::new(blood, 8.0).on(hero));
    Ok(Box::new(move |scene| scene[hero].position = vec3(240.0 + 90.0 * (1.3 * scene.time() as f32).cos(), 216.0, 0.0)))
}
