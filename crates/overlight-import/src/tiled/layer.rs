//! Layers and their groups.

use glam::{BVec2, IVec2, UVec2, Vec2, ivec2, uvec2};
use overlight_scene::{
    Blend, Color, Image, ImageId,
    level::{Backdrop, Content, Group, Layer, Tile, TileMap},
};

use super::{Loader, data, element::Element, properties, tileset::Numbering};
use crate::{LoadError, conventions};

/// In all layers together.
pub const MOST_CELLS: u64 = 1 << 26;
/// No cell or chunk lies further than this from the origin.
pub const FARTHEST_CELL: i32 = 1 << 24;

impl Loader<'_> {
    /// Adds the layers in a map or a group. `around` holds what the groups around them contribute.
    pub fn layers(&mut self, numbering: &Numbering, parent: &Element, around: &Layer) -> Result<(), LoadError> {
        for element in &parent.children {
            if element.name == "unknown layer" {
                self.note(element, "a layer of an unknown type is left out");
            }
            if !matches!(element.name.as_str(), "layer" | "objectgroup" | "imagelayer" | "group") {
                continue;
            }
            let mut layer = self.settings(element, around)?;
            layer.content = match element.name.as_str() {
                "layer" => Content::Tiles(self.tiles(numbering, element)?),
                "objectgroup" => self.objects(numbering, element, &layer)?,
                "imagelayer" => Content::Backdrop(self.backdrop(element)?),
                _ => {
                    layer.groups.push(Group {
                        name: layer.name.clone(),
                        class: layer.class.clone(),
                        properties: layer.properties.clone(),
                    });
                    self.layers(numbering, element, &layer)?;
                    continue;
                }
            };
            self.normal_map_of_layer(element, &layer)?;
            self.scene.level_mut().add_layer(layer);
        }
        Ok(())
    }

    fn settings(&mut self, element: &Element, around: &Layer) -> Result<Layer, LoadError> {
        let plain = Layer::new(&element.string("name"), Content::Backdrop(None));
        let properties = properties::of(element)?;
        // Old files place an image layer by x and y.
        let is_old_image = element.name == "imagelayer" && element.get("offsetx").or(element.get("offsety")).is_none();
        let offset =
            if is_old_image { element.pair("x", "y", 0.0)? } else { element.pair("offsetx", "offsety", 0.0)? };
        let blend = match element.get("mode") {
            None | Some("normal") => around.blend,
            Some("add") => Blend::Additive,
            Some("multiply") => Blend::Multiply,
            Some("screen") => Blend::Screen,
            Some(other) => {
                self.note(element, format!("the blend mode `{other}` is drawn as `normal`"));
                around.blend
            }
        };
        let tint = match element.get("tintcolor") {
            Some(text) if !text.starts_with('#') => {
                self.note(element, format!("the tint `{text}` has no `#`, so it is ignored, as it is in Tiled"));
                None
            }
            _ => element.color("tintcolor")?,
        };
        Ok(Layer {
            visible: around.visible && element.flag("visible")?.unwrap_or(true),
            opacity: around.opacity * element.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
            tint: around.tint.tinted(tint.unwrap_or(Color::WHITE)),
            offset: around.offset + offset,
            parallax: around.parallax * element.pair("parallaxx", "parallaxy", 1.0)?,
            posture: properties::posture(&mut self.scene, element, &properties)?.or(around.posture),
            collision: around.collision || plain.collision || element.class().eq_ignore_ascii_case("collision"),
            groups: around.groups.clone(),
            class: element.class(),
            blend,
            properties,
            ..plain
        })
    }

    fn tiles(&mut self, numbering: &Numbering, layer: &Element) -> Result<TileMap, LoadError> {
        let mut tiles = TileMap::default();
        let Some(data) = layer.child("data") else { return Ok(tiles) };
        let mut blocks: Vec<_> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
        if !data.text.trim().is_empty() || data.child("tile").is_some() {
            blocks.push((layer, data));
        }
        for (frame, holder) in blocks {
            let corner = ivec2(frame.whole("x")?.unwrap_or(0), frame.whole("y")?.unwrap_or(0));
            let size = uvec2(frame.required("width")?, frame.required("height")?);
            self.cells = self.cells.saturating_add(size.as_u64vec2().element_product());
            if self.cells > MOST_CELLS {
                return Err(
                    layer.fault(format!("with it the map has {} cells, over the limit of {MOST_CELLS}", self.cells))
                );
            }
            if corner != corner.clamp(IVec2::splat(-FARTHEST_CELL), IVec2::splat(FARTHEST_CELL)) {
                return Err(frame.fault(format!("it lies over {FARTHEST_CELL} cells from the origin")));
            }
            let gids = data::gids(data, holder, size.as_usizevec2().element_product())?;
            let mut last = (0, Tile::EMPTY);
            for (index, gid) in (0..).zip(gids).filter(|&(_, gid)| gid != 0) {
                if gid != last.0 {
                    last = (gid, self.tile(numbering, gid, layer)?.0);
                }
                tiles.set(corner + uvec2(index % size.x, index / size.x).as_ivec2(), last.1);
            }
        }
        Ok(tiles)
    }

    fn objects(&mut self, numbering: &Numbering, group: &Element, layer: &Layer) -> Result<Content, LoadError> {
        let mut objects = Vec::new();
        for element in group.all("object") {
            let mut object = self.object(numbering, element)?;
            conventions::apply(&mut self.scene, layer, &mut object, (self.source, &element.file), &mut self.effects)
                .map_err(|cause| element.fault(cause))?;
            objects.push(object);
        }
        Ok(Content::Objects {
            objects,
            sorted_by_y: group.choice("draworder", &[("topdown", true), ("index", false)])?.unwrap_or(true),
        })
    }

    fn backdrop(&mut self, layer: &Element) -> Result<Option<Backdrop>, LoadError> {
        let repeats = BVec2::new(layer.flag("repeatx")?.unwrap_or(false), layer.flag("repeaty")?.unwrap_or(false));
        let Some(image) = self.image(layer)? else { return Ok(None) };
        Ok(Some(Backdrop { image: self.widened(image, repeats), corner: self.screen_origin, repeats }))
    }

    /// A tiny pattern repeated in advance, so that it does not take a quad for every few pixels.
    fn widened(&mut self, image: ImageId, repeats: BVec2) -> ImageId {
        const WIDE_ENOUGH: f32 = 128.0;
        let size = self.scene.size_of(image.into());
        let copies = Vec2::select(repeats, (WIDE_ENOUGH / size.max(Vec2::ONE)).ceil(), Vec2::ONE).as_uvec2();
        let region = self.scene.image_or_checkerboard(image);
        if copies == UVec2::ONE || region.relief().is_some() || region.glow().is_some() {
            return image;
        }
        let rows: Vec<_> = region.rows().collect();
        let wide = size.as_uvec2() * copies;
        let widened =
            Image::from_fn(wide.x, wide.y, |x, y| rows[y as usize % rows.len()][(x % size.x as u32) as usize]);
        self.scene.add(widened)
    }
}
