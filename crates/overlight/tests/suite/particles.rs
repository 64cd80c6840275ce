//! How particles are born, move and are drawn.

use overlight::{
    particles::{Burst, Landing, Plane, Shape, Speck},
    prelude::*,
};

use crate::harness::*;

/// A metre is a pixel.
pub fn field() -> Scene {
    let mut scene = stage();
    scene.metre = 1.0;
    scene
}

/// One still square, for ten seconds.
pub fn square(size: f32, color: Color) -> Swarm {
    Swarm {
        bursts: vec![Burst { count: 1, ..Burst::default() }],
        lifetime: [10.0; 2],
        speck: Speck::Square,
        size: vec![(0.0, size)],
        color: vec![(0.0, color)],
        ..Swarm::default()
    }
}

pub fn times(count: u32, swarm: Swarm) -> Swarm {
    Swarm { bursts: vec![Burst { count, ..Burst::default() }], ..swarm }
}

pub fn emit(scene: &mut Scene, swarm: Swarm, x: f32, y: f32) -> EmitterId {
    let effect = scene.add(swarm);
    scene.add(Emitter::new(effect).at(x, y))
}

pub fn lit_area(picture: &Image) -> Rect {
    bounds_of(picture, |color| color != Color::BLACK)
}

/// Scene 23.
#[test]
fn a_fast_emitter_leaves_an_even_line_at_any_frame_rate() {
    let mut renderer = fresh();
    for rate in [30, 60, 240] {
        let mut scene = field();
        let swarm = Swarm {
            rate: 600.0,
            bursts: vec![],
            lifetime: [1.0; 2],
            blend: Blend::Additive,
            ..square(4.0, Color::rgb(40, 0, 0))
        };
        let emitter = emit(&mut scene, swarm, 8.0, 128.0);
        let mut picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        for _ in 0..rate / 5 {
            scene.advance(1.0 / f64::from(rate));
            scene[emitter].position.x = 8.0 + 1200.0 * scene.time() as f32;
            picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        }
        let light: u32 = picture.texels().iter().map(|color| u32::from(color.r)).sum();
        assert!((light / (16 * 40)).abs_diff(120) <= 1 && renderer.stats().particles.abs_diff(120) <= 1, "{light}");
        assert_pixels(&picture, 1, |x, y| (y == 128 && (12..244).contains(&x)).then_some(Color::rgb(80, 0, 0)));
    }
}

#[test]
fn a_particle_flies_as_the_formula_says_and_follows_its_curves() {
    let mut studio = Studio::open();
    for rate in [1, 20] {
        let mut scene = field();
        let thrown = Swarm { velocity: [40.0, 0.0, 100.0], acceleration: [0.0, 0.0, -80.0], ..square(4.0, Color::RED) };
        let slowed = Swarm { velocity: [100.0, 0.0, 0.0], drag: 2_f32.ln(), ..square(4.0, Color::GREEN) };
        let (color, size) = (vec![(0.0, Color::BLUE), (1.0, Color::BLUE.faded(0.0))], vec![(0.0, 0.0), (1.0, 40.0)]);
        emit(&mut scene, thrown, 20.0, 200.0);
        emit(&mut scene, slowed, 20.0, 220.0);
        emit(&mut scene, Swarm { lifetime: [2.0; 2], color, size, ..square(0.0, Color::CLEAR) }, 200.0, 50.0);
        assert_pixels(&studio.film(&mut scene, rate, 1.0, |_, _| {}), 2, |x, y| match () {
            () if within(x, y, [58, 138, 4, 4]) => Color::RED,
            // It has gone 50 / ln 2.
            () if within(x, y, [90, 218, 4, 4]) => Color::GREEN,
            () if within(x, y, [190, 40, 20, 20]) => over(Color::BLUE.faded(0.5), Color::BLACK),
            () => Color::BLACK,
        });
    }
}

