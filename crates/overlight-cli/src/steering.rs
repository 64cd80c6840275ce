//! The keys and the wheel that move the camera in every window.

use overlight::prelude::*;

use crate::solids;

#[derive(Default)]
pub struct Steering {
    last_pointer: Option<Vec2>,
}

impl Steering {
    pub fn apply(&mut self, scene: &mut Scene, frame: &Frame) {
        let notches = frame.scroll + f32::from(frame.pressed(Key::Equal)) - f32::from(frame.pressed(Key::Minus));
        let last = std::mem::replace(&mut self.last_pointer, frame.pointer).filter(|_| frame.held(Button::Right));
        let dragged = frame.pointer.zip(last).map_or(Vec2::ZERO, |(now, last)| (now - last) / frame.scale_factor);
        match scene.camera.orbit {
            Some(_) => solids::steer_camera(&mut scene.camera, frame, dragged, notches),
            None => zoom_by(scene, notches),
        }
    }
}

fn zoom_by(scene: &mut Scene, notches: f32) {
    let zoom = &mut scene.camera.zoom;
    if notches > 0.0 {
        *zoom = if *zoom < 1.0 { (*zoom * 2.0).min(1.0) } else { (zoom.floor() + 1.0).min(16.0) };
    } else if notches < 0.0 {
        *zoom = if *zoom > 1.0 { zoom.ceil() - 1.0 } else { (*zoom / 2.0).max(1.0 / 16.0) };
    }
    scene.camera.pixel_perfect = zoom.fract() == 0.0;
}
