//! Each command, on files made here.

use std::{fs, process::Command};

use image::AnimationDecoder;
use libtest_mimic::Trial;
use overlight::prelude::*;
use tempfile::TempDir;

use crate::{program, read_image, render, succeeds, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial("render_crops_hides_and_stands_the_hero", render_crops_hides_and_stands_the_hero),
        trial("render_runs_the_clock_and_writes_gifs", render_runs_the_clock_and_writes_gifs),
        trial("a_torch_lights_the_level_up_to_its_blockers", a_torch_lights_the_level_up_to_its_blockers),
        trial("an_eye_sees_up_to_the_blockers", an_eye_sees_up_to_the_blockers),
        trial("the_cutaway_opens_a_wall", the_cutaway_opens_a_wall),
        trial("a_voxel_file_takes_its_own_options", a_voxel_file_takes_its_own_options),
        trial("check_lists_layers_and_guesses", check_lists_layers_and_guesses),
        trial("a_failure_says_why_and_spares_the_output", a_failure_says_why_and_spares_the_output),
        trial("with_no_display_the_showcase_is_a_picture", with_no_display_the_showcase_is_a_picture)
            .with_ignored_flag(!cfg!(target_os = "linux")),
        trial("the_showcase_plays_from_its_title_to_each_place", the_showcase_plays_from_its_title_to_each_place),
        trial("every_workload_takes_few_draws", every_workload_takes_few_draws),
        trial(
            "a_workload_is_timed_on_the_adapter_beside_its_baseline",
            a_workload_is_timed_on_the_adapter_beside_its_baseline,
        ),
        trial("the_cpu_alone_can_be_timed_with_no_adapter", the_cpu_alone_can_be_timed_with_no_adapter),
    ]
}

/// A floor that turns from green to yellow after 80 ms, and a blue wall from (32, 16) to (48, 64).
pub fn level() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, height, color) in [("green", 16, Color::GREEN), ("yellow", 16, Color::YELLOW), ("wall", 48, Color::BLUE)]
    {
        overlight::encode_png(
            &Image::filled(16, height, color),
            fs::File::create(folder.path().join(format!("{name}.png"))).unwrap(),
        )
        .unwrap();
    }
    let (floor, walls) = ("1,".repeat(16), "0,".repeat(14) + "3,0");
    let map = format!(
        r#"<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16"><tileset firstgid="1" name="parts">
        <tile id="0"><image source="green.png"/><animation><frame tileid="0" duration="80"/><frame tileid="1" duration="80"/></animation></tile>
        <tile id="1"><image source="yellow.png"/></tile><tile id="2"><image source="wall.png"/></tile></tileset>
        <layer name="floor" width="4" height="4"><data encoding="csv">{floor}</data></layer>
        <layer name="walls" width="4" height="4"><data encoding="csv">{walls}</data></layer></map>"#
    );
    fs::write(folder.path().join("map.tmx"), map).unwrap();
    folder
}

