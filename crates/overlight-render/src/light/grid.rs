//! Lists, for each cell of a grid on the ground, the lights that reach it and the casters that may shade it.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3};
use overlight_scene::{Light, LightId, Rect, Scene, blocker::Index, workers};
use slotmap::{Key, SecondaryMap};

use super::{
    GroundMap, LampMaps, MappedLamp,
    casters::{Caster, CasterRecord, Lamp},
    reach::{Cells, Reach, Tracer},
};
use crate::{
    RenderError,
    art::Encoder,
    atlas::Atlas,
    gpu::{Context, GpuArray},
    view::View,
};

/// `PointLight` in `light.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightRecord {
    pub position: Vec3,
    pub inverse_radius_squared: f32,
    pub color: Vec3,
    pub softness: f32,
    pub aim: Vec2,
    /// Takes the cosine of the angle off its aim to 0 at the cone's rim and 1 well inside.
    pub cone: Vec2,
    pub cookie: u32,
    pub map: u32,
    pub padding: [u32; 2],
}

/// An entry of a cell's list is a light's index and how many casters follow.
const LIGHT_BITS: u32 = 20;
const MOST_CASTERS_IN_CELL: u32 = u32::MAX >> LIGHT_BITS;
/// A cell's side on screen. Tracing shadows costs the CPU far more for each cell than listing a light does, so the
/// GPU refines those cells.
const CELL_PX: f32 = 16.0;
const SHADOWED_CELL_PX: f32 = 64.0;

/// A light's shadows as they were last worked out.
#[derive(Default)]
struct Shadows {
    inputs: Option<(Lamp, Cells)>,
    casters: Vec<Caster>,
    gets_out: bool,
    reach: Reach,
}

pub struct LightGrid {
    pub lights: GpuArray<LightRecord>,
    /// Where each cell's list starts, where the last ends, and then the lists.
    pub lists: GpuArray<u32>,
    pub casters: GpuArray<CasterRecord>,
    pub cells: Cells,
    listed: Vec<(LightId, Lamp)>,
    shadows: SecondaryMap<LightId, Shadows>,
    scratch: Vec<u32>,
}

/// The scene's blockers in this frame.
pub struct Blockers<'a> {
    pub indices: [&'a Index; 2],
    /// Where they differ from those of this view's last frame.
    pub changed: Vec<Rect>,
}

impl LightGrid {
    pub fn new(context: &mut Context) -> Self {
        Self {
            lights: GpuArray::storage(context, "lights"),
            lists: GpuArray::storage(context, "light lists"),
            casters: GpuArray::storage(context, "casters"),
            cells: Cells { side: 1.0, min: IVec2::ZERO, max: IVec2::ZERO },
            listed: Vec::new(),
            shadows: SecondaryMap::new(),
            scratch: Vec::new(),
        }
    }

