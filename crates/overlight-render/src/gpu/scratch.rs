use super::{Context, Held};

/// A buffer that only the GPU writes, made on first need and again when more is needed. A new one holds zeros.
#[derive(Default)]
pub struct Scratch(Option<Held<wgpu::Buffer>>);

impl Scratch {
    pub fn buffer(&mut self, context: &mut Context, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let outgrown = self.0.take_if(|buffer| buffer.size() < bytes);
        let most = context.limits.max_storage_buffer_binding_size;
        let size = if outgrown.is_some() { (bytes + bytes / 2).min(most).max(bytes) } else { bytes }
            .max(16)
            .next_multiple_of(4);
        wgpu::Buffer::clone(self.0.get_or_insert_with(|| context.buffer("scratch", size, usage)))
    }

    pub fn storage(&mut self, context: &mut Context, bytes: u64) -> wgpu::Buffer {
        self.buffer(context, bytes, wgpu::BufferUsages::STORAGE)
    }
}
