//! One view of a scene into one picture: brings that view's caches up to date, and records its frame.

use glam::UVec2;
use overlight_scene::{Color, Scene, canvas::Canvas};

use crate::{
    art::{Encoder, QuadIndices},
    atlas::Atlas,
    canvas::{CanvasCache, CanvasRuns, Glyphs, Half},
    frame::{Attachments, Frame, Groups},
    gpu::{Attachment, Binding, Bindings, Context, GpuArray},
    level::LevelCache,
    material::Materials,
    pipelines::{Features, Pipelines},
    present,
    sprites::SpriteCache,
    view::{View, ViewRecord},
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
    sampler: wgpu::Sampler,
    atlas_bindings: Bindings,
    quad_indices: QuadIndices,
}

impl Resources {
    pub fn new(mut context: Context) -> Self {
        let sampler = context.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            pipelines: Pipelines::new(&context.device),
            atlas: Atlas::new(&mut context),
            materials: Materials::new(&mut context),
            glyphs: Glyphs::default(),
            sampler,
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
            Binding::Sampler(self.sampler.clone()),
            atlas.records.buffer().into(),
            materials.records.buffer().into(),
        ];
        self.atlas_bindings.group(context, "atlas", &self.pipelines.layouts.atlas, &bound)
    }
}

pub struct ViewCache {
    record: GpuArray<ViewRecord>,
    bindings: Bindings,
    level: LevelCache,
    sprites: SpriteCache,
    /// In the world, and on the screen. Each is made on first use.
    canvases: [Option<CanvasCache>; 2],
    attachments: Attachments,
    picture: Attachment,
    pub picture_bindings: Bindings,
}

impl ViewCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            record: GpuArray::new(context, "view", wgpu::BufferUsages::UNIFORM),
            bindings: Bindings::default(),
            level: LevelCache::new(context),
            sprites: SpriteCache::new(context),
            canvases: Default::default(),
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
        let (view, shows_world) = (&shot.view, shot.shows_world && shot.view.is_sound());
        let shown = [shows_world.then(|| scene.canvas()), shot.screen]
            .map(|canvas| canvas.filter(|canvas| !canvas.strokes().is_empty()));
        self.sync(resources, scene, shot, shown, shows_world);
        let groups = self.upload(resources, scene, encoder, view);

        let nothing = CanvasRuns::default();
        let [in_world, on_screen] =
            [0, 1].map(|half| shown[half].and(self.canvases[half].as_ref()).map_or(&nothing, |cache| &cache.runs));
        let batches = &self.sprites.batches;
        let [r, g, b, a] = shot.background.premultiplied().map(|byte| f64::from(byte) / 255.0);
        let mut frame = Frame {
            context: &mut resources.context,
            pipelines: &mut resources.pipelines,
            encoder,
            attachments: &mut self.attachments,
            groups,
            picture: shot.picture,
            format: shot.format,
            size: view.size,
            samples: shot.samples,
            features: Features {
                lit: scene.ambient != Color::WHITE,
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
            frame.world(&self.level, batches, in_world, sprite_pixels);
        }
        frame.screen(&on_screen.in_order);
    }

    fn sync(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        shot: &Shot<'_>,
        canvases: [Option<&Canvas>; 2],
        shows_world: bool,
    ) {
        let Resources { context, atlas, materials, glyphs, .. } = resources;
        let mut encoder = Encoder { context, scene, atlas, materials, samples: shot.samples };
        for ((half, canvas), cache) in [Half::World, Half::Screen].into_iter().zip(canvases).zip(&mut self.canvases) {
            if let Some(canvas) = canvas {
                cache.get_or_insert_with(|| CanvasCache::new(encoder.context, half)).sync(
                    &mut encoder,
                    glyphs,
                    &shot.view,
                    canvas,
                );
            }
        }
        if shows_world {
            let meets_strokes =
                canvases[0].and(self.canvases[0].as_ref()).is_some_and(|cache| !cache.runs.sorted.is_empty());
            self.level.sync(&mut encoder, &shot.view);
            self.sprites.sync(&mut encoder, &shot.view, meets_strokes);
        }
    }

    fn upload(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
    ) -> Groups {
        let atlas = resources.upload(scene, encoder);
        let (context, layouts) = (&mut resources.context, &resources.pipelines.layouts);
        self.record.assign(&[view.record]);
        self.record.upload(context, encoder);
        let quads = self.level.buffers.quad_count().max(self.sprites.buffers().quad_count());
        Groups {
            view: self.bindings.group(context, "view", &layouts.view, &[self.record.buffer().into()]),
            atlas,
            level: self.level.buffers.upload(context, encoder, &layouts.art),
            sprites: self.sprites.buffers().upload(context, encoder, &layouts.art),
            quad_indices: resources.quad_indices.buffer(context, encoder, quads),
            canvases: self
                .canvases
                .each_mut()
                .map(|cache| Some(cache.as_mut()?.upload(context, encoder, &layouts.canvas))),
        }
    }
}
