//! An edit reaches all that it should, and nothing else.

use fastrand::Rng;
use overlight::{Bounds, Clusters, prelude::*};

use crate::harness::*;

fn point_in(rng: &mut Rng, side: f32) -> Vec2 {
    vec2(rng.f32(), rng.f32()) * side
}

/// On a grid, so that many touch and bury each other's edges.
fn random_blocker(rng: &mut Rng) -> Blocker {
    let corner = (point_in(rng, 16.0).floor()) * 16.0;
    match rng.u8(..8) {
        0 => Blocker::polyline([corner, corner + point_in(rng, 200.0)]),
        1 => Blocker::rect(Rect::at(corner, vec2(160.0, 16.0))),
        _ => Blocker::rect(Rect::at(corner, Vec2::splat(16.0))),
    }
}

#[test]
fn after_edits_of_blockers_sight_and_shadows_are_those_of_a_scene_built_at_once() {
    let (rng, mut bare) = (&mut Rng::with_seed(1), white_stage());
    for at in [vec2(40.0, 40.0), vec2(200.0, 72.0), vec2(104.0, 216.0)] {
        bare.add(Light::point(90.0).at(at.x, at.y));
        bare.add(Eye::new(70.0).at(at.x, at.y));
    }
    bare.fog.enabled = false;
    let (mut scene, mut studio) = (bare.clone(), Studio::open());
    let mut blockers: Vec<_> = (0..40).map(|_| scene.add(random_blocker(rng))).collect();
    let seen = |scene: &Scene| -> Vec<bool> {
        (0..64 * 64).map(|i| scene.is_visible_to(Team(0), middle_of(i % 64 * 4, i / 64 * 4).extend(0.0))).collect()
    };
    let mut sights = vec![seen(&scene)];
    for round in 0..60 {
        // Now and then so many that all are filed anew.
        for _ in 0..if round % 20 == 19 { 50 } else { 2 } {
            let index = rng.usize(..blockers.len());
            if rng.bool() {
                scene[blockers[index]] = random_blocker(rng);
            } else {
                scene.remove(blockers[index]);
                blockers[index] = scene.add(random_blocker(rng));
            }
        }
        let mut built = bare.clone();
        scene.blockers().for_each(|(_, blocker)| _ = built.add(blocker.clone()));
        sights.push(seen(&scene));
        assert!(sights[round + 1] == seen(&built), "round {round}");
        assert_same(&studio.shoot(&scene), &shoot(&built), 1);
    }
    sights.dedup();
    assert!(sights.len() > 30);
}

#[test]
fn a_blocker_that_comes_or_goes_leaves_far_eyes_alone() {
    let mut scene = Scene::new();
    [0.0, 1000.0].into_iter().for_each(|x| _ = scene.add(Eye::new(100.0).at(x, 0.0)));
    let fields = |scene: &Scene| [0, 1].map(|eye| scene.sight(Team(0)).fields()[eye].revision);
    let before = fields(&scene);
    let wall = scene.add(Blocker::circle(5.0).at(20.0, 0.0));
    let with_wall = fields(&scene);
    scene.remove(wall);
    for (old, new) in [(before, with_wall), (with_wall, fields(&scene))] {
        assert!(old[0] != new[0] && old[1] == new[1]);
    }
}

#[test]
fn asking_after_each_move_gives_what_asking_once_at_the_end_does() {
    let (mut scene, rng) = (Scene::new(), &mut Rng::with_seed(8));
    let (look, cube) = (plain(&mut scene, 4, 4, Color::RED), scene.add(Mesh::cuboid(Vec3::splat(30.0))));
    (0..20).for_each(|_| _ = scene.add(random_blocker(rng)));
    let sprites: Vec<_> = (0..60).map(|_| scene.add(Sprite::upright(look).actor())).collect();
    let models: Vec<_> = (0..40).map(|i| scene.add(Model { actor: i > 3, ..Model::new(cube) })).collect();
    for i in 0..12 {
        scene.add(Eye::new(30.0).team(Team(i as u32 % 2)).on(sprites[5 * i]));
        scene.add(Eye::new(30.0).on(models[3 * i + 4]));
    }
    // It takes the same edits, and only its copies are asked.
    let mut unasked = scene.clone();
    let seen = |scene: &Scene| -> Vec<bool> {
        let is_seen =
            |i: u32| scene.is_visible_to(Team(i / 1024), middle_of(i % 32 * 10, i / 32 % 32 * 10).extend(0.0));
        (0..2048).map(is_seen).collect()
    };
    let mut sights = Vec::new();
    for round in 0..400 {
        let (sprite, model, at) = (sprites[rng.usize(..60)], models[rng.usize(..40)], point_in(rng, 320.0).extend(0.0));
        let (choice, snapshot) = (rng.u8(..20), scene.sight(Team(0)));
        let fields: Vec<_> = snapshot.fields().iter().map(|field| field.revision).collect();
        for scene in [&mut scene, &mut unasked] {
            match choice {
                0 => scene[sprite].visible ^= true,
                1 => scene[model].rides = scene[model].rides.xor(Some(sprite.into())),
                2 if round > 300 => _ = scene.remove(sprite),
                2..12 => scene[sprite].position = at,
                _ => scene[model].position = at / 2.0,
            }
        }
        sights.push(seen(&scene));
        assert!(sights[round] == seen(&unasked.clone()), "round {round}");
        assert!(snapshot.fields().iter().map(|field| field.revision).eq(fields));
    }
    sights.dedup();
    assert!(sights.len() > 60);
}

