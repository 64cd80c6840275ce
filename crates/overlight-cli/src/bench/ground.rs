//! The workloads of decals, foliage and the fluid.

use overlight::prelude::*;

use super::{Game, VIEW, movers::Movers, sprites, stage};
use crate::{
    random,
    showcase::art::{ground, nature},
};

/// A floor under the whole view, with actors walking on it.
fn walked_floor(walkers: u32, area: Rect) -> (Scene, Movers<SpriteId>) {
    let mut scene = stage();
    let (floor, looks) = (scene.add(Image::filled(1, 1, Color::hex(0x5c7a48))), sprites::loose_looks(&mut scene));
    scene.add(Sprite::ground(floor).at(VIEW.center().x, VIEW.center().y).scale(2_048.0));
    let walkers: Vec<_> =
        (0..walkers as usize).map(|i| scene.add(Sprite::upright(looks[i % looks.len()]).actor())).collect();
    (scene, Movers::scatter(walkers.into_iter(), 0, area, 80.0))
}

/// The oldest live decal makes way for a new one on every frame.
pub fn decals(live: u32, baked: u32) -> Game {
    let (mut scene, walkers) = walked_floor(500, VIEW);
    let splashes = [0, 1, 2, 3].map(|seed| scene.add(ground::splash(seed)));
    let decal = move |i: u32| {
        let at = random::point(i, 4, VIEW);
        Decal::new(splashes[i as usize % 4]).at(at.x, at.y).turned(9.0 * random::unit(i, 6))
    };
    (0..baked).for_each(|i| scene.bake(decal(!i).tint(Color::hex(0x606060).faded(0.3))));
    (0..live).for_each(|i| _ = scene.add(decal(i).scale(2.5).lasting((i + 1) as f32 / 60.0)));
    let mut next = live;
    Game::new(scene, move |scene| {
        walkers.step(scene);
        if live > 0 {
            scene.add(decal(next).scale(2.5).lasting(live as f32 / 60.0));
            next += 1;
        }
    })
}

pub fn meadow(tufts: u32, sway: f32) -> Game {
    let (mut scene, walkers) = walked_floor(500, VIEW);
    let looks: Vec<_> =
        (0..8).map(|seed| Sprite::foliage(scene.add(nature::reeds(seed))).anchor(0.5, 0.68).sway(sway)).collect();
    for (look, at) in looks.iter().cycle().zip((0..tufts).map(|i| random::point(i, 4, VIEW))) {
        scene.add(look.clone().at(at.x, at.y));
    }
    Game::new(scene, move |scene| walkers.step(scene))
}

/// A misty pond that fills the view, with bleeding waders. With `dyes` of 1 there is no mist, and with 0 no fluid.
pub fn fluid(stirrers: u32, dyes: usize) -> Game {
    // At this zoom the field has 704 by 448 cells.
    let (zoom, pond) = (1.5, Rect::at(VIEW.center() - vec2(600.0, 320.0), vec2(1200.0, 640.0)));
    let (mut scene, walkers) = walked_floor(stirrers, pond);
    scene.camera.zoom = zoom;
    scene.add(Water::rect(pond));
    let dyes: Vec<_> = [Dye::blood(), Dye::mist(12.0)].into_iter().take(dyes).map(|dye| scene.add(dye)).collect();
    for (&blood, (walker, _)) in dyes.first().into_iter().cycle().zip(walkers.positions(0.0)) {
        scene.add(Plume::new(blood, 12.0).on(walker));
    }
    if let Some(&mist) = dyes.get(1) {
        scene.add(Plume::new(mist, f32::INFINITY).density(0.5));
    }
    Game::new(scene, move |scene| walkers.step(scene))
}
