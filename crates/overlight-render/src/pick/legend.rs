//! Turns the names in a picked pixel into the things that they stood for when the frame was recorded.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use overlight_scene::{MirrorId, Pick, Side, Solid, SpriteId, Thing};
use rustc_hash::FxHashMap;

use super::Texel;
use crate::{model::Resident, view::View};

// As in `name.wgsl`.
const KIND_SHIFT: u32 = 22;
const STATURE_SHIFT: u32 = 25;
const LEVEL: u32 = 1;
const SPRITE: u32 = 2;
const MODEL: u32 = 3;
const CAP: u32 = 4;
const MIRROR: u32 = 5;

pub struct Legend {
    pub view: View,
    /// By the places of the level's art.
    pub level: Arc<[Thing]>,
    /// Each with its slot.
    pub sprites: Vec<(u32, SpriteId)>,
    pub models: Vec<(u32, Resident)>,
    pub mirrors: Vec<MirrorId>,
}

pub struct Reader<'a> {
    legend: &'a Legend,
    /// Where in its list each name was found. Many pixels share a few names.
    found: FxHashMap<u32, Option<usize>>,
}

impl Legend {
    pub fn reader(&self) -> Reader<'_> {
        Reader { legend: self, found: FxHashMap::default() }
    }
}

impl Reader<'_> {
    /// `nearest` is the nearest of all, and `actor` the nearest with a silhouette.
    pub fn pick(&mut self, pixel: UVec2, [nearest, actor]: [Texel; 2]) -> Option<Pick> {
        let front = self.read(pixel, nearest);
        let shows_through = actor[3] >> STATURE_SHIFT <= nearest[3] >> STATURE_SHIFT;
        match self.read(pixel, actor).filter(|behind| shows_through && Some(behind.0) != front.map(|front| front.0)) {
            Some((thing, point)) => Some(Pick { thing, point, is_silhouette: true, through: front }),
            None => front.map(|(thing, point)| Pick { thing, point, is_silhouette: false, through: None }),
        }
    }

    fn read(&mut self, pixel: UVec2, [x, y, z, name]: Texel) -> Option<(Thing, Vec3)> {
        let Legend { view, level, sprites, models, mirrors } = self.legend;
        let (kind, index) = (name >> KIND_SHIFT & 7, name & ((1 << KIND_SHIFT) - 1));
        let point = Vec3::from([x, y, z].map(f32::from_bits)) + view.record.origin.extend(0.0);
        let mut find = |search: &dyn Fn() -> Option<usize>| *self.found.entry(name).or_insert_with(search);
        let thing = match kind {
            LEVEL => *level.get(index as usize)?,
            SPRITE => Thing::Sprite(sprites[find(&|| sprites.iter().position(|it| it.0 == index))?].1),
            MODEL | CAP => match &models[find(&|| models.iter().position(|it| it.0 == index))?].1 {
                model if model.is_actor => model.root.into(),
                model if matches!(model.class.solid, Solid::Mesh(_)) => Thing::Model(model.id),
                model => {
                    let looking = view.framing.ray(pixel.as_vec2() + view.record.tile_px + 0.5).direction;
                    voxel_at(model, point, if kind == CAP { -looking } else { looking })
                }
            },
            MIRROR => Thing::Mirror(*mirrors.get(index as usize)?),
            _ => return None,
        };
        Some((thing, point))
    }
}

/// The voxel that a ray enters at a point of its surface.
fn voxel_at(model: &Resident, point: Vec3, way: Vec3) -> Thing {
    let own = model.transform.inverse();
    let (point, way) = (own.transform_point3(point), own.transform_vector3(way));
    let axis = (point - point.round()).abs().min_position();
    let side = Side::ALL[2 * axis + usize::from(way[axis] > 0.0)];
    Thing::Voxel { model: model.id, cell: (point - 0.5 * side.normal().as_vec3()).floor().as_ivec3(), side }
}
