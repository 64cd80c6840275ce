//! Keeps what each eye sees up to date, for whoever asks.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use slotmap::SecondaryMap;

use super::{Eye, EyeId, Field, Sight, Team, field::Tracer, walls::Walls};
use crate::{Bookmark, Carrier, Rect, Revision, Scene, workers};

const LARGEST_RADIUS: f32 = 1e6;
/// With more eyes on the move than this, all are filed anew.
const FEW: usize = 16;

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

/// What must change for an eye to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Seat {
    /// At this index.
    Sprite(usize),
    Model(usize),
    /// It is on a model that rides in turn.
    Anything,
}

impl Seat {
    fn of(scene: &Scene, eye: &Eye) -> Option<Self> {
        match eye.rides? {
            Carrier::Sprite(id) => scene.sprites.index_of(id).map(Self::Sprite),
            Carrier::Model(id) | Carrier::Bone(id, _) if scene[id].rides.is_some() => Some(Self::Anything),
            Carrier::Model(id) | Carrier::Bone(id, _) => scene.models.index_of(id).map(Self::Model),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Gazes {
    inputs: Option<Inputs>,
    walls: Walls,
    wall_depth: Option<f32>,
    fields: SecondaryMap<EyeId, (Gaze, Arc<Field>)>,
    teams: Vec<Arc<Sight>>,
    /// In rising order.
    seats: Vec<(Seat, EyeId)>,
}

impl Gazes {
    fn follow(&mut self, scene: &Scene, inputs: Inputs) {
        let changed = self.walls.sync(scene);
        let has_only_moved = |old: &Inputs| changed.is_empty() && Inputs { rosters: inputs.rosters, ..*old } == inputs;
        let old = self.inputs.replace(inputs).filter(has_only_moved);
        if old.and_then(|old| self.follow_few(scene, old.rosters)).is_none() {
            self.follow_all(scene, &changed);
        }
    }

    /// A game may ask after each unit that it moves, and must not pay for all eyes each time. This gives up, with
    /// nothing done, if many eyes have moved or one has done more than that.
    fn follow_few(&mut self, scene: &Scene, [sprites, models]: [Bookmark; 2]) -> Option<()> {
        let on_sprites =
            scene.sprites.changed_since(sprites)?.map(|it| Seat::Sprite(it.start)..=Seat::Sprite(it.end - 1));
        let on_models = scene.models.changed_since(models)?.map(|it| Seat::Model(it.start)..=Seat::Model(it.end - 1));
        let seated = on_sprites.chain(on_models).chain([Seat::Anything..=Seat::Anything]).flat_map(|seats| {
            let first = self.seats.partition_point(|(seat, _)| seat < seats.start());
            self.seats[first..].iter().take_while(move |(seat, _)| seat <= seats.end())
        });
        let mut due = Vec::new();
        for &(seat, id) in seated {
            Seat::of(scene, &scene[id]).filter(|&now| now == seat)?;
            let (old, new) = (self.fields.get(id).map(|known| known.0), Gaze::of(scene, &scene[id], self.wall_depth));
            if old != new {
                let (_, new) = old.zip(new).filter(|(old, new)| old.carrier == new.carrier && due.len() < FEW)?;
                due.push((id, new));
            }
        }
        for (id, (gaze, field)) in self.trace(scene, due) {
            let (_, old) = self.fields.insert(id, (gaze, field.clone()))?;
            Arc::make_mut(self.teams.iter_mut().find(|sight| sight.team() == gaze.eye.team)?).replace(&old, field);
        }
        Some(())
    }

    fn follow_all(&mut self, scene: &Scene, changed: &[Rect]) {
        let level = scene.level();
        let cell =
            (!level.layers.is_empty()).then(|| level.grid.cell_center([0, 0]).distance(level.grid.cell_center([0, 1])));
        self.wall_depth = scene.fog.wall_depth.or(cell);
        self.seats = scene.eyes().filter_map(|(id, eye)| Some((Seat::of(scene, eye)?, id))).collect();
        self.seats.sort_unstable();
        let (mut old, mut due) = (std::mem::take(&mut self.fields), Vec::new());
        for (id, gaze) in scene.eyes().filter_map(|(id, eye)| Some((id, Gaze::of(scene, eye, self.wall_depth)?))) {
            match old.remove(id).filter(|known| known.0 == gaze && !changed.iter().any(|it| it.overlaps(gaze.area()))) {
                Some(known) => _ = self.fields.insert(id, known),
                None => due.push((id, gaze)),
            }
        }
        let traced = self.trace(scene, due);
        self.fields.extend(traced);

        let mut teams = Vec::<(Team, Vec<_>)>::new();
        for (Gaze { eye, carrier, .. }, field) in self.fields.values() {
            let index = teams.iter().position(|known| known.0 == eye.team).unwrap_or_else(|| {
                teams.push((eye.team, Vec::new()));
                teams.len() - 1
            });
            teams[index].1.push((field.clone(), *carrier));
        }
        self.teams = teams.into_iter().map(|(team, eyes)| Arc::new(Sight::new(team, eyes))).collect();
    }

    fn trace(&mut self, scene: &Scene, due: Vec<(EyeId, Gaze)>) -> Vec<(EyeId, (Gaze, Arc<Field>))> {
        let with_models = |(id, gaze): (EyeId, Gaze)| {
            (id, gaze, (!gaze.eye.sees_through).then(|| self.walls.sliced(scene, gaze.area(), gaze.eye.position.z)))
        };
        let due = due.into_iter().map(with_models).collect();
        workers::map(due, workers::SHORT_JOBS, |tracer: &mut Tracer, (id, gaze @ Gaze { eye, .. }, models)| {
            tracer.start(eye.radius);
            models.into_iter().for_each(|models| self.walls.trace(scene, &gaze, models, tracer));
            eye.cone.into_iter().for_each(|cone| tracer.narrow(cone.max(0.0), eye.direction));
            (id, (gaze, Arc::new(tracer.finish(eye.position.truncate()))))
        })
    }
}

impl Scene {
    #[inline]
    pub(super) fn with_sights<T>(&self, ask: impl FnOnce(&[Arc<Sight>]) -> T) -> T {
        let inputs = Inputs {
            rosters: [self.sprites.bookmark(), self.models.bookmark()],
            revisions: [self.sight_revision, self.solids_revision, self.level_revision()],
            time: self.time(),
            wall_depth: self.fog.wall_depth,
        };
        let mut gazes = self.gazes.lock();
        if gazes.inputs != Some(inputs) {
            gazes.follow(self, inputs);
        }
        ask(&gazes.teams)
    }

    /// Each open eye's team and field.
    pub(super) fn fields(&self) -> Vec<(EyeId, Team, Arc<Field>)> {
        self.with_sights(|_| ());
        let gazes = self.gazes.lock();
        gazes.fields.iter().map(|(id, (gaze, field))| (id, gaze.eye.team, field.clone())).collect()
    }
}
