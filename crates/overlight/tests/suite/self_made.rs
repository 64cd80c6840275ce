//! Scene files that make their own images, tiles, meshes, voxels and strokes.

use overlight::{
    Memory, SceneFile,
    glam::Affine2,
    level::{Object, Shape, Value},
    mesh::{Animation, Bone, Interpolation, MeshVertex, Pose, Property, Rig, Track},
    prelude::*,
};

use crate::{harness::*, scene_files::import};

/// A release wrote it, so it must go on loading as it is.
pub const SAMPLE: &str = include_str!("stored/self_made.scene.ron");

fn lettered(rows: [&str; 4], key: &[(u8, u32)]) -> Image {
    Image::from_fn(rows[0].len() as u32, 4, |x, y| {
        let letter = rows[y as usize].as_bytes()[x as usize];
        key.iter().find(|known| known.0 == letter).map_or(Color::CLEAR, |known| Color::hex(known.1))
    })
}

fn level_of(grass: ImageId, stone: ImageId) -> Level {
    let mut level = Level::new(Grid::orthogonal(32, 32));
    let sized = |image| TileKind { size: Some(Vec2::splat(32.0)), ..TileKind::new(image) };
    let collision = vec![Object::rectangle(Rect::new(0.0, 0.0, 4.0, 4.0))];
    let wall = level.add_tile(TileKind { gid: 7, collision, ..sized(stone).stance(StanceKind::Block) });
    let (grass, mut floor, mut walls) = (level.add_tile(sized(grass)), TileMap::default(), TileMap::default());
    floor.fill((0, 0), (8, 8), grass);
    floor.set((7, 7), Tile::EMPTY);
    floor.fill((1, 6), (2, 1), grass.flipped_x().transposed());
    [(0, 0), (1, 0), (2, 0), (0, 1)].into_iter().for_each(|cell| walls.set(cell, wall));
    let crate_ = Object::new(Shape::Tile { tile: wall, anchor: Vec2::Y }, vec2(200.0, 200.0), Vec2::splat(12.0));
    level.add_layer(Layer::of_tiles("floor", floor));
    level.add_layer(Layer { tint: Color::hex(0xffe0c0), ..Layer::of_tiles("walls", walls) });
    level.add_layer(Layer::of_objects("things", vec![crate_]));
    level
}

fn mill(stone: ImageId) -> overlight::Result<Mesh> {
    let corner = |x, y| MeshVertex::new(vec3(x, y, 1.0), Vec3::ZERO);
    let on_sail = MeshVertex { joints: [1, 0, 0, 0], ..corner(-20.0, 30.0) };
    let flag = vec![MeshVertex { color: Color::hex(0xff0000), ..corner(-20.0, 12.0) }, corner(0.0, 12.0), on_sail];
    let sail = Mesh::cuboid(vec3(36.0, 2.0, 4.0)).moved(0.0, 9.0, 26.0).on_joint(1);
    let mut rig = Rig::of(vec![
        Bone { name: "tower".into(), parent: None, rest: Pose::at(0.0, 0.0, 0.0) },
        Bone { name: "sail".into(), parent: Some(0), rest: Pose::at(0.0, 9.0, 28.0) },
    ]);
    let (times, values) = ([0.0, 1.0].into(), vec![Vec4::W, vec4(0.0, 1.0, 0.0, 1.0).normalize()]);
    let track = Track { bone: 1, property: Property::Rotation, times, values, interpolation: Interpolation::Linear };
    rig.animations.push(Animation { name: "turn".into(), seconds: 1.0, tracks: vec![track] });
    let pieces = [
        Mesh::cone(10.0, 6.0, 30.0).coat(Color::hex(0xd0b080)),
        sail.coat(Coat { filter: Filter::Nearest, ..stone.into() }),
        Mesh::new(flag, vec![0, 1, 2])?,
    ];
    Ok(Mesh::join(pieces).rigged(rig)?)
}

fn hut() -> overlight::Result<Voxels> {
    let mut hut = Voxels::new();
    let wood = hut.add_kind(VoxelKind::new(Color::hex(0xa06030)).color(Side::Top, Color::hex(0xe0a060)))?;
    let lamp = hut.add_kind(VoxelKind::new(Color::hex(0xffff80)).glow(1.0))?;
    hut.fill((0, 0, 0), (6, 5, 4), wood);
    hut.blast(vec3(3.0, 5.0, 1.0), 2.0);
    hut.fill((1, 2, 4), (4, 3, 5), wood);
    [(1, 1, 4), (3, 1, 4), (2, 1, 5)].into_iter().for_each(|cell| hut.set(cell, lamp));
    hut.relief.convex = 0.5;
    Ok(hut)
}

