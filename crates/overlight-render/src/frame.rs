//! The passes of one frame, from top to bottom.

use glam::UVec2;

use crate::{
    BatchEnd,
    art::{Mix, Run},
    canvas::CanvasRuns,
    gpu::{Attachment, Context, Pass},
    level::LevelCache,
    pipelines::{Features, Key, Pipelines, Step},
    silhouette::Marks,
    sprites::Batches,
};

/// The textures that a view draws into. Each is made when a frame first needs it.
#[derive(Default)]
pub struct Attachments {
    multisampled: Attachment,
    depth: Attachment,
    marks: Marks,
}

/// The bind groups that the frame's draws choose from.
pub struct Groups {
    pub view: wgpu::BindGroup,
    pub atlas: wgpu::BindGroup,
    pub level: wgpu::BindGroup,
    pub sprites: wgpu::BindGroup,
    pub quad_indices: wgpu::Buffer,
    /// The group and the indices of the canvas in the world and on the screen, once anything was drawn there.
    pub canvases: [Option<(wgpu::BindGroup, wgpu::Buffer)>; 2],
}

pub struct Frame<'a> {
    pub context: &'a mut Context,
    pub pipelines: &'a mut Pipelines,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub attachments: &'a mut Attachments,
    pub groups: Groups,
    pub picture: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub size: UVec2,
    pub samples: u32,
    pub features: Features,
    /// The first pass takes it.
    pub background: Option<wgpu::Color>,
}

/// What a pass has besides the picture.
#[derive(Clone, Copy, Default)]
struct Extras {
    depth: Option<Depth>,
    marks_layer: Option<usize>,
    is_last: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// Cleared, and dropped afterwards.
    Own,
    /// Cleared, and kept for the next pass.
    HandedOn,
    Inherited,
}