fn render_crops_hides_and_stands_the_hero() {
    let folder = level();
    let map = folder.path().join("map.tmx");
    let whole =
        Image::from_fn(64, 64, |x, y| if (32..48).contains(&x) && y >= 16 { Color::BLUE } else { Color::GREEN });
    assert_eq!(render(&map, &[]), whole);
    assert_eq!(render(&map, &["--crop", "30,10,8,9"]), whole.cropped(30, 10, 8, 9));
    assert_eq!(render(&map, &["--zoom", "2"]), Image::from_fn(128, 128, |x, y| whole.get(x / 2, y / 2)));
    assert_eq!(render(&map, &["--hide", "Walls"]), Image::filled(64, 64, Color::GREEN));

    let in_the_open = render(&map, &["--hero", "32,50", "--hide", "walls"]);
    let half_hidden = Image::from_fn(64, 64, |x, y| match in_the_open.get(x, y) {
        Color::GREEN => whole.get(x, y),
        own => {
            if x >= 32 {
                Color::MAGENTA
            } else {
                own
            }
        }
    });
    assert!(half_hidden.get(34, 49) == Color::MAGENTA && half_hidden.get(34, 50) == Color::BLUE);
    assert_eq!(render(&map, &["--hero", "32,50", "--silhouette", "#ff00ff"]), half_hidden);

    // A model in a level of tiles does not make him the size of a model's people.
    let dressed = folder.path().join("map.scene.ron");
    std::fs::write(&dressed, r#"(level: "map.tmx", models: [(shape: Sphere(4), position: (99, 0, 0))])"#).unwrap();
    assert_eq!(render(&dressed, &["--hero", "32,50", "--hide", "walls"]), in_the_open);
}

fn a_torch_lights_the_level_up_to_its_blockers() {
    let folder = level();
    let picture =
        |more: &[&str]| render(&folder.path().join("map.tmx"), &[&["--hero", "16,56", "--torch"], more].concat());
    let (open, blocked) = (picture(&[]), picture(&["--blockers", "walls:3"]));
    let dusk = overlight::Lighting::DUSK.g;
    assert!(open.get(56, 56).g > dusk + 30 && blocked.get(56, 56).g == dusk);
    assert_eq!(blocked.get(4, 20), open.get(4, 20));
    let shadows = picture(&["--blockers", "walls:3", "--debug", "shadows"]);
    assert_eq!([shadows.get(56, 56), shadows.get(4, 20)], [Color::BLACK, Color::WHITE]);
}

fn an_eye_sees_up_to_the_blockers() {
    let folder = level();
    let picture =
        |more: &[&str]| render(&folder.path().join("map.tmx"), &[&["--hero", "8,56", "--eye"], more].concat());
    let (open, blocked) = (picture(&[]), picture(&["--blockers", "walls:3"]));
    assert_eq!([open.get(56, 56), blocked.get(56, 56)], [Color::GREEN, Color::BLACK]);
    assert_eq!([blocked.get(4, 20), blocked.get(40, 20)], [Color::GREEN, Color::BLUE]);
}

fn render_runs_the_clock_and_writes_gifs() {
    let folder = level();
    assert_eq!(render(&folder.path().join("map.tmx"), &["--time", "0.1"]).get(0, 0), Color::YELLOW);
    succeeds(program(folder.path()).args(["render", "map.tmx", "-o", "out.gif", "--frames", "5"]));
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(fs::read(folder.path().join("out.gif")).unwrap()))
            .unwrap();
    let reds: Vec<_> = gif.into_frames().map(|frame| frame.unwrap().buffer()[(0, 0)][0]).collect();
    assert_eq!(reds, [0, 0, 255, 255, 0]);
}

fn without_adapter(command: &mut Command) -> &mut Command {
    command.env("WGPU_BACKEND", "noop")
}

fn the_cutaway_opens_a_wall() {
    let folder = level();
    let hero_in = |options: &[&str]| render(&folder.path().join("map.tmx"), &[&["--hero", "40,50"], options].concat());
    let (alone, closed, open) = (hero_in(&["--hide", "walls"]), hero_in(&[]), hero_in(&["--cutaway"]));
    let mut his_own = alone.texels().iter().zip(open.texels()).filter(|(alone, _)| **alone != Color::GREEN);
    assert!(closed.texels().contains(&Color::SKY) && his_own.all(|(alone, open)| alone == open));
}

fn a_voxel_file_takes_its_own_options() {
    let folder = level();
    let words = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let chunks = [
        &b"VOX "[..],
        &words(&[150]),
        b"MAIN",
        &words(&[0, 44]),
        b"SIZE",
        &words(&[12, 0, 1, 1, 1]),
        b"XYZI",
        &words(&[8, 0, 1, 1 << 24]),
    ];
    let file = folder.path().join("cube.vox");
    fs::write(&file, chunks.concat()).unwrap();
    let from_above = render(&file, &["--size", "42x42", "--orbit", "0,90"]);
    assert_eq!(from_above.texels().iter().filter(|texel| texel.a == 255).count(), 40 * 40);
    assert!(succeeds(program(folder.path()).args(["check", "cube.vox"])).contains("1 voxel\n"));
    for (options, wanted) in [
        (["cube.vox", "--hero", "1,2"], "needs --hero X,Y,Z"),
        (["cube.vox", "--crop", "0,0,4,4"], "--crop is for 2D levels"),
        (["map.tmx", "--hero", "1,2,3"], "needs --hero X,Y"),
        (["map.tmx", "--orbit", "0,45"], "--orbit is for a voxel or glTF file"),
    ] {
        let output = program(folder.path()).args(["render", "-o", "out.png"]).args(options).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(wanted), "{output:?}");
    }
}

fn check_lists_layers_and_guesses() {
    let expected = "map.tmx: 64x64 px, orthogonal, cells of 16x16 px\ntileset `parts`: 3 tiles\n\
        layer `floor`: 16 tiles\n  16 ground (guessed)\nlayer `walls`: 1 tile\n  1 block (guessed)\n";
    assert_eq!(succeeds(without_adapter(&mut program(level().path())).args(["check", "map.tmx"])), expected);
}

