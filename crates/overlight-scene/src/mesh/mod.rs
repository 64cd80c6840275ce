//! Triangles, what they look like, and the bones that move them.

mod edges;
mod rays;
mod rig;
mod shapes;

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

pub use self::{
    edges::Edges,
    rig::{Animation, Bone, Interpolation, Joint, Pose, Property, Rig, Track},
};
use crate::{Blend, Bounds, Color, Filter, ImageId, Revision, SceneError};

slotmap::new_key_type! {
    /// A mesh in a scene.
    pub struct MeshId;
}

/// A corner of a mesh's triangles.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct MeshVertex {
    /// In the mesh's own units, with z up.
    pub position: Vec3,
    /// The way out of the surface. Zero gives each triangle its own flat one.
    pub normal: Vec3,
    /// Where in the image: (0, 0) is its top left and (1, 1) its bottom right.
    pub uv: Vec2,
    /// Multiplies the image. Default white.
    pub color: Color,
    /// Which of the rig's joints move it.
    pub joints: [u16; 4],
    /// How much each does. They add up to 1.
    pub weights: [f32; 4],
}

impl MeshVertex {
    /// A white vertex, on the first joint if there is a rig.
    pub const fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, uv: Vec2::ZERO, color: Color::WHITE, joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }
}

/// What an image shows beyond its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its last texel.
    Clamp,
    /// Its mirror image.
    Mirror,
}

/// The look of part of a mesh. A [`Color`] or an [`ImageId`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coat {
    /// Multiplies the image. Default white.
    pub color: Color,
    /// Its normal, specular and emissive maps come with it.
    pub image: Option<ImageId>,
    /// How the image is sampled. Default linear.
    pub filter: Filter,
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// The light that it gives off, on top of any emissive map. Default black.
    pub glow: Color,
    /// Default [`Blend::Auto`].
    pub blend: Blend,
    /// The alpha from which a masked coat is there. Default 0.5.
    pub cutoff: f32,
    /// Whether its triangles show from behind too. Default false.
    pub double_sided: bool,
    /// Whether the scene's light falls on it. Default true.
    pub lit: bool,
    /// The strength of its highlights, from 0 (the default) to 1.
    pub specular: f32,
    /// How tight its highlights are, from 1 to 255. Default 32.
    pub shininess: u8,
}

impl Default for Coat {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            image: None,
            filter: Filter::Linear,
            wrap: Default::default(),
            glow: Color::BLACK,
            blend: Blend::Auto,
            cutoff: 0.5,
            double_sided: false,
            lit: true,
            specular: 0.0,
            shininess: 32,
        }
    }
}

impl From<Color> for Coat {
    fn from(color: Color) -> Self {
        Self { color, ..Self::default() }
    }
}

impl From<ImageId> for Coat {
    fn from(image: ImageId) -> Self {
        Self { image: Some(image), ..Self::default() }
    }
}

/// The triangles of a mesh that share a coat.
#[derive(Clone, Debug)]
pub struct MeshPart {
    /// Their corners.
    pub vertices: Vec<MeshVertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// Their look.
    pub coat: Coat,
}

impl MeshPart {
    fn triangles(&self) -> impl Iterator<Item = [&MeshVertex; 3]> {
        self.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|at| &self.vertices[at as usize]))
    }
}

/// A shape that any number of [`Model`](crate::Model)s show. A clone shares its triangles.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    parts: Arc<Vec<MeshPart>>,
    rig: Option<Arc<Rig>>,
    derived: Arc<Derived>,
}

/// Each is worked out on first use.
#[derive(Debug, Default)]
struct Derived {
    revision: Revision,
    rest_pose: OnceLock<Vec<Affine3A>>,
    bounds: OnceLock<Bounds>,
    reach: OnceLock<Bounds>,
    tips: OnceLock<Vec<Vec3>>,
    edges: OnceLock<Vec<Edges>>,
    tree: OnceLock<rays::Tree>,
}

