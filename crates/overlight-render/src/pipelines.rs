//! Makes and keeps the pipelines of the surface shaders. Each is keyed on a small fixed set of choices.

use overlight_scene::{Filter, Scene};
use rustc_hash::FxHashMap;
use wgpu::{BlendComponent, BlendFactor, BlendState, ShaderStages};

use crate::{
    art::{self, Mix, Program},
    canvas,
    gpu::{self, Context, Slot},
    shaders::{self, Shaders},
    silhouette,
};

/// The steps of a frame that draw surfaces; `frame.rs` says what each is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Paint,
    Actors,
    SoftMarks,
    NearestMarks,
    NextMarks,
    Cover,
    Sprites,
    Presence,
    Veil,
    Strokes,
    StrokePresence,
    Screen,
}

impl Step {
    pub fn name(self) -> &'static str {
        match self {
            Self::Paint => "level",
            Self::Actors => "actors",
            Self::SoftMarks | Self::NearestMarks | Self::NextMarks => "marks",
            Self::Cover => "level cover",
            Self::Sprites => "sprites",
            Self::Presence | Self::StrokePresence => "soft presence",
            Self::Strokes => "canvas",
            Self::Screen => "screen canvas",
            Self::Veil => "level veil",
        }
    }

    fn writes_mark(self) -> bool {
        matches!(self, Self::Actors | Self::SoftMarks | Self::NearestMarks | Self::NextMarks)
    }

    pub fn is_of_canvas(self) -> bool {
        matches!(self, Self::Strokes | Self::StrokePresence | Self::Screen)
    }

    fn is_presence(self) -> bool {
        matches!(self, Self::Presence | Self::StrokePresence)
    }

    pub fn is_of_level(self) -> bool {
        matches!(self, Self::Paint | Self::Cover | Self::Veil)
    }
}

/// What a frame has in it, as far as shaders care. What is not there is not compiled in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features {
    pub lit: bool,
    pub marks: bool,
    pub patterns: bool,
    pub actors_cover: bool,
    /// The level has soft art that stands, so sprites must leave their stencil.
    pub veil: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub step: Step,
    pub program: Program,
    pub mix: Mix,
    pub features: Features,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

impl Features {
    pub fn depth_format(self) -> wgpu::TextureFormat {
        if self.veil { wgpu::TextureFormat::Depth24PlusStencil8 } else { wgpu::TextureFormat::Depth32Float }
    }
}

impl Key {
    /// Without the features that make no difference to its step.
    fn reduced(self) -> Self {
        let Features { lit, marks, patterns, actors_cover, veil } = self.features;
        let marks = marks && self.shows_marks();
        let features = Features {
            lit: lit && self.writes_color() && self.step != Step::Screen,
            marks,
            patterns: patterns && marks,
            actors_cover: actors_cover && marks,
            veil: veil && !matches!(self.step, Step::Paint | Step::Screen),
        };
        Self { features, ..self }
    }

    fn shows_marks(self) -> bool {
        matches!(self.step, Step::Cover | Step::Sprites | Step::Veil)
            && !matches!(self.mix, Mix::Multiply | Mix::Screen)
    }

    pub fn reads_marks(self) -> bool {
        self.features.marks && self.shows_marks() || self.step == Step::NextMarks
    }

    fn writes_color(self) -> bool {
        match self.step {
            Step::Paint | Step::Actors | Step::Sprites | Step::Veil | Step::Strokes | Step::Screen => true,
            Step::Cover => self.features.marks,
            Step::SoftMarks | Step::NearestMarks | Step::NextMarks | Step::Presence | Step::StrokePresence => false,
        }
    }

