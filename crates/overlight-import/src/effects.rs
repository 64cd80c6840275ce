//! Effect files, and the presets, which are such files too.

use std::{error::Error, path::Path};

use overlight_scene::{Effect, ImageId, Scene, Shader};

use crate::{LoadError, LoadInto, Place, Source, source, text::from_ron};

macro_rules! presets {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("presets/", $name, ".ron")))),+] };
}

/// Each preset's name, and its file to copy.
pub const PRESETS: [(&str, &str); 10] =
    presets!("fire", "smoke", "explosion", "exhaust", "lava", "lightning", "rift", "clouds", "living-noise", "rain");

/// A name with no ending is a preset's.
pub fn read(scene: &mut Scene, source: &dyn Source, path: &Path) -> Result<Effect, LoadError> {
    if path.extension().is_none() {
        let unknown = || {
            LoadError::new(
                path,
                format!("there is no such preset; give a .ron file, or one of {}", PRESETS.map(|it| it.0).join(", ")),
            )
        };
        return from_ron(
            path,
            PRESETS.iter().find(|preset| path.as_os_str().eq_ignore_ascii_case(preset.0)).ok_or_else(unknown)?.1,
        );
    }
    let mut images = Vec::new();
    let loaded = with_files(from_ron(path, &source::read_text(source, path)?)?, source, path, |file| {
        let image = scene.load_image_from(source, source::resolve(path, file))?;
        images.push(image);
        Ok(image)
    });
    loaded.map_err(|(field, cause)| {
        images.into_iter().for_each(|image| _ = scene.remove(image));
        LoadError::new(path, cause).at(Place::Member(field))
    })
}

/// Loads the scripts and the images that an effect in the file at `path` names. An error comes with its field.
pub fn with_files(
    mut effect: Effect,
    source: &dyn Source,
    path: &Path,
    mut image: impl FnMut(&str) -> Result<ImageId, Box<dyn Error>>,
) -> Result<Effect, (String, Box<dyn Error>)> {
    for (index, swarm) in effect.swarms.iter_mut().enumerate() {
        let field = |name: &str| format!("swarms[{index}].{name}");
        if let Some(file) = swarm.script_file.as_ref().map(|file| source::resolve(path, file)) {
            let text = source::read_text(source, &file).map_err(|cause| (field("script"), cause.into()))?;
            swarm.script = Some(Shader::new(&file.to_string_lossy(), &text));
        }
        if let Some(file) = &swarm.image_file {
            swarm.image = Some(image(file).map_err(|cause| (field("image"), cause))?);
        }
    }
    Ok(effect)
}
