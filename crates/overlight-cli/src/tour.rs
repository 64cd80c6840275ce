//! `overlight tour`: plays the showcase with no window, by a script, into an animation.

use std::path::Path;

use indicatif::ProgressBar;
use overlight::prelude::*;

use crate::{
    output::{self, Film},
    showcase::Showcase,
};

const SIZE: UVec2 = uvec2(720, 404);
const SCALE_FACTOR: f32 = 2.0 / 3.0;
const FILM: Film = Film { frame_ms: 80, tolerance: 14 };

/// The keys that are held, for how many frames, and whether those are filmed.
const SCRIPT: &[(&[Key], u32, bool)] = &[
    (&[], 40, false),
    (&[], 10, true),
    (&[Key::Enter], 1, false),
    (&[Key::ArrowDown], 4, true),
    (&[Key::ArrowRight], 4, true),
    (&[Key::ArrowLeft], 9, true),
    (&[Key::ArrowDown], 4, true),
    (&[Key::KeyI, Key::ArrowLeft], 8, true),
    (&[Key::KeyL], 8, true),
    (&[Key::Tab], 1, false),
    (&[], 2, false),
    (&[Key::Space, Key::ArrowDown], 3, true),
    (&[Key::ArrowRight], 5, true),
    (&[], 14, true),
    (&[Key::Tab], 1, false),
    (&[], 3, false),
    (&[Key::ArrowUp], 8, true),
    (&[Key::ArrowLeft], 9, true),
];

pub fn run(path: &Path) -> anyhow::Result<()> {
    let (mut scene, mut showcase) = Showcase::build()?;
    let (mut headless, mut frame) = (Headless::new()?, Frame::without_window(SIZE, SCALE_FACTOR));
    headless.scale_factor = SCALE_FACTOR;
    let (mut pictures, mut shot) = (Vec::new(), None);
    let progress = ProgressBar::new(SCRIPT.iter().map(|step| u64::from(step.1)).sum());
    for &(keys, frames, is_filmed) in SCRIPT {
        for _ in 0..frames {
            frame.step(&mut scene, FILM.seconds(), keys.iter().copied());
            showcase.update(&mut scene, &mut frame);
            // Each shot has a camera that stands still, which keeps the file small.
            shot = is_filmed.then(|| shot.unwrap_or(scene.camera.viewpoint(&scene).focus));
            let camera = scene.camera.clone();
            (scene.camera.following, scene.camera.position) = (None, shot.unwrap_or(camera.position));
            let picture = headless.picture(&scene, SIZE.x, SIZE.y)?;
            scene.camera = camera;
            pictures.extend(is_filmed.then_some(picture));
            progress.inc(1);
        }
    }
    output::write_film(path, FILM, pictures.into_iter().map(Ok))
}
