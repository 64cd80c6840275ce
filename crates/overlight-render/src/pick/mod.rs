//! Picking draws the few pixels that were asked about once more, with names for colours, and reads them back when the
//! GPU gets there. Outlines are drawn around a mask that is made the same way.

mod legend;
mod outline;
mod picks;

use std::{
    collections::VecDeque,
    sync::mpsc::{self, Receiver, TryRecvError},
};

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
    gpu::{Attachment, Context, Held},
    model::Draws,
};

/// A point of the world and a name; see `name.wgsl`.
pub const NAMES_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
type Texel = [u32; 4];

/// With this many unanswered, a frame asks nothing.
const MOST_PENDING: usize = 8;

/// The pixels to pick.
#[derive(Clone, Copy)]
pub struct Request {
    /// In the view.
    pub corner: UVec2,
    pub size: UVec2,
    /// The same corner, as the caller counts it.
    pub callers_corner: UVec2,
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

struct Pending {
    buffer: Held<wgpu::Buffer>,
    is_mapped: Receiver<bool>,
    request: Request,
    layers: usize,
    legend: Legend,
}

#[derive(Default)]
pub struct Picker {
    /// What is nearest, the nearest actor with a silhouette, and their depth.
    attachments: [Attachment; 3],
    pending: VecDeque<Pending>,
    spare: Vec<Held<wgpu::Buffer>>,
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
        self.pending.len() < MOST_PENDING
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
        self.spare.retain(|buffer| buffer.size() == 2 * layer_bytes);
        let buffer =
            self.spare.pop().unwrap_or_else(|| context.buffer("picks", 2 * layer_bytes, wgpu::BufferUsages::MAP_READ));
        for (index, layer) in (0..).zip(layers) {
            let (offset, texture) = (index * layer_bytes, layer.texture());
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(row_bytes), rows_per_image: None };
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        }
        let (sender, is_mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result.is_ok()));
        self.pending.push_back(Pending { buffer, is_mapped, request, layers: layers.len(), legend });
    }

    pub fn latest(&mut self) -> Option<&Picks> {
        self.collect();
        self.latest.as_ref()
    }

    /// Takes in the answers that have arrived.
    fn collect(&mut self) {
        while let Some(answer) = self.pending.front().map(|oldest| oldest.is_mapped.try_recv())
            && answer != Err(TryRecvError::Empty)
            && let Some(Pending { buffer, request, layers, legend, .. }) = self.pending.pop_front()
        {
            let Some(bytes) = answer.ok().and_then(|_| buffer.get_mapped_range(..).ok()) else { continue };
            let (size, texels) = (request.size, bytes.as_chunks::<{ size_of::<Texel>() }>().0);
            let texel = |layer: u32, at: UVec2| -> Texel {
                let stride = row_bytes(size) as usize / size_of::<Texel>();
                let is_drawn = (layer as usize) < layers;
                if is_drawn {
                    bytemuck::cast(texels[(layer * size.y + at.y) as usize * stride + at.x as usize])
                } else {
                    [0; 4]
                }
            };
            let mut reader = legend.reader();
            self.latest = Some(Picks::from_fn(request.callers_corner, size, |at| {
                reader.pick(request.corner + at, [texel(0, at), texel(1, at)])
            }));
            drop(bytes);
            buffer.unmap();
            self.spare.push(buffer);
        }
    }
}
