//! Writes pictures so that a failure leaves no half-written file.

use std::{
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use overlight::Image;

pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    let mut file = BufWriter::new(AtomicWriteFile::open(path).with_context(cannot_write)?);
    fill(&mut file).with_context(cannot_write)?;
    file.into_inner().map_err(|error| error.into_error()).and_then(AtomicWriteFile::commit).with_context(cannot_write)
}

pub fn write_png(path: &Path, picture: &Image) -> anyhow::Result<()> {
    write(path, |file| Ok(overlight::encode_png(picture, file)?))
}
