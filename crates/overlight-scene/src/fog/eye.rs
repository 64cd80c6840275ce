use glam::{Vec3, vec3};

use crate::{Carrier, Scene};

slotmap::new_key_type! {
    /// An eye in a scene.
    pub struct EyeId;
}

/// Those who share their sight and what they have explored. The default is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
#[serde(transparent)]
pub struct Team(pub u32);

/// Sees to its radius along the ground, unless something at its own height is in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// In the world, or from what it rides on, along the world's axes.
    pub position: Vec3,
    /// In world units.
    pub radius: f32,
    /// The whole angle that it sees, in radians. It still sees a 16th of its radius all round. Default none.
    pub cone: Option<f32>,
    /// Where its cone points: radians from the world's x towards its y. Default 0.
    pub direction: f32,
    /// Whom it sees for. Default 0.
    pub team: Team,
    /// Whether nothing is in its way, as for a spell that reveals an area. Default false.
    pub sees_through: bool,
    /// What carries it, which its team always sees. It is shut while that is hidden or gone.
    pub rides: Option<Carrier>,
}

impl Eye {
    /// An eye at the origin. Its height starts at a 12th of its radius, and at most 24.
    pub const fn new(radius: f32) -> Self {
        let position = vec3(0.0, 0.0, (radius / 12.0).min(24.0));
        Self { position, radius, cone: None, direction: 0.0, team: Team(0), sees_through: false, rides: None }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub const fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets the height.
    #[must_use]
    pub const fn height(self, z: f32) -> Self {
        Self { position: vec3(self.position.x, self.position.y, z), ..self }
    }

    /// Sets [`Self::cone`] and [`Self::direction`].
    #[must_use]
    pub const fn cone(self, cone: f32, direction: f32) -> Self {
        Self { cone: Some(cone), direction, ..self }
    }

    /// Sets [`Self::team`].
    #[must_use]
    pub const fn team(self, team: Team) -> Self {
        Self { team, ..self }
    }

    /// Sets [`Self::sees_through`].
    #[must_use]
    pub const fn seeing_through(self) -> Self {
        Self { sees_through: true, ..self }
    }

    /// Sets [`Self::rides`].
    #[must_use]
    pub fn on(self, carrier: impl Into<Carrier>) -> Self {
        Self { rides: Some(carrier.into()), ..self }
    }
}

impl Scene {
    /// All eyes.
    pub fn eyes(&self) -> impl ExactSizeIterator<Item = (EyeId, &Eye)> {
        self.eyes.iter()
    }
}
