/// How much of what a scene asks for is drawn. It is the player's choice, and changes nothing in the scene itself.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quality {
    /// The world is drawn at this share of the target's width and height, from 0.1 to 1, and then stretched. Pixel art
    /// keeps a whole zoom, and the screen's canvas stays sharp.
    pub render_scale: f32,
    /// Whether a 3D camera is multisampled, unless its target says.
    pub multisampling: bool,
    /// Without it, art shows as it is.
    pub light: bool,
    /// Those of lights and of the sun.
    pub shadows: bool,
    /// Without it, their edges are hard.
    pub soft_shadows: bool,
    /// Normal maps and highlights.
    pub relief: bool,
    /// Light that bounces.
    pub bounce: bool,
    /// Bloom and the tone map.
    pub bloom: bool,
    /// Live and baked decals.
    pub decals: bool,
    /// Without it, foliage stands still.
    pub sway: bool,
    /// Without it, the bed shows.
    pub water: bool,
    /// What water mirrors.
    pub reflections: bool,
    /// Blood and mist.
    pub fluid: bool,
    /// Particles and mirror images.
    pub particles: bool,
}

impl Quality {
    /// All of it. This is the default.
    pub const HIGH: Self = Self {
        render_scale: 1.0,
        multisampling: true,
        light: true,
        shadows: true,
        soft_shadows: true,
        relief: true,
        bounce: true,
        bloom: true,
        decals: true,
        sway: true,
        water: true,
        reflections: true,
        fluid: true,
        particles: true,
    };

    /// With no bounce light, reflections or multisampling.
    pub const MEDIUM: Self = Self { bounce: false, reflections: false, multisampling: false, ..Self::HIGH };

    /// Also at two thirds of the size, with hard shadows, and with no relief or bloom. All that tells a player
    /// something stays: light, shadow, fog, silhouettes, decals, parting grass, water, mist and particles.
    pub const LOW: Self =
        Self { render_scale: 2.0 / 3.0, soft_shadows: false, relief: false, bloom: false, ..Self::MEDIUM };
}

impl Default for Quality {
    fn default() -> Self {
        Self::HIGH
    }
}
