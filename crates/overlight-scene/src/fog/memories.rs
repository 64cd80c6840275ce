//! Keeps a copy of each remembered thing as each team last saw it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{InFog, Team};
use crate::{Bookmark, Carrier, Model, Scene, Sprite};

#[derive(Clone, Debug, Default)]
pub(crate) struct Memories {
    bookmarks: [Option<Bookmark>; 2],
    remembered: FxHashSet<Carrier>,
    /// The copy of each thing that a team has seen.
    copies: BTreeMap<(Team, Carrier), Carrier>,
}

impl Scene {
    pub(crate) fn update_memories(&mut self) {
        let mut memories = std::mem::take(&mut self.memories);
        let Memories { bookmarks: [sprites, models], remembered, copies } = &mut memories;
        remembered.extend(
            self.sprites
                .news(sprites)
                .filter(|(_, it)| it.in_fog == InFog::Remembered)
                .map(|(id, _)| Carrier::from(id)),
        );
        remembered.extend(
            self.models.news(models).filter(|(_, it)| it.in_fog == InFog::Remembered).map(|(id, _)| Carrier::from(id)),
        );
        remembered.retain(|&thing| self.locate(thing).is_some() && self.in_fog_of(thing) == InFog::Remembered);

        for sight in
            if remembered.is_empty() && copies.is_empty() { Vec::new() } else { self.with_sights(<[_]>::to_vec) }
        {
            let (team, mut seen): (_, Vec<_>) =
                (sight.team(), remembered.iter().filter(|&&thing| sight.shows(self, thing)).collect());
            seen.sort();
            let is_refuted = |&(own, thing): &(Team, Carrier), copy: &mut Carrier| {
                own == team
                    && seen.binary_search(&&thing).is_err()
                    && self.locate(*copy).is_none_or(|at| sight.is_visible(at))
            };
            let refuted: Vec<_> = copies.extract_if(.., is_refuted).collect();
            refuted.into_iter().for_each(|(_, copy)| self.remove_copy(copy));
            for &thing in seen {
                let copy = self.copy(thing, team, copies.get(&(team, thing)).copied());
                copies.insert((team, thing), copy);
            }
        }
        self.memories = memories;
    }

    pub(super) fn forget_memories(&mut self, team: Team) {
        let forgotten: Vec<_> = self.memories.copies.extract_if(.., |key, _| key.0 == team).collect();
        forgotten.into_iter().for_each(|(_, copy)| self.remove_copy(copy));
    }

    fn remove_copy(&mut self, copy: Carrier) {
        match copy {
            Carrier::Sprite(id) => self.remove(id),
            Carrier::Model(id) | Carrier::Bone(id, _) => self.remove(id),
        };
    }

    /// Brings the old copy up to date, or makes the first.
    fn copy(&mut self, thing: Carrier, team: Team, old: Option<Carrier>) -> Carrier {
        let (in_fog, old) = (InFog::Memory(team), old.filter(|&old| self.locate(old).is_some()));
        match thing {
            Carrier::Sprite(id) => {
                let mut copy: Sprite = self[id].clone();
                (copy.in_fog, copy.actor, copy.silhouette, copy.reveals) =
                    (in_fog, false, None, copy.reveals && !copy.is_actor());
                match old {
                    Some(Carrier::Sprite(old)) if self[old] != copy => self[old] = copy,
                    Some(_) => {}
                    None => return self.add(copy).into(),
                }
                old.unwrap_or(thing)
            }
            Carrier::Model(id) | Carrier::Bone(id, _) => {
                let (scale, rotation, position) =
                    self.transform_of(id).unwrap_or_default().to_scale_rotation_translation();
                let reveals = self[id].reveals && !self[id].is_actor();
                let copy = Model {
                    position,
                    rotation,
                    scale,
                    in_fog,
                    reveals,
                    actor: false,
                    silhouette: None,
                    rides: None,
                    ..self[id].clone()
                };
                let own = old.and_then(Carrier::model).unwrap_or_else(|| self.add(copy.clone()));
                if self[own] != copy {
                    self[own] = copy;
                }
                match self.motions.get(id).map(crate::model::Motion::frozen) {
                    Some(motion) => self.motions.insert(own, motion),
                    None => self.motions.remove(own),
                };
                own.into()
            }
        }
    }
}
