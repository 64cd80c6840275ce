//! The showcase's keys, and the lines that list them.

use overlight::prelude::*;

use super::{arena, day::Day};
use crate::options::DEBUG_VIEWS;

const HOURS_PER_SECOND: f32 = 0.05;

pub fn apply(scene: &mut Scene, frame: &Frame, day: &mut Day, is_in_arena: bool) {
    day.pass(frame.dt * HOURS_PER_SECOND * if frame.held(Key::KeyT) { 60.0 } else { 1.0 });
    if is_in_arena {
        scene.lighting.set_hour(day.hour)
    } else {
        day.light_village(scene)
    }
    scene.fog.enabled ^= frame.pressed(Key::KeyN);
    let lighting = &mut scene.lighting;
    if frame.pressed(Key::KeyB) {
        lighting.bounce = lighting.bounce.xor(Some(Bounce::default()));
    }
    if frame.pressed(Key::KeyG) {
        lighting.bloom = lighting.bloom.xor(Some(Bloom::default()));
    }
    if frame.pressed(Key::KeyP) {
        lighting.bands = lighting.bands.xor(Some(6));
    }
    if frame.pressed(Key::KeyV) {
        let shown = DEBUG_VIEWS.iter().position(|view| Some(view.1) == scene.debug);
        scene.debug = DEBUG_VIEWS.get(shown.map_or(0, |index| index + 1)).map(|view| view.1);
    }
}

/// `height` is the window's, in logical pixels.
pub fn list(scene: &mut Scene, day: &Day, height: f32, is_in_arena: bool) {
    let (minutes, own) =
        ((day.hour * 6.0) as u32 * 10, if is_in_arena { arena::KEYS } else { "Arrows walk · Shift runs · H wounds" });
    let time = format!("{:02}:{:02}", minutes / 60, minutes % 60);
    let other = if is_in_arena { "village" } else { "voxel arena" };
    let shared = format!(
        "{time}    Tab {other} · Wheel zooms · N fog of war · M map · T hurries time · B bounce · G bloom · P bands · V views"
    );
    let mut pen = scene.on_screen();
    pen.rect(Rect::new(0.0, height - 46.0, 16_384.0, 46.0), Color::BLACK.faded(0.6));
    for (line, y) in [(own, height - 33.0), (&shared, height - 13.0)] {
        pen.text(line, (10.0, y), TextStyle::new(14.0).anchor(0.0, 0.5), Color::WHITE);
    }
}
