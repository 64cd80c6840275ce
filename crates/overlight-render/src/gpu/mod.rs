//! Buffers, textures and passes that count what they cost.

mod array;
mod attachment;
mod bindings;
mod pass;
mod read_back;
mod scratch;
mod stopwatch;
mod uploader;
mod words;

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use wgpu::util::DeviceExt;

pub use self::{
    array::GpuArray,
    attachment::Attachment,
    bindings::{Binding, Bindings, Slot, layout},
    pass::Pass,
    read_back::ReadBack,
    scratch::Scratch,
    stopwatch::Stopwatch,
    uploader::Uploader,
    words::{flag, premultiplied, word_of},
};
use crate::{RenderError, Stats};

/// Greater depths are nearer, and a tie goes to what is drawn later.
pub fn nearest_wins(format: wgpu::TextureFormat, writes: bool) -> wgpu::DepthStencilState {
    let depth_compare = Some(wgpu::CompareFunction::GreaterEqual);
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(writes),
        depth_compare,
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// Keeps the greater value in each channel.
pub const GREATEST_WINS: wgpu::BlendState = {
    let one = wgpu::BlendFactor::One;
    let greatest = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Max };
    wgpu::BlendState { color: greatest, alpha: greatest }
};

/// The device, and the accounts of the frame in hand.
pub struct Context {
    pub device: wgpu::Device,
    pub limits: wgpu::Limits,
    pub uploader: Uploader,
    pub smooth_sampler: wgpu::Sampler,
    /// Gives 1 where the reference is at least what the texture holds.
    pub comparison_sampler: wgpu::Sampler,
    pub stats: Stats,
    pub stopwatch: Option<Stopwatch>,
    /// The first thing that went wrong in this frame. The rest of the frame is still drawn.
    pub problem: Option<RenderError>,
    held_bytes: Arc<AtomicU64>,
    blanks: (Attachment, Option<Held<wgpu::Buffer>>),
}

/// A buffer or texture whose bytes count as held until it is dropped.
pub struct Held<T> {
    resource: T,
    bytes: u64,
    account: Arc<AtomicU64>,
}

impl<T> std::ops::Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T> Drop for Held<T> {
    fn drop(&mut self) {
        self.account.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

impl Context {
    pub fn new(device: &wgpu::Device) -> Self {
        let smooth = wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        Self {
            smooth_sampler: device.create_sampler(&smooth),
            comparison_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..smooth
            }),
            device: device.clone(),
            limits: device.limits(),
            uploader: Uploader::new(device),
            stats: Stats::default(),
            stopwatch: None,
            problem: None,
            held_bytes: Arc::default(),
            blanks: Default::default(),
        }
    }

    pub fn compute_pass<'a>(&mut self, encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
        let queries = self.stopwatch.as_mut().and_then(|watch| watch.next(label));
        let timestamp_writes = queries.map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes })
    }

    pub fn report(&mut self, problem: RenderError) {
        match &self.problem {
            None => self.problem = Some(problem),
            Some(first) if *first != problem => tracing::error!("{problem}"),
            Some(_) => {}
        }
    }

    /// One clear texel, to bind in place of a map that a frame does not have.
    pub fn blank_texture(&mut self) -> wgpu::TextureView {
        let mut blank = std::mem::take(&mut self.blanks.0);
        let view = blank.view(self, "blank", glam::UVec2::ONE, wgpu::TextureFormat::Rgba8Unorm, 1);
        self.blanks.0 = blank;
        view
    }

    /// Zeros enough for any record, to bind in place of a buffer that a frame does not have.
    pub fn blank_buffer(&mut self) -> wgpu::Buffer {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        let blank = self.blanks.1.take().unwrap_or_else(|| self.buffer("blank", 512, usage));
        wgpu::Buffer::clone(self.blanks.1.insert(blank))
    }

    pub fn held_bytes(&self) -> u64 {
        self.held_bytes.load(Ordering::Relaxed)
    }

    pub fn buffer(&mut self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Held<wgpu::Buffer> {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        self.hold(buffer, size)
    }

    /// A buffer to copy from once. Large uploads that will not recur go this way, to keep the uploader small.
    pub fn one_off_upload(&mut self, contents: &[u8]) -> wgpu::Buffer {
        self.stats.created_objects += 1;
        self.stats.uploaded_bytes += contents.len() as u64;
        let usage = wgpu::BufferUsages::COPY_SRC;
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("one-off upload"),
            contents,
            usage,
        })
    }

    pub fn texture(&mut self, descriptor: &wgpu::TextureDescriptor<'_>) -> Held<wgpu::Texture> {
        let levels = (0..descriptor.mip_level_count).filter_map(|level| descriptor.mip_level_size(level));
        let bytes: u64 = levels.map(|size| descriptor.format.theoretical_memory_footprint(size)).sum();
        let texture = self.device.create_texture(descriptor);
        self.hold(texture, bytes * u64::from(descriptor.sample_count))
    }

    pub fn write(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer, offset: usize, bytes: &[u8]) {
        self.stats.uploaded_bytes += bytes.len() as u64;
        self.uploader.write(encoder, buffer, offset, bytes);
    }

    fn hold<T>(&mut self, resource: T, bytes: u64) -> Held<T> {
        self.stats.created_objects += 1;
        self.held_bytes.fetch_add(bytes, Ordering::Relaxed);
        Held { resource, bytes, account: self.held_bytes.clone() }
    }
}
