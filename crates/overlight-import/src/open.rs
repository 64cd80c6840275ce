//! Tells the kinds of file apart, and makes a whole scene of each.

use std::path::Path;

use glam::{Vec2, uvec2};
use overlight_scene::{Color, Emitter, Model, Orbit, Rect, Scene, Sprite, Sun};
use serde::de::IgnoredAny;

use crate::{
    Imported, LoadError, PRESETS, SceneFile, Sheet, Source, effects, gltf, ldtk, sheet::Cut, source, text, tiled, vox,
};

/// What a file holds, as far as its name and a glance at it tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A Tiled map.
    Tiled,
    /// An LDtk project.
    Ldtk,
    /// An image, an Aseprite file or a JSON sheet.
    Sheet,
    /// A particle effect, or a preset's name.
    Effect,
    /// A scene file.
    Scene,
    /// A MagicaVoxel file.
    Vox,
    /// A glTF file.
    Gltf,
}

impl FileKind {
    /// A `.ron` file is an effect if it has `swarms` of its own and its name does not end in `.scene.ron`.
    pub fn of(source: &dyn Source, path: &Path) -> Result<Self, LoadError> {
        #[derive(Default, serde::Deserialize)]
        struct Glance {
            defs: Option<IgnoredAny>,
            #[serde(alias = "textures")]
            frames: Option<IgnoredAny>,
        }
        Ok(match source::ending(path).as_str() {
            "tmx" | "xml" | "tmj" => Self::Tiled,
            "ldtk" => Self::Ldtk,
            "json" => match serde_json::from_str(&source::read_text(source, path)?).unwrap_or_default() {
                Glance { defs: Some(_), .. } => Self::Ldtk,
                Glance { frames: Some(_), .. } => Self::Sheet,
                _ => Self::Tiled,
            },
            "png" | "jpg" | "jpeg" | "gif" | "bmp" | "webp" | "aseprite" | "ase" => Self::Sheet,
            "ron" if source::ending(&path.with_extension("")) != "scene" && has_swarms(source, path)? => Self::Effect,
            "ron" => Self::Scene,
            "vox" => Self::Vox,
            "gltf" | "glb" => Self::Gltf,
            "ldtkl" => {
                return Err(LoadError::new(
                    path,
                    "it is one level of an LDtk project; open the .ldtk file, and name the level",
                ));
            }
            _ if PRESETS.iter().any(|preset| path.as_os_str() == preset.0) => Self::Effect,
            _ => {
                let cause = "this is not a kind of file that overlight opens; give a Tiled map (.tmx, .tmj, .json), an LDtk \
                             project (.ldtk), a MagicaVoxel file (.vox), a glTF file (.gltf, .glb), a scene or an effect \
                             (.ron), an Aseprite file or an image";
                return Err(LoadError::new(path, cause));
            }
        })
    }
}

fn has_swarms(source: &dyn Source, path: &Path) -> Result<bool, LoadError> {
    #[derive(serde::Deserialize)]
    struct Glance {
        swarms: Option<IgnoredAny>,
    }
    let text = source::read_text(source, path)?;
    // A broken effect is to be refused as an effect.
    Ok(text.contains("swarms") && !matches!(text::from_ron(path, &text), Ok(Glance { swarms: None })))
}

/// Adds any kind of file to a scene. `only` names one level of an LDtk project.
pub fn any(scene: Scene, source: &dyn Source, path: &Path, only: Option<&str>) -> Result<Imported, LoadError> {
    let kind = FileKind::of(source, path)?;
    if kind != FileKind::Scene {
        return of_kind(scene, source, (path, kind), only);
    }
    let mut file = SceneFile::read(source, path)?;
    file.level_name = only.map(Into::into).or(file.level_name);
    Ok(file.build_in(scene, source, path)?.0)
}

/// Any kind but a scene file.
pub fn level(scene: Scene, source: &dyn Source, path: &Path, only: Option<&str>) -> Result<Imported, LoadError> {
    of_kind(scene, source, (path, FileKind::of(source, path)?), only)
}

fn of_kind(
    mut scene: Scene,
    source: &dyn Source,
    (path, kind): (&Path, FileKind),
    only: Option<&str>,
) -> Result<Imported, LoadError> {
    let mut imported = match kind {
        FileKind::Ldtk => ldtk::import(scene, source, path, only)?,
        _ if only.is_some() => return Err(LoadError::new(path, "only an LDtk project has levels to choose from")),
        FileKind::Tiled => tiled::import(scene, source, path)?,
        FileKind::Scene => return Err(LoadError::new(path, "a scene file cannot be the level of another")),
        FileKind::Sheet => {
            let mut cut = Cut::read(source, path)?;
            let notes = std::mem::take(&mut cut.notes);
            let sheet =
                cut.install(&mut scene, path, &Sheet::default()).map_err(|cause| LoadError::new(path, cause))?;
            let sprite = scene.add(Sprite::ground(sheet.frames[0]).anchor(0.0, 0.0));
            scene.play(sprite, sheet.clip("all")?);
            scene.level_mut().editor_frame = Some(Rect::at(Vec2::ZERO, scene.size_of(sheet.frames[0].into())));
            Imported { scene, notes }
        }
        FileKind::Effect => {
            let effect = effects::read(&mut scene, source, path)?;
            let effect = scene.add(effect);
            scene.add(Emitter::new(effect));
            scene.level_mut().editor_frame = Some(Rect::new(-128.0, -160.0, 256.0, 256.0));
            Imported { scene, notes: Vec::new() }
        }
        FileKind::Vox => {
            let file = vox::VoxFile::read(source, path)?;
            let voxels = scene.add(file.whole()?);
            scene.add(Model::new(voxels));
            return Ok(in_daylight(scene, 6.0, file.notes));
        }
        FileKind::Gltf => {
            let notes = gltf::models(&mut scene, source, path)?;
            return Ok(in_daylight(scene, 1.0, notes));
        }
    };
    look_at_level(&mut imported.scene);
    Ok(imported)
}

pub fn look_at_level(scene: &mut Scene) {
    let frame = scene.level().frame();
    if !frame.is_empty() {
        scene.camera.position = scene.camera.projection.unproject(frame.center().floor());
    }
}

/// From the front right.
pub fn look_at_models(scene: &mut Scene) {
    let (bounds, orbit) = (scene.bounds_of_models(), Orbit::default());
    scene.camera.orbit = Some(orbit);
    if !bounds.is_empty() {
        scene.camera.show_all(bounds, orbit, uvec2(1280, 720));
    }
}

/// Under a sun from the front left.
fn in_daylight(mut scene: Scene, metre: f32, notes: Vec<String>) -> Imported {
    scene.metre = metre;
    scene.lighting.sun = Some(Sun { direction: -1.0, intensity: 0.75, ..Sun::default() });
    scene.lighting.ambient = Some(Color::hex(0xb0b6c8));
    look_at_models(&mut scene);
    Imported { scene, notes }
}