/// One solid of many edges, as the walls of a large cave are, and whether a point is in it.
fn maze(scene: &mut Scene) -> impl Fn(Vec2) -> bool + use<> {
    let (mut rng, mut level, mut tiles) = (Rng::with_seed(2), Level::new(Grid::orthogonal(16, 16)), TileMap::default());
    let rock = level.add_tile(ImageId::default());
    (0..4096).filter(|_| rng.u8(..3) == 0).for_each(|i| tiles.set((i % 64, i / 64), rock));
    for (cell, tile) in [((2, 2), Tile::EMPTY), ((3, 2), rock), ((4, 2), rock), ((60, 60), Tile::EMPTY)] {
        tiles.set(cell, tile);
    }
    level.add_layer(Layer { visible: false, ..Layer::of_tiles("collision", tiles.clone()) });
    scene.set_level(level);
    let outlines = scene.blockers_from_layer("collision", None).unwrap().into_iter().flat_map(|it| it.outlines);
    scene.add(Blocker { outlines: outlines.collect(), ..Blocker::polygon([]) });
    move |point| !tiles.get((point / 16.0).floor().as_ivec2()).is_empty()
}

#[test]
fn a_door_that_moves_along_a_levels_walls_leaves_far_eyes_and_lights_alone() {
    let (mut scene, mut studio) = (dark_stage(), Studio::open());
    let _ = maze(&mut scene);
    scene.camera.zoom = 0.2;
    scene.camera.position = vec3(512.0, 512.0, 0.0);
    for at in [40.0, 968.0] {
        scene.add(Eye::new(100.0).at(at, at));
        scene.add(Light::point(100.0).at(at, at));
    }
    let door = scene.add(Blocker::rect(Rect::new(46.0, 36.0, 4.0, 4.0)));
    let fields = |scene: &Scene| [0, 1].map(|eye| scene.sight(Team(0)).fields()[eye].revision);
    let before = fields(&scene);
    studio.shoot(&scene);
    scene[door].position.y += 2.0;
    studio.shoot(&scene);
    assert!(before[0] != fields(&scene)[0] && before[1] == fields(&scene)[1]);
    assert_eq!(studio.stats().traced_lights, 1);
}

#[test]
fn a_levels_walls_enclose_just_their_cells() {
    let (mut scene, mut watch, rng) = (Scene::new(), overlight::blocker::Watch::default(), &mut Rng::with_seed(4));
    let is_rock = maze(&mut scene);
    watch.look(&scene, |_| true);
    // Half of them are level with corners.
    let points = (0..4000).map(|i| (point_in(rng, 1100.0) - 40.0).floor() + vec2(0.5, 0.5 * (i % 2) as f32));
    for point in points {
        let is_inside = [-0.25, 0.25].into_iter().all(|y| is_rock(point + Vec2::Y * y));
        assert_eq!(watch.indices(&scene)[0].enclosing(point).count(), usize::from(is_inside), "{point}");
    }
}

#[test]
fn things_that_come_and_go_keep_their_order_and_never_make_a_reader_start_again() {
    let (mut scene, mut studio, rng) = (stage(), Studio::open(), &mut Rng::with_seed(6));
    let (look, cube) = (plain(&mut scene, 6, 6, Color::WHITE), scene.add(Mesh::cuboid(Vec3::splat(3.0))));
    // In few rows, so that age settles many ties. Some are copies, which share their style.
    let add = |scene: &mut Scene, rng: &mut Rng, left: f32| {
        let (at, tint) =
            ((point_in(rng, 16.0) * vec2(8.0, 1.0)).floor() * vec2(1.0, 16.0), Color::hex(rng.u32(..1 << 24)));
        let own = Sprite::upright(look).tint(tint);
        let like = scene.sprites().slots().iter().rev().flatten().next().filter(|_| rng.bool()).cloned();
        let sprite = scene.add(like.unwrap_or(own).at(at.x + left, at.y));
        (sprite, scene.add(Model::new(cube).at(at.x + left, at.y + 4.0).tint(tint)))
    };
    let props: Vec<_> = (0..6000).map(|_| add(&mut scene, rng, 0.0)).collect();
    let (mut young, bookmark) = (Vec::new(), scene.sprites().bookmark());
    scene.remove(props[7].0);
    for round in 0..16 {
        young.extend((0..700).map(|_| add(&mut scene, rng, 128.0)));
        while young.len() > 300 {
            let (sprite, model) = young.remove(rng.usize(..young.len()));
            assert!(scene.remove(sprite) && scene.remove(model));
        }
        assert!(scene.sprites().iter().skip(5999).map(|it| it.0).eq(young.iter().map(|it| it.0)));
        let picture = studio.shoot(&scene);
        if round % 5 == 0 {
            assert_same(&picture, &shoot(&scene.clone()), 0);
        }
    }
    assert!(scene.sprites().changed_since(bookmark).is_some() && scene.sprites().slots().len() < 9000);
}

