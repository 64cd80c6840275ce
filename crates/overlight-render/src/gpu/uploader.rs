use wgpu::util::StagingBelt;

/// All staging chunks have this size, so any of them serves any later frame.
const CHUNK_BYTES: usize = 1 << 20;

/// Writes to buffers through the caller's encoder, so that several frames in one submission each see their own data.
pub struct Uploader {
    device: wgpu::Device,
    belt: StagingBelt,
    frame_bytes: usize,
    peak_bytes: usize,
    quiet_frames: u32,
}

impl Uploader {
    pub fn new(device: &wgpu::Device) -> Self {
        let belt = StagingBelt::new(device.clone(), CHUNK_BYTES as u64);
        Self { device: device.clone(), belt, frame_bytes: 0, peak_bytes: 0, quiet_frames: 0 }
    }

    pub fn write(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, offset: usize, bytes: &[u8]) {
        self.frame_bytes += bytes.len();
        for (offset, part) in (offset..).step_by(CHUNK_BYTES).zip(bytes.chunks(CHUNK_BYTES)) {
            if let Some(size) = wgpu::BufferSize::new(part.len() as u64) {
                self.belt.write_buffer(encoder, buffer, offset as u64, size).copy_from_slice(part);
            }
        }
    }

    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        self.belt.finish_and_recall_on_submit(encoder);
        let frame_bytes = std::mem::take(&mut self.frame_bytes);
        self.peak_bytes = self.peak_bytes.max(frame_bytes);
        self.quiet_frames = if self.peak_bytes > 4 * (frame_bytes + CHUNK_BYTES) { self.quiet_frames + 1 } else { 0 };
        // Gives back what the loading of a level needed.
        if self.quiet_frames > 600 {
            *self = Self::new(&self.device);
        }
    }
}
