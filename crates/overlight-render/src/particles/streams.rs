//! Follows the scene's emitters for one view. The CPU's work is for each stream, and never for a particle.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DVec2, Vec2, Vec3, Vec4};
use overlight_scene::{Bounds, Emitter, EmitterId, Revision, Scene, Swarm, noise, particles::Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use slotmap::Key;

use super::{
    births::Births,
    pool::{BLOCK, Pool},
    styles::Styles,
};
use crate::{
    art::Encoder,
    gpu::{Context, GpuArray, word_of},
    ground,
    model::{Rows, rows_of},
    rehearsal::Take,
    view::View,
};

/// How many points stand for a body.
const BODY_POINTS: u32 = 192;

/// `Stream` in `pool.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StreamRecord {
    pub rows: Rows,
    pub home: Vec3,
    pub unit: f32,
    pub moved: Vec3,
    pub floor: f32,
    pub radii: Vec3,
    pub shape: u32,
    pub params: Vec4,
    pub noise_at: Vec2,
    pub wind: Vec2,
    pub first_point: u32,
    pub point_count: u32,
    pub style: u32,
    pub seed: u32,
    pub capacity: u32,
    pub next_slot: u32,
    pub next_number: u32,
    pub used: u32,
    pub fresh: u32,
    pub batch: u32,
    pub period: f32,
    pub youngest_age: f32,
    pub seconds: f32,
    pub tint: u32,
    pub mask: u32,
    pub needs_sight: u32,
}

/// An emitter, one of its swarms, and one of that one's [`Births`].
pub type StreamKey = (EmitterId, usize, usize);

/// What is remembered of a stream from frame to frame.
pub struct Stream {
    pub blocks: Vec<u32>,
    /// If these change, its slots mean something else: its capacity, its batch and its period.
    plan: (u64, u32, f64),
    home: Vec3,
    /// When it was last moved on, and where its emitter was then.
    last: Option<(f64, Vec3)>,
    /// Around all the places where it may have particles, and until when the older part of that counts.
    reach: [Bounds; 2],
    turned_at: f64,
    floor: f32,
}

/// A stream in this frame.
pub struct Running<'a> {
    pub key: StreamKey,
    pub emitter: &'a Emitter,
    pub swarm: &'a Swarm,
    pub transform: Affine3A,
    /// Its record's index.
    pub index: u32,
    pub reach: Bounds,
    /// Whether the last frame had it too.
    pub is_known: bool,
}

pub struct Streams {
    pub pool: Pool,
    pub styles: Styles,
    pub records: GpuArray<StreamRecord>,
    pub points: GpuArray<Vec4>,
    pub known: FxHashMap<StreamKey, Stream>,
    scene: Option<Revision>,
}

fn shape_of<'a>(emitter: &'a Emitter, swarm: &'a Swarm) -> &'a Shape {
    emitter.shape.as_ref().unwrap_or(&swarm.shape)
}

/// How far its particles get from their emitter, in metres. A script's may be anywhere, and are taken to be near.
fn radius_of(scene: &Scene, shape: &Shape, swarm: &Swarm) -> f32 {
    let (life, length) = (swarm.longest_life(), |vector: [f32; 3]| Vec3::from(vector).length());
    let shape = match *shape {
        Shape::Point => 0.0,
        Shape::Ball(x, y, z) | Shape::Box(x, y, z) | Shape::Ring(x, y, z) => length([x, y, z]),
        Shape::Path(ref points) => points.iter().copied().map(length).fold(0.0, f32::max),
        Shape::Mask => Vec2::from(swarm.area).length() / 2.0,
        Shape::Body => 8.0,
    };
    let flight = life.min(swarm.drag.max(0.0).recip());
    let thrown =
        (length(swarm.velocity) + length(swarm.spread) + swarm.outwards.abs() + length(swarm.acceleration) * life)
            * flight;
    let steered = swarm.noise.map_or(0.0, |noise| 2.0 * noise.amplitude.abs() * f32::from(noise.octaves))
        + swarm.wind.abs() * ground::wind_of(scene).length();
    let size = swarm.size.iter().map(|key| key.1).fold(0.0, f32::max) + 4.0 * swarm.jag.unwrap_or_default().amplitude;
    let radius = match swarm.trail {
        Some(_) => Vec2::from(swarm.area).length() / 2.0,
        None => shape + thrown + steered * life + size + if swarm.script.is_some() { 64.0 } else { 0.0 },
    };
    (radius + length(swarm.offset)).min(swarm.bounds.unwrap_or(f32::MAX))
}

