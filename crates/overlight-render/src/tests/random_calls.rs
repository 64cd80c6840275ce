//! Calls of every kind at random, with stale handles and extreme values, against a fresh renderer.

use fastrand::Rng;
use glam::{Vec2, Vec3, ivec3, vec3};
use overlight_scene::*;

use super::{
    differing, gpu, is_thorough,
    world::{STILL, World},
};
use crate::Headless;

/// No handle is ever forgotten, so many are stale.
#[derive(Default)]
struct Handles {
    images: Vec<ImageId>,
    materials: Vec<MaterialId>,
    sprites: Vec<SpriteId>,
    meshes: Vec<MeshId>,
    voxels: Vec<VoxelsId>,
    models: Vec<ModelId>,
    lights: Vec<LightId>,
    blockers: Vec<BlockerId>,
    eyes: Vec<EyeId>,
    decals: Vec<DecalId>,
    waters: Vec<WaterId>,
    emitters: Vec<EmitterId>,
    plumes: Vec<PlumeId>,
    mirrors: Vec<MirrorId>,
}

struct Dice(Rng);

impl Dice {
    /// Mostly between `least` and `most`.
    fn number(&mut self, least: f32, most: f32) -> f32 {
        let extremes = [0.0, -1.0, 1e-30, 1e9, -1e30, f32::INFINITY, f32::NAN];
        if self.0.u8(..25) == 0 { self.one_of(&extremes) } else { least + (most - least) * self.0.f32() }
    }

    fn point(&mut self) -> Vec3 {
        vec3(self.number(-70.0, 70.0), self.number(-70.0, 70.0), self.number(-20.0, 8.0).max(0.0))
    }

    fn color(&mut self) -> Color {
        Color { a: self.one_of(&[255, 255, 140]), ..Color::hex(self.0.u32(..)) }
    }

    fn image(&mut self) -> Image {
        let (color, holes) = (self.color(), self.0.u32(1..6));
        Image::from_fn(
            self.0.u32(..30),
            self.0.u32(1..30),
            |x, y| if (x + y) % holes == 3 { Color::CLEAR } else { color },
        )
    }

    fn one_of<T: Copy + Default>(&mut self, all: &[T]) -> T {
        self.0.choice(all).copied().unwrap_or_default()
    }

    /// Adds a thing, puts it in another's place, or removes one.
    fn apply<T: Addable>(&mut self, scene: &mut Scene, handles: &mut Vec<T::Id>, thing: T)
    where
        T::Id: Default,
        Scene: std::ops::IndexMut<T::Id, Output = T>,
    {
        let handle = self.one_of(handles);
        match self.0.u8(..5) {
            0..3 => handles.push(scene.add(thing)),
            3 => scene[handle] = thing,
            _ => _ = scene.remove(handle),
        }
    }
}

