//! The `normal_map` property.

use std::path::Path;

use overlight_scene::{Green, ImageId, Look, Map, Scene, level::Properties};
use rustc_hash::FxHashSet;

use crate::{Source, conventions::Settings, images};

/// Gives the map that the properties name to each of the images, or to each of their sheets, that it fits. `file` is
/// the one that holds the properties.
pub fn apply(
    scene: &mut Scene,
    (source, file): (&dyn Source, &Path),
    properties: &Properties,
    looks: &[Look],
    sheet_of: impl Fn(ImageId) -> Option<ImageId>,
) -> Result<(), String> {
    let Some(path) = Settings(properties).path("normal_map", file)? else { return Ok(()) };
    let map = images::read(source, &path).map_err(|error| format!("cannot use {error}"))?;
    let fits = |image: &_| scene.image_or_checkerboard(*image).size() == map.size();
    let images = looks.iter().flat_map(|&look| scene.images_of(look));
    let fitting: FxHashSet<_> =
        images.filter_map(|image| [Some(image), sheet_of(image)].into_iter().flatten().find(fits)).collect();
    if fitting.is_empty() && !looks.is_empty() {
        let (path, size) = (path.display(), map.size());
        return Err(format!(
            "its normal map {path} is {}x{}, which is the size of neither its image nor its sheet",
            size.x, size.y
        ));
    }
    let set = |image| scene.set_map(image, Map::Normal(Green::Detect), map.clone());
    fitting.into_iter().try_for_each(set).map_err(|cause| cause.to_string())
}