fn box_around(transform: &Affine3A, radius: f32) -> Bounds {
    Bounds::around([transform.translation.into()]).grown(radius * transform.x_axis.length())
}

/// Sets a record's shape, and says whether anything can be born in it.
fn set_shape(
    record: &mut StreamRecord,
    points: &mut Vec<Vec4>,
    scene: &Scene,
    (emitter, swarm): (&Emitter, &Swarm),
    home: Vec3,
) -> bool {
    record.first_point = points.len() as u32;
    (record.shape, record.radii) = match *shape_of(emitter, swarm) {
        Shape::Point => (0, Vec3::ZERO),
        Shape::Ball(x, y, z) => (0, Vec3::new(x, y, z)),
        Shape::Box(x, y, z) => (1, Vec3::new(x, y, z)),
        Shape::Ring(x, y, z) => (2, Vec3::new(x, y, z)),
        Shape::Path(ref path) => {
            points.extend(path.iter().map(|&point| Vec3::from(point).extend(0.0)));
            (3, Vec3::ZERO)
        }
        Shape::Mask => (4, Vec3::ZERO),
        Shape::Body => {
            let body = emitter.rides.map_or_default(|carrier| scene.body_points(carrier, BODY_POINTS));
            points.extend(body.into_iter().map(|point| (point + emitter.position - home).extend(0.0)));
            (5, Vec3::ZERO)
        }
    };
    record.point_count = points.len() as u32 - record.first_point;
    record.point_count > 0 || !matches!(record.shape, 3 | 5)
}

impl Stream {
    /// Its particles outlast a move of its emitter by one lifetime.
    fn widen(&mut self, reach: Bounds, now: f64, life: f32) -> Bounds {
        if now > self.turned_at + f64::from(life) {
            (self.reach, self.turned_at) = ([Bounds::NOTHING, self.reach[0]], now);
        }
        self.reach[0] = self.reach[0].union(reach);
        self.reach[0].union(self.reach[1])
    }

    /// All of a record but its shape and its looks.
    fn move_on(&mut self, births: Births, now: f64, transform: Affine3A) -> StreamRecord {
        let position = Vec3::from(transform.translation);
        let last = self.last.replace((now, position));
        let [born, known] = [births.batches_by(now), last.map_or(0, |last| births.batches_by(last.0))]
            .map(|batches| batches.saturating_mul(births.batch.into()));
        let (capacity, (since, before)) = (self.plan.0, last.unwrap_or((now, position)));
        StreamRecord {
            rows: rows_of(&Affine3A { translation: (position - self.home).into(), ..transform }),
            unit: transform.x_axis.length(),
            moved: before - position,
            floor: self.floor - self.home.z,
            capacity: capacity as u32,
            next_slot: (born % capacity) as u32,
            next_number: born as u32,
            used: born.min(capacity) as u32,
            fresh: born.saturating_sub(known).min(capacity) as u32,
            batch: births.batch,
            period: births.period as f32,
            youngest_age: births.youngest_age(now).unwrap_or_default(),
            seconds: (now - since) as f32,
            ..Zeroable::zeroed()
        }
    }
}

impl Streams {
    pub fn new(context: &mut Context) -> Self {
        let (records, points) = (GpuArray::storage(context, "streams"), GpuArray::storage(context, "birthplaces"));
        Self {
            pool: Pool::new(context),
            styles: Styles::new(context),
            records,
            points,
            known: FxHashMap::default(),
            scene: None,
        }
    }

