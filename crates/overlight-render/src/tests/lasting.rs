//! Long runs, far places and lost devices.

use glam::{Vec2, vec2};
use overlight_scene::{Color, Image, Light, Mesh, Model, Sprite, Team};

use super::{differing, gpu, is_thorough, world::*};
use crate::Headless;

const WEEK: f64 = 7.0 * 24.0 * 3600.0;

fn still_effects() -> impl Iterator<Item = &'static Effect> {
    STILL.iter().filter(|effect| effect.0 != "render scale")
}

#[test]
fn far_away_and_after_a_week_it_looks_as_at_zero() {
    let mut renderer = Headless::on(&gpu());
    let mut shoot = |at, seconds| World::new(at, seconds).with(still_effects()).shoot(&mut renderer);
    let near = shoot(Vec2::ZERO, 0.0);
    assert_eq!(differing(&near, &shoot(Vec2::ZERO, WEEK), 0), 0);
    // Positions there are whole eighths, which moves a few edges of shadows.
    let moved = differing(&near, &shoot(vec2(1_048_576.0, -1_048_576.0), 0.0), 8);
    assert!(moved < near.texels().len() / 100, "{moved}");
}

#[test]
fn far_away_and_after_a_week_motion_is_as_smooth() {
    let mut renderer = Headless::on(&gpu());
    for effect in &MOVING {
        // A clock or a position that has lost its precision moves in jumps, with equal frames between.
        let mut motion = |at, seconds| {
            let mut world = World::new(at, seconds).with([effect]);
            (world.scene.wind.strength, world.scene.filter) = (1.0, overlight_scene::Filter::Linear);
            let frames = [(); 30].map(|()| {
                world.scene.advance(1.0 / 60.0);
                world.shoot(&mut renderer)
            });
            frames.windows(2).filter(|pair| differing(&pair[0], &pair[1], 0) > 0).count()
        };
        let changes =
            [(Vec2::ZERO, 0.0), (Vec2::ZERO, WEEK), (Vec2::splat(1e6), 0.0)].map(|(at, time)| motion(at, time));
        assert!(changes.iter().all(|&frames| frames >= 27), "{} moves in {changes:?} of 29 steps", effect.0);
    }
}

#[test]
fn after_a_lost_device_a_new_renderer_draws_the_same() {
    let wanted = ["fog", "baked decal", "shadowed light"];
    let mut world = World::new(Vec2::ZERO, 0.0).with(STILL.iter().filter(|effect| wanted.contains(&effect.0)));
    let doomed = gpu();
    let mut first = Headless::on(&doomed);
    for _ in 0..8 {
        world.shoot(&mut first);
        world.scene.advance(0.1);
        world.scene[world.hero].position.x -= 6.0;
    }
    let (before, decal) = (world.shoot(&mut first), vec2(30.0, 4.0));
    assert!(!world.scene.is_visible_to(Team(0), decal.extend(0.0)) && world.scene.is_explored(decal.extend(0.0)));

    doomed.device.destroy();
    assert!(first.picture(&world.scene, SIZE, SIZE).is_err());
    let mut second = Headless::on(&gpu());
    assert_eq!(differing(&before, &world.shoot(&mut second), 1), 0);
    world.scene.remove_baked(|_| true);
    assert!(differing(&before, &world.shoot(&mut second), 1) > 100, "the decal was not in the picture");
}

/// What the system says that this process holds, where it does.
fn resident_bytes() -> Option<u64> {
    let pages: u64 = std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * 4096)
}

#[test]
fn memory_stays_flat_while_things_come_and_go() {
    const ROUND: u32 = 100;
    let frames = if is_thorough() { 100_000 } else { 1_000 };
    let (mut world, mut renderer) = (World::new(Vec2::ZERO, 0.0), Headless::on(&gpu()));
    let (level, mut alive, mut held) = (world.scene.level().clone(), std::collections::VecDeque::new(), Vec::new());
    let effect = world.scene.add(overlight_scene::Swarm { rate: 30.0, ..Default::default() });
    for frame in 0..frames {
        let (scene, phase) = (&mut world.scene, frame % ROUND);
        let image = scene.add(Image::filled(4 + phase, 4 + phase * 7 % 50, Color::hex(frame * 977)));
        let (x, mesh) = (phase as f32 - 50.0, scene.add(Mesh::sphere(4.0)));
        alive.push_back((
            (image, scene.add(Sprite::upright(image).at(x, 0.0)), scene.add(Light::point(20.0).at(x, 0.0))),
            (mesh, scene.add(Model::new(mesh).at(x, 9.0)), scene.add(overlight_scene::Emitter::new(effect))),
            (
                scene.add(overlight_scene::Blocker::circle(3.0).at(x, 5.0)),
                scene.add(overlight_scene::Decal::new(image)),
            ),
        ));
        if alive.len() > 8
            && let Some(((image, sprite, light), (mesh, model, emitter), (blocker, decal))) = alive.pop_front()
        {
            assert!(scene.remove(sprite) && scene.remove(image) && scene.remove(light) && scene.remove(model));
            assert!(scene.remove(mesh) && scene.remove(emitter) && scene.remove(blocker) && scene.remove(decal));
        }
        // Lists close their gaps after some thousands of removals, which these bring about early.
        for _ in 0..100 {
            let (sprite, model) = (scene.add(Sprite::upright(image)), scene.add(Model::new(mesh)));
            assert!(scene.remove(sprite) && scene.remove(model));
        }
        if frame % 10 == 0 {
            scene.set_level(level.clone());
        }
        scene.advance(1.0 / 60.0);
        scene.on_screen().text(
            &frame.to_string(),
            Vec2::ZERO,
            overlight_scene::canvas::TextStyle::new(9.0),
            Color::WHITE,
        );
        renderer.picture(scene, 16, 16).unwrap();
        if phase == ROUND - 1 {
            held.push((renderer.stats().gpu_bytes, resident_bytes().unwrap_or(0)));
        }
    }
    let (early, last) = (held[held.len() / 2], held[held.len() - 1]);
    println!("GPU and resident bytes: {early:?} halfway, and {last:?} in the end");
    assert!(last.0 <= early.0, "{held:?}");
    // Other tests share the process, so this one must be run alone for that.
    assert!(!is_thorough() || last.1 < early.1 + (4 << 20));
}
