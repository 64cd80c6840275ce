//! Turns the part of a layer that lies in an area into art, in the editor's order.

use glam::{Affine2, Vec2, Vec3, vec2};
use rustc_hash::FxHashMap;

use super::{
    Backdrop, Content, Layer, Object, Shape, StanceKind, Tile, TileKind, TileMap,
    mosaic::{Mosaics, Stone},
    situations::{Reliance, Situation},
    stances::Stand,
};
use crate::{Art, Color, Look, MaterialId, Rect, Role, Scene, Thing, rounding};

/// A layer's art within some area.
#[derive(Clone, Debug, Default)]
pub struct LayerArt {
    /// Each distinct piece of art.
    pub pieces: Vec<LayerPiece>,
    /// Where they go, from the first drawn to the last.
    pub placed: Vec<Placed>,
}

/// A piece of a layer's art, which may be placed many times.
#[derive(Clone, Copy, Debug)]
pub struct LayerPiece {
    /// What is drawn.
    pub art: Art,
    /// The material of its tile or layer.
    pub material: Option<MaterialId>,
    /// Its stance.
    pub stance: StanceKind,
    /// Whether that stance is a guess.
    pub is_guessed: bool,
    /// From where it is placed to its anchor: the ground point in picture space, and the height.
    to_anchor: Vec3,
    /// Its visible texels, relative to where it is placed.
    bounds: Rect,
}

impl LayerPiece {
    /// How high its anchor is above the ground.
    pub fn height(&self) -> f32 {
        self.to_anchor.z
    }
}

/// One use of a piece of art.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// The ground under its anchor in picture space (x, y), and the anchor's height (z).
    pub anchor: Vec3,
    /// Its index in [`LayerArt::pieces`].
    pub piece: usize,
    /// What it is.
    pub thing: Thing,
}

/// Editors put unscaled art on whole pixels, and round halves up.
fn to_pixel(point: Vec2) -> Vec2 {
    rounding::square_at(point + 0.5).as_vec2()
}

struct Layout<'a> {
    scene: &'a Scene,
    index: usize,
    layer: &'a Layer,
    area: Rect,
    art: LayerArt,
}

impl Scene {
    /// The art of a layer that shows in an area of picture space, before parallax, even if the layer is hidden.
    pub fn layer_art(&self, index: usize, area: Rect) -> LayerArt {
        let Some(layer) = self.level.layers.get(index) else { return LayerArt::default() };
        let mut layout = Layout { scene: self, index, layer, area, art: LayerArt::default() };
        match &layer.content {
            Content::Tiles(tiles) => layout.tiles(tiles),
            Content::Objects { objects, sorted_by_y } => layout.objects(objects, *sorted_by_y),
            Content::Backdrop(backdrop) => backdrop.iter().for_each(|backdrop| layout.backdrop(backdrop)),
        }
        layout.art
    }

    /// From a tile's texels to picture space around its cell's art corner.
    pub(crate) fn corner_from_texel(&self, tile: Tile, kind: &TileKind) -> Affine2 {
        let image_size = self.size_of(kind.look);
        kind.box_from_texel(tile, image_size, kind.size.unwrap_or(image_size), &self.level.grid)
    }
}