#[test]
fn births_fill_their_shapes() {
    type Holds = fn(Vec2) -> bool;
    let shapes: [(Shape, Holds); 5] = [
        (Shape::Ball(40.0, 20.0, 0.0), |at| (at / vec2(40.0, 20.0)).length() < 1.0),
        (Shape::Box(30.0, 10.0, 0.0), |at| at.abs().cmplt(vec2(30.0, 10.0)).all()),
        (Shape::Ring(50.0, 50.0, 0.0), |at| (at.length() - 50.0).abs() < 0.3),
        (Shape::Path(vec![[0.0; 3], [60.0, 0.0, 0.0], [60.0, 0.0, 30.0]]), |at| {
            (at.y == 0.0 || at.x == 60.0) && (0.0..=60.0).contains(&at.x) && (-30.0..=0.0).contains(&at.y)
        }),
        (Shape::Mask, |at| (-32.0..0.0).contains(&at.x) && (0.0..32.0).contains(&at.y)),
    ];
    for (shape, holds) in shapes {
        let mut scene = field();
        let mask = scene.add(masked(64, 64, Color::WHITE, |x, y| x < 32 && y >= 32));
        let emitter = emit(
            &mut scene,
            Swarm { shape, area: [64.0; 2], ..times(50_000, square(3.0, Color::WHITE)) },
            128.0,
            128.0,
        );
        scene[emitter].mask = Some(mask);
        assert_pixels(&shoot(&scene), 0, |x, y| {
            let at = uvec2(x, y).as_vec2() - 128.0;
            let is_near = (0..81).any(|i| holds(at + ivec2(i % 9 - 4, i / 9 - 4).as_vec2()));
            if holds(at) { Some(Color::WHITE) } else { (!is_near).then_some(Color::BLACK) }
        });
    }
}

#[test]
fn particles_sort_among_themselves_and_with_hard_and_soft_scenery() {
    let colors = [Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW, Color::WHITE].map(|color| color.faded(0.5));
    for order in [[0, 1, 2, 3, 4], [4, 2, 0, 3, 1]] {
        let mut scene = field();
        for index in order {
            let y = 130.0 + 6.0 * index as f32;
            if index == 2 {
                let pane = plain(&mut scene, 40, 80, colors[2]);
                scene.add(Sprite::upright(pane).at(128.0, y));
            } else {
                emit(&mut scene, Swarm { offset: [0.0, 0.0, y - 100.0], ..square(40.0, colors[index]) }, 128.0, y);
            }
        }
        let wall = plain(&mut scene, 20, 80, GREY);
        scene.add(Sprite::upright(wall).at(138.0, 145.0));
        let stack = |under, from: usize| colors[from..].iter().fold(under, |under, &top| over(top, under));
        assert_pixels(&shoot(&scene), 2, |x, y| {
            within(x, y, [108, 80, 40, 40]).then(|| if x < 128 { stack(Color::BLACK, 0) } else { stack(GREY, 3) })
        });
    }
}

#[test]
fn soft_sprites_that_no_particle_meets_cost_no_draws_and_one_that_some_do_keeps_its_place() {
    let (mut scene, [red, green]) = (field(), [Color::RED, Color::GREEN].map(|color| color.faded(0.5)));
    let pane = plain(&mut scene, 8, 60, green);
    for (y, z) in [(-20.0, 0.0), (20.0, 40.0)] {
        emit(&mut scene, Swarm { offset: [0.0, y, z], ..square(8.0, red) }, 20.0, 128.0);
    }
    scene.add(Sprite::upright(pane).at(20.0, 128.0));
    let draws = |scene: &Scene| {
        with_shared(|shared| {
            let picture = shared.picture(scene, SIZE, SIZE).unwrap();
            assert_close(picture.get(20, 108), over(red, over(green, over(red, Color::BLACK))), 2);
            shared.stats().draws
        })
    };
    let alone = draws(&scene);
    (0..40).for_each(|step| _ = scene.add(Sprite::upright(pane).at(220.0, 108.0 + step as f32)));
    assert!(draws(&scene) <= alone + 1, "{} and {alone}", draws(&scene));
}

