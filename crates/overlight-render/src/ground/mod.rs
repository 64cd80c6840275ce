//! What decals, foliage, water and the fluid share: one record, their bindings, and the stamps for their maps.

mod foliage;
mod stamps;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use overlight_scene::{
    DebugView, Rect, Scene,
    ground::{Stir, Stirs},
};

use self::foliage::PushMap;
pub use self::{
    foliage::wind_of,
    stamps::{StampKind, StampRecord, Stamps, layout as stamps_layout},
};
use crate::{
    art::Encoder,
    decal::Decals,
    fluid::Fluid,
    fog::Secrets,
    gpu::{Binding, Context, GpuArray},
    level::LevelCache,
    light::GroundMap,
    pipelines::Recorder,
    view::View,
    water::WaterCache,
};

/// `Ground` in `ground.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GroundRecord {
    pub push_placing: [f32; 4],
    pub water_placing: [f32; 4],
    pub fluid_placing: [f32; 4],
    pub floor_placing: [f32; 4],
    pub gusts: [Vec4; 3],
    pub card_axes: Vec4,
    pub dye_colors: [Vec4; 4],
    pub in_air: Vec4,
    pub in_water: Vec4,
    pub mist_tops: Vec4,
    pub mist_heights: Vec4,
    pub water_pictures: Vec3,
    pub highest_water: f32,
    pub wind: Vec2,
    pub decal_corner: Vec2,
    pub decal_grid: UVec2,
    pub floor_size: UVec2,
    pub floor_start: u32,
    pub decal_cells_per_unit: f32,
    pub metre: f32,
    pub water_plane: f32,
}

/// Which of the four a scene has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct GroundFeatures {
    pub decals: bool,
    pub baked: bool,
    pub smooth_decals: bool,
    pub sways: bool,
    pub water: bool,
    pub dyes: bool,
    pub debug: Option<DebugView>,
}

impl GroundFeatures {
    /// Without what depends on the decals themselves.
    pub fn of(scene: &Scene, secrets: &Secrets) -> Self {
        let moves = !matches!(secrets, Secrets::AllThatMoves);
        let is_own =
            |view: &_| matches!(view, DebugView::Decals | DebugView::Push | DebugView::Water | DebugView::Fluid);
        let debug = scene.debug.filter(is_own).filter(|_| moves);
        Self {
            decals: scene.has_decals() && scene.quality.decals || debug == Some(DebugView::Decals),
            baked: scene.quality.decals && !scene.baked().0.is_empty(),
            smooth_decals: false,
            sways: moves && scene.quality.sway && scene.has_foliage(),
            water: scene.quality.water && scene.waters().len() > 0,
            dyes: moves && scene.quality.fluid && scene.dyes().len() > 0,
            debug,
        }
    }

    pub fn defs(self) -> [(bool, &'static str); 10] {
        [
            (self.decals, "DECALS"),
            (self.baked, "BAKED_DECALS"),
            (self.smooth_decals, "SMOOTH_DECALS"),
            (self.sways, "SWAYS"),
            (self.water, "WATER"),
            (self.dyes, "DYES"),
            (self.debug.is_some(), "GROUND_DEBUG"),
            (self.debug == Some(DebugView::Decals), "DEBUG_DECALS"),
            (self.debug == Some(DebugView::Push), "DEBUG_PUSH"),
            (self.debug == Some(DebugView::Water), "DEBUG_WATER"),
        ]
    }
}

/// What each of the four is told of a frame.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub secrets: &'a Secrets,
    /// The part of picture space whose ground is under all that shows.
    pub area: Rect,
    pub metre: f32,
    stirs: &'a Stirs<'a>,
}

impl Surroundings<'_> {
    /// The stamps that the stirs near a map make, without those that the fog hides. No stamp may reach further from its
    /// stir than twice that one's radius and three metres.
    pub fn stamps(
        &self,
        map: GroundMap,
        stamp_of: impl Fn(&Stir) -> Option<StampRecord>,
    ) -> impl Iterator<Item = StampRecord> {
        let near = self.view.ground_under(map.area()).grown(3.0 * self.metre);
        let is_near =
            move |stir: &&Stir| Rect::around(stir.ends.map(Vec3::truncate)).grown(2.0 * stir.radius).overlaps(near);
        let is_hidden = |stir: &Stir| stir.ends.into_iter().any(|end| self.secrets.hide_point(end));
        self.stirs.iter().filter(is_near).filter_map(move |stir| stamp_of(stir).filter(|_| !is_hidden(stir)))
    }
}

