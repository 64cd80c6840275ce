use std::{
    collections::BTreeMap,
    ops::{Index, IndexMut},
    sync::OnceLock,
};

use slotmap::{SecondaryMap, SlotMap};

use crate::{
    Blocker, BlockerId, Camera, Carrier, Clip, ClipId, Color, DebugView, Filter, FrameEvent, Image, ImageId, Level,
    Light, LightId, Lighting, LiveImage, Material, MaterialId, Mesh, MeshId, Model, ModelId, Quality, Region, Revision,
    Roster, Shader, ShaderId, Sprite, SpriteId, Voxels, VoxelsId,
    blocker::Blockers,
    cached::Cached,
    canvas::{Canvas, Font, FontId, Typesetter},
    fog::{Explored, Eye, EyeId, Fog, Memories, SightCache, Team},
    ground::{Decal, DecalId, Dye, DyeId, Ground, Plume, PlumeId, Water, WaterId, Wind},
    images::Images,
    level::Survey,
    model::Motion,
    particles::{Effect, EffectId, Emitter, EmitterId, Mirror, MirrorId, Particles},
    playback::Playback,
    revision::Identity,
    whereabouts::{CoverPlaces, ModelPlaces},
};

/// All that is drawn, as plain data. It needs no GPU, and any number of renderers can draw it.
///
/// [`Scene::add`] returns a handle, and `scene[handle]` reaches all but an image, a clip or a font. A stale handle
/// never panics and never reaches something else: it reads a placeholder, and what is written through it is dropped.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The camera that is used unless a target names another.
    pub camera: Camera,
    /// What shows where nothing is drawn. Default clear.
    pub background: Color,
    /// How images are sampled unless a material says otherwise. Default nearest.
    pub filter: Filter,
    /// The ambient light, the sun, and how light looks.
    pub lighting: Lighting,
    /// The fog of war.
    pub fog: Fog,
    /// The wind.
    pub wind: Wind,
    /// How many world units make a metre, which sets the scale of ripples, gusts and the fluid. Default 16, as in
    /// pixel art.
    pub metre: f32,
    /// How much of all this is drawn. Default all.
    pub quality: Quality,
    /// Shows one of the frame's inner pictures in its place.
    pub debug: Option<DebugView>,
    /// Whether an actor shows the silhouette of one whom it covers. Default false.
    pub actors_cover_actors: bool,
    identity: Identity,
    pub(crate) ground: Ground,
    pub(crate) particles: Particles,
    pub(crate) images: Images,
    pub(crate) sprites: Roster<SpriteId, Sprite>,
    pub(crate) models: Roster<ModelId, Model>,
    pub(crate) meshes: SlotMap<MeshId, Mesh>,
    pub(crate) voxels: SlotMap<VoxelsId, Voxels>,
    pub(crate) motions: SecondaryMap<ModelId, Motion>,
    pub(crate) clips: SlotMap<ClipId, Clip>,
    pub(crate) playbacks: SecondaryMap<SpriteId, Playback>,
    pub(crate) events: Vec<FrameEvent>,
    pub(crate) lights: SlotMap<LightId, Light>,
    pub(crate) blockers: Blockers,
    pub(crate) eyes: SlotMap<EyeId, Eye>,
    pub(crate) explored: BTreeMap<Team, Explored>,
    pub(crate) memories: Memories,
    pub(crate) sights: Cached<SightCache>,
    pub(crate) model_places: Cached<ModelPlaces>,
    pub(crate) cover_places: Cached<CoverPlaces>,
    /// Changes when an eye or a blocker may have.
    pub(crate) sight_revision: Revision,
    /// Changes when a mesh or voxels may have.
    pub(crate) solids_revision: Revision,
    pub(crate) canvas: Canvas,
    pub(crate) typesetter: Typesetter,
    pub(crate) names: BTreeMap<String, Carrier>,
    pub(crate) materials: SlotMap<MaterialId, Material>,
    materials_revision: Revision,
    pub(crate) shaders: SlotMap<ShaderId, Shader>,
    pub(crate) level: Level,
    pub(crate) level_revision: Revision,
    pub(crate) survey: OnceLock<Survey>,
    time: f64,
    placeholders: [Placeholders; 2],
}

