//! The atlas's texture, and the space in it.

use etagere::{AllocId, AllocatorOptions, AtlasAllocator, size2};
use glam::{UVec2, uvec2};

use super::texels::Level;
use crate::gpu::{Context, Held};

/// Mip levels, where a filter needs them. Images are aligned to one texel of the smallest, so none bleeds.
const MIP_LEVELS: u32 = 5;
const SMALLEST_PAGE: u32 = 2048;

#[derive(Clone, Copy)]
pub struct Spot {
    pub page: u32,
    pub corner: UVec2,
    id: AllocId,
}

pub struct Pages {
    size: UVec2,
    pub mip_levels: u32,
    space: Vec<AtlasAllocator>,
    texture: Option<(Held<wgpu::Texture>, wgpu::TextureView)>,
}

impl Pages {
    /// Empty pages that can hold an image of `largest` texels.
    pub fn new(largest: UVec2, has_mips: bool) -> Self {
        let size = largest.map(|side| side.next_multiple_of(512).max(SMALLEST_PAGE));
        Self { size, mip_levels: if has_mips { MIP_LEVELS } else { 1 }, space: Vec::new(), texture: None }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn alignment(&self) -> u32 {
        1 << (self.mip_levels - 1)
    }

    pub fn allocate(&mut self, size: UVec2, most_pages: u32) -> Option<Spot> {
        // The allocator counts in cells of the alignment.
        let cell = self.alignment();
        let in_cells = |size: UVec2| size2(size.x.div_ceil(cell).max(1) as i32, size.y.div_ceil(cell).max(1) as i32);
        (0..most_pages).find_map(|page| {
            if page as usize == self.space.len() {
                self.space.push(AtlasAllocator::with_options(in_cells(self.size), &AllocatorOptions::default()));
            }
            let found = self.space[page as usize].allocate(in_cells(size))?;
            Some(Spot {
                page,
                corner: uvec2(found.rectangle.min.x as u32, found.rectangle.min.y as u32) * cell,
                id: found.id,
            })
        })
    }

    pub fn free(&mut self, spot: Spot) {
        self.space[spot.page as usize].deallocate(spot.id);
    }

    /// The texture, with a layer for every page in use. Before any is, it is a single texel.
    pub fn texture(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
    ) -> (&wgpu::Texture, &wgpu::TextureView) {
        let (pages, in_use) = (self.space.len().max(1) as u32, !self.space.is_empty());
        let size = if in_use { self.size } else { UVec2::ONE };
        let old =
            self.texture.take_if(|(texture, _)| texture.depth_or_array_layers() < pages || texture.width() < size.x);
        let (texture, view) = self.texture.get_or_insert_with(|| {
            let layers = (pages + pages / 4).min(context.limits.max_texture_array_layers);
            let texture = context.texture(&wgpu::TextureDescriptor {
                label: Some("atlas"),
                size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers },
                mip_level_count: if in_use { self.mip_levels } else { 1 },
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::TEXTURE_BINDING
                    | wgpu::TextureUsages::COPY_DST
                    | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            if let Some((old, _)) = old.filter(|(old, _)| old.width() == size.x) {
                for mip_level in 0..self.mip_levels {
                    let [from, to] = [&old, &texture]
                        .map(|texture| wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() });
                    encoder.copy_texture_to_texture(from, to, old.size().mip_level_size(mip_level, old.dimension()));
                }
            }
            let dimension = Some(wgpu::TextureViewDimension::D2Array);
            let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
            (texture, view)
        });
        (texture, view)
    }

    /// Sends images, each as its mip levels, to their spots.
    pub fn write(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        images: impl Iterator<Item = (Spot, Vec<Level>)>,
    ) {
        const BYTES_AT_A_TIME: usize = 32 << 20;
        let texture = self.texture(context, encoder).0.clone();
        let mut levels =
            images.flat_map(|(spot, levels)| (0..).zip(levels).map(move |(mip, level)| (spot, mip, level))).peekable();
        let row_bytes = |level: &Level| (level.size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        while levels.peek().is_some() {
            let (mut bytes, mut copies) = (Vec::new(), Vec::new());
            while let Some((spot, mip_level, level)) = levels.next_if(|(.., level)| {
                bytes.is_empty() || bytes.len() + (row_bytes(level) * level.size.y) as usize <= BYTES_AT_A_TIME
            }) {
                let layout = wgpu::TexelCopyBufferLayout {
                    offset: bytes.len() as u64,
                    bytes_per_row: Some(row_bytes(&level)),
                    rows_per_image: None,
                };
                for row in level.texels.chunks(level.size.x as usize) {
                    let end = bytes.len() + row_bytes(&level) as usize;
                    bytes.extend_from_slice(row.as_flattened());
                    bytes.resize(end, 0);
                }
                let origin =
                    wgpu::Origin3d { x: spot.corner.x >> mip_level, y: spot.corner.y >> mip_level, z: spot.page };
                copies.push((
                    layout,
                    wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                    level.size,
                ));
            }
            let buffer = context.one_off_upload(&bytes);
            for (layout, to, size) in copies {
                let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
                encoder.copy_buffer_to_texture(wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, to, size);
            }
        }
    }
}
