//! Blood in water, and mist over the ground.

use overlight::{DebugView, prelude::*};

use crate::{
    harness::*,
    water::{POND, ink},
};

fn calm() -> Scene {
    let mut scene = white_stage();
    scene.wind.strength = 0.0;
    scene
}

fn lasting(dye: Dye) -> Dye {
    Dye { half_life: f32::INFINITY, ..dye.color(Color::RED) }
}

/// Runs to and fro along x, unseen.
fn add_stirrer(scene: &mut Scene) -> SpriteId {
    let body = plain(scene, 24, 24, Color::RED);
    scene.add(Sprite::upright(body).tint(Color::CLEAR).at(100.0, 160.0).actor())
}

fn dyed(picture: &Image) -> Rect {
    bounds_of(picture, |color| color.r > color.g.saturating_add(2))
}

#[test]
fn mist_is_stirred_but_does_not_cross_a_wall() {
    let mut studio = Studio::open();
    for kind in 0..3 {
        let mut scene = calm();
        let slant = if kind == 0 { 0.4 } else { 0.0 };
        let mesh = scene.add(Mesh::cuboid(vec3(0.5, 900.0, 30.0)));
        match kind {
            0 => _ = scene.add(Blocker::polyline([-300.0, 300.0].map(|y| vec2(130.0 + slant * y, 160.0 + y)))),
            1 => _ = scene.add(Model::new(mesh).at(130.0, 160.0)),
            _ => {}
        }
        let (mist, stirrer) = (scene.add(lasting(Dye::mist(10.0))), add_stirrer(&mut scene));
        scene.add(Plume::new(mist, 22.0).at(100.0, 160.0).density(20.0));
        (scene.wind.strength, scene.wind.direction) = (1.0, 0.0);
        let picture = studio
            .film(&mut scene, 15, 2.0, |scene, time| scene[stirrer].position.x = 120.0 - 40.0 * (5.0 * time).cos());
        let is_beyond = |x: u32, y: u32| x as f32 > 130.0 + slant * (y as f32 - 160.0) + 6.0;
        let beyond = (0..SIZE * SIZE)
            .filter(|i| is_beyond(i % SIZE, i / SIZE) && picture.get(i % SIZE, i / SIZE) != Color::WHITE)
            .count();
        assert!(
            dyed(&picture).size().y > 40.0 && if kind < 2 { beyond == 0 } else { beyond > 500 },
            "{beyond}: {}",
            keep(&picture, "mist")
        );
    }
}

#[test]
fn blood_drifts_with_the_flow_and_stays_in_its_water() {
    let mut studio = Studio::open();
    let mut scene = calm();
    scene.debug = Some(DebugView::Fluid);
    scene.add(ink(Water::rect(Rect::new(48.0, 96.0, 100.0, 128.0))).flow(3.0, 0.0));
    scene.add(ink(Water::rect(Rect::new(154.0, 96.0, 80.0, 128.0))));
    let (blood, stirrer) = (scene.add(lasting(Dye::blood())), add_stirrer(&mut scene));
    scene[stirrer].visible = false;
    scene.spill(blood, vec3(70.0, 160.0, 0.0), 16.0, 4.0);
    scene.spill(blood, vec3(70.0, 40.0, 0.0), 16.0, 4.0);
    let drifted = dyed(&studio.film(&mut scene, 15, 0.8, |_, _| {}));
    assert!(drifted.center().distance(vec2(103.0, 160.0)) < 8.0, "{drifted:?}");
    scene.add(Plume::new(blood, 30.0).at(124.0, 160.0).density(4.0));
    scene[stirrer].visible = true;
    let stirred = dyed(
        &studio.film(&mut scene, 15, 1.4, |scene, time| scene[stirrer].position.x = 140.0 - 50.0 * (5.0 * time).cos()),
    );
    assert!(stirred.max.x > 145.0 && Rect::new(48.0, 96.0, 100.0, 128.0).grown(2.0).encloses(stirred), "{stirred:?}");
}

#[test]
fn each_dye_shows_in_its_own_medium_and_fades_to_nothing() {
    let mut studio = Studio::open();
    let mut scene = calm();
    scene.add(ink(Water::rect(POND)));
    let clean = shoot(&scene);
    let [blood, mist] = [Dye::blood().color(Color::RED), Dye::mist(10.0).color(Color::GREEN)]
        .map(|dye| scene.add(Dye { half_life: 0.1, ..dye }));
    scene.spill(blood, vec3(128.0, 100.0, 0.0), 24.0, 8.0);
    scene.spill(mist, vec3(50.0, 160.0, 0.0), 24.0, 30.0);
    let picture = studio.film(&mut scene, 15, 0.2, |_, _| {});
    assert!(picture.get(128, 104).r > 240 && picture.get(128, 104).b < 15 && picture.get(128, 92) == Color::WHITE);
    assert!([44, 56].into_iter().all(|x| picture.get(x, 160).b < 200), "{}", keep(&picture, "dyes"));
    assert_same(&studio.film(&mut scene, 15, 1.6, |_, _| {}), &clean, 0);
}

