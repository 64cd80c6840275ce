//! The workload of glass.

use overlight::prelude::*;

use super::{Game, VIEW, sprites, stage};

/// Buttons in five columns that cover a quarter of the view, however many they are, over 2,000 walkers.
pub fn glass(count: u32) -> Game {
    let mut scene = stage();
    let looks = sprites::looks_in_sheet(&mut scene);
    let walkers = sprites::walkers(&mut scene, &looks, 2_000, 1.0);
    let cell = VIEW.size() / vec2(5.0, count.div_ceil(5).max(1) as f32);
    let area = |i: u32| Rect::at((uvec2(i % 5, i / 5).as_vec2() + 0.25) * cell, cell / 2.0);
    let mut buttons: Vec<_> = (0..count).map(|i| PushButton::new(area(i), 16.0)).collect();
    Game::new(scene, move |scene| {
        walkers.step(scene);
        let touch = Touch { at: Some(super::pointer(scene.time())), is_down: scene.time().fract() < 0.2 };
        let mut pen = scene.on_screen();
        for button in &mut buttons {
            button.update(touch, 1.0 / 60.0);
            pen.glass(button.area, button.radius, button.dress(Glass::CLEAR));
            pen.text("Button", button.area.center(), TextStyle::new(22.0).anchor(0.5, 0.5), Color::WHITE);
        }
    })
}
