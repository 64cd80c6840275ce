//! Picking draws the few pixels that were asked about once more, with names for colours, and reads them back when the
//! GPU gets there. Outlines are drawn around a mask that is made the same way.

mod legend;
mod outline;
mod picks;

use glam::UVec2;
use overlight_scene::{Carrier, Color};

pub use self::{
    legend::Legend,
    outline::{MASK_FORMAT, Outlines},
    picks::Picks,
};
use crate::{
    art::Run,
    frustum::Frustum,
    gpu::{Attachment, Context, ReadBack},
    model::Draws,
};

/// A point of the world and a name; see `name.wgsl`.
pub const NAMES_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
type Texel = [u32; 4];

/// The pixels to pick.
#[derive(Clone, Copy)]
pub struct Request {
    /// In the view.
    pub corner: UVec2,
    pub size: UVec2,
    /// The same corner, as the caller counts it.
    pub callers_corner: UVec2,
    /// The view's pixels for each of the caller's, and how many of those were asked about.
    pub scale: f32,
    pub callers_size: UVec2,
}

impl Request {
    /// For a view that is drawn at a share of its size.
    pub fn scaled(self, scale: f32, view: UVec2) -> Self {
        let [first, last] = [self.corner, self.corner + self.size - 1]
            .map(|pixel| ((pixel.as_vec2() + 0.5) * scale).as_uvec2().min(view - 1));
        Self { corner: first, size: last - first + 1, scale, ..self }
    }
}

/// What a frame wants named.
#[derive(Default)]
pub struct Wanted {
    pub frustum: Option<Frustum>,
    pub outlined: Vec<(Color, Vec<Carrier>)>,
}

/// Some of the sprites and models in view.
pub struct Subset<'a> {
    pub sprites: Vec<Run>,
    /// Those of `sprites` that have a silhouette.
    pub actors: Vec<Run>,
    pub models: &'a Draws,
}

#[derive(Default)]
pub struct Picker {
    /// What is nearest, the nearest actor with a silhouette, and their depth.
    attachments: [Attachment; 3],
    /// With how many layers each has.
    answers: ReadBack<(Request, Legend, usize)>,
    latest: Option<Picks>,
}

fn row_bytes(size: UVec2) -> u32 {
    (size.x * size_of::<Texel>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Picker {
    /// No side of an area is longer.
    pub const MOST_PX: u32 = 2048;

    pub fn is_ready(&mut self) -> bool {
        self.collect();
        self.answers.is_ready()
    }

    /// The first layers to draw into, and their depth.
    pub fn views(
        &mut self,
        context: &mut Context,
        size: UVec2,
        layers: usize,
    ) -> (Vec<wgpu::TextureView>, wgpu::TextureView) {
        let [names @ .., depth] = &mut self.attachments;
        (
            names[..layers].iter_mut().map(|layer| layer.view(context, "names", size, NAMES_FORMAT, 1)).collect(),
            depth.view(context, "names' depth", size, wgpu::TextureFormat::Depth32Float, 1),
        )
    }

    pub fn read_back(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layers: &[wgpu::TextureView],
        (request, legend): (Request, Legend),
    ) {
        let row_bytes = row_bytes(request.size);
        let layer_bytes = u64::from(row_bytes * request.size.y);
        self.answers.ask((context, encoder), (2 * layer_bytes, (request, legend, layers.len())), |encoder, buffer| {
            for (index, layer) in (0..).zip(layers) {
                let (offset, texture) = (index * layer_bytes, layer.texture());
                let layout =
                    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    texture.size(),
                );
            }
        });
    }

    pub fn is_waiting(&mut self) -> bool {
        self.collect();
        self.answers.is_waiting()
    }

    pub fn latest(&mut self) -> Option<&Picks> {
        self.collect();
        self.latest.as_ref()
    }

    /// Takes in the answers that have arrived.
    fn collect(&mut self) {
        let arrived = self.answers.collect(|bytes, (request, legend, layers)| {
            let (size, texels) = (request.size, bytes.as_chunks::<{ size_of::<Texel>() }>().0);
            let texel = |layer: usize, at: UVec2| -> Texel {
                let (row, stride) =
                    (layer * size.y as usize + at.y as usize, row_bytes(size) as usize / size_of::<Texel>());
                if layer < layers { bytemuck::cast(texels[row * stride + at.x as usize]) } else { [0; 4] }
            };
            let mut reader = legend.reader();
            Picks::from_fn(request.callers_corner, request.callers_size, |at| {
                let at = ((at.as_vec2() + 0.5) * request.scale).as_uvec2().min(size - 1);
                reader.pick(request.corner + at, [texel(0, at), texel(1, at)])
            })
        });
        self.latest = arrived.or(self.latest.take());
    }
}
