//! A device of overlight's own.

use glam::UVec2;
use overlight_scene::{Color, Image};

use crate::RenderError;

/// An adapter and a device on it, for programs that have none yet.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The adapter.
    pub adapter: wgpu::Adapter,
    /// The device, with WebGPU's default limits but the adapter's largest textures, and with timestamps if it has them.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter, or the fastest that can show `surface`. `WGPU_POWER_PREF=low` chooses otherwise.
    pub async fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, RenderError> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let adapter =
            instance.request_adapter(&options).await.map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let required_limits = wgpu::Limits::default().using_resolution(adapter.limits());
        let opened = adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("overlight"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits,
            ..Default::default()
        });
        let (device, queue) = opened
            .await
            .map_err(|error| RenderError::NoDevice { adapter: adapter.get_info().name, cause: error.to_string() })?;
        Ok(Self { adapter, device, queue })
    }

    /// Opens the fastest adapter, and waits for it. `WGPU_BACKEND` limits the choice.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new() -> Result<Self, RenderError> {
        pollster::block_on(Self::open(
            &wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()),
            None,
        ))
    }

    /// A texture that can be drawn into and read back.
    pub fn texture(&self, size: UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("picture"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    /// Waits for the GPU, and reads an 8-bit RGBA texture whose colours are premultiplied. A browser cannot wait.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Image, RenderError> {
        if texture.format().remove_srgb_suffix() != wgpu::TextureFormat::Rgba8Unorm {
            return Err(RenderError::BadFormat(texture.format()));
        }
        // On a device that is lost, every step from here on is invalid.
        let _errors = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let row_bytes = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read back"),
            size: u64::from(row_bytes) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        let (sender, receiver) = std::sync::mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        let submission_index = Some(self.queue.submit([encoder.finish()]));
        let lost = |error: &dyn std::error::Error| RenderError::DeviceLost(error.to_string());
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).map_err(|error| lost(&error))?;
        receiver.recv().map_err(|error| lost(&error))?.map_err(|error| lost(&error))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| lost(&error))?;
        let (texels, stride) = (bytes.as_chunks::<4>().0, row_bytes as usize / 4);
        Ok(Image::from_fn(texture.width(), texture.height(), |x, y| {
            Color::from_premultiplied(texels[y as usize * stride + x as usize])
        }))
    }
}
