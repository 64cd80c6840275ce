//! Loads levels, images, voxels and meshes into an overlight scene, from any [`Source`]. Nothing here needs a GPU.

mod conventions;
mod effects;
mod error;
mod gltf;
mod images;
mod source;
mod tiled;
mod vox;

use std::{collections::BTreeMap, path::Path};

use overlight_scene::{
    EffectId, Emitter, ImageId, MeshId, Model, Orbit, Scene, Shader, ShaderId, Sprite, Sun, VoxelsId,
    canvas::{Font, FontId},
};

pub use self::{
    effects::PRESETS,
    error::{LoadError, Place},
    images::{decode_image, encode_png},
    source::{FileSystem, Memory, Source},
};

/// A scene, and what its file holds that the scene does not show.
#[derive(Debug)]
pub struct Imported {
    /// The scene.
    pub scene: Scene,
    /// One sentence for each thing that is left out or changed.
    pub notes: Vec<String>,
}

/// Loads a Tiled map (`.tmx`, `.tmj`, `.json`), a MagicaVoxel file (`.vox`), a glTF file (`.gltf`, `.glb`), an image
/// as a lone sprite or an effect as a lone emitter, and logs the notes about it. A 3D file gets a sun, and a camera
/// that shows all of it.
pub fn load(path: impl AsRef<Path>) -> Result<Scene, LoadError> {
    let Imported { scene, notes } = import(&FileSystem, path.as_ref())?;
    log(&notes);
    Ok(scene)
}

/// Like [`load`], from any source, and with the notes returned.
pub fn import(source: &dyn Source, path: impl AsRef<Path>) -> Result<Imported, LoadError> {
    let path = path.as_ref();
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut imported = match ending.as_str() {
        "tmx" | "xml" | "tmj" | "json" => tiled::import(source, path)?,
        "png" | "jpg" | "jpeg" | "gif" | "bmp" | "webp" => {
            let mut scene = Scene::new();
            let image = scene.load_image_from(source, path)?;
            let size = scene.size_of(image.into());
            scene.add(Sprite::ground(image).anchor(0.0, 0.0));
            scene.level_mut().editor_frame = Some(overlight_scene::Rect::at(Default::default(), size));
            Imported { scene, notes: Vec::new() }
        }
        _ if ending == "ron" || PRESETS.iter().any(|preset| path.as_os_str() == preset.0) => {
            let mut scene = Scene::new();
            let effect = scene.load_effect_from(source, path)?;
            scene.add(Emitter::new(effect));
            scene.level_mut().editor_frame = Some(overlight_scene::Rect::new(-128.0, -160.0, 256.0, 256.0));
            Imported { scene, notes: Vec::new() }
        }
        "vox" => {
            let (file, mut scene) = (vox::VoxFile::read(source, path)?, Scene::new());
            let voxels = scene.add(file.whole()?);
            scene.add(Model::new(voxels));
            return Ok(in_daylight(scene, 6.0, file.notes));
        }
        "gltf" | "glb" => {
            let mut scene = Scene::new();
            let notes = gltf::models(&mut scene, source, path)?;
            return Ok(in_daylight(scene, 1.0, notes));
        }
        _ => {
            let cause = "this is not a kind of file that overlight opens; give a Tiled map (.tmx, .tmj, .json), a \
                         MagicaVoxel file (.vox), a glTF file (.gltf, .glb), an effect (.ron) or an image";
            return Err(LoadError::new(path, cause));
        }
    };
    let scene = &mut imported.scene;
    let frame = scene.level().frame();
    if !frame.is_empty() {
        scene.camera.position = scene.camera.projection.unproject(frame.center().floor());
    }
    Ok(imported)
}

/// Seen from the front right, under a sun from the front left.
fn in_daylight(mut scene: Scene, metre: f32, notes: Vec<String>) -> Imported {
    scene.metre = metre;
    let (bounds, orbit) = (scene.bounds_of_models(), Orbit::orthographic(-0.6, 0.62));
    scene.lighting.sun = Some(Sun { direction: -1.0, intensity: 0.75, ..Sun::default() });
    scene.lighting.ambient = Some(overlight_scene::Color::hex(0xb0b6c8));
    scene.camera.orbit = Some(orbit);
    if !bounds.is_empty() {
        scene.camera.show_all(bounds, orbit, glam::uvec2(1280, 720));
    }
    Imported { scene, notes }
}

fn log(notes: &[String]) {
    notes.iter().for_each(|note| tracing::warn!("{note}"));
}

