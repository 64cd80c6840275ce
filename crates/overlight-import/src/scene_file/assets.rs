//! Loads what a scene file refers to, each file once.

use std::{
    collections::BTreeMap,
    error::Error,
    path::{Path, PathBuf},
};

use glam::{vec2, vec3};
use overlight_scene::{
    Blend, Carrier, ClipId, Coat, Color, EffectId, ImageId, Map, Material, MaterialId, Mesh, Scene, Shader, Solid,
    Technique,
};

use super::{ImageEntry, MaterialEntry, ModelEntry, Primitive, SceneFile};
use crate::{LoadError, Sheet, Source, effects, gltf, images, sheet::Cut, source, text, vox::VoxFile};

pub type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
pub struct Assets {
    sheets: BTreeMap<PathBuf, Sheet>,
    images: BTreeMap<PathBuf, ImageId>,
    solids: BTreeMap<String, Solid>,
    effects: BTreeMap<PathBuf, EffectId>,
    pub materials: BTreeMap<String, MaterialId>,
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
fn split(reference: &str) -> (&str, Option<&str>) {
    let has_ending = |(file, _): &(&str, &str)| {
        Path::new(file).extension().is_some_and(|ending| !ending.to_string_lossy().contains(' '))
    };
    reference.rsplit_once('#').filter(has_ending).map_or((reference, None), |(file, part)| (file, Some(part)))
}

impl Resolver<'_> {
    fn sheet(&mut self, reference: &str, from: &Path) -> Outcome<&Sheet> {
        if reference.is_empty() {
            return Err("it needs an `image`".into());
        }
        let path = source::resolve(from, reference);
        if !self.assets.sheets.contains_key(&path) {
            let mut cut = Cut::read(self.source, &path)?;
            self.assets.notes.append(&mut cut.notes);
            let sheet = cut.install(self.scene, &path, &Sheet::default())?;
            for (_, entry) in self.file.images.iter().filter(|(own, _)| source::resolve(self.path, own) == path) {
                sheet.frames.iter().try_for_each(|&frame| self.add_maps(frame, entry))?;
            }
            self.assets.sheets.insert(path.clone(), sheet);
        }
        Ok(&self.assets.sheets[&path])
    }

    fn add_maps(&mut self, image: ImageId, entry: &ImageEntry) -> Outcome<()> {
        entry.bumps.map_or(Ok(()), |bumps| self.scene.add_bumps(image, bumps))?;
        entry.pivot.map_or(Ok(()), |pivot| self.scene.set_pivot(image, pivot))?;
        let maps = [
            entry.height_map.as_ref().map(|(file, depth)| (file, Map::Height(*depth))),
            entry.normal_map.as_ref().map(|file| (file, Map::Normal(entry.green))),
            entry.specular_map.as_ref().map(|file| (file, Map::Specular)),
            entry.emissive_map.as_ref().map(|file| (file, Map::Emissive)),
        ];
        for (file, kind) in maps.into_iter().flatten() {
            self.scene.set_map(image, kind, images::read(self.source, &source::resolve(self.path, file))?)?;
        }
        Ok(())
    }

    pub fn image(&mut self, reference: &str) -> Outcome<ImageId> {
        self.image_from(reference, self.path)
    }

    fn image_from(&mut self, reference: &str, from: &Path) -> Outcome<ImageId> {
        let (key, (file, part)) = (source::resolve(from, reference), split(reference));
        if let Some(&known) = self.assets.images.get(&key) {
            return Ok(known);
        }
        let sheet = self.sheet(file, from)?;
        let numbers =
            part.and_then(|part| part.split(',').map(|word| word.trim().parse().ok()).collect::<Option<Vec<u32>>>());
        let first = sheet.frames[0];
        let image = match (numbers.as_deref(), part) {
            (Some(&[x, y, width, height]), _) => self.scene.region(first, x, y, width, height)?,
            (_, Some(name)) => sheet.image(name)?,
            (_, None) => first,
        };
        Ok(*self.assets.images.entry(key).or_insert(image))
    }

    pub fn optional_image(&mut self, reference: Option<&String>) -> Outcome<Option<ImageId>> {
        reference.map(|reference| self.image(reference)).transpose()
    }

    pub fn clip(&mut self, image: &str, name: Option<&String>) -> Outcome<Option<ClipId>> {
        name.map(|name| Ok(self.sheet(split(image).0, self.path)?.clip(name)?)).transpose()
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
        if let Some(&known) = self.assets.effects.get(&path) {
            return Ok(known);
        }
        let effect = effects::read(self.scene, self.source, &path)?;
        Ok(*self.assets.effects.entry(path).or_insert(self.scene.add(effect)))
    }

    pub fn solid(&mut self, entry: &ModelEntry) -> Outcome<Solid> {
        let key = format!("{:?}", (&entry.file, entry.shape, &entry.image));
        if let Some(&known) = self.assets.solids.get(&key) {
            return Ok(known);
        }
        let solid = match (&entry.file, entry.shape) {
            (Some(reference), None) => self.solid_of_file(reference)?,
            (None, Some(shape)) => {
                let mesh = match shape {
                    Primitive::Plane(x, y) => Mesh::plane(vec2(x, y)),
                    Primitive::Cuboid(x, y, z) => Mesh::cuboid(vec3(x, y, z)),
                    Primitive::Sphere(radius) => Mesh::sphere(radius),
                    Primitive::Cylinder(radius, height) => Mesh::cylinder(radius, height),
                    Primitive::Cone(radius, top, height) => Mesh::cone(radius, top, height),
                };
                let coat = Coat { image: self.optional_image(entry.image.as_ref())?, ..Coat::default() };
                self.scene.add(mesh.coat(coat)).into()
            }
            _ => return Err("it needs either a `file` or a `shape`".into()),
        };
        Ok(*self.assets.solids.entry(key).or_insert(solid))
    }

    fn solid_of_file(&mut self, reference: &str) -> Outcome<Solid> {
        let (file, part) = split(reference);
        let path = source::resolve(self.path, file);
        if source::ending(&path) != "vox" {
            let (mesh, notes) = gltf::mesh(self.scene, self.source, &path)?;
            self.assets.notes.extend(notes);
            return Ok(self.scene.add(mesh).into());
        }
        let file = VoxFile::read(self.source, &path)?;
        self.assets.notes.extend(file.notes.iter().cloned());
        let Some(name) = part else { return Ok(self.scene.add(file.whole()?).into()) };
        let mut parts: BTreeMap<_, _> = file.parts()?.into_iter().collect();
        let advice = text::advice(name, parts.keys().map(String::as_str));
        let voxels = parts
            .remove(name)
            .ok_or_else(|| LoadError::new(&path, format!("it has no object named `{name}`; {advice}")))?;
        Ok(self.scene.add(voxels).into())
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
                let advice = text::advice(name, self.file.materials.keys().map(String::as_str));
                return Err(format!("there is no material named `{name}`; {advice}").into());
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
