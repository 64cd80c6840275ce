//! The workloads of particles.

use overlight::{
    particles::{Shape, Speck},
    prelude::*,
};

use super::{Game, VIEW, stage};

/// A stage with one emitter that has been running for long.
fn running(make: impl FnOnce(&mut Scene) -> overlight::Result<Emitter>) -> overlight::Result<Game> {
    let mut scene = stage();
    let emitter = make(&mut scene)?.at(VIEW.center().x, VIEW.center().y).warm();
    scene.add(emitter);
    Ok(Game::new(scene, |_| {}))
}

pub fn sparks(count: u32) -> overlight::Result<Game> {
    running(|scene| {
        let effect = scene.add(Swarm {
            rate: count as f32 / 2.0,
            lifetime: [2.0; 2],
            shape: Shape::Box(VIEW.center().x, VIEW.center().y, 0.0),
            spread: [85.0, 85.0, 0.0],
            acceleration: [0.0, 20.0, 0.0],
            speck: Speck::Square,
            size: vec![(0.0, 2.0)],
            color: vec![(0.0, Color::rgb(26, 10, 3))],
            blend: Blend::Additive,
            ..Swarm::default()
        });
        Ok(Emitter::new(effect).scale(scene.metre.recip()))
    })
}

/// The preset over the whole view, around a word.
pub fn living_noise(count: u32) -> overlight::Result<Game> {
    running(|scene| {
        let (effect, area) = (scene.load_effect("living-noise")?, VIEW.size() / scene.metre / 2.0);
        let swarm = &mut scene[effect].swarms[0];
        (swarm.rate, swarm.lifetime) = (count as f32 / 3.0, [3.0; 2]);
        (swarm.area, swarm.shape) = (area.into(), Shape::Box(area.x / 2.0, area.y / 2.0, 0.0));
        let word = scene.image_of_text("overlight", TextStyle::new(180.0), 960, 540);
        Ok(Emitter::new(effect).mask(scene.add(word)).scale(2.0).tint(Color::WHITE.faded(0.4)))
    })
}
