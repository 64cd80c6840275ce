//! Turns a chunk into rectangles, a row of cells at a time.
//!
//! Faces of one kind merge as long as each edge of the rectangle stays of one sort: flat, convex or concave. Its
//! outlines and its occlusion then follow from a few bits.

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3, ivec3};

use super::{
    Side, Voxels, cells_between,
    chunk::{Bits, CHUNK, Chunk, Masks, SIDE},
};
use crate::Revision;

/// A rectangle of faces. Its u and v are the two axes that it lies along, in the order x, y, z.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Patch {
    /// The cell at its first corner.
    pub cell: [i16; 3],
    /// The number of its voxels.
    pub voxel: u8,
    /// The number of its [`Side`].
    pub side: u8,
    /// How many cells it spans along u and v.
    pub size: [u8; 2],
    /// A bit for each convex edge, at -u, +u, -v and +v, and then one for each concave edge.
    pub edges: u8,
    /// A bit for each corner that a voxel touches from above, with u running fastest.
    pub corners: u8,
}

impl Patch {
    /// In order round it.
    #[inline]
    pub(crate) fn corners(&self) -> [Vec3; 4] {
        let ([u, v], axis) = (self.size.map(f32::from), usize::from(self.side / 2));
        let first = Vec3::from(self.cell.map(f32::from)) + Vec3::AXES[axis] * f32::from(1 - self.side % 2);
        let (u, v) = (Vec3::AXES[usize::from(axis == 0)] * u, Vec3::AXES[2 - axis / 2] * v);
        [first, first + u, first + u + v, first + v]
    }
}

/// The faces of a chunk that touch air or show through glass.
#[derive(Debug, Default)]
pub struct Faces {
    /// For each [`Side`].
    pub opaque: [Vec<Patch>; 6],
    /// For each [`Side`].
    pub glass: [Vec<Patch>; 6],
    /// Theirs alone.
    pub revision: Revision,
}

/// A chunk with one more cell all round, by slice and row, with a bit for each column.
const WIDE: usize = SIDE + 2;
type Padded = [[u64; WIDE]; WIDE];

/// Sliced along x, y and z, so that the bits run along each one's u and the rows along its v.
struct Slicings([Padded; 3]);

impl Slicings {
    fn of(around: &[Option<&Masks>; 27], bits_of: fn(&Masks) -> &Bits) -> Box<Self> {
        let mut slicings = Box::new(Self([[[0; WIDE]; WIDE]; 3]));
        let [along_x, along_y, along_z] = &mut slicings.0;
        let split = |padded: usize| (padded.div_ceil(SIDE), (padded + SIDE - 1) % SIDE);
        for (z, slice) in along_z.iter_mut().enumerate() {
            for (y, row) in slice.iter_mut().enumerate() {
                let ((chunk_z, own_z), (chunk_y, own_y)) = (split(z), split(y));
                let [before, own, after] = [0, 1, 2].map(|chunk_x| {
                    around[chunk_z * 9 + chunk_y * 3 + chunk_x].map_or(0, |masks| bits_of(masks)[own_z][own_y].into())
                });
                *row = before >> (SIDE - 1) | own << 1 | (after & 1_u64) << (SIDE + 1);
                along_y[y][z] = *row;
            }
            if slice.iter().any(|&row| row != 0) {
                along_x.iter_mut().zip(transposed(slice)).for_each(|(slice, row)| slice[z] = row);
            }
        }
        slicings
    }
}

/// Swaps ever smaller blocks across the diagonal.
fn transposed(rows: &[u64; WIDE]) -> [u64; 64] {
    let mut square = [0; 64];
    square[..WIDE].copy_from_slice(rows);
    for width in [32, 16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << width) + 1);
        for block in square.chunks_exact_mut(2 * width) {
            let (upper, lower) = block.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> width ^ *lower) & mask;
                (*upper, *lower) = (*upper ^ swapped << width, *lower ^ swapped);
            }
        }
    }
    square
}

