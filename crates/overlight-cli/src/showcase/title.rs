//! The title: a name that gathers out of living noise, and a menu of glass, over the village by night.

use overlight::{particles::Shape, prelude::*};

use super::{plan, village::Village};

const CHOICES: [(&str, Choice); 4] =
    [("Village", Choice::Place(0)), ("Arena", Choice::Place(1)), ("Dungeon", Choice::Place(2)), ("Quit", Choice::Quit)];
const BUTTON: Vec2 = vec2(250.0, 54.0);
const GAP: f32 = 14.0;
/// In a smaller window, all of it shrinks.
const ROOM: Vec2 = vec2(1000.0, 600.0);

#[derive(Clone, Copy)]
pub enum Choice {
    Place(usize),
    Quit,
}

pub struct Title {
    village: Village,
    name: EmitterId,
    buttons: [PushButton; 4],
    /// The one that Enter presses.
    focus: usize,
}

impl Title {
    pub fn over(mut scene: Scene, mut village: Village) -> overlight::Result<(Scene, Self)> {
        village.day.hour = 22.5;
        let effect = scene.load_effect("living-noise")?;
        let swarm = &mut scene[effect].swarms[0];
        (swarm.rate, swarm.area, swarm.shape) = (30_000.0, [72.0, 22.0], Shape::Ball(29.0, 7.5, 0.0));
        let thin = scene.image_of_text("overlight", TextStyle::new(172.0), 1152, 352);
        let bold = |x: u32, y: u32| (0..10).map(|i| thin.get(x + i % 5 * 2, y + i / 5 * 4)).max_by_key(|texel| texel.a);
        let word = scene.add(Image::from_fn(1152, 352, |x, y| bold(x, y).unwrap_or(Color::CLEAR)));
        let name = scene.add(Emitter::new(effect).mask(word).tint(Color::WHITE.faded(0.26)).on_screen());
        Ok((scene, Self { village, name, buttons: Default::default(), focus: 0 }))
    }

    pub fn play(&mut self, scene: &mut Scene, frame: &Frame) -> Option<Choice> {
        self.village.update(scene);
        let drift = Vec2::from_angle(0.06 * scene.time() as f32 + 2.0) * vec2(70.0, 12.0);
        (scene.camera.following, scene.camera.position) =
            (None, (plan::SQUARE + vec2(70.0, -46.0) + drift).extend(0.0));

        // A page cannot quit.
        let (screen, count) = (frame.screen(), CHOICES.len() - usize::from(cfg!(target_arch = "wasm32")));
        let (top, scale) = (screen.max.y * 0.5, (screen.size() / ROOM).min_element().min(1.0));
        scene[self.name].scale = scale;
        scene[self.name].position = vec3(screen.center().x, top * 0.5, 0.0).round();
        let pushed = |keys: [Key; 2]| usize::from(keys.iter().any(|&key| frame.pressed(key)));
        self.focus =
            (self.focus + count + pushed([Key::ArrowDown, Key::Tab]) - pushed([Key::ArrowUp, Key::KeyW])) % count;
        let mut chosen =
            (pushed([Key::Enter, Key::Space]) > 0 && !frame.held(Key::AltLeft)).then_some(CHOICES[self.focus].1);

        let mut pen = scene.on_screen();
        let dusk = Color::hex(0x040610);
        pen.rect(
            screen,
            Paint::linear((Vec2::Y * 0.55 * top, dusk.faded(0.93)), (Vec2::Y * 1.25 * top, dusk.faded(0.0))),
        );
        for (index, (button, (label, choice))) in self.buttons.iter_mut().zip(CHOICES).take(count).enumerate() {
            let corner = vec2(screen.center().x, top) + vec2(-BUTTON.x / 2.0, index as f32 * (BUTTON.y + GAP)) * scale;
            (button.area, button.radius) = (Rect::at(corner.round(), (BUTTON * scale).round()), BUTTON.y * scale / 2.0);
            chosen = chosen.or(button.update(frame.touch(), frame.dt).then_some(choice));
            pen.button(
                button,
                label,
                if index == self.focus {
                    Glass::colored(Color::hex(0x1c78f0))
                } else {
                    Glass { tint: Glass::SMOKED.tint, frost: 0.8, ..Glass::CLEAR }
                },
            );
        }
        chosen.or((frame.pressed(Key::Escape) && count == CHOICES.len()).then_some(Choice::Quit))
    }
}
