//! Draw calls of any geometry, and their order where they blend.

use overlight_scene::Filter;

use crate::{
    BatchEnd,
    art::{Program, Run},
    canvas::CanvasRuns,
    model::Draw,
    particles::{ParticleDraw, Quantity},
    pipelines::Geometry::{self, Sprites, Strokes},
    sprites::Batches,
};

pub enum Call {
    Run(Geometry, Run),
    Models(Draw),
    /// With the filter of their images.
    Particles(ParticleDraw, Filter),
}

impl Call {
    pub fn run(&self) -> (Geometry, Run) {
        match self {
            Self::Run(geometry, run) => (*geometry, run.clone()),
            Self::Particles(draw, filter) => {
                let indices = if let Quantity::Indices(indices) = &draw.quantity { indices.clone() } else { 0..0 };
                let program =
                    Program { shader: None, filter: if draw.form.has_images { *filter } else { Filter::Nearest } };
                (Geometry::Particles(draw.form), Run { program, mix: draw.mix, indices })
            }
            Self::Models(draw) => (
                Geometry::Models(draw.make),
                Run { program: draw.program, mix: draw.mix, indices: draw.indices.clone() },
            ),
        }
    }

    pub fn instances(&self) -> std::ops::Range<u32> {
        if let Self::Models(draw) = self { draw.instances.clone() } else { 0..1 }
    }

    pub fn ended_by(&self, next: Option<&Self>) -> BatchEnd {
        let (geometry, run) = self.run();
        match next.map(Self::run) {
            None => BatchEnd::EndOfStep,
            Some((next, _)) if next != geometry => BatchEnd::VertexFormat,
            Some((_, next)) if next.program.shader != run.program.shader => BatchEnd::Shader,
            Some((_, next)) if next.program.filter != run.program.filter => BatchEnd::Filter,
            Some((_, next)) if next.mix != run.mix => BatchEnd::Blend,
            Some(_) => BatchEnd::VertexFormat,
        }
    }

    /// Takes in the call that follows it, if one serves both.
    fn absorb(&mut self, next: &Self) -> bool {
        match (self, next) {
            (Self::Run(geometry, run), Self::Run(next_geometry, next)) => geometry == next_geometry && run.absorb(next),
            (Self::Models(draw), Self::Models(next)) => draw.absorb(next),
            _ => false,
        }
    }
}

/// Slots the blended strokes, models and particles in among the blended sprites.
pub fn back_to_front(
    sprites: &Batches,
    canvas: &CanvasRuns,
    models: &[(u32, Draw)],
    particles: impl Iterator<Item = (u32, Call)>,
) -> Vec<Call> {
    let mut others: Vec<_> = models.iter().map(|(key, draw)| (*key, Call::Models(draw.clone()))).collect();
    others.extend(canvas.sorted.iter().map(|(key, run)| (*key, Call::Run(Strokes, run.clone()))));
    others.extend(particles);
    others.sort_by_key(|&(key, _)| key);
    let (mut calls, mut waiting) = (Vec::<Call>::new(), sprites.blended.iter().cloned().peekable());
    for (key, other) in others {
        let stop = sprites.index_after(key);
        while let Some(run) = waiting.next_if(|run| run.indices.end <= stop) {
            calls.push(Call::Run(Sprites, run));
        }
        if let Some(run) = waiting.peek_mut().filter(|run| run.indices.start < stop) {
            let indices = std::mem::replace(&mut run.indices.start, stop)..stop;
            calls.push(Call::Run(Sprites, Run { indices, ..run.clone() }));
        }
        if !calls.last_mut().is_some_and(|last| last.absorb(&other)) {
            calls.push(other);
        }
    }
    calls.extend(waiting.map(|run| Call::Run(Sprites, run)));
    calls
}
