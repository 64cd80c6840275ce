//! The rings that spread from whatever stirs the water.

use glam::Vec4;
use overlight_scene::ground::{Stir, StirKind};

use crate::{
    ground::{StampRecord, Surroundings},
    light::GroundMap,
};

const WAVE_METRES: f32 = 0.45;
const METRES_A_SECOND: f32 = 1.1;

/// `plane` is the height that the map's own count from.
pub fn stamps_of(around: &Surroundings<'_>, map: GroundMap, plane: f32) -> impl Iterator<Item = StampRecord> {
    let (Surroundings { view, metre, .. }, now) = (*around, around.scene.time());
    around.stamps(map, move |stir| {
        let age = (now - stir.times[1]) as f32;
        let is_walking = stir.ends[0].distance(stir.ends[1]) > stir.radius / 64.0;
        let (age, speed, strength) = match stir.kind {
            StirKind::Passed if ((stir.times[1] / Stir::TICK).round() as u64).is_multiple_of(2) => {
                (age, METRES_A_SECOND * metre, 1.0)
            }
            // Who stands still makes faint ones.
            StirKind::Present if !is_walking => ((now % Stir::SECONDS) as f32, 0.5 * METRES_A_SECOND * metre, 0.6),
            StirKind::Blast(strength) => (age, stir.radius, 2.0 * strength.min(2.0)),
            _ => return None,
        };
        let is_blast = matches!(stir.kind, StirKind::Blast(_));
        let (ring, wave) = (
            speed * age + if is_blast { 0.0 } else { 0.4 * stir.radius },
            WAVE_METRES * metre * if is_blast { 2.0 } else { 1.0 },
        );
        let (left, radius) = ((1.0 - age / Stir::SECONDS as f32).max(0.0), ring + wave);
        let values = Vec4::new(
            ring / radius,
            wave / radius,
            strength * left * left * (8.0 * age).min(1.0),
            stir.ends[1].z - plane - 0.1 * metre,
        );
        let stamp = StampRecord::on(&map, view.picture_from_ground, [stir.ends[1].truncate(); 2], radius, values)?;
        Some(StampRecord { is_blast: is_blast.into(), ..stamp })
    })
}
