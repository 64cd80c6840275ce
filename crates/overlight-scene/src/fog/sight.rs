//! What each team sees now.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use super::{Eye, EyeId, Field, InFog, Team, field::Tracer, nearby::Nearby, walls::Walls};
use crate::{Bookmark, Carrier, Rect, Revision, Scene, workers};

const LARGEST_RADIUS: f32 = 1e6;

/// What a team sees at one moment. It stays as it is when the scene changes, and any thread can ask it.
#[derive(Debug, Default)]
pub struct Sight {
    team: Team,
    fields: Vec<Arc<Field>>,
    nearby: Nearby,
    carriers: FxHashSet<Carrier>,
}

impl Sight {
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

/// If none of these has changed, nobody sees anything new.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Inputs {
    rosters: [Bookmark; 2],
    revisions: [Revision; 3],
    time: f64,
    wall_depth: Option<f32>,
}

/// All of an eye that decides what it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gaze {
    /// In its place in the world.
    pub eye: Eye,
    /// What it rides on in the end.
    pub carrier: Option<Carrier>,
    pub wall_depth: f32,
}

impl Gaze {
    /// Unless the eye is shut. `wall_depth` is the scene's, if it has one.
    fn of(scene: &Scene, own: &Eye, wall_depth: Option<f32>) -> Option<Self> {
        let position = scene.carrier_position(own.rides)? + own.position;
        let eye = Eye { position, radius: own.radius.min(LARGEST_RADIUS), ..*own };
        (own.radius > 1e-6 && (position + eye.direction).abs().cmplt(Vec3::splat(1e9)).all()).then(|| Self {
            eye,
            carrier: eye.rides.and_then(|it| scene.root_of(it)),
            wall_depth: wall_depth.unwrap_or(eye.radius / 10.0).max(0.0).min(eye.radius),
        })
    }

    pub fn area(&self) -> Rect {
        Rect::at(self.eye.position.truncate(), Vec2::ZERO).grown(self.eye.radius)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SightCache {
    inputs: Option<Inputs>,
    walls: Walls,
    fields: SecondaryMap<EyeId, (Gaze, Arc<Field>)>,
    teams: Vec<Arc<Sight>>,
}

impl SightCache {
    fn refresh(&mut self, scene: &Scene) {
        let (changed, level) = (self.walls.sync(scene), scene.level());
        let cell =
            (!level.layers.is_empty()).then(|| level.grid.cell_center([0, 0]).distance(level.grid.cell_center([0, 1])));
        let (mut old, mut due) = (std::mem::take(&mut self.fields), Vec::new());
        for (id, gaze) in
            scene.eyes().filter_map(|(id, eye)| Some((id, Gaze::of(scene, eye, scene.fog.wall_depth.or(cell))?)))
        {
            match old.remove(id).filter(|known| known.0 == gaze && !changed.iter().any(|it| it.overlaps(gaze.area()))) {
                Some(known) => _ = self.fields.insert(id, known),
                None if gaze.eye.sees_through => due.push((id, gaze, None)),
                None => due.push((id, gaze, Some(self.walls.sliced(scene, gaze.area(), gaze.eye.position.z)))),
            }
        }
        self.fields.extend(workers::map(
            due,
            workers::SHORT_JOBS,
            |tracer: &mut Tracer, (id, gaze @ Gaze { eye, .. }, models)| {
                tracer.start(eye.radius);
                models.into_iter().for_each(|models| self.walls.trace(scene, &gaze, models, tracer));
                eye.cone.into_iter().for_each(|cone| tracer.narrow(cone.max(0.0), eye.direction));
                (id, (gaze, Arc::new(tracer.finish(eye.position.truncate()))))
            },
        ));

        let mut teams = Vec::<Sight>::new();
        for (Gaze { eye, carrier, .. }, field) in self.fields.values() {
            let index = teams.iter().position(|sight| sight.team == eye.team).unwrap_or_else(|| {
                teams.push(Sight { team: eye.team, ..Sight::default() });
                teams.len() - 1
            });
            teams[index].fields.push(field.clone());
            teams[index].carriers.extend(carrier);
        }
        teams.iter_mut().for_each(|sight| sight.nearby = Nearby::new(&sight.fields));
        self.teams = teams.into_iter().map(Arc::new).collect();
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

    #[inline]
    pub(super) fn with_sights<T>(&self, ask: impl FnOnce(&[Arc<Sight>]) -> T) -> T {
        let inputs = Inputs {
            rosters: [self.sprites.bookmark(), self.models.bookmark()],
            revisions: [self.sight_revision, self.solids_revision, self.level_revision()],
            time: self.time(),
            wall_depth: self.fog.wall_depth,
        };
        let mut cache = self.sights.lock();
        if cache.inputs != Some(inputs) {
            cache.refresh(self);
            cache.inputs = Some(inputs);
        }
        ask(&cache.teams)
    }

    /// Each open eye's team and field.
    pub(super) fn fields(&self) -> Vec<(EyeId, Team, Arc<Field>)> {
        self.with_sights(|_| ());
        let cache = self.sights.lock();
        cache.fields.iter().map(|(id, (gaze, field))| (id, gaze.eye.team, field.clone())).collect()
    }
}
