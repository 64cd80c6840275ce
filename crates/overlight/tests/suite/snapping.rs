//! Particles that keep to characters, mirror images, and materials that read the picture.

use overlight::{particles::Shape, prelude::*};

use crate::{
    harness::*,
    meshes::{add_mesh, arm, from_above},
    particles::{field, lit_area, square, times},
    solids::orbit_stage,
};

#[test]
fn snapped_particles_stay_on_a_hand_and_a_body_through_a_clip() {
    let mut studio = Studio::open();
    let mut scene = from_above();
    scene.metre = 1.0;
    let model = add_mesh(&mut scene, arm());
    scene[model].position.x = -2.0;
    let glued = |color| Swarm { follows: true, ..times(300, square(0.125, color)) };
    let (on_hand, on_body) =
        (scene.add(glued(Color::BLUE)), scene.add(Swarm { shape: Shape::Body, ..glued(Color::WHITE) }));
    scene.add(Emitter::new(on_hand).raised(0.5).on(scene.bone(model, "hand").unwrap()));
    scene.add(Emitter::new(on_body).raised(0.2).on(model));
    scene.animate(model, Play::once("bend")).unwrap();
    for quarter in 1..=4 {
        let picture = studio.film(&mut scene, 8, 0.25, |_, _| {});
        let hand = 64.0 * Vec2::from_angle(quarter as f32 * std::f32::consts::FRAC_PI_8);
        let found = bounds_of(&picture, |color| color == Color::BLUE);
        assert!(found.center().distance(hand + 128.0) < 1.0 && found.size().x <= 5.0, "{found:?}");
        let from_limb = |at: Vec2, end: Vec2| at.distance(end * (at.dot(end) / end.length_squared()).clamp(0.0, 1.0));
        assert_pixels(&picture, 0, |x, y| {
            let at = middle_of(x, y) - 128.0;
            (from_limb(at, hand).min(from_limb(at, vec2(-64.0, 0.0))) > 12.0).then_some(Color::BLACK)
        });
        assert!(count(&picture, Color::WHITE) > 900);
    }
}

#[test]
fn snapped_particles_follow_a_named_point_of_a_sprite() {
    let mut studio = Studio::open();
    let mut scene = field();
    let frames = [vec2(4.0, 4.0), vec2(18.0, 10.0)].map(|point| {
        let image = plain(&mut scene, 20, 30, GREY);
        scene.set_point(image, "wand", point).unwrap();
        image
    });
    let (wizard, effect) = (
        scene.add(Sprite::upright(frames[0]).at(100.0, 100.0)),
        scene.add(Swarm { follows: true, ..square(2.0, Color::RED) }),
    );
    scene.add(Emitter::new(effect).on(wizard).at_point("wand"));
    let mut found =
        |scene: &mut Scene| bounds_of(&studio.film(scene, 10, 0.1, |_, _| {}), |color| color == Color::RED).center();
    assert_eq!(found(&mut scene), vec2(94.0, 74.0));
    scene[wizard] = Sprite::upright(frames[1]).at(150.0, 100.0);
    assert_eq!(found(&mut scene), vec2(158.0, 80.0));
    scene[wizard].scale.x = -1.0;
    assert_eq!(found(&mut scene), vec2(142.0, 80.0));
}

fn with_hero() -> (Scene, SpriteId) {
    let mut scene = field();
    let floor = scene.add(unique(256, 256));
    scene.add(Sprite::ground(floor).at(128.0, 128.0));
    let (art, wall) = (unique(20, 30), plain(&mut scene, 16, 16, GREY));
    let art = scene.add(Image::from_fn(20, 30, |x, y| if x + y > 8 { art.get(x, y) } else { Color::CLEAR }));
    for x in [56.0, 126.0] {
        scene.add(Sprite::upright(wall).at(x, x + 50.0));
    }
    let hero = scene.add(Sprite::upright(art).at(60.0, 100.0));
    (scene, hero)
}

#[test]
fn a_calm_mirror_image_equals_its_character_shifted_and_walls_cover_it() {
    let (mut scene, hero) = with_hero();
    let mut twinned = scene.clone();
    twinned.add(scene[hero].clone().at(130.0, 170.0));
    scene.add(Mirror::of(hero, 70.0, 70.0).shimmer(0.0));
    assert_same(&shoot(&scene), &shoot(&twinned), 0);
}

#[test]
fn a_calm_mirror_image_of_a_model_equals_it() {
    let mut scene = orbit_stage(0.0, 0.7, 16.0, false);
    let model = add_mesh(&mut scene, Mesh::cuboid(vec3(2.0, 1.0, 2.0)).coat(Color::RED));
    scene[model].position.x = -4.0;
    let hat = scene.add(Mesh::cone(1.0, 0.0, 2.0).coat(Color::GREEN));
    scene.add(Model::new(hat).raised(2.0).on(model));
    let alone = shoot(&scene);
    scene.add(Mirror::of(model, 6.0, 0.0).shimmer(0.0));
    assert!(count(&alone, Color::GREEN) > 100);
    assert_pixels(&shoot(&scene), 0, |x, y| alone.get(if x < 120 { x } else { x - 96 }, y));
}

