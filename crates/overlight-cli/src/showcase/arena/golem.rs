//! A skinned character of about 2,000 triangles, one unit tall.

use std::{f32::consts::TAU, sync::Arc};

use overlight::{
    MeshVertex,
    mesh::{Animation, Bone, Interpolation, Pose, Property, Rig, Track},
    prelude::*,
};

const KEYS: u8 = 24;

/// A bone, and the shape on it.
struct Limb {
    name: &'static str,
    parent: Option<&'static str>,
    /// Where it turns, on the right side for those of a pair.
    at: Vec3,
    /// Its radius there and at its end, and how far up its end is.
    shape: Option<[f32; 3]>,
    /// How far it swings forwards in a walk: always, with the stride, and a quarter of a stride later.
    swing: [f32; 3],
}

const fn limb(name: &'static str, parent: &'static str, at: Vec3, shape: Option<[f32; 3]>, swing: [f32; 3]) -> Limb {
    Limb { name, parent: Some(parent), at, shape, swing }
}

const LIMBS: [Limb; 12] = [
    Limb { name: "hips", parent: None, at: vec3(0.0, 0.0, 0.36), shape: Some([0.13, 0.12, 0.1]), swing: [0.0; 3] },
    limb("chest", "hips", vec3(0.0, 0.0, 0.46), Some([0.12, 0.18, 0.22]), [-0.12, 0.0, 0.0]),
    limb("neck", "chest", vec3(0.0, 0.0, 0.68), None, [0.06, 0.0, 0.0]),
    limb("head", "neck", vec3(0.0, 0.0, 0.7), None, [0.06, 0.0, 0.0]),
    limb("shoulder", "chest", vec3(0.15, 0.0, 0.66), None, [0.0, -0.1, 0.0]),
    limb("arm", "shoulder", vec3(0.22, 0.0, 0.67), Some([0.06, 0.045, -0.17]), [0.0, -0.6, 0.0]),
    limb("forearm", "arm", vec3(0.22, 0.0, 0.5), Some([0.045, 0.065, -0.17]), [0.6, -0.3, 0.0]),
    limb("hand", "forearm", vec3(0.22, 0.0, 0.33), None, [0.1, 0.0, 0.0]),
    limb("thigh", "hips", vec3(0.075, 0.0, 0.37), Some([0.06, 0.05, -0.18]), [0.15, 0.7, 0.0]),
    limb("shin", "thigh", vec3(0.075, 0.0, 0.19), Some([0.05, 0.07, -0.19]), [-0.5, 0.0, -0.5]),
    limb("foot", "shin", vec3(0.075, 0.0, 0.02), None, [0.1, 0.1, 0.0]),
    limb("toe", "foot", vec3(0.075, 0.06, 0.0), None, [0.0, 0.0, 0.1]),
];

pub fn mesh() -> overlight::Result<Mesh> {
    figure(|limb, _, bare| match limb {
        "head" => {
            let eyes = Coat { glow: Color::GOLD, ..Color::BLACK.into() };
            vec![
                Mesh::sphere(0.16).moved(0.0, 0.0, 0.68),
                Mesh::cuboid(vec3(0.18, 0.06, 0.05)).moved(0.0, 0.135, 0.83).coat(eyes),
            ]
        }
        _ => vec![bare],
    })
}

/// It has the animations `walk` and `stand`. `dress` is given each limb's name, joint and bare shape. It returns that
/// shape in its coat, and then whatever else is fixed to the limb.
pub fn figure(dress: impl Fn(&str, Vec3, Mesh) -> Vec<Mesh>) -> overlight::Result<Mesh> {
    let sided =
        LIMBS.iter().flat_map(|limb| [(limb, 1.0), (limb, -1.0)].into_iter().take(1 + usize::from(limb.at.x > 0.0)));
    let sided: Vec<(&Limb, f32)> = sided.collect();
    let place = |&(limb, side): &(&Limb, f32)| limb.at * vec3(side, 1.0, 1.0);
    let (mut bones, mut shapes) = (Vec::new(), Vec::new());
    for (joint, own @ &(limb, side)) in (0..).zip(&sided) {
        let parent = sided
            .iter()
            .position(|&(other, its)| Some(other.name) == limb.parent && (its == side || other.at.x == 0.0));
        let (at, suffix) = (place(own), if side < 0.0 { ".l" } else { "" });
        let rest = Pose {
            translation: at - parent.map_or(Vec3::ZERO, |parent| place(&sided[parent])),
            ..Pose::at(0.0, 0.0, 0.0)
        };
        bones.push(Bone { name: format!("{}{suffix}", limb.name), parent, rest });
        if let Some([radius, end, rise]) = limb.shape {
            let cone = if rise > 0.0 { Mesh::cone(radius, end, rise) } else { Mesh::cone(end, radius, -rise) };
            let cone = cone.moved(at.x, at.y, at.z + rise.min(0.0));
            // The end at the joint bends halfway, which keeps it closed.
            let (part, joints) = (&cone.parts()[0], [joint, parent.map_or(joint, |parent| parent as u16), 0, 0]);
            let weigh = |vertex: &MeshVertex| {
                let shared = if (vertex.position.z - at.z).abs() < 0.01 { 0.5 } else { 0.0 };
                MeshVertex { joints, weights: [1.0 - shared, shared, 0.0, 0.0], ..*vertex }
            };
            let mut dressed =
                dress(limb.name, at, Mesh::new(part.vertices.iter().map(weigh).collect(), part.indices.clone())?)
                    .into_iter();
            shapes.extend(dressed.next());
            shapes.extend(dressed.map(|piece| piece.on_joint(joint)));
        }
        if limb.name == "head" {
            shapes.extend(dress(limb.name, at, Mesh::default()).into_iter().map(|piece| piece.on_joint(joint)));
        }
    }
    let times: Arc<[f32]> = (0..=KEYS).map(|key| f32::from(key) / f32::from(KEYS) * 0.8).collect();
    let animation = |name: &str, vigour: f32| {
        let tracks = sided.iter().zip(&bones).enumerate().flat_map(|(bone, (&(limb, side), Bone { rest, .. }))| {
            let [lean, stride, lag] = limb.swing;
            [Property::Translation, Property::Rotation].map(|property| {
                let values = (0..=KEYS).map(|key| {
                    let (sin, cos) = (f32::from(key) / f32::from(KEYS) * TAU).sin_cos();
                    let bob = if limb.parent.is_none() { -0.03 * sin * sin * vigour } else { 0.0 };
                    match property {
                        Property::Rotation => {
                            Quat::from_rotation_x((lean + (stride * sin - lag * cos) * side) * vigour).into()
                        }
                        _ => (rest.translation + Vec3::Z * bob).extend(0.0),
                    }
                });
                Track {
                    bone,
                    property,
                    times: times.clone(),
                    values: values.collect(),
                    interpolation: Interpolation::Linear,
                }
            })
        });
        Animation { name: name.into(), seconds: 0.8, tracks: tracks.collect() }
    };
    let animations = vec![animation("walk", 1.0), animation("stand", 0.06)];
    Ok(Mesh::join(shapes).rigged(Rig { animations, ..Rig::of(bones) })?)
}
