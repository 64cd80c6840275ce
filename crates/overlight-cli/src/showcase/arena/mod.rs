//! The showcase's arena: land of voxels, golems, and bombs that reshape it.

mod bombs;
pub mod golem;
pub mod land;

use overlight::{Carrier, prelude::*};

use self::{bombs::Bombs, land::Land};
use super::{Place, Status, art::nature};
use crate::{hero::Hero, random};

const SIZE: IVec3 = ivec3(144, 144, 52);
const WATER_LEVEL: f32 = 13.6;
const GOLEM_HEIGHT: f32 = 9.0;
const SECONDS_BETWEEN_THROWS: f64 = 5.0;
const KEYS: &str = "Arrows walk · Click or Space throws a bomb · Q E R F turn · O lens · C cutaway · X dither";

pub struct Arena {
    hero: Hero,
    golems: Vec<ModelId>,
    bombs: Bombs,
    throws: u32,
}

impl Arena {
    pub fn build() -> overlight::Result<(Scene, Self)> {
        let (mut scene, Land { voxels, rooms, lamps }) = (Scene::new(), Land::build(SIZE)?);
        let land = scene.add(voxels);
        scene.add(Model::new(land));
        for lamp in lamps {
            scene.add(Light::torch().radius(26.0).at(lamp.x, lamp.y).height(lamp.z).softness(0.4).intensity(1.2));
        }
        let hero = Hero::add_scaled(&mut scene, rooms[rooms.len() / 2] + vec3(-3.0, 1.0, 0.0), Color::SKY, 0.4);
        let mesh = scene.add(golem::mesh()?);
        let golems = (0..6).map(|index| {
            let (color, at) = (Color::hsl(index as f32 * 53.0 + 10.0, 0.55, 0.65), Self::goal(index, 0.0));
            let position = scene.ground_under(at.extend(SIZE.z as f32)).unwrap_or_default();
            scene.add(Model {
                position,
                ..Model::new(mesh).scale(GOLEM_HEIGHT).tint(color).silhouette(color.faded(0.8))
            })
        });
        let golems = golems.collect();
        Self::dress(&mut scene)?;
        scene.background = Color::hex(0x1c2230);
        scene.camera.orbit = Some(Orbit::perspective(-0.6, 0.75, 130.0));
        scene.camera.position = scene[hero.sprite].position;
        let follow = scene.camera.follow(hero.sprite);
        (follow.offset.z, follow.lag_seconds) = (hero.height() / 2.0, 0.08);
        scene.camera.cut_away(hero.sprite);
        scene.add(hero.eye().height(0.6 * hero.height()));
        (scene.fog.enabled, scene.fog.softness) = (false, 2.4);
        scene.lighting.set_hour(15.5);
        let arena = Self { hero, golems, bombs: Bombs::add(&mut scene, land)?, throws: 0 };
        Ok((scene, arena))
    }

    /// Floods the hollows, and plants grass above them.
    fn dress(scene: &mut Scene) -> overlight::Result<()> {
        let area = Rect::at(Vec2::ZERO, SIZE.truncate().as_vec2());
        scene.metre = 6.0;
        scene.add(Water::rect(area.grown(-0.05)).raised(WATER_LEVEL));
        let reeds: Vec<_> =
            (0..4).map(|seed| Sprite::foliage(scene.add(nature::reeds(seed))).anchor(0.5, 0.68).scale(0.25)).collect();
        scene.scatter(area, 1.6, |at, roll| {
            let grows =
                (WATER_LEVEL..WATER_LEVEL + 2.0).contains(&at.z) && random::smooth(at.truncate() / 9.0, 4) > 0.5;
            grows.then(|| reeds[roll as usize % reeds.len()].clone().at(at.x, at.y).raised(at.z))
        })?;
        Ok(())
    }

    /// Each golem circles the house in the middle.
    fn goal(golem: u32, seconds: f64) -> Vec2 {
        let angle = golem as f32 * 1.05 + (seconds * 0.2 % std::f64::consts::TAU) as f32;
        SIZE.truncate().as_vec2() / 2.0 + Vec2::from_angle(angle) * (24.0 + 8.0 * random::unit(golem, 0))
    }
}

impl Place for Arena {
    fn people(&self) -> Vec<Carrier> {
        [self.hero.sprite.into()].into_iter().chain(self.golems.iter().map(|&golem| golem.into())).collect()
    }

    fn play(&mut self, scene: &mut Scene, frame: &Frame, touch: Touch) -> overlight::Result<Status> {
        self.hero.steer(scene, frame);
        let (feet, hand) = (scene[self.hero.sprite].position, Vec3::Z * 6.0);
        let hovered = frame.hovered.filter(|_| touch.at.is_some());
        let aimed = hovered.filter(|_| frame.pressed(Button::Left)).map(|pick| pick.point);
        if let Some(Thing::Model(golem)) = hovered.map(|pick| pick.thing) {
            scene.outline(golem, Color::WHITE);
        }
        if frame.pressed(Key::Space) || aimed.is_some() {
            self.bombs.throw(scene, feet + hand, aimed.unwrap_or(feet + frame.arrows() * 20.0));
        }
        if frame.pressed(Key::KeyC) && scene.camera.cutaways.pop().is_none() {
            scene.camera.cut_away(self.hero.sprite);
        }
        if frame.pressed(Key::KeyX) {
            scene.camera.cut_style.dither = 0.35 - scene.camera.cut_style.dither;
        }

        for (index, &golem) in (0..).zip(&self.golems) {
            let from = scene[golem].position;
            let step = (Self::goal(index, scene.time()).extend(from.z) - from).clamp_length_max(9.0 * frame.dt);
            let to = scene.walk_on_models(from, step, GOLEM_HEIGHT);
            scene[golem].position = to;
            scene[golem].turn_towards(step, 8.0 * frame.dt);
            scene.animate(golem, if from.distance(to) > frame.dt { "walk" } else { "stand" })?;
        }
        if scene.time() > f64::from(self.throws + 1) * SECONDS_BETWEEN_THROWS {
            self.throws += 1;
            let thrower = scene[self.golems[self.throws as usize % self.golems.len()]].position;
            let target = random::point(self.throws, 0, Rect::at(thrower.truncate(), Vec2::ZERO).grown(36.0));
            self.bombs.throw(scene, thrower + hand, target.extend(thrower.z));
        }
        self.bombs.update(scene, frame.dt);
        Ok(Status { name: "Arena".into(), keys: KEYS, health: 1.0 })
    }
}
