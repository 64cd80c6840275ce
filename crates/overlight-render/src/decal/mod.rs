//! Decals. Like lights they are listed on a grid over the ground, and each surface looks them up as it is drawn.

mod baked;
mod floor;
mod lists;
mod pages;

use bytemuck::{Pod, Zeroable};
use glam::Affine3A;
use overlight_scene::{Bounds, Decal, Rect, Scene};

#[cfg(test)]
pub use self::baked::PieceRecord;
pub use self::baked::layout as bake_layout;
use self::{baked::Baked, lists::Footprint};
use crate::{
    RenderError,
    art::Encoder,
    fog::Secrets,
    gpu::{Binding, Context, GpuArray, word_of},
    ground::{GroundRecord, Surroundings},
    light::GroundMap,
    model::{Rows, rows_of},
    pipelines::Recorder,
};

/// `Decal` in `decal.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct DecalRecord {
    pub rows: Rows,
    pub normal: [i8; 4],
    pub texels_per_unit: f32,
    pub picture: u32,
    pub tint: u32,
    pub flags: u32,
    pub padding: [u32; 3],
}

/// The lowest two bits are the filter, and the highest byte the glow.
mod flags {
    pub const ON_ACTORS: u32 = 4;
    pub const ONLY_IN_SIGHT: u32 = 8;
    pub const HAS_PLANES: u32 = 16;
}

fn flags_of(decal: &Decal, scene: &Scene) -> u32 {
    decal.filter.unwrap_or(scene.filter) as u32
        | if decal.on_actors { flags::ON_ACTORS } else { 0 }
        | if decal.is_scenery { 0 } else { flags::ONLY_IN_SIGHT }
        | u32::from((decal.glow * 255.0).round() as u8) << 24
}

fn is_secret(flags: u32, secrets: &Secrets) -> bool {
    flags & flags::ONLY_IN_SIGHT != 0 && matches!(secrets, Secrets::AllThatMoves)
}

/// A cell's side on screen.
const CELL_PX: f32 = 16.0;
/// The same where live decals lie so thick that what finer cells spare the pixels is worth their making.
const CROWDED_CELL_PX: f32 = 8.0;

pub struct Decals {
    records: GpuArray<DecalRecord>,
    lists: GpuArray<u32>,
    baked: Option<Baked>,
    /// What the lists were made from: the grid, each decal's footprint, and the floor's table that follows them.
    listed: (Rect, f32, Vec<Footprint>, Vec<u32>),
    /// Whether any was ever seen to glow by itself.
    pub glows: bool,
    /// The same for having a filter other than the nearest.
    pub smooths: bool,
}

impl Decals {
    pub fn new(context: &mut Context) -> Self {
        let (records, lists) = (GpuArray::storage(context, "decals"), GpuArray::storage(context, "decal lists"));
        Self { records, lists, baked: None, listed: Default::default(), glows: false, smooths: false }
    }

    /// Returns the texture of the baked pages, if there is one.
    pub fn sync(
        &mut self,
        art: &mut Encoder<'_>,
        around: &Surroundings<'_>,
        ground: &mut GroundRecord,
    ) -> Option<wgpu::TextureView> {
        let (Surroundings { scene, view, .. }, origin) = (*around, around.view.record.origin);
        let area = view.ground.unwrap_or_else(|| view.ground_under(around.area));
        let (mut records, mut footprints) = (Vec::new(), Vec::new());
        let mut list = |world_from_box: Affine3A, record: DecalRecord, part: Bounds, is_live: bool| {
            let footprint = Footprint::of(&world_from_box, part, is_live);
            if footprint.area.overlaps(area) && !is_secret(record.flags, around.secrets) {
                let rows = rows_of(&(Affine3A::from_translation(-origin.extend(0.0)) * world_from_box).inverse());
                records.push(DecalRecord {
                    rows,
                    normal: (world_from_box.z_axis.normalize() * 127.0).round().extend(0.0).as_i8vec4().into(),
                    ..record
                });
                footprints.push(footprint);
            }
        };
        self.baked =
            (!scene.baked().0.is_empty()).then(|| self.baked.take().unwrap_or_else(|| Baked::new(art.context)));
        let (texture, floor) = self
            .baked
            .as_mut()
            .and_then(|baked| baked.sync(art, around, area, &mut |page, record| list(page, record, Decal::BOX, false)))
            .unzip();
        self.smooths |= self.baked.as_ref().is_some_and(|baked| baked.smooths);
        self.glows |= self.baked.as_ref().is_some_and(Baked::glows);
        self.glows = self.glows || scene.decals().any(|(_, decal)| decal.glow > 0.0);
        let may_show = |(_, decal): &(_, &Decal)| {
            let reach = (decal.basis.abs() * scene.size_of(decal.look)).element_sum() + decal.reach.unwrap_or(0.0);
            area.grown(reach).contains(decal.position.truncate())
        };
        for (_, decal) in scene.decals().filter(may_show) {
            let picture = art.atlas.picture(art.context, scene, decal.look);
            let Some(world_from_box) = decal.world_from_box(picture.size) else { continue };
            let record = DecalRecord {
                texels_per_unit: decal.basis.x_axis.length().min(decal.basis.y_axis.length()).recip(),
                picture: picture.index,
                tint: word_of(decal.tint.faded(decal.opacity_at(scene.time()))),
                flags: flags_of(decal, scene),
                ..Zeroable::zeroed()
            };
            let [min, max] = [picture.bounds.min, picture.bounds.max].map(|corner| corner / picture.size);
            list(world_from_box, record, Bounds { min: min.extend(-1.0), max: max.extend(1.0) }, true);
        }
        let limit = GpuArray::<DecalRecord>::most(art.context);
        if records.len() > limit {
            art.context.report(RenderError::TooMany { what: "decals", limit });
            (records, footprints) = Default::default();
        }
        self.smooths |= records.iter().any(|record| record.flags & 3 != 0);
        self.records.exchange(&mut records);

        let cover = |it: &Footprint| it.area.intersection(area).size().element_product();
        let is_crowded =
            footprints.iter().filter(|it| it.is_live).map(cover).sum::<f32>() > area.size().element_product();
        let wanted = if is_crowded { CROWDED_CELL_PX } else { CELL_PX } / view.framing.zoom;
        let side = GroundMap::cell_side(area, wanted, footprints.iter().map(cover).sum());
        // It moves in steps, so that a panning camera seldom makes new lists.
        let step = 4.0 * side;
        let grid = Rect { min: (area.min / step).floor() * step, max: (area.max / step).ceil() * step };
        (ground.decal_corner, ground.decal_grid, ground.decal_cells_per_unit) =
            (grid.min - origin, (grid.size() / side).as_uvec2(), side.recip());
        let listed = (grid, side, footprints, floor.unwrap_or_default().table(view, ground));
        if listed != self.listed {
            let mut lists = lists::of(grid, side, &listed.2);
            lists.extend(&listed.3);
            self.lists.exchange(&mut lists);
            self.listed = listed;
        }
        ground.floor_start = (self.lists.len() - self.listed.3.len()) as u32;
        texture
    }

    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> [Binding; 2] {
        self.records.upload(context, encoder);
        self.lists.upload(context, encoder);
        [self.records.buffer().into(), self.lists.buffer().into()]
    }

    pub fn bake(&mut self, recorder: &mut Recorder<'_>, atlas: &wgpu::BindGroup) {
        self.baked.iter_mut().for_each(|baked| baked.draw(recorder, atlas));
    }
}
