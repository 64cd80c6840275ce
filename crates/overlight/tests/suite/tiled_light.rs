//! Light that is set up in Tiled.

use overlight::{Lighting, prelude::*};

use crate::{
    harness::*,
    tiled::{SHEET, files, import, layer, map, png},
};

fn properties(pairs: &[(&str, &str)]) -> String {
    let list: String =
        pairs.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#)).collect();
    format!("<properties>{list}</properties>")
}

fn load(body: &str) -> Scene {
    import(files(), "map.tmx", map("orthogonal", 32, 4, body)).unwrap().scene
}

#[test]
fn classes_make_lights_and_blockers() {
    let lamp =
        properties(&[("radius", "90"), ("color", "#ffff8000"), ("height", "40"), ("angle", "90"), ("flicker", "0.5")]);
    let arch = properties(&[("base", "20"), ("height", "10"), ("sight", "false")]);
    let scene = load(&format!(
        r#"<objectgroup name="things" offsetx="5">
            <object id="1" class="light" x="10" y="20"><point/></object>
            <object id="2" type="Light" x="30" y="40">{lamp}<point/></object>
            <object id="3" class="blocker" x="50" y="60" width="20" height="10">{arch}</object>
            <object id="4" class="blocker" x="0" y="0"><polyline points="0,0 9,9"/></object>
        </objectgroup>"#
    ));
    let lights: Vec<_> = scene.lights().map(|(_, light)| *light).collect();
    let spot = Light::spot(90.0, 90_f32.to_radians(), 0.0).at(35.0, 40.0).height(40.0).color(Color::hex(0xff8000));
    assert_eq!(lights, [Light::point(128.0).at(15.0, 20.0), Light { flicker: 0.5, ..spot }]);
    let blockers: Vec<_> = scene.blockers().map(|(_, it)| (it.closed, it.position, it.height, it.sight)).collect();
    assert_eq!(
        blockers,
        [(true, vec3(5.0, 0.0, 20.0), 10.0, false), (false, vec3(5.0, 0.0, 0.0), f32::INFINITY, true)]
    );
    assert_eq!(scene.ambient(), Lighting::DUSK);
}

#[test]
fn the_map_sets_the_ambient_light_and_the_sun() {
    assert_eq!(load("").ambient(), Color::WHITE);
    let scene = load(&properties(&[("ambient", "#102030"), ("sun", "true")]));
    assert_eq!((scene.ambient(), scene.lighting.sun), (Color::hex(0x102030), Some(Sun::default())));
    let [noon, evening] = ["12", "17"].map(|hour| load(&properties(&[("sun", hour)])).lighting.sun.unwrap());
    assert!(noon.elevation > evening.elevation);
}

#[test]
fn a_bad_setting_names_its_object_and_property() {
    let lamp = format!(
        r#"<objectgroup><object id="7" name="lamp" class="light">{}</object></objectgroup>"#,
        properties(&[("radius", "wide")])
    );
    let error = import(files(), "map.tmx", map("orthogonal", 32, 4, &lamp)).err().unwrap().to_string();
    assert!(["map.tmx", "lamp", "radius", "wide"].iter().all(|word| error.contains(word)), "{error}");
}

#[test]
fn blockers_come_from_chosen_tiles_and_from_collision_shapes() {
    let sheet = SHEET.replace(
        "</tileset>",
        r#"<tile id="2"><objectgroup><object x="4" y="8" width="10" height="12"/></objectgroup></tile></tileset>"#,
    );
    let collision = r#"<layer name="collision" width="4" height="4"><data encoding="csv">1,1,2,0,0,0,0,0,0,0,0,0,0,0,0,0</data></layer>"#;
    let scene = load(&format!("{sheet}{}{collision}", layer(4, (1, 2), 3, "")));
    let bounds = |name: &str, gids: Option<&[u32]>| -> Vec<_> {
        let outlines = scene.blockers_from_layer(name, gids).unwrap().into_iter().flat_map(|blocker| blocker.outlines);
        outlines.map(|outline| (outline.len(), Rect::around(outline))).collect()
    };
    assert_eq!(bounds("collision", None), [(4, Rect::new(0.0, 0.0, 96.0, 32.0))]);
    assert_eq!(bounds("collision", Some(&[1])), [(4, Rect::new(0.0, 0.0, 64.0, 32.0))]);
    assert_eq!(bounds("tiles", None), [(4, Rect::new(36.0, 72.0, 10.0, 12.0))]);
}

#[test]
fn a_map_named_like_its_image_is_found() {
    let leaning = png(&Image::filled(96, 64, Color::rgb(218, 128, 218)));
    for name in ["sheet_n.png", "sheet_normal.png"] {
        let text = map("orthogonal", 32, 4, &format!("{SHEET}{}", layer(4, (0, 0), 5, "")));
        let mut scene = import(files().with(name, leaning.clone()), "map.tmx", text).unwrap().scene;
        scene.camera.show_from(Vec2::ZERO, UVec2::splat(SIZE));
        scene.debug = Some(overlight::DebugView::Normals);
        assert_close(shoot(&scene).get(16, 16), Color::rgb(218, 128, 218), 1);
    }
}

#[test]
fn a_property_names_a_normal_map() {
    let leaning = Color::rgb(128, 218, 218);
    let text = r#"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 32, "tileheight": 32,
        "tilesets": [{"firstgid": 1, "tilewidth": 32, "tileheight": 32, "image": "sheet.png"}],
        "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [2.0],
            "properties": [{"name": "normal_map", "type": "file", "value": "maps/bumps.png"}]}]}"#;
    let files = files().with("maps/bumps.png", png(&Image::filled(96, 64, leaning)));
    let mut scene = import(files, "map.tmj", text).unwrap().scene;
    scene.camera.show_from(Vec2::ZERO, UVec2::splat(SIZE));
    scene.debug = Some(overlight::DebugView::Normals);
    // Green is up in the file, and the world's y is down.
    assert_close(shoot(&scene).get(16, 16), Color::rgb(128, 37, 218), 1);
}
