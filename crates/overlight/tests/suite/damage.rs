//! Valid files of each format are cut and corrupted. They may load or be refused, but nothing may panic or hang.

use image::ImageFormat;
use overlight::{Memory, prelude::*};

use crate::{aseprite, harness::*, ldtk, scene_files};

/// Cuts it, changes a few bytes, or puts extreme numbers in the place of a few.
fn damaged(rng: &mut fastrand::Rng, whole: &[u8]) -> Vec<u8> {
    const EXTREMES: [&str; 10] =
        ["0", "-1", "65535", "2147483647", "4294967295", "1e38", "-1e38", "0.001", "NaN", "inf"];
    let mut bytes = whole.to_vec();
    for _ in 0..rng.u32(1..4) {
        let at = rng.usize(..bytes.len());
        let digit =
            bytes[at..].iter().position(u8::is_ascii_digit).filter(|_| whole.is_ascii()).map(|offset| at + offset);
        match (rng.u8(..10), digit) {
            (0, _) => return bytes[..at].into(),
            (2.., Some(start)) => {
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
                bytes.splice(start..start + length, rng.choice(EXTREMES).unwrap().bytes());
            }
            (..5, _) => bytes[at] = rng.u8(..),
            _ => bytes[at] = rng.choice([0, 1, 2, 3, 127, 128, 255]).unwrap(),
        }
    }
    bytes
}

/// Some of what loads is drawn too.
fn survives(files: &Memory, name: &str, whole: &[u8], rounds: u32) {
    let (mut rng, mut loaded) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..rounds {
        let bytes = damaged(&mut rng, whole);
        let attempt =
            std::panic::AssertUnwindSafe(|| match overlight::import(&files.clone().with(name, bytes.clone()), name) {
                Ok(mut imported) => {
                    imported.scene.advance(0.1);
                    loaded += 1;
                    if loaded % 8 == 0 {
                        with_shared(|shared| shared.picture(&imported.scene, 16, 16).is_ok());
                    }
                }
                Err(error) => assert!(!error.cause.is_empty()),
            });
        assert!(std::panic::catch_unwind(attempt).is_ok(), "{name} as {}", bytes.escape_ascii());
    }
    assert!(0 < loaded && loaded < rounds, "{name}: {loaded}");
}

#[test]
fn aseprite_files_and_json_sheets() {
    survives(&Memory::default(), "a.aseprite", &aseprite::sample(), 2000);
    let (files, sheet) = aseprite::json_sample();
    survives(&files, "a.json", sheet.to_string().as_bytes(), 1000);
}

#[test]
fn ldtk_projects() {
    let (files, project) = ldtk::sample();
    survives(&files, "a.ldtk", project.to_string().as_bytes(), 2000);
}

#[test]
fn scene_files() {
    let (files, text) = scene_files::sample();
    survives(&files, "a.scene.ron", text.as_bytes(), 1000);
    survives(&files, "a.scene.ron", crate::self_made::SAMPLE.as_bytes(), 1000);
}

#[test]
fn effects() {
    for (_, text) in overlight::PRESETS {
        survives(&Memory::default(), "a.ron", text.as_bytes(), 100);
    }
}

#[test]
fn images() {
    let art = image::RgbImage::from_fn(12, 9, |x, y| [20 * x as u8, 25 * y as u8, 99].into());
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        art.write_to(&mut bytes, format).unwrap();
        survives(&Memory::default(), &format!("a.{}", format.extensions_str()[0]), bytes.get_ref(), 400);
    }
    let mut huge = crate::tiled::png(&Image::filled(1, 1, GREY));
    huge[16..24].copy_from_slice(&[20_000_u32.to_be_bytes(); 2].concat());
    let sum = crc32fast::hash(&huge[12..29]);
    huge[29..33].copy_from_slice(&sum.to_be_bytes());
    assert!(
        overlight::decode_image("a.png", &huge).unwrap_err().to_string().contains("20000x20000 texels, over the limit")
    );
}
