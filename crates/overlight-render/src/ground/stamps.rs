//! Lines with round ends, drawn into a map over the ground.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Vec2, Vec4};
use overlight_scene::Rect;

use crate::{
    gpu::{self, Bindings, Context, GpuArray, Pass, Slot},
    light::GroundMap,
    pipelines::Recorder,
    shaders,
};

/// `Stamp` in `stamp.wgsl`, which says what the values of each kind are.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StampRecord {
    pub axes: [f32; 4],
    pub start: Vec2,
    pub along: Vec2,
    pub values: Vec4,
    pub ages: [f32; 2],
    pub radius: f32,
    pub is_blast: u32,
}

impl StampRecord {
    /// None if it misses the map.
    #[inline]
    pub fn on(
        map: &GroundMap,
        picture_from_own: Mat2,
        [from, to]: [Vec2; 2],
        radius: f32,
        values: Vec4,
    ) -> Option<Self> {
        let (ends, reach) =
            ([picture_from_own * from, picture_from_own * to], picture_from_own.abs() * Vec2::splat(radius));
        let scale = Vec2::new(2.0, -2.0) / map.area().size();
        let meets = Rect::around(ends).grown(reach.max_element()).overlaps(map.area());
        (meets && radius > 0.0 && (from + to).is_finite() && values.is_finite()).then(|| Self {
            axes: (Mat2::from_diagonal(scale) * picture_from_own).to_cols_array(),
            start: map.clip_at(ends[0]),
            along: to - from,
            values,
            radius,
            ..Zeroable::zeroed()
        })
    }
}

#[derive(Clone, Copy)]
pub enum StampKind {
    Push,
    Rings,
    Forces,
    Supply,
    Walls,
    /// Walls, with their normals and their tops.
    Faces,
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(
        device,
        "stamps",
        &[Slot::Storage, Slot::Texture(Slot::COLOR)].map(|slot| (wgpu::ShaderStages::VERTEX, slot)),
    )
}

pub struct Stamps {
    records: GpuArray<StampRecord>,
    bindings: Bindings,
}

impl Stamps {
    pub fn new(context: &mut Context) -> Self {
        Self { records: GpuArray::storage(context, "stamps"), bindings: Bindings::default() }
    }

    pub fn clear(&mut self) {
        self.records.resize(0);
    }

    /// Returns where they went. Those that the device has no room for are left out.
    pub fn extend(&mut self, context: &Context, stamps: impl IntoIterator<Item = StampRecord>) -> Range<u32> {
        let room = GpuArray::<StampRecord>::most(context) - self.records.len();
        self.records.append(stamps.into_iter().take(room))
    }

    /// Into a map that is cleared first. `water` is the water's map, or what stands in for it.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder<'_>,
        (kind, stamps): (StampKind, Range<u32>),
        onto: &wgpu::TextureView,
        water: &wgpu::TextureView,
    ) {
        let Recorder { context, pipelines, encoder } = recorder;
        let (defs, blend): (&[_], _) = match kind {
            StampKind::Push => (&["PUSH"], gpu::GREATEST_WINS),
            StampKind::Rings => (&["RINGS"], wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            StampKind::Forces => (&["FORCES"], wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            StampKind::Supply => (&[], gpu::GREATEST_WINS),
            StampKind::Walls => (&["WALLS"], gpu::GREATEST_WINS),
            StampKind::Faces => (&["FACES"], wgpu::BlendState::REPLACE),
        };
        self.records.upload(context, encoder);
        let (layout, mut pass) =
            (pipelines.layouts.stamps.clone(), Pass::onto(context, encoder, "stamps", onto, false));
        pass.pipeline(pipelines.flat(
            context,
            (shaders::STAMP, defs),
            &[&layout],
            (onto.texture().format(), Some(blend)),
        ));
        pass.group(0, &self.bindings.group(context, "stamps", &layout, &[self.records.buffer().into(), water.into()]));
        pass.draw_range("stamps", 6 * stamps.start..6 * stamps.end);
        pass.end(&mut context.stats);
    }
}
