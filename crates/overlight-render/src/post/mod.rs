//! Bloom and the tone map, which take the picture from a format with room above white to the target's.

mod blur;

use glam::UVec2;
use overlight_scene::Lighting;
use wgpu::TextureFormat;

pub use self::blur::Blur;
use crate::{
    gpu::{self, Attachment, Binding, Bindings, Context, GpuArray, Pass, Slot},
    pipelines::Recorder,
    shaders,
};

pub const HDR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Each is half the size of the one before.
const BLOOM_LEVELS: usize = 5;
/// No bloom reaches further, and its levels line up on multiples of this.
pub const BLOOM_REACH_PX: u32 = 8 << BLOOM_LEVELS;

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [Slot::Texture(Slot::COLOR), Slot::Texture(Slot::COLOR), Slot::Sampler, Slot::Uniform];
    gpu::layout(device, "post", &slots.map(|slot| (wgpu::ShaderStages::FRAGMENT, slot)))
}

pub struct Post {
    picture: Attachment,
    levels: [Attachment; BLOOM_LEVELS],
    /// For reading the picture, and each level.
    bindings: [Bindings; BLOOM_LEVELS + 1],
    /// `Settings` in `post.wgsl`.
    settings: GpuArray<[u32; 4]>,
}

impl Post {
    pub fn new(context: &mut Context) -> Self {
        let settings = GpuArray::new(context, "post", wgpu::BufferUsages::UNIFORM);
        Self { picture: Attachment::default(), levels: Default::default(), bindings: Default::default(), settings }
    }

    /// What the world is drawn into.
    pub fn picture(&mut self, context: &mut Context, size: UVec2) -> wgpu::TextureView {
        self.picture.view(context, "bright picture", size, HDR_FORMAT, 1)
    }

    pub fn finish(
        &mut self,
        recorder: &mut Recorder<'_>,
        lighting: &Lighting,
        size: UVec2,
        target: (&wgpu::TextureView, TextureFormat),
    ) {
        let bloom = lighting.bloom.unwrap_or_default();
        self.settings.assign(&[[
            bloom.strength.max(0.0).to_bits(),
            bloom.threshold.max(0.0).to_bits(),
            lighting.tone_map.into(),
            0,
        ]]);
        let Recorder { context, encoder, .. } = recorder;
        self.settings.upload(context, encoder);
        let mut views = vec![self.picture(context, size)];
        for (halvings, level) in (1..).zip(&mut self.levels).filter(|_| lighting.bloom.is_some()) {
            views.push(level.view(context, "bloom", size.map(|side| side.div_ceil(1 << halvings)), HDR_FORMAT, 1));
        }

        let mut run = |defs, from: usize, to| {
            filter(recorder, defs, (&mut self.bindings[from], self.settings.buffer()), [&views[0], &views[from]], to);
        };
        if lighting.bloom.is_none() {
            return run(&["FINISH"], 0, target);
        }
        (1..=BLOOM_LEVELS).for_each(|to| run(if to == 1 { &["FIRST"] } else { &[] }, to - 1, (&views[to], HDR_FORMAT)));
        (1..BLOOM_LEVELS).rev().for_each(|to| run(&["UP"], to + 1, (&views[to], HDR_FORMAT)));
        run(&["FINISH", "BLOOM"], 1, target);
    }
}

/// One pass of `post.wgsl`.
fn filter(
    Recorder { context, pipelines, encoder }: &mut Recorder<'_>,
    defs: &'static [&'static str],
    (bindings, settings): (&mut Bindings, &wgpu::Buffer),
    [picture, source]: [&wgpu::TextureView; 2],
    (to, format): (&wgpu::TextureView, TextureFormat),
) {
    let (layout, blends) = (pipelines.layouts.post.clone(), defs == ["UP"]);
    // Every pixel is written, so a clear would be wasted.
    let mut pass = Pass::onto(context, encoder, "post", to, true);
    let blend = blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    pass.pipeline(pipelines.flat(context, (shaders::POST, defs), &[&layout], (format, blend)));
    let bound = [picture.into(), source.into(), Binding::Sampler(context.smooth_sampler.clone()), settings.into()];
    pass.group(0, &bindings.group(context, "post", &layout, &bound));
    pass.draw("post", 3);
    pass.end(&mut context.stats);
}
