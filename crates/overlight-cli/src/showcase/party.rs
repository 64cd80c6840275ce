//! Companions, who are selected by a drag or a click and sent by a click.

use overlight::{Carrier, prelude::*};

use super::{
    art::people::{self, Gait},
    plan,
};

const SPEED: f32 = 60.0;
const CHOSEN: Color = Color::hex(0x9cf08c);
/// A press that moves less than this, in logical pixels, is a click.
const SLIP: f32 = 4.0;

#[derive(Clone)]
struct Member {
    sprite: SpriteId,
    gait: Gait,
    goal: Option<Vec2>,
}

#[derive(Clone)]
pub struct Party {
    members: Vec<Member>,
    selected: Vec<Carrier>,
    /// Where the present press began, and where it was last.
    drag: Option<[Vec2; 2]>,
}

impl Party {
    pub fn add(scene: &mut Scene, around: Vec2) -> Self {
        let members = (0..).zip(&people::COMPANIONS).map(|(index, outfit)| {
            let (gait, at) = (Gait::add(scene, outfit), around + Self::post(index) * 1.6);
            let sprite = scene.add(Sprite::upright(gait.still).at(at.x, at.y).silhouette(CHOSEN));
            scene.add(Eye::new(90.0).height(14.0).on(sprite));
            Member { sprite, gait, goal: None }
        });
        Self { members: members.collect(), selected: Vec::new(), drag: None }
    }

    fn post(index: usize) -> Vec2 {
        (Vec2::from_angle(0.5 + 2.1 * index as f32) * 11.0).round()
    }

    pub fn command(&mut self, scene: &mut Scene, frame: &Frame, touch: Touch) {
        let is_member = |who: &Carrier| self.members.iter().any(|member| Carrier::from(member.sprite) == *who);
        let hovered = frame.hovered.filter(|_| touch.at.is_some());
        let pointed_at = hovered.and_then(|pick| pick.thing.carrier()).filter(is_member);
        let drag = match (self.drag, touch.at) {
            (Some([from, last]), at) => Some([from, at.unwrap_or(last)]),
            (None, at) => at.filter(|_| frame.pressed(Button::Left)).map(|at| [at; 2]),
        };
        match drag {
            Some(ends @ [from, to]) if from.distance(to) > SLIP => {
                let pixels = Rect::around(ends.map(|end| end * frame.scale_factor));
                self.selected = scene.actors_in(&frame.framing, pixels).into_iter().filter(is_member).collect();
                scene.on_screen().selection(Rect::around(ends), Selection::DRAG);
            }
            Some(_) if !touch.is_down => match (pointed_at, frame.pointer_on_ground()) {
                (Some(member), _) => self.selected = vec![member],
                (None, Some(goal)) => self.send(goal.truncate()),
                (None, None) => {}
            },
            _ => {}
        }
        self.drag = drag.filter(|_| touch.is_down);
        self.walk(scene, frame.dt);
        self.selected.iter().for_each(|&member| scene.ring(member, CHOSEN));
        pointed_at.into_iter().for_each(|member| scene.outline(member, Color::WHITE));
    }

    fn send(&mut self, goal: Vec2) {
        let sent = self.members.iter_mut().filter(|member| self.selected.contains(&member.sprite.into()));
        for (index, member) in sent.enumerate() {
            member.goal = Some(if self.selected.len() > 1 { goal + Self::post(index) } else { goal });
        }
    }

    fn walk(&mut self, scene: &mut Scene, seconds: f32) {
        for Member { sprite, gait, goal } in &mut self.members {
            let from = scene[*sprite].position;
            let step = goal.map_or(Vec2::ZERO, |goal| (goal - from.truncate()).clamp_length_max(SPEED * seconds));
            let to = scene.walk(from, step.extend(0.0), 5.0).truncate();
            scene[*sprite].position = to.extend(plan::height_at(to));
            gait.show(scene, *sprite, step.extend(0.0));
            // It has arrived, or it is stuck.
            goal.take_if(|_| to.distance(from.truncate()) < 0.1 * SPEED * seconds);
            if let Some(goal) = *goal {
                scene.on_ground().through_fog().circle(goal, 3.0, Paint::outline(1.0, CHOSEN));
            }
        }
    }
}
