//! Bones, and the animations that pose them.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::MeshVertex;
use crate::Bounds;

/// Where a bone is, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Applied last.
    pub translation: Vec3,
    /// Applied second.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl Pose {
    /// Only moved.
    pub const fn at(x: f32, y: f32, z: f32) -> Self {
        Self { translation: Vec3::new(x, y, z), rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// From the bone's space to its parent's.
    #[inline]
    pub fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub(crate) fn mix(self, other: Self, amount: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, amount),
            rotation: turn_between(self.rotation, other.rotation, amount),
            scale: self.scale.lerp(other.scale, amount),
        }
    }
}

/// Between near rotations the straight way is as good as the arc, and much faster.
#[inline]
fn turn_between(from: Quat, to: Quat, amount: f32) -> Quat {
    if from.dot(to).abs() > 0.97 { from.lerp(to, amount) } else { from.slerp(to, amount) }
}

/// A named point of a mesh that can move.
#[derive(Clone, Debug)]
pub struct Bone {
    /// What [`Scene::bone`](crate::Scene::bone) finds it by.
    pub name: String,
    /// The index of an earlier bone.
    pub parent: Option<usize>,
    /// Where it is when no animation moves it.
    pub rest: Pose,
}

/// How vertices hang on a bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// The bone's index.
    pub bone: usize,
    /// From the vertices' space to the bone's: the inverse bind matrix.
    pub bone_from_mesh: Affine3A,
}

/// The part of a [`Pose`] that a [`Track`] sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`Pose` documents them")]
pub enum Property {
    Translation,
    Rotation,
    Scale,
}

/// How a [`Track`] goes from one value to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub enum Interpolation {
    /// At an even pace.
    #[default]
    Linear,
    /// All at once, when the next is due.
    Step,
    /// Along a curve. Each time has three values: the slope that arrives, the value, and the slope that leaves.
    Cubic,
}

/// The values that one property of one bone takes in time.
#[derive(Clone, Debug)]
pub struct Track {
    /// The bone's index.
    pub bone: usize,
    /// What it sets.
    pub property: Property,
    /// Seconds, in rising order. Tracks that follow each other and share these are faster.
    pub times: Arc<[f32]>,
    /// A vector's x, y and z, or a quaternion.
    pub values: Vec<Vec4>,
    /// What lies between them.
    pub interpolation: Interpolation,
}

/// A named movement of a rig.
#[derive(Clone, Debug)]
pub struct Animation {
    /// What [`Scene::animate`](crate::Scene::animate) finds it by.
    pub name: String,
    /// Its length.
    pub seconds: f32,
    /// What it moves. The rest stays at rest.
    pub tracks: Vec<Track>,
}

impl Animation {
    pub(crate) fn apply(&self, seconds: f32, poses: &mut [Pose]) {
        let (mut searched, mut keys, mut amount, mut span) = (&[][..], [0; 2], 0.0, 0.0);
        for Track { bone, property, times, values, interpolation } in &self.tracks {
            if !std::ptr::eq(searched, &**times) {
                let next = times.partition_point(|&time| time <= seconds);
                (searched, keys) = (times, [next.saturating_sub(1), next.min(times.len() - 1)]);
                span = times[keys[1]] - times[keys[0]];
                amount = if span > 0.0 { (seconds - times[keys[0]]) / span } else { 0.0 };
            }
            let ([from, to], is_rotation) = (keys, *property == Property::Rotation);
            let value = match interpolation {
                Interpolation::Step => values[from],
                Interpolation::Linear if is_rotation => {
                    turn_between(Quat::from_vec4(values[from]), Quat::from_vec4(values[to]), amount).into()
                }
                Interpolation::Linear => values[from].lerp(values[to], amount),
                Interpolation::Cubic => {
                    let (left, eased) = (1.0 - amount, amount * amount * (3.0 - 2.0 * amount));
                    let bend = (values[3 * from + 2] * left - values[3 * to] * amount) * (span * amount * left);
                    let value = values[3 * from + 1].lerp(values[3 * to + 1], eased) + bend;
                    if is_rotation { value.normalize_or(Vec4::W) } else { value }
                }
            };
            match property {
                Property::Translation => poses[*bone].translation = value.truncate(),
                Property::Rotation => poses[*bone].rotation = Quat::from_vec4(value),
                Property::Scale => poses[*bone].scale = value.truncate(),
            }
        }
    }
}

