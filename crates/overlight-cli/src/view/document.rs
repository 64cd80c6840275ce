//! The scene file that is being edited, with its history. Edits that are not saved are kept in a file beside it.

use std::path::{Path, PathBuf};

use overlight::{FileKind, FileSystem, SceneFile, Source};

use crate::{options::StageOptions, stage};

pub struct Document {
    pub file: SceneFile,
    pub path: PathBuf,
    /// What is on disk, or what needs no saving.
    saved: SceneFile,
    /// As it was when the last edit ended.
    settled: SceneFile,
    undone: Vec<SceneFile>,
    done: Vec<SceneFile>,
}

/// `village.tmx` is dressed by `village.scene.ron`, unless that is another level's.
fn path_beside(level: &Path, plain: &SceneFile) -> PathBuf {
    let name = plain.level_name.as_ref().map_or(String::new(), |name| name.replace(['/', '\\'], "-") + ".");
    let short = level.with_extension(format!("{name}scene.ron"));
    let is_anothers = |path: &Path| SceneFile::read(&FileSystem, path).is_ok_and(|known| known.level != plain.level);
    match is_anothers(&short) || is_anothers(&unsaved_of(&short)) {
        true => level.with_added_extension(format!("{name}scene.ron")),
        false => short,
    }
}

fn unsaved_of(path: &Path) -> PathBuf {
    path.with_added_extension("unsaved")
}

impl Document {
    /// Also returns what the user should know.
    pub fn open(source: &dyn Source, options: &StageOptions) -> anyhow::Result<(Self, Option<String>)> {
        let (mut saved, mut path) = stage::described(source, options)?;
        let mut news = None;
        if FileKind::of(source, &path)? != FileKind::Scene {
            path = path_beside(&path, &saved);
            // Even one that is missing is watched from now on.
            if source.read(&path).is_ok() || path.exists() {
                saved = SceneFile::read(source, &path)?;
                stage::add_options(&mut saved, options);
                news = Some(format!("Dressed by {}.", path.display()));
            }
        }
        let mut document =
            Self { file: saved.clone(), settled: saved.clone(), saved, path, undone: Vec::new(), done: Vec::new() };
        if unsaved_of(&document.path).exists() {
            document.file = SceneFile::read(&FileSystem, unsaved_of(&document.path))?;
            document.settle()?;
            news = Some("Your unsaved edits are back. Undo returns to what is saved.".into());
        }
        Ok((document, news))
    }

    pub fn is_saved(&self) -> bool {
        self.file == self.saved
    }

    /// Ends an edit, which becomes one step to undo.
    pub fn settle(&mut self) -> anyhow::Result<()> {
        if self.file == self.settled {
            return Ok(());
        }
        self.done.push(std::mem::replace(&mut self.settled, self.file.clone()));
        self.undone.clear();
        self.set_aside()
    }

    /// Keeps what is not saved, for the next time that the level is opened.
    pub fn set_aside(&self) -> anyhow::Result<()> {
        let unsaved = unsaved_of(&self.path);
        match self.is_saved() {
            true if unsaved.exists() => Ok(std::fs::remove_file(unsaved)?),
            true => Ok(()),
            false => crate::output::write(&unsaved, |out| Ok(out.write_all(self.file.to_ron().as_bytes())?)),
        }
    }

    /// Whether there is something to undo, and to redo.
    pub fn has_history(&self) -> [bool; 2] {
        [!self.done.is_empty(), !self.undone.is_empty()]
    }

    pub fn step(&mut self, forwards: bool) -> anyhow::Result<()> {
        self.settle()?;
        let (from, to) = if forwards { (&mut self.undone, &mut self.done) } else { (&mut self.done, &mut self.undone) };
        let Some(file) = from.pop() else { return Ok(()) };
        to.push(std::mem::replace(&mut self.file, file.clone()));
        self.settled = file;
        self.set_aside()
    }

    pub fn save(&mut self) -> anyhow::Result<String> {
        self.file.save(&self.path)?;
        self.saved = self.file.clone();
        self.set_aside()?;
        Ok(format!("Saved {}.", self.path.display()))
    }

    /// Takes in what another program has written. Edits that are not saved stay, one step ahead of it.
    pub fn take_from_disk(&mut self, on_disk: SceneFile) -> anyhow::Result<Option<String>> {
        if on_disk == self.saved {
            return Ok(None);
        }
        let was_saved = self.is_saved();
        self.saved = on_disk.clone();
        if was_saved {
            self.file = on_disk;
            return self.settle().map(|()| None);
        }
        self.done.push(on_disk);
        Ok(Some(format!("{} has changed. Your unsaved edits are kept; Undo shows that file.", self.path.display())))
    }

    /// The path by which the scene file would refer to a file.
    pub fn reference_to(&self, file: &Path) -> String {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
        let (file, own) = (whole(file), whole(&self.path));
        let way = own.parent().and_then(|folder| pathdiff::diff_paths(&file, folder));
        way.unwrap_or(file).to_string_lossy().replace('\\', "/")
    }
}
