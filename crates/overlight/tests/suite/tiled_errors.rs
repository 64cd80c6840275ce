//! Broken Tiled files.

use overlight::Memory;

use crate::tiled::{SHEET, files, import, layer, map};

#[track_caller]
fn assert_refused(files: Memory, name: &str, text: String, expected: &str) {
    let message = import(files, name, text).unwrap_err().to_string();
    assert!(message.starts_with(expected), "{message}");
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    let tiles = |data: &str| format!("{SHEET}\n<layer name=\"floor\" width=\"2\" height=\"2\">\n{data}</layer>");
    let stance = r#"<objectgroup><object id="7" name="oak" gid="1"><properties><property name="stance" value="tall"/></properties></object></objectgroup>"#;
    for (body, expected) in [
        (SHEET.replace("sheet.png", "gone.png"), "map.tmx, line 2: cannot use gone.png: there is no such file"),
        (
            SHEET.replace("sheet.png", "Sheet.PNG"),
            "map.tmx, line 2: cannot use Sheet.PNG: there is no such file, but sheet.png differs only in letter case",
        ),
        (SHEET.replace("sheet.png", "map.tmx"), "map.tmx, line 2: cannot use map.tmx: it is not a whole PNG"),
        (
            SHEET.replace("\"32\"", "\"0\""),
            "map.tmx, line 2: tileset `sheet`: `tilewidth` and `tileheight` must be at least 1",
        ),
        (
            r#"<tileset firstgid="1" source="map.tmx"/>"#.into(),
            "map.tmx, line 2: cannot use map.tmx: it holds a `map` where a Tiled tileset",
        ),
        (
            tiles(r#"<data encoding="csv">1,2,3</data>"#),
            "map.tmx, line 4: there are 3 tiles where the width and height call for 4",
        ),
        (tiles(r#"<data encoding="csv">1,x,3,4</data>"#), "map.tmx, line 4: tile 1 is `x`, which is no gid"),
        (
            tiles(r#"<data encoding="base64" compression="zlib">AAAA</data>"#),
            "map.tmx, line 4: the tile data is damaged",
        ),
        (
            tiles(r#"<data encoding="csv">1</data>"#).replace("\"2\"", "\"99999\""),
            "map.tmx, line 3: layer `floor`: with it the map has 9999800001 cells",
        ),
        (layer(1, (0, 0), 3, ""), "map.tmx, line 2: layer `tiles`: it uses the gid 3, which belongs to no tileset"),
        (
            layer(1, (0, 0), 0, "opacity=\"half\""),
            "map.tmx, line 2: layer `tiles`: `opacity` is `half`, but must be a number",
        ),
        (
            format!("{SHEET}\n{stance}"),
            "map.tmx, line 3: object 7 `oak`: its property `stance` is `tall`, but must be ground, upright, block or overhead",
        ),
        ("<group>".repeat(500), "map.tmx, line 2: the XML is broken: it nests more than 128 deep"),
        ("<layer>".into(), "map.tmx, line 3: the XML is broken"),
    ] {
        assert_refused(files(), "map.tmx", map("orthogonal", 32, 2, &body), expected);
    }
    let json = r#"{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": [{"type": "group", "layers": [{"type": "tilelayer", "opacity": "x"}]}]}"#;
    assert_refused(files(), "map.tmj", json.into(), "map.tmj, at layers[0].layers[0]: layer: `opacity` is `x`");
    assert_refused(files(), "map.tmj", " ".into(), "map.tmj: it is empty");
    assert_refused(files(), "map.tmj", format!("// A level\n{json}"), "map.tmj: it starts with '/', so it is neither");
    assert_refused(files(), "map.tmj", json[..40].into(), "map.tmj, line 1: the JSON is broken");
    assert_refused(
        files(),
        "map.tmx",
        map("round", 8, 1, ""),
        "map.tmx, line 1: map: `orientation` is `round`, but must be one of orthogonal",
    );
    assert_refused(files(), "map.doc", String::new(), "map.doc: this is not a kind of file that overlight opens");
}

#[test]
fn a_template_that_needs_itself_is_refused() {
    let tileset = r#"<tileset><tile id="0"><image source="sheet.png"/><objectgroup><object template="loop.tx"/></objectgroup></tile></tileset>"#;
    let template = r#"<template><tileset firstgid="1" source="loop.tsx"/><object gid="1"/></template>"#;
    let files = files().with("loop.tsx", tileset.as_bytes()).with("loop.tx", template.as_bytes());
    let text = map("orthogonal", 8, 1, r#"<tileset firstgid="1" source="loop.tsx"/>"#);
    assert_refused(files, "map.tmx", text, "loop.tsx, line 1: object: its template loop.tx needs itself");
}

#[test]
fn what_is_not_drawn_is_noted() {
    let body = format!(
        "{SHEET}\n{}\n<objectgroup><object><text>hi</text></object></objectgroup>",
        layer(1, (0, 0), 99, "mode=\"overlay\"")
    );
    let expected = [
        "map.tmx, line 3: the blend mode `overlay` is drawn as `normal`",
        "map.tmx, line 3: the tileset `sheet` has no picture for some of the gids in use, so they are left out",
        "map.tmx, line 4: text objects are not drawn; the game can read them from the level",
    ];
    assert_eq!(import(files(), "map.tmx", map("orthogonal", 8, 1, &body)).unwrap().notes, expected);
}

#[test]
fn no_damage_makes_loading_or_laying_out_panic() {
    let objects = r#"<objectgroup name="collision"><object x="1" y="2" width="3" height="4" rotation="5"/><object gid="2" x="3" y="4" width="5" height="6"/></objectgroup>"#;
    let body = format!(
        "{}{}{}{objects}",
        SHEET.replace("<tileset", r#"<tileset margin="1" spacing="2""#),
        layer(2, (0, 0), 1, ""),
        layer(2, (1, 1), 2, "offsetx=\"1\"")
    );
    let extremes = ["0", "-1", "4294967295", "2147483647", "1e38", "-1e38", "NaN", "0.001", ""];
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let text = map(random.choice(["orthogonal", "isometric", "staggered", "hexagonal"]).unwrap(), 32, 2, &body);
        let mut words: Vec<_> = text.split('"').collect();
        for _ in 0..2 {
            let value = random.usize(..words.len() / 2) * 2 + 1;
            words[value] = random.choice(extremes).unwrap();
        }
        let mut text = words.join("\"");
        text.truncate(if random.u8(..10) == 0 { random.usize(..text.len()) } else { text.len() });
        if let Ok(imported) = import(files(), "map.tmx", text) {
            let scene = imported.scene;
            loaded += (0..scene.level().layers.len())
                .map(|layer| scene.layer_art(layer, scene.level().frame()).placed.len())
                .sum::<usize>()
                .min(1);
            scene.is_blocked(scene.camera.position);
        }
    }
    assert!(loaded > 100);
}