#[test]
fn particles_bounce_on_the_ground_and_at_walls_or_end_there() {
    let mut studio = Studio::open();
    let mut scene = field();
    scene.add(Blocker::rect(Rect::new(150.0, 0.0, 10.0, 256.0)).height(20.0));
    let shot =
        |z, landing, color| Swarm { offset: [0.0, 0.0, z], velocity: [100.0, 0.0, 0.0], landing, ..square(4.0, color) };
    emit(&mut scene, shot(10.0, Some(Landing::Bounce(1.0)), Color::RED), 100.0, 50.0);
    emit(&mut scene, shot(30.0, Some(Landing::Bounce(1.0)), Color::GREEN), 100.0, 100.0);
    emit(&mut scene, shot(10.0, Some(Landing::Die), Color::WHITE), 100.0, 150.0);
    emit(
        &mut scene,
        Swarm { velocity: [0.0, 0.0, -100.0], ..shot(50.0, Some(Landing::Bounce(0.5)), Color::BLUE) },
        50.0,
        200.0,
    );
    let picture = studio.film(&mut scene, 10, 1.0, |_, _| {});
    for (color, wanted) in
        [(Color::RED, vec2(100.0, 40.0)), (Color::GREEN, vec2(200.0, 70.0)), (Color::BLUE, vec2(50.0, 175.0))]
    {
        let found = bounds_of(&picture, |it| it == color).center();
        assert!(found.distance(wanted) < 5.0, "{color:?} is at {found}");
    }
    assert_eq!(count(&picture, Color::WHITE), 0);
}

#[test]
fn flip_books_streaks_and_blends() {
    let mut scene = white_stage();
    scene.metre = 1.0;
    let colors = [Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW];
    let image = Some(scene.add(Image::from_fn(16, 16, |x, y| colors[(y / 8 * 2 + x / 8) as usize])));
    emit(
        &mut scene,
        Swarm { image, speck: Speck::Image(2, 2), lifetime: [0.8; 2], ..square(16.0, Color::WHITE) },
        40.0,
        40.0,
    );
    emit(&mut scene, Swarm { velocity: [0.0, 40.0, 0.0], stretch: 0.5, ..square(4.0, Color::RED) }, 100.0, 20.0);
    emit(&mut scene, Swarm { blend: Blend::Multiply, ..times(2, square(8.0, GREY)) }, 160.0, 40.0);
    scene.advance(0.5);
    assert_pixels(&shoot(&scene), 1, |x, y| match () {
        () if within(x, y, [32, 32, 16, 16]) => Color::BLUE,
        () if within(x, y, [98, 28, 4, 24]) => Color::RED,
        () if within(x, y, [156, 36, 8, 8]) => Color::hex(0x404040),
        () => Color::WHITE,
    });
}

/// Promise 5.
#[test]
fn a_particle_takes_light_shadow_and_fog_as_the_floor_does() {
    let mut scene = dark_stage();
    scene.metre = 1.0;
    scene.add(Light::point(200.0).at(100.0, 100.0).height(40.0));
    scene.add(Blocker::rect(Rect::new(140.0, 60.0, 8.0, 30.0)));
    scene.add(Eye::new(90.0).at(100.0, 120.0));
    scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 128.0)).unwrap();
    let floor = shoot(&scene);
    let black = plain(&mut scene, 256, 256, Color::BLACK);
    scene.add(Sprite::ground(black).at(128.0, 128.0).raised(0.001));
    let effect = scene.add(Swarm { lit: true, plane: Plane::Ground, ..square(256.0, Color::WHITE) });
    scene.add(Emitter::new(effect).at(128.0, 128.0).raised(0.002).scenery());
    assert_same(&shoot(&scene), &floor, 2);
}

