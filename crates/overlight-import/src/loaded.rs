//! What one call has loaded into a scene, and how to load it again in its place.

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
};

use overlight_scene::{AnyId, Decal, EffectId, ImageId, MeshId, Scene, Shader, ShaderId, VoxelsId};
use rustc_hash::FxHashSet;

use crate::{LoadError, Sheet, Source, effects, gltf, images::Art, open, sheet::Cut, source, vox::VoxFile};

/// A kind of thing that a file becomes, with its handles once it is in a scene.
#[derive(Clone, Debug)]
pub(crate) enum Asset {
    /// A whole scene, or one level of it.
    Scene(Option<String>),
    Image(ImageId),
    Sheet(Sheet),
    Mesh(MeshId),
    Voxels(VoxelsId),
    VoxelParts(BTreeMap<String, VoxelsId>),
    Effect(EffectId),
    Shader(ShaderId),
}

/// The record of one load, which a [`Source`] that watches its files is given.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub(crate) asset: Asset,
    pub(crate) path: PathBuf,
    /// All that were asked for, missing ones too.
    pub(crate) files: BTreeSet<PathBuf>,
    /// What came with it that its user holds no handle of.
    extras: Vec<AnyId>,
    baked: Vec<Decal>,
}

/// Notes which files are asked for.
pub(crate) struct Listing<'a> {
    pub source: &'a dyn Source,
    pub files: RefCell<BTreeSet<PathBuf>>,
}

impl Source for Listing<'_> {
    fn read(&self, path: &Path) -> io::Result<Cow<'_, [u8]>> {
        self.files.borrow_mut().insert(path.into());
        self.source.read(path)
    }
}

macro_rules! put {
    ($scene:ident, $id:expr, $thing:expr) => {{
        let thing = $thing;
        if slotmap::Key::is_null(&*$id) { *$id = $scene.add(thing) } else { $scene[*$id] = thing }
    }};
}

impl Asset {
    /// A handle that is null gets a new thing, and any other has its thing replaced. Returns what is left out.
    fn load(&mut self, scene: &mut Scene, source: &dyn Source, path: &Path) -> Result<Vec<String>, LoadError> {
        let (mut notes, refused) = (Vec::new(), |cause| LoadError::new(path, cause));
        match self {
            Self::Scene(only) => {
                let imported = open::any(std::mem::take(scene), source, path, only.as_deref())?;
                (*scene, notes) = (imported.scene, imported.notes);
            }
            Self::Image(id) => {
                let art;
                (art, notes) = Art::read(source, path)?;
                *id = art.install(scene, Some(*id)).map_err(refused)?;
            }
            Self::Sheet(sheet) => {
                let mut cut = Cut::read(source, path)?;
                notes.append(&mut cut.notes);
                *sheet = cut.install(scene, path, sheet).map_err(refused)?;
            }
            Self::Mesh(id) => {
                let mesh;
                (mesh, notes) = gltf::mesh(scene, source, path)?;
                put!(scene, id, mesh);
            }
            Self::Voxels(id) => {
                let file = VoxFile::read(source, path)?;
                put!(scene, id, file.whole()?);
                notes = file.notes;
            }
            Self::VoxelParts(ids) => {
                let file = VoxFile::read(source, path)?;
                for (name, voxels) in file.parts()? {
                    let id = ids.entry(name).or_default();
                    put!(scene, id, voxels);
                }
                notes = file.notes;
            }
            Self::Effect(id) => put!(scene, id, effects::read(scene, source, path)?),
            Self::Shader(id) => {
                put!(scene, id, Shader::new(&path.to_string_lossy(), &source::read_text(source, path)?))
            }
        }
        Ok(notes)
    }

    /// Loads it for the first time, and tells a source that watches.
    pub fn load_new(
        self,
        scene: &mut Scene,
        source: &dyn Source,
        path: &Path,
    ) -> Result<(Self, Vec<String>), LoadError> {
        let mut loaded =
            Loaded { asset: self, path: path.into(), files: BTreeSet::new(), extras: Vec::new(), baked: Vec::new() };
        let Some(keep) = source.keeper() else {
            return loaded.asset.load(scene, source, path).map(|notes| (loaded.asset, notes));
        };
        let notes = loaded.record(scene, source)?;
        keep.borrow_mut().push(loaded.clone());
        Ok((loaded.asset, notes))
    }
}

impl Loaded {
    fn record(&mut self, scene: &mut Scene, source: &dyn Source) -> Result<Vec<String>, LoadError> {
        let has_extras = matches!(self.asset, Asset::Scene(_) | Asset::Mesh(_) | Asset::Effect(_));
        let before: FxHashSet<_> = scene.handles().take(if has_extras { usize::MAX } else { 0 }).collect();
        let (baked, listing) = (scene.baked().0.len(), Listing { source, files: RefCell::default() });
        let notes = self.asset.load(scene, &listing, &self.path);
        self.files.append(&mut listing.files.borrow_mut());
        let notes = notes?;
        let is_own = |id: AnyId| matches!(self.asset, Asset::Scene(_)) || matches!(id, AnyId::Image(_));
        self.extras = scene.handles().filter(|&id| has_extras && !before.contains(&id) && is_own(id)).collect();
        self.baked = scene.baked().0[baked..].into();
        Ok(notes)
    }

    /// Leaves the scene as it is if that fails. The camera stays where it is either way.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn reload(&mut self, scene: &mut Scene, source: &dyn Source) -> Result<(), LoadError> {
        let (mut trial, mut again) = (scene.clone(), self.clone());
        if matches!(self.asset, Asset::Scene(_)) {
            *trial.level_mut() = Default::default();
        }
        self.extras.iter().for_each(|&id| _ = trial.remove(id));
        trial.remove_baked(|decal| self.baked.contains(decal));
        let notes = again.record(&mut trial, source);
        self.files.clone_from(&again.files);
        crate::log(&notes?);
        let new = std::mem::replace(&mut trial.camera, scene.camera.clone());
        trial.camera.projection = new.projection;
        // Whom a scene file has it follow or open the scenery for has a new handle.
        trial.camera.following =
            trial.camera.following.filter(|follow| trial.locate(follow.subject).is_some()).or(new.following);
        for cutaway in new.cutaways {
            *trial.camera.cut_away(cutaway.subject) = cutaway;
        }
        (*scene, *self) = (trial, again);
        Ok(())
    }
}
