//! What a scene file says of the scene as a whole.

use overlight_scene::{Camera, Color, Filter, Fog, Lighting, Rect, Scene, Wind, fog::Drift};

use super::{
    CameraEntry, FogEntry, SceneFile,
    assets::{Outcome, Resolver},
};
use crate::source;

/// The settings that the level came with, which hold wherever the file is silent.
#[derive(Clone, Copy)]
pub struct Inherited {
    background: Color,
    filter: Filter,
    metre: f32,
    wind: Wind,
    lighting: Lighting,
}

impl Inherited {
    pub fn of(scene: &Scene) -> Self {
        let &Scene { background, filter, metre, wind, lighting, .. } = scene;
        Self { background, filter, metre, wind, lighting }
    }

    pub fn apply(mut self, scene: &mut Scene, file: &SceneFile) {
        (scene.background, scene.filter) =
            (file.background.unwrap_or(self.background), file.filter.unwrap_or(self.filter));
        (scene.metre, scene.wind) = (file.metre.unwrap_or(self.metre), file.wind.unwrap_or(self.wind));
        scene.actors_cover_actors = file.actors_cover_actors;
        file.hour.into_iter().for_each(|hour| self.lighting.set_hour(hour));
        let own = file.lighting;
        scene.lighting =
            Lighting { ambient: own.ambient.or(self.lighting.ambient), sun: own.sun.or(self.lighting.sun), ..own };
    }
}

impl Resolver<'_> {
    pub fn fog(&mut self, entry: &FogEntry, is_start: bool) -> Outcome<()> {
        let drift = entry.drift.as_ref().map(|(image, scale, velocity)| {
            self.image(image).map(|image| Drift { image, scale: *scale, velocity: *velocity })
        });
        let enabled = entry.enabled.unwrap_or(self.scene.eyes().len() > 0);
        self.scene.fog = Fog { enabled, drift: drift.transpose()?, ..entry.bare() };
        if let Some(file) = entry.explored_file.as_ref().filter(|_| is_start) {
            self.scene.load_explored(&source::read(self.source, &source::resolve(self.path, file))?)?;
        }
        entry.explored.iter().try_for_each(|&(team, area)| self.scene.explore(team, area))?;
        Ok(entry
            .explored_around
            .iter()
            .try_for_each(|&(team, at, radius)| self.scene.explore_around(team, at, radius))?)
    }

    pub fn level_settings(&mut self) {
        let file = self.file;
        if let Some(grid) = file.grid {
            (self.scene.level_mut().grid, self.scene.camera.projection) = (grid, grid.projection());
        }
        let level = self.scene.level_mut();
        level.parallax_origin = file.parallax_origin.unwrap_or(level.parallax_origin);
        level.properties.extend(file.properties.clone());
    }

    /// Settles what is to be drawn, and looks at it unless the file says otherwise.
    pub fn aim(&mut self) -> Outcome<()> {
        let (scene, file) = (&mut *self.scene, self.file);
        (scene.quality, scene.debug) = (file.quality.unwrap_or(scene.quality), file.debug.or(scene.debug));
        let of_sprites = || {
            scene
                .sprites()
                .iter()
                .map(|(id, sprite)| scene.area_of_sprite(id).moved(scene.camera.projection.project(sprite.position)))
        };
        let whole = || {
            let of_tiles = Some(scene.level().frame()).filter(|frame| !frame.is_empty());
            of_tiles.or_else(|| of_sprites().reduce(Rect::union)).filter(|area| !area.is_empty())
        };
        if let Some(frame) = file.frame.or_else(|| file.level.is_none().then(whole)?) {
            scene.level_mut().editor_frame = Some(Rect { min: frame.min.floor(), max: frame.max.ceil() });
            crate::open::look_at_level(scene);
        }
        if file.level.is_none() && file.new_layers.is_empty() && file.camera.is_none() && !file.models.is_empty() {
            crate::open::look_at_models(scene);
        }
        if let Some(entry) = &file.camera {
            self.scene.camera = self.camera(entry)?;
        }
        Ok(())
    }

    pub fn camera(&self, entry: &CameraEntry) -> Outcome<Camera> {
        let old = &self.scene.camera;
        let (position, projection) =
            (entry.position.unwrap_or(old.position), entry.projection.unwrap_or(old.projection));
        let mut camera = Camera { position, projection, orbit: entry.orbit.or(old.orbit), ..entry.bare() };
        if let Some(subject) = self.carrier(entry.follows.as_ref())? {
            let follow = camera.follow(subject);
            (follow.offset, follow.lag_seconds) = (entry.follow_offset, entry.lag_seconds);
        }
        for name in &entry.cutaways {
            camera.cut_away(self.scene.named(name)?);
        }
        for tuned in &entry.tuned_cutaways {
            let cutaway = camera.cut_away(self.scene.named(&tuned.of)?);
            (cutaway.radii, cutaway.lag_seconds) = (tuned.radii, tuned.lag_seconds.unwrap_or(cutaway.lag_seconds));
        }
        Ok(camera)
    }
}