#[test]
fn clusters_find_what_a_look_at_every_box_does() {
    let (rng, mut clusters, mut boxes) = (&mut Rng::with_seed(2), Clusters::default(), vec![None; 400]);
    for _ in 0..200 {
        let changes = [(); 20].map(|()| {
            let (min, size) =
                ((point_in(rng, 200.0) - 100.0).extend(rng.f32()), [0.0, 0.01, 1.0, 300.0][rng.usize(..4)]);
            (rng.usize(..boxes.len()), (rng.u8(..4) > 0).then_some(Bounds { min, max: min + size * rng.f32() }))
        });
        changes.iter().for_each(|&(index, bounds)| boxes[index] = bounds);
        clusters.update(changes);
        let area = Rect::at(point_in(rng, 200.0) - 100.0, Vec2::splat(30.0));
        let meets = |bounds: Bounds| bounds.footprint().grown(1e-3).overlaps(area);
        let expected: Vec<_> = (0..400).filter(|&index| boxes[index as usize].is_some_and(meets)).collect();
        assert_eq!(clusters.find(meets), expected);
        assert_eq!(clusters.bounds(), boxes.iter().flatten().copied().fold(Bounds::NOTHING, Bounds::union));
    }
}

#[test]
fn a_ray_finds_a_model_after_it_its_mesh_or_its_carrier_has_changed() {
    let mut scene = Scene::new();
    let (mesh, image) = (scene.add(Mesh::cuboid(Vec3::ONE)), plain(&mut scene, 1, 1, GREY));
    let (model, carrier) = (scene.add(Model::new(mesh)), scene.add(Sprite::upright(image)));
    let is_at = |scene: &Scene, x: f32| scene.ray_cast(Ray::new(vec3(x, 0.0, 9.0), Vec3::NEG_Z), 99.0).is_some();
    let places = |scene: &Scene| [0.0, 500.0, 540.0, 900.0].map(|x| is_at(scene, x));
    assert_eq!(places(&scene), [true, false, false, false]);
    scene[model].position.x = 500.0;
    assert_eq!(places(&scene), [false, true, false, false]);
    scene[mesh] = Mesh::cuboid(vec3(100.0, 1.0, 1.0));
    assert_eq!(places(&scene), [false, true, true, false]);
    scene[model].rides = Some(carrier.into());
    assert_eq!(places(&scene), [false, true, true, false]);
    scene[carrier].position.x = 400.0;
    assert_eq!(places(&scene), [false, false, false, true]);
    scene.remove(model);
    assert_eq!(places(&scene), [false; 4]);
}

#[test]
fn a_mesh_shows_once_it_is_filled_and_after_each_change_of_it_or_of_another() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let plane = |color: Color| Mesh::plane(Vec2::splat(16.0)).coat(color);
    let [changing, steady] = [Mesh::default(), plane(GREY)].map(|mesh| scene.add(mesh));
    scene.add(Model::new(changing).at(8.0, 8.0));
    scene.add(Model::new(steady).at(24.0, 8.0));
    let mut draw = |scene: &Scene| renderer.picture(scene, SIZE, SIZE).map(|it| [it.get(8, 8), it.get(24, 8)]).unwrap();
    assert_eq!(draw(&scene), [Color::BLACK, GREY]);
    for color in [Color::RED, Color::BLUE] {
        scene[changing] = plane(color);
        assert_eq!(draw(&scene), [color, GREY]);
    }
    scene.remove(changing);
    assert_eq!(draw(&scene), [Color::BLACK, GREY]);
}

#[test]
fn the_maps_grow_for_a_sprite_that_flies_high_and_shrink_once_it_has_landed() {
    let (mut scene, mut renderer) = (white_stage(), fresh());
    scene.add(Eye::new(100.0).at(128.0, 128.0));
    let image = plain(&mut scene, 8, 8, GREY);
    let bird = scene.add(Sprite::upright(image));
    let [_, low, _, high, _, landed] = [1.0, 2.0, 2000.0, 2001.0, 1.0, 2.0].map(|z| {
        scene[bird].position = vec3(128.0, 128.0 + z, z);
        renderer.picture(&scene, SIZE, SIZE).unwrap();
        renderer.stats().gpu_bytes
    });
    assert!(high > low + (1 << 20) && landed < low + (1 << 12), "{low}, {high}, {landed}");
}

