//! The geometry of a view in three dimensions.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2};
use overlight_scene::{Bounds, Framing, Rect, Viewpoint};

use crate::view::{STEPS, ViewRecord};

/// As in `view.wgsl`. Under a 2D camera models lie just under flat art of the same height.
const STANDING_ZONE: f32 = (1 << 21) as f32;
const MODEL_SINK_STEPS: f32 = 1024.0 + 32.0;
/// Under a 3D camera, how much depth a pixel's width makes at the focus.
const STEPS_PER_PIXEL: f32 = 256.0;
/// In distances of the eye.
const FARTHEST: f32 = 8.0;

/// From the world, relative to the record's origin, to clip space.
pub fn clip_from_world(framing: &Framing, record: &ViewRecord) -> Mat4 {
    let Viewpoint { focus, right, up, back, eye, orbits, .. } = framing.viewpoint;
    let (zoom, [a, b, c, d]) = (framing.zoom, record.picture_from_ground);
    let along = |axis: Vec3| axis.extend(-axis.dot(focus - record.origin.extend(0.0)));
    // The pixel's x and y, and depth, each times w.
    let [x, y, depth, w] = match eye.map(|eye| eye.distance(focus)) {
        _ if !orbits => {
            let steps = Vec4::new(b, d, 0.0, -record.farthest) * record.steps_per_unit;
            let depth = (steps + Vec4::W * (STANDING_ZONE - MODEL_SINK_STEPS)) / STEPS;
            [Vec4::new(a, c, 0.0, 0.0) * zoom, Vec4::new(b, d, -1.0, 0.0) * zoom, depth, Vec4::W]
        }
        None => [
            along(right) * zoom,
            along(-up) * zoom,
            along(back) * zoom * STEPS_PER_PIXEL / STEPS + Vec4::W / 2.0,
            Vec4::W,
        ],
        Some(distance) => {
            let (w, nearest) =
                (Vec4::W - along(back) / distance, (distance * zoom * STEPS_PER_PIXEL / STEPS).min(0.25));
            [along(right) * zoom, along(-up) * zoom, (Vec4::W * FARTHEST - w) * nearest / (FARTHEST - nearest), w]
        }
    };
    let (scale, middle) = (2.0 / record.size_px, record.origin_px - record.size_px / 2.0);
    Mat4::from_cols((x + w * middle.x) * scale.x, (y + w * middle.y) * -scale.y, depth, w).transpose()
}

/// A square of the ground that holds all that a 3D camera shows between two heights. Its size stays the same while
/// the camera turns.
pub fn ground_in_view(framing: &Framing, heights: [f32; 2]) -> Rect {
    let Viewpoint { focus, back, eye, right, front, .. } = framing.viewpoint;
    let pixels = Rect::at(Vec2::ZERO, framing.size.as_vec2()).corners();
    let points = pixels.into_iter().flat_map(|pixel| {
        let ray = framing.ray(pixel);
        let to_focus = ray.distance_to_plane(focus, back);
        let farthest = to_focus * if eye.is_some() { FARTHEST } else { 2.0 };
        heights.map(|z| {
            let distance = if ray.direction.z < 0.0 { ray.distance_to_plane(Vec3::Z * z, Vec3::Z) } else { farthest };
            let at = (ray.at(distance.max(0.0).min(farthest)) - focus).truncate();
            vec2(at.dot(right.truncate()), at.dot(front))
        })
    });
    let points: Vec<_> = points
        .chain(eye.filter(|eye| eye.z < heights[1]).map(|eye| vec2(0.0, (eye - focus).truncate().dot(front))))
        .collect();
    let middle = Rect::around(points.iter().copied()).center();
    let radius = points.iter().map(|point| point.distance(middle)).fold(0.0, f32::max);
    let rounded = ((radius.log2() * 8.0).ceil() / 8.0).exp2();
    Rect::at(focus.truncate() + right.truncate() * middle.x + front * middle.y, Vec2::ZERO).grown(rounded)
}

/// The planes around what shows, facing inwards.
pub struct Frustum {
    planes: [Vec4; 6],
    origin: Vec3,
}

impl Frustum {
    pub fn of(record: &ViewRecord, size: UVec2) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| record.clip_from_world.row(row));
        // A line along a model's edge may reach a pixel beyond it.
        let wide = w * (1.0 + 4.0 / size.min_element() as f32);
        Self { planes: [wide + x, wide - x, wide + y, wide - y, z, w - z], origin: record.origin.extend(0.0) }
    }

    #[inline]
    pub fn meets(&self, bounds: Bounds) -> bool {
        let (center, half) = ((bounds.center() - self.origin).extend(1.0), (bounds.size() / 2.0).extend(0.0));
        self.planes.iter().all(|plane| plane.dot(center) + plane.abs().dot(half) >= 0.0)
    }
}
