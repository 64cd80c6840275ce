//! The numbers that take the world to pixels and to depth.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, IVec2, Mat2, Mat4, UVec2, Vec2, Vec3, Vec4, vec2};
use overlight_scene::{Bounds, Framing, Rect, Scene, rounding};

use crate::{
    frustum::{self, Frustum},
    light::GroundMap,
};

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
    pub nearness: Vec2,
    pub clip_from_world: Mat4,
    pub eye: Vec4,
    pub right: Vec3,
    pub focus_height: f32,
    pub up: Vec3,
    pub card_lean: f32,
    pub back: Vec3,
    pub pick_corner: u32,
    pub pixel: f32,
    pub paling: f32,
    pub padding: [u32; 2],
}

/// Depth counts in steps; these are as in `view.wgsl`.
pub const STEPS: f32 = (1 << 23) as f32;
const STEPS_IN_RANGE: f32 = (1 << 22) as f32;
const STEPS_IN_QUANTUM: f32 = 16.0;

/// What one frame shows: all of a framing, or one tile of a picture that is too large for a texture.
#[derive(Clone, Copy)]
pub struct View {
    pub size: UVec2,
    /// The part of picture space that shows. Under a 3D camera it holds all that may.
    pub visible: Rect,
    pub framing: Framing,
    pub picture_from_ground: Mat2,
    pub record: ViewRecord,
    /// How far outside `visible` art matters to the light.
    pub light_reach: f32,
    /// How much further art is kept ready for a camera that moves.
    pub spare_px: f32,
    /// The heights between which models may show.
    pub heights: [f32; 2],
    /// Under a 3D camera, a square of the ground under all that shows.
    pub ground: Option<Rect>,
    /// Whether it has models or a 3D camera, so that flat art needs a true depth too.
    pub is_deep: bool,
    /// Whether each texel of the world has one light, and takes several whole pixels.
    pub enlarges_texels: bool,
}

impl View {
    pub fn new(scene: &Scene, framing: Framing, (tile_corner, size): (IVec2, UVec2), scale_factor: f32) -> Self {
        let corner_px = framing.corner_px + tile_corner.as_dvec2();
        let visible = Framing { size, corner_px, ..framing }.visible();
        let picture_from_ground = framing.projection.picture_from_ground();
        let viewpoint = framing.viewpoint;
        let middle = match viewpoint.orbits {
            true => picture_from_ground * viewpoint.focus.truncate(),
            false => framing.visible().center(),
        };

        // Positions are taken relative to a round point near the camera, which keeps them exact far from zero.
        let origin = (framing.projection.unproject(middle).truncate() / 64.0).round() * 64.0;
        let picture_origin = picture_from_ground * origin;
        let depth_range = ((2.0 * framing.size.y as f32).max(2048.0) / framing.zoom).log2().ceil().exp2();
        let notch = depth_range / 64.0;
        let (nearness, origin_px, top) = match viewpoint.orbits {
            true => {
                (viewpoint.front, -corner_px, viewpoint.front.dot(viewpoint.focus.truncate() - origin) - 4.0 * notch)
            }
            false => (
                picture_from_ground.row(1),
                picture_origin.as_dvec2() * f64::from(framing.zoom) - corner_px,
                framing.visible().min.y - picture_origin.y,
            ),
        };

        let mut record = ViewRecord {
            picture_from_ground: picture_from_ground.to_cols_array(),
            ground_from_picture: picture_from_ground.inverse().to_cols_array(),
            origin,
            picture_origin,
            origin_px: origin_px.as_vec2(),
            size_px: size.as_vec2(),
            parallax_shift: if framing.parallax { middle - scene.level().parallax_origin } else { Vec2::ZERO },
            zoom: framing.zoom,
            snaps: framing.snaps.into(),
            time: (scene.time() % 3600.0) as f32,
            farthest: ((top / notch).floor() - 8.0) * notch,
            steps_per_unit: STEPS_IN_RANGE / depth_range,
            tile_px: tile_corner.as_vec2(),
            scale_factor,
            nearness,
            clip_from_world: Mat4::IDENTITY,
            eye: viewpoint.eye.map_or(viewpoint.back.extend(0.0), |eye| (eye - origin.extend(0.0)).extend(1.0)),
            right: viewpoint.right,
            focus_height: viewpoint.focus.z,
            up: viewpoint.up,
            card_lean: viewpoint.card_lean(),
            back: viewpoint.back,
            pick_corner: 0,
            pixel: framing.zoom.recip(),
            paling: 0.0,
            padding: [0; 2],
        };
        record.clip_from_world = frustum::clip_from_world(&framing, &record);
        let is_on_pixels =
            [Vec2::splat(framing.zoom), record.origin_px, picture_origin].iter().all(|pair| pair.fract() == Vec2::ZERO);
        let is_deep = viewpoint.orbits || !scene.models().is_empty();
        Self {
            size,
            visible,
            framing,
            picture_from_ground,
            record,
            light_reach: 0.0,
            spare_px: 64.0,
            heights: [0.0; 2],
            ground: None,
            is_deep,
            enlarges_texels: scene.lighting.snaps_to_texels && framing.snaps && framing.zoom > 1.0 && is_on_pixels,
        }
    }