fn a_failure_says_why_and_spares_the_output() {
    let folder = level();
    fs::write(folder.path().join("out.png"), "earlier work").unwrap();
    fs::write(folder.path().join("cut.tmx"), "<map>\n<layer").unwrap();
    let assert_fails = |command: &mut Command, expected: &str| {
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.starts_with("error: ") && message.contains(expected), "{message}");
        assert_eq!(fs::read_to_string(folder.path().join("out.png")).unwrap(), "earlier work");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 6);
    };
    for (arguments, expected) in [
        ("render gone.tmx -o out.png", "gone.tmx: there is no such file"),
        ("render cut.tmx -o out.png", "cut.tmx, line 2: the XML is broken"),
        ("render map.tmx -o out.png --hide roof", "no layer named `roof`; its layers are: floor, walls"),
        ("render map.tmx -o out.png --frames 3", "several frames need a name that ends in .gif"),
        ("render map.tmx -o out.png --zoom 1000", "too large to hold in memory"),
        ("render map.tmx -o out.gif --zoom 1000", "too large to hold in memory"),
        ("render map.tmx -o out.png --hero 3", "write two numbers"),
        ("render map.tmx -o gone/out.png", "cannot write gone/out.png"),
        ("render out.png -o out.png", "it is the file that is being drawn"),
        ("check cut.tmx", "cut.tmx, line 2"),
    ] {
        assert_fails(program(folder.path()).args(arguments.split(' ')), expected);
    }
    assert_fails(
        without_adapter(&mut program(folder.path())).args(["render", "map.tmx", "-o", "out.png"]),
        "mesa-vulkan-drivers",
    );
    if cfg!(target_os = "linux") {
        assert_fails(program(folder.path()).args(["view", "map.tmx"]), "there is no display");
    }
}

fn with_no_display_the_showcase_is_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    assert!(succeeds(&mut program(folder.path())).contains("showcase.png"));
    let picture = read_image(&folder.path().join("showcase.png"));
    assert!(picture.texels().contains(&Color::SKY), "the hero starts behind a house");
    assert!(picture.texels().iter().all(|texel| texel.a == 255));
}

fn every_workload_takes_few_draws() {
    let lines = succeeds(program(level().path()).args(["bench", "--count", "50", "--frames", "2", "--cpu-only"]));
    let reports: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for name in [
        "crowd",
        "crowd-loose",
        "crowd-translucent",
        "world",
        "silhouettes",
        "map",
        "canvas",
        "lights",
        "shadows",
        "bounce",
        "lights-3d",
        "voxels",
        "skinned",
        "fog",
        "decals",
        "meadow",
        "fluid",
        "particles",
        "living-noise",
        "glass",
        "pick",
    ] {
        let report = reports.iter().find(|report| report["workload"] == name).unwrap();
        // Voxels have a sun, glass, characters of two coats and cutaways.
        let most = if name == "voxels" { 14 } else { 10 };
        assert!((1..most).contains(&report["draws"].as_u64().unwrap()), "{report}");
        assert!(
            ["count", "frame_ms", "p99_ms", "cpu_ms", "uploaded_bytes", "gpu_bytes"]
                .iter()
                .all(|field| report[field].is_number()),
            "{report}"
        );
    }
}

fn a_workload_is_timed_on_the_adapter_beside_its_baseline() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "bench pick --count 5000 --frames 2 --size 160x90 --passes --picture out.png";
    let report: serde_json::Value =
        serde_json::from_str(&succeeds(program(folder.path()).args(arguments.split(' ')))).unwrap();
    assert!(["frame_ms", "baseline_ms"].iter().all(|time| report[time].as_f64() > Some(0.0)), "{report}");
    let picture = read_image(&folder.path().join("out.png"));
    assert!(picture.size() == uvec2(160, 90) && picture.texels().iter().any(|&texel| texel != Color::BLACK));
}

fn the_cpu_alone_can_be_timed_with_no_adapter() {
    let folder = level();
    let arguments = ["bench", "village", "--cpu-only", "--warm-up", "--frames", "2"];
    let line = succeeds(without_adapter(program(folder.path()).args(arguments)));
    let report: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert!(report["draws"].as_u64() > Some(10) && report["warm_up_ms"].is_number(), "{report}");
}

fn the_showcase_plays_from_its_title_to_each_place() {
    let (mut scene, mut showcase) = overlight_cli::showcase::Showcase::build().unwrap();
    let mut frame = Frame::without_window(uvec2(1280, 720), 1.0);
    let mut hold = |scene: &mut Scene, key: Key, frames: u32| {
        for _ in 0..frames {
            frame.step(scene, 1.0 / 30.0, [key]);
            showcase.update(scene, &mut frame);
        }
        scene.locate(scene.camera.following.unwrap().subject).unwrap()
    };
    for (key, has_models) in [(Key::Enter, false), (Key::Tab, true), (Key::Tab, true)] {
        let start = hold(&mut scene, key, 2);
        assert_eq!(!scene.models().is_empty(), has_models);
        assert!(hold(&mut scene, Key::ArrowLeft, 10).distance(start) > 0.5 * scene.metre);
    }
}
