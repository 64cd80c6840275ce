//! What eyes see and teams explore, asked with no GPU.

use std::{assert_matches, f32::consts::FRAC_PI_2};

use overlight::{Memory, SceneError, prelude::*};

use crate::solids::*;

fn at(x: f32, y: f32) -> Vec3 {
    vec3(x, y, 0.0)
}

/// An eye at the origin that sees 100 units, 10 up.
fn watching() -> (Scene, EyeId) {
    let mut scene = Scene::new();
    let eye = scene.add(Eye::new(100.0).height(10.0));
    (scene, eye)
}

fn wall_at(x: f32) -> Blocker {
    Blocker::polyline([vec2(x, -500.0), vec2(x, 500.0)])
}

#[test]
fn only_what_is_at_the_eyes_height_stops_it() {
    let (mut scene, eye) = watching();
    let wall = scene.add(wall_at(20.0));
    for (base, height, sight, sees_past) in [
        (0.0, 11.0, true, false),
        (0.0, 9.0, true, true),
        (12.0, 50.0, true, true),
        (5.0, 9.0, true, false),
        (0.0, 99.0, false, true),
    ] {
        scene[wall] = Blocker { sight, ..wall_at(20.0).base(base).height(height) };
        assert_eq!(
            [19.9, 20.1, 101.0].map(|x| scene.is_visible(at(x, 0.0))),
            [true, sees_past, false],
            "{base}, {height}"
        );
    }
    scene[wall] = wall_at(20.0);
    scene[eye].sees_through = true;
    assert!(scene.is_visible(at(99.0, 0.0)));
}

#[test]
fn a_door_opens_and_closes_at_once_and_only_the_eyes_near_it_look_again() {
    let (mut scene, _) = watching();
    scene.add(Eye::new(100.0).at(900.0, 0.0));
    let door = scene.add(Blocker::polyline([Vec2::ZERO, vec2(0.0, 20.0)]).at(30.0, -10.0));
    scene[door].rotation = 0.0;
    let revisions =
        |scene: &Scene| scene.sight(Team(0)).fields().iter().map(|field| field.revision).collect::<Vec<_>>();
    let before = revisions(&scene);
    assert!(!scene.is_visible(at(60.0, 0.0)));
    scene[door].rotation = FRAC_PI_2;
    assert!(scene.is_visible(at(60.0, 0.0)) && revisions(&scene)[0] != before[0] && revisions(&scene)[1] == before[1]);
    scene.advance(0.1);
    scene[door].rotation = 0.0;
    assert!(!scene.is_visible(at(60.0, 0.0)) && scene.is_explored(at(60.0, 0.0)));
}

#[test]
fn a_crowd_of_eyes_sees_and_explores_what_each_would_alone() {
    // Each stands in the middle of a square of 50, with a wall to its right. Every fourth is of the other team.
    let (mut scene, team_of) = (Scene::new(), |index: u16| Team(u32::from(index % 4 == 3)));
    let posts = || (0..150).map(|index: u16| (index, 50.0 * vec2(f32::from(index % 15), f32::from(index / 15))));
    for (index, post) in posts() {
        scene.add(Eye::new(20.0).at(post.x, post.y).team(team_of(index)));
        scene.add(Blocker::polyline([vec2(10.0, -22.0), vec2(10.0, 22.0)]).at(post.x, post.y));
    }
    let assert_holds = |ask: &dyn Fn(Team, Vec3) -> bool| {
        for ((index, post), team) in posts().flat_map(|post| [(post, Team(0)), (post, Team(1))]) {
            let answers = [-21.0, -19.0, 9.0, 11.0].map(|x| ask(team, at(post.x + x, post.y)));
            assert_eq!(answers, [false, true, true, false].map(|sees| sees && team == team_of(index)), "{index}");
        }
    };
    assert_holds(&|team, point| scene.is_visible_to(team, point));
    scene.advance(0.1);
    assert_holds(&|team, point| scene.explored(team).unwrap().contains(point.truncate()));
}

