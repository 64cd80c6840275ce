//! The showcase: a village and an arena, made by code.

pub mod arena;
pub mod art;
mod controls;
mod day;
mod life;
mod marsh;
mod plan;
mod scenery;

use std::{io::Write, path::Path};

use overlight::{WindowError, prelude::*};

use self::{arena::Arena, day::Day, life::Life, marsh::Marsh};
use crate::{hero::Hero, minimap::Minimap, output, view};

pub struct Village {
    hero: Hero,
    life: Life,
    marsh: Marsh,
}

impl Village {
    pub fn build() -> overlight::Result<(Scene, Self)> {
        let mut scene = Scene::new();
        scenery::build(&mut scene)?;
        let (life, hero) = (Life::add(&mut scene), Hero::add(&mut scene, plan::START.extend(0.0), Color::SKY));
        let mut village = Self { life, hero, marsh: Marsh::add(&mut scene, hero.sprite) };
        scene.background = Color::BLACK;
        scene.camera = Camera { zoom: 3.0, pixel_perfect: true, bounds: Some(plan::BOUNDS), ..Camera::default() };
        scene.camera.follow(village.hero.sprite);
        village.update(&mut scene);
        Ok((scene, village))
    }

    pub fn update(&mut self, scene: &mut Scene) {
        let at = scene[self.hero.sprite].position.truncate().clamp(plan::BOUNDS.min + 8.0, plan::BOUNDS.max - 2.0);
        let position = at.extend(plan::height_at(at));
        scene[self.hero.sprite].position = position;
        // The camera stays level while he climbs the steps.
        scene.camera.follow(self.hero.sprite).offset.z = -position.z;
        self.life.update(scene, position);
        if self.life.bites(scene, position) {
            self.marsh.wound(scene, position);
        }
        self.marsh.update(scene, position);
    }
}

/// The village at dusk with every effect on, and what walks the wounded hero round and round through the pond.
pub fn stroll() -> overlight::Result<(Scene, impl FnMut(&mut Scene))> {
    let (mut scene, mut village) = Village::build()?;
    let hero = village.hero;
    Day::add(&mut scene, &hero, 17.4);
    scene.add(hero.eye().height(0.6 * hero.height()));
    scene.camera.cut_away(hero.sprite);
    scene.explore(Team(0), plan::BOUNDS)?;
    (scene.lighting.bounce, scene.lighting.bloom, scene.fog.softness) =
        (Some(Bounce::default()), Some(Bloom::default()), 6.0);
    Ok((scene, move |scene: &mut Scene| {
        let turn = Vec2::from_angle(0.55 * scene.time() as f32 + 3.6);
        let position = (plan::POND + vec2(0.0, 26.0) + turn * vec2(62.0, 32.0)).extend(0.0);
        hero.walk_to(scene, position);
        village.marsh.bleed(scene);
        village.update(scene);
    }))
}

/// The village as a plain level, with no water or mist.
pub fn dry_village() -> overlight::Result<Scene> {
    let mut scene = Scene::new();
    scenery::build(&mut scene)?;
    scene.waters().map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|water| _ = scene.remove(water));
    Life::add(&mut scene).update(&mut scene, Vec3::ZERO);
    Ok(scene)
}

fn actors_in(scene: &Scene) -> Vec<overlight::Carrier> {
    scene.sprites().iter().filter(|(_, sprite)| sprite.silhouette.is_some()).map(|(id, _)| id.into()).collect()
}

pub fn run() -> anyhow::Result<()> {
    let (mut scene, mut village) = Village::build()?;
    let mut day = Day::add(&mut scene, &village.hero, 15.5);
    let (mut other_scene, mut arena) = Arena::build()?;
    let (mut common, mut is_in_arena) = (view::Controls::default(), false);
    let ([mut village_map, mut arena_map], villagers) = (<[Minimap; 2]>::default(), actors_in(&scene));
    for (scene, hero) in [(&mut scene, village.hero), (&mut other_scene, arena.hero)] {
        scene.add(hero.eye().height(0.6 * hero.height()));
        (scene.fog.enabled, scene.fog.softness) = (false, 6.0 * hero.scale);
    }
    let window = Window { title: "overlight".into(), ..Window::default() };
    let outcome = window.run(scene.clone(), |scene, frame| {
        if frame.pressed(Key::Tab) {
            std::mem::swap(scene, &mut other_scene);
            is_in_arena = !is_in_arena;
        }
        let outcome = if is_in_arena {
            let golems: Vec<_> = arena.golems.iter().map(|&golem| golem.into()).collect();
            arena.update(scene, frame).and_then(|()| arena_map.show(scene, frame, &arena.hero, &golems))
        } else {
            village.hero.steer(scene, frame);
            if frame.pressed(Key::KeyH) {
                village.marsh.wound(scene, scene[village.hero.sprite].position);
            }
            village.update(scene);
            village_map.show(scene, frame, &village.hero, &villagers)
        };
        outcome.unwrap_or_else(|error| tracing::error!("{error}"));
        controls::apply(scene, frame, &mut day, is_in_arena);
        controls::list(scene, &day, frame.size().y as f32 / frame.scale_factor, is_in_arena);
        common.apply(scene, frame);
    });
    let Err(overlight::Error::Window(WindowError::NoDisplay(_))) = outcome else { return Ok(outcome?) };

    scene.camera.follow(village.hero.sprite).offset = vec3(-12.0, 44.0, 0.0);
    output::write_png(Path::new("showcase.png"), &Headless::new()?.picture(&scene, 1920, 1080)?)?;
    Ok(writeln!(std::io::stdout(), "There is no display, so the showcase was drawn into showcase.png.")?)
}
