//! Makes and keeps pipelines. None is made before a frame needs it.

mod defs;
mod key;
mod layouts;
mod state;
mod surfaces;

use overlight_scene::{Scene, Shader};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{
    key::{Features, Geometry, Key, Naming, Step},
    layouts::Layouts,
};
use crate::{
    RenderError,
    gpu::Context,
    shaders::{Compiler, Source, Techniques},
};

/// All that it takes to record a pass.
pub struct Recorder<'a> {
    pub context: &'a mut Context,
    pub pipelines: &'a mut Pipelines,
    pub encoder: &'a mut wgpu::CommandEncoder,
}

impl Recorder<'_> {
    /// One pass of a shader's entry points, each with its one bind group and its workgroups along x and y.
    pub fn compute(
        &mut self,
        source: Source,
        layout: &wgpu::BindGroupLayout,
        kernels: &[(&'static str, &wgpu::BindGroup, [u32; 2])],
    ) {
        let mut pass = self.context.compute_pass(self.encoder, source.name());
        for &(entry_point, group, [x, y]) in kernels {
            pass.set_bind_group(0, group, &[]);
            pass.set_pipeline(self.pipelines.compute(self.context, Kernel::new(source, entry_point), &[layout]));
            pass.dispatch_workgroups(x, y, 1);
        }
        self.context.stats.passes += 1;
        self.context.stats.state_changes += 2 * kernels.len() as u32;
    }
}

/// What a compute pipeline is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub source: Source,
    pub entry_point: &'static str,
    pub defs: Vec<&'static str>,
    pub script: Option<Shader>,
}

impl Kernel {
    pub fn new(source: Source, entry_point: &'static str) -> Self {
        Self { source, entry_point, defs: Vec::new(), script: None }
    }
}

/// A shader's path, its definitions and its target's format.
type FixedKey = (&'static str, &'static [&'static str], wgpu::TextureFormat);

pub struct Pipelines {
    compiler: Compiler,
    pub techniques: Techniques,
    pub layouts: Layouts,
    surfaces: FxHashMap<Key, wgpu::RenderPipeline>,
    /// While there is this, surfaces that have no pipeline are noted here and not drawn.
    wanted: Option<FxHashSet<Key>>,
    fixed: FxHashMap<FixedKey, wgpu::RenderPipeline>,
    computing: FxHashMap<Kernel, wgpu::ComputePipeline>,
    /// The last module that was made for a kernel, which its other entry points share.
    last_kernels: Option<(Kernel, wgpu::ShaderModule)>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let (compiler, techniques, surfaces, wanted, fixed, computing, last_kernels) = Default::default();
        Self { compiler, techniques, layouts: Layouts::new(device), surfaces, wanted, fixed, computing, last_kernels }
    }

    pub fn sync(&mut self, context: &mut Context, scene: &Scene) {
        for outdated in self.techniques.sync(context, &mut self.compiler, scene) {
            self.surfaces.retain(|key, _| key.program.shader != Some(outdated));
        }
    }

    /// The pipeline of a shader that draws no surfaces.
    pub fn fixed(
        &mut self,
        context: &mut Context,
        source: Source,
        defs: &'static [&'static str],
        format: wgpu::TextureFormat,
        build: impl FnOnce(&wgpu::ShaderModule, &wgpu::Device) -> wgpu::RenderPipeline,
    ) -> &wgpu::RenderPipeline {
        self.fixed.entry((source.path, defs, format)).or_insert_with(|| {
            let (module, problem) = self.compiler.module(&context.device, source, None, defs);
            counted(context, (build(&module, &context.device), problem))
        })
    }

    /// One of those with a single target and no depth.
    pub fn flat(
        &mut self,
        context: &mut Context,
        (source, defs): (Source, &'static [&'static str]),
        groups: &[&wgpu::BindGroupLayout],
        (format, blend): (wgpu::TextureFormat, Option<wgpu::BlendState>),
    ) -> &wgpu::RenderPipeline {
        self.fixed(context, source, defs, format, |module, device| {
            let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
            Description { label: source.path, module, groups, targets, depth_stencil: None, samples: 1 }.build(device)
        })
    }

    pub fn compute(
        &mut self,
        context: &mut Context,
        kernel: Kernel,
        groups: &[&wgpu::BindGroupLayout],
    ) -> &wgpu::ComputePipeline {
        self.computing.entry(kernel).or_insert_with_key(|kernel| {
            let (shared, mut problem) = (Kernel { entry_point: "", ..kernel.clone() }, None);
            self.last_kernels.take_if(|(last, _)| *last != shared);
            let (_, module) = self.last_kernels.get_or_insert_with(|| {
                let made = self.compiler.module(&context.device, kernel.source, kernel.script.clone(), &kernel.defs);
                problem = made.1;
                (shared, made.0)
            });
            let pipeline = context.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(kernel.entry_point),
                layout: Some(&pipeline_layout(&context.device, groups)),
                module,
                entry_point: Some(kernel.entry_point),
                compilation_options: Default::default(),
                cache: None,
            });
            counted(context, (pipeline, problem))
        })
    }
}

/// Counts a new pipeline, and reports what was wrong with its user's shader.
fn counted<Pipeline>(context: &mut Context, (pipeline, problem): (Pipeline, Option<RenderError>)) -> Pipeline {
    context.stats.created_objects += 1;
    context.stats.compiled_pipelines += 1;
    problem.into_iter().for_each(|problem| context.report(problem));
    pipeline
}

fn pipeline_layout(device: &wgpu::Device, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let bind_group_layouts: Vec<_> = groups.iter().copied().map(Some).collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &bind_group_layouts,
        immediate_size: 0,
    })
}

/// A pipeline whose entry points are `vertex` and `fragment`.
pub struct Description<'a> {
    pub label: &'a str,
    pub module: &'a wgpu::ShaderModule,
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub targets: &'a [Option<wgpu::ColorTargetState>],
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub samples: u32,
}

impl Description<'_> {
    pub fn build(self, device: &wgpu::Device) -> wgpu::RenderPipeline {
        self.build_for(device, Default::default(), &[])
    }

    fn build_for(
        self,
        device: &wgpu::Device,
        primitive: wgpu::PrimitiveState,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> wgpu::RenderPipeline {
        let Self { module, targets, .. } = self;
        let layout = pipeline_layout(device, self.groups);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets,
            }),
            primitive,
            depth_stencil: self.depth_stencil,
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
