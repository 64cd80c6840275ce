use std::{collections::BTreeSet, io::Cursor, path::Path};

use image::{ImageEncoder, ImageReader, codecs::png};
use overlight_scene::{Green, Image, ImageId, Map, Scene};

use crate::{LoadError, Source, source};

/// Decodes a PNG, JPEG, GIF, BMP or WebP image of up to 512 MiB. `name` is for the error.
pub fn decode_image(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Image, LoadError> {
    let decode = || -> Result<Image, Box<dyn std::error::Error>> {
        let decoded = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.decode()?.into_rgba8();
        Ok(Image::from_rgba(decoded.width(), decoded.height(), decoded.into_raw())?)
    };
    decode().map_err(|error| {
        LoadError::new(name.as_ref(), format!("it is not a whole PNG, JPEG, GIF, BMP or WebP image ({error})"))
    })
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

/// Gives an image the maps that are named like its file. Returns a remark for each that is not used.
pub(crate) fn find_maps(
    scene: &mut Scene,
    image: ImageId,
    source: &dyn Source,
    path: &Path,
) -> Result<Vec<String>, LoadError> {
    const NORMAL: Map = Map::Normal(Green::Detect);
    let suffixes = [("_n", NORMAL), ("_normal", NORMAL), ("_specular", Map::Specular), ("_emissive", Map::Emissive)];
    let (stem, mut remarks) = (path.file_stem().unwrap_or_default().to_string_lossy(), Vec::new());
    let endings: BTreeSet<_> = ["png".into(), path.extension().unwrap_or_default().to_string_lossy()].into();
    for (suffix, kind) in suffixes {
        let mut paths = endings.iter().map(|ending| path.with_file_name(format!("{stem}{suffix}.{ending}")));
        let Some((bytes, path)) = paths.find_map(|path| Some((source.read(&path).ok()?, path))) else { continue };
        let map = decode_image(&path, &bytes)?;
        // `hero_n.png` may as well be the hero facing north.
        if suffix == "_n" && !map.looks_like_normals() {
            remarks.push(format!("{} does not look like a normal map, so it is not used as one", path.display()));
        } else if let Err(cause) = scene.set_map(image, kind, map) {
            remarks.push(format!("{} is not used: {cause}", path.display()));
        }
    }
    Ok(remarks)
}
