//! Particles. An [`Effect`] says what they do, and an [`Emitter`] puts one in the world or on the screen.

mod body;
mod effect;
mod emitter;
mod limits;
mod mirror;

use std::sync::Arc;

use glam::Vec2;
use slotmap::{SecondaryMap, SlotMap};

pub use self::{
    effect::{Burst, Effect, EffectId, EffectLight, Jag, Landing, Noise, NoiseKind, Plane, Shape, Speck, Swarm, Trail},
    emitter::{Emitter, EmitterId},
    mirror::{Mirror, MirrorId},
};
use crate::{ImageId, LightId, Revision, Scene};

/// What a scene holds of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Particles {
    pub effects: SlotMap<EffectId, Effect>,
    /// Changes when an effect may have.
    pub revision: Revision,
    pub emitters: SlotMap<EmitterId, Emitter>,
    pub lights: SecondaryMap<EmitterId, LightId>,
    pub mirrors: SlotMap<MirrorId, Mirror>,
    points: SecondaryMap<ImageId, Vec<(Arc<str>, Vec2)>>,
}

impl Scene {
    /// An effect, unless the handle is stale.
    pub fn effect(&self, id: EffectId) -> Option<&Effect> {
        self.particles.effects.get(id)
    }

    /// All effects.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = (EffectId, &Effect)> {
        self.particles.effects.iter()
    }

    /// Changes when an effect may have.
    pub fn effects_revision(&self) -> Revision {
        self.particles.revision
    }

    pub(crate) fn effects_changed(&mut self) -> &mut Self {
        self.particles.revision = Revision::fresh();
        self
    }
}
