//! Follows the scene's models for one view. Each has the instance record with its index in the scene.

use std::mem::Discriminant;

use overlight_scene::{
    Blend, Bookmark, Bounds, Carrier, Clusters, Model, ModelId, Placing, Revision, Scene, ShaderId, Solid, VoxelsId,
    voxels::Relief,
};
use rustc_hash::FxHashMap;

use super::{Stock, records::InstanceRecord};
use crate::{
    RenderError,
    art::Encoder,
    fog::Secrets,
    gpu::{Context, GpuArray},
    material::Finish,
};

/// Models of one class can share their draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class {
    /// The bits of its solid's length. Small things are drawn first, since they stand in front of large ones.
    pub size: u32,
    pub solid: Solid,
    pub shader: Option<ShaderId>,
    /// What takes the place of the coats' blends, unless it is `Auto`.
    pub blend: Blend,
    pub is_marked: bool,
    pub is_mirrored: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Resident {
    pub id: ModelId,
    pub class: Class,
    pub transform: glam::Affine3A,
    pub bounds: Bounds,
    pub root: Carrier,
    pub is_actor: bool,
    pub is_cuttable: bool,
    pub casts_shadow: bool,
    /// Of its mesh or voxels.
    shape: Revision,
    /// Its shadow may change at any time, by its animation or its shader.
    pub is_restless: bool,
}

pub struct Residents {
    pub instances: GpuArray<InstanceRecord>,
    pub slots: Vec<Option<Resident>>,
    /// For each slot, a number that changes with its shadow.
    pub stamps: Vec<u64>,
    pub clusters: Clusters,
    /// The slots that can change with no change to their model: riders, rigged meshes and what fog hides.
    watched: Vec<u32>,
    /// The shape and the relief of the voxels in use.
    voxels: FxHashMap<VoxelsId, (Revision, Relief)>,
    bookmark: Option<Bookmark>,
    looks: Option<(bool, Discriminant<Secrets>)>,
    /// The generations of the materials and of the coats.
    seen: [u64; 2],
    clock: u64,
}

impl Residents {
    pub fn new(context: &mut Context) -> Self {
        Self {
            instances: GpuArray::storage(context, "instances"),
            slots: Vec::new(),
            stamps: Vec::new(),
            clusters: Clusters::default(),
            watched: Vec::new(),
            voxels: FxHashMap::default(),
            bookmark: None,
            looks: None,
            seen: [0; 2],
            clock: 0,
        }
    }

    pub fn sync(&mut self, encoder: &mut Encoder<'_>, stock: &mut Stock) {
        let (scene, models) = (encoder.scene, encoder.scene.models());
        let limit = GpuArray::<InstanceRecord>::most(encoder.context);
        let count = models.slots().len().min(limit);
        if count < models.slots().len() {
            encoder.context.report(RenderError::TooMany { what: "models", limit });
        }
        let looks = (scene.actors_cover_actors, encoder.secrets.kind());
        let has_same_looks = self.looks.replace(looks) == Some(looks);
        let mut due = models.catch_up(&mut self.bookmark).filter(|_| has_same_looks).unwrap_or_else(|| {
            (self.slots, self.watched, self.clusters) = Default::default();
            (0..count).collect()
        });
        self.slots.resize(count, None);
        self.stamps.resize(count, 0);
        self.instances.resize(count);
        self.clock += 1;

        let [materials, coats] = [&encoder.materials.changes, &stock.changes];
        let since = std::mem::replace(&mut self.seen, [materials.generation, coats.generation]);
        if since != self.seen {
            due.extend((0..count).filter(|&slot| {
                let InstanceRecord { material, first_coat, .. } = self.instances[slot];
                materials.is_outdated(material & Finish::INDEX_BITS, since[0])
                    || coats.is_outdated(first_coat, since[1])
            }));
        }
        let edited: FxHashMap<_, _> =
            self.voxels.extract_if(|&id, seen| (scene[id].revision(), scene[id].relief) != *seen).collect();
        if !edited.is_empty() {
            let shows_edited = |model: &Model| matches!(model.solid, Solid::Voxels(id) if edited.contains_key(&id));
            due.extend((0..count).filter(|&slot| models.slots()[slot].as_ref().is_some_and(shows_edited)));
        }
        if let Some(subject) = encoder.secrets.subject() {
            let is_carried = |&slot: &usize| models.id_at(slot).and_then(|id| scene.root_of(id)) == Some(subject);
            due = scene.riders().into_iter().filter(is_carried).collect();
            due.extend(subject.model().and_then(|id| models.index_of(id)));
        }
        due.extend(self.watched.drain(..).map(|slot| slot as usize));
        due.sort();
        due.dedup();
        let mut moved = Vec::new();
        for slot in due.into_iter().take_while(|&slot| slot < count) {
            let new = self.renew(encoder, stock, slot);
            let old = std::mem::replace(&mut self.slots[slot], new);
            let [from, to] = [&old, &new].map(|resident| resident.as_ref().map(|it| it.bounds));
            moved.extend((from != to).then_some((slot, to)));
            if old != new || new.is_some_and(|new| new.is_restless) {
                self.stamps[slot] = self.clock;
            }
        }
        self.clusters.update(moved);
    }

