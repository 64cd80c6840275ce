//! The one blur that all of a frame's glass shares.

use glam::UVec2;

use crate::{
    gpu::{Attachment, Bindings, Context},
    pipelines::Recorder,
    present::PICTURE_FORMAT,
};

const MOST_HALVINGS: usize = 5;

#[derive(Default)]
pub struct Blur {
    /// Each is half the size of the one before.
    levels: [Attachment; MOST_HALVINGS],
    /// For reading the picture, and each level.
    bindings: [Bindings; MOST_HALVINGS + 1],
    views: Vec<wgpu::TextureView>,
}

impl Blur {
    /// No blur reaches further, and its levels line up on multiples of this.
    pub const REACH_PX: u32 = 4 << MOST_HALVINGS;

    /// Where [`Self::draw`] will leave it. It is as wide in logical pixels at any scale.
    pub fn prepare(&mut self, context: &mut Context, size: UVec2, scale_factor: f32) -> wgpu::TextureView {
        let count = (3 + scale_factor.log2().round() as usize).min(MOST_HALVINGS);
        let level = |(halvings, level): (u32, &mut Attachment)| {
            level.view(context, "blur", size.map(|side| side.div_ceil(1 << halvings)), PICTURE_FORMAT, 1)
        };
        self.views = (1..).zip(&mut self.levels[..count]).map(level).collect();
        self.views[count - 2].clone()
    }

    /// Halves the picture again and again, and doubles it once.
    pub fn draw(&mut self, recorder: &mut Recorder<'_>, picture: &wgpu::TextureView) {
        let (settings, last) = (recorder.context.blank_buffer(), self.views.len() - 1);
        let sources = [picture].into_iter().chain(&self.views);
        let targets = self.views.iter().chain([&self.views[last - 1]]);
        for ((from, to), bindings) in sources.zip(targets).zip(&mut self.bindings) {
            super::filter(recorder, &[], (bindings, &settings), [from, from], (to, PICTURE_FORMAT));
        }
    }
}
