use overlight::prelude::*;

use crate::harness::*;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// The box x 0..4, y 0..1, one tile tall, on 64x32 diamonds.
fn long_block(color: Color) -> Image {
    masked(160, 112, color, |x, y| {
        let (x, y) = (x as f32 + 0.5 - 32.0, y as f32 + 0.5 - 32.0);
        let (back, front) = (x.abs() / 2.0, 80.0 - (x - 96.0).abs() / 2.0);
        (back - 32.0..front).contains(&y)
    })
}

/// Scene 1. With one faint texel in each image, all three take the path of soft art.
#[test]
fn a_long_block_sorts_between_two_actors() {
    for is_soft in [false, true] {
        let softened = |mut image: Image| {
            image.set(0, 0, if is_soft { Color::WHITE.faded(0.004) } else { image.get(0, 0) });
            image
        };
        for order in ORDERS {
            let mut scene = stage();
            scene.camera.projection = Projection::ISOMETRIC;
            scene.camera.show_from(vec2(-64.0, -64.0), UVec2::splat(SIZE));
            let [block, red, green] =
                [long_block(Color::BLUE), Image::filled(24, 48, Color::RED), Image::filled(24, 48, Color::GREEN)]
                    .map(|image| scene.add(softened(image)));
            let sprites = [
                Sprite::block(block, vec3(128.0, 32.0, 32.0)).at(64.0, 16.0),
                Sprite::upright(red).at(0.8 * 32.0, 1.3 * 32.0),
                Sprite::upright(green).at(3.2 * 32.0, -0.3 * 32.0),
            ];
            for index in order {
                scene.add(sprites[index].clone());
            }
            let block = long_block(Color::BLUE);
            assert_pixels(&shoot(&scene), 1, |x, y| match () {
                () if is_soft && [(36, 50), (164, 62)].contains(&(x, y)) => None,
                () if within(x, y, [36, 50, 24, 48]) => Some(Color::RED),
                () if block.get(x.wrapping_sub(32), y.wrapping_sub(32)).a > 0 => Some(Color::BLUE),
                () if within(x, y, [164, 62, 24, 48]) => Some(Color::GREEN),
                () => Some(Color::BLACK),
            });
        }
    }
}

/// Scene 2.
#[test]
fn an_actor_slots_between_tall_tiles() {
    let picture = |first: i32| {
        let (mut scene, mut level) = (stage(), Level::new(Grid::isometric(64, 32)));
        let diamond =
            masked(64, 32, Color::WHITE, |x, y| (x as f32 - 31.5).abs() / 2.0 + (y as f32 - 15.5).abs() <= 16.0);
        let (mut floor, mut things) = (TileMap::default(), TileMap::default());
        floor.fill((0, 0), (128, 128), level.add_tile(scene.add(diamond)));
        things.set((first, first), level.add_tile(plain(&mut scene, 64, 96, Color::BLUE)));
        things.set(
            (first + 1, first + 1),
            level.add_tile(TileKind::new(plain(&mut scene, 12, 96, Color::CYAN)).offset(26.0, 0.0)),
        );
        level.add_layer(Layer::of_tiles("floor", floor));
        level.add_layer(Layer::of_tiles("things", things));
        scene.set_level(level);
        let (actor, between) = (plain(&mut scene, 24, 48, Color::RED), (first + 1) as f32 * 32.0);
        let actor = scene.add(Sprite::upright(actor).at(between, between));
        scene.camera.follow(actor);
        shoot(&scene)
    };
    assert_pixels(&picture(63), 0, |x, y| match () {
        () if within(x, y, [122, 64, 12, 96]) => Color::CYAN,
        () if within(x, y, [116, 80, 24, 48]) => Color::RED,
        () if within(x, y, [96, 32, 64, 96]) => Color::BLUE,
        () => Color::WHITE,
    });
    assert_same(&picture(43), &picture(63), 0);
}

