use std::f32::consts::FRAC_PI_2;

use overlight::prelude::*;

use crate::harness::*;

/// Draws one sprite of an 8x6 image at (100, 100), and checks the texel that `source` names for each pixel from there.
#[track_caller]
fn assert_placed(build: impl FnOnce(ImageId) -> Sprite, source: impl Fn(i32, i32) -> (i32, i32)) {
    let (mut scene, image) = (stage(), unique(8, 6));
    let id = scene.add(image.clone());
    scene.add(build(id).at(100.0, 100.0));
    assert_pixels(&shoot(&scene), 0, |x, y| {
        let (x, y) = source(x as i32 - 100, y as i32 - 100);
        over(image.get(x as u32, y as u32), Color::BLACK)
    });
}

#[test]
fn anchors_follow_the_stance() {
    assert_placed(Sprite::upright, |x, y| (x + 4, y + 6));
    assert_placed(Sprite::ground, |x, y| (x + 4, y + 3));
    assert_placed(Sprite::overhead, |x, y| (x + 4, y + 3));
    assert_placed(|image| Sprite::block(image, vec3(8.0, 4.0, 2.0)), |x, y| (x + 4, y + 4));
    assert_placed(|image| Sprite::upright(image).anchor(0.25, 0.5), |x, y| (x + 2, y + 3));
}

#[test]
fn height_moves_a_sprite_up() {
    assert_placed(|image| Sprite::upright(image).raised(10.0), |x, y| (x + 4, y + 16));
    assert_placed(|image| Sprite::ground(image).raised(10.0), |x, y| (x + 4, y + 13));
    assert_placed(|image| Sprite::upright(image).anchor(0.5, 0.5).raised(10.0), |x, y| (x + 4, y + 13));
}

#[test]
fn flips_turns_and_scales() {
    assert_placed(|image| Sprite::upright(image).anchor(0.25, 1.0).flip(true, false), |x, y| (1 - x, y + 6));
    assert_placed(|image| Sprite::upright(image).flip(false, true), |x, y| (x + 4, -1 - y));
    assert_placed(|image| Sprite::upright(image).rotation(FRAC_PI_2), |x, y| (y + 4, 5 - x));
    assert_placed(|image| Sprite::ground(image).rotation(FRAC_PI_2).raised(1.0), |x, y| (y + 5, 2 - x));
    assert_placed(|image| Sprite::upright(image).scale(3.0), |x, y| (x.div_euclid(3) + 4, y.div_euclid(3) + 6));
}

#[test]
fn half_pixel_positions_keep_every_texel() {
    let (mut scene, image) = (stage(), unique(31, 31));
    let id = scene.add(image.clone());
    scene.add(Sprite::ground(id).at(100.0, 100.0));
    assert_same(&shoot(&scene).cropped(84, 84, 31, 31), &image, 0);
}

#[test]
fn tint_multiplies_and_fades() {
    let mut scene = stage();
    scene.background = Color::BLUE;
    let image = plain(&mut scene, 8, 8, Color::rgb(200, 100, 50));
    scene.add(Sprite::ground(image).at(10.0, 10.0).tint(Color::rgb(128, 255, 0)));
    scene.add(Sprite::ground(image).at(30.0, 10.0).tint(Color::WHITE.faded(0.25)));
    let picture = shoot(&scene);
    assert_close(picture.get(10, 10), Color::rgb(100, 100, 0), 1);
    assert_close(picture.get(30, 10), Color::rgb(50, 25, 204), 1);
}

#[test]
fn parts_move_flip_and_sort_as_one() {
    let mut scene = stage();
    let [body, sword, cape] = [(8, Color::RED), (4, Color::GREEN), (12, Color::BLUE)]
        .map(|(width, color)| plain(&mut scene, width, 8, color));
    let rival = plain(&mut scene, 40, 2, Color::WHITE);
    let hero = scene.add(Sprite::upright(body).part(Part::new(sword).at(5.0, 0.0)).part(Part::new(cape).behind()));
    scene.add(Sprite::upright(rival).at(100.0, 100.0));
    scene[hero].position = vec3(100.0, 100.0, 0.0);
    for flip in [false, true] {
        scene[hero].flip_x = flip;
        assert_pixels(&shoot(&scene), 0, |x, y| match (if flip { 199 - x.min(199) } else { x }, y) {
            (80..120, 98..100) => Color::WHITE,
            (103..107, 92..100) => Color::GREEN,
            (96..103, 92..100) => Color::RED,
            (94..106, 92..100) => Color::BLUE,
            _ => Color::BLACK,
        });
    }
}

#[test]
fn stale_handles_reach_nothing() {
    let mut scene = stage();
    let image = plain(&mut scene, 8, 8, Color::RED);
    let gone = scene.add(Sprite::ground(image).at(50.0, 50.0));
    assert!(scene.remove(gone));
    let heir = scene.add(Sprite::ground(image).at(20.0, 20.0));
    scene[gone].position.x = 90.0;
    scene[gone].tint = Color::BLACK;
    scene.camera.follow(gone);
    assert!(!scene.remove(gone) && scene.get(gone).is_none());
    assert_eq!((scene[gone].position, scene[heir].position), (Vec3::ZERO, vec3(20.0, 20.0, 0.0)));
    assert_pixels(&shoot(&scene), 0, |x, y| if within(x, y, [16, 16, 8, 8]) { Color::RED } else { Color::BLACK });
}

#[test]
fn a_sprite_whose_numbers_make_no_picture_is_left_out() {
    let breakages: [fn(&mut Sprite); 7] = [
        |sprite| sprite.position.x = f32::NAN,
        |sprite| sprite.position.z = f32::INFINITY,
        |sprite| sprite.position.y = 1e30,
        |sprite| sprite.scale.x = f32::NAN,
        |sprite| sprite.scale = Vec2::ZERO,
        |sprite| sprite.rotation = f32::INFINITY,
        |sprite| sprite.anchor = Some(Vec2::NAN),
    ];
    let mut scene = stage();
    let [solid, soft] = [255, 128].map(|alpha| plain(&mut scene, 8, 8, Color::rgba(255, 0, 0, alpha)));
    scene.add(Sprite::upright(solid).at(20.0, 20.0));
    let (mut renderer, expected) = (fresh(), shoot(&scene));
    for (image, breakage) in [solid, soft].into_iter().flat_map(|image| breakages.map(|breakage| (image, breakage))) {
        let sprite = scene.add(Sprite::upright(image).at(60.0, 60.0).silhouette(Color::SKY));
        assert_ne!(renderer.picture(&scene, SIZE, SIZE).unwrap(), expected);
        breakage(&mut scene[sprite]);
        assert_same(&renderer.picture(&scene, SIZE, SIZE).unwrap(), &expected, 0);
    }
}

/// Scene 8.
#[test]
fn a_smooth_filter_leaves_no_dark_fringe() {
    for (filter, scale, samples) in
        [(Filter::Linear, 7.3, 1), (Filter::Linear, 0.4, 1), (Filter::Sharp, 7.3, 1), (Filter::Linear, 7.3, 4)]
    {
        let mut scene = stage();
        let disc = scene.add(masked(16, 16, Color::WHITE, |x, y| (uvec2(x, y).as_vec2() - 7.5).length() <= 6.0));
        scene.filter = filter;
        scene.add(Sprite::ground(disc).at(128.0, 128.0).rotation(30_f32.to_radians()).scale(scale));
        assert_eq!(shoot_with(&scene, (SIZE, SIZE), samples).get(128, 128), Color::WHITE);
        scene.background = Color::WHITE;
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 1, |_, _| Color::WHITE);
    }
}
