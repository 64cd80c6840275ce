//! Aseprite files, which are written here from the format's description, and JSON sheets.

use overlight::{Memory, Sheet, prelude::*};
use serde_json::json;

use crate::{harness::*, tiled::png};

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u16).to_le_bytes()).collect()
}

fn longs(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as i32]), text.into()].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

fn chunk(kind: i32, parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[6 + parts.concat().len() as i32]), words(&[kind]), parts.concat()].concat()
}

/// Its flags, its type, its depth and its blend mode.
fn layer(name: &str, [flags, kind, depth, mode]: [i32; 4], opacity: u8) -> Vec<u8> {
    chunk(0x2004, &[words(&[flags, kind, depth, 0, 0, mode]), vec![opacity, 0, 0, 0], string(name), longs(&[0])])
}

fn plain_layer(name: &str) -> Vec<u8> {
    layer(name, [1, 0, 0, 0], 255)
}

fn cel([layer, x, y, z]: [i32; 4], [width, height]: [i32; 2], texels: &[u8]) -> Vec<u8> {
    chunk(
        0x2005,
        &[words(&[layer, x, y]), vec![255], words(&[2, z]), vec![0; 5], words(&[width, height]), packed(texels)],
    )
}

fn filled(layer: i32, z: i32, color: Color) -> Vec<u8> {
    cel([layer, 0, 0, z], [4, 4], Image::filled(4, 4, color).bytes())
}

/// Each with its first and last frame, its direction and its repeats.
fn tags(tags: &[(&str, [i32; 4])]) -> Vec<u8> {
    let each = tags.iter().map(|(name, [from, to, way, runs])| {
        [words(&[*from, *to]), vec![*way as u8], words(&[*runs]), vec![0; 10], string(name)].concat()
    });
    chunk(0x2018, &[words(&[tags.len() as i32]), vec![0; 8], each.collect::<Vec<_>>().concat()])
}

fn slice(name: &str, flags: i32, keys: &[&[i32]]) -> Vec<u8> {
    chunk(0x2022, &[longs(&[keys.len() as i32, flags, 0]), string(name), longs(&keys.concat())])
}

/// It is 4 texels a side, and each frame lasts 100 ms more than the one before.
fn file([bits, flags, clear_index]: [i32; 3], frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut bytes = [
        longs(&[0]),
        words(&[0xa5e0, frames.len() as i32, 4, 4, bits]),
        longs(&[flags]),
        vec![0; 10],
        vec![clear_index as u8],
    ]
    .concat();
    bytes.resize(128, 0);
    for (number, chunks) in (1..).zip(frames) {
        let length = 16 + chunks.concat().len() as i32;
        bytes.extend(
            [longs(&[length]), words(&[0xf1fa, chunks.len() as i32, 100 * number, 0]), longs(&[0]), chunks.concat()]
                .concat(),
        );
    }
    bytes
}

const RGBA: [i32; 3] = [32, 1, 0];

fn sheet_of(name: &str, files: Memory) -> (Scene, Sheet) {
    let mut scene = stage();
    let sheet = scene.load_sheet_from(&files, name).unwrap();
    (scene, sheet)
}

fn open(bytes: Vec<u8>) -> (Scene, Sheet) {
    sheet_of("a.aseprite", Memory::default().with("a.aseprite", bytes))
}

fn first_frame(settings: [i32; 3], chunks: &[Vec<u8>]) -> Image {
    overlight::decode_image("a.ase", &file(settings, &[chunks.into()])).unwrap()
}

