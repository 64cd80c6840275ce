//! What the program does differently in a level of voxels or meshes.

use std::path::Path;

use overlight::{Solid, prelude::*};

/// From a file's own axes to the world's.
pub fn from_file_axes(file: &Path, [x, y, z]: [f32; 3]) -> Vec3 {
    if file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("vox")) {
        vec3(x, -y, z)
    } else {
        vec3(x, z, y)
    }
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

/// The lowest open ground near the middle, so that the hero does not start on a roof.
pub fn starting_point(scene: &Scene) -> Vec3 {
    const STEPS: i32 = 8;
    let bounds = scene.bounds_of_models();
    let spots = (-STEPS..=STEPS).flat_map(|y| (-STEPS..=STEPS).map(move |x| ivec2(x, y).as_vec2() / STEPS as f32));
    let grounds = spots.filter_map(|spot| {
        let above = (bounds.center() + (spot * 0.45).extend(1.0) * bounds.size()) + Vec3::Z;
        let ground = scene.ground_under(above)?;
        Some((ground, 8.0 * (ground.z - bounds.min.z) / bounds.size().z.max(1e-6) + spot.distance(vec2(0.0, 0.3))))
    });
    grounds.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec3::ZERO, |(ground, _)| ground)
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
