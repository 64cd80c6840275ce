//! Fog of war. The eyes' outlines are drawn into a map over the ground, which then fades towards them and towards
//! what is explored. Every surface looks itself up there.

mod explored;
mod fade;
mod local_map;
mod map_scenery;
mod secrets;
mod sight;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use overlight_scene::{
    DebugView, Revision, Scene,
    fog::{Drift, Explored, Sight, Team},
};

#[cfg(test)]
pub use self::{fade::FadeRecord, sight::WedgeRecord};
use self::{fade::Fader, sight::SightMap};
pub use self::{local_map::LocalMapCache, secrets::Secrets};
use crate::{
    atlas::Atlas,
    gpu::{self, Binding, Context, GpuArray, Slot},
    light::GroundMap,
    pipelines::Recorder,
    view::View,
};

/// A soft edge is this many texels wide.
const SOFT_TEXELS: f32 = 8.0;

/// `Fog` in `fog.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FogRecord {
    pub placing: [f32; 4],
    pub unexplored: Vec4,
    pub dimming: Vec3,
    pub drain: f32,
    pub drift_at: Vec2,
    pub drift_per_px: f32,
    pub drift_picture: u32,
    pub probe: f32,
    pub inset: f32,
    pub padding: [u32; 2],
}

/// Which of the fog's code a shader needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FogLook {
    Plain,
    Drifting,
    Debug,
}

impl FogLook {
    pub fn of(scene: &Scene, secrets: &Secrets) -> Option<Self> {
        match secrets {
            Secrets::AllThatMoves | Secrets::AllBut(..) => None,
            _ if scene.debug == Some(DebugView::Fog) => Some(Self::Debug),
            Secrets::None => None,
            Secrets::From(_) => Some(if scene.fog.drift.is_some() { Self::Drifting } else { Self::Plain }),
        }
    }

    pub fn defs(self) -> &'static [&'static str] {
        match self {
            Self::Plain => &["FOG"],
            Self::Drifting => &["FOG", "FOG_DRIFTS"],
            Self::Debug => &["FOG", "FOG_DEBUG"],
        }
    }
}

/// For drawing the outlines, and for fading.
pub fn layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 2] {
    let texture = Slot::Texture(Slot::COLOR);
    let fade = [Slot::Uniform, texture, Slot::Storage, texture, Slot::Sampler]
        .map(|slot| (wgpu::ShaderStages::FRAGMENT, slot));
    [
        gpu::layout(device, "sight", &[(wgpu::ShaderStages::VERTEX, Slot::Storage)]),
        gpu::layout(device, "fog fade", &fade),
    ]
}

/// What the map is fading towards.
#[derive(PartialEq)]
struct Goal {
    map: GroundMap,
    fields: Vec<Revision>,
    explored: Option<Revision>,
    is_soft: bool,
}

pub struct FogMap {
    record: GpuArray<FogRecord>,
    sight: SightMap,
    fader: Fader,
    goal: Option<Goal>,
    /// Whose fog it last showed, and when.
    shown: Option<((Revision, Option<Team>), FogLook, f64)>,
    /// How much of a whole fade may be left.
    unsettled: f32,
}

impl FogMap {
    pub fn new(context: &mut Context) -> Self {
        Self {
            record: GpuArray::new(context, "fog", wgpu::BufferUsages::UNIFORM),
            sight: SightMap::new(context),
            fader: Fader::new(context),
            goal: None,
            shown: None,
            unsettled: 0.0,
        }
    }

