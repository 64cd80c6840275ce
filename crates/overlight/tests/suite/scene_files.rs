use overlight::{FileSystem, LoadError, Memory, SceneFile, prelude::*, scene_file::LightEntry};

use crate::{
    harness::*,
    tiled::{self, png},
};

const SHADER: &str = "#import overlight::surface::{Fragment, Surface, surface_of}\nfn surface(fragment: Fragment) -> Surface { return surface_of(fragment.color.bgra); }";

/// It has every kind of entry. A release wrote it, so it must go on loading as it is.
const SAMPLE: &str = include_str!("stored/version_1.scene.ron");

pub fn sample() -> (Memory, &'static str) {
    let map = tiled::map("orthogonal", 32, 8, &format!("{}{}", tiled::SHEET, tiled::layer(8, (1, 1), 2, "")));
    let files = tiled::files().with("map.tmx", map.into_bytes()).with("art/hero.aseprite", crate::aseprite::sample());
    let files = files
        .with("looks/swap.wgsl", SHADER.as_bytes())
        .with("looks/swap.ron", &br#"(shader: "swap.wgsl", lit: false)"#[..]);
    (files.with("art/white.png", png(&Image::filled(8, 8, Color::WHITE))), SAMPLE)
}

pub fn import(text: &str) -> Result<Scene, LoadError> {
    Ok(overlight::import(&sample().0.with("a.scene.ron", text.to_owned().into_bytes()), "a.scene.ron")?.scene)
}

/// The same as the sample says.
fn from_code() -> overlight::Result<Scene> {
    let files = sample().0;
    let mut scene = overlight::import(&files, "map.tmx")?.scene;
    let (white, sheet) = (scene.load_image_from(&files, "art/white.png")?, scene.load_image_from(&files, "sheet.png")?);
    let (hero, shader) =
        (scene.load_sheet_from(&files, "art/hero.aseprite")?, scene.load_shader_from(&files, "looks/swap.wgsl")?);
    scene.add_bumps(sheet, Bumps::Brightness(2.0))?;
    let (swap, outline) =
        (Material::new(Technique::AUTO.shader(shader).lit(false)), Material::outline(&mut scene, Color::RED));
    let [swap, outline] = [swap, outline].map(|material| scene.add(material));
    scene.level_mut().layers[0].tint = Color::YELLOW;
    let walker = Sprite::upright(hero.frames[0]).at(120.0, 130.0).scale(6.0).silhouette(Silhouette::hatch(Color::SKY));
    let walker = scene.add(walker.part(Part::new(hero.image("panel")?).at(0.0, -3.0)));
    scene.set_facing(walker, Facing::East);
    scene.play(walker, hero.clip("walk")?);
    let wall = scene.region(sheet, 8, 0, 32, 40)?;
    scene.add(Sprite::block(wall, vec3(32.0, 8.0, 32.0)).at(138.0, 140.0).material(outline));
    scene.add(Sprite::upright(wall).at(200.0, 90.0).material(swap));
    let [cuboid, ball] = [Mesh::cuboid(vec3(20.0, 10.0, 16.0)), Mesh::sphere(5.0)].map(|mesh| scene.add(mesh));
    let chest = scene.add(Model::new(cuboid).at(70.0, 150.0).turned(0.4).tint(Color::GOLD));
    scene.add(Model::new(ball).raised(16.0).on(chest));
    scene.add(Mirror::of(walker, -30.0, 50.0).shimmer(0.0));
    scene.add(Water::polygon([vec2(0.0, 0.0), vec2(60.0, 0.0), vec2(30.0, 40.0)]).at(160.0, 180.0));
    scene.add(Light::point(150.0).color(Color::hex(0xffc080)).softness(2.0).on(walker));
    scene.add(Blocker::polygon([vec2(0.0, 0.0), vec2(20.0, 0.0), vec2(20.0, 10.0)]).at(150.0, 100.0).height(12.0));
    scene.add(Eye::new(120.0).height(24.0).on(walker));
    scene.bake(Decal::new(white).at(40.0, 44.0).scale(2.0).tint(Color::RED).scenery());
    let smoke = scene.load_effect("smoke")?;
    scene.add(Emitter::new(smoke).at(100.0, 190.0).seed(4).scenery().warm());
    scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 100.0))?;
    (scene.fog.unexplored, scene.background) = (Color::hex(0x202040), GREY);
    scene.lighting.set_hour(19.0);
    (scene.lighting.bloom, scene.camera.position) = (Some(Bloom::default()), vec3(128.0, 128.0, 0.0));
    Ok(scene)
}

#[test]
fn a_scene_file_gives_the_picture_that_the_same_calls_give() {
    let picture = Studio::open().shoot(&import(SAMPLE).unwrap());
    keep(&picture, "picture");
    assert_same(&picture, &Studio::open().shoot(&from_code().unwrap()), 0);
    assert!(picture.texels().iter().collect::<std::collections::HashSet<_>>().len() > 500);
}

