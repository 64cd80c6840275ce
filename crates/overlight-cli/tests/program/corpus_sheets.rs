//! Other people's LDtk and Aseprite files, against the pictures that those programs exported.

use std::path::Path;

use libtest_mimic::Trial;
use overlight::prelude::*;

use crate::{
    corpus::{corpus, files_in},
    program, read_image, render, succeeds, trial,
};

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![trial("corpus::ldtk_levels_match_their_exports", ldtk_levels_match_their_exports)];
    for file in ["aseprite", "ldtk"].into_iter().flat_map(|folder| files_in(&corpus().join(folder))) {
        let name = format!("corpus::{}", file.strip_prefix(corpus()).unwrap().display());
        match file.extension().and_then(|ending| ending.to_str()) {
            Some("aseprite") => trials.push(trial(&name, move || frames_match_exactly(&file))),
            Some("ldtk") => trials.push(trial(&name, move || {
                let report = succeeds(program(&corpus()).arg("check").arg(&file));
                assert!(report.contains("level `") && report.matches("layer `Wall_tops`").count() <= 1, "{report}")
            })),
            _ => {}
        }
    }
    trials.into_iter().map(|trial| trial.with_ignored_flag(!corpus().exists())).collect()
}

/// The colour of a clear texel does not count.
fn differences(a: &Image, b: &Image) -> usize {
    assert_eq!(a.size(), b.size());
    a.texels().iter().zip(b.texels()).filter(|(a, b)| a != b && a.a | b.a != 0).count()
}

fn frames_match_exactly(file: &Path) {
    let mut scene = Scene::new();
    let frames = scene.load_sheet(file).unwrap().frames;
    let stem = file.file_stem().unwrap().to_string_lossy();
    let numbered = (0..frames.len()).map(|frame| (frame, format!("{stem}_{:02}.png", frame + 1)));
    for (frame, path) in
        numbered.chain([(0, format!("{stem}.png"))]).map(|(frame, name)| (frame, file.with_file_name(name)))
    {
        let own = scene.image(frames[frame]).unwrap().to_image();
        if path.exists() {
            // One of them is a strip of all frames.
            assert_eq!(
                differences(&own, &read_image(&path).cropped(0, 0, own.size().x, own.size().y)),
                0,
                "{}",
                path.display()
            );
        }
    }
}

fn ldtk_levels_match_their_exports() {
    let project = corpus().join("ldtk/ldtk-tests/levelBgs.ldtk");
    for level in ["Level_0", "Level_1", "Level_2", "Level_3"] {
        let export = |part: &str| read_image(&project.with_file_name(format!("levelBgs/png/{level}{part}.png")));
        let without = |layer| render(&project, &["--level", level, "--hide", layer]);
        assert_eq!(differences(&without("level background"), &export("__Collisions")), 0, "{level}");
        // Two rasterisers can choose different texels of a stretched picture where one ends and the next begins.
        let (own, reference) = (without("Collisions"), export("_bg"));
        let is_near = |x: u32, y: u32| {
            let neighbours = (0..9).map(|i| reference.get((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1)));
            neighbours.into_iter().any(|near| near.to_shares().abs_diff_eq(own.get(x, y).to_shares(), 0.01))
        };
        let wrong = (0..own.size().element_product()).filter(|i| !is_near(i % own.size().x, i / own.size().x)).count();
        assert!(own.size() == reference.size() && wrong < own.texels().len() / 200, "{level}: {wrong}");
    }
}
