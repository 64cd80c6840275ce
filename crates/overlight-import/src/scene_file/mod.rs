//! Scene files: RON that refers to a level and to art, and adds lights, blockers and all the rest.

mod art;
mod assets;
mod canvas;
mod dressing;
mod entries;
mod layers;
mod letters;
mod limits;
mod meshes;
mod settings;
mod things;
mod voxels;

use std::{collections::BTreeMap, path::Path};

use glam::Vec2;
use overlight_scene::{
    Color, DebugView, Effect, Filter, Lighting, Quality, Rect, Scene, Wind,
    level::{Grid, Properties},
};

use self::entries::entry;
pub use self::{
    art::{ClipEntry, ImageEntry, MadeImage},
    canvas::{LiveImageEntry, Mark, StrokeEntry, TextEntry, VertexEntry},
    dressing::Dressing,
    entries::{
        BlockerEntry, BlockerLayer, CameraEntry, CutawayEntry, DecalEntry, DyeEntry, EmitterEntry, EyeEntry, FogEntry,
        LightEntry, MaterialEntry, MeadowEntry, MirrorEntry, ModelEntry, PartEntry, PlumeEntry, SpriteEntry,
        WaterEntry,
    },
    layers::{LayerEntry, ObjectEntry, TileEntry},
    meshes::{AnimationEntry, BoneEntry, CoatEntry, MeshEntry, MeshVertexEntry, PieceEntry, Primitive, TrackEntry},
    voxels::{Fill, VoxelKindEntry, VoxelsEntry},
};
use crate::{Imported, LoadError, Place, Source, source, text};

entry! {
    /// All that a scene file says, to read, change and save. Its paths start from the file's folder.
    SceneFile {
        /// That of the format.
        version: u32 = Self::VERSION,
        /// A file that [`load`](crate::load) opens, but for another scene file.
        level: Option<String>,
        /// Only this level of an LDtk project.
        level_name: Option<String>,
        /// The shape and size of the level's cells. Without a level they are by default squares of 16.
        grid: Option<Grid>,
        /// Where parallax layers are not shifted.
        parallax_origin: Option<Vec2>,
        /// More properties of the level, for the game.
        properties: Properties,
        /// Kinds of tile, by the letters that layers are drawn in.
        tiles: BTreeMap<char, TileEntry>,
        /// Layers over those of the level, from the lowest up, each after its name.
        new_layers: Vec<(String, LayerEntry)>,
        /// The layers and groups that are left out.
        hide: Vec<String>,
        /// Changes to the level's layers, by their names.
        layers: BTreeMap<String, LayerEntry>,
        /// Blockers from the level's layers.
        blocker_layers: Vec<BlockerLayer>,
        /// What `overlight render` draws, in picture space. By default the level or its tiles, or else all sprites.
        frame: Option<Rect>,
        /// What shows where nothing is drawn.
        background: Option<Color>,
        /// How images are sampled.
        filter: Option<Filter>,
        /// How many world units make a metre.
        metre: Option<f32>,
        /// The wind.
        wind: Option<Wind>,
        /// Whether an actor shows the silhouette of one whom it covers.
        actors_cover_actors: bool,
        /// Sets the ambient light and the sun for an hour from 0 to 24.
        hour: Option<f32>,
        /// An ambient light or a sun that it leaves out stays as the level or `hour` has it.
        lighting: Lighting,
        /// The fog of war.
        fog: FogEntry,
        /// The camera.
        camera: Option<CameraEntry>,
        /// How much of all this is drawn, where that is not left to the player.
        quality: Option<Quality>,
        /// One of the frame's inner pictures.
        debug: Option<DebugView>,
        /// Files of fonts, for the letters that a text's own font lacks.
        fonts: Vec<String>,
        /// What goes with images, by their paths, and those that are made here, by their names.
        images: BTreeMap<String, ImageEntry>,
        /// Live images, by their names.
        live_images: BTreeMap<String, LiveImageEntry>,
        /// Clips, by their names.
        clips: BTreeMap<String, ClipEntry>,
        /// Particle effects, by their names.
        effects: BTreeMap<String, Effect>,
        /// Meshes, by their names.
        meshes: BTreeMap<String, MeshEntry>,
        /// Voxels, by their names.
        voxels: BTreeMap<String, VoxelsEntry>,
        /// Materials, by their names.
        materials: BTreeMap<String, MaterialEntry>,
        /// Sprites.
        sprites: Vec<SpriteEntry>,
        /// Models.
        models: Vec<ModelEntry>,
        /// Mirror images.
        mirrors: Vec<MirrorEntry>,
        /// Strewn foliage.
        meadows: Vec<MeadowEntry>,
        /// Water.
        waters: Vec<WaterEntry>,
        /// Mist and blood.
        dyes: Vec<DyeEntry>,
        /// Lights.
        lights: Vec<LightEntry>,
        /// Blockers.
        blockers: Vec<BlockerEntry>,
        /// Eyes.
        eyes: Vec<EyeEntry>,
        /// Decals.
        decals: Vec<DecalEntry>,
        /// Emitters.
        emitters: Vec<EmitterEntry>,
        /// Strokes that stay, in their order.
        canvas: Vec<StrokeEntry>,
    }
}

