//! Effects in pairs. wgpu panics on a validation error, and the device has WebGPU's default limits.

use glam::Vec2;
use naga::{back, valid};
use overlight_scene::{DebugView, Rect};

use super::{differing, gpu, is_thorough, world::*};
use crate::{Headless, shaders::COMPILED};

/// Writes all that this thread has compiled as Metal, HLSL and SPIR-V.
fn translate_all() {
    let modules = COMPILED.take();
    assert!(!modules.is_empty());
    for module in modules {
        let info = valid::Validator::new(valid::ValidationFlags::all(), Default::default()).validate(&module).unwrap();
        let options = back::msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = back::msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        let (options, pipeline) = Default::default();
        let hlsl = back::hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(metal.entry_point_names.iter().all(Result::is_ok) && hlsl.entry_point_names.iter().all(Result::is_ok));
        back::spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    }
}

fn run(mixes: impl IntoIterator<Item = Vec<&'static Effect>>, samples: u32) {
    let mut renderer = Headless::on(&gpu());
    renderer.samples = Some(samples);
    let plain = World::new(Vec2::ZERO, 0.0).shoot(&mut renderer);
    for mix in mixes {
        let names: Vec<_> = mix.iter().map(|effect| effect.0).collect();
        println!("{names:?}");
        let world = World::new(Vec2::ZERO, 0.0).with(mix);
        assert!(differing(&world.shoot(&mut renderer), &plain, 2) > 10, "{names:?} do not show");
        let picks = renderer.picks(&world.scene, (SIZE, SIZE), Rect::new(32.0, 32.0, 32.0, 32.0)).unwrap();
        assert!(picks.nearest().is_some());
    }
    translate_all();
}

/// All effects at once, under a 2D and a 3D camera. A thorough run also has each pair by itself.
fn mixes() -> Vec<Vec<&'static Effect>> {
    let pairs = all_effects().enumerate().flat_map(|(i, a)| all_effects().take(i).map(move |b| vec![a, b]));
    let all = [STILL.iter().chain(&MOVING).collect(), all_effects().collect()];
    all.into_iter().chain(pairs.filter(|_| is_thorough())).collect()
}

#[test]
fn every_pair_of_effects_runs() {
    run(mixes(), 1);
}

#[test]
fn every_pair_of_effects_runs_with_multisampling() {
    run(mixes(), 4);
}

#[test]
fn effects_run_on_enlarged_texels() {
    const PIXEL_ART: Effect = ("pixel art", |it| {
        (it.scene.camera.zoom, it.scene.camera.pixel_perfect, it.scene.lighting.snaps_to_texels) = (2.0, true, true);
    });
    let needed = ["silhouette", "sun", "bloom", "fog", "live decal", "meshes", "water", "mist"];
    run([all_effects().filter(|effect| needed.contains(&effect.0)).chain([&PIXEL_ART]).collect()], 1);
}

#[test]
fn each_effect_shows_alone() {
    run(all_effects().map(|effect| vec![effect]), 1);
}

#[test]
fn each_debug_view_shows_something_else() {
    use DebugView::*;
    let needed = ["shadowed light", "fog", "live decal", "foliage", "water", "mist"];
    let mut world = World::new(Vec2::ZERO, 0.0).with(all_effects().filter(|effect| needed.contains(&effect.0)));
    let (mut renderer, mut pictures) = (Headless::on(&gpu()), Vec::new());
    for view in [Normals, Depth, Lights, Shadows, Fog, Decals, Push, Water, Fluid, Overdraw] {
        world.scene.debug = Some(view);
        let picture = world.shoot(&mut renderer);
        assert!(pictures.iter().all(|other| differing(&picture, other, 2) > 100), "{view:?}");
        pictures.push(picture);
    }
    translate_all();
}
