use overlight::prelude::*;

use crate::harness::*;

const MARK: Color = Color::MAGENTA;
/// Where [`with_hero`] draws him.
const HERO: [u32; 4] = [112, 80, 32, 48];

fn with_hero(silhouette: impl Into<Silhouette>) -> (Scene, SpriteId) {
    let mut scene = stage();
    let body = plain(&mut scene, 32, 48, Color::RED);
    let hero = scene.add(Sprite::upright(body).at(128.0, 128.0).silhouette(silhouette));
    (scene, hero)
}

/// The ways in which a 64x80 picture can stand with its top left corner at (96, 64).
const COVERS: [fn(&mut Scene, Image); 3] = [
    |scene, image| {
        let image = scene.add(image);
        scene.add(Sprite::upright(image).at(128.0, 144.0));
    },
    |scene, image| stand_tile(scene, image, StanceKind::Upright),
    |scene, image| stand_tile(scene, image, StanceKind::Block),
];

fn stand_tile(scene: &mut Scene, image: Image, stance: StanceKind) {
    let (image, mut tiles) = (scene.add(image), TileMap::default());
    tiles.set((6, 8), scene.level_mut().add_tile(image));
    scene.level_mut().add_layer(Layer::of_tiles("walls", tiles).stance(stance));
}

/// Scene 16.
#[test]
fn a_silhouette_is_exactly_what_scenery_covers() {
    let (mut scene, hero) = with_hero(MARK);
    let arm = plain(&mut scene, 8, 24, Color::GREEN);
    scene[hero].parts.push(Part::new(arm).at(16.0, -10.0));
    let own = |x, y| {
        if within(x, y, [140, 94, 8, 24]) { Some(Color::GREEN) } else { within(x, y, HERO).then_some(Color::RED) }
    };
    assert_pixels(&shoot(&scene), 0, |x, y| own(x, y).unwrap_or(Color::BLACK));

    let wall = plain(&mut scene, 128, 256, Color::BLUE);
    let wall = scene.add(Sprite::upright(wall).at(192.0, 256.0));
    for samples in [1, 4] {
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 0, |x, y| match (x >= 128, own(x, y)) {
            (true, own) => own.map_or(Color::BLUE, |_| MARK),
            (false, own) => own.unwrap_or(Color::BLACK),
        });
    }
    let quiet: [fn(&mut Sprite); 2] = [|wall| wall.actor = true, |wall| (wall.actor, wall.reveals) = (false, false)];
    for quieten in quiet {
        quieten(&mut scene[wall]);
        assert_pixels(&shoot(&scene), 0, |x, y| if x >= 128 { Color::BLUE } else { own(x, y).unwrap_or(Color::BLACK) });
    }
}

#[test]
fn in_a_large_picture_a_hero_leaves_no_silhouette_where_he_was() {
    let (mut scene, hero) = with_hero(MARK);
    let (wall, mut renderer) = (plain(&mut scene, 1024, 1024, Color::BLUE), fresh());
    scene.add(Sprite::upright(wall).at(128.0, 600.0));
    scene.camera.show_from(Vec2::ZERO, uvec2(1024, 576));
    // Actors that cover each other leave their marks in another texture, which starts with a clear too.
    for (frame, x) in [128, 140, 500, 128, 300].into_iter().enumerate() {
        (scene[hero].position.x, scene.actors_cover_actors) = (x as f32, matches!(frame, 2 | 3));
        let picture = renderer.picture(&scene, 1024, 576).unwrap();
        assert_eq!(bounds_of(&picture, |color| color == MARK), Rect::new(x as f32 - 16.0, 80.0, 32.0, 48.0));
        assert_eq!(renderer.stats().batches.iter().any(|batch| batch.step == "wipe marks"), !matches!(frame, 0 | 2));
    }
}

#[test]
fn any_number_of_actors_keep_their_own_colours() {
    let color = |i: u32| Color::rgb(i as u8, 255, (i / 256) as u8);
    let mut scene = stage();
    let (body, wall) = (plain(&mut scene, 8, 8, Color::RED), plain(&mut scene, SIZE, 2 * SIZE, Color::BLUE));
    scene.add(Sprite::upright(wall).at(128.0, 300.0));
    let mut renderer = fresh();
    // 255 is the most that a byte can number.
    for actors in [0..255, 255..256, 256..1024] {
        for (i, x, y) in actors.clone().map(|i| (i, i % 32, i / 32)) {
            scene.add(Sprite::upright(body).at(8.0 * x as f32 + 4.0, 8.0 * y as f32 + 8.0).silhouette(color(i)));
        }
        assert_pixels(&renderer.picture(&scene, SIZE, SIZE).unwrap(), 0, |x, y| {
            Some(y / 8 * 32 + x / 8).filter(|&i| i < actors.end).map_or(Color::BLUE, color)
        });
    }
}

