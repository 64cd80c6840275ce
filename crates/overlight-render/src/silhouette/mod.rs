//! Silhouettes cost no second drawing of the actors.
//!
//! Actors with one are drawn first, and leave their *mark* (colour, pattern and depth) in a second attachment.
//! Scenery drawn afterwards mixes the mark under it into its own colour. Soft scenery therefore covers in proportion,
//! and a translucent silhouette is flat however many actors overlap.

use glam::UVec2;

use crate::gpu::{self, Attachment, Bindings, Context, Slot};

/// Two words either way. Whole words are faster, but cannot be multisampled.
pub fn mark_format(samples: u32) -> wgpu::TextureFormat {
    if samples > 1 { wgpu::TextureFormat::Rgba16Uint } else { wgpu::TextureFormat::Rg32Uint }
}

/// The nearest actor's mark, and the next one's, which only actors that cover each other need.
pub fn layout(device: &wgpu::Device, samples: u32) -> wgpu::BindGroupLayout {
    let sample = wgpu::TextureSampleType::Uint;
    let slot = if samples > 1 { Slot::MultisampledTexture(sample) } else { Slot::Texture(sample) };
    gpu::layout(device, "marks", &[(wgpu::ShaderStages::FRAGMENT, slot); 2])
}

#[derive(Default)]
pub struct Marks {
    layers: [Attachment; 2],
    bindings: [Bindings; 2],
}

impl Marks {
    pub fn layer(&mut self, context: &mut Context, layer: usize, size: UVec2, samples: u32) -> wgpu::TextureView {
        self.layers[layer].view(context, "marks", size, mark_format(samples), samples)
    }

    /// Binds the layers up to `last` for reading.
    pub fn group(
        &mut self,
        context: &mut Context,
        layout: &wgpu::BindGroupLayout,
        last: usize,
        size: UVec2,
        samples: u32,
    ) -> wgpu::BindGroup {
        let bound = [0, last].map(|layer| (&self.layer(context, layer, size, samples)).into());
        self.bindings[last].group(context, "marks", layout, &bound)
    }
}
