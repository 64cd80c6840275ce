//! Keeps a scene in step with a scene file that is being edited.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};

use overlight_scene::{ClipId, EffectId, ImageId, MaterialId, MeshId, Scene, VoxelsId, level::Tile};

use super::{
    SceneFile,
    assets::{Assets, Outcome, Resolver, find},
    letters,
    settings::Inherited,
    things::{Added, Entry},
};
use crate::{LoadError, Place, Source, source};

/// What a [`SceneFile`] has put in a scene: for a game to find it by name, and for an editor to change the file and see
/// the scene follow.
pub struct Dressing {
    path: PathBuf,
    inherited: Inherited,
    assets: Assets,
    /// By the names of the file's lists.
    added: BTreeMap<&'static str, Added>,
    /// None until all of it is in the scene.
    applied: Option<SceneFile>,
}

fn fault(path: &Path, way: impl Display, cause: impl Display) -> LoadError {
    LoadError::new(path, cause).at(Place::Member(way.to_string()))
}

impl<'a> Resolver<'a> {
    /// Goes through one of the file's maps.
    fn each<K: Display + 'a, T: 'a>(
        &mut self,
        map: &str,
        entries: impl IntoIterator<Item = (&'a K, &'a T)>,
        mut apply: impl FnMut(&mut Self, &K, &T) -> Outcome<()>,
    ) -> Result<(), LoadError> {
        let blame = |name, cause| fault(self.path, format!("{map}.{name}"), cause);
        entries.into_iter().try_for_each(|(name, entry)| apply(self, name, entry).map_err(|cause| blame(name, cause)))
    }

    /// Makes all that has a name, each after what it can refer to.
    fn define(&mut self) -> Result<(), LoadError> {
        let file = self.file;
        macro_rules! named {
            ($($map:ident: $add:ident),+) => {
                $(self.each(stringify!($map), &file.$map, |to, name, entry| {
                    to.$add(entry).map(|handle| _ = to.assets.$map.insert(name.to_owned(), handle))
                })?;)+
            };
        }
        for (name, entry) in &file.images {
            self.assets.described.entry(source::resolve(self.path, name)).or_default().push(entry.clone());
        }
        for name in &file.fonts {
            self.font(name).map_err(|cause| fault(self.path, "fonts", cause))?;
        }
        file.live_images.iter().for_each(|(name, entry)| self.add_live_image(name, entry));
        let made = file.images.iter().filter(|(_, entry)| entry.made.is_some());
        self.each("images", made, |to, name, _| to.image(name).map(drop))?;
        self.each("materials", &file.materials, |to, name, _| to.material(Some(name)).map(drop))?;
        named!(clips: add_clip, effects: add_effect, meshes: add_mesh, voxels: add_voxels, tiles: add_tile);
        self.level_settings();
        self.each("new_layers", file.new_layers.iter().map(|(name, entry)| (name, entry)), |to, name, entry| {
            to.add_layer(name, entry)
        })?;
        let hidden = file.hide.iter().try_for_each(|name| self.scene.hide_layer(name));
        hidden.map_err(|cause| fault(self.path, "hide", cause))?;
        self.each("layers", &file.layers, |to, name, entry| to.change_layers(name, entry))
    }

    fn renew<T: Entry>(&mut self, added: &mut Added, name: &str, entries: &[T]) -> Result<(), LoadError> {
        let old = std::mem::take(added);
        old.handles.into_iter().for_each(|handle| _ = self.scene.remove(handle));
        if !old.baked.is_empty() {
            self.scene.remove_baked(|decal| old.baked.contains(decal));
        }
        let mut numbered = entries.iter().enumerate();
        numbered.try_for_each(|(index, entry)| {
            entry.add(self, added).map_err(|cause| fault(self.path, format!("{name}[{index}]"), cause))
        })
    }
}

