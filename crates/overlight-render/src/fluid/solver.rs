//! The fluid's fields on the GPU, and the kernels that move them on.

use glam::UVec2;
use wgpu::TextureFormat;

use crate::{
    gpu::{self, Attachment, Binding, Bindings, Context, Held, Slot},
    pipelines::Recorder,
    shaders,
};

pub const FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// The sweeps for the pressure, and how often each is made.
const SWEEPS: [([&str; 2], usize); 2] =
    [(["relax_even", "relax_odd"], 9), (["relax_even_gently", "relax_odd_gently"], 3)];

/// What all kernels share, and then what each reads and writes.
pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let (texture, state) = (Slot::Texture(Slot::COLOR), Slot::WritableStorage);
    let slots = [
        Slot::Uniform,
        Slot::Sampler,
        texture,
        texture,
        texture,
        Slot::Storage,
        state,
        state,
        texture,
        texture,
        Slot::StorageTexture(FORMAT),
    ];
    gpu::layout(device, "fluid", &slots.map(|slot| (wgpu::ShaderStages::COMPUTE, slot)))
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

pub struct Solver {
    pub size: UVec2,
    /// `Cell` in `fluid.wgsl`.
    pub cells: Held<wgpu::Buffer>,
    pressures: Held<wgpu::Buffer>,
    /// In each pair the first is the present state, and the second is written.
    velocities: [wgpu::TextureView; 2],
    dyes: [wgpu::TextureView; 2],
    /// For each kernel and each of its two turns.
    bindings: [[Bindings; 2]; 6],
    turn: usize,
    _textures: [Attachment; 4],
}

impl Solver {
    pub fn new(context: &mut Context, size: UVec2) -> Self {
        let mut textures = <[Attachment; 4]>::default();
        let [a, b, c, d] = textures.each_mut().map(|texture| texture.storage_view(context, "fluid", size, FORMAT));
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let [cells, pressures] =
            [12, 4].map(|bytes| context.buffer("fluid", bytes * u64::from(size.element_product()), usage));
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

    fn group(
        &mut self,
        recorder: &mut Recorder<'_>,
        inputs: &Inputs<'_>,
        (kernel, given): (usize, &wgpu::TextureView),
        fields: [wgpu::TextureView; 3],
    ) -> wgpu::BindGroup {
        let shared = [
            inputs.record.into(),
            Binding::Sampler(recorder.context.smooth_sampler.clone()),
            inputs.walls.into(),
            given.into(),
            inputs.water_map.into(),
            inputs.bodies.into(),
            (&*self.cells).into(),
            (&*self.pressures).into(),
        ];
        let bound = [&shared[..], &fields.map(Binding::Texture)].concat();
        self.bindings[kernel][self.turn].group(recorder.context, "fluid", &recorder.pipelines.layouts.fluid, &bound)
    }

    fn run(&self, recorder: &mut Recorder<'_>, kernels: &[(&'static str, &wgpu::BindGroup)]) {
        let sized = kernels.iter().map(|&(name, group)| {
            (name, group, [self.size.x / if name.starts_with("relax") { 16 } else { 8 }, self.size.y / 8])
        });
        recorder.compute(shaders::FLUID, &recorder.pipelines.layouts.fluid.clone(), &sized.collect::<Vec<_>>());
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
        let moves = self.group(
            recorder,
            inputs,
            (0, inputs.supply),
            [velocity.clone(), dyes.clone(), self.velocities[1].clone()],
        );
        let carries = self.group(recorder, inputs, (1, inputs.supply), [velocity, dyes, self.dyes[1].clone()]);
        self.run(recorder, &[("move_velocity", &moves), ("move_dyes", &carries)]);
        self.velocities.swap(0, 1);
        self.turn_dyes();
    }

    pub fn step(&mut self, recorder: &mut Recorder<'_>, inputs: &Inputs<'_>) {
        let ([settled, stirred], [dyes, carried]) = (self.velocities.clone(), self.dyes.clone());
        let stirs = self.group(recorder, inputs, (2, inputs.forces), [settled.clone(), dyes.clone(), stirred.clone()]);
        let solves = self.group(recorder, inputs, (3, inputs.forces), [stirred, dyes.clone(), settled.clone()]);
        let carries = self.group(recorder, inputs, (4, inputs.supply), [settled, dyes, carried]);
        let relaxations: Vec<_> =
            SWEEPS.iter().flat_map(|(halves, count)| halves.repeat(*count)).map(|half| (half, &solves)).collect();
        self.run(
            recorder,
            &[
                &[("stir", &stirs), ("measure", &solves)],
                &relaxations[..],
                &[("project", &solves), ("carry", &carries)],
            ]
            .concat(),
        );
        self.turn_dyes();
    }

    /// Leaves in the cells the divergence that the last step did not take out.
    #[cfg(test)]
    pub fn measure(&mut self, recorder: &mut Recorder<'_>, inputs: &Inputs<'_>) {
        let group = self.group(
            recorder,
            inputs,
            (5, inputs.forces),
            [self.velocities[0].clone(), self.dyes[0].clone(), self.dyes[1].clone()],
        );
        self.run(recorder, &[("measure", &group)]);
    }
}
