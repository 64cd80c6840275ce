//! Images, with the maps that belong to them.

use std::{collections::BTreeSet, io::Cursor, path::Path};

use glam::{UVec2, Vec2};
use image::{ImageDecoder, ImageEncoder, ImageReader, codecs::png};
use overlight_scene::{Green, Image, ImageId, Map, Scene, SceneError};

use crate::{LoadError, Source, aseprite, sheet, source};

/// In one image, or in all the frames of one file.
pub(crate) const MOST_TEXELS: u64 = 1 << 27;

pub(crate) fn check_size(size: UVec2, count: u64) -> Result<(), String> {
    let frames = if count > 1 { format!("{count} frames of ") } else { String::new() };
    match size.max(UVec2::ONE).as_u64vec2().element_product().saturating_mul(count) {
        ..=MOST_TEXELS => Ok(()),
        _ => Err(format!("it has {frames}{}x{} texels, over the limit of {MOST_TEXELS} in all", size.x, size.y)),
    }
}

/// Decodes a PNG, JPEG, GIF, BMP or WebP image, or the first frame of an Aseprite file. `name` is for the error.
pub fn decode_image(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Image, LoadError> {
    let name = name.as_ref();
    if aseprite::is_aseprite(name, bytes) {
        return Ok(aseprite::first_frame(name, bytes)?.0.color);
    }
    let broken = |error: &dyn std::error::Error| {
        LoadError::new(name, format!("it is not a whole PNG, JPEG, GIF, BMP, WebP or Aseprite image ({error})"))
    };
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| broken(&error))?;
    let decoder = reader.into_decoder().map_err(|error| broken(&error))?;
    check_size(decoder.dimensions().into(), 1).map_err(|cause| LoadError::new(name, cause))?;
    let decoded = image::DynamicImage::from_decoder(decoder).map_err(|error| broken(&error))?.into_rgba8();
    Image::from_rgba(decoded.width(), decoded.height(), decoded.into_raw()).map_err(|error| broken(&error))
}

/// Writes an image as a PNG.
pub fn encode_png(image: &Image, out: impl std::io::Write) -> std::io::Result<()> {
    let encoder = png::PngEncoder::new_with_quality(out, png::CompressionType::Fast, png::FilterType::Adaptive);
    encoder
        .write_image(image.bytes(), image.size().x, image.size().y, image::ExtendedColorType::Rgba8)
        .map_err(std::io::Error::other)
}

pub(crate) fn read(source: &dyn Source, path: &Path) -> Result<Image, LoadError> {
    decode_image(path, &source::read(source, path)?)
}

/// An image and all that goes with it, before it is in a scene.
#[derive(Clone)]
pub(crate) struct Art {
    pub color: Image,
    /// Each of the colour's size.
    pub maps: Vec<(Map, Image)>,
    /// In texels.
    pub pivot: Option<Vec2>,
    pub points: Vec<(String, Vec2)>,
}

impl Art {
    pub fn plain(color: Image) -> Self {
        Self { color, maps: Vec::new(), pivot: None, points: Vec::new() }
    }

    /// Of an image file, or of the first frame of a sheet. Also returns what is left out.
    pub fn read(source: &dyn Source, path: &Path) -> Result<(Self, Vec<String>), LoadError> {
        if source::ending(path) == "json" {
            let mut cut = sheet::Cut::read(source, path)?;
            return Ok((cut.frames.swap_remove(0).art, cut.notes));
        }
        Self::decode(source, path, &source::read(source, path)?)
    }

    pub fn decode(source: &dyn Source, path: &Path, bytes: &[u8]) -> Result<(Self, Vec<String>), LoadError> {
        let (mut art, mut notes) = match aseprite::is_aseprite(path, bytes) {
            true => aseprite::first_frame(path, bytes)?,
            false => (Self::plain(decode_image(path, bytes)?), Vec::new()),
        };
        notes.extend(art.find_maps(source, path)?);
        Ok((art, notes))
    }

    /// Takes the maps that are named like its file. Returns a remark for each that is not used.
    fn find_maps(&mut self, source: &dyn Source, path: &Path) -> Result<Vec<String>, LoadError> {
        const NORMAL: Map = Map::Normal(Green::Detect);
        let suffixes =
            [("_n", NORMAL), ("_normal", NORMAL), ("_specular", Map::Specular), ("_emissive", Map::Emissive)];
        let (stem, mut remarks) = (path.file_stem().unwrap_or_default().to_string_lossy(), Vec::new());
        let endings: BTreeSet<_> = ["png".into(), path.extension().unwrap_or_default().to_string_lossy()].into();
        for (suffix, kind) in suffixes {
            let mut paths = endings.iter().map(|ending| path.with_file_name(format!("{stem}{suffix}.{ending}")));
            let Some((bytes, path)) = paths.find_map(|path| Some((source.read(&path).ok()?, path))) else { continue };
            let map = decode_image(&path, &bytes)?;
            // `hero_n.png` may as well be the hero facing north.
            if suffix == "_n" && !map.looks_like_normals() {
                remarks.push(format!("{} does not look like a normal map, so it is not used as one", path.display()));
            } else if map.size() != self.color.size() {
                let cause = SceneError::WrongMapSize { map: map.size(), image: self.color.size() };
                remarks.push(format!("{} is not used: {cause}", path.display()));
            } else {
                self.maps.push((kind, map));
            }
        }
        Ok(remarks)
    }

    /// With the same done to it and to each of its maps.
    pub fn cut(&self, cut: impl Fn(&Image) -> Image) -> Self {
        Self { maps: self.maps.iter().map(|(kind, map)| (*kind, cut(map))).collect(), ..Self::plain(cut(&self.color)) }
    }

    /// Adds it to a scene, or puts it in the place of an image that is there.
    pub fn install(self, scene: &mut Scene, old: Option<ImageId>) -> Result<ImageId, SceneError> {
        let id = match old.filter(|&old| scene.image(old).is_some()) {
            Some(old) => scene.replace_image(old, self.color).map(|()| old)?,
            None => scene.add(self.color),
        };
        self.maps.into_iter().try_for_each(|(kind, map)| scene.set_map(id, kind, map))?;
        self.points.iter().try_for_each(|(name, texel)| scene.set_point(id, name, *texel))?;
        self.pivot.map_or(Ok(()), |texel| scene.set_pivot(id, texel)).map(|()| id)
    }
}
