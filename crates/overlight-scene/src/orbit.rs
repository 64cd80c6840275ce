//! Cameras that look from any side.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use crate::Projection;

/// The direction from which a 3D camera looks at its position.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orbit {
    /// Radians round the vertical. At 0 the world's x runs right and its y towards the viewer, and the picture's right
    /// turns from x towards y as it grows.
    pub yaw: f32,
    /// Radians down from the horizon, up to a right angle.
    pub pitch: f32,
    /// None for an orthographic view, whose scale is the camera's zoom.
    pub perspective: Option<Perspective>,
}

/// A lens. The camera's zoom magnifies what it shows.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Perspective {
    /// From the eye to the camera's position, in world units. Nothing shows beyond 8 times this.
    pub distance: f32,
    /// The angle from the view's top to its bottom, in radians.
    pub field_of_view: f32,
}

impl Default for Orbit {
    /// A three-quarter view from the front right, with no perspective.
    fn default() -> Self {
        Self::orthographic(-0.6, 0.62)
    }
}

impl Default for Perspective {
    /// From 20 units away, with a field of view of 40 degrees.
    fn default() -> Self {
        Self { distance: 20.0, field_of_view: 40_f32.to_radians() }
    }
}

impl Orbit {
    /// Parallel lines stay parallel.
    pub const fn orthographic(yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, perspective: None }
    }

    /// From `distance` away, with a field of view of 40 degrees.
    pub const fn perspective(yaw: f32, pitch: f32, distance: f32) -> Self {
        Self { yaw, pitch, perspective: Some(Perspective { distance, field_of_view: 40_f32.to_radians() }) }
    }
}

/// Where a camera looks from, whatever the size of its target. It serves 2D and 3D cameras alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point that it looks at.
    pub focus: Vec3,
    /// The step in the world for one unit to the right in the picture. It lies along the ground.
    pub right: Vec3,
    /// The step for one unit up in the picture.
    pub up: Vec3,
    /// The way from the focus to the viewer, of length 1.
    pub back: Vec3,
    /// The way along the ground in which things are in front of each other, of length 1.
    pub front: Vec2,
    /// The eye, in perspective.
    pub eye: Option<Vec3>,
    /// Whether it is a 3D camera.
    pub orbits: bool,
}

impl Viewpoint {
    pub(crate) fn new(focus: Vec3, projection: Projection, orbit: Option<Orbit>) -> Self {
        const LOWEST_PITCH: f32 = 0.01;
        let Some(Orbit { yaw, pitch, perspective }) = orbit else {
            let (right, back) = (projection.unproject(Vec2::X), projection.unproject(Vec2::Y).with_z(1.0).normalize());
            let front = projection.picture_from_ground().row(1).normalize();
            return Self { focus, right, up: Vec3::Z, back, front, eye: None, orbits: false };
        };
        let (right, (rise, run)) = (Vec2::from_angle(yaw), pitch.clamp(LOWEST_PITCH, FRAC_PI_2).sin_cos());
        let (front, run) = (right.perp(), run.max(0.0));
        let (up, back) = ((-front * rise).extend(run), (front * run).extend(rise));
        let eye = perspective.map(|lens| focus + back * lens.distance);
        Self { focus, right: right.extend(0.0), up, back, front, eye, orbits: true }
    }

    /// The way from a point to the viewer, of length 1, and how far that is.
    pub fn way_from(&self, point: Vec3) -> (Vec3, f32) {
        self.eye.map_or((self.back, f32::INFINITY), |eye| (eye - point).normalize_and_length())
    }

    /// How many times larger things look at a point than at the focus. It is negative behind the eye.
    pub fn magnification(&self, point: Vec3) -> f32 {
        self.eye.map_or(1.0, |eye| (eye - self.focus).dot(self.back) / (eye - point).dot(self.back))
    }

    /// Under a 3D camera a card faces the viewer, and each unit up it counts as this much nearer. That makes it
    /// vertical, so that a head does not sink into the wall behind it. From steeper than 60 degrees it leans back, and
    /// stays twice its own height, so that it does not reach through every roof.
    pub fn card_lean(&self) -> f32 {
        if self.orbits { (self.back.z / self.up.z).min((2.0 - self.up.z) / self.back.z) } else { 0.0 }
    }

    /// The step in the world for one unit up a card.
    pub fn card_up(&self) -> Vec3 {
        self.up + self.back * self.card_lean()
    }

    /// The direction on the ground that looks like one on screen, with y down.
    pub fn along_ground(&self, on_screen: Vec2) -> Vec3 {
        let down = if self.orbits { self.front } else { self.back.truncate() / self.back.z };
        self.right * on_screen.x + down.extend(0.0) * on_screen.y
    }
}
