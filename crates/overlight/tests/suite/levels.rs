use overlight::{
    SceneError,
    level::{GridShape, Object, Shape, Stagger},
    prelude::*,
};

use crate::harness::*;

const MARK: Color = Color::MAGENTA;

fn add_layer(scene: &mut Scene, name: &str, cells: &[((i32, i32), ImageId)]) -> usize {
    let mut tiles = TileMap::default();
    cells.iter().for_each(|&(cell, image)| tiles.set(cell, scene.level_mut().add_tile(image)));
    scene.level_mut().add_layer(Layer::of_tiles(name, tiles))
}

fn with_floor() -> Scene {
    let (mut scene, mut floor) = (stage(), TileMap::default());
    let image = scene.add(unique(16, 16));
    floor.fill((0, 0), (16, 16), scene.level_mut().add_tile(image));
    scene.level_mut().add_layer(Layer::of_tiles("floor", floor));
    scene
}

fn add_collision(scene: &mut Scene, areas: &[Rect]) {
    scene
        .level_mut()
        .add_layer(Layer::of_objects("Collisions", areas.iter().copied().map(Object::rectangle).collect()));
}

/// How many pixels of a 12x20 hero with his feet there show as himself, and as his silhouette.
fn hero_at(scene: &Scene, x: f32, y: f32) -> (usize, usize) {
    let mut scene = scene.clone();
    let hero = plain(&mut scene, 12, 20, Color::RED);
    scene.add(Sprite::upright(hero).at(x, y).silhouette(MARK));
    let picture = shoot(&scene);
    (count(&picture, Color::RED), count(&picture, MARK))
}

/// Promise 1, on a level whose editor's order is at odds with its depth.
#[test]
fn an_actor_changes_only_the_pixels_that_it_covers() {
    let mut scene = with_floor();
    let (near, far, flat) = (Color::BLUE.faded(0.8), Color::GREEN, Color::YELLOW.faded(0.5));
    let [near_tree, far_tree, flowers] = [(32, 64, near), (32, 48, far), (16, 16, flat)]
        .map(|(width, height, color)| plain(&mut scene, width, height, color));
    add_layer(&mut scene, "near", &[((6, 9), near_tree)]);
    add_layer(&mut scene, "far", &[((7, 7), far_tree)]);
    add_layer(&mut scene, "flowers", &[((7, 7), flowers)]);
    let editor = shoot(&scene);
    let layers = [([96, 96, 32, 64], near), ([112, 80, 32, 48], far), ([112, 112, 16, 16], flat)];
    let floor = unique(16, 16);
    assert_pixels(&editor, 2, |x, y| {
        layers
            .iter()
            .filter(|layer| within(x, y, layer.0))
            .fold(floor.get(x % 16, y % 16), |under, layer| over(layer.1, under))
    });

    let ring = masked(20, 30, Color::RED, |x, y| !within(x, y, [5, 5, 10, 20]));
    let image = scene.add(ring.clone());
    let hero = scene.add(Sprite::upright(image));
    for (x, y, silhouette) in
        [100, 116, 130, 170].into_iter().flat_map(|y| [(120, y, None), (130, y, Some(MARK.into()))])
    {
        (scene[hero].position, scene[hero].silhouette) = (uvec2(x, y).as_vec2().extend(0.0), silhouette);
        let is_hero = |column: u32, row: u32| ring.get((column + 10).wrapping_sub(x), (row + 30).wrapping_sub(y)).a > 0;
        assert_pixels(&shoot(&scene), 0, |x, y| (!is_hero(x, y)).then(|| editor.get(x, y)));
    }
}

#[test]
fn a_tile_stands_if_its_visible_texels_rise_above_its_cell() {
    let mut scene = with_floor();
    let [tree, rug, fern] =
        [0, 48, 44].map(|top| scene.add(masked(16, 64, Color::BLUE, |x, y| y >= top && (2..14).contains(&x))));
    add_layer(&mut scene, "things", &[((2, 6), tree), ((4, 6), rug), ((6, 6), fern)]);
    assert_eq!([40.0, 72.0, 104.0].map(|x| hero_at(&scene, x, 102.0)), [(0, 240), (240, 0), (120, 0)]);
    assert_eq!(hero_at(&scene, 40.0, 106.0), (240, 0));
}

#[test]
fn a_mosaic_stands_on_its_collision_shape_and_its_twin_does_too() {
    let mut scene = with_floor();
    let tree = scene.add(masked(16, 48, Color::BLUE, |x, y| x > 0 && y > 0));
    let [top, middle, trunk] = scene.split(tree, 16, 16).unwrap()[..] else { panic!("three tiles") };
    let [top, middle, trunk] = [top, middle, trunk].map(|image| scene.level_mut().add_tile(image));
    let (mut lower, mut upper) = (TileMap::default(), TileMap::default());
    for x in [2, 6] {
        upper.set((x, 4), top);
        lower.set((x, 5), middle);
        lower.set((x, 6), trunk);
    }
    scene.level_mut().add_layer(Layer::of_tiles("trees", lower));
    scene.level_mut().add_layer(Layer::of_tiles("Above Player", upper));
    add_collision(&mut scene, &[Rect::new(32.0, 96.0, 16.0, 16.0)]);
    for x in [40.0, 104.0] {
        assert_eq!([90.0, 114.0].map(|y| hero_at(&scene, x, y)), [(0, 240), (240, 0)]);
    }
}

