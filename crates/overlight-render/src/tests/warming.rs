//! After a warm-up, play compiles nothing.

use glam::{UVec2, Vec2, vec3};
use overlight_scene::{
    Color, Emitter, Image, Level, Scene, Silhouette, Sprite, Swarm,
    level::{Layer, TileMap},
};

use super::{differing, gpu, world::*};
use crate::{Headless, Renderer, Target};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn walk_into(other: Silhouette, effects: &[&str]) {
    let mut world = World::new(Vec2::ZERO, 0.0).with(all_effects().filter(|effect| effects.contains(&effect.0)));
    world.scene.add(Sprite::upright(world.solid).at(0.0, 900.0).silhouette(other));
    let effect = world.scene.add(Swarm { rate: 3000.0, ..Swarm::default() });
    world.scene.lighting.snaps_to_texels = true;
    let (home, hero) = (world.scene.camera.position, world.scene[world.hero].position);
    let away = vec3(3000.0, 0.0, 0.0);
    (world.scene.camera.position, world.scene[world.hero].position) = (away, away);

    let gpu = gpu();
    let (mut renderer, texture) = (Renderer::new(&gpu.device), gpu.texture(UVec2::splat(SIZE), FORMAT));
    let view = texture.create_view(&Default::default());
    let target = Target::new(&view, FORMAT).samples(1).pick(Vec2::splat(40.0));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.warm_up(&world.scene, &mut encoder, &target).unwrap();
    gpu.queue.submit([encoder.finish()]);
    assert!(renderer.stats().compiled_pipelines > 0 && renderer.picks().is_none());
    assert!((1..=64).contains(&renderer.stats().particles));

    let mut draw = |world: &World, when: &str| -> Image {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.draw(&world.scene, &mut encoder, &target).unwrap();
        gpu.queue.submit([encoder.finish()]);
        assert_eq!(renderer.stats().compiled_pipelines, 0, "{when}: {:?}", renderer.stats().batches);
        gpu.read(&texture).unwrap()
    };
    draw(&world, "far from it all");
    (world.scene.camera.position, world.scene[world.hero].position) = (home, hero);
    let mut cold = Headless::on(&gpu);
    cold.samples = Some(1);
    assert_eq!(differing(&draw(&world, "behind the wall"), &world.shoot(&mut cold), 1), 0);

    world.scene.add(Emitter::new(effect).warm());
    world.scene[world.hero].tint = Color::WHITE.faded(0.4);
    world.scene.outline(world.hero, Color::GOLD);
    draw(&world, "with a new emitter, and the hero fading and outlined");
    world.scene.camera.position.y = 900.0;
    draw(&world, "by the other actor");
    (world.scene.camera.position, world.scene.camera.zoom, world.scene.camera.pixel_perfect) = (home, 2.0, true);
    draw(&world, "on enlarged texels");
}

#[test]
fn a_sprite_level_compiles_nothing_once_it_is_warm() {
    walk_into(
        Silhouette::hatch(Color::RED),
        &["silhouette", "shadowed light", "surface maps", "cutaway", "live decal", "water", "material", "local map"],
    );
}

#[test]
fn a_plain_silhouette_that_turns_soft_compiles_nothing() {
    walk_into(Color::RED.into(), &["silhouette"]);
}

#[test]
fn a_3d_level_compiles_nothing_once_it_is_warm() {
    walk_into(Silhouette::hatch(Color::RED), &["silhouette", "sun", "cutaway", "meshes", "voxels", "3D camera"]);
}

#[test]
fn a_warm_up_leaves_no_more_memory_held_for_a_large_level_than_for_a_small_one() {
    let gpu = gpu();
    let view = gpu.texture(UVec2::splat(SIZE), FORMAT).create_view(&Default::default());
    let (mut renderer, target) = (Renderer::new(&gpu.device), Target::new(&view, FORMAT));
    let (mut scene, mut level) = (Scene::new(), Level::default());
    let tile = level.add_tile(scene.add(Image::filled(16, 16, Color::RED)));
    let [small, large] = [40, 300].map(|side| {
        let mut floor = TileMap::default();
        floor.fill((0, 0), (side, side), tile);
        scene.set_level(Level { layers: vec![Layer::of_tiles("floor", floor)], ..level.clone() });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.warm_up(&scene, &mut encoder, &target).unwrap();
        renderer.draw(&scene, &mut encoder, &target).unwrap();
        gpu.queue.submit([encoder.finish()]);
        renderer.stats().gpu_bytes
    });
    assert_eq!(small, large);
}
