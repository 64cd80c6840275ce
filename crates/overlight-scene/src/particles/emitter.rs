use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4, vec3};

use super::{EffectId, Shape, effect::number_along};
use crate::{Carrier, Color, ImageId, Light, Scene};

slotmap::new_key_type! {
    /// An emitter in a scene.
    pub struct EmitterId;
}

/// An effect in its place. It starts when it is added, and is removed when its last particle has ended or what it
/// rides on is gone.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// What it gives off.
    pub effect: EffectId,
    /// In the world, or from what it rides on, along the world's axes.
    pub position: Vec3,
    /// Turns the effect's shapes and velocities.
    pub rotation: Quat,
    /// Multiplies the effect's lengths. Default 1.
    pub scale: f32,
    /// Multiplies its colours. Default white.
    pub tint: Color,
    /// Takes the place of each swarm's shape.
    pub shape: Option<Shape>,
    /// An image over each swarm's `area`, which particles can be born in and stick to.
    pub mask: Option<ImageId>,
    /// Four numbers for the swarms' scripts.
    pub params: Vec4,
    /// What carries it. Its particles are hidden while that is.
    pub rides: Option<Carrier>,
    /// The point of the carrying sprite's image that it is at; see [`Scene::set_point`].
    pub point: Option<Arc<str>>,
    /// Puts it over the screen's canvas, at logical pixels, of which 16 make a metre. Height moves a particle up.
    pub is_on_screen: bool,
    /// Whether its particles show over explored ground. By default they show only where that is in sight.
    pub is_scenery: bool,
    /// For its random numbers. By default each emitter has its own.
    pub seed: Option<u32>,
    /// The scene's time when it started, and when it stops giving birth.
    pub(crate) span: [f64; 2],
    is_warm: bool,
}

impl Emitter {
    /// One at the origin.
    pub fn new(effect: EffectId) -> Self {
        Self {
            effect,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: 1.0,
            tint: Color::WHITE,
            shape: None,
            mask: None,
            params: Vec4::ZERO,
            rides: None,
            point: None,
            is_on_screen: false,
            is_scenery: false,
            seed: None,
            span: [0.0, f64::INFINITY],
            is_warm: false,
        }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets the height.
    #[must_use]
    pub fn raised(self, z: f32) -> Self {
        Self { position: self.position.with_z(z), ..self }
    }

    /// Sets [`Self::rotation`] to a turn about the vertical, from the world's x towards its y.
    #[must_use]
    pub fn turned(self, radians: f32) -> Self {
        Self { rotation: Quat::from_rotation_z(radians), ..self }
    }

    /// Sets [`Self::scale`].
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`Self::tint`].
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`Self::shape`].
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Sets [`Self::mask`].
    #[must_use]
    pub fn mask(self, mask: ImageId) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Sets [`Self::params`].
    #[must_use]
    pub fn params(self, params: impl Into<Vec4>) -> Self {
        Self { params: params.into(), ..self }
    }

    /// Sets [`Self::seed`].
    #[must_use]
    pub fn seed(self, seed: u32) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets [`Self::rides`].
    #[must_use]
    pub fn on(self, carrier: impl Into<Carrier>) -> Self {
        Self { rides: Some(carrier.into()), ..self }
    }

    /// Sets [`Self::point`].
    #[must_use]
    pub fn at_point(self, name: &str) -> Self {
        Self { point: Some(name.into()), ..self }
    }

    /// Sets [`Self::is_on_screen`].
    #[must_use]
    pub fn on_screen(self) -> Self {
        Self { is_on_screen: true, ..self }
    }

    /// Sets [`Self::is_scenery`].
    #[must_use]
    pub fn scenery(self) -> Self {
        Self { is_scenery: true, ..self }
    }

    /// Has it start as if it had been running for long, unless its effect has an end.
    #[must_use]
    pub fn warm(self) -> Self {
        Self { is_warm: true, ..self }
    }

    /// The scene's times between which it gives birth, unless its effect ends sooner.
    pub fn span(&self) -> [f64; 2] {
        self.span
    }
}

