//! The last pass, for targets that cannot be drawn into directly.

use rustc_hash::FxHashMap;
use wgpu::TextureFormat;

use crate::{
    Target,
    gpu::{self, Bindings, Context, Pass, Slot},
    pipelines::Description,
    shaders::{self, Shaders},
};

/// The format of the picture when it is not the target itself.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Whether a format holds what the picture holds: sRGB-encoded bytes that are blended as they are.
pub fn is_plain(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm)
}

pub struct Presenter {
    layout: wgpu::BindGroupLayout,
    pipelines: FxHashMap<(TextureFormat, bool), wgpu::RenderPipeline>,
}

impl Presenter {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = gpu::layout(device, "present", &[(wgpu::ShaderStages::FRAGMENT, Slot::Texture(Slot::COLOR))]);
        Self { layout, pipelines: FxHashMap::default() }
    }

    pub fn present(
        &mut self,
        context: &mut Context,
        shaders: &mut Shaders,
        encoder: &mut wgpu::CommandEncoder,
        (picture, bindings): (&wgpu::TextureView, &mut Bindings),
        target: &Target<'_>,
    ) {
        let Target { format, over, .. } = *target;
        let pipeline = self.pipelines.entry((format, over)).or_insert_with(|| {
            let is_linear =
                format.is_srgb() || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat);
            let module =
                shaders.module(context, shaders::PRESENT, None, if is_linear { &["LINEAR_TARGET"] } else { &[] });
            let blend = over.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { blend, ..format.into() })];
            Description {
                label: "present",
                module: &module,
                groups: &[&self.layout],
                targets: &targets,
                depth_stencil: None,
                samples: 1,
            }
            .build(context)
        });
        let [corner, size] = target.area();
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: target.view, depth_slice: None, resolve_target: None, ops };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("present"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        let mut pass = Pass::begin(encoder, size, &descriptor);
        pass.raw().set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        pass.pipeline(pipeline);
        pass.group(0, &bindings.group(context, "present", &self.layout, &[picture.into()]));
        pass.draw_full_screen("present");
        pass.end(&mut context.stats);
    }
}
