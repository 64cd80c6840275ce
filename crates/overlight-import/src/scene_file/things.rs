//! Adds each kind of entry to the scene.

use glam::{Mat2, Vec3};
use overlight_scene::{
    Addable, AnyId, Blocker, Decal, Eye, Light, Look, Model, ModelId, Part, Play, Plume, Rect, Sprite, Water, blocker,
};

use super::{
    assets::{Outcome, Resolver},
    entries::*,
    letters,
};

/// What some entries have put in a scene.
#[derive(Default)]
pub struct Added {
    pub handles: Vec<AnyId>,
    pub baked: Vec<Decal>,
}

impl Added {
    fn add<T: Addable<Id: Into<AnyId>>>(&mut self, to: &mut Resolver<'_>, thing: T) -> T::Id {
        let id = to.scene.add(thing);
        self.handles.push(id.into());
        id
    }
}

pub trait Entry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()>;
}

impl Entry for SpriteEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let (mut sprite, (image, clip)) = (self.bare(), to.look(&self.image, self.clip.as_ref())?);
        (sprite.image, sprite.material) = (image, to.material(self.material.as_ref())?);
        let looks =
            self.parts.iter().map(|part| to.look(&part.image, part.clip.as_ref())).collect::<Outcome<Vec<_>>>()?;
        sprite.parts = self.parts.iter().zip(&looks).map(|(part, &(image, _))| Part { image, ..part.bare() }).collect();
        let sprite = added.add(to, sprite);
        self.name.iter().for_each(|name| to.scene.set_name(sprite, name));
        if let Some(clip) = clip {
            to.scene.set_facing(sprite, self.facing);
            to.scene.play(sprite, clip);
        }
        for (index, (_, clip)) in looks.into_iter().enumerate() {
            clip.map_or(Ok(()), |clip| to.scene.play_part(sprite, index, clip))?;
        }
        Ok(())
    }
}

impl ModelEntry {
    fn model(&self, to: &mut Resolver<'_>) -> Outcome<Model> {
        let (solid, material, rides) =
            (to.solid(self)?, to.material(self.material.as_ref())?, to.carrier(self.on.as_ref())?);
        let rotation = rotation_of(self.rotation, self.turned);
        Ok(Model { solid, material, rides, rotation, ..self.bare() })
    }

    fn pose(&self, to: &mut Resolver<'_>, model: ModelId) -> Outcome<()> {
        self.hidden_bones.iter().try_for_each(|bone| to.scene.set_bone_visible(model, bone, false))?;
        let Some(name) = &self.animation else { return Ok(()) };
        let (speed, repeats, from_seconds) = (self.animation_speed, !self.animation_once, self.animation_from);
        Ok(to.scene.animate(model, Play { speed, repeats, from_seconds, ..Play::new(name) })?)
    }
}

impl Entry for ModelEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let model = self.model(to)?;
        let model = added.add(to, model);
        self.name.iter().for_each(|name| to.scene.set_name(model, name));
        self.pose(to, model)
    }
}

impl Entry for MirrorEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let mut mirror = self.bare();
        mirror.subject = to.scene.named(&self.of)?;
        added.add(to, mirror);
        Ok(())
    }
}

impl MeadowEntry {
    /// Returns each plant with the index of its kind.
    fn strew<T: Addable<Id: Into<AnyId>> + Clone>(
        &self,
        (to, added): (&mut Resolver<'_>, &mut Added),
        kinds: &[T],
        place: fn(T, Vec3) -> T,
    ) -> Outcome<Vec<(T::Id, usize)>> {
        let mut chosen = Vec::new();
        let plant = |at: Vec3, roll: u32| {
            let kind = blocker::encloses(&self.points, at.truncate()).then(|| roll as usize % kinds.len())?;
            chosen.push(kind);
            Some(place(kinds[kind].clone(), at))
        };
        let planted = to.scene.scatter(Rect::around(self.points.iter().copied()), self.spacing, plant)?;
        added.handles.extend(planted.iter().map(|&plant| plant.into()));
        Ok(planted.into_iter().zip(chosen).collect())
    }
}

impl Entry for MeadowEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let tuft = |image| Sprite::foliage(image).scale(self.scale).sway(self.sway);
        let tufts: Vec<_> = to.images(&self.images)?.into_iter().map(tuft).collect();
        let bush = |model: Model| Model { scale: model.scale * self.scale, sway: self.sway, ..model };
        let bushes = self.models.iter().map(|entry| entry.model(to).map(bush)).collect::<Outcome<Vec<_>>>()?;
        match (&tufts[..], &bushes[..], self.points.len()) {
            ([_, ..], [], 3..) => {
                self.strew((to, added), &tufts, |tuft, at| tuft.at(at.x, at.y).raised(at.z)).map(drop)
            }
            ([], [_, ..], 3..) => self
                .strew((to, added), &bushes, |bush, at| Model { position: bush.position + at, ..bush })?
                .into_iter()
                .try_for_each(|(bush, kind)| self.models[kind].pose(to, bush)),
            _ => Err("it needs either `images` or `models`, and three points".into()),
        }
    }
}

