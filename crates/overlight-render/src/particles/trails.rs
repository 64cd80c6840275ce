//! The picture that a swarm's particles draw their trails into.

use glam::{UVec2, Vec2, Vec4};
use overlight_scene::particles::Trail;

use super::styles::TRAIL_DECAY;
use crate::{
    gpu::{self, Attachment, Binding, Bindings, Context, GpuArray, Scratch, Slot},
    pipelines::Recorder,
    shaders,
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const MOST_TEXELS: f32 = 3840.0 * 2160.0;

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots =
        [Slot::Uniform, Slot::Sampler, Slot::Texture(Slot::COLOR), Slot::WritableStorage, Slot::StorageTexture(FORMAT)];
    gpu::layout(device, "trail", &slots.map(|slot| (wgpu::ShaderStages::COMPUTE, slot)))
}

pub struct TrailPicture {
    /// `Smear` in `trail.wgsl`.
    smear: GpuArray<Vec4>,
    /// They take turns, and the first is the latest.
    pictures: [(Attachment, Bindings); 2],
    tally: Scratch,
    size: UVec2,
    drawn_at: Option<f64>,
    is_due: bool,
}

impl TrailPicture {
    pub fn new(context: &mut Context) -> Self {
        let smear = GpuArray::new(context, "trail", wgpu::BufferUsages::UNIFORM);
        Self {
            smear,
            pictures: Default::default(),
            tally: Scratch::default(),
            size: UVec2::ZERO,
            drawn_at: None,
            is_due: false,
        }
    }

    /// `area` is in metres.
    pub fn sync(&mut self, trail: Trail, area: Vec2, px_per_metre: f32, now: f64) {
        let wanted = area * px_per_metre / if trail.is_coarse { 2.0 } else { 1.0 };
        let excess = (wanted.element_product() / MOST_TEXELS).sqrt().max(wanted.max_element() / 8192.0).max(1.0);
        // A new size starts a new picture, so it stays while the zoom changes a little.
        let size = (wanted / excess).as_uvec2().max(UVec2::splat(8)) / 8 * 8;
        if !(self.size * 3).cmpge(size * 2).all() || !(size * 3).cmpge(self.size * 2).all() {
            (self.size, self.drawn_at) = (size, None);
        }
        let seconds = self.drawn_at.replace(now).map_or(f32::INFINITY, |before| (now - before) as f32);
        self.is_due = seconds > 0.0;
        let kept = (-TRAIL_DECAY * seconds / trail.seconds.max(1e-3)).exp();
        // A little more, for what half floats round up.
        let lost = 1.05 * (1.0 - kept) / TRAIL_DECAY.exp_m1();
        // Within a texel, a filtered tap spreads light by its distance and not by the square of that.
        let variance = (trail.blur * self.size.x as f32 / area.x).powi(2) * seconds.min(1.0);
        self.smear.assign(&[Vec4::new(kept, lost, variance.min(variance.sqrt()), 0.0)]);
        if self.is_due {
            self.pictures.swap(0, 1);
        }
    }

    /// As it will be after this frame's step, and as it is before.
    pub fn pictures(&mut self, context: &mut Context) -> [wgpu::TextureView; 2] {
        self.pictures.each_mut().map(|(picture, _)| picture.storage_view(context, "trail", self.size, FORMAT))
    }

    pub fn tally(&mut self, context: &mut Context) -> wgpu::Buffer {
        self.tally.storage(context, 12 * u64::from(self.size.element_product()))
    }

    pub fn step(&mut self, recorder: &mut Recorder<'_>) {
        if !self.is_due {
            return;
        }
        let (context, layout) = (&mut *recorder.context, recorder.pipelines.layouts.particles.trail.clone());
        self.smear.upload(context, recorder.encoder);
        let ([after, before], tally) = (self.pictures(context), self.tally(context));
        let bound = [
            self.smear.buffer().into(),
            Binding::Sampler(context.smooth_sampler.clone()),
            (&before).into(),
            (&tally).into(),
            (&after).into(),
        ];
        let group = self.pictures[0].1.group(context, "trail", &layout, &bound);
        recorder.compute(shaders::TRAIL, &layout, &[("step_on", &group, (self.size / 8).into())]);
    }
}
