//! A panel, a bar, buttons and a logo of glass, over a scene that pans.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, _: SpriteId) -> overlight::Result<Update> {
    let logo = scene.image_of_text("Glass", TextStyle::new(150.0), 440, 180);
    let logo = scene.add(logo);
    let button = |x| PushButton::new(Rect::new(x, 280.0, 170.0, 52.0), 26.0);
    Ok(Box::new(move |scene| {
        let seconds = scene.time() as f32;
        scene.camera.position.x = 256.0 + 40.0 * (0.5 * seconds).sin();
        let mut pen = scene.on_screen();
        pen.glass_shape(Rect::new(190.0, 40.0, 440.0, 180.0), logo, Glass::CLEAR);
        pen.glass(Rect::new(20.0, 24.0, 170.0, 110.0), 18.0, Glass::SMOKED);
        pen.text("Health", (40.0, 44.0), 20.0, Color::WHITE);
        pen.glass(Rect::new(38.0, 84.0, 110.0, 24.0), 12.0, Glass::colored(Color::hex(0xe03040)));
        pen.button(&button(40.0), "Play", Glass::colored(Color::hex(0x1c78f0)));
        pen.button(&button(235.0), "Options", Glass::CLEAR);
        pen.glass(
            button(430.0).area,
            26.0,
            Glass { ripple: Some((vec2(500.0, 304.0), seconds % 0.9)), ..Glass::CLEAR },
        );
    }))
}
