//! The names by which a game finds the sprites and models that a file has placed.

use crate::{Carrier, ModelId, Scene, SceneError, SpriteId};

impl Scene {
    /// Gives a sprite or a model a name, which whatever had it before loses.
    pub fn set_name(&mut self, thing: impl Into<Carrier>, name: &str) {
        self.names.insert(name.into(), thing.into());
    }

    /// The sprite or the model with a name. `knight/hand` is a bone of the model `knight`.
    pub fn named(&self, name: &str) -> Result<Carrier, SceneError> {
        let find = |name: &str| self.names.get(name).copied().filter(|&thing| self.locate(thing).is_some());
        match (find(name), name.split_once('/').and_then(|(model, bone)| Some((find(model)?.model()?, bone)))) {
            (Some(thing), _) => Ok(thing),
            (None, Some((model, bone))) => self.bone(model, bone),
            (None, None) => Err(self.no_such("sprite or model", name)),
        }
    }

    /// The sprite with a name.
    pub fn sprite_named(&self, name: &str) -> Result<SpriteId, SceneError> {
        if let Ok(Carrier::Sprite(sprite)) = self.named(name) { Ok(sprite) } else { Err(self.no_such("sprite", name)) }
    }

    /// The model with a name.
    pub fn model_named(&self, name: &str) -> Result<ModelId, SceneError> {
        if let Ok(Carrier::Model(model)) = self.named(name) { Ok(model) } else { Err(self.no_such("model", name)) }
    }

    fn no_such(&self, what: &'static str, name: &str) -> SceneError {
        let known = self.names.iter().filter(|(_, thing)| self.locate(**thing).is_some());
        SceneError::NoSuchName { what, name: name.into(), known: known.map(|(name, _)| name.clone()).collect() }
    }
}