/// Six frames whose red is their number, with tags, slices, a map and a tile.
pub fn sample() -> Vec<u8> {
    let named = [
        ("there", [0, 2, 0, 0]),
        ("back", [0, 2, 1, 0]),
        ("bounce", [0, 3, 2, 0]),
        ("thrice", [0, 2, 3, 3]),
        ("walk_s", [0, 1, 0, 0]),
        ("walk-ne", [2, 3, 0, 0]),
        ("walkRight", [4, 5, 0, 0]),
    ];
    let mut frames: Vec<_> = (0..6).map(|frame| vec![filled(0, 0, Color::rgb(frame, 200, 0))]).collect();
    let tileset = chunk(
        0x2023,
        &[
            longs(&[0, 6, 1]),
            words(&[1, 1]),
            vec![0; 16],
            string("t"),
            longs(&[packed(&[0; 4]).len() as i32]),
            packed(&[0; 4]),
        ],
    );
    let marks = [
        slice("pivot", 2, &[&[0, 0, 0, 4, 4, 1, 3]]),
        slice("hand", 0, &[&[0, 0, 0, 2, 2], &[1, 2, 0, 2, 2]]),
        slice("panel", 1, &[&[0, 0, 0, 4, 3, 1, 1, 1, 1]]),
    ];
    frames[0].splice(
        ..0,
        [
            plain_layer("body"),
            layer("Emissive", [0, 0, 0, 0], 40),
            layer("tiles", [1, 2, 0, 1], 255),
            tileset,
            tags(&named),
        ]
        .into_iter()
        .chain(marks),
    );
    frames[0].extend([filled(1, 0, Color::BLUE), tile_cel(2, [1, 1], &[0])]);
    file(RGBA, &frames)
}

fn tile_cel(layer: i32, [width, height]: [i32; 2], tiles: &[i32]) -> Vec<u8> {
    let masks = longs(&[0x1fff_ffff, i32::MIN, 0x4000_0000, 0x2000_0000]);
    chunk(
        0x2005,
        &[
            words(&[layer, 0, 0]),
            vec![255],
            words(&[3, 0]),
            vec![0; 5],
            words(&[width, height, 32]),
            masks,
            vec![0; 10],
            packed(&longs(tiles)),
        ],
    )
}

#[test]
fn the_old_palette_serves_where_there_is_no_new_one_and_0_means_256() {
    let palette =
        chunk(0x0004, &[words(&[1]), vec![0, 0], (0..=255).flat_map(|entry| [entry, 255 - entry, 7]).collect()]);
    let picture = first_frame([8, 1, 0], &[palette, plain_layer("a"), cel([0, 1, 1, 0], [2, 1], &[255, 9])]);
    assert_eq!(
        [picture.get(1, 1), picture.get(2, 1), picture.get(0, 0)],
        [Color::rgb(255, 0, 7), Color::rgb(9, 246, 7), Color::CLEAR]
    );
}

#[test]
fn the_clear_index_is_clear_but_on_a_background_layer() {
    let entries = [Color::GREEN, Color::BLACK, Color::BLACK, Color::RED]
        .map(|color| [vec![0, 0], color.to_array().into()].concat());
    let palette = chunk(0x2019, &[longs(&[4, 0, 3, 0, 0]), entries.concat()]);
    for (flags, third) in [(1, Color::CLEAR), (9, Color::RED)] {
        let picture =
            first_frame([8, 1, 3], &[palette.clone(), layer("a", [flags, 0, 0, 0], 255), cel([0; 4], [2, 1], &[0, 3])]);
        assert_eq!([picture.get(0, 0), picture.get(1, 0)], [Color::GREEN, third]);
    }
}