#[test]
fn a_handle_that_was_stale_in_one_scene_shows_its_image_in_the_next() {
    let (mut first, mut second, mut renderer) = (stage(), stage(), fresh());
    let gone = plain(&mut first, 16, 16, GREY);
    first.remove(gone);
    first.add(Sprite::ground(gone));
    [&first, &second].into_iter().for_each(|scene| _ = renderer.picture(scene, SIZE, SIZE).unwrap());
    assert_eq!(plain(&mut second, 16, 16, Color::RED), gone);
    second.add(Sprite::ground(gone).at(8.0, 8.0));
    assert_eq!(count(&renderer.picture(&second, SIZE, SIZE).unwrap(), Color::RED), 16 * 16);
}

#[test]
fn the_lists_of_lights_and_decals_stay_small_under_a_camera_at_any_height() {
    let (mut scene, mut renderer) = (white_stage(), fresh());
    let image = plain(&mut scene, 8, 8, GREY);
    scene.add(Decal::new(image));
    scene.add(Light::point(50.0));
    for z in [1e4, 1e7, 1e9] {
        scene.camera.position.z = z;
        renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert!(renderer.stats().uploaded_bytes < 2 << 20, "{z}");
    }
}

#[test]
fn a_cutaway_finds_a_wall_that_has_moved_or_grown_however_far_its_foot_is() {
    let mut scene = stage();
    let [body, wall] = [(8, 16), (40, 40)].map(|(width, height)| plain(&mut scene, width, height, GREY));
    let hero = scene.add(Sprite::upright(body).at(100.0, 100.0).actor());
    let tower = scene.add(Sprite::upright(wall).at(100.0, 110.0));
    scene.camera.cut_away(hero);
    let is_open = |scene: &Scene| scene.camera.openings(scene).count() == 1;
    assert!(is_open(&scene));
    scene[tower].position.y = 3000.0;
    assert!(!is_open(&scene));
    scene.replace_image(wall, Image::filled(40, 3000, GREY)).unwrap();
    assert!(is_open(&scene));
}

#[test]
fn a_changed_image_or_material_shows_on_all_its_users_and_bakes_no_other_decals_again() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let [own, other] = [Color::RED, GREY].map(|color| plain(&mut scene, 16, 16, color));
    let [first, material] = [(); 2].map(|()| scene.add(Material::default()));
    let mut level = Level::new(Grid::orthogonal(16, 16));
    let mut tiles = TileMap::default();
    tiles.set((0, 0), level.add_tile(own));
    tiles.set((0, 2), level.add_tile(TileKind { material: Some(material), ..TileKind::new(other) }));
    tiles.fill((4, 0), (1, 3), level.add_tile(other));
    level.add_layer(Layer::of_tiles("floor", tiles));
    scene.set_level(level);
    let plane = Mesh::plane(Vec2::splat(16.0));
    let [textured, grey] =
        [Coat { image: Some(own), ..Coat::default() }, GREY.into()].map(|it| scene.add(plane.clone().coat(it)));
    scene.add(Sprite::ground(own).at(24.0, 8.0));
    scene.add(Sprite::ground(other).material(material).at(24.0, 40.0));
    scene.add(Model::new(textured).at(40.0, 8.0));
    scene.add(Model { material: Some(material), ..Model::new(grey).at(40.0, 40.0) });
    scene.bake(Decal::new(own).at(72.0, 8.0));
    let mut draw = |scene: &Scene| {
        let picture = renderer.picture(scene, SIZE, SIZE).unwrap();
        let (of_image, of_material) =
            ([8, 24, 40, 72].map(|x| picture.get(x, 8)), [8, 24, 40].map(|x| picture.get(x, 40)));
        (of_image, of_material, renderer.stats().batches.iter().any(|batch| batch.step == "bake"))
    };
    assert_eq!(draw(&scene), ([Color::RED; 4], [GREY; 3], true));

    scene.replace_image(own, Image::filled(16, 16, Color::BLUE)).unwrap();
    assert_eq!(draw(&scene), ([Color::BLUE; 4], [GREY; 3], true));

    scene[material].color = Color::rgb(255, 0, 0);
    scene.remove(first);
    let passing = plain(&mut scene, 4, 4, Color::GREEN);
    scene.add(Sprite::upright(passing).at(200.0, 200.0));
    draw(&scene);
    scene.remove(passing);
    assert_eq!(draw(&scene), ([Color::BLUE; 4], [Color::rgb(128, 0, 0); 3], false));
}
