//! Sets a level up as the options that `view` and `render` share ask.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use overlight::{
    FileKind, SceneFile, Source,
    prelude::*,
    scene_file::{BlockerLayer, Dressing},
};

use crate::{
    hero::Hero,
    options::{Spot, StageOptions},
};

pub struct Stage {
    pub scene: Scene,
    pub dressing: Dressing,
    pub notes: Vec<String>,
    pub hero: Option<Hero>,
    /// Whether the scene file has placed the camera.
    is_aimed: bool,
}

/// The scene file that the options come to, and where that is or would be.
pub fn described(source: &dyn Source, options: &StageOptions) -> anyhow::Result<(SceneFile, PathBuf)> {
    let path = &options.file;
    let mut file = match FileKind::of(source, path)? {
        FileKind::Scene => SceneFile::read(source, path)?,
        _ => SceneFile { level: path.file_name().map(|name| name.to_string_lossy().into()), ..SceneFile::default() },
    };
    add_options(&mut file, options);
    Ok((file, path.clone()))
}

pub fn add_options(file: &mut SceneFile, options: &StageOptions) {
    file.level_name = options.level.clone().or(file.level_name.take());
    let hidden: Vec<_> = options.hide.iter().filter(|name| !file.hide.contains(name)).cloned().collect();
    let blocking: Vec<BlockerLayer> =
        options.blockers.iter().filter(|it| !file.blocker_layers.contains(it)).cloned().collect();
    file.hide.extend(hidden);
    file.blocker_layers.extend(blocking);
}

impl Stage {
    /// With no hero yet. A `path` that is the level's own has its errors told as they are.
    pub fn build(source: &dyn Source, file: &SceneFile, path: &Path) -> anyhow::Result<Self> {
        let (imported, dressing) = match file.level.as_deref().filter(|&level| path.file_name() == Some(level.as_ref()))
        {
            Some(_) => {
                let mut imported = overlight::import_level(source, path, file.level_name.as_deref())?;
                let dressing = file.dress(&mut imported, source, path);
                (imported, dressing.map_err(|error| overlight::LoadError { place: overlight::Place::Whole, ..error })?)
            }
            None => file.build(source, path)?,
        };
        let is_aimed = file.camera.as_ref().is_some_and(|camera| camera.position.is_some() || camera.follows.is_some());
        Ok(Self { scene: imported.scene, dressing, notes: imported.notes, hero: None, is_aimed })
    }

    /// The whole-level picture, in picture space.
    pub fn frame(&self) -> Rect {
        self.scene.level().frame()
    }

    /// Applies `--debug`, `--quality` and `--orbit`, and returns where `--hero` is in the world.
    pub fn apply(&mut self, options: &StageOptions) -> anyhow::Result<Option<Vec3>> {
        (self.scene.debug, self.scene.quality) =
            (options.debug.or(self.scene.debug), options.quality.unwrap_or(self.scene.quality));
        let (file, corner, camera) = (options.file.display(), self.frame().min, &mut self.scene.camera);
        if let Some(angles) = options.orbit {
            let orbit =
                camera.orbit.as_mut().with_context(|| format!("{file}: --orbit is for a voxel or glTF file"))?;
            (orbit.yaw, orbit.pitch) = angles.into();
        }
        Ok(match (options.hero, camera.orbit) {
            (None, _) => None,
            (Some(Spot::Pixel(pixel)), None) => Some(camera.projection.unproject(corner + pixel)),
            (Some(Spot::Point(point)), Some(_)) => Some(from_file_axes(&options.file, point)),
            (_, None) => bail!("{file}: a 2D level needs --hero X,Y"),
            (_, Some(_)) => bail!("{file}: a 3D file needs --hero X,Y,Z"),
        })
    }

    /// Puts a 3D camera on the hero, or else on the whole file.
    pub fn aim(&mut self, options: &StageOptions) {
        let (size, bounds) = (options.size.unwrap_or(Window::default().size), self.scene.bounds_of_models());
        let camera = &mut self.scene.camera;
        let Some(orbit) = camera.orbit.filter(|_| !bounds.is_empty()) else { return };
        if !self.is_aimed {
            camera.show_all(bounds, orbit, size);
        }
        if let Some(hero) = self.hero {
            if orbit.perspective.is_none() {
                camera.zoom = size.y as f32 / 10.0 / hero.height();
            }
            camera.follow(hero.sprite).offset.z = hero.height() / 2.0;
        }
        camera.zoom *= options.zoom.unwrap_or(1.0);
    }
}

/// From a file's own axes to the world's.
fn from_file_axes(file: &std::path::Path, [x, y, z]: [f32; 3]) -> Vec3 {
    if file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("vox")) {
        vec3(x, -y, z)
    } else {
        vec3(x, z, y)
    }
}