    /// The same in fewer pixels, if the scene's quality asks for that. A picture that is drawn in tiles is never smaller.
    pub fn shrunk(&self, scene: &Scene) -> Option<Self> {
        let (whole, wanted) = (self.framing, scene.quality.render_scale.clamp(0.1, 1.0));
        let scale = if whole.snaps { (whole.zoom * wanted).round().max(1.0) / whole.zoom } else { wanted };
        if scale >= 1.0 || scale.is_nan() || self.size != whole.size {
            return None;
        }
        let (size, corner_px) =
            ((whole.size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE), whole.corner_px * f64::from(scale));
        let (zoom, corner_px) = if whole.snaps {
            ((whole.zoom * scale).round(), corner_px.round())
        } else {
            (whole.zoom * scale, corner_px)
        };
        Some(Self::new(
            scene,
            Framing { size, zoom, corner_px, ..whole },
            (IVec2::ZERO, size),
            self.record.scale_factor * scale,
        ))
    }

    /// With room for the models in a box. The heights move in steps, so that the maps hold still.
    pub fn holding(mut self, models: Bounds) -> Self {
        let (viewpoint, step) = (self.framing.viewpoint, (128.0 / self.framing.zoom).log2().round().exp2());
        let [low, high] = match viewpoint.orbits {
            true => [viewpoint.focus.z.min(0.0), viewpoint.focus.z + 2.0 * step],
            false => [0.0; 2],
        };
        let most = 32.0 * step;
        let [low, high] =
            [low.min(models.min.z).max(viewpoint.focus.z - most), high.max(models.max.z).min(viewpoint.focus.z + most)];
        self.heights = [(low / step).floor() * step, (high / step).ceil() * step];
        if viewpoint.orbits {
            let ground = *self.ground.insert(frustum::ground_in_view(&self.framing, self.heights));
            let [low, high] = self.heights.map(|z| self.picture_of(ground).moved(vec2(0.0, -z)));
            self.visible = low.union(high);
        }
        self
    }

    /// Under a 2D camera, the part of picture space whose ground is under all that shows in an area. `tallest` is the
    /// height of the tallest art near the view.
    pub fn picture_under(&self, area: Rect, tallest: f32) -> Rect {
        let (step, tallest) = (64.0 / self.framing.zoom, tallest.max(self.heights[1]).min(4096.0 / self.framing.zoom));
        Rect {
            min: area.min + Vec2::Y * self.heights[0],
            max: area.max + Vec2::Y * ((tallest / step).floor() + 1.0) * step,
        }
    }

    /// The same under any camera. A 3D one has only the whole view to go by.
    pub fn area_of_ground(&self, area: Rect, tallest: f32) -> Rect {
        self.ground.map_or_else(|| self.picture_under(area, tallest), |ground| self.picture_of(ground))
    }

    pub fn orbits(&self) -> bool {
        self.framing.viewpoint.orbits
    }

    pub fn frustum(&self) -> Frustum {
        Frustum::of(&self.record, self.size)
    }

    /// That of the whole framing, which all its tiles share.
    pub fn whole_frustum(&self) -> Frustum {
        let record = ViewRecord {
            origin_px: self.record.origin_px + self.record.tile_px,
            size_px: self.framing.size.as_vec2(),
            ..self.record
        };
        Frustum::of(
            &ViewRecord { clip_from_world: frustum::clip_from_world(&self.framing, &record), ..record },
            self.framing.size,
        )
    }