#[test]
fn a_cone_sees_ahead_and_its_own_feet() {
    let (mut scene, eye) = watching();
    for direction in [0.0, 1.0, 3.0, -2.0] {
        scene[eye] = scene[eye].cone(1.0, direction);
        let sees = |(turn, distance): (f32, f32)| {
            scene.is_visible((Vec2::from_angle(direction + turn) * distance).extend(0.0))
        };
        assert_eq!(
            [(0.49, 99.0), (-0.49, 99.0), (3.0, 6.0), (0.51, 50.0), (-0.51, 50.0), (3.0, 7.0)].map(sees),
            [true, true, true, false, false, false]
        );
    }
}

#[test]
fn a_small_solid_is_seen_whole_and_a_large_one_to_a_depth_even_if_it_is_made_of_small_ones() {
    for is_tiled in [false, true] {
        let (mut scene, _) = watching();
        scene.fog.wall_depth = Some(8.0);
        scene.add(Blocker::rect(Rect::new(-50.0, -10.0, 30.0, 20.0)));
        let cells = (0..100).map(|i| Rect::new(20.0 + (i % 5 * 10) as f32, (i / 5 * 10 - 100) as f32, 10.0, 10.0));
        let solids = if is_tiled { cells.collect() } else { vec![Rect::new(20.0, -100.0, 50.0, 200.0)] };
        solids.into_iter().for_each(|solid| _ = scene.add(Blocker::rect(solid)));
        assert_eq!([-49.0, -51.0].map(|x| scene.is_visible(at(x, 0.0))), [true, false]);
        for y in (-80..80).map(|y| y as f32 + 0.3) {
            assert_eq!([27.5, 28.5, 75.0].map(|x| scene.is_visible(at(x, y))), [true, false, false], "{y}");
        }
    }
}

#[test]
fn voxels_and_meshes_stop_sight_by_themselves_and_edits_open_it() {
    let (mut scene, eye) = watching();
    let mut voxels = Voxels::new();
    let [stone, glass] = [Color::RED, Color::BLUE.faded(0.5)].map(|color| voxels.add_kind(color).unwrap());
    voxels.fill([20, -60, 0], [23, 60, 20], stone);
    voxels.fill([20, 20, 8], [23, 30, 12], glass);
    let (voxels, _) = add_voxels(&mut scene, voxels);
    // A wall of pieces, a turned box, and a sheet with no inside.
    let pieces = [-30.0, -10.0, 10.0]
        .map(|y| add_box(&mut scene, [vec3(-26.0, y, 0.0), vec3(-20.0, y + 20.0, 20.0)], Color::RED));
    let turned = add_box(&mut scene, [vec3(-5.0, 40.0, 0.0), vec3(5.0, 50.0, 20.0)], Color::RED);
    (scene[turned].rotation, scene[turned].scale.x) = (Quat::from_rotation_z(FRAC_PI_2 / 2.0), -1.0);
    let sheet = scene.add(Mesh::plane(vec2(10.0, 60.0)));
    scene.add(Model { rotation: Quat::from_rotation_x(FRAC_PI_2), ..Model::new(sheet).at(0.0, -40.0) });
    let seen = |scene: &Scene, points: &[Vec3]| {
        points.iter().map(|&point| u8::from(scene.is_visible(point))).collect::<Vec<_>>()
    };
    assert_eq!(
        seen(
            &scene,
            &[
                at(22.0, 0.0),
                at(24.0, 0.0),
                at(43.0, 50.0),
                at(0.0, 51.0),
                at(0.0, 53.0),
                at(0.0, -39.0),
                at(0.0, -41.0)
            ]
        ),
        [1, 0, 1, 1, 0, 1, 0]
    );
    assert!((-25..25).all(|y| scene.is_visible(at(-25.5, y as f32)) && !scene.is_visible(at(-26.5, y as f32))));

    scene[voxels].blast(vec3(21.0, 0.0, 10.0), 4.0);
    scene[pieces[1]].actor = true;
    scene[turned].blocks_sight = false;
    assert_eq!(seen(&scene, &[at(60.0, 0.0), at(60.0, -30.0), at(-60.0, 0.0), at(0.0, 53.0)]), [1, 0, 1, 1]);
    scene[eye].position.z = 21.0;
    assert!(scene.is_visible(at(60.0, -30.0)));
}

