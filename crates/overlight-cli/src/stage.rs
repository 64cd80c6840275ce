//! Sets a level up as the options that `view` and `render` share ask.

use anyhow::{Context, bail, ensure};
use overlight::prelude::*;

use crate::{
    hero::Hero,
    options::{BlockerLayer, Spot, StageOptions},
    solids,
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
        let hidden: Vec<_> = hidden_layers
            .flat_map(Layer::objects)
            .map(|object| (object.sprite, object.light, object.eye, object.emitter))
            .collect();
        for (actor, light, eye, emitter) in hidden {
            emitter.into_iter().for_each(|emitter| _ = scene.remove(emitter));
            eye.into_iter().for_each(|eye| _ = scene.remove(eye));
            actor.into_iter().for_each(|actor| scene[actor].visible = false);
            light.into_iter().for_each(|light| _ = scene.remove(light));
        }
        scene.fog.enabled = scene.eyes().count() > 0;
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
        let (file, camera) = (options.file.display(), &mut stage.scene.camera);
        if let Some(angles) = options.orbit {
            let orbit =
                camera.orbit.as_mut().with_context(|| format!("{file}: --orbit is for a voxel or glTF file"))?;
            (orbit.yaw, orbit.pitch) = angles.into();
        }
        let position = match (options.hero, camera.orbit) {
            (None, _) => None,
            (Some(Spot::Pixel(pixel)), None) => Some(camera.projection.unproject(stage.frame.min + pixel)),
            (Some(Spot::Point(point)), Some(_)) => Some(solids::from_file_axes(&options.file, point)),
            (_, None) => bail!("{file}: a 2D level needs --hero X,Y"),
            (_, Some(_)) => bail!("{file}: a 3D file needs --hero X,Y,Z"),
        };
        if let Some(position) = position {
            stage.add_hero(options, position);
        }
        stage.aim(options);
        stage.scene.advance(options.time);
        Ok(stage)
    }

    pub fn add_hero(&mut self, options: &StageOptions, position: Vec3) -> Hero {
        let hero = *self.hero.insert(Hero::add(&mut self.scene, position, options.silhouette));
        if options.torch {
            self.scene.add(hero.torch());
        }
        if options.eye {
            self.scene.add(hero.eye());
        }
        if options.cutaway || self.scene.camera.orbit.is_some() {
            self.scene.camera.cut_away(hero.sprite);
        }
        hero
    }

    /// Puts a 3D camera on the hero, or else on the whole file.
    pub fn aim(&mut self, options: &StageOptions) {
        let (size, bounds) = (options.size.unwrap_or(Window::default().size), self.scene.bounds_of_models());
        let camera = &mut self.scene.camera;
        let Some(orbit) = camera.orbit.filter(|_| !bounds.is_empty()) else { return };
        camera.show_all(bounds, orbit, size);
        if let Some(hero) = self.hero {
            camera.zoom = size.y as f32 / 10.0 / hero.height();
            camera.follow(hero.sprite).offset.z = hero.height() / 2.0;
        }
        camera.zoom *= options.zoom.unwrap_or(1.0);
    }
}
