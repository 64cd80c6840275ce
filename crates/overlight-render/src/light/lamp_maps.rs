//! The shadow maps of the point lights that models stop: six faces of a cube for each, all in one texture.

use glam::{UVec2, Vec3, uvec2};
use overlight_scene::Carrier;

use super::SUN_MAP_FORMAT;
use crate::{
    gpu::{self, Attachment, Context, Pass},
    pipelines::{Description, Pipelines},
    shaders,
};

const LARGEST_SIDE: u32 = 4096;
/// A face's side in texels. The more lights, the smaller it is.
const FACE_SIDES: [u32; 6] = [512, 256, 128, 64, 32, 16];
const FACES: UVec2 = uvec2(3, 2);

#[derive(Clone, Copy, PartialEq)]
pub struct MappedLamp {
    pub position: Vec3,
    pub radius: f32,
    pub rides: Option<Carrier>,
}

impl MappedLamp {
    /// Nothing nearer than this casts a shadow. `lamp_map.wgsl` has the same share.
    pub fn nearest(&self) -> f32 {
        self.radius / 512.0
    }
}

#[derive(Default)]
pub struct LampMaps {
    pub lamps: Vec<MappedLamp>,
    texture: Attachment,
    /// How many lights the texture has room for.
    room: u32,
    /// What each place in it shows: a light, and the state of the models near it.
    drawn: Vec<Option<(MappedLamp, u64)>>,
}

fn grid_for(face: u32) -> UVec2 {
    LARGEST_SIDE / (FACES * face)
}

impl LampMaps {
    pub const MOST: usize = 8192;

    pub fn set_lamps(&mut self, lamps: Vec<MappedLamp>) {
        let needed = lamps.len().max(1) as u32;
        if needed > self.room || needed * 8 <= self.room {
            self.room = needed.next_power_of_two();
            self.drawn.clear();
        }
        self.drawn.resize(self.room as usize, None);
        self.lamps = lamps;
    }

    pub fn face_side(&self) -> u32 {
        FACE_SIDES.into_iter().find(|&side| grid_for(side).element_product() >= self.room).unwrap_or(16)
    }

    /// The corner of a light's six faces.
    pub fn corner(&self, index: usize) -> UVec2 {
        let columns = grid_for(self.face_side()).x;
        uvec2(index as u32 % columns, index as u32 / columns) * FACES * self.face_side()
    }

    /// The corner and size of one face, or of all six.
    pub fn area(&self, index: usize, face: Option<usize>) -> [UVec2; 2] {
        let (corner, side) = (self.corner(index), self.face_side());
        face.map_or([corner, FACES * side], |face| {
            [corner + uvec2(face as u32 / 2, face as u32 % 2) * side, UVec2::splat(side)]
        })
    }

    /// If it is not, the caller must draw it.
    pub fn is_current(&mut self, index: usize, models: u64) -> bool {
        let state = (self.lamps[index], models);
        self.drawn[index].replace(state) == Some(state)
    }

    /// Whether it holds the maps of lights that are out of view, and may come back.
    pub fn holds_others(&self) -> bool {
        self.drawn[self.lamps.len()..].iter().any(Option::is_some)
    }

    pub fn view(&mut self, context: &mut Context) -> wgpu::TextureView {
        let columns = grid_for(self.face_side()).x;
        let size = uvec2(self.room.min(columns), self.room.div_ceil(columns)) * FACES * self.face_side();
        self.texture.view(context, "lamp maps", size, SUN_MAP_FORMAT, 1)
    }

    /// Empties the pass's viewport.
    pub fn clear(context: &mut Context, pipelines: &mut Pipelines, pass: &mut Pass) {
        pass.pipeline(pipelines.fixed(context, shaders::CLEAR_DEPTH, &[], SUN_MAP_FORMAT, |module, device| {
            let depth_compare = Some(wgpu::CompareFunction::Always);
            let depth_stencil =
                Some(wgpu::DepthStencilState { depth_compare, ..gpu::nearest_wins(SUN_MAP_FORMAT, true) });
            Description { label: "clear depth", module, groups: &[], targets: &[], depth_stencil, samples: 1 }
                .build(device)
        }));
        pass.draw("lamp casters", 3);
    }
}
