//! Bounce light, by radiance cascades over the ground.
//!
//! The lit floor and the glow of what stands on it are drawn into a small map. Each cell of the result is what rays
//! from it collect in that map before a blocker stops them. Near light is collected at many places in few directions
//! and far light at few places in many, so the cost does not grow with the reach.

use glam::{IVec2, UVec2, Vec2};
use overlight_scene::{Bounce, Rect};

use super::{GroundMap, grid::Blockers};
use crate::{
    gpu::{self, Attachment, Binding, Bindings, Context, GpuArray, Slot},
    pipelines::Recorder,
    shaders,
    view::View,
};

pub const BOUNCE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// `REACH` in `bounce.wgsl`.
const REACH_IN_CELLS: f32 = 32.0;
/// The spacing of the coarsest cascade's probes, in cells.
const WIDEST_SPACING: u32 = 8;
/// The kernels in their order, each with how many rows of cells a row of its output stands for.
const KERNELS: [(&str, u32); 5] = [("average", 1), ("far", 2), ("middle", 2), ("near", 2), ("cells", 1)];

pub fn map_for(bounce: &Bounce, view: &View) -> GroundMap {
    let cells_per_unit = (REACH_IN_CELLS / bounce.reach).min(view.framing.zoom / 2.0);
    GroundMap::over(view.visible.grown(REACH_IN_CELLS / cells_per_unit), cells_per_unit, WIDEST_SPACING, 1024)
}

/// The source has four texels a cell, so that small things that move do not flicker.
pub fn source_of(map: GroundMap) -> GroundMap {
    GroundMap { texels_per_unit: 2.0 * map.texels_per_unit, size: 2 * map.size, ..map }
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = Slot::Texture(Slot::COLOR);
    let slots = [texture, Slot::Sampler, Slot::Storage, texture, Slot::StorageTexture(BOUNCE_FORMAT)];
    gpu::layout(device, "bounce", &slots.map(|slot| (wgpu::ShaderStages::COMPUTE, slot)))
}

pub struct BounceMaps {
    pub source: Attachment,
    /// What each kernel writes.
    outputs: [(Attachment, Bindings); KERNELS.len()],
    /// A bit for each cell, set where a wall is.
    walls: GpuArray<u32>,
    walls_of: Option<GroundMap>,
}

impl BounceMaps {
    pub fn new(context: &mut Context) -> Self {
        Self {
            source: Attachment::default(),
            outputs: Default::default(),
            walls: GpuArray::storage(context, "bounce walls"),
            walls_of: None,
        }
    }

    /// Marks the four cells around each point of a wall, so that no ray steps over it and no filter reads across it.
    pub fn sync(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        map: GroundMap,
        blockers: &Blockers<'_>,
    ) {
        if self.walls_of.replace(map) == Some(map) && blockers.changed.is_empty() {
            return;
        }
        let (mut walls, size) = (vec![0_u32; map.size.element_product() as usize / 32], map.size.as_ivec2());
        let edges = blockers.indices.iter().flat_map(|index| index.edges_in(view.ground_under(map.area())));
        for (_, edge) in edges.filter(|(blocker, _)| blocker.light && blocker.base <= 0.0) {
            let [from, to] = [edge.from, edge.to].map(|end| map.texel_at(view.picture_from_ground * end));
            let [from, to] = clipped(from, to, Rect::at(Vec2::ZERO, size.as_vec2()));
            let steps = (2.0 * from.distance(to)).ceil().clamp(1.0, 4096.0);
            for step in 0..=steps as u32 {
                let corner = (from.lerp(to, step as f32 / steps) + 0.5).as_ivec2();
                for cell in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                    .map(|back| (corner - back).clamp(IVec2::ZERO, size - 1))
                {
                    let bit = (cell.y * size.x + cell.x) as usize;
                    walls[bit / 32] |= 1 << (bit % 32);
                }
            }
        }
        self.walls.assign(&walls);
        self.walls.upload(context, encoder);
    }

    /// The light that reaches each cell.
    pub fn cells(&mut self, context: &mut Context, map: GroundMap) -> wgpu::TextureView {
        self.output(context, map, KERNELS.len() - 1)
    }

    fn output(&mut self, context: &mut Context, map: GroundMap, index: usize) -> wgpu::TextureView {
        let size = map.size / UVec2::new(1, KERNELS[index].1);
        self.outputs[index].0.storage_view(context, "bounce", size, BOUNCE_FORMAT)
    }

    pub fn gather(&mut self, recorder: &mut Recorder<'_>, map: GroundMap) {
        let (context, layout) = (&mut *recorder.context, recorder.pipelines.layouts.bounce.clone());
        let source = self.source.view(context, "bounce source", source_of(map).size, BOUNCE_FORMAT, 1);
        let (mut coarser, averaged) = (source.clone(), self.output(context, map, 0));
        let groups: [_; KERNELS.len()] = std::array::from_fn(|index| {
            let output = self.output(context, map, index);
            let bound = [
                if index == 0 { &source } else { &averaged }.into(),
                Binding::Sampler(context.smooth_sampler.clone()),
                self.walls.buffer().into(),
                (&coarser).into(),
                (&output).into(),
            ];
            coarser = output;
            (
                self.outputs[index].1.group(context, "bounce", &layout, &bound),
                [coarser.texture().width() / 8, coarser.texture().height() / 8],
            )
        });
        let kernels: Vec<_> =
            KERNELS.into_iter().zip(&groups).map(|((name, _), (group, size))| (name, group, *size)).collect();
        recorder.compute(shaders::BOUNCE, &layout, &kernels);
    }
}

/// The part of a segment in an area. Of one that misses it, a point.
fn clipped(from: Vec2, to: Vec2, area: Rect) -> [Vec2; 2] {
    let [at_min, at_max] = [area.min, area.max].map(|corner| (corner - from) / (to - from));
    let enters = at_min.min(at_max).max_element().clamp(0.0, 1.0);
    [enters, at_min.max(at_max).min_element().min(1.0).max(enters)].map(|along| from.lerp(to, along))
}
