//! Worlds and things made of cubes, which can be edited while the game runs.

mod chunk;
mod kind;
mod mesher;
mod rays;

use std::sync::OnceLock;

use glam::{IVec3, Vec3, ivec3};
use rustc_hash::FxHashMap;

use self::chunk::{CHUNK, Chunk};
pub use self::{
    kind::{Relief, Side, Voxel, VoxelKind},
    mesher::{Faces, Patch},
    rays::VoxelHit,
};
use crate::{Bounds, Revision, SceneError};

slotmap::new_key_type! {
    /// Voxels in a scene.
    pub struct VoxelsId;
}

/// A grid of cubes, of which only the chunks that hold some take memory. A [`Model`](crate::Model) shows it.
///
/// The cell `(x, y, z)` reaches from there to `(x + 1, y + 1, z + 1)`. Edits beyond [`Self::REACH`] do nothing.
#[derive(Clone, Debug, Default)]
pub struct Voxels {
    /// The outlines and the occlusion.
    pub relief: Relief,
    chunks: FxHashMap<IVec3, Chunk>,
    kinds: Vec<VoxelKind>,
    kinds_revision: Revision,
    /// Made anew after each edit.
    state: OnceLock<(Bounds, Revision)>,
}

/// From `min` to `max` inclusive, with x running fastest.
fn cells_between(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.z..=max.z).flat_map(move |z| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec3(x, y, z))))
}

fn chunk_of(cell: IVec3) -> IVec3 {
    cell >> CHUNK.ilog2()
}

impl Voxels {
    /// Cells run from `-REACH` to `REACH - 1` along each axis.
    pub const REACH: i32 = 1 << 15;
    /// A chunk's side, in cells.
    pub const CHUNK: i32 = CHUNK;

    /// All air, with no kinds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind, of up to 255, and returns what to put in cells for it.
    pub fn add_kind(&mut self, kind: impl Into<VoxelKind>) -> Result<Voxel, SceneError> {
        let voxel = Voxel(u8::try_from(self.kinds.len() + 1).map_err(|_| SceneError::TooManyVoxelKinds)?);
        self.set_kind(voxel, kind);
        Ok(voxel)
    }

    /// Changes the look of all voxels of one number. A number with no kind shows magenta.
    pub fn set_kind(&mut self, voxel: Voxel, kind: impl Into<VoxelKind>) {
        let (Some(index), kind) = (usize::from(voxel.0).checked_sub(1), kind.into()) else { return };
        if self.kind(voxel).is_glass() != kind.is_glass() {
            self.chunks.values_mut().for_each(Chunk::forget);
            self.state.take();
        }
        self.kinds.resize(self.kinds.len().max(index + 1), *self.kind(Voxel::AIR));
        (self.kinds[index], self.kinds_revision) = (kind, Revision::fresh());
    }

    /// What a voxel looks like.
    pub fn kind(&self, voxel: Voxel) -> &VoxelKind {
        const UNKNOWN: VoxelKind = VoxelKind::new(crate::Color::MAGENTA);
        self.kinds.get(usize::from(voxel.0).wrapping_sub(1)).unwrap_or(&UNKNOWN)
    }

    /// The kinds, from that of `Voxel(1)` on, and a revision that changes when they do.
    pub fn kinds(&self) -> (&[VoxelKind], Revision) {
        (&self.kinds, self.kinds_revision)
    }

