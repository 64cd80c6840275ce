//! The meshes that a scene file builds.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3};
use overlight_scene::{
    Blend, Coat, Color, Filter, Mesh, MeshId, MeshVertex, Solid,
    mesh::{Animation, Bone, Interpolation, Pose, Property, Rig, Track, Wrap},
};

use super::{
    ModelEntry,
    assets::{Outcome, Resolver, find},
    entries::entry,
};
use crate::gltf::MOST_VERTICES;

/// A mesh that needs no file. Each stands on its origin.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Primitive {
    /// Its width and depth.
    Plane(f32, f32),
    /// Its width, depth and height.
    Cuboid(f32, f32, f32),
    /// Its radius.
    Sphere(f32),
    /// Its radius and height.
    Cylinder(f32, f32),
    /// Its lower radius, upper radius and height.
    Cone(f32, f32, f32),
}

impl From<Primitive> for Mesh {
    fn from(shape: Primitive) -> Self {
        match shape {
            Primitive::Plane(x, y) => Self::plane(vec2(x, y)),
            Primitive::Cuboid(x, y, z) => Self::cuboid(vec3(x, y, z)),
            Primitive::Sphere(radius) => Self::sphere(radius),
            Primitive::Cylinder(radius, height) => Self::cylinder(radius, height),
            Primitive::Cone(radius, top, height) => Self::cone(radius, top, height),
        }
    }
}

entry! {
    /// A mesh that is joined from pieces.
    MeshEntry {
        /// Its triangles.
        pieces: Vec<PieceEntry>,
        /// Each after its parent. What names no bone hangs on the first.
        bones: Vec<BoneEntry>,
        /// By their names.
        animations: BTreeMap<String, AnimationEntry>,
    }
}

entry! {
    /// A piece of a mesh.
    PieceEntry {
        /// A glTF file, without its bones.
        file: Option<String>,
        /// In place of a file.
        shape: Option<Primitive>,
        /// In place of either.
        vertices: Vec<MeshVertexEntry>,
        /// Three for each triangle. By default the vertices in their order.
        indices: Option<Vec<u32>>,
        /// By default a file's own, or else white.
        coat: Option<CoatEntry>,
        /// Where it is in the mesh.
        position: Vec3,
        /// How it is turned there.
        rotation: Quat,
        /// Radians about the vertical, after `rotation`.
        turned: f32,
        /// Default 1.
        scale: Vec3 = Vec3::ONE,
        /// The name of the bone that all of it hangs on.
        bone: Option<String>,
    }
}

entry! {
    /// A corner of a piece's triangles.
    MeshVertexEntry {
        /// The names of up to four bones, and how much each moves it.
        bones: Vec<(String, f32)>,
    }
    like MeshVertex = MeshVertex::new(Vec3::ZERO, Vec3::ZERO) => { position: Vec3, normal: Vec3, uv: Vec2, color: Color }
}

entry! {
    /// The look of a piece.
    CoatEntry {
        /// As for a sprite.
        image: Option<String>,
    }
    like Coat = Coat::default() => {
        color: Color, filter: Filter, wrap: [Wrap; 2], glow: Color, blend: Blend, cutoff: f32, double_sided: bool,
        lit: bool, specular: f32, shininess: u8,
    }
}

entry! {
    /// A bone, at rest.
    BoneEntry {
        /// Its name.
        name: String,
        /// That of its parent.
        parent: Option<String>,
        /// From the vertices' space to its own. By default the vertices are placed as it rests.
        bone_from_mesh: Option<Affine3A>,
    }
    like Pose = Pose::at(0.0, 0.0, 0.0) => { translation: Vec3, rotation: Quat, scale: Vec3 }
}

entry! {
    /// A movement of a mesh's bones.
    AnimationEntry {
        /// By default its last time.
        seconds: Option<f32>,
        /// What it moves.
        tracks: Vec<TrackEntry>,
    }
}

entry! {
    /// The poses that a bone takes. Each list of values is empty, or has one for each time.
    TrackEntry {
        /// The bone's name.
        bone: String,
        /// Seconds, in rising order.
        times: Vec<f32>,
        /// Where it is.
        translations: Vec<Vec3>,
        /// How it is turned.
        rotations: Vec<Quat>,
        /// How large it is.
        scales: Vec<Vec3>,
        /// What lies between the times. Default linear.
        interpolation: Interpolation,
    }
}

pub fn vertices_in(mesh: &Mesh) -> usize {
    mesh.parts().iter().map(|part| part.vertices.len()).sum()
}

type BoneNumbers = BTreeMap<String, usize>;

fn joint_of(bones: &BoneNumbers, name: &str) -> Outcome<u16> {
    Ok(find("bone", bones, name)?.try_into()?)
}

impl MeshVertexEntry {
    fn vertex(&self, bones: &BoneNumbers) -> Outcome<MeshVertex> {
        let (mut vertex, sum) = (self.bare(), self.bones.iter().map(|bone| bone.1).sum::<f32>());
        if self.bones.len() > vertex.joints.len() {
            return Err("a vertex hangs on at most four bones".into());
        }
        for (index, (name, weight)) in self.bones.iter().enumerate().filter(|_| sum > 0.0) {
            (vertex.joints[index], vertex.weights[index]) = (joint_of(bones, name)?, weight / sum);
        }
        Ok(vertex)
    }
}

