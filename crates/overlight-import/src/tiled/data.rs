//! Decodes a tile layer's gids.

use std::{error::Error, io::Read};

use base64::Engine;

use super::element::Element;
use crate::LoadError;

/// The `count` gids of `holder`, which is a layer's `data` or one of its chunks.
pub fn gids(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>, LoadError> {
    let gids: Vec<u32> = match data.get("encoding") {
        None => holder.all("tile").map(|tile| Ok(tile.whole("gid")?.unwrap_or(0))).collect::<Result<_, LoadError>>()?,
        Some("csv") => {
            let words = holder
                .text
                .split(|letter: char| letter == ',' || letter.is_ascii_whitespace())
                .filter(|word| !word.is_empty());
            let parse = |(index, word): (usize, &str)| {
                // Scripts in languages with one kind of number write `1.0`.
                word.strip_suffix(".0")
                    .unwrap_or(word)
                    .parse()
                    .map_err(|_| holder.error(format!("tile {index} is `{word}`, which is no gid")))
            };
            words.enumerate().map(parse).collect::<Result<_, _>>()?
        }
        Some("base64") => {
            // One gid more than is due shows that there are too many, without inflating them all.
            let bytes = unpack(&holder.text, data.get("compression"), 4 * (count as u64 + 1));
            let bytes = bytes.map_err(|cause| holder.error(format!("the tile data is damaged: {cause}")))?;
            bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
        }
        Some(other) => {
            return Err(data.error(format!("the encoding `{other}` is unknown; save the map as CSV or Base64")));
        }
    };
    match gids.len().cmp(&count) {
        std::cmp::Ordering::Equal => Ok(gids),
        std::cmp::Ordering::Less => {
            Err(holder.error(format!("there are {} tiles where the width and height call for {count}", gids.len())))
        }
        std::cmp::Ordering::Greater => {
            Err(holder.error(format!("there are more tiles than the {count} that the width and height call for")))
        }
    }
}

pub fn unpack(text: &str, compression: Option<&str>, most_bytes: u64) -> Result<Vec<u8>, Box<dyn Error>> {
    let packed = base64::engine::general_purpose::STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        None => return Ok(packed),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        Some("zstd") => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        Some(other) => return Err(format!("the compression `{other}` is unknown; use zlib, gzip or zstd").into()),
    };
    let mut bytes = Vec::new();
    reader.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
