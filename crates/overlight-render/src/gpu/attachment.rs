use glam::UVec2;

use super::{Context, Held};

/// A texture to draw into, made on first need and again when its shape changes.
#[derive(Default)]
pub struct Attachment(Option<(Held<wgpu::Texture>, wgpu::TextureView)>);

impl Attachment {
    pub fn view(
        &mut self,
        context: &mut Context,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        self.0.take_if(|(texture, _)| {
            (texture.size(), texture.format(), texture.sample_count()) != (size, format, samples)
        });
        let (_, view) = self.0.get_or_insert_with(|| {
            let readable = match () {
                () if format.has_depth_aspect() => wgpu::TextureUsages::empty(),
                () if samples > 1 => wgpu::TextureUsages::TEXTURE_BINDING,
                () => wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC,
            };
            let texture = context.texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count: samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | readable,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            (texture, view)
        });
        view.clone()
    }
}
