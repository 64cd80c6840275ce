//! Loads what a scene file refers to, each file once.

use std::{
    collections::BTreeMap,
    error::Error,
    path::{Path, PathBuf},
};

use overlight_scene::{
    Blend, Carrier, ClipId, Coat, Color, Effect, EffectId, ImageId, Material, MaterialId, Mesh, MeshId, Scene, Shader,
    Solid, Technique, Voxels, VoxelsId, canvas::FontId, level::Tile,
};

use super::{ImageEntry, MaterialEntry, ModelEntry, SceneFile};
use crate::{LoadError, LoadInto, Sheet, Source, effects, gltf, source, text, vox::VoxFile};

pub type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
pub struct Assets {
    /// The file's `images`, by their paths.
    pub described: BTreeMap<PathBuf, Vec<ImageEntry>>,
    pub sheets: BTreeMap<PathBuf, Sheet>,
    /// Each sheet's cells, or else its frames.
    pub numbered: BTreeMap<PathBuf, Vec<ImageId>>,
    pub images: BTreeMap<PathBuf, ImageId>,
    solids: BTreeMap<String, Solid>,
    effect_files: BTreeMap<PathBuf, EffectId>,
    fonts: BTreeMap<PathBuf, FontId>,
    pub clips: BTreeMap<String, ClipId>,
    pub materials: BTreeMap<String, MaterialId>,
    pub effects: BTreeMap<String, EffectId>,
    pub meshes: BTreeMap<String, MeshId>,
    pub voxels: BTreeMap<String, VoxelsId>,
    pub tiles: BTreeMap<char, Tile>,
    /// Of all the file's meshes.
    pub vertices: usize,
    pub notes: Vec<String>,
}

pub struct Resolver<'a> {
    pub scene: &'a mut Scene,
    pub assets: &'a mut Assets,
    pub file: &'a SceneFile,
    pub source: &'a dyn Source,
    pub path: &'a Path,
}

/// A file, and what follows a `#` after its ending.
pub fn split(reference: &str) -> (&str, Option<&str>) {
    let has_ending = |(file, _): &(&str, &str)| {
        Path::new(file).extension().is_some_and(|ending| !ending.to_string_lossy().contains(' '))
    };
    reference.rsplit_once('#').filter(has_ending).map_or((reference, None), |(file, part)| (file, Some(part)))
}

pub fn find<T: Copy>(what: &str, known: &BTreeMap<String, T>, name: &str) -> Outcome<T> {
    known.get(name).copied().ok_or_else(|| format!("there is {}", text::unknown(what, name, known)).into())
}

