//! Plays animations on models.

use std::sync::OnceLock;

use glam::Affine3A;

use crate::{Carrier, Mesh, ModelId, Revision, Scene, SceneError, Solid, mesh::Rig};

/// How to play an animation. Its name converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play<'a> {
    /// The animation's name.
    pub name: &'a str,
    /// How long it takes over from what played before. Default 0.2; the first animation starts at once.
    pub fade_seconds: f32,
    /// Default 1.
    pub speed: f32,
    /// Whether it starts again at its end, rather than holding its last pose. Default true.
    pub repeats: bool,
    /// How far into the animation it starts, in seconds. Default 0.
    pub from_seconds: f32,
}

impl<'a> From<&'a str> for Play<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

impl<'a> Play<'a> {
    /// Over and over.
    pub const fn new(name: &'a str) -> Self {
        Self { name, fade_seconds: 0.2, speed: 1.0, repeats: true, from_seconds: 0.0 }
    }

    /// Once.
    pub const fn once(name: &'a str) -> Self {
        Self { repeats: false, ..Self::new(name) }
    }

    /// Sets [`Self::fade_seconds`].
    #[must_use]
    pub const fn fade(self, fade_seconds: f32) -> Self {
        Self { fade_seconds, ..self }
    }

    /// Sets [`Self::speed`].
    #[must_use]
    pub const fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }
}

/// One animation, which fades in over those before it.
#[derive(Clone, Copy, Debug)]
struct Layer {
    animation: usize,
    seconds: f64,
    speed: f32,
    repeats: bool,
    age: f32,
    fade_seconds: f32,
}

impl Layer {
    fn weight(&self) -> f32 {
        if self.age < self.fade_seconds { self.age / self.fade_seconds } else { 1.0 }
    }

