//! Finds the art that a `normal_map` property is about.

use overlight_scene::{
    Look,
    level::{Content, Layer, Properties, Shape},
};

use super::{Loader, element::Element};
use crate::{LoadError, conventions::Settings};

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

    pub fn normal_map(&mut self, owner: &Element, properties: &Properties, looks: &[Look]) -> Result<(), LoadError> {
        let sheet_of = |image| self.sheets.get(&image).copied();
        self.normal_maps
            .apply(&mut self.scene, (self.source, &owner.file), properties, looks, sheet_of)
            .map_err(|cause| owner.fault(cause))
    }
}
