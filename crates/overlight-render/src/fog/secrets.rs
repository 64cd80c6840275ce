use std::sync::Arc;

use glam::Vec3;
use overlight_scene::{Camera, Carrier, InFog, Scene, fog::Sight};

/// What a view leaves out altogether.
#[derive(Clone)]
pub enum Secrets {
    /// Just the copies that stand for what a team remembers.
    None,
    /// What a team does not see.
    From(Arc<Sight>),
    /// All but plain scenery.
    AllThatMoves,
    /// All but one sprite or model, with its riders. The lights are those that the other secrets leave.
    AllBut(Carrier, Box<Self>),
}

impl Secrets {
    pub fn of(scene: &Scene, camera: &Camera) -> Self {
        scene.fog_team(camera).map_or(Self::None, |team| Self::From(scene.sight(team)))
    }

    /// Whether a thing of this kind must be asked about on every frame. With no fog that would be wasted on actors.
    pub fn may_hide(&self, in_fog: InFog) -> bool {
        matches!(in_fog, InFog::Memory(_))
            || match self {
                Self::None => false,
                Self::AllBut(..) => true,
                _ => in_fog != InFog::Auto,
            }
    }

    /// The one thing that they leave, with its riders. A cache need not even look at the rest.
    pub fn subject(&self) -> Option<Carrier> {
        if let Self::AllBut(root, _) = self { Some(*root) } else { None }
    }

    /// Tells them apart.
    pub fn kind(&self) -> std::mem::Discriminant<Self> {
        std::mem::discriminant(self)
    }

    pub fn hide(&self, scene: &Scene, thing: Carrier) -> bool {
        match self {
            Self::None => matches!(scene.in_fog_of(thing), InFog::Memory(_)),
            Self::From(sight) => !sight.shows(scene, thing),
            Self::AllBut(root, _) => scene.root_of(thing) != Some(*root),
            Self::AllThatMoves => {
                [Some(thing), scene.root_of(thing)].into_iter().flatten().any(|it| scene.in_fog_of(it) != InFog::Auto)
            }
        }
    }

    /// Whether they hide what something rides on.
    pub fn hide_rider(&self, scene: &Scene, rides: Option<Carrier>) -> bool {
        rides.is_some_and(|carrier| self.of_world().hide(scene, carrier))
    }

    pub fn hide_point(&self, point: Vec3) -> bool {
        matches!(self.of_world(), Self::From(sight) if !sight.is_visible(point))
    }

    fn of_world(&self) -> &Self {
        if let Self::AllBut(_, others) = self { others } else { self }
    }
}
