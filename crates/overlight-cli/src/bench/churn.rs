//! The workload of creating and deleting.

use std::collections::VecDeque;

use overlight::{AnyId, prelude::*};

use super::{Game, VIEW, sprites, stage};
use crate::random;

/// How many frames each batch of things lasts.
const LIFETIME: u32 = 100;

/// Sprites in an image of their own, and one each of the other things that a game spawns.
fn spawn(scene: &mut Scene, batch: u32, sprites: u32) -> Vec<AnyId> {
    let image = scene.add(Image::filled(8 + batch % 9, 16, sprites::hue(batch)));
    let (mesh, at) = (scene.add(Mesh::cuboid(Vec3::splat(16.0))), random::point(batch, 4, VIEW));
    let mut things: Vec<_> = (0..sprites)
        .map(|i| random::point(batch.wrapping_mul(sprites).wrapping_add(i), 0, VIEW))
        .map(|at| scene.add(Sprite::upright(image).at(at.x, at.y)).into())
        .collect();
    things.extend::<[AnyId; 6]>([
        scene.add(Light::point(96.0).at(at.x, at.y + 32.0)).into(),
        scene.add(Blocker::rect(Rect::at(at, Vec2::ZERO).grown(8.0))).into(),
        scene.add(Decal::new(image).at(at.x, at.y)).into(),
        scene.add(Model::new(mesh).at(at.x, at.y)).into(),
        mesh.into(),
        image.into(),
    ]);
    things
}

/// On every frame the oldest batch makes way for a new one, unless it `holds_still`.
pub fn batches(sprites: u32, holds_still: bool) -> Game {
    let (mut scene, sprites) = (stage(), sprites.div_ceil(LIFETIME));
    let mut alive: VecDeque<_> = (0..LIFETIME).map(|batch| spawn(&mut scene, batch, sprites)).collect();
    let mut next = (LIFETIME..).take_while(move |_| !holds_still);
    Game::new(scene, move |scene| {
        if let Some(batch) = next.next() {
            alive.pop_front().into_iter().flatten().for_each(|thing| _ = scene.remove(thing));
            alive.push_back(spawn(scene, batch, sprites));
        }
    })
}
