use std::f32::consts::TAU;

use overlight::prelude::*;

use crate::random;

/// Things that each circle a home once in 2π seconds.
pub struct Movers<Id> {
    /// Each one's home, and its offset from it at time 0.
    orbits: Vec<(Id, Vec2, Vec2)>,
}

impl<Id: Copy> Movers<Id> {
    /// Thing `i` takes its home and its phase from its random numbers `k` to `k + 2`.
    pub fn scatter(ids: impl Iterator<Item = Id>, k: u32, area: Rect, radius: f32) -> Self {
        let orbit = |(i, id)| (id, random::point(i, k, area), Vec2::from_angle(random::unit(i, k + 2) * TAU) * radius);
        Self { orbits: (0..).zip(ids).map(orbit).collect() }
    }

    pub fn positions(&self, seconds: f64) -> impl Iterator<Item = (Id, Vec2)> {
        let turn = Vec2::from_angle(seconds as f32);
        self.orbits.iter().map(move |&(id, home, offset)| (id, home + turn.rotate(offset)))
    }
}

impl Movers<SpriteId> {
    pub fn step(&self, scene: &mut Scene) {
        for (sprite, at) in self.positions(scene.time()) {
            scene[sprite].position = at.extend(0.0);
        }
    }
}
