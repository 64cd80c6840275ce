mod handles;

use std::collections::BTreeMap;

use slotmap::{SecondaryMap, SlotMap};

use self::handles::Placeholders;
pub use self::handles::{Addable, Handle};
use crate::{
    Camera, Carrier, Clip, ClipId, Color, DebugView, Filter, FrameEvent, Level, Light, LightId, Lighting, Material,
    MaterialId, Mesh, MeshId, Model, ModelId, Quality, Revision, Roster, Shader, ShaderId, Sprite, SpriteId, Voxels,
    VoxelsId,
    blocker::Blockers,
    cached::Cached,
    canvas::{Canvas, DrawingId, Typesetter},
    fog::{Explored, Eye, EyeId, Fog, Gazes, Memories, Team},
    ground::{Ground, Wind},
    images::Images,
    level::Edits,
    model::Motion,
    particles::Particles,
    playback::Playback,
    revision::Identity,
    whereabouts::{ModelPlaces, Riders, SpritePlaces},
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
    pub(crate) gazes: Cached<Gazes>,
    pub(crate) model_places: Cached<ModelPlaces>,
    pub(crate) riders: Cached<Riders>,
    pub(crate) cover_places: Cached<SpritePlaces>,
    pub(crate) mapped_places: Cached<SpritePlaces>,
    /// Changes when an eye or a blocker may have.
    pub(crate) sight_revision: Revision,
    /// Changes when a mesh or voxels may have.
    pub(crate) solids_revision: Revision,
    pub(crate) canvas: Canvas,
    pub(crate) drawings: SlotMap<DrawingId, ()>,
    /// The one that pens draw into now.
    pub(crate) keeping: Option<DrawingId>,
    pub(crate) typesetter: Typesetter,
    pub(crate) names: BTreeMap<String, Carrier>,
    pub(crate) materials: SlotMap<MaterialId, Material>,
    materials_revision: Revision,
    pub(crate) shaders: SlotMap<ShaderId, Shader>,
    pub(crate) level: Level,
    pub(crate) level_edits: Edits,
    time: f64,
    placeholders: [Placeholders; 2],
}

impl Default for Scene {
    fn default() -> Self {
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
            gazes: Cached::default(),
            model_places: Cached::default(),
            riders: Cached::default(),
            cover_places: Cached::default(),
            mapped_places: Cached::default(),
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
            drawings: SlotMap::default(),
            keeping: None,
            typesetter: Typesetter::default(),
            names: BTreeMap::new(),
            materials: SlotMap::default(),
            materials_revision: Revision::fresh(),
            shaders: SlotMap::default(),
            level: Level::default(),
            level_edits: Edits::default(),
            time: 0.0,
            placeholders: Default::default(),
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

    /// Works out now what the first frame would wait for: the level's stances, where the blockers are, and what the
    /// eyes see. Call it on the thread that has loaded a large level.
    pub fn prepare(&self) {
        self.survey();
        self.filed_blockers();
        if self.fog.enabled {
            self.sight(Team::default());
        }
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
        self.clear_canvases();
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
}
