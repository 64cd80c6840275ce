//! The map of the walls that particles bounce off.

use std::ops::Range;

use glam::Vec4;
use overlight_scene::{Rect, Scene, fog::Walls};

use crate::{
    gpu::{Attachment, Context},
    ground::{StampKind, StampRecord, Stamps},
    light::GroundMap,
    pipelines::Recorder,
    view::View,
};

const TEXELS_PER_METRE: f32 = 16.0;

/// Half of a wall's thickness. A particle looks for one twice within that.
pub const HALF_WALL_TEXELS: f32 = 1.5;

pub struct WallMap {
    walls: Walls,
    stamps: Stamps,
    texture: Attachment,
    /// Where it lies, and the height at which its walls are cut.
    drawn: Option<(GroundMap, f32)>,
    due: Option<Range<u32>>,
}

impl WallMap {
    pub fn new(context: &mut Context) -> Self {
        Self {
            walls: Walls::default(),
            stamps: Stamps::new(context),
            texture: Attachment::default(),
            drawn: None,
            due: None,
        }
    }

    /// `reach` is the part of the world where particles may be, and `floor` the height of the ground there.
    pub fn sync(
        &mut self,
        context: &mut Context,
        scene: &Scene,
        view: &View,
        reach: Rect,
        floor: f32,
    ) -> (GroundMap, wgpu::TextureView) {
        let metre = scene.sound_metre();
        let area =
            view.area_of_ground(view.framing.visible(), 0.0).grown(8.0 * metre).intersection(view.picture_of(reach));
        let area = if area.is_empty() { Rect::default().grown(1.0) } else { area };
        let (wanted, z) = (GroundMap::over(area, TEXELS_PER_METRE / metre, 128, 1024), floor + 0.25 * metre);
        let serves = |map: &GroundMap| map.texels_per_unit == wanted.texels_per_unit && map.area().encloses(area);
        let map = self.drawn.map(|old| old.0).filter(serves).unwrap_or(wanted);
        let near = view.ground_under(map.area());
        if self.walls.sync(scene).iter().any(|changed| changed.overlaps(near))
            | (self.drawn.replace((map, z)) != Some((map, z)))
        {
            let radius = HALF_WALL_TEXELS / map.texels_per_unit * view.picture_from_ground.inverse().y_axis.length();
            let lines = self.walls.edges_in(scene, near, z).into_iter().filter_map(|(edge, top)| {
                StampRecord::on(&map, view.picture_from_ground, [edge.from, edge.to], radius, Vec4::splat(top.min(6e4)))
            });
            self.stamps.clear();
            self.due = Some(self.stamps.extend(context, lines));
        }
        (map, self.view(context, map))
    }

    fn view(&mut self, context: &mut Context, map: GroundMap) -> wgpu::TextureView {
        self.texture.view(context, "particles' walls", map.size, wgpu::TextureFormat::Rgba16Float, 1)
    }

    pub fn draw(&mut self, recorder: &mut Recorder<'_>) {
        if let Some((lines, (map, _))) = self.due.take().zip(self.drawn) {
            let (texture, blank) = (self.view(recorder.context, map), recorder.context.blank_texture());
            self.stamps.draw(recorder, (StampKind::Faces, lines), &texture, &blank);
        }
    }
}
