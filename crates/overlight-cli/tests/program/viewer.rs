//! Drives the viewer's panel and pointer, as a level designer would.

use std::{path::Path, time::Duration};

use clap::Parser;
use egui_kittest::{Harness, kittest::Queryable};
use libtest_mimic::Trial;
use overlight::{
    FileSystem, SceneFile,
    egui::{self, Event, Key, Modifiers, PointerButton},
    prelude::*,
};
use overlight_cli::{
    options::{Command, Options},
    view::Editor,
};

use crate::{commands::level, read_image, render, trial};

const SIZE: UVec2 = uvec2(1000, 900);

pub fn trials() -> Vec<Trial> {
    vec![
        trial(
            "viewer::a_blocker_is_drawn_dragged_split_and_cut_and_sight_follows",
            a_blocker_is_drawn_dragged_split_and_cut_and_sight_follows,
        ),
        trial(
            "viewer::things_are_placed_tuned_undone_and_saved_beside_the_level",
            things_are_placed_tuned_undone_and_saved_beside_the_level,
        ),
        trial("viewer::unsaved_edits_outlast_closing_and_reloading", unsaved_edits_outlast_closing_and_reloading),
        trial("viewer::switches_debug_views_and_screenshots_work", switches_debug_views_and_screenshots_work),
    ]
}

