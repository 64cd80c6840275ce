//! The one buffer that holds all of a view's particles, in blocks that streams take and give back.

use bytemuck::{Pod, Zeroable};

use crate::gpu::{Context, GpuArray, Held};

/// Slots in a block, and threads in a workgroup.
pub const BLOCK: u32 = 64;

/// `Slot` in `pool.wgsl`.
pub type SlotRecord = [u32; 12];

/// `Block` in `pool.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BlockRecord {
    pub start: u32,
    pub stream: u32,
    pub first: u32,
}

pub struct Pool {
    buffer: Held<wgpu::Buffer>,
    /// How many blocks have ever been in use.
    extent: u32,
    free: Vec<u32>,
}

fn buffer(context: &mut Context, blocks: u32) -> Held<wgpu::Buffer> {
    let bytes = u64::from(blocks * BLOCK) * size_of::<SlotRecord>() as u64;
    context.buffer("particles", bytes, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
}

impl Pool {
    pub fn new(context: &mut Context) -> Self {
        Self { buffer: buffer(context, 1), extent: 0, free: Vec::new() }
    }

    fn most_blocks(context: &Context) -> u32 {
        (GpuArray::<SlotRecord>::most(context) as u32 / BLOCK).min(context.limits.max_compute_workgroups_per_dimension)
    }

    /// Blocks for so many particles, unless there is no room for them all.
    pub fn take(&mut self, context: &Context, particles: u64) -> Option<Vec<u32>> {
        let count = usize::try_from(particles.div_ceil(BLOCK.into())).ok()?;
        let more = u32::try_from(count.saturating_sub(self.free.len()))
            .ok()
            .filter(|&more| more <= Self::most_blocks(context) - self.extent)?;
        self.free.extend(self.extent..self.extent + more);
        self.extent += more;
        Some(self.free.split_off(self.free.len() - count))
    }

    pub fn give_back(&mut self, blocks: Vec<u32>) {
        self.free.extend(blocks);
    }

    /// Grows it to hold the blocks that were taken.
    pub fn buffer(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> wgpu::Buffer {
        if u64::from(self.extent * BLOCK) * size_of::<SlotRecord>() as u64 > self.buffer.size() {
            let larger = buffer(context, (self.extent + self.extent / 4).min(Self::most_blocks(context)));
            encoder.copy_buffer_to_buffer(&self.buffer, 0, &larger, 0, self.buffer.size());
            self.buffer = larger;
        }
        self.buffer.clone()
    }
}
