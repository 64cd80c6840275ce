//! One view of a scene into one picture: brings that view's caches up to date, and records its frame.

use glam::UVec2;
use overlight_scene::{Color, Scene, canvas::Canvas};

use crate::{
    art::{Encoder, QuadIndices},
    atlas::Atlas,
    canvas::{CanvasCache, CanvasRuns, Glyphs, Half},
    frame::{Attachments, Frame, Groups, Picture},
    gpu::{Attachment, Binding, Bindings, Context},
    level::LevelCache,
    light::{LightCache, LightFeatures, LightPasses},
    material::Materials,
    pipelines::{Features, Pipelines},
    post::{HDR_FORMAT, Post},
    present,
    sprites::SpriteCache,
    view::View,
};

pub struct Shot<'a> {
    pub view: View,
    pub picture: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub background: Color,
    pub shows_world: bool,
    /// The canvas whose strokes on the screen are shown.
    pub screen: Option<&'a Canvas>,
}

/// What all views share.
pub struct Resources {
    pub context: Context,
    pub pipelines: Pipelines,
    pub atlas: Atlas,
    materials: Materials,
    glyphs: Glyphs,
    atlas_bindings: Bindings,
    quad_indices: QuadIndices,
}

impl Resources {
    pub fn new(mut context: Context) -> Self {
        Self {
            pipelines: Pipelines::new(&context.device),
            atlas: Atlas::new(&mut context),
            materials: Materials::new(&mut context),
            glyphs: Glyphs::default(),
            atlas_bindings: Bindings::default(),
            quad_indices: QuadIndices::new(&mut context),
            context,
        }
    }

    pub fn sync(&mut self, scene: &Scene) {
        self.pipelines.sync(&mut self.context, scene);
        self.materials.sync(&mut self.context, scene);
        self.atlas.sync(scene, self.materials.needs_mips);
        self.glyphs.start_draw(&mut self.atlas);
    }

    fn upload(&mut self, scene: &Scene, encoder: &mut wgpu::CommandEncoder) -> wgpu::BindGroup {
        let Self { context, atlas, materials, .. } = self;
        materials.upload(context, encoder, scene, atlas);
        let pages = atlas.upload(context, encoder, scene);
        let bound = [
            (&pages).into(),
            Binding::Sampler(context.smooth_sampler.clone()),
            atlas.records.buffer().into(),
            materials.records.buffer().into(),
        ];
        self.atlas_bindings.group(context, "atlas", &self.pipelines.layouts.atlas, &bound)
    }
}

pub struct ViewCache {
    level: LevelCache,
    sprites: SpriteCache,
    light: LightCache,
    /// In the world, and on the screen. Each is made on first use.
    canvases: [Option<CanvasCache>; 2],
    post: Option<Post>,
    attachments: Attachments,
    picture: Attachment,
    pub picture_bindings: Bindings,
}

