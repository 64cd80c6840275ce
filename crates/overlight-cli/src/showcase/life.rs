//! Those who live in the village. Friends show green through the scenery, foes red and loot gold.

use std::f32::consts::PI;

use overlight::prelude::*;

use super::{
    art::{
        people::{self, Gait},
        props,
    },
    plan,
};

const FRIEND: Color = Color::rgba(0xb4, 0xf5, 0x9a, 200);
const FOE: Color = Color::hex(0xff5d6c);

/// Each is walked to and fro.
const ERRANDS: [&[Vec2]; 4] = [
    &[vec2(620.0, 360.0), vec2(780.0, 354.0), vec2(700.0, 360.0), vec2(560.0, 360.0), vec2(440.0, 346.0)],
    &[vec2(352.0, 414.0), vec2(340.0, 416.0), vec2(456.0, 416.0)],
    &[vec2(372.0, 312.0), vec2(306.0, 326.0), vec2(298.0, 280.0)],
    &[vec2(340.0, 356.0), vec2(380.0, 362.0), vec2(240.0, 380.0)],
];
const LAIRS: [Vec2; 3] = [vec2(520.0, 424.0), vec2(548.0, 232.0), vec2(220.0, 280.0)];
const COINS: [Vec2; 5] =
    [vec2(540.0, 268.0), vec2(288.0, 224.0), vec2(704.0, 290.0), vec2(484.0, 426.0), vec2(410.0, 206.0)];

#[derive(Clone)]
pub struct Life {
    villagers: Vec<(SpriteId, Gait, &'static [Vec2])>,
    slimes: Vec<(SpriteId, Vec2)>,
    ducks: Vec<SpriteId>,
    coins: Vec<SpriteId>,
}

/// Where on a route one is after walking `distance` to and fro, and which way one faces.
fn along(route: &[Vec2], distance: f32) -> (Vec2, Vec2) {
    let legs =
        || route.windows(2).map(|leg| (leg[0], leg[1])).chain(route.windows(2).rev().map(|leg| (leg[1], leg[0])));
    let mut left = distance % legs().map(|(from, to)| from.distance(to)).sum::<f32>();
    for (from, to) in legs() {
        if left <= from.distance(to) {
            return (from.move_towards(to, left), to - from);
        }
        left -= from.distance(to);
    }
    (route[0], Vec2::ZERO)
}

fn animated(
    scene: &mut Scene,
    frames: Vec<Image>,
    frames_per_second: f32,
    silhouette: Silhouette,
) -> impl Fn(&mut Scene, Vec2) -> SpriteId + use<> {
    let frames: Vec<_> = frames.into_iter().map(|frame| scene.add(frame)).collect();
    let (first, clip) = (frames[0], scene.add(Clip::new(frames, frames_per_second)));
    move |scene, at| {
        let sprite = scene.add(Sprite::upright(first).at(at.x, at.y).silhouette(silhouette));
        scene.play(sprite, clip);
        sprite
    }
}

impl Life {
    pub fn add(scene: &mut Scene) -> Self {
        let hat = scene.add(people::straw_hat());
        let villagers = (0..).zip(people::VILLAGERS.iter().zip(ERRANDS)).map(|(i, (outfit, route))| {
            let gait = Gait::add(scene, outfit);
            let mut villager = Sprite::upright(gait.still).silhouette(FRIEND);
            villager.parts.extend((i % 2 == 0).then(|| Part::new(hat).at(0.0, -16.0)));
            (scene.add(villager), gait, route)
        });
        let villagers = villagers.collect();
        let slime = animated(scene, [0.0, 1.0, 0.0, -1.0].map(people::slime).into(), 6.0, Silhouette::hatch(FOE));
        let duck = animated(scene, [0, 1].map(people::duck).into(), 2.0, Silhouette::outline(Color::WHITE.faded(0.8)));
        let coin = animated(
            scene,
            (0..6).map(|frame| props::coin(frame as f32 * PI / 6.0)).collect(),
            9.0,
            Silhouette::outline(Color::GOLD),
        );
        Self {
            villagers,
            slimes: LAIRS.map(|lair| (slime(scene, lair), lair)).into(),
            ducks: (0..3).map(|_| duck(scene, Vec2::ZERO)).collect(),
            coins: COINS.map(|at| coin(scene, at)).into(),
        }
    }

    pub fn villagers(&self) -> impl Iterator<Item = SpriteId> {
        self.villagers.iter().map(|villager| villager.0)
    }

    /// Whether a slime is at a point.
    pub fn bites(&self, scene: &Scene, at: Vec3) -> bool {
        self.slimes.iter().any(|&(slime, _)| scene[slime].position.distance(at) < 8.0)
    }

    pub fn update(&mut self, scene: &mut Scene, hero: Vec3) {
        let seconds = scene.time() as f32;
        for &(villager, gait, route) in &self.villagers {
            let (at, heading) = along(route, 26.0 * seconds);
            scene[villager].position = at.extend(plan::height_at(at));
            gait.show(scene, villager, heading.extend(0.0));
        }
        for &(slime, lair) in &self.slimes {
            scene[slime].position =
                (lair + vec2(30.0 * (0.4 * seconds).sin(), 3.0 * (0.7 * seconds).sin())).extend(0.0);
        }
        for (i, &duck) in (0..).zip(&self.ducks) {
            let y = plan::BRIDGE.center().y - 70.0 * (0.16 * seconds + 0.42 * i as f32).sin() + 6.0;
            scene[duck].position = vec3(plan::river_x(y) + 9.0 * (0.5 * seconds + 2.0 * i as f32).sin(), y, 0.0);
            scene[duck].flip_x = (0.5 * seconds + 2.0 * i as f32).cos() < 0.0;
        }
        self.coins.retain(|&coin| scene[coin].position.distance(hero) > 10.0 || !scene.remove(coin));
    }
}
