//! The sun's shadow map: for each point of the ground, the height of the highest caster on the ray that lands there.

use glam::{Vec2, Vec3, Vec4};
use overlight_scene::{
    Rect, Sun,
    blocker::{Edge, Placement},
};

use super::{GroundMap, grid::Blockers};
use crate::{
    gpu::{self, Attachment, Bindings, Context, GpuArray, Pass, Slot},
    pipelines::{Description, Pipelines},
    shaders,
    view::View,
};

pub const SUN_MAP_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// However low the sun, no shadow is more than this many times as long as its caster is tall.
const LONGEST_SHADOW: f32 = 4.0;

/// How far along the ground a shadow runs for each unit of height, in the world.
pub fn slant(sun: &Sun) -> Vec2 {
    Vec2::from_angle(sun.direction) * sun.elevation.tan().recip().clamp(-LONGEST_SHADOW, LONGEST_SHADOW)
}

/// Higher art still casts, but its shadow may come into view late, and it may miss shadows near the view's edge.
fn tallest(view: &View) -> f32 {
    (768.0 / view.framing.zoom).min(192.0)
}

/// How far outside the view casters are looked for, in picture space.
pub fn reach(sun: &Sun, view: &View) -> f32 {
    ((view.picture_from_ground * slant(sun)).length().min(2.0) * 4.0).ceil() / 4.0 * tallest(view)
}

pub fn map_for(context: &Context, sun: &Sun, view: &View, seen: Rect) -> GroundMap {
    let ([low, high], run) = (view.heights, view.picture_from_ground * slant(sun));
    let (under, run, high, fineness) = match view.ground {
        Some(ground) => (view.picture_of(ground), run, high, view.framing.zoom.log2().round()),
        None => (seen, run + Vec2::Y, high.max(tallest(view)), view.framing.zoom.log2().floor()),
    };
    let area = under.moved(run * low).union(under.moved(run * high));
    GroundMap::over(area, fineness.exp2(), 1, context.limits.max_texture_dimension_2d.min(4096))
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(device, "sun blockers", &[(wgpu::ShaderStages::VERTEX, Slot::Storage)])
}

pub struct SunMap {
    pub texture: Attachment,
    /// The corners of the blockers' triangles, in the map's clip space, with their heights.
    corners: GpuArray<Vec4>,
    bindings: Bindings,
    inputs: Option<(GroundMap, Vec2)>,
}

impl SunMap {
    pub fn new(context: &mut Context) -> Self {
        Self {
            texture: Attachment::default(),
            corners: GpuArray::storage(context, "sun blockers"),
            bindings: Bindings::default(),
            inputs: None,
        }
    }

    /// As for point lights, a solid casts from the sides where light leaves it, and from its underside if raised.
    pub fn sync(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        map: GroundMap,
        slant: Vec2,
        blockers: &Blockers<'_>,
    ) {
        if self.inputs.replace((map, slant)) == Some((map, slant)) && blockers.changed.is_empty() {
            return;
        }
        let landing = view.ground_under(map.area());
        let mut corners = Vec::new();
        let casts = |blocker: &Placement| blocker.light && blocker.top.is_finite();
        // The ground from which what is between two heights casts into the map.
        let source_of = |[low, high]: [f32; 2]| landing.moved(-slant * low).union(landing.moved(-slant * high));
        for index in blockers.indices {
            let Some(sources) = index.highest_top().map(|top| source_of([0.0, top])) else { continue };
            for blocker in index.solids_in(sources).filter(|blocker| casts(blocker) && blocker.base > 0.0) {
                let source = source_of([blocker.base; 2]);
                let near = blocker.lid().iter().filter(|&&corners| Rect::around(corners).overlaps(source));
                corners.extend(near.flatten().map(|corner| corner.extend(blocker.base)));
            }
            for (blocker, Edge { from, to }) in index.edges_in(sources).filter(|(blocker, _)| casts(blocker)) {
                if !blocker.closed || (to - from).perp_dot(slant) < 0.0 {
                    let (base, top) = (blocker.base.max(0.0), blocker.top);
                    let quad = [from.extend(base), to.extend(base), from.extend(top), to.extend(top)];
                    corners.extend([0, 1, 2, 2, 1, 3].map(|corner| quad[corner]));
                }
            }
        }
        let in_map = |corner: Vec3| {
            map.clip_at(view.picture_from_ground * (corner.truncate() + slant * corner.z)).extend(corner.z).extend(1.0)
        };
        self.corners
            .assign(&corners.into_iter().map(in_map).take(GpuArray::<Vec4>::most(context) / 3 * 3).collect::<Vec<_>>());
        self.corners.upload(context, encoder);
    }

    pub fn draw_blockers(&mut self, context: &mut Context, pipelines: &mut Pipelines, pass: &mut Pass) {
        if self.corners.is_empty() {
            return;
        }
        let layout = pipelines.layouts.sun_blockers.clone();
        pass.pipeline(pipelines.fixed(context, shaders::SUN_BLOCKERS, &[], SUN_MAP_FORMAT, |module, device| {
            let depth_stencil = Some(gpu::nearest_wins(SUN_MAP_FORMAT, true));
            Description { label: "sun blockers", module, groups: &[&layout], targets: &[], depth_stencil, samples: 1 }
                .build(device)
        }));
        pass.group(0, &self.bindings.group(context, "sun blockers", &layout, &[self.corners.buffer().into()]));
        pass.draw("sun blockers", self.corners.len() as u32);
    }
}
