use std::{
    borrow::Cow,
    cell::RefCell,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use overlight_scene::Scene;

use crate::{FileSystem, LoadError, Loaded, Source};

/// When a file was written and how long it is, unless it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp_of(path: &Path) -> Stamp {
    let metadata = std::fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The machine's files, watched: what is loaded from it into a scene is loaded again in its place when one is saved.
#[derive(Debug)]
pub struct Watcher {
    /// The least time between two looks at the files. Default a quarter of a second.
    pub pause: Duration,
    stamps: RefCell<BTreeMap<PathBuf, Stamp>>,
    loads: RefCell<Vec<Loaded>>,
    /// By the index of the load.
    errors: BTreeMap<usize, LoadError>,
    last_look: Instant,
}

impl Default for Watcher {
    fn default() -> Self {
        let (stamps, loads, errors) = Default::default();
        Self { pause: Duration::from_millis(250), stamps, loads, errors, last_look: Instant::now() }
    }
}

impl Source for Watcher {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        // Before the reading, so that a save in the middle of that counts as a change.
        self.stamps.borrow_mut().entry(path.into()).or_insert_with(|| stamp_of(path));
        FileSystem.read(path)
    }

    fn keeper(&self) -> Option<&RefCell<Vec<Loaded>>> {
        Some(&self.loads)
    }
}

impl Watcher {
    /// The files that have been saved, made or removed since they were read or this last listed them.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        if self.last_look.elapsed() < self.pause {
            return Vec::new();
        }
        self.last_look = Instant::now();
        let changed = self.stamps.get_mut().iter_mut().filter_map(|(path, stamp)| {
            let now = stamp_of(path);
            (std::mem::replace(stamp, now) != now).then(|| path.clone())
        });
        changed.collect()
    }

    /// Loads again what has changed, and says whether anything was. Call it on every frame, with the one scene that
    /// all was loaded into. A file that does not load leaves the scene as it is, and sets [`Self::error`].
    pub fn reload(&mut self, scene: &mut Scene) -> bool {
        let (changed, mut loads, mut has_reloaded) = (self.changed(), self.loads.take(), false);
        for (index, loaded) in
            loads.iter_mut().enumerate().filter(|(_, it)| changed.iter().any(|path| it.files.contains(path)))
        {
            self.errors.remove(&index);
            match loaded.reload(scene, self) {
                Ok(()) => has_reloaded = true,
                Err(error) => {
                    tracing::error!("{error}");
                    self.errors.insert(index, error);
                }
            }
        }
        self.loads.replace(loads);
        has_reloaded
    }

    /// Why a file that has changed is not loaded, until it is.
    pub fn error(&self) -> Option<&LoadError> {
        self.errors.values().next()
    }
}
