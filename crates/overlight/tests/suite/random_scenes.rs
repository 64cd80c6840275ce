//! Scenes that change at random, against a plain painter on the CPU and against a fresh renderer.

use fastrand::Rng;
use overlight::prelude::*;

use crate::harness::*;

const VIEW: u32 = 96;

fn color(random: &mut Rng) -> Color {
    Color::rgb(random.u8(40..), random.u8(40..), random.u8(40..))
}

/// On a coarse grid, so that there are many ties.
fn position(random: &mut Rng) -> Vec3 {
    vec3(random.i16(-100..200).into(), f32::from(random.i16(-12..24)) * 8.0, 0.0)
}

fn sprite(random: &mut Rng, images: &[ImageId]) -> Sprite {
    let mut sprite = Sprite::upright(images[random.usize(..images.len())]).flip(random.bool(), false);
    sprite.position = position(random);
    sprite.actor = random.u8(..4) == 0;
    sprite.silhouette =
        (random.u8(..3) == 0).then(|| color(random).faded(if random.bool() { 1.0 } else { 0.6 }).into());
    sprite
}

fn paint(scene: &Scene, corner: Vec2) -> Image {
    let mut sprites: Vec<_> =
        scene.sprites().iter().map(|(_, sprite)| sprite).filter(|sprite| sprite.visible).collect();
    sprites.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    Image::from_fn(VIEW, VIEW, |x, y| {
        let texel_of = |sprite: &Sprite| {
            let image = scene.image(sprite.image).unwrap();
            let at = (corner + uvec2(x, y).as_vec2() - sprite.position.truncate()
                + image.size().as_vec2() * vec2(0.5, 1.0))
            .as_ivec2();
            let row = image.rows().nth(usize::try_from(at.y).ok()?)?;
            let column = if sprite.flip_x { row.len() as i32 - 1 - at.x } else { at.x };
            row.get(usize::try_from(column).ok()?).copied().filter(|texel| texel.a > 0)
        };
        let layers: Vec<_> = sprites.iter().filter_map(|&sprite| Some((sprite, texel_of(sprite)?))).collect();
        let nearest_marked = layers.iter().rposition(|(sprite, _)| sprite.silhouette.is_some());
        layers.iter().enumerate().fold(Color::BLACK, |under, (index, &(sprite, texel))| {
            let silhouette = nearest_marked
                .filter(|&marked| marked < index && !sprite.is_actor())
                .and_then(|marked| layers[marked].0.silhouette);
            let shown = silhouette
                .map_or(texel, |silhouette| Color { a: texel.a, ..over(silhouette.color, Color { a: 255, ..texel }) });
            over(shown, under)
        })
    })
}

#[test]
fn changing_scenes_match_a_plain_painter() {
    let mut renderer = fresh();
    for seed in 0..4 {
        let (mut random, mut scene) = (Rng::with_seed(seed), stage());
        let alphas: [&[u8]; 3] = [&[255], &[0, 255, 255], &[0, 140, 200, 255]];
        let images: Vec<_> = (0..9)
            .map(|i| {
                let (base, size) = (color(&mut random), [random.u32(4..20) * 2, random.u32(8..50)]);
                scene.add(Image::from_fn(size[0], size[1], |_, _| Color {
                    a: *random.choice(alphas[i % 3]).unwrap(),
                    ..base
                }))
            })
            .collect();
        let mut sprites: Vec<_> = (0..120).map(|_| scene.add(sprite(&mut random, &images))).collect();
        for frame in 0..300 {
            for _ in 0..random.usize(..12) {
                let index = random.usize(..sprites.len());
                match random.u8(..8) {
                    0..3 => {
                        scene.remove(sprites[index]);
                        sprites[index] = scene.add(sprite(&mut random, &images));
                    }
                    3 => scene[sprites[index]] = sprite(&mut random, &images),
                    4 => scene[sprites[index]].visible.toggle(),
                    _ => scene[sprites[index]].position = position(&mut random),
                }
            }
            let corner = vec2((frame as f32 / 20.0).sin() * 90.0, (frame as f32 / 33.0).sin() * 90.0).round();
            scene.camera.show_from(corner, UVec2::splat(VIEW));
            let picture = renderer.picture(&scene, VIEW, VIEW).unwrap();
            if frame % 50 == 49 {
                assert_same(&picture, &paint(&scene, corner), 3);
                // Promise 9.
                assert_same(&picture, &shoot_with(&scene.clone(), (VIEW, VIEW), 1), 0);
            }
        }
    }
}
