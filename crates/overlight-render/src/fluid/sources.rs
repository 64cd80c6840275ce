//! What stirs the fluid and feeds it in one step.

use glam::{Vec2, Vec4};
use overlight_scene::{Plume, ground::StirKind};

use super::STEPS_A_SECOND;
use crate::{
    ground::{StampRecord, Surroundings},
    light::GroundMap,
};

/// How long a spill or a blast goes on.
const BURST_SECONDS: f64 = 0.2;

fn is_bursting(since: f64, time: f64) -> bool {
    since < time && time <= since + BURST_SECONDS + 1e-6
}

/// `base` is the height of the fluid's ground.
pub fn forces(around: &Surroundings<'_>, map: GroundMap, base: f32, time: f64) -> impl Iterator<Item = StampRecord> {
    let Surroundings { view, metre, .. } = *around;
    around.stamps(map, move |stir| {
        let ([from, to], [start, end]) = (stir.ends, stir.times);
        let (at, radius, values) = match stir.kind {
            StirKind::Blast(strength) if is_bursting(start, time) && (to.z - base).abs() < stir.radius => {
                let grown = ((time - start) / BURST_SECONDS) as f32;
                (to, stir.radius * grown, (map.size.as_vec2(), 0.3 * strength.min(1.0), 0.5 * strength.min(1.0)))
            }
            StirKind::Passed | StirKind::Present
                if start < time && time <= end + 1e-6 && (to.z - base).abs() < 2.0 * metre =>
            {
                let velocity = (to - from).truncate() / (end - start) as f32;
                let in_cells = view.picture_from_ground * velocity * map.texels_per_unit / STEPS_A_SECOND as f32;
                let grip = (velocity.length() / metre).min(1.0) * 0.3;
                (
                    from.lerp(to, ((time - start) / (end - start)) as f32),
                    0.8 * stir.radius,
                    (in_cells.clamp_length_max(1.0) * grip, 0.08 * grip, grip),
                )
            }
            _ => return None,
        };
        let stamp = StampRecord::on(&map, view.picture_from_ground, [at.truncate(); 2], radius, values.into())?;
        Some(StampRecord { is_blast: matches!(stir.kind, StirKind::Blast(_)).into(), ..stamp })
    })
}

/// With no `time`, just the plumes. `inflow` is the share of its supply that each dye takes in a step.
pub fn supply(
    around: &Surroundings<'_>,
    map: GroundMap,
    inflow: Vec4,
    time: Option<f64>,
) -> impl Iterator<Item = StampRecord> {
    let Surroundings { scene, view, secrets, .. } = *around;
    let plumes =
        scene.plumes().filter(move |plume| !secrets.hide_rider(scene, plume.rides)).map(|plume| (plume, false));
    let spills = scene.spills().iter().filter(move |spill| {
        time.is_some_and(|time| is_bursting(spill.time, time)) && !secrets.hide_point(spill.plume.position)
    });
    let whole = view.ground_under(map.area());
    plumes.chain(spills.map(|spill| (spill.plume, true))).filter_map(
        move |(Plume { dye, position, radius, density, .. }, is_spill)| {
            let channel = *Vec4::AXES.get(scene.dyes().position(|(id, _)| id == dye)?)?;
            // A spill must reach its density before it ends.
            let haste = if is_spill {
                1.0 - (1.0 - inflow.dot(channel)).powf((BURST_SECONDS * STEPS_A_SECOND) as f32)
            } else {
                1.0
            };
            let is_boundless = radius > 1e3 * whole.size().max_element();
            let (at, radius): (Vec2, _) = if is_boundless {
                (whole.center(), 4.0 * whole.size().max_element())
            } else {
                (position.truncate(), radius)
            };
            StampRecord::on(&map, view.picture_from_ground, [at; 2], radius, channel * density.clamp(0.0, 64.0) / haste)
        },
    )
}
