//! Finds the models and the scenery sprites in a place without looking at the rest. A scene that is never asked pays
//! nothing.

use std::collections::BTreeSet;

use crate::{Art, Bookmark, Bounds, Clusters, InFog, Projection, Rect, Revision, Scene, Sprite, SpriteId};

#[derive(Clone, Debug, Default)]
pub(crate) struct ModelPlaces {
    bookmark: Option<Bookmark>,
    solids: Option<Revision>,
    /// For each model, that of its mesh or voxels.
    shapes: Vec<Option<Revision>>,
    /// Those that a local map shows, and the others.
    clusters: [Clusters; 2],
}

/// The models that ride. They move with no change of their own, so they may be anywhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Riders {
    bookmark: Option<Bookmark>,
    indices: BTreeSet<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SpritePlaces {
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
            self.clusters = Default::default();
            (0..models.len()).collect()
        });
        self.shapes.resize(models.len(), None);
        if self.solids.replace(scene.solids_revision) != Some(scene.solids_revision) {
            due.extend((0..models.len()).filter(|&index| self.shapes[index] != shape_at(index)));
        }
        let places = due.into_iter().map(|index| {
            self.shapes[index] = shape_at(index);
            let id = scene.models.id_at(index).filter(|_| !scene.is_rider(index));
            (index, id.and_then(|id| Some((scene.placing_of(id)?.bounds, scene.is_scenery(id)))))
        });
        let places: Vec<_> = places.collect();
        for (clusters, is_scenery) in self.clusters.iter_mut().zip([true, false]) {
            clusters
                .update(places.iter().map(|&(index, it)| (index, it.filter(|it| it.1 == is_scenery).map(|it| it.0))));
        }
    }
}

impl SpritePlaces {
    /// It holds the parts that `wants` accepts, which must always be the same test.
    fn follow(&mut self, scene: &Scene, projection: Projection, wants: fn(&Sprite, &Art) -> bool) {
        let (sprites, rules) = (scene.sprites.slots(), (projection, scene.images.shapes_revision));
        let has_same_rules = self.rules.replace(rules) == Some(rules);
        let due = scene.sprites.catch_up(&mut self.bookmark).filter(|_| has_same_rules).unwrap_or_else(|| {
            self.clusters = Clusters::default();
            (0..sprites.len()).collect()
        });
        let bounds_of = |sprite: &Sprite| {
            let parts = sprite.art(scene, projection).filter(|art| wants(sprite, art));
            let area = parts.map(|art| scene.whole_bounds_of(&art)).reduce(Rect::union)?;
            let area = area.moved(projection.project(sprite.position));
            Some(Bounds { min: area.min.extend(0.0), max: area.max.extend(0.0) })
        };
        self.clusters.update(due.into_iter().map(|index| (index, sprites[index].as_ref().and_then(bounds_of))));
    }
}

impl Scene {
    /// The indices of the models that may meet something, in rising order. `meets` is as for [`Clusters::find`].
    pub(crate) fn models_near(&self, meets: impl Fn(Bounds) -> bool) -> impl Iterator<Item = usize> {
        let mut places = self.model_places.lock();
        places.follow(self);
        let found = places.clusters.iter().flat_map(|clusters| clusters.find(&meets));
        let mut found: Vec<_> = found.map(|index| index as usize).chain(self.riders()).collect();
        found.sort();
        found.into_iter()
    }

    fn is_rider(&self, index: usize) -> bool {
        self.models.slots()[index].as_ref().is_some_and(|model| model.rides.is_some())
    }

    /// The indices in [`Self::models`] of those that ride on something, in rising order.
    pub fn riders(&self) -> Vec<usize> {
        let Riders { bookmark, indices } = &mut *self.riders.lock();
        let due = self.models.catch_up(bookmark).unwrap_or_else(|| {
            indices.clear();
            (0..self.models.slots().len()).collect()
        });
        for index in due {
            _ = if self.is_rider(index) { indices.insert(index) } else { indices.remove(&index) };
        }
        indices.iter().copied().collect()
    }

    /// The box around the models that a local map shows.
    pub fn bounds_of_scenery(&self) -> Bounds {
        let mut places = self.model_places.lock();
        places.follow(self);
        let riders = self.riders().into_iter().filter_map(|index| self.models.id_at(index));
        let riders = riders.filter(|&id| self.is_scenery(id)).filter_map(|id| Some(self.placing_of(id)?.bounds));
        riders.fold(places.clusters[0].bounds(), Bounds::union)
    }

    /// The area of picture space around the sprites that a local map shows.
    pub(crate) fn area_of_scenery(&self, projection: Projection) -> Rect {
        let mut places = self.mapped_places.lock();
        places.follow(self, projection, |it, _| it.visible && it.in_fog.settled(it.is_actor()) == InFog::Auto);
        places.clusters.bounds().footprint()
    }

    /// The sprites that a cutaway can open, among those whose area of picture space `meets` accepts.
    pub(crate) fn cover_near(&self, projection: Projection, meets: impl Fn(Rect) -> bool) -> Vec<SpriteId> {
        let mut places = self.cover_places.lock();
        places.follow(self, projection, |it, art| art.is_cuttable && it.visible && it.reveals && !it.is_actor());
        let found = places.clusters.find(|bounds| meets(bounds.footprint()));
        found.into_iter().filter_map(|index| self.sprites.id_at(index as usize)).collect()
    }
}