pub fn faces_of(voxels: &Voxels, at: IVec3) -> Faces {
    let mut around = [None; 27];
    for (masks, near) in around.iter_mut().zip(cells_between(at - 1, at + 1)) {
        *masks = voxels.chunks.get(&near).map(|chunk| chunk.masks(&voxels.kinds));
    }
    let (chunk, mut faces) = (&voxels.chunks[&at], Faces::default());
    let opaque = Slicings::of(&around, |masks| masks.opaque.as_deref().unwrap_or(&masks.filled));
    let filled = chunk.masks(&voxels.kinds).opaque.is_some().then(|| Slicings::of(&around, |masks| &masks.filled));
    for side in Side::ALL {
        let (axis, index) = (side as usize / 2, side as usize);
        for slice in 1..=SIDE {
            let over = if index % 2 == 0 { slice + 1 } else { slice - 1 };
            let sheet = |solid: &'_ Slicings, leaves_out: Option<&Slicings>, patches: &mut Vec<Patch>| {
                let (beside, above) = (&solid.0[axis][slice], &solid.0[axis][over]);
                let open = std::array::from_fn(|v| {
                    let left_out = leaves_out.map_or(0, |slicings| slicings.0[axis][slice][v]);
                    beside[v] & !above[v] & !left_out & u64::from(u32::MAX) << 1
                });
                Sheet { chunk, first: at * CHUNK - 1, side, slice, beside, above }.merge(open, patches);
            };
            sheet(&opaque, None, &mut faces.opaque[index]);
            filled.iter().for_each(|filled| sheet(filled, Some(&opaque), &mut faces.glass[index]));
        }
    }
    faces
}

/// One slice's faces on one side. Its u, v and slice count from `first`.
struct Sheet<'a> {
    chunk: &'a Chunk,
    first: IVec3,
    side: Side,
    slice: usize,
    /// The solid cells in the slice, and in the one that its faces look at.
    beside: &'a [u64; WIDE],
    above: &'a [u64; WIDE],
}

impl Sheet<'_> {
    #[inline]
    fn cell(&self, u: usize, v: usize) -> IVec3 {
        let [u, v, slice] = [u, v, self.slice].map(|at| at as i32);
        self.first + [ivec3(slice, u, v), ivec3(u, slice, v), ivec3(u, v, slice)][self.side as usize / 2]
    }

    /// For the cells of a row: where an edge against them is convex, and where concave.
    #[inline]
    fn sorts(&self, v: usize) -> [u64; 2] {
        [!self.beside[v] & !self.above[v], self.above[v]]
    }

    /// Bit 0 for convex and bit 4 for concave.
    #[inline]
    fn sort(&self, u: usize, v: usize) -> u8 {
        let [convex, concave] = self.sorts(v).map(|bits| (bits >> u & 1) as u8);
        convex | concave << 4
    }

    /// How many cells from `u` on make the same sort of edge as that one.
    #[inline]
    fn alike(&self, u: usize, v: usize) -> usize {
        let [convex, concave] = self.sorts(v).map(|bits| (bits >> u) ^ (bits >> u & 1).wrapping_neg());
        (convex | concave).trailing_zeros() as usize
    }

    fn merge(&self, mut open: [u64; WIDE], patches: &mut Vec<Patch>) {
        for v in 1..=SIDE {
            while open[v] != 0 {
                let u = open[v].trailing_zeros() as usize;
                let (cell, voxel) = (self.cell(u, v), self.chunk.get(self.cell(u, v)));
                let same_kind =
                    |v, most| (u..u + most).take_while(|&u| self.chunk.get(self.cell(u, v)) == voxel).count();
                let run = |open: u64, v| ((open >> u).trailing_ones() as usize).min(self.alike(u, v + 1));
                let width = same_kind(v, run(open[v], v).min(self.alike(u, v - 1)));
                let ends = |v| self.sort(u - 1, v) | self.sort(u + width, v) << 1;
                let continues = |&next: &usize| {
                    run(open[next], next) >= width && ends(next) == ends(v) && same_kind(next, width) == width
                };
                let height = 1 + (v + 1..=SIDE).take_while(continues).count();
                open[v..v + height].iter_mut().for_each(|row| *row &= !(((1 << width) - 1) << u));

                let touches = |u: usize, v: usize| (self.above[v] >> u & 1) as u8;
                let corners = |v| touches(u - 1, v) | touches(u + width, v) << 1;
                patches.push(Patch {
                    cell: cell.as_i16vec3().into(),
                    voxel: voxel.0,
                    side: self.side as u8,
                    size: [width as u8, height as u8],
                    edges: ends(v) | self.sort(u, v - 1) << 2 | self.sort(u, v + height) << 3,
                    corners: corners(v - 1) | corners(v + height) << 2,
                });
            }
        }
    }
}
