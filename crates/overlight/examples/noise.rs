//! Seeded noise on the CPU: it roughens an island that is drawn as an ellipse, and makes a patrol wander off its round.

use overlight::{noise, prelude::*};

const SIZE: UVec2 = uvec2(640, 360);
const RADII: Vec2 = vec2(250.0, 130.0);
const BANDS: [(f32, u32); 6] =
    [(-0.12, 0x1c4878), (0.0, 0x3878a8), (0.07, 0xe0d098), (0.5, 0x68a048), (0.8, 0x407838), (f32::MAX, 0x909088)];

fn island() -> Image {
    Image::from_fn(SIZE.x, SIZE.y, |x, y| {
        let at = uvec2(x, y).as_vec2() - SIZE.as_vec2() / 2.0;
        let height = 1.0 - (at / RADII).length() + 0.22 * noise::fractal(at / 70.0, 5, 1).z;
        Color::hex(BANDS[BANDS.partition_point(|band| band.0 < height)].1)
    })
}

/// The noise is read on the round itself, so the path closes.
fn patrol(angle: f32) -> Vec2 {
    let planned = Vec2::from_angle(angle) * RADII * 0.6;
    planned + 12.0 * noise::curl(planned / 60.0, 1, 2)
}

fn main() -> overlight::Result<()> {
    let mut scene = Scene::new();
    let land = scene.add(island());
    scene.add(Sprite::ground(land));
    (scene.background, scene.camera.zoom) = (Color::hex(BANDS[0].1), 2.0);
    overlight::run(scene, |scene, _| {
        let (guard, mut pen) = (patrol(0.2 * scene.time() as f32), scene.on_ground());
        (0..314).for_each(|step| pen.circle(patrol(0.02 * step as f32), 0.8, Color::WHITE.faded(0.6)));
        pen.circle(guard, 5.0, Paint::new(Color::RED).border(1.0, Color::WHITE));
    })
}
