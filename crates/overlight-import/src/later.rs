//! Loading that does not hold a game up: on a thread, or from files that must first be fetched.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use crate::{LoadError, Memory, Source, loaded::Listing};

/// Work on a thread of its own, such as loading the next level.
#[cfg(not(target_arch = "wasm32"))]
#[derive(Debug)]
pub struct Loading<T>(Option<std::thread::JoinHandle<T>>);

#[cfg(not(target_arch = "wasm32"))]
impl<T: Send + 'static> Loading<T> {
    /// Starts it.
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(work)))
    }

    /// Its result, once, when it is done. It never waits.
    pub fn take(&mut self) -> Option<T> {
        let done = self.0.take_if(|thread| thread.is_finished())?;
        Some(done.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl Memory {
    /// Runs `load` again and again, and in between fetches the files that it has asked for, until it asks for no more.
    /// `fetch` gives none for a file that is not there. What is fetched stays in memory for later loads.
    pub async fn fetching<T>(
        &mut self,
        fetch: impl AsyncFn(&Path) -> Result<Option<Vec<u8>>, String>,
        mut load: impl FnMut(&dyn Source) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let mut absent = BTreeSet::<PathBuf>::new();
        loop {
            let listing = Listing { source: self, files: RefCell::default() };
            let outcome = load(&listing);
            let mut wanted = listing.files.take();
            wanted.retain(|path| self.read(path).is_err() && !absent.contains(path));
            if wanted.is_empty() {
                return outcome;
            }
            let answers = futures_util::future::join_all(wanted.iter().map(|path| fetch(path))).await;
            for (path, answer) in wanted.into_iter().zip(answers) {
                match answer.map_err(|cause| LoadError::new(&path, format!("cannot fetch it: {cause}")))? {
                    Some(bytes) => *self = std::mem::take(self).with(path, bytes),
                    None => _ = absent.insert(path),
                }
            }
        }
    }
}

/// In a browser: fetches a file by its path from a base URL, such as `assets/`, for [`Memory::fetching`].
#[cfg(target_arch = "wasm32")]
pub async fn fetch_from(base: &str, path: &Path) -> Result<Option<Vec<u8>>, String> {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let url = format!("{base}{}", utf8_percent_encode(&path.to_string_lossy(), ESCAPED));
    let response = gloo_net::http::Request::get(&url).send().await.map_err(|error| error.to_string())?;
    // Hosts answer for a missing file with either refusal, or with their front page.
    let is_page = response.headers().get("content-type").is_some_and(|kind| kind.starts_with("text/html"));
    match response.status() {
        403 | 404 => Ok(None),
        200 if is_page => Ok(None),
        200 => response.binary().await.map(Some).map_err(|error| error.to_string()),
        status => Err(format!("the server answers {status}")),
    }
}
