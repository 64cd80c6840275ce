//! MagicaVoxel and glTF files, made here.

use std::f32::consts::FRAC_PI_2;

use base64::Engine;
use overlight::{Imported, LoadError, Memory, Solid, prelude::*};
use serde_json::{Value, json};

use crate::{harness::*, solids::*};

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(name: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    [name.into(), words(&[parts.concat().len() as i32, 0]), parts.concat()].concat()
}

fn dict(pairs: &[(&str, &str)]) -> Vec<u8> {
    let text = |text: &str| [words(&[text.len() as i32]), text.into()].concat();
    [words(&[pairs.len() as i32])]
        .into_iter()
        .chain(pairs.iter().flat_map(|(key, value)| [text(key), text(value)]))
        .flatten()
        .collect()
}

fn transform(id: i32, child: i32, own: &[(&str, &str)], frame: &[(&str, &str)]) -> Vec<u8> {
    chunk("nTRN", &[words(&[id]), dict(own), words(&[child, -1, -1, 1]), dict(frame)])
}

fn shape(id: i32) -> Vec<u8> {
    chunk("nSHP", &[words(&[id]), dict(&[]), words(&[1, 0]), dict(&[])])
}

/// A row of three voxels along x with the colour bytes 1, 2 and 3, and a palette that begins red, green, blue.
fn vox(more: &[Vec<u8>]) -> Vec<u8> {
    let palette = [Color::RED, Color::GREEN, Color::BLUE].into_iter().cycle().take(256).flat_map(Color::to_array);
    let model =
        [chunk("SIZE", &[words(&[3, 1, 1])]), chunk("XYZI", &[words(&[3]), vec![0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 3]])];
    let children = [&model[..], more, &[chunk("RGBA", &[palette.collect()])]].concat().concat();
    [b"VOX ".into(), words(&[150]), b"MAIN".into(), words(&[0, children.len() as i32]), children].concat()
}

fn import(name: &str, bytes: Vec<u8>) -> Result<Imported, LoadError> {
    overlight::import(&Memory::default().with(name, bytes), name)
}

fn voxels_of(bytes: Vec<u8>) -> Voxels {
    let scene = import("a.vox", bytes).unwrap().scene;
    let Solid::Voxels(voxels) = scene.models().iter().next().unwrap().1.solid else { unreachable!() };
    scene[voxels].clone()
}

#[test]
fn colour_byte_n_is_entry_n_minus_1_and_materials_count_the_same_way() {
    let material = |id, pairs: &[(&str, &str)]| chunk("MATL", &[words(&[id]), dict(pairs)]);
    let voxels = voxels_of(vox(&[
        material(2, &[("_type", "_glass"), ("_trans", "0.75")]),
        material(3, &[("_type", "_emit"), ("_emit", "0.5")]),
    ]));
    let [red, green, blue] = [0, 1, 2].map(|x| *voxels.kind(voxels.get([x, -1, 0])));
    assert_eq!(
        (red, green.colors[0], blue),
        (Color::RED.into(), Color::GREEN.faded(0.25), VoxelKind::new(Color::BLUE).glow(0.5))
    );
}

#[test]
fn a_model_turns_about_half_its_size_rounded_down() {
    for (frame, first, row) in [(&[][..], -1, [1, 2, 3]), (&[("_r", "52")], -2, [3, 2, 1])] {
        let voxels = voxels_of(vox(&[transform(0, 1, &[], frame), shape(1)]));
        let min = voxels.bounds().min.as_ivec3();
        assert_eq!((min.x, [0, 1, 2].map(|x| voxels.get(min + IVec3::X * x).0)), (first, row));
    }
}

fn nested_vox() -> Vec<u8> {
    vox(&[
        transform(0, 1, &[], &[("_r", "17"), ("_t", "0 0 5")]),
        chunk("nGRP", &[words(&[1]), dict(&[]), words(&[3, 2, 3, 4])]),
        transform(2, 5, &[("_name", "door")], &[("_t", "10 0 0")]),
        transform(3, 5, &[], &[]),
        transform(4, 5, &[("_hidden", "1")], &[("_t", "0 0 20")]),
        shape(5),
    ])
}