#[test]
fn teams_see_and_explore_apart_and_an_eye_goes_with_its_carrier() {
    let (mut scene, other) = (Scene::new(), Team(7));
    assert!(scene.is_visible(at(5.0, 5.0)) && scene.is_explored(at(5.0, 5.0)));
    let scout = scene.add(Sprite::upright(ImageId::default()).at(1000.0, 0.0));
    scene.add(Eye::new(100.0).team(other).on(scout));
    scene.advance(0.1);
    scene[scout].position.x = 2000.0;
    let state =
        |scene: &Scene, team, x| (scene.is_visible_to(team, at(x, 0.0)), scene.is_explored_by(team, at(x, 0.0)));
    assert_eq!(
        [1000.0, 1500.0, 2000.0].map(|x| state(&scene, other, x)),
        [(false, true), (false, false), (true, true)]
    );
    assert_eq!([1000.0, 2000.0].map(|x| state(&scene, Team(0), x)), [(false, false); 2]);
    assert!(!scene.is_visible(at(2000.0, 0.0)));
    scene.camera.team = Some(other);
    assert!(scene.is_visible(at(2000.0, 0.0)));
    scene.remove(scout);
    assert!(!scene.is_visible(at(2000.0, 0.0)), "the fog stays when the last eye is gone");
    scene.forget_explored(other);
    assert_eq!(state(&scene, other, 1000.0), (false, false));
}

#[test]
fn areas_are_revealed_from_code_and_memory_follows_the_area() {
    let (mut scene, eye) = watching();
    scene.explore(Team(0), Rect::new(-1000.0, 500.0, 300.0, 200.0)).unwrap();
    scene.explore_around(Team(0), at(700.0, -700.0), 50.0).unwrap();
    let points = [
        at(-999.0, 501.0),
        at(-701.0, 699.0),
        at(734.0, -734.0),
        at(-1001.0, 501.0),
        at(-701.0, 701.0),
        at(737.0, -737.0),
    ];
    assert_eq!(points.map(|point| scene.is_explored(point)), [true, true, true, false, false, false]);
    assert!(!points.iter().any(|&point| scene.is_visible(point)));
    for far in [-3e6, 0.0, 3e6] {
        scene[eye].position = Vec3::splat(far);
        scene.advance(0.1);
    }
    assert!(scene.is_explored(at(-3e6, -3e6)) && scene.explored(Team(0)).unwrap().tiles().len() < 100);
    for area in [Rect::new(0.0, 0.0, 1e9, 1.0), Rect::new(f32::NAN, 0.0, 1.0, 1.0)] {
        assert_matches!(scene.explore(Team(0), area), Err(SceneError::AreaTooLarge { .. }));
    }
}

fn saved_game() -> Scene {
    let (mut scene, _) = watching();
    scene.add(wall_at(20.0));
    scene.explore(Team(3), Rect::new(-200.0, 300.0, 400.0, 200.0)).unwrap();
    scene
}

#[test]
fn a_save_holds_every_team_and_what_is_in_sight() {
    let (saved, mut loaded) = (saved_game(), Scene::new());
    loaded.explore(Team(0), Rect::new(900.0, 0.0, 9.0, 9.0)).unwrap();
    loaded.load_explored(&saved.save_explored()).unwrap();
    let points = [at(19.0, 0.0), at(21.0, 0.0), at(-98.0, 0.0), at(0.0, 400.0), at(904.0, 4.0)];
    assert_eq!(points.map(|point| loaded.is_explored_by(Team(0), point)), [true, false, true, false, false]);
    assert_eq!(points.map(|point| loaded.is_explored_by(Team(3), point)), [false, false, false, true, false]);
    assert_eq!(loaded.save_explored(), saved.save_explored());
}