impl Frame<'_> {
    /// `sprite_pixels` holds every sprite and stroke in the world, and is `None` if there are none in view.
    pub fn world(
        &mut self,
        level: &LevelCache,
        sprites: &Batches,
        canvas: &CanvasRuns,
        sprite_pixels: Option<[UVec2; 2]>,
    ) {
        // The level is painted in its editor's order, with no depth, so that it looks exactly as it does there.
        if !level.paint.is_empty() || sprite_pixels.is_none() {
            let mut pass = self.begin("level", Extras { is_last: sprite_pixels.is_none(), ..Extras::default() });
            self.draw(&mut pass, Step::Paint, &level.paint);
            pass.end(&mut self.context.stats);
        }
        if sprite_pixels.is_none() {
            return;
        }

        // Actors with a silhouette come before all that can cover them, and leave their marks for it to read.
        let Features { marks, actors_cover, veil, .. } = self.features;
        let is_drawn_with_marks = marks && !actors_cover;
        if is_drawn_with_marks {
            let mut pass =
                self.begin("actors", Extras { depth: Some(Depth::HandedOn), marks_layer: Some(0), is_last: false });
            self.draw(&mut pass, Step::Actors, &sprites.actors);
            self.draw(&mut pass, Step::SoftMarks, &sprites.soft_actors);
            pass.end(&mut self.context.stats);
        } else if marks {
            // Actors that cover each other must read the marks too, and not just their own.
            for (layer, step) in [Step::NearestMarks, Step::NextMarks].into_iter().enumerate() {
                let mut pass =
                    self.begin("marks", Extras { depth: Some(Depth::Own), marks_layer: Some(layer), is_last: false });
                self.draw_as(&mut pass, step, &sprites.actors, Some(Mix::Over));
                self.draw(&mut pass, step, &sprites.soft_actors);
                pass.end(&mut self.context.stats);
            }
        }

        let depth = Some(if is_drawn_with_marks { Depth::Inherited } else { Depth::Own });
        let mut pass = self.begin("sprites", Extras { depth, marks_layer: None, is_last: true });
        pass.scissor(sprite_pixels);
        // The opaque texels of what stands in the level write depth, and cover those actors again.
        self.draw(&mut pass, Step::Cover, &level.cover);
        if !is_drawn_with_marks {
            self.draw(&mut pass, Step::Sprites, &sprites.actors);
        }
        self.draw(&mut pass, Step::Sprites, &sprites.solids);
        self.draw(&mut pass, Step::Strokes, &canvas.in_order);
        self.draw_steps(&mut pass, &back_to_front(sprites, canvas));
        // Its soft texels are blended once more, over just the pixels where a sprite was drawn behind them.
        if veil {
            self.draw_as(&mut pass, Step::Presence, &sprites.blended, Some(Mix::Over));
            let strokes = canvas.sorted.iter().map(|(_, run)| run.clone()).collect::<Vec<_>>();
            self.draw_as(&mut pass, Step::StrokePresence, &strokes, Some(Mix::Over));
            self.draw(&mut pass, Step::Veil, &level.veil);
        }
        pass.end(&mut self.context.stats);
    }

    /// What is drawn on the screen goes over the finished picture, which has one sample a pixel.
    pub fn screen(mut self, runs: &[Run]) {
        if !runs.is_empty() || self.background.is_some() {
            self.samples = 1;
            let mut pass = self.begin("screen canvas", Extras::default());
            self.draw(&mut pass, Step::Screen, runs);
            pass.end(&mut self.context.stats);
        }
    }

    fn begin(&mut self, label: &str, extras: Extras) -> Pass {
        use wgpu::{LoadOp, Operations, StoreOp};
        let Self { size, samples, .. } = *self;
        let store = |keeps: bool| if keeps { StoreOp::Store } else { StoreOp::Discard };
        let multisampled = (samples > 1)
            .then(|| self.attachments.multisampled.view(self.context, "multisampled", size, self.format, samples));
        let resolves = multisampled.is_some() && extras.is_last;
        let color = wgpu::RenderPassColorAttachment {
            view: multisampled.as_ref().unwrap_or(self.picture),
            depth_slice: None,
            resolve_target: resolves.then_some(self.picture),
            ops: Operations {
                load: self.background.take().map_or(LoadOp::Load, LoadOp::Clear),
                store: store(!resolves),
            },
        };
        let marks = extras.marks_layer.map(|layer| self.attachments.marks.layer(self.context, layer, size, samples));
        let marks = marks.as_ref().map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations::default(),
        });
        let depth = extras.depth.map(|depth| {
            (depth, self.attachments.depth.view(self.context, "depth", size, self.features.depth_format(), samples))
        });
        let depth_stencil_attachment = depth.as_ref().map(|(depth, view)| {
            let (is_inherited, store) = (*depth == Depth::Inherited, store(*depth == Depth::HandedOn));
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
        let color_attachments = &colors[..1 + usize::from(extras.marks_layer.is_some())];
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        };
        let mut pass = Pass::begin(self.encoder, size, &descriptor);
        if self.features.veil && depth.is_some() {
            pass.raw().set_stencil_reference(1);
        }
        pass
    }

    fn draw(&mut self, pass: &mut Pass, step: Step, runs: &[Run]) {
        self.draw_as(pass, step, runs, None);
    }

    /// With `mix` in place of each run's own, which may let some of them merge.
    fn draw_as(&mut self, pass: &mut Pass, step: Step, runs: &[Run], mix: Option<Mix>) {
        let mut merged = Vec::new();
        runs.iter().for_each(|run| Run { mix: mix.unwrap_or(run.mix), ..run.clone() }.append_to(&mut merged));
        self.draw_steps(pass, &merged.into_iter().map(|run| (step, run)).collect::<Vec<_>>());
    }

    fn draw_steps(&mut self, pass: &mut Pass, draws: &[(Step, Run)]) {
        let Self { features, format, samples, size, .. } = *self;
        for (index, &(step, ref run)) in draws.iter().enumerate() {
            let (geometry, indices) = match &self.groups.canvases[usize::from(step == Step::Screen)] {
                Some((group, indices)) if step.is_of_canvas() => (group, indices),
                _ => (
                    if step.is_of_level() { &self.groups.level } else { &self.groups.sprites },
                    &self.groups.quad_indices,
                ),
            };
            let key = Key { step, program: run.program, mix: run.mix, features, format, samples };
            pass.pipeline(self.pipelines.get(self.context, key));
            pass.group(0, &self.groups.view);
            pass.group(1, &self.groups.atlas);
            pass.group(2, geometry);
            if key.reads_marks() {
                let (layout, last) = (
                    self.pipelines.layouts.marks(samples),
                    usize::from(features.actors_cover && step != Step::NextMarks),
                );
                pass.group(3, &self.attachments.marks.group(self.context, layout, last, size, samples));
            }
            let ended_by = match draws.get(index + 1) {
                None => BatchEnd::EndOfStep,
                Some((next, _)) if *next != step => BatchEnd::VertexFormat,
                Some((_, next)) if next.program.shader != run.program.shader => BatchEnd::Shader,
                Some((_, next)) if next.program.filter != run.program.filter => BatchEnd::Filter,
                Some(_) => BatchEnd::Blend,
            };
            pass.draw_indexed(step.name(), indices, run.indices.clone(), ended_by);
        }
    }
}

/// Slots the blended strokes in among the blended sprites.
fn back_to_front(sprites: &Batches, canvas: &CanvasRuns) -> Vec<(Step, Run)> {
    let (mut draws, mut waiting) = (Vec::<(Step, Run)>::new(), sprites.blended.iter().cloned().peekable());
    for (key, strokes) in &canvas.sorted {
        let stop = sprites.index_after(*key);
        while let Some(run) = waiting.next_if(|run| run.indices.end <= stop) {
            draws.push((Step::Sprites, run));
        }
        if let Some(run) = waiting.peek_mut().filter(|run| run.indices.start < stop) {
            draws.push((
                Step::Sprites,
                Run { indices: std::mem::replace(&mut run.indices.start, stop)..stop, ..run.clone() },
            ));
        }
        if !draws.last_mut().is_some_and(|(step, last)| *step == Step::Strokes && last.absorb(strokes)) {
            draws.push((Step::Strokes, strokes.clone()));
        }
    }
    draws.extend(waiting.map(|run| (Step::Sprites, run)));
    draws
}
