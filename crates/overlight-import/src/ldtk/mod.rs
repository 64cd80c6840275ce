//! LDtk's projects. All the levels that are asked for become one, with each of the project's layers running through it.

mod backgrounds;
mod entities;
mod fields;
mod model;
mod tiles;
mod tilesets;
mod world;

use std::{cmp::Reverse, collections::BTreeMap, fmt::Display, path::Path};

use glam::{Vec2, vec2};
use overlight_scene::{
    Level, Rect, Scene,
    level::{Content, Grid, Layer, Object},
};

use self::{tiles::Stack, tilesets::Tilesets, world::Placed};
use crate::{Imported, LoadError, Place, Source, conventions, source, text};

struct Loader<'a> {
    source: &'a dyn Source,
    path: &'a Path,
    defs: &'a model::Definitions,
    scene: Scene,
    notes: Vec<String>,
    tilesets: Tilesets,
    effects: conventions::Effects,
    /// How many texels have been copied to stretch, repeat or fade art.
    copied_texels: u64,
}

/// One of the project's layers, through all levels.
struct Sheaf {
    settings: Layer,
    tiles: Stack,
    entities: Option<Vec<Object>>,
}

impl Loader<'_> {
    fn note(&mut self, remark: impl Display) {
        let note = LoadError::new(self.path, remark).to_string();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn sheaf(&mut self, layer: &model::Layer) -> Result<Sheaf, String> {
        let def = self.defs.layers.iter().find(|def| def.uid == layer.layer_def_uid);
        let lag = def.map_or(Vec2::ZERO, |def| vec2(def.parallax_factor_x, def.parallax_factor_y));
        if lag != Vec2::ZERO && def.is_some_and(|def| def.parallax_scaling) {
            self.note(format!("the layer `{}` scrolls by its parallax, but is not scaled by it", layer.identifier));
        }
        if !["IntGrid", "AutoLayer", "Tiles", "Entities"].contains(&layer.kind.as_str()) {
            self.note(format!("the layer `{}` is of the unknown type `{}`", layer.identifier, layer.kind));
        }
        let settings = Layer {
            visible: layer.visible.unwrap_or(true),
            opacity: layer.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            parallax: 1.0 - lag,
            class: layer.identifier.clone(),
            posture: conventions::posture(&mut self.scene, &layer.identifier, &Default::default())?,
            ..Layer::new(&layer.identifier, Content::Backdrop(None))
        };
        Ok(Sheaf { settings, tiles: Stack::default(), entities: (layer.kind == "Entities").then(Vec::new) })
    }

    fn layers(&mut self, levels: &[Placed]) -> Result<Vec<Layer>, LoadError> {
        let mut sheaves = BTreeMap::new();
        for level in levels {
            for (index, layer) in level.level.layer_instances.iter().flatten().enumerate() {
                let way = format!("{}layerInstances[{index}]", level.way);
                let fail = |cause: String| {
                    LoadError::new(&level.file, format!("layer `{}`: {cause}", layer.identifier))
                        .at(Place::Member(way.clone()))
                };
                let key = (Reverse(index), &layer.identifier, layer.visible);
                let mut sheaf = sheaves.remove(&key).map_or_else(|| self.sheaf(layer).map_err(fail), Ok)?;
                let corner = level.corner + vec2(layer.offset_x as f32, layer.offset_y as f32);
                self.tiles(&mut sheaf.tiles, layer, corner).map_err(fail)?;
                for (index, entity) in layer.entity_instances.iter().enumerate() {
                    let object = self.entity(entity, &sheaf.settings, (corner, layer.grid_size)).map_err(|cause| {
                        LoadError::new(&level.file, format!("entity `{}`: {cause}", entity.identifier))
                            .at(Place::Member(format!("{way}.entityInstances[{index}]")))
                    })?;
                    sheaf.entities.get_or_insert_default().push(object);
                }
                sheaves.insert(key, sheaf);
            }
        }
        let layers = sheaves.into_values().flat_map(|Sheaf { settings, tiles, entities }| {
            let entities = entities
                .map(|objects| Layer { content: Content::Objects { objects, sorted_by_y: false }, ..settings.clone() });
            tiles.into_layers(settings).into_iter().chain(entities)
        });
        Ok(layers.collect())
    }
}

/// The size of the cells that most tiles are in.
fn commonest_cell(levels: &[Placed]) -> u32 {
    let mut counts = BTreeMap::<u32, usize>::new();
    for layer in levels.iter().flat_map(|level| level.level.layer_instances.iter().flatten()) {
        *counts.entry(layer.grid_size).or_default() += 1 + layer.grid_tiles.len() + layer.auto_layer_tiles.len();
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(16, |(size, _)| size.max(1))
}

/// With `only`, just that level, at the origin.
pub fn import(mut scene: Scene, source: &dyn Source, path: &Path, only: Option<&str>) -> Result<Imported, LoadError> {
    let mut project: model::Project = text::from_json(path, &source::read_text(source, path)?)?;
    let levels = world::levels(&mut project, source, path, only)?;
    let cell = commonest_cell(&levels);
    let areas = levels.iter().map(|level| Object {
        name: level.level.identifier.clone(),
        class: "level".into(),
        properties: fields::properties(&level.level.field_instances, path, (level.corner, cell)),
        ..Object::rectangle(level.area())
    });
    let areas: Vec<_> = areas.collect();
    scene.set_level(Level {
        editor_frame: Some(levels.iter().map(Placed::area).reduce(Rect::union).unwrap_or_default()),
        background: project.bg_color,
        properties: areas.iter().rev().flat_map(|area| area.properties.clone()).collect(),
        ..Level::new(Grid::orthogonal(cell, cell))
    });
    conventions::apply_to_map(&mut scene).map_err(|cause| LoadError::new(path, format!("a level: {cause}")))?;

    let (notes, tilesets, effects) = Default::default();
    let mut loader = Loader { source, path, defs: &project.defs, scene, notes, tilesets, effects, copied_texels: 0 };
    let backgrounds = loader.backgrounds(&levels)?;
    let layers = loader.layers(&levels)?;
    let Loader { mut scene, notes, .. } = loader;
    scene.level_mut().layers =
        [backgrounds].into_iter().chain(layers).chain([Layer::of_objects("levels", areas)]).collect();
    Ok(Imported { scene, notes })
}
