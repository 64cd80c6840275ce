//! The explored squares near a view, as rows of bits on the GPU.

use glam::{IVec2, UVec2, Vec2, ivec2};
use overlight_scene::{
    Rect, Revision,
    fog::{Explored, ExploredTile},
};

use crate::gpu::{Context, GpuArray};

const LARGEST_SIDE: f32 = 2048.0;
const SIDE: i32 = ExploredTile::SIDE;

/// Which squares are held.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    grain: f32,
    /// A bit stands for this many squares a side, and shows the one in their middle.
    stride: i32,
    /// In bits, from the world's origin.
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
        Self { grain, stride: stride as i32, corner, size: (size + SIDE - 1) / SIDE * SIDE }
    }
}

pub struct ExploredBits {
    pub words: GpuArray<u64>,
    window: Option<Window>,
    seen: Option<Revision>,
    /// The tiles that it holds.
    tiles: rustc_hash::FxHashMap<IVec2, Revision>,
}

impl ExploredBits {
    pub fn new(context: &mut Context) -> Self {
        Self { words: GpuArray::storage(context, "explored"), window: None, seen: None, tiles: Default::default() }
    }

    /// Returns the ground under the first bit's corner, the side of the ground that a bit covers, and how many bits
    /// there are each way.
    pub fn sync(&mut self, explored: Option<&Explored>, ground: Rect, texels_per_unit: f32) -> (Vec2, f32, UVec2) {
        let window =
            Window::over(ground, explored.map_or(ground.size().max_element(), Explored::grain), texels_per_unit);
        let (revision, unit) = (explored.map(Explored::revision), window.grain * window.stride as f32);
        let has_moved = self.window.replace(window) != Some(window);
        if std::mem::replace(&mut self.seen, revision) != revision || has_moved {
            let is_gone = |at: &IVec2| explored.is_none_or(|explored| explored.tile(*at).is_none());
            if has_moved || self.tiles.keys().any(is_gone) {
                self.tiles.clear();
                self.words.assign(&vec![0; (window.size.element_product() / SIDE) as usize]);
            }
            explored.into_iter().for_each(|explored| self.fill(explored, window));
        }
        (window.corner.as_vec2() * unit, unit, window.size.as_uvec2())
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
            // The bits whose middle squares are in the tile. They are all in one word of each row.
            let [from, to] =
                [0, SIDE.into()].map(|side: i64| ((squares + side + (stride - 1 - stride / 2)) / stride).as_uvec2());
            let square_of = |bit: UVec2| (bit.as_i64vec2() * stride + stride / 2 - squares).as_uvec2();
            for y in from.y..to.y {
                let (row, index) = (
                    tile.rows[square_of(from.with_y(y)).y as usize],
                    (y * window.size.x as u32 + from.x) as usize / 64,
                );
                let with_bit =
                    |word: u64, x: u32| word & !(1 << (x % 64)) | (row >> square_of(from.with_x(x)).x & 1) << (x % 64);
                self.words.set(index, if stride == 1 { row } else { (from.x..to.x).fold(self.words[index], with_bit) });
            }
        }
    }
}