#[test]
fn groups_nest_hidden_objects_stay_out_and_named_ones_load_apart() {
    // `_r` 17 takes x to the file's y, which is the world's -y.
    let voxels = voxels_of(nested_vox());
    assert_eq!((voxels.count(), voxels.get([-1, -12, 5]), voxels.get([-1, 0, 5])), (6, Voxel(3), Voxel(1)));
    let mut scene = Scene::new();
    let parts = scene.load_voxel_parts_from(&Memory::default().with("a.vox", nested_vox()), "a.vox").unwrap();
    assert_eq!(parts.keys().collect::<Vec<_>>(), ["", "door"]);
    assert_eq!(scene[parts["door"]].bounds(), Bounds { min: vec3(-1.0, -12.0, 5.0), max: vec3(0.0, -9.0, 6.0) });
}

/// A glTF file under construction.
struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    /// A square that faces up, from x 0 to 1 and z 0 to 1, as the only node.
    fn square() -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "accessors": [], "bufferViews": [] });
        let mut gltf = Self { json, buffer: Vec::new() };
        let positions = gltf.floats("VEC3", &[0., 0., 0., 0., 0., 1., 1., 0., 0., 1., 0., 1.]);
        let uv = gltf.floats("VEC2", &[0., 0., 0., 1., 1., 0., 1., 1.]);
        gltf.json["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": positions, "TEXCOORD_0": uv }, "mode": 5, "material": 0 }] }]);
        gltf.json["materials"] = json!([{}]);
        gltf
    }

    fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let (width, index) = (kind[3..].parse().unwrap_or(1), self.json["accessors"].as_array().unwrap().len());
        let count = numbers.len() / if kind == "MAT4" { 16 } else { width };
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": numbers.len() * 4 });
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        self.json["accessors"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "bufferView": index, "componentType": 5126, "count": count, "type": kind }));
        self.buffer.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        index
    }

    fn attribute(&mut self, name: &str, kind: &str, each: &[f32]) {
        self.json["meshes"][0]["primitives"][0]["attributes"][name] = self.floats(kind, &each.repeat(4)).into();
    }

    /// The square hangs on a joint at x 1, under a node that is turned right round. `lift` raises the joint.
    fn skinned() -> Self {
        let mut gltf = Self::square();
        gltf.attribute("JOINTS_0", "VEC4", &[0.0; 4]);
        gltf.attribute("WEIGHTS_0", "VEC4", &[0.5, 0.0, 0.0, 0.0]);
        let matrices = gltf.floats("MAT4", &overlight::glam::Mat4::from_translation(Vec3::NEG_X).to_cols_array());
        let (times, turns) = (
            gltf.floats("SCALAR", &[0.0, 1.0]),
            gltf.floats("VEC4", &[Quat::IDENTITY, Quat::from_rotation_y(FRAC_PI_2)].map(|it| it.to_array()).concat()),
        );
        gltf.json["nodes"] =
            json!([{ "mesh": 0, "skin": 0, "rotation": [0, 1, 0, 0] }, { "name": "hinge", "translation": [1, 0, 0] }]);
        gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
        gltf.json["skins"] = json!([{ "joints": [1], "inverseBindMatrices": matrices }]);
        let channel = json!({ "sampler": 0, "target": { "node": 1, "path": "rotation" } });
        gltf.json["animations"] =
            json!([{ "name": "open", "channels": [channel], "samplers": [{ "input": times, "output": turns }] }]);
        gltf
    }

    fn text(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        serde_json::to_vec_pretty(&json).unwrap()
    }

    fn embedded(&self) -> Vec<u8> {
        self.text(&format!(
            "data:application/octet-stream;base64,{}",
            base64::engine::general_purpose::STANDARD.encode(&self.buffer)
        ))
    }

    fn binary(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let chunks = [(b"JSON", serde_json::to_vec(&json).unwrap()), (b"BIN\0", self.buffer.clone())];
        let chunks = chunks.map(|(name, bytes)| [words(&[bytes.len() as i32]), name.into(), bytes].concat()).concat();
        [b"glTF".into(), words(&[2, 12 + chunks.len() as i32]), chunks].concat()
    }
}

