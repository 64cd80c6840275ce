//! The village, with all that goes on in it.

use overlight::{Carrier, prelude::*};

use super::{Place, Status, day::Day, life::Life, marsh::Marsh, party::Party, plan, scenery};
use crate::hero::Hero;

const KEYS: &str =
    "Arrows walk · Drag selects the party · Click sends it · I mirror images · H wound · L lightning · T time";
const HOURS_PER_SECOND: f32 = 0.01;

#[derive(Clone)]
pub struct Village {
    pub day: Day,
    hero: Hero,
    life: Life,
    marsh: Marsh,
    party: Party,
    lightning: EffectId,
    health: f32,
}

impl Village {
    pub fn build() -> overlight::Result<(Scene, Self)> {
        let mut scene = Scene::new();
        scenery::build(&mut scene)?;
        let (life, hero) = (Life::add(&mut scene), Hero::add(&mut scene, plan::START.extend(0.0), Color::SKY));
        let [fire, smoke] = [scene.load_effect("fire")?, scene.load_effect("smoke")?].map(Emitter::new);
        scene.add(fire.at(plan::CAMP.x, plan::CAMP.y).raised(1.0).scale(0.8).scenery().warm());
        scene.add(
            smoke.at(plan::CAMP.x, plan::CAMP.y).raised(14.0).scale(0.5).tint(Color::WHITE.faded(0.5)).scenery().warm(),
        );
        scene.add(hero.eye().height(0.6 * hero.height()));
        (scene.fog.enabled, scene.fog.softness) = (false, 6.0);
        scene.lighting.bloom = Some(Bloom::default());
        scene.background = Color::BLACK;
        scene.camera = Camera { zoom: 3.0, pixel_perfect: true, bounds: Some(plan::BOUNDS), ..Camera::default() };
        let mut village = Self {
            day: Day::add(&mut scene, &hero, 20.0),
            marsh: Marsh::add(&mut scene, hero.sprite),
            party: Party::add(&mut scene, plan::CAMP),
            lightning: scene.load_effect("lightning")?,
            health: 1.0,
            life,
            hero,
        };
        scene.fog.enabled = false;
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
        self.day.light_village(scene);
    }

    /// Calls up three copies of the hero, or has those that there are burst.
    fn conjure(&self, scene: &mut Scene) {
        let copies: Vec<_> = scene.mirrors().map(|(id, _)| id).collect();
        for [x, y] in [[-22.0, 6.0], [22.0, 6.0], [0.0, -18.0]].into_iter().filter(|_| copies.is_empty()) {
            scene.add(Mirror::of(self.hero.sprite, x, y));
        }
        copies.into_iter().for_each(|copy| scene.strike(copy));
    }
}

impl Place for Village {
    fn play(&mut self, scene: &mut Scene, frame: &Frame, touch: Touch) -> overlight::Result<Status> {
        self.day.pass(frame.dt * if frame.held(Key::KeyT) { 3.0 } else { HOURS_PER_SECOND });
        self.hero.steer(scene, frame);
        let feet = scene[self.hero.sprite].position;
        if frame.pressed(Key::KeyH) {
            self.marsh.wound(scene, feet);
        }
        if frame.pressed(Key::KeyI) {
            self.conjure(scene);
        }
        if frame.pressed(Key::KeyL) {
            let at = frame.pointer_on_ground().unwrap_or(feet + Vec3::X * 40.0);
            let bolt = scene.add(Emitter::new(self.lightning).at(at.x, at.y));
            scene.extinguish(bolt);
            scene.blast(at, 50.0, 1.0);
        }
        if let Some(Thing::Mirror(copy)) = frame.hovered.map(|pick| pick.thing).filter(|_| frame.pressed(Button::Left))
        {
            scene.strike(copy);
        }
        self.party.command(scene, frame, touch);
        self.update(scene);
        self.health = (self.health + frame.dt * if self.marsh.bleeds(scene) { -0.06 } else { 0.05 }).clamp(0.1, 1.0);
        Ok(Status { name: format!("Village, {}", self.day.clock()), keys: KEYS, health: self.health })
    }

    fn people(&self) -> Vec<Carrier> {
        [self.hero.sprite].into_iter().chain(self.life.villagers()).map(Into::into).collect()
    }
}

/// The village at dusk with every effect on, and what walks the wounded hero round and round through the pond.
pub fn stroll() -> overlight::Result<(Scene, impl FnMut(&mut Scene))> {
    let (mut scene, mut village) = Village::build()?;
    let hero = village.hero;
    village.day.hour = 17.4;
    scene.camera.cut_away(hero.sprite);
    scene.explore(Team(0), plan::BOUNDS)?;
    (scene.lighting.bounce, scene.fog.enabled) = (Some(Bounce::default()), true);
    Ok((scene, move |scene: &mut Scene| {
        let turn = Vec2::from_angle(0.55 * scene.time() as f32 + 3.6);
        let position = (plan::POND + vec2(0.0, 26.0) + turn * vec2(62.0, 32.0)).extend(0.0);
        hero.walk_to(scene, position);
        village.marsh.bleed(scene);
        village.update(scene);
    }))
}

/// The village as a plain level, with no water or mist.
pub fn dry() -> overlight::Result<Scene> {
    let mut scene = Scene::new();
    scenery::build(&mut scene)?;
    scene.waters().map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|water| _ = scene.remove(water));
    Life::add(&mut scene).update(&mut scene, Vec3::ZERO);
    Ok(scene)
}
