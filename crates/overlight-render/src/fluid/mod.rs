//! One fluid over the ground near a view, which carries up to four dyes.

mod solver;
mod sources;
#[cfg(test)]
mod tests;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat2, Vec2, Vec4};
use overlight_scene::{Dye, DyeId, Medium, Revision, fog::Walls, noise};

pub use self::solver::layout;
use self::solver::{FORMAT, Inputs, Solver};
use crate::{
    RenderError,
    fog::Secrets,
    gpu::{Attachment, Context, GpuArray},
    ground::{self, GroundRecord, StampKind, StampRecord, Stamps, Surroundings},
    light::GroundMap,
    pipelines::Recorder,
};

/// Steps are all alike, so the flow is the same at any frame rate. A frame that is later than this many drops the rest.
const STEPS_A_SECOND: f64 = 60.0;
const MOST_STEPS: u64 = 4;

const CELLS_PER_METRE: f32 = 8.0;
/// The map moves by whole blocks of cells, which copies them exactly.
const BLOCK: u32 = 16;
const MOST_CELLS_ACROSS: u32 = 784;
const WISPS_PER_METRE: DVec2 = DVec2::new(0.25, 0.55);
const EDDIES_PER_METRE: f32 = 1.3;
const EDDY_SPEED: f32 = 0.3;
/// How fast mist drifts in a wind of strength 1, in metres a second.
const WIND_SPEED: f32 = 1.6;

/// `Fluid` in `fluid.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FluidRecord {
    pub before: Vec4,
    pub water: Vec4,
    pub kept: Vec4,
    pub inflow: Vec4,
    pub is_in_water: Vec4,
    pub wisps: Vec4,
    pub eddies: Vec4,
    pub wind: Vec2,
    pub pace: f32,
    pub padding: u32,
}

/// The fluid starts anew when one of these changes.
#[derive(PartialEq)]
struct History {
    scene: Revision,
    /// What one team saw stirred must not show to another.
    team: Option<overlight_scene::Team>,
    dyes: Vec<DyeId>,
    picture_from_ground: Mat2,
}

/// This frame's work, with the stamps for each part.
#[derive(Default)]
struct Plan {
    walls: Option<Range<u32>>,
    /// The velocity and the dyes where they lay before, and the plumes.
    moves: Option<([wgpu::TextureView; 2], Range<u32>)>,
    /// The forces and the supply.
    steps: Vec<[Range<u32>; 2]>,
}

pub struct Fluid {
    record: GpuArray<FluidRecord>,
    solver: Option<Solver>,
    history: Option<History>,
    /// Where the map lies, the height of its walls, and the last step that was taken.
    reached: Option<(GroundMap, f32, u64)>,
    walls: Walls,
    /// The walls, the forces and the supply.
    maps: [Attachment; 3],
    plan: Plan,
}

/// The map stays where it is while that serves, so a view that shrinks for a moment loses nothing.
fn map_for(&Surroundings { view, metre, .. }: &Surroundings<'_>, old: Option<GroundMap>) -> GroundMap {
    // All the tiles of a large picture share one.
    let area = view.area_of_ground(view.framing.visible(), 0.0);
    let fineness = (CELLS_PER_METRE / metre).min(view.framing.zoom / 2.0).log2().round().exp2();
    let new = GroundMap::over(area.grown(3.0 * metre), fineness, BLOCK, MOST_CELLS_ACROSS);
    old.filter(|old| old.texels_per_unit == new.texels_per_unit && old.area().encloses(area.grown(metre)))
        .unwrap_or(new)
}

/// Sets what the kernels and the surfaces need to know of each dye.
fn set_dyes(dyes: &[(DyeId, &Dye)], record: &mut FluidRecord, ground: &mut GroundRecord) {
    ground.mist_heights = Vec4::ONE;
    for (channel, (_, dye)) in dyes.iter().enumerate() {
        let (color, per_step) =
            (dye.color.to_shares(), |half_life: f32| (-1.0 / STEPS_A_SECOND as f32 / half_life.max(1e-3)).exp2());
        (ground.dye_colors[channel], record.kept[channel]) = (color, per_step(dye.half_life));
        match dye.medium {
            Medium::Water => {
                (ground.in_water[channel], record.is_in_water[channel], record.inflow[channel]) =
                    (color.w, 1.0, 1.0 - per_step(0.05))
            }
            Medium::Air { height } if (dye.base + height).is_finite() && height > 0.0 => {
                (ground.in_air[channel], record.inflow[channel]) = (color.w, 1.0 - per_step(1.5));
                (ground.mist_tops[channel], ground.mist_heights[channel]) = (dye.base + height, height);
            }
            Medium::Air { .. } => {}
        }
    }
}

impl Fluid {
    pub fn new(context: &mut Context) -> Self {
        let record = GpuArray::new(context, "fluid", wgpu::BufferUsages::UNIFORM);
        Self {
            record,
            solver: None,
            history: None,
            reached: None,
            walls: Walls::default(),
            maps: Default::default(),
            plan: Plan::default(),
        }
    }

