//! What particles do, as data that a file can hold.

use serde::{Deserialize, Serialize};

use super::limits::{curve, finite, not_negative, positive, share, version};
use crate::{Blend, Color, ImageId, Shader};

slotmap::new_key_type! {
    /// An effect in a scene.
    pub struct EffectId;
}

/// Swarms of particles that start together. Its lengths are in [metres](crate::Scene::metre), and its times in seconds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// That of the file's format.
    #[serde(deserialize_with = "version")]
    pub version: u32,
    /// Its kinds of particle.
    pub swarms: Vec<Swarm>,
    /// How long it gives birth. By default for ever, if a swarm has a rate or a burst that repeats.
    #[serde(deserialize_with = "not_negative")]
    pub duration: Option<f32>,
    /// Whether it starts as if it had been running for long, as weather should. Default false.
    pub is_warm: bool,
    /// A light that it carries.
    pub light: Option<EffectLight>,
}

/// Particles of one kind.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Swarm {
    /// Births a second, evenly spaced. Default 0.
    #[serde(deserialize_with = "not_negative")]
    pub rate: f32,
    /// Births all at once.
    pub bursts: Vec<Burst>,
    /// The least and the most that one lives. Default 1.
    #[serde(deserialize_with = "positive")]
    pub lifetime: [f32; 2],
    /// Swarms with the same number, births and lifetime get the same random numbers, as a cloud and its shadow must. By
    /// default each has its own.
    pub seed: Option<u32>,

    /// Where they are born, around `offset`. Default a point.
    pub shape: Shape,
    /// From the emitter.
    #[serde(deserialize_with = "finite")]
    pub offset: [f32; 3],
    /// Displaces a path or a ring by noise.
    pub jag: Option<Jag>,
    /// The width and depth of the ground around `offset` that the emitter's mask and the trail cover. Default 8 by 8.
    #[serde(deserialize_with = "positive")]
    pub area: [f32; 2],
    /// Whether each stays glued to its place of birth as the emitter moves, turns or is animated. Default false.
    pub follows: bool,

    /// At birth, turned with the emitter.
    #[serde(deserialize_with = "finite")]
    pub velocity: [f32; 3],
    /// The radii of an ellipsoid from which a random velocity is added.
    #[serde(deserialize_with = "finite")]
    pub spread: [f32; 3],
    /// A speed that is added away from the shape's middle.
    #[serde(deserialize_with = "finite")]
    pub outwards: f32,
    /// Along the world's axes. Gravity is `(0, 0, -9.8)`.
    #[serde(deserialize_with = "finite")]
    pub acceleration: [f32; 3],
    /// How fast a velocity is lost: it falls to 1/e in `1 / drag` seconds.
    #[serde(deserialize_with = "not_negative")]
    pub drag: f32,
    /// How fast they drift in a wind of strength 1.
    #[serde(deserialize_with = "finite")]
    pub wind: f32,
    /// A smooth field that steers them.
    pub noise: Option<Noise>,
    /// The share of its speed that one loses on the emitter's mask, so that they gather there.
    #[serde(deserialize_with = "share")]
    pub stick: f32,
    /// What they do at the ground and at walls. By default they pass through.
    pub landing: Option<Landing>,
    /// They fade out towards this distance from the emitter, and end there.
    #[serde(deserialize_with = "positive")]
    pub bounds: Option<f32>,

    /// Their shape. Default a soft dot.
    pub speck: Speck,
    /// How they lie. By default they face the camera.
    pub plane: Plane,
    /// Their colour over their lives, from 0 to 1. Default white.
    #[serde(deserialize_with = "curve")]
    pub color: Vec<(f32, Color)>,
    /// Their width over their lives. Default 0.25.
    #[serde(deserialize_with = "curve")]
    pub size: Vec<(f32, f32)>,
    /// The share of that by which one may be smaller.
    #[serde(deserialize_with = "share")]
    pub variety: f32,
    /// The most radians a second by which one turns. With any, each starts at its own angle.
    #[serde(deserialize_with = "not_negative")]
    pub spin: f32,
    /// Each is as long as the way that it goes in this time.
    #[serde(deserialize_with = "not_negative")]
    pub stretch: f32,
    /// Default alpha.
    pub blend: Blend,
    /// Whether the scene's light falls on them. By default they glow.
    pub lit: bool,
    /// Makes them points that draw fading trails of light over `area`.
    pub trail: Option<Trail>,

    /// The file from which a loader takes [`Self::image`].
    #[serde(rename = "image")]
    pub image_file: Option<String>,
    /// What a [`Speck::Image`] shows.
    #[serde(skip)]
    pub image: Option<ImageId>,
    /// The file from which a loader takes [`Self::script`].
    #[serde(rename = "script")]
    pub script_file: Option<String>,
    /// WGSL that defines `fn born(particle: Particle) -> Particle`, `fn stepped(particle: Particle, seconds: f32) ->
    /// Particle`, or both.
    #[serde(skip)]
    pub script: Option<Shader>,
}