impl Resolver<'_> {
    pub fn font(&mut self, reference: &str) -> Outcome<FontId> {
        let path = source::resolve(self.path, reference);
        if let Some(&known) = self.assets.fonts.get(&path) {
            return Ok(known);
        }
        let font = self.scene.load_font_from(self.source, &path)?;
        Ok(*self.assets.fonts.entry(path).or_insert(font))
    }

    pub fn carrier(&self, name: Option<&String>) -> Outcome<Option<Carrier>> {
        Ok(name.map(|name| self.scene.named(name)).transpose()?)
    }

    pub fn effect(&mut self, reference: &str) -> Outcome<EffectId> {
        let path = if Path::new(reference).extension().is_some() {
            source::resolve(self.path, reference)
        } else {
            reference.into()
        };
        if let Some(&known) = self.assets.effects.get(reference).or(self.assets.effect_files.get(&path)) {
            return Ok(known);
        }
        let effect = effects::read(self.scene, self.source, &path)?;
        Ok(*self.assets.effect_files.entry(path).or_insert(self.scene.add(effect)))
    }

    pub fn add_effect(&mut self, effect: &Effect) -> Outcome<EffectId> {
        let effect = effects::with_files(effect.clone(), self.source, self.path, |file| self.image(file));
        Ok(self.scene.add(effect.map_err(|(field, cause)| format!("at {field}: {cause}"))?))
    }

    pub fn solid(&mut self, entry: &ModelEntry) -> Outcome<Solid> {
        let key = format!("{:?}", (&entry.file, entry.shape, &entry.image, &entry.mesh, &entry.voxels));
        if let Some(&known) = self.assets.solids.get(&key) {
            return Ok(known);
        }
        let solid = match (&entry.file, entry.shape, &entry.mesh, &entry.voxels) {
            (Some(file), None, None, None) if source::ending(split(file).0.as_ref()) == "vox" => {
                let voxels = self.voxels_of_file(file)?;
                self.scene.add(voxels).into()
            }
            (Some(file), None, None, None) => {
                let (mesh, notes) = gltf::mesh(self.scene, self.source, &source::resolve(self.path, split(file).0))?;
                self.assets.notes.extend(notes);
                self.scene.add(mesh).into()
            }
            (None, Some(shape), None, None) => {
                let coat = Coat { image: self.optional_image(entry.image.as_ref())?, ..Coat::default() };
                self.scene.add(Mesh::from(shape).coat(coat)).into()
            }
            (None, None, Some(name), None) => find("mesh", &self.assets.meshes, name)?.into(),
            (None, None, None, Some(name)) => find("set of voxels", &self.assets.voxels, name)?.into(),
            _ => return Err("it needs one of `file`, `shape`, `mesh` and `voxels`".into()),
        };
        Ok(*self.assets.solids.entry(key).or_insert(solid))
    }

    pub fn voxels_of_file(&mut self, reference: &str) -> Outcome<Voxels> {
        let (file, part) = split(reference);
        let path = source::resolve(self.path, file);
        let file = VoxFile::read(self.source, &path)?;
        self.assets.notes.extend(file.notes.iter().cloned());
        let Some(name) = part else { return Ok(file.whole()?) };
        let mut parts: BTreeMap<_, _> = file.parts()?.into_iter().collect();
        let missing = |parts: &_| LoadError::new(&path, format!("it has {}", text::unknown("object", name, parts)));
        Ok(parts.remove(name).ok_or_else(|| missing(&parts))?)
    }

    pub fn material(&mut self, name: Option<&String>) -> Outcome<Option<MaterialId>> {
        let Some(name) = name else { return Ok(None) };
        if let Some(&known) = self.assets.materials.get(name) {
            return Ok(Some(known));
        }
        let material = match (self.file.materials.get(name), source::resolve(self.path, name)) {
            (Some(entry), _) => self.material_of(entry, self.path)?,
            (None, path) if source::ending(&path) == "ron" => {
                self.material_of(&text::from_ron(&path, &source::read_text(self.source, &path)?)?, &path)?
            }
            (None, _) => {
                return Err(format!("there is {}", text::unknown("material", name, &self.file.materials)).into());
            }
        };
        Ok(Some(*self.assets.materials.entry(name.clone()).or_insert(self.scene.add(material))))
    }

    fn material_of(&mut self, entry: &MaterialEntry, from: &Path) -> Outcome<Material> {
        if entry.images.len().max(entry.params.len()) > 4 {
            return Err("a material has at most four images and four sets of params".into());
        }
        let mut images = [None; 4];
        for (slot, reference) in images.iter_mut().zip(&entry.images) {
            *slot = Some(self.image_from(reference, from)?);
        }
        let base = match entry.shader.as_deref() {
            None => Material::default(),
            Some("dissolve") => Material::dissolve(self.scene, Color::GOLD),
            Some("hit_flash") => Material::hit_flash(self.scene, Color::WHITE),
            Some("outline") => Material::outline(self.scene, Color::WHITE),
            Some("palette_swap") => {
                Material::palette_swap(self.scene, images[0].ok_or("`palette_swap` needs an image")?)
            }
            Some("heat_haze") => Material::heat_haze(self.scene, 2.0),
            Some("shock_wave") => Material::shock_wave(self.scene, 6.0),
            Some(reference) => {
                let path = source::resolve(from, reference);
                let shader = Shader::new(&path.to_string_lossy(), &source::read_text(self.source, &path)?);
                // Materials share draws only if they share the shader.
                let known = self.scene.shaders().find(|(_, known)| **known == shader).map(|(id, _)| id);
                Material::new(Technique::AUTO.shader(known.unwrap_or_else(|| self.scene.add(shader))))
            }
        };
        let lit = entry.lit.unwrap_or(base.technique.lit && !matches!(entry.blend, Blend::Additive | Blend::Multiply));
        let params = std::array::from_fn(|index| *entry.params.get(index).unwrap_or(&base.params[index]));
        let technique = Technique { blend: entry.blend, lit, ..base.technique };
        Ok(Material { technique, images, params, margin: entry.margin.max(base.margin), ..entry.bare() })
    }
}
