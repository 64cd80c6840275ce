//! Where things have moved of late. Grass, ripples and the fluid all follow from these.

use std::collections::VecDeque;

use glam::Vec3;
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

    fn is_over(&self, now: f64) -> bool {
        now >= self.times[1] + Self::SECONDS
    }
}

/// The trails and blasts of one moment.
#[derive(Clone, Debug, Default)]
pub struct Stirs<'a> {
    recorded: [&'a [Stir]; 2],
    /// What has happened since [`Scene::advance`].
    latest: Vec<Stir>,
}

impl Stirs<'_> {
    /// All of them. After a long time step, some may be older than [`Stir::SECONDS`].
    pub fn iter(&self) -> impl Iterator<Item = &Stir> {
        self.recorded[0].iter().chain(self.recorded[1]).chain(&self.latest)
    }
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
    /// In the order of the frames that made them.
    stirs: VecDeque<Stir>,
    walkers: Vec<(Carrier, Walker)>,
    bookmarks: [Option<Bookmark>; 2],
    sprites: SecondaryMap<SpriteId, Sighting>,
    models: SecondaryMap<ModelId, Sighting>,
}

/// Where something was last seen, to tell when scenery starts to move.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    position: Vec3,
    is_walker: bool,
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

    fn walk_to(&mut self, position: Vec3, now: f64, stirs: &mut impl Extend<Stir>) {
        let (from, since) = std::mem::replace(&mut self.last, (position, now));
        let ticks = (since.max(now - Stir::SECONDS) / Stir::TICK) as u64 + 1..=(now / Stir::TICK) as u64;
        for time in ticks.map(|tick| tick as f64 * Stir::TICK) {
            let at = from.lerp(position, ((time - since) / (now - since)) as f32);
            let (start, started) = std::mem::replace(&mut self.start, (at, time));
            if at.distance(start) > self.radius / 64.0 {
                let (ends, times) = ([start, at], [started, time]);
                stirs.extend([Stir { ends, times, radius: self.radius, kind: StirKind::Passed }]);
                self.moved_at = time;
            }
        }
    }
}

impl Trails {
    fn sighting_of(&mut self, thing: Carrier, position: Vec3) -> Option<&mut Sighting> {
        let first = Sighting { position, is_walker: false };
        Some(match thing {
            Carrier::Sprite(id) => self.sprites.entry(id)?.or_insert(first),
            Carrier::Model(id) | Carrier::Bone(id, _) => self.models.entry(id)?.or_insert(first),
        })
    }

    /// An actor, or scenery that has moved, becomes a walker.
    fn notice(&mut self, scene: &Scene, thing: Carrier, position: Vec3) {
        let Some(sighting) = self.sighting_of(thing, position) else { return };
        let has_moved = std::mem::replace(&mut sighting.position, position) != position;
        if !sighting.is_walker
            && stirs_as_actor(scene, thing).is_some_and(|is_actor| is_actor || has_moved)
            && let Some(build) = Build::of(scene, thing, scene.camera.projection)
        {
            let (now, metre) = (scene.time(), scene.sound_metre());
            let radius = (1.25 * build.girth + 0.3 * metre).min(4.0 * metre);
            sighting.is_walker = true;
            self.walkers.push((thing, Walker { start: (position, now), last: (position, now), radius, moved_at: now }));
        }
    }

    pub fn record(&mut self, scene: &Scene) {
        let (now, metre, ground) = (scene.time(), scene.sound_metre(), &scene.ground);
        while self.stirs.pop_front_if(|stir| stir.is_over(now)).is_some() {}
        let is_wanted = scene.has_foliage() || !ground.waters.is_empty() || !ground.dyes.is_empty();
        if is_wanted {
            let [sprites, models] = &mut self.bookmarks;
            let (sprites, models) = (scene.sprites.news(sprites), scene.models.news(models));
            sprites.for_each(|(id, sprite)| self.notice(scene, id.into(), sprite.position));
            models.for_each(|(id, model)| self.notice(scene, id.into(), model.position));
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
        let stopped: Vec<_> =
            self.walkers.extract_if(.., |(thing, walker)| !(is_wanted && goes_on(*thing, walker))).collect();
        for (thing, walker) in stopped {
            self.sighting_of(thing, walker.last.0).into_iter().for_each(|sighting| sighting.is_walker = false);
        }
    }
}

impl Scene {
    /// Pushes foliage, water and the fluid outwards from a point. A strength of 1 flattens grass.
    pub fn blast(&mut self, center: Vec3, radius: f32, strength: f32) {
        if center.is_finite() && radius > 0.0 && radius.is_finite() && strength > 0.0 {
            let (times, kind) = ([self.time(); 2], StirKind::Blast(strength.min(1e3)));
            self.ground.trails.stirs.push_back(Stir { ends: [center; 2], times, radius, kind });
        }
    }

    /// The trails and blasts that still have an effect. Trails are kept only once there is foliage, water or a dye.
    pub fn stirs(&self) -> Stirs<'_> {
        let (Trails { stirs, walkers, .. }, now, metre) = (&self.ground.trails, self.time(), self.sound_metre());
        let (recorded, mut stirs) = (stirs.as_slices().into(), Vec::with_capacity(walkers.len()));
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
        Stirs { recorded, latest: stirs }
    }
}