impl Scene {
    /// All emitters.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = (EmitterId, &Emitter)> {
        self.particles.emitters.iter()
    }

    /// Ends an emitter's births. Its particles live on, and then it is removed.
    pub fn extinguish(&mut self, id: EmitterId) {
        self[id].span[1] = self[id].span[1].min(self.time());
    }

    /// From an effect's metres to the world, or to the screen, unless what carries the emitter is hidden or gone.
    pub fn transform_of_emitter(&self, emitter: &Emitter) -> Option<Affine3A> {
        let (carrier, turn) = match (emitter.rides, &emitter.point) {
            (Some(Carrier::Sprite(sprite)), Some(name)) => {
                (self.root_of(sprite).and(self.point_of(sprite, name))?, Quat::IDENTITY)
            }
            (Some(carrier), _) => {
                let (_, turn, position) =
                    self.root_of(carrier).and(self.transform_of(carrier))?.to_scale_rotation_translation();
                (position, turn)
            }
            (None, _) => (Vec3::ZERO, Quat::IDENTITY),
        };
        let unit = emitter.scale * if emitter.is_on_screen { 16.0 } else { self.sound_metre() };
        let transform = Affine3A::from_scale_rotation_translation(
            Vec3::splat(unit),
            turn * emitter.rotation,
            carrier + emitter.position,
        );
        (unit > 0.0 && transform.is_finite()).then_some(transform)
    }

    pub(crate) fn add_emitter(&mut self, emitter: Emitter) -> EmitterId {
        let effect = &self[emitter.effect];
        let is_warm = (emitter.is_warm || effect.is_warm) && effect.last_birth().is_infinite();
        let start = self.time() - if is_warm { f64::from(effect.afterlife()) } else { 0.0 };
        let id = self.particles.emitters.insert(Emitter { span: [start, f64::INFINITY], ..emitter });
        self.tend_light(id);
        id
    }

    pub(crate) fn remove_emitter(&mut self, id: EmitterId) -> bool {
        self.put_light_out(id);
        self.particles.emitters.remove(id).is_some()
    }

    pub(crate) fn advance_emitters(&mut self) {
        for id in self.particles.emitters.keys().collect::<Vec<_>>() {
            let (emitter, now) = (&self[id], self.time());
            let (effect, [start, end]) = (&self[emitter.effect], emitter.span);
            let is_over = now > end.min(start + f64::from(effect.last_birth())) + f64::from(effect.afterlife());
            if is_over || emitter.rides.is_some_and(|carrier| self.locate(carrier).is_none()) {
                self.remove_emitter(id);
            } else {
                self.tend_light(id);
            }
        }
    }

    fn put_light_out(&mut self, id: EmitterId) {
        if let Some(light) = self.particles.lights.remove(id) {
            self.remove(light);
        }
    }

    fn tend_light(&mut self, id: EmitterId) {
        let (emitter, now) = (&self[id], self.time());
        let (effect, [start, end]) = (&self[emitter.effect], emitter.span);
        let Some(own) = effect.light.as_ref().filter(|_| !emitter.is_on_screen) else {
            return self.put_light_out(id);
        };
        let burst = effect.swarms.first().and_then(|swarm| swarm.bursts.first()).copied().unwrap_or_default();
        let since = ((now - start - f64::from(burst.at)) % burst.every.map_or(f64::INFINITY, f64::from)) as f32;
        let end = end.min(start + effect.duration.map_or(f64::INFINITY, f64::from));
        let dying = (1.0 - (now - end) as f32 / effect.afterlife().max(1e-3)).clamp(0.0, 1.0);
        let unit = emitter.scale * self.sound_metre();
        let from_carrier = self
            .transform_of_emitter(emitter)
            .zip(self.carrier_position(emitter.rides))
            .map(|(own, carrier)| Vec3::from(own.translation) - carrier);
        let light = Light {
            position: from_carrier.unwrap_or(emitter.position) + Vec3::Z * own.height * unit,
            color: own.color.tinted(emitter.tint),
            intensity: if since < 0.0 { 0.0 } else { number_along(&own.intensity, since / own.seconds) * dying },
            flicker: own.flicker,
            softness: 0.15 * unit,
            rides: emitter.rides,
            needs_sight: !emitter.is_scenery,
            ..Light::point(own.radius * unit)
        };
        match self.particles.lights.get(id) {
            Some(&known) => self[known] = light,
            None => _ = self.particles.lights.insert(id, self.lights.insert(light)),
        }
    }
}
