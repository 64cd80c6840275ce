use std::ops::{Deref, Range};

use bytemuck::Pod;

use super::{Context, Held};

/// Changes are tracked in blocks of this many items.
const BLOCK: usize = 16;
/// With more separate changes than this, one copy command costs more than the bytes between two of them.
const FEW_COPIES: usize = 32;
const GAP_WORTH_COPYING_BYTES: usize = 8192;

/// A vector with a copy on the GPU, to which only the changed parts are sent.
pub struct GpuArray<T> {
    label: &'static str,
    usage: wgpu::BufferUsages,
    items: Vec<T>,
    changed: Vec<bool>,
    buffer: Held<wgpu::Buffer>,
}

impl<T: Pod> GpuArray<T> {
    pub fn new(context: &mut Context, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let buffer = context.buffer(label, size_of::<T>().next_multiple_of(16) as u64, usage);
        Self { label, usage, items: Vec::new(), changed: Vec::new(), buffer }
    }

    pub fn storage(context: &mut Context, label: &'static str) -> Self {
        Self::new(context, label, wgpu::BufferUsages::STORAGE)
    }

    /// How many items the device can bind.
    pub fn most(context: &Context) -> usize {
        context.limits.max_storage_buffer_binding_size.min(context.limits.max_buffer_size) as usize / size_of::<T>()
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    #[inline]
    pub fn edit(&mut self, index: usize) -> &mut T {
        self.changed[index / BLOCK] = true;
        &mut self.items[index]
    }

    /// Sets an item, which costs no upload if it is the same.
    #[inline]
    pub fn set(&mut self, index: usize, item: T) {
        if bytemuck::bytes_of(&self.items[index]) != bytemuck::bytes_of(&item) {
            *self.edit(index) = item;
        }
    }

    pub fn push(&mut self, item: T) -> usize {
        let index = self.items.len();
        self.resize(index + 1);
        self.items[index] = item;
        index
    }

    /// Returns where they went.
    pub fn extend(&mut self, items: &[T]) -> Range<u32> {
        self.grow(|own| own.extend_from_slice(items))
    }

    /// Returns where they went.
    pub fn append(&mut self, items: impl Iterator<Item = T>) -> Range<u32> {
        self.grow(|own| items.for_each(|item| own.push(item)))
    }

    fn grow(&mut self, add: impl FnOnce(&mut Vec<T>)) -> Range<u32> {
        let start = self.items.len();
        add(&mut self.items);
        self.mark_from(start);
        start as u32..self.items.len() as u32
    }

    /// New items are zero.
    pub fn resize(&mut self, len: usize) {
        let old_len = self.items.len();
        self.items.resize(len, T::zeroed());
        self.mark_from(old_len);
    }

    fn mark_from(&mut self, old_len: usize) {
        self.changed.resize(self.items.len().div_ceil(BLOCK), true);
        if self.items.len() > old_len {
            self.changed[old_len / BLOCK] = true;
        }
    }

    /// Replaces all items. Blocks that stay the same are not sent again.
    pub fn assign(&mut self, items: &[T]) {
        self.mark_differences(items);
        self.items.clear();
        self.items.extend_from_slice(items);
    }

    /// Like [`Self::assign`] without the copy. `items` is left with the old ones.
    pub fn exchange(&mut self, items: &mut Vec<T>) {
        self.mark_differences(items);
        std::mem::swap(&mut self.items, items);
    }

    fn mark_differences(&mut self, items: &[T]) {
        // Long stretches that are the same take one comparison.
        const BLOCKS: usize = 32;
        let differ = |old: &[T], new: &[T]| bytemuck::cast_slice::<T, u8>(old) != bytemuck::cast_slice::<T, u8>(new);
        self.resize(items.len());
        let stretches = self.items.chunks(BLOCKS * BLOCK).zip(items.chunks(BLOCKS * BLOCK));
        for ((old, new), changed) in stretches.zip(self.changed.chunks_mut(BLOCKS)) {
            if differ(old, new) {
                for ((old, new), changed) in old.chunks(BLOCK).zip(new.chunks(BLOCK)).zip(changed) {
                    *changed = *changed || differ(old, new);
                }
            }
        }
    }

    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) {
        let needed = size_of_val(&self.items[..]) as u64;
        if needed > self.buffer.size() {
            let most = (Self::most(context) * size_of::<T>()) as u64;
            let size = (needed + needed / 2).next_multiple_of(256).min(most).max(needed);
            self.buffer = context.buffer(self.label, size, self.usage);
            self.changed.fill(true);
        }
        if !self.changed.contains(&true) {
            return;
        }
        let mut runs = self.changed_runs(0);
        if runs.len() > FEW_COPIES {
            runs = self.changed_runs(GAP_WORTH_COPYING_BYTES / size_of::<T>());
        }
        for run in runs {
            context.write(encoder, &self.buffer, run.start * size_of::<T>(), bytemuck::cast_slice(&self.items[run]));
        }
        self.changed.fill(false);
    }

    fn changed_runs(&self, gap: usize) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (block, _) in self.changed.iter().enumerate().filter(|(_, changed)| **changed) {
            let (start, end) = (block * BLOCK, ((block + 1) * BLOCK).min(self.items.len()));
            match runs.last_mut() {
                Some(run) if start <= run.end + gap => run.end = end,
                _ => runs.push(start..end),
            }
        }
        runs
    }
}

impl<T> Deref for GpuArray<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}