/// Many births at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Burst {
    /// How many.
    pub count: u32,
    /// When, from the effect's start.
    #[serde(deserialize_with = "not_negative")]
    pub at: f32,
    /// How often it comes again. By default it does not.
    #[serde(deserialize_with = "positive")]
    pub every: Option<f32>,
}

/// Where particles are born.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub enum Shape {
    /// At one point.
    #[default]
    Point,
    /// Within an ellipsoid of these radii along x, y and z. With a z of 0 it is a disc.
    Ball(f32, f32, f32),
    /// Within a box that reaches this far each way.
    Box(f32, f32, f32),
    /// On an ellipse with this radius along x, and these along y and z for its other axis.
    Ring(f32, f32, f32),
    /// Along straight pieces through these points, each piece as often as the others.
    Path(Vec<[f32; 3]>),
    /// Where the emitter's mask is opaque, in that one's colour.
    Mask,
    /// On the sprite or the model that the emitter rides on, in its present pose.
    Body,
}

/// Makes a path or a ring jagged, anew for each burst. A burst is spread evenly along it, and so draws a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Jag {
    /// How far it strays.
    #[serde(deserialize_with = "not_negative")]
    pub amplitude: f32,
    /// How many branches leave a path. They take half of the particles.
    pub branches: u8,
}

/// A field of velocities.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    /// Default curl.
    pub kind: NoiseKind,
    /// Bumps a metre. Default 0.5.
    #[serde(deserialize_with = "not_negative")]
    pub frequency: f32,
    /// About the speed that it gives. Default 1.
    #[serde(deserialize_with = "finite")]
    pub amplitude: f32,
    /// Up to 8. Default 1.
    pub octaves: u8,
    /// How fast the field itself moves, in bumps a second. Default still.
    #[serde(deserialize_with = "finite")]
    pub drift: [f32; 2],
    /// Whether it steers along x and z, as for smoke, or else along the ground. Default false.
    pub is_upright: bool,
}

/// How noise becomes a velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum NoiseKind {
    /// Its value is a direction, which gathers particles into streams.
    Perlin,
    /// They go along its contours, and stay evenly spread.
    Curl,
}

/// What a particle does at the ground under its emitter, and at blockers and models that stand on that.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Landing {
    /// It ends.
    Die,
    /// It keeps this share of its speed into the surface. With 0 it slides.
    Bounce(#[serde(deserialize_with = "share")] f32),
}

/// The shape of one particle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub enum Speck {
    /// A round spot that fades towards its rim.
    #[default]
    Dot,
    /// A hard square. Tiny ones that only add light take the fastest way.
    Square,
    /// A hard disc.
    Disc,
    /// A thin circle.
    Ring,
    /// A ragged cloud, whose octaves slide towards the viewer this many times a second.
    Puff(#[serde(deserialize_with = "finite")] f32),
    /// The swarm's image, as a flip-book of this many columns and rows that plays once in a life.
    Image(u8, u8),
}

/// How a particle lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Plane {
    /// It faces the camera, and sorts with what stands.
    #[default]
    Upright,
    /// It lies flat at its height.
    Ground,
    /// It lies flat above all else.
    Overhead,
}

/// A picture into which a swarm draws, and which blurs and fades.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trail {
    /// The time in which white fades to nothing. Default 1.
    #[serde(deserialize_with = "positive")]
    pub seconds: f32,
    /// How far a point spreads in a second. Default 0.1.
    #[serde(deserialize_with = "not_negative")]
    pub blur: f32,
    /// Halves the picture's size, which quarters its cost. Default false.
    pub is_coarse: bool,
}

