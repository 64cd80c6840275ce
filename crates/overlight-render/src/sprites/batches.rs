//! Groups the sprites near a view into the fewest draws.

use std::{collections::BTreeMap, ops::Range};

use glam::Vec2;

use super::{
    order,
    residents::{Resident, Residents},
};
use crate::{
    RenderError,
    art::{Class, Kind, Mix, Program, QuadIndices, Quads, Run, Zone},
    gpu::Context,
    view::View,
};

#[derive(Default)]
pub struct Batches {
    /// Solid and masked sprites with a silhouette.
    pub actors: Vec<Run>,
    /// The other solid and masked sprites, and the cores of soft ones.
    pub solids: Vec<Run>,
    /// From back to front.
    pub blended: Vec<Run>,
    /// Those of `blended` that have a silhouette.
    pub soft_actors: Vec<Run>,
    /// The slots of all that have one.
    pub marked: Vec<u32>,
    pub has_patterns: bool,
    /// Where strokes must sort among the sprites: each blended image's key, and its first index.
    stops: Vec<(u32, u32)>,
    meets_strokes: bool,

    pub quads: Quads,
    /// Those of `actors` and `solids`, which stay while sprites only move.
    solid_quads: usize,
    /// The slots of each sprite, the oldest first.
    sprites: Vec<Range<u32>>,
    blended_slots: Vec<u32>,
    has_ranks: bool,
    needs_sorting: bool,
    is_regrouped: bool,
    /// What the order was worked out with: the view's origin, the way that is nearer, and the fineness of its depth.
    ordered_for: Option<(Vec2, Vec2, f32)>,
    ties: order::Ties,
    /// The blended slots in the order of drawing, each after its key.
    keyed: Vec<(u32, u32)>,
}

impl Batches {
    pub fn has_marks(&self) -> bool {
        !self.actors.is_empty() || !self.soft_actors.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.quads.len() == 0
    }

    /// The first index of the blended sprites that are in front of a stroke with this key.
    pub fn index_after(&self, key: u32) -> u32 {
        self.stops.get(self.stops.partition_point(|stop| stop.0 <= key)).map_or(u32::MAX, |stop| stop.1)
    }

    /// The key and the slot of each blended image, if they meet strokes.
    pub fn keyed(&self) -> &[(u32, u32)] {
        &self.keyed[..self.stops.len()]
    }

    /// Says whether that is a change, after which the sprites must be grouped again.
    pub fn set_meets_strokes(&mut self, meets_strokes: bool) -> bool {
        std::mem::replace(&mut self.meets_strokes, meets_strokes) != meets_strokes
    }

