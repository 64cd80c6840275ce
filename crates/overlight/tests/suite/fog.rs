//! The fog of war in the picture.

use overlight::{DebugView, Fog, fog::Drift, prelude::*};

use crate::{harness::*, solids::*};

const FLOOR: Color = Color::hex(0x60c080);

fn floored() -> Scene {
    let mut scene = stage();
    let floor = plain(&mut scene, 1, 1, FLOOR);
    scene.add(Sprite::ground(floor).at(128.0, 128.0).scale(2048.0));
    scene
}

/// By the formula in the manual.
fn dimmed(color: Color) -> Color {
    let grey = (0.299 * f32::from(color.r) + 0.587 * f32::from(color.g) + 0.114 * f32::from(color.b)).round() as u8;
    color.mix(Color::rgb(grey, grey, grey), Fog::default().drain).tinted(Fog::default().dimming)
}

fn without_fog(scene: &Scene) -> Image {
    let mut scene = scene.clone();
    scene.camera.team = None;
    shoot(&scene)
}

fn wall_at(x: f32) -> Blocker {
    Blocker::polyline([vec2(x, -900.0), vec2(x, 900.0)])
}

#[test]
fn in_random_rooms_the_picture_the_queries_and_brute_force_agree() {
    for seed in 0..12 {
        let (rng, mut scene) = (&mut fastrand::Rng::with_seed(seed), floored());
        let mut point = || vec2(rng.f32(), rng.f32()) * 256.0;
        // Thin walls stop sight where they are, and small solids where it would leave them.
        let (mut walls, mut solids) = (Vec::new(), Vec::<Rect>::new());
        for _ in 0..25 {
            let (from, solid) = (point(), Rect::at(point(), point() / 16.0 + 2.0));
            walls.push([from, from + (point() - 128.0) / 4.0]);
            scene.add(Blocker::polyline(walls[walls.len() - 1]));
            if solids.iter().all(|other| !other.overlaps(solid.grown(1.0))) {
                scene.add(Blocker::rect(solid));
                solids.push(solid);
            }
        }
        let mut eyes = [(); 4].map(|()| Eye::new(60.0 + point().x / 3.0).at(point().x, point().y));
        eyes[0] = eyes[0].cone(2.0, point().x);
        let ids = eyes.map(|eye| scene.add(eye));
        scene.fog.grain = Some(1.0);
        scene.advance(0.1);
        scene.remove(ids[3]);
        scene.camera = match seed % 4 {
            0 => Camera { projection: Projection::ISOMETRIC, zoom: 1.3, ..Camera::default() },
            1 => orbit_stage(seed as f32, 1.0, 1.0, seed > 4).camera,
            _ => Camera::default(),
        };
        scene.camera.position = vec3(128.0, 128.0, 0.0);

        let sees = |eye: &Eye, at: Vec2| {
            let (from, way) = (eye.position.truncate(), at - eye.position.truncate());
            let crosses = |&[a, b]: &[Vec2; 2]| {
                way.perp_dot(a - from) * way.perp_dot(b - from) < 0.0
                    && (b - a).perp_dot(from - a) * (b - a).perp_dot(at - a) < 0.0
            };
            let leaves = |solid: &Rect| {
                !solid.contains(at)
                    && (0..4).any(|side| crosses(&[side, (side + 1) % 4].map(|corner| solid.corners()[corner])))
            };
            let is_ahead = eye.cone.is_none_or(|cone| {
                Vec2::from_angle(eye.direction).angle_to(way).abs() < cone / 2.0 || way.length() < eye.radius / 16.0
            });
            way.length() < eye.radius && is_ahead && !walls.iter().any(crosses) && !solids.iter().any(leaves)
        };
        let ground =
            |pixel| Some(ray_through(&scene, pixel)).map(|ray| ray.at(-ray.origin.z / ray.direction.z)).unwrap();
        let state = |pixel| eyes.iter().position(|eye| sees(eye, ground(pixel).truncate())).map(|eye| eye < 3);
        let (picture, tally) = (shoot(&scene), std::cell::Cell::new([0; 2]));
        assert_pixels(&picture, 1, |x, y| {
            let (own, at) = ((x % 4 == 0 && y % 4 == 0).then(|| state(middle_of(x, y)))?, ground(middle_of(x, y)));
            tally.set([tally.get()[0] + 1, tally.get()[1] + usize::from(scene.is_visible(at) != (own == Some(true)))]);
            // Slivers of sight are narrower than the step between a pixel's neighbours, so those are many.
            let wanted = own.map_or(Color::BLACK, |is_in_sight| if is_in_sight { FLOOR } else { dimmed(FLOOR) });
            let agrees = difference(picture.get(x, y), wanted) <= 1 && scene.is_explored(at) == own.is_some();
            let mut around = (0..81 * 81).map(|i| middle_of(x, y) + (ivec2(i % 81, i / 81) - 40).as_vec2() / 20.0);
            (agrees || around.all(|pixel| state(pixel) == own)).then(|| {
                assert_eq!(scene.is_explored(at), own.is_some(), "seed {seed} at {x}, {y}");
                wanted
            })
        });
        assert!(tally.get()[1] * 500 < tally.get()[0], "seed {seed}: {:?}", tally.get());
    }
}

