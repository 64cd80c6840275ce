//! The tiles and layers that a scene file adds to its level, and its changes to those that are there.

use glam::{BVec2, IVec2, UVec2, Vec2};
use overlight_scene::{
    Blend, Color, Look,
    level::{Backdrop, Content, Layer, Object, Posture, Properties, Shape, StanceKind, Tile, TileKind, TileMap},
};

use super::{
    assets::{Outcome, Resolver},
    entries::entry,
    letters,
};
use crate::text;

entry! {
    /// A kind of tile. What it leaves out is as in `like`, or else at its default.
    TileEntry {
        /// The name of one of the level's tilesets, and the id of a tile in it.
        like: Option<(String, u32)>,
        /// As for a sprite.
        image: String,
        /// As for a sprite.
        clip: Option<String>,
        /// As for a sprite.
        material: Option<String>,
        /// Shifts the image, in texels.
        offset: Option<Vec2>,
        /// The size that it is drawn at.
        size: Option<Vec2>,
        /// Whether it then keeps its proportions.
        keeps_aspect: Option<bool>,
        /// Mirrored left to right.
        flip_x: bool,
        /// Mirrored top to bottom.
        flip_y: bool,
        /// With x and y swapped, before those flips.
        transposed: bool,
        /// The shapes that stop walkers, in the image's texels.
        collision: Option<Vec<ObjectEntry>>,
        /// A number for `blocker_layers` to choose it by.
        gid: Option<u32>,
        /// For the game.
        class: Option<String>,
        /// For the game.
        properties: Properties,
    }
    like Posture = Posture::default() => {
        stance: Option<StanceKind>, height: Option<f32>, cuttable: Option<bool>, sway: Option<f32>,
    }
}

entry! {
    /// A shape or a freely placed tile. Its class is for the game: lights and the like have lists of their own.
    ObjectEntry {
        /// The letter of a tile, in place of the shape.
        tile: Option<char>,
        /// The point of the tile's box that sits at the position. Default (0, 1), the bottom left.
        anchor: Vec2 = Vec2::Y,
        /// By default a tile's own.
        size: Option<Vec2>,
        /// How its tile stands.
        stance: Option<StanceKind>,
        /// How high that lies or rises.
        height: Option<f32>,
        /// Whether a cutaway opens it.
        cuttable: Option<bool>,
        /// How far it bends.
        sway: Option<f32>,
    }
    like Object = Object::new(Shape::Rectangle, Vec2::ZERO, Vec2::ZERO) => {
        id: u32, name: String, class: String, shape: Shape, position: Vec2, rotation: f32, visible: bool, opacity: f32,
        properties: Properties,
    }
}

entry! {
    /// A new layer, or changes to the level's layers of one name. A layer holds tiles, objects or an image.
    LayerEntry {
        /// A first cell, a size, and the letter of the tile that fills that block. A `.` empties it.
        fills: Vec<(IVec2, UVec2, char)>,
        /// Rows of tiles' letters, which come after the fills. A `.` leaves its cell as it is.
        rows: String,
        /// The cell of the first letter.
        first_cell: IVec2,
        /// More objects.
        objects: Vec<ObjectEntry>,
        /// Whether they are drawn in the order of their y. In a new layer they are.
        sorted_by_y: Option<bool>,
        /// The picture of an image layer.
        image: Option<String>,
        /// Along which axes that repeats.
        repeats: (bool, bool),
        /// Whether it shows.
        visible: Option<bool>,
        /// From 0 to 1.
        opacity: Option<f32>,
        /// Multiplies its art.
        tint: Option<Color>,
        /// Shifts it in picture space.
        offset: Option<Vec2>,
        /// How fast it scrolls with the camera.
        parallax: Option<Vec2>,
        /// How it joins the layers below.
        blend: Option<Blend>,
        /// As for a sprite.
        material: Option<String>,
        /// Whether it stops walkers.
        collision: Option<bool>,
        /// For the game.
        class: Option<String>,
        /// For the game.
        properties: Properties,
    }
    like Posture = Posture::default() => {
        stance: Option<StanceKind>, height: Option<f32>, cuttable: Option<bool>, sway: Option<f32>,
    }
}

macro_rules! overwrite {
    ($thing:ident, $entry:ident: $($field:ident),+) => {
        $($entry.$field.iter().for_each(|value| $thing.$field.clone_from(value));)+
        $thing.properties.extend($entry.properties.clone());
        $thing.posture = $entry.bare().or($thing.posture);
    };
}