/// Unlit from straight above, at 64 pixels a unit, as a scene and as one mesh, which must look the same.
fn from_above(files: &Memory, name: &str) -> Image {
    let mut as_mesh = orbit_stage(0.0, FRAC_PI_2, 64.0, false);
    let mut whole = overlight::import(files, name).unwrap().scene;
    (whole.camera, whole.lighting, whole.background) = (as_mesh.camera.clone(), as_mesh.lighting, Color::BLACK);
    let mesh = as_mesh.load_mesh_from(files, name).unwrap();
    as_mesh.add(Model::new(mesh));
    let picture = shoot(&whole);
    assert_same(&shoot(&as_mesh), &picture, 0);
    picture
}

fn white_in(gltf: &Gltf) -> Rect {
    bounds_of(&from_above(&Memory::default().with("a.glb", gltf.binary()), "a.glb"), |color| color == Color::WHITE)
}

fn png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    overlight::encode_png(image, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_mirrored_node_still_shows_its_outside() {
    let mut gltf = Gltf::square();
    assert_eq!(white_in(&gltf), Rect::new(128.0, 128.0, 64.0, 64.0));
    gltf.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(white_in(&gltf), Rect::new(64.0, 128.0, 64.0, 64.0));
    gltf.json["animations"] = json!([{ "channels": [], "samplers": [] }]);
    assert_eq!(white_in(&gltf), Rect::new(64.0, 128.0, 64.0, 64.0));
}

#[test]
fn a_skinned_nodes_own_turn_has_no_effect_and_its_joints_turn_the_right_way() {
    assert_eq!(white_in(&Gltf::skinned()), Rect::new(128.0, 128.0, 64.0, 64.0));
    let mut scene = orbit_stage(0.0, FRAC_PI_2, 64.0, false);
    let mesh = scene.load_mesh_from(&Memory::default().with("a.gltf", Gltf::skinned().embedded()), "a.gltf").unwrap();
    let door = scene.add(Model::new(mesh));
    scene.animate(door, Play::once("open")).unwrap();
    scene.advance(1.0);
    // A quarter turn about glTF's y takes -x to +z, and +z to +x.
    assert_eq!(bounds_of(&shoot(&scene), |color| color == Color::WHITE), Rect::new(192.0, 128.0, 64.0, 64.0));
}

#[test]
fn files_beside_it_open_with_escaped_or_plain_spaces_and_a_byte_order_mark_changes_nothing() {
    for (image, buffer, mark) in
        [("oak%20bark.png", "oak%20bark.bin", ""), ("oak bark.png", ".\\oak bark.bin", "\u{feff}")]
    {
        let mut gltf = Gltf::square();
        gltf.json["materials"][0] =
            json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "newer": 1 });
        (gltf.json["textures"], gltf.json["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": image }]));
        let files =
            Memory::default().with("oak bark.png", png(&unique(64, 64))).with("oak bark.bin", gltf.buffer.clone());
        let picture = from_above(&files.with("A.GLTF", [mark.as_bytes(), &gltf.text(buffer)].concat()), "A.GLTF");
        assert_same(&picture.cropped(128, 128, 64, 64), &unique(64, 64), 1);
    }
}