#[test]
fn an_edge_is_sharp_to_a_pixel_at_any_zoom_or_fades_inwards() {
    for zoom in [0.5, 1.0, 3.0] {
        let mut scene = floored();
        scene.camera = Camera { zoom, ..Camera::default() };
        scene.add(Eye::new(900.0).at(-20.0, 0.0));
        scene.add(wall_at(0.0));
        assert_pixels(&shoot(&scene), 0, |x, _| if x < 128 { FLOOR } else { Color::BLACK });
        scene.fog.softness = 24.0 / zoom;
        let picture = shoot(&scene);
        let row = [100, 116, 121, 126, 131].map(|x| picture.get(x, 128).g);
        assert!(row[0] == FLOOR.g && row[4] == 0 && row[1..4].is_sorted_by(|a, b| a > b), "{row:?}");
    }
}

#[test]
fn changes_fade_at_any_frame_rate_and_under_a_moving_camera() {
    for steps in [1_u8, 5] {
        let (mut scene, mut renderer) = (floored(), fresh());
        scene.fog.fade_seconds = 1.0;
        let eye = scene.add(Eye::new(40.0).at(60.0, 128.0));
        renderer.picture(&scene, SIZE, SIZE).unwrap();
        scene.advance(0.0);
        scene[eye].position.x = 200.0;
        let mut run = |seconds: f32| {
            let pictures = (0..steps).map(|_| {
                scene.advance(seconds / f32::from(steps));
                scene.camera.position.x += 15.0 / f32::from(steps);
                (renderer.picture(&scene, SIZE, SIZE).unwrap(), renderer.stats().clone())
            });
            let (picture, stats) = pictures.last().unwrap();
            ([60.0, 200.0].map(|x| color_at(&scene, &picture, vec3(x, 128.0, 0.0))), stats)
        };
        let [left, entered] = run(0.5).0;
        assert_close(left, dimmed(FLOOR).mix(FLOOR, 0.5), 3);
        assert_close(entered, Color::BLACK.mix(dimmed(FLOOR).mix(FLOOR, 0.5), 0.5), 3);
        let [left, entered] = run(0.6).0;
        assert_close(left, dimmed(FLOOR), 1);
        assert_eq!(entered, FLOOR);
        for _ in 0..4 {
            scene.advance(1.0);
            renderer.picture(&scene, SIZE, SIZE).unwrap();
        }
        assert_eq!((renderer.stats().passes, renderer.stats().created_objects), (1, 0), "settled fog costs no pass");
    }
}

