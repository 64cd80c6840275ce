//! One frame's passes, and what they all draw with.

mod maps;
mod names;
mod picture;
mod texels;

use glam::UVec2;
use overlight_scene::Filter;
use wgpu::{LoadOp, Operations, StoreOp};

pub use self::texels::OnTexels;
use crate::{
    art::{Mix, Program, Run},
    call::Call,
    canvas::CanvasRuns,
    gpu::{Attachment, Bindings, Context, Pass},
    level::LevelCache,
    model::{Draw, ModelDraws},
    particles::{ParticleDraw, ParticleDraws, Quantity},
    pipelines::{
        Features,
        Geometry::{self, Level, Models, Particles, Screen, Sprites, Strokes, Water},
        Key, Pipelines, Recorder, Step,
    },
    post::Blur,
    present,
    silhouette::{self, Layer, Marks},
    sprites::Batches,
    water::WaterInView,
};

/// The textures that a view draws into. Each is made when a frame first needs it.
#[derive(Default)]
pub struct Attachments {
    multisampled: Attachment,
    depth: Attachment,
    marks: Marks,
    /// The level at one pixel a texel.
    texels: (Attachment, Bindings),
    /// A copy of the picture, for surfaces that read it.
    behind: (Attachment, Bindings),
    pub blur: Option<Blur>,
}

impl Attachments {
    pub fn behind(&mut self, context: &mut Context, size: UVec2) -> wgpu::TextureView {
        self.behind.0.view(context, "picture behind", size, present::PICTURE_FORMAT, 1)
    }
}

/// The bind groups that the frame's draws choose from.
pub struct Groups {
    pub view: wgpu::BindGroup,
    pub atlas: wgpu::BindGroup,
    /// The group and the indices of each [`Geometry`] that is in use, in their order. Voxels come before meshes.
    pub geometries: [Option<(wgpu::BindGroup, wgpu::Buffer)>; 7],
    pub mesh_vertices: Option<wgpu::Buffer>,
    pub quad_indices: wgpu::Buffer,
}

/// All that is in the world.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub level: &'a LevelCache,
    pub on_texels: Option<&'a OnTexels>,
    pub sprites: &'a Batches,
    pub canvas: &'a CanvasRuns,
    pub models: &'a ModelDraws,
    pub particles: &'a ParticleDraws,
    pub water: Option<&'a WaterInView>,
    /// The pixels that hold every sprite, model and stroke, or `None` if there are none in view.
    pub pixels: Option<[UVec2; 2]>,
    /// Those that hold everything with a silhouette.
    pub marked_pixels: [UVec2; 2],
    /// Those that hold every open cutaway.
    pub cut_pixels: Option<[UVec2; 2]>,
}

/// What a frame draws into.
#[derive(Clone)]
pub struct Picture {
    pub view: wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

pub struct Frame<'a> {
    pub context: &'a mut Context,
    pub pipelines: &'a mut Pipelines,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub attachments: &'a mut Attachments,
    pub groups: Groups,
    pub picture: Picture,
    pub size: UVec2,
    pub features: Features,
    /// If it has marks.
    pub palette: Option<wgpu::TextureView>,
    /// That of particles and water, which have no material.
    pub filter: Filter,
    /// The first pass takes it.
    pub background: Option<wgpu::Color>,
    /// Nobody sees it, so a quad of each draw is enough to make the driver finish its pipeline.
    pub is_rehearsal: bool,
}

/// What a pass has besides the picture.
#[derive(Clone, Copy, Default)]
struct Extras {
    depth: Option<Depth>,
    /// A layer of marks, and the pixels that may be drawn in.
    marks: Option<(Layer, [UVec2; 2])>,
    ending: Ending,
}

/// By default it is cleared, and dropped afterwards.
#[derive(Clone, Copy, Default)]
struct Depth {
    inherits: bool,
    hands_on: bool,
}

/// What becomes of a multisampled picture.
#[derive(Clone, Copy, Default, PartialEq)]
enum Ending {
    #[default]
    Open,
    /// It is resolved, and goes on.
    Shown,
    Last,
}

/// Those that stand for something solid, each once, as if all were blended.
fn bodies<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Run> {
    mixed_as(Mix::Over, runs.into_iter().filter(|run| matches!(run.mix, Mix::Replace | Mix::Cutout | Mix::Over)))
}

/// For steps that treat all art alike, which lets some runs merge.
fn mixed_as<'a>(mix: Mix, runs: impl IntoIterator<Item = &'a Run>) -> Vec<Run> {
    let mut merged = Vec::new();
    runs.into_iter().for_each(|run| Run { mix, ..run.clone() }.append_to(&mut merged));
    merged
}

fn run_of(water: &WaterInView, filter: Filter) -> [Run; 1] {
    [Run { program: Program { shader: None, filter }, mix: Mix::Replace, indices: 0..6 * water.quads }]
}