struct Viewer(Harness<'static, (Scene, Editor)>);

impl Viewer {
    fn open(file: &Path) -> Self {
        let arguments = ["overlight", "view", file.to_str().unwrap(), "--hero", "8,8", "--zoom", "4"];
        let Some(Command::View(options)) = Options::parse_from(arguments).command else { unreachable!() };
        let mut state = Editor::open(&options).unwrap();
        state.1.session.files.pause = Duration::ZERO;
        let frame = |ui: &mut egui::Ui, (scene, editor): &mut (Scene, Editor)| {
            scene.advance(0.02);
            editor.show(ui, scene, &scene.camera.framing(scene, SIZE, 1.0), &Default::default());
        };
        Self(Harness::builder().with_size(SIZE.as_vec2().to_array()).with_step_dt(0.05).build_ui_state(frame, state))
    }

    fn scene(&self) -> &Scene {
        &self.0.state().0
    }

    fn file(&self) -> &SceneFile {
        &self.0.state().1.session.document.file
    }

    /// Long enough that the next click is not a double one.
    fn rest(&mut self) {
        self.0.run_steps(14);
    }

    fn press(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.rest();
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.rest();
    }

    fn button(&mut self, [x, y]: [f32; 2], pressed: bool) {
        let pos = egui::Pos2::from(
            self.scene().camera.framing(self.scene(), SIZE, 1.0).to_screen(vec3(x, y, 0.0)).to_array(),
        );
        self.0.event(Event::PointerMoved(pos));
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
        self.0.step();
    }

    fn drag(&mut self, from: [f32; 2], to: [f32; 2]) {
        self.button(from, true);
        self.button(to, false);
        self.rest();
    }

    fn click(&mut self, at: [f32; 2]) {
        self.drag(at, at);
    }

    fn type_into(&mut self, field: egui::accesskit::Role, label: &str, text: &str) {
        self.0.get_by_role_and_label(field, label).focus();
        self.0.step();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.key(Modifiers::NONE, Key::Enter);
    }
}

fn a_blocker_is_drawn_dragged_split_and_cut_and_sight_follows() {
    let folder = level();
    let mut viewer = Viewer::open(&folder.path().join("map.tmx"));
    let points = |viewer: &Viewer| {
        viewer.file().blockers[0]
            .points
            .iter()
            .map(|point| (*point + viewer.file().blockers[0].position.truncate()).to_array())
            .collect::<Vec<_>>()
    };
    let sees = |viewer: &Viewer| viewer.scene().is_visible(vec3(90.0, 8.0, 0.0));
    viewer.press("Sight");
    viewer.press("Blocker");
    viewer.press("Half cell");
    assert!(sees(&viewer));
    [[41.0, -15.0], [39.0, 30.0], [55.0, 33.0], [40.0, -16.0]].into_iter().for_each(|at| viewer.click(at));
    assert_eq!(
        (points(&viewer), viewer.file().blockers[0].closed),
        (vec![[40.0, -16.0], [40.0, 32.0], [56.0, 32.0]], true)
    );
    assert!(!sees(&viewer));

    viewer.press("Select");
    viewer.drag([40.0, -16.0], [41.0, 17.0]);
    assert!(points(&viewer)[0] == [40.0, 16.0] && sees(&viewer));
    viewer.key(Modifiers::COMMAND, Key::Z);
    assert!(points(&viewer)[0] == [40.0, -16.0] && !sees(&viewer));

    [true, false, true, false].into_iter().for_each(|pressed| viewer.button([40.0, 8.0], pressed));
    viewer.rest();
    assert_eq!(points(&viewer), [[40.0, -16.0], [40.0, 8.0], [40.0, 32.0], [56.0, 32.0]]);
    viewer.click([40.0, 32.0]);
    viewer.key(Modifiers::NONE, Key::Delete);
    viewer.drag([40.0, -4.0], [48.0, -4.0]);
    assert_eq!(points(&viewer), [[48.0, -16.0], [48.0, 8.0], [64.0, 32.0]]);

    viewer.press("Has a top");
    viewer.type_into(egui::accesskit::Role::SpinButton, "Height", "5");
    assert!(viewer.file().blockers[0].height == 5.0 && sees(&viewer));
    viewer.press("Delete");
    assert_eq!((viewer.file().blockers.len(), viewer.scene().blockers().len()), (0, 0));
}

fn things_are_placed_tuned_undone_and_saved_beside_the_level() {
    let folder = level();
    let map = folder.path().join("map.tmx");
    let (before, plain) = (std::fs::read(&map).unwrap(), render(&map, &[]));
    overlight::encode_png(
        &Image::filled(6, 6, Color::RED),
        std::fs::File::create(folder.path().join("stain.png")).unwrap(),
    )
    .unwrap();
    let mut viewer = Viewer::open(&map);
    viewer.press("Decal");
    viewer.click([10.0, 50.0]);
    viewer.0.get_by_label_contains("Name an image");
    viewer.type_into(egui::accesskit::Role::TextInput, "Image", "stain.png");
    viewer.click([10.0, 50.0]);
    for (tool, at) in [("Emitter", [56.0, 10.0]), ("Light", [12.0, 40.0]), ("Eye", [20.0, 30.0])] {
        viewer.press(tool);
        viewer.click(at);
    }
    let counts = |scene: &Scene| [scene.baked().0.len(), scene.emitters().len(), scene.eyes().len()];
    assert_eq!((counts(viewer.scene()), viewer.file().lights[0].position), ([1, 1, 1], vec3(12.0, 40.0, 24.0)));
    viewer.press("Undo");
    viewer.press("Undo");
    viewer.press("Redo");
    assert_eq!((counts(viewer.scene()), viewer.file().lights.len(), viewer.scene().fog.enabled), ([1, 1, 0], 1, false));

    viewer.key(Modifiers::COMMAND, Key::S);
    let saved = folder.path().join("map.scene.ron");
    assert_eq!((&SceneFile::read(&FileSystem, &saved).unwrap(), std::fs::read(&map).unwrap()), (viewer.file(), before));
    let dressed = render(&saved, &[]);
    assert!(dressed.get(10, 50).r > 200 && dressed.get(10, 50).g == 0 && dressed.get(2, 62) != plain.get(2, 62));
    assert_eq!(Viewer::open(&map).file(), viewer.file());
}

fn unsaved_edits_outlast_closing_and_reloading() {
    let folder = level();
    let (map, saved) = (folder.path().join("map.tmx"), folder.path().join("map.scene.ron"));
    let mut viewer = Viewer::open(&map);
    viewer.press("Light");
    viewer.click([12.0, 40.0]);
    drop(viewer);

    let mut viewer = Viewer::open(&map);
    assert!(viewer.scene().lights().len() == 1 && !saved.exists());
    let (scene, editor) = viewer.0.state_mut();
    (scene[editor.session.hero.sprite].position.x, scene.camera.zoom) = (50.0, 2.0);
    let text = std::fs::read_to_string(&map).unwrap();
    std::fs::write(&map, &text[..text.len() / 2]).unwrap();
    viewer.rest();
    viewer.0.get_by_label_contains("the XML is broken");
    assert!(viewer.scene().level().layer("walls").is_some());
    std::fs::write(&map, text.replace("Walls", "Hedges").replace("walls", "Hedges")).unwrap();
    viewer.rest();
    let (scene, editor) = viewer.0.state();
    assert!(scene.level().layer("hedges").is_some() && editor.session.message.is_ok());
    assert_eq!((scene.lights().len(), scene[editor.session.hero.sprite].position.x, scene.camera.zoom), (1, 50.0, 2.0));

    std::fs::write(&saved, r#"(level: "map.tmx", eyes: [()])"#).unwrap();
    viewer.rest();
    assert_eq!((viewer.scene().lights().len(), viewer.scene().eyes().len()), (1, 0));
    viewer.press("Undo");
    assert_eq!((viewer.scene().lights().len(), viewer.scene().eyes().len()), (0, 1));
    assert!(!folder.path().join("map.scene.ron.unsaved").exists());
    std::fs::write(&saved, r#"(level: "map.tmx", eyes: [(), ()])"#).unwrap();
    viewer.rest();
    assert_eq!(viewer.scene().eyes().len(), 2);
}

fn switches_debug_views_and_screenshots_work() {
    let folder = level();
    let mut viewer = Viewer::open(&folder.path().join("map.tmx"));
    ["Lighting", "Bloom", "Time of day", "Lighting", "View", "overdraw", "low", "Draw particles"]
        .into_iter()
        .for_each(|label| viewer.press(label));
    let scene = viewer.scene();
    assert!(scene.lighting.bloom.is_some() && scene.lighting.sun.is_some());
    assert_eq!(
        (scene.debug, scene.quality),
        (Some(overlight::DebugView::Overdraw), Quality { particles: false, ..Quality::LOW })
    );
    ["picture", "high", "View", "Lighting", "Time of day", "Screenshot"]
        .into_iter()
        .for_each(|label| viewer.press(label));
    while viewer.0.query_by_label_contains("map-1.png").is_none() {
        assert!(viewer.0.state().1.session.message.is_ok());
        std::thread::sleep(Duration::from_millis(20));
        viewer.0.step();
    }
    let picture = read_image(&folder.path().join("map-1.png"));
    // The floor is animated.
    assert!(picture.size() == SIZE && [Color::GREEN, Color::YELLOW].contains(&picture.get(560, 600)));
}