/// Scene 21. A tile is 16 units.
#[test]
fn the_walls_of_a_room_show_to_their_full_height_and_nothing_beyond_them_does() {
    let walls = [
        [-64.0, -64.0, 64.0, -48.0],
        [-64.0, -48.0, -48.0, 48.0],
        [48.0, -48.0, 64.0, 48.0],
        [-64.0, 48.0, 64.0, 64.0],
    ];
    let boxes = walls.map(|[x, y, to_x, to_y]| [vec3(x, y, 0.0), vec3(to_x, to_y, 32.0)]);
    for as_meshes in [false, true] {
        let mut scene = floored();
        scene.camera = Camera { projection: Projection::ISOMETRIC, ..Camera::default() };
        for [min, max] in boxes {
            if as_meshes {
                add_box(&mut scene, [min, max], Color::BLUE);
                continue;
            }
            let (size, middle) = (max - min, (min + max) / 2.0);
            let (wide, tall) = (size.x + size.y, (size.x + size.y) / 2.0 + 32.0);
            let corner = Projection::ISOMETRIC.project(middle) - vec2(wide, tall) / 2.0 + 128.0;
            let image = masked(wide as u32, tall as u32, Color::BLUE, |x, y| {
                enters(ray_through(&scene, corner + middle_of(x, y)), min, max).is_some()
            });
            let image = scene.add(image);
            scene.add(Sprite::block(image, size).at(middle.x, middle.y));
            scene.add(Blocker::rect(Rect { min: min.truncate(), max: max.truncate() }).height(32.0));
        }
        let enemy = plain(&mut scene, 10, 20, Color::RED);
        scene.add(Sprite::upright(enemy).at(-40.0, -40.0).actor());
        scene.add(Eye::new(160.0));
        let off = without_fog(&scene);
        assert_eq!(count(&off, Color::RED), 200);
        let is_shown = |pixel| {
            let ray = ray_through(&scene, pixel);
            match first_box(ray, &boxes) {
                Some((wall, at, normal)) => (wall < 2 && normal.z == 0.0 && at.x < 48.0 && at.y < 48.0).then_some(true),
                None => Some(ray.at(-ray.origin.z / ray.direction.z).abs().max_element() < 48.0),
            }
        };
        assert_pixels(&shoot(&scene), 2, |x, y| {
            Some(if away_from_edges(x, y, 1.0, is_shown)?? { off.get(x, y) } else { Color::BLACK })
        });
    }
}

#[test]
fn a_tree_or_an_actor_is_judged_by_where_it_stands() {
    let mut scene = floored();
    scene.add(Eye::new(100.0).at(128.0, 150.0));
    let [tree, hero, haze] =
        [Color::BLUE, Color::RED, Color::YELLOW.faded(0.5)].map(|color| plain(&mut scene, 30, 60, color));
    // In sight, though most of each lies over what is not; and out of it, though it stands in front of what is.
    scene.add(Sprite::upright(tree).at(128.0, 55.0));
    scene.add(Sprite::upright(hero).at(33.0, 150.0).actor());
    for (image, x) in [(tree, 100.0), (haze, 160.0)] {
        scene.add(Sprite::upright(image).at(x, 255.0));
    }
    let picture = shoot(&scene);
    assert_eq!([Color::BLUE, Color::RED].map(|color| count(&picture, color)), [30 * 55, 30 * 60]);
    assert_eq!([picture.get(100, 220), picture.get(160, 220)], [FLOOR; 2]);
    scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 300.0)).unwrap();
    let picture = shoot(&scene);
    assert_close(picture.get(100, 220), dimmed(Color::BLUE), 1);
    assert_close(picture.get(160, 220), over(dimmed(Color::YELLOW).faded(0.5), FLOOR), 2);
}