#[test]
fn mist_is_there_at_once_wraps_legs_and_not_heads_and_glows_in_light() {
    let mut scene = calm();
    let (mist, body) = (scene.add(lasting(Dye::mist(16.0))), plain(&mut scene, 200, 40, Color::GREEN));
    let bank = scene.add(Plume::new(mist, f32::INFINITY).density(20.0));
    scene.add(Sprite::upright(body).at(128.0, 160.0));
    let picture = shoot(&scene);
    assert_pixels(&picture, 0, |x, y| within(x, y, [28, 120, 200, 24]).then_some(Color::GREEN));
    assert!((28..228).all(|x| picture.get(x, 158).r > 200 && picture.get(x, 158).g < 60));

    let mut night = dark_stage();
    let mist = night.add(Dye::mist(16.0).color(Color::WHITE));
    night.add(Light::point(120.0).at(128.0, 128.0).height(4.0));
    let clear = shoot(&night).get(128, 170).r;
    night.add(Plume { dye: mist, ..scene[bank] });
    let misty = shoot(&night.clone());
    assert!(misty.get(128, 170).r > clear + 60 && misty.get(4, 4) == Color::BLACK);
}

#[test]
fn in_thick_mist_a_painted_shadow_is_faint_and_never_a_lit_patch() {
    let mut scene = calm();
    let (mist, painted) = (scene.add(lasting(Dye::mist(64.0))), plain(&mut scene, 80, 20, Color::BLACK.faded(0.6)));
    scene.add(Plume::new(mist, f32::INFINITY).density(20.0));
    // The light reaches the art's foot line, and not the ground behind that.
    scene.add(Light::point(120.0).at(128.0, 170.0).height(6.0));
    scene.add(Blocker::polyline([vec2(0.0, 126.0), vec2(256.0, 126.0)]));
    let bare = shoot(&scene);
    scene.add(Sprite::upright(painted).anchor(0.5, 0.5).at(128.0, 128.0));
    let picture = shoot(&scene);
    for (x, y) in (88..168).flat_map(|x| (118..138).map(move |y| (x, y))) {
        let [found, before] = [&picture, &bare].map(|it| f32::from(it.get(x, y).r));
        assert!((0.8 * before..=before).contains(&found), "{x}, {y}: {found} of {before}");
    }
}

#[test]
fn the_field_holds_still_under_a_camera_that_moves() {
    let mut studio = Studio::open();
    let mut after = |pace: Vec3| {
        let mut scene = calm();
        let mist = scene.add(lasting(Dye::mist(10.0)));
        scene.spill(mist, vec3(128.0, 128.0, 0.0), 30.0, 2.0);
        studio.film(&mut scene, 15, 1.6, |scene, time| {
            scene.camera.position = vec3(128.0, 128.0, 0.0) + pace * (time * std::f32::consts::TAU / 1.6).sin()
        })
    };
    let still = after(Vec3::ZERO);
    assert!(dyed(&still).size().x > 40.0);
    assert_same(&after(vec3(97.3, -61.7, 0.0)), &still, 2);
}

#[test]
fn any_time_step_and_wild_numbers_leave_a_picture() {
    let mut scene = calm();
    let mist = scene.add(Dye::mist(10.0).color(Color::RED));
    scene.add(Plume::new(mist, 40.0).at(128.0, 128.0).density(3.0));
    for wild in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        scene.add(Plume::new(mist, wild).at(wild, 0.0).density(wild * 0.0));
        scene.add(Water {
            depth: wild,
            clarity: wild,
            waves: wild,
            flow: Vec2::splat(wild),
            ..Water::circle(wild).raised(wild)
        });
        scene.spill(mist, Vec3::splat(wild), wild, wild * 0.0);
        scene.blast(Vec3::splat(wild), wild, wild);
    }
    for seconds in [0.0, 1e-9, 5.0, 1e9, 0.016] {
        scene.advance(seconds);
        let picture = shoot(&scene);
        assert!(
            Rect::new(80.0, 80.0, 96.0, 96.0).encloses(dyed(&picture)) && picture.get(128, 128).g < 250,
            "{}",
            keep(&picture, "wild")
        );
    }
    (0..4).for_each(|_| _ = scene.add(Dye::blood()));
    assert!(fresh().picture(&scene, 8, 8).unwrap_err().to_string().contains("dyes"));
}
