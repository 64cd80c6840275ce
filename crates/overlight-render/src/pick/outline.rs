use glam::UVec2;

use crate::{
    frame::Picture,
    gpu::{Attachment, Binding, Bindings, Context, Pass},
    pipelines::Recorder,
    shaders,
};

pub const MASK_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws lines around a mask, which holds their colours.
#[derive(Default)]
pub struct Outlines {
    mask: Attachment,
    bindings: Bindings,
}

impl Outlines {
    /// No line is wider; `outline.wgsl` agrees.
    pub const WIDEST_PX: f32 = 8.0;

    pub fn mask(&mut self, context: &mut Context, size: UVec2) -> wgpu::TextureView {
        self.mask.view(context, "outlined", size, MASK_FORMAT, 1)
    }

    pub fn draw(
        &mut self,
        Recorder { context, pipelines, encoder }: &mut Recorder<'_>,
        (view_group, orbits): (&wgpu::BindGroup, bool),
        (picture, size): (&Picture, UVec2),
        pixels: [UVec2; 2],
    ) {
        let layouts = [pipelines.layouts.view.clone(), pipelines.layouts.present.clone()];
        let (mask, defs) = (self.mask(context, size), &["ORBITS"][..orbits.into()]);
        let target = (picture.format, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        let mut pass = Pass::onto(context, encoder, "outlines", &picture.view, true);
        pass.scissor(Some(pixels));
        pass.pipeline(pipelines.flat(context, (shaders::OUTLINE, defs), &layouts.each_ref(), target));
        pass.group(0, view_group);
        let bound = [(&mask).into(), Binding::Sampler(context.smooth_sampler.clone())];
        pass.group(1, &self.bindings.group(context, "outlined", &layouts[1], &bound));
        pass.draw("outlines", 3);
        pass.end(&mut context.stats);
    }
}
