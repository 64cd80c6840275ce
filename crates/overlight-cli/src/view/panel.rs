//! The panel, the status line and the shortcuts.

use overlight::{
    Framing, Stats,
    egui::{self, Key, Modifiers},
    prelude::Scene,
};

use super::{Editor, counters, effects, fields, gestures::Snap, inspector, items::Kind};

const WALKING: &str = "Arrows walk · Shift runs · Ctrl passes walls · Wheel zooms · M map · F1 panel";
const TURNING: &str = " · Q E R F turn · O lens";

impl Editor {
    fn step(&mut self, forwards: bool) {
        let outcome = self.session.document.step(forwards);
        self.session.say(outcome.map(|()| String::new()));
    }

    fn save(&mut self) {
        let outcome = self.session.document.save();
        self.session.say(outcome);
    }

    fn shoot(&mut self, ui: &egui::Ui, scene: &Scene, framing: &Framing, is_gif: bool) {
        self.capture.start(scene, (framing, ui.pixels_per_point()), &self.session.options.file, is_gif);
    }

    pub(super) fn shortcuts(&mut self, ui: &egui::Ui, scene: &Scene, framing: &Framing) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND, Key::S) {
            self.save();
        }
        if ui.egui_wants_keyboard_input() {
            return;
        }
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            self.step(true);
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            self.step(false);
        } else if pressed(Modifiers::NONE, Key::F12) {
            self.shoot(ui, scene, framing, false);
        }
        self.shows_panel ^= pressed(Modifiers::NONE, Key::F1);
        let (gestures, file) = (&mut self.gestures, &mut self.session.document.file);
        if pressed(Modifiers::NONE, Key::Delete) || pressed(Modifiers::NONE, Key::Backspace) {
            gestures.delete(file);
        } else if pressed(Modifiers::NONE, Key::Enter) {
            gestures.finish_drawing(file);
        } else if pressed(Modifiers::NONE, Key::Escape) {
            gestures.take_tool(None, file);
        }
    }

    pub(super) fn panel(&mut self, ui: &mut egui::Ui, scene: &mut Scene, framing: &Framing, stats: &Stats) {
        if let Some(outcome) = self.capture.outcome() {
            self.session.say(outcome);
        }
        if self.shows_panel || self.session.message.is_err() {
            egui::Panel::bottom("status").show(ui, |ui| self.status(ui, framing));
        }
        if !self.shows_panel {
            return;
        }
        egui::Panel::left("panel").exact_size(340.0).resizable(false).show(ui, |ui| {
            ui.add_space(6.0);
            self.commands(ui, scene, framing);
            ui.separator();
            self.tools(ui);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.sections(ui, scene, stats));
        });
    }

    fn status(&self, ui: &mut egui::Ui, framing: &Framing) {
        let help = match self.gestures.tool {
            None if self.gestures.selected.is_some() => {
                "Drag to move · Double-click an edge to split it · Delete removes".into()
            }
            None => format!("{WALKING}{}", if framing.viewpoint.orbits { TURNING } else { "" }),
            Some(Kind::Blocker) => {
                "Click each corner · The first again makes it solid · Enter or the last again ends it".into()
            }
            Some(_) => "Click to place one · Esc selects again".into(),
        };
        ui.horizontal_wrapped(|ui| {
            ui.weak(help);
            match &self.session.message {
                Ok(news) => ui.label(news),
                Err(error) => ui.colored_label(ui.visuals().error_fg_color, error),
            };
        });
    }

    fn commands(&mut self, ui: &mut egui::Ui, scene: &Scene, framing: &Framing) {
        let [can_undo, can_redo] = self.session.document.has_history();
        ui.horizontal(|ui| {
            let button = |ui: &mut egui::Ui, is_enabled, label, keys| {
                ui.add_enabled(is_enabled, egui::Button::new(label)).on_hover_text(keys).clicked()
            };
            if button(ui, true, "Save", "Ctrl+S") {
                self.save();
            }
            for (forwards, is_enabled, label, keys) in
                [(false, can_undo, "Undo", "Ctrl+Z"), (true, can_redo, "Redo", "Ctrl+Y")]
            {
                if button(ui, is_enabled, label, keys) {
                    self.step(forwards);
                }
            }
            for (is_gif, label, hint) in [(false, "Screenshot", "F12"), (true, "GIF", "The next three seconds")] {
                if button(ui, self.capture.progress().is_none(), label, hint) {
                    self.shoot(ui, scene, framing, is_gif);
                }
            }
        });
        if let Some(progress) = self.capture.progress() {
            ui.add(egui::ProgressBar::new(progress));
        }
    }

    fn tools(&mut self, ui: &mut egui::Ui) {
        let mut tool = self.gestures.tool;
        fields::choice(
            ui,
            &mut tool,
            [("Select", None)].into_iter().chain(Kind::ALL.map(|(kind, name)| (name, Some(kind)))),
        );
        if tool != self.gestures.tool {
            self.gestures.take_tool(tool, &mut self.session.document.file);
        }
        let snaps = [("No snap", Snap::Off), ("Fine", Snap::Fine), ("Half cell", Snap::HalfCell), ("Cell", Snap::Cell)];
        fields::choice(ui, &mut self.gestures.snap, snaps);
        if tool == Some(Kind::Decal) {
            fields::text(ui, "Image", &mut self.gestures.decal_image);
        }
        ui.separator();
    }

    fn sections(&mut self, ui: &mut egui::Ui, scene: &mut Scene, stats: &Stats) {
        let session = &mut self.session;
        let file = &mut session.document.file;
        if let Some(item) = self.gestures.selected.filter(|item| item.position(file).is_some()) {
            inspector::show(ui, file, item, scene.sound_metre());
            if ui.button("Delete").clicked() {
                self.gestures.delete(file);
            }
            ui.separator();
        }
        egui::CollapsingHeader::new("Hero").default_open(true).show(ui, |ui| {
            let gear = &mut session.gear;
            let switches = [
                (&mut gear.torch, "Torch"),
                (&mut gear.eye, "Sight"),
                (&mut gear.cutaway, "Cutaway"),
                (&mut gear.silhouette, "Silhouette"),
            ];
            ui.horizontal_wrapped(|ui| switches.into_iter().for_each(|(is_on, label)| _ = ui.checkbox(is_on, label)));
        });
        ui.collapsing("Lighting", |ui| effects::light(ui, file, scene));
        ui.collapsing("Fog of war", |ui| effects::fog(ui, file, scene));
        ui.collapsing("Weather", |ui| effects::weather(ui, file, scene));
        ui.collapsing("Layers", |ui| effects::layers(ui, file, scene));
        ui.collapsing("View", |ui| effects::view(ui, scene));
        ui.collapsing("Counters", |ui| counters::show(ui, stats));
        if !session.notes.is_empty() {
            ui.collapsing(format!("Not drawn ({})", session.notes.len()), |ui| {
                session.notes.iter().for_each(|note| _ = ui.label(note))
            });
        }
    }
}
