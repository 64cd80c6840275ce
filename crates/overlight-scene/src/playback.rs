//! Plays clips on sprites.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use slotmap::SlotMap;

use crate::{Clip, ClipId, Facing, Roster, Scene, SceneError, Sprite, SpriteId};

/// A frame with an event started during the last [`Scene::advance`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameEvent {
    /// Whose clip it is.
    pub sprite: SpriteId,
    /// The name given to [`Clip::event`].
    pub name: Arc<str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Playback {
    clip: Option<ClipId>,
    part_clips: Vec<(usize, ClipId)>,
    started_at: f64,
    frames_reported: u64,
    /// Until this time of the scene, its own clip stays on that frame.
    holds_until: f64,
    facing: Facing,
}

impl Playback {
    fn rewind(&mut self) {
        (self.frames_reported, self.holds_until) = (0, 0.0);
    }

    /// Gives the sprite and its parts the images that are due.
    fn show(
        &self,
        id: SpriteId,
        now: f64,
        clips: &SlotMap<ClipId, Clip>,
        sprites: &mut Roster<SpriteId, Sprite>,
    ) -> Option<()> {
        let due = |clip: ClipId| clips.get(clip)?.image_at(now - self.started_at, self.facing);
        if let Some((image, flip)) = self.clip.and_then(due) {
            let shown = sprites.get(id)?;
            let wanted = (image, flip.unwrap_or(shown.flip_x));
            if wanted != (shown.image, shown.flip_x) {
                let sprite = sprites.get_mut(id)?;
                (sprite.image, sprite.flip_x) = wanted;
            }
        }
        for &(part, clip) in &self.part_clips {
            if let Some((image, _)) = due(clip)
                && sprites.get(id)?.parts.get(part).is_some_and(|part| part.image != image)
            {
                sprites.get_mut(id)?.parts[part].image = image;
            }
        }
        Some(())
    }
}

impl Scene {
    /// The clip behind a handle, unless it is stale.
    pub fn clip(&self, id: ClipId) -> Option<&Clip> {
        self.clips.get(id)
    }

    /// Gives a clip other frames, which show wherever it is used.
    pub fn replace_clip(&mut self, id: ClipId, clip: Clip) -> Result<(), SceneError> {
        *self.clips.get_mut(id).ok_or(SceneError::Stale("clip"))? = clip;
        // Tiles may show it.
        self.level_mut();
        self.playbacks.values_mut().filter(|it| it.clip == Some(id)).for_each(Playback::rewind);
        Ok(())
    }

    /// Plays a clip on a sprite. It does nothing while that clip is already playing, so it can be called every frame.
    pub fn play(&mut self, sprite: SpriteId, clip: ClipId) {
        if self.playing(sprite) != Some(clip) {
            let now = self.time();
            self.change_playback(sprite, |playback| {
                (playback.clip, playback.started_at) = (Some(clip), now);
                playback.rewind();
            });
        }
    }

    /// Plays a clip on one of a sprite's parts, in step with the sprite's own clip and facing.
    pub fn play_part(&mut self, sprite: SpriteId, part: usize, clip: ClipId) -> Result<(), SceneError> {
        let count = self.get(sprite).ok_or(SceneError::Stale("sprite"))?.parts.len();
        if part >= count {
            return Err(SceneError::NoSuchPart { index: part, count });
        }
        self.change_playback(sprite, |playback| {
            playback.part_clips.retain(|playing| playing.0 != part);
            playback.part_clips.push((part, clip));
        });
        Ok(())
    }

    /// Leaves a sprite and its parts on the images that they show.
    pub fn stop(&mut self, sprite: SpriteId) {
        self.change_playback(sprite, |playback| {
            *playback = Playback { facing: playback.facing, ..Playback::default() }
        });
    }

    /// The clip that a sprite plays. One that plays once counts until its last frame has had its time.
    pub fn playing(&self, sprite: SpriteId) -> Option<ClipId> {
        let playback = self.playbacks.get(sprite)?;
        playback.clip.filter(|&id| self.clip(id).is_some_and(|clip| !clip.is_over(self.time() - playback.started_at)))
    }

    /// Turns a sprite towards a direction in the world. A zero direction leaves it as it is.
    pub fn face(&mut self, sprite: SpriteId, direction: Vec3) {
        let on_screen = match self.camera.orbit {
            Some(orbit) => Vec2::from_angle(-orbit.yaw).rotate(direction.truncate()),
            None => self.camera.projection.project(direction.with_z(0.0)),
        };
        if let Some(facing) = Facing::towards(on_screen) {
            self.set_facing(sprite, facing);
        }
    }

    /// Chooses which of its clip's facings a sprite shows.
    pub fn set_facing(&mut self, sprite: SpriteId, facing: Facing) {
        if self.playbacks.get(sprite).is_none_or(|playback| playback.facing != facing) {
            self.change_playback(sprite, |playback| playback.facing = facing);
        }
    }

    /// Which way a sprite faces. Default south.
    pub fn facing(&self, sprite: SpriteId) -> Facing {
        self.playbacks.get(sprite).map_or_default(|playback| playback.facing)
    }

    /// The frame events of the last [`Self::advance`].
    pub fn events(&self) -> &[FrameEvent] {
        &self.events
    }

    fn change_playback(&mut self, sprite: SpriteId, change: impl FnOnce(&mut Playback)) {
        let now = self.time();
        if self.get(sprite).is_some()
            && let Some(entry) = self.playbacks.entry(sprite)
        {
            let playback = entry.or_default();
            change(playback);
            playback.show(sprite, now, &self.clips, &mut self.sprites);
        }
    }

    pub(crate) fn advance_clips(&mut self) {
        let now = self.time();
        self.events.clear();
        for (sprite, playback) in &mut self.playbacks {
            if now < playback.holds_until && playback.part_clips.is_empty() {
                continue;
            }
            if let Some(clip) = playback.clip.and_then(|clip| self.clips.get(clip)) {
                let (started, seconds_left) = clip.progress(now - playback.started_at);
                playback.holds_until = now + seconds_left;
                let new_frames = std::mem::replace(&mut playback.frames_reported, started)..started;
                if new_frames.is_empty() && playback.part_clips.is_empty() {
                    continue;
                }
                self.events.extend(clip.events_of(new_frames).map(|name| FrameEvent { sprite, name: name.clone() }));
            }
            playback.show(sprite, now, &self.clips, &mut self.sprites);
        }
    }
}
