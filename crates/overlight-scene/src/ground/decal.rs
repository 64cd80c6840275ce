//! Images that are projected onto whatever lies in a box.

use glam::{Affine3A, Mat2, Mat3, Vec2, Vec3, vec3};

use crate::{Bounds, Color, Filter, Look, Revision, Scene};

slotmap::new_key_type! {
    /// A decal in a scene.
    pub struct DecalId;
}

/// An image that is blended into the surfaces in its box before they are lit: blood, scorch marks, footprints.
///
/// It shows fully on faces within 60 degrees of its normal, and not at all beyond 72. Later decals cover earlier ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decal {
    /// Its image or clip, with that one's normal and emissive maps.
    pub look: Look,
    /// The middle of its box.
    pub position: Vec3,
    /// The way out of the surface that it is for. Default up.
    pub normal: Vec3,
    /// From its texels to world units along the surface. On the ground those run along x and y; on anything steeper,
    /// to the right and downhill.
    pub basis: Mat2,
    /// How far it reaches in front of its middle and behind. By default a quarter of its longer side.
    pub reach: Option<f32>,
    /// Multiplies the image. Default white.
    pub tint: Color,
    /// How much light its own colours give off, from 0 to 1. Default 0.
    pub glow: f32,
    /// By default as the scene's `filter` says.
    pub filter: Option<Filter>,
    /// The seconds from when it is added until it is removed. Default infinite.
    pub lifetime: f32,
    /// Over how many of its last seconds it fades. Default 1.
    pub fade_seconds: f32,
    /// Whether it lands on actors too. Default false.
    pub on_actors: bool,
    /// Whether it shows on explored ground. By default it shows only where that is in sight, since a footprint would
    /// give its maker away.
    pub is_scenery: bool,
    pub(crate) added_at: f64,
}

impl Decal {
    /// One that lies at the origin, with a texel to the unit.
    pub fn new(look: impl Into<Look>) -> Self {
        Self {
            look: look.into(),
            position: Vec3::ZERO,
            normal: Vec3::Z,
            basis: Mat2::IDENTITY,
            reach: None,
            tint: Color::WHITE,
            glow: 0.0,
            filter: None,
            lifetime: f32::INFINITY,
            fade_seconds: 1.0,
            on_actors: false,
            is_scenery: false,
            added_at: 0.0,
        }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Puts it on a point of a surface, such as where a ray met it.
    #[must_use]
    pub fn on_surface(self, position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, ..self }
    }

    /// Makes it this many times as large.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { basis: self.basis * scale, ..self }
    }

    /// Turns it clockwise, as seen from its front.
    #[must_use]
    pub fn turned(self, radians: f32) -> Self {
        Self { basis: Mat2::from_angle(radians) * self.basis, ..self }
    }

    /// Sets [`Self::reach`].
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// Sets [`Self::tint`].
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`Self::glow`].
    #[must_use]
    pub fn glow(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// Sets [`Self::lifetime`].
    #[must_use]
    pub fn lasting(self, lifetime: f32) -> Self {
        Self { lifetime, ..self }
    }

    /// Sets [`Self::on_actors`].
    #[must_use]
    pub fn on_actors(self) -> Self {
        Self { on_actors: true, ..self }
    }

    /// Sets [`Self::is_scenery`].
    #[must_use]
    pub fn scenery(self) -> Self {
        Self { is_scenery: true, ..self }
    }

    /// How much of it is left at a time of the scene's clock, from 1 to 0.
    pub fn opacity_at(&self, time: f64) -> f32 {
        let left = self.lifetime - (time - self.added_at) as f32;
        if left > 0.0 { (left / self.fade_seconds.abs()).min(1.0) } else { 0.0 }
    }

    /// From its box to the world, given its image's size. In the box x and y run over the image from 0 to 1, and z
    /// along its normal from -1 to 1. None if its numbers make no box.
    pub fn world_from_box(&self, size: Vec2) -> Option<Affine3A> {
        let normal = self.normal.try_normalize()?;
        let right = if normal.z.abs() > 0.95 { Vec3::X.reject_from_normalized(normal) } else { normal.cross(Vec3::Z) }
            .normalize();
        let [across, down] = [self.basis.x_axis * size.x, self.basis.y_axis * size.y]
            .map(|side| right * side.x + normal.cross(right) * side.y);
        let reach = self.reach.unwrap_or(across.length().max(down.length()) / 4.0);
        let sides = Mat3::from_cols(across, down, normal * reach);
        let transform = Affine3A::from_mat3_translation(sides, self.position - (across + down) / 2.0);
        (reach > 0.0 && transform.is_finite() && sides.determinant().is_normal()).then_some(transform)
    }

    /// The box that [`Self::world_from_box`] starts from.
    pub const BOX: Bounds = Bounds { min: Vec3::NEG_Z, max: Vec3::ONE };
}

impl Scene {
    /// The decals that are not baked, the oldest first.
    pub fn decals(&self) -> impl Iterator<Item = (DecalId, &Decal)> {
        self.ground.decals.iter()
    }

    /// Whether it has a decal of either kind, or once had. Shaders go by this, so that the last footprint's fading and
    /// the next one's coming change none.
    pub fn has_decals(&self) -> bool {
        !self.ground.decals.slots().is_empty() || !self.ground.baked.is_empty()
    }

    /// Adds a decal for good, under all that are not baked. Any number of these cost a frame the same. It does not age,
    /// and a clip shows its first frame.
    pub fn bake(&mut self, decal: Decal) {
        self.ground.baked.push(decal);
    }

    /// Removes the baked decals that `is_unwanted` picks.
    pub fn remove_baked(&mut self, mut is_unwanted: impl FnMut(&Decal) -> bool) {
        self.ground.baked.retain(|decal| !is_unwanted(decal));
        self.ground.baked_revision = Revision::fresh();
    }

    /// The baked decals, the oldest first, and a revision that holds while they are only added to.
    pub fn baked(&self) -> (&[Decal], Revision) {
        (&self.ground.baked, self.ground.baked_revision)
    }
}
