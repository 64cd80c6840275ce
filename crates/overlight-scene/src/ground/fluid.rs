//! What the fluid carries, and where that comes from.

use glam::{Vec3, vec3};

use crate::{Carrier, Color, Scene};

slotmap::new_key_type! {
    /// A dye in a scene.
    pub struct DyeId;
    /// A plume in a scene.
    pub struct PlumeId;
}

/// Something that the fluid carries. The first turns the fluid on, and four cost no more than one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dye {
    /// Its colour. Its alpha scales how much it hides.
    pub color: Color,
    /// What it is in.
    pub medium: Medium,
    /// The seconds in which half of it is gone.
    pub half_life: f32,
    /// The height of the ground that it lies on. The first dye's says which walls and walkers count. Default 0.
    pub base: f32,
}

/// What a [`Dye`] is in.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub enum Medium {
    /// It shows in water, drifts with the flow, and ends at the shore.
    Water,
    /// It drifts with the wind, and shows on all that stands in it.
    Air {
        /// How far above its base it has thinned to nothing.
        height: f32,
    },
}

impl Dye {
    /// How many a scene can have.
    pub const MOST: usize = 4;

    /// A dark red that clouds in water.
    pub const fn blood() -> Self {
        Self { color: Color::hex(0x8e0f1c), medium: Medium::Water, half_life: 5.0, base: 0.0 }
    }

    /// A pale mist that lies this high over the ground.
    pub const fn mist(height: f32) -> Self {
        Self { color: Color::hex(0xe2eaf2), medium: Medium::Air { height }, half_life: 3.0, base: 0.0 }
    }

    /// Sets [`Self::color`].
    #[must_use]
    pub const fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// Keeps a round area supplied with a dye: a bank of mist, a wound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plume {
    /// What it gives.
    pub dye: DyeId,
    /// In the world, or from what it rides on.
    pub position: Vec3,
    /// Where it has thinned to nothing. An infinite one covers the level.
    pub radius: f32,
    /// What it fills up to. At 1, the default, the dye hides about two thirds of what is under it.
    pub density: f32,
    /// What carries it. It stops while that is hidden or gone.
    pub rides: Option<Carrier>,
}

impl Plume {
    /// One at the origin.
    pub const fn new(dye: DyeId, radius: f32) -> Self {
        Self { dye, position: Vec3::ZERO, radius, density: 1.0, rides: None }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub const fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets [`Self::density`].
    #[must_use]
    pub const fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Sets [`Self::rides`].
    #[must_use]
    pub fn on(self, carrier: impl Into<Carrier>) -> Self {
        Self { rides: Some(carrier.into()), ..self }
    }
}

/// What [`Scene::spill`] was given, and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spill {
    /// What was spilt, and where.
    pub plume: Plume,
    /// The scene's time.
    pub time: f64,
}

impl Scene {
    /// All dyes.
    pub fn dyes(&self) -> impl ExactSizeIterator<Item = (DyeId, &Dye)> {
        self.ground.dyes.iter()
    }

    /// The plumes that give something, each with its place in the world.
    pub fn plumes(&self) -> impl Iterator<Item = Plume> {
        let placed =
            |plume: &Plume| Some(Plume { position: self.carrier_position(plume.rides)? + plume.position, ..*plume });
        self.ground.plumes.values().filter_map(placed)
    }

    /// Drops dye into the fluid once. A team that does not see the place does not see the dye.
    pub fn spill(&mut self, dye: DyeId, position: Vec3, radius: f32, density: f32) {
        self.ground
            .spills
            .push(Spill { plume: Plume { position, density, ..Plume::new(dye, radius) }, time: self.time() });
    }

    /// Those of about the last second.
    pub fn spills(&self) -> &[Spill] {
        &self.ground.spills
    }
}
