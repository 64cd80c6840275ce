//! Small Tiled files, each with one trait of real ones.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use overlight::{
    Imported, LoadError, Memory,
    level::{Shape, Value},
    prelude::*,
};

use crate::harness::*;

pub fn png(image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    overlight::encode_png(image, &mut bytes).unwrap();
    bytes
}

/// `sheet.png` is [`unique`] at 96x64.
pub fn files() -> Memory {
    Memory::default().with("sheet.png", png(&unique(96, 64)))
}

pub const SHEET: &str =
    r#"<tileset firstgid="1" name="sheet" tilewidth="32" tileheight="32"><image source="sheet.png"/></tileset>"#;

pub fn map(orientation: &str, cell: u32, cells: u32, body: &str) -> String {
    format!(
        "<map orientation=\"{orientation}\" width=\"{cells}\" height=\"{cells}\" tilewidth=\"{cell}\" tileheight=\"{cell}\">\n{body}\n</map>"
    )
}

/// A layer with one gid in one cell.
pub fn layer(cells: u32, (x, y): (u32, u32), gid: u32, attributes: &str) -> String {
    let gids: Vec<_> = (0..cells * cells).map(|i| if i == y * cells + x { gid } else { 0 }.to_string()).collect();
    format!(
        r#"<layer name="tiles" width="{cells}" height="{cells}" {attributes}><data encoding="csv">{}</data></layer>"#,
        gids.join(",")
    )
}

pub fn import(files: Memory, name: &str, text: impl Into<String>) -> Result<Imported, LoadError> {
    overlight::import(&files.with(name, text.into().into_bytes()), name)
}

fn load(files: Memory, text: String) -> Scene {
    import(files, "map.tmx", text).unwrap().scene
}

pub fn whole_picture(mut scene: Scene) -> Image {
    let frame = scene.level().frame();
    scene.camera.show_from(frame.min, frame.size().as_uvec2());
    shoot_with(&scene, frame.size().as_uvec2(), 1)
}

fn one_tile(image: &Image, attributes: &str) -> (Memory, String) {
    let (width, height) = image.size().into();
    let tileset = format!(
        r#"<tileset firstgid="1" tilewidth="{width}" tileheight="{height}" {attributes}><image source="one.png"/></tileset>"#
    );
    (files().with("one.png", png(image)), tileset)
}

#[track_caller]
fn assert_shows(scene: Scene, image: &Image, (left, top): (u32, u32)) {
    assert_pixels(&whole_picture(scene), 1, |x, y| image.get(x.wrapping_sub(left), y.wrapping_sub(top)));
}

fn sheet_tile(index: u32) -> Image {
    unique(96, 64).cropped(index % 3 * 32, index / 3 * 32, 32, 32)
}

#[test]
fn the_image_decides_how_many_tiles_there_are() {
    let scene = load(files(), map("orthogonal", 32, 1, &format!("{SHEET}{}", layer(1, (0, 0), 6, ""))));
    assert_eq!(scene.level().tilesets[0].tiles.len(), 6);
    assert_shows(scene, &sheet_tile(5), (0, 0));
}

#[test]
fn the_last_column_may_touch_the_edge() {
    let tileset = r#"<tileset firstgid="1" tilewidth="31" tileheight="31" margin="1" spacing="1"><image source="wide.png"/></tileset>"#;
    let scene = load(
        files().with("wide.png", png(&unique(256, 64))),
        map("orthogonal", 31, 1, &format!("{tileset}{}", layer(1, (0, 0), 9, ""))),
    );
    assert_shows(scene, &unique(256, 64).cropped(1, 33, 31, 31), (0, 0));
}

#[test]
fn a_collection_has_gaps_in_its_ids_and_parts_of_images() {
    let body = r#"<tileset firstgid="1" tilecount="2"><tile id="2"><image source="sheet.png"/></tile>
        <tile id="10" x="32" y="0" width="32" height="32"><image source="sheet.png"/></tile></tileset>
        <objectgroup><object gid="11" x="8" y="40"/></objectgroup>"#;
    assert_shows(load(files(), map("orthogonal", 32, 2, body)), &sheet_tile(1), (8, 8));
}