fn call(scene: &mut Scene, all: &mut Handles, dice: &mut Dice, (effect, dye): (EffectId, DyeId)) {
    let (position, size, color) = (dice.point(), dice.number(2.0, 20.0), dice.color());
    let (image, sprite, model) = (dice.one_of(&all.images), dice.one_of(&all.sprites), dice.one_of(&all.models));
    match dice.0.u8(..26) {
        0 => all.images.push(scene.add(dice.image())),
        1 if dice.0.bool() => _ = scene.replace_image(image, dice.image()),
        1 => _ = scene.remove(image),
        2 => all.images.extend(scene.region(image, 1, 1, dice.0.u32(..9), dice.0.u32(..9))),
        3 => {
            let technique = dice.one_of(&[Technique::MASKED, Technique::ALPHA, Technique::ADDITIVE]);
            dice.apply(scene, &mut all.materials, Material::new(technique).color(color));
        }
        4..8 => {
            let kinds = [
                Sprite::upright(image),
                Sprite::ground(image),
                Sprite::block(image, Vec3::splat(size)),
                Sprite::overhead(image),
            ];
            let mut new =
                dice.0.choice(kinds).unwrap().scale(dice.number(1.0, 2.0)).rotation(dice.number(-3.0, 1.0).max(0.0));
            (new.position, new.silhouette) = (position, dice.0.bool().then(|| color.into()));
            new.material = dice.0.bool().then(|| dice.one_of(&all.materials));
            dice.apply(scene, &mut all.sprites, new);
        }
        8 => (scene[sprite].position, scene[model].position) = (position, dice.point()),
        9 => (scene[sprite].visible, scene[model].visible) = (dice.0.bool(), dice.0.bool()),
        10 => dice.apply(scene, &mut all.meshes, Mesh::cuboid(Vec3::splat(size)).coat(color)),
        11 => {
            let mut voxels = Voxels::new();
            let kind = voxels.add_kind(color).unwrap();
            voxels.fill((0, 0, 0), ivec3(dice.0.i32(-2..40), 6, 9), kind);
            dice.apply(scene, &mut all.voxels, voxels);
        }
        12 => _ = scene[dice.one_of(&all.voxels)].blast(position / 8.0, size.min(20.0)),
        13 | 14 => {
            let solid: Solid =
                if dice.0.bool() { dice.one_of(&all.meshes).into() } else { dice.one_of(&all.voxels).into() };
            let new = Model { position, ..Model::new(solid).turned(size).scale(dice.number(0.5, 1.5)) };
            dice.apply(scene, &mut all.models, new);
        }
        15 => {
            let light = Light { position, ..Light::point(4.0 * size).color(color).softness(dice.number(0.0, 4.0)) };
            let light = if dice.0.bool() { light.on(sprite) } else { light.height(dice.number(4.0, 30.0)) };
            dice.apply(scene, &mut all.lights, light);
        }
        16 => {
            let blocker = Blocker::circle(size / 3.0).at(position.x, position.y).height(dice.number(4.0, 40.0));
            dice.apply(scene, &mut all.blockers, blocker);
        }
        17 => dice.apply(scene, &mut all.eyes, Eye::new(4.0 * size).at(position.x, position.y)),
        18 if dice.0.bool() => scene.bake(Decal::new(image).at(position.x, position.y).scale(size / 10.0)),
        18 => dice.apply(scene, &mut all.decals, Decal::new(image).at(position.x, position.y).lasting(size)),
        19 => dice.apply(scene, &mut all.waters, Water::circle(size).at(position.x, position.y)),
        20 => dice.apply(scene, &mut all.emitters, Emitter::new(effect).at(position.x, position.y).scale(size / 10.0)),
        21 if dice.0.bool() => dice.apply(scene, &mut all.plumes, Plume::new(dye, size).at(position.x, position.y)),
        21 => dice.apply(scene, &mut all.mirrors, Mirror::of(sprite, size, 0.0)),
        22 => {
            let tile = scene.level().layers[0].tiles().unwrap().get((dice.0.i32(-6..6), 0));
            scene.set_tile(dice.0.usize(..3), (position / 16.0).truncate().as_ivec2(), tile).ok();
        }
        23 => (scene.camera.position, scene.camera.zoom) = (position, dice.number(0.5, 2.0)),
        24 => scene.blast(position, size, dice.number(0.0, 2.0)),
        _ => scene.advance(dice.number(0.0, 0.1)),
    }
}

#[test]
fn after_random_calls_the_frame_is_that_of_a_fresh_renderer() {
    let mut renderer = Headless::on(&gpu());
    renderer.samples = Some(1);
    for seed in 0..if is_thorough() { 24 } else { 2 } {
        // With one of each from the start, so that the run is not spent on compiling.
        let kept = ["silhouette", "shadowed light", "sun", "cutaway", "fog", "live decal", "baked decal", "meshes"];
        let World { mut scene, solid, soft, .. } =
            World::new(Vec2::ZERO, 0.0).with(STILL.iter().filter(|it| kept.contains(&it.0)));
        scene.camera.orbit = (seed % 2 == 1).then(|| Orbit::perspective(0.4, 0.8, 200.0));
        scene.add(Water::circle(9.0));
        let made = (scene.add(Swarm { rate: 40.0, ..Swarm::default() }), scene.add(Dye::mist(9.0)));
        let (mut all, mut dice) =
            (Handles { images: vec![solid, soft], ..Handles::default() }, Dice(Rng::with_seed(seed)));
        for _ in 0..3 {
            let (width, height) = (dice.0.u32(..140), dice.0.u32(1..140));
            for _ in 0..if is_thorough() { 20 } else { 8 } {
                (0..16).for_each(|_| call(&mut scene, &mut all, &mut dice, made));
                renderer.picture(&scene, width, height).unwrap();
            }
        }

        // Particles and the fluid have a history.
        all.emitters.into_iter().for_each(|emitter| _ = scene.remove(emitter));
        scene.remove(made.1);
        (scene.camera.position, scene.camera.zoom) = (Vec3::ZERO, 1.0);
        let mut fresh = Headless::on(&gpu());
        fresh.samples = Some(1);
        let [found, expected] = [&mut renderer, &mut fresh].map(|renderer| renderer.picture(&scene, 128, 128).unwrap());
        assert!(differing(&found, &Image::filled(128, 128, found.get(0, 0)), 8) > 1000, "seed {seed} shows nothing");
        assert_eq!(differing(&found, &expected, 2), 0, "seed {seed}");
    }
}