#[test]
fn tiny_particles_without_triangles_look_as_those_with_them() {
    let run = |stretch: f32, samples| {
        let mut scene = field();
        let wall = plain(&mut scene, 60, 60, GREY);
        scene.add(Sprite::upright(wall).at(128.0, 150.0));
        let spark = Swarm {
            shape: Shape::Box(100.0, 100.0, 0.0),
            blend: Blend::Additive,
            ..square(2.0, Color::rgb(30, 20, 10))
        };
        // Any stretch has them drawn as quads.
        let effect = scene.add(Swarm { stretch, offset: [0.0, 0.0, 30.0], ..times(20_000, spark) });
        scene.add(Emitter::new(effect).at(128.0, 158.0));
        shoot_with(&scene, (SIZE, SIZE), samples)
    };
    let (tallied, drawn) = (run(0.0, 1), run(1.0, 1));
    // The rasteriser rounds corners to a part of a pixel, and so moves a few.
    let unlike = tallied.texels().iter().zip(drawn.texels()).filter(|(a, b)| difference(**a, **b) > 1).count();
    assert!(unlike < 700 && count(&drawn, Color::BLACK) < 40_000, "{unlike}: {}", keep(&tallied, "tallied"));
    assert_pixels(&tallied, 0, |x, y| within(x, y, [98, 90, 60, 28]).then_some(GREY));
    assert_same(&run(0.0, 4), &tallied, 1);
}

#[test]
fn a_thousand_emitters_take_the_draws_of_one_and_a_full_pool_is_counted() {
    let (mut renderer, mut scene) = (fresh(), field());
    let effect = scene.add(Swarm { rate: 10.0, lifetime: [1.0; 2], ..square(2.0, Color::RED) });
    let costs = [1, 1000].map(|count| {
        (0..count)
            .for_each(|i| _ = scene.add(Emitter::new(effect).at((i % 40 * 6 + 4) as f32, (i / 40 * 6 + 4) as f32)));
        scene.advance(0.5);
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_eq!(self::count(&picture, Color::RED), 4 * count);
        (renderer.stats().draws, renderer.stats().passes, renderer.stats().dropped_particles)
    });
    assert_eq!((costs[0], costs[1].2), (costs[1], 0));
    emit(&mut scene, times(100_000_000, square(2.0, Color::BLUE)), 9.0, 200.0);
    assert_eq!(count(&renderer.picture(&scene, SIZE, SIZE).unwrap(), Color::RED), 4000);
    assert_eq!(renderer.stats().dropped_particles, 100_000_000);
}

#[test]
fn an_emitter_ends_with_its_last_particle_and_takes_its_light_along() {
    let mut scene = Scene::new();
    let [fire, explosion] = ["fire", "explosion"].map(|name| scene.load_effect(name).unwrap());
    let [fire, _] = [fire, explosion].map(|effect| scene.add(Emitter::new(effect)));
    let after = |seconds, scene: &mut Scene| {
        scene.advance(seconds);
        (scene.emitters().len(), scene.lights().len())
    };
    assert_eq!((after(1.0, &mut scene), after(1.0, &mut scene)), ((2, 2), (1, 1)));
    scene.extinguish(fire);
    assert_eq!((after(1.0, &mut scene), after(1.0, &mut scene)), ((1, 1), (0, 0)));
}

#[test]
fn unsound_numbers_draw_no_errors() {
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        let mut scene = field();
        let (sound, trail) =
            (square(4.0, Color::RED), Some(overlight::particles::Trail { seconds: bad, blur: bad, is_coarse: true }));
        let bursts = vec![Burst { count: 3, at: 0.0, every: Some(bad) }];
        for swarm in [
            Swarm { rate: bad, bursts, ..sound.clone() },
            Swarm { lifetime: [bad; 2], ..sound.clone() },
            Swarm { velocity: [bad; 3], landing: Some(Landing::Die), drag: bad, ..sound.clone() },
            Swarm { trail, area: [bad; 2], ..sound.clone() },
            Swarm {
                shape: Shape::Path(vec![]),
                size: vec![],
                color: vec![],
                speck: Speck::Image(0, 0),
                ..sound.clone()
            },
        ] {
            emit(&mut scene, swarm, 40.0, 40.0);
        }
        scene.add(Blocker::circle(9.0));
        emit(&mut scene, square(4.0, Color::BLUE), 200.0, 200.0);
        scene.advance(0.5);
        assert_eq!(count(&shoot(&scene), Color::BLUE), 16, "{bad}");
    }
}