/// Scene 3.
#[test]
fn ties_hold_while_other_sprites_come_and_go() {
    let (mut scene, mut renderer, mut random) = (stage(), fresh(), fastrand::Rng::with_seed(3));
    let [red, blue] = [Color::RED, Color::BLUE].map(|color| color.faded(0.5));
    let images = [red, blue].map(|color| plain(&mut scene, 32, 32, color));
    let other = |random: &mut fastrand::Rng| {
        Sprite::upright(images[random.usize(..2)]).at(150.0 + random.f32() * 100.0, random.u8(60..100).into())
    };
    let mut others: Vec<_> = (0..1000).map(|_| scene.add(other(&mut random))).collect();
    // The later of the two takes over an older sprite's handle slot.
    for image in images {
        scene.remove(others.swap_remove(random.usize(..others.len())));
        scene.add(Sprite::upright(image).at(64.0, 80.0));
    }
    for _ in 0..120 {
        for _ in 0..40 {
            scene.remove(others.swap_remove(random.usize(..others.len())));
            others.push(scene.add(other(&mut random)));
            scene[others[random.usize(..others.len())]].position.y = random.u8(60..100).into();
        }
        assert_close(renderer.picture(&scene, SIZE, SIZE).unwrap().get(64, 64), over(blue, over(red, Color::BLACK)), 1);
    }
    assert_same(&renderer.picture(&scene, SIZE, SIZE).unwrap(), &shoot(&scene), 0);
}

#[test]
fn ties_go_to_the_later_sprite_however_each_is_drawn() {
    let ways: [fn(&mut Scene, Color) -> Sprite; 3] = [
        |scene, color| Sprite::upright(plain(scene, 8, 8, color)).actor(),
        |scene, color| Sprite::upright(plain(scene, 8, 8, color)).silhouette(Color::WHITE),
        |scene, color| {
            Sprite::upright(plain(scene, 8, 8, color)).actor().material(scene.add(Material::new(Technique::ALPHA)))
        },
    ];
    for (stance, z) in [(Stance::Upright, 0.0), (Stance::Ground, 0.0), (Stance::Ground, 2.0), (Stance::Overhead, 0.0)] {
        for order in ORDERS {
            let mut scene = stage();
            for (way, color) in order.into_iter().zip([Color::RED, Color::GREEN, Color::BLUE]) {
                let mut sprite = ways[way](&mut scene, color).at(40.3, 40.3).raised(z);
                sprite.stance = stance;
                scene.add(sprite);
            }
            let picture = shoot(&scene);
            assert_eq!(
                [Color::BLUE, Color::BLACK].map(|color| count(&picture, color)),
                [64, 256 * 256 - 64],
                "{stance:?} {order:?}"
            );
        }
    }
}

#[test]
fn one_actor_crosses_a_bridge_while_another_passes_under() {
    for alpha in [255, 160] {
        let mut scene = stage();
        let (upper, lower) = (Color { a: alpha, ..Color::RED }, Color { a: alpha, ..Color::GREEN });
        let [deck, rider, boat] = [(200, 60, Color::BLUE), (10, 24, upper), (10, 24, lower)]
            .map(|(width, height, color)| plain(&mut scene, width, height, color));
        // The rider's toes hang four texels under his foot line.
        scene.add(Sprite::upright(rider).anchor(0.5, 20.0 / 24.0).at(100.0, 120.0).raised(30.0));
        scene.add(Sprite::upright(boat).at(140.0, 140.0));
        scene.add(Sprite::ground(deck).at(128.0, 128.0).raised(30.0));
        assert_pixels(&shoot(&scene), 1, |x, y| match () {
            () if within(x, y, [95, 70, 10, 24]) => over(upper, Color::BLUE),
            () if within(x, y, [28, 68, 200, 60]) => Color::BLUE,
            () if within(x, y, [135, 116, 10, 24]) => over(lower, Color::BLACK),
            () => Color::BLACK,
        });
    }
}

#[test]
fn translucent_sheets_lie_in_the_order_of_their_height() {
    let mut scene = stage();
    let [high, low, rider, diver] =
        [Color::BLUE, Color::RED, Color::GREEN, Color::YELLOW].map(|color| color.faded(0.5));
    let [sheet_high, sheet_low] = [high, low].map(|color| plain(&mut scene, 200, 200, color));
    let [card_on, card_under] = [rider, diver].map(|color| plain(&mut scene, 8, 8, color));
    scene.add(Sprite::upright(card_on).at(100.0, 100.0).raised(32.0));
    scene.add(Sprite::upright(card_under).at(140.0, 200.0).raised(16.0));
    scene.add(Sprite::ground(sheet_high).at(128.0, 128.0).raised(32.0));
    scene.add(Sprite::ground(sheet_low).at(128.0, 150.0).raised(16.0));
    let (picture, bottom) = (shoot(&scene), over(low, Color::BLACK));
    assert_close(picture.get(128, 128), over(high, bottom), 2);
    assert_close(picture.get(100, 64), over(rider, over(high, bottom)), 2);
    assert_close(picture.get(140, 180), over(high, over(diver, bottom)), 2);
}

