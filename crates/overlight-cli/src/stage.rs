//! Sets a level up as the options that `view` and `render` share ask.

use anyhow::Context;
use overlight::prelude::*;

use crate::{hero::Hero, options::StageOptions};

pub struct Stage {
    pub scene: Scene,
    /// The whole-level picture, in picture space.
    pub frame: Rect,
    pub hero: Option<Hero>,
}

impl Stage {
    pub fn load(options: &StageOptions) -> anyhow::Result<Self> {
        let mut scene = overlight::load(&options.file)?;
        for name in &options.hide {
            scene
                .level_mut()
                .set_visible(name, false)
                .with_context(|| format!("{}: cannot hide a layer", options.file.display()))?;
        }
        let hidden_layers = scene.level().layers.iter().filter(|layer| !layer.visible);
        let hidden_actors: Vec<_> = hidden_layers.flat_map(Layer::objects).filter_map(|object| object.sprite).collect();
        hidden_actors.into_iter().for_each(|actor| scene[actor].visible = false);

        let mut stage = Self { frame: scene.level().frame(), scene, hero: None };
        if let Some(pixel) = options.hero {
            stage.add_hero(options, stage.scene.camera.projection.unproject(stage.frame.min + pixel));
        }
        stage.scene.advance(options.time);
        Ok(stage)
    }

    pub fn add_hero(&mut self, options: &StageOptions, position: Vec3) -> Hero {
        *self.hero.insert(Hero::add(&mut self.scene, position, options.silhouette))
    }
}
