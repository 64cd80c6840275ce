use std::{io::Cursor, path::Path};

use image::{ImageEncoder, ImageReader, codecs::png};
use overlight_scene::Image;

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