#[test]
fn a_damaged_or_newer_save_is_refused_and_changes_nothing() {
    let mut scene = saved_game();
    let whole = scene.save_explored();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 4;
        assert!(scene.load_explored(&whole[..at]).is_err() && scene.load_explored(&flipped).is_err(), "{at}");
    }
    assert_eq!(scene.load_explored(b"PNG picture"), Err(SceneError::NotAFogSave));
    assert_eq!(scene.load_explored(&whole[..99]), Err(SceneError::DamagedFogSave));
    assert_eq!(scene.load_explored(b"OLFG\x02\0\0\0"), Err(SceneError::NewerFogSave { version: 2, known: 1 }));
    assert_eq!(scene.save_explored(), whole);
}

/// These bytes are written from the manual, and must load for good.
#[test]
fn version_1_of_the_save_loads() {
    let mut rows = [0_u64; 64];
    rows[2] = 1 << 5;
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (head, tiles) = (words(&[1, 9, 2_f32.to_bits(), 2]), [words(&[u32::MAX, 0]), vec![1], words(&[0, 1]), vec![0]]);
    let mut bytes = [b"OLFG".into(), head, tiles.concat(), rows.map(u64::to_le_bytes).concat()].concat();
    let mut sum = flate2::Crc::new();
    sum.update(&bytes);
    bytes.extend(sum.sum().to_le_bytes());
    let mut scene = Scene::new();
    scene.load_explored(&bytes).unwrap();
    let points = [at(-127.0, 127.0), at(11.0, 133.0), at(1.0, 1.0), at(13.0, 133.0)];
    assert_eq!(points.map(|point| scene.is_explored_by(Team(9), point)), [true, true, false, false]);
}

#[test]
fn odd_eyes_and_points_do_no_harm() {
    let (mut scene, _) = watching();
    scene.add(wall_at(0.0));
    scene.add(Blocker::polygon([Vec2::ZERO, vec2(9.0, 9.0), vec2(9.0, 0.0), vec2(0.0, 9.0)]));
    for radius in [0.0, -4.0, f32::NAN, 1e-30] {
        scene.add(Eye::new(radius).at(300.0, 0.0));
    }
    for eye in [
        Eye::new(9.0).at(f32::NAN, 0.0),
        Eye::new(9.0).at(1e30, 0.0),
        Eye::new(9.0).cone(f32::NAN, 0.0),
        Eye::new(f32::INFINITY).team(Team(1)),
    ] {
        scene.add(eye);
    }
    scene.advance(0.1);
    assert!(
        [at(300.0, 0.0), Vec3::NAN, Vec3::INFINITY]
            .iter()
            .all(|&point| !scene.is_visible(point) && !scene.is_explored(point))
    );
    assert!(scene.is_visible_to(Team(1), at(-5000.0, 0.0)) && scene.is_explored(at(-50.0, 0.0)));
    assert_eq!(crate::harness::shoot(&scene).get(0, 0), Color::BLACK);
}

#[test]
fn a_level_has_eyes() {
    let map = |properties: &str| {
        let text = format!(
            r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16"><objectgroup name="a">
            <object id="4" name="ward" class="Eye" x="40" y="50"><point/><properties>{properties}</properties></object></objectgroup></map>"#
        );
        overlight::import(&Memory::default().with("a.tmx", text.into_bytes()), "a.tmx").map(|imported| imported.scene)
    };
    let scene = map("").unwrap();
    assert_eq!([295.0, 297.0].map(|x| scene.is_visible(at(x, 50.0))), [true, false]);
    let scene = map(r#"<property name="radius" value="30"/><property name="team" type="int" value="2"/><property name="angle" value="90"/>"#).unwrap();
    assert_eq!([69.0, 71.0, 20.0].map(|x| scene.is_visible_to(Team(2), at(x, 50.0))), [true, false, false]);
    let error = map(r#"<property name="team" value="red"/>"#).unwrap_err().to_string();
    assert!(error.contains("ward") && error.contains("`team`"), "{error}");
}