#[repr(C)]
#[derive(Clone, Copy, overlight::bytemuck::Pod, overlight::bytemuck::Zeroable)]
#[bytemuck(crate = "overlight::bytemuck")]
struct Tinted(Vec2, Color);

impl Vertex for Tinted {
    const FORMAT: VertexFormat = VertexFormat::new().position().color();
}

/// What the sample keeps on its canvas, for one frame.
fn draw(scene: &mut Scene, [map, word]: [ImageId; 2]) -> overlight::Result<()> {
    let (hero, mill) = (scene.sprite_named("hero")?, scene.model_named("mill")?);
    let (at, red, sized) = (scene[hero].position, Color::hex(0xff0000), |x, y| Rect::new(0.0, 0.0, x, y));
    scene.ring(hero, Color::hex(0x00ff00));
    scene.outline(mill, Color::hex(0xff00ff));
    scene.overhead_at(at + Vec3::Z * 26.0).text("Ann", Vec2::ZERO, TextStyle::new(10.0).anchor(0.5, 1.0), Color::WHITE);
    let curve = Path::from(Vec2::ZERO).quadratic_to((30.0, 30.0), (60.0, 0.0));
    scene.on_ground().moved((120.0, 160.0)).stroke(&curve, 2.0, Color::hex(0xffff00));
    scene.on_map(map)?.at(at).circle(Vec2::ZERO, 3.0, red);
    scene.on_map(map)?.at(vec3(200.0, 200.0, 0.0)).circle(Vec2::ZERO, 2.0, Color::WHITE);
    let (mut pen, bar) = (scene.on_screen(), Paint::linear((Vec2::ZERO, red), (Vec2::X * 60.0, Color::hex(0x0000ff))));
    pen.rect(Rect::new(204.0, 4.0, 48.0, 48.0), map);
    pen.moved((8.0, 234.0)).rounded_rect(sized(60.0, 14.0), 5.0, bar.border(1.0, Color::WHITE));
    pen.selection(Rect::new(74.0, 234.0, 40.0, 14.0), Selection::CLASSIC);
    let button = PushButton::new(sized(56.0, 24.0), 12.0);
    pen.moved((120.0, 228.0)).button(&button, "Go", Glass { frost: 1.0, ..Glass::CLEAR });
    pen.moved((180.0, 222.0)).glass_shape(sized(60.0, 28.0), word, Glass::CLEAR);
    let corners = [(Vec2::ZERO, Color::hex(0x00ffff)), (Vec2::X * 20.0, Color::WHITE), (Vec2::Y * 20.0, Color::WHITE)];
    let mut turned = pen.transformed(Affine2::from_angle_translation(0.3, vec2(8.0, 200.0)));
    let corners = corners.map(|(at, color)| Tinted(at, color));
    Ok(turned.clipped(sized(14.0, 20.0)).vertices(Primitive::Triangles, &corners, Color::WHITE)?)
}

