//! Sprites and a level's art share one set of records, one vertex shader and one way to be batched.

mod class;
mod records;

use std::ops::Range;

pub use self::{
    class::{Class, Kind, Mix, Program},
    records::{Encoded, Encoder, Generations, PATTERN_SHIFT, PlaceRecord, Shape, StyleRecord, Zone, mark_of},
};
use crate::gpu::{self, Bindings, Context, GpuArray, Slot};

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(device, "art", &[(wgpu::ShaderStages::VERTEX, Slot::Storage); 3])
}

/// Consecutive triangles that one draw call takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub program: Program,
    pub mix: Mix,
    pub indices: Range<u32>,
}

impl Run {
    /// Takes in the run that follows it, if one draw call serves both.
    #[inline]
    pub fn absorb(&mut self, next: &Self) -> bool {
        let fits = self.mix == next.mix && self.program == next.program && self.indices.end == next.indices.start;
        if fits {
            self.indices.end = next.indices.end;
        }
        fits
    }

    /// The parts of some runs that lie between two indices.
    pub fn within(runs: &[Self], Range { start, end }: Range<u32>) -> Vec<Self> {
        let cut = |run: &Self| Self { indices: run.indices.start.max(start)..run.indices.end.min(end), ..run.clone() };
        runs.iter().map(cut).filter(|run| !run.indices.is_empty()).collect()
    }

    #[inline]
    pub fn append_to(self, runs: &mut Vec<Self>) {
        if !self.indices.is_empty() && !runs.last_mut().is_some_and(|last| last.absorb(&self)) {
            runs.push(self);
        }
    }
}

/// Builds the list of quads, merging on arrival what one draw call can take.
#[derive(Default)]
pub struct Quads(Vec<u32>);

impl Quads {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The part of a run that has some places, which are in rising order.
    pub fn sift(&self, run: &Run, places: &[u32], into: &mut Vec<Run>) {
        const BLOCK: usize = 128;
        let first = run.indices.start / 6;
        let blocks = self.0[first as usize..run.indices.end as usize / 6].chunks(BLOCK);
        for (first, block) in (first..).step_by(BLOCK).zip(blocks) {
            // Unsorted art has its places nearly in order, so most blocks have none of a few.
            let (some, all) = block.iter().fold((0, u32::MAX), |(some, all), word| (some | word, all & word));
            let near = &places[places.partition_point(|&place| place < all >> 3)..];
            let near = &near[..near.partition_point(|&place| place <= some >> 3)];
            if near.is_empty() {
                continue;
            }
            for (quad, _) in (first..).zip(block).filter(|(_, word)| near.binary_search(&(*word >> 3)).is_ok()) {
                Run { indices: 6 * quad..6 * quad + 6, ..run.clone() }.append_to(into);
            }
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// `pieces` has a bit for each of the quads that the art is cut into.
    #[inline]
    pub fn push(&mut self, runs: &mut Vec<Run>, program: Program, mix: Mix, place: u32, mut pieces: u8) {
        let start = self.index_count();
        while pieces != 0 {
            self.0.push(place << 3 | pieces.trailing_zeros());
            pieces &= pieces - 1;
        }
        Run { program, mix, indices: start..self.index_count() }.append_to(runs);
    }

    #[inline]
    pub fn index_count(&self) -> u32 {
        self.0.len() as u32 * 6
    }
}

/// The art near a view, on the GPU.
pub struct ArtBuffers {
    pub places: GpuArray<PlaceRecord>,
    pub styles: GpuArray<StyleRecord>,
    quads: GpuArray<u32>,
    bindings: Bindings,
}

impl ArtBuffers {
    pub fn new(context: &mut Context) -> Self {
        Self {
            places: GpuArray::storage(context, "places"),
            styles: GpuArray::storage(context, "styles"),
            quads: GpuArray::storage(context, "quads"),
            bindings: Bindings::default(),
        }
    }

    pub fn set_quads(&mut self, quads: &Quads) {
        self.quads.assign(&quads.0);
    }

    pub fn quad_count(&self) -> usize {
        self.quads.len()
    }

    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layout: &wgpu::BindGroupLayout,
    ) -> wgpu::BindGroup {
        self.places.upload(context, encoder);
        self.styles.upload(context, encoder);
        self.quads.upload(context, encoder);
        let bound = [self.places.buffer(), self.styles.buffer(), self.quads.buffer()].map(Into::into);
        self.bindings.group(context, "art", layout, &bound)
    }
}

/// The index buffer that makes two triangles of every four vertices.
pub struct QuadIndices(GpuArray<[u32; 6]>);

impl QuadIndices {
    pub fn new(context: &mut Context) -> Self {
        Self(GpuArray::new(context, "quad indices", wgpu::BufferUsages::INDEX))
    }

    #[inline]
    pub fn of(quad: usize) -> [u32; 6] {
        [0, 1, 2, 2, 1, 3].map(|corner| quad as u32 * 4 + corner)
    }

    /// The most quads that one list can have.
    pub fn most(context: &Context) -> usize {
        GpuArray::<[u32; 6]>::most(context)
    }

    pub fn buffer(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder, quads: usize) -> wgpu::Buffer {
        if quads > self.0.len() {
            for quad in self.0.len()..(quads + quads / 4).min(Self::most(context)) {
                self.0.push(Self::of(quad));
            }
            self.0.upload(context, encoder);
        }
        self.0.buffer().clone()
    }
}