impl ViewCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            level: LevelCache::new(context),
            sprites: SpriteCache::new(context),
            light: LightCache::new(context),
            canvases: Default::default(),
            post: None,
            attachments: Attachments::default(),
            picture: Attachment::default(),
            picture_bindings: Bindings::default(),
        }
    }

    /// A picture of the view's own, for where the target cannot be drawn into.
    pub fn picture(&mut self, context: &mut Context, size: UVec2) -> wgpu::TextureView {
        self.picture.view(context, "picture", size, present::PICTURE_FORMAT, 1)
    }

    pub fn draw(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
    ) {
        let shows_world = shot.shows_world && shot.view.is_sound();
        let mut light = if shows_world { LightFeatures::of(scene) } else { LightFeatures::default() };
        let view = &View { light_reach: LightCache::reach(scene, &shot.view, light), ..shot.view };
        let shown = [shows_world.then(|| scene.canvas()), shot.screen]
            .map(|canvas| canvas.filter(|canvas| !canvas.strokes().is_empty()));

        let Resources { context, atlas, materials, glyphs, .. } = resources;
        let mut art = Encoder { context, scene, atlas, materials, samples: shot.samples };
        for ((half, canvas), cache) in [Half::World, Half::Screen].into_iter().zip(shown).zip(&mut self.canvases) {
            if let Some(canvas) = canvas {
                cache.get_or_insert_with(|| CanvasCache::new(art.context, half)).sync(&mut art, glyphs, view, canvas);
            }
        }
        if shows_world {
            let meets_strokes =
                shown[0].and(self.canvases[0].as_ref()).is_some_and(|cache| !cache.runs.sorted.is_empty());
            self.level.sync(&mut art, view);
            self.sprites.sync(&mut art, view, meets_strokes);
        }
        (light.relief, light.glow, light.gloss) =
            (atlas.maps.relief, atlas.maps.glow, atlas.maps.highlights || materials.has_gloss);
        self.light.sync(context, atlas, encoder, scene, view, (light, self.level.tallest.max(self.sprites.tallest())));
        let (groups, light_passes) = self.upload(resources, scene, encoder, view);

        let (context, batches, nothing) = (&mut resources.context, &self.sprites.batches, CanvasRuns::default());
        let [in_world, on_screen] =
            [0, 1].map(|half| shown[half].and(self.canvases[half].as_ref()).map_or(&nothing, |cache| &cache.runs));
        let finished = Picture { view: shot.picture.clone(), format: shot.format, samples: 1 };
        self.post.take_if(|_| !light.hdr);
        let picture = match light.hdr {
            true => Picture {
                view: self.post.get_or_insert_with(|| Post::new(context)).picture(context, view.size),
                format: HDR_FORMAT,
                samples: shot.samples,
            },
            false => Picture { samples: shot.samples, ..finished.clone() },
        };
        let [r, g, b, a] = shot.background.premultiplied().map(|byte| f64::from(byte) / 255.0);
        let mut frame = Frame {
            context,
            pipelines: &mut resources.pipelines,
            encoder,
            attachments: &mut self.attachments,
            groups,
            picture,
            size: view.size,
            features: Features {
                light,
                marks: batches.has_marks(),
                patterns: batches.has_patterns,
                actors_cover: scene.actors_cover_actors,
                veil: !self.level.veil.is_empty(),
            },
            background: Some(wgpu::Color { r, g, b, a }),
        };
        if shows_world {
            let sprite_pixels = match in_world.is_empty() {
                true => view.pixels_of(self.sprites.bounds(view)).filter(|_| !batches.is_empty()),
                false => Some([UVec2::ZERO, view.size]),
            };
            frame.light(&mut self.light, &light_passes, &self.level, batches);
            frame.world(&self.level, batches, in_world, sprite_pixels);
        }
        if let Some(post) = &mut self.post {
            post.finish(
                frame.context,
                frame.pipelines,
                frame.encoder,
                &scene.lighting,
                view.size,
                (shot.picture, shot.format),
            );
        }
        frame.screen(finished, &on_screen.in_order);
    }

    fn upload(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
    ) -> (Groups, LightPasses) {
        let atlas = resources.upload(scene, encoder);
        let (context, layouts) = (&mut resources.context, &resources.pipelines.layouts);
        let light = self.light.upload(context, encoder, &layouts.view, view);
        let quad_indices = resources.quad_indices.buffer(
            context,
            encoder,
            self.level.buffers.quad_count().max(self.sprites.buffers().quad_count()),
        );
        let [level, sprites] = [&mut self.level.buffers, self.sprites.buffers()]
            .map(|art| Some((art.upload(context, encoder, &layouts.art), quad_indices.clone())));
        let [strokes, screen] =
            self.canvases.each_mut().map(|cache| Some(cache.as_mut()?.upload(context, encoder, &layouts.canvas)));
        (Groups { view: light.group.clone(), atlas, geometries: [level, sprites, strokes, screen] }, light)
    }
}
