//! The swarms of a scene's effects, as a table that shaders index.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use overlight_scene::{
    Blend, EffectId, Revision, Swarm,
    particles::{Landing, NoiseKind, Plane, Speck},
};
use rustc_hash::FxHashMap;

use crate::{
    art::Encoder,
    gpu::{Context, GpuArray, word_of},
};

const KEYS: usize = 32;

/// `Style` in `pool.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SwarmRecord {
    pub velocity: Vec3,
    pub outwards: f32,
    pub spread: Vec3,
    pub drag: f32,
    pub acceleration: Vec3,
    pub bounce: f32,
    pub offset: Vec3,
    pub stick: f32,
    pub lifetime: [f32; 2],
    pub area: Vec2,
    pub frequency: f32,
    pub amplitude: f32,
    pub octaves: u32,
    pub flags: u32,
    pub jag: f32,
    pub branches: u32,
    pub inverse_bounds: f32,
    pub variety: f32,
    pub spin: f32,
    pub stretch: f32,
    pub speck: u32,
    pub slide: f32,
    pub frames: Vec2,
    pub picture: u32,
    pub trail_rate: f32,
    pub drift: Vec2,
    pub padding: [u32; 2],
    pub colors: [u32; KEYS],
    pub sizes: [f32; KEYS],
}

/// In a trail's `seconds` light falls by this many factors of e, and the rest is taken off evenly.
pub const TRAIL_DECAY: f32 = 3.044_522_4;

/// Whether each stays with its place of birth. A trail's picture moves with its emitter.
pub fn follows(swarm: &Swarm) -> bool {
    swarm.follows || swarm.trail.is_some()
}

fn record_of(art: &mut Encoder<'_>, swarm: &Swarm) -> SwarmRecord {
    let (noise, jag) = (swarm.noise.unwrap_or_default(), swarm.jag.unwrap_or_default());
    // In the order of their bits.
    let flags = [
        follows(swarm),
        noise.kind == NoiseKind::Curl,
        noise.is_upright,
        swarm.landing == Some(Landing::Die),
        swarm.lit,
        swarm.blend == Blend::Additive,
        swarm.plane != Plane::Upright,
        swarm.plane == Plane::Overhead,
    ];
    let (speck, slide, frames) = match swarm.speck {
        Speck::Dot => (0, 0.0, [1, 1]),
        Speck::Square => (1, 0.0, [1, 1]),
        Speck::Disc => (2, 0.0, [1, 1]),
        Speck::Ring => (3, 0.0, [1, 1]),
        Speck::Puff(slide) => (4, slide, [1, 1]),
        Speck::Image(columns, rows) => (1, 0.0, [columns, rows]),
    };
    let image = swarm.image.or(matches!(swarm.speck, Speck::Image(..)).then(Default::default));
    let share = |key: usize| key as f32 / (KEYS - 1) as f32;
    SwarmRecord {
        velocity: swarm.velocity.into(),
        outwards: swarm.outwards,
        spread: swarm.spread.into(),
        drag: swarm.drag.max(0.0),
        acceleration: swarm.acceleration.into(),
        bounce: if let Some(Landing::Bounce(share)) = swarm.landing { share } else { 0.0 },
        offset: swarm.offset.into(),
        stick: swarm.stick,
        lifetime: swarm.lifetime,
        area: swarm.area.into(),
        frequency: noise.frequency,
        amplitude: noise.amplitude,
        octaves: noise.octaves.into(),
        flags: flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag)),
        jag: jag.amplitude,
        branches: jag.branches.into(),
        inverse_bounds: swarm.bounds.map_or(0.0, f32::recip),
        variety: swarm.variety,
        spin: swarm.spin,
        stretch: swarm.stretch,
        speck,
        slide,
        frames: frames.map(|count| f32::from(count.max(1))).into(),
        picture: art.atlas.index_of(art.context, art.scene, image),
        drift: swarm.noise.unwrap_or_default().drift.into(),
        padding: [0; 2],
        trail_rate: TRAIL_DECAY / swarm.trail.unwrap_or_default().seconds,
        colors: std::array::from_fn(|key| word_of(swarm.color_at(share(key)))),
        sizes: std::array::from_fn(|key| swarm.size_at(share(key))),
    }
}

pub struct Styles {
    pub records: GpuArray<SwarmRecord>,
    firsts: FxHashMap<EffectId, u32>,
    seen: Option<(Revision, u64)>,
}

impl Styles {
    pub fn new(context: &mut Context) -> Self {
        Self { records: GpuArray::storage(context, "swarms"), firsts: FxHashMap::default(), seen: None }
    }

    /// The index of an effect's first swarm.
    pub fn first_of(&mut self, art: &mut Encoder<'_>, effect: EffectId) -> u32 {
        let (scene, state) = (art.scene, (art.scene.effects_revision(), art.atlas.changes.generation));
        if self.seen.replace(state) != Some(state) {
            self.firsts.clear();
            self.records.resize(0);
        }
        *self.firsts.entry(effect).or_insert_with(|| {
            self.records
                .extend(&scene[effect].swarms.iter().map(|swarm| record_of(art, swarm)).collect::<Vec<_>>())
                .start
        })
    }
}
