//! Meshes and voxels, placed in the world.

mod motion;
mod rays;
mod walking;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec3};

pub(crate) use self::{motion::Motion, rays::Targets};
pub use self::{motion::Play, rays::Hit};
use crate::{
    Bounds, Carrier, Color, InFog, MaterialId, Mesh, MeshId, Revision, Roster, Scene, Silhouette, Voxels, VoxelsId,
};

slotmap::new_key_type! {
    /// A model in a scene.
    pub struct ModelId;
}

/// What a [`Model`] shows. Handles convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Solid {
    /// A mesh.
    Mesh(MeshId),
    /// Voxels.
    Voxels(VoxelsId),
}

impl From<MeshId> for Solid {
    fn from(mesh: MeshId) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<VoxelsId> for Solid {
    fn from(voxels: VoxelsId) -> Self {
        Self::Voxels(voxels)
    }
}

/// A mesh or voxels in the world. Models that show the same mesh share their draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// What it shows. With a stale handle it shows nothing.
    pub solid: Solid,
    /// Where its origin is: in the world, or in the space of what it rides on.
    pub position: Vec3,
    /// How it is turned. Unturned, its front looks along +y.
    pub rotation: Quat,
    /// World units for each of its own. Default 1; a negative one mirrors it.
    pub scale: Vec3,
    /// Multiplies its colours. Default white.
    pub tint: Color,
    /// Default true.
    pub visible: bool,
    /// Actors are not scenery: no cutaway opens them, nobody walks on them, and by default they show no silhouette of
    /// those whom they cover. A model with a silhouette is an actor whatever this says.
    pub actor: bool,
    /// How it shows where scenery covers it. Default none.
    pub silhouette: Option<Silhouette>,
    /// Whether the actors that it covers show through as silhouettes. Default true.
    pub reveals: bool,
    /// Whether a cutaway opens it. Default true.
    pub cuttable: bool,
    /// What the fog of war does to it.
    pub in_fog: InFog,
    /// Whether it stops the eyes at whose height it is. Default true; an actor and glass never do.
    pub blocks_sight: bool,
    /// Whether it casts shadows. Default true.
    pub casts_shadow: bool,
    /// How far the wind and walkers bend it, from 0 to 1 as for grass. Default 0.
    pub sway: f32,
    /// Whether it parts foliage and stirs water and the fluid: always if it is an actor, and else while it moves.
    /// Default true.
    pub stirs: bool,
    /// A material for all of it. Its shader is given the colours that the model would have had.
    pub material: Option<MaterialId>,
    /// Four numbers for the material's shader. Default 0.
    pub params: Vec4,
    /// What carries it. The two are one actor, with the carrier's silhouette, and it is hidden while that is.
    pub rides: Option<Carrier>,
    /// The bones whose triangles are left out. [`Scene::set_bone_visible`] finds them by name.
    pub hidden_bones: Vec<usize>,
}

impl Model {
    /// A model at the origin.
    pub fn new(solid: impl Into<Solid>) -> Self {
        Self {
            solid: solid.into(),
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            tint: Color::WHITE,
            visible: true,
            actor: false,
            silhouette: None,
            reveals: true,
            cuttable: true,
            in_fog: InFog::Auto,
            blocks_sight: true,
            casts_shadow: true,
            sway: 0.0,
            stirs: true,
            material: None,
            params: Vec4::ZERO,
            rides: None,
            hidden_bones: Vec::new(),
        }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets the height above the ground.
    #[must_use]
    pub fn raised(self, z: f32) -> Self {
        Self { position: self.position.with_z(z), ..self }
    }

    /// Sets [`Self::rotation`] to a turn about the vertical, from the world's x towards its y.
    #[must_use]
    pub fn turned(self, radians: f32) -> Self {
        Self { rotation: Quat::from_rotation_z(radians), ..self }
    }

    /// Sets [`Self::scale`], the same on all axes.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: Vec3::splat(scale), ..self }
    }

    /// Sets [`Self::tint`].
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Makes it an actor with no silhouette.
    #[must_use]
    pub fn actor(self) -> Self {
        Self { actor: true, ..self }
    }

    /// Makes it an actor that shows through scenery.
    #[must_use]
    pub fn silhouette(self, silhouette: impl Into<Silhouette>) -> Self {
        Self { silhouette: Some(silhouette.into()), ..self }
    }

    /// Sets [`Self::cuttable`].
    #[must_use]
    pub fn cuttable(self, cuttable: bool) -> Self {
        Self { cuttable, ..self }
    }

    /// Sets [`Self::sway`]. It bends above its origin.
    #[must_use]
    pub fn sway(self, sway: f32) -> Self {
        Self { sway, ..self }
    }

    /// Makes it grass or a bush: it sways, and stops no sight, and covers actors without a silhouette or a cutaway.
    #[must_use]
    pub fn foliage(self) -> Self {
        Self { sway: 1.0, reveals: false, cuttable: false, blocks_sight: false, ..self }
    }

