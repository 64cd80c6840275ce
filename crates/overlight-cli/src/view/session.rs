//! Keeps the scene in step with the document and with the files on disk.

use overlight::{AnyId, SceneFile, Watcher, prelude::*, scene_file::Dressing};

use super::{document::Document, start};
use crate::{gear::Gear, hero::Hero, options::StageOptions, stage::Stage};

pub struct Session {
    pub document: Document,
    pub hero: Hero,
    pub(super) gear: Gear,
    /// The last thing to tell the user, which may be an error.
    pub message: Result<String, String>,
    pub notes: Vec<String>,
    pub(super) options: StageOptions,
    pub files: Watcher,
    dressing: Dressing,
    /// What the scene was last built from, or that it was tried with.
    built: SceneFile,
    shown: SceneFile,
    worn: Option<Gear>,
    carried: Vec<AnyId>,
}

/// Collision layers are hidden, unless they are all that the level has.
fn build(files: &Watcher, document: &Document) -> anyhow::Result<Stage> {
    let mut stage = Stage::build(files, &document.file, &document.path)?;
    let layers = &mut stage.scene.level_mut().layers;
    if layers.iter().any(|layer| !layer.collision && layer.tiles().is_some()) {
        layers.iter_mut().filter(|layer| layer.collision).for_each(|layer| layer.visible = false);
    }
    Ok(stage)
}

impl Session {
    pub fn open(options: &StageOptions) -> anyhow::Result<(Scene, Self)> {
        let files = Watcher::default();
        let (document, news) = Document::open(&files, options)?;
        // A fault of the level is told as its own, and not as that of a scene file which is not there.
        let own = |error| {
            crate::stage::described(&files, options)
                .and_then(|(file, path)| Stage::build(&files, &file, &path))
                .err()
                .unwrap_or(error)
        };
        let mut stage = build(&files, &document).map_err(own)?;
        let position = stage.apply(options)?.unwrap_or_else(|| start::starting_point(&stage.scene));
        let hero = *stage.hero.insert(Hero::add(&mut stage.scene, position, options.silhouette));
        stage.aim(options);
        let Stage { mut scene, dressing, notes, .. } = stage;
        if scene.camera.orbit.is_none() {
            scene.camera.zoom = options.zoom.unwrap_or(if hero.scale > 1.0 { 1.0 } else { 3.0 });
            scene.camera.follow(hero.sprite).offset = vec3(0.0, 0.0, hero.height() / 2.0);
        }
        scene.advance(options.time);
        let (built, shown, gear) = (document.file.clone(), document.file.clone(), Gear::of(options, &scene));
        let (options, message) = (options.clone(), Ok(news.unwrap_or_default()));
        let mut session = Self {
            document,
            hero,
            gear,
            message,
            notes,
            options,
            files,
            dressing,
            built,
            shown,
            worn: None,
            carried: Vec::new(),
        };
        session.follow_edits(&mut scene, false);
        Ok((scene, session))
    }

    pub fn title(&self) -> String {
        let name = self.options.file.file_name().unwrap_or_default().to_string_lossy();
        format!("{}{name} - overlight", if self.document.is_saved() { "" } else { "* " })
    }

    pub(super) fn say(&mut self, outcome: anyhow::Result<String>) {
        self.message = outcome.map_err(|error| format!("{error:#}"));
    }

    /// Builds the scene anew if a file has changed.
    pub(super) fn reload(&mut self, scene: &mut Scene) {
        let changed = self.files.changed();
        if changed.is_empty() {
            return;
        }
        let mut reload = || {
            let (path, mut news) = (self.document.path.clone(), None);
            if changed.contains(&path) && path.exists() {
                news = self.document.take_from_disk(SceneFile::read(&self.files, &path)?)?;
                if changed.len() == 1 && self.document.file == self.shown && self.message.is_ok() {
                    return Ok(news.or(self.message.clone().ok()).unwrap_or_default());
                }
            }
            self.rebuild(scene)?;
            Ok(news.unwrap_or(format!("Reloaded {}.", changed[0].display())))
        };
        let outcome = reload();
        self.say(outcome);
    }

    /// The camera, the hero, the clock and what is explored go on as they were.
    fn rebuild(&mut self, scene: &mut Scene) -> anyhow::Result<()> {
        (self.built, self.shown) = (self.document.file.clone(), self.document.file.clone());
        let Stage { scene: mut new, dressing, notes, .. } = build(&self.files, &self.document)?;
        new.advance(scene.time());
        new.load_explored(&scene.save_explored())?;
        self.hero = Hero::add(&mut new, scene[self.hero.sprite].position, self.options.silhouette);
        let (projection, cutaways) = (new.camera.projection, std::mem::take(&mut new.camera.cutaways));
        new.camera = Camera { projection, cutaways, ..scene.camera.clone() };
        new.camera.follow(self.hero.sprite);
        (new.debug, new.quality) = (scene.debug, scene.quality);
        (*scene, self.dressing, self.notes, self.worn, self.carried) = (new, dressing, notes, None, Vec::new());
        Ok(())
    }

    /// Shows what has been changed in the document and in the hero's gear.
    pub(super) fn follow_edits(&mut self, scene: &mut Scene, is_editing: bool) {
        let file = &self.document.file;
        let outcome = match file.differs_at_root(&self.built) {
            _ if *file == self.shown => None,
            true => Some(self.rebuild(scene)),
            false => {
                self.shown = file.clone();
                Some(self.dressing.update(scene, file, &self.files).map_err(Into::into))
            }
        };
        self.notes.extend(self.dressing.take_notes());
        if let Some(outcome) = outcome.filter(|outcome| outcome.is_err() || self.message.is_err()) {
            self.say(outcome.map(|()| String::new()));
        }
        if !is_editing && let Err(error) = self.document.settle() {
            self.say(Err(error));
        }
        if self.worn.replace(self.gear) != Some(self.gear) {
            self.carried.drain(..).for_each(|handle| _ = scene.remove(handle));
            self.carried = self.gear.put_on(scene, &self.hero, self.options.silhouette);
        }
        let file = &self.document.file;
        let has_eyes = scene.eyes().len() > 0;
        scene.fog.enabled = file.fog.enabled.unwrap_or(has_eyes);
        let plain = if scene.camera.orbit.is_some() { Color::hex(0x20242e) } else { Color::BLACK };
        scene.background = file.background.or(scene.level().background).unwrap_or(plain);
    }
}
