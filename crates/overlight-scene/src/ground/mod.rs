//! A ground that reacts: decals, foliage, water and fluid, and the trails that stir them.

mod decal;
mod fluid;
mod foliage;
mod trails;
mod water;

use slotmap::SlotMap;

pub use self::{
    decal::{Decal, DecalId},
    fluid::{Dye, DyeId, Medium, Plume, PlumeId, Spill},
    foliage::Wind,
    trails::{Stir, StirKind, Stirs},
    water::{Triangles, Water, WaterId},
};
use crate::{Revision, Roster, Scene};

/// What a scene holds of all that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ground {
    pub decals: Roster<DecalId, Decal>,
    baked: Vec<Decal>,
    /// Changes when baked decals are removed.
    baked_revision: Revision,
    pub waters: SlotMap<WaterId, Water>,
    pub dyes: SlotMap<DyeId, Dye>,
    pub plumes: SlotMap<PlumeId, Plume>,
    spills: Vec<Spill>,
    pub foliage: foliage::Sighting,
    trails: trails::Trails,
}

impl Scene {
    /// [`Self::metre`], or its default if it is not a usable length.
    pub fn sound_metre(&self) -> f32 {
        if (1e-6..1e6).contains(&self.metre) { self.metre } else { 16.0 }
    }

    /// Before the clock moves on by `seconds`.
    pub(crate) fn advance_ground(&mut self, seconds: f64) {
        let mut trails = std::mem::take(&mut self.ground.trails);
        trails.record(self);
        self.ground.trails = trails;
        let now = self.time();
        self.ground.spills.retain(|spill| now < spill.time + 1.0);
        let is_spent = |(_, decal): &(_, &Decal)| decal.opacity_at(now + seconds) == 0.0;
        for id in self.ground.decals.iter().filter(is_spent).map(|(id, _)| id).collect::<Vec<_>>() {
            self.ground.decals.remove(id);
        }
    }
}
