//! Moves the fog's map, a step at a time, towards what is in sight and what is explored.

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, UVec2, Vec2, Vec4};
use overlight_scene::fog::Explored;

use super::explored::ExploredBits;
use crate::{
    gpu::{Attachment, Binding, Bindings, Context, GpuArray, Pass},
    light::GroundMap,
    pipelines::Recorder,
    shaders,
    view::View,
};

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

pub struct Fader {
    record: GpuArray<FadeRecord>,
    explored: ExploredBits,
    /// The two take turns, and the first is the latest.
    pub faded: [(Attachment, Bindings); 2],
    /// For soft edges: what they are blurred from.
    sharp: Option<(Attachment, Bindings)>,
    /// Where the latest lies.
    map: Option<GroundMap>,
}

impl Fader {
    pub fn new(context: &mut Context) -> Self {
        let record = GpuArray::new(context, "fog fade", wgpu::BufferUsages::UNIFORM);
        Self { record, explored: ExploredBits::new(context), faded: Default::default(), sharp: None, map: None }
    }

    /// `step` is a share of a whole fade.
    pub fn step(
        &mut self,
        Recorder { context, pipelines, encoder }: &mut Recorder<'_>,
        (view, map, format): (&View, GroundMap, wgpu::TextureFormat),
        (sight, explored): (&wgpu::TextureView, Option<&Explored>),
        (step, is_soft): (f32, bool),
    ) {
        let (corner, unit, explored_size) =
            self.explored.sync(explored, view.ground_under(map.area()), map.texels_per_unit);
        let (old_map, ground_from_picture) = (self.map.replace(map).unwrap_or(map), view.picture_from_ground.inverse());

        self.record.assign(&[FadeRecord {
            before: map.within(old_map),
            explored_axes: (ground_from_picture * Mat2::from_diagonal(map.area().size() / unit)).to_cols_array().into(),
            explored_corner: (ground_from_picture * map.corner - corner) / unit - 0.5,
            explored_size,
            step,
            sharpness: (unit * map.texels_per_unit).max(1.0),
            padding: [0; 2],
        }]);
        self.record.upload(context, encoder);
        self.explored.words.upload(context, encoder);
        let before = self.faded[0].0.view(context, "fog", old_map.size, format, 1);
        let mut draw = |defs, from: &wgpu::TextureView, (to, bindings): &mut (Attachment, Bindings)| {
            let bound = [
                self.record.buffer().into(),
                from.into(),
                self.explored.words.buffer().into(),
                (&before).into(),
                Binding::Sampler(context.smooth_sampler.clone()),
            ];
            let (layout, texture) = (pipelines.layouts.fog[1].clone(), to.view(context, "fog", map.size, format, 1));
            // Every texel is written, so a clear would be wasted.
            let mut pass = Pass::onto(context, encoder, "fog fade", &texture, true);
            pass.pipeline(pipelines.flat(context, (shaders::FOG_FADE, defs), &[&layout], (format, None)));
            pass.group(0, &bindings.group(context, "fog fade", &layout, &bound));
            pass.draw("fog", 3);
            pass.end(&mut context.stats);
            texture
        };
        self.faded.swap(0, 1);
        self.sharp = is_soft.then(|| self.sharp.take().unwrap_or_default());
        match self.sharp.as_mut().map(|sharp| draw(&["AT_ONCE"], sight, sharp)) {
            Some(sharp) => draw(&["SOFT"], &sharp, &mut self.faded[0]),
            None => draw(&[], sight, &mut self.faded[0]),
        };
    }
}
