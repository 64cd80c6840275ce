//! The layouts of all bind groups.

use crate::{
    art, canvas, decal, fluid, fog,
    gpu::{self, Slot},
    ground, light, model, particles, post, present, silhouette, water,
};

pub struct Layouts {
    /// Surfaces take this, the atlas, their geometry and the marks.
    pub view: wgpu::BindGroupLayout,
    pub atlas: wgpu::BindGroupLayout,
    pub art: wgpu::BindGroupLayout,
    pub canvas: wgpu::BindGroupLayout,
    pub models: wgpu::BindGroupLayout,
    /// Without and with multisampling.
    marks: [wgpu::BindGroupLayout; 2],
    pub sun_blockers: wgpu::BindGroupLayout,
    pub refine: wgpu::BindGroupLayout,
    pub bounce: wgpu::BindGroupLayout,
    pub fog: [wgpu::BindGroupLayout; 2],
    pub stamps: wgpu::BindGroupLayout,
    pub bake: wgpu::BindGroupLayout,
    pub water: [wgpu::BindGroupLayout; 2],
    pub fluid: wgpu::BindGroupLayout,
    pub particles: particles::Layouts,
    pub post: wgpu::BindGroupLayout,
    pub present: wgpu::BindGroupLayout,
}

impl Layouts {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let drawing = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let images = [Slot::TextureArray(Slot::COLOR), Slot::Sampler, Slot::Storage]
            .map(|slot| (drawing | wgpu::ShaderStages::COMPUTE, slot));
        Self {
            view: light::layout(device),
            atlas: gpu::layout(device, "atlas", &[&images[..], &[(drawing, Slot::Storage)]].concat()),
            art: art::layout(device),
            canvas: canvas::layout(device),
            models: model::layout(device),
            marks: [1, 4].map(|samples| silhouette::layout(device, samples)),
            sun_blockers: light::sun_blockers_layout(device),
            refine: light::refine_layout(device),
            bounce: light::bounce_layout(device),
            fog: fog::layouts(device),
            stamps: ground::stamps_layout(device),
            bake: decal::bake_layout(device),
            water: water::layouts(device),
            fluid: fluid::layout(device),
            particles: particles::Layouts::new(device),
            post: post::layout(device),
            present: present::layout(device),
        }
    }

    pub fn marks(&self, samples: u32) -> &wgpu::BindGroupLayout {
        &self.marks[usize::from(samples > 1)]
    }
}