    /// The slots of those that both tests accept, in rising order. `meets` is as for [`Clusters::find`].
    pub fn find(&self, meets: impl Fn(Bounds) -> bool, wants: impl Fn(&Resident) -> bool) -> Vec<u32> {
        let mut found = self.clusters.find(meets);
        found.retain(|&slot| self.slots[slot as usize].as_ref().is_some_and(&wants));
        found
    }

    fn renew(&mut self, encoder: &mut Encoder<'_>, stock: &mut Stock, slot: usize) -> Option<Resident> {
        let scene = encoder.scene;
        let (id, model) = (scene.models().id_at(slot)?, scene.models().slots()[slot].as_ref()?);
        let (relief, can_change) = match model.solid {
            Solid::Mesh(mesh) => (Relief::NONE, scene[mesh].rig().is_some()),
            Solid::Voxels(id) => (self.voxels.entry(id).or_insert((scene[id].revision(), scene[id].relief)).1, false),
        };
        let may_be_hidden = encoder.secrets.may_hide(scene.in_fog_of(id)) || model.rides.is_some();
        if can_change || may_be_hidden {
            self.watched.push(slot as u32);
        }
        let (first_coat, finish) =
            (stock.coats(encoder, model.solid).records.start, encoder.materials.finish(model.material));
        let is_shown = |&id: &ModelId| !(may_be_hidden && encoder.secrets.hide(scene, id.into()));
        let Some(placing) = Some(id).filter(is_shown).and_then(|id| scene.placing_of(id)) else {
            // Its mesh may be empty now, and filled later.
            self.instances.set(slot, InstanceRecord { first_coat, ..self.instances[slot] });
            return None;
        };
        let mut record = InstanceRecord::of(model, &placing, finish, scene.actors_cover_actors, relief);
        record.set_never_dimmed([id.into(), placing.root].into_iter().any(|it| scene.in_fog_of(it).is_never_dimmed()));
        let first_joint = match model.solid {
            Solid::Mesh(_) => self.instances[slot].first_joint,
            Solid::Voxels(voxels) => scene[voxels].kinds().0.len() as u32,
        };
        let (foot, give) = footing_of(scene, id, &placing);
        self.instances.set(slot, InstanceRecord { first_coat, first_joint, foot, give, ..record });

        let (shader, is_faded) = (finish.technique.shader, model.tint.tinted(finish.color).a < 255);
        let blend = match finish.technique.blend {
            Blend::Auto if is_faded => Blend::Alpha,
            blend => blend,
        };
        let (is_marked, is_mirrored) = (placing.silhouette.is_some(), placing.transform.matrix3.determinant() < 0.0);
        Some(Resident {
            id,
            class: Class {
                size: scene.bounds_of(model.solid).size().length().to_bits(),
                solid: model.solid,
                shader,
                blend,
                is_marked,
                is_mirrored,
            },
            transform: placing.transform,
            bounds: placing.bounds,
            root: placing.root,
            is_actor: placing.is_actor,
            is_cuttable: model.cuttable && !placing.is_actor,
            casts_shadow: model.casts_shadow,
            shape: scene.revision_of(model.solid),
            is_restless: shader.is_some() || scene.is_posed(id) || !model.hidden_bones.is_empty(),
        })
    }
}

/// `foot` and `give` of `Instance` in `instance.wgsl`.
fn footing_of(scene: &Scene, id: ModelId, placing: &Placing) -> (glam::Vec3, f32) {
    let own = placing.transform.translation.into();
    if placing.is_actor {
        let carrier = placing.root.model().filter(|&root| root != id).and_then(|root| scene.placing_of(root));
        let foot = if placing.root == id.into() { own } else { scene.locate(placing.root).unwrap_or(own) };
        return (foot, 0.3 * carrier.unwrap_or(*placing).bounds.size().z);
    }
    let height = if let Solid::Mesh(_) = scene[id].solid { (placing.bounds.max.z - own.z).max(1e-6) } else { 1.0 };
    (own, placing.sway / height)
}