#[test]
fn a_fence_that_runs_down_the_picture_is_not_one_tall_pole() {
    let (mut scene, mut fence) = (with_floor(), TileMap::default());
    let post = scene.add(masked(16, 16, Color::BLUE, |x, _| (6..10).contains(&x)));
    fence.fill((4, 2), (1, 8), scene.level_mut().add_tile(post));
    scene.level_mut().add_layer(Layer::of_tiles("fence", fence));
    add_collision(&mut scene, &[Rect::new(64.0, 32.0, 16.0, 128.0)]);
    // Only the post beside his feet is in front of him, and it covers two of his columns for four rows.
    assert_eq!(hero_at(&scene, 66.0, 84.0), (232, 8));
}

#[test]
fn sight_that_reaches_into_a_thick_wall_finds_the_wall_and_not_the_floor_under_it() {
    let (mut scene, mut rock) = (with_floor(), TileMap::default());
    let (image, solid) = (plain(&mut scene, 16, 16, Color::BLUE), Rect::new(0.0, 64.0, 256.0, 192.0));
    rock.fill((0, 4), (16, 12), scene.level_mut().add_tile(image));
    scene.level_mut().add_layer(Layer::of_tiles("rock", rock));
    add_collision(&mut scene, &[solid]);
    scene.add(Blocker::rect(Rect { max: vec2(256.0, 900.0), ..solid }));
    scene.add(Eye::new(200.0).at(128.0, 20.0));
    (scene.fog.wall_depth, scene.fog.fade_seconds) = (Some(12.0), 0.0);
    // They are high on its face, which is out of sight.
    let stain = Decal::new(plain(&mut scene, 16, 16, Color::RED));
    scene.add(stain.on_surface(vec3(128.0, 256.0, 188.0), Vec3::Y));
    scene.add(stain.on_surface(vec3(164.0, 256.0, 188.0), Vec3::Y).scenery());
    assert_pixels(&shoot(&scene), 0, |x, y| match (x, y) {
        (100..156, 64..72) => Some(Color::BLUE),
        (156..172, 64..72) => Some(Color::RED),
        (_, 84..) => Some(Color::BLACK),
        _ => None,
    });
}

#[test]
fn a_pillar_of_collision_cells_is_seen_whole_however_large_the_level() {
    let (mut scene, mut solid) = (with_floor(), TileMap::default());
    let image = plain(&mut scene, 16, 16, Color::BLUE);
    let tile = scene.level_mut().add_tile(image);
    solid.fill((4, 4), (3, 3), tile);
    solid.fill((4, 9), (30, 3), tile);
    scene.level_mut().add_layer(Layer::of_tiles("collision", solid));
    scene.blockers_from_layer("collision", None).unwrap().into_iter().for_each(|blocker| _ = scene.add(blocker));
    scene.add(Eye::new(200.0).at(88.0, 128.0));
    assert_eq!([60.0, 68.0, 156.0, 180.0].map(|y| scene.is_visible(vec3(88.0, y, 0.0))), [false, true, true, false]);
}

#[test]
fn the_wall_over_a_doorway_is_lit_as_the_rest_and_hides_nobody_in_it() {
    let house = |solid: &[Rect]| {
        let (mut scene, mut walls) = (with_floor(), TileMap::default());
        let brick = plain(&mut scene, 16, 16, Color::WHITE);
        walls.fill((4, 4), (6, 4), scene.level_mut().add_tile(brick));
        scene.level_mut().add_layer(Layer::of_tiles("house", walls));
        add_collision(&mut scene, solid);
        scene
    };
    let lit = |mut scene: Scene| {
        scene.add(Light::point(200.0).at(100.0, 150.0));
        shoot(&scene)
    };
    let closed = lit(house(&[Rect::new(64.0, 64.0, 96.0, 64.0)]));
    for (width, height) in [(16.0, 16.0), (48.0, 32.0)] {
        let sides = [(64.0, 16.0), (80.0 + width, 80.0 - width)].map(|(x, width)| Rect::new(x, 64.0, width, 64.0));
        let open = house(&[sides[0], sides[1], Rect::new(64.0, 64.0, 96.0, 64.0 - height)]);
        let doorway = Rect::new(80.0, 128.0 - height, width, height);
        assert_eq!(hero_at(&open, 88.0, doorway.min.y + 4.0), (240, 0));
        assert_pixels(&lit(open), 1, |x, y| (!doorway.contains(middle_of(x, y))).then(|| closed.get(x, y)));
    }
}

