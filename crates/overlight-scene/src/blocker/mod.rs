//! What stops light and sight.

mod bands;
mod from_level;
mod index;
mod placement;
mod store;
mod tracing;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

pub(crate) use self::store::Blockers;
pub use self::{
    index::Index,
    placement::{Edge, Placement},
    store::Watch,
};
use crate::{Carrier, Rect};

slotmap::new_key_type! {
    /// A blocker in a scene.
    pub struct BlockerId;
}

/// Walls along an outline, from a base up to a top.
///
/// A closed one is solid. A light inside it gives nothing, and its shadow starts where light would leave it again, so
/// the art of a wall, and whatever else is inside it, is lit by the lights that it faces. Outline a room with a
/// polyline.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocker {
    /// Points on the ground, relative to its position. A hole in a closed one runs the other way round.
    pub outlines: Vec<Vec<Vec2>>,
    /// Whether each outline returns to its start and encloses a solid.
    pub closed: bool,
    /// In the world, or from what it rides on. Its z is its base: above 0 it is an arch or a canopy.
    pub position: Vec3,
    /// Radians from the world's x towards its y, about its position.
    pub rotation: f32,
    /// From its base to its top. By default infinite, and then it casts no shadow in the sun, which would never end.
    pub height: f32,
    /// Whether it stops light. Default true.
    pub light: bool,
    /// Whether it stops sight. Default true.
    pub sight: bool,
    /// What carries it. It does not stop the lights that have the same carrier.
    pub rides: Option<Carrier>,
}

/// Whether a point is inside an outline that returns to its start.
pub fn encloses(outline: &[Vec2], point: Vec2) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1)).map(|(&from, &to)| Edge { from, to });
    edges.filter(|edge| edge.crosses_ray_from(point)).count() % 2 == 1
}

impl Blocker {
    /// Thin walls through the points.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        let outlines = vec![points.into_iter().collect()];
        Self {
            outlines,
            closed: false,
            position: Vec3::ZERO,
            rotation: 0.0,
            height: f32::INFINITY,
            light: true,
            sight: true,
            rides: None,
        }
    }

    /// A solid with these corners, either way round.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self { closed: true, ..Self::polyline(points) }
    }

    /// A solid box.
    pub fn rect(rect: Rect) -> Self {
        Self::polygon(rect.corners())
    }

    /// A solid pillar around its position, true to a quarter of a unit.
    pub fn circle(radius: f32) -> Self {
        let sides = (TAU * (2.0 * radius.abs()).sqrt() / 2.0).ceil().clamp(8.0, 128.0);
        Self::polygon((0..sides as u8).map(|side| Vec2::from_angle(f32::from(side) / sides * TAU) * radius))
    }

    /// Sets the position on the ground.
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets the base.
    #[must_use]
    pub fn base(self, z: f32) -> Self {
        Self { position: self.position.with_z(z), ..self }
    }

    /// Sets [`Self::height`].
    #[must_use]
    pub fn height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Sets [`Self::rides`].
    #[must_use]
    pub fn on(self, carrier: impl Into<Carrier>) -> Self {
        Self { rides: Some(carrier.into()), ..self }
    }
}
