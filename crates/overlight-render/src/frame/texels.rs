//! Where light snaps to texels, all pixels of a level's texel come out alike. So they are shaded once, and enlarged.

use glam::UVec2;

use super::Frame;
use crate::{
    art::Run,
    gpu::{Binding, Pass},
    pipelines::{Geometry::Level, Step},
    shaders,
};

/// For drawing at one pixel a texel.
pub struct OnTexels {
    pub size: UVec2,
    /// Group 0 for doing so.
    pub group: wgpu::BindGroup,
    /// The index up to which the level's paint is. It is 0 at a zoom that does not suit.
    pub paint: u32,
}

impl Frame<'_> {
    /// Returns the group that holds the small picture.
    pub(super) fn paint_texels(&mut self, runs: &[Run], on_texels: &OnTexels) -> wgpu::BindGroup {
        let (texture, bindings) = &mut self.attachments.texels;
        let view = texture.view(self.context, "texels", on_texels.size, self.picture.format, 1);
        let bound = [(&view).into(), Binding::Sampler(self.context.smooth_sampler.clone())];
        let painted = bindings.group(self.context, "texels", &self.pipelines.layouts.present, &bound);
        let mut pass = Pass::onto(self.context, self.encoder, "level", &view, false);
        let whole = std::mem::replace(&mut self.groups.view, on_texels.group.clone());
        self.draw(&mut pass, Step::Paint, Level, runs);
        self.groups.view = whole;
        pass.end(&mut self.context.stats);
        painted
    }

    /// With nothing painted it only compiles, so that a change of zoom need not.
    pub(super) fn enlarge(&mut self, pass: &mut Pass, painted: Option<wgpu::BindGroup>) {
        let layouts = &self.pipelines.layouts;
        let layouts = [layouts.view.clone(), layouts.present.clone()];
        let target = (self.picture.format, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        let pipeline = self.pipelines.flat(self.context, (shaders::TEXELS, &[]), &layouts.each_ref(), target);
        if let Some(painted) = painted {
            pass.pipeline(pipeline);
            pass.group(0, &self.groups.view);
            pass.group(1, &painted);
            pass.draw("level", 3);
        }
    }
}
