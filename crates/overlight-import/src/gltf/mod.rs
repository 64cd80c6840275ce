//! glTF 2.0, as `.gltf` or `.glb`. Its y is up and its z towards the viewer, so those two change places.

mod coats;
mod document;
mod rig;
mod triangles;

use std::path::Path;

use glam::Affine3A;
use gltf_json::Index;
use overlight_scene::{
    Mesh, Model, Scene,
    mesh::{Joint, Rig},
};
use rustc_hash::FxHashMap;

use self::{coats::Wardrobe, document::Document, rig::Tree, triangles::Binding};
use crate::{LoadError, Source};

/// As many as one buffer holds on any device.
pub const MOST_VERTICES: usize = 4_000_000;

struct Loader<'a> {
    document: &'a Document<'a>,
    scene: &'a mut Scene,
    wardrobe: Wardrobe,
    vertices: usize,
    has_left_out_lines: bool,
}

/// All of a file as one mesh, and the notes about it. Its images go into the scene.
pub fn mesh(scene: &mut Scene, source: &dyn Source, path: &Path) -> Result<(Mesh, Vec<String>), LoadError> {
    load(scene, source, path, |loader, tree| loader.whole(tree))
}

/// Adds a file's models to a scene. Unless it moves, each node is one, so that they are instanced and culled.
pub fn models(scene: &mut Scene, source: &dyn Source, path: &Path) -> Result<Vec<String>, LoadError> {
    let add = |loader: &mut Loader<'_>, tree: Tree<'_>| {
        if loader.moves() {
            let mesh = loader.whole(tree)?;
            let mesh = loader.scene.add(mesh);
            loader.scene.add(Model::new(mesh));
            return Ok(());
        }
        let mut shared = FxHashMap::default();
        for (index, transform) in
            tree.nodes.iter().filter_map(|&(node, at, shows)| Some((node.mesh.filter(|_| shows)?, at)))
        {
            let (scale, rotation, position) = transform.to_scale_rotation_translation();
            let unskewed = Affine3A::from_scale_rotation_translation(scale, rotation, position);
            let model = if unskewed.abs_diff_eq(transform, 1e-4 * scale.abs().max_element()) {
                let known = shared.get(&index).copied();
                let mesh = known.map_or_else(|| loader.still(index).map(|mesh| loader.scene.add(mesh)), Ok)?;
                shared.insert(index, mesh);
                Model { position, rotation, scale, ..Model::new(mesh) }
            } else {
                let mesh = loader.still(index)?.transformed(transform);
                Model::new(loader.scene.add(mesh))
            };
            loader.scene.add(model);
        }
        Ok(())
    };
    Ok(load(scene, source, path, add)?.1)
}

fn load<T>(
    scene: &mut Scene,
    source: &dyn Source,
    path: &Path,
    make: impl FnOnce(&mut Loader<'_>, Tree<'_>) -> Result<T, LoadError>,
) -> Result<(T, Vec<String>), LoadError> {
    let document = &Document::read(source, path)?;
    let mut loader = Loader { document, scene, wardrobe: Wardrobe::default(), vertices: 0, has_left_out_lines: false };
    let made = Tree::of(document).and_then(|tree| make(&mut loader, tree));
    let Loader { mut wardrobe, has_left_out_lines, .. } = loader;
    let mut notes = std::mem::take(&mut wardrobe.notes);
    let made = made.inspect_err(|_| wardrobe.abandon(scene))?;

    let root = &document.root;
    let has_morphs = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .any(|part| part.targets.as_ref().is_some_and(|it| !it.is_empty()));
    let has_other_maps = root
        .materials
        .iter()
        .any(|it| it.occlusion_texture.is_some() || it.pbr_metallic_roughness.metallic_roughness_texture.is_some());
    let left_out = [
        (has_left_out_lines, "points and lines"),
        (has_morphs, "morph targets"),
        (has_other_maps, "occlusion and roughness maps"),
    ];
    let left_out = left_out.into_iter().filter(|&(is_there, _)| is_there).map(|(_, what)| what.to_owned());
    for what in left_out.chain(document.ignored_extensions().map(|name| format!("uses of the extension {name}"))) {
        notes.push(format!("the {what} in {} are left out", path.display()));
    }
    Ok((made, notes))
}

impl Loader<'_> {
    fn moves(&self) -> bool {
        !self.document.root.animations.is_empty() || !self.document.root.skins.is_empty()
    }

    fn still(&mut self, index: Index<gltf_json::Mesh>) -> Result<Mesh, LoadError> {
        self.primitives(index, Binding::Rigid { joint: 0, is_mirrored: false })
    }

    fn primitives(&mut self, index: Index<gltf_json::Mesh>, binding: Binding) -> Result<Mesh, LoadError> {
        let (document, mut meshes) = (self.document, Vec::new());
        for primitive in &document.get("meshes", index)?.primitives {
            let dress = primitive.material.map(|material| self.wardrobe.dress(document, self.scene, material));
            let mesh =
                triangles::of(document, index.value(), primitive, &dress.transpose()?.unwrap_or_default(), binding)?;
            self.has_left_out_lines |= mesh.is_none();
            let parts = mesh.iter().flat_map(Mesh::parts);
            self.vertices += parts.map(|part| part.vertices.len().max(part.indices.len() / 6)).sum::<usize>();
            if self.vertices > MOST_VERTICES {
                return Err(LoadError::new(document.path, format!("it has more than {MOST_VERTICES} vertices")));
            }
            meshes.extend(mesh);
        }
        Ok(Mesh::join(meshes))
    }

    fn whole(&mut self, tree: Tree<'_>) -> Result<Mesh, LoadError> {
        let (document, mut meshes, mut joints) = (self.document, Vec::new(), Vec::new());
        let mut skins = FxHashMap::default();
        for (bone, &(node, transform, shows)) in tree.nodes.iter().enumerate() {
            let Some(index) = node.mesh.filter(|_| shows) else { continue };
            if !self.moves() {
                meshes.push(self.still(index)?.transformed(transform));
                continue;
            }
            let first = joints.len() as u16;
            // A skin's joints alone place its vertices, wherever its node is.
            let binding = match node.skin.map(|skin| (skin, skins.get(&skin).copied())) {
                Some((_, Some(known))) => known,
                Some((skin, None)) => {
                    joints.extend(tree.joints_of(document, skin)?);
                    *skins
                        .entry(skin)
                        .or_insert(Binding::Skin { first, count: (joints.len() as u16).wrapping_sub(first) })
                }
                None => {
                    joints.push(Joint { bone, bone_from_mesh: Affine3A::IDENTITY });
                    Binding::Rigid { joint: first, is_mirrored: transform.matrix3.determinant() < 0.0 }
                }
            };
            if joints.len() > u16::MAX.into() {
                return Err(LoadError::new(document.path, format!("it has more than {} joints", u16::MAX)));
            }
            meshes.push(self.primitives(index, binding)?);
        }
        let mesh = Mesh::join(meshes);
        if !self.moves() {
            return Ok(mesh);
        }
        let animations = (0..document.root.animations.len()).map(|index| tree.animation(document, index));
        let rig = Rig { animations: animations.collect::<Result<_, _>>()?, bones: tree.bones, joints };
        mesh.rigged(rig).map_err(|cause| LoadError::new(document.path, cause))
    }
}