    pub fn group(&mut self, residents: &Residents, sprites: impl Iterator<Item = Range<u32>>) {
        self.sprites.clear();
        self.sprites.extend(sprites);
        let mut members = vec![Vec::new(); residents.classes.len()];
        let (mut sheets, mut cores, mut floors) = (0, Vec::new(), Vec::new());
        self.blended_slots.clear();
        self.has_patterns = false;
        for slot in self.sprites.iter().cloned().flatten() {
            let resident = &residents.slots[slot as usize];
            members[resident.class as usize].push(slot);
            if residents.classes[resident.class as usize].kind.mix().is_blended() {
                self.blended_slots.push(slot);
            }
            if resident.has_core {
                cores.push(slot);
            }
            sheets += usize::from(resident.shape.zone == Zone::Sheet);
            self.has_patterns |= resident.has_pattern;
        }

        self.marked.clear();
        let marked = residents.classes.iter().zip(&members).filter(|(class, _)| class.is_marked);
        marked.for_each(|(_, members)| self.marked.extend(members));

        // Opaque art joins masked art where there is any, which saves a draw and keeps ties in order for free.
        let in_use = || {
            residents.classes.iter().zip(&members).filter(|(_, members)| !members.is_empty()).map(|(&class, _)| class)
        };
        let batch_class = |class: Class| {
            let masked = Class { kind: Kind::Masked, ..class };
            if class.kind == Kind::Opaque && in_use().any(|used| used == masked) { masked } else { class }
        };
        let mut batches = BTreeMap::<Class, Vec<u32>>::new();
        for (index, &class) in (0..).zip(&residents.classes).filter(|&(index, _)| !members[index as usize].is_empty()) {
            batches.entry(batch_class(class)).or_default().push(index);
        }
        self.ties.batch_of_class.resize(residents.classes.len(), 0);
        for (batch, classes) in (0..).zip(batches.values()) {
            classes.iter().for_each(|&class| self.ties.batch_of_class[class as usize] = batch);
        }

        self.quads.truncate(0);
        self.actors.clear();
        self.solids.clear();
        let mut push = |runs: &mut Vec<Run>, program: Program, mix: Mix, slot: u32| {
            self.quads.push(runs, program, mix, slot, residents.slots[slot as usize].shape.pieces);
        };
        let class_of = |slot: u32| residents.slots[slot as usize].class as usize;
        for (class, merged) in batches.iter().filter(|(class, _)| !class.kind.mix().is_blended()) {
            let runs = if class.is_marked { &mut self.actors } else { &mut self.solids };
            // Floors come last, so that what stands on them spares their shading.
            let place = |slot: u32| match residents.slots[slot as usize].shape.zone {
                Zone::Floor => floors.push(slot),
                _ => push(runs, class.program, class.kind.mix(), slot),
            };
            if let [only] = merged[..] {
                members[only as usize].iter().copied().for_each(place);
            } else {
                let slots = self.sprites.iter().cloned().flatten();
                slots.filter(|&slot| merged.contains(&(class_of(slot) as u32))).for_each(place);
            }
            floors.drain(..).for_each(|slot| push(runs, class.program, class.kind.mix(), slot));
        }
        cores.sort_by_key(|&slot| residents.classes[class_of(slot)].program);
        cores
            .iter()
            .for_each(|&slot| push(&mut self.solids, residents.classes[class_of(slot)].program, Mix::Core, slot));
        self.solid_quads = self.quads.len();

        // Light that only adds up, or only darkens, comes out the same in any order.
        let mut blended = in_use().filter(|class| class.kind.mix().is_blended());
        self.needs_sorting = blended.next().is_some_and(|first| {
            let is_alike = |class: Class| class.kind == first.kind && !class.is_marked;
            self.meets_strokes || first.kind == Kind::Alpha || !is_alike(first) || !blended.all(is_alike)
        });
        if !self.needs_sorting {
            self.blended_slots.sort_by_key(|&slot| residents.classes[class_of(slot)].program);
        }
        self.ties.others.clear();
        if batches.len() > 1 || sheets > 1 || !cores.is_empty() && self.sprites.len() > 1 {
            let size = |classes: &&Vec<u32>| classes.iter().map(|&class| members[class as usize].len()).sum::<usize>();
            let largest =
                batches.values().max_by_key(size).map(|classes| self.ties.batch_of_class[classes[0] as usize]);
            let is_other = |&slot: &u32| {
                let Resident { class, has_core, shape, .. } = residents.slots[slot as usize];
                Some(self.ties.batch_of_class[class as usize]) != largest || has_core || shape.zone == Zone::Sheet
            };
            self.ties.others.extend(self.sprites.iter().map(|slots| slots.start).filter(is_other));
        }
        self.is_regrouped = true;
    }

    /// Does the part of the work that depends on where the sprites are.
    pub fn order(&mut self, context: &mut Context, residents: &mut Residents, view: &View, has_moved: bool) {
        let depth_scale = (view.record.origin, view.record.nearness, view.record.steps_per_unit);
        let has_moved = self.ordered_for.replace(depth_scale) != Some(depth_scale) || has_moved;
        let is_regrouped = std::mem::take(&mut self.is_regrouped);
        let needs_ranks = !self.ties.others.is_empty();
        if (has_moved || is_regrouped) && (needs_ranks || self.has_ranks) {
            self.has_ranks = needs_ranks;
            order::rank_ties(&mut self.ties, residents, view, &self.sprites);
        }
        if !(is_regrouped || has_moved && self.needs_sorting) {
            return;
        }

        self.keyed.clear();
        if self.needs_sorting {
            order::back_to_front(&mut self.keyed, residents, view, &self.blended_slots);
        } else {
            self.keyed.extend(self.blended_slots.iter().map(|&slot| (0, slot)));
        }
        self.quads.truncate(self.solid_quads);
        self.blended.clear();
        self.soft_actors.clear();
        self.stops.clear();
        let described = || {
            self.keyed.iter().map(|&(key, slot)| {
                let resident = &residents.slots[slot as usize];
                (key, slot, resident.shape.pieces, &residents.classes[resident.class as usize])
            })
        };
        for (key, slot, pieces, class) in described() {
            if self.meets_strokes {
                self.stops.push((key, self.quads.index_count()));
            }
            self.quads.push(&mut self.blended, class.program, class.kind.mix(), slot, pieces);
        }
        if residents.classes.iter().any(|class| class.is_marked && class.kind.mix().is_blended()) {
            for (_, slot, pieces, class) in described().filter(|(.., class)| class.is_marked) {
                self.quads.push(&mut self.soft_actors, class.program, Mix::Over, slot, pieces);
            }
        }

        let limit = QuadIndices::most(context);
        if self.quads.len() > limit {
            context.report(RenderError::TooMany { what: "pieces of sprites", limit });
            self.quads.truncate(limit);
            let end = self.quads.index_count();
            for runs in [&mut self.actors, &mut self.solids, &mut self.blended, &mut self.soft_actors] {
                runs.iter_mut().for_each(|run| run.indices = run.indices.start.min(end)..run.indices.end.min(end));
            }
        }
        residents.buffers.set_quads(&self.quads);
    }
}
