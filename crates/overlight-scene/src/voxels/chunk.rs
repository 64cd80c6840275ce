use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use glam::{IVec3, ivec3};

use super::{Faces, Voxel, VoxelKind};

/// A row of a chunk's cells fits the bits of one word.
pub const CHUNK: i32 = 32;
pub const SIDE: usize = CHUNK as usize;

/// A bit for each cell, by z, y and x.
pub type Bits = [[u32; SIDE]; SIDE];

pub struct Masks {
    pub filled: Bits,
    /// The cells that are filled and are not glass, if that differs.
    pub opaque: Option<Box<Bits>>,
    /// The corners of the box around its voxels.
    pub extent: [IVec3; 2],
}

#[derive(Clone)]
pub struct Chunk {
    /// By z, y and x. The clones of a scene share them until one edits.
    cells: Arc<[[[u8; SIDE]; SIDE]; SIDE]>,
    count: usize,
    masks: OnceLock<Arc<Masks>>,
    pub faces: OnceLock<Arc<Faces>>,
}

impl Default for Chunk {
    fn default() -> Self {
        Self { cells: Arc::new([[[0; SIDE]; SIDE]; SIDE]), count: 0, masks: OnceLock::new(), faces: OnceLock::new() }
    }
}

impl fmt::Debug for Chunk {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Chunk({} voxels)", self.count)
    }
}

/// A bit for each byte that is not zero, eight at a time.
fn filled_bits(row: &[u8; SIDE]) -> u32 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    row.as_chunks().0.iter().rev().fold(0, |bits, &bytes| {
        let word = u64::from_le_bytes(bytes);
        let high_bits = (((word & LOW) + LOW) | word) & !LOW;
        bits << 8 | ((high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    })
}

impl Chunk {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Only the cell's place within its chunk counts.
    #[inline]
    pub fn get(&self, cell: IVec3) -> Voxel {
        let [x, y, z] = (cell & (CHUNK - 1)).to_array().map(|at| at as usize);
        Voxel(self.cells[z][y][x])
    }

    /// Returns how many cells changed, and the first and last corner of the box around them.
    pub fn edit(
        &mut self,
        from: IVec3,
        to: IVec3,
        voxel: Voxel,
        is_inside: impl Fn(IVec3) -> bool,
    ) -> (usize, [IVec3; 2]) {
        let (cells, mut changes, mut extent) = (Arc::make_mut(&mut self.cells), 0, [IVec3::MAX, IVec3::MIN]);
        let within = |at: i32| (at & (CHUNK - 1)) as usize;
        for z in from.z..=to.z {
            for y in from.y..=to.y {
                for x in from.x..=to.x {
                    let (cell, held) = (ivec3(x, y, z), &mut cells[within(z)][within(y)][within(x)]);
                    if *held != voxel.0 && is_inside(cell) {
                        self.count = self.count + usize::from(*held == 0) - usize::from(voxel == Voxel::AIR);
                        (*held, extent) = (voxel.0, [extent[0].min(cell), extent[1].max(cell)]);
                        changes += 1;
                    }
                }
            }
        }
        if changes > 0 {
            self.forget();
        }
        (changes, extent)
    }

    pub fn forget(&mut self) {
        self.masks.take();
        self.faces.take();
    }

    pub fn masks(&self, kinds: &[VoxelKind]) -> &Masks {
        self.masks.get_or_init(|| {
            let filled = self.cells.each_ref().map(|layer| layer.each_ref().map(filled_bits));
            let mut opaque = None;
            if kinds.iter().any(VoxelKind::is_glass) {
                let mut is_glass = [false; 256];
                is_glass[1..].iter_mut().zip(kinds).for_each(|(is_glass, kind)| *is_glass = kind.is_glass());
                let rows = self.cells.as_flattened().iter().zip(filled.as_flattened()).enumerate();
                for (index, (row, _)) in rows.filter(|(_, (_, filled))| **filled != 0) {
                    if row.iter().fold(false, |any, &voxel| any | is_glass[usize::from(voxel)]) {
                        let glass = filled_bits(&row.map(|voxel| is_glass[usize::from(voxel)].into()));
                        opaque.get_or_insert_with(|| Box::new(filled)).as_flattened_mut()[index] &= !glass;
                    }
                }
            }
            let mut used = [0_u32; 3];
            for (index, &row) in filled.as_flattened().iter().enumerate().filter(|(_, row)| **row != 0) {
                used = [used[0] | row, used[1] | 1 << (index % SIDE), used[2] | 1 << (index / SIDE)];
            }
            let extent = [used.map(u32::trailing_zeros), used.map(u32::bit_width)];
            Arc::new(Masks { filled, opaque, extent: extent.map(|corner| IVec3::from(corner.map(|at| at as i32))) })
        })
    }
}
