//! The wind, and the map of how trails push foliage. That keeps no history: it is drawn anew from the scene's trails.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec4};
use overlight_scene::{
    Scene,
    ground::{Stir, StirKind},
};

use super::{GroundRecord, StampRecord, Surroundings};
use crate::{gpu::Attachment, light::GroundMap, view::View};

const TEXELS_PER_METRE: f32 = 4.0;

/// Where the wind blows to, at its strength.
pub fn wind_of(scene: &Scene) -> Vec2 {
    Some(Vec2::from_angle(scene.wind.direction) * scene.wind.strength.clamp(0.0, 2.0))
        .filter(|wind| wind.is_finite())
        .unwrap_or_default()
}

/// Gusts that roll downwind, a slower wave across them, and two quick ones that make each plant flutter.
pub fn set_wind(record: &mut GroundRecord, scene: &Scene, view: &View) {
    let (wind, metre) = (scene.wind, f64::from(scene.sound_metre()));
    let [length, seconds] = [wind.gust_metres, wind.gust_seconds].map(|it| f64::from(it.max(1e-3)));
    let waves = [(0.0, length, seconds), (1.2, 1.7 * length, 2.3 * seconds), (0.5, 1.9, 1.13), (-0.9, 1.3, 0.83)];
    let waves = waves.map(|(turn, metres, seconds)| {
        let across = DVec2::from_angle(f64::from(wind_of(scene).to_angle()) + turn) / (metres * metre);
        across.extend((across.dot(view.record.origin.as_dvec2()) - scene.time() / seconds).fract()).as_vec3()
    });
    record.gusts = [0, 1, 2].map(|part| waves.map(|wave| wave[part]).into());
    let viewpoint = view.framing.viewpoint;
    // A card cannot lean far towards the viewer without turning over.
    let (right, front) = (viewpoint.right.truncate().normalize(), 0.3 * viewpoint.front);
    (record.wind, record.card_axes) = (wind_of(scene), Vec4::new(right.x, front.x, right.y, front.y));
}

#[derive(Default)]
pub struct PushMap {
    pub texture: Attachment,
    pub stamps: Range<u32>,
}

pub fn map_for(around: &Surroundings<'_>) -> GroundMap {
    let fineness = (TEXELS_PER_METRE / around.metre).min(around.view.framing.zoom / 4.0).log2().round().exp2();
    GroundMap::over(around.area, fineness, 1, 1024)
}

pub fn stamps_of(around: &Surroundings<'_>, map: GroundMap) -> impl Iterator<Item = StampRecord> {
    let Surroundings { scene, view, metre, .. } = *around;
    // The map has no height, so what is on another storey leaves it alone.
    let (storey, slack) = (view.framing.viewpoint.focus.z, if view.is_deep { 4.0 } else { 0.5 } * metre);
    let is_on_ground = move |stir: &Stir| {
        let (z, slack) = (stir.ends[1].z, slack + if let StirKind::Blast(_) = stir.kind { stir.radius } else { 0.0 });
        z.abs() < slack || view.is_deep && (z - storey).abs() < slack
    };
    around.stamps(map, move |stir| {
        let ends = stir.ends.map(|end| end.truncate());
        let pace = (ends[1] - ends[0]) / (metre * (stir.times[1] - stir.times[0]).max(1e-3) as f32);
        let (values, is_blast) = match stir.kind {
            StirKind::Blast(strength) => (Vec4::Z * strength, 1),
            _ => ((0.1 * pace).clamp_length_max(0.4).extend(1.0).extend(0.0), 0),
        };
        let stamp = StampRecord::on(&map, view.picture_from_ground, ends, stir.radius, values)
            .filter(|_| is_on_ground(stir))?;
        Some(StampRecord { ages: stir.times.map(|time| (scene.time() - time) as f32), is_blast, ..stamp })
    })
}
