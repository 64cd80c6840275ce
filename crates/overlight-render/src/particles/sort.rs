//! Sorts blended particles from back to front, and cuts them into slabs that go between the other blended things.

use glam::Vec2;

use crate::{
    gpu::{self, Bindings, Context, GpuArray, Scratch, Slot},
    pipelines::Recorder,
    shaders,
    sprites::{LAST_STANDING_KEY, nearness_of},
    view::View,
};

/// As in `survey.wgsl` and `sort.wgsl`.
const STANDING_KEYS: u32 = 65_024;
const RUN: u32 = 256;

/// With more blended things than this among the particles, some share a cut.
const MOST_CUTS: usize = 30;
pub const DRAW_BYTES: u64 = 20;

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Storage, Slot::WritableStorage, Slot::WritableStorage, Slot::Storage, Slot::WritableStorage];
    gpu::layout(device, "sort", &slots.map(|slot| (wgpu::ShaderStages::COMPUTE, slot)))
}

pub struct Sorter {
    /// The first holds the keys, and in the end the order.
    items: [Scratch; 2],
    counts: Scratch,
    draws: Scratch,
    plan: GpuArray<u32>,
    bindings: [Bindings; 2],
}

/// From nearness to a particle's key, for particles between two nearnesses.
pub fn keying([least, most]: [f32; 2]) -> Vec2 {
    let scale = (STANDING_KEYS - 1) as f32 / (most - least).max(1e-6);
    Vec2::new(scale, -least * scale)
}

impl Sorter {
    pub fn new(context: &mut Context) -> Self {
        let (items, counts, draws, bindings) = Default::default();
        Self { items, counts, draws, plan: GpuArray::storage(context, "sort"), bindings }
    }

    /// `others` are the keys of the blended things that particles may be behind. Returns each slab's key among those.
    pub fn plan(&mut self, view: &View, count: u32, (keying, has_overhead): (Vec2, bool), others: &[u32]) -> Vec<u32> {
        let own_key = |key: u32| Some((nearness_of(view, key)? * keying.x + keying.y).ceil() as u32);
        let mut cuts: Vec<_> = others.iter().filter_map(|&key| Some((key - 1, own_key(key)?))).collect();
        cuts.sort_unstable();
        cuts.dedup_by_key(|cut| cut.1);
        let mut slabs: Vec<_> = cuts
            .iter()
            .copied()
            .step_by(cuts.len().div_ceil(MOST_CUTS).max(1))
            .map(|(key, own)| (key, own.min(STANDING_KEYS)))
            .collect();
        slabs.push((LAST_STANDING_KEY, STANDING_KEYS));
        slabs.extend(has_overhead.then_some((u32::MAX, 0xffff)));
        self.plan.assign(
            &[count, slabs.len() as u32].into_iter().chain(slabs.iter().map(|slab| slab.1)).collect::<Vec<_>>(),
        );
        slabs.into_iter().map(|slab| slab.0).collect()
    }

    /// Where the keys go and the order comes from, and the draws.
    pub fn buffers(&mut self, context: &mut Context) -> [wgpu::Buffer; 2] {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        [
            self.items[0].storage(context, 8 * u64::from(self.plan[0])),
            self.draws.buffer(context, 64 * DRAW_BYTES, usage),
        ]
    }

    pub fn sort(&mut self, recorder: &mut Recorder<'_>) {
        let (count, context) = (self.plan[0], &mut *recorder.context);
        self.plan.upload(context, recorder.encoder);
        let ([keys, draws], spare) = (self.buffers(context), self.items[1].storage(context, 8 * u64::from(count)));
        let (runs, layout) = (count.div_ceil(RUN), recorder.pipelines.layouts.particles.sort.clone());
        let counts = self.counts.storage(context, 4 * 256 * u64::from(runs + 1));
        let [low, high] = [(0, [&keys, &spare]), (1, [&spare, &keys])].map(|(index, [from, to])| {
            self.bindings[index].group(
                context,
                "sort",
                &layout,
                &[from, to, &counts, self.plan.buffer(), &draws].map(Into::into),
            )
        });
        let mut kernels = Vec::new();
        for (group, count, scatter) in [(&low, "count_low", "scatter_low"), (&high, "count_high", "scatter_high")] {
            kernels.extend(
                [(count, runs.div_ceil(64)), ("sum_runs", 4), ("sum_digits", 1), (scatter, runs.div_ceil(64))]
                    .map(|(name, groups)| (name, group, [groups, 1])),
            );
        }
        kernels.push(("cut_slabs", &high, [1, 1]));
        recorder.compute(shaders::SORT, &layout, &kernels);
    }
}