    /// Plans this frame's steps, and returns the texture that will hold the dyes after them.
    pub fn sync(
        &mut self,
        context: &mut Context,
        around: &Surroundings<'_>,
        water: Option<GroundMap>,
        stamps: &mut Stamps,
        ground: &mut GroundRecord,
    ) -> wgpu::TextureView {
        let Surroundings { scene, view, metre, secrets, .. } = *around;
        if scene.dyes().len() > Dye::MOST {
            context.report(RenderError::TooMany { what: "dyes", limit: Dye::MOST });
        }
        let dyes: Vec<_> = scene.dyes().take(Dye::MOST).collect();
        let team = if let Secrets::From(sight) = secrets { Some(sight.team()) } else { None };
        let history = History {
            scene: scene.identity(),
            team,
            dyes: dyes.iter().map(|dye| dye.0).collect(),
            picture_from_ground: view.picture_from_ground,
        };
        let map = map_for(around, self.reached.map(|old| old.0).filter(|_| self.history.as_ref() == Some(&history)));
        let (base, step) = (dyes.first().map_or(0.0, |dye| dye.1.base), (scene.time() * STEPS_A_SECOND + 1e-3) as u64);
        let old = self.reached.replace((map, base, step)).filter(|_| self.history.as_ref() == Some(&history));
        self.history = Some(history);

        let (wind, pace) = (
            view.picture_from_ground * ground::wind_of(scene) * WIND_SPEED * metre,
            map.texels_per_unit / STEPS_A_SECOND as f32,
        );
        let wisps = (map.corner.as_dvec2() - wind.as_dvec2() * step as f64 / STEPS_A_SECOND) / f64::from(metre)
            * WISPS_PER_METRE;
        let eddies = map.corner.as_dvec2() * f64::from(EDDIES_PER_METRE / metre) + 0.1 * scene.time();
        let mut record = FluidRecord {
            eddies: Vec4::from((
                (eddies % f64::from(noise::PERIOD)).as_vec2(),
                EDDIES_PER_METRE / (metre * map.texels_per_unit),
                EDDY_SPEED * metre * pace,
            )),
            before: old.map_or(Vec4::NEG_ONE, |(old, ..)| map.within(old)),
            water: water.map_or(Vec4::NEG_ONE, |water| map.within(water)),
            wisps: Vec4::from((
                (wisps % f64::from(noise::PERIOD)).as_vec2(),
                WISPS_PER_METRE.as_vec2() / (metre * map.texels_per_unit),
            )),
            wind: wind * pace,
            pace,
            ..Zeroable::zeroed()
        };
        set_dyes(&dyes, &mut record, ground);
        self.record.assign(&[record]);
        ground.fluid_placing = map.placing(view);

        let (near, has_moved) = (view.ground_under(map.area()), old.is_none_or(|old| old.0 != map));
        let has_new_walls = self.walls.sync(scene).iter().any(|area| area.overlaps(near));
        self.plan.walls = (has_new_walls || has_moved || old.is_some_and(|old| old.1 != base)).then(|| {
            let edges = self.walls.edges_in(scene, near, base + 0.25 * metre).into_iter();
            let lines = edges.map(|(edge, _)| [edge.from, edge.to].map(|end| view.picture_from_ground * end));
            stamps.extend(
                context,
                lines.filter_map(|ends| {
                    StampRecord::on(&map, Mat2::IDENTITY, ends, 1.5 / map.texels_per_unit, Vec4::ONE)
                }),
            )
        });
        let before = self.solver.as_ref().map(Solver::state);
        self.solver.take_if(|solver| solver.size != map.size);
        let solver = self.solver.get_or_insert_with(|| Solver::new(context, map.size));
        self.plan.moves = has_moved.then(|| {
            (
                before.unwrap_or_else(|| solver.state()),
                stamps.extend(context, sources::supply(around, map, record.inflow, None)),
            )
        });
        let first = old.map_or(step, |old| old.2).max(step.saturating_sub(MOST_STEPS)) + 1;
        let steps = (first..=step).map(|step| step as f64 / STEPS_A_SECOND).map(|time| {
            [
                stamps.extend(context, sources::forces(around, map, base, time)),
                stamps.extend(context, sources::supply(around, map, record.inflow, Some(time))),
            ]
        });
        self.plan.steps = steps.collect();
        solver.dyes_after(usize::from(has_moved) + self.plan.steps.len())
    }

    /// The water comes with its bodies, or else its map is a stand-in.
    pub fn run(
        &mut self,
        recorder: &mut Recorder<'_>,
        stamps: &mut Stamps,
        (water_map, bodies): (&wgpu::TextureView, Option<&wgpu::Buffer>),
    ) {
        let Some(solver) = &mut self.solver else { return };
        self.record.upload(recorder.context, recorder.encoder);
        let formats = [wgpu::TextureFormat::R8Unorm, FORMAT, FORMAT];
        let [walls, forces, supply] =
            &[0, 1, 2].map(|index| self.maps[index].view(recorder.context, "fluid", solver.size, formats[index], 1));
        let no_bodies = recorder.context.blank_buffer();
        let inputs = Inputs {
            record: self.record.buffer(),
            walls,
            forces,
            supply,
            water_map,
            bodies: bodies.unwrap_or(&no_bodies),
        };
        let plan = std::mem::take(&mut self.plan);
        if let Some(lines) = plan.walls {
            stamps.draw(recorder, (StampKind::Walls, lines), walls, water_map);
        }
        if let Some((before, plumes)) = plan.moves {
            stamps.draw(recorder, (StampKind::Supply, plumes), supply, water_map);
            solver.move_from(recorder, &inputs, before);
        }
        for [stirring, feeding] in plan.steps {
            stamps.draw(recorder, (StampKind::Forces, stirring), forces, water_map);
            stamps.draw(recorder, (StampKind::Supply, feeding), supply, water_map);
            solver.step(recorder, &inputs);
        }
    }
}
