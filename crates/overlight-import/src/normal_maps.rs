//! The `normal_map` property.

use std::path::{Path, PathBuf};

use overlight_scene::{Green, ImageId, Look, Map, Scene, level::Properties};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Source, conventions::Settings, images};

/// The file of the map that each image was last given. Many tiles may name their sheet's.
#[derive(Default)]
pub struct NormalMaps(FxHashMap<ImageId, PathBuf>);

impl NormalMaps {
    /// Gives the map that the properties name to each of the images, or to each of their sheets, that it fits. `file`
    /// is the one that holds the properties.
    pub fn apply(
        &mut self,
        scene: &mut Scene,
        (source, file): (&dyn Source, &Path),
        properties: &Properties,
        looks: &[Look],
        sheet_of: impl Fn(ImageId) -> Option<ImageId>,
    ) -> Result<(), String> {
        let Some(path) = Settings(properties).path("normal_map", file)? else { return Ok(()) };
        let images: Vec<_> = looks.iter().flat_map(|&look| scene.images_of(look)).collect();
        let with_sheet = |image: ImageId| [image].into_iter().chain(sheet_of(image));
        let has_it = |&image: &ImageId| with_sheet(image).find_map(|it| self.0.get(&it)) == Some(&path);
        if !images.is_empty() && images.iter().all(has_it) {
            return Ok(());
        }
        let map = images::read(source, &path).map_err(|error| format!("cannot use {error}"))?;
        let fits = |image: &_| scene.image_or_checkerboard(*image).size() == map.size();
        let fitting: FxHashSet<_> = images.iter().filter_map(|&image| with_sheet(image).find(fits)).collect();
        if fitting.is_empty() && !looks.is_empty() {
            let (path, size) = (path.display(), map.size());
            return Err(format!(
                "its normal map {path} is {}x{}, which is the size of neither its image nor its sheet",
                size.x, size.y
            ));
        }
        self.0.extend(fitting.iter().map(|&image| (image, path.clone())));
        let set = |image| scene.set_map(image, Map::Normal(Green::Detect), map.clone());
        fitting.into_iter().try_for_each(set).map_err(|cause| cause.to_string())
    }
}
