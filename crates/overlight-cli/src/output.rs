//! Writes pictures so that a failure leaves no half-written file.

use std::{
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use image::codecs::gif::{GifEncoder, Repeat};
use overlight::{Image, Scene};

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let mut file = BufWriter::new(AtomicWriteFile::open(path).with_context(cannot_write)?);
    fill(&mut file).with_context(cannot_write)?;
    file.into_inner().map_err(|error| error.into_error()).and_then(AtomicWriteFile::commit).with_context(cannot_write)
}

pub fn write_png(path: &Path, picture: &Image) -> anyhow::Result<()> {
    write(path, |file| Ok(overlight::encode_png(picture, file)?))
}

/// Draws a frame for each of `frames`, and runs the scene's clock between them.
pub fn write_gif(
    path: &Path,
    mut scene: Scene,
    frames: impl Iterator,
    mut draw: impl FnMut(&Scene) -> anyhow::Result<Image>,
) -> anyhow::Result<()> {
    const FRAME_MS: u32 = 40;
    write(path, |out| {
        let mut gif = GifEncoder::new_with_speed(out, 10);
        gif.set_repeat(Repeat::Infinite)?;
        for _ in frames {
            let picture = draw(&scene)?;
            let texels = image::RgbaImage::from_raw(picture.size().x, picture.size().y, picture.bytes().into());
            let delay = image::Delay::from_numer_denom_ms(FRAME_MS, 1);
            gif.encode_frame(image::Frame::from_parts(texels.context("a frame is cut short")?, 0, 0, delay))?;
            scene.advance(f64::from(FRAME_MS) / 1000.0);
        }
        Ok(())
    })
}
