//! What each team sees now.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Field, InFog, Team, nearby::Nearby};
use crate::{Carrier, Scene};

/// What a team sees at one moment. It stays as it is when the scene changes, and any thread can ask it.
#[derive(Clone, Debug, Default)]
pub struct Sight {
    team: Team,
    fields: Vec<Arc<Field>>,
    nearby: Nearby,
    carriers: FxHashSet<Carrier>,
}

impl Sight {
    /// Each field comes with what carries its eye in the end.
    pub(super) fn new(team: Team, eyes: Vec<(Arc<Field>, Option<Carrier>)>) -> Self {
        let carriers = eyes.iter().filter_map(|eye| eye.1).collect();
        let fields: Vec<_> = eyes.into_iter().map(|eye| eye.0).collect();
        Self { team, nearby: Nearby::new(&fields), fields, carriers }
    }

    pub(super) fn replace(&mut self, old: &Arc<Field>, new: Arc<Field>) {
        if let Some(index) = self.fields.iter().position(|field| Arc::ptr_eq(field, old)) {
            self.nearby.add(index, &new);
            self.fields[index] = new;
        }
    }

    /// Whose it is.
    pub fn team(&self) -> Team {
        self.team
    }

    /// One for each of the team's eyes that is open.
    pub fn fields(&self) -> &[Arc<Field>] {
        &self.fields
    }

    /// Whether the ground under a point is in sight.
    #[inline]
    pub fn is_visible(&self, point: Vec3) -> bool {
        let point = point.truncate();
        self.nearby.any(point, |index| self.fields[index].contains(point))
    }

    /// Whether the fog lets a sprite or a model show, with what it carries.
    pub fn shows(&self, scene: &Scene, carrier: impl Into<Carrier>) -> bool {
        let carrier = carrier.into();
        if let Carrier::Sprite(id) = carrier {
            let Some(sprite) = scene.get(id).filter(|sprite| sprite.visible) else { return false };
            return self.passes(carrier, sprite.in_fog.settled(sprite.is_actor()), || Some(sprite.position));
        }
        let Some(root) = scene.root_of(carrier) else { return false };
        let own = carrier.model().map_or(carrier, Carrier::Model);
        let passes = |thing: Carrier| self.passes(root, scene.in_fog_of(thing), || scene.locate(thing));
        // An actor's riders go with it, wherever they reach.
        passes(root) && (own == root || scene.in_fog_of(root) != InFog::Auto || passes(own))
    }

    #[inline]
    fn passes(&self, root: Carrier, in_fog: InFog, position: impl Fn() -> Option<Vec3>) -> bool {
        let is_in_sight = || position().is_some_and(|at| self.is_visible(at));
        match in_fog {
            InFog::Auto | InFog::Shown => true,
            InFog::Hidden | InFog::Remembered => is_in_sight() || self.carriers.contains(&root),
            InFog::Memory(team) => team == self.team && !is_in_sight(),
        }
    }
}

impl Scene {
    /// What a team sees now. Only the eyes that have moved, or near which something has, look again.
    pub fn sight(&self, team: Team) -> Arc<Sight> {
        let found = self.with_sights(|teams| teams.iter().find(|sight| sight.team == team).cloned());
        found.unwrap_or_else(|| Arc::new(Sight { team, ..Sight::default() }))
    }

    /// The team whose fog a camera shows, if it shows any.
    pub fn fog_team(&self, camera: &crate::Camera) -> Option<Team> {
        camera.team.filter(|_| self.fog.enabled)
    }

    /// Whether the camera's team sees the ground under a point. With no fog it does.
    #[inline]
    pub fn is_visible(&self, point: Vec3) -> bool {
        self.fog_team(&self.camera).is_none_or(|team| self.is_visible_to(team, point))
    }

    /// Whether a team sees the ground under a point.
    #[inline]
    pub fn is_visible_to(&self, team: Team, point: Vec3) -> bool {
        self.with_sights(|teams| teams.iter().any(|sight| sight.team == team && sight.is_visible(point)))
    }

    /// Whether the camera's team sees, or has seen, the ground under a point. With no fog it has.
    pub fn is_explored(&self, point: Vec3) -> bool {
        self.fog_team(&self.camera).is_none_or(|team| self.is_explored_by(team, point))
    }

    /// Whether a team sees, or has seen, the ground under a point.
    pub fn is_explored_by(&self, team: Team, point: Vec3) -> bool {
        self.explored(team).is_some_and(|explored| explored.contains(point.truncate()))
            || self.is_visible_to(team, point)
    }

    /// What the fog does to a sprite or a model, with `Auto` left for scenery alone.
    pub fn in_fog_of(&self, carrier: impl Into<Carrier>) -> InFog {
        match carrier.into() {
            Carrier::Sprite(id) => self[id].in_fog.settled(self[id].is_actor()),
            Carrier::Model(id) | Carrier::Bone(id, _) => self[id].in_fog.settled(self[id].is_actor()),
        }
    }
}
