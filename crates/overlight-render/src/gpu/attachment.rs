use glam::UVec2;

use super::{Context, Held};

/// A texture to draw into, made on first need and again when its shape changes.
#[derive(Default)]
pub struct Attachment {
    made: Option<(Held<wgpu::Texture>, wgpu::TextureView)>,
    depth_alone: Option<wgpu::TextureView>,
}

impl Attachment {
    pub fn view(
        &mut self,
        context: &mut Context,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        samples: u32,
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usages;
        let is_copied = samples == 1 && !format.has_depth_aspect();
        let usage = Usages::RENDER_ATTACHMENT
            | Usages::TEXTURE_BINDING
            | if is_copied { Usages::COPY_SRC } else { Usages::empty() };
        self.view_for(context, label, size, format, samples, usage)
    }

    /// For a compute shader to write.
    pub fn storage_view(
        &mut self,
        context: &mut Context,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usages;
        self.view_for(
            context,
            label,
            size,
            format,
            1,
            Usages::STORAGE_BINDING | Usages::TEXTURE_BINDING | Usages::COPY_SRC,
        )
    }

    /// For a shader to read the depth that was last drawn into it, without its stencil.
    pub fn depth_alone(&mut self, context: &mut Context) -> Option<wgpu::TextureView> {
        let (texture, _) = self.made.as_ref()?;
        let view = self.depth_alone.get_or_insert_with(|| {
            context.stats.created_objects += 1;
            texture.create_view(&wgpu::TextureViewDescriptor {
                aspect: wgpu::TextureAspect::DepthOnly,
                ..Default::default()
            })
        });
        Some(view.clone())
    }

    pub fn view_for(
        &mut self,
        context: &mut Context,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        self.made.take_if(|(texture, _)| {
            (texture.size(), texture.format(), texture.sample_count()) != (size, format, samples)
        });
        let (_, view) = self.made.get_or_insert_with(|| {
            let (label, dimension) = (Some(label), wgpu::TextureDimension::D2);
            let texture = context.texture(&wgpu::TextureDescriptor {
                label,
                size,
                mip_level_count: 1,
                sample_count: samples,
                dimension,
                format,
                usage,
                view_formats: &[],
            });
            self.depth_alone = None;
            let view = texture.create_view(&Default::default());
            (texture, view)
        });
        view.clone()
    }
}