/// A mesh's bones and animations.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Each after its parent.
    pub bones: Vec<Bone>,
    /// What the vertices' `joints` count in.
    pub joints: Vec<Joint>,
    /// What it can do.
    pub animations: Vec<Animation>,
}

impl Rig {
    /// A rig with a joint for each bone, in their order, for vertices that are placed as the bones rest.
    pub fn of(bones: Vec<Bone>) -> Self {
        let mut rig = Self { bones, ..Self::default() };
        let joint = |(bone, rest): (usize, &Affine3A)| Joint { bone, bone_from_mesh: rest.inverse() };
        rig.joints = rig.compose(&rig.rest()).iter().enumerate().map(joint).collect();
        rig
    }

    /// For each joint, what it does to its vertices when the bones are where `pose` says.
    pub fn joints_in<'a>(&'a self, pose: &'a [Affine3A]) -> impl Iterator<Item = Affine3A> + 'a {
        self.joints.iter().map(|joint| *pose.get(joint.bone).unwrap_or(&Affine3A::ZERO) * joint.bone_from_mesh)
    }

    pub(crate) fn rest(&self) -> Vec<Pose> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    /// From each bone's space to the mesh's.
    pub(crate) fn compose(&self, poses: &[Pose]) -> Vec<Affine3A> {
        let mut composed = Vec::<Affine3A>::with_capacity(poses.len());
        for (bone, pose) in self.bones.iter().zip(poses) {
            let own = pose.transform();
            composed.push(bone.parent.and_then(|parent| composed.get(parent)).map_or(own, |parent| *parent * own));
        }
        composed
    }

    /// Looks at each animation a few times, and leaves room for what happens in between.
    pub(super) fn reach<'a>(&self, vertices: impl Iterator<Item = &'a MeshVertex>) -> Bounds {
        const LOOKS: u8 = 16;
        let mut moved_by = vec![Bounds::NOTHING; self.joints.len()];
        for vertex in vertices {
            for (joint, _) in vertex.joints.into_iter().zip(vertex.weights).filter(|&(_, weight)| weight > 0.0) {
                let bounds = &mut moved_by[usize::from(joint)];
                *bounds = bounds.union(Bounds::around([vertex.position]));
            }
        }
        let moments = self.animations.iter().flat_map(|animation| {
            (0..=LOOKS).map(move |look| Some((animation, animation.seconds * f32::from(look) / f32::from(LOOKS))))
        });
        let reach = moments.chain([None]).fold(Bounds::NOTHING, |reach, moment| {
            let mut poses = self.rest();
            moment.into_iter().for_each(|(animation, seconds)| animation.apply(seconds, &mut poses));
            let pose = self.compose(&poses);
            let boxes = self.joints_in(&pose).zip(&moved_by).map(|(joint, bounds)| bounds.transformed(&joint));
            boxes.filter(|bounds| !bounds.is_empty()).fold(reach, Bounds::union)
        });
        reach.grown(0.1 * reach.size().max_element())
    }

    pub(super) fn check(&self, last_joint: Option<u16>) -> Result<(), String> {
        let (bones, joints) = (self.bones.len(), self.joints.len());
        if let Some((_, bone)) = self.bones.iter().enumerate().find(|(index, bone)| bone.parent >= Some(*index)) {
            return Err(format!("the bone `{}` does not come after its parent", bone.name));
        }
        if let Some(joint) = last_joint.filter(|&joint| usize::from(joint) >= joints) {
            return Err(format!("a vertex hangs on joint {joint}, but there are {joints}"));
        }
        if let Some(joint) = self.joints.iter().find(|joint| joint.bone >= bones) {
            return Err(format!("a joint hangs on bone {}, but there are {bones}", joint.bone));
        }
        for Animation { name, seconds, tracks } in &self.animations {
            let fault = |Track { bone, times, values, interpolation, .. }: &Track| {
                let wanted = times.len() * if *interpolation == Interpolation::Cubic { 3 } else { 1 };
                match () {
                    () if *bone >= bones => Some(format!("moves bone {bone}, but there are {bones}")),
                    () if times.is_empty() || !times.is_sorted() => Some("has no times that rise".into()),
                    () if values.len() != wanted => Some(format!("has {} values, and needs {wanted}", values.len())),
                    () => None,
                }
            };
            if let Some(fault) = tracks.iter().find_map(fault) {
                return Err(format!("a track of the animation `{name}` {fault}"));
            }
            if !(0.0..f32::INFINITY).contains(seconds) {
                return Err(format!("the animation `{name}` lasts {seconds} seconds"));
            }
        }
        Ok(())
    }
}
