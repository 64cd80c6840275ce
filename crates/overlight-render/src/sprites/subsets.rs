//! Finds a few of the sprites in the batches, to draw them again.

use overlight_scene::{Carrier, Rect, Scene, SpriteId};

use super::SpriteCache;
use crate::{
    art::{Mix, Run},
    model::Draws,
    pick::Subset,
    view::View,
};

impl SpriteCache {
    fn subset<'a>(&self, models: &'a Draws, mut is_wanted: impl FnMut(u32) -> bool) -> Subset<'a> {
        let batches = &self.batches;
        let mut sift = |runs: &[Run], into: &mut Vec<Run>| {
            for run in runs.iter().filter(|run| matches!(run.mix, Mix::Replace | Mix::Cutout | Mix::Over)) {
                batches.quads.sift(run, into, &mut is_wanted);
            }
        };
        let mut actors = Vec::new();
        sift(&batches.actors, &mut actors);
        let mut sprites = actors.clone();
        sift(&batches.solids, &mut sprites);
        sift(&batches.blended, &mut sprites);
        sift(&batches.soft_actors, &mut actors);
        Subset { sprites, actors, models }
    }

    fn owner(&self, scene: &Scene, slot: u32) -> Option<SpriteId> {
        scene.sprites().id_at(self.residents.slots[slot as usize].owner as usize)
    }

    /// Those that may show in some pixels, and whose each of their slots is.
    pub fn near<'a>(
        &self,
        scene: &Scene,
        (view, pixels): (&View, Rect),
        models: &'a Draws,
    ) -> (Subset<'a>, Vec<(u32, SpriteId)>) {
        /// In a wider area, one draw of all sprites is cheaper than one for each.
        const WORTH_SIFTING_PX: f32 = 64.0;
        let takes_all = view.orbits() || pixels.size().max_element() > WORTH_SIFTING_PX;
        let [min, max] = [pixels.min - 2.0, pixels.max + 2.0].map(|pixel| view.visible.min + pixel / view.framing.zoom);
        // A wader is drawn lower than it is.
        let area = Rect { min: min.with_y(min.y - 2.0 * scene.sound_metre()), max };
        let (across, middle) = (view.picture_from_ground.row(0), area.center().x);
        let reach = area.size().x / 2.0 + self.residents.widest;
        let (places, mut owners) = (&self.residents.buffers.places[..], Vec::new());
        let subset = self.subset(models, |slot| {
            let position = places[slot as usize].position;
            let is_near = takes_all
                || (across.dot(position.truncate()) - middle).abs() <= reach
                    && self.residents.slots[slot as usize].shape.bounds.moved(view.project(position)).overlaps(area);
            if is_near {
                owners.extend(self.owner(scene, slot).map(|owner| (slot, owner)));
            }
            is_near
        });
        (subset, owners)
    }

    /// Those among some things.
    pub fn among<'a>(&self, scene: &Scene, things: &[Carrier], models: &'a Draws) -> Subset<'a> {
        let mut is_wanted = vec![false; self.residents.slots.len()];
        for index in things.iter().filter_map(|thing| match thing {
            Carrier::Sprite(id) => scene.sprites().index_of(*id),
            _ => None,
        }) {
            self.known[index].slots().for_each(|slot| is_wanted[slot as usize] = true);
        }
        self.subset(models, |slot| is_wanted[slot as usize])
    }
}
