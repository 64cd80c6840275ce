use glam::UVec2;
use overlight_scene::{Color, Framing, Scene};

use crate::{
    RenderError, Stats, Target,
    art::{Encoder, QuadIndices},
    atlas::Atlas,
    frame::{Attachments, Frame, Groups},
    gpu::{Attachment, Binding, Bindings, Context, GpuArray},
    level::LevelCache,
    material::Materials,
    pipelines::{Features, Pipelines},
    present::{self, Presenter},
    sprites::SpriteCache,
    view::{View, ViewRecord},
};

/// The caches of this many targets are kept; one more takes over those of the one unused for longest.
const MOST_VIEWS: usize = 16;

/// Draws scenes. All that it holds is a cache, so a new one, on any device, draws the same scene the same.
pub struct Renderer {
    context: Context,
    pipelines: Pipelines,
    presenter: Presenter,
    atlas: Atlas,
    materials: Materials,
    sampler: wgpu::Sampler,
    atlas_bindings: Bindings,
    quad_indices: QuadIndices,
    /// The most recently drawn is last.
    views: Vec<((u64, UVec2), ViewCache)>,
}

struct ViewCache {
    record: GpuArray<ViewRecord>,
    bindings: Bindings,
    level: LevelCache,
    sprites: SpriteCache,
    attachments: Attachments,
    picture: Attachment,
    picture_bindings: Bindings,
}

impl ViewCache {
    fn new(context: &mut Context) -> Self {
        Self {
            record: GpuArray::new(context, "view", wgpu::BufferUsages::UNIFORM),
            bindings: Bindings::default(),
            level: LevelCache::new(context),
            sprites: SpriteCache::new(context),
            attachments: Attachments::default(),
            picture: Attachment::default(),
            picture_bindings: Bindings::default(),
        }
    }
}

impl Renderer {
    /// A renderer on the caller's device, which needs WebGPU's default limits and no optional feature.
    pub fn new(device: &wgpu::Device) -> Self {
        let mut context = Context::new(device);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            pipelines: Pipelines::new(device),
            presenter: Presenter::new(device),
            atlas: Atlas::new(&mut context),
            materials: Materials::new(&mut context),
            sampler,
            atlas_bindings: Bindings::default(),
            quad_indices: QuadIndices::new(&mut context),
            views: Vec::new(),
            context,
        }
    }

    /// Records one frame. The encoder carries the frame's uploads too, so it must be submitted, and before any that
    /// a later call is given. A target with no pixels is left alone.
    ///
    /// # Errors
    ///
    /// An error about an image, a shader or a capacity is returned once, when it is met. The frame is complete all
    /// the same, with a checkerboard for the image or the last good version of the shader, so a game can log the
    /// error and go on.
    pub fn draw(
        &mut self,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
    ) -> Result<(), RenderError> {
        let framing = target.camera.unwrap_or(&scene.camera).framing(scene, target.area()[1], target.scale_factor);
        self.draw_part(scene, encoder, target, framing, UVec2::ZERO)
    }

    /// What the last [`Self::draw`] did.
    pub fn stats(&self) -> &Stats {
        &self.context.stats
    }

    /// Draws the part of a framing that starts at the pixel `corner`.
    pub(crate) fn draw_part(
        &mut self,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        framing: Framing,
        corner: UVec2,
    ) -> Result<(), RenderError> {
        self.context.stats = Stats::default();
        if ![1, 4].contains(&target.samples) {
            return Err(RenderError::BadSampleCount(target.samples));
        }
        let format_features = target.format.guaranteed_format_features(self.context.device.features());
        if !format_features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
            || !format_features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
        {
            return Err(RenderError::BadFormat(target.format));
        }
        let [viewport_corner, size] = target.area();
        if size.min_element() > 0 {
            let key = (target.id, viewport_corner);
            let known = self
                .views
                .iter()
                .position(|(known, _)| *known == key)
                .or((self.views.len() == MOST_VIEWS).then_some(0));
            let mut cache = known.map_or_else(|| ViewCache::new(&mut self.context), |index| self.views.remove(index).1);
            self.record(scene, encoder, target, &View::new(scene, framing, corner, size), &mut cache);
            self.views.push((key, cache));
            self.context.uploader.finish(encoder);
        }
        self.context.stats.gpu_bytes = self.context.held_bytes();
        self.context.problem.take().map_or(Ok(()), Err)
    }

    fn record(
        &mut self,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        view: &View,
        cache: &mut ViewCache,
    ) {
        let groups = self.prepare(scene, encoder, view, target.samples, cache);
        let is_direct = present::is_plain(target.format) && target.viewport.is_none() && !target.over;
        let own_picture = (!is_direct)
            .then(|| cache.picture.view(&mut self.context, "picture", view.size, present::PICTURE_FORMAT, 1));
        let batches = &cache.sprites.batches;
        let features = Features {
            lit: scene.ambient != Color::WHITE,
            marks: batches.has_marks(),
            patterns: batches.has_patterns,
            actors_cover: scene.actors_cover_actors,
            veil: !cache.level.veil.is_empty(),
        };
        let [r, g, b, a] = scene.background.premultiplied().map(|byte| f64::from(byte) / 255.0);
        let frame = Frame {
            context: &mut self.context,
            pipelines: &mut self.pipelines,
            encoder,
            attachments: &mut cache.attachments,
            groups,
            picture: own_picture.as_ref().unwrap_or(target.view),
            format: if is_direct { target.format } else { present::PICTURE_FORMAT },
            size: view.size,
            samples: target.samples,
            features,
            background: Some(wgpu::Color { r, g, b, a }),
        };
        let sprite_pixels = view.pixels_of(cache.sprites.bounds(view)).filter(|_| !batches.is_empty());
        frame.record(&cache.level, batches, sprite_pixels);
        if let Some(picture) = &own_picture {
            self.presenter.present(
                &mut self.context,
                &mut self.pipelines.shaders,
                encoder,
                (picture, &mut cache.picture_bindings),
                target,
            );
        }
    }

    /// Brings the caches up to date, and uploads what changed.
    fn prepare(
        &mut self,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        samples: u32,
        cache: &mut ViewCache,
    ) -> Groups {
        let Self { context, atlas, materials, pipelines, .. } = self;
        pipelines.sync(context, scene);
        materials.sync(context, scene);
        atlas.sync(scene, materials.needs_mips);
        if view.is_sound() {
            let mut art_encoder = Encoder { context, scene, atlas, materials, samples };
            cache.level.sync(&mut art_encoder, view);
            cache.sprites.sync(&mut art_encoder, view);
        } else {
            (cache.level, cache.sprites) = (LevelCache::new(context), SpriteCache::new(context));
        }

        materials.upload(context, encoder, scene, atlas);
        let pages = atlas.upload(context, encoder, scene);
        cache.record.assign(&[view.record]);
        cache.record.upload(context, encoder);
        let layouts = &pipelines.layouts;
        let bound = [
            (&pages).into(),
            Binding::Sampler(self.sampler.clone()),
            atlas.records.buffer().into(),
            materials.records.buffer().into(),
        ];
        let quads = cache.level.buffers.quad_count().max(cache.sprites.buffers().quad_count());
        Groups {
            view: cache.bindings.group(context, "view", &layouts.view, &[cache.record.buffer().into()]),
            atlas: self.atlas_bindings.group(context, "atlas", &layouts.atlas, &bound),
            level: cache.level.buffers.upload(context, encoder, &layouts.art),
            sprites: cache.sprites.buffers().upload(context, encoder, &layouts.art),
            quad_indices: self.quad_indices.buffer(context, encoder, quads),
        }
    }
}
