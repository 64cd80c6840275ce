//! A hero who walks east, sees what is not behind a wall, and leaves explored ground behind him.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    scene.add(Eye::new(96.0).on(hero));
    scene.fog.softness = 4.0;
    let slime = scene.load_image("assets/slime.png")?;
    // The first is left behind, and the second is behind the wall.
    for (x, y) in [(130.0, 200.0), (330.0, 256.0), (370.0, 190.0)] {
        scene.add(Sprite::upright(slime).at(x, y).actor());
    }
    Ok(Box::new(move |scene| scene[hero].position.x = 220.0 - 110.0 * (1.3 * scene.time() as f32).cos()))
}