impl Mesh {
    /// White triangles, with three indices each. The front of `a, b, c` is where `(b - a).cross(c - a)` points.
    pub fn new(mut vertices: Vec<MeshVertex>, mut indices: Vec<u32>) -> Result<Self, SceneError> {
        if !indices.len().is_multiple_of(3) {
            return Err(SceneError::VerticesLeftOver { count: indices.len(), group: 3 });
        }
        if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(SceneError::IndexOutOfRange { index, vertices: vertices.len() });
        }
        if let Some(index) = vertices.iter().position(|vertex| !vertex.position.is_finite()) {
            return Err(SceneError::VertexNotFinite(index));
        }
        if vertices.iter().any(|vertex| vertex.normal.try_normalize().is_none()) {
            vertices = indices.iter().map(|&index| vertices[index as usize]).collect();
            indices = (0..vertices.len() as u32).collect();
            for corners in vertices.as_chunks_mut::<3>().0 {
                let flat = normal_of(corners.map(|corner| corner.position)).normalize_or(Vec3::Z);
                corners.iter_mut().for_each(|corner| corner.normal = corner.normal.normalize_or(flat));
            }
        }
        Ok(Self::of(vertices, indices))
    }

    fn of(vertices: Vec<MeshVertex>, indices: Vec<u32>) -> Self {
        Self { parts: Arc::new(vec![MeshPart { vertices, indices, coat: Coat::default() }]), ..Self::default() }
    }

    /// Several meshes as one, with no rig. Parts with the same coat merge, and so share a draw.
    pub fn join(meshes: impl IntoIterator<Item = Self>) -> Self {
        let mut parts = Vec::<MeshPart>::new();
        for part in meshes.into_iter().flat_map(|mesh| Arc::unwrap_or_clone(mesh.parts)) {
            match parts.iter_mut().find(|known| known.coat == part.coat) {
                Some(known) => {
                    let first = known.vertices.len() as u32;
                    known.indices.extend(part.indices.iter().map(|index| first + index));
                    known.vertices.extend(part.vertices);
                }
                None => parts.push(part),
            }
        }
        Self { parts: Arc::new(parts), ..Self::default() }
    }

    /// Gives all of it one look.
    #[must_use]
    pub fn coat(self, coat: impl Into<Coat>) -> Self {
        let coat = coat.into();
        self.with_parts(|part| part.coat = coat)
    }

    /// Moves, turns, scales or mirrors its vertices. It loses its rig.
    #[must_use]
    pub fn transformed(self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        Self { rig: None, ..self }.with_parts(|part| {
            for vertex in &mut part.vertices {
                vertex.position = transform.transform_point3(vertex.position);
                vertex.normal = (for_normals * vertex.normal).normalize_or(vertex.normal);
            }
            if transform.matrix3.determinant() < 0.0 {
                part.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|corners| corners.swap(1, 2));
            }
        })
    }

    /// Moves its vertices. It loses its rig.
    #[must_use]
    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_translation(Vec3::new(x, y, z)))
    }

    /// Binds all of it to one joint of the rig that it is still to get.
    #[must_use]
    pub fn on_joint(self, joint: u16) -> Self {
        Self { rig: None, ..self }.with_parts(|part| {
            for vertex in &mut part.vertices {
                (vertex.joints, vertex.weights) = ([joint; 4], [1.0, 0.0, 0.0, 0.0]);
            }
        })
    }

    /// Gives it bones and animations.
    pub fn rigged(self, rig: Rig) -> Result<Self, SceneError> {
        rig.check(self.vertices().flat_map(|vertex| vertex.joints).max()).map_err(SceneError::BadRig)?;
        Ok(Self { rig: Some(Arc::new(rig)), derived: Arc::default(), ..self })
    }

    /// Its triangles, by coat.
    pub fn parts(&self) -> &[MeshPart] {
        &self.parts
    }

    /// Its bones and animations.
    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_deref()
    }

    /// The same for a mesh and its clones, and for no other.
    pub fn revision(&self) -> Revision {
        self.derived.revision
    }

    /// The box around it at rest.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        *self.derived.bounds.get_or_init(|| {
            let place = self.placer(self.rest_pose());
            Bounds::around(self.vertices().map(place))
        })
    }

    /// A box that holds it in all its animations.
    #[inline]
    pub fn reach(&self) -> Bounds {
        *self.derived.reach.get_or_init(|| self.rig().map_or(self.bounds(), |rig| rig.reach(self.vertices())))
    }

    /// For each part.
    pub fn edges(&self) -> &[Edges] {
        self.derived.edges.get_or_init(|| self.parts.iter().map(edges::of).collect())
    }

    /// Its outermost vertices, in the directions of a box's faces, edges and corners.
    pub(crate) fn tips(&self) -> &[Vec3] {
        self.derived.tips.get_or_init(|| {
            let points = || self.vertices().map(|vertex| vertex.position);
            let ways =
                Bounds::default().grown(1.0).lattice().map(|way| way / self.bounds().size().max(Vec3::splat(1e-9)));
            ways.filter_map(|way| points().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))).collect()
        })
    }

    pub(crate) fn rest_pose(&self) -> &[Affine3A] {
        self.derived.rest_pose.get_or_init(|| self.rig().map_or(Vec::new(), |rig| rig.compose(&rig.rest())))
    }

    fn vertices(&self) -> impl Iterator<Item = &MeshVertex> {
        self.parts.iter().flat_map(|part| &part.vertices)
    }

    /// Finds where a vertex is when the bones are in a pose.
    fn placer(&self, pose: &[Affine3A]) -> impl Fn(&MeshVertex) -> Vec3 + use<> {
        let joints: Vec<_> = self.rig().into_iter().flat_map(|rig| rig.joints_in(pose)).collect();
        move |vertex| {
            let moved_by = |(&joint, weight)| joints[usize::from(joint)].transform_point3(vertex.position) * weight;
            if joints.is_empty() {
                vertex.position
            } else {
                vertex.joints.iter().zip(vertex.weights).map(moved_by).sum()
            }
        }
    }

    fn with_parts(mut self, change: impl FnMut(&mut MeshPart)) -> Self {
        Arc::make_mut(&mut self.parts).iter_mut().for_each(change);
        Self { derived: Arc::default(), ..self }
    }
}

/// As long as twice the triangle's area.
fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
