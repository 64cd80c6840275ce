//! The workload of fog.

use std::time::Instant;

use overlight::prelude::*;

use super::{Game, VIEW, movers::Movers, sprites, stage, timing};
use crate::random;

fn room() -> Rect {
    Rect::at(VIEW.center(), Vec2::ZERO).grown(2_500.0)
}

/// 2,500 pillars and 2,000 walkers, of whom some have eyes.
pub fn eyes_in_room(eyes: u32) -> Game {
    let mut scene = stage();
    let [floor, pillar] =
        [(1, 1, 0x70786c), (24, 56, 0xb0a898)].map(|(x, y, color)| scene.add(Image::filled(x, y, Color::hex(color))));
    scene.add(Sprite::ground(floor).at(VIEW.center().x, VIEW.center().y).scale(5_000.0));
    for at in (0..2_500).map(|i| random::point(i, 4, room())) {
        scene.add(Sprite::block(pillar, vec3(24.0, 24.0, 32.0)).at(at.x, at.y));
        scene.add(Blocker::rect(Rect::at(at, Vec2::ZERO).grown(12.0)));
    }
    let looks = sprites::loose_looks(&mut scene);
    let walkers: Vec<_> =
        (0..eyes.max(2_000)).map(|i| scene.add(Sprite::upright(looks[i as usize % looks.len()]).actor())).collect();
    walkers.iter().take(eyes as usize).for_each(|&walker| _ = scene.add(Eye::new(320.0).on(walker)));
    let walkers = Movers::scatter(walkers.into_iter(), 0, room(), 120.0);
    Game::new(scene, move |scene| walkers.step(scene))
}

/// The least time of 20 that 10,000 calls of `is_visible` take, and the same for `is_explored`.
pub fn query_ms(mut game: Game) -> [f64; 2] {
    let rounds: Vec<_> = (0..20)
        .map(|round| {
            game.scene.advance(1.0 / 60.0);
            (game.update)(&mut game.scene);
            game.scene.sight(Team(0));
            let points: Vec<_> =
                (0..10_000).map(|i| random::point(round * 10_000 + i, 6, room()).extend(0.0)).collect();
            [Scene::is_visible, Scene::is_explored].map(|ask| {
                let started = Instant::now();
                std::hint::black_box(points.iter().filter(|&&point| ask(&game.scene, point)).count());
                started.elapsed()
            })
        })
        .collect();
    [0, 1].map(|query| timing::milliseconds(rounds.iter().map(|round| round[query]).min().unwrap_or_default()))
}
