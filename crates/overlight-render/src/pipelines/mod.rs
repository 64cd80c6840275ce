//! Makes and keeps pipelines. None is made before a frame needs it.

mod defs;
mod key;
mod state;

use overlight_scene::{Scene, Shader};
use rustc_hash::FxHashMap;

pub use self::key::{Features, Geometry, Key, Naming, Step};
use crate::{
    art, canvas, decal, fluid, fog,
    gpu::{self, Context, Slot},
    ground, light, model, particles, post, present,
    shaders::{self, Shaders, Source},
    silhouette, water,
};

pub struct Layouts {
    /// Surfaces take this, the atlas, their geometry and the marks.
    pub view: wgpu::BindGroupLayout,
    pub atlas: wgpu::BindGroupLayout,
    pub art: wgpu::BindGroupLayout,
    pub canvas: wgpu::BindGroupLayout,
    pub models: wgpu::BindGroupLayout,
    /// Without and with multisampling.
    marks: [wgpu::BindGroupLayout; 2],
    pub sun_blockers: wgpu::BindGroupLayout,
    pub refine: wgpu::BindGroupLayout,
    pub bounce: wgpu::BindGroupLayout,
    pub fog: [wgpu::BindGroupLayout; 2],
    pub stamps: wgpu::BindGroupLayout,
    pub bake: wgpu::BindGroupLayout,
    pub water: [wgpu::BindGroupLayout; 2],
    pub fluid: wgpu::BindGroupLayout,
    pub particles: particles::Layouts,
    pub post: wgpu::BindGroupLayout,
    pub present: wgpu::BindGroupLayout,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let drawing = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let images = [Slot::TextureArray(Slot::COLOR), Slot::Sampler, Slot::Storage]
            .map(|slot| (drawing | wgpu::ShaderStages::COMPUTE, slot));
        Self {
            view: light::layout(device),
            atlas: gpu::layout(device, "atlas", &[&images[..], &[(drawing, Slot::Storage)]].concat()),
            art: art::layout(device),
            canvas: canvas::layout(device),
            models: model::layout(device),
            marks: [1, 4].map(|samples| silhouette::layout(device, samples)),
            sun_blockers: light::sun_blockers_layout(device),
            refine: light::refine_layout(device),
            bounce: light::bounce_layout(device),
            fog: fog::layouts(device),
            stamps: ground::stamps_layout(device),
            bake: decal::bake_layout(device),
            water: water::layouts(device),
            fluid: fluid::layout(device),
            particles: particles::Layouts::new(device),
            post: post::layout(device),
            present: present::layout(device),
        }
    }

    pub fn marks(&self, samples: u32) -> &wgpu::BindGroupLayout {
        &self.marks[usize::from(samples > 1)]
    }
}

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
#[derive(PartialEq, Eq, Hash)]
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
    pub shaders: Shaders,
    pub layouts: Layouts,
    surfaces: FxHashMap<Key, wgpu::RenderPipeline>,
    fixed: FxHashMap<FixedKey, wgpu::RenderPipeline>,
    computing: FxHashMap<Kernel, wgpu::ComputePipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let (surfaces, fixed, computing) = Default::default();
        Self { shaders: Shaders::new(), layouts: Layouts::new(device), surfaces, fixed, computing }
    }

    pub fn sync(&mut self, context: &mut Context, scene: &Scene) {
        for outdated in self.shaders.sync(context, scene) {
            self.surfaces.retain(|key, _| key.program.shader != Some(outdated));
        }
    }

    pub fn get(&mut self, context: &mut Context, key: Key) -> &wgpu::RenderPipeline {
        let key = key.reduced();
        self.surfaces.entry(key).or_insert_with(|| {
            let Layouts { view, atlas, art, canvas, models, .. } = &self.layouts;
            let (entry, geometry) = match key.geometry {
                Geometry::Level | Geometry::Sprites => (shaders::ART, art),
                Geometry::Strokes | Geometry::Screen => (shaders::CANVAS, canvas),
                Geometry::Models(_) => (shaders::MODEL, models),
                Geometry::Particles(form) if form.is_sheet => (shaders::SHEET, &self.layouts.particles.sheet),
                Geometry::Particles(_) => (shaders::PARTICLES, &self.layouts.particles.draw),
                Geometry::Water => (shaders::WATER, &self.layouts.water[0]),
            };
            let groups = [view, atlas, geometry, self.layouts.marks(key.samples)];
            let description = Description {
                label: key.step.name(key.geometry),
                module: &self.shaders.module(context, entry, self.shaders.last_good(key.program.shader), &key.defs()),
                groups: &groups[..3 + usize::from(key.reads_marks())],
                targets: &key.targets(),
                depth_stencil: key.depth_stencil(),
                samples: key.samples,
            };
            let is_mesh = matches!(key.geometry, Geometry::Models(make) if !make.is_voxels);
            description.build_for(context, key.primitive(), &[Some(model::VERTEX_LAYOUT)][..is_mesh.into()])
        })
    }

    /// The pipeline of a shader that draws no surfaces.
    pub fn fixed(
        &mut self,
        context: &mut Context,
        source: Source,
        defs: &'static [&'static str],
        format: wgpu::TextureFormat,
        build: impl FnOnce(&wgpu::ShaderModule, &mut Context) -> wgpu::RenderPipeline,
    ) -> &wgpu::RenderPipeline {
        self.fixed
            .entry((source.path, defs, format))
            .or_insert_with(|| build(&self.shaders.module(context, source, None, defs), context))
    }

    /// One of those with a single target and no depth.
    pub fn flat(
        &mut self,
        context: &mut Context,
        (source, defs): (Source, &'static [&'static str]),
        groups: &[&wgpu::BindGroupLayout],
        (format, blend): (wgpu::TextureFormat, Option<wgpu::BlendState>),
    ) -> &wgpu::RenderPipeline {
        self.fixed(context, source, defs, format, |module, context| {
            let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
            Description { label: source.path, module, groups, targets, depth_stencil: None, samples: 1 }.build(context)
        })
    }

    pub fn compute(
        &mut self,
        context: &mut Context,
        kernel: Kernel,
        groups: &[&wgpu::BindGroupLayout],
    ) -> &wgpu::ComputePipeline {
        self.computing.entry(kernel).or_insert_with_key(|&Kernel { source, entry_point, ref defs, ref script }| {
            let (module, layout) =
                (self.shaders.module(context, source, script.clone(), defs), pipeline_layout(context, groups));
            context.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }
}

/// Also counts the pipeline that it is for.
fn pipeline_layout(context: &mut Context, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    context.stats.created_objects += 1;
    context.stats.compiled_pipelines += 1;
    let bind_group_layouts: Vec<_> = groups.iter().copied().map(Some).collect();
    context.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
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
    pub fn build(self, context: &mut Context) -> wgpu::RenderPipeline {
        self.build_for(context, Default::default(), &[])
    }

    fn build_for(
        self,
        context: &mut Context,
        primitive: wgpu::PrimitiveState,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> wgpu::RenderPipeline {
        let Self { module, targets, .. } = self;
        let layout = pipeline_layout(context, self.groups);
        context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
