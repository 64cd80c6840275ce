use std::{
    fmt,
    path::{Path, PathBuf},
};

/// Why a file could not be loaded: which file, where in it, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{place}: {cause}", file.display())]
pub struct LoadError {
    /// The file at fault. For a file that is missing, the one that refers to it.
    pub file: PathBuf,
    /// Where in it.
    pub place: Place,
    /// What is wrong.
    pub cause: String,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// The file as a whole.
    Whole,
    /// A line, counted from 1.
    Line(usize),
    /// A way through JSON, such as `layers[2].objects[0]`.
    Member(String),
}

impl LoadError {
    pub(crate) fn new(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: file.into(), place: Place::Whole, cause: cause.to_string() }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => Ok(()),
            Self::Line(line) => write!(out, ", line {line}"),
            Self::Member(way) => write!(out, ", at {way}"),
        }
    }
}
