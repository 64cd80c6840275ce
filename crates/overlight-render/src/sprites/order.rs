//! The order that the depth buffer cannot give: among ties, and among translucent sprites.

use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::residents::Residents;
use crate::{
    art::{PlaceRecord, Zone},
    view::View,
};

/// Finds the sprites that tie across batches.
#[derive(Default)]
pub struct Ties {
    /// For each class, a number that it shares with those that are drawn in one run with it.
    pub batch_of_class: Vec<u32>,
    /// The first slots of all sprites but the plain ones of the largest batch, which need no rank among themselves.
    pub others: Vec<u32>,
    /// Set at the lower bits of their keys.
    is_contested: Vec<bool>,
    /// For each depth, the batch and the rank of the latest sprite there.
    latest: FxHashMap<u32, (u32, u32)>,
}

const VALUE_BITS: u32 = 28;

/// The layers of the back-to-front order.
#[derive(Clone, Copy)]
enum Tier {
    Floor,
    /// Raised sheets by height, and under each the cards that are wholly below it.
    Sheets,
    Standing,
    Overhead,
}

fn key(tier: Tier, value: i32) -> u32 {
    let middle = 1 << (VALUE_BITS - 1);
    (tier as u32) << VALUE_BITS | (value.clamp(-middle, middle - 1) + middle) as u32
}

/// After all that stands, and before all that is overhead.
pub const LAST_STANDING_KEY: u32 = ((Tier::Overhead as u32) << VALUE_BITS) - 1;

/// The nearness that a key stands for, if its thing stands.
pub fn nearness_of(view: &View, key: u32) -> Option<f32> {
    let quantum = (key & ((1 << VALUE_BITS) - 1)) as i32 - (1 << (VALUE_BITS - 1));
    (key >> VALUE_BITS == Tier::Standing as u32).then(|| quantum as f32 * view.quantum_units())
}

/// Equal for things of equal depth, and greater for a nearer one of the same zone.
#[inline]
pub fn depth_key(view: &View, zone: Zone, position: Vec3, face_nearness: f32) -> u32 {
    let flat = |tier, per_unit: f32| key(tier, ((position.z * per_unit).round() as i32).saturating_mul(2));
    match zone {
        Zone::Standing => key(Tier::Standing, view.quantum(position, face_nearness)),
        Zone::Floor if !view.is_deep => flat(Tier::Floor, 16.0),
        Zone::Floor | Zone::Sheet => flat(Tier::Sheets, 1024.0),
        Zone::Overhead => flat(Tier::Overhead, 16.0),
    }
}

#[inline]
fn key_of(residents: &Residents, view: &View, slot: u32) -> u32 {
    let shape = &residents.slots[slot as usize].shape;
    depth_key(view, shape.zone, residents.buffers.places[slot as usize].position, shape.face_nearness)
}

/// Ties go to the later sprite. Within one batch the order of drawing sees to that; across batches the later sprite
/// is moved a step nearer.
pub fn rank_ties(ties: &mut Ties, residents: &mut Residents, view: &View, sprites: &[Range<u32>]) {
    /// The depth of a sheet is interpolated, which is not exact to the step.
    const SHEET_STEPS: u32 = 4;
    let Ties { batch_of_class, others, is_contested, latest } = ties;
    let mask = (16 * others.len()).next_power_of_two() - 1;
    is_contested.clear();
    is_contested.resize(mask + 1, false);
    others.iter().for_each(|&slot| is_contested[key_of(residents, view, slot) as usize & mask] = true);
    latest.clear();
    for slots in sprites {
        let (first, key) = (&residents.slots[slots.start as usize], key_of(residents, view, slots.start));
        let (mut rank, mut step) = (0, 0);
        if is_contested[key as usize & mask] {
            step = if first.shape.zone == Zone::Sheet { SHEET_STEPS } else { 0 };
            let (batch, count) =
                (batch_of_class[first.class as usize] * 2 + u32::from(first.has_core), slots.len() as u32);
            let (_, last) = latest
                .entry(key)
                .and_modify(|tie| *tie = (batch, tie.1 + (step * count).max((tie.0 != batch).into())))
                .or_insert((batch, step * (count - 1)));
            rank = *last - step * (count - 1);
        }
        for (part, slot) in (0..).zip(slots.clone()) {
            let place = residents.buffers.places[slot as usize];
            let ranked = PlaceRecord::new(place.position, slot, (rank + step * part).min(PlaceRecord::HIGHEST_RANK));
            if ranked.style_and_rank != place.style_and_rank {
                *residents.buffers.places.edit(slot as usize) = ranked;
            }
        }
    }
}

/// Sorts slots, which come in the order of their age, so that ties stay in that order.
pub fn back_to_front(keyed: &mut Vec<(u32, u32)>, residents: &Residents, view: &View, slots: &[u32]) {
    keyed.extend(slots.iter().map(|&slot| (key_of(residents, view, slot), slot)));
    radsort::sort_by_key(keyed, |&(key, _)| key);

    let start_of =
        |keyed: &[(u32, u32)], tier: Tier| keyed.partition_point(|&(key, _)| key >> VALUE_BITS < tier as u32);
    let [sheets, standing, overhead] = [Tier::Sheets, Tier::Standing, Tier::Overhead].map(|tier| start_of(keyed, tier));
    if sheets < standing && standing < overhead {
        let (sheet_keys, card_keys) = keyed[sheets..overhead].split_at_mut(standing - sheets);
        let position = |slot: u32| residents.buffers.places[slot as usize].position;
        let bounds = |slot: u32| residents.area_of(slot, view);
        for (card_key, card) in card_keys {
            let top = position(*card).z - residents.slots[*card as usize].shape.bounds.min.y;
            let higher = &sheet_keys[sheet_keys.partition_point(|&(_, sheet)| position(sheet).z < top)..];
            if let Some((sheet_key, _)) = higher.iter().find(|&&(_, sheet)| bounds(sheet).overlaps(bounds(*card))) {
                *card_key = sheet_key - 1;
            }
        }
        keyed[sheets..overhead].sort_by_key(|&(key, _)| key);
    }
}
