use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, vec3};

use crate::{Carrier, Color, ImageId, Scene};

slotmap::new_key_type! {
    /// A light in a scene.
    pub struct LightId;
}

/// A point or spot light. On the ground it gives `intensity * (1 - d²/r²)² * N·L` of its colour, in linear light, with
/// `d` measured along the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// In the world, or from what it rides on, along the world's axes. Its height starts at 24.
    pub position: Vec3,
    /// How far it reaches along the ground, in world units.
    pub radius: f32,
    /// Default white.
    pub color: Color,
    /// Default 1.
    pub intensity: f32,
    /// How much of its intensity it loses at the bottom of a flicker, from 0 (the default) to 1.
    pub flicker: f32,
    /// Whether blockers stop it. Default true.
    pub shadows: bool,
    /// Whether meshes and voxels stop it too, which costs a shadow map. Default false, and true for a torch.
    pub model_shadows: bool,
    /// The radius of the flame or bulb, in world units. Shadows soften with distance by it. Default 0: hard.
    pub softness: f32,
    /// For a spot light, the whole angle of its beam on the ground, in radians.
    pub cone: Option<f32>,
    /// Where its beam and its cookie's x axis point: radians from the world's x towards its y. Default 0.
    pub direction: f32,
    /// An image that it shines through, laid over the square around its radius.
    pub cookie: Option<ImageId>,
    /// Whether it is out while the fog of war hides its place, as a spell or a blast should be. Default false.
    pub needs_sight: bool,
    /// What carries it. It is out while that is hidden or gone, and that casts no shadow in it.
    pub rides: Option<Carrier>,
}

impl Light {
    /// A white light at the origin.
    pub const fn point(radius: f32) -> Self {
        Self {
            position: vec3(0.0, 0.0, 24.0),
            radius,
            color: Color::WHITE,
            intensity: 1.0,
            flicker: 0.0,
            shadows: true,
            model_shadows: false,
            softness: 0.0,
            cone: None,
            direction: 0.0,
            cookie: None,
            needs_sight: false,
            rides: None,
        }
    }

    /// A beam `cone` radians wide.
    pub const fn spot(radius: f32, cone: f32, direction: f32) -> Self {
        Self { cone: Some(cone), direction, ..Self::point(radius) }
    }

    /// A warm, flickering flame with soft shadows.
    pub const fn torch() -> Self {
        Self {
            color: Color::hex(0xffc285),
            intensity: 2.0,
            flicker: 0.2,
            softness: 3.0,
            model_shadows: true,
            ..Self::point(160.0)
        }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub const fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets the height.
    #[must_use]
    pub const fn height(self, z: f32) -> Self {
        Self { position: vec3(self.position.x, self.position.y, z), ..self }
    }

    /// Sets [`Self::radius`].
    #[must_use]
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`Self::color`].
    #[must_use]
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`Self::intensity`].
    #[must_use]
    pub const fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets [`Self::softness`].
    #[must_use]
    pub const fn softness(self, softness: f32) -> Self {
        Self { softness, ..self }
    }

    /// Sets [`Self::model_shadows`].
    #[must_use]
    pub const fn model_shadows(self, model_shadows: bool) -> Self {
        Self { model_shadows, ..self }
    }

    /// Sets [`Self::rides`].
    #[must_use]
    pub fn on(self, carrier: impl Into<Carrier>) -> Self {
        Self { rides: Some(carrier.into()), ..self }
    }

    /// Its intensity at a time. Each `phase` flickers in its own way.
    pub fn intensity_at(&self, seconds: f64, phase: u32) -> f32 {
        if self.flicker <= 0.0 {
            return self.intensity;
        }
        // Waves whose periods never line up.
        let waves = [(7.1, 0.45), (12.7, 0.35), (23.3, 0.2)]
            .map(|(rate, share)| share * (rate * (seconds + 1.618 * f64::from(phase))).sin());
        self.intensity * (1.0 - self.flicker.min(1.0) * (0.5 + 0.5 * waves.iter().sum::<f64>() as f32))
    }
}

/// Light from one direction. Art that stands or is raised casts its own shape, and so do models and blockers of
/// bounded height.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    /// Where its light travels along the ground: radians from the world's x towards its y.
    pub direction: f32,
    /// Radians above the horizon.
    pub elevation: f32,
    /// Its colour.
    pub color: Color,
    /// Its strength, where it falls square on.
    pub intensity: f32,
    /// Default true.
    pub shadows: bool,
    /// Its radius in the sky, in radians. Shadows soften with distance by it. Default 0: hard.
    pub softness: f32,
}

impl Default for Sun {
    /// An afternoon sun from the viewer's left.
    fn default() -> Self {
        Self {
            direction: -0.6,
            elevation: 0.9,
            color: Color::hex(0xfff4e0),
            intensity: 0.9,
            shadows: true,
            softness: 0.0,
        }
    }
}

