//! A local map: a picture of the scenery that is seldom drawn, and the fog laid over it on every frame.

use overlight_scene::{Bounds, LiveImage, Scene, fog::LocalMap};

use super::{FogLook, FogMap, map_scenery::MapScenery};
use crate::{
    gpu::{Binding, Bindings, Context, Pass},
    light::{LightCache, OtherBindings},
    pipelines::Recorder,
    present::PICTURE_FORMAT,
    resources::Resources,
    shaders,
    shot::Shot,
};

pub struct LocalMapCache {
    scenery: MapScenery,
    fog: Option<FogMap>,
    /// For its group 0.
    light: LightCache,
    bindings: Bindings,
}

impl LocalMapCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            scenery: MapScenery::new(context),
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
        let scenery = self.scenery.draw(resources, scene, encoder, (image.background, map), shot);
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
