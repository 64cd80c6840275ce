//! The last pass, for targets that cannot be drawn into directly.

use wgpu::TextureFormat;

use crate::{
    Target,
    gpu::{self, Binding, Bindings, Pass, Slot},
    pipelines::Recorder,
    shaders,
};

/// The format of the picture when it is not the target itself.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Whether a format holds what the picture holds: sRGB-encoded bytes that are blended as they are.
pub fn is_plain(format: TextureFormat) -> bool {
    matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm)
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(
        device,
        "present",
        &[Slot::Texture(Slot::COLOR), Slot::Sampler].map(|slot| (wgpu::ShaderStages::FRAGMENT, slot)),
    )
}

/// A picture that is smaller than the target is stretched, smoothly or by its nearest pixels.
pub fn present(
    recorder: &mut Recorder<'_>,
    (picture, is_smooth): (&wgpu::TextureView, bool),
    bindings: &mut Bindings,
    target: &Target<'_>,
) {
    let (Recorder { context, pipelines, encoder }, &Target { format, over, .. }) = (recorder, target);
    let is_linear = format.is_srgb() || matches!(format, TextureFormat::Rgba16Float | TextureFormat::Rg11b10Ufloat);
    // The shader ignores `OVER`, which is there to tell the pipelines apart.
    let defs = if is_smooth {
        &["SMOOTH"]
    } else {
        &["LINEAR_TARGET", "OVER"][usize::from(!is_linear)..1 + usize::from(over)]
    };
    let (layout, blend) =
        (pipelines.layouts.present.clone(), over.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
    let mut pass = Pass::onto(context, encoder, "present", target.view, true);
    pass.viewport(target.area());
    pass.pipeline(pipelines.flat(context, (shaders::PRESENT, defs), &[&layout], (format, blend)));
    let bound = [picture.into(), Binding::Sampler(context.smooth_sampler.clone())];
    pass.group(0, &bindings.group(context, "present", &layout, &bound));
    pass.draw("present", 3);
    pass.end(&mut context.stats);
}
