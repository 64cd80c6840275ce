//! What a scene file says of the scene as a whole.

use overlight_scene::{Camera, Color, Filter, Fog, Lighting, Rect, Scene, Wind, fog::Drift, level::Posture};

use super::{
    CameraEntry, FogEntry, LayerEntry, SceneFile,
    assets::{Outcome, Resolver},
};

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
    pub fn fog(&mut self, entry: &FogEntry) -> Outcome<()> {
        let drift = entry.drift.as_ref().map(|(image, scale, velocity)| {
            self.image(image).map(|image| Drift { image, scale: *scale, velocity: *velocity })
        });
        let enabled = entry.enabled.unwrap_or(self.scene.eyes().len() > 0);
        self.scene.fog = Fog { enabled, drift: drift.transpose()?, ..entry.bare() };
        Ok(entry.explored.iter().try_for_each(|&(team, area)| self.scene.explore(team, area))?)
    }

    pub fn layers(&mut self, name: &str, entry: &LayerEntry) -> Outcome<()> {
        let material = self.material(entry.material.as_ref())?;
        let posture = Posture {
            stance: entry.stance,
            height: entry.height,
            cuttable: entry.cuttable,
            sway: entry.sway,
            water: None,
        };
        for layer in self.scene.level_mut().layers_named(name)? {
            (layer.posture, layer.material) = (posture.or(layer.posture), material.or(layer.material));
            (layer.opacity, layer.tint) = (entry.opacity.unwrap_or(layer.opacity), entry.tint.unwrap_or(layer.tint));
        }
        Ok(())
    }

    /// Settles what is to be drawn, and looks at it unless the file says otherwise.
    pub fn frame(&mut self) {
        let (scene, file) = (&mut *self.scene, self.file);
        let of_sprites = || {
            scene
                .sprites()
                .iter()
                .map(|(id, sprite)| scene.area_of_sprite(id).moved(scene.camera.projection.project(sprite.position)))
        };
        let whole = || {
            Some(of_sprites().fold(Rect::NOTHING, Rect::union)).filter(|area| file.level.is_none() && !area.is_empty())
        };
        if let Some(frame) = file.frame.or_else(whole) {
            scene.level_mut().editor_frame = Some(Rect { min: frame.min.floor(), max: frame.max.ceil() });
            crate::open::look_at_level(scene);
        }
        if file.level.is_none() && file.camera.is_none() && !file.models.is_empty() {
            crate::open::look_at_models(scene);
        }
    }

    pub fn camera(&mut self, entry: &CameraEntry) -> Outcome<()> {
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
        self.scene.camera = camera;
        Ok(())
    }
}
