//! Tiles and IntGrid values. LDtk lists tiles at any pixel and any number deep, so a layer becomes a stack of layers.

use glam::{IVec2, UVec2, Vec2, ivec2};
use overlight_scene::{
    Color, Image, Rect,
    level::{Content, Layer, Object, Tile, TileKind, TileMap, Value},
};
use rustc_hash::FxHashMap;

use super::{
    Loader, fields,
    model::{self, IntGridValue, TileRect},
    world::FARTHEST_PX,
};
use crate::conventions;

const DEEPEST_STACK: usize = 256;
/// A tile spans no more of the level's cells along a side.
const WIDEST_TILE: u32 = 64;
/// IntGrid values with these names stop walkers in any layer.
const SOLID_NAMES: [&str; 5] = ["wall", "walls", "solid", "collision", "blocker"];

/// All that tells one kind of tile from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Look {
    art: Option<(TileRect, u8)>,
    /// The layer's definition and the value, for a cell of an IntGrid or a tile on one that is water or foliage.
    value: Option<(i64, u32)>,
    /// From the cell's corner.
    offset: IVec2,
}

/// Tiles in as few layers as keep their order.
#[derive(Default)]
struct Pile {
    layers: Vec<TileMap>,
    heights: FxHashMap<IVec2, u16>,
}

impl Pile {
    /// `reach` is the last cell that it covers.
    fn put(&mut self, [cell, reach]: [IVec2; 2], tile: Tile) -> Result<(), String> {
        let covered = || (cell.y..=reach.y).flat_map(|y| (cell.x..=reach.x).map(move |x| ivec2(x, y)));
        let height = covered().filter_map(|cell| self.heights.get(&cell).copied()).max().unwrap_or(0);
        if usize::from(height) == DEEPEST_STACK {
            return Err(format!("its tiles lie more than {DEEPEST_STACK} deep"));
        }
        covered().for_each(|cell| _ = self.heights.insert(cell, height + 1));
        self.layers.resize_with(self.layers.len().max(usize::from(height) + 1), TileMap::default);
        self.layers[usize::from(height)].set(cell, tile);
        Ok(())
    }
}

#[derive(Default)]
pub struct Stack {
    values: Pile,
    art: Pile,
}

impl Stack {
    /// The values come first, and show only where the layer has no tiles. Only they can be a collision layer.
    pub fn into_layers(self, settings: Layer) -> Vec<Layer> {
        let (has_values, has_art) = (!self.values.layers.is_empty(), !self.art.layers.is_empty());
        let layer = |tiles| Layer { content: Content::Tiles(tiles), ..settings.clone() };
        let values =
            self.values.layers.into_iter().map(|tiles| Layer { visible: settings.visible && !has_art, ..layer(tiles) });
        let art = self
            .art
            .layers
            .into_iter()
            .map(|tiles| Layer { collision: settings.collision && !has_values, ..layer(tiles) });
        values.chain(art).collect()
    }
}

impl<'a> Loader<'a> {
    pub fn tiles(&mut self, stack: &mut Stack, layer: &model::Layer, corner: Vec2) -> Result<(), String> {
        let (columns, grid) = (layer.columns.max(1), layer.grid_size.max(1));
        let level_cell = self.scene.level().grid.cell_size.x;
        // The first and the last cell that a square covers, and its offset from the first.
        let locate = |at: Vec2, side: u32| {
            if (corner + at).abs().max_element() > FARTHEST_PX
                || side.max(level_cell) > 1 << 16
                || side / level_cell > WIDEST_TILE
            {
                return Err(format!(
                    "a tile lies over {FARTHEST_PX} pixels from the origin, or spans over {WIDEST_TILE} cells"
                ));
            }
            let (at, cell) = ((corner + at).as_ivec2(), IVec2::splat(level_cell as i32));
            Ok(([at, at + side.max(1) as i32 - 1].map(|at| at.div_euclid(cell)), at.rem_euclid(cell)))
        };
        for (index, &value) in (0..).zip(&layer.int_grid_csv).filter(|(_, value)| **value != 0) {
            let (cells, offset) = locate(UVec2::new(index % columns, index / columns).as_vec2() * grid as f32, grid)?;
            let look = Look { art: None, value: Some((layer.layer_def_uid, value)), offset };
            stack.values.put(cells, self.kind(look, grid, 0)?)?;
        }

        let tiles = || layer.auto_layer_tiles.iter().chain(&layer.grid_tiles);
        if tiles().next().is_none() {
            return Ok(());
        }
        let tileset = self
            .defs
            .tilesets
            .iter()
            .find(|tileset| Some(tileset.uid) == layer.tileset)
            .ok_or("it has tiles, but no tileset")?;
        let side = tileset.tile_grid_size;
        for tile in tiles() {
            let (cells, offset) = locate(tile.px.as_vec2(), side)?;
            let own = tile.px.as_uvec2() / grid;
            let value = layer
                .int_grid_csv
                .get(own.y as usize * columns as usize + own.x as usize)
                .map(|&value| (layer.layer_def_uid, value));
            let is_class = |name: &String| ["water", "foliage"].iter().any(|class| name.eq_ignore_ascii_case(class));
            let value = value
                .filter(|&value| self.value(value).and_then(|value| value.identifier.as_ref()).is_some_and(is_class));
            let rect = TileRect { tileset_uid: tileset.uid, x: tile.src.x, y: tile.src.y, w: side, h: side };
            let kind = self.kind(
                Look { art: Some((rect, Color::WHITE.faded(tile.a.unwrap_or(1.0)).a)), value, offset },
                side,
                tile.t,
            )?;
            if !kind.is_empty() {
                let kind = if tile.f & 1 == 0 { kind } else { kind.flipped_x() };
                stack.art.put(cells, if tile.f & 2 == 0 { kind } else { kind.flipped_y() })?;
            }
        }
        Ok(())
    }

