//! Screenshots and GIFs, drawn from a copy of the scene on a thread of their own.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use overlight::{Framing, Loading, prelude::*};

use crate::output;

const GIF_FRAMES: u32 = 75;

#[derive(Default)]
pub struct Capture {
    work: Option<Loading<anyhow::Result<String>>>,
    frames_done: Arc<AtomicU32>,
}

impl Capture {
    /// It goes beside the level, under the first name that is free.
    pub fn start(&mut self, scene: &Scene, (framing, scale_factor): (&Framing, f32), level: &Path, is_gif: bool) {
        let stem = level.file_stem().unwrap_or_default().to_string_lossy();
        let mut names =
            (1..).map(|number| level.with_file_name(format!("{stem}-{number}.{}", if is_gif { "gif" } else { "png" })));
        let Some(path) = names.find(|path| !path.exists()).filter(|_| self.work.is_none()) else { return };
        self.frames_done = Arc::default();
        let (mut scene, size, done) = (scene.clone(), framing.size, self.frames_done.clone());
        scene.advance(0.0);
        self.work = Some(Loading::start(move || {
            let mut headless = Headless::new()?;
            headless.scale_factor = scale_factor;
            let mut draw = |scene: &Scene| {
                done.fetch_add(1, Ordering::Relaxed);
                Ok(headless.picture(scene, size.x, size.y)?)
            };
            if is_gif {
                output::write_gif(&path, scene, 0..GIF_FRAMES, draw)?
            } else {
                output::write_png(&path, &draw(&scene)?)?
            }
            Ok(format!("Saved {}.", path.display()))
        }));
    }

    /// From 0 to 1, while it is at work.
    pub fn progress(&self) -> Option<f32> {
        self.work.as_ref().map(|_| self.frames_done.load(Ordering::Relaxed) as f32 / GIF_FRAMES as f32)
    }

    pub fn outcome(&mut self) -> Option<anyhow::Result<String>> {
        self.work.as_mut()?.take().inspect(|_| self.work = None)
    }
}
