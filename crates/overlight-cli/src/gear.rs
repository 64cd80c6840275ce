//! What the hero carries.

use overlight::{AnyId, prelude::*};

use crate::{hero::Hero, options::StageOptions};

#[derive(Clone, Copy, PartialEq)]
pub struct Gear {
    pub torch: bool,
    pub eye: bool,
    pub cutaway: bool,
    pub silhouette: bool,
}

impl Gear {
    pub fn of(options: &StageOptions, scene: &Scene) -> Self {
        Self {
            torch: options.torch,
            eye: options.eye,
            cutaway: options.cutaway || scene.camera.orbit.is_some(),
            silhouette: true,
        }
    }

    /// Returns what it has added.
    pub fn put_on(self, scene: &mut Scene, hero: &Hero, color: Color) -> Vec<AnyId> {
        (scene[hero.sprite].actor, scene[hero.sprite].silhouette) = (true, self.silhouette.then(|| color.into()));
        scene.camera.cutaways.retain(|cutaway| cutaway.subject != hero.sprite.into());
        if self.cutaway {
            scene.camera.cut_away(hero.sprite);
        }
        let torch = self.torch.then(|| scene.add(hero.torch()).into());
        torch.into_iter().chain(self.eye.then(|| scene.add(hero.eye()).into())).collect()
    }
}