    /// Sets [`Self::in_fog`].
    #[must_use]
    pub fn in_fog(self, in_fog: InFog) -> Self {
        Self { in_fog, ..self }
    }

    /// Sets [`Self::material`].
    #[must_use]
    pub fn material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Sets [`Self::rides`].
    #[must_use]
    pub fn on(self, carrier: impl Into<Carrier>) -> Self {
        Self { rides: Some(carrier.into()), ..self }
    }

    /// Turns its front towards a direction along the ground, by at most `radians`. A zero direction leaves it.
    pub fn turn_towards(&mut self, direction: Vec3, radians: f32) {
        if let Some(way) = direction.truncate().try_normalize() {
            self.rotation = self.rotation.rotate_towards(Quat::from_rotation_z(Vec2::Y.angle_to(way)), radians);
        }
    }

    /// Whether it is an actor rather than scenery.
    pub fn is_actor(&self) -> bool {
        self.actor || self.silhouette.is_some()
    }

    /// From its own space to that of its position.
    #[inline]
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// A model that is drawn, with what it takes from its carrier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// From its own space to the world.
    pub transform: Affine3A,
    /// Holds it in the world, in any pose.
    pub bounds: Bounds,
    /// Itself, or what carries it in the end.
    pub root: Carrier,
    /// Whether it or that is an actor.
    pub is_actor: bool,
    /// Its own, or that one's.
    pub silhouette: Option<Silhouette>,
    /// From 0 to 1.
    pub sway: f32,
}

impl Placing {
    /// Whether walkers stand on it and are stopped by it.
    pub(crate) fn is_firm(&self) -> bool {
        !self.is_actor && self.sway < 1.0
    }
}

impl Scene {
    /// All models.
    pub fn models(&self) -> &Roster<ModelId, Model> {
        &self.models
    }

    /// A model, unless the handle is stale.
    #[inline]
    pub fn model(&self, id: ModelId) -> Option<&Model> {
        self.models.get(id)
    }

    /// All meshes.
    pub fn meshes(&self) -> impl Iterator<Item = (MeshId, &Mesh)> {
        self.meshes.iter()
    }

    /// A mesh, unless the handle is stale.
    #[inline]
    pub fn mesh(&self, id: MeshId) -> Option<&Mesh> {
        self.meshes.get(id)
    }

    /// Voxels, unless the handle is stale.
    pub fn voxels(&self, id: VoxelsId) -> Option<&Voxels> {
        self.voxels.get(id)
    }

    /// Where a model is drawn, unless it is hidden, gone or empty.
    pub fn placing_of(&self, id: ModelId) -> Option<Placing> {
        let model = self.model(id).filter(|model| model.visible)?;
        let (transform, root) = match model.rides {
            Some(_) => (self.transform_of(id)?, self.root_of(id)?),
            None => (model.transform(), id.into()),
        };
        let (actor, silhouette) = match root {
            Carrier::Sprite(sprite) => (self[sprite].actor, self[sprite].silhouette),
            Carrier::Model(root) | Carrier::Bone(root, _) => (self[root].actor, self[root].silhouette),
        };
        let silhouette = model.silhouette.or(silhouette);
        let bounds = match model.solid {
            Solid::Mesh(mesh) => self.mesh(mesh)?.reach(),
            Solid::Voxels(voxels) => self.voxels(voxels)?.bounds(),
        };
        let bounds = bounds.grown(model.material.map_or(0.0, |material| self[material].margin.max(0.0)));
        let (bounds, is_actor) = (bounds.transformed(&transform), model.actor || actor || silhouette.is_some());
        let is_sound = !bounds.is_empty() && transform.is_finite() && transform.matrix3.determinant() != 0.0;
        let sway = self.ground.foliage.of(model.sway);
        let bent = Vec2::splat(sway * (bounds.max.z - transform.translation.z).max(0.0)).extend(0.0);
        let bounds = Bounds { min: bounds.min - bent, max: bounds.max + bent };
        is_sound.then_some(Placing { transform, bounds, root, is_actor, silhouette, sway })
    }

    /// The box around a mesh at rest, or around voxels, in their own units.
    pub fn bounds_of(&self, solid: impl Into<Solid>) -> Bounds {
        match solid.into() {
            Solid::Mesh(mesh) => self[mesh].bounds(),
            Solid::Voxels(voxels) => self[voxels].bounds(),
        }
    }

    /// Changes when a mesh's or some voxels' shape does.
    pub fn revision_of(&self, solid: impl Into<Solid>) -> Revision {
        match solid.into() {
            Solid::Mesh(mesh) => self[mesh].revision(),
            Solid::Voxels(voxels) => self[voxels].revision(),
        }
    }

    /// The box in the world around all models that are drawn, at rest.
    pub fn bounds_of_models(&self) -> Bounds {
        let each = self
            .models
            .iter()
            .filter_map(|(id, model)| Some(self.bounds_of(model.solid).transformed(&self.placing_of(id)?.transform)));
        each.fold(Bounds::NOTHING, Bounds::union)
    }
}
