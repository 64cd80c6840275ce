use std::sync::Arc;

use glam::Vec2;

use crate::ImageId;

slotmap::new_key_type! {
    /// An animation clip in a scene.
    pub struct ClipId;
}

/// One of eight directions on screen. North is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Facing {
    East,
    SouthEast,
    #[default]
    South,
    SouthWest,
    West,
    NorthWest,
    North,
    NorthEast,
}

impl Facing {
    /// All eight, clockwise from east.
    pub const ALL: [Self; 8] = {
        use Facing::*;
        [East, SouthEast, South, SouthWest, West, NorthWest, North, NorthEast]
    };

    /// The facing nearest to a direction on screen, or none for a zero vector.
    pub fn towards(direction: Vec2) -> Option<Self> {
        let eighths = direction.try_normalize()?.to_angle() / std::f32::consts::FRAC_PI_4;
        Some(Self::ALL[(eighths.round() as i32).rem_euclid(8) as usize])
    }

    /// With left and right swapped.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self::ALL[(12 - self as usize) % 8]
    }

    fn eighths_to(self, other: Self) -> usize {
        let turn = (self as usize).abs_diff(other as usize);
        turn.min(8 - turn)
    }
}

/// Images that follow each other in time, for up to eight facings.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// How long each frame shows, in seconds.
    seconds: Vec<f64>,
    tracks: Vec<(Facing, Vec<ImageId>)>,
    events: Vec<(usize, Arc<str>)>,
    looping: bool,
    mirrors: bool,
}

impl Clip {
    /// A looping clip at an even pace. Until more facings are added, the frames serve them all.
    pub fn new(frames: impl IntoIterator<Item = ImageId>, frames_per_second: f32) -> Self {
        Self::timed(frames.into_iter().map(|image| (image, 1.0 / f64::from(frames_per_second))))
    }

    /// A looping clip in which each frame has its own length, in seconds.
    pub fn timed(frames: impl IntoIterator<Item = (ImageId, f64)>) -> Self {
        let (images, seconds) = frames.into_iter().map(|(image, seconds)| (image, seconds.max(0.0))).unzip();
        Self { seconds, tracks: vec![(Facing::South, images)], events: Vec::new(), looping: true, mirrors: false }
    }

    /// Adds the frames of one facing; those given to [`Self::new`] face south. All facings share one timing, and a
    /// facing with no frames of its own takes the nearest one's, side views first.
    #[must_use]
    pub fn facing(mut self, facing: Facing, frames: impl IntoIterator<Item = ImageId>) -> Self {
        self.tracks.retain(|track| track.0 != facing);
        self.tracks.push((facing, frames.into_iter().collect()));
        self.tracks.retain(|track| !track.1.is_empty());
        self
    }

    /// Lets the frames of one side serve the other, by setting the sprite's `flip_x`.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self { mirrors: true, ..self }
    }

    /// Plays once and stays on the last frame.
    #[must_use]
    pub fn once(self) -> Self {
        Self { looping: false, ..self }
    }

    /// Reports `name` in [`Scene::events`](crate::Scene::events) each time that the frame starts: a footfall, a hit.
    #[must_use]
    pub fn event(mut self, frame: usize, name: &str) -> Self {
        self.events.push((frame, name.into()));
        self
    }

    /// The length of one run through, in seconds.
    pub fn seconds(&self) -> f64 {
        self.seconds.iter().sum()
    }

    /// Every image of every facing.
    pub fn images(&self) -> impl Iterator<Item = ImageId> {
        self.tracks.iter().flat_map(|track| track.1.iter().copied())
    }

    /// The image that shows `seconds` after the start, and, if the clip mirrors, whether to flip it.
    pub fn image_at(&self, seconds: f64, facing: Facing) -> Option<(ImageId, Option<bool>)> {
        let flips: &[bool] = if self.mirrors { &[false, true] } else { &[false] };
        let choices = flips.iter().flat_map(|&flip| self.tracks.iter().map(move |track| (flip, track)));
        let (flip, (_, images)) = choices.min_by_key(|&(flip, &(drawn, _))| {
            let shown = if flip { drawn.mirrored() } else { drawn };
            (shown.eighths_to(facing), matches!(shown, Facing::North | Facing::South))
        })?;
        let frame = self.progress(seconds).0.checked_sub(1)? % self.seconds.len() as u64;
        Some((*images.get(frame as usize).or(images.last())?, self.mirrors.then_some(flip)))
    }

    /// How many frames have started by `seconds`, over all loops, and for how long at least no other will.
    pub(crate) fn progress(&self, seconds: f64) -> (u64, f64) {
        // Sums of time steps fall a hair short of a frame's start as often as not.
        const HAIR: f64 = 1e-6;
        let (seconds, length) = (seconds.max(0.0) + HAIR, self.seconds());
        if !length.is_normal() {
            return (self.seconds.len().min(1) as u64, 0.0);
        }
        let loops = if self.looping { (seconds / length).floor() } else { 0.0 };
        let (within, mut end) = (seconds - loops * length, 0.0);
        let shown = self.seconds.iter().position(|length| {
            end += length;
            end > within
        });
        let started = shown.map_or(self.seconds.len(), |index| index + 1);
        ((loops as u64).saturating_mul(self.seconds.len() as u64).saturating_add(started as u64), end - within - HAIR)
    }

    pub(crate) fn is_over(&self, seconds: f64) -> bool {
        !self.looping && seconds >= self.seconds()
    }

    /// The events of a run of frames, counted over all loops.
    pub(crate) fn events_of(&self, frames: std::ops::Range<u64>) -> impl Iterator<Item = &Arc<str>> {
        /// After a long pause, only this many of the latest frames report.
        const BACKLOG: u64 = 4096;
        let first =
            if self.events.is_empty() { frames.end } else { frames.start.max(frames.end.saturating_sub(BACKLOG)) };
        (first..frames.end).flat_map(move |count| {
            let frame = (count % self.seconds.len() as u64) as usize;
            self.events.iter().filter(move |event| event.0 == frame).map(|event| &event.1)
        })
    }
}
