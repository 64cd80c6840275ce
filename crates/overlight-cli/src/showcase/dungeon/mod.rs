//! The showcase's dungeon: halls of meshes by torchlight, a knight, and guards who wait in the fog.

mod halls;
mod knight;

use overlight::{Carrier, particles::Shape, prelude::*};

use super::{Place, Status, arena::golem};

const KEYS: &str = "Arrows or a click walk · Space sets the sword alight · Q E R F turn · O lens · C cutaway";
const HEIGHT: f32 = 1.9;
const SPEED: f32 = 3.6;

pub struct Dungeon {
    knight: ModelId,
    sword: ModelId,
    flames: EffectId,
    burning: Option<EmitterId>,
    /// Each with the middle of its beat.
    guards: Vec<(ModelId, Vec2)>,
    goal: Option<Vec3>,
}

impl Dungeon {
    pub fn build() -> overlight::Result<(Scene, Self)> {
        let mut scene = Scene::new();
        scene.metre = 1.0;
        let halls::Posts { start, guards } = halls::build(&mut scene)?;
        let [body, blade, guard] = [knight::mesh()?, knight::sword(), golem::mesh()?].map(|mesh| scene.add(mesh));
        let knight =
            scene.add(Model::new(body).at(start.x, start.y).scale(HEIGHT).silhouette(Color::SKY).in_fog(InFog::Shown));
        let sword = scene.add(Model::new(blade).on(scene.bone(knight, "hand.l")?));
        let guard = Model::new(guard).scale(2.1).tint(Color::hex(0x9a8c84)).silhouette(Color::hex(0xff5d6c));
        let guards = guards.into_iter().map(|post| (scene.add(guard.clone().at(post.x, post.y)), post)).collect();
        scene.add(Eye::new(16.0).height(1.6).on(knight));
        scene.explore(Team(0), Rect::new(-2.0, -2.0, 64.0, 64.0))?;
        (scene.fog.softness, scene.fog.drain, scene.background) = (0.5, 0.3, Color::BLACK);
        (scene.lighting.ambient, scene.lighting.bloom) = (Some(Color::hex(0x4a5480)), Some(Bloom::default()));
        scene.camera.orbit = Some(Orbit::perspective(-0.55, 0.85, 17.0));
        scene.camera.follow(knight).offset.z = 1.0;
        scene.camera.cut_away(knight);
        let mut dungeon = Self { knight, sword, flames: scene.load_effect("fire")?, burning: None, guards, goal: None };
        dungeon.kindle(&mut scene);
        Ok((scene, dungeon))
    }

    /// Sets the sword alight, or puts it out.
    fn kindle(&mut self, scene: &mut Scene) {
        match self.burning.take() {
            Some(flames) => scene.extinguish(flames),
            None => {
                let flames = Emitter::new(self.flames).on(self.sword).shape(Shape::Body).scale(0.55);
                self.burning = Some(scene.add(flames.warm()));
            }
        }
    }
}

fn walk(scene: &mut Scene, who: ModelId, step: Vec3, seconds: f32) -> overlight::Result<bool> {
    let from = scene[who].position;
    let to = scene.walk_on_models(from, step, HEIGHT);
    scene[who].position = to;
    scene[who].turn_towards(step, 12.0 * seconds);
    let moves = from.distance(to) > 0.1 * seconds;
    scene.animate(who, if moves { "walk" } else { "stand" })?;
    Ok(moves)
}

impl Place for Dungeon {
    fn play(&mut self, scene: &mut Scene, frame: &Frame, touch: Touch) -> overlight::Result<Status> {
        let hovered = frame.hovered.filter(|_| touch.at.is_some());
        let clicked = hovered.filter(|_| touch.is_down).map(|pick| pick.point);
        self.goal = clicked.or(self.goal).filter(|_| frame.arrows() == Vec3::ZERO);
        let (feet, reach) = (scene[self.knight].position, SPEED * frame.dt);
        let step = self.goal.map_or(frame.arrows() * reach, |goal| (goal - feet).with_z(0.0).clamp_length_max(reach));
        if !walk(scene, self.knight, step, frame.dt)? {
            self.goal = None;
        }
        for &(guard, post) in &self.guards {
            let goal = post + Vec2::from_angle(0.5 * scene.time() as f32 + post.x) * 1.7;
            let step = (goal - scene[guard].position.truncate()).clamp_length_max(0.4 * reach);
            walk(scene, guard, step.extend(0.0), frame.dt)?;
            if hovered.is_some_and(|pick| pick.thing == Thing::Model(guard)) {
                scene.outline(guard, Color::hex(0xff5d6c));
            }
        }
        if frame.pressed(Key::Space) {
            self.kindle(scene);
        }
        if frame.pressed(Key::KeyC) && scene.camera.cutaways.pop().is_none() {
            scene.camera.cut_away(self.knight);
        }
        Ok(Status { name: "Dungeon".into(), keys: KEYS, health: 1.0 })
    }

    fn people(&self) -> Vec<Carrier> {
        [self.knight].into_iter().chain(self.guards.iter().map(|guard| guard.0)).map(Into::into).collect()
    }
}