    fn value(&self, (layer, value): (i64, u32)) -> Option<&'a IntGridValue> {
        let values = &self.defs.layers.iter().find(|def| def.uid == layer)?.int_grid_values;
        (1..).zip(values).find(|(number, def)| def.value.unwrap_or(*number) == value).map(|(_, def)| def)
    }

    fn kind(&mut self, look: Look, side: u32, id: u32) -> Result<Tile, String> {
        if let Some(&known) = self.tilesets.kinds.get(&look) {
            return Ok(known);
        }
        let kind = match look.art {
            Some((rect, opacity)) => self.art_kind(rect, opacity, id)?,
            None => look.value.map(|value| self.value_kind(value, side)).transpose()?,
        };
        let mut tile = Tile::EMPTY;
        if let Some(mut kind) = kind {
            let value_class = look.value.and_then(|value| self.value(value)?.identifier.clone());
            kind.class = value_class.unwrap_or(kind.class);
            kind.posture = conventions::posture(&mut self.scene, &kind.class, &kind.properties)?;
            let own = self.scene.size_of(kind.look);
            let (size, cell) = (kind.size.unwrap_or(own), self.scene.level().grid.cell_size.y as f32);
            // A level's tile hangs from its cell's bottom, and LDtk's from its top.
            kind.offset = (look.offset.as_vec2() + Vec2::Y * (size.y - cell)) * own / size;
            tile = self.scene.level_mut().add_tile(kind);
        }
        Ok(*self.tilesets.kinds.entry(look).or_insert(tile))
    }

    fn art_kind(&mut self, rect: TileRect, opacity: u8, id: u32) -> Result<Option<TileKind>, String> {
        let Some(mut image) = self.region(rect)? else { return Ok(None) };
        if opacity < 255 {
            let size = self.scene.size_of(image.into()).as_uvec2();
            image = self.copy(image, size, |art, at| art.get(at.x, at.y).faded(f32::from(opacity) / 255.0))?;
        }
        let mut kind = TileKind { gid: id, ..TileKind::new(image) };
        for tileset in self.defs.tilesets.iter().filter(|tileset| tileset.uid == rect.tileset_uid) {
            let tags =
                tileset.enum_tags.iter().filter(|tag| tag.tile_ids.contains(&id)).map(|tag| tag.enum_value_id.clone());
            let tags: Vec<_> = tags.collect();
            if let Some(data) = tileset.custom_data.iter().find(|data| data.tile_id == id).map(|data| &data.data) {
                let json = serde_json::from_str(data).unwrap_or_default();
                kind.properties = match fields::value(&json, "", self.path, (Vec2::ZERO, 1)) {
                    Some(Value::Class(members)) => members,
                    _ => [("data".into(), Value::Text(data.clone()))].into(),
                };
            }
            kind.class = tags.first().cloned().unwrap_or_default();
            kind.properties.extend(
                (!tags.is_empty()).then(|| ("tags".into(), Value::List(tags.into_iter().map(Value::Text).collect()))),
            );
        }
        self.normal_map(rect, &kind.properties)?;
        Ok(Some(kind))
    }

    fn value_kind(&mut self, value: (i64, u32), side: u32) -> Result<TileKind, String> {
        let def = self.value(value);
        let icon = def.and_then(|def| def.tile).map(|rect| self.region(rect)).transpose()?.flatten();
        let image =
            icon.unwrap_or_else(|| self.scene.add(Image::filled(1, 1, def.map_or(Color::MAGENTA, |def| def.color))));
        let name = def.and_then(|def| def.identifier.as_deref()).unwrap_or_default();
        let is_solid = SOLID_NAMES.iter().any(|solid| name.eq_ignore_ascii_case(solid));
        let whole = Object::rectangle(Rect::at(Vec2::ZERO, self.scene.size_of(image.into())));
        let collision = is_solid.then_some(whole).into_iter().collect();
        Ok(TileKind { gid: value.1, size: Some(Vec2::splat(side as f32)), collision, ..TileKind::new(image) })
    }
}