impl Layout<'_> {
    fn tiles(&mut self, tiles: &TileMap) {
        let (scene, grid) = (self.scene, &self.scene.level.grid);
        let [min, max] = grid.cells_around(self.area.moved(-self.layer.offset).grown(scene.survey().tile_reach));
        let reach = self.area.grown(scene.survey().tile_reach);
        let corner_of = |cell| to_pixel(grid.art_corner(cell) + self.layer.offset);
        let mut cells = Vec::new();
        tiles.within(min, max).for_each(|(cell, tile)| {
            cells.extend(Some((cell, tile, corner_of(cell))).filter(|it| reach.contains(it.2)));
        });
        cells.sort_by_key(|&(cell, ..)| grid.draw_key(cell));
        self.art.placed.reserve(cells.len());

        let (mosaics, mut situations) = (Mosaics { scene, survey: scene.survey() }, scene.survey().situations.lock());
        // A tile's piece, or else what decides which of its pieces a cell has.
        let mut by_tile = FxHashMap::<Tile, Result<usize, Reliance>>::default();
        let mut by_situation = FxHashMap::<(Tile, Situation), usize>::default();
        for (cell, tile, corner) in cells {
            let Some(kind) = scene.level.kind(tile) else { continue };
            let stone = Stone { layer: self.index, cell, tile };
            let mut define =
                |stand| self.define(kind.look, scene.corner_from_texel(tile, kind), Color::WHITE, kind.material, stand);
            let piece = by_tile.entry(tile).or_insert_with(|| {
                let (stand, reliance) = scene.stand_of_tile(stone, kind);
                reliance.map_or_else(|| Ok(define(stand)), Err)
            });
            let piece = piece.unwrap_or_else(|reliance| {
                let situation = situations.of(&mosaics, stone, reliance);
                *by_situation.entry((tile, situation)).or_insert_with(|| define(scene.stand_of_tile(stone, kind).0))
            });
            self.place(piece, corner, Thing::Tile { layer: self.index, cell });
        }
    }

    /// However it is turned and flipped.
    fn may_show(&self, object: &Object) -> bool {
        let (level, Shape::Tile { tile, anchor }) = (&self.scene.level, &object.shape) else { return false };
        let Some(kind) = level.kind(*tile) else { return false };
        // An offset grows with the object, and no image is smaller than a texel.
        let sizes = 2.0 + anchor.abs().max_element() + kind.offset.abs().max_element();
        let at = level.grid.projection().project(object.position.extend(0.0)) + self.layer.offset;
        self.area.grown(sizes * object.size.abs().element_sum() + 1.0).contains(at)
    }

    fn objects(&mut self, objects: &[Object], sorted_by_y: bool) {
        let (scene, level) = (self.scene, &self.scene.level);
        let mut drawn: Vec<_> = objects
            .iter()
            .enumerate()
            .filter(|(_, object)| self.may_show(object))
            .filter(|(_, object)| object.visible && object.sprite.is_none() && !object.is("decal"))
            .collect();
        if sorted_by_y {
            drawn.sort_by(|a, b| a.1.position.y.total_cmp(&b.1.position.y));
        }
        for (index, object) in drawn {
            let Shape::Tile { tile, anchor } = object.shape else { continue };
            let Some(kind) = level.kind(tile) else { continue };
            let image_size = scene.size_of(kind.look);
            let transform =
                object.picture_from_box(anchor) * kind.box_from_texel(tile, image_size, object.size, &level.grid);
            let mut at = level.grid.projection().project(object.position.extend(0.0)) + self.layer.offset;
            if !Rect::at(Vec2::ZERO, image_size).transformed(transform).moved(at).grown(1.0).overlaps(self.area) {
                continue;
            }
            if transform.matrix2.to_cols_array().iter().all(|&entry| entry == 0.0 || entry.abs() == 1.0) {
                at = to_pixel(at + transform.translation) - transform.translation;
            }
            let stand = scene.stand_of_object(self.index, object, kind, transform, anchor);
            let piece = self.define(kind.look, transform, Color::WHITE.faded(object.opacity), kind.material, stand);
            self.place(piece, at, Thing::Object { layer: self.index, index });
        }
    }

    fn backdrop(&mut self, backdrop: &Backdrop) {
        /// Zoomed out further than this many repeats, a backdrop ends.
        const MOST_REPEATS: f32 = 1024.0;
        let size = self.scene.size_of(backdrop.image.into()).max(Vec2::ONE);
        let corner = to_pixel(backdrop.corner + self.layer.offset);
        let first = Vec2::select(backdrop.repeats, ((self.area.min - corner) / size).floor(), Vec2::ZERO);
        let count = Vec2::select(backdrop.repeats, (self.area.size() / size).ceil() + 1.0, Vec2::ONE)
            .min(Vec2::splat(MOST_REPEATS));
        let stand = self.scene.stand_of_backdrop(self.index, size);
        let piece = self.define(backdrop.image.into(), Affine2::IDENTITY, Color::WHITE, None, stand);
        for y in 0..count.y as u32 {
            for x in 0..count.x as u32 {
                self.place(
                    piece,
                    corner + (first + vec2(x as f32, y as f32)) * size,
                    Thing::Backdrop { layer: self.index },
                );
            }
        }
    }

    fn define(
        &mut self,
        look: Look,
        transform: Affine2,
        tint: Color,
        material: Option<MaterialId>,
        stand: Stand,
    ) -> usize {
        let material = material.or(self.layer.material);
        let texels = match (look, material) {
            (Look::Image(image), None) => self.scene.image_or_checkerboard(image).outline().bounds(),
            _ => Rect::at(Vec2::ZERO, self.scene.size_of(look)).grown(material.map_or(0.0, |id| self.scene[id].margin)),
        };
        let art = Art {
            look,
            picture_from_texel: Affine2::from_translation(-stand.foot) * transform,
            tint: tint.tinted(self.layer.color()),
            form: stand.form(),
            reveals_up_to: stand.reveals_up_to,
            body: stand.body(),
            casts_shadow: true,
            is_never_dimmed: false,
            is_cuttable: stand.is_cuttable,
            role: stand.water.map_or(Role::Scenery(self.scene.ground.foliage.of(stand.sway)), Role::Bed),
        };
        self.art.pieces.push(LayerPiece {
            art,
            material,
            stance: stand.stance,
            is_guessed: stand.is_guessed,
            to_anchor: (stand.foot + vec2(0.0, stand.lift())).extend(stand.lift()),
            bounds: texels.transformed(transform),
        });
        self.art.pieces.len() - 1
    }

    fn place(&mut self, piece: usize, at: Vec2, thing: Thing) {
        let LayerPiece { bounds, to_anchor, .. } = self.art.pieces[piece];
        if !bounds.is_empty() && bounds.moved(at).overlaps(self.area) {
            self.art.placed.push(Placed { anchor: at.extend(0.0) + to_anchor, piece, thing });
        }
    }
}