impl SceneFile {
    /// Whether a scene needs a new [`Self::build`] to go from this file to another, since they differ in the level or
    /// in what they give a name to.
    pub fn differs_at_root(&self, other: &Self) -> bool {
        macro_rules! differ {
            ($($field:ident),+) => { $(self.$field != other.$field)||+ };
        }
        differ!(level, level_name, grid, parallax_origin, properties, tiles, new_layers, hide, layers)
            || differ!(fonts, images, live_images, clips, materials, effects, meshes, voxels)
    }
}

impl Dressing {
    pub(super) fn of(scene: &mut Scene, file: &SceneFile, source: &dyn Source, path: &Path) -> Result<Self, LoadError> {
        file.check_limits().map_err(|cause| LoadError::new(path, cause))?;
        let (inherited, (assets, added)) = (Inherited::of(scene), Default::default());
        let mut dressing = Self { path: path.into(), inherited, assets, added, applied: None };
        Resolver { scene, assets: &mut dressing.assets, file, source, path }.define()?;
        dressing.apply(scene, (file, source), true)?;
        Ok(dressing)
    }

    /// Takes back and adds again only the lists that have changed. It leaves alone the frame, the camera, `quality`,
    /// `debug` and what [`SceneFile::differs_at_root`] compares. After an error the scene lacks the rest of what the file
    /// says, until an update succeeds.
    pub fn update(&mut self, scene: &mut Scene, file: &SceneFile, source: &dyn Source) -> Result<(), LoadError> {
        if self.applied.as_ref() == Some(file) { Ok(()) } else { self.apply(scene, (file, source), false) }
    }

    fn apply(
        &mut self,
        scene: &mut Scene,
        (file, source): (&SceneFile, &dyn Source),
        aims: bool,
    ) -> Result<(), LoadError> {
        // All else may ride on these.
        let old = self.applied.take().filter(|old| (&old.sprites, &old.models) == (&file.sprites, &file.models));
        self.inherited.apply(scene, file);
        let to = &mut Resolver { scene, assets: &mut self.assets, file, source, path: &self.path };
        macro_rules! lists {
            ($($list:ident),+) => {
                $(if old.as_ref().is_none_or(|old| old.$list != file.$list) {
                    to.renew(self.added.entry(stringify!($list)).or_default(), stringify!($list), &file.$list)?;
                })+
            };
        }
        lists!(sprites, models, mirrors, meadows, waters, dyes);
        lists!(lights, blocker_layers, blockers, eyes, decals, emitters);
        to.fog(&file.fog, aims).map_err(|cause| fault(&self.path, "fog", cause))?;
        if aims {
            to.aim().map_err(|cause| fault(&self.path, "camera", cause))?;
        }
        // These start from the camera.
        if old.is_none() {
            to.each("live_images", &file.live_images, |to, name, entry| to.aim_live_image(name, entry))?;
        }
        lists!(canvas);
        self.applied = Some(file.clone());
        Ok(())
    }

    /// What the files that it has loaded since the last call hold, and the scene does not show.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.assets.notes)
    }

    /// An image that the file makes or uses, as it refers to it.
    pub fn image(&self, reference: &str) -> Result<ImageId, LoadError> {
        let found = self.assets.images.get(&source::resolve(&self.path, reference)).copied();
        found.ok_or_else(|| LoadError::new(&self.path, format!("it uses no image `{reference}`")))
    }

    /// One of the file's `tiles`, for [`Scene::set_tile`].
    pub fn tile(&self, letter: char) -> Result<Tile, LoadError> {
        let found = letters::meaning(letter, &self.assets.tiles);
        found.map(Option::unwrap_or_default).map_err(|cause| LoadError::new(&self.path, cause))
    }
}

macro_rules! finders {
    ($($kind:ident in $map:ident: $handle:ty),+) => {
        impl Dressing {
            $(#[doc = concat!("One of the file's `", stringify!($map), "`.")]
            pub fn $kind(&self, name: &str) -> Result<$handle, LoadError> {
                find(stringify!($kind), &self.assets.$map, name).map_err(|cause| LoadError::new(&self.path, cause))
            })+
        }
    };
}

finders!(
    clip in clips: ClipId,
    material in materials: MaterialId,
    effect in effects: EffectId,
    mesh in meshes: MeshId,
    voxels in voxels: VoxelsId
);
