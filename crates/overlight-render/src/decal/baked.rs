//! Keeps the pages of baked decals that are near a view drawn in one texture.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Affine3A, UVec2, Vec2, Vec3Swizzles, Vec4, uvec2};
use overlight_scene::{Filter, ImageId, Rect, Revision};
use rustc_hash::FxHashMap;

use super::{
    DecalRecord, flags, flags_of,
    floor::Floor,
    is_secret,
    pages::{Needs, PAGE_SIDE, Page, PageKey, Paging},
};
use crate::{
    RenderError,
    art::Encoder,
    gpu::{self, Attachment, Bindings, Context, GpuArray, Pass, Slot, word_of},
    ground::Surroundings,
    pipelines::Recorder,
    shaders,
};

/// A page with its border.
const SLOT_SIDE: u32 = PAGE_SIDE as u32 + 2;
const SLOTS_IN_ROW: u32 = 31;
const MOST_ROWS: u32 = 63;

/// `Piece` in `bake.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PieceRecord {
    pub area: Vec4,
    pub axes: [f32; 4],
    pub offset: Vec2,
    pub corner: Vec2,
    pub picture: u32,
    pub tint: u32,
    pub flags: u32,
    pub plane: u32,
    pub footprint: f32,
    pub padding: [u32; 3],
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(device, "bake", &[(wgpu::ShaderStages::VERTEX_FRAGMENT, Slot::Storage)])
}

/// A change in one of these starts all anew.
#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    revisions: [Revision; 2],
    picture_from_ground: glam::Mat2,
    filter: Filter,
}

pub struct Baked {
    inputs: Option<Inputs>,
    /// Of the first so many decals.
    needs: (Needs, usize),
    /// The revisions of their images.
    images: FxHashMap<ImageId, Revision>,
    paging: Option<(Paging, usize)>,
    /// Halves the pages' fineness each time that those near the view did not fit.
    coarsening: i32,
    /// The size of the area for which that last happened.
    coarsened_for: f32,
    pages: BTreeMap<PageKey, Page>,
    /// The pages that meet an area around the view.
    near: (Rect, Vec<PageKey>),
    free_slots: Vec<u32>,
    /// Rows of slots, and how many planes each has: colours, and perhaps normals and glow.
    shape: UVec2,
    texture: Attachment,
    /// What is waiting to be drawn. The first so many clear their slots.
    pieces: (GpuArray<PieceRecord>, u32),
    bindings: Bindings,
    /// Whether its pages are read with a filter other than the nearest.
    pub smooths: bool,
}

impl Baked {
    pub fn new(context: &mut Context) -> Self {
        Self {
            inputs: None,
            needs: (Needs::NONE, 0),
            images: FxHashMap::default(),
            paging: None,
            coarsening: 0,
            coarsened_for: 0.0,
            pages: BTreeMap::new(),
            near: (Rect::NOTHING, Vec::new()),
            free_slots: Vec::new(),
            shape: UVec2::ZERO,
            texture: Attachment::default(),
            pieces: (GpuArray::storage(context, "baked pieces"), 0),
            bindings: Bindings::default(),
            smooths: false,
        }
    }

    pub fn glows(&self) -> bool {
        self.needs.0.glows
    }

