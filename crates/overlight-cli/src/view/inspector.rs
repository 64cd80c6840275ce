//! The settings of the thing that is selected.

use overlight::{PRESETS, SceneFile, egui};

use super::{
    fields::{angle, choice, color, number, optional, text},
    items::{Item, Kind},
};

fn beam(ui: &mut egui::Ui, cone: &mut Option<f32>, direction: &mut f32) {
    optional(ui, "Cone", cone, 1.2, |ui, cone| {
        angle(ui, "Width", cone, 1.0..=359.0);
        angle(ui, "Direction", direction, -180.0..=180.0);
    });
}

pub fn show(ui: &mut egui::Ui, file: &mut SceneFile, Item { kind, index }: Item, metre: f32) {
    let metres = |most: f32| 0.0..=most * metre;
    match kind {
        Kind::Blocker => {
            let blocker = &mut file.blockers[index];
            let mut height = Some(blocker.height).filter(|height| height.is_finite());
            optional(ui, "Has a top", &mut height, 2.0 * metre, |ui, height| number(ui, "Height", height, metres(8.0)));
            blocker.height = height.unwrap_or(f32::INFINITY);
            number(ui, "Base", &mut blocker.position.z, metres(8.0));
            ui.checkbox(&mut blocker.closed, "Solid");
            ui.checkbox(&mut blocker.light, "Stops light");
            ui.checkbox(&mut blocker.sight, "Stops sight");
        }
        Kind::Light => {
            let light = &mut file.lights[index];
            color(ui, "Colour", &mut light.color);
            number(ui, "Radius", &mut light.radius, metres(32.0));
            number(ui, "Height", &mut light.position.z, metres(12.0));
            number(ui, "Intensity", &mut light.intensity, 0.0..=8.0);
            number(ui, "Flicker", &mut light.flicker, 0.0..=1.0);
            number(ui, "Softness", &mut light.softness, metres(0.75));
            ui.checkbox(&mut light.shadows, "Casts shadows");
            beam(ui, &mut light.cone, &mut light.direction);
        }
        Kind::Eye => {
            let eye = &mut file.eyes[index];
            number(ui, "Radius", &mut eye.radius, metres(48.0));
            number(ui, "Height", &mut eye.position.z, metres(12.0));
            ui.add(egui::Slider::new(&mut eye.team.0, 0..=7).clamping(egui::SliderClamping::Never).text("Team"));
            ui.checkbox(&mut eye.sees_through, "Sees through walls");
            beam(ui, &mut eye.cone, &mut eye.direction);
        }
        Kind::Decal => {
            let decal = &mut file.decals[index];
            text(ui, "Its image", &mut decal.image);
            color(ui, "Tint", &mut decal.tint);
            let mut scale = decal.scale.x;
            number(ui, "Scale", &mut scale, metres(0.25));
            if scale != decal.scale.x {
                decal.scale = overlight::glam::Vec2::splat(scale);
            }
            angle(ui, "Turn", &mut decal.rotation, -180.0..=180.0);
            number(ui, "Glow", &mut decal.glow, 0.0..=1.0);
        }
        Kind::Emitter => {
            let emitter = &mut file.emitters[index];
            choice(ui, &mut emitter.effect, PRESETS.map(|(name, _)| (name, name.to_owned())));
            text(ui, "Effect", &mut emitter.effect);
            color(ui, "Tint", &mut emitter.tint);
            number(ui, "Scale", &mut emitter.scale, 0.1..=4.0);
            number(ui, "Height", &mut emitter.position.z, metres(12.0));
            angle(ui, "Turn", &mut emitter.turned, -180.0..=180.0);
        }
    }
}
