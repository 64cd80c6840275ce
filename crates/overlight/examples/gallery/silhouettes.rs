//! Actors behind scenery, in each pattern.

use overlight::prelude::*;

use crate::{Update, still};

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    scene[hero].position = vec3(304.0, 216.0, 0.0);
    scene[hero].silhouette = Some(Color::SKY.into());
    let (slime, coin) = (scene.load_image("assets/slime.png")?, scene.load_image("assets/coin.png")?);
    scene.add(Sprite::upright(slime).at(340.0, 118.0).silhouette(Silhouette::hatch(Color::hex(0xff5d6c))));
    scene.add(Sprite::upright(coin).at(170.0, 108.0).silhouette(Silhouette::outline(Color::GOLD)));
    still()
}