#[test]
fn layers_stack_by_their_order_their_z_index_and_their_groups() {
    let three = |z: [i32; 3], first: Vec<u8>| {
        let cels = [Color::RED, Color::GREEN, Color::BLUE]
            .into_iter()
            .zip(z)
            .zip(1..)
            .map(|((color, z), layer)| filled(layer, z, color));
        let layers = [first, plain_layer("r"), plain_layer("g"), plain_layer("b")];
        first_frame(RGBA, &layers.into_iter().chain(cels).collect::<Vec<_>>()).get(0, 0)
    };
    assert_eq!(
        [[0, 0, 0], [2, 0, 0], [1, 0, 0], [0, 0, -1]].map(|z| three(z, plain_layer("empty"))),
        [Color::BLUE, Color::RED, Color::BLUE, Color::GREEN]
    );

    let grouped = |file_flags, group_flags| {
        let layers = [
            plain_layer("under"),
            layer("group", [group_flags, 1, 0, 0], 128),
            layer("a", [1, 0, 1, 0], 255),
            layer("b", [1, 0, 1, 0], 255),
        ];
        first_frame(
            [32, file_flags, 0],
            &[&layers[..], &[filled(0, 0, Color::BLACK), filled(2, 0, Color::RED), filled(3, 0, Color::BLUE)]].concat(),
        )
        .get(0, 0)
    };
    assert_eq!([grouped(1, 1), grouped(1, 0), grouped(3, 1)], [Color::BLUE, Color::BLACK, Color::rgb(0, 0, 128)]);
}

