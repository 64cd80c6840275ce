//! A level: layers of tiles, objects and backdrops that are drawn in their editor's order.

mod collision;
mod edits;
mod grid;
mod layer;
mod layout;
mod mosaic;
mod object;
mod properties;
mod situations;
mod stances;
mod survey;
mod tile;
mod tile_map;

use std::collections::BTreeMap;

use glam::Vec2;

pub(crate) use self::edits::Edits;
use self::survey::Survey;
pub use self::{
    grid::{Grid, GridShape, RowOrder, Stagger},
    layer::{Backdrop, Content, Group, Layer},
    layout::{LayerArt, LayerPiece, Placed},
    object::{Object, Shape},
    properties::{Properties, Value},
    stances::{Posture, StanceKind},
    tile::{Tile, TileKind},
    tile_map::TileMap,
};
use crate::{AnyId, Color, Rect, Scene, SceneError};

/// Layers on a grid, loaded from an editor or built in code.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// The shape and size of its cells.
    pub grid: Grid,
    /// From the bottom to the top.
    pub layers: Vec<Layer>,
    /// What each [`Tile`] stands for.
    pub kinds: Vec<TileKind>,
    /// The editor's names for the tiles.
    pub tilesets: Vec<Tileset>,
    /// The part of picture space that its editor exports, if it came from one.
    pub editor_frame: Option<Rect>,
    /// The point of picture space at which, in the middle of the view, parallax layers are where the editor has them.
    pub parallax_origin: Vec2,
    /// A layer's tint also bleaches its soft texels, as it does in Tiled. Default false.
    pub tints_like_tiled: bool,
    /// The background colour that the editor shows. It is drawn only if given to [`Scene::background`].
    pub background: Option<Color>,
    /// The class given in the editor.
    pub class: String,
    /// The properties given in the editor.
    pub properties: Properties,
}

/// A named set of tiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tileset {
    /// Its name in the editor.
    pub name: String,
    /// Its tiles, by their ids in the editor.
    pub tiles: BTreeMap<u32, Tile>,
    /// The properties given in the editor.
    pub properties: Properties,
}

impl Level {
    /// A level with no layers.
    pub fn new(grid: Grid) -> Self {
        Self { grid, ..Self::default() }
    }

    /// Defines a tile, from an image, a clip or a [`TileKind`].
    pub fn add_tile(&mut self, kind: impl Into<TileKind>) -> Tile {
        self.kinds.push(kind.into());
        Tile::of_kind(self.kinds.len() - 1)
    }

    /// Puts a layer on top, and returns its index.
    pub fn add_layer(&mut self, layer: Layer) -> usize {
        self.layers.push(layer);
        self.layers.len() - 1
    }

    /// What a tile stands for, unless it is empty or from another level.
    pub fn kind(&self, tile: Tile) -> Option<&TileKind> {
        self.kinds.get(tile.kind_index()?)
    }

    /// The index of the lowest layer with this name, in any letter case.
    pub fn layer_index(&self, name: &str) -> Result<usize, SceneError> {
        let found = self.layers.iter().position(|layer| is_named(&layer.name, name));
        found.ok_or_else(|| self.no_such_layer(name))
    }

    /// The lowest layer with this name, in any letter case.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| is_named(&layer.name, name))
    }

    /// Every layer that has this name or lies in a group of this name. There is at least one.
    pub fn layers_named(&mut self, name: &str) -> Result<impl Iterator<Item = &mut Layer>, SceneError> {
        let matches = move |layer: &Layer| {
            is_named(&layer.name, name) || layer.groups.iter().any(|group| is_named(&group.name, name))
        };
        if !self.layers.iter().any(matches) {
            return Err(self.no_such_layer(name));
        }
        Ok(self.layers.iter_mut().filter(move |layer| matches(layer)))
    }

    /// Shows or hides every layer that has this name or lies in a group of this name.
    pub fn set_visible(&mut self, name: &str, visible: bool) -> Result<(), SceneError> {
        self.layers_named(name).map(|layers| layers.for_each(|layer| layer.visible = visible))
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(Layer::objects)
    }

    /// The first object with this name.
    pub fn object(&self, name: &str) -> Option<&Object> {
        self.objects().find(|object| object.name == name)
    }

    /// The whole level's extent in picture space: the editor's frame, or else that of the cells in use.
    pub fn frame(&self) -> Rect {
        self.editor_frame.unwrap_or_else(|| {
            self.layers
                .iter()
                .filter_map(Layer::tiles)
                .fold(Rect::NOTHING, |frame, tiles| tiles.widen(frame, &self.grid))
        })
    }

    fn no_such_layer(&self, name: &str) -> SceneError {
        SceneError::NoSuchLayer {
            name: name.into(),
            known: self.layers.chunk_by(|a, b| a.name == b.name).map(|alike| alike[0].name.clone()).collect(),
        }
    }
}

fn is_named(name: &str, wanted: &str) -> bool {
    name.to_lowercase() == wanted.to_lowercase()
}

impl Scene {
    /// The level, which is empty at first.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Replaces the level, and gives the camera its projection.
    pub fn set_level(&mut self, level: Level) {
        self.camera.projection = level.grid.projection();
        *self.level_mut() = level;
    }

    /// Hides the layers of a name or a group, with the actors that a loader made of their objects, and removes the
    /// lights, eyes and emitters that it made.
    pub fn hide_layer(&mut self, name: &str) -> Result<(), SceneError> {
        self.level_mut().set_visible(name, false)?;
        let objects = self.level.layers_named(name)?.flat_map(|layer| layer.objects());
        for (actor, light, eye, emitter) in
            objects.map(|it| (it.sprite, it.light, it.eye, it.emitter)).collect::<Vec<_>>()
        {
            actor.into_iter().for_each(|actor| self[actor].visible = false);
            let made = [light.map(AnyId::from), eye.map(AnyId::from), emitter.map(AnyId::from)];
            made.into_iter().flatten().for_each(|handle| _ = self.remove(handle));
        }
        Ok(())
    }
}