    /// Those that may show. The others are forgotten, and start again as if they had been running. `shows` says whether
    /// the view has the world, and the screen.
    pub fn follow<'a>(&mut self, art: &mut Encoder<'a>, view: &View, shows: [bool; 2]) -> Vec<Running<'a>> {
        let (scene, now, frustum) = (art.scene, art.scene.time(), view.whole_frustum());
        let mut old = std::mem::take(&mut self.known);
        if self.scene.replace(scene.identity()) != Some(scene.identity()) {
            old.drain().for_each(|(_, stream)| self.pool.give_back(stream.blocks));
        }
        let (mut running, mut records, mut points) = (Vec::new(), Vec::new(), Vec::new());
        let (were_running, mut radii) = (old.keys().map(|key| key.0).collect::<FxHashSet<_>>(), FxHashMap::default());
        for (id, emitter) in scene.emitters().filter(|(_, it)| shows[usize::from(it.is_on_screen)]) {
            let is_shown = |_: &_| !art.secrets.hide_rider(scene, emitter.rides);
            let Some((transform, effect)) =
                scene.transform_of_emitter(emitter).filter(is_shown).zip(scene.effect(emitter.effect))
            else {
                continue;
            };
            // Most of a large level's emitters are far away, and one test does for all their swarms.
            let widest = || effect.swarms.iter().map(|it| radius_of(scene, &it.shape, it)).fold(0.0, f32::max);
            let is_plain = emitter.shape.is_none() && !emitter.is_on_screen && !were_running.contains(&id);
            if is_plain && !frustum.meets(box_around(&transform, *radii.entry(emitter.effect).or_insert_with(widest))) {
                continue;
            }
            let (position, swarms) = (Vec3::from(transform.translation), effect.swarms.iter().enumerate());
            for (swarm_index, swarm, (index, births)) in swarms
                .flat_map(|(at, swarm)| Births::of(emitter, effect, swarm).enumerate().map(move |it| (at, swarm, it)))
            {
                let (key, life) = ((id, swarm_index, index), swarm.longest_life());
                let afterlife = life + swarm.trail.map_or(0.0, |trail| trail.seconds);
                if !(births.is_sound() && life > 0.0 && births.youngest_age(now).is_some_and(|age| age < afterlife)) {
                    continue;
                }
                // A few are enough for a warm-up, in each of whose frames they all live their whole age.
                let capacity = births.capacity(life).min(if art.take == Take::Real { u64::MAX } else { BLOCK.into() });
                let radius = radius_of(scene, shape_of(emitter, swarm), swarm);
                let (plan, reach) = ((capacity, births.batch, births.period), box_around(&transform, radius));
                let known = old.get_mut(&key).filter(|stream| stream.plan == plan);
                let (is_known, reach) = known.map_or((false, reach), |stream| (true, stream.widen(reach, now, life)));
                if reach.is_empty() || !emitter.is_on_screen && !frustum.meets(reach) {
                    continue;
                }
                let stream = old
                    .remove(&key)
                    .and_then(|stream| if is_known { Some(stream) } else { self.forget(stream) })
                    .or_else(|| {
                        let blocks = self.pool.take(art.context, plan.0)?;
                        Some(Stream {
                            blocks,
                            plan,
                            home: position,
                            last: None,
                            reach: [reach; 2],
                            turned_at: now,
                            floor: 0.0,
                        })
                    });
                let Some(mut stream) = stream else {
                    art.context.stats.dropped_particles = art.context.stats.dropped_particles.saturating_add(plan.0);
                    continue;
                };
                if view.is_deep
                    && !emitter.is_on_screen
                    && stream.last.is_none_or(|last| last.1 != position && swarm.landing.is_some())
                {
                    stream.floor = scene
                        .ground_under(position + Vec3::Z * 0.1 * scene.sound_metre())
                        .map_or(position.z.min(0.0), |ground| ground.z);
                }
                let mut record = stream.move_on(births, now, transform);
                if !set_shape(&mut record, &mut points, scene, (emitter, swarm), stream.home) {
                    self.forget(stream);
                    continue;
                }
                let own_seed = glam::IVec2::new(swarm.seed.unwrap_or(swarm_index as u32 + 256) as i32, index as i32);
                let noise = swarm.noise.unwrap_or_default();
                let home_in_noise = DVec2::new(stream.home.x.into(), (stream.home.y - stream.home.z).into())
                    * f64::from(noise.frequency / record.unit);
                records.push(StreamRecord {
                    home: stream.home - if emitter.is_on_screen { Vec3::ZERO } else { view.record.origin.extend(0.0) },
                    params: emitter.params,
                    noise_at: ((home_in_noise + Vec2::from(noise.drift).as_dvec2() * now) % f64::from(noise::PERIOD))
                        .as_vec2(),
                    wind: ground::wind_of(scene) * swarm.wind * record.unit,
                    style: self.styles.first_of(art, emitter.effect) + swarm_index as u32,
                    seed: noise::hash(
                        own_seed,
                        emitter.seed.unwrap_or(id.data().as_ffi() as u32 ^ (id.data().as_ffi() >> 12) as u32),
                    ),
                    tint: word_of(emitter.tint),
                    mask: art.atlas.index_of(art.context, scene, emitter.mask),
                    needs_sight: (!emitter.is_scenery).into(),
                    ..record
                });
                art.context.stats.particles += u64::from(record.used);
                running.push(Running { key, emitter, swarm, transform, index: running.len() as u32, reach, is_known });
                self.known.insert(key, stream);
            }
        }
        old.into_values().for_each(|stream| _ = self.forget(stream));
        self.records.exchange(&mut records);
        self.points.exchange(&mut points);
        running
    }

    fn forget(&mut self, stream: Stream) -> Option<Stream> {
        self.pool.give_back(stream.blocks);
        None
    }
}