/// The same as the sample says, with the images that [`draw`] needs.
fn from_code() -> overlight::Result<(Scene, [ImageId; 2])> {
    let mut scene = Scene::new();
    let key =
        [(b'g', 0x3a7d44), (b'G', 0x4f9d55), (b's', 0x777f88), (b'S', 0x99a1aa), (b'y', 0xffd0a0), (b'b', 0x3060ff)];
    let ground = scene.add(lettered(["ggGgssss", "gGggsSSs", "gggGsSSs", "Ggggssss"], &key));
    let steps = scene.add(lettered([".y..y.", "bbbbbb", ".b..b.", "b.b.b."], &key));
    let (ground, steps) = (scene.split(ground, 4, 4)?, scene.split(steps, 3, 4)?);
    let (spot, word) = (plain(&mut scene, 6, 6, Color::WHITE), scene.image_of_text("Hi", 26.0, 60, 28));
    scene.set_level(level_of(ground[0], ground[1]));
    (scene.background, scene.camera.position) = (Color::hex(0x101820), vec3(128.0, 128.0, 0.0));

    let hero = scene.add(Sprite::upright(steps[0]).at(120.0, 130.0).scale(6.0));
    let walk = scene.add(Clip::timed([(steps[0], 0.05), (steps[1], 0.3)]));
    scene.play(hero, walk);
    let mut close = Camera { zoom: 1.5, ..Camera::default() };
    close.follow(hero).offset.y = -8.0;
    let monitor = scene.add(LiveImage::new(40, 40).camera(close));
    scene.add(Sprite::upright(monitor).at(228.0, 100.0));

    let (mill, hut, ball) = (scene.add(mill(ground[1])?), scene.add(hut()?), scene.add(Mesh::sphere(3.0)));
    let mill = scene.add(Model::new(mill).at(50.0, 150.0));
    scene.animate(mill, Play { from_seconds: 0.2, ..Play::new("turn").speed(0.5) })?;
    scene.add(Model { scale: Vec3::splat(5.0), ..Model::new(hut).at(150.0, 40.0) });
    scene.scatter(Rect::new(100.0, 190.0, 50.0, 30.0), 12.0, |position, _| {
        let bush = Model { position, ..Model::new(ball).tint(Color::hex(0x204020)) };
        ((position.x - 100.0) / 50.0 + (position.y - 190.0) / 30.0 < 1.0).then_some(bush)
    })?;
    let (lifetime, velocity, size) = ([0.4; 2], [0.0, 0.0, 4.0], vec![(0.0, 0.3)]);
    let spark = scene.add(Swarm { rate: 40.0, lifetime, velocity, size, image: Some(spot), ..Swarm::default() });
    scene.add(Emitter::new(spark).at(170.0, 150.0).seed(1).scenery().warm());
    scene.set_name(hero, "hero");
    scene.set_name(mill, "mill");
    let images = [scene.add(LiveImage::local_map(48, 48)), scene.add(word)];
    Ok((scene, images))
}

/// A little later, and with the hero moved after the frame's start, as a game does it.
fn played(mut scene: Scene) -> Scene {
    (0..2).for_each(|_| scene.advance(0.1));
    let hero = scene.sprite_named("hero").unwrap();
    scene[hero].position.x += 16.0;
    scene
}

#[test]
fn it_gives_the_picture_that_the_same_calls_give_and_so_does_what_is_saved_of_it() {
    let (scene, images) = from_code().unwrap();
    let mut scene = played(scene);
    draw(&mut scene, images).unwrap();
    let saved = SceneFile::read(&Memory::default().with("a.ron", SAMPLE.as_bytes()), "a.ron").unwrap().to_ron();
    assert!(saved.contains("\n            ###.\n"), "{saved}");
    let expected = Studio::open().shoot(&scene);
    for text in [SAMPLE, &saved, &SAMPLE.replace('\n', "\r\n")] {
        let picture = Studio::open().shoot(&played(import(text).unwrap()));
        keep(&picture, "picture");
        assert_same(&picture, &expected, 0);
    }
}

#[test]
fn a_game_finds_what_it_names_and_what_does_not_show() {
    // Its `swarms` do not make it an effect.
    let files = Memory::default().with("a.ron", SAMPLE.as_bytes());
    assert_eq!(overlight::FileKind::of(&files, "a.ron".as_ref()).unwrap(), overlight::FileKind::Scene);
    let (imported, dressing) = SceneFile::read(&files, "a.ron").unwrap().build(&files, "a.ron").unwrap();
    let (mut scene, wall) = (imported.scene, dressing.tile('#').unwrap());
    let (hero, level) = (scene.sprite_named("hero").unwrap(), scene.level());
    assert_eq!(level.properties["music"], Value::Text("meadow.ogg".into()));
    assert_eq!(level.object("gate").map(|gate| gate.position), Some(vec2(40.0, 80.0)));
    assert_eq!(level.layer("walls").unwrap().tiles().unwrap().get((0, 1)), wall);
    assert!(scene.is_blocked(vec3(16.0, 48.0, 0.0)) && !scene.is_blocked(vec3(48.0, 48.0, 0.0)));
    assert!(!scene.quality.bloom && scene.camera.cutaways[0].radii == Some([9.0, 12.0]));
    assert_eq!(scene.clip(dressing.clip("walk").unwrap()).unwrap().seconds(), 0.35);
    assert_eq!(scene[dressing.voxels("hut").unwrap()].count(), hut().unwrap().count());
    scene.advance(0.1);
    assert_eq!((scene[hero].image, &*scene.events()[0].name), (dressing.image("hero#1").unwrap(), "step"));
    assert!(scene.point_of(hero, "head").is_some());
    assert!(dressing.mesh("mil").unwrap_err().to_string().contains("did you mean `mill`?"));
}

