use glam::Vec2;

use super::{
    Tile,
    collision::Barriers,
    mosaic::{self, Evidence},
    situations::Situations,
    stances,
};
use crate::{Rect, Scene, cached::Cached};

/// What is learnt from a level as a whole, kept until the level is next edited as a whole.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub barriers: Barriers,
    /// Whether it has a collision layer or collision objects.
    pub has_collision: bool,
    /// Whether some kind of tile has collision shapes.
    pub has_tile_shapes: bool,
    /// The lowest tile layer that shows, or 0 if there is none.
    pub floor_layer: usize,
    /// The tile layers over it in which things may stand, from the bottom up.
    pub upper_layers: Vec<usize>,
    /// For each layer, whether its name or a group's says that it is above the actors.
    pub named_above: Vec<bool>,
    /// For each kind of tile, whether it is often found where walkers are stopped.
    pub often_solid: Vec<bool>,
    /// How far any tile's image reaches from its cell's corner.
    pub tile_reach: f32,
    /// Around those of all tile layers.
    pub offsets: Rect,
    pub situations: Cached<Situations>,
    evidence: Evidence,
}

impl Survey {
    pub fn of(scene: &Scene, old: Option<&Self>) -> Self {
        let level = scene.level();
        let tile_layers = || (0..).zip(&level.layers).filter(|(_, layer)| layer.tiles().is_some() && !layer.collision);
        let floor_layer = tile_layers().find(|(_, layer)| layer.visible).map_or(0, |(index, _)| index);
        let upper_layers =
            tile_layers().filter(|(index, layer)| *index > floor_layer && layer.visible && layer.parallax == Vec2::ONE);
        let upper_layers: Vec<_> = upper_layers.map(|(index, _)| index).collect();
        let named_above = level.layers.iter().map(|layer| {
            stances::names_above(&layer.name) || layer.groups.iter().any(|group| stances::names_above(&group.name))
        });
        let named_above: Vec<_> = named_above.collect();
        let reaches = level.kinds.iter().map(|kind| {
            let image = Rect::at(Vec2::ZERO, scene.size_of(kind.look));
            let bounds = image.transformed(scene.corner_from_texel(Tile::EMPTY, kind));
            // Turned about its middle, it stays within a circle.
            bounds.min.abs().max(bounds.max.abs()).max_element() + bounds.size().max_element() / 2.0
        });
        let mut survey = Self {
            barriers: Barriers::of(level),
            has_collision: level.layers.iter().any(|layer| layer.collision)
                || level.objects().any(|object| object.is("collision")),
            has_tile_shapes: level.kinds.iter().any(|kind| !kind.collision.is_empty()),
            floor_layer,
            evidence: Evidence::of(scene, &upper_layers, &named_above),
            upper_layers,
            named_above,
            offsets: Rect::around(level.layers.iter().filter(|it| it.tiles().is_some()).map(|it| it.offset)),
            situations: Cached::default(),
            often_solid: Vec::new(),
            tile_reach: reaches.fold(0.0, f32::max),
        };
        // These take a look at every tile, which fading a layer or moving an object must not.
        let is_alike = |old: &&Self| {
            (&old.evidence, &old.barriers, old.has_collision)
                == (&survey.evidence, &survey.barriers, survey.has_collision)
        };
        match old.filter(is_alike) {
            Some(old) => {
                survey.often_solid = old.often_solid.clone();
                std::mem::swap(&mut *survey.situations.lock(), &mut old.situations.lock());
            }
            None => survey.often_solid = mosaic::find_often_solid(scene, &survey),
        }
        survey
    }
}
