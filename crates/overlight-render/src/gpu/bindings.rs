use super::Context;

/// The kind of thing that one binding of a group takes. Bindings are numbered in order from 0.
#[derive(Clone, Copy)]
pub enum Slot {
    Uniform,
    Storage,
    WritableStorage,
    Sampler,
    ComparisonSampler,
    StorageTexture(wgpu::TextureFormat),
    Texture(wgpu::TextureSampleType),
    MultisampledTexture(wgpu::TextureSampleType),
    TextureArray(wgpu::TextureSampleType),
}

impl Slot {
    pub const COLOR: wgpu::TextureSampleType = wgpu::TextureSampleType::Float { filterable: true };
}

pub fn layout(device: &wgpu::Device, label: &str, slots: &[(wgpu::ShaderStages, Slot)]) -> wgpu::BindGroupLayout {
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let texture = |sample_type, view_dimension, multisampled| wgpu::BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled,
    };
    let entry = |(binding, &(visibility, slot))| {
        let ty = match slot {
            Slot::Uniform => buffer(wgpu::BufferBindingType::Uniform),
            Slot::Storage => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
            Slot::WritableStorage => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
            Slot::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Slot::ComparisonSampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            Slot::StorageTexture(format) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format,
                view_dimension: wgpu::TextureViewDimension::D2,
            },
            Slot::Texture(sample) => texture(sample, wgpu::TextureViewDimension::D2, false),
            Slot::MultisampledTexture(sample) => texture(sample, wgpu::TextureViewDimension::D2, true),
            Slot::TextureArray(sample) => texture(sample, wgpu::TextureViewDimension::D2Array, false),
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..).zip(slots).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

#[derive(Clone, PartialEq)]
pub enum Binding {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::Buffer> for Binding {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone())
    }
}

impl From<&wgpu::TextureView> for Binding {
    fn from(view: &wgpu::TextureView) -> Self {
        Self::Texture(view.clone())
    }
}

/// A bind group that is made again only when what it binds is another object. The one before is kept too, for
/// textures that take turns.
#[derive(Default)]
pub struct Bindings([Option<(Vec<Binding>, wgpu::BindGroup)>; 2]);

impl Bindings {
    pub fn group(
        &mut self,
        context: &mut Context,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        bound: &[Binding],
    ) -> wgpu::BindGroup {
        let [latest, before] = &mut self.0;
        if latest.as_ref().is_some_and(|(old, _)| old == bound) {
            // It would keep what it binds alive.
            *before = None;
        } else {
            std::mem::swap(latest, before);
            latest.take_if(|(old, _)| old != bound);
        }
        let (_, group) = latest.get_or_insert_with(|| {
            let resources = bound.iter().map(|bound| match bound {
                Binding::Buffer(buffer) => buffer.as_entire_binding(),
                Binding::Texture(view) => wgpu::BindingResource::TextureView(view),
                Binding::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
            });
            let entries: Vec<_> =
                (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            context.stats.created_objects += 1;
            (
                bound.to_vec(),
                context.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: Some(label),
                    layout,
                    entries: &entries,
                }),
            )
        });
        group.clone()
    }
}