/// Loads files into a scene.
pub trait LoadInto {
    /// Loads a PNG, JPEG, GIF, BMP or WebP image, with the maps beside it whose names end in `_n` or `_normal`,
    /// `_specular` and `_emissive`.
    fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId, LoadError> {
        self.load_image_from(&FileSystem, path)
    }

    /// Like [`Self::load_image`], from any source.
    fn load_image_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ImageId, LoadError>;

    /// Loads a glTF file (`.gltf`, `.glb`) as one mesh, with its images. If it has skins or animations, each of its
    /// nodes is a bone.
    fn load_mesh(&mut self, path: impl AsRef<Path>) -> Result<MeshId, LoadError> {
        self.load_mesh_from(&FileSystem, path)
    }

    /// Like [`Self::load_mesh`], from any source.
    fn load_mesh_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<MeshId, LoadError>;

    /// Loads all that shows in a MagicaVoxel file as one grid.
    fn load_voxels(&mut self, path: impl AsRef<Path>) -> Result<VoxelsId, LoadError> {
        self.load_voxels_from(&FileSystem, path)
    }

    /// Like [`Self::load_voxels`], from any source.
    fn load_voxels_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<VoxelsId, LoadError>;

    /// Loads a MagicaVoxel file as a grid for each outermost object with a name, and one named `""` for the rest. Each
    /// has its voxels where they are in the whole.
    fn load_voxel_parts(&mut self, path: impl AsRef<Path>) -> Result<BTreeMap<String, VoxelsId>, LoadError> {
        self.load_voxel_parts_from(&FileSystem, path)
    }

    /// Like [`Self::load_voxel_parts`], from any source.
    fn load_voxel_parts_from(
        &mut self,
        source: &dyn Source,
        path: impl AsRef<Path>,
    ) -> Result<BTreeMap<String, VoxelsId>, LoadError>;

    /// Loads a TrueType or OpenType font.
    fn load_font(&mut self, path: impl AsRef<Path>) -> Result<FontId, LoadError> {
        self.load_font_from(&FileSystem, path)
    }

    /// Like [`Self::load_font`], from any source.
    fn load_font_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<FontId, LoadError>;

    /// Loads a particle effect from a RON file, with its images and scripts, or by the name of one of the [`PRESETS`].
    fn load_effect(&mut self, path: impl AsRef<Path>) -> Result<EffectId, LoadError> {
        self.load_effect_from(&FileSystem, path)
    }

    /// Like [`Self::load_effect`], from any source.
    fn load_effect_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<EffectId, LoadError>;

    /// Loads a WGSL surface function.
    fn load_shader(&mut self, path: impl AsRef<Path>) -> Result<ShaderId, LoadError> {
        self.load_shader_from(&FileSystem, path)
    }

    /// Like [`Self::load_shader`], from any source.
    fn load_shader_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ShaderId, LoadError>;
}

impl LoadInto for Scene {
    fn load_effect_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<EffectId, LoadError> {
        let effect = effects::read(self, source, path.as_ref())?;
        Ok(self.add(effect))
    }

    fn load_mesh_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<MeshId, LoadError> {
        let (mesh, notes) = gltf::mesh(self, source, path.as_ref())?;
        log(&notes);
        Ok(self.add(mesh))
    }

    fn load_voxels_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<VoxelsId, LoadError> {
        let file = vox::VoxFile::read(source, path.as_ref())?;
        log(&file.notes);
        Ok(self.add(file.whole()?))
    }

    fn load_voxel_parts_from(
        &mut self,
        source: &dyn Source,
        path: impl AsRef<Path>,
    ) -> Result<BTreeMap<String, VoxelsId>, LoadError> {
        let file = vox::VoxFile::read(source, path.as_ref())?;
        log(&file.notes);
        Ok(file.parts()?.into_iter().map(|(name, voxels)| (name, self.add(voxels))).collect())
    }

    fn load_font_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<FontId, LoadError> {
        let path = path.as_ref();
        Ok(self.add(Font::new(source::read(source, path)?.into_owned()).map_err(|cause| LoadError::new(path, cause))?))
    }

    fn load_image_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ImageId, LoadError> {
        let image = self.add(images::read(source, path.as_ref())?);
        let remarks = images::find_maps(self, image, source, path.as_ref()).inspect_err(|_| _ = self.remove(image))?;
        log(&remarks);
        Ok(image)
    }

    fn load_shader_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ShaderId, LoadError> {
        let path = path.as_ref();
        Ok(self.add(Shader::new(&path.to_string_lossy(), &source::read_text(source, path)?)))
    }
}
