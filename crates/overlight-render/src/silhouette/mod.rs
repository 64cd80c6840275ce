//! Silhouettes cost no second drawing of the actors.
//!
//! Actors with one are drawn first, and leave their *mark* (colour, pattern and depth) in a second attachment.
//! Scenery drawn afterwards mixes the mark under it into its own colour. Soft scenery therefore covers in proportion,
//! and a translucent silhouette is flat however many actors overlap.

mod palette;

use glam::UVec2;

pub use self::palette::Palette;
use crate::{
    frame::Picture,
    gpu::{self, Attachment, Bindings, Context, Pass, Slot},
    pipelines::{Description, Features, Pipelines},
    shaders,
};

/// Clearing fewer pixels than this costs less than a draw.
const FEWEST_PIXELS_SPARED: u32 = 1 << 19;

/// A number from the [`Palette`], or two words. Whole words are faster, but cannot be multisampled.
pub fn mark_format(is_numbered: bool, samples: u32) -> wgpu::TextureFormat {
    match samples {
        1 if is_numbered => wgpu::TextureFormat::R8Uint,
        1 => wgpu::TextureFormat::Rg32Uint,
        _ => wgpu::TextureFormat::Rgba16Uint,
    }
}

/// The nearest actor's mark. Then the next one's if actors cover each other, or else the palette.
pub fn layout(device: &wgpu::Device, samples: u32) -> wgpu::BindGroupLayout {
    let sample = wgpu::TextureSampleType::Uint;
    let slot = if samples > 1 { Slot::MultisampledTexture(sample) } else { Slot::Texture(sample) };
    gpu::layout(device, "marks", &[(wgpu::ShaderStages::FRAGMENT, slot); 2])
}

/// Which marks an attachment holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Nearest,
    /// Those under the nearest.
    Next,
    /// The nearest, as numbers. A game may go back and forth between the two, so each keeps its own texture.
    Numbered,
}

impl Layer {
    pub fn nearest(features: Features) -> Self {
        if features.numbered_marks { Self::Numbered } else { Self::Nearest }
    }
}

#[derive(Default)]
pub struct Marks {
    layers: [Attachment; 3],
    bindings: [Bindings; 3],
    /// The pixels outside which each layer is blank.
    written: [Option<[UVec2; 2]>; 3],
}

impl Marks {
    pub fn layer(&mut self, context: &mut Context, layer: Layer, size: UVec2, samples: u32) -> wgpu::TextureView {
        let format = mark_format(layer == Layer::Numbered, samples);
        self.layers[layer as usize].view(context, "marks", size, format, samples)
    }

    /// Notes the pixels that a layer will be drawn in. Returns those that were, if wiping them beats a clear.
    pub fn renew(&mut self, layer: Layer, pixels: [UVec2; 2], size: UVec2, samples: u32) -> Option<[UVec2; 2]> {
        let spares = |[corner, part]: &[UVec2; 2]| {
            let (whole, written) = (size.element_product(), part.element_product());
            (corner + part).cmple(size).all() && written < whole / 8 && whole - written >= FEWEST_PIXELS_SPARED
        };
        self.written[layer as usize].replace(pixels).filter(spares).filter(|_| samples == 1)
    }

    /// Binds the layers up to `last` for reading.
    pub fn group(
        &mut self,
        context: &mut Context,
        (layout, palette): (&wgpu::BindGroupLayout, &wgpu::TextureView),
        last: Layer,
        size: UVec2,
        samples: u32,
    ) -> wgpu::BindGroup {
        let first = if last == Layer::Next { Layer::Nearest } else { last };
        let [nearest, next] = [first, last].map(|layer| self.layer(context, layer, size, samples));
        let other = if last == Layer::Next || samples > 1 { &next } else { palette };
        self.bindings[last as usize].group(context, "marks", layout, &[(&nearest).into(), other.into()])
    }
}

/// Blanks some pixels of a pass's marks. With none it only compiles, as it must in a warm-up.
pub fn wipe(
    (context, pipelines): (&mut Context, &mut Pipelines),
    pass: &mut Pass,
    (picture, features): (&Picture, Features),
    pixels: Option<[UVec2; 2]>,
) {
    // The shader ignores these, which are there to tell the pipelines apart.
    let defs = &["NUMBERED", "STENCIL"][usize::from(!features.numbered_marks)..1 + usize::from(features.veil)];
    let pipeline = pipelines.fixed(context, shaders::WIPE_MARKS, defs, picture.format, |module, device| {
        let untouched = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..picture.format.into() };
        let targets = &[Some(untouched), Some(mark_format(features.numbered_marks, 1).into())];
        let depth_stencil = Some(gpu::nearest_wins(features.depth_format(), false));
        Description { label: "wipe marks", module, groups: &[], targets, depth_stencil, samples: 1 }.build(device)
    });
    if pixels.is_some() {
        pass.pipeline(pipeline);
        pass.scissor(pixels);
        pass.draw("wipe marks", 3);
    }
}