    /// What is in a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<IVec3>) -> Voxel {
        let cell = cell.into();
        self.chunks.get(&chunk_of(cell)).map_or(Voxel::AIR, |chunk| chunk.get(cell))
    }

    /// Puts a voxel, or air, in a cell.
    pub fn set(&mut self, cell: impl Into<IVec3>, voxel: Voxel) {
        let cell = cell.into();
        self.edit(cell, cell, voxel, |_| true);
    }

    /// Fills the box that reaches from one corner to another, and says how many cells changed.
    pub fn fill(&mut self, from: impl Into<IVec3>, to: impl Into<IVec3>, voxel: Voxel) -> usize {
        let (from, to) = (from.into(), to.into());
        self.edit(from.min(to), from.max(to).saturating_sub(IVec3::ONE), voxel, |_| true)
    }

    /// Fills the cells whose middles are within a radius of a point, and says how many changed.
    pub fn fill_sphere(&mut self, center: Vec3, radius: f32, voxel: Voxel) -> usize {
        let [min, max] = [center - radius, center + radius].map(|corner| corner.floor().as_ivec3());
        self.edit(min, max, voxel, |cell| (cell.as_vec3() + 0.5).distance_squared(center) <= radius * radius)
    }

    /// Empties a sphere, and says how many voxels went.
    pub fn blast(&mut self, center: Vec3, radius: f32) -> usize {
        self.fill_sphere(center, radius, Voxel::AIR)
    }

    /// How many cells are not air.
    pub fn count(&self) -> usize {
        self.chunks.values().map(Chunk::count).sum()
    }

    /// The box around all that is not air.
    pub fn bounds(&self) -> Bounds {
        self.state().0
    }

    /// Changes when their shape does.
    pub fn revision(&self) -> Revision {
        self.state().1
    }

    /// The chunks that the cells from `min` to `max` lie in.
    pub fn chunks_between(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
        cells_between(chunk_of(min), chunk_of(max))
    }

    /// Whether a chunk holds any voxel.
    pub fn has_chunk(&self, chunk: IVec3) -> bool {
        self.chunks.contains_key(&chunk)
    }

    /// Each chunk's place on the grid of chunks, with the box around its voxels.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec3, Bounds)> {
        self.chunks.iter().map(|(&at, chunk)| (at, self.bounds_of(at, chunk)))
    }

    /// Those of [`Self::chunks`] that meet a box, and perhaps more.
    pub(crate) fn chunks_near(&self, bounds: Bounds) -> Vec<(IVec3, Bounds)> {
        let [min, max] = [bounds.min - 1.0, bounds.max + 1.0];
        let count = ((max - min) / CHUNK as f32 + 2.0).element_product();
        if !(0.0..self.chunks.len() as f32).contains(&count) {
            return self.chunks().collect();
        }
        let near = Self::chunks_between(min.as_ivec3(), max.as_ivec3());
        near.filter_map(|at| Some((at, self.bounds_of(at, self.chunks.get(&at)?)))).collect()
    }

    fn bounds_of(&self, at: IVec3, chunk: &Chunk) -> Bounds {
        let [min, max] = chunk.masks(&self.kinds).extent.map(|corner| (at * CHUNK + corner).as_vec3());
        Bounds { min, max }
    }

    /// A chunk's faces. They are worked out on first use, and again only after an edit in or next to the chunk.
    pub fn faces(&self, chunk: IVec3) -> Option<&Faces> {
        Some(self.chunks.get(&chunk)?.faces.get_or_init(|| mesher::faces_of(self, chunk).into()))
    }

    fn state(&self) -> &(Bounds, Revision) {
        let bounds = || self.chunks().map(|(_, bounds)| bounds).fold(Bounds::NOTHING, Bounds::union);
        self.state.get_or_init(|| (bounds(), Revision::fresh()))
    }

    fn edit(&mut self, min: IVec3, max: IVec3, voxel: Voxel, is_inside: impl Fn(IVec3) -> bool) -> usize {
        let (min, max) = (min.max(IVec3::splat(-Self::REACH)), max.min(IVec3::splat(Self::REACH - 1)));
        if min.cmpgt(max).any() {
            return 0;
        }
        let (first, last) = (chunk_of(min), chunk_of(max));
        let is_vast = (last - first + 1).as_i64vec3().element_product() > self.chunks.len() as i64;
        let present = (voxel == Voxel::AIR && is_vast).then(|| self.chunks.keys().copied().collect::<Vec<_>>());
        let all = present.is_none().then(|| cells_between(first, last));
        let mut changes = 0;
        for at in present.into_iter().flatten().chain(all.into_iter().flatten()) {
            let (from, to) = (min.max(at * CHUNK), max.min(at * CHUNK + CHUNK - 1));
            if voxel == Voxel::AIR && !self.chunks.contains_key(&at) {
                continue;
            }
            let chunk = self.chunks.entry(at).or_default();
            let (count, [from, to]) = chunk.edit(from, to, voxel, &is_inside);
            if chunk.count() == 0 {
                self.chunks.remove(&at);
            }
            if count > 0 {
                // A face's outline and occlusion depend on all the cells around it.
                for near in Self::chunks_between(from - 1, to + 1).filter(|&near| near != at) {
                    self.chunks.get_mut(&near).and_then(|chunk| chunk.faces.take());
                }
                self.state.take();
                changes += count;
            }
        }
        changes
    }
}
