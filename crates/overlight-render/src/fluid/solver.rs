//! The fluid's fields on the GPU, and the kernels that move them on.

use glam::UVec2;
use wgpu::TextureFormat;

use crate::{
    gpu::{self, Attachment, Binding, Bindings, Context, Slot},
    pipelines::Recorder,
    shaders,
};

pub const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// That of the blocks in `pressure.wgsl`.
const BLOCKS: TextureFormat = TextureFormat::Rgba32Uint;
/// The sweeps for the pressure, and how often each is made. Their sum is even, so that the last writes where the first
/// read.
const SWEEPS: [(&str, usize); 3] = [("relax_first", 1), ("relax", 8), ("relax_gently", 3)];

/// What all kernels share, and then what each reads and writes: for cells, and for blocks.
pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let (texture, blocks) = (Slot::Texture(Slot::COLOR), Slot::Texture(wgpu::TextureSampleType::Uint));
    let shared = [Slot::Uniform, Slot::Sampler, texture, texture, texture, Slot::Storage];
    let own = [texture, texture, Slot::StorageTexture(FORMAT), blocks, blocks, Slot::StorageTexture(BLOCKS)];
    gpu::layout(
        device,
        "fluid",
        [shared, own].map(|slots| slots.map(|slot| (wgpu::ShaderStages::COMPUTE, slot))).as_flattened(),
    )
}

/// What the kernels read that is not the solver's own.
pub struct Inputs<'a> {
    pub record: &'a wgpu::Buffer,
    pub walls: &'a wgpu::TextureView,
    pub forces: &'a wgpu::TextureView,
    pub supply: &'a wgpu::TextureView,
    pub water_map: &'a wgpu::TextureView,
    pub bodies: &'a wgpu::Buffer,
}

/// The kernels that share a bind group.
#[derive(Clone, Copy)]
enum Stage {
    MoveVelocity,
    MoveDyes,
    Stir,
    Measure,
    SweepThere,
    SweepBack,
    Carry,
}

pub struct Solver {
    pub size: UVec2,
    /// `cells` in `pressure.wgsl`.
    pub cells: wgpu::TextureView,
    /// In each pair the first is the present state, and the second is written.
    pressures: [wgpu::TextureView; 2],
    velocities: [wgpu::TextureView; 2],
    dyes: [wgpu::TextureView; 2],
    /// For each stage and each of its two turns.
    bindings: [[Bindings; 2]; Stage::Carry as usize + 1],
    turn: usize,
    _textures: ([Attachment; 4], [Attachment; 3]),
}

impl Solver {
    pub fn new(context: &mut Context, size: UVec2) -> Self {
        let mut textures = <([Attachment; 4], [Attachment; 3])>::default();
        let [a, b, c, d] = textures.0.each_mut().map(|texture| texture.storage_view(context, "fluid", size, FORMAT));
        let [cells, pressures @ ..] =
            textures.1.each_mut().map(|texture| texture.storage_view(context, "fluid", size / 2, BLOCKS));
        Self {
            size,
            cells,
            pressures,
            velocities: [a, b],
            dyes: [c, d],
            bindings: Default::default(),
            turn: 0,
            _textures: textures,
        }
    }

    /// The velocity and the dyes as they are.
    pub fn state(&self) -> [wgpu::TextureView; 2] {
        [self.velocities[0].clone(), self.dyes[0].clone()]
    }

    /// The dyes as they will be after so many moves and steps.
    pub fn dyes_after(&self, turns: usize) -> wgpu::TextureView {
        self.dyes[turns % 2].clone()
    }

