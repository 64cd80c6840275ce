//! Tilesets, and the numbering of their tiles.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, uvec2, vec2};
use overlight_scene::{
    Clip, Color, Image, ImageId,
    level::{GridShape, Tile, TileKind, Tileset},
};

use super::{Loader, data, element::Element, properties};
use crate::{LoadError, decode_image, images::Art};

const MOST_TILES: u64 = 1 << 20;

/// Which of the level's tilesets starts at which gid, in a map or a template.
#[derive(Clone, Default)]
pub struct Numbering(BTreeMap<u32, usize>);

const ALIGNMENTS: [(&str, Option<Vec2>); 10] = [
    ("unspecified", None),
    ("topleft", Some(vec2(0.0, 0.0))),
    ("top", Some(vec2(0.5, 0.0))),
    ("topright", Some(vec2(1.0, 0.0))),
    ("left", Some(vec2(0.0, 0.5))),
    ("center", Some(vec2(0.5, 0.5))),
    ("right", Some(vec2(1.0, 0.5))),
    ("bottomleft", Some(vec2(0.0, 1.0))),
    ("bottom", Some(vec2(0.5, 1.0))),
    ("bottomright", Some(vec2(1.0, 1.0))),
];

impl Loader<'_> {
    /// Loads the tilesets that a map or a template lists.
    pub fn numbering(&mut self, owner: &Element) -> Result<Numbering, LoadError> {
        let mut numbering = Numbering::default();
        for reference in owner.all("tileset") {
            let first_gid = reference.whole("firstgid")?.unwrap_or(1);
            let shown_gid = if owner.name == "map" { first_gid } else { 0 };
            let index = match reference.path("source") {
                None => self.tileset(reference, shown_gid)?,
                Some(path) => match self.tileset_files.get(&path) {
                    Some(&index) => index,
                    None => {
                        let file =
                            Element::read(self.source, &path, "tileset").map_err(|error| reference.blame(error))?;
                        let index = self.tileset(&file, shown_gid)?;
                        *self.tileset_files.entry(path).or_insert(index)
                    }
                },
            };
            numbering.0.insert(first_gid, index);
        }
        Ok(numbering)
    }

    /// The tile that a gid means, with the anchor that its tileset gives to objects.
    pub fn tile(&mut self, numbering: &Numbering, gid: u32, user: &Element) -> Result<(Tile, Vec2), LoadError> {
        let number = gid & !Tile::TILED_FLAGS;
        if number == 0 {
            return Ok((Tile::EMPTY, Vec2::Y));
        }
        let no_tileset = || user.fault(format!("it uses the gid {number}, which belongs to no tileset"));
        let (first_gid, &index) = numbering.0.range(..=number).next_back().ok_or_else(no_tileset)?;
        let tileset = &self.scene.level().tilesets[index];
        let tile = tileset.tiles.get(&(number - first_gid)).map(|tile| tile.with_flags_of(gid));
        if tile.is_none() {
            let missing = format!(
                "the tileset `{}` has no picture for some of the gids in use, so they are left out",
                tileset.name
            );
            self.note(user, missing);
        }
        Ok((tile.unwrap_or(Tile::EMPTY), self.object_anchors[index]))
    }

    fn tileset(&mut self, element: &Element, first_gid: u32) -> Result<usize, LoadError> {
        let mut images = self.sheet_images(element)?;
        let described: BTreeMap<u32, _> =
            element.all("tile").map(|tile| Ok((tile.required("id")?, tile))).collect::<Result<_, LoadError>>()?;
        for (&id, tile) in &described {
            if let Some(image) = self.own_image(tile)? {
                images.insert(id, image);
            }
        }

        let grid = self.scene.level().grid;
        let offset = element.child("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.pair("x", "y", 0.0))?;
        let fills_cell = element.choice("tilerendersize", &[("tile", false), ("grid", true)])?.unwrap_or(false);
        let keeps_aspect =
            element.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?.unwrap_or(false);
        let mut tileset =
            Tileset { name: element.string("name"), tiles: BTreeMap::new(), properties: properties::of(element)? };
        self.normal_map(element, &tileset.properties, &images.values().map(|&image| image.into()).collect::<Vec<_>>())?;
        let mut kinds = Vec::with_capacity(images.len());
        for (&id, &image) in &images {
            let size = if fills_cell { grid.cell_size.as_vec2() } else { self.scene.size_of(image.into()) };
            let gid = if first_gid == 0 { 0 } else { first_gid.saturating_add(id) };
            let mut kind = TileKind { offset, size: Some(size), keeps_aspect, gid, ..TileKind::new(image) };
            if let Some(tile) = described.get(&id) {
                self.describe(&mut kind, tile, &images)?;
            }
            kinds.push((id, kind));
        }

        let default_anchor = vec2(if grid.shape == GridShape::Isometric { 0.5 } else { 0.0 }, 1.0);
        self.object_anchors.push(element.choice("objectalignment", &ALIGNMENTS)?.flatten().unwrap_or(default_anchor));
        let level = self.scene.level_mut();
        tileset.tiles = kinds.into_iter().map(|(id, kind)| (id, level.add_tile(kind))).collect();
        level.tilesets.push(tileset);
        Ok(level.tilesets.len() - 1)
    }

    fn describe(
        &mut self,
        kind: &mut TileKind,
        tile: &Element,
        images: &BTreeMap<u32, ImageId>,
    ) -> Result<(), LoadError> {
        (kind.class, kind.properties) = (tile.class(), properties::of(tile)?);
        kind.posture = properties::posture(&mut self.scene, tile, &kind.properties)?;
        self.normal_map(tile, &kind.properties, &[kind.look])?;
        // A collision shape that is itself a tile would be numbered by the map, which a tileset does not know.
        for shape in
            tile.all("objectgroup").flat_map(|group| group.all("object")).filter(|shape| shape.get("gid").is_none())
        {
            kind.collision.push(self.object(&Numbering::default(), shape)?);
        }
        let mut frames = Vec::new();
        for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
            let (id, milliseconds) = (frame.required::<u32>("tileid")?, frame.required::<u32>("duration")?);
            match images.get(&id) {
                Some(&image) => frames.push((image, f64::from(milliseconds) / 1000.0)),
                None => self.note(frame, "an animation shows a tile that its tileset lacks, so that frame is left out"),
            }
        }
        if !frames.is_empty() {
            kind.look = self.scene.add(Clip::timed(frames)).into();
        }
        Ok(())
    }

    /// The image decides how many tiles there are: old files do not say, and others are out of date.
    fn sheet_images(&mut self, tileset: &Element) -> Result<BTreeMap<u32, ImageId>, LoadError> {
        let Some(sheet) = self.image(tileset)? else { return Ok(BTreeMap::new()) };
        let size = uvec2(tileset.required("tilewidth")?, tileset.required("tileheight")?);
        if size.min_element() == 0 {
            return Err(tileset.fault("`tilewidth` and `tileheight` must be at least 1"));
        }
        let [margin, spacing] =
            [tileset.whole("margin")?, tileset.whole("spacing")?].map(|gap| UVec2::splat(gap.unwrap_or(0)));
        let step = size.saturating_add(spacing);
        let counts = self.scene.size_of(sheet.into()).as_uvec2().saturating_sub(margin).saturating_add(spacing) / step;
        if counts.as_u64vec2().element_product() > MOST_TILES {
            return Err(
                tileset.fault(format!("it has {} by {} tiles, over the limit of {MOST_TILES}", counts.x, counts.y))
            );
        }
        let cut = |id: u32| {
            let corner = margin + uvec2(id % counts.x, id / counts.x) * step;
            let image =
                self.scene.region(sheet, corner.x, corner.y, size.x, size.y).map_err(|cause| tileset.fault(cause))?;
            self.sheets.insert(image, sheet);
            Ok((id, image))
        };
        (0..counts.x * counts.y).map(cut).collect()
    }

    /// In a collection, a tile is an image or a rectangle of one.
    fn own_image(&mut self, tile: &Element) -> Result<Option<ImageId>, LoadError> {
        let Some(image) = self.image(tile)? else { return Ok(None) };
        let (Some(width), Some(height)) = (tile.whole("width")?, tile.whole("height")?) else { return Ok(Some(image)) };
        let (x, y) = (tile.whole("x")?.unwrap_or(0), tile.whole("y")?.unwrap_or(0));
        self.scene.region(image, x, y, width, height).map(Some).map_err(|cause| tile.fault(cause))
    }

    /// The image of a tileset, a tile or an image layer. Each file is decoded once.
    pub fn image(&mut self, owner: &Element) -> Result<Option<ImageId>, LoadError> {
        let Some(element) = owner.child("image") else { return Ok(None) };
        let key = element.color("trans")?;
        let keyed = |mut image: Image| {
            image.texels_mut().iter_mut().filter(|texel| Some(**texel) == key).for_each(|texel| *texel = Color::CLEAR);
            image
        };
        if let Some(path) = element.path("source") {
            if let Some(&known) = self.image_files.get(&(path.clone(), key)) {
                return Ok(Some(known));
            }
            let (art, remarks) = Art::read(self.source, &path).map_err(|error| element.blame(error))?;
            remarks.into_iter().for_each(|remark| self.note(element, remark));
            let image = Art { color: keyed(art.color), ..art }
                .install(&mut self.scene, None)
                .map_err(|cause| element.error(cause))?;
            return Ok(Some(*self.image_files.entry((path, key)).or_insert(image)));
        }
        let Some(embedded) = element.child("data") else { return Ok(None) };
        let bytes = data::unpack(&embedded.text, None, u64::MAX)
            .map_err(|cause| embedded.error(format!("the image is damaged: {cause}")))?;
        let image = decode_image("the embedded image", &bytes).map_err(|error| embedded.blame(error))?;
        Ok(Some(self.scene.add(keyed(image))))
    }
}
