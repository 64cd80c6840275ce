//! Adds each kind of entry to the scene.

use glam::{Mat2, Quat, Vec3};
use overlight_scene::{
    Addable, AnyId, Blocker, Decal, Eye, Light, Look, Model, Part, Plume, Rect, Sprite, Water, blocker,
};

use super::{
    assets::{Outcome, Resolver},
    entries::*,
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
        let mut sprite = self.bare();
        (sprite.image, sprite.material) = (to.image(&self.image)?, to.material(self.material.as_ref())?);
        sprite.parts = self
            .parts
            .iter()
            .map(|part| Ok(Part { image: to.image(&part.image)?, ..part.bare() }))
            .collect::<Outcome<_>>()?;
        let sprite = added.add(to, sprite);
        self.name.iter().for_each(|name| to.scene.set_name(sprite, name));
        if let Some(clip) = to.clip(&self.image, self.clip.as_ref())? {
            to.scene.set_facing(sprite, self.facing);
            to.scene.play(sprite, clip);
        }
        for (index, part) in self.parts.iter().enumerate() {
            to.clip(&part.image, part.clip.as_ref())?.map_or(Ok(()), |clip| to.scene.play_part(sprite, index, clip))?;
        }
        Ok(())
    }
}

impl Entry for ModelEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let (solid, material, rides) =
            (to.solid(self)?, to.material(self.material.as_ref())?, to.carrier(self.on.as_ref())?);
        let rotation = Quat::from_rotation_z(self.turned) * self.rotation.normalize();
        let model = added.add(to, Model { solid, material, rides, rotation, ..self.bare() });
        self.name.iter().for_each(|name| to.scene.set_name(model, name));
        self.hidden_bones.iter().try_for_each(|bone| to.scene.set_bone_visible(model, bone, false))?;
        Ok(self.animation.as_deref().map_or(Ok(()), |name| to.scene.animate(model, name))?)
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

impl Entry for MeadowEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let tuft = |reference: &String| Ok(Sprite::foliage(to.image(reference)?).scale(self.scale).sway(self.sway));
        let tufts = self.images.iter().map(tuft).collect::<Outcome<Vec<_>>>()?;
        if tufts.is_empty() || self.points.len() < 3 {
            return Err("it needs an image and three points".into());
        }
        let plant = |at: Vec3, roll: u32| {
            blocker::encloses(&self.points, at.truncate())
                .then(|| tufts[roll as usize % tufts.len()].clone().at(at.x, at.y).raised(at.z))
        };
        let planted = to.scene.scatter(Rect::around(self.points.iter().copied()), self.spacing, plant)?;
        added.handles.extend(planted.into_iter().map(AnyId::from));
        Ok(())
    }
}

impl Entry for WaterEntry {
    fn add(&self, to: &mut Resolver<'_>, added: &mut Added) -> Outcome<()> {
        let triangles = Water::polygon(self.points.iter().copied()).triangles;
        let water = added.add(to, Water { triangles, ..self.bare() });
        for name in &self.layers {
            to.scene.level_mut().layers_named(name)?.for_each(|layer| layer.posture.water = Some(water));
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
        let (mut decal, clip) = (self.bare(), to.clip(&self.image, self.clip.as_ref())?);
        decal.look = clip.map_or(Look::Image(to.image(&self.image)?), Look::Clip);
        decal.basis = Mat2::from_scale_angle(self.scale, self.rotation);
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
        emitter.rotation = Quat::from_rotation_z(self.turned) * self.rotation.normalize();
        added.add(to, emitter);
        Ok(())
    }
}
