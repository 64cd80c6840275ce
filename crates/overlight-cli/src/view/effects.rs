//! The settings of the whole scene.

use overlight::{
    Quality, SceneFile, egui,
    prelude::*,
    scene_file::{BlockerLayer, DyeEntry, LayerEntry, PlumeEntry},
};

use super::fields::{angle, choice, color, number, optional};
use crate::names::{DEBUG_VIEWS, QUALITIES};

pub fn light(ui: &mut egui::Ui, file: &mut SceneFile, scene: &Scene) {
    let (lighting, metre) = (&mut file.lighting, scene.sound_metre());
    optional(ui, "Time of day", &mut file.hour, 17.0, |ui, hour| number(ui, "Hour", hour, 0.0..=24.0));
    optional(ui, "Ambient light", &mut lighting.ambient, scene.ambient(), |ui, ambient| color(ui, "Colour", ambient));
    optional(ui, "Sun", &mut lighting.sun, scene.lighting.sun.unwrap_or_default(), |ui, sun| {
        color(ui, "Colour", &mut sun.color);
        number(ui, "Strength", &mut sun.intensity, 0.0..=3.0);
        angle(ui, "Direction", &mut sun.direction, -180.0..=180.0);
        angle(ui, "Elevation", &mut sun.elevation, 5.0..=90.0);
        angle(ui, "Softness", &mut sun.softness, 0.0..=6.0);
    });
    optional(ui, "Bounce", &mut lighting.bounce, Bounce { reach: 8.0 * metre, ..Bounce::default() }, |ui, bounce| {
        number(ui, "Strength", &mut bounce.strength, 0.0..=2.0);
        number(ui, "Reach", &mut bounce.reach, metre..=32.0 * metre);
    });
    optional(ui, "Bloom", &mut lighting.bloom, Bloom::default(), |ui, bloom| {
        number(ui, "Strength", &mut bloom.strength, 0.0..=2.0);
        number(ui, "Threshold", &mut bloom.threshold, 0.0..=2.0);
    });
    optional(ui, "Bands", &mut lighting.bands, 6, |ui, bands| {
        _ = ui.add(egui::Slider::new(bands, 2..=16).clamping(egui::SliderClamping::Never))
    });
    number(ui, "Glow", &mut lighting.glow, 0.0..=4.0);
    ui.checkbox(&mut lighting.snaps_to_texels, "One light a texel");
    ui.checkbox(&mut lighting.tone_map, "Tone map");
}

pub fn fog(ui: &mut egui::Ui, file: &mut SceneFile, scene: &Scene) {
    let fog = &mut file.fog;
    choice(ui, &mut fog.enabled, [("With an eye", None), ("Always", Some(true)), ("Never", Some(false))]);
    color(ui, "Unexplored", &mut fog.unexplored);
    color(ui, "Out of sight", &mut fog.dimming);
    number(ui, "Drain", &mut fog.drain, 0.0..=1.0);
    number(ui, "Soft edge", &mut fog.softness, 0.0..=2.0 * scene.sound_metre());
    number(ui, "Fade", &mut fog.fade_seconds, 0.0..=2.0);
}

pub fn weather(ui: &mut egui::Ui, file: &mut SceneFile, scene: &Scene) {
    optional(ui, "Wind", &mut file.wind, scene.wind, |ui, wind| {
        number(ui, "Strength", &mut wind.strength, 0.0..=1.0);
        angle(ui, "Direction", &mut wind.direction, -180.0..=180.0);
    });
    let everywhere = PlumeEntry { radius: f32::INFINITY, density: 0.5, ..PlumeEntry::default() };
    let plain = DyeEntry {
        medium: overlight::Medium::Air { height: scene.sound_metre() },
        plumes: vec![everywhere],
        ..DyeEntry::default()
    };
    let known = file.dyes.iter().position(|dye| dye.plumes.first().is_some_and(|plume| plume.radius.is_infinite()));
    let mut mist = known.map(|index| file.dyes.remove(index));
    optional(ui, "Mist everywhere", &mut mist, plain, |ui, mist| {
        color(ui, "Colour", &mut mist.color);
        number(ui, "Density", &mut mist.plumes[0].density, 0.0..=2.0);
    });
    let at = known.unwrap_or(file.dyes.len());
    file.dyes.splice(at..at, mist);
}

/// Keeps something in a list just while a check box is on.
fn membership<T>(
    ui: &mut egui::Ui,
    label: &str,
    list: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    it: impl FnOnce() -> T,
) {
    let mut is_in = list.iter().any(&is_it);
    if ui.checkbox(&mut is_in, label).changed() {
        list.retain(|member| !is_it(member));
        list.extend(is_in.then(it));
    }
}

pub fn layers(ui: &mut egui::Ui, file: &mut SceneFile, scene: &Scene) {
    let mut names = Vec::new();
    for name in scene.level().layers.iter().rev().map(|layer| &layer.name) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    for name in names {
        ui.collapsing(name, |ui| {
            membership(ui, "Hidden", &mut file.hide, |hidden| hidden == name, || name.clone());
            membership(
                ui,
                "Blocks light and sight",
                &mut file.blocker_layers,
                |it| it.layer == *name,
                || BlockerLayer { layer: name.clone(), ..Default::default() },
            );
            let plain = || overlight::scene_file::WaterEntry { layers: vec![name.clone()], ..Default::default() };
            membership(ui, "Is water", &mut file.waters, |water| water.layers == [name.clone()], plain);
            for water in file.waters.iter_mut().filter(|water| water.layers.contains(name)) {
                color(ui, "Water's colour", &mut water.color);
                number(ui, "Waves", &mut water.waves, 0.0..=2.0);
                number(ui, "Reflection", &mut water.reflection, 0.0..=1.0);
            }
            let mut entry = file.layers.remove(name).unwrap_or_default();
            let stances = [StanceKind::Ground, StanceKind::Upright, StanceKind::Block, StanceKind::Overhead];
            choice(
                ui,
                &mut entry.stance,
                [("guessed".into(), None)].into_iter().chain(stances.map(|it| (it.to_string(), Some(it)))),
            );
            optional(ui, "Sways", &mut entry.sway, 1.0, |_, _| {});
            file.layers.extend((entry != LayerEntry::default()).then(|| (name.clone(), entry)));
        });
    }
}

/// What is drawn, which is not saved.
pub fn view(ui: &mut egui::Ui, scene: &mut Scene) {
    choice(
        ui,
        &mut scene.debug,
        [("picture", None)].into_iter().chain(DEBUG_VIEWS.map(|(name, view)| (name, Some(view)))),
    );
    ui.separator();
    choice(ui, &mut scene.quality, QUALITIES);
    let Quality {
        render_scale,
        multisampling,
        light,
        shadows,
        soft_shadows,
        relief,
        bounce,
        bloom,
        decals,
        sway,
        water,
        reflections,
        fluid,
        particles,
    } = &mut scene.quality;
    number(ui, "Render scale", render_scale, 0.25..=1.0);
    let switches = [
        (light, "Draw light"),
        (shadows, "Draw shadows"),
        (soft_shadows, "Soften shadows"),
        (relief, "Draw relief"),
        (bounce, "Draw bounce"),
        (bloom, "Draw bloom"),
        (decals, "Draw decals"),
        (sway, "Sway foliage"),
        (water, "Draw water"),
        (reflections, "Draw reflections"),
        (fluid, "Draw fluid"),
        (particles, "Draw particles"),
        (multisampling, "Multisample"),
    ];
    switches.into_iter().for_each(|(is_on, label)| _ = ui.checkbox(is_on, label));
}