#[test]
fn silhouettes_that_keep_changing_colour_need_no_more_memory() {
    let (mut scene, mut renderer, mut held) = (stage(), fresh(), None);
    let (body, wall) = (plain(&mut scene, 8, 8, Color::RED), plain(&mut scene, SIZE, 2 * SIZE, Color::BLUE));
    scene.add(Sprite::upright(wall).at(128.0, 300.0));
    let actors: Vec<_> = (0..32).map(|x| scene.add(Sprite::upright(body).at(8.0 * x as f32 + 4.0, 8.0))).collect();
    for frame in 0..24 {
        // Every fourth keeps its first colour.
        let color = |x: u32| Color::rgb(x as u8, 255, if x.is_multiple_of(4) { 0 } else { frame });
        for (x, &actor) in (0..).zip(&actors).filter(|(x, _)| frame == 0 || x % 4 != 0) {
            scene[actor].silhouette = Some(color(x).into());
        }
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_pixels(&picture, 0, |x, y| if y < 8 { color(x / 8) } else { Color::BLUE });
        assert_eq!(*held.get_or_insert(renderer.stats().gpu_bytes), renderer.stats().gpu_bytes);
    }
}

#[test]
fn a_fence_shows_the_silhouette_on_its_bars_and_the_actor_in_its_gaps() {
    for cover in COVERS {
        let (mut scene, hero) = with_hero(MARK);
        cover(&mut scene, masked(64, 80, Color::BLUE, |x, _| x % 4 < 2));
        let is_bar = |x, y| within(x, y, [96, 64, 64, 80]) && x % 4 < 2;
        for samples in [1, 4] {
            assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 0, |x, y| {
                match (is_bar(x, y), within(x, y, HERO)) {
                    (true, true) => MARK,
                    (true, false) => Color::BLUE,
                    (false, true) => Color::RED,
                    (false, false) => Color::BLACK,
                }
            });
        }
        scene[hero].position.y = 146.0;
        let in_front = shoot(&scene);
        assert_eq!((count(&in_front, MARK), count(&in_front, Color::RED)), (0, 32 * 48));
    }
}

#[test]
fn soft_scenery_covers_in_proportion() {
    let leaves = |x: u32| Color::rgba(0, 200, 0, (x * 4 + 3) as u8);
    for (cover, hero_alpha) in COVERS.into_iter().flat_map(|cover| [(cover, 255), (cover, 254)]) {
        let (mut scene, hero) = with_hero(MARK);
        scene[hero].tint.a = hero_alpha;
        cover(&mut scene, Image::from_fn(64, 80, |x, _| leaves(x)));
        let covered =
            |x, y, color: Color| within(x, y, HERO).then(|| over(Color { a: leaves(x - 96).a, ..color }, Color::RED));
        assert_pixels(&shoot(&scene), 2, |x, y| covered(x, y, MARK));
        scene[hero].silhouette = None;
        assert_pixels(&shoot(&scene), 2, |x, y| covered(x, y, leaves(0)));
    }
}

#[test]
fn a_painted_shadow_triggers_no_silhouette() {
    for cover in COVERS {
        let (mut scene, _) = with_hero(MARK);
        cover(
            &mut scene,
            Image::from_fn(64, 80, |x, _| if x < 32 { Color::BLACK } else { Color::rgba(8, 8, 12, 180) }),
        );
        let picture = shoot(&scene);
        assert_eq!(bounds_of(&picture, |color| color.b > 16), Rect::new(112.0, 80.0, 16.0, 48.0));
        assert_eq!(picture.get(120, 100), MARK);
    }
}

#[test]
fn the_nearer_silhouette_wins_and_an_actor_in_front_is_left_alone() {
    for cover in COVERS {
        let (mut scene, _) = with_hero(MARK);
        let [small, front] = [Color::WHITE, Color::GREEN].map(|color| plain(&mut scene, 8, 40, color));
        scene.add(Sprite::upright(front).at(116.0, 150.0).silhouette(Color::WHITE));
        scene.add(Sprite::upright(front).at(124.0, 150.0).actor());
        scene.add(Sprite::upright(small).at(132.0, 130.0).silhouette(Color::CYAN));
        scene.add(Sprite::upright(small).at(144.0, 120.0).silhouette(Color::YELLOW));
        // Hidden, and with no silhouette of its own, it must not cut a hole in the hero's.
        scene.add(Sprite::upright(small).at(138.0, 129.0).actor());
        cover(&mut scene, Image::filled(64, 80, Color::BLUE));
        assert_pixels(&shoot(&scene), 0, |x, y| match () {
            () if within(x, y, [112, 110, 16, 40]) => Color::GREEN,
            () if within(x, y, [128, 90, 8, 40]) => Color::CYAN,
            () if within(x, y, HERO) => MARK,
            () if within(x, y, [140, 80, 8, 40]) => Color::YELLOW,
            () if within(x, y, [96, 64, 64, 80]) => Color::BLUE,
            () => Color::BLACK,
        });
    }
}