#[test]
fn the_floor_is_under_toes_and_overhead_art_over_everyone() {
    let mut scene = stage();
    let [roof, actor, rug] = [(40, 8, Color::BLUE), (10, 40, Color::RED), (40, 60, Color::GREEN)]
        .map(|(width, height, color)| plain(&mut scene, width, height, color));
    scene.add(Sprite::overhead(roof).at(100.0, 84.0));
    scene.add(Sprite::upright(actor).anchor(0.5, 0.5).at(100.0, 100.0));
    scene.add(Sprite::ground(rug).at(100.0, 110.0));
    let picture = shoot(&scene);
    assert_eq!([84, 95, 115, 125].map(|y| picture.get(100, y)), [Color::BLUE, Color::RED, Color::RED, Color::GREEN]);
}

#[test]
fn an_actor_can_stand_on_a_block() {
    let mut scene = stage();
    let [table, actor] = [(60, 50, Color::BLUE), (10, 20, Color::RED)]
        .map(|(width, height, color)| plain(&mut scene, width, height, color));
    scene.add(Sprite::upright(actor).at(90.0, 95.0).raised(20.0));
    scene.add(Sprite::upright(actor).at(115.0, 80.0));
    scene.add(Sprite::block(table, vec3(60.0, 30.0, 20.0)).at(100.0, 100.0));
    assert_pixels(&shoot(&scene), 0, |x, y| match () {
        () if within(x, y, [85, 55, 10, 20]) => Color::RED,
        () if within(x, y, [70, 65, 60, 50]) => Color::BLUE,
        () if within(x, y, [110, 60, 10, 20]) => Color::RED,
        () => Color::BLACK,
    });
}

/// With shadows in a scene, soft art's opaque texels write depth first, so that what they hide is not shaded.
#[test]
fn soft_art_hides_only_what_could_not_show_through_it() {
    for seed in 0..4 {
        let (mut scene, mut random) = (white_stage(), fastrand::Rng::with_seed(seed));
        scene.add(Light::point(300.0).at(128.0, 128.0));
        let crown = scene.add(Image::from_fn(40, 60, |x, y| {
            let from_middle = (middle_of(x, y) / vec2(20.0, 30.0) - 1.0).length();
            Color::rgb(6 * x as u8, 200, 4 * y as u8).faded((4.0 * (1.0 - from_middle)).clamp(0.0, 1.0))
        }));
        let (body, glow) = (plain(&mut scene, 12, 24, Color::RED), scene.add(Material::new(Technique::ADDITIVE)));
        for index in 0..90 {
            let sprite = match index % 9 {
                0 => Sprite::upright(body).silhouette(Color::SKY),
                1 => Sprite::upright(crown).tint(Color::WHITE.faded(0.7)),
                2 => Sprite::upright(crown).material(glow),
                3 => Sprite::ground(crown),
                4 => Sprite::block(crown, vec3(40.0, 20.0, 40.0)),
                _ => Sprite::upright(crown).cuttable(true),
            };
            // No card stands inside a block, where an order of whole sprites would be wrong.
            let row = f32::from(random.u8(..9)) + if index % 9 == 4 { 0.5 } else { 0.0 };
            scene.add(sprite.at(random.f32() * 256.0, row * 32.0));
        }
        if seed >= 2 {
            let hero = scene.add(Sprite::upright(body).at(128.0, 98.0).actor());
            scene.add(Sprite::upright(crown).at(128.0, 126.0).cuttable(true));
            scene.camera.cut_away(hero);
            scene.camera.cut_style.outline = Some(Color::WHITE.faded(0.6));
            scene.add(Eye::new(110.0).on(hero));
            scene.fog.softness = 40.0;
        }
        let shoot = |scene: &Scene| {
            with_shared(|shared| {
                let picture = shared.picture(scene, SIZE, SIZE).unwrap();
                (picture, shared.stats().batches.iter().any(|batch| batch.step == "soft depth"))
            })
        };
        let (painted, had_depth) = shoot(&scene);
        scene.add(Blocker::rect(Rect::new(9_000.0, 0.0, 8.0, 8.0)));
        let (spared, has_depth) = shoot(&scene);
        assert_eq!([had_depth, has_depth], [false, true]);
        assert_same(&spared, &painted, 1);
    }
}