#[test]
fn a_large_tile_stands_on_its_cells_bottom_left_corner() {
    let (files, tileset) = one_tile(&unique(117, 141), "");
    assert_shows(
        load(files, map("orthogonal", 32, 5, &(tileset + &layer(5, (0, 4), 1, "")))),
        &unique(117, 141),
        (0, 19),
    );
}

#[test]
fn the_diagonal_flip_comes_first_and_swaps_the_sides() {
    let image = unique(32, 16);
    for (gid, flip_x) in [(0x2000_0001, false), (0xa000_0001, true)] {
        let (files, tileset) = one_tile(&image, "");
        let expected = Image::from_fn(16, 32, |x, y| image.get(y, if flip_x { 15 - x } else { x }));
        assert_shows(
            load(files, map("orthogonal", 16, 3, &(tileset + &layer(3, (1, 1), gid, "")))),
            &expected,
            (16, 0),
        );
    }
}

#[test]
fn hexagons_turn_by_sixths() {
    for (gid, degrees) in [(0x2000_0001, 60.0_f32), (0x1000_0001, 120.0), (0x3000_0001, 180.0)] {
        let (files, tileset) = one_tile(&masked(64, 64, Color::RED, |x, y| within(x, y, [50, 30, 4, 4])), "");
        let picture = whole_picture(load(files, map("hexagonal", 64, 1, &(tileset + &layer(1, (0, 0), gid, "")))));
        let expected = 32.0 + 20.0 * Vec2::from_angle(degrees.to_radians());
        assert!(bounds_of(&picture, |color| color.a > 0).center().distance(expected) < 1.0, "{degrees}");
    }
}

#[test]
fn an_object_turns_about_its_bottom_left_corner() {
    let image = unique(32, 16);
    let (files, tileset) = one_tile(&image, "");
    let objects = r#"<objectgroup><object gid="1" x="64" y="64" width="32" height="16" rotation="90"/></objectgroup>"#;
    assert_shows(
        load(files, map("orthogonal", 32, 4, &(tileset + objects))),
        &Image::from_fn(16, 32, |x, y| image.get(y, 15 - x)),
        (64, 64),
    );
}

