//! Effect files, and the presets, which are such files too.

use std::path::Path;

use overlight_scene::{Effect, Scene, Shader};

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
    let mut effect: Effect = from_ron(path, &source::read_text(source, path)?)?;
    let mut images = Vec::new();
    let loaded = effect.swarms.iter_mut().enumerate().try_for_each(|(index, swarm)| {
        let blame =
            |field| move |error| LoadError::new(path, error).at(Place::Member(format!("swarms[{index}].{field}")));
        if let Some(file) = swarm.script_file.as_ref().map(|file| source::resolve(path, file)) {
            swarm.script =
                Some(Shader::new(&file.to_string_lossy(), &source::read_text(source, &file).map_err(blame("script"))?));
        }
        if let Some(file) = &swarm.image_file {
            images.push(
                *swarm
                    .image
                    .insert(scene.load_image_from(source, source::resolve(path, file)).map_err(blame("image"))?),
            );
        }
        Ok(())
    });
    loaded.map(|()| effect).inspect_err(|_| images.into_iter().for_each(|image| _ = scene.remove(image)))
}
