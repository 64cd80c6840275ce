//! The showcase: a title, a village, an arena and a dungeon, all made by code.

pub mod arena;
pub mod art;
mod day;
mod dungeon;
mod hud;
mod life;
mod marsh;
mod party;
mod plan;
mod scenery;
mod switches;
mod title;
pub mod village;

use overlight::{Carrier, prelude::*};

use self::{
    arena::Arena,
    dungeon::Dungeon,
    hud::{Hud, Status},
    title::{Choice, Title},
    village::Village,
};
use crate::{minimap::Minimap, steering::Steering};

/// One of the showcase's worlds.
trait Place {
    /// `touch` is what the controls on the screen have left of the pointer.
    fn play(&mut self, scene: &mut Scene, frame: &Frame, touch: Touch) -> overlight::Result<Status>;

    /// The hero, and then the others on the map.
    fn people(&self) -> Vec<Carrier>;
}

struct Visit {
    place: Box<dyn Place>,
    /// The one that shows is in the window instead.
    scene: Scene,
    minimap: Minimap,
}

impl Visit {
    fn of((scene, place): (Scene, impl Place + 'static)) -> Self {
        Self { place: Box::new(place), scene, minimap: Minimap::default() }
    }
}

pub struct Showcase {
    title: Title,
    /// In the order of the title's buttons.
    visits: [Visit; 3],
    /// The scene behind the title, while something else shows.
    title_scene: Scene,
    shown: Option<usize>,
    hud: Hud,
    steering: Steering,
}

impl Showcase {
    pub fn build() -> overlight::Result<(Scene, Self)> {
        let (scene, village) = Village::build()?;
        let (title_scene, title) = Title::over(scene.clone(), village.clone())?;
        let visits = [Visit::of((scene, village)), Visit::of(Arena::build()?), Visit::of(Dungeon::build()?)];
        let (hud, steering) = Default::default();
        Ok((title_scene, Self { title, visits, title_scene: Scene::new(), shown: None, hud, steering }))
    }

    pub fn window() -> Window {
        Window { picks: true, ..Window::default() }
    }

    pub fn update(&mut self, scene: &mut Scene, frame: &mut Frame) {
        let next = self.play(scene, frame).unwrap_or_else(|error| {
            tracing::error!("{error}");
            self.shown
        });
        if next != self.shown {
            for shown in [std::mem::replace(&mut self.shown, next), next] {
                std::mem::swap(scene, shown.map_or(&mut self.title_scene, |index| &mut self.visits[index].scene));
            }
            frame.warm_up(scene);
        }
    }

    /// Returns what is to show next.
    fn play(&mut self, scene: &mut Scene, frame: &mut Frame) -> overlight::Result<Option<usize>> {
        let Some(index) = self.shown else {
            return Ok(match self.title.play(scene, frame) {
                Some(Choice::Place(index)) => Some(index),
                Some(Choice::Quit) => {
                    frame.quit();
                    None
                }
                None => None,
            });
        };
        let Visit { place, minimap, .. } = &mut self.visits[index];
        let status = place.play(scene, frame, self.hud.spare(frame.touch()))?;
        switches::apply(scene, frame);
        self.steering.apply(scene, frame);
        minimap.show(scene, frame, &place.people())?;
        let leaves = self.hud.show(scene, frame, &status) || frame.pressed(Key::Escape);
        Ok((!leaves).then_some((index + usize::from(frame.pressed(Key::Tab))) % self.visits.len()))
    }
}
