//! Other people's voxel and glTF files. They have no reference pictures, so rays on the CPU say where each must show.

use std::path::Path;

use libtest_mimic::Trial;
use overlight::prelude::*;

use crate::{
    corpus::{corpus, files_in},
    program, render, succeeds, trial,
};

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("corpus::the_hero_shows_behind_the_house", the_hero_shows_behind_the_house),
        trial("corpus::every_arrow_meets_its_target", every_arrow_meets_its_target),
        trial("corpus::the_knight_stays_within_his_reach", the_knight_stays_within_his_reach),
    ];
    let is_model =
        |path: &Path| path.extension().is_some_and(|ending| ["vox", "gltf", "glb"].iter().any(|it| ending == *it));
    for file in files_in(&corpus()).into_iter().filter(|path| is_model(path)) {
        let name = format!("corpus::{}", file.strip_prefix(corpus()).unwrap().display());
        trials.push(trial(&name, move || shows_where_rays_meet_it(&file)));
    }
    trials.into_iter().map(|trial| trial.with_ignored_flag(!corpus().exists())).collect()
}

fn shows_where_rays_meet_it(file: &Path) {
    assert!(!succeeds(program(&corpus()).arg("check").arg(file)).contains("note:"));
    let (picture, mut scene) = (render(file, &["--size", "128x96"]), overlight::load(file).unwrap());
    let (bounds, orbit) = (scene.bounds_of_models(), scene.camera.orbit.unwrap());
    scene.camera.show_all(bounds, orbit, picture.size());
    let (framing, mut shown) = (scene.camera.framing(&scene, picture.size(), 1.0), 0);
    for pixel in (0..96).flat_map(|y| (0..128).map(move |x| uvec2(x, y))) {
        // The four places at which a pixel is sampled.
        let samples = [vec2(0.375, 0.125), vec2(0.875, 0.375), vec2(0.125, 0.625), vec2(0.625, 0.875)];
        let hits =
            samples.iter().filter(|&&at| scene.ray_cast(framing.ray(pixel.as_vec2() + at), f32::INFINITY).is_some());
        let (hits, alpha) = (hits.count(), picture.get(pixel.x, pixel.y).a);
        assert!(if hits == 0 { alpha <= 128 } else { hits < 4 || alpha > 0 }, "at {pixel}: {hits} hits, alpha {alpha}");
        shown += hits;
    }
    assert!(shown > 100);
}

fn the_hero_shows_behind_the_house() {
    let house = corpus().join("vox/mmmm/scene_house5.vox");
    let [red, blue] = ["#ff0000", "#0000ff"]
        .map(|color| render(&house, &["--hero", "55,88,1", "--size", "320x240", "--silhouette", color]));
    assert_eq!(red, blue, "no part of him is a silhouette");
    assert!(red.texels().contains(&overlight::CutStyle::default().outline.unwrap()), "the roof is open");
}

/// The file's arrows are turned by quaternions on one side and by matrices on the other.
fn every_arrow_meets_its_target() {
    let scene = overlight::load(corpus().join("gltf/orientation-test/glTF-Binary/OrientationTest.glb")).unwrap();
    let points_of = |model: &Model| -> (Color, Vec<Vec3>) {
        let overlight::Solid::Mesh(mesh) = model.solid else { unreachable!() };
        let part = &scene[mesh].parts()[0];
        (
            part.coat.color,
            part.vertices.iter().map(|vertex| model.transform().transform_point3(vertex.position)).collect(),
        )
    };
    let pieces: Vec<_> = scene.models().iter().map(|(_, model)| points_of(model)).collect();
    let pairs = pieces.iter().enumerate().flat_map(|(index, a)| pieces[..index].iter().map(move |b| (a, b)));
    let meeting =
        pairs.filter(|(a, b)| a.0 == b.0 && a.1.iter().any(|tip| b.1.iter().any(|other| tip.distance(*other) < 0.05)));
    assert_eq!(meeting.count(), 6);
}

fn the_knight_stays_within_his_reach() {
    let mut scene = Scene::new();
    let mesh = scene.load_mesh(corpus().join("gltf/kaykit-adventurers/Characters/gltf/Knight.glb")).unwrap();
    let (knight, reach) = (scene.add(Model::new(mesh)), scene[mesh].reach());
    let (hand, animations) = (scene.bone(knight, "handslot.r").unwrap(), scene[mesh].rig().unwrap().animations.clone());
    let mut visited = Bounds::NOTHING;
    for animation in &animations {
        for _ in 0..20 {
            scene.animate(knight, animation.name.as_str()).unwrap();
            scene.advance(0.07);
            visited = visited.union(Bounds::around(scene.locate(hand)));
        }
    }
    assert!(
        animations.len() > 70 && visited.size().min_element() > 1.0 && reach.union(visited) == reach,
        "{visited:?}"
    );
}
