use overlight::{SceneError, prelude::*};

use crate::harness::*;

fn frames<const N: usize>(scene: &mut Scene) -> [ImageId; N] {
    std::array::from_fn(|i| plain(scene, 4, 4, Color::rgb(10 * i as u8 + 10, 0, 0)))
}

/// Promise 9.
#[test]
fn frames_and_events_do_not_depend_on_the_frame_rate() {
    for rate in [2, 30, 60, 240] {
        let mut scene = stage();
        let images = frames::<4>(&mut scene);
        let walk = scene.add(Clip::new(images, 10.0).event(0, "left").event(2, "right"));
        let hero = scene.add(Sprite::ground(images[3]).at(8.0, 8.0));
        let mut events = Vec::new();
        for _ in 0..rate {
            scene.play(hero, walk);
            scene.advance(1.0 / f64::from(rate));
            events.extend(scene.events().iter().map(|event| (event.sprite, event.name.to_string())));
        }
        assert_eq!(events, ["left", "right", "left", "right", "left", "right"].map(|name| (hero, name.to_owned())));
        assert_eq!(shoot(&scene).get(8, 8), Color::rgb(30, 0, 0));
    }
}

#[test]
fn a_clip_that_plays_once_stays_on_its_last_frame_and_can_start_again() {
    let mut scene = Scene::new();
    let [first, last] = frames(&mut scene);
    let strike = scene.add(Clip::timed([(first, 0.1), (last, 0.3)]).once());
    let hero = scene.add(Sprite::upright(last));
    scene.play(hero, strike);
    for (step, image, playing) in [(0.05, first, Some(strike)), (0.1, last, Some(strike)), (9.0, last, None)] {
        scene.advance(step);
        assert_eq!((scene[hero].image, scene.playing(hero)), (image, playing));
    }
    scene.play(hero, strike);
    assert_eq!(scene[hero].image, first);
}

#[test]
fn each_of_eight_facings_has_its_frames_under_any_projection() {
    let mut scene = Scene::new();
    let images = frames::<8>(&mut scene);
    let clip = Facing::ALL
        .into_iter()
        .zip(images)
        .fold(Clip::new([images[0]], 1.0), |clip, (facing, image)| clip.facing(facing, [image]));
    let (clip, hero) = (scene.add(clip), scene.add(Sprite::upright(images[0])));
    scene.play(hero, clip);
    for (projection, first) in [(Projection::TopDown, 0), (Projection::ISOMETRIC, 1)] {
        scene.camera.projection = projection;
        for eighth in 0..8 {
            scene.face(hero, Vec2::from_angle(eighth as f32 * std::f32::consts::FRAC_PI_4).extend(0.0));
            assert_eq!(scene[hero].image, images[(eighth + first) % 8]);
        }
    }
}

#[test]
fn missing_facings_borrow_and_mirror_and_parts_keep_step() {
    let mut scene = Scene::new();
    let [south, east, hat_south, hat_east] = frames(&mut scene);
    let [body, hat] = [(south, east), (hat_south, hat_east)]
        .map(|(south, east)| scene.add(Clip::new([south], 1.0).facing(Facing::East, [east]).mirrored()));
    let hero = scene.add(Sprite::upright(south).part(Part::new(hat_south)));
    scene.play(hero, body);
    scene.play_part(hero, 0, hat).unwrap();
    assert_eq!(scene.play_part(hero, 1, hat), Err(SceneError::NoSuchPart { index: 1, count: 1 }));
    for (facing, expected) in [(Facing::SouthWest, (east, hat_east, true)), (Facing::South, (south, hat_south, false))]
    {
        scene.set_facing(hero, facing);
        assert_eq!((scene[hero].image, scene[hero].parts[0].image, scene[hero].flip_x), expected);
    }
}

#[test]
fn odd_clips_and_steps_change_nothing() {
    let mut scene = Scene::new();
    let [own, other] = frames(&mut scene);
    let hero = scene.add(Sprite::upright(own));
    for clip in [
        Clip::new([], 8.0).event(0, "none"),
        Clip::new([own, other], 0.0),
        Clip::timed([(own, f64::NAN), (other, -1.0)]),
    ] {
        let clip = scene.add(clip);
        scene.play(hero, clip);
        [1.0, f64::NAN, -5.0, f64::INFINITY].into_iter().for_each(|step| scene.advance(step));
        assert_eq!(scene[hero].image, own);
    }
    assert_eq!(scene.time(), 3.0);
}