/// The light that an [`Effect`] carries. It does not make the ambient light dusk, as others do.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct EffectLight {
    /// Default 6.
    #[serde(deserialize_with = "not_negative")]
    pub radius: f32,
    /// Above the emitter. Default 1.
    #[serde(deserialize_with = "finite")]
    pub height: f32,
    /// Default white.
    pub color: Color,
    /// Over its `seconds`, from 0 to 1. It starts again with each repeat of the first swarm's first burst. Default 1.
    #[serde(deserialize_with = "curve")]
    pub intensity: Vec<(f32, f32)>,
    /// Default 1.
    #[serde(deserialize_with = "positive")]
    pub seconds: f32,
    /// As for a [`Light`](crate::Light).
    #[serde(deserialize_with = "share")]
    pub flicker: f32,
}

impl Default for Effect {
    fn default() -> Self {
        Self { version: Self::VERSION, swarms: Vec::new(), duration: None, is_warm: false, light: None }
    }
}

impl Default for Swarm {
    fn default() -> Self {
        Self {
            rate: 0.0,
            bursts: Vec::new(),
            lifetime: [1.0; 2],
            seed: None,
            shape: Shape::Point,
            offset: [0.0; 3],
            jag: None,
            area: [8.0; 2],
            follows: false,
            velocity: [0.0; 3],
            spread: [0.0; 3],
            outwards: 0.0,
            acceleration: [0.0; 3],
            drag: 0.0,
            wind: 0.0,
            noise: None,
            stick: 0.0,
            landing: None,
            bounds: None,
            speck: Speck::Dot,
            plane: Plane::Upright,
            color: vec![(0.0, Color::WHITE)],
            size: vec![(0.0, 0.25)],
            variety: 0.0,
            spin: 0.0,
            stretch: 0.0,
            blend: Blend::Alpha,
            lit: false,
            trail: None,
            image_file: None,
            image: None,
            script_file: None,
            script: None,
        }
    }
}

impl Default for Noise {
    fn default() -> Self {
        Self { kind: NoiseKind::Curl, frequency: 0.5, amplitude: 1.0, octaves: 1, drift: [0.0; 2], is_upright: false }
    }
}

impl Default for Trail {
    fn default() -> Self {
        Self { seconds: 1.0, blur: 0.1, is_coarse: false }
    }
}

impl Default for EffectLight {
    fn default() -> Self {
        Self { radius: 6.0, height: 1.0, color: Color::WHITE, intensity: vec![(0.0, 1.0)], seconds: 1.0, flicker: 0.0 }
    }
}

impl From<Swarm> for Effect {
    fn from(swarm: Swarm) -> Self {
        Self { swarms: vec![swarm], ..Self::default() }
    }
}

impl Effect {
    /// The newest version of the file's format.
    pub const VERSION: u32 = 1;

    /// When its last birth comes, which may be never.
    pub fn last_birth(&self) -> f32 {
        let of_swarm = |swarm: &Swarm| {
            let bursts = swarm.bursts.iter().map(|burst| if burst.every.is_some() { f32::INFINITY } else { burst.at });
            bursts.fold(if swarm.rate > 0.0 { f32::INFINITY } else { 0.0 }, f32::max)
        };
        self.swarms.iter().map(of_swarm).fold(0.0, f32::max).min(self.duration.unwrap_or(f32::INFINITY))
    }

    /// How long after a birth something may still show of it.
    pub fn afterlife(&self) -> f32 {
        let of_swarm = |swarm: &Swarm| swarm.longest_life() + swarm.trail.map_or(0.0, |trail| trail.seconds);
        self.swarms.iter().map(of_swarm).fold(0.0, f32::max)
    }
}

impl Swarm {
    /// The greater end of its lifetime.
    pub fn longest_life(&self) -> f32 {
        self.lifetime[0].max(self.lifetime[1])
    }

    /// Its colour at a share of a life.
    pub fn color_at(&self, share: f32) -> Color {
        along(&self.color, share, Color::mix).unwrap_or(Color::WHITE)
    }

    /// Its size at a share of a life.
    pub fn size_at(&self, share: f32) -> f32 {
        number_along(&self.size, share)
    }
}

fn along<T: Copy>(keys: &[(f32, T)], share: f32, mix: impl Fn(T, T, f32) -> T) -> Option<T> {
    let next = keys.partition_point(|key| key.0 <= share);
    let (from, to) = (keys.get(next.saturating_sub(1))?, keys.get(next).or(keys.last())?);
    Some(if to.0 > from.0 { mix(from.1, to.1, (share - from.0) / (to.0 - from.0)) } else { from.1 })
}

pub(super) fn number_along(keys: &[(f32, f32)], share: f32) -> f32 {
    along(keys, share, glam::FloatExt::lerp).unwrap_or(0.0).max(0.0)
}
