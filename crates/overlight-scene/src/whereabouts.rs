//! Finds the models and the scenery sprites in a place without looking at the rest. A scene that is never asked pays
//! nothing.

use std::collections::BTreeSet;

use crate::{Bookmark, Bounds, Clusters, Projection, Rect, Revision, Scene, Sprite, SpriteId};

#[derive(Clone, Debug, Default)]
pub(crate) struct ModelPlaces {
    bookmark: Option<Bookmark>,
    solids: Option<Revision>,
    /// For each model, that of its mesh or voxels.
    shapes: Vec<Option<Revision>>,
    clusters: Clusters,
    /// They move with no change of their own, so they may be anywhere.
    riders: BTreeSet<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CoverPlaces {
    bookmark: Option<Bookmark>,
    rules: Option<(Projection, Revision)>,
    /// In picture space.
    clusters: Clusters,
}

impl ModelPlaces {
    fn follow(&mut self, scene: &Scene) {
        let models = scene.models.slots();
        let shape_at = |index: usize| Some(scene.revision_of(models[index].as_ref()?.solid));
        let mut due = scene.models.catch_up(&mut self.bookmark).unwrap_or_else(|| {
            (self.clusters, self.riders) = Default::default();
            (0..models.len()).collect()
        });
        self.shapes.resize(models.len(), None);
        if self.solids.replace(scene.solids_revision) != Some(scene.solids_revision) {
            due.extend((0..models.len()).filter(|&index| self.shapes[index] != shape_at(index)));
        }
        self.clusters.update(due.into_iter().map(|index| {
            self.shapes[index] = shape_at(index);
            if models[index].as_ref().is_some_and(|model| model.rides.is_some()) {
                self.riders.insert(index as u32);
                return (index, None);
            }
            self.riders.remove(&(index as u32));
            (index, scene.models.id_at(index).and_then(|id| Some(scene.placing_of(id)?.bounds)))
        }));
    }
}

impl CoverPlaces {
    fn follow(&mut self, scene: &Scene, projection: Projection) {
        let (sprites, rules) = (scene.sprites.slots(), (projection, scene.images.shapes_revision));
        let has_same_rules = self.rules.replace(rules) == Some(rules);
        let due = scene.sprites.catch_up(&mut self.bookmark).filter(|_| has_same_rules).unwrap_or_else(|| {
            self.clusters = Clusters::default();
            (0..sprites.len()).collect()
        });
        let bounds_of = |sprite: &Sprite| {
            let parts = sprite.art(scene, projection).filter(|art| art.is_cuttable);
            let area = parts.map(|art| scene.whole_bounds_of(&art)).reduce(Rect::union)?;
            let area = area.moved(projection.project(sprite.position));
            Some(Bounds { min: area.min.extend(0.0), max: area.max.extend(0.0) })
        };
        let covers = |sprite: &&Sprite| sprite.visible && sprite.reveals && !sprite.is_actor();
        self.clusters
            .update(due.into_iter().map(|index| (index, sprites[index].as_ref().filter(covers).and_then(bounds_of))));
    }
}

impl Scene {
    /// The indices of the models that may meet something, in rising order. `meets` is as for [`Clusters::find`].
    pub(crate) fn models_near(&self, meets: impl Fn(Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut places = self.model_places.lock();
        places.follow(self);
        let mut found = places.clusters.find(meets);
        found.extend(&places.riders);
        found.sort();
        found.into_iter().map(|index| index as usize)
    }

    /// The sprites that a cutaway can open, among those whose area of picture space `meets` accepts.
    pub(crate) fn cover_near(&self, projection: Projection, meets: impl Fn(Rect) -> bool) -> Vec<SpriteId> {
        let mut places = self.cover_places.lock();
        places.follow(self, projection);
        let found = places.clusters.find(|bounds| meets(bounds.footprint()));
        found.into_iter().filter_map(|index| self.sprites.id_at(index as usize)).collect()
    }
}
