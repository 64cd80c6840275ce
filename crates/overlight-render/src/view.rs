//! The numbers that take the world to pixels and to depth.

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, UVec2, Vec2, Vec3, vec2};
use overlight_scene::{Framing, Rect, Scene};

use crate::light::GroundMap;

/// `View` in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct ViewRecord {
    pub picture_from_ground: [f32; 4],
    pub ground_from_picture: [f32; 4],
    pub origin: Vec2,
    pub picture_origin: Vec2,
    pub origin_px: Vec2,
    pub size_px: Vec2,
    pub parallax_shift: Vec2,
    pub zoom: f32,
    pub snaps: u32,
    pub time: f32,
    pub farthest: f32,
    pub tile_px: Vec2,
    pub steps_per_unit: f32,
    pub scale_factor: f32,
    pub padding: [u32; 2],
}

/// Depth counts in steps; these are as in `view.wgsl`.
const STEPS_IN_RANGE: f32 = (1 << 22) as f32;
const STEPS_IN_QUANTUM: f32 = 16.0;

/// What one frame shows: all of a framing, or one tile of a picture that is too large for a texture.
#[derive(Clone, Copy)]
pub struct View {
    pub size: UVec2,
    /// The part of picture space that shows.
    pub visible: Rect,
    pub framing: Framing,
    pub picture_from_ground: Mat2,
    pub record: ViewRecord,
    /// How far outside `visible` art matters to the light.
    pub light_reach: f32,
}

impl View {
    pub fn new(scene: &Scene, framing: Framing, [tile_corner, size]: [UVec2; 2], scale_factor: f32) -> Self {
        let corner_px = framing.corner_px + tile_corner.as_dvec2();
        let visible = Framing { size, corner_px, ..framing }.visible();
        let picture_from_ground = framing.projection.picture_from_ground();
        let middle = framing.visible().center();

        // Positions are taken relative to a round point near the camera, which keeps them exact far from zero.
        let origin = (framing.projection.unproject(middle).truncate() / 64.0).round() * 64.0;
        let picture_origin = picture_from_ground * origin;
        let depth_range = ((2.0 * framing.size.y as f32).max(2048.0) / framing.zoom).log2().ceil().exp2();
        let notch = depth_range / 64.0;
        let top = framing.visible().min.y - picture_origin.y;

        let record = ViewRecord {
            picture_from_ground: picture_from_ground.to_cols_array(),
            ground_from_picture: picture_from_ground.inverse().to_cols_array(),
            origin,
            picture_origin,
            origin_px: (picture_origin.as_dvec2() * f64::from(framing.zoom) - corner_px).as_vec2(),
            size_px: size.as_vec2(),
            parallax_shift: if framing.parallax { middle - scene.level().parallax_origin } else { Vec2::ZERO },
            zoom: framing.zoom,
            snaps: framing.snaps.into(),
            time: (scene.time() % 3600.0) as f32,
            farthest: ((top / notch).floor() - 8.0) * notch,
            steps_per_unit: STEPS_IN_RANGE / depth_range,
            tile_px: tile_corner.as_vec2(),
            scale_factor,
            padding: [0; 2],
        };
        Self { size, visible, framing, picture_from_ground, record, light_reach: 0.0 }
    }

    /// For drawing the same art into a map.
    pub fn record_for(&self, map: &GroundMap) -> ViewRecord {
        let origin_px = map.texel_at(self.record.picture_origin);
        ViewRecord { origin_px, size_px: map.size.as_vec2(), zoom: map.texels_per_unit, snaps: 0, ..self.record }
    }

    /// The bounds in the world of the ground that shows in an area of picture space.
    pub fn ground_under(&self, area: Rect) -> Rect {
        area.transformed(glam::Affine2::from_mat2(self.picture_from_ground.inverse()))
    }

    /// Whether the camera's numbers make a picture at all.
    pub fn is_sound(&self) -> bool {
        !self.visible.is_empty() && self.visible.size().is_finite() && self.record.origin_px.is_finite()
    }

    #[inline]
    pub fn project(&self, world: Vec3) -> Vec2 {
        self.picture_from_ground * world.truncate() - vec2(0.0, world.z)
    }

    /// How near something is that stands `ahead` of a world point, in the units within which order is a tie.
    #[inline]
    pub fn quantum(&self, world: Vec3, ahead: f32) -> i32 {
        let nearness = (self.picture_from_ground * (world.truncate() - self.record.origin)).y + ahead;
        // Casting rounds towards zero, and is much faster than `floor` where that is a library call.
        let quanta = nearness * (self.record.steps_per_unit / STEPS_IN_QUANTUM);
        let whole = quanta as i32;
        whole.saturating_sub(i32::from(whole as f32 > quanta))
    }

    /// The area whose art is kept ready, so that a moving camera needs new lists only now and then.
    pub fn surroundings(&self, visible: Rect) -> Rect {
        visible.grown(self.light_reach + 64.0 / self.framing.zoom)
    }

    /// Whether art that was gathered for `area` still serves to show `visible`, with little to spare.
    pub fn is_served_by(&self, area: Rect, visible: Rect) -> bool {
        area.encloses(visible.grown(self.light_reach))
            && area.size().cmple(self.surroundings(visible).size() * 1.25).all()
    }

    /// The corner and size of the pixels that hold an area of picture space, if any do.
    pub fn pixels_of(&self, area: Rect) -> Option<[UVec2; 2]> {
        let [min, max] = [area.min, area.max].map(|corner| (corner - self.visible.min) * self.framing.zoom);
        let (min, max) = ((min - 2.0).as_uvec2(), (max + 3.0).as_uvec2().min(self.size));
        min.cmplt(max).all().then(|| [min, max - min])
    }
}
