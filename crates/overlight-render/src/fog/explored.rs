//! The explored squares near a view, as a texture.

use glam::{IVec2, UVec2, Vec2, ivec2};
use overlight_scene::{
    Rect, Revision,
    fog::{Explored, ExploredTile},
};

use crate::gpu::{Attachment, Context, GpuArray};

const LARGEST_SIDE: f32 = 2048.0;
/// A row of a texture that is copied from a buffer is a multiple of 256 bytes.
const ROW_STEP: i32 = 256;
const SIDE: i32 = ExploredTile::SIDE;

/// Which squares a texture holds.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    grain: f32,
    /// A texel stands for this many squares a side, and shows the one in their middle.
    stride: i32,
    /// In texels, from the world's origin.
    corner: IVec2,
    size: IVec2,
}

impl Window {
    fn over(ground: Rect, grain: f32, texels_per_unit: f32) -> Self {
        let wanted = (ground.size().max_element() / LARGEST_SIDE).max(0.5 / texels_per_unit) / grain;
        let stride = wanted.max(1.0).log2().ceil().exp2().min(1048576.0);
        let corner = ((ground.min / (grain * stride) - 1.0) / SIDE as f32)
            .floor()
            .clamp(Vec2::splat(-1e7), Vec2::splat(1e7))
            .as_ivec2()
            * SIDE;
        let size = (ground.size() / (grain * stride)).min(Vec2::splat(LARGEST_SIDE)).as_ivec2() + SIDE + 3;
        Self { grain, stride: stride as i32, corner, size: (size + ROW_STEP - 1) / ROW_STEP * ROW_STEP }
    }
}

pub struct ExploredTexture {
    texture: Attachment,
    /// A byte a texel, eight at a time.
    bytes: GpuArray<[u8; 8]>,
    window: Option<Window>,
    seen: Option<Revision>,
    /// The tiles that it holds.
    tiles: rustc_hash::FxHashMap<IVec2, Revision>,
}

impl ExploredTexture {
    pub fn new(context: &mut Context) -> Self {
        let bytes = GpuArray::new(context, "explored", wgpu::BufferUsages::COPY_SRC);
        Self { texture: Attachment::default(), bytes, window: None, seen: None, tiles: Default::default() }
    }

    /// Returns the texture, and the ground that it covers.
    pub fn sync(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        explored: Option<&Explored>,
        (ground, texels_per_unit): (Rect, f32),
    ) -> (wgpu::TextureView, Rect) {
        let window =
            Window::over(ground, explored.map_or(ground.size().max_element(), Explored::grain), texels_per_unit);
        let (revision, unit) = (explored.map(Explored::revision), window.grain * window.stride as f32);
        let view = self.texture.copied_view(context, "explored", window.size.as_uvec2(), wgpu::TextureFormat::R8Unorm);
        let has_moved = self.window.replace(window) != Some(window);
        if std::mem::replace(&mut self.seen, revision) != revision || has_moved {
            let is_gone = |at: &IVec2| explored.is_none_or(|explored| explored.tile(*at).is_none());
            if has_moved || self.tiles.keys().any(is_gone) {
                self.tiles.clear();
                self.bytes.assign(&vec![[0; 8]; window.size.element_product() as usize / 8]);
            }
            explored.into_iter().for_each(|explored| self.fill(explored, window));
            self.bytes.upload(context, encoder);
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(window.size.x as u32),
                rows_per_image: None,
            };
            let from = wgpu::TexelCopyBufferInfo { buffer: self.bytes.buffer(), layout };
            encoder.copy_buffer_to_texture(from, view.texture().as_image_copy(), view.texture().size());
        }
        (view, Rect::at(window.corner.as_vec2() * unit, window.size.as_vec2() * unit))
    }

    fn fill(&mut self, explored: &Explored, window: Window) {
        let (stride, corner) = (i64::from(window.stride), window.corner.as_i64vec2());
        let [first, last] =
            [corner, corner + window.size.as_i64vec2()].map(|texel| (texel * stride / i64::from(SIDE)).as_ivec2());
        let tiles: Vec<_> = match (last - first).as_i64vec2().element_product() < explored.tiles().len() as i64 {
            true => (first.y..last.y)
                .flat_map(|y| (first.x..last.x).map(move |x| ivec2(x, y)))
                .filter_map(|at| Some((at, explored.tile(at)?)))
                .collect(),
            false => explored.tiles().filter(|(at, _)| at.cmpge(first).all() && at.cmplt(last).all()).collect(),
        };
        for (at, tile) in
            tiles.into_iter().filter(|(at, tile)| self.tiles.insert(*at, tile.revision) != Some(tile.revision))
        {
            let squares = at.as_i64vec2() * i64::from(SIDE) - corner * stride;
            // The texels whose middle squares are in the tile.
            let [from, to] =
                [0, SIDE.into()].map(|side: i64| ((squares + side + (stride - 1 - stride / 2)) / stride).as_uvec2());
            let square_of = |texel: UVec2| (texel.as_i64vec2() * stride + stride / 2 - squares).as_uvec2();
            for y in from.y..to.y {
                let (bits, row) =
                    (tile.rows[square_of(UVec2::new(from.x, y)).y as usize], y as usize * window.size.x as usize / 8);
                for word in from.x / 8..to.x.div_ceil(8) {
                    let mut bytes = self.bytes[row + word as usize];
                    for x in (word * 8).max(from.x)..(word * 8 + 8).min(to.x) {
                        bytes[x as usize % 8] = (bits >> square_of(UVec2::new(x, y)).x & 1) as u8 * 255;
                    }
                    self.bytes.set(row + word as usize, bytes);
                }
            }
        }
    }
}