impl Frame<'_> {
    pub fn recorder(&mut self) -> Recorder<'_> {
        Recorder { context: self.context, pipelines: self.pipelines, encoder: self.encoder }
    }

    fn begin(&mut self, label: &str, extras: Extras) -> Pass {
        let (size, Picture { view: picture, format, samples }) = (self.size, self.picture.clone());
        let store = |keeps: bool| if keeps { StoreOp::Store } else { StoreOp::Discard };
        let multisampled = (samples > 1)
            .then(|| self.attachments.multisampled.view(self.context, "multisampled", size, format, samples));
        let resolves = multisampled.is_some() && extras.ending != Ending::Open;
        let color = wgpu::RenderPassColorAttachment {
            view: multisampled.as_ref().unwrap_or(&picture),
            depth_slice: None,
            resolve_target: resolves.then_some(&picture),
            ops: Operations {
                load: self.background.take().map_or(LoadOp::Load, LoadOp::Clear),
                store: store(!resolves || extras.ending != Ending::Last),
            },
        };
        let stale = extras.marks.and_then(|(layer, pixels)| self.attachments.marks.renew(layer, pixels, size, samples));
        let marks = extras.marks.map(|(layer, _)| self.attachments.marks.layer(self.context, layer, size, samples));
        let marks = marks.as_ref().map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations { load: stale.map_or(LoadOp::default(), |_| LoadOp::Load), store: StoreOp::Store },
        });
        let depth = extras.depth.map(|depth| {
            (depth, self.attachments.depth.view(self.context, "depth", size, self.features.depth_format(), samples))
        });
        let depth_stencil_attachment = depth.as_ref().map(|(depth, view)| {
            let (is_inherited, store) = (depth.inherits, store(depth.hands_on));
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Operations {
                    load: if is_inherited { LoadOp::Load } else { LoadOp::Clear(0.0) },
                    store,
                }),
                stencil_ops: self
                    .features
                    .veil
                    .then_some(Operations { load: if is_inherited { LoadOp::Load } else { LoadOp::Clear(0) }, store }),
            }
        });
        let colors = [Some(color), marks];
        let color_attachments = &colors[..1 + usize::from(extras.marks.is_some())];
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        };
        let mut pass = Pass::begin(self.context, self.encoder, size, &descriptor);
        if self.features.veil && depth.is_some() {
            pass.raw().set_stencil_reference(1);
        }
        if let Some((_, pixels)) = extras.marks {
            if samples == 1 {
                silhouette::wipe((self.context, self.pipelines), &mut pass, (&self.picture, self.features), stale);
            }
            pass.scissor(Some(pixels));
        }
        pass
    }

    fn draw(&mut self, pass: &mut Pass, step: Step, geometry: Geometry, runs: &[Run]) {
        self.call(pass, step, &runs.iter().map(|run| Call::Run(geometry, run.clone())).collect::<Vec<_>>());
    }

    fn draw_models(&mut self, pass: &mut Pass, step: Step, draws: &[Draw]) {
        self.call(pass, step, &draws.iter().cloned().map(Call::Models).collect::<Vec<_>>());
    }

    fn call(&mut self, pass: &mut Pass, step: Step, calls: &[Call]) {
        let (features, Picture { format, samples, .. }) = (self.features, self.picture.clone());
        let mut last_key = None;
        for (index, call) in calls.iter().enumerate() {
            let (geometry, run) = call.run();
            let buffers = match geometry {
                Level => 0,
                Sprites => 1,
                Strokes => 2,
                Screen => 3,
                Water => 6,
                Particles(_) => 7,
                Models(make) => 5 - usize::from(make.is_voxels),
            };
            let own = match call {
                Call::Particles(draw, _) => Some((&draw.group, &self.groups.quad_indices)),
                _ => self.groups.geometries[buffers].as_ref().map(|(group, indices)| (group, indices)),
            };
            let Some((group, indices)) = own else { continue };
            if let (5, Some(vertices)) = (buffers, &self.groups.mesh_vertices) {
                pass.vertices(vertices);
            }
            pass.indices(indices);
            let key = Key { step, geometry, program: run.program, mix: run.mix, features, format, samples };
            if last_key != Some(key) {
                let Some(pipeline) = self.pipelines.surface(self.context, key) else { continue };
                pass.pipeline(pipeline);
                last_key = Some(key);
            }
            pass.group(0, &self.groups.view);
            pass.group(1, &self.groups.atlas);
            pass.group(2, group);
            if let Some(palette) = self.palette.as_ref().filter(|_| key.reads_marks()) {
                let has_next = features.actors_cover && step != Step::NextMarks;
                let last = if has_next { Layer::Next } else { Layer::nearest(features) };
                let shared = (self.pipelines.layouts.marks(samples), palette);
                pass.group(3, &self.attachments.marks.group(self.context, shared, last, self.size, samples));
            }
            let (name, ended_by) = (step.name(geometry), call.ended_by(calls.get(index + 1)));
            let [indices, instances] = [(run.indices, 6), (call.instances(), 1)]
                .map(|(all, enough)| if self.is_rehearsal { all.start..all.end.min(all.start + enough) } else { all });
            match call {
                Call::Models(draw) => pass.draw_indexed(name, indices, draw.base_vertex, instances, ended_by),
                Call::Particles(ParticleDraw { quantity: Quantity::Counted(counts, offset), .. }, _) => {
                    pass.draw_counted(name, counts, *offset, ended_by)
                }
                _ => pass.draw_indexed(name, indices, 0, instances, ended_by),
            }
        }
    }
}
