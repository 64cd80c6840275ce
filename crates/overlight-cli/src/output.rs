//! Writes pictures so that a failure leaves no half-written file.

use std::{
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use overlight::{Color, Image, Scene};

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let mut file = BufWriter::new(AtomicWriteFile::open(path).with_context(cannot_write)?);
    fill(&mut file).with_context(cannot_write)?;
    file.into_inner().map_err(|error| error.into_error()).and_then(AtomicWriteFile::commit).with_context(cannot_write)
}

pub fn write_png(path: &Path, picture: &Image) -> anyhow::Result<()> {
    write(path, |file| Ok(overlight::encode_png(picture, file)?))
}

/// How an animation is written.
#[derive(Clone, Copy)]
pub struct Film {
    /// A multiple of 10.
    pub frame_ms: u16,
    /// A pixel that has changed by no more than this in each channel is not written again.
    pub tolerance: u8,
}

impl Film {
    pub fn seconds(self) -> f64 {
        f64::from(self.frame_ms) / 1000.0
    }
}

/// Draws a frame for each of `frames`, and runs the scene's clock between them.
pub fn write_gif(
    path: &Path,
    mut scene: Scene,
    frames: impl Iterator,
    mut draw: impl FnMut(&Scene) -> anyhow::Result<Image>,
) -> anyhow::Result<()> {
    const FILM: Film = Film { frame_ms: 40, tolerance: 0 };
    write_film(path, FILM, frames.map(|_| draw(&scene).inspect(|_| scene.advance(FILM.seconds()))))
}

/// Writes pictures of one size as a GIF. Between opaque ones it holds only what has changed.
pub fn write_film(
    path: &Path,
    film: Film,
    pictures: impl Iterator<Item = anyhow::Result<Image>>,
) -> anyhow::Result<()> {
    let is_opaque = |picture: &Image| picture.texels().iter().all(|texel| texel.a > 0);
    let mut pictures = pictures.peekable();
    let size = pictures.peek().and_then(|first| Some(first.as_ref().ok()?.size())).unwrap_or_default();
    write(path, |out| {
        let [width, height] = [size.x, size.y].map(|side| u16::try_from(side).context("it is too large for a GIF"));
        let (width, height, mut shown) = (width?, height?, None::<Image>);
        let mut gif = gif::Encoder::new(out, width, height, &[])?;
        gif.set_repeat(gif::Repeat::Infinite)?;
        while let Some(mut picture) = pictures.next().transpose()? {
            let is_alike = |new: &Color, old: &Color| {
                new.to_array().into_iter().zip(old.to_array()).all(|(new, old)| new.abs_diff(old) <= film.tolerance)
            };
            // After a cut, the few pixels that happen to be alike would leave a ghost.
            let is_same_shot = |old: &Image| {
                let pairs = picture.texels().iter().zip(old.texels());
                3 * pairs.filter(|(new, old)| is_alike(new, old)).count() > old.texels().len()
            };
            let mut whole =
                shown.take().filter(is_same_shot).unwrap_or_else(|| Image::filled(size.x, size.y, Color::CLEAR));
            for (new, old) in picture.texels_mut().iter_mut().zip(whole.texels_mut()) {
                if is_alike(new, old) { *new = Color::CLEAR } else { *old = *new }
            }
            // A hole in the next picture would show this one.
            let stays = pictures.peek().is_some_and(|next| next.as_ref().is_ok_and(is_opaque));
            let mut frame = gif::Frame::from_rgba_speed(width, height, &mut picture.bytes().to_vec(), 10);
            frame.dispose = if stays { gif::DisposalMethod::Keep } else { gif::DisposalMethod::Background };
            frame.delay = film.frame_ms / 10;
            gif.write_frame(&frame)?;
            shown = stays.then_some(whole);
        }
        Ok(())
    })
}
