//! Turns glTF primitives into meshes.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use gltf_json::{
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};
use overlight_scene::{Color, Mesh, MeshVertex};

use super::{coats::Dress, document::Document};
use crate::LoadError;

/// What moves a primitive's vertices.
#[derive(Clone, Copy)]
pub enum Binding {
    /// One joint of the rig, which may mirror them.
    Rigid { joint: u16, is_mirrored: bool },
    /// A skin's joints, which start at `first` among the rig's.
    Skin { first: u16, count: u16 },
}

/// Points and lines give none. `mesh` is the index of the mesh that it is in.
pub fn of(
    document: &Document<'_>,
    mesh: usize,
    primitive: &Primitive,
    dress: &Dress,
    binding: Binding,
) -> Result<Option<Mesh>, LoadError> {
    let (accessor, fail) = (
        |semantic| primitive.attributes.get(&Valid(semantic)).copied(),
        |cause: String| document.fault("meshes", mesh, cause),
    );
    let (Some(positions), Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))) =
        (accessor(Semantic::Positions), primitive.mode)
    else {
        return Ok(None);
    };
    let positions = document.floats(positions, [0.0; 3])?;
    let mut vertices: Vec<_> =
        positions.into_iter().map(|at| MeshVertex::new(Vec3::from(at).xzy(), Vec3::ZERO)).collect();
    let mut fill = |semantic: Semantic, set: &dyn Fn(&mut MeshVertex, Vec4)| {
        let Some(values) = accessor(semantic).map(|index| document.floats(index, [0.0, 0.0, 0.0, 1.0])).transpose()?
        else {
            return Ok(false);
        };
        if values.len() != vertices.len() {
            return Err(fail(format!(
                "it has {} positions, but {} of another attribute",
                vertices.len(),
                values.len()
            )));
        }
        vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value.into()));
        Ok(true)
    };
    fill(Semantic::Normals, &|vertex, normal| vertex.normal = normal.truncate().xzy())?;
    fill(Semantic::TexCoords(dress.uv_set), &|vertex, uv| {
        vertex.uv = dress.uv_transform.transform_point2(Vec2::new(uv.x, uv.y))
    })?;
    fill(Semantic::Colors(0), &|vertex, color| vertex.color = Color::from_linear(color))?;
    let mut is_mirrored = false;
    match binding {
        Binding::Rigid { joint, is_mirrored: mirrors } => {
            vertices.iter_mut().for_each(|vertex| vertex.joints = [joint; 4]);
            is_mirrored = mirrors;
        }
        Binding::Skin { first, count } => {
            fill(Semantic::Joints(0), &|vertex, joints| vertex.joints = joints.to_array().map(|joint| joint as u16))?;
            fill(Semantic::Weights(0), &|vertex, weights| {
                let weights = weights.max(Vec4::ZERO);
                vertex.weights = if weights == Vec4::ZERO { Vec4::X } else { weights / weights.element_sum() }.into();
            })?;
            for (joint, weight) in vertices.iter_mut().flat_map(|vertex| vertex.joints.iter_mut().zip(vertex.weights)) {
                if weight > 0.0 && *joint >= count {
                    return Err(fail(format!("a vertex hangs on joint {joint}, but its skin has {count}")));
                }
                *joint = first + if weight > 0.0 { *joint } else { 0 };
            }
        }
    }

    let order: Vec<u32> = match primitive.indices {
        Some(indices) => document.numbers(indices, [0.0])?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    let triangles: Vec<[u32; 3]> = match mode {
        Mode::TriangleStrip => order
            .array_windows()
            .enumerate()
            .map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => order.array_windows().map(|&[_, b, c]| [order[0], b, c]).collect(),
        _ => order.as_chunks().0.into(),
    };
    // Swapping y and z is a mirror too.
    let indices = triangles.into_iter().flat_map(|[a, b, c]| if is_mirrored { [a, b, c] } else { [a, c, b] });
    Ok(Some(Mesh::new(vertices, indices.collect()).map_err(|cause| fail(cause.to_string()))?.coat(dress.coat)))
}