    fn is_over(&self, rig: &Rig) -> bool {
        !self.repeats && self.seconds >= rig.animations[self.animation].seconds.into()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Motion {
    /// Of the mesh that the layers belong to.
    mesh: Revision,
    layers: Vec<Layer>,
    /// Worked out only for those who are seen or asked about.
    pose: OnceLock<Vec<Affine3A>>,
}

impl Motion {
    pub fn advance(&mut self, seconds: f64) {
        for layer in &mut self.layers {
            layer.seconds += seconds * f64::from(layer.speed);
            layer.age += seconds as f32;
        }
        let covered = self.layers.iter().rposition(|layer| layer.weight() >= 1.0).unwrap_or(0);
        self.layers.drain(..covered);
        self.pose.take();
    }

    /// The same pose, for good.
    pub fn frozen(&self) -> Self {
        let still = |layer: &Layer| Layer { speed: 0.0, age: layer.weight() * 1e30, fade_seconds: 1e30, ..*layer };
        Self { layers: self.layers.iter().map(still).collect(), ..self.clone() }
    }

    fn pose(&self, rig: &Rig) -> Vec<Affine3A> {
        let each = self.layers.iter().map(|layer| {
            let (animation, mut poses) = (&rig.animations[layer.animation], rig.rest());
            let length = f64::from(animation.seconds).max(1e-9);
            let seconds = if layer.repeats { layer.seconds.rem_euclid(length) } else { layer.seconds.min(length) };
            animation.apply(seconds as f32, &mut poses);
            (poses, layer.weight())
        });
        let mixed = each.reduce(|(mut under, _), (over, weight)| {
            under.iter_mut().zip(over).for_each(|(under, over)| *under = under.mix(over, weight));
            (under, 1.0)
        });
        rig.compose(&mixed.map_or_else(|| rig.rest(), |mixed| mixed.0))
    }
}

fn find<'a>(
    what: &'static str,
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<usize, SceneError> {
    let missing = || SceneError::NotInRig { what, name: name.into(), known: names.clone().cloned().collect() };
    names.clone().position(|known| known == name).ok_or_else(missing)
}

impl Scene {
    /// Plays one of a mesh's animations on a model. While that one is playing it only sets its speed, so it can be
    /// called every frame.
    pub fn animate<'a>(&mut self, model: ModelId, play: impl Into<Play<'a>>) -> Result<(), SceneError> {
        let Play { name, fade_seconds, speed, repeats, from_seconds } = play.into();
        let (speed, is_playing) = (if speed.is_finite() { speed } else { 0.0 }, self.animating(model) == Some(name));
        let mesh = self.mesh_of(model)?;
        let names = mesh.rig().into_iter().flat_map(|rig| &rig.animations).map(|animation| &animation.name);
        let (animation, mesh) = (find("animation", name, names)?, mesh.revision());
        let known = self.motions.remove(model).filter(|motion| motion.mesh == mesh);
        let mut motion = known.unwrap_or(Motion { mesh, layers: Vec::new(), pose: OnceLock::new() });
        match motion.layers.last_mut() {
            Some(last) if is_playing => (last.speed, last.repeats) = (speed, repeats),
            last => {
                let (seconds, fade_seconds) = (from_seconds.max(0.0).into(), last.map_or(0.0, |_| fade_seconds));
                motion.layers.push(Layer { animation, seconds, speed, repeats, age: 0.0, fade_seconds });
                motion.advance(0.0);
            }
        }
        self.motions.insert(model, motion);
        Ok(())
    }

    /// The animation that a model plays. One that plays once counts until its end.
    pub fn animating(&self, model: ModelId) -> Option<&str> {
        let (motion, rig) = self.motion_of(model)?;
        motion.layers.last().filter(|last| !last.is_over(rig)).map(|last| &*rig.animations[last.animation].name)
    }

    /// Whether an animation poses a model, if only by holding its last pose.
    pub fn is_posed(&self, model: ModelId) -> bool {
        self.motion_of(model).is_some()
    }

    /// Puts a model back at rest.
    pub fn stop_animating(&mut self, model: ModelId) {
        self.motions.remove(model);
    }

    /// One of a model's bones, for something to ride on.
    pub fn bone(&self, model: ModelId, name: &str) -> Result<Carrier, SceneError> {
        Ok(Carrier::Bone(model, self.bone_index(model, name)?))
    }

    /// Shows or hides the triangles that hang on a bone, such as one of a character's weapons.
    pub fn set_bone_visible(&mut self, model: ModelId, name: &str, visible: bool) -> Result<(), SceneError> {
        let bone = self.bone_index(model, name)?;
        let hidden = &mut self[model].hidden_bones;
        hidden.retain(|&other| other != bone);
        hidden.extend((!visible).then_some(bone));
        Ok(())
    }

    /// From each of a model's bones to the model's own space, as they are now.
    pub fn pose_of(&self, model: ModelId) -> &[Affine3A] {
        match self.motion_of(model) {
            Some((motion, rig)) => motion.pose.get_or_init(|| motion.pose(rig)),
            None => self.mesh_of(model).map_or(&[], Mesh::rest_pose),
        }
    }

    fn bone_index(&self, model: ModelId, name: &str) -> Result<usize, SceneError> {
        find("bone", name, self.mesh_of(model)?.rig().into_iter().flat_map(|rig| &rig.bones).map(|bone| &bone.name))
    }

    fn mesh_of(&self, model: ModelId) -> Result<&Mesh, SceneError> {
        match self.model(model).ok_or(SceneError::Stale("model"))?.solid {
            Solid::Mesh(mesh) => self.mesh(mesh).ok_or(SceneError::Stale("mesh")),
            Solid::Voxels(_) => Err(SceneError::VoxelsHaveNoBones),
        }
    }

    fn motion_of(&self, model: ModelId) -> Option<(&Motion, &Rig)> {
        let (motion, mesh) = (self.motions.get(model)?, self.mesh_of(model).ok()?);
        Some((motion, mesh.rig().filter(|_| motion.mesh == mesh.revision())?))
    }
}
