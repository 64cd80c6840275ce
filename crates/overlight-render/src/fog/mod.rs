//! Fog of war. The eyes' outlines are drawn into a map over the ground, which then fades towards them and towards
//! what is explored. Every surface looks itself up there.

mod explored;
mod local_map;
mod secrets;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4};
use overlight_scene::{
    DebugView, Rect, Revision, Scene,
    fog::{Drift, Explored, Field, Sight, Team},
};

use self::explored::ExploredBits;
pub use self::{local_map::LocalMapCache, secrets::Secrets};
use crate::{
    atlas::Atlas,
    gpu::{self, Attachment, Binding, Bindings, Context, GpuArray, Pass, Slot},
    light::GroundMap,
    pipelines::{Description, Pipelines},
    shaders,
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
    pub padding: [u32; 3],
}

/// `Fade` in `fade.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FadeRecord {
    pub before: Vec4,
    pub explored_axes: Vec4,
    pub explored_corner: Vec2,
    pub explored_size: UVec2,
    pub step: f32,
    pub sharpness: f32,
    pub padding: [u32; 2],
}

/// `Wedge` in `sight.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WedgeRecord {
    pub clip: [Vec2; 3],
    pub from_eye: [Vec2; 2],
    pub blockers: f32,
    pub padding: u32,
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
            Secrets::AllThatMoves => None,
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
    fade: GpuArray<FadeRecord>,
    wedges: GpuArray<WedgeRecord>,
    explored: ExploredBits,
    sight: (Attachment, Bindings),
    /// The two take turns, and the first is the latest.
    faded: [(Attachment, Bindings); 2],
    goal: Option<Goal>,
    /// Whose fog it last showed, and when.
    shown: Option<(Option<Team>, FogLook, f64)>,
    /// How much of a whole fade may be left.
    unsettled: f32,
}

fn wedges_of<'a>(field: &'a Field, to_clip: &'a impl Fn(Vec2) -> Vec2) -> impl Iterator<Item = WedgeRecord> + 'a {
    field.outline().map(move |ends| WedgeRecord {
        clip: [Vec2::ZERO, ends[0], ends[1]].map(|corner| to_clip(field.center + corner)),
        from_eye: ends.map(|end| end / field.radius),
        ..Zeroable::zeroed()
    })
}

impl FogMap {
    pub fn new(context: &mut Context) -> Self {
        Self {
            record: GpuArray::new(context, "fog", wgpu::BufferUsages::UNIFORM),
            fade: GpuArray::new(context, "fog fade", wgpu::BufferUsages::UNIFORM),
            wedges: GpuArray::storage(context, "sight"),
            explored: ExploredBits::new(context),
            sight: Default::default(),
            faded: Default::default(),
            goal: None,
            shown: None,
            unsettled: 0.0,
        }
    }