#[test]
fn groups_hand_down_opacity_offset_and_visibility() {
    let inner = layer(1, (0, 0), 1, r#"opacity="0.5" offsetx="1""#);
    let body = format!(
        r#"{SHEET}<group opacity="0.5" offsetx="3">{inner}</group><group visible="0">{}</group>"#,
        layer(1, (0, 0), 2, "")
    );
    assert_shows(
        load(files(), map("orthogonal", 32, 1, &body)),
        &Image::from_fn(32, 32, |x, y| sheet_tile(0).get(x, y).faded(0.25)),
        (4, 0),
    );
}

#[test]
fn a_template_has_its_own_numbering_and_folder() {
    let tileset = r#"<tileset tilewidth="32" tileheight="32"><image source="../sheet.png"/></tileset>"#;
    let template = r#"<template><tileset firstgid="1" source="sheet.tsx"/><object name="crate" gid="3" width="32" height="32">
        <properties><property name="a" value="template"/><property name="b" value="template"/></properties></object></template>"#;
    let files = files().with("props/sheet.tsx", tileset.as_bytes()).with("props/crate.tx", template.as_bytes());
    let listed = r#"<tileset firstgid="65" source="props/sheet.tsx"/>"#;
    for (listed, gid, shown) in [(listed, "", 2), ("", "", 2), (listed, r#"gid="69""#, 4)] {
        let object = format!(
            r#"<object template="props/crate.tx" x="8" y="40" {gid}><properties><property name="b" value="own"/></properties></object>"#
        );
        let scene =
            load(files.clone(), map("orthogonal", 32, 2, &format!("{listed}<objectgroup>{object}</objectgroup>")));
        let properties = &scene.level().object("crate").unwrap().properties;
        assert_eq!(["a", "b"].map(|name| properties[name].as_str()), [Some("template"), Some("own")]);
        assert_shows(scene, &sheet_tile(shown), (8, 8));
    }
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let raw: Vec<u8> = [0_u32, 5, 0, 0].into_iter().flat_map(u32::to_le_bytes).collect();
    let (mut zlib, mut gzip) = (
        flate2::write::ZlibEncoder::new(Vec::new(), Default::default()),
        flate2::write::GzEncoder::new(Vec::new(), Default::default()),
    );
    zlib.write_all(&raw).and(gzip.write_all(&raw)).unwrap();
    // One raw block in a frame that states its size.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 16, 16 << 3 | 1, 0, 0], &raw[..]].concat();
    let packed = [("", raw), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)];
    let packed = packed.map(|(compression, bytes)| {
        format!("<data encoding=\"base64\" compression=\"{compression}\">\n {}\n</data>", STANDARD.encode(bytes))
    });
    for data in packed.iter().map(String::as_str).chain([r#"<data><tile/><tile gid="5"/><tile/><tile/></data>"#]) {
        let body = format!(r#"{SHEET}<layer width="2" height="2">{data}</layer>"#);
        assert_shows(load(files(), map("orthogonal", 32, 2, &body)), &sheet_tile(4), (32, 0));
    }
}

#[test]
fn an_infinite_json_map_spans_its_chunks() {
    let text = r##"{"orientation": "orthogonal", "infinite": true, "tilewidth": 4, "tileheight": 4, "width": 1, "height": 1,
        "tilesets": [{"firstgid": 1, "tilewidth": 32, "tileheight": 32, "image": "sheet.png"}],
        "layers": [{"type": "tilelayer", "chunks": [{"x": -16, "y": -8, "width": 2, "height": 1, "data": [0, 2]}]}]}"##;
    let scene = import(files(), "map.tmj", text).unwrap().scene;
    assert_eq!(scene.level().frame(), Rect::new(-64.0, -64.0, 64.0, 64.0));
    assert_shows(scene, &sheet_tile(1), (4, 4));
}

#[test]
fn an_oblique_map_skews_its_cells_but_not_their_art() {
    let text = map("oblique", 32, 2, &format!("{SHEET}{}", layer(2, (1, 0), 1, "")))
        .replace("<map", r#"<map skewx="16" skewy="8""#);
    let scene = load(files(), text);
    assert_eq!(scene.level().frame(), Rect::new(0.0, 0.0, 96.0, 80.0));
    assert_shows(scene, &sheet_tile(0), (48, 8));
}

#[test]
fn image_layers_repeat_and_drop_their_colour_key() {
    let pattern = Image::from_fn(3, 2, |x, _| if x == 0 { Color::MAGENTA } else { Color::GREEN });
    let body = r#"<imagelayer repeatx="1" offsety="5"><image source="pattern.png" trans="ff00ff"/></imagelayer>"#;
    let picture = whole_picture(load(files().with("pattern.png", png(&pattern)), map("orthogonal", 32, 8, body)));
    assert_pixels(&picture, 0, |x, y| if x % 3 != 0 && (5..7).contains(&y) { Color::GREEN } else { Color::CLEAR });
}

#[test]
fn layers_tint_and_blend() {
    let (base, top) = (sheet_tile(0).get(9, 9), sheet_tile(4).get(9, 9));
    let add = |a: u8, b: u8| a.saturating_add(b);
    for (attributes, expected) in [
        (r##"tintcolor="#80ff00""##, top.tinted(Color::hex(0x80ff00))),
        (r#"mode="multiply""#, top.tinted(base)),
        (r#"mode="add""#, Color::rgb(add(top.r, base.r), add(top.g, base.g), add(top.b, base.b))),
    ] {
        let body = format!("{SHEET}{}{}", layer(1, (0, 0), 1, ""), layer(1, (0, 0), 5, attributes));
        assert_close(whole_picture(load(files(), map("orthogonal", 32, 1, &body))).get(9, 9), expected, 1);
    }
}

#[test]
fn animated_tiles_run_on_the_scenes_clock() {
    let animation = r#"<tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="300"/></animation></tile></tileset>"#;
    let mut scene =
        load(files(), map("orthogonal", 32, 1, &(SHEET.replace("</tileset>", animation) + &layer(1, (0, 0), 1, ""))));
    for (step, shown) in [(0.0, 1), (0.1, 2), (0.29, 2), (0.01, 1)] {
        scene.advance(step);
        assert_shows(scene.clone(), &sheet_tile(shown), (0, 0));
    }
}

#[test]
fn an_actor_is_a_sprite_where_the_editor_shows_it() {
    let tileset = SHEET.replace("<image", r#"<tileoffset x="3" y="-2"/><image"#);
    let silhouette = r##"<properties><property name="silhouette" type="color" value="#80ff0000"/></properties>"##;
    for (orientation, placing) in [
        ("orthogonal", r#"gid="2147483650""#),
        ("isometric", r#"gid="2" width="64" height="64""#),
        ("orthogonal", r#"gid="1073741826" rotation="90""#),
    ] {
        let with_class = |class| {
            load(
                files(),
                map(
                    orientation,
                    32,
                    4,
                    &format!(
                        r#"{tileset}<objectgroup><object name="it" {class} {placing} x="64" y="64">{silhouette}</object></objectgroup>"#
                    ),
                ),
            )
        };
        let scene = with_class(r#"type="Actor""#);
        let actor = &scene[scene.level().object("it").unwrap().sprite.unwrap()];
        assert_eq!(actor.silhouette, Some(Color::rgba(255, 0, 0, 128).into()));
        assert_same(&whole_picture(scene), &whole_picture(with_class("")), 0);
    }
}

#[test]
fn the_game_reads_the_same_objects_and_properties_from_both_formats() {
    let xml = r##"<objectgroup name="things"><properties><property name="stance" value="Block"/><property name="height" type="int" value="12"/></properties>
        <object id="4" name="door" class="warp" x="1.5" y="2"><polygon points="0,0 8,-4.5 3,3"/><properties>
        <property name="text">a &amp; b
c</property><property name="count" type="int" value="-3"/><property name="open" type="bool" value="true"/>
        <property name="tint" type="color" value="#80102030"/><property name="to" type="object" value="9"/>
        <property name="loot" type="class"><properties><property name="odds" type="float" value="0.5"/></properties></property>
        <property name="keys" type="list"><item type="int" value="1"/></property></properties></object></objectgroup>"##;
    let json = r##"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "objectgroup", "name": "things", "properties": [{"name": "stance", "value": "Block"}, {"name": "height", "type": "int", "value": 12}],
        "objects": [{"id": 4, "name": "door", "type": "warp", "x": 1.5, "y": 2, "polygon": [{"x": 0, "y": 0}, {"x": 8, "y": -4.5}, {"x": 3, "y": 3}],
        "properties": [{"name": "text", "type": "string", "value": "a & b\nc"}, {"name": "count", "type": "int", "value": -3},
        {"name": "open", "type": "bool", "value": true}, {"name": "tint", "type": "color", "value": "#80102030"}, {"name": "to", "type": "object", "value": 9},
        {"name": "loot", "type": "class", "value": {"odds": 0.5}}, {"name": "keys", "type": "list", "value": [{"type": "int", "value": 1}]}]}]}]}"##;
    let (xml, json) = (load(files(), map("orthogonal", 8, 1, xml)), import(files(), "map.json", json).unwrap().scene);
    assert_eq!(xml.level().layers, json.level().layers);
    let (layer, door) = (xml.level().layer("Things").unwrap(), xml.level().object("door").unwrap());
    assert_eq!((layer.posture.stance, layer.posture.height), (Some(StanceKind::Block), Some(12.0)));
    assert_eq!((door.id, door.class.as_str(), door.position), (4, "warp", vec2(1.5, 2.0)));
    assert_eq!(door.shape, Shape::Polygon(vec![Vec2::ZERO, vec2(8.0, -4.5), vec2(3.0, 3.0)]));
    assert_eq!(door.properties["text"].as_str(), Some("a & b\nc"));
    assert_eq!(door.properties["tint"].as_color(), Some(Color::rgba(0x10, 0x20, 0x30, 0x80)));
    assert_eq!(door.properties["keys"], Value::List(vec![Value::Int(1)]));
}

#[test]
fn a_file_as_people_save_it_loads_like_a_clean_one() {
    let text = map(
        "orthogonal",
        32,
        1,
        &format!("{}{}", SHEET.replace("sheet.png", "my art\\café.png"), layer(1, (0, 0), 2, "future=\"1\"")),
    );
    let text =
        format!("\u{feff}<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{text}").replace('\n', "\r\n");
    let scene = import(Memory::default().with("my art/café.png", png(&unique(96, 64))), "MAP.TMX", text).unwrap().scene;
    assert_shows(scene, &sheet_tile(1), (0, 0));
}
