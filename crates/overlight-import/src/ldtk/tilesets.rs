//! Rectangles of tilesets.

use glam::UVec2;
use overlight_scene::{Image, ImageId, level::Properties};
use rustc_hash::FxHashMap;

use super::{Loader, model::TileRect};
use crate::{images::Art, normal_maps::NormalMaps, source};

const MOST_COPIED_TEXELS: u64 = 1 << 25;

#[derive(Default)]
pub struct Tilesets {
    /// None for one with no file.
    sheets: FxHashMap<i64, Option<ImageId>>,
    regions: FxHashMap<TileRect, Option<ImageId>>,
    pub kinds: FxHashMap<super::tiles::Look, overlight_scene::level::Tile>,
    normal_maps: NormalMaps,
    pub files: FxHashMap<String, ImageId>,
}

impl Loader<'_> {
    pub fn image_file(&mut self, reference: &str) -> Result<ImageId, String> {
        if let Some(&known) = self.tilesets.files.get(reference) {
            return Ok(known);
        }
        let (art, notes) = Art::read(self.source, &source::resolve(self.path, reference))
            .map_err(|error| format!("cannot use {error}"))?;
        self.notes.extend(notes);
        let image = art.install(&mut self.scene, None).map_err(|error| error.to_string())?;
        Ok(*self.tilesets.files.entry(reference.into()).or_insert(image))
    }

    fn sheet(&mut self, uid: i64) -> Result<Option<ImageId>, String> {
        if let Some(&known) = self.tilesets.sheets.get(&uid) {
            return Ok(known);
        }
        let tileset =
            self.defs.tilesets.iter().find(|tileset| tileset.uid == uid).ok_or(format!("there is no tileset {uid}"))?;
        let sheet = tileset.rel_path.as_ref().map(|reference| self.image_file(reference)).transpose()?;
        if sheet.is_none() {
            self.note(format!("the tileset `{}` has no file, so what it shows is left out", tileset.identifier));
        }
        Ok(*self.tilesets.sheets.entry(uid).or_insert(sheet))
    }

    /// As much of it as its image has.
    pub fn region(&mut self, rect: TileRect) -> Result<Option<ImageId>, String> {
        if let Some(&known) = self.tilesets.regions.get(&rect) {
            return Ok(known);
        }
        let Some(sheet) = self.sheet(rect.tileset_uid)? else { return Ok(None) };
        let room = self.scene.size_of(sheet.into()).as_uvec2().saturating_sub(UVec2::new(rect.x, rect.y));
        let size = room.min(UVec2::new(rect.w, rect.h));
        let region = self.scene.region(sheet, rect.x, rect.y, size.x, size.y).ok().filter(|_| size.min_element() > 0);
        if region.is_none() {
            self.note("some tiles lie outside their tileset's image, so they are left out");
        }
        Ok(*self.tilesets.regions.entry(rect).or_insert(region))
    }

    /// Gives a rectangle the normal map that some properties name.
    pub fn normal_map(&mut self, rect: TileRect, properties: &Properties) -> Result<(), String> {
        let Some(image) = self.region(rect)? else { return Ok(()) };
        let sheet = self.sheet(rect.tileset_uid)?;
        self.tilesets
            .normal_maps
            .apply(&mut self.scene, (self.source, self.path), properties, &[image.into()], |_| sheet)
    }

    /// Adds an image that is made of another's texels. `texel` is given that one, and where in the new one it is.
    pub fn copy(
        &mut self,
        image: ImageId,
        size: UVec2,
        texel: impl Fn(&Image, UVec2) -> overlight_scene::Color,
    ) -> Result<ImageId, String> {
        let areas = [size, self.scene.size_of(image.into()).as_uvec2()]
            .map(|size| size.max(UVec2::ONE).as_u64vec2().element_product());
        self.copied_texels = self.copied_texels.saturating_add(areas[0].max(areas[1]));
        if self.copied_texels > MOST_COPIED_TEXELS {
            return Err(format!("with it, the art that repeats or fades has over {MOST_COPIED_TEXELS} texels"));
        }
        let from = self.scene.image_or_checkerboard(image).to_image();
        Ok(self.scene.add(Image::from_fn(size.x, size.y, |x, y| texel(&from, UVec2::new(x, y)))))
    }
}
