use std::{
    borrow::Cow,
    cell::RefCell,
    collections::HashMap,
    io,
    path::{Component, Path, PathBuf},
};

use crate::{LoadError, Loaded};

const MOST_BYTES: u64 = 1 << 30;

/// Where files come from.
pub trait Source {
    /// A whole file.
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>>;

    /// Where to leave a record of each load, if it loads files again when they change. By default nowhere.
    fn keeper(&self) -> Option<&RefCell<Vec<Loaded>>> {
        None
    }
}

/// The machine's files.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl Source for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        // A pipe or a device that a map names would never end.
        match std::fs::metadata(path) {
            Ok(metadata) if metadata.len() > MOST_BYTES => {
                Err(io::Error::other(format!("it has more than {MOST_BYTES} bytes")))
            }
            Ok(metadata) if metadata.is_file() => std::fs::read(path).map(Cow::Owned),
            Ok(_) => Err(io::Error::other("it is not a file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(not_found(in_other_case(path))),
            Err(error) => Err(error),
        }
    }
}

fn not_found(twin: Option<PathBuf>) -> io::Error {
    let advice = match twin {
        Some(twin) => format!("there is no such file, but {} differs only in letter case", twin.display()),
        None => "there is no such file; check the path, or put the file there".into(),
    };
    io::Error::new(io::ErrorKind::NotFound, advice)
}

/// Paths that worked on Windows or macOS often have the wrong case.
fn in_other_case(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |folder, part| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let entries = std::fs::read_dir(Path::new(".").join(&folder)).ok()?;
        let mut names = entries.flatten().map(|entry| entry.file_name());
        Some(folder.join(names.find(|name| name.eq_ignore_ascii_case(part))?))
    })
}

/// Files in memory, such as those that `include_bytes!` embeds.
#[derive(Clone, Debug, Default)]
pub struct Memory(HashMap<PathBuf, Cow<'static, [u8]>>);

impl Memory {
    /// Adds a file.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        self.0.insert(tidied(path.as_ref()), bytes.into());
        self
    }
}

impl Source for Memory {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        let path = tidied(path);
        let twin = || self.0.keys().find(|known| known.as_os_str().eq_ignore_ascii_case(&path)).cloned();
        self.0.get(&path).map(|bytes| Cow::Borrowed(&**bytes)).ok_or_else(|| not_found(twin()))
    }
}

/// Without `.` and, where possible, `..`. Editors resolve paths this way, without asking the file system.
fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}

/// The file that `referrer` means by `reference`.
pub(crate) fn resolve(referrer: &Path, reference: &str) -> PathBuf {
    tidied(&referrer.parent().unwrap_or(Path::new("")).join(reference.replace('\\', "/")))
}

pub(crate) fn read<'a>(source: &'a dyn Source, path: &Path) -> Result<Cow<'a, [u8]>, LoadError> {
    source.read(path).map_err(|error| LoadError::new(path, error))
}

pub(crate) fn read_text(source: &dyn Source, path: &Path) -> Result<String, LoadError> {
    Ok(text_of(&read(source, path)?).into_owned())
}

pub(crate) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// In small letters.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