    /// Brings the map up to date, and returns the bindings that `fog.wgsl` reads. `tallest` is the height of the tallest
    /// art near the view.
    pub fn draw(
        &mut self,
        (context, pipelines, atlas): (&mut Context, &mut Pipelines, &mut Atlas),
        encoder: &mut wgpu::CommandEncoder,
        (scene, secrets, look): (&Scene, &Secrets, FogLook),
        (view, tallest): (&View, f32),
    ) -> [Binding; 2] {
        let (fog, zoom) = (&scene.fog, view.framing.zoom);
        let sight: Option<&Sight> = if let Secrets::From(sight) = secrets { Some(sight) } else { None };
        let is_soft = fog.softness * zoom > 1.5 && fog.softness.is_finite();
        let fineness = if is_soft { SOFT_TEXELS / fog.softness } else { zoom };
        let area = view.ground.map_or(view.picture_under(view.visible, tallest), |ground| view.picture_of(ground));
        let most = context.limits.max_texture_dimension_2d.min(if view.orbits() { 2048 } else { 8192 });
        let map = GroundMap::over(area.grown(SOFT_TEXELS / fineness), fineness, 1, most);

        let fields = sight.iter().flat_map(|sight| sight.fields());
        let fields: Vec<_> = fields.filter(|field| view.picture_of(field.bounds()).overlaps(map.area())).collect();
        let explored = sight.and_then(|sight| scene.explored(sight.team()));
        let goal = Goal {
            map,
            fields: fields.iter().map(|field| field.revision).collect(),
            explored: explored.map(Explored::revision),
            is_soft,
        };
        let (team, old_map) = (sight.map(Sight::team), self.goal.as_ref().map(|goal| goal.map));
        // With no time to fade in, as when a game is paused or another team is shown, it is there at once.
        let last = self
            .shown
            .replace((team, look, scene.time()))
            .filter(|last| (last.0, last.1) == (team, look) && last.2 < scene.time());
        let step =
            last.map_or(1.0, |last| (scene.time() - last.2) as f32 / fog.fade_seconds.max(0.0)).clamp(1.0 / 255.0, 1.0);
        let format =
            if look == FogLook::Debug { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rg8Unorm };

        if self.goal.as_ref() != Some(&goal) || look == FogLook::Debug || last.is_none() {
            let to_clip = |ground: Vec2| map.clip_at(view.picture_from_ground * ground);
            let mut wedges: Vec<_> = fields.iter().flat_map(|field| wedges_of(field, &to_clip)).collect();
            if look == FogLook::Debug {
                wedges.extend(blocker_lines(scene, view.ground_under(map.area()), map.texels_per_unit, &to_clip));
            }
            wedges.truncate(GpuArray::<WedgeRecord>::most(context));
            self.wedges.exchange(&mut wedges);
            self.draw_sight(context, pipelines, encoder, map, format);
            (self.goal, self.unsettled) = (Some(goal), 1.0);
        }
        if self.unsettled > 0.0 {
            // A little more, for what eight bits round away.
            self.unsettled -= if step < 1.0 { step / 2.0 } else { 1.0 };
            let (corner, unit, explored_size) =
                self.explored.sync(explored, view.ground_under(map.area()), map.texels_per_unit);
            let (before, ground_from_picture) = (old_map.unwrap_or(map).area(), view.picture_from_ground.inverse());
            self.fade.assign(&[FadeRecord {
                before: Vec4::from(((map.corner - before.min) / before.size(), map.area().size() / before.size())),
                explored_axes: (ground_from_picture * glam::Mat2::from_diagonal(map.area().size() / unit))
                    .to_cols_array()
                    .into(),
                explored_corner: (ground_from_picture * map.corner - corner) / unit - 0.5,
                explored_size,
                step,
                sharpness: (unit * map.texels_per_unit).max(1.0),
                padding: [0; 2],
            }]);
            self.explored.words.upload(context, encoder);
            let before = self.faded[0].0.view(context, "fog", old_map.unwrap_or(map).size, format, 1);
            self.faded.swap(0, 1);
            let sight = self.sight.0.view(context, "sight", map.size, format, 1);
            self.fade.upload(context, encoder);
            let bound = [
                self.fade.buffer().into(),
                (&sight).into(),
                self.explored.words.buffer().into(),
                (&before).into(),
                Binding::Sampler(context.smooth_sampler.clone()),
            ];
            let (layout, defs): (_, &[_]) = (pipelines.layouts.fog[1].clone(), if is_soft { &["SOFT"] } else { &[] });
            let mut pass =
                Pass::onto(encoder, "fog fade", &self.faded[0].0.view(context, "fog", map.size, format, 1), false);
            pass.pipeline(pipelines.fixed(context, shaders::FOG_FADE, defs, format, |module, context| {
                Description {
                    label: "fog fade",
                    module,
                    groups: &[&layout],
                    targets: &[Some(format.into())],
                    depth_stencil: None,
                    samples: 1,
                }
                .build(context)
            }));
            pass.group(0, &self.faded[0].1.group(context, "fog fade", &layout, &bound));
            pass.draw("fog", 3);
            pass.end(&mut context.stats);
        }

        let record = record_of(context, atlas, scene, view, map);
        self.record.assign(&[record]);
        self.record.upload(context, encoder);
        [self.record.buffer().into(), (&self.faded[0].0.view(context, "fog", map.size, format, 1)).into()]
    }

    fn draw_sight(
        &mut self,
        context: &mut Context,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
        map: GroundMap,
        format: wgpu::TextureFormat,
    ) {
        self.wedges.upload(context, encoder);
        let layout = pipelines.layouts.fog[0].clone();
        let mut pass = Pass::onto(encoder, "sight", &self.sight.0.view(context, "sight", map.size, format, 1), false);
        pass.pipeline(pipelines.fixed(context, shaders::SIGHT, &[], format, |module, context| {
            let most = wgpu::BlendComponent {
                operation: wgpu::BlendOperation::Max,
                dst_factor: wgpu::BlendFactor::One,
                ..wgpu::BlendComponent::REPLACE
            };
            let targets = [Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState { color: most, alpha: most }),
                ..format.into()
            })];
            Description {
                label: "sight",
                module,
                groups: &[&layout],
                targets: &targets,
                depth_stencil: None,
                samples: 1,
            }
            .build(context)
        }));
        pass.group(0, &self.sight.1.group(context, "sight", &layout, &[self.wedges.buffer().into()]));
        pass.draw("sight", 3 * self.wedges.len() as u32);
        pass.end(&mut context.stats);
    }
}

fn record_of(context: &mut Context, atlas: &mut Atlas, scene: &Scene, view: &View, map: GroundMap) -> FogRecord {
    let fog = &scene.fog;
    let mut record = FogRecord {
        placing: map.placing(view),
        unexplored: fog.unexplored.to_shares(),
        dimming: fog.dimming.to_shares().truncate(),
        drain: fog.drain.max(0.0).min(1.0),
        probe: 1.5 / map.texels_per_unit.min(view.framing.zoom).max(0.25 * view.framing.zoom),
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

/// Two thin triangles for each edge, for the debug view. Those that stop no sight are fainter.
fn blocker_lines(scene: &Scene, area: Rect, texels_per_unit: f32, to_clip: &impl Fn(Vec2) -> Vec2) -> Vec<WedgeRecord> {
    let indices = [&scene.still_blockers().0, &scene.restless_blockers(|_| true)];
    let lines = indices.into_iter().flat_map(|index| index.edges_in(area)).flat_map(|(blocker, edge)| {
        let (aside, blockers) =
            ((edge.to - edge.from).normalize().perp() / texels_per_unit, if blocker.sight { 1.0 } else { 0.4 });
        [(edge.from, edge.to, aside), (edge.to, edge.from, -aside)].map(|(from, to, aside)| WedgeRecord {
            clip: [from - aside, from + aside, to + aside].map(to_clip),
            blockers,
            ..Zeroable::zeroed()
        })
    });
    lines.collect()
}
