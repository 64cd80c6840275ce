//! Keeps a scene in step with a scene file that is being edited.

use std::{
    collections::BTreeMap,
    fmt::Display,
    path::{Path, PathBuf},
};

use overlight_scene::Scene;

use super::{
    SceneFile,
    assets::{Assets, Resolver},
    settings::Inherited,
    things::{Added, Entry},
};
use crate::{LoadError, Place, Source};

/// What a [`SceneFile`] has put in a scene, so that an editor can change the file and see the scene follow.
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

fn renew<T: Entry>(to: &mut Resolver<'_>, added: &mut Added, name: &str, entries: &[T]) -> Result<(), LoadError> {
    let old = std::mem::take(added);
    old.handles.into_iter().for_each(|handle| _ = to.scene.remove(handle));
    if !old.baked.is_empty() {
        to.scene.remove_baked(|decal| old.baked.contains(decal));
    }
    let mut numbered = entries.iter().enumerate();
    numbered.try_for_each(|(index, entry)| {
        entry.add(to, added).map_err(|cause| fault(to.path, format!("{name}[{index}]"), cause))
    })
}

impl Dressing {
    pub(super) fn of(scene: &mut Scene, file: &SceneFile, source: &dyn Source, path: &Path) -> Result<Self, LoadError> {
        let (inherited, (assets, added)) = (Inherited::of(scene), Default::default());
        let mut dressing = Self { path: path.into(), inherited, assets, added, applied: None };
        file.hide.iter().try_for_each(|name| scene.hide_layer(name)).map_err(|cause| fault(path, "hide", cause))?;
        let to = &mut Resolver { scene, assets: &mut dressing.assets, file, source, path };
        for (name, entry) in &file.layers {
            to.layers(name, entry).map_err(|cause| fault(path, format!("layers.{name}"), cause))?;
        }
        for name in file.materials.keys() {
            to.material(Some(name)).map_err(|cause| fault(path, format!("materials.{name}"), cause))?;
        }
        dressing.update(scene, file, source)?;
        let to = &mut Resolver { scene, assets: &mut dressing.assets, file, source, path };
        to.frame();
        file.camera.iter().try_for_each(|camera| to.camera(camera)).map_err(|cause| fault(path, "camera", cause))?;
        Ok(dressing)
    }

    /// Takes back and adds again only the lists that have changed. Changes to the level and its layers, the frame, the
    /// camera, the images and the materials need a new [`SceneFile::build`]. After an error the scene lacks the rest of
    /// what the file says, until an update succeeds.
    pub fn update(&mut self, scene: &mut Scene, file: &SceneFile, source: &dyn Source) -> Result<(), LoadError> {
        if self.applied.as_ref() == Some(file) {
            return Ok(());
        }
        // All else may ride on these.
        let old = self.applied.take().filter(|old| (&old.sprites, &old.models) == (&file.sprites, &file.models));
        self.inherited.apply(scene, file);
        let to = &mut Resolver { scene, assets: &mut self.assets, file, source, path: &self.path };
        macro_rules! lists {
            ($($list:ident),+) => {
                $(if old.as_ref().is_none_or(|old| old.$list != file.$list) {
                    renew(to, self.added.entry(stringify!($list)).or_default(), stringify!($list), &file.$list)?;
                })+
            };
        }
        lists!(
            sprites,
            models,
            mirrors,
            meadows,
            waters,
            dyes,
            lights,
            blocker_layers,
            blockers,
            eyes,
            decals,
            emitters
        );
        to.fog(&file.fog).map_err(|cause| fault(&self.path, "fog", cause))?;
        self.applied = Some(file.clone());
        Ok(())
    }

    /// What the files that it has loaded since the last call hold, and the scene does not show.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.assets.notes)
    }
}