    /// Brings the map up to date, and returns the bindings that `fog.wgsl` reads. `tallest` is the height of the tallest
    /// art near the view.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        atlas: &mut Atlas,
        (scene, secrets, look): (&Scene, &Secrets, FogLook),
        (view, tallest): (&View, f32),
    ) -> [Binding; 2] {
        let (fog, zoom) = (&scene.fog, view.framing.zoom);
        let sight: Option<&Sight> = if let Secrets::From(sight) = secrets { Some(sight) } else { None };
        let is_soft = fog.softness * zoom > 1.5 && fog.softness.is_finite();
        let fineness = if is_soft { SOFT_TEXELS / fog.softness } else { zoom };
        let area = view.area_of_ground(view.visible, tallest);
        let most = recorder.context.limits.max_texture_dimension_2d.min(if view.orbits() { 2048 } else { 8192 });
        let map = GroundMap::over(area.grown(SOFT_TEXELS / fineness), fineness, 1, most);

        let fields = sight.iter().flat_map(|sight| sight.fields()).map(|field| &**field);
        let fields: Vec<_> = fields.filter(|field| view.picture_of(field.bounds()).overlaps(map.area())).collect();
        let explored = sight.and_then(|sight| scene.explored(sight.team()));
        let goal = Goal {
            map,
            fields: fields.iter().map(|field| field.revision).collect(),
            explored: explored.map(Explored::revision),
            is_soft,
        };
        let team = (scene.identity(), sight.map(Sight::team));
        // With no time to fade in, as when a game is paused or another team or scene is shown, it is there at once.
        let last = self
            .shown
            .replace((team, look, scene.time()))
            .filter(|last| (last.0, last.1) == (team, look) && last.2 < scene.time());
        let step =
            last.map_or(1.0, |last| (scene.time() - last.2) as f32 / fog.fade_seconds.max(0.0)).clamp(1.0 / 255.0, 1.0);
        let format =
            if look == FogLook::Debug { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rg8Unorm };

        if self.goal.as_ref() != Some(&goal) || look == FogLook::Debug || last.is_none() {
            let blockers_of = (look == FogLook::Debug).then_some(scene);
            self.sight.draw(recorder, (view, map, format), &fields, blockers_of);
            (self.goal, self.unsettled) = (Some(goal), 1.0);
        }
        if self.unsettled > 0.0 {
            // A little more, for what eight bits round away.
            self.unsettled -= if step < 1.0 { step / 2.0 } else { 1.0 };
            let sight = self.sight.texture.view(recorder.context, "sight", map.size, format, 1);
            self.fader.step(recorder, (view, map, format), (&sight, explored), (step, is_soft));
        }

        let Recorder { context, encoder, .. } = recorder;
        let record = record_of(context, atlas, scene, view, map);
        self.record.assign(&[record]);
        self.record.upload(context, encoder);
        [self.record.buffer().into(), (&self.fader.faded[0].0.view(context, "fog", map.size, format, 1)).into()]
    }
}

fn record_of(context: &mut Context, atlas: &mut Atlas, scene: &Scene, view: &View, map: GroundMap) -> FogRecord {
    let fog = &scene.fog;
    let mut record = FogRecord {
        placing: map.placing(view),
        unexplored: fog.unexplored.to_shares(),
        dimming: fog.dimming.to_shares().truncate(),
        drain: if fog.drain > 0.0 { fog.drain.min(1.0) } else { 0.0 },
        probe: 1.5 / map.texels_per_unit.min(view.framing.zoom).max(0.25 * view.framing.zoom),
        inset: if fog.softness.is_finite() { fog.softness.max(0.0) } else { 0.0 },
        ..Zeroable::zeroed()
    };
    if let Some(Drift { image, scale, velocity }) = fog.drift {
        let (picture, scale) = (atlas.picture(context, scene, image.into()), if scale > 0.0 { scale } else { 1.0 });
        let corner = (view.framing.corner_px + view.record.tile_px.as_dvec2()) / f64::from(view.framing.zoom);
        let at = (corner - velocity.as_dvec2() * scene.time()) / f64::from(scale);
        (record.drift_at, record.drift_picture) = (at.rem_euclid(picture.size.as_dvec2()).as_vec2(), picture.index);
        record.drift_per_px = (scale * view.framing.zoom).recip();
    }
    record
}
