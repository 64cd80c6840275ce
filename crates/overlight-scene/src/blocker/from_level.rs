use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::{Blocker, tracing};
use crate::{Projection, Scene, SceneError, level::Object};

impl Blocker {
    /// The shape of a level's object. Points, text and tiles have none.
    pub fn of_object(object: &Object, projection: Projection) -> Option<Self> {
        let edge = Some(object.edge(projection)).filter(|edge| edge.len() > 1)?;
        Some(Self { closed: object.is_closed(), ..Self::polyline(edge) })
    }
}

impl Scene {
    /// Blockers for a layer, to add to the scene. They are as tall as the `height` of their tile or layer says.
    ///
    /// Of an object layer, its shapes. Of a tile layer, the collision shapes of its tiles; if it is a collision
    /// layer, or `gids` picks tiles, also the whole cells of tiles that have none, merged where they touch.
    pub fn blockers_from_layer(&self, name: &str, gids: Option<&[u32]>) -> Result<Vec<Blocker>, SceneError> {
        let (level, grid) = (self.level(), self.level().grid);
        let (layer, projection) = (&level.layers[level.layer_index(name)?], grid.projection());
        let height_of = |own: Option<f32>| own.or(layer.posture.height).unwrap_or(f32::INFINITY);
        let shapes = layer.objects().iter().filter_map(|object| Blocker::of_object(object, projection));
        let mut blockers: Vec<_> = shapes.map(|blocker| blocker.height(height_of(None))).collect();

        let mut cells_by_height = BTreeMap::<u32, Vec<IVec2>>::new();
        for (cell, tile) in layer.tiles().into_iter().flat_map(|tiles| tiles.iter()) {
            let Some(kind) = level.kind(tile).filter(|kind| gids.is_none_or(|gids| gids.contains(&kind.gid))) else {
                continue;
            };
            let height = height_of(kind.posture.height);
            if kind.collision.is_empty() && (layer.collision || gids.is_some()) {
                cells_by_height.entry(height.to_bits()).or_default().push(cell);
            }
            for mut blocker in kind.collision.iter().filter_map(|shape| Blocker::of_object(shape, Projection::TopDown))
            {
                let in_picture =
                    |texel: Vec2| grid.art_corner(cell) + self.corner_from_texel(tile, kind).transform_point2(texel);
                blocker.outlines[0]
                    .iter_mut()
                    .for_each(|point| *point = projection.unproject(in_picture(*point)).truncate());
                blockers.push(blocker.height(height));
            }
        }
        for (height, cells) in cells_by_height {
            let solid = |outlines| Blocker { outlines, ..Blocker::polygon([]).height(f32::from_bits(height)) };
            if let Some(size) = grid.lattice() {
                for group in tracing::groups(&cells) {
                    let outlines = tracing::outlines(group.iter().copied(), |cell| group.contains(&cell)).into_iter();
                    let scaled = outlines.map(|outline| outline.into_iter().map(|corner| corner * size).collect());
                    blockers.push(solid(scaled.collect()));
                }
            } else {
                blockers.extend(cells.into_iter().map(|cell| solid(vec![grid.interlocking_outline(cell)])));
            }
        }
        let shift = projection.unproject(layer.offset);
        Ok(blockers.into_iter().map(|blocker| blocker.at(shift.x, shift.y)).collect())
    }
}
