//! The workloads of light.

use overlight::prelude::*;

use super::{Game, VIEW, movers::Movers, sprites, stage};
use crate::random;

/// A dome in every 16 texels.
fn add_with_domes(scene: &mut Scene, image: Image) -> overlight::Result<ImageId> {
    let domes = Image::from_fn(image.size().x, image.size().y, |x, y| {
        let normal =
            ((uvec2(x % 16, y % 16).as_vec2() - 7.5) / vec2(8.0, -8.0)).extend(1.0).normalize() * 127.5 + 127.5;
        Color::rgb(normal.x as u8, normal.y as u8, normal.z as u8)
    });
    let image = scene.add(image);
    scene.set_map(image, Map::Normal(Green::Up), domes)?;
    Ok(image)
}

fn lit_crowd(count: u32, light: Light) -> overlight::Result<Game> {
    let mut scene = stage();
    scene.lighting.ambient = Some(Color::rgb(63, 63, 63));
    let floor = add_with_domes(&mut scene, Image::filled(2048, 2048, Color::rgb(160, 160, 160)))?;
    scene.add(Sprite::ground(floor).at(VIEW.center().x, VIEW.center().y));
    let sheet = add_with_domes(&mut scene, sprites::sheet())?;
    let looks = scene.split(sheet, 16, 16)?;
    let walkers = sprites::walkers(&mut scene, &looks, 2_000, 1.0);
    let lights =
        Movers::scatter((0..count).map(|i| scene.add(light.color(sprites::hue(i)).intensity(0.5))), 4, VIEW, 48.0);
    Ok(Game::new(scene, move |scene| {
        walkers.step(scene);
        for (light, at) in lights.positions(scene.time()) {
            scene[light].position = at.extend(32.0);
        }
    }))
}

pub fn lights(count: u32) -> overlight::Result<Game> {
    lit_crowd(count, Light::point(96.0))
}

pub fn shadows(count: u32, bounce: Option<Bounce>) -> overlight::Result<Game> {
    let mut game = lit_crowd(count, Light::point(192.0).softness(4.0))?;
    game.scene.lighting.bounce = bounce;
    for i in 0..500 {
        game.scene.add(Blocker::rect(Rect::at(random::point(i + 1_000_000, 0, VIEW), Vec2::ZERO).grown(12.0)));
    }
    Ok(game)
}
