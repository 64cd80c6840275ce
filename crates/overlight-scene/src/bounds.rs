use glam::{Affine3A, BVec3, Vec3, ivec3};

use crate::Rect;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Bounds {
    /// Holds no point, and leaves any box unchanged in a [`Self::union`].
    pub const NOTHING: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around the points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::NOTHING, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// Its extent along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// All eight. Bit 0 of the index chooses `max.x`, bit 1 `max.y` and bit 2 `max.z`.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// Its corners, its middle, and the middles of its edges and faces.
    pub(crate) fn lattice(self) -> impl Iterator<Item = Vec3> {
        (0..27).map(move |i| self.min + self.size() * ivec3(i % 3, i / 3 % 3, i / 9).as_vec3() / 2.0)
    }

    /// The ground under it.
    #[inline]
    pub fn footprint(self) -> Rect {
        Rect { min: self.min.truncate(), max: self.max.truncate() }
    }

    /// Whether it holds no point, or is not finite. A flat box is not empty.
    #[inline]
    pub fn is_empty(self) -> bool {
        !(self.min.cmple(self.max).all() && self.size().is_finite())
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// With `margin` added on every side.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest box around the transformed corners.
    #[inline]
    #[must_use]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        let (center, half) = (transform.transform_point3(self.center()), transform.matrix3.abs() * self.size() / 2.0);
        Self { min: center - half, max: center + half }
    }
}

/// A half line. Distances along it count in lengths of its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes.
    pub direction: Vec3,
}

impl Ray {
    /// One whose direction has length 1.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// The point at a distance.
    #[inline]
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance to the plane through `point`. It is negative if that lies behind, and not finite if alongside.
    pub fn distance_to_plane(self, point: Vec3, normal: Vec3) -> f32 {
        (point - self.origin).dot(normal) / self.direction.dot(normal)
    }

    /// The distances at which it enters and leaves a box, if it meets it within `reach`.
    #[inline]
    pub fn span_in(self, bounds: Bounds, reach: f32) -> Option<[f32; 2]> {
        let is_alongside = self.direction.cmpeq(Vec3::ZERO);
        let [to_min, to_max] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.direction);
        let enters = Vec3::select(is_alongside, Vec3::ZERO, to_min.min(to_max)).max_element().max(0.0);
        let leaves = Vec3::select(is_alongside, Vec3::INFINITY, to_min.max(to_max)).min_element().min(reach);
        let is_between = self.origin.cmpge(bounds.min) & self.origin.cmple(bounds.max);
        (enters <= leaves && (is_between | !is_alongside).all() && !bounds.is_empty()).then_some([enters, leaves])
    }

    /// Whether it meets a box, or misses it by no more than rounding.
    #[inline]
    pub(crate) fn grazes(self, bounds: Bounds, reach: f32) -> bool {
        self.span_in(bounds.grown(1e-4 * bounds.size().max_element()), reach).is_some()
    }

    /// Distances along the result are those along this ray.
    pub(crate) fn transformed(self, transform: &Affine3A) -> Self {
        Self { origin: transform.transform_point3(self.origin), direction: transform.transform_vector3(self.direction) }
    }

    pub(crate) fn is_sound(self) -> bool {
        self.origin.is_finite() && self.direction.is_finite() && self.direction != Vec3::ZERO
    }
}

/// What a ray is cast for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Seeks {
    /// What shows from its origin.
    Surface,
    /// What hides its origin from where it goes.
    Cover,
}