#[test]
fn it_changes_the_tiles_of_a_level_and_starts_from_a_saved_fog() {
    let text = r#"(level: "map.tmx", tiles: {'a': (like: ("sheet", 4), flip_y: true)},
        layers: {"tiles": (fills: [((1, 1), (1, 1), '.')], rows: "..a")})"#;
    let art = unique(96, 64);
    assert_pixels(&shoot(&import(text).unwrap()), 0, |x, y| match within(x, y, [64, 0, 32, 32]) {
        true => art.get(x - 32, 63 - y),
        false => Color::CLEAR,
    });

    let mut earlier = Scene::new();
    earlier.explore(Team(0), Rect::new(0.0, 0.0, 50.0, 50.0)).unwrap();
    let text = r#"(fog: (enabled: true, explored_file: "a.fog", explored_around: [(0, (200, 0, 0), 20)]))"#;
    let files = Memory::default().with("a.fog", earlier.save_explored()).with("a.ron", text.as_bytes());
    let scene = overlight::import(&files, "a.ron").unwrap().scene;
    assert_eq!([25.0, 100.0, 200.0].map(|x| scene.is_explored(vec3(x, 10.0, 0.0))), [true, false, true]);
}

#[test]
fn mistakes_are_named_and_what_is_too_large_is_refused() {
    for (text, expected) in [
        (r#"(new_layers: [("a", (rows: "... .x."))])"#, "at new_layers.a: in row 2, `x` stands for nothing"),
        (r#"(new_layers: [("a", (rows: "... . ."))])"#, "row 2 is not as long as the first"),
        (r#"(new_layers: [("a", (rows: ".", objects: [()]))])"#, "either tiles, or objects, or an image"),
        (r#"(level: "map.tmx", tiles: {'a': (like: ("shet", 0))})"#, "did you mean `sheet`?"),
        (r#"(sprites: [(image: "sheet.png#1")])"#, "go from 0 to 0"),
        ("(grid: (cell_size: (0, 16)))", "at grid: its cells have no area"),
        ("(grid: (shape: Orthogonal(skew: (16, 16))))", "at grid: its cells have no area"),
        (
            r#"(meadows: [(models: [(shape: Sphere(1), animation: "nod")], points: [(0, 0), (80, 0), (0, 80)])])"#,
            "`nod`",
        ),
        (r#"(clips: {"a": ()})"#, "at clips.a: it needs `frames`"),
        (r#"(meshes: {"a": (pieces: [(shape: Sphere(1), bone: "b")])})"#, "at meshes.a: there is no bone named `b`"),
        (r#"(meshes: {"a": (pieces: [(vertices: [()])])})"#, "at meshes.a"),
        (r#"(effects: {"a": (swarms: [(script: "b.wgsl")])})"#, "at effects.a: at swarms[0].script"),
        (r#"(canvas: [(), (draw: Ring)])"#, "at canvas[1]: it needs an `on`"),
        (r#"(canvas: [(into: "sheet.png")])"#, "live"),
        (r#"(canvas: [(draw: Text((font: "sheet.png")))])"#, "font"),
        (r#"(live_images: {"a": (size: (20000, 20000))})"#, "more than 134217728 texels"),
        (r#"(new_layers: [("a", (fills: [((0, 0), (1, 60000000), '.')]))])"#, "more than 67108864 cells"),
        (r#"(voxels: {"a": (fills: [Sphere((0, 0, 0), 1e30, '.')])})"#, "more than 268435456 voxels"),
        (r#"(voxels: {"a": (fills: [Box((0, 0, 0), (9000, 9000, 1), '.')])})"#, "more than 16384 chunks"),
        (
            &format!(r#"(meshes: {{"a": (pieces: [{}])}})"#, "(shape: Sphere(1)),".repeat(40_000)),
            "it makes more than 4000000 vertices",
        ),
    ] {
        let message = import(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