    pub fn defs(self) -> Vec<&'static str> {
        let Self { step, program, mix, features, samples, .. } = self;
        let covers_samples = mix == Mix::Cutout && samples > 1;
        let defs = [
            (program.filter == Filter::Nearest, "FILTER_NEAREST"),
            (program.filter == Filter::Linear, "FILTER_LINEAR"),
            (program.filter == Filter::Sharp, "FILTER_SHARP"),
            (mix == Mix::Cutout, "MIX_CUTOUT"),
            (mix == Mix::Core, "MIX_CORE"),
            (mix.is_blended(), "BLENDED"),
            (covers_samples, "COVERAGE"),
            (samples > 1, "MULTISAMPLED"),
            (mix != Mix::Replace, "OVERSHOOTS"),
            (step.is_of_level(), "LEVEL"),
            (step != Step::Paint, "PIECES"),
            (
                step == Step::Paint
                    && mix != Mix::Replace
                    && program == Program { shader: None, filter: Filter::Nearest },
                "DIAMONDS",
            ),
            (step == Step::Cover, "STEP_COVER"),
            (step == Step::Sprites, "STEP_SPRITES"),
            (step.is_presence(), "STEP_PRESENCE"),
            (step == Step::Screen, "SCREEN"),
            (step == Step::Veil, "STEP_VEIL"),
            (step.writes_mark(), "WRITES_MARK"),
            (step.writes_mark() && step != Step::Actors, "SOFT_MARK"),
            (step == Step::NextMarks, "PEELS"),
            (step.writes_mark() || features.actors_cover, "NEEDS_OWN_MARK"),
            (features.lit, "LIT"),
            (features.marks, "REVEALS"),
            (features.patterns, "PATTERNS"),
            (features.actors_cover, "ACTORS_COVER"),
        ];
        defs.into_iter().filter_map(|(is_set, def)| is_set.then_some(def)).collect()
    }

    fn blend(self) -> Option<BlendState> {
        let color = |src_factor, dst_factor| BlendState {
            color: BlendComponent { src_factor, dst_factor, ..BlendComponent::OVER },
            alpha: BlendComponent::OVER,
        };
        match self.mix {
            Mix::Multiply => Some(color(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha)),
            Mix::Screen => Some(color(BlendFactor::One, BlendFactor::OneMinusSrc)),
            mix => (mix == Mix::Over || self.step == Step::Cover).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        }
    }

    fn depth_stencil(self) -> Option<wgpu::DepthStencilState> {
        use wgpu::{CompareFunction, StencilOperation};
        let writes_depth = !self.mix.is_blended()
            || self.step.is_presence()
            || matches!(self.step, Step::NearestMarks | Step::NextMarks);
        let face = match self.step {
            Step::Paint | Step::Screen => return None,
            Step::Veil => wgpu::StencilFaceState { compare: CompareFunction::Equal, ..Default::default() },
            Step::Actors | Step::Sprites | Step::Strokes | Step::Presence | Step::StrokePresence if writes_depth => {
                wgpu::StencilFaceState { pass_op: StencilOperation::Replace, ..Default::default() }
            }
            _ => wgpu::StencilFaceState::IGNORE,
        };
        let stencil = wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask: 0xff };
        Some(wgpu::DepthStencilState {
            format: self.features.depth_format(),
            depth_write_enabled: Some(writes_depth),
            depth_compare: Some(CompareFunction::GreaterEqual),
            stencil: if self.features.veil { stencil } else { Default::default() },
            bias: Default::default(),
        })
    }
}

/// The four bind groups.
pub struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub atlas: wgpu::BindGroupLayout,
    pub art: wgpu::BindGroupLayout,
    pub canvas: wgpu::BindGroupLayout,
    /// Without and with multisampling.
    marks: [wgpu::BindGroupLayout; 2],
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let both = ShaderStages::VERTEX_FRAGMENT;
        let atlas = [
            (both, Slot::TextureArray(Slot::COLOR)),
            (both, Slot::Sampler),
            (both, Slot::Storage),
            (both, Slot::Storage),
        ];
        Self {
            view: gpu::layout(device, "view", &[(both, Slot::Uniform)]),
            atlas: gpu::layout(device, "atlas", &atlas),
            art: art::layout(device),
            canvas: canvas::layout(device),
            marks: [1, 4].map(|samples| silhouette::layout(device, samples)),
        }
    }

    pub fn marks(&self, samples: u32) -> &wgpu::BindGroupLayout {
        &self.marks[usize::from(samples > 1)]
    }
}

pub struct Pipelines {
    pub shaders: Shaders,
    pub layouts: Layouts,
    made: FxHashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { shaders: Shaders::new(), layouts: Layouts::new(device), made: FxHashMap::default() }
    }

    pub fn sync(&mut self, context: &mut Context, scene: &Scene) {
        for outdated in self.shaders.sync(context, scene) {
            self.made.retain(|key, _| key.program.shader != Some(outdated));
        }
    }

    pub fn get(&mut self, context: &mut Context, key: Key) -> &wgpu::RenderPipeline {
        let key = key.reduced();
        self.made.entry(key).or_insert_with(|| {
            let Layouts { view, atlas, art, canvas, .. } = &self.layouts;
            let (entry, geometry) =
                if key.step.is_of_canvas() { (shaders::CANVAS, canvas) } else { (shaders::ART, art) };
            let module = self.shaders.module(context, entry, key.program.shader, &key.defs());
            let groups = [view, atlas, geometry, self.layouts.marks(key.samples)];
            let write_mask = if key.writes_color() { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
            let targets = [
                wgpu::ColorTargetState { format: key.format, blend: key.blend(), write_mask },
                silhouette::mark_format(key.samples).into(),
            ]
            .map(Some);
            let description = Description {
                label: key.step.name(),
                module: &module,
                groups: &groups[..3 + usize::from(key.reads_marks())],
                targets: &targets[..1 + usize::from(key.step.writes_mark())],
                depth_stencil: key.depth_stencil(),
                samples: key.samples,
            };
            description.build(context)
        })
    }
}

/// A pipeline of triangles whose entry points are `vertex` and `fragment`.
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
        let Self { module, targets, .. } = self;
        let label = Some(self.label);
        let bind_group_layouts: Vec<_> = self.groups.iter().copied().map(Some).collect();
        let layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &bind_group_layouts, immediate_size: 0 };
        context.stats.created_objects += 1;
        context.stats.compiled_pipelines += 1;
        context.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&context.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: self.depth_stencil,
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