/// Scene 22, and promise 3.
#[test]
fn an_enemy_out_of_sight_gives_nothing_away() {
    for is_model in [false, true] {
        let world = |has_enemy: bool| {
            let mut scene = floored();
            if is_model {
                scene.camera = Camera { position: vec3(128.0, 128.0, 0.0), ..orbit_stage(0.5, 0.9, 1.0, true).camera };
            }
            let (look, wall) = (plain(&mut scene, 16, 32, Color::RED), plain(&mut scene, 60, 90, Color::BLUE));
            let body =
                scene.add(Mesh::cuboid(vec3(16.0, 16.0, 32.0)).coat(Coat { glow: Color::RED, ..Color::RED.into() }));
            scene.lighting.sun = Some(Sun { direction: 3.0, elevation: 0.3, ..Sun::default() });
            scene.lighting.bounce = Some(Bounce::default());
            scene.add(Light::point(200.0).at(220.0, 128.0).model_shadows(true));
            scene.add(Model::new(body).at(40.0, 40.0));
            scene.add(Eye::new(300.0).at(32.0, 128.0));
            scene.add(Blocker { light: false, ..Blocker::rect(Rect::new(96.0, -900.0, 32.0, 1800.0)) });
            scene.add(Sprite::upright(wall).at(160.0, 170.0));
            scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 256.0)).unwrap();
            let map = scene.add(LiveImage::local_map(64, 64));
            let enemy = has_enemy.then(|| {
                let enemy: overlight::Carrier = match is_model {
                    true => scene.add(Model::new(body).silhouette(Color::MAGENTA)).into(),
                    false => scene.add(Sprite::upright(look).silhouette(Color::MAGENTA)).into(),
                };
                scene.add(Light::torch().on(enemy));
                scene.add(Blocker::circle(6.0).height(30.0).on(enemy));
                scene.add(Model::new(body).at(-60.0, 0.0).scale(0.3).on(enemy));
                scene.camera.cut_away(enemy);
                enemy
            });
            (scene, map, enemy, fresh())
        };
        let mut runs = [false, true].map(world);
        let mut shoot = |has_enemy: bool, frame: u8| {
            let (scene, map, enemy, renderer) = &mut runs[usize::from(has_enemy)];
            scene.advance(1.0 / 60.0);
            if let Some(enemy) = *enemy {
                let position = (vec2(165.0, 128.0) + Vec2::from_angle(f32::from(frame) / 9.0) * 28.0).extend(0.0);
                match enemy {
                    overlight::Carrier::Sprite(id) => scene[id].position = position,
                    _ => scene[enemy.model().unwrap()].position = position,
                }
                scene.overhead_at(position + Vec3::Z * 40.0).rect(Rect::new(-60.0, 0.0, 120.0, 4.0), Color::GREEN);
                scene.on_ground().circle(position.truncate(), 5.0, Color::WHITE);
                scene.on_ground().with(enemy).circle(position.truncate(), 70.0, Color::WHITE);
                scene.on_screen().with(enemy).rect(Rect::new(0.0, 250.0, 99.0, 6.0), Color::RED);
                scene.on_map(*map).unwrap().marker(enemy, 3.0, Color::RED);
            }
            scene.on_screen().rect(Rect::new(0.0, 0.0, 64.0, 64.0), *map);
            renderer.samples = Some(1);
            renderer.picture(scene, SIZE, SIZE).unwrap()
        };
        // With no enemy nothing moves, so one frame stands for all.
        let without = shoot(false, 0);
        (0..60).for_each(|frame| assert_same(&shoot(true, frame), &without, 0));
        let [without, with] = runs.each_ref().map(|(scene, ..)| without_fog(scene));
        assert!(count(&with, Color::GREEN) > 300 && count(&without, Color::GREEN) == 0);
    }
}

/// Promise 2.
#[test]
fn a_wall_that_is_cut_open_still_blocks_sight() {
    let mut scene = floored();
    scene.camera = orbit_stage(0.0, 0.6, 2.0, false).camera;
    add_box(&mut scene, [vec3(-200.0, 6.0, 0.0), vec3(200.0, 8.0, 40.0)], Color::BLUE);
    let [look, other] = [Color::RED, Color::YELLOW].map(|color| plain(&mut scene, 6, 12, color));
    let hero = scene.add(Sprite::upright(look).actor());
    scene.add(Sprite::upright(other).at(12.0, 20.0).actor());
    scene.add(Eye::new(100.0).on(hero));
    scene.camera.cut_away(hero).radii = Some([40.0; 2]);
    let picture = shoot(&scene);
    assert_eq!([Color::RED, Color::YELLOW].map(|color| count(&picture, color)), [12 * 24, 0]);
    assert_eq!([-10.0, 14.0].map(|y| color_at(&scene, &picture, vec3(-20.0, y, 0.0))), [FLOOR, Color::BLACK]);
}