    /// `ground` is the part of the world under all that is drawn. Says whether the lists are new.
    pub fn sync(
        &mut self,
        art: &mut Encoder<'_>,
        view: &View,
        (ground, blockers): (Rect, &Blockers<'_>),
        maps: Option<&mut LampMaps>,
    ) -> bool {
        let &mut Encoder { ref mut context, ref mut atlas, scene, secrets, .. } = art;
        let has_blockers = scene.blockers().len() > 0 && scene.quality.shadows;
        let lamp_of = |(id, light): (LightId, &Light)| {
            let (position, radius) = (scene.position_of(light)?, light.radius.min(1e7));
            let softness = (light.shadows && has_blockers).then(|| softness_of(scene, light));
            let shines = light.radius > 1e-6
                && light.intensity > 0.0
                && (position + light.intensity + light.direction).is_finite();
            (shines
                && ground.grown(radius).contains(position.truncate())
                && !secrets.hide_rider(scene, light.rides)
                && !(light.needs_sight && secrets.hide_point(position)))
            .then_some((id, Lamp { position, radius, softness, rides: light.rides }))
        };
        let mut listed: Vec<_> = scene.lights().filter_map(lamp_of).collect();
        if listed.len() > 1 << LIGHT_BITS {
            context.report(RenderError::TooMany { what: "lights", limit: 1 << LIGHT_BITS });
            listed.truncate(1 << LIGHT_BITS);
        }
        let mut records: Vec<_> =
            listed.iter().map(|&(id, ref lamp)| record(context, atlas, scene, view, id, lamp)).collect();
        if let Some(maps) = maps {
            let mut mapped: Vec<_> = listed
                .iter()
                .zip(&mut records)
                .filter(|((id, _), _)| scene[*id].shadows && scene[*id].model_shadows)
                .collect();
            if mapped.len() > LampMaps::MOST {
                context.report(RenderError::TooMany { what: "lights with shadows from models", limit: LampMaps::MOST });
                mapped.truncate(LampMaps::MOST);
            }
            let lamp_of = |&Lamp { position, radius, rides, .. }: &Lamp| MappedLamp { position, radius, rides };
            maps.set_lamps(mapped.iter().map(|((_, lamp), _)| lamp_of(lamp)).collect());
            for (index, (_, record)) in mapped.into_iter().enumerate() {
                record.map = maps.corner(index).x | maps.corner(index).y << 16;
            }
        }
        self.lights.assign(&records);

        let cells = choose_cells(ground, view.framing.zoom, &listed);
        let has_moved = std::mem::replace(&mut self.cells, cells) != cells || listed != self.listed;
        self.listed = listed;
        let has_traced = (has_moved || !blockers.changed.is_empty()) && self.trace(context, blockers);
        let is_due = has_moved || has_traced || self.lists.is_empty();
        if is_due {
            self.bin(context);
        }
        is_due
    }

    /// Says whether any light's shadows may have changed.
    fn trace(&mut self, context: &mut Context, blockers: &Blockers<'_>) -> bool {
        let (mut old, mut due) = (std::mem::take(&mut self.shadows), Vec::new());
        for &(id, lamp) in self.listed.iter().filter(|(_, lamp)| lamp.softness.is_some()) {
            let (mut shadows, cells) = (old.remove(id).unwrap_or_default(), self.cells.around(&lamp));
            let is_same_light = shadows.inputs.replace((lamp, cells)) == Some((lamp, cells));
            if !is_same_light || blockers.changed.iter().any(|area| area.overlaps(lamp.bounds())) {
                due.push((id, (lamp, cells), is_same_light, shadows));
            } else {
                self.shadows.insert(id, shadows);
            }
        }
        let is_any_due = !due.is_empty();
        let traced =
            workers::map(due, workers::SHORT_JOBS, |scratch, (id, (lamp, cells), is_same_light, mut shadows)| {
                let (tracer, casters): &mut (Tracer, Vec<Caster>) = scratch;
                shadows.gets_out = lamp.find_casters(blockers.indices, casters);
                let is_new = !is_same_light || *casters != shadows.casters;
                if is_new {
                    std::mem::swap(&mut shadows.casters, casters);
                    tracer.trace(&lamp, &cells, &shadows.casters, &mut shadows.reach);
                }
                (id, shadows, is_new)
            });
        for (id, shadows, is_new) in traced {
            self.shadows.insert(id, shadows);
            context.stats.traced_lights += u32::from(is_new);
        }
        is_any_due
    }

    /// Counts each cell's words, and then fills them in.
    fn bin(&mut self, context: &mut Context) {
        let (cells, width) = (self.cells, self.cells.size().x);
        let index_of = |cell: IVec2| ((cell.y - cells.min.y) * width + cell.x - cells.min.x) as usize;
        let count = cells.size().element_product() as usize;
        let lights = || {
            (0_u32..)
                .zip(&self.listed)
                .map(|(index, (id, lamp))| (index, lamp, self.shadows.get(*id)))
                .filter(|(.., shadows)| shadows.is_none_or(|shadows| shadows.gets_out))
        };
        let mut ends = vec![0_u32; count];
        // The runs of cells that lights without shadows reach.
        let mut spans = Vec::new();
        for (light, lamp, shadows) in lights() {
            for &(cell, casters) in shadows.iter().flat_map(|shadows| &shadows.reach.cells) {
                ends[index_of(cell)] += 1 + casters.min(MOST_CASTERS_IN_CELL);
            }
            if shadows.is_none() {
                for (row, columns) in cells.around(lamp).rows_of(lamp).filter(|(_, columns)| !columns.is_empty()) {
                    let span = index_of(IVec2::new(columns.start, row))..index_of(IVec2::new(columns.end, row));
                    ends[span.clone()].iter_mut().for_each(|words| *words += 1);
                    spans.push((light, span));
                }
            }
        }
        let caster_count: usize = lights().filter_map(|(.., shadows)| Some(shadows?.casters.len())).sum();
        let (words, limit) = (
            count + 1 + ends.iter().map(|&words| words as usize).sum::<usize>(),
            GpuArray::<CasterRecord>::most(context),
        );
        let lists = &mut self.scratch;
        lists.clear();
        if words + count > GpuArray::<u32>::most(context) || caster_count > limit {
            context.report(RenderError::TooMany { what: "edges of shadows", limit });
            lists.resize(count + 1, 0);
            return self.lists.exchange(lists);
        }
        lists.push(count as u32 + 1);
        for (cell, end) in ends.iter_mut().enumerate() {
            lists.push(lists[cell] + std::mem::replace(end, lists[cell]));
        }
        lists.resize(words, 0);

        let mut casters = Vec::with_capacity(caster_count);
        let mut append = |cell: usize, word: u32| {
            lists[ends[cell] as usize] = word;
            ends[cell] += 1;
        };
        for (light, span) in spans {
            span.for_each(|cell| append(cell, light));
        }
        for (light, shadows) in lights().filter_map(|(light, _, shadows)| Some((light, shadows?))) {
            let mut waiting = &shadows.reach.casters[..];
            for &(cell, listed) in &shadows.reach.cells {
                let (cell, kept) = (index_of(cell), listed.min(MOST_CASTERS_IN_CELL));
                if kept < listed {
                    context.report(RenderError::TooMany {
                        what: "edges between one light and one spot",
                        limit: kept as usize,
                    });
                }
                append(cell, light | kept << LIGHT_BITS);
                for &caster in &waiting[..kept as usize] {
                    append(cell, (casters.len() as u32 + caster) | shadows.casters[caster as usize].weight as u32);
                }
                waiting = &waiting[listed as usize..];
            }
            casters.extend(shadows.casters.iter().map(Caster::record));
        }
        self.lists.exchange(lists);
        self.casters.exchange(&mut casters);
    }
}

/// The block moves in steps, so that a panning camera seldom makes new lists.
fn choose_cells(ground: Rect, zoom: f32, lights: &[(LightId, Lamp)]) -> Cells {
    const STEP: f32 = 4.0;
    let area = ground.size().element_product();
    let lit_area: f32 = lights.iter().map(|(_, lamp)| (4.0 * lamp.radius * lamp.radius).min(area)).sum();
    let pixels = if lights.iter().any(|(_, lamp)| lamp.softness.is_some()) { SHADOWED_CELL_PX } else { CELL_PX };
    let side = GroundMap::cell_side(ground, pixels / zoom, lit_area);
    let [min, max] = [(ground.min / side / STEP).floor(), (ground.max / side / STEP).ceil()]
        .map(|corner| (corner * STEP).clamp(Vec2::splat(-1e9), Vec2::splat(1e9)).as_ivec2());
    Cells { side, min, max }
}

fn record(
    context: &mut Context,
    atlas: &mut Atlas,
    scene: &Scene,
    view: &View,
    id: LightId,
    lamp: &Lamp,
) -> LightRecord {
    let light = &scene[id];
    let cone = light.cone.filter(|&cone| cone < std::f32::consts::TAU).map_or(Vec2::Y, |cone| {
        // The outer fifth of the beam fades.
        let [rim, core] = [0.5, 0.4].map(|share| (cone.max(1e-2) * share).cos());
        Vec2::new(1.0, -rim) / (core - rim)
    });
    let color = light.color.to_linear() * light.intensity_at(scene.time(), id.data().as_ffi() as u32);
    LightRecord {
        position: lamp.position - view.record.origin.extend(0.0),
        inverse_radius_squared: (lamp.radius * lamp.radius).recip(),
        color: color.min(Vec3::splat(6e4)),
        softness: softness_of(scene, light),
        map: u32::MAX,
        padding: [0; 2],
        cookie: atlas.index_of(context, scene, light.cookie),
        aim: if light.direction == 0.0 { Vec2::X } else { Vec2::from_angle(light.direction) },
        cone,
    }
}

fn softness_of(scene: &Scene, light: &Light) -> f32 {
    if scene.quality.soft_shadows { light.softness.max(0.0) } else { 0.0 }
}