impl AnimationEntry {
    fn animation(&self, name: &str, bones: &BoneNumbers) -> Outcome<Animation> {
        let mut tracks = Vec::new();
        for entry in &self.tracks {
            let (bone, times) = (find("bone", bones, &entry.bone)?, std::sync::Arc::from(&*entry.times));
            let widened = |values: &[Vec3]| values.iter().map(|value| value.extend(0.0)).collect::<Vec<_>>();
            // A curve's slopes are no rotations.
            let is_curve = entry.interpolation == Interpolation::Cubic;
            let turn = |&turn| if is_curve { Vec4::from(turn) } else { Vec4::from(turn).normalize_or(Vec4::W) };
            let lists = [
                (Property::Translation, widened(&entry.translations)),
                (Property::Rotation, entry.rotations.iter().map(turn).collect()),
                (Property::Scale, widened(&entry.scales)),
            ];
            for (property, values) in lists.into_iter().filter(|list| !list.1.is_empty()) {
                let (times, interpolation) = (Clone::clone(&times), entry.interpolation);
                tracks.push(Track { bone, property, times, values, interpolation });
            }
        }
        let last = self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Ok(Animation { name: name.into(), seconds: self.seconds.unwrap_or(last), tracks })
    }
}

impl MeshEntry {
    fn rig(&self, numbers: &BoneNumbers) -> Outcome<Rig> {
        let bone = |entry: &BoneEntry| {
            let parent = entry.parent.as_ref().map(|name| find("bone", numbers, name)).transpose()?;
            let rest = Pose { rotation: entry.rotation.normalize(), ..entry.bare() };
            Ok(Bone { name: entry.name.clone(), parent, rest })
        };
        let mut rig = Rig::of(self.bones.iter().map(bone).collect::<Outcome<_>>()?);
        for (joint, entry) in rig.joints.iter_mut().zip(&self.bones) {
            joint.bone_from_mesh = entry.bone_from_mesh.unwrap_or(joint.bone_from_mesh);
        }
        rig.animations =
            self.animations.iter().map(|(name, it)| it.animation(name, numbers)).collect::<Outcome<_>>()?;
        Ok(rig)
    }
}

impl Resolver<'_> {
    pub fn add_mesh(&mut self, entry: &MeshEntry) -> Outcome<MeshId> {
        let bones: BoneNumbers = entry.bones.iter().map(|bone| bone.name.clone()).zip(0..).collect();
        // Until they are placed, the pieces from one file share its triangles.
        let shapes = entry.pieces.iter().map(|piece| self.shape_of(piece, &bones)).collect::<Outcome<Vec<_>>>()?;
        self.assets.vertices += shapes.iter().map(vertices_in).sum::<usize>();
        if self.assets.vertices > MOST_VERTICES {
            return Err(format!("with it the file's meshes have more than {MOST_VERTICES} vertices").into());
        }
        let pieces = entry.pieces.iter().zip(shapes).map(|(piece, shape)| self.placed(piece, shape, &bones));
        let mesh = Mesh::join(pieces.collect::<Outcome<Vec<_>>>()?);
        let is_still = entry.bones.is_empty() && entry.animations.is_empty();
        Ok(self.scene.add(if is_still { mesh } else { mesh.rigged(entry.rig(&bones)?)? }))
    }

    fn shape_of(&mut self, piece: &PieceEntry, bones: &BoneNumbers) -> Outcome<Mesh> {
        match (&piece.file, piece.shape, &piece.vertices[..]) {
            (Some(_), None, []) => match self.solid(&ModelEntry { file: piece.file.clone(), ..Default::default() })? {
                Solid::Mesh(mesh) => Ok(self.scene[mesh].clone()),
                Solid::Voxels(_) => Err("a piece's `file` must be a glTF file".into()),
            },
            (None, Some(shape), []) => Ok(shape.into()),
            (None, None, vertices @ [_, ..]) => {
                let indices = piece.indices.clone().unwrap_or_else(|| (0..vertices.len() as u32).collect());
                Ok(Mesh::new(vertices.iter().map(|it| it.vertex(bones)).collect::<Outcome<_>>()?, indices)?)
            }
            _ => Err("a piece needs one of `file`, `shape` and `vertices`".into()),
        }
    }

    fn placed(&mut self, piece: &PieceEntry, mut mesh: Mesh, bones: &BoneNumbers) -> Outcome<Mesh> {
        if let Some(coat) = &piece.coat {
            mesh = mesh.coat(Coat { image: self.optional_image(coat.image.as_ref())?, ..coat.bare() });
        }
        if piece.bone.is_some() || piece.file.is_some() {
            mesh = mesh.on_joint(piece.bone.as_ref().map_or(Ok(0), |name| joint_of(bones, name))?);
        }
        let rotation = super::entries::rotation_of(piece.rotation, piece.turned);
        let transform = Affine3A::from_scale_rotation_translation(piece.scale, rotation, piece.position);
        if transform.is_finite() {
            Ok(mesh.transformed(transform))
        } else {
            Err("a piece's place is not finite".into())
        }
    }
}