#[test]
fn what_is_saved_loads_the_same_and_comments_are_not_lost() {
    let (folder, files) = (tempfile::tempdir().unwrap(), sample().0.with("a.ron", SAMPLE.as_bytes()));
    let (file, path) = (SceneFile::read(&files, "a.ron").unwrap(), folder.path().join("a.ron"));
    std::fs::write(&path, SAMPLE).unwrap();
    file.save(&path).unwrap();
    assert_eq!(SceneFile::read(&FileSystem, &path).unwrap(), file);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.ron.bak")).unwrap(), SAMPLE);
    let pictures =
        [SAMPLE, &std::fs::read_to_string(&path).unwrap()].map(|text| Studio::open().shoot(&import(text).unwrap()));
    assert_eq!(pictures[0], pictures[1]);

    let name = Some("a \"b\"\n), // c".to_owned());
    let odd = SceneFile {
        level: name.clone(),
        lights: vec![LightEntry { radius: 9.5, on: name, ..Default::default() }],
        ..Default::default()
    };
    odd.save(&path).unwrap();
    assert_eq!(SceneFile::read(&FileSystem, &path).unwrap(), odd);
    assert!(odd.to_ron().contains("version: 1,") && !odd.to_ron().contains("intensity"));
    assert!(odd.save(folder.path().join("no/such.ron")).unwrap_err().to_string().contains("cannot write it"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_dressed_scene_follows_its_file_and_ends_as_one_that_was_built_from_it() {
    let files = sample().0.with("a.ron", SAMPLE.as_bytes());
    let mut file = SceneFile::read(&files, "a.ron").unwrap();
    let (imported, mut dressing) = file.build(&files, "a.ron").unwrap();
    let mut scene = imported.scene;
    let (walker, handles) = (scene.sprite_named("walker").unwrap(), scene.handles().count());
    (file.lights[0].radius, file.decals[0].position.x, file.hour) = (90.0, 52.0, None);
    dressing.update(&mut scene, &file, &files).unwrap();
    assert_eq!((scene.sprite_named("walker").unwrap(), scene.handles().count()), (walker, handles));
    file.sprites[0].position.x += 20.0;
    file.blockers.clear();
    dressing.update(&mut scene, &file, &files).unwrap();
    let pictures = [scene, file.build(&files, "a.ron").unwrap().0.scene].map(|scene| Studio::open().shoot(&scene));
    assert_same(&pictures[0], &pictures[1], 0);
}

#[test]
fn every_field_has_a_default_and_foliage_mist_and_3d_need_no_level() {
    let scene = import(
        "(lights: [()], eyes: [()], blockers: [()], emitters: [()], waters: [()], dyes: [(plumes: [()])], camera: ())",
    )
    .unwrap();
    assert_eq!(scene.lights().next().map(|(_, light)| *light), Some(Light::point(128.0)));
    assert_eq!(scene.plumes().count(), 1);
    let meadow = import(r#"(meadows: [(images: ["art/white.png"], points: [(0, 0), (80, 0), (0, 80)])])"#).unwrap();
    assert!(
        (35..65).contains(&meadow.sprites().len())
            && meadow.sprites().iter().all(|(_, tuft)| tuft.sway == 1.0 && tuft.position.element_sum() < 80.0)
    );
    let solid = import("(models: [(shape: Sphere(2))])").unwrap();
    assert!(count(&shoot(&solid), Color::WHITE) > 1000 && solid.camera.orbit.is_some());
}

#[test]
fn a_mistake_is_named_with_its_place_and_what_was_probably_meant() {
    for (text, expected) in [
        (
            "(\nlights: [(radus: 3)])",
            "a.scene.ron, line 2: at `lights[0].radus`: `radus` is unknown; did you mean `radius`?",
        ),
        ("(lighting: (bloom: (strenght: 1)))", "did you mean `strength`?"),
        ("(sprites: [(stance: upright)])", "did you mean `Upright`?"),
        ("(xyzzy: 1)", "write one of version, level,"),
        ("(version: 2, novelty: 1)", "it has version 2, and this overlight knows up to 1"),
        (r##"(background: "#12")"##, "at `background`: `#12` is not a colour"),
        (r#"(lights: [(), (on: "nobody")])"#, "at lights[1]: the scene has no sprite or model named `nobody`"),
        (r#"(sprites: [(image: "art/White.png")])"#, "differs only in letter case"),
        (r#"(sprites: [(image: "art/hero.aseprite", clip: "wlak")])"#, "did you mean `walk`?"),
        (
            r#"(sprites: [(image: "art/white.png", material: "gloss")], materials: {"glossy": ()})"#,
            "did you mean `glossy`?",
        ),
        (r#"(level: "a.scene.ron")"#, "a scene file cannot be the level of another"),
        (r#"(level: "map.tmx", hide: ["roof"])"#, "at hide: the level has no layer named `roof`"),
        ("(models: [()])", "at models[0]: it needs one of `file`, `shape`, `mesh` and `voxels`"),
        (&format!("(lights: {}", "[".repeat(100_000)), "a.scene.ron, line 1"),
    ] {
        let message = import(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let odd = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n").replace("art/", "art\\\\"));
    assert_eq!(import(&odd).unwrap().handles().count(), import(SAMPLE).unwrap().handles().count());
}
