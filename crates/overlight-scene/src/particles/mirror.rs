use glam::{Vec3, vec3};

use crate::{Carrier, Color, Scene};

slotmap::new_key_type! {
    /// A mirror image in a scene.
    pub struct MirrorId;
}

/// A copy of a sprite or a model, with all that rides on it, as a cloud of particles that show its present pixels. It is
/// hidden while its subject is, and where it is out of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mirror {
    /// Whom it shows.
    pub subject: Carrier,
    /// From the subject, in world units.
    pub offset: Vec3,
    /// How much it wavers and thins: at 0 it is its subject's equal. Default 0.5.
    pub shimmer: f32,
    /// Multiplies its colours. Default white.
    pub tint: Color,
    struck_at: Option<f64>,
}

impl Mirror {
    /// How long one takes to burst apart.
    pub const BURST_SECONDS: f32 = 0.8;

    /// One that stands this far from its subject.
    pub fn of(subject: impl Into<Carrier>, x: f32, y: f32) -> Self {
        Self { subject: subject.into(), offset: vec3(x, y, 0.0), shimmer: 0.5, tint: Color::WHITE, struck_at: None }
    }

    /// Sets [`Self::shimmer`].
    #[must_use]
    pub fn shimmer(self, shimmer: f32) -> Self {
        Self { shimmer, ..self }
    }

    /// Sets [`Self::tint`].
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// How far it has burst at a time of the scene's clock, from 0 to 1.
    pub fn burst_at(&self, time: f64) -> f32 {
        self.struck_at.map_or(0.0, |struck| ((time - struck) as f32 / Self::BURST_SECONDS).min(1.0))
    }
}

impl Scene {
    /// All mirror images.
    pub fn mirrors(&self) -> impl ExactSizeIterator<Item = (MirrorId, &Mirror)> {
        self.particles.mirrors.iter()
    }

    /// Has a mirror image burst apart. Then it is removed.
    pub fn strike(&mut self, id: MirrorId) {
        let now = self.time();
        self[id].struck_at.get_or_insert(now);
    }

    pub(crate) fn advance_mirrors(&mut self) {
        let mut mirrors = std::mem::take(&mut self.particles.mirrors);
        mirrors.retain(|_, mirror| mirror.burst_at(self.time()) < 1.0 && self.locate(mirror.subject).is_some());
        self.particles.mirrors = mirrors;
    }
}