    /// Returns the texture of the pages around `area`, which is in the world. Those that are not in its floor are listed.
    pub fn sync(
        &mut self,
        art: &mut Encoder<'_>,
        &Surroundings { view, secrets, .. }: &Surroundings<'_>,
        area: Rect,
        list: &mut impl FnMut(Affine3A, DecalRecord),
    ) -> Option<(wgpu::TextureView, Floor)> {
        let (scene, (decals, revision)) = (art.scene, art.scene.baked());
        let revisions = [revision, scene.identity()];
        let inputs = Inputs { revisions, picture_from_ground: view.picture_from_ground, filter: scene.filter };
        let revision_of = |image: ImageId| scene.image_or_checkerboard(image).revision();
        if self.inputs.replace(inputs) != Some(inputs) || self.images.iter().any(|(&id, &seen)| revision_of(id) != seen)
        {
            self.images.clear();
            (self.needs, self.paging, self.coarsening) = ((Needs::NONE, 0), None, 0);
        }
        let images = decals[self.needs.1..].iter().map(|decal| scene.image_of(decal.look, 0.0));
        images.for_each(|image| _ = self.images.insert(image, revision_of(image)));
        let needs = decals[self.needs.1..]
            .iter()
            .fold(self.needs.0, |needs, decal| needs.with(decal, scene, view.picture_from_ground));
        self.needs = (needs, decals.len());
        let planes = if needs.has_planes { 3 } else { 1 };
        let limit = (MOST_ROWS / planes * SLOTS_IN_ROW) as usize;
        if area.size().element_product() < self.coarsened_for / 2.0 {
            self.coarsening = 0;
        }
        let paging = loop {
            let mut paging = Some(needs.paging(view.picture_from_ground, view.framing.zoom))
                .filter(|it| it.texels_per_unit.is_normal())?;
            (paging.texels_per_unit, paging.slab) =
                (paging.texels_per_unit / 2_f32.powi(self.coarsening), paging.slab * 2_f32.powi(self.coarsening));
            self.find_near(art, paging, area);
            if self.near.1.len() <= limit {
                break paging;
            } else if self.coarsening == 12 {
                art.context.report(RenderError::TooMany { what: "pages of baked decals", limit });
                return None;
            }
            (self.coarsening, self.coarsened_for) = (self.coarsening + 1, area.size().element_product());
        };
        let rows = (self.near.1.len() as u32).div_ceil(SLOTS_IN_ROW).max(1);
        if rows > self.shape.x || planes != self.shape.y {
            self.shape = uvec2((rows + rows / 2).min(MOST_ROWS / planes), planes);
            self.free_slots = (0..self.shape.x * SLOTS_IN_ROW).rev().collect();
            self.pages.values_mut().for_each(|page| page.slot = None);
        }
        self.fill_slots(art, paging);

        // Texels stay square where they show large.
        let filter = if scene.filter == Filter::Linear || view.orbits() { Filter::Linear } else { Filter::Nearest };
        let mut floor = Floor::new(paging.texels_per_unit, view.picture_from_ground * area.center());
        for key in self.near.1.iter().filter(|key| !is_secret(key.flags, secrets)) {
            let page = &self.pages[key];
            let corner = self.corner_of(page.slot?.0, 0) + 1;
            let flags = key.flags | filter as u32 | if needs.has_planes { flags::HAS_PLANES } else { 0 };
            if !(key.faces_up() && floor.take(key.tile, corner, flags, page.span)) {
                let record = DecalRecord { picture: corner.x | corner.y << 16, flags, ..Zeroable::zeroed() };
                list(paging.world_from_box(*key, page.span), record);
            }
        }
        self.smooths = filter != Filter::Nearest;
        Some((self.view(art.context), floor))
    }

    fn size(&self) -> UVec2 {
        uvec2(SLOTS_IN_ROW, self.shape.element_product()) * SLOT_SIDE
    }

    fn view(&mut self, context: &mut Context) -> wgpu::TextureView {
        self.texture.view(context, "baked decals", self.size(), wgpu::TextureFormat::Rgba8Unorm, 1)
    }

    fn corner_of(&self, slot: u32, plane: u32) -> UVec2 {
        uvec2(slot % SLOTS_IN_ROW, slot / SLOTS_IN_ROW * self.shape.y + plane) * SLOT_SIDE
    }

    /// Files the decals that are new, and frees the slots of the pages that are left behind.
    fn find_near(&mut self, art: &Encoder<'_>, paging: Paging, area: Rect) {
        let (decals, page_count) = (art.scene.baked().0, self.pages.len());
        let filed = self.paging.replace((paging, decals.len())).filter(|old| old.0 == paging).map(|old| old.1);
        if filed.is_none() {
            self.pages.clear();
            self.shape = UVec2::ZERO;
        }
        (0..)
            .zip(decals)
            .skip(filed.unwrap_or(0))
            .for_each(|(index, decal)| paging.file(&mut self.pages, index, decal, art.scene));
        let around = area.grown(area.size().max_element() / 32.0);
        let is_served = self.near.0.encloses(area) && self.near.0.size().cmple(around.size() * 1.25).all();
        if filed.is_none() || self.pages.len() != page_count || !is_served {
            self.near = (around, Vec::new());
            for (key, page) in &mut self.pages {
                match page.footprint.overlaps(around) {
                    true => self.near.1.push(*key),
                    false => self.free_slots.extend(page.slot.take().map(|(slot, _)| slot)),
                }
            }
        }
    }

