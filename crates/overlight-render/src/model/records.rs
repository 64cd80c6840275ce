//! Encodes models for `instance.wgsl`.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use overlight_scene::{Blend, Coat, Color, MeshVertex, Model, Placing, voxels::Relief};

use crate::{
    art,
    gpu::{flag, word_of},
    material::Finish,
};

/// An affine transform, as the three rows that a point is multiplied by.
pub type Rows = [Vec4; 3];

#[inline]
pub fn rows_of(transform: &Affine3A) -> Rows {
    let columns = glam::Mat4::from(*transform).transpose();
    [columns.x_axis, columns.y_axis, columns.z_axis]
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

/// `Instance` in `instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct InstanceRecord {
    pub rows: Rows,
    pub params: Vec4,
    pub mark: [u32; 2],
    pub tint: u32,
    pub flags: u32,
    pub material: u32,
    pub first_joint: u32,
    pub first_coat: u32,
    pub relief: u32,
    pub foot: Vec3,
    pub give: f32,
}

/// The bits that an instance's flags and a coat's share.
mod flags {
    pub const UNLIT: u32 = 1;
    pub const ADDITIVE: u32 = 2;
    pub const REVEALS: u32 = 4;
    /// The material's gloss takes the place of the coats'.
    pub const OWN_GLOSS: u32 = 8;
    pub const NEVER_DIMMED: u32 = 16;
    pub const WRAP_SHIFT: u32 = 5;
    pub const IS_ACTOR: u32 = 1 << 9;
    pub const GLOSS_SHIFT: u32 = 16;
}

impl InstanceRecord {
    pub fn has_pattern(&self) -> bool {
        self.mark[1] >> art::PATTERN_SHIFT != 0
    }

    pub fn set_never_dimmed(&mut self, is_never_dimmed: bool) {
        self.flags |= flag(is_never_dimmed, flags::NEVER_DIMMED);
    }

    pub fn of(model: &Model, placing: &Placing, finish: &Finish, actors_cover: bool, relief: Relief) -> Self {
        let mark = placing.silhouette.map_or([0; 2], |silhouette| {
            let [color, rest] = art::mark_of(silhouette, placing.bounds.size().z);
            [color, rest | (rustc_hash::FxBuildHasher.hash_one(placing.root) >> 58) as u32]
        });
        let Relief { convex, concave, line_width, occlusion } = relief;
        Self {
            rows: rows_of(&placing.transform),
            params: model.params,
            mark,
            tint: word_of(model.tint.tinted(finish.color)),
            flags: flag(!finish.technique.lit, flags::UNLIT)
                | flag(finish.technique.blend == Blend::Additive, flags::ADDITIVE)
                | flag(model.reveals && (actors_cover || !placing.is_actor), flags::REVEALS)
                | flag(placing.is_actor, flags::IS_ACTOR)
                | flag(finish.specular.is_some(), flags::OWN_GLOSS),
            material: finish.index_and_gloss(false),
            relief: u32::from_le_bytes([convex, concave, occlusion, line_width / 15.9375].map(byte)),
            ..Zeroable::zeroed()
        }
    }
}

/// `Coat` in `instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CoatRecord {
    pub color: u32,
    /// Its fourth byte is the cutoff.
    pub glow: u32,
    pub picture: u32,
    pub flags: u32,
}

impl CoatRecord {
    pub fn of(coat: &Coat, picture: u32) -> Self {
        let cutoff = if coat.blend == Blend::Masked { byte(coat.cutoff) } else { 128 };
        Self {
            color: word_of(coat.color),
            glow: word_of(Color { a: cutoff, ..coat.glow }),
            picture,
            flags: flag(!coat.lit, flags::UNLIT)
                | flag(coat.blend == Blend::Additive, flags::ADDITIVE)
                | (coat.wrap[0] as u32 | (coat.wrap[1] as u32) << 2) << flags::WRAP_SHIFT
                | u32::from(u16::from_le_bytes([byte(coat.specular), coat.shininess.max(1)])) << flags::GLOSS_SHIFT,
        }
    }
}

/// `Entry` in `instance.wgsl`: one instance of a mesh's part, or one page of an instance's patches.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Entry {
    pub instance: u32,
    /// The part's coat, from the instance's first, or the page.
    pub item: u32,
    /// For a light's map: where in the joints the light's position is, and then three bits for the face.
    pub lamp: u32,
}

/// `MeshVertex` in `mesh.wgsl`.
pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<MeshVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint16x4, 5 => Float32x4
    ],
};
