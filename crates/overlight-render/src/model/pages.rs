//! Keeps voxels' patches in pages of one size, so that edits never fragment the buffer and any set of chunks and
//! sides is one draw.

use bytemuck::Zeroable;
use glam::IVec3;
use overlight_scene::{Revision, Scene, Voxels, VoxelsId, voxels::Patch};
use rustc_hash::FxHashMap;

use crate::{
    RenderError,
    gpu::{Context, GpuArray},
};

/// `PAGE` in `voxel.wgsl`.
pub const PAGE: usize = 16;

/// A chunk's pages.
#[derive(Default)]
pub struct ChunkPages {
    revision: Option<Revision>,
    /// For each side.
    pub opaque: [Vec<u32>; 6],
    pub glass: [Vec<u32>; 6],
}

impl ChunkPages {
    fn release(&mut self, free: &mut Vec<u32>) {
        self.opaque.iter_mut().chain(&mut self.glass).for_each(|pages| free.append(pages));
    }
}

pub struct Pages {
    pub patches: GpuArray<Patch>,
    free: Vec<u32>,
    chunks: FxHashMap<(VoxelsId, IVec3), ChunkPages>,
    seen: FxHashMap<VoxelsId, Revision>,
}

impl Pages {
    pub fn new(context: &mut Context) -> Self {
        let (free, chunks, seen) = Default::default();
        Self { patches: GpuArray::storage(context, "patches"), free, chunks, seen }
    }

    /// Frees the pages of chunks that are gone.
    pub fn sync(&mut self, scene: &Scene) {
        let edited: Vec<_> = self
            .seen
            .extract_if(|&id, seen| scene.voxels(id).map(Voxels::revision) != Some(*seen))
            .map(|it| it.0)
            .collect();
        if !edited.is_empty() {
            let is_gone = |&(id, at): &(VoxelsId, IVec3)| edited.contains(&id) && !scene[id].has_chunk(at);
            self.chunks.extract_if(|key, _| is_gone(key)).for_each(|(_, mut pages)| pages.release(&mut self.free));
            self.seen.extend(edited.into_iter().filter_map(|id| Some((id, scene.voxels(id)?.revision()))));
        }
    }

    pub fn of(&mut self, context: &mut Context, id: VoxelsId, voxels: &Voxels, at: IVec3) -> &ChunkPages {
        let chunk = self.chunks.entry((id, at)).or_default();
        let Some(faces) = voxels.faces(at).filter(|faces| chunk.revision != Some(faces.revision)) else { return chunk };
        self.seen.entry(id).or_insert_with(|| voxels.revision());
        chunk.release(&mut self.free);
        chunk.revision = Some(faces.revision);
        context.stats.meshed_chunks += 1;
        let (limit, groups) = (GpuArray::<Patch>::most(context), faces.opaque.iter().chain(&faces.glass));
        for (pages, patches) in chunk.opaque.iter_mut().chain(&mut chunk.glass).zip(groups) {
            for patches in patches.chunks(PAGE) {
                if self.free.is_empty() && self.patches.len() + PAGE > limit {
                    context.report(RenderError::TooMany { what: "faces of voxels", limit });
                    break;
                }
                let page = self.free.pop().unwrap_or_else(|| {
                    self.patches.resize(self.patches.len() + PAGE);
                    (self.patches.len() / PAGE - 1) as u32
                });
                for index in 0..PAGE {
                    *self.patches.edit(page as usize * PAGE + index) = *patches.get(index).unwrap_or(&Patch::zeroed());
                }
                pages.push(page);
            }
        }
        chunk
    }
}