    fn fill_slots(&mut self, art: &mut Encoder<'_>, paging: Paging) {
        let (scene, size) = (art.scene, self.size().as_vec2());
        let to_clip = |area: Rect| {
            Vec4::from((area.min / size, area.max / size)) * Vec4::new(2.0, -2.0, 2.0, -2.0)
                + Vec4::new(-1.0, 1.0, -1.0, 1.0)
        };
        let (mut clears, mut pieces, whole) =
            (Vec::new(), Vec::new(), Rect::at(Vec2::ZERO, Vec2::splat(PAGE_SIDE)).grown(1.0));
        let mut room = GpuArray::<PieceRecord>::most(art.context) / 2 / self.shape.y as usize;
        for key in &self.near.1 {
            let page = &self.pages[key];
            let Some((slot, drawn)) = page.slot.or_else(|| Some((self.free_slots.pop()?, 0))) else { continue };
            // What does not fit in this frame follows in the next.
            let due = &page.members[drawn..page.members.len().min(drawn + room)];
            room -= due.len();
            for plane in 0..self.shape.y {
                let corner = (self.corner_of(slot, plane) + 1).as_vec2();
                clears.extend(
                    page.slot
                        .is_none()
                        .then(|| PieceRecord { area: to_clip(whole.moved(corner)), ..Zeroable::zeroed() }),
                );
                pieces.extend(due.iter().filter_map(|&member| {
                    let decal = &scene.baked().0[member as usize];
                    let picture = art.atlas.picture(art.context, scene, scene.image_of(decal.look, 0.0).into());
                    let sides = paging.page_from_box(*key, decal.world_from_box(picture.size)?);
                    let page_from_uv = Affine2::from_cols(sides.x_axis.xy(), sides.y_axis.xy(), sides.translation.xy());
                    let (area, uv_from_page) =
                        (Rect::new(0.0, 0.0, 1.0, 1.0).transformed(page_from_uv), page_from_uv.inverse());
                    Some(PieceRecord {
                        area: to_clip(
                            Rect { min: area.min.floor(), max: area.max.ceil() }.intersection(whole).moved(corner),
                        ),
                        axes: uv_from_page.matrix2.to_cols_array(),
                        offset: uv_from_page.translation,
                        corner,
                        picture: picture.index,
                        tint: word_of(decal.tint),
                        flags: flags_of(decal, scene),
                        plane,
                        footprint: (picture.size
                            / Vec2::new(page_from_uv.x_axis.length(), page_from_uv.y_axis.length()))
                        .max_element(),
                        padding: [0; 3],
                    })
                }));
            }
            let filled = Some((slot, drawn + due.len()));
            self.pages.entry(*key).and_modify(|page| page.slot = filled);
        }
        self.pieces.1 = clears.len() as u32;
        clears.append(&mut pieces);
        self.pieces.0.exchange(&mut clears);
    }

    pub fn draw(&mut self, Recorder { context, pipelines, encoder }: &mut Recorder<'_>, atlas: &wgpu::BindGroup) {
        const WORTH_KEEPING: usize = 4096;
        if self.pieces.0.is_empty() {
            return;
        }
        let (texture, (pieces, clears)) = (self.view(context), &mut self.pieces);
        pieces.upload(context, encoder);
        let layouts = [&pipelines.layouts.bake, &pipelines.layouts.atlas].map(Clone::clone);
        let mut pass = Pass::onto(context, encoder, "bake", &texture, true);
        let blends = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let steps: [(&[_], _, _); 2] = [
            (&["CLEARS"], None, 0..*clears),
            (&["RELIEF", "GLOW", "SMOOTH_DECALS"], blends, *clears..pieces.len() as u32),
        ];
        for (defs, blend, range) in steps.into_iter().filter(|(.., range)| !range.is_empty()) {
            pass.pipeline(pipelines.flat(
                context,
                (shaders::BAKE, defs),
                &layouts.each_ref(),
                (texture.texture().format(), blend),
            ));
            pass.group(0, &self.bindings.group(context, "bake", &layouts[0], &[pieces.buffer().into()]));
            pass.group(1, atlas);
            pass.draw_range("bake", 6 * range.start..6 * range.end);
        }
        pass.end(&mut context.stats);
        if pieces.len() > WORTH_KEEPING {
            (*pieces, self.bindings) = (GpuArray::storage(context, "baked pieces"), Bindings::default());
        }
        pieces.resize(0);
    }
}
