//! Silhouettes cost no second drawing of the actors.
//!
//! Actors with one are drawn first, and leave their *mark* (colour, pattern and depth) in a second attachment.
//! Scenery drawn afterwards mixes the mark under it into its own colour. Soft scenery therefore covers in proportion,
//! and a translucent silhouette is flat however many actors overlap.

use glam::UVec2;

use crate::{
    frame::Picture,
    gpu::{self, Attachment, Bindings, Context, Pass, Slot},
    pipelines::{Description, Features, Pipelines},
    shaders,
};

/// Clearing fewer pixels than this costs less than a draw.
const FEWEST_PIXELS_SPARED: u32 = 1 << 19;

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
    /// The pixels outside which each layer is blank.
    written: [Option<[UVec2; 2]>; 2],
}

impl Marks {
    pub fn layer(&mut self, context: &mut Context, layer: usize, size: UVec2, samples: u32) -> wgpu::TextureView {
        self.layers[layer].view(context, "marks", size, mark_format(samples), samples)
    }

    /// Notes the pixels that a layer will be drawn in. Returns those that were, if wiping them beats a clear.
    pub fn renew(&mut self, layer: usize, pixels: [UVec2; 2], size: UVec2, samples: u32) -> Option<[UVec2; 2]> {
        let spares = |[corner, part]: &[UVec2; 2]| {
            let (whole, written) = (size.element_product(), part.element_product());
            (corner + part).cmple(size).all() && written < whole / 8 && whole - written >= FEWEST_PIXELS_SPARED
        };
        self.written[layer].replace(pixels).filter(spares).filter(|_| samples == 1)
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

/// Blanks some pixels of a pass's marks. With none it only compiles, as it must in a warm-up.
pub fn wipe(
    (context, pipelines): (&mut Context, &mut Pipelines),
    pass: &mut Pass,
    (picture, features): (&Picture, Features),
    pixels: Option<[UVec2; 2]>,
) {
    // The shader ignores `STENCIL`, which is there to tell the pipelines apart.
    let defs = &["STENCIL"][..features.veil.into()];
    let pipeline = pipelines.fixed(context, shaders::WIPE_MARKS, defs, picture.format, |module, device| {
        let untouched = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..picture.format.into() };
        let targets = &[Some(untouched), Some(mark_format(1).into())];
        let depth_stencil = Some(gpu::nearest_wins(features.depth_format(), false));
        Description { label: "wipe marks", module, groups: &[], targets, depth_stencil, samples: 1 }.build(device)
    });
    if pixels.is_some() {
        pass.pipeline(pipeline);
        pass.scissor(pixels);
        pass.draw("wipe marks", 3);
    }
}
