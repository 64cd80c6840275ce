//! Finds a few of the sprites in the batches, to draw them again.

use glam::{Vec4, Vec4Swizzles};
use overlight_scene::{Carrier, Rect, Scene, SpriteId};

use super::SpriteCache;
use crate::{
    art::{Mix, PlaceRecord, Run},
    model::Draws,
    pick::Subset,
    view::View,
};

impl SpriteCache {
    /// `slots` are in rising order. With none it has all.
    fn subset<'a>(&self, models: &'a Draws, slots: Option<&[u32]>) -> Subset<'a> {
        let batches = &self.batches;
        let sift = |runs: &[Run], into: &mut Vec<Run>| {
            for run in runs.iter().filter(|run| matches!(run.mix, Mix::Replace | Mix::Cutout | Mix::Over)) {
                match slots {
                    Some(slots) => batches.quads.sift(run, slots, into),
                    None => run.clone().append_to(into),
                }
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
        let places = &self.residents.buffers.places[..];
        let slots = (!view.orbits() && pixels.size().max_element() <= WORTH_SIFTING_PX).then(|| {
            let [min, max] =
                [pixels.min - 1.0, pixels.max + 1.0].map(|pixel| view.visible.min + pixel / view.framing.zoom);
            // A wader is drawn lower than it is.
            let sunk = if scene.waters().len() > 0 { 2.0 * scene.sound_metre() } else { 0.0 };
            let area = Rect { min: min.with_y(min.y - sunk), max };
            let extent = self.residents.extent;
            let feet = Rect { min: area.min - extent.max, max: area.max - extent.min };
            let ground =
                Rect::around(feet.corners().map(|corner| view.framing.projection.unproject(corner).truncate()));
            let (middle, half) = (ground.center().extend(0.0).extend(0.0), ground.size() / 2.0);
            // Each axis by itself needs no branch: some are in line with that ground, or raised and need a closer look.
            let may_reach = |block: &[PlaceRecord]| {
                let ways = block.iter().map(|place| (Vec4::from_array(bytemuck::cast(*place)) - middle).abs());
                let (least, most) =
                    ways.fold((Vec4::MAX, Vec4::ZERO), |(least, most), way| (least.min(way), most.max(way)));
                least.xy().cmple(half).all() || most.z > 0.0
            };
            let (mut slots, (blocks, rest)) = (Vec::new(), places.as_chunks::<8>());
            let blocks = blocks.iter().map(|block| (&block[..], may_reach(block))).chain([(rest, true)]);
            for (first, (block, may_reach)) in (0..).step_by(8).zip(blocks) {
                if may_reach {
                    for (slot, place) in
                        (first..).zip(block).filter(|(_, place)| feet.contains(view.project(place.position)))
                    {
                        let bounds = self.residents.slots[slot as usize].shape.bounds;
                        slots.extend(bounds.moved(view.project(place.position)).overlaps(area).then_some(slot));
                    }
                }
            }
            slots
        });
        let subset = self.subset(models, slots.as_deref());
        let slots = slots.unwrap_or_else(|| (0..places.len() as u32).collect());
        (subset, slots.into_iter().filter_map(|slot| Some((slot, self.owner(scene, slot)?))).collect())
    }

    /// Those among some things.
    pub fn among<'a>(&self, scene: &Scene, things: &[Carrier], models: &'a Draws) -> Subset<'a> {
        let indices = things.iter().filter_map(|thing| match thing {
            Carrier::Sprite(id) => scene.sprites().index_of(*id),
            _ => None,
        });
        let mut slots: Vec<_> = indices.flat_map(|index| self.known[index].slots()).collect();
        slots.sort_unstable();
        self.subset(models, Some(&slots))
    }
}