impl SceneFile {
    /// The newest version of the format.
    pub const VERSION: u32 = 1;

    /// Reads one, without the files that it refers to.
    pub fn read(source: &dyn Source, path: impl AsRef<Path>) -> Result<Self, LoadError> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u32,
        }
        let (path, text) = (path.as_ref(), source::read_text(source, path.as_ref())?);
        let file = text::from_ron::<Self>(path, &text);
        // A newer file has fields that are unknown here, but that is not what is wrong with it.
        let version = file
            .as_ref()
            .map(|file| file.version)
            .or_else(|_| text::from_ron(path, &text).map(|Versioned { version }| version));
        match version {
            Ok(version) if version > Self::VERSION => {
                let cause =
                    format!("it has version {version}, and this overlight knows up to {}; update it", Self::VERSION);
                Err(LoadError::new(path, cause))
            }
            _ => file,
        }
    }

    /// Its text, with a line for each thing and without what is at its default.
    pub fn to_ron(&self) -> String {
        // Rows of letters keep their lines.
        let pretty = ron::ser::PrettyConfig::new().escape_strings(false).depth_limit(2).new_line("\n");
        let text = text::ron_options().to_string_pretty(self, pretty);
        text.unwrap_or_else(|error| unreachable!("all of it is plain data: {error}")) + "\n"
    }

    /// Writes it all at once or not at all. Comments are not kept, so a file that has some is first copied to the same
    /// name with `.bak` added.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), LoadError> {
        let path = path.as_ref();
        let write = |path: &Path, bytes: &[u8]| {
            let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
            std::io::Write::write_all(&mut file, bytes).and_then(|()| file.commit())
        };
        let has_comments = |old: &Vec<u8>| old.windows(2).any(|pair| pair == b"//" || pair == b"/*");
        let kept = std::fs::read(path)
            .ok()
            .filter(has_comments)
            .map_or(Ok(()), |old| write(&path.with_added_extension("bak"), &old));
        kept.and_then(|()| write(path, self.to_ron().as_bytes()))
            .map_err(|error| LoadError::new(path, format!("cannot write it: {error}")))
    }

    /// The scene that it describes. `path` is where it is, or would be.
    pub fn build(&self, source: &dyn Source, path: impl AsRef<Path>) -> Result<(Imported, Dressing), LoadError> {
        self.build_in(Scene::new(), source, path.as_ref())
    }

    pub(crate) fn build_in(
        &self,
        scene: Scene,
        source: &dyn Source,
        path: &Path,
    ) -> Result<(Imported, Dressing), LoadError> {
        let mut imported = match &self.level {
            Some(reference) => {
                let level = source::resolve(path, reference);
                crate::open::level(scene, source, &level, self.level_name.as_deref()).map_err(|error| {
                    match error.place {
                        Place::Whole => {
                            LoadError::new(path, format!("cannot use {error}")).at(Place::Member("level".into()))
                        }
                        _ => error,
                    }
                })?
            }
            None => Imported { scene, notes: Vec::new() },
        };
        let dressing = self.dress(&mut imported, source, path)?;
        Ok((imported, dressing))
    }

    /// Like [`Self::build`], in a scene that has its level already.
    pub fn dress(&self, imported: &mut Imported, source: &dyn Source, path: &Path) -> Result<Dressing, LoadError> {
        let mut dressing = Dressing::of(&mut imported.scene, self, source, path)?;
        imported.notes.extend(dressing.take_notes());
        Ok(dressing)
    }
}
