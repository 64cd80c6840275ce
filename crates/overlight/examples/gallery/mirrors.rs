//! Mirror images, one of which is struck, beside a fire whose heat bends the air.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    let copies = [-40.0, -20.0, 14.0].map(|x| scene.add(Mirror::of(hero, x, 6.0)));
    let (fire, haze) = (scene.load_effect("fire")?, Material::heat_haze(scene, 1.5));
    let (air, haze) = (scene.add(Image::filled(28, 50, Color::WHITE)), scene.add(haze));
    scene.add(Emitter::new(fire).at(316.0, 186.0).warm());
    scene.add(Sprite::upright(air).at(316.0, 187.0).material(haze));
    (scene.camera.position.y, scene.camera.zoom, scene.lighting.ambient) = (180.0, 4.0, Some(Color::hex(0xc8c8d8)));
    let mut doomed = Some(copies[2]);
    Ok(Box::new(move |scene| doomed.take_if(|_| scene.time() > 1.88).into_iter().for_each(|copy| scene.strike(copy))))
}
