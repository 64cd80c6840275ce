//! Where things have moved of late. Grass, ripples and the fluid all follow from these.

use glam::Vec3;
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use crate::{Bookmark, Build, Carrier, InFog, ModelId, Scene, SpriteId, Stance};

/// A stretch of a trail, or a blast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stir {
    /// From where to where.
    pub ends: [Vec3; 2],
    /// The scene's time at each.
    pub times: [f64; 2],
    /// How far it reaches.
    pub radius: f32,
    /// What it is.
    pub kind: StirKind,
}

/// What a [`Stir`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StirKind {
    /// A walker has passed along it.
    Passed,
    /// A walker is at its end now.
    Present,
    /// It spreads from a point, with a strength of about 1.
    Blast(f32),
}

impl Stir {
    /// How long one has an effect.
    pub const SECONDS: f64 = 1.75;
    /// Stretches end at multiples of this time, so that trails are the same at any frame rate.
    pub const TICK: f64 = 0.125;
}

#[derive(Clone, Copy, Debug)]
struct Walker {
    /// Where and when its present stretch began, and the same for its last sighting.
    start: (Vec3, f64),
    last: (Vec3, f64),
    radius: f32,
    moved_at: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trails {
    stirs: Vec<Stir>,
    walkers: Vec<(Carrier, Walker)>,
    /// Those in `walkers`.
    walking: FxHashSet<Carrier>,
    bookmarks: [Option<Bookmark>; 2],
    /// Where each was last seen, to tell when scenery starts to move.
    sprites: SecondaryMap<SpriteId, Vec3>,
    models: SecondaryMap<ModelId, Vec3>,
}

/// Whether it is an actor, unless it stirs nothing.
fn stirs_as_actor(scene: &Scene, thing: Carrier) -> Option<bool> {
    let (stirs, is_actor, in_fog) = match thing {
        Carrier::Sprite(id) => {
            let it = scene.get(id)?;
            let stands = matches!(it.stance, Stance::Upright | Stance::Block { .. });
            (it.stirs && it.visible && it.sway <= 0.0 && (stands || it.is_actor()), it.is_actor(), it.in_fog)
        }
        Carrier::Model(id) | Carrier::Bone(id, _) => {
            let it = scene.model(id)?;
            (it.stirs && it.visible && it.sway <= 0.0 && it.rides.is_none(), it.is_actor(), it.in_fog)
        }
    };
    (stirs && !matches!(in_fog, InFog::Memory(_))).then_some(is_actor)
}

impl Walker {
    /// A jump further than anything walks leaves no trail.
    fn jumps_to(&self, position: Vec3, now: f64, metre: f32) -> bool {
        self.last.0.distance(position) > 4.0 * self.radius + 30.0 * metre * (now - self.last.1).min(0.25) as f32
    }

    fn walk_to(&mut self, position: Vec3, now: f64, stirs: &mut Vec<Stir>) {
        let (from, since) = std::mem::replace(&mut self.last, (position, now));
        let ticks = (since.max(now - Stir::SECONDS) / Stir::TICK) as u64 + 1..=(now / Stir::TICK) as u64;
        for time in ticks.map(|tick| tick as f64 * Stir::TICK) {
            let at = from.lerp(position, ((time - since) / (now - since)) as f32);
            let (start, started) = std::mem::replace(&mut self.start, (at, time));
            if at.distance(start) > self.radius / 64.0 {
                stirs.push(Stir {
                    ends: [start, at],
                    times: [started, time],
                    radius: self.radius,
                    kind: StirKind::Passed,
                });
                self.moved_at = time;
            }
        }
    }
}

impl Trails {
    pub fn record(&mut self, scene: &Scene) {
        let (now, metre, ground) = (scene.time(), scene.sound_metre(), &scene.ground);
        self.stirs.retain(|stir| now < stir.times[1] + Stir::SECONDS);
        if !scene.has_foliage() && ground.waters.is_empty() && ground.dyes.is_empty() {
            self.walking.clear();
            return self.walkers.clear();
        }
        let [sprites, models] = &mut self.bookmarks;
        let sprites =
            scene.sprites.news(sprites).map(|(id, it)| (id.into(), it.position, self.sprites.insert(id, it.position)));
        let models =
            scene.models.news(models).map(|(id, it)| (id.into(), it.position, self.models.insert(id, it.position)));
        for (thing, position, before) in sprites.chain(models) {
            let has_moved = before.is_some_and(|before| before != position);
            if !self.walking.contains(&thing)
                && stirs_as_actor(scene, thing).is_some_and(|is_actor| is_actor || has_moved)
                && let Some(build) = Build::of(scene, thing, scene.camera.projection)
            {
                let radius = (1.25 * build.girth + 0.3 * metre).min(4.0 * metre);
                self.walking.insert(thing);
                self.walkers
                    .push((thing, Walker { start: (position, now), last: (position, now), radius, moved_at: now }));
            }
        }
        let mut goes_on = |thing: Carrier, walker: &mut Walker| {
            let Some((position, is_actor)) =
                scene.locate(thing).filter(|at| at.is_finite()).zip(stirs_as_actor(scene, thing))
            else {
                return false;
            };
            if walker.jumps_to(position, now, metre) {
                (walker.start, walker.last) = ((position, now), (position, now));
            }
            walker.walk_to(position, now, &mut self.stirs);
            is_actor || now < walker.moved_at + Stir::SECONDS
        };
        for (stopped, _) in self.walkers.extract_if(.., |(thing, walker)| !goes_on(*thing, walker)) {
            self.walking.remove(&stopped);
        }
    }
}

impl Scene {
    /// Pushes foliage, water and the fluid outwards from a point. A strength of 1 flattens grass.
    pub fn blast(&mut self, center: Vec3, radius: f32, strength: f32) {
        if center.is_finite() && radius > 0.0 && radius.is_finite() && strength > 0.0 {
            let (times, kind) = ([self.time(); 2], StirKind::Blast(strength.min(1e3)));
            self.ground.trails.stirs.push(Stir { ends: [center; 2], times, radius, kind });
        }
    }

    /// The trails and blasts that still have an effect. Trails are kept only once there is foliage, water or a dye.
    pub fn stirs(&self) -> Vec<Stir> {
        let (Trails { stirs, walkers, .. }, now, metre) = (&self.ground.trails, self.time(), self.sound_metre());
        let mut stirs = stirs.clone();
        for &(thing, mut walker) in walkers {
            let position = self.locate(thing).filter(|at| at.is_finite() && stirs_as_actor(self, thing).is_some());
            let Some(position) = position else { continue };
            match walker.jumps_to(position, now, metre) {
                true => walker.start = (position, now),
                false => walker.walk_to(position, now, &mut stirs),
            }
            let Walker { start: (start, started), radius, .. } = walker;
            stirs.push(Stir { ends: [start, position], times: [started, now], radius, kind: StirKind::Present });
        }
        stirs
    }
}
