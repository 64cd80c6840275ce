//! Sets a level up as the options that `view` and `render` share ask.

use anyhow::{Context, ensure};
use overlight::prelude::*;

use crate::{
    hero::Hero,
    options::{BlockerLayer, StageOptions},
};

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
        let hidden: Vec<_> =
            hidden_layers.flat_map(Layer::objects).map(|object| (object.sprite, object.light)).collect();
        for (actor, light) in hidden {
            actor.into_iter().for_each(|actor| scene[actor].visible = false);
            light.into_iter().for_each(|light| _ = scene.remove(light));
        }
        for BlockerLayer { name, gids } in &options.blockers {
            let cannot = || format!("{}: cannot make blockers", options.file.display());
            let blockers = scene.blockers_from_layer(name, gids.as_deref()).with_context(cannot)?;
            ensure!(
                !blockers.is_empty(),
                "{}: the layer `{name}` has no shapes and no such tiles; name the solid tiles, as in `{name}:1,3`",
                cannot()
            );
            blockers.into_iter().for_each(|blocker| _ = scene.add(blocker));
        }
        scene.debug = options.debug;

        let mut stage = Self { frame: scene.level().frame(), scene, hero: None };
        if let Some(pixel) = options.hero {
            stage.add_hero(options, stage.scene.camera.projection.unproject(stage.frame.min + pixel));
        }
        stage.scene.advance(options.time);
        Ok(stage)
    }

    pub fn add_hero(&mut self, options: &StageOptions, position: Vec3) -> Hero {
        let hero = *self.hero.insert(Hero::add(&mut self.scene, position, options.silhouette));
        if options.torch {
            self.scene.add(hero.torch());
        }
        hero
    }
}
