//! Keeps a scene's blockers in an index that follows each change, and tells where those changes were.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::OnceLock,
};

use slotmap::{Key, SlotMap};

use super::{Blocker, BlockerId, Index, Placement};
use crate::{Rect, Revision, Scene, cached::Cached};

/// Whoever has missed more updates than this must look at everything again.
const UPDATES_REMEMBERED: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Blockers {
    pub all: SlotMap<BlockerId, Blocker>,
    current: OnceLock<Filed>,
    /// What was current before the blockers that follow it changed.
    outdated: Cached<Option<(Filed, Vec<BlockerId>)>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Filed {
    /// All but the riders, which move with no change of their own.
    index: Index,
    riders: BTreeSet<BlockerId>,
    revision: Revision,
    /// For each of the latest updates, the revision before it and the areas that it changed.
    updates: VecDeque<(Revision, Vec<Rect>)>,
}

impl Filed {
    fn file(&mut self, scene: &Scene, id: BlockerId) -> Option<Rect> {
        let blocker = scene.blockers.get(id);
        let rides = blocker.is_some_and(|blocker| blocker.rides.is_some());
        _ = if rides { self.riders.insert(id) } else { self.riders.remove(&id) };
        // The lower half of a key is its slot.
        self.index.set(id.data().as_ffi() as u32, blocker.filter(|_| !rides).and_then(|it| Placement::of(it, scene)))
    }

    fn update(&mut self, scene: &Scene, changed: Vec<BlockerId>) {
        let mut areas: Vec<_> = changed.into_iter().filter_map(|id| self.file(scene, id)).collect();
        if !areas.is_empty() {
            areas.iter_mut().for_each(|area| *area = self.index.unbury(*area));
            self.updates.truncate(UPDATES_REMEMBERED - 1);
            self.updates.push_front((std::mem::take(&mut self.revision), areas));
        }
    }

    fn changed_since(&self, seen: Option<Revision>) -> Vec<Rect> {
        match self.updates.iter().position(|update| Some(update.0) == seen) {
            Some(oldest) => self.updates.range(..=oldest).flat_map(|update| &update.1).copied().collect(),
            None if seen == Some(self.revision) => Vec::new(),
            None => vec![Rect::default().grown(f32::INFINITY)],
        }
    }
}

impl Blockers {
    pub fn insert(&mut self, blocker: Blocker) -> BlockerId {
        let id = self.all.insert(blocker);
        self.touch(id);
        id
    }

    pub fn remove(&mut self, id: BlockerId) -> bool {
        self.touch(id);
        self.all.remove(id).is_some()
    }

    pub fn get(&self, id: BlockerId) -> Option<&Blocker> {
        self.all.get(id)
    }

    pub fn get_mut(&mut self, id: BlockerId) -> Option<&mut Blocker> {
        self.touch(id);
        self.all.get_mut(id)
    }

    fn touch(&mut self, id: BlockerId) {
        let mut outdated = self.outdated.lock();
        if let Some(filed) = self.current.take() {
            *outdated = Some((filed, Vec::new()));
        }
        if let Some((_, changed)) = &mut *outdated
            && self.all.contains_key(id)
            && changed.last() != Some(&id)
        {
            changed.push(id);
        }
        // Past this, filing them all anew is faster.
        outdated.take_if(|(_, changed)| changed.len() > 16 + self.all.len() / 2);
    }
}

/// Follows a scene's blockers.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    seen: Option<Revision>,
    riders: Index,
}

impl Watch {
    /// Returns the areas in which they have changed since the last look. Of the riders, just those count that `wants`
    /// accepts.
    pub fn look(&mut self, scene: &Scene, wants: impl Fn(&Blocker) -> bool) -> Vec<Rect> {
        let filed = scene.filed_blockers();
        let mut changed = filed.changed_since(self.seen.replace(filed.revision));
        let riders = filed.riders.iter().map(|&id| Some(&scene[id]).filter(|blocker| wants(blocker)));
        let placements = riders.map(|rider| Placement::of(rider?, scene)).chain(std::iter::repeat(None));
        for (slot, placement) in (0..self.riders.slot_count().max(filed.riders.len()) as u32).zip(placements) {
            changed.extend(self.riders.set(slot, placement).map(|area| self.riders.unbury(area)));
        }
        changed
    }

    /// Those that stand by themselves, and the riders as of the last look.
    pub fn indices<'a>(&'a self, scene: &'a Scene) -> [&'a Index; 2] {
        [&scene.filed_blockers().index, &self.riders]
    }
}

impl Scene {
    /// All blockers.
    pub fn blockers(&self) -> impl ExactSizeIterator<Item = (BlockerId, &Blocker)> {
        self.blockers.all.iter()
    }

    /// Whether light may pass over or under some blocker.
    pub fn has_bounded_blockers(&self) -> bool {
        self.filed_blockers().index.has_bounded() || !self.filed_blockers().riders.is_empty()
    }

    pub(crate) fn filed_blockers(&self) -> &Filed {
        self.blockers.current.get_or_init(|| match self.blockers.outdated.lock().take() {
            Some((mut filed, changed)) => {
                filed.update(self, changed);
                filed
            }
            None => {
                let mut filed = Filed::default();
                self.blockers.all.keys().for_each(|id| _ = filed.file(self, id));
                filed
            }
        })
    }
}