#[test]
fn blend_modes_follow_their_formulas() {
    let (under, top) = (Color::rgb(200, 90, 30), Color::rgb(60, 170, 220));
    let hard_light =
        |under: f32, top: f32| if top < 0.5 { 2.0 * under * top } else { 1.0 - 2.0 * (1.0 - under) * (1.0 - top) };
    type Formula<'a> = &'a dyn Fn(f32, f32) -> f32;
    let formulas: [(i32, Formula<'_>); 13] = [
        (1, &|a, b| a * b),
        (2, &|a, b| a + b - a * b),
        (3, &|a, b| hard_light(b, a)),
        (4, &f32::min),
        (5, &f32::max),
        (6, &|a, b| a / (1.0 - b)),
        (7, &|a, b| 1.0 - (1.0 - a) / b),
        (8, &hard_light),
        (10, &|a, b| (a - b).abs()),
        (11, &|a, b| a + b - 2.0 * a * b),
        (16, &|a, b| a + b),
        (17, &|a, b| a - b),
        (18, &|a, b| a / b),
    ];
    let blended = |mode| {
        first_frame(RGBA, &[plain_layer("a"), layer("b", [1, 0, 0, mode], 255), filled(0, 0, under), filled(1, 0, top)])
            .get(0, 0)
    };
    for (mode, formula) in formulas {
        let [r, g, b] = [0, 1, 2].map(|i| (255.0 * formula(under.to_shares()[i], top.to_shares()[i])).round() as u8);
        assert_close(blended(mode), Color::rgb(r, g, b), 1);
    }
    let luminosity = |color: Color| color.to_shares().dot(vec4(0.3, 0.59, 0.11, 0.0));
    for (mode, kept) in [(12, under), (13, under), (14, under), (15, top)] {
        assert!((luminosity(blended(mode)) - luminosity(kept)).abs() < 0.01 && blended(mode) != kept, "{mode}");
    }
}

#[test]
fn a_tilemap_layer_shows_its_tiles_with_their_flips() {
    let (tile, bytes) = (unique(2, 2), packed(&[&[0; 16], unique(2, 2).bytes()].concat()));
    let tileset = chunk(
        0x2023,
        &[longs(&[0, 6, 2]), words(&[2, 2]), vec![0; 16], string("t"), longs(&[bytes.len() as i32]), bytes],
    );
    let picture = first_frame(
        RGBA,
        &[tileset, layer("a", [1, 2, 0, 0], 255), tile_cel(0, [2, 2], &[1, 0, 1 | i32::MIN, 0x2000_0001])],
    );
    assert_pixels(&picture, 0, |x, y| match (x / 2, y / 2) {
        (0, 0) => tile.get(x, y),
        (0, _) => tile.get(1 - x, y - 2),
        (_, 0) => Color::CLEAR,
        _ => tile.get(y - 2, x - 2),
    });
}

/// The frames that a clip shows, by their red, until it repeats or ends.
fn played(scene: &Scene, sheet: &Sheet, name: &str, facing: Facing) -> Vec<u8> {
    let clip = scene.clip(sheet.clip(name).unwrap()).unwrap();
    let times = (0..(clip.seconds() * 10.0).round() as u32).map(|step| (f64::from(step) + 0.5) / 10.0);
    times.map(|time| scene.image(clip.image_at(time, facing).unwrap().0).unwrap().to_image().get(0, 0).r).collect()
}

#[test]
fn tags_become_clips_with_their_order_their_durations_and_their_facings() {
    let (scene, sheet) = open(sample());
    let lasting =
        |frames: &[u8]| frames.iter().flat_map(|&frame| vec![frame; usize::from(frame) + 1]).collect::<Vec<_>>();
    for (name, frames) in [
        ("there", &[0, 1, 2][..]),
        ("back", &[2, 1, 0]),
        ("bounce", &[0, 1, 2, 3, 2, 1]),
        ("thrice", &[2, 1, 0, 1, 2, 1, 0]),
        ("all", &[0, 1, 2, 3, 4, 5]),
    ] {
        assert_eq!(played(&scene, &sheet, name, Facing::South), lasting(frames), "{name}");
    }
    let walk = scene.clip(sheet.clip("walk").unwrap()).unwrap();
    let first = [Facing::South, Facing::NorthEast, Facing::East, Facing::West]
        .map(|facing| walk.image_at(0.0, facing).unwrap());
    assert_eq!(
        first,
        [(0, false), (2, false), (4, false), (4, true)].map(|(frame, flips)| (sheet.frames[frame], Some(flips)))
    );
    let thrice = scene.clip(sheet.clip("thrice").unwrap()).unwrap();
    assert_eq!(thrice.image_at(99.0, Facing::South).unwrap().0, sheet.frames[0]);
    assert_eq!(
        sheet.clip("bounse").unwrap_err().to_string(),
        "a.aseprite: it has no clip named `bounse`; did you mean `bounce`?"
    );
}

#[test]
fn slices_become_a_pivot_points_and_nine_slices_and_a_named_layer_a_map() {
    let (mut scene, sheet) = open(sample());
    let sprite = scene.add(Sprite::upright(sheet.frames[0]).at(100.0, 100.0));
    assert_eq!(bounds_of(&shoot(&scene), |color| color == Color::rgb(0, 200, 0)), Rect::new(99.0, 97.0, 4.0, 4.0));
    let hand = |scene: &Scene| scene.camera.projection.project(scene.point_of(sprite, "hand").unwrap()).round();
    assert_eq!(hand(&scene), vec2(100.0, 98.0));
    scene[sprite].image = sheet.frames[5];
    assert_eq!(hand(&scene), vec2(102.0, 98.0));
    assert_eq!(
        (sheet.borders["panel"], scene.size_of(sheet.image("panel").unwrap().into())),
        ([1, 1, 2, 1], vec2(4.0, 3.0))
    );

    scene[sprite].image = sheet.frames[0];
    scene.lighting.ambient = Some(Color::BLACK);
    assert_eq!(shoot(&scene).get(100, 99), Color::BLUE);
}

#[test]
fn an_aseprite_file_is_a_tileset_and_what_it_leaves_out_is_noted() {
    let profile = chunk(0x2007, &[words(&[2, 0]), vec![0; 12], longs(&[3]), vec![1, 2, 3]]);
    let bytes = file([16, 1, 0], &[vec![profile, plain_layer("a"), cel([0; 4], [4, 4], &[[90, 255]; 16].concat())]]);
    let body = r#"<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="Grey.ASE"/></tileset>"#.to_owned()
        + &crate::tiled::layer(1, (0, 0), 1, "");
    let imported = crate::tiled::import(
        Memory::default().with("Grey.ASE", bytes),
        "a.tmx",
        crate::tiled::map("orthogonal", 4, 1, &body),
    )
    .unwrap();
    assert!(imported.notes[0].contains("ICC profile"), "{:?}", imported.notes);
    assert_eq!(crate::tiled::whole_picture(imported.scene), Image::filled(4, 4, Color::hex(0x5a5a5a)));
}

#[test]
fn a_broken_or_huge_file_is_refused_with_its_cause() {
    let refusal = |bytes: Vec<u8>| {
        Scene::new().load_sheet_from(&Memory::default().with("a.ase", bytes), "a.ase").unwrap_err().to_string()
    };
    let mut huge = sample();
    huge[8..12].fill(255);
    for (bytes, cause) in [
        (sample()[..400].into(), "a.ase: in frame 1, it is cut off"),
        (vec![7; 200], "does not start like an Aseprite file"),
        (huge, "6 frames of 65535x65535 texels, over the limit"),
        (file(RGBA, &[vec![plain_layer("a"), cel([0; 4], [-1, -1], &[0; 64])]]), "more than 134217728 texels"),
        (file(RGBA, &[vec![plain_layer("a"), cel([0; 4], [4, 4], &[0; 60])]]), "come to 60 bytes, where 64 are due"),
        (file(RGBA, &[vec![filled(3, 0, GREY)]]), "a cel is on layer 3"),
        (file(RGBA, &[vec![tags(&[("far", [0, 9, 0, 0])])]]), "its tag `far` is not within its 1 frames"),
    ] {
        let message = refusal(bytes);
        assert!(message.contains(cause), "{message}");
    }
}

/// A page with [`unique`] at 3x2 twice: as it is, and turned clockwise.
pub fn json_sample() -> (Memory, serde_json::Value) {
    let art = unique(3, 2);
    let page = Image::from_fn(8, 4, |x, y| if x < 3 { art.get(x, y) } else { art.get(y, 6_u32.wrapping_sub(x)) });
    let frame = |x, rotated| {
        json!({ "frame": { "x": x, "y": 0, "w": 3, "h": 2 }, "rotated": rotated, "trimmed": true, "pivot": { "x": 0.5, "y": 1.0 },
            "spriteSourceSize": { "x": 2, "y": 1, "w": 3, "h": 2 }, "sourceSize": { "w": 6, "h": 4 } })
    };
    let sheet = json!({ "frames": { "run_10.png": frame(5, true), "run_9.png": frame(0, false) }, "meta": { "image": "C:\\art\\page.png" } });
    (Memory::default().with("page.png", png(&page)), sheet)
}

#[test]
fn a_json_sheet_restores_trimmed_and_turned_frames() {
    let (files, mut json) = json_sample();
    let open =
        |json: &serde_json::Value| sheet_of("a.json", files.clone().with("a.json", json.to_string().into_bytes()));
    let (scene, sheet) = open(&json);
    let expected = Image::from_fn(6, 4, |x, y| unique(3, 2).get(x.wrapping_sub(2), y.wrapping_sub(1)));
    for frame in sheet.frames.iter().map(|&frame| scene.image(frame).unwrap()) {
        assert_eq!((frame.to_image(), frame.pivot()), (expected.clone(), Some(vec2(3.0, 4.0))));
    }
    let images = |scene: &Scene, sheet: &Sheet, name| {
        scene.clip(sheet.clip(name).unwrap()).unwrap().images().collect::<Vec<_>>()
    };
    assert_eq!(images(&scene, &sheet, "run"), ["run_9.png", "run_10.png"].map(|name| sheet.image(name).unwrap()));

    json["frames"] = json["frames"].as_object().unwrap().values().cloned().collect();
    json["meta"]["frameTags"] = json!([{ "name": "jump", "from": 0, "to": 1, "direction": "reverse", "repeat": "2" }]);
    let (scene, sheet) = open(&json);
    assert_eq!(images(&scene, &sheet, "jump"), [1, 0, 1, 0].map(|frame| sheet.frames[frame]));

    json["frames"][0]["frame"]["x"] = json!(7);
    let refusal =
        overlight::import(&files.with("a.json", json.to_string().into_bytes()), "a.json").unwrap_err().to_string();
    assert!(refusal.contains("a.json, at frames: the frame `` reaches beyond its image"), "{refusal}");
}