#[test]
fn colours_are_linear_and_materials_keep_their_alpha_mode_and_their_glow() {
    let mut gltf = Gltf::square();
    gltf.attribute("COLOR_0", "VEC3", &[1.0, 0.25, 1.0]);
    let mut seen = |material: Value| {
        gltf.json["materials"][0] = material;
        (gltf.json["textures"], gltf.json["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": "glow.png" }]));
        let files =
            Memory::default().with("a.glb", gltf.binary()).with("glow.png", png(&Image::filled(2, 2, Color::CYAN)));
        let mut scene = orbit_stage(0.0, FRAC_PI_2, 64.0, false);
        scene.lighting.ambient = Some(Color::BLACK);
        let mesh = scene.load_mesh_from(&files, "a.glb").unwrap();
        scene.add(Model::new(mesh));
        [from_above(&files, "a.glb"), shoot(&scene)].map(|picture| picture.get(160, 160))
    };
    let (base, color) =
        (json!({ "baseColorFactor": [0.5, 1, 1, 0.4] }), under_light(Color::WHITE, vec3(0.5, 0.25, 1.0)));
    for (mode, cutoff, wanted) in [
        ("OPAQUE", 0.5, color),
        ("MASK", 0.5, Color::BLACK),
        ("MASK", 0.3, color),
        ("BLEND", 0.5, over(color.faded(0.4), Color::BLACK)),
    ] {
        assert_close(
            seen(json!({ "pbrMetallicRoughness": base, "alphaMode": mode, "alphaCutoff": cutoff }))[0],
            wanted,
            1,
        );
    }
    assert_close(seen(json!({ "emissiveFactor": [1, 1, 0] }))[1], Color::YELLOW, 1);
    assert_close(seen(json!({ "emissiveFactor": [1, 1, 0], "emissiveTexture": { "index": 0 } }))[1], Color::GREEN, 1);
    assert_close(
        seen(json!({ "pbrMetallicRoughness": base, "extensions": { "KHR_materials_unlit": {} } }))[1],
        color,
        1,
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_leaves_nothing_behind() {
    let with = |pointer: &str, value: Value| {
        let mut gltf = Gltf::skinned();
        gltf.json["extensionsRequired"] = json!([]);
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        ("a.gltf", gltf.embedded())
    };
    let cut = |name, bytes: Vec<u8>| (name, bytes[..bytes.len() - 9].to_vec());
    for ((name, bytes), wanted) in [
        (
            with("/extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "a.gltf: it needs the extension KHR_draco_mesh_compression",
        ),
        (with("/accessors/0/count", json!(5)), "at accessors[0]: it reaches beyond its buffer view"),
        (with("/accessors/0/count", json!(1_u64 << 40)), "at accessors[0]: it has more than"),
        (with("/nodes/1", json!({ "children": [1] })), "at nodes[1]: it is among its own children"),
        (with("/meshes/0/primitives/0/material", json!(7)), "at materials[7]: it is referred to, but is not there"),
        (("a.gltf", Gltf::square().text("gone.bin")), "at buffers[0]: cannot read gone.bin"),
        (cut("a.gltf", Gltf::square().embedded()), "it is cut off"),
        (cut("a.glb", Gltf::square().binary()), "a.glb: it is cut off"),
        (cut("a.vox", vox(&[])), "a.vox: it is cut off"),
        (("a.vox", b"PNG".into()), "does not start like a MagicaVoxel file"),
        (("a.vox", vox(&[transform(0, 0, &[], &[])])), "its objects hold themselves"),
        (("a.vox", vox(&[transform(0, 1, &[], &[("_r", "3")]), shape(1)])), "in object 0, `3` is not a rotation"),
        (("a.vox", vox(&[chunk("XYZI", &[words(&[9])])])), "1 of its models are damaged"),
    ] {
        let error = import(name, bytes).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
    let mut gltf = Gltf::square();
    gltf.json["extensionsUsed"] = json!(["KHR_materials_sheen"]);
    assert!(import("a.glb", gltf.binary()).unwrap().notes[0].contains("KHR_materials_sheen"));
}

#[test]
fn cut_and_corrupted_files_load_or_fail_and_what_loads_can_be_drawn() {
    let rng = &mut fastrand::Rng::with_seed(5);
    for (name, whole) in [("a.vox", nested_vox()), ("a.glb", Gltf::skinned().binary())] {
        assert!((0..whole.len()).all(|end| import(name, whole[..end].into()).is_err()));
        for round in 0..1500 {
            let mut bytes = whole.clone();
            for _ in 0..rng.u32(1..4) {
                let at = rng.usize(..if name == "a.vox" { bytes.len() - 1024 } else { bytes.len() });
                bytes[at] = if bytes[at].is_ascii_digit() { rng.u8(b'0'..=b'9') } else { rng.u8(..) };
            }
            if let Ok(Imported { scene, .. }) = import(name, bytes) {
                scene.ray_cast(Ray::new(vec3(0.5, 0.5, 9.0), Vec3::NEG_Z), f32::INFINITY);
                if round % 10 == 0 {
                    shoot_with(&scene, (16, 16), 1);
                }
            }
        }
    }
}