    /// Where in this part of the picture a world point shows.
    pub fn pixel_of(&self, world: Vec3) -> Vec2 {
        self.framing.to_screen(world) - self.record.tile_px
    }

    /// The bounds in picture space of an area of the ground.
    pub fn picture_of(&self, ground: Rect) -> Rect {
        ground.transformed(Affine2::from_mat2(self.picture_from_ground))
    }

    /// For drawing the same art into a map.
    pub fn record_for(&self, map: &GroundMap) -> ViewRecord {
        let origin_px = map.texel_at(self.record.picture_origin);
        let (zoom, pixel) = (map.texels_per_unit, map.texels_per_unit.recip());
        ViewRecord { origin_px, size_px: map.size.as_vec2(), zoom, pixel, snaps: 0, ..self.record }
    }

    /// For drawing the same at one pixel a texel, if it [enlarges](Self::enlarges_texels) them.
    pub fn record_of_texels(&self) -> ViewRecord {
        let ViewRecord { zoom, origin_px, size_px, .. } = self.record;
        let (origin_px, size_px) = ((origin_px / zoom).ceil(), (size_px / zoom).ceil() + 1.0);
        let record = ViewRecord { origin_px, size_px, zoom: 1.0, ..self.record };
        let clip_from_world = frustum::clip_from_world(&Framing { zoom: 1.0, ..self.framing }, &record);
        ViewRecord { clip_from_world, ..record }
    }

    /// From a pixel to its place in that picture: an offset and a scale.
    pub fn texels_from_pixels(&self) -> Vec3 {
        (self.record_of_texels().origin_px - self.record.origin_px * self.record.pixel).extend(self.record.pixel)
    }

    /// The bounds in the world of the ground that shows in an area of picture space.
    pub fn ground_under(&self, area: Rect) -> Rect {
        area.transformed(Affine2::from_mat2(self.picture_from_ground.inverse()))
    }

    /// Whether the camera's numbers make a picture at all.
    pub fn is_sound(&self) -> bool {
        !self.visible.is_empty() && self.visible.size().is_finite() && self.record.clip_from_world.is_finite()
    }

    #[inline]
    pub fn project(&self, world: Vec3) -> Vec2 {
        self.picture_from_ground * world.truncate() - vec2(0.0, world.z)
    }

    /// How near something is that stands `ahead` of a world point, in the units within which order is a tie.
    #[inline]
    pub fn quantum(&self, world: Vec3, ahead: f32) -> i32 {
        let nearness = self.record.nearness.dot(world.truncate() - self.record.origin) + ahead;
        rounding::floor(nearness * (self.record.steps_per_unit / STEPS_IN_QUANTUM))
    }

    pub fn quantum_units(&self) -> f32 {
        STEPS_IN_QUANTUM / self.record.steps_per_unit
    }

    /// The area whose art is kept ready, so that a moving camera needs new lists only now and then.
    pub fn surroundings(&self, visible: Rect) -> Rect {
        visible.grown(self.light_reach + self.spare_px / self.framing.zoom)
    }

    /// Whether art that was gathered for `area` still serves to show `visible`, with little to spare.
    pub fn is_served_by(&self, area: Rect, visible: Rect) -> bool {
        area.encloses(visible.grown(self.light_reach))
            && area.size().cmple(self.surroundings(visible).size() * 1.25).all()
    }

    /// The corner and size of the pixels that hold an area of picture space, if any do.
    pub fn pixels_of(&self, area: Rect) -> Option<[UVec2; 2]> {
        let [min, max] = [area.min, area.max].map(|corner| (corner - self.visible.min) * self.framing.zoom);
        self.whole_pixels(Rect { min, max })
    }

    /// The corner and size of the pixels of the view around some, if there are any.
    pub fn whole_pixels(&self, pixels: Rect) -> Option<[UVec2; 2]> {
        let (min, max) = ((pixels.min - 2.0).as_uvec2(), (pixels.max + 3.0).as_uvec2().min(self.size));
        min.cmplt(max).all().then(|| [min, max - min])
    }
}
