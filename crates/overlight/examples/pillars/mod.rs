//! A scene for the examples that bring their own window: a hero with a torch, among pillars.

use overlight::prelude::*;

pub fn scene() -> (Scene, SpriteId, LightId) {
    let mut scene = Scene::new();
    let paving =
        Image::from_fn(768, 512, |x, y| Color::hex(if x % 16 == 0 || y % 16 == 0 { 0x606468 } else { 0x909490 }));
    let pillar = Image::from_fn(16, 44, |_, y| Color::hex(if y < 12 { 0xe0d8c8 } else { 0xb0a090 }));
    let [paving, pillar, look] = [paving, pillar, Image::filled(10, 22, Color::RED)].map(|image| scene.add(image));
    scene.add(Sprite::ground(paving));
    for at in (0..6).map(|index| (Vec2::from_angle(index as f32 * 1.047) * 64.0).round()) {
        scene.add(Sprite::block(pillar, vec3(16.0, 12.0, 32.0)).at(at.x, at.y));
        scene.add(Blocker::rect(Rect::at(at - vec2(8.0, 6.0), vec2(16.0, 12.0))).height(32.0));
    }
    let hero = scene.add(Sprite::upright(look).silhouette(Color::SKY));
    let torch = scene.add(Light::torch().radius(150.0).on(hero));
    (scene.background, scene.camera.zoom) = (Color::BLACK, 3.0);
    (scene, hero, torch)
}
