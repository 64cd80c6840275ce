//! Adding, removing and reaching things by their handles.

use std::ops::{Index, IndexMut};

use super::Scene;
use crate::{
    Blocker, BlockerId, Clip, ClipId, Image, ImageId, Light, LightId, LiveImage, Material, MaterialId, Mesh, MeshId,
    Model, ModelId, Region, Revision, Shader, ShaderId, Sprite, SpriteId, Voxels, VoxelsId,
    canvas::{DrawingId, Font, FontId},
    fog::{Eye, EyeId},
    ground::{Decal, DecalId, Dye, DyeId, Plume, PlumeId, Water, WaterId},
    particles::{Effect, EffectId, Emitter, EmitterId, Mirror, MirrorId},
};

/// What stale handles reach. One set is read, and another takes the writes.
#[derive(Clone, Debug)]
pub(super) struct Placeholders {
    sprite: Sprite,
    model: Model,
    mesh: Mesh,
    voxels: Voxels,
    material: Material,
    shader: Shader,
    light: Light,
    eye: Eye,
    blocker: Blocker,
    decal: Decal,
    water: Water,
    dye: Dye,
    plume: Plume,
    effect: Effect,
    emitter: Emitter,
    mirror: Mirror,
}

impl Default for Placeholders {
    fn default() -> Self {
        Self {
            sprite: Sprite::upright(ImageId::default()),
            model: Model::new(MeshId::default()),
            mesh: Mesh::default(),
            voxels: Voxels::default(),
            material: Material::default(),
            shader: Shader::new("", ""),
            light: Light::point(0.0),
            eye: Eye::new(0.0),
            blocker: Blocker::polyline([]),
            decal: Decal::new(ImageId::default()),
            water: Water::default(),
            dye: Dye::blood(),
            effect: Effect::default(),
            emitter: Emitter::new(EffectId::default()),
            mirror: Mirror::of(SpriteId::default(), 0.0, 0.0),
            plume: Plume::new(DyeId::default(), 0.0),
        }
    }
}

impl Scene {
    fn sight_changed(&mut self) -> &mut Self {
        self.sight_revision = Revision::fresh();
        self
    }

    fn solids_changed(&mut self) -> &mut Self {
        self.solids_revision = Revision::fresh();
        self
    }

    fn materials_changed(&mut self) -> &mut Self {
        self.materials_revision = Revision::fresh();
        self
    }
}

/// Something that [`Scene::add`] takes.
pub trait Addable {
    /// Its handle.
    type Id: Handle;

    /// Use [`Scene::add`].
    fn add_to(self, scene: &mut Scene) -> Self::Id;
}

/// Something that [`Scene::remove`] takes.
pub trait Handle: Copy {
    /// Use [`Scene::remove`].
    fn remove_from(self, scene: &mut Scene) -> bool;
}

macro_rules! stored {
    ($thing:ty, $id:ty, add: $add:expr, remove: $remove:expr) => {
        impl Addable for $thing {
            type Id = $id;

            fn add_to(self, scene: &mut Scene) -> $id {
                let add: fn(&mut Scene, $thing) -> $id = $add;
                add(scene, self)
            }
        }

        impl Handle for $id {
            fn remove_from(self, scene: &mut Scene) -> bool {
                let remove: fn(&mut Scene, $id) -> bool = $remove;
                remove(scene, self)
            }
        }
    };
}

stored!(Sprite, SpriteId,
    add: |scene, sprite| {
        scene.ground.foliage.of(sprite.sway);
        scene.sprites.insert(sprite)
    },
    remove: |scene, id| {
        scene.playbacks.remove(id);
        scene.sprites.remove(id).is_some()
    }
);
stored!(Model, ModelId,
    add: |scene, model| {
        scene.ground.foliage.of(model.sway);
        scene.models.insert(model)
    },
    remove: |scene, id| {
        scene.motions.remove(id);
        scene.models.remove(id).is_some()
    }
);
stored!(Mesh, MeshId,
    add: |scene, mesh| scene.meshes.insert(mesh),
    remove: |scene, id| scene.solids_changed().meshes.remove(id).is_some()
);
stored!(Voxels, VoxelsId,
    add: |scene, voxels| scene.voxels.insert(voxels),
    remove: |scene, id| scene.solids_changed().voxels.remove(id).is_some()
);
stored!(Image, ImageId,
    add: |scene, image| scene.images.regions.insert(Region::whole(image)),
    remove: Scene::remove_image
);
stored!(Clip, ClipId,
    add: |scene, clip| scene.clips.insert(clip),
    remove: |scene, id| {
        // Tiles may show it.
        scene.level_mut();
        scene.clips.remove(id).is_some()
    }
);
stored!(Material, MaterialId,
    add: |scene, material| scene.materials_changed().materials.insert(material),
    remove: |scene, id| scene.materials_changed().materials.remove(id).is_some()
);
stored!(Shader, ShaderId,
    add: |scene, shader| scene.materials_changed().shaders.insert(shader),
    remove: |scene, id| scene.materials_changed().shaders.remove(id).is_some()
);