#[test]
fn a_remembered_thing_stays_as_each_team_last_saw_it() {
    for is_model in [false, true] {
        let mut scene = floored();
        let (image, mesh) = (plain(&mut scene, 20, 20, Color::WHITE), scene.add(Mesh::cuboid(vec3(20.0, 4.0, 16.0))));
        let sprite = scene.add(Sprite::upright(image).at(60.0, 130.0).tint(Color::RED).in_fog(InFog::Remembered));
        let model = scene.add(Model::new(mesh).at(60.0, 128.0).tint(Color::RED).in_fog(InFog::Remembered).actor());
        if is_model {
            scene.remove(sprite)
        } else {
            scene.remove(model)
        };
        let eye = scene.add(Eye::new(50.0).at(60.0, 128.0));
        scene.add(Eye::new(9.0).team(Team(1)));
        [0, 1].into_iter().for_each(|team| scene.explore(Team(team), Rect::new(0.0, 0.0, 256.0, 256.0)).unwrap());
        let seen = |scene: &mut Scene| {
            let now = shoot(scene);
            scene.advance(0.1);
            assert_same(&shoot(scene), &now, 0);
            [now.get(60, 120), now.get(120, 120)]
        };
        assert_eq!(seen(&mut scene)[0], Color::RED);
        scene[eye].position.x = 220.0;
        (scene[sprite].position.x, scene[sprite].tint, scene[model].position.x, scene[model].tint) =
            (120.0, Color::BLUE, 120.0, Color::BLUE);
        seen(&mut scene)
            .into_iter()
            .zip([Color::RED, FLOOR])
            .for_each(|(found, own)| assert_close(found, dimmed(own), 1));
        assert_eq!(without_fog(&scene).get(60, 120), FLOOR);
        scene.camera.team = Some(Team(1));
        assert_close(seen(&mut scene)[0], dimmed(FLOOR), 1);
        scene.camera.team = Some(Team(0));
        scene.remove(sprite);
        scene.remove(model);
        assert_close(seen(&mut scene)[0], dimmed(Color::RED), 1);
        scene[eye].position.x = 60.0;
        assert_eq!(seen(&mut scene)[0], FLOOR);
        assert_eq!(scene.sprites().len() + scene.models().len(), 1);
    }
}

#[test]
fn what_is_unexplored_shows_only_its_colour_or_its_drifting_image() {
    for samples in [1, 4] {
        let mut scene = orbit_stage(0.5, 0.7, 1.0, false);
        scene.background = Color::SKY;
        add_box(&mut scene, [Vec3::splat(-40.0), Vec3::splat(40.0)], Color::RED);
        add_box(&mut scene, [Vec3::splat(50.0), Vec3::splat(70.0)], Color::BLUE.faded(0.5));
        let (image, clouds) = (plain(&mut scene, 90, 90, Color::WHITE), scene.add(unique(32, 32)));
        for technique in [Technique::ADDITIVE, Technique::MULTIPLY] {
            let material = scene.add(Material::new(technique).color(Color::GOLD));
            scene.add(Sprite::ground(image).raised(60.0).material(material));
        }
        (scene.fog.enabled, scene.fog.unexplored) = (true, Color::hex(0x302010));
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 1, |_, _| scene.fog.unexplored);
        scene.fog.drift = Some(Drift { image: clouds, scale: 1.0, velocity: vec2(10.0, 0.0) });
        scene.advance(0.5);
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 1, |x, y| unique(32, 32).get((x + 27) % 32, y % 32));
    }
}

#[test]
fn a_levels_soft_and_standing_tiles_take_the_fog_and_hide_its_actors() {
    let mut scene = stage();
    let mut level = Level::new(Grid::orthogonal(16, 16));
    let [floor, bush] = [(16, FLOOR), (48, Color::BLUE.faded(0.5))]
        .map(|(height, color)| level.add_tile(plain(&mut scene, 16, height, color)));
    let layers = ["floor", "bushes"].map(|name| level.add_layer(Layer::of_tiles(name, TileMap::default())));
    scene.set_level(level);
    (0..256).for_each(|i| scene.set_tile(layers[0], [i % 16, i / 16], floor).unwrap());
    let look = plain(&mut scene, 16, 16, Color::RED);
    for x in [2, 8, 13] {
        scene.set_tile(layers[1], [x, 8], bush).unwrap();
        scene.add(Sprite::upright(look).at(x as f32 * 16.0 + 8.0, 120.0).actor());
    }
    scene.add(Eye::new(50.0).at(40.0, 128.0));
    scene.explore(Team(0), Rect::new(0.0, 0.0, 176.0, 256.0)).unwrap();
    let (picture, soft) = (shoot(&scene), Color::BLUE.faded(0.5));
    for (x, wanted) in [(40, over(soft, Color::RED)), (136, dimmed(over(soft, FLOOR))), (216, Color::BLACK)] {
        assert_close(picture.get(x, 110), wanted, 2);
    }
}

#[test]
fn strokes_show_in_sight_unless_they_go_through_the_fog() {
    let mut scene = floored();
    scene.add(Eye::new(900.0));
    scene.add(wall_at(128.0));
    scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 256.0)).unwrap();
    scene.on_ground().rect(Rect::new(0.0, 0.0, 256.0, 10.0), Color::RED);
    scene.on_ground().through_fog().rect(Rect::new(0.0, 20.0, 256.0, 10.0), Color::BLUE);
    scene.overhead_at(vec3(120.0, 50.0, 0.0)).rect(Rect::new(0.0, 0.0, 100.0, 10.0), Color::YELLOW);
    let picture = shoot(&scene);
    assert_eq!([Color::RED, Color::BLUE, Color::YELLOW].map(|color| count(&picture, color)), [1280, 2560, 1000]);
}

