//! Loads levels, images, voxels and meshes into an overlight scene, from any [`Source`]. Nothing here needs a GPU.

mod aseprite;
mod conventions;
mod effects;
mod error;
mod gltf;
mod images;
mod later;
mod ldtk;
mod load_into;
mod loaded;
mod normal_maps;
mod open;
pub mod scene_file;
mod sheet;
mod source;
mod text;
mod tiled;
mod vox;
#[cfg(not(target_arch = "wasm32"))]
mod watcher;

use std::path::Path;

use overlight_scene::Scene;

#[cfg(target_arch = "wasm32")]
pub use self::later::fetch_from;
use self::loaded::Asset;
pub use self::{
    effects::PRESETS,
    error::{LoadError, Place},
    images::{decode_image, encode_png},
    load_into::LoadInto,
    loaded::Loaded,
    open::FileKind,
    scene_file::SceneFile,
    sheet::Sheet,
    source::{FileSystem, Memory, Source},
};
#[cfg(not(target_arch = "wasm32"))]
pub use self::{later::Loading, watcher::Watcher};

/// A scene, and what its file holds that the scene does not show.
#[derive(Debug)]
pub struct Imported {
    /// The scene.
    pub scene: Scene,
    /// One sentence for each thing that is left out or changed.
    pub notes: Vec<String>,
}

impl Imported {
    /// The scene, once the notes are logged.
    pub fn logged(self) -> Scene {
        log(&self.notes);
        self.scene
    }
}

/// Loads a file of any [`FileKind`], and logs the notes about it. An image is a lone sprite and an effect a lone
/// emitter. A 3D file gets a sun, and a camera that shows all of it.
pub fn load(path: impl AsRef<Path>) -> Result<Scene, LoadError> {
    import(&FileSystem, path).map(Imported::logged)
}

/// Like [`load`], from any source, and with the notes returned.
pub fn import(source: &dyn Source, path: impl AsRef<Path>) -> Result<Imported, LoadError> {
    import_level(source, path, None)
}

/// Like [`import`], for one level of an LDtk project, by its name or as `world/level`. Its corner is at the origin.
pub fn import_level<'a>(
    source: &dyn Source,
    path: impl AsRef<Path>,
    level: impl Into<Option<&'a str>>,
) -> Result<Imported, LoadError> {
    let mut scene = Scene::new();
    let (_, notes) = Asset::Scene(level.into().map(Into::into)).load_new(&mut scene, source, path.as_ref())?;
    Ok(Imported { scene, notes })
}

fn log(notes: &[String]) {
    notes.iter().for_each(|note| tracing::warn!("{note}"));
}
