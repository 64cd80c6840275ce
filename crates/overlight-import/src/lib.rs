//! Loads levels and images into an overlight scene, from any [`Source`]. Nothing here needs a GPU.

mod conventions;
mod error;
mod images;
mod source;
mod tiled;

use std::path::Path;

use overlight_scene::{
    ImageId, Scene, Shader, ShaderId, Sprite,
    canvas::{Font, FontId},
};

pub use self::{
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

/// Loads a Tiled map (`.tmx`, `.tmj`, `.json`), or an image as a lone sprite, and logs the notes about it.
pub fn load(path: impl AsRef<Path>) -> Result<Scene, LoadError> {
    let Imported { scene, notes } = import(&FileSystem, path.as_ref())?;
    notes.iter().for_each(|note| tracing::warn!("{note}"));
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
        _ => {
            let cause =
                "this is not a kind of file that overlight opens; give a Tiled map (.tmx, .tmj, .json) or an image";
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

/// Loads files into a scene.
pub trait LoadInto {
    /// Loads a PNG, JPEG, GIF, BMP or WebP image, with the maps beside it whose names end in `_n` or `_normal`,
    /// `_specular` and `_emissive`.
    fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId, LoadError> {
        self.load_image_from(&FileSystem, path)
    }

    /// Like [`Self::load_image`], from any source.
    fn load_image_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ImageId, LoadError>;

    /// Loads a TrueType or OpenType font.
    fn load_font(&mut self, path: impl AsRef<Path>) -> Result<FontId, LoadError> {
        self.load_font_from(&FileSystem, path)
    }

    /// Like [`Self::load_font`], from any source.
    fn load_font_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<FontId, LoadError>;

    /// Loads a WGSL surface function.
    fn load_shader(&mut self, path: impl AsRef<Path>) -> Result<ShaderId, LoadError> {
        self.load_shader_from(&FileSystem, path)
    }

    /// Like [`Self::load_shader`], from any source.
    fn load_shader_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ShaderId, LoadError>;
}

impl LoadInto for Scene {
    fn load_font_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<FontId, LoadError> {
        let path = path.as_ref();
        Ok(self.add(Font::new(source::read(source, path)?.into_owned()).map_err(|cause| LoadError::new(path, cause))?))
    }

    fn load_image_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ImageId, LoadError> {
        let image = self.add(images::read(source, path.as_ref())?);
        let remarks = images::find_maps(self, image, source, path.as_ref()).inspect_err(|_| _ = self.remove(image))?;
        remarks.iter().for_each(|remark| tracing::warn!("{remark}"));
        Ok(image)
    }

    fn load_shader_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ShaderId, LoadError> {
        let path = path.as_ref();
        Ok(self.add(Shader::new(&path.to_string_lossy(), &source::read_text(source, path)?)))
    }
}
