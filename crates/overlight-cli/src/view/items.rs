//! The things of a scene file that can be placed and moved.

use overlight::{
    SceneFile,
    prelude::*,
    scene_file::{BlockerEntry, DecalEntry, EmitterEntry, EyeEntry, LightEntry},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blocker,
    Light,
    Eye,
    Decal,
    Emitter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    pub kind: Kind,
    pub index: usize,
}

/// Runs the same code on whichever of the file's lists holds a kind.
macro_rules! in_list {
    ($file:expr, $kind:expr, |$list:ident| $body:expr $(, $mutability:tt)?) => {
        match $kind {
            Kind::Blocker => { let $list = &$($mutability)? $file.blockers; $body }
            Kind::Light => { let $list = &$($mutability)? $file.lights; $body }
            Kind::Eye => { let $list = &$($mutability)? $file.eyes; $body }
            Kind::Decal => { let $list = &$($mutability)? $file.decals; $body }
            Kind::Emitter => { let $list = &$($mutability)? $file.emitters; $body }
        }
    };
}

impl Kind {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Blocker, "Blocker"),
        (Self::Light, "Light"),
        (Self::Eye, "Eye"),
        (Self::Decal, "Decal"),
        (Self::Emitter, "Emitter"),
    ];

    pub fn color(self) -> Color {
        Color::hex([0xff6a5c, 0xffd84a, 0x6cd4ff, 0xd890ff, 0xff9c40][self as usize])
    }

    /// Adds one, of a size that suits the scene. `image` is for a decal.
    pub fn add(self, file: &mut SceneFile, at: Vec3, metre: f32, image: &str) -> Item {
        let position = at + Vec3::Z * 1.5 * metre;
        match self {
            Self::Blocker => file.blockers.push(BlockerEntry {
                position: at.with_x(0.0).with_y(0.0),
                closed: false,
                ..Default::default()
            }),
            Self::Light => {
                let Light { color, model_shadows, .. } = Light::torch();
                let (radius, softness) = (7.0 * metre, metre / 8.0);
                file.lights.push(LightEntry {
                    position,
                    radius,
                    color,
                    intensity: 1.5,
                    softness,
                    model_shadows,
                    ..Default::default()
                });
            }
            Self::Eye => file.eyes.push(EyeEntry { position, radius: 12.0 * metre, ..Default::default() }),
            Self::Decal => file.decals.push(DecalEntry { position: at, image: image.into(), ..Default::default() }),
            Self::Emitter => file.emitters.push(EmitterEntry { position: at, ..Default::default() }),
        }
        Item { kind: self, index: in_list!(file, self, |list| list.len() - 1) }
    }
}

impl Item {
    /// Those that ride on nothing.
    pub fn all(file: &SceneFile) -> impl Iterator<Item = Self> {
        let of_kind = |(kind, _)| (0..in_list!(file, kind, |list| list.len())).map(move |index| Self { kind, index });
        Kind::ALL.into_iter().flat_map(of_kind).filter(|&Self { kind, index }| match kind {
            Kind::Blocker => file.blockers[index].on.is_none(),
            Kind::Light => file.lights[index].on.is_none(),
            Kind::Eye => file.eyes[index].on.is_none(),
            Kind::Decal => true,
            Kind::Emitter => file.emitters[index].on.is_none() && !file.emitters[index].is_on_screen,
        })
    }

    pub fn position(self, file: &SceneFile) -> Option<Vec3> {
        in_list!(file, self.kind, |list| list.get(self.index).map(|entry| entry.position))
    }

    pub fn position_mut(self, file: &mut SceneFile) -> Option<&mut Vec3> {
        in_list!(file, self.kind, |list| list.get_mut(self.index).map(|entry| &mut entry.position), mut)
    }

    pub fn remove(self, file: &mut SceneFile) {
        in_list!(file, self.kind, |list| _ = list.remove(self.index), mut);
    }

    /// Where it can be taken hold of: a blocker's points, or its own place.
    pub fn grips(self, file: &SceneFile) -> Vec<Vec3> {
        match file.blockers.get(self.index).filter(|_| self.kind == Kind::Blocker) {
            Some(blocker) => blocker
                .points
                .iter()
                .map(|&point| blocker.position + Vec2::from_angle(blocker.rotation).rotate(point).extend(0.0))
                .collect(),
            None => self.position(file).into_iter().collect(),
        }
    }

    /// The ends of a blocker's edges, each from the point with its index.
    pub fn edges(self, file: &SceneFile) -> Vec<[Vec3; 2]> {
        let (points, is_closed) = (self.grips(file), self.kind == Kind::Blocker && file.blockers[self.index].closed);
        let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        points.iter().zip(ends).map(|(&from, &to)| [from, to]).collect()
    }
}

/// A point of the ground, as a blocker lists it.
pub fn own_point(blocker: &BlockerEntry, at: Vec3) -> Vec2 {
    Vec2::from_angle(-blocker.rotation).rotate((at - blocker.position).truncate())
}
