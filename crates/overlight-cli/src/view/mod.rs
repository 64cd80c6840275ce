//! `overlight view`: walks a hero through a level, and dresses it.

mod capture;
mod counters;
mod document;
mod effects;
mod fields;
mod gestures;
mod handles;
mod inspector;
mod items;
mod panel;
mod session;
mod start;

use overlight::{egui, prelude::*};

pub use self::session::Session;
use self::{capture::Capture, gestures::Gestures};
use crate::{minimap::Minimap, options::StageOptions, steering::Steering};

/// All of the viewer but the walking, which is all that needs a window.
pub struct Editor {
    pub session: Session,
    gestures: Gestures,
    capture: Capture,
    shows_panel: bool,
}

impl Editor {
    pub fn open(options: &StageOptions) -> anyhow::Result<(Scene, Self)> {
        let (scene, session) = Session::open(options)?;
        Ok((scene, Self { session, gestures: Gestures::default(), capture: Capture::default(), shows_panel: true }))
    }

    /// One frame. `framing` is in the display's pixels.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        scene: &mut Scene,
        framing: &overlight::Framing,
        stats: &overlight::Stats,
    ) {
        for path in
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>())
        {
            self.take_file(scene, path);
        }
        self.session.reload(scene);
        self.shortcuts(ui, scene, framing);
        self.panel(ui, scene, framing, stats);
        self.gestures.apply(ui, scene, framing, &mut self.session);
        let is_editing = ui.input(|input| input.pointer.any_down()) || ui.egui_wants_keyboard_input();
        self.session.follow_edits(scene, is_editing);
        if self.shows_panel {
            handles::draw(ui, scene, framing, &self.session.document.file, &self.gestures);
        }
    }

    /// An image is for the decal tool, while that is in hand. Anything else is opened.
    fn take_file(&mut self, scene: &mut Scene, path: std::path::PathBuf) {
        if self.gestures.takes_image(&path, &self.session.document) {
            return;
        }
        let options = StageOptions {
            file: path,
            hero: None,
            level: None,
            orbit: None,
            hide: Vec::new(),
            blockers: Vec::new(),
            ..self.session.options.clone()
        };
        match Session::open(&options).and_then(|opened| self.session.document.set_aside().map(|()| opened)) {
            Ok(opened) => ((*scene, self.session), self.gestures) = (opened, Gestures::default()),
            Err(error) => self.session.say(Err(error)),
        }
    }
}

pub fn run(options: &StageOptions) -> anyhow::Result<()> {
    let (scene, mut editor) = Editor::open(options)?;
    let window =
        Window { size: options.size.unwrap_or(Window::default().size), times_passes: true, ..Window::default() };
    let (mut steering, mut minimap, mut was_warned) = (Steering::default(), Minimap::default(), false);
    Ok(window.run_with_ui(scene, |scene, frame, ui| {
        let hero = editor.session.hero;
        // Ctrl+S saves, and must not walk.
        if !(ui.input(|input| input.modifiers.command) && frame.held(Key::KeyS)) {
            hero.steer(scene, frame);
        }
        steering.apply(scene, frame);
        frame.framing = scene.camera.framing(scene, frame.size(), frame.scale_factor);
        editor.show(ui, scene, &frame.framing, &frame.stats);
        frame.window.title = editor.session.title();
        if let Some(error) = &frame.error {
            editor.session.say(Err(error.clone().into()));
        }
        let people: Vec<_> = [editor.session.hero.sprite]
            .into_iter()
            .chain(scene.level().objects().filter_map(|it| it.sprite))
            .map(Into::into)
            .collect();
        minimap.show(scene, frame, &people).unwrap_or_else(|error| editor.session.say(Err(error.into())));
        if frame.is_closing
            && !was_warned
            && let Err(error) = editor.session.document.set_aside()
        {
            editor.session.say(Err(error.context("close again to lose your edits")));
            (frame.is_closing, was_warned) = (false, true);
        }
    })?)
}