pub struct GroundCache {
    record: GpuArray<GroundRecord>,
    stamps: Stamps,
    push: Option<PushMap>,
    pub decals: Option<Decals>,
    pub water: Option<WaterCache>,
    pub fluid: Option<Fluid>,
    /// The push, the water, the dyes and the baked pages, as this frame has them.
    maps: [Option<wgpu::TextureView>; 4],
}

/// Nothing is on a map that is placed like this.
const NOWHERE: [f32; 4] = [f32::MAX / 4.0, 0.0, 1.0, 0.0];

impl GroundCache {
    pub fn new(context: &mut Context) -> Self {
        let record = GpuArray::new(context, "ground", wgpu::BufferUsages::UNIFORM);
        Self {
            record,
            stamps: Stamps::new(context),
            push: None,
            decals: None,
            water: None,
            fluid: None,
            maps: Default::default(),
        }
    }

    /// `tallest` is the height of the tallest art near the view.
    pub fn sync(
        &mut self,
        art: &mut Encoder<'_>,
        (view, tallest): (&View, f32),
        level: &LevelCache,
        features: GroundFeatures,
    ) {
        let (scene, secrets, metre) = (art.scene, art.secrets, art.scene.sound_metre());
        let is_stirred =
            (features.sways || features.water || features.dyes) && !matches!(secrets, Secrets::AllThatMoves);
        let stirs = if is_stirred { scene.stirs() } else { Stirs::default() };
        let around = Surroundings {
            scene,
            view,
            secrets,
            area: view.area_of_ground(view.visible, tallest),
            metre,
            stirs: &stirs,
        };
        let mut record = GroundRecord {
            push_placing: NOWHERE,
            water_placing: NOWHERE,
            fluid_placing: NOWHERE,
            metre,
            ..Zeroable::zeroed()
        };
        self.stamps.clear();
        self.maps = Default::default();

        foliage::set_wind(&mut record, scene, view);
        self.push = features.sways.then(|| self.push.take().unwrap_or_default());
        if let Some(push) = &mut self.push {
            let map = foliage::map_for(&around);
            push.stamps = self.stamps.extend(art.context, foliage::stamps_of(&around, map));
            self.maps[0] = Some(push.texture.view(art.context, "push", map.size, wgpu::TextureFormat::Rgba8Unorm, 1));
            record.push_placing = if push.stamps.is_empty() { NOWHERE } else { map.placing(view) };
        }
        self.water = features.water.then(|| self.water.take().unwrap_or_else(|| WaterCache::new(art.context)));
        self.maps[1] = self
            .water
            .as_mut()
            .and_then(|water| water.sync(art.context, &around, level, &mut self.stamps, &mut record));
        self.fluid = features.dyes.then(|| self.fluid.take().unwrap_or_else(|| Fluid::new(art.context)));
        let water_map = self.water.as_ref().and_then(WaterCache::map);
        self.maps[2] =
            self.fluid.as_mut().map(|fluid| fluid.sync(art.context, &around, water_map, &mut self.stamps, &mut record));
        self.decals = features.decals.then(|| self.decals.take().unwrap_or_else(|| Decals::new(art.context)));
        self.maps[3] = self.decals.as_mut().and_then(|decals| decals.sync(art, &around, &mut record));
        self.record.assign(&[record]);
    }

    /// Its bindings of group 0, in order. None where a stand-in serves.
    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> [Option<Binding>; 7] {
        self.record.upload(context, encoder);
        let [push, water, dyes, pages] = self.maps.each_ref().map(|map| map.as_ref().map(Binding::from));
        let [decals, lists] =
            self.decals.as_mut().map_or([None, None], |decals| decals.upload(context, encoder).map(Some));
        [Some(self.record.buffer().into()), push, water, dyes, pages, decals, lists]
    }

    /// Draws the maps that need no art but decals'. The water's mask must have been drawn.
    pub fn draw(&mut self, recorder: &mut Recorder<'_>, atlas: &wgpu::BindGroup) {
        let stand_in = recorder.context.blank_texture();
        let water_map = self.maps[1].as_ref().unwrap_or(&stand_in);
        if let Some(water) = &mut self.water {
            water.draw_maps(recorder, &mut self.stamps);
        }
        if let Some((push, texture)) =
            self.push.as_ref().zip(self.maps[0].as_ref()).filter(|(push, _)| !push.stamps.is_empty())
        {
            self.stamps.draw(recorder, (StampKind::Push, push.stamps.clone()), texture, water_map);
        }
        if let Some(fluid) = &mut self.fluid {
            fluid.run(recorder, &mut self.stamps, (water_map, self.water.as_ref().map(WaterCache::bodies)));
        }
        if let Some(decals) = &mut self.decals {
            decals.bake(recorder, atlas);
        }
    }
}
