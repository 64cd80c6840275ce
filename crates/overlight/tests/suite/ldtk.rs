use overlight::{Imported, LoadError, Memory, level, prelude::*};
use serde_json::{Value, json};

use crate::{
    harness::*,
    tiled::{png, whole_picture},
};

fn layer(name: &str, kind: &str, more: Value) -> Value {
    let mut layer = json!({ "__identifier": name, "__type": kind, "__cWid": 4, "__gridSize": 16, "__opacity": 1, "__tilesetDefUid": 1, "layerDefUid": 7, "visible": true });
    layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    layer
}

fn tiles(tiles: Value) -> Value {
    layer("Tiles", "Tiles", json!({ "gridTiles": tiles }))
}

fn entity(name: &str, at: [i32; 2], fields: &[(&str, &str, Value)]) -> Value {
    let fields: Vec<_> = fields
        .iter()
        .map(|(name, kind, value)| json!({ "__identifier": name, "__type": kind, "__value": value }))
        .collect();
    json!({ "__identifier": name, "__pivot": [0, 0], "px": at, "width": 32, "height": 16, "defUid": 5, "fieldInstances": fields })
}

fn entities(entities: Value) -> Value {
    layer("Things", "Entities", json!({ "entityInstances": entities }))
}

/// `layers` run from the top down.
fn level(name: &str, layers: Value) -> Value {
    json!({ "identifier": name, "pxWid": 64, "pxHei": 48, "layerInstances": layers })
}

fn project(levels: Value) -> Value {
    let values = json!([{ "value": 1, "identifier": "walls", "color": "#ff0000" }, { "value": 2, "identifier": "water", "color": "#0000ff" }]);
    let tilesets = json!([{ "uid": 1, "identifier": "T", "relPath": "art/sheet.png", "tileGridSize": 16 }]);
    let defs = json!({ "layers": [{ "uid": 7, "intGridValues": values }], "entities": [{ "uid": 5, "tileRenderMode": "Stretch" }], "tilesets": tilesets });
    json!({ "defs": defs, "worldLayout": "Free", "levels": levels })
}

/// Its lower half is translucent.
fn art() -> Image {
    let whole = unique(64, 32);
    Image::from_fn(64, 32, |x, y| whole.get(x, y).faded(if y < 16 { 1.0 } else { 0.5 }))
}

fn files() -> Memory {
    Memory::default().with("art/sheet.png", png(&art()))
}

fn import(files: Memory, project: &Value) -> Result<Imported, LoadError> {
    overlight::import(&files.with("a.ldtk", project.to_string().into_bytes()), "a.ldtk")
}

fn scene_of(layers: Value) -> Scene {
    import(files(), &project(json!([level("One", layers)]))).unwrap().scene
}

pub fn sample() -> (Memory, Value) {
    let mut crate_ = entity(
        "Crate",
        [16, 16],
        &[("name", "String", json!("box")), ("path", "Array<Point>", json!([{ "cx": 1, "cy": 2 }]))],
    );
    crate_["__tile"] = json!({ "tilesetUid": 1, "x": 16, "y": 0, "w": 8, "h": 8 });
    let walls = layer(
        "Walls",
        "IntGrid",
        json!({ "intGridCsv": [1, 0, 2, 0, 1], "autoLayerTiles": [{ "px": [32, 0], "src": [0, 0], "f": 3, "a": 0.5 }] }),
    );
    let mut one = level(
        "One",
        json!([entities(json!([crate_, entity("Light", [8, 8], &[("radius", "Float", json!(40))])])), walls]),
    );
    one["bgRelPath"] = json!("art/sheet.png");
    one["__bgPos"] = json!({ "topLeftPx": [0, 0], "scale": [2, 2], "cropRect": [4, 0, 32, 24] });
    let mut sample = project(json!([one]));
    sample["defs"]["entities"][0] =
        json!({ "uid": 5, "tileRenderMode": "NineSlice", "nineSliceBorders": [2, 2, 2, 2] });
    (files(), sample)
}

#[test]
fn a_tiles_source_is_in_pixels_and_it_may_lie_anywhere_and_be_flipped() {
    let scene = scene_of(json!([tiles(
        json!([{ "px": [0, 0], "src": [17, 0] }, { "px": [21, 27], "src": [0, 0], "f": 1 }, { "px": [48, 0], "src": [0, 0], "f": 2 }])
    )]));
    let art = art();
    assert_pixels(&whole_picture(scene), 0, |x, y| match () {
        () if within(x, y, [0, 0, 16, 16]) => art.get(x + 17, y),
        () if within(x, y, [21, 27, 16, 16]) => art.get(15 - (x - 21), y - 27),
        () if within(x, y, [48, 0, 16, 16]) => art.get(x - 48, 15 - y),
        () => Color::CLEAR,
    });
}

