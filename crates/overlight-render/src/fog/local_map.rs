//! A local map: a picture of the scenery that is seldom drawn, and the fog laid over it on every frame.

use std::hash::{Hash, Hasher};

use overlight_scene::{Bounds, Camera, InFog, LiveImage, Scene, Solid, fog::LocalMap};

use super::{FogLook, FogMap, Secrets};
use crate::{
    gpu::{Binding, Bindings, Context, Pass},
    light::{LightCache, OtherBindings},
    pipelines::Recorder,
    present::PICTURE_FORMAT,
    resources::Resources,
    shaders,
    shot::{Shot, ViewCache},
    view::View,
};

/// The scenery is drawn up to four times as large, within this many texels a side.
const LARGEST_SIDE: u32 = 4096;

pub struct LocalMapCache {
    scenery: ViewCache,
    /// The camera and the state of the scenery that it shows, and when that was last looked at.
    drawn: Option<(Camera, u64, f64)>,
    fog: Option<FogMap>,
    /// For its group 0.
    light: LightCache,
    bindings: Bindings,
}

/// Changes when the scenery does, but not as it is animated.
fn state_of_scenery(scene: &Scene, image: &LiveImage) -> u64 {
    let mut state = rustc_hash::FxHasher::default();
    (scene.level_revision(), scene.images_revision(), scene.materials_revision(), image.background).hash(&mut state);
    for (id, sprite) in
        scene.sprites().iter().filter(|(_, sprite)| sprite.in_fog.settled(sprite.is_actor()) == InFog::Auto)
    {
        let image = scene.playing(id).is_none().then_some(sprite.image);
        (sprite.position.to_array().map(f32::to_bits), sprite.visible, sprite.tint, image).hash(&mut state);
    }
    for (id, model) in scene.models().iter().filter(|&(id, _)| !Secrets::AllThatMoves.hide(scene, id.into())) {
        (model.transform().to_cols_array().map(f32::to_bits), model.visible, model.tint).hash(&mut state);
        (id, scene.revision_of(model.solid)).hash(&mut state);
        if let Solid::Voxels(voxels) = model.solid {
            scene[voxels].kinds().1.hash(&mut state);
        }
    }
    state.finish()
}

impl LocalMapCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            scenery: ViewCache::new(context),
            drawn: None,
            fog: None,
            light: LightCache::new(context),
            bindings: Bindings::default(),
        }
    }

    pub fn draw(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        (image, map): (&LiveImage, LocalMap),
        shot: &Shot<'_>,
    ) {
        let (camera, size) = (shot.camera, shot.view.size);
        let factor = (LARGEST_SIDE / size.max_element()).clamp(1, 4);
        let scenery = self.scenery.picture(&mut resources.context, size * factor, shot.format);
        let is_recent = |&(ref drawn, _, at): &(Camera, u64, f64)| {
            drawn == camera && at < scene.time() && scene.time() < at + f64::from(map.refresh_seconds)
        };
        if !self.drawn.as_ref().is_some_and(is_recent) {
            let state = state_of_scenery(scene, image);
            if self
                .drawn
                .replace((camera.clone(), state, scene.time()))
                .is_none_or(|old| (&old.0, old.1) != (camera, state))
            {
                let mut view = View::new(
                    scene,
                    camera.framing(scene, size * factor, factor as f32),
                    (glam::IVec2::ZERO, size * factor),
                    factor as f32,
                );
                let rise = scene.bounds_of_scenery().size().z / 2.0;
                view.record.paling = if view.orbits() && rise > 1e-6 { rise.recip() } else { 0.0 };
                let secrets = Secrets::AllThatMoves;
                let own = Shot {
                    view,
                    secrets,
                    picture: &scenery,
                    background: Some(image.background),
                    shows_world: true,
                    screen: None,
                    ..*shot
                };
                self.scenery.draw(resources, scene, encoder, &own);
            }
        }

        let (view, look) =
            (&shot.view.holding(Bounds::NOTHING), FogLook::of(scene, &shot.secrets).filter(|_| shot.view.is_sound()));
        let Resources { context, pipelines, atlas, .. } = resources;
        self.fog = look.map(|_| self.fog.take().unwrap_or_else(|| FogMap::new(context)));
        let fog = self.fog.as_mut().zip(look).map(|(fog, look)| {
            fog.draw(&mut Recorder { context, pipelines, encoder }, atlas, (scene, &shot.secrets, look), (view, 0.0))
        });
        let group = self
            .light
            .upload(context, encoder, &pipelines.layouts.view, view, OtherBindings { fog, ..Default::default() })
            .group;
        let atlas = resources.upload(scene, encoder);
        let Resources { context, pipelines, .. } = resources;
        let layouts = [&pipelines.layouts.view, &pipelines.layouts.atlas, &pipelines.layouts.present].map(Clone::clone);
        let defs: &[_] = match look {
            None => &["LOCAL_MAP"],
            Some(FogLook::Plain) => &["LOCAL_MAP", "FOG"],
            Some(FogLook::Drifting) => &["LOCAL_MAP", "FOG", "FOG_DRIFTS"],
            Some(FogLook::Debug) => &["LOCAL_MAP", "FOG", "FOG_DEBUG"],
        };
        let mut pass = Pass::onto(context, encoder, "local map", shot.picture, false);
        pass.pipeline(pipelines.flat(
            context,
            (shaders::FOG_BACKDROP, defs),
            &layouts.each_ref(),
            (PICTURE_FORMAT, None),
        ));
        let bound = [(&scenery).into(), Binding::Sampler(context.smooth_sampler.clone())];
        let own = self.bindings.group(context, "local map", &layouts[2], &bound);
        [group, atlas, own].iter().enumerate().for_each(|(index, group)| pass.group(index, group));
        pass.draw("local map", 3);
        pass.end(&mut context.stats);
    }
}