#[test]
fn the_local_map_shows_live_fog_and_markers_without_drawing_the_level_again() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let mut level = Level::new(Grid::orthogonal(16, 16));
    let [floor, water] = [FLOOR, Color::BLUE].map(|color| level.add_tile(plain(&mut scene, 16, 16, color)));
    let layer = level.add_layer(Layer::of_tiles("floor", TileMap::default()));
    scene.set_level(level);
    (0..4096).for_each(|i| scene.set_tile(layer, [i % 64, i / 64], floor).unwrap());
    let look = plain(&mut scene, 40, 40, Color::MAGENTA);
    let (hero, map) =
        (scene.add(Sprite::upright(look).at(800.0, 200.0).actor()), scene.add(LiveImage::local_map(128, 128)));
    scene.add(Eye::new(160.0).on(hero));
    scene.fog.fade_seconds = 0.0;
    let mut show = |scene: &mut Scene, seconds: f32| {
        let view = scene.camera.framing(scene, UVec2::splat(SIZE), 1.0);
        scene.advance(seconds);
        let mut pen = scene.on_map(map).unwrap();
        pen.marker(hero, 3.0, Color::RED);
        pen.frame(&view, Color::WHITE);
        assert_eq!(pen.framing.to_ground(vec2(64.0, 32.0)), vec3(512.0, 256.0, 0.0));
        scene.on_screen().rect(Rect::new(0.0, 0.0, 128.0, 128.0), map);
        let picture = renderer.picture(scene, SIZE, SIZE).unwrap();
        (picture, renderer.stats().batches.iter().any(|batch| batch.vertices == 4096 * 6))
    };
    assert!(show(&mut scene, 0.1).1);
    scene[hero].position.y = 800.0;
    let (picture, drew_level) = show(&mut scene, 1.0);
    assert!(!drew_level && count(&picture, Color::MAGENTA) == 0 && picture.get(32, 16).r > 100);
    for (x, y, wanted) in [(100, 100, Color::RED), (90, 100, FLOOR), (100, 25, dimmed(FLOOR)), (60, 60, Color::BLACK)] {
        assert_close(picture.get(x, y), wanted, 1);
    }
    scene.set_tile(layer, [45, 50], water).unwrap();
    assert!(!show(&mut scene, 0.1).1);
    assert_eq!(show(&mut scene, 0.5).0.get(90, 100), Color::BLUE);
}

#[test]
fn a_3d_local_map_tells_a_wall_from_a_floor_of_the_same_stone() {
    let mut scene = stage();
    let [floor, wall] =
        [Mesh::plane(Vec2::splat(64.0)), Mesh::cuboid(vec3(16.0, 16.0, 20.0))].map(|mesh| scene.add(mesh.coat(GREY)));
    scene.add(Model::new(floor));
    scene.add(Model::new(wall));
    scene.add(Model::new(wall).at(20.0, 20.0).raised(500.0).actor());
    scene.camera.orbit = Some(Orbit::perspective(0.3, 0.7, 150.0));
    let map = scene.add(LiveImage::local_map(128, 128));
    scene.on_screen().rect(Rect::new(0.0, 0.0, 128.0, 128.0), map);
    assert_pixels(&shoot(&scene), 1, |x, y| {
        let end = if within(x, y, [48, 48, 32, 32]) { Color::WHITE } else { Color::BLACK };
        within(x, y, [0, 0, 128, 128]).then(|| GREY.mix(end, 0.4))
    });
}

#[test]
fn the_debug_view_shows_the_three_states_and_the_blockers() {
    let mut scene = floored();
    scene.add(Eye::new(900.0));
    scene.add(wall_at(100.0));
    scene.explore(Team(0), Rect::new(0.0, 0.0, 200.0, 256.0)).unwrap();
    scene.debug = Some(DebugView::Fog);
    let [seen, wall, explored, unknown] = [50, 100, 150, 230].map(|x| shoot(&scene).get(x, 128));
    assert!(seen.r > 200 && wall == Color::RED && explored.b > 2 * explored.r && unknown.b < 40);
}