#[test]
fn layer_names_are_read_as_whole_words() {
    for (name, expected) in [
        ("Roofs", (0, 0)),
        ("overPlayer", (0, 0)),
        ("Ground cover", (240, 0)),
        ("Fringe", (240, 0)),
        ("collision", (240, 0)),
    ] {
        let mut scene = with_floor();
        let image = plain(&mut scene, 16, 16, Color::BLUE);
        let layer = add_layer(&mut scene, name, &[((2, 2), image), ((2, 3), image)]);
        assert_eq!(hero_at(&scene, 40.0, 60.0), expected, "{name}");
        scene.level_mut().layers[layer].posture.stance = Some(StanceKind::Overhead);
        assert_eq!(hero_at(&scene, 40.0, 60.0), if name == "collision" { (240, 0) } else { (0, 240) }, "{name}");
    }
}

#[test]
fn a_ground_layer_with_a_height_is_a_bridge() {
    let mut scene = with_floor();
    let (plank, mut deck) = (plain(&mut scene, 16, 16, Color::BLUE), TileMap::default());
    deck.fill((0, 4), (16, 3), scene.level_mut().add_tile(plank));
    scene.level_mut().add_layer(Layer::of_tiles("bridge", deck).stance(StanceKind::Ground).height(32.0));
    assert_eq!(hero_at(&scene, 100.0, 100.0), (0, 240));
    let rider = plain(&mut scene, 12, 20, Color::GREEN);
    scene.add(Sprite::upright(rider).anchor(0.5, 0.8).at(50.0, 132.0).raised(32.0));
    assert_eq!(count(&shoot(&scene), Color::GREEN), 240);
}

#[test]
fn parallax_layers_scroll_by_their_factor() {
    let mut scene = stage();
    let marker = plain(&mut scene, 16, 16, Color::RED);
    let layer = add_layer(&mut scene, "far", &[((0, 0), marker)]);
    scene.level_mut().layers[layer].parallax = vec2(0.25, 0.0);
    for (camera, corner) in [(Vec2::ZERO, vec2(128.0, 128.0)), (vec2(400.0, 900.0), vec2(28.0, 128.0))] {
        scene.camera.position = camera.extend(0.0);
        assert_eq!(bounds_of(&shoot(&scene), |color| color == Color::RED).min, corner);
    }
}

#[test]
fn walkers_stop_and_slide_at_shapes_lines_and_tiles() {
    let mut scene = with_floor();
    let image = plain(&mut scene, 16, 16, Color::RED);
    add_layer(&mut scene, "collision", &[((2, 10), image)]);
    add_collision(&mut scene, &[Rect::new(100.0, 0.0, 50.0, 100.0)]);
    let line = Object::new(Shape::Polyline(vec![Vec2::ZERO, vec2(0.0, 50.0)]), vec2(100.0, 200.0), Vec2::ZERO);
    scene.level_mut().add_layer(Layer::of_objects("fences", vec![Object { class: "Collision".into(), ..line }]));
    let walk = |from: (f32, f32), step: (f32, f32)| {
        scene.walk(Vec2::from(from).extend(0.0), Vec2::from(step).extend(0.0), 4.0).truncate().round()
    };
    assert_eq!(walk((50.0, 50.0), (500.0, 0.0)), vec2(95.0, 50.0));
    assert_eq!(walk((95.0, 20.0), (30.0, 30.0)), vec2(96.0, 50.0));
    assert_eq!(walk((50.0, 220.0), (500.0, 0.0)), vec2(94.0, 220.0));
    assert_eq!(walk((40.0, 120.0), (0.0, 100.0)), vec2(40.0, 155.0));
    assert_eq!(walk((120.0, 50.0), (0.0, 10.0)), vec2(120.0, 60.0));
    assert!(scene.has_ground(vec3(5.0, 5.0, 0.0)) && !scene.has_ground(vec3(-5.0, 5.0, 0.0)));
}

#[test]
fn a_point_near_a_cells_middle_is_in_that_cell() {
    let staggers =
        [(false, false), (false, true), (true, false), (true, true)].map(|(columns, even)| Stagger { columns, even });
    let interlocking = staggers
        .into_iter()
        .flat_map(|stagger| [GridShape::Staggered(stagger), GridShape::Hexagonal { stagger, side: 12 }]);
    let oblique = GridShape::Orthogonal { order: Default::default(), skew: vec2(8.0, -4.0) };
    for shape in interlocking.chain([GridShape::Isometric, oblique, Grid::default().shape]) {
        let grid = Grid { cell_size: uvec2(40, 28), shape };
        for cell in (0..49).map(|i| ivec2(i % 7 - 3, i / 7 - 3)) {
            for offset in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
                assert_eq!(grid.cell_at(grid.cell_center(cell) + offset * 11.0), cell, "{shape:?}");
            }
        }
    }
}

#[test]
fn a_wrong_layer_is_named() {
    let mut scene = with_floor();
    assert_eq!(scene.set_tile(7, (0, 0), Tile::EMPTY), Err(SceneError::NotATileLayer(7)));
    assert_eq!(
        scene.level().layer_index("roof").unwrap_err().to_string(),
        "the level has no layer named `roof`; its layers are: floor"
    );
}