#[test]
fn a_struck_mirror_image_bursts_and_is_gone() {
    let mut scene = field();
    let body = plain(&mut scene, 20, 30, Color::RED);
    let hero = scene.add(Sprite::upright(body).at(-50.0, 140.0));
    let mirror = scene.add(Mirror::of(hero, 178.0, 0.0));
    let whole = lit_area(&shoot(&scene));
    scene.strike(mirror);
    scene.advance(0.4);
    let burst = lit_area(&shoot(&scene));
    assert!((20.0..26.0).contains(&whole.size().x) && burst.size().x > 34.0, "{whole:?} {burst:?}");
    scene.advance(0.5);
    assert!(scene.mirrors().len() == 0 && lit_area(&shoot(&scene)).is_empty());
}

/// Promise 3.
#[test]
fn the_fog_keeps_an_enemy_with_its_particles_their_light_and_its_mirror_images() {
    let mut studio = Studio::open();
    let mut run = |has_enemy: bool, has_wall: bool| {
        let mut scene = white_stage();
        scene.lighting.ambient = Some(GREY);
        scene.add(Eye::new(300.0).at(32.0, 128.0));
        if has_wall {
            scene.add(Blocker::rect(Rect::new(110.0, -400.0, 4.0, 1e3)));
        }
        scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 256.0)).unwrap();
        if has_enemy {
            let body = plain(&mut scene, 12, 20, Color::RED);
            let enemy = scene.add(Sprite::upright(body).at(130.0, 128.0).actor());
            scene.add(Mirror::of(enemy, -60.0, 0.0));
            for name in ["exhaust", "living-noise"] {
                let effect = scene.load_effect(name).unwrap();
                scene.add(Emitter::new(effect).on(enemy));
            }
            let fire = scene.load_effect("fire").unwrap();
            scene.add(Emitter::new(fire).at(220.0, 128.0));
            let spark = Swarm { shape: Shape::Box(2.0, 2.0, 0.0), blend: Blend::Additive, ..square(0.1, Color::RED) };
            let sparks = scene.add(times(20_000, spark));
            scene.add(Emitter::new(sparks).at(200.0, 60.0));
        }
        studio.film(&mut scene, 10, 0.3, |_, _| {})
    };
    assert_same(&run(true, true), &run(false, true), 0);
    assert!(run(true, false) != run(false, false));
}

#[test]
fn a_material_reads_the_picture_behind_it() {
    const SHIFT: &str = "
        #import overlight::surface::{Fragment, Surface, surface_of}
        #import overlight::behind::picture_behind
        fn surface(fragment: Fragment) -> Surface { return surface_of(picture_behind(fragment.pixel - vec2f(100.0, 0.0))); }";
    let (mut scene, _) = with_hero();
    let (before, pane) = (shoot(&scene), plain(&mut scene, 60, 60, Color::WHITE));
    let shader = scene.add(Shader::new("shift.wgsl", SHIFT));
    let material = scene.add(Material::new(Technique::ALPHA.shader(shader)));
    scene.add(Sprite::upright(pane).at(160.0, 120.0).material(material));
    for samples in [1, 4] {
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 1, |x, y| {
            before.get(if within(x, y, [130, 60, 60, 60]) { x - 100 } else { x }, y)
        });
    }
}

#[test]
fn haze_and_shock_waves_move_the_picture_only_where_they_are() {
    type Lens = fn(&mut Scene, f32) -> Material;
    let lenses: [(Lens, _); 2] = [(Material::heat_haze, 0.0..46.0), (Material::shock_wave, 8.0..19.0)];
    for (lens, radii) in lenses {
        let mut scene = stage();
        let ramp = Image::from_fn(256, 256, |x, y| Color::rgb(x as u8, y as u8, 0));
        let (floor, pane) = (scene.add(ramp.clone()), plain(&mut scene, 64, 64, Color::WHITE));
        let material = lens(&mut scene, 6.0);
        let material = scene.add(material);
        scene.add(Sprite::ground(floor).at(128.0, 128.0));
        scene.add(Sprite::upright(pane).at(128.0, 160.0).material(material).params(Vec4::X * 0.5));
        let picture = shoot(&scene);
        assert_pixels(&picture, 0, |x, y| {
            (!radii.contains(&(middle_of(x, y) - 128.0).length())).then(|| ramp.get(x, y))
        });
        assert_same(&picture, &ramp, 7);
        assert!(picture.texels().iter().zip(ramp.texels()).filter(|(a, b)| difference(**a, **b) > 1).count() > 200);
    }
}