impl Resolver<'_> {
    pub fn add_tile(&mut self, entry: &TileEntry) -> Outcome<Tile> {
        let like = entry.like.as_ref().map(|(tileset, id)| self.kind_of_level(tileset, *id)).transpose()?;
        let mut kind = match like {
            Some(kind) if entry.image.is_empty() && entry.clip.is_none() => kind,
            like => {
                let (image, clip) = self.look(&entry.image, entry.clip.as_ref())?;
                let look = clip.map_or(Look::Image(image), Look::Clip);
                TileKind { look, ..like.unwrap_or(TileKind::new(look)) }
            }
        };
        overwrite!(kind, entry: offset, keeps_aspect, gid, class);
        kind.size = entry.size.or(kind.size);
        kind.material = self.material(entry.material.as_ref())?.or(kind.material);
        kind.collision = entry.collision.as_ref().map_or(Ok(kind.collision), |shapes| self.objects(shapes))?;
        let mut tile = self.scene.level_mut().add_tile(kind);
        tile = if entry.flip_x { tile.flipped_x() } else { tile };
        tile = if entry.flip_y { tile.flipped_y() } else { tile };
        Ok(if entry.transposed { tile.transposed() } else { tile })
    }

    fn kind_of_level(&self, name: &str, id: u32) -> Outcome<TileKind> {
        let level = self.scene.level();
        let tileset = level.tilesets.iter().find(|tileset| tileset.name == name).ok_or_else(|| {
            let advice = text::advice(name, level.tilesets.iter().map(|tileset| &*tileset.name));
            format!("the level has no tileset named `{name}`; {advice}")
        })?;
        let kind = tileset.tiles.get(&id).and_then(|&tile| level.kind(tile));
        Ok(kind.ok_or_else(|| format!("the tileset `{name}` has no tile {id}"))?.clone())
    }

    fn objects(&self, entries: &[ObjectEntry]) -> Outcome<Vec<Object>> {
        let object = |entry: &ObjectEntry| {
            let &ObjectEntry { stance, height, cuttable, sway, anchor, .. } = entry;
            let mut object =
                Object { posture: Posture { stance, height, cuttable, sway, water: None }, ..entry.bare() };
            if let Some(tile) = entry.tile.map_or(Ok(None), |letter| letters::meaning(letter, &self.assets.tiles))? {
                object.shape = Shape::Tile { tile, anchor };
                object.size = self.scene.level().kind(tile).map_or(Vec2::ZERO, |kind| self.scene.size_of(kind.look));
            }
            Ok(Object { size: entry.size.unwrap_or(object.size), ..object })
        };
        entries.iter().map(object).collect()
    }

    pub fn add_layer(&mut self, name: &str, entry: &LayerEntry) -> Outcome<()> {
        let mut layer = match entry {
            LayerEntry { image: Some(_), .. } => Layer::new(name, Content::Backdrop(None)),
            _ if !entry.objects.is_empty() => Layer::of_objects(name, Vec::new()),
            _ => Layer::of_tiles(name, TileMap::default()),
        };
        self.change_layer(&mut layer, entry)?;
        self.scene.level_mut().add_layer(layer);
        Ok(())
    }

    pub fn change_layers(&mut self, name: &str, entry: &LayerEntry) -> Outcome<()> {
        let stand_in = || Layer::new(name, Content::Backdrop(None));
        let named = self.scene.level_mut().layers_named(name)?;
        let mut taken: Vec<_> = named.map(|layer| std::mem::replace(layer, stand_in())).collect();
        let outcome = taken.iter_mut().try_for_each(|layer| self.change_layer(layer, entry));
        self.scene.level_mut().layers_named(name)?.zip(taken).for_each(|(place, layer)| *place = layer);
        outcome
    }

    fn change_layer(&mut self, layer: &mut Layer, entry: &LayerEntry) -> Outcome<()> {
        overwrite!(layer, entry: visible, opacity, tint, offset, parallax, blend, collision, class);
        layer.material = self.material(entry.material.as_ref())?.or(layer.material);
        let has_tiles = !entry.fills.is_empty() || !entry.rows.is_empty();
        match (&mut layer.content, has_tiles, &entry.objects[..], &entry.image) {
            (Content::Tiles(tiles), _, [], None) => {
                for &(first, size, letter) in &entry.fills {
                    tiles.fill(
                        first,
                        size.as_ivec2(),
                        letters::meaning(letter, &self.assets.tiles)?.unwrap_or_default(),
                    );
                }
                letters::read(&entry.rows, &self.assets.tiles, |cell, tile| tiles.set(entry.first_cell + cell, tile))?;
            }
            (Content::Objects { objects, sorted_by_y }, false, more, None) => {
                objects.extend(self.objects(more)?);
                *sorted_by_y = entry.sorted_by_y.unwrap_or(*sorted_by_y);
            }
            (Content::Backdrop(backdrop), false, [], Some(image)) => {
                let corner = backdrop.map_or(Vec2::ZERO, |old| old.corner);
                let repeats = BVec2::new(entry.repeats.0, entry.repeats.1);
                *backdrop = Some(Backdrop { image: self.image(image)?, corner, repeats });
            }
            (Content::Backdrop(_), false, [], None) => {}
            _ => return Err("a layer holds either tiles, or objects, or an image".into()),
        }
        Ok(())
    }
}
