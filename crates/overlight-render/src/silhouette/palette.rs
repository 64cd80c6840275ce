//! Numbers the marks, so that an actor can leave one byte in place of eight.

use rustc_hash::FxHashMap;

use crate::gpu::{Context, GpuArray};

/// As in `silhouette.wgsl`. The first is for no mark.
const ENTRIES: usize = 256;

pub struct Palette {
    entries: GpuArray<[u32; 4]>,
    numbers: FxHashMap<[u32; 2], u32>,
    /// Whether some mark has found no room.
    pub has_overflowed: bool,
}

impl Palette {
    pub fn new(context: &mut Context) -> Self {
        let mut entries = GpuArray::new(context, "marks", wgpu::BufferUsages::UNIFORM);
        entries.resize(ENTRIES);
        Self { entries, numbers: FxHashMap::default(), has_overflowed: false }
    }

    pub fn clear(&mut self) {
        self.numbers.clear();
        self.has_overflowed = false;
    }

    /// With its number where its depth will go.
    pub fn numbered(&mut self, mark @ [color, traits]: [u32; 2]) -> [u32; 2] {
        let next = self.numbers.len() + 1;
        let number = match self.numbers.get(&mark) {
            Some(&known) => known,
            None if next < ENTRIES => {
                self.entries.set(next, [color, traits, 0, 0]);
                *self.numbers.entry(mark).or_insert(next as u32)
            }
            None => {
                self.has_overflowed = true;
                0
            }
        };
        [color, traits | number]
    }

    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> wgpu::Buffer {
        self.entries.upload(context, encoder);
        self.entries.buffer().clone()
    }
}
