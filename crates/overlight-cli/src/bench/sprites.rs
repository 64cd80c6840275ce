//! The workloads of sprites and levels.

use std::path::Path;

use overlight::prelude::*;

use super::{Game, VIEW, movers::Movers, stage};
use crate::{hero::Hero, random, showcase};

const LOOKS: u32 = 64;

pub fn hue(i: u32) -> Color {
    Color::hsl((i % LOOKS) as f32 * 360.0 / LOOKS as f32, 0.7, 0.6)
}

fn disc(look: u32, x: u32, y: u32) -> Color {
    if (uvec2(x % 16, y % 16).as_vec2() - 7.5).length() <= 8.0 { hue(look) } else { Color::CLEAR }
}

pub fn sheet() -> Image {
    Image::from_fn(128, 128, |x, y| disc(y / 16 * 8 + x / 16, x, y))
}

pub fn looks_in_sheet(scene: &mut Scene) -> Vec<ImageId> {
    let sheet = scene.add(sheet());
    scene.split(sheet, 16, 16).unwrap_or_default()
}

pub fn loose_looks(scene: &mut Scene) -> Vec<ImageId> {
    (0..LOOKS).map(|look| scene.add(Image::from_fn(16, 16, |x, y| disc(look, x, y)))).collect()
}

fn centered(looks: &[ImageId], i: u32) -> Sprite {
    Sprite::upright(looks[i as usize % looks.len()]).anchor(0.5, 0.5)
}

pub fn walkers(scene: &mut Scene, looks: &[ImageId], count: u32, opacity: f32) -> Movers<SpriteId> {
    Movers::scatter((0..count).map(|i| scene.add(centered(looks, i).tint(Color::WHITE.faded(opacity)))), 0, VIEW, 24.0)
}

pub fn crowd(count: u32, looks: fn(&mut Scene) -> Vec<ImageId>, opacity: f32) -> Game {
    let mut scene = stage();
    let looks = looks(&mut scene);
    let walkers = walkers(&mut scene, &looks, count, opacity);
    Game::new(scene, move |scene| walkers.step(scene))
}

fn square_around_view(side: f32) -> Rect {
    Rect::at(VIEW.center(), Vec2::ZERO).grown(side / 2.0)
}

fn panned(seconds: f64) -> Vec2 {
    vec2(240.0, 120.0) * seconds as f32
}

pub fn world(count: u32) -> Game {
    let mut scene = stage();
    let looks = looks_in_sheet(&mut scene);
    for i in 0..count {
        let at = random::point(i, 4, square_around_view((count as f32).sqrt() * 32.0));
        scene.add(centered(&looks, i).at(at.x, at.y));
    }
    let walkers = walkers(&mut scene, &looks, 2_000, 1.0);
    Game::new(scene, move |scene| {
        walkers.step(scene);
        scene.camera.position = (VIEW.center() + panned(scene.time())).extend(0.0);
    })
}

pub fn walled_room(count: u32, has_silhouettes: bool) -> Game {
    let mut scene = stage();
    let brick = |x: u32, y: u32| {
        if y % 8 == 7 || (x + y / 8 % 2 * 8) % 16 == 15 { Color::hex(0x3c3a44) } else { Color::hex(0x77727c) }
    };
    let wall = scene.add(Image::from_fn(32, 64, brick));
    let gates: Vec<_> = (0..4)
        .map(|lift| {
            scene.add(Image::from_fn(32, 64, |x, y| {
                if y < 12 || x % 8 < 4 && y < 64 - 8 * lift { Color::hex(0x8a6038) } else { Color::CLEAR }
            }))
        })
        .collect();
    let swing = scene.add(Clip::new(gates.iter().copied(), 8.0));
    for i in 0..4_000 {
        let at = random::point(i, 4, square_around_view(5_000.0));
        let sprite = scene.add(Sprite::upright(if i % 10 == 0 { gates[0] } else { wall }).at(at.x, at.y));
        if i % 20 == 0 {
            scene.play(sprite, swing);
        }
    }

    let figure = |x: u32, y: u32| ((uvec2(x, y).as_vec2() - vec2(7.5, 11.5)) / vec2(8.0, 12.0)).length() <= 1.0;
    let bodies = (0..8).map(|team| {
        Image::from_fn(16, 24, |x, y| {
            if figure(x, y) { hue(team * 8).mix(Color::BLACK, 0.3 + y as f32 / 48.0) } else { Color::CLEAR }
        })
    });
    let bodies: Vec<_> = bodies.map(|body| scene.add(body)).collect();
    let actors = (0..count).map(|i| {
        let mut actor = Sprite::upright(bodies[i as usize % 8]).actor();
        actor.silhouette = has_silhouettes.then(|| hue(i % 8 * 8).into());
        scene.add(actor)
    });
    let actors = Movers::scatter(actors, 0, VIEW, 24.0);
    Game::new(scene, move |scene| actors.step(scene))
}

/// The camera pans across the middle of a level with a hero. Any further ones stand about the view.
pub fn map(heroes: u32, level: Option<&Path>) -> anyhow::Result<Game> {
    let mut scene = match level {
        Some(path) => overlight::load(path)?,
        None => showcase::village::dry()?,
    };
    scene.level_mut().layers.iter_mut().filter(|layer| layer.collision).for_each(|layer| layer.visible = false);
    scene.background = Color::BLACK;
    scene.camera = Camera { projection: scene.camera.projection, ..Camera::default() };
    let start = scene.level().frame().center() - panned(1.0);
    let hero = Hero::add(&mut scene, Vec3::ZERO, Color::SKY).sprite;
    let others = (1..heroes).map(|i| (scene.add(scene[hero].clone()), random::point(i, 0, VIEW) - VIEW.center()));
    let party: Vec<_> = others.chain([(hero, Vec2::ZERO)]).collect();
    scene.camera.follow(hero);
    Ok(Game::new(scene, move |scene| {
        for &(member, offset) in &party {
            scene[member].position = scene.camera.projection.unproject(start + panned(scene.time()) + offset);
        }
    }))
}
