//! Makes the lists of lights and casters finer on the GPU, where a cell costs far less than on the CPU.

use glam::UVec2;

use super::grid::LightGrid;
use crate::{
    gpu::{self, Bindings, Context, GpuArray, Scratch, Slot},
    pipelines::Recorder,
    shaders,
};

/// The side on screen below which a finer cell saves its pixels no more than it costs.
const FINEST_PX: f32 = 8.0;
/// Cells stay coarser than that rather than pass these.
const MOST_CELLS: usize = 1 << 18;
const MOST_WORDS: usize = 1 << 22;

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Uniform, Slot::Uniform, Slot::Storage, Slot::Storage, Slot::Storage, Slot::WritableStorage];
    gpu::layout(device, "refine", &slots.map(|slot| (wgpu::ShaderStages::COMPUTE, slot)))
}

#[derive(Default)]
pub struct Refiner {
    lists: Scratch,
    bindings: Bindings,
    /// How many times the grid's cells are halved.
    pub split: u32,
    words: usize,
    /// The zoom that the lists were made for, while they hold.
    made_for: Option<f32>,
}

impl Refiner {
    pub fn plan(&mut self, grid: &LightGrid, has_changed: bool, zoom: f32) {
        self.made_for.take_if(|known| has_changed || *known != zoom);
        let cells = grid.cells.size().element_product() as usize;
        let words = grid.lists.len() + cells;
        let fits = |&split: &u32| {
            grid.cells.side * zoom >= 0.7 * FINEST_PX * (1 << split) as f32
                && cells << (2 * split) <= MOST_CELLS
                && words << (2 * split) <= MOST_WORDS
        };
        self.split = (1..4).take_while(fits).last().unwrap_or(0);
        self.words = words << (2 * self.split);
    }

    pub fn size(&self, grid: &LightGrid) -> UVec2 {
        grid.cells.size().as_uvec2() << self.split
    }

    pub fn lists(&mut self, context: &mut Context) -> wgpu::Buffer {
        self.lists.storage(context, 4 * self.words.min(GpuArray::<u32>::most(context)) as u64)
    }

    /// `uniforms` are the view and its lighting.
    pub fn run(&mut self, recorder: &mut Recorder<'_>, grid: &LightGrid, uniforms: [&wgpu::Buffer; 2], zoom: f32) {
        if self.made_for.replace(zoom).is_some() {
            return;
        }
        let (lists, layout) = (self.lists(recorder.context), recorder.pipelines.layouts.refine.clone());
        let bound =
            [uniforms[0], uniforms[1], grid.lights.buffer(), grid.lists.buffer(), grid.casters.buffer(), &lists];
        let group = self.bindings.group(recorder.context, "refine", &layout, &bound.map(Into::into));
        let workgroups = self.size(grid).map(|cells| cells.div_ceil(8));
        recorder.compute(shaders::REFINE, &layout, &[("refine", &group, workgroups.into())]);
    }
}