#[test]
fn tiles_on_one_spot_are_all_drawn_in_their_order() {
    let list = json!([{ "px": [16, 16], "src": [0, 0] }, { "px": [16, 16], "src": [32, 16] }, { "px": [8, 8], "src": [48, 0], "a": 0.5 }]);
    let (picture, art) =
        (whole_picture(scene_of(json!([layer("Auto", "AutoLayer", json!({ "autoLayerTiles": list }))]))), art());
    assert_pixels(&picture, 2, |x, y| {
        let stacked = within(x, y, [16, 16, 16, 16]).then(|| over(art.get(x + 16, y), art.get(x - 16, y - 16)))?;
        Some(if x < 24 && y < 24 { over(art.get(x + 40, y - 8).faded(0.5), stacked) } else { stacked })
    });
}

#[test]
fn an_entitys_picture_is_any_rectangle_and_fills_it_as_the_editor_says() {
    let art = art();
    type Source = fn(u32, u32) -> Option<(u32, u32)>;
    let modes: [(&str, [u32; 4], Source); 5] = [
        ("Stretch", [16, 0, 32, 16], |x, y| Some((16 + x, y))),
        ("Repeat", [3, 1, 5, 7], |x, y| Some((3 + x % 5, 1 + y % 7))),
        ("FitInside", [0, 0, 8, 8], |x, y| (x < 16).then_some((x / 2, y / 2))),
        ("Cover", [0, 0, 8, 8], |x, y| Some((x / 4, y / 4))),
        ("NineSlice", [0, 0, 8, 16], |x, y| {
            Some((
                if x < 2 {
                    x
                } else if x >= 30 {
                    x - 24
                } else {
                    2 + (x - 2) % 4
                },
                y,
            ))
        }),
    ];
    for (mode, [x, y, w, h], source) in modes {
        let mut thing = entity("Chest", [8, 16], &[]);
        thing["__tile"] = json!({ "tilesetUid": 1, "x": x, "y": y, "w": w, "h": h });
        let mut project = project(json!([level("One", json!([entities(json!([thing]))]))]));
        project["defs"]["entities"][0] = json!({ "uid": 5, "tileRenderMode": mode, "nineSliceBorders": [2, 2, 2, 2] });
        assert_pixels(&whole_picture(import(files(), &project).unwrap().scene), 0, |x, y| {
            within(x, y, [8, 16, 32, 16])
                .then(|| source(x - 8, y - 16))
                .flatten()
                .map_or(Color::CLEAR, |(x, y)| art.get(x, y))
        });
    }
}

#[test]
fn values_show_as_colours_until_tiles_do_and_walls_stop_walkers_and_light() {
    let values = |tiles: Value| {
        scene_of(json!([layer(
            "Rooms",
            "IntGrid",
            json!({ "intGridCsv": [0, 1, 1, 0, 0, 0, 0, 2], "autoLayerTiles": tiles })
        )]))
    };
    assert_eq!(
        bounds_of(&whole_picture(values(json!([]))), |color| color == Color::RED),
        Rect::new(16.0, 0.0, 32.0, 16.0)
    );
    let scene = values(json!([{ "px": [16, 0], "src": [0, 0] }, { "px": [48, 16], "src": [0, 0] }]));
    assert_eq!(count(&whole_picture(scene.clone()), Color::RED), 0);
    assert_eq!([8.0, 24.0, 40.0].map(|x| scene.is_blocked(vec3(x, 8.0, 0.0))), [false, true, true]);
    assert_eq!([8.0, 56.0].map(|x| scene.water_at(vec3(x, 24.0, 0.0)).is_some()), [false, true]);
    let blockers = scene.blockers_from_layer("rooms", Some(&[1])).unwrap();
    assert_eq!(
        Rect::around(blockers.iter().flat_map(|blocker| blocker.outlines.concat())),
        Rect::new(16.0, 0.0, 32.0, 16.0)
    );
}

