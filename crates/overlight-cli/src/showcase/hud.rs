//! The glass over a place: its name, the hero's health, the keys, and the way back to the title.

use overlight::prelude::*;

use super::switches;

const MARGIN: f32 = 14.0;
const PADDING: Vec2 = vec2(22.0, 8.0);
const MENU: Rect = Rect::new(MARGIN, MARGIN, 84.0, 38.0);

pub struct Status {
    pub name: String,
    pub keys: &'static str,
    /// From 0 to 1.
    pub health: f32,
}

pub struct Hud {
    menu: PushButton,
}

impl Default for Hud {
    fn default() -> Self {
        Self { menu: PushButton::new(MENU, 19.0) }
    }
}

impl Hud {
    /// The touch, unless it is on a control.
    pub fn spare(&self, touch: Touch) -> Touch {
        Touch { at: touch.at.filter(|&at| !self.menu.contains(at)), ..touch }
    }

    /// Says whether the menu was asked for.
    pub fn show(&mut self, scene: &mut Scene, frame: &Frame, status: &Status) -> bool {
        let is_clicked = self.menu.update(frame.touch(), frame.dt);
        let screen = frame.screen();
        let small = TextStyle {
            wrap: Some(screen.size().x - 2.0 * (MARGIN + PADDING.x)),
            ..TextStyle::new(13.0).anchor(0.5, 0.0)
        };
        // Lines break only between one key's help and the next.
        let lines = [status.keys, switches::KEYS].map(|line| line.replace(' ', "\u{a0}").replace("·\u{a0}", "· "));
        let [upper, lower] = lines.each_ref().map(|line| scene.measure_text(line, small));
        let size = vec2(upper.x.max(lower.x), upper.y + lower.y + 3.0) + 2.0 * PADDING;
        let keys = Rect::at(vec2(screen.center().x - size.x / 2.0, screen.max.y - MARGIN - size.y).round(), size);
        let plate = Rect::new(MENU.max.x + 10.0, MARGIN, 290.0, MENU.size().y);
        let bar = Rect::new(plate.max.x - 142.0, plate.center().y - 8.0, 128.0, 16.0);
        let left = Rect::at(bar.min, bar.size().with_x(16.0 + (bar.size().x - 16.0) * status.health));

        let mut pen = scene.on_screen();
        pen.button(&self.menu, "Menu", Glass::CLEAR);
        pen.glass(plate, 19.0, Glass::SMOKED);
        pen.text(
            &status.name,
            (plate.min.x + 18.0, plate.center().y),
            TextStyle::new(15.0).anchor(0.0, 0.5),
            Color::WHITE,
        );
        pen.rounded_rect(bar, 8.0, Color::BLACK.faded(0.45));
        pen.glass(left, 8.0, Glass::colored(Color::hex(0xff2040)));
        pen.glass(keys, 18.0, Glass::SMOKED);
        let first = vec2(keys.center().x, keys.min.y + PADDING.y);
        pen.text(&lines[0], first, small, Color::WHITE);
        pen.text(&lines[1], first + Vec2::Y * (upper.y + 3.0), small, Color::hex(0xb8c4d8));
        is_clicked
    }
}