stored!(Light, LightId,
    add: |scene, light| scene.lights.insert(light),
    remove: |scene, id| scene.lights.remove(id).is_some()
);
stored!(Blocker, BlockerId,
    add: |scene, blocker| scene.sight_changed().blockers.insert(blocker),
    remove: |scene, id| scene.sight_changed().blockers.remove(id)
);
stored!(Eye, EyeId,
    add: |scene, eye| {
        scene.fog.enabled = true;
        scene.sight_changed().eyes.insert(eye)
    },
    remove: |scene, id| scene.sight_changed().eyes.remove(id).is_some()
);
stored!(Decal, DecalId,
    add: |scene, decal| {
        let added_at = scene.time;
        scene.ground.decals.insert(Decal { added_at, ..decal })
    },
    remove: |scene, id| scene.ground.decals.remove(id).is_some()
);
stored!(Water, WaterId,
    add: |scene, water| scene.ground.waters.insert(water),
    remove: |scene, id| scene.ground.waters.remove(id).is_some()
);
stored!(Dye, DyeId,
    add: |scene, dye| scene.ground.dyes.insert(dye),
    remove: |scene, id| scene.ground.dyes.remove(id).is_some()
);
stored!(Plume, PlumeId,
    add: |scene, plume| scene.ground.plumes.insert(plume),
    remove: |scene, id| scene.ground.plumes.remove(id).is_some()
);
stored!(Effect, EffectId,
    add: |scene, effect| scene.effects_changed().particles.effects.insert(effect),
    remove: |scene, id| scene.effects_changed().particles.effects.remove(id).is_some()
);
stored!(Emitter, EmitterId, add: Scene::add_emitter, remove: Scene::remove_emitter);
stored!(Mirror, MirrorId,
    add: |scene, mirror| scene.particles.mirrors.insert(mirror),
    remove: |scene, id| scene.particles.mirrors.remove(id).is_some()
);
stored!(Font, FontId,
    add: |scene, font| scene.typesetter.fonts_mut().insert(font),
    remove: |scene, id| scene.typesetter.fonts_mut().remove(id).is_some()
);

impl Handle for DrawingId {
    fn remove_from(self, scene: &mut Scene) -> bool {
        scene.drawings.remove(self).is_some()
    }
}

impl Addable for crate::Swarm {
    type Id = EffectId;

    fn add_to(self, scene: &mut Scene) -> EffectId {
        scene.add(Effect::from(self))
    }
}

impl Addable for LiveImage {
    type Id = ImageId;

    fn add_to(self, scene: &mut Scene) -> ImageId {
        scene.add_live_image(self)
    }
}

macro_rules! indexed {
    ($id:ty, $thing:ty, $($store:ident).+, $placeholder:ident $(, $changed:ident)?) => {
        impl Index<$id> for Scene {
            type Output = $thing;

            #[inline]
            fn index(&self, id: $id) -> &$thing {
                self.$($store).+.get(id).unwrap_or(&self.placeholders[0].$placeholder)
            }
        }

        impl IndexMut<$id> for Scene {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $thing {
                $(self.$changed();)?
                self.$($store).+.get_mut(id).unwrap_or(&mut self.placeholders[1].$placeholder)
            }
        }
    };
}

indexed!(SpriteId, Sprite, sprites, sprite);
indexed!(MaterialId, Material, materials, material, materials_changed);
indexed!(ShaderId, Shader, shaders, shader, materials_changed);
indexed!(LightId, Light, lights, light);
indexed!(BlockerId, Blocker, blockers, blocker, sight_changed);
indexed!(EyeId, Eye, eyes, eye, sight_changed);
indexed!(ModelId, Model, models, model);
indexed!(MeshId, Mesh, meshes, mesh, solids_changed);
indexed!(VoxelsId, Voxels, voxels, voxels, solids_changed);
indexed!(DecalId, Decal, ground.decals, decal);
indexed!(WaterId, Water, ground.waters, water);
indexed!(DyeId, Dye, ground.dyes, dye);
indexed!(PlumeId, Plume, ground.plumes, plume);
indexed!(EffectId, Effect, particles.effects, effect, effects_changed);
indexed!(EmitterId, Emitter, particles.emitters, emitter);
indexed!(MirrorId, Mirror, particles.mirrors, mirror);