#[test]
fn a_translucent_silhouette_is_one_flat_shape() {
    for cover in COVERS {
        let (mut scene, hero) = with_hero(MARK.faded(0.5));
        let body = scene[hero].image;
        scene[hero].parts.push(Part::new(body).at(4.0, 0.0));
        scene.add(Sprite::upright(body).at(120.0, 128.0).silhouette(MARK.faded(0.5)));
        cover(&mut scene, Image::filled(64, 80, Color::GREEN));
        cover(&mut scene, Image::filled(64, 80, Color::GREEN));
        assert_pixels(&shoot(&scene), 1, |x, y| {
            within(x, y, [104, 80, 44, 48]).then(|| over(MARK.faded(0.5), Color::GREEN))
        });
    }
}

#[test]
fn an_outline_runs_round_the_whole_actor_and_a_hatch_adds_lines() {
    for cover in COVERS {
        let (mut scene, hero) = with_hero(Silhouette::outline(MARK));
        let belt = plain(&mut scene, 8, 8, Color::WHITE);
        scene[hero].parts.push(Part::new(belt).at(0.0, -20.0));
        cover(&mut scene, Image::filled(64, 80, Color::BLUE));
        let is_edge = |x, y| within(x, y, HERO) && !within(x, y, [113, 81, 30, 46]);
        let on_wall = |x, y, is_marked: bool| {
            within(x, y, [96, 64, 64, 80]).then_some(if is_marked { MARK } else { Color::BLUE })
        };
        assert_pixels(&shoot(&scene), 0, |x, y| on_wall(x, y, is_edge(x, y)));
        scene[hero].silhouette = Some(Silhouette::hatch(MARK));
        assert_pixels(&shoot(&scene), 0, |x, y| on_wall(x, y, is_edge(x, y) || within(x, y, HERO) && (x + y) % 4 == 0));
    }
}

#[test]
fn actors_cover_each_other_only_if_the_game_asks() {
    for silhouette in [None, Some(Color::CYAN.into())] {
        let (mut scene, _) = with_hero(MARK);
        let [other, post] = [(32, 48, Color::GREEN), (4, 100, Color::BLUE)]
            .map(|(width, height, color)| plain(&mut scene, width, height, color));
        let other = scene.add(Sprite::upright(other).at(144.0, 140.0).actor());
        scene[other].silhouette = silhouette;
        scene.add(Sprite::upright(post).at(138.0, 160.0));
        let on_post = silhouette.map_or(MARK, |silhouette| silhouette.color);
        let probes = |scene: &Scene| [120, 132, 138, 150].map(|x| shoot(scene).get(x, 110));
        assert_eq!(probes(&scene), [Color::RED, Color::GREEN, on_post, Color::GREEN]);
        scene.actors_cover_actors = true;
        assert_eq!(probes(&scene), [Color::RED, MARK, on_post, Color::GREEN]);
    }
}

#[test]
fn no_wall_is_too_tall() {
    let (mut scene, _) = with_hero(MARK);
    let [near, far] = [(4, Color::BLUE), (8, Color::GREEN)].map(|(width, color)| plain(&mut scene, width, 4, color));
    for (image, y) in [(near, 90_000.0), (far, 60_000.0)] {
        let tower = scene.add(Sprite::upright(image).at(128.0, y));
        scene[tower].scale.y = 25_000.0;
    }
    let picture = shoot(&scene);
    assert_eq!([(128, 100), (128, 20), (125, 20)].map(|(x, y)| picture.get(x, y)), [MARK, Color::BLUE, Color::GREEN]);
}

#[test]
fn edited_moving_and_animated_scenery_covers_on_the_next_frame() {
    let ((mut scene, _), mut renderer) = (with_hero(MARK), fresh());
    let mut marked = |scene: &Scene| count(&renderer.picture(scene, SIZE, SIZE).unwrap(), MARK);
    stand_tile(&mut scene, Image::filled(64, 80, Color::BLUE), StanceKind::Block);
    assert_eq!(marked(&scene), 32 * 48);
    scene.set_tile(0, (6, 8), Tile::EMPTY).unwrap();
    assert_eq!(marked(&scene), 0);

    let [shut, open] = [16, 4].map(|width| scene.add(masked(16, 80, Color::BLUE, |x, _| x < width)));
    let swing = scene.add(Clip::new([shut, open], 1.0));
    let gate = scene.level_mut().add_tile(swing);
    scene.set_tile(0, (7, 8), gate).unwrap();
    assert_eq!(marked(&scene), 16 * 48);
    scene.advance(1.0);
    assert_eq!(marked(&scene), 4 * 48);
    let cart = scene.add(Sprite::upright(shut).at(200.0, 140.0));
    assert_eq!(marked(&scene), 4 * 48);
    scene[cart].position.x = 136.0;
    assert_eq!(marked(&scene), 20 * 48);
}
