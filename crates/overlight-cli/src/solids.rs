//! What the program does differently in a level of voxels or meshes.

use overlight::{Solid, prelude::*};

/// Models that only dress a level of tiles do not make it one.
pub fn is_level_of_models(scene: &Scene) -> bool {
    !scene.models().is_empty() && scene.level().layers.is_empty() && scene.camera.orbit.is_some()
}

/// As tall as the people who are usually made for such a file.
pub fn hero_height(scene: &Scene) -> f32 {
    let width = scene.bounds_of_models().size().truncate().max_element().max(0.0);
    match scene.models().iter().any(|(_, model)| matches!(model.solid, Solid::Voxels(_))) {
        true => (width / 3.0).clamp(3.0, 10.0),
        // Metres, unless the whole thing is far too large or too small for that.
        false => 1.8_f32.clamp(width / 200.0, width.max(0.01)),
    }
}

/// Q and E, or a drag with the right button, turn the camera. R and F tilt it, and O changes its lens.
pub fn steer_camera(camera: &mut Camera, frame: &Frame, dragged: Vec2, notches: f32) {
    let Some(orbit) = &mut camera.orbit else { return };
    let dragged = dragged / 200.0;
    let pushed = |more: Key, less: Key| (f32::from(frame.held(more)) - f32::from(frame.held(less))) * frame.dt;
    orbit.yaw += 2.0 * pushed(Key::KeyQ, Key::KeyE) + dragged.x;
    orbit.pitch = (orbit.pitch + pushed(Key::KeyR, Key::KeyF) + dragged.y).clamp(0.15, std::f32::consts::FRAC_PI_2);
    let zoom = (frame.framing.zoom * 1.2_f32.powf(notches)).clamp(1e-3, 1e5);
    if notches != 0.0 || frame.pressed(Key::KeyO) {
        // Either lens keeps the scale at the hero.
        let is_perspective = orbit.perspective.is_some() != frame.pressed(Key::KeyO);
        let lens = Orbit::perspective(0.0, 0.0, 1.0).perspective.filter(|_| is_perspective);
        orbit.perspective = lens.map(|lens| overlight::Perspective {
            distance: frame.size().y.max(1) as f32 / 2.0 / (lens.field_of_view / 2.0).tan() / zoom,
            ..lens
        });
        camera.zoom = if is_perspective { 1.0 } else { zoom / frame.scale_factor };
    }
}
