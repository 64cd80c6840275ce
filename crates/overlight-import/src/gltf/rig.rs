//! Turns glTF nodes into bones, and its skins and animations into theirs.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec4};
use gltf_json::{Index, Node, Skin, animation, validation::Checked::Valid};
use overlight_scene::mesh::{Animation, Bone, Interpolation, Joint, Pose, Property, Track};
use rustc_hash::FxHashMap;

use super::document::Document;
use crate::LoadError;

/// The same turn once y and z have changed places.
fn swapped_rotation(rotation: Vec4) -> Vec4 {
    rotation.xzyw() * vec4(-1.0, -1.0, -1.0, 1.0)
}

fn swapped_matrix(columns: &[f32; 16]) -> Affine3A {
    let swap = Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::Y, Vec4::W);
    Affine3A::from_mat4(swap * Mat4::from_cols_array(columns) * swap)
}

fn pose_of(node: &Node) -> Pose {
    if let Some(matrix) = &node.matrix {
        let (scale, rotation, translation) = swapped_matrix(matrix).to_scale_rotation_translation();
        return Pose { translation, rotation, scale };
    }
    Pose {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from).xzy(),
        rotation: Quat::from_vec4(
            node.rotation.map_or(Vec4::W, |it| swapped_rotation(it.0.into()).normalize_or(Vec4::W)),
        ),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from).xzy(),
    }
}

/// Every node as a bone.
pub struct Tree<'a> {
    pub bones: Vec<Bone>,
    /// For each bone: its node, where it rests in the file's world, and whether it is in the scene that shows.
    pub nodes: Vec<(&'a Node, Affine3A, bool)>,
    bone_of_node: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    pub fn of(document: &'a Document<'_>) -> Result<Self, LoadError> {
        let root = &document.root;
        let mut has_parent = vec![false; root.nodes.len()];
        for &child in root.nodes.iter().flat_map(|node| node.children.iter().flatten()) {
            document.get("nodes", child)?;
            if std::mem::replace(&mut has_parent[child.value()], true) {
                return Err(document.fault("nodes", child.value(), "it has more than one parent"));
            }
        }
        let scene = root.scene.map(|index| document.get("scenes", index)).transpose()?.or(root.scenes.first());
        let mut is_listed = vec![scene.is_none(); root.nodes.len()];
        for &node in scene.iter().flat_map(|scene| &scene.nodes) {
            document.get("nodes", node)?;
            is_listed[node.value()] = true;
        }
        let mut tree = Self { bones: Vec::new(), nodes: Vec::new(), bone_of_node: vec![None; root.nodes.len()] };
        let mut waiting: Vec<(usize, Option<usize>)> =
            (0..root.nodes.len()).rev().filter(|&node| !has_parent[node]).map(|node| (node, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let (node, bone) = (&root.nodes[index], tree.bones.len());
            let (rest, (around, shows)) =
                (pose_of(node), parent.map_or((Affine3A::IDENTITY, false), |it| (tree.nodes[it].1, tree.nodes[it].2)));
            tree.bones.push(Bone { name: node.name.clone().unwrap_or_else(|| index.to_string()), parent, rest });
            tree.nodes.push((node, around * rest.transform(), shows || is_listed[index]));
            tree.bone_of_node[index] = Some(bone);
            waiting.extend(node.children.iter().flatten().rev().map(|child| (child.value(), Some(bone))));
        }
        match tree.bone_of_node.iter().position(Option::is_none) {
            Some(node) => Err(document.fault("nodes", node, "it is among its own children")),
            None => Ok(tree),
        }
    }

    fn bone_of(&self, document: &Document<'_>, node: Index<Node>) -> Result<usize, LoadError> {
        document.get("nodes", node)?;
        Ok(self.bone_of_node[node.value()].unwrap_or_default())
    }

    pub fn joints_of(&self, document: &Document<'_>, index: Index<Skin>) -> Result<Vec<Joint>, LoadError> {
        let skin = document.get("skins", index)?;
        let matrices = skin.inverse_bind_matrices.map(|matrices| document.floats(matrices, [0.0; 16])).transpose()?;
        if skin.joints.is_empty() || matrices.as_ref().is_some_and(|matrices| matrices.len() < skin.joints.len()) {
            return Err(document.fault("skins", index.value(), "it needs joints, and an inverse bind matrix for each"));
        }
        let joint = |(place, &node): (usize, _)| {
            let bone_from_mesh =
                matrices.as_ref().map_or(Affine3A::IDENTITY, |matrices| swapped_matrix(&matrices[place]));
            Ok(Joint { bone: self.bone_of(document, node)?, bone_from_mesh })
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }

    pub fn animation(&self, document: &Document<'_>, index: usize) -> Result<Animation, LoadError> {
        let (animation, mut tracks) = (&document.root.animations[index], Vec::new());
        let mut timelines = FxHashMap::<Vec<u32>, (usize, Arc<[f32]>)>::default();
        for channel in &animation.channels {
            let property = match channel.target.path {
                Valid(animation::Property::Translation) => Property::Translation,
                Valid(animation::Property::Rotation) => Property::Rotation,
                Valid(animation::Property::Scale) => Property::Scale,
                _ => continue,
            };
            let missing = || document.fault("animations", index, "a channel's sampler is not there");
            let sampler = animation.samplers.get(channel.sampler.value()).ok_or_else(missing)?;
            let interpolation = match sampler.interpolation {
                Valid(animation::Interpolation::Step) => Interpolation::Step,
                Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
                _ => Interpolation::Linear,
            };
            let values =
                document.floats(sampler.output, [0.0; 4])?.into_iter().map(Vec4::from).map(|value| match property {
                    Property::Rotation if interpolation == Interpolation::Cubic => swapped_rotation(value),
                    Property::Rotation => swapped_rotation(value).normalize_or(Vec4::W),
                    _ => value.xzyw(),
                });
            let (times, count) = (document.floats(sampler.input, [0.0])?.into_flattened(), timelines.len());
            let timeline = timelines.entry(times.iter().map(|time| time.to_bits()).collect());
            let (order, times) = timeline.or_insert_with(|| (count, times.into())).clone();
            let bone = self.bone_of(document, channel.target.node)?;
            tracks.push((order, Track { bone, property, times, values: values.collect(), interpolation }));
        }
        tracks.sort_by_key(|&(order, _)| order);
        Ok(Animation {
            name: animation.name.clone().unwrap_or_else(|| index.to_string()),
            seconds: tracks.iter().filter_map(|(_, track)| track.times.last().copied()).fold(0.0, f32::max),
            tracks: tracks.into_iter().map(|(_, track)| track).collect(),
        })
    }
}
