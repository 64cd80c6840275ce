use glam::{Affine3A, Vec3};

use crate::{ModelId, Scene, SpriteId};

/// Something that moves, which a light, a model or a camera can go along with. Handles convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Carrier {
    /// A sprite.
    Sprite(SpriteId),
    /// A model.
    Model(ModelId),
    /// One of a model's bones, by its index. [`Scene::bone`] finds it by name.
    Bone(ModelId, usize),
}

impl From<SpriteId> for Carrier {
    fn from(sprite: SpriteId) -> Self {
        Self::Sprite(sprite)
    }
}

impl From<ModelId> for Carrier {
    fn from(model: ModelId) -> Self {
        Self::Model(model)
    }
}

impl Carrier {
    /// The model that it is, or is a bone of.
    pub fn model(self) -> Option<ModelId> {
        match self {
            Self::Sprite(_) => None,
            Self::Model(model) | Self::Bone(model, _) => Some(model),
        }
    }
}

/// What rides higher than this on other riders, as it does in a ring of them, is nowhere.
const MOST_RIDERS: usize = 16;

impl Scene {
    /// From a carrier's own space to the world, unless it is gone. A sprite's only moves.
    pub fn transform_of(&self, carrier: impl Into<Carrier>) -> Option<Affine3A> {
        let (mut transform, mut next) = (Affine3A::IDENTITY, carrier.into());
        for _ in 0..MOST_RIDERS {
            let model = match next {
                Carrier::Sprite(id) => return Some(Affine3A::from_translation(self.get(id)?.position) * transform),
                Carrier::Model(id) => self.model(id)?,
                Carrier::Bone(id, bone) => {
                    transform = *self.pose_of(id).get(bone)? * transform;
                    self.model(id)?
                }
            };
            transform = model.transform() * transform;
            let Some(under) = model.rides else { return Some(transform) };
            next = under;
        }
        None
    }

    /// Where a carrier is in the world, unless it is gone.
    pub fn locate(&self, carrier: impl Into<Carrier>) -> Option<Vec3> {
        match carrier.into() {
            Carrier::Sprite(id) => Some(self.get(id)?.position),
            carrier => Some(self.transform_of(carrier)?.translation.into()),
        }
    }

    /// The sprite or model at the bottom of what a carrier rides on, unless any of them is hidden or gone.
    pub fn root_of(&self, carrier: impl Into<Carrier>) -> Option<Carrier> {
        let mut next = carrier.into();
        for _ in 0..MOST_RIDERS {
            let id = match next {
                Carrier::Sprite(id) => return self.get(id)?.visible.then_some(next),
                Carrier::Model(id) | Carrier::Bone(id, _) => id,
            };
            let Some(under) = self.model(id).filter(|model| model.visible)?.rides else { return Some(id.into()) };
            next = under;
        }
        None
    }

    pub(crate) fn carrier_position(&self, carrier: Option<Carrier>) -> Option<Vec3> {
        carrier.map_or(Some(Vec3::ZERO), |carrier| self.root_of(carrier).and_then(|_| self.locate(carrier)))
    }
}
