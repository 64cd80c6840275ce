use glam::{DVec2, UVec2, Vec2, Vec3, vec2};

use crate::{Bounds, Projection, Ray, Rect, Team, Viewpoint};

/// A camera's view in a target of a given size: the way between world, picture space and pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The target's size in pixels.
    pub size: UVec2,
    /// The target's pixels a world unit. In perspective that holds at the focus.
    pub zoom: f32,
    /// The view's top left corner in picture space, times the zoom. Under a 3D camera it counts from the focus.
    pub corner_px: DVec2,
    /// The camera's projection.
    pub projection: Projection,
    /// Where it looks from.
    pub viewpoint: Viewpoint,
    /// Whether art snaps to whole pixels.
    pub snaps: bool,
    /// Whether layers scroll by their parallax factors.
    pub parallax: bool,
    /// Whose fog of war it shows.
    pub team: Option<Team>,
}

impl Framing {
    /// The part of picture space in view, under a 2D camera.
    pub fn visible(&self) -> Rect {
        Rect::at((self.corner_px / f64::from(self.zoom)).as_vec2(), self.size.as_vec2() / self.zoom)
    }

    /// The pixel at which a world point shows. For a point behind the eye it is NaN.
    pub fn to_screen(&self, world: Vec3) -> Vec2 {
        let Viewpoint { focus, right, up, orbits, .. } = self.viewpoint;
        let flat = match orbits {
            true => {
                let scale = Some(self.viewpoint.magnification(world)).filter(|&scale| scale > 0.0);
                vec2(right.dot(world - focus), up.dot(focus - world)) * scale.unwrap_or(f32::NAN)
            }
            false => self.projection.project(world),
        };
        (flat.as_dvec2() * f64::from(self.zoom) - self.corner_px).as_vec2()
    }

    /// The pixels around a box.
    pub fn pixels_around(&self, bounds: Bounds) -> Rect {
        Rect::around(bounds.corners().map(|corner| self.to_screen(corner)))
    }

    /// The ray from the viewer through a pixel. With no eye, it starts 16,384 pixels' worth in front of the focus.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let (Viewpoint { back, eye, .. }, point) = (self.viewpoint, self.point_at(pixel));
        eye.map_or(Ray::new(point + back * (16_384.0 / self.zoom), -back), |eye| Ray::new(eye, point - eye))
    }

    /// The point at a height that shows at a pixel. Above the horizon there is none.
    pub fn to_height(&self, pixel: Vec2, z: f32) -> Option<Vec3> {
        let point = self.point_at(pixel);
        let ray = Ray { origin: point, direction: -self.viewpoint.way_from(point).0 };
        Some(ray.at(ray.distance_to_plane(Vec3::Z * z, Vec3::Z)).with_z(z))
            .filter(|&found| found.is_finite() && self.viewpoint.magnification(found) > 0.0)
    }

    /// The point of the ground that shows at a pixel. Above the horizon it is NaN.
    pub fn to_ground(&self, pixel: Vec2) -> Vec3 {
        self.to_height(pixel, 0.0).unwrap_or(Vec3::NAN)
    }

    /// One of the points that show at a pixel.
    fn point_at(&self, pixel: Vec2) -> Vec3 {
        let (Viewpoint { focus, right, up, orbits, .. }, flat) =
            (self.viewpoint, ((self.corner_px + pixel.as_dvec2()) / f64::from(self.zoom)).as_vec2());
        if orbits { focus + right * flat.x - up * flat.y } else { self.projection.unproject(flat) }
    }
}
