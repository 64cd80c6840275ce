//! The `normal_map` property.

use overlight_scene::{
    Green, Look, Map,
    level::{Content, Layer, Properties, Shape},
};
use rustc_hash::FxHashSet;

use super::{Loader, element::Element};
use crate::{LoadError, conventions::Settings, images};

impl Loader<'_> {
    pub fn normal_map_of_layer(&mut self, element: &Element, layer: &Layer) -> Result<(), LoadError> {
        if Settings(&layer.properties).path("normal_map", &element.file) == Ok(None) {
            return Ok(());
        }
        let of_objects = layer
            .objects()
            .iter()
            .filter_map(|object| if let Shape::Tile { tile, .. } = object.shape { Some(tile) } else { None });
        let tiles = layer.tiles().into_iter().flat_map(|tiles| tiles.iter().map(|(_, tile)| tile)).chain(of_objects);
        let mut looks: Vec<_> = tiles.filter_map(|tile| self.scene.level().kind(tile)).map(|kind| kind.look).collect();
        if let Content::Backdrop(Some(backdrop)) = layer.content {
            looks.push(backdrop.image.into());
        }
        self.normal_map(element, &layer.properties, &looks)
    }

    /// Gives the map that the properties name to each of the images, or to each of their sheets, that it fits.
    pub fn normal_map(&mut self, owner: &Element, properties: &Properties, looks: &[Look]) -> Result<(), LoadError> {
        let Some(path) = Settings(properties).path("normal_map", &owner.file).map_err(|cause| owner.fault(cause))?
        else {
            return Ok(());
        };
        let map = images::read(self.source, &path).map_err(|error| owner.blame(error))?;
        let fits = |image: &_| self.scene.image_or_checkerboard(*image).size() == map.size();
        let images = looks.iter().flat_map(|&look| self.scene.images_of(look));
        let fitting: FxHashSet<_> = images
            .filter_map(|image| [Some(image), self.sheets.get(&image).copied()].into_iter().flatten().find(fits))
            .collect();
        if fitting.is_empty() && !looks.is_empty() {
            let (path, size) = (path.display(), map.size());
            return Err(owner.fault(format!(
                "its normal map {path} is {}x{}, which is the size of neither its image nor its sheet",
                size.x, size.y
            )));
        }
        fitting.into_iter().try_for_each(|image| {
            self.scene.set_map(image, Map::Normal(Green::Detect), map.clone()).map_err(|cause| owner.fault(cause))
        })
    }
}