    /// `fields` are the velocity and the dyes that it reads, and the one that it writes.
    fn group(
        &mut self,
        recorder: &mut Recorder<'_>,
        inputs: &Inputs<'_>,
        stage: Stage,
        fields: [&wgpu::TextureView; 3],
    ) -> wgpu::BindGroup {
        let (cells, [pressures, swept]) = (&self.cells, &self.pressures);
        let blocks = match stage {
            Stage::Measure => [pressures, pressures, cells],
            Stage::MoveVelocity | Stage::SweepBack => [cells, swept, pressures],
            _ => [cells, pressures, swept],
        };
        let given = if matches!(stage, Stage::Stir) { inputs.forces } else { inputs.supply };
        let shared = [
            inputs.record.into(),
            Binding::Sampler(recorder.context.smooth_sampler.clone()),
            inputs.walls.into(),
            given.into(),
            inputs.water_map.into(),
            inputs.bodies.into(),
        ];
        let bound = [&shared[..], &fields.map(Binding::from), &blocks.map(Binding::from)].concat();
        self.bindings[stage as usize][self.turn].group(
            recorder.context,
            "fluid",
            &recorder.pipelines.layouts.fluid,
            &bound,
        )
    }

    /// The workgroups of a kernel with a thread for each cell, and of one with a thread for each block.
    fn workgroups(&self) -> [[u32; 2]; 2] {
        [8, 16].map(|cells| (self.size / cells).into())
    }

    fn turn_dyes(&mut self) {
        self.dyes.swap(0, 1);
        self.turn = 1 - self.turn;
    }

    /// Takes over a state that lay elsewhere.
    pub fn move_from(
        &mut self,
        recorder: &mut Recorder<'_>,
        inputs: &Inputs<'_>,
        [velocity, dyes]: [wgpu::TextureView; 2],
    ) {
        let ([_, moved], [_, carried], [by_cell, _]) = (self.velocities.clone(), self.dyes.clone(), self.workgroups());
        let moves = self.group(recorder, inputs, Stage::MoveVelocity, [&velocity, &dyes, &moved]);
        let carries = self.group(recorder, inputs, Stage::MoveDyes, [&velocity, &dyes, &carried]);
        run(recorder, &[("move_velocity", &moves, by_cell), ("move_dyes", &carries, by_cell)]);
        self.velocities.swap(0, 1);
        self.turn_dyes();
    }

    pub fn step(&mut self, recorder: &mut Recorder<'_>, inputs: &Inputs<'_>) {
        let ([settled, stirred], [dyes, carried]) = (&self.velocities.clone(), &self.dyes.clone());
        let stirs = self.group(recorder, inputs, Stage::Stir, [settled, dyes, stirred]);
        let [measures, there, back] = [Stage::Measure, Stage::SweepThere, Stage::SweepBack]
            .map(|stage| self.group(recorder, inputs, stage, [stirred, dyes, settled]));
        let carries = self.group(recorder, inputs, Stage::Carry, [settled, dyes, carried]);
        let [by_cell, by_block] = self.workgroups();
        let sweeps = SWEEPS.into_iter().flat_map(|(name, count)| std::iter::repeat_n(name, count));
        let mut kernels = vec![("stir", &stirs, by_cell), ("measure", &measures, by_block)];
        kernels.extend(sweeps.zip([&there, &back].into_iter().cycle()).map(|(name, group)| (name, group, by_block)));
        kernels.extend([("project", &there, by_block), ("carry", &carries, by_cell)]);
        run(recorder, &kernels);
        self.turn_dyes();
    }

    /// Leaves in the cells the divergence that the last step did not take out.
    #[cfg(test)]
    pub fn measure(&mut self, recorder: &mut Recorder<'_>, inputs: &Inputs<'_>) {
        let ([settled, _], [dyes, unused]) = (&self.velocities.clone(), &self.dyes.clone());
        let group = self.group(recorder, inputs, Stage::Measure, [settled, dyes, unused]);
        run(recorder, &[("measure", &group, self.workgroups()[1])]);
    }
}

fn run(recorder: &mut Recorder<'_>, kernels: &[(&'static str, &wgpu::BindGroup, [u32; 2])]) {
    recorder.compute(shaders::FLUID, &recorder.pipelines.layouts.fluid.clone(), kernels);
}
