//! The last pass, for targets that cannot be drawn into directly.

use wgpu::TextureFormat;

use crate::{
    Target,
    gpu::{self, Bindings, Context, Pass, Slot},
    pipelines::Pipelines,
    shaders,
};

/// The format of the picture when it is not the target itself.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Whether a format holds what the picture holds: sRGB-encoded bytes that are blended as they are.
pub fn is_plain(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm)
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(device, "present", &[(wgpu::ShaderStages::FRAGMENT, Slot::Texture(Slot::COLOR))])
}

pub fn present(
    context: &mut Context,
    pipelines: &mut Pipelines,
    encoder: &mut wgpu::CommandEncoder,
    picture: &wgpu::TextureView,
    bindings: &mut Bindings,
    target: &Target<'_>,
) {
    let (Target { format, over, .. }, layout) = (*target, pipelines.layouts.present.clone());
    let is_linear = format.is_srgb() || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat);
    // The shader ignores `OVER`, which is there to tell the pipelines apart.
    let defs = &["LINEAR_TARGET", "OVER"][usize::from(!is_linear)..1 + usize::from(over)];
    let [corner, size] = target.area().map(|pair| pair.as_vec2());
    let mut pass = Pass::onto(encoder, "present", target.view, true);
    pass.raw().set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
    let blend = over.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    pass.pipeline(pipelines.flat(context, (shaders::PRESENT, defs), &[&layout], (format, blend)));
    pass.group(0, &bindings.group(context, "present", &layout, &[picture.into()]));
    pass.draw("present", 3);
    pass.end(&mut context.stats);
}
