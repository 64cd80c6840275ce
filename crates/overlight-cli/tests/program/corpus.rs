//! Other people's levels against the pictures that Tiled's own rasteriser made of them.
//!
//! The corpus is not part of the project. It is looked for in `OVERLIGHT_CORPUS`, or else in `../shared/corpus`.

use std::path::{Path, PathBuf};

use libtest_mimic::Trial;
use overlight::{level::Shape, prelude::*};

use crate::{program, read_image, render, succeeds, trial};

pub fn corpus() -> PathBuf {
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    std::env::var_os("OVERLIGHT_CORPUS").map_or(beside_checkout, PathBuf::from)
}

fn folder() -> PathBuf {
    corpus().join("tiled")
}

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("corpus::silhouettes_show_where_they_should", silhouettes_show_where_they_should),
        trial("corpus::crops_match", crops_match),
    ];
    for map in files_in(&folder()).into_iter().filter(|path| is_map(path)) {
        let name = format!("corpus::{}", map.strip_prefix(folder()).unwrap().display());
        trials.push(trial(&name, move || map_matches_its_reference(&map)));
    }
    trials.into_iter().map(|trial| trial.with_ignored_flag(!folder().exists())).collect()
}

/// All files under a folder, in order.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn is_map(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "tmx" || ending == "tmj") || path.ends_with("map.json")
}

fn reference_of(map: &Path) -> Option<PathBuf> {
    let name = map.file_name().unwrap().to_string_lossy();
    let shared = (name.starts_with("tiled_base64") && !name.contains("infinite"))
        .then(|| map.with_file_name("tiled_csv.noshapes.png"));
    shared
        .into_iter()
        .chain(["noshapes.png", "expected.png"].map(|ending| map.with_extension(ending)))
        .find(|path| path.exists())
}

/// Where the reference is wrong. The rasteriser that made them, 1.8.2, loads no XML templates and draws a grey box
/// for each instance, and does not repeat the image layers of JSON maps (https://github.com/mapeditor/tiled/issues/3424).
fn faults_of_reference(map: &Path, scene: &Scene) -> Vec<Rect> {
    let (level, text) = (scene.level(), std::fs::read_to_string(map).unwrap());
    let mut faults = Vec::new();
    let is_instance = |id: u32| {
        let json: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let mut objects =
            json["layers"].as_array().into_iter().flatten().filter_map(|layer| layer["objects"].as_array()).flatten();
        text.contains(&format!("<object id=\"{id}\" template="))
            || objects.any(|object| {
                object["id"] == id && object["template"].as_str().is_some_and(|path| path.ends_with(".tx"))
            })
    };
    for object in level.objects().filter(|object| matches!(object.shape, Shape::Tile { .. }) && is_instance(object.id))
    {
        let grey_box =
            Rect::at(object.position, object.size).grown(3.0).union(Rect::at(object.position, Vec2::ZERO).grown(13.0));
        faults.extend([Rect::at(object.position - vec2(0.0, object.size.y), object.size).grown(1.0), grey_box]);
    }
    for (index, layer) in level.layers.iter().enumerate().filter(|_| text.starts_with('{')) {
        if let overlight::level::Content::Backdrop(Some(backdrop)) = layer.content {
            let repeats =
                scene.layer_art(index, level.frame()).placed.into_iter().map(|placed| placed.anchor.truncate());
            faults.extend(
                repeats
                    .filter(|_| backdrop.repeats.any())
                    .map(|corner| Rect::at(corner, scene.size_of(backdrop.image.into()))),
            );
        }
    }
    faults.into_iter().map(|fault| fault.moved(-level.frame().min)).collect()
}

/// Colours are compared as they show, weighted by their alpha.
fn is_close(a: Color, b: Color) -> bool {
    a == b || a.premultiplied().into_iter().zip(b.premultiplied()).all(|(a, b)| a.abs_diff(b) <= 2)
}

fn has_turned_or_scaled_art(scene: &Scene) -> bool {
    let pieces = (0..scene.level().layers.len()).flat_map(|layer| scene.layer_art(layer, scene.level().frame()).pieces);
    pieces
        .flat_map(|piece| piece.art.picture_from_texel.matrix2.to_cols_array())
        .any(|entry| entry != 0.0 && entry.abs() != 1.0)
}

#[track_caller]
fn assert_matches(picture: &Image, reference: &Image, is_excused: impl Fn(u32, u32) -> bool) {
    assert_eq!(picture.size(), reference.size());
    let pixels = (0..picture.size().y).flat_map(|y| (0..picture.size().x).map(move |x| (x, y)));
    let wrong: Vec<_> =
        pixels.filter(|&(x, y)| !is_close(picture.get(x, y), reference.get(x, y)) && !is_excused(x, y)).collect();
    assert!(wrong.is_empty(), "{} pixels differ, the first at {:?}", wrong.len(), wrong[0]);
}

fn map_matches_its_reference(map: &Path) {
    assert!(succeeds(program(&folder()).arg("check").arg(map)).contains("layer `"));
    let Some(reference) = reference_of(map).map(|path| read_image(&path)) else { return };
    let scene = overlight::load(map).unwrap();
    let (picture, faults, may_shift) =
        (render(map, &[]), faults_of_reference(map, &scene), has_turned_or_scaled_art(&scene));
    assert_matches(&picture, &reference, |x, y| {
        // Two rasterisers can choose different texels where one ends and the next begins.
        let neighbours = (0..9).map(|i| reference.get((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1)));
        let is_on_edge = neighbours.into_iter().any(|neighbour| !is_close(neighbour, reference.get(x, y)));
        may_shift && is_on_edge || faults.iter().any(|fault| fault.contains(uvec2(x, y).as_vec2()))
    });
}

fn crops_match() {
    for (map, x, y, options) in [
        ("flare/averguard_atrium", 1200, 250, &["--hide", "collision"][..]),
        ("flare/frontier/frontier_outpost", 1700, 700, &[]),
        ("tiled-examples/isometric_staggered_grass_and_water", 0, 0, &[]),
    ] {
        let reference = read_image(&folder().join(format!("{map}.crop-{x}-{y}.png")));
        let crop = format!("{x},{y},{},{}", reference.size().x, reference.size().y);
        assert_matches(
            &render(&folder().join(format!("{map}.tmx")), &[&["--crop", &crop], options].concat()),
            &reference,
            |_, _| false,
        );
    }
}

fn silhouettes_show_where_they_should() {
    let (town, outpost) = ("tuxemon/maps/taba_town.tmx", "flare/frontier/frontier_outpost.tmx");
    for (map, x, y, shows) in [
        (town, 520, 660, true),
        (town, 277, 331, true),
        (town, 490, 140, true),
        (town, 536, 223, false),
        (town, 232, 79, false),
        (town, 450, 460, false),
        (outpost, 1466, 912, true),
        (outpost, 3268, 999, true),
        (outpost, 1486, 979, false),
        (outpost, 2929, 998, false),
        ("flare/averguard_atrium.tmx", 1901, 141, false),
    ] {
        let (hero, crop) = (format!("{x},{y}"), format!("{},{},64,64", x - 32, y - 56));
        let [red, blue] = ["#ff0000", "#0000ff"]
            .map(|color| render(&folder().join(map), &["--hero", &hero, "--crop", &crop, "--silhouette", color]));
        assert_eq!(red != blue, shows, "{map} at {hero}");
    }
}