/// What stale handles reach. One set is read, and another takes the writes.
#[derive(Clone, Debug)]
struct Placeholders {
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

impl Default for Scene {
    fn default() -> Self {
        let placeholders = Placeholders {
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
        };
        Self {
            camera: Camera::default(),
            background: Color::CLEAR,
            filter: Filter::Nearest,
            lighting: Lighting::default(),
            quality: Quality::HIGH,
            debug: None,
            wind: Wind::default(),
            metre: 16.0,
            identity: Identity::default(),
            ground: Ground::default(),
            particles: Particles::default(),
            fog: Fog::default(),
            eyes: SlotMap::default(),
            explored: BTreeMap::new(),
            memories: Memories::default(),
            sights: Cached::default(),
            model_places: Cached::default(),
            cover_places: Cached::default(),
            sight_revision: Revision::fresh(),
            solids_revision: Revision::fresh(),
            lights: SlotMap::default(),
            blockers: Blockers::default(),
            actors_cover_actors: false,
            images: Images::default(),
            sprites: Roster::default(),
            models: Roster::default(),
            meshes: SlotMap::default(),
            voxels: SlotMap::default(),
            motions: SecondaryMap::default(),
            clips: SlotMap::default(),
            playbacks: SecondaryMap::default(),
            events: Vec::new(),
            canvas: Canvas::default(),
            typesetter: Typesetter::default(),
            names: BTreeMap::new(),
            materials: SlotMap::default(),
            materials_revision: Revision::fresh(),
            shaders: SlotMap::default(),
            level: Level::default(),
            level_revision: Revision::fresh(),
            survey: OnceLock::new(),
            time: 0.0,
            placeholders: [placeholders.clone(), placeholders],
        }
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sprite, an image, a light or anything else that is [`Addable`], and returns its handle.
    pub fn add<T: Addable>(&mut self, thing: T) -> T::Id {
        thing.add_to(self)
    }

    /// Removes what a handle stands for, and says whether it was still there. An image takes its regions along.
    pub fn remove(&mut self, handle: impl Handle) -> bool {
        handle.remove_from(self)
    }

    /// A sprite, unless the handle is stale.
    #[inline]
    pub fn get(&self, sprite: SpriteId) -> Option<&Sprite> {
        self.sprites.get(sprite)
    }

    /// A sprite to change, unless the handle is stale.
    #[inline]
    pub fn get_mut(&mut self, sprite: SpriteId) -> Option<&mut Sprite> {
        self.sprites.get_mut(sprite)
    }

    /// All sprites.
    pub fn sprites(&self) -> &Roster<SpriteId, Sprite> {
        &self.sprites
    }

    /// All materials.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        self.materials.iter()
    }

    /// Changes when a material or a shader may have.
    pub fn materials_revision(&self) -> Revision {
        self.materials_revision
    }

    /// All shaders.
    pub fn shaders(&self) -> impl Iterator<Item = (ShaderId, &Shader)> {
        self.shaders.iter()
    }

    /// Tells scenes apart, a clone too, for a cache that remembers earlier frames.
    pub fn identity(&self) -> Revision {
        self.identity.0
    }

    /// The scene's clock, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Starts a frame: records what the eyes see and where things have moved, empties the canvas, and runs the clock,
    /// the animations and the cameras. A step that is negative or not finite counts as 0.
    pub fn advance(&mut self, seconds: impl Into<f64>) {
        let seconds = Some(seconds.into()).filter(|seconds| seconds.is_finite()).unwrap_or(0.0).max(0.0);
        if self.fog.enabled {
            let explored = std::mem::take(&mut self.explored);
            self.explored = self.with_sight_recorded(explored);
            self.update_memories();
        }
        self.advance_ground(seconds);
        self.time += seconds;
        self.canvas.clear();
        self.typesetter.start_frame();
        self.advance_clips();
        self.motions.values_mut().for_each(|motion| motion.advance(seconds));
        self.advance_emitters();
        self.advance_mirrors();
        self.advance_live_images(seconds as f32);
        let mut camera = self.camera.clone();
        camera.advance(self, seconds as f32);
        self.camera = camera;
    }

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