/// Light that lit floors and glowing things pass on to what is near them.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bounce {
    /// How much a floor that is lit all around gets, as a share of what it gives. Default 0.8.
    pub strength: f32,
    /// How far it reaches, in world units. Default 128. A shorter reach is finer, and dearer.
    pub reach: f32,
}

impl Default for Bounce {
    fn default() -> Self {
        Self { strength: 0.8, reach: 128.0 }
    }
}

/// A glow around all that is brighter than white.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bloom {
    /// The share of the excess light that spreads. Default 0.5.
    pub strength: f32,
    /// The linear brightness from which light spreads. Default 1.
    pub threshold: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { strength: 0.5, threshold: 1.0 }
    }
}

/// The light of a scene, apart from its [`Light`]s. By default there is none, and art shows as it is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lighting {
    /// The light that falls on everything. By default white with no other light, a sky's blue under a sun, and
    /// otherwise dusk.
    pub ambient: Option<Color>,
    /// The sun, or the moon.
    pub sun: Option<Sun>,
    /// How bright emissive maps are. Default 1; above that they bloom.
    pub glow: f32,
    /// Light that bounces once.
    pub bounce: Option<Bounce>,
    /// Rounds light to this many steps of brightness, for a pixel-art look.
    pub bands: Option<u32>,
    /// Gives all of an unscaled texel one light, for a pixel-art look.
    pub snaps_to_texels: bool,
    /// A glow around what is very bright.
    pub bloom: Option<Bloom>,
    /// Eases very bright colours towards white, rather than cutting each channel off.
    pub tone_map: bool,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            ambient: None,
            sun: None,
            glow: 1.0,
            bounce: None,
            bands: None,
            snaps_to_texels: false,
            bloom: None,
            tone_map: false,
        }
    }
}

impl Lighting {
    /// The default ambient light of a scene with lights.
    pub const DUSK: Color = Color::hex(0x4a5070);
    /// The default ambient light under a sun.
    pub const SKY: Color = Color::hex(0x98a4c4);

    /// Sets the ambient light and the sun for an hour from 0 to 24. At night the sun is a faint moon.
    pub fn set_hour(&mut self, hour: f32) {
        let since_dawn = (hour - 6.0).rem_euclid(24.0);
        let (across_sky, is_day) = (since_dawn % 12.0 / 12.0 * PI, since_dawn < 12.0);
        let (height, twilight) = (across_sky.sin(), Color::hex(0x7c6c88));
        let (sky, color, intensity) = match is_day {
            true => (Self::SKY, Color::hex(0xff9a50).mix(Sun::default().color, (1.6 * height).min(1.0)), 1.0),
            false => (Color::hex(0x333c60), Color::hex(0x9ab4ff), 0.12),
        };
        self.ambient = Some(twilight.mix(sky, (2.5 * height).min(1.0)));
        let (direction, elevation) = (-FRAC_PI_2 - 1.3 * across_sky.cos(), 0.35 + 0.7 * height);
        let intensity = intensity * (5.0 * height).min(1.0) * 0.75 / elevation.sin();
        self.sun = Some(Sun { direction, elevation, color, intensity, ..self.sun.unwrap_or_default() });
    }
}

/// One of a frame's inner pictures, to show in place of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
pub enum DebugView {
    /// The world's x, y and z of each normal, as red, green and blue.
    Normals,
    /// Nearer is brighter.
    Depth,
    /// How many lights a pixel looks at: black for none, then through blue, green and red to white at 64.
    Lights,
    /// The share of the light that gets past the blockers and the sun's casters.
    Shadows,
    /// The fog's map: white in sight, blue explored, and the blockers in red.
    Fog,
    /// How many decals and baked pages a pixel looks at, in the colours of `Lights`.
    Decals,
    /// How foliage is bent along the world's x and y, as red and green about grey.
    Push,
    /// The water's map: from green at the shore to blue.
    Water,
    /// The dyes as red, green, blue and yellow.
    Fluid,
    /// How often a pixel is painted: dark red for once, then through orange and yellow to white.
    Overdraw,
}

impl Scene {
    /// All lights.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = (LightId, &Light)> {
        self.lights.iter()
    }

    /// Where a light is in the world, unless it is out with what it rides on.
    pub fn position_of(&self, light: &Light) -> Option<Vec3> {
        Some(self.carrier_position(light.rides)? + light.position)
    }

    /// The ambient light in force.
    pub fn ambient(&self) -> Color {
        self.lighting.ambient.unwrap_or(match (self.lighting.sun, self.lights.len() <= self.particles.lights.len()) {
            (Some(_), _) => Lighting::SKY,
            (None, false) => Lighting::DUSK,
            (None, true) => Color::WHITE,
        })
    }
}