impl Entry for WaterEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let triangles = [&*Water::polygon(self.points.iter().copied()).triangles, &self.triangles].concat().into();
        let water = added.add(to, Water { triangles, ..self.bare() });
        for name in &self.layers {
            to.scene.level_mut().layers_named(name)?.for_each(|layer| layer.posture.water = Some(water));
        }
        for letter in self.tiles.chars() {
            let index = letters::meaning(letter, &to.assets.tiles)?.and_then(|tile| tile.kind_index());
            let kind = index.and_then(|index| to.scene.level_mut().kinds.get_mut(index));
            kind.into_iter().for_each(|kind| kind.posture.water = Some(water));
        }
        Ok(())
    }
}

impl Entry for DyeEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let dye = added.add(to, self.bare());
        for plume in &self.plumes {
            let rides = to.carrier(plume.on.as_ref())?;
            added.add(to, Plume { dye, rides, ..plume.bare() });
        }
        self.spills.iter().for_each(|&(middle, radius, density)| to.scene.spill(dye, middle, radius, density));
        Ok(())
    }
}

impl Entry for LightEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let (cookie, rides) = (to.optional_image(self.cookie.as_ref())?, to.carrier(self.on.as_ref())?);
        added.add(to, Light { cookie, rides, ..self.bare() });
        Ok(())
    }
}

impl Entry for BlockerEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let (outlines, rides) =
            ([&self.points].into_iter().chain(&self.more_outlines).cloned().collect(), to.carrier(self.on.as_ref())?);
        added.add(to, Blocker { outlines, rides, ..self.bare() });
        Ok(())
    }
}

impl Entry for BlockerLayer {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let blockers = to.scene.blockers_from_layer(&self.layer, self.gids.as_deref())?;
        if blockers.is_empty() {
            let name = &self.layer;
            return Err(format!(
                "the layer `{name}` has no shapes and no such tiles; name the solid tiles, as in `{name}:1,3`"
            )
            .into());
        }
        for blocker in blockers {
            added.add(to, Blocker { height: self.height.unwrap_or(blocker.height), ..blocker });
        }
        Ok(())
    }
}

impl Entry for EyeEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let rides = to.carrier(self.on.as_ref())?;
        added.add(to, Eye { rides, ..self.bare() });
        Ok(())
    }
}

impl Entry for DecalEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let (mut decal, (image, clip)) = (self.bare(), to.look(&self.image, self.clip.as_ref())?);
        decal.look = clip.map_or(Look::Image(image), Look::Clip);
        decal.basis = Mat2::from_scale_angle(self.scale, self.rotation) * self.basis;
        if self.baked && clip.is_none() && self.lifetime.is_infinite() && !self.on_actors {
            to.scene.bake(decal);
            added.baked.push(decal);
        } else {
            added.add(to, decal);
        }
        Ok(())
    }
}

impl Entry for EmitterEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let mut emitter = if self.warm { self.bare().warm() } else { self.bare() };
        (emitter.effect, emitter.mask) = (to.effect(&self.effect)?, to.optional_image(self.mask.as_ref())?);
        (emitter.rides, emitter.point) = (to.carrier(self.on.as_ref())?, self.point.as_deref().map(Into::into));
        emitter.rotation = rotation_of(self.rotation, self.turned);
        added.add(to, emitter);
        Ok(())
    }
}
