//! Draws what the eyes see into a map over the ground.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use overlight_scene::{Rect, Scene, blocker::Watch, fog::Field};

use crate::{
    gpu::{self, Attachment, Bindings, Context, GpuArray, Pass},
    light::GroundMap,
    pipelines::Recorder,
    shaders,
    view::View,
};

/// `Wedge` in `sight.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WedgeRecord {
    pub clip: [Vec2; 3],
    pub from_eye: [Vec2; 2],
    pub blockers: f32,
    pub padding: u32,
}

pub struct SightMap {
    wedges: GpuArray<WedgeRecord>,
    pub texture: Attachment,
    bindings: Bindings,
}

impl SightMap {
    pub fn new(context: &mut Context) -> Self {
        Self {
            wedges: GpuArray::storage(context, "sight"),
            texture: Attachment::default(),
            bindings: Bindings::default(),
        }
    }

    /// With `blockers_of`, that scene's blockers are drawn too.
    pub fn draw(
        &mut self,
        Recorder { context, pipelines, encoder }: &mut Recorder<'_>,
        (view, map, format): (&View, GroundMap, wgpu::TextureFormat),
        fields: &[&Field],
        blockers_of: Option<&Scene>,
    ) {
        let to_clip = |ground: Vec2| map.clip_at(view.picture_from_ground * ground);
        let mut wedges: Vec<_> = fields.iter().flat_map(|field| wedges_of(field, &to_clip)).collect();
        if let Some(scene) = blockers_of {
            wedges.extend(blocker_lines(scene, view.ground_under(map.area()), map.texels_per_unit, &to_clip));
        }
        wedges.truncate(GpuArray::<WedgeRecord>::most(context));
        self.wedges.exchange(&mut wedges);
        self.wedges.upload(context, encoder);

        let layout = pipelines.layouts.fog[0].clone();
        let texture = self.texture.view(context, "sight", map.size, format, 1);
        let mut pass = Pass::onto(context, encoder, "sight", &texture, false);
        pass.pipeline(pipelines.flat(context, (shaders::SIGHT, &[]), &[&layout], (format, Some(gpu::GREATEST_WINS))));
        pass.group(0, &self.bindings.group(context, "sight", &layout, &[self.wedges.buffer().into()]));
        pass.draw("sight", 3 * self.wedges.len() as u32);
        pass.end(&mut context.stats);
    }
}

fn wedges_of<'a>(field: &'a Field, to_clip: &'a impl Fn(Vec2) -> Vec2) -> impl Iterator<Item = WedgeRecord> + 'a {
    field.outline().map(move |ends| WedgeRecord {
        clip: [Vec2::ZERO, ends[0], ends[1]].map(|corner| to_clip(field.center + corner)),
        from_eye: ends.map(|end| end / field.radius),
        ..Zeroable::zeroed()
    })
}

/// Two thin triangles for each edge, for the debug view. Those that stop no sight are fainter.
fn blocker_lines(scene: &Scene, area: Rect, texels_per_unit: f32, to_clip: &impl Fn(Vec2) -> Vec2) -> Vec<WedgeRecord> {
    let mut watch = Watch::default();
    watch.look(scene, |_| true);
    let lines = watch.indices(scene).into_iter().flat_map(|index| index.edges_in(area)).flat_map(|(blocker, edge)| {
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