#[test]
fn entities_follow_the_level_conventions_and_keep_their_fields() {
    let points = json!([{ "cx": 0, "cy": 0 }, { "cx": 2, "cy": 0 }]);
    let mut actor =
        entity("ACTOR", [0, 32], &[("name", "String", json!("guard")), ("silhouette", "Color", json!("#00ff00"))]);
    actor["__tile"] = json!({ "tilesetUid": 1, "x": 0, "y": 0, "w": 32, "h": 16 });
    let things = json!([
        entity(
            "Light",
            [0, 0],
            &[("Radius", "Int", json!(50)), ("color", "Color", json!("#ff8000")), ("height", "Float", Value::Null)]
        ),
        entity("Blocker", [16, 16], &[("height", "Float", json!(9))]),
        entity("Blocker", [0, 0], &[("points", "Array<Point>", points)]),
        entity("Emitter", [0, 0], &[("effect", "String", json!("smoke"))]),
        entity("Eye", [0, 0], &[]),
        entity("Door", [4, 4], &[("to", "FilePath", json!("rooms\\next.ldtk")), ("cost", "Float", json!(3))]),
        actor,
    ]);
    let mut one = level("One", json!([entities(things)]));
    (one["worldX"], one["fieldInstances"]) =
        (json!(100), json!([{ "__identifier": "ambient", "__type": "Color", "__value": "#102030" }]));
    let scene = import(files(), &project(json!([one]))).unwrap().scene;
    assert!(scene.lights().any(|(_, light)| *light == Light::point(50.0).at(116.0, 8.0).color(Color::hex(0xff8000))));
    let blockers: Vec<_> =
        scene.blockers().map(|(_, it)| (Rect::around(it.outlines.concat()), it.closed, it.height)).collect();
    assert_eq!(
        blockers,
        [(Rect::new(116.0, 16.0, 32.0, 16.0), true, 9.0), (Rect::new(108.0, 8.0, 32.0, 0.0), false, f32::INFINITY)]
    );
    assert_eq!(
        (scene.emitters().len(), scene.fog.enabled, scene.lighting.ambient),
        (1, true, Some(Color::hex(0x102030)))
    );
    let guard = &scene[scene.sprite_named("guard").unwrap()];
    assert_eq!((guard.position, guard.silhouette), (vec3(116.0, 48.0, 0.0), Some(Color::GREEN.into())));
    let door = &scene.level().objects().find(|object| object.is("door")).unwrap().properties;
    assert_eq!(std::path::Path::new(door["to"].as_str().unwrap()), std::path::Path::new("rooms/next.ldtk"));
    assert_eq!(door["cost"], level::Value::Float(3.0));
}

#[test]
fn worlds_are_laid_out_apart_and_one_level_can_be_taken_alone() {
    let colored = |name: &str, color: &str| {
        let mut own = level(name, json!([]));
        (own["__bgColor"], own["worldX"]) = (json!(color), json!(-1));
        own
    };
    let away = json!({ "identifier": "Cave", "pxWid": 64, "pxHei": 48, "worldX": 500, "externalRelPath": "a/Cave.ldtkl", "layerInstances": null });
    let mut worlds = project(json!([]));
    worlds["worlds"] = json!([
        { "identifier": "Up", "worldLayout": "LinearHorizontal", "levels": [colored("A", "#ff0000"), colored("Cave", "#00ff00")] },
        { "identifier": "Down", "worldLayout": "GridVania", "levels": [away] },
    ]);
    let files = files().with("a.ldtk", worlds.to_string().into_bytes());
    let whole = files.clone().with("a/Cave.ldtkl", colored("Cave", "#0000ff").to_string().into_bytes());
    let picture = whole_picture(overlight::import(&whole, "a.ldtk").unwrap().scene);
    let areas = [Color::RED, Color::GREEN, Color::BLUE].map(|wanted| bounds_of(&picture, |color| color == wanted));
    assert_eq!(areas, [(0.0, 0.0), (96.0, 0.0), (0.0, 112.0)].map(|(x, y)| Rect::new(x, y, 64.0, 48.0)));
    assert_eq!(
        whole_picture(overlight::import_level(&whole, "a.ldtk", "down/cave").unwrap().scene),
        Image::filled(64, 48, Color::BLUE)
    );
    assert!(overlight::import_level(&files, "a.ldtk", "A").is_ok());

    let refusal = |level| overlight::import_level(&files, "a.ldtk", level).unwrap_err().to_string();
    assert_eq!(refusal(Some("Up/Cav")), "a.ldtk: it has no level named `Up/Cav`; did you mean `Up/Cave`?");
    assert!(
        refusal(None).starts_with("a.ldtk, at worlds[1].levels[0].externalRelPath: cannot use a"),
        "{}",
        refusal(None)
    );
}

