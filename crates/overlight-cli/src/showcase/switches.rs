//! The keys that turn effects on and off in every place.

use overlight::prelude::*;

use crate::names::{DEBUG_VIEWS, QUALITIES};

pub const KEYS: &str =
    "Tab next place · Wheel zoom · N fog of war · M map · B bounce · G bloom · P bands · K quality · V inner views";

pub fn apply(scene: &mut Scene, frame: &Frame) {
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
    if frame.pressed(Key::KeyK) {
        let chosen = QUALITIES.iter().position(|choice| choice.1 == scene.quality);
        scene.quality = QUALITIES[chosen.map_or(0, |index| (index + 1) % QUALITIES.len())].1;
    }
    if frame.pressed(Key::KeyV) {
        let shown = DEBUG_VIEWS.iter().position(|view| Some(view.1) == scene.debug);
        scene.debug = DEBUG_VIEWS.get(shown.map_or(0, |index| index + 1)).map(|view| view.1);
    }
}
