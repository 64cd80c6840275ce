//! A drag box, rings around those in it, an outline and a selected row.

use overlight::prelude::*;

use crate::{SIZE, Update};

pub fn show(scene: &mut Scene, hero: SpriteId) -> overlight::Result<Update> {
    let slime = scene.load_image("assets/slime.png")?;
    let slimes = [(200.0, 196.0), (224.0, 214.0), (350.0, 190.0)];
    let slimes = slimes.map(|(x, y)| scene.add(Sprite::upright(slime).at(x, y).actor()));
    scene[hero].actor = true;
    Ok(Box::new(move |scene| {
        let (dragged, row) = (Rect::new(170.0, 156.0, 186.0, 122.0), Rect::new(16.0, 320.0, 300.0, 22.0));
        for actor in scene.actors_in(&scene.camera.framing(scene, SIZE, 1.0), dragged) {
            scene.ring(actor, Color::hex(0x9cf08c));
        }
        scene.outline(slimes[2], Color::WHITE);
        let mut pen = scene.on_screen();
        pen.selection(dragged, Selection::DRAG);
        pen.selection(row, Selection::CLASSIC);
        pen.text("Three are selected", row.min + vec2(8.0, 2.0), 14.0, Color::BLACK);
    }))
}
