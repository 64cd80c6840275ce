use glam::{IVec2, UVec2};
use overlight_scene::{Camera, Color, Framing, ImageId, Scene, workers};

use crate::{
    Picks, RenderError, Showing, Stats, Target,
    art::QuadIndices,
    fog::{LocalMapCache, Secrets},
    gpu::{Attachment, Context, Stopwatch},
    pipelines::Recorder,
    present,
    rehearsal::{self, Take},
    resources::Resources,
    shot::{Shot, ViewCache},
    view::View,
};

/// The caches of this many targets are kept; one more takes over those of the one unused for longest.
const MOST_TARGETS: usize = 16;

/// A target's id and corner, and whether this is its smaller picture.
type CacheKey = (u64, UVec2, bool);

/// Draws scenes. All that it holds is a cache, so a new one, on any device, draws the same scene the same.
pub struct Renderer {
    resources: Resources,
    /// The most recently drawn is last.
    targets: Vec<(CacheKey, ViewCache)>,
    live_images: Vec<(ImageId, ViewCache, Option<LocalMapCache>)>,
}

impl Renderer {
    /// A renderer on the caller's device, which needs WebGPU's default limits and no optional feature.
    pub fn new(device: &wgpu::Device) -> Self {
        let resources = Resources::new(Context::new(device));
        Self { resources, targets: Vec::new(), live_images: Vec::new() }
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

    /// Compiles the shaders and packs the images that a scene will need on such a target, so that no later frame waits
    /// for them. It records unseen frames of the whole scene, with every effect, mesh and material in use. Call it when a
    /// level has loaded, and submit the encoder.
    ///
    /// The first light, decal, eye or the like changes every shader. For one that comes later, also warm up a copy of
    /// the scene that has it.
    ///
    /// # Errors
    ///
    /// As those of [`Self::draw`].
    pub fn warm_up(
        &mut self,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
    ) -> Result<(), RenderError> {
        const SIZE: UVec2 = UVec2::splat(192);
        target.check(&self.resources.context.device)?;
        // Or else each copy would.
        scene.prepare();
        let view = Attachment::default().view(&mut self.resources.context, "warm-up", SIZE, target.format, 1);
        let (unseen, mut scene) = (target.stand_in(&view), scene.clone());
        scene.camera = target.camera.unwrap_or(&scene.camera).clone();
        let in_use = rehearsal::with_all_in_use(&scene, target.picks());
        let [overview, all_in_use] = [&scene, &in_use].map(|scene| rehearsal::overview(scene, SIZE));
        let (calm, busy) = (Take::Calm, Take::Busy);
        let takes = [(&all_in_use, busy), (&all_in_use, calm), (&overview, busy), (&overview, calm), (&in_use, calm)];
        let (mut problem, mut compiled) = (None, 0);
        // What a round puts off is made on several threads. Some drivers finish that at its first draw, hence another.
        for puts_off in [workers::has_helpers(), false] {
            self.resources.expected = Default::default();
            self.resources.pipelines.put_off_surfaces(puts_off);
            for (scene, take) in takes {
                self.resources.take = take;
                let error = self.draw(scene, encoder, &unseen).err();
                // No real view holds all of it.
                problem = problem.or(error.filter(|it| !matches!(it, RenderError::TooMany { .. })));
                compiled += self.stats().compiled_pipelines;
                self.resources.picker = Default::default();
            }
            self.targets.retain(|(key, _)| key.0 != unseen.id);
            self.live_images.clear();
            match self.resources.pipelines.make_wanted(&mut self.resources.context) {
                0 => break,
                made => compiled += made,
            }
        }
        // They have grown to serve the whole level at once.
        self.resources.quad_indices = QuadIndices::new(&mut self.resources.context);
        (self.resources.take, self.resources.context.stats.compiled_pipelines) = (Take::Real, compiled);
        problem.map_or(Ok(()), Err)
    }

    /// What the last [`Self::draw`] did.
    pub fn stats(&self) -> &Stats {
        &self.resources.context.stats
    }

    /// Turns [`Stats::pass_times`] on, given the device's queue, or off. It needs a device with
    /// [`wgpu::Features::TIMESTAMP_QUERY`], and says whether it is on.
    pub fn time_passes(&mut self, queue: Option<&wgpu::Queue>) -> bool {
        let context = &mut self.resources.context;
        let queue = queue.filter(|_| context.device.features().contains(wgpu::Features::TIMESTAMP_QUERY));
        context.stopwatch = queue.map(|queue| {
            context.stopwatch.take().unwrap_or_else(|| Stopwatch::new(context, queue.get_timestamp_period()))
        });
        queue.is_some()
    }

    /// The latest answer to a [`Target::pick`]. It comes once the GPU has drawn that frame and the device has been
    /// polled, as any submission does: a frame or two later. Nothing waits for it.
    pub fn picks(&mut self) -> Option<&Picks> {
        self.resources.picker.latest()
    }

    pub(crate) fn awaits_picks(&mut self) -> bool {
        self.resources.picker.is_waiting()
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
        self.resources.context.stats = Stats::default();
        target.check(&self.resources.context.device)?;
        let size = target.area()[1];
        if size.min_element() > 0 {
            self.resources.sync(scene);
            self.draw_live_images(scene, encoder);
            self.draw_target(
                scene,
                encoder,
                target,
                View::new(scene, framing, (corner.as_ivec2(), size), target.scale_factor),
            );
            let context = &mut self.resources.context;
            if let Some(mut stopwatch) = context.stopwatch.take() {
                context.stats.pass_times = stopwatch.finish(context, encoder);
                context.stopwatch = Some(stopwatch);
            }
            context.uploader.finish(encoder);
        }
        let context = &mut self.resources.context;
        context.stats.gpu_bytes = context.held_bytes();
        context.problem.take().map_or(Ok(()), Err)
    }

    fn draw_live_images(&mut self, scene: &Scene, encoder: &mut wgpu::CommandEncoder) {
        let resources = &mut self.resources;
        self.live_images.retain(|&(id, ..)| scene.is_live(id));
        let limit = resources.context.limits.max_texture_dimension_2d;
        let size_of = |id: ImageId| scene.size_of(id.into()).as_uvec2();
        let drawn = || {
            scene.live_images().filter(|&(id, image)| {
                image.active && size_of(id).min_element() > 0 && size_of(id).max_element() <= limit
            })
        };
        // All find their places first, since making room for one can move the others.
        drawn().for_each(|(id, _)| _ = resources.atlas.picture(&mut resources.context, scene, id.into()));
        // A map keeps its picture of the scenery, so the live images in that must be drawn by then.
        for (id, image) in drawn().filter(|it| it.1.map.is_none()).chain(drawn().filter(|it| it.1.map.is_some())) {
            let known = self.live_images.iter().position(|(known, ..)| *known == id);
            let (_, mut cache, mut map_cache) = known.map_or_else(
                || (id, ViewCache::new(&mut resources.context), None),
                |index| self.live_images.swap_remove(index),
            );
            let camera = scene.camera_of_map(id).ok().or_else(|| image.camera.clone());
            let camera = &camera.unwrap_or_else(|| Camera { team: scene.camera.team, ..Camera::default() });
            let picture = cache.picture(&mut resources.context, size_of(id), present::PICTURE_FORMAT);
            let shot = Shot {
                view: View::new(scene, camera.framing(scene, size_of(id), 1.0), (IVec2::ZERO, size_of(id)), 1.0),
                camera,
                secrets: Secrets::of(scene, camera),
                picture: &picture,
                format: present::PICTURE_FORMAT,
                samples: 1,
                background: image.map.is_none().then_some(image.background),
                shows_world: image.camera.is_some() && image.map.is_none(),
                screen: Some(image.canvas()),
                pick: None,
            };
            if let Some(map) = image.map {
                let map_cache = map_cache.get_or_insert_with(|| LocalMapCache::new(&mut resources.context));
                map_cache.draw(resources, scene, encoder, (image, map), &shot);
            }
            cache.draw(resources, scene, encoder, &shot);
            resources.atlas.overwrite(&mut resources.context, encoder, id, picture.texture());
            self.live_images.push((id, cache, map_cache));
        }
    }

    /// The cache of a target, or of its smaller picture. The caller puts it back.
    fn take_cache(&mut self, key: CacheKey) -> ViewCache {
        let known = self
            .targets
            .iter()
            .position(|(known, _)| *known == key)
            .or((self.targets.len() >= MOST_TARGETS).then_some(0));
        known.map_or_else(|| ViewCache::new(&mut self.resources.context), |index| self.targets.remove(index).1)
    }

    fn draw_target(&mut self, scene: &Scene, encoder: &mut wgpu::CommandEncoder, target: &Target<'_>, view: View) {
        let key = (target.id, target.area()[0], false);
        let (mut cache, resources) = (self.take_cache(key), &mut self.resources);
        let is_plain = present::is_plain(target.format);
        let is_read = resources.reads_picture() || scene.canvas().has_glass();
        let is_direct = is_plain && target.viewport.is_none() && !target.over && !is_read;
        // The same format either way, so that opening a menu of glass compiles nothing anew.
        let format = if is_plain { target.format } else { present::PICTURE_FORMAT };
        let own_picture = (!is_direct).then(|| cache.picture(&mut resources.context, view.size, format));
        let (shows_world, camera) = (target.showing != Showing::Screen, target.camera.unwrap_or(&scene.camera));
        let mut shot = Shot {
            view,
            camera,
            secrets: Secrets::of(scene, camera),
            picture: own_picture.as_ref().unwrap_or(target.view),
            format,
            samples: target.samples.unwrap_or(if view.orbits() && scene.quality.multisampling { 4 } else { 1 }),
            background: Some(if shows_world { scene.background } else { Color::CLEAR }),
            shows_world,
            screen: (target.showing != Showing::World).then(|| scene.canvas()),
            pick: target.request(view.record.tile_px.as_uvec2()).filter(|_| resources.picker.is_ready()),
        };
        let small_key = (key.0, key.1, true);
        match view.shrunk(scene).filter(|_| shows_world) {
            Some(small) => {
                self.draw_small(scene, encoder, &shot, (small, small_key));
                (shot.background, shot.shows_world, shot.pick) = (None, false, None);
            }
            None => self.targets.retain(|(known, _)| *known != small_key),
        }
        cache.draw(&mut self.resources, scene, encoder, &shot);
        if let Some(picture) = &own_picture {
            let Resources { context, pipelines, .. } = &mut self.resources;
            present::present(
                &mut Recorder { context, pipelines, encoder },
                (picture, false),
                &mut cache.picture_bindings,
                target,
            );
        }
        self.targets.push((key, cache));
    }

    /// Draws a shot's world into a smaller picture, and stretches that over its own.
    fn draw_small(
        &mut self,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
        (view, key): (View, CacheKey),
    ) {
        let (mut cache, resources) = (self.take_cache(key), &mut self.resources);
        let (picture, scale) =
            (cache.picture(&mut resources.context, view.size, shot.format), view.framing.zoom / shot.view.framing.zoom);
        let pick = shot.pick.map(|request| request.scaled(scale, view.size));
        cache.draw(
            resources,
            scene,
            encoder,
            &Shot { view, picture: &picture, screen: None, secrets: shot.secrets.clone(), pick, ..*shot },
        );
        let (Resources { context, pipelines, .. }, target) = (resources, Target::new(shot.picture, shot.format));
        let is_smooth = !view.framing.snaps;
        present::present(
            &mut Recorder { context, pipelines, encoder },
            (&picture, is_smooth),
            &mut cache.picture_bindings,
            &target,
        );
        self.targets.push((key, cache));
    }
}