#[test]
fn a_file_as_people_save_it_loads_like_a_clean_one() {
    let (files, clean) = sample();
    let mut odd = clean.clone();
    (odd["defs"]["tilesets"][0]["relPath"], odd["levels"][0]["bgRelPath"]) =
        (json!("..\\été 2\\Sheet.PNG"), json!("../été 2/Sheet.PNG"));
    (odd["novelty"], odd["levels"][0]["layerInstances"][1]["__shimmer"]) = (json!({ "a": [1] }), json!(true));
    let text = format!("\u{feff}{odd:#}").replace('\n', "\r\n");
    let odd_files = Memory::default().with("été 2/Sheet.PNG", png(&art())).with("my maps/A.LDTK", text.into_bytes());
    assert_eq!(
        whole_picture(overlight::import(&odd_files, "my maps/A.LDTK").unwrap().scene),
        whole_picture(import(files, &clean).unwrap().scene)
    );
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause_and_what_is_left_out_is_noted() {
    let changed = |way: &str, value: Value| {
        let (files, mut project) = sample();
        *project.pointer_mut(way).unwrap() = value;
        import(files, &project)
    };
    for (way, value, expected) in [
        ("/levels/0/pxWid", json!("wide"), "a.ldtk, at levels[0].pxWid: invalid type"),
        ("/levels/0/pxWid", json!(4e9 as u32), "reach over 16777216 pixels"),
        (
            "/levels/0/layerInstances/0/entityInstances/1/fieldInstances/0/__value",
            json!(-3),
            "at levels[0].layerInstances[0].entityInstances[1]: entity `Light`: its property `radius` is -3",
        ),
        ("/levels/0/layerInstances/0/entityInstances/0/width", json!(1 << 30), "has over 33554432 texels"),
        ("/defs/tilesets/0/relPath", json!("art/Sheet.png"), "differs only in letter case"),
        (
            "/levels/0/layerInstances/1/autoLayerTiles",
            vec![json!({ "px": [0, 0], "src": [0, 0] }); 300].into(),
            "layer `Walls`: its tiles lie more than 256 deep",
        ),
    ] {
        let message = changed(way, value).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(
        changed("/defs/tilesets/0/relPath", Value::Null).unwrap().notes,
        ["a.ldtk: the tileset `T` has no file, so what it shows is left out"]
    );
}

#[test]
fn the_starter_project_gives_each_class_its_defaults() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../editors/starter.ldtk");
    let overlight::Imported { scene, notes } = overlight::import(&overlight::FileSystem, file).unwrap();
    let light = scene.lights().map(|(_, light)| light).find(|light| light.radius == 128.0).unwrap();
    assert_eq!((light.position, light.color, light.cone), (vec3(104.0, 104.0, 24.0), Color::WHITE, None));
    let blockers: Vec<_> = scene.blockers().map(|(_, blocker)| (blocker.closed, blocker.height)).collect();
    assert_eq!((blockers, scene.emitters().len(), notes), (vec![(true, f32::INFINITY)], 1, vec![]));
    assert!(scene.water_at(vec3(180.0, 200.0, 0.0)).is_some());
}

#[test]
fn an_entity_or_a_tile_names_a_normal_map_of_its_own_size_or_of_its_sheets() {
    let leaning = |width, height| png(&Image::filled(width, height, Color::rgb(218, 128, 218)));
    let files = files().with("own.png", leaning(32, 16)).with("whole.png", leaning(64, 32));
    let has_relief = |project: &Value| {
        let scene = import(files.clone(), project)?.scene;
        let image = scene.image_of(scene.level().kinds[0].look, 0.0);
        Ok::<_, LoadError>(scene.image_or_checkerboard(image).relief().is_some())
    };
    let with_entity = |file: Value, width: u32| {
        let mut statue = entity("Statue", [0, 0], &[("normal_map", "FilePath", file)]);
        statue["__tile"] = json!({ "tilesetUid": 1, "x": 0, "y": 0, "w": width, "h": 16 });
        has_relief(&project(json!([level("One", json!([entities(json!([statue]))]))])))
    };
    assert_eq!((with_entity(json!("own.png"), 32), with_entity(Value::Null, 32)), (Ok(true), Ok(false)));
    assert!(with_entity(json!("own.png"), 8).unwrap_err().to_string().contains("neither its image nor its sheet"));
    let mut with_tile =
        project(json!([level("One", json!([tiles(json!([{ "px": [0, 0], "src": [0, 0], "t": 0 }]))]))]));
    with_tile["defs"]["tilesets"][0]["customData"] = json!([{ "tileId": 0, "data": r#"{"normal_map": "whole.png"}"# }]);
    assert_eq!(has_relief(&with_tile), Ok(true));
}
