//! One view of a scene into one picture: brings that view's caches up to date, and records its frame.

mod follow;

use glam::UVec2;
use overlight_scene::{Camera, Carrier, Color, DebugView, Rect, Scene, canvas::Canvas};

use self::follow::Survey;
use crate::{
    canvas::{CanvasCache, CanvasRuns},
    cutaway::Cuts,
    fog::{FogLook, FogMap, Secrets},
    frame::{Attachments, Contents, Frame, OnTexels, Picture},
    gpu::{Attachment, Bindings, Context, premultiplied},
    ground::GroundCache,
    level::LevelCache,
    light::LightCache,
    model::ModelCache,
    particles::{self, ParticleCache, Portrait},
    pick::{Legend, Outlines, Request, Wanted},
    pipelines::{Features, Recorder},
    post::{HDR_FORMAT, Post},
    present,
    rehearsal::Take,
    resources::Resources,
    sprites::SpriteCache,
    view::View,
};

pub struct Shot<'a> {
    pub view: View,
    pub camera: &'a Camera,
    pub secrets: Secrets,
    pub picture: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    /// With none, what the picture holds is kept.
    pub background: Option<Color>,
    pub shows_world: bool,
    /// The canvas whose strokes on the screen are shown.
    pub screen: Option<&'a Canvas>,
    pub pick: Option<Request>,
}

impl Shot<'_> {
    /// Whether it has the canvas in the world, and the effects. A local map and a portrait do not.
    fn is_whole(&self) -> bool {
        matches!(self.secrets, Secrets::None | Secrets::From(_))
    }

    fn wanted(&self, scene: &Scene) -> Wanted {
        let (whole, record) = (self.view.framing, self.view.record);
        let frustum = self.pick.map(|Request { corner, size, .. }| {
            View::new(scene, whole, (corner.as_ivec2() + record.tile_px.as_ivec2(), size), record.scale_factor)
                .frustum()
        });
        Wanted { frustum, outlined: if self.shows_world && self.is_whole() { scene.outlines() } else { Vec::new() } }
    }

    /// The sky must not show the shape of what is unexplored.
    fn clear_color(&self, scene: &Scene, fog: Option<FogLook>) -> Option<wgpu::Color> {
        let over = if fog == Some(FogLook::Plain) { scene.fog.unexplored } else { Color::CLEAR };
        let under = self
            .background
            .map(|own| if scene.debug == Some(DebugView::Overdraw) && self.shows_world { Color::BLACK } else { own })?;
        let [under, over] = [under, over].map(premultiplied);
        let [r, g, b, a] = (over + under * (1.0 - over.w)).into();
        Some(wgpu::Color { r, g, b, a })
    }
}

pub struct ViewCache {
    level: LevelCache,
    sprites: SpriteCache,
    light: LightCache,
    models: Option<ModelCache>,
    cuts: Cuts,
    fog: Option<FogMap>,
    ground: Option<GroundCache>,
    particles: Option<ParticleCache>,
    /// Of each sprite or model that has mirror images.
    portraits: Vec<(Carrier, ViewCache)>,
    /// In the world, and on the screen. Each is made on first use.
    canvases: [Option<CanvasCache>; 2],
    post: Option<Post>,
    outlines: Option<Outlines>,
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
            models: None,
            cuts: Cuts::default(),
            fog: None,
            ground: None,
            particles: None,
            portraits: Vec::new(),
            canvases: Default::default(),
            post: None,
            outlines: None,
            attachments: Attachments::default(),
            picture: Attachment::default(),
            picture_bindings: Bindings::default(),
        }
    }

    /// A picture of the view's own, for where the target cannot be drawn into.
    pub fn picture(&mut self, context: &mut Context, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
        self.picture.view(context, "picture", size, format, 1)
    }

    pub fn draw(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
    ) {
        let (portraits, wanted) = (self.draw_portraits(resources, scene, encoder, shot), shot.wanted(scene));
        let Survey { ref view, shows_world, has_strokes, light, ground, water, models, tallest, near } =
            self.follow(resources, scene, encoder, (shot, &portraits, &wanted));
        let Resources { context, pipelines, atlas, .. } = resources;
        let look = FogLook::of(scene, &shot.secrets).filter(|_| shows_world);
        self.fog = look.map(|_| self.fog.take().unwrap_or_else(|| FogMap::new(context)));
        let fog = self.fog.as_mut().zip(look);
        let fog = fog.map(|(fog, look)| {
            fog.draw(
                &mut Recorder { context, pipelines, encoder },
                atlas,
                (scene, &shot.secrets, look),
                (view, tallest),
            )
        });
        let (groups, light_passes, particles) = self.upload(resources, scene, encoder, (shot, view), fog);

        // A warm-up must meet both kinds of mark, since any actor may turn soft.
        let is_plain = match resources.take {
            Take::Real => self.sprites.batches.soft_actors.is_empty() && !self.sprites.palette().has_overflowed,
            take => take == Take::Calm,
        };
        let needs_depth = near.patterns || scene.actors_cover_actors || view.is_deep || shot.samples > 1;
        let palette = near.marks.then(|| self.sprites.palette().upload(&mut resources.context, encoder));

        let (context, batches, nothing) = (&mut resources.context, &self.sprites.batches, CanvasRuns::default());
        let [in_world, on_screen] = [0, 1].map(|half| {
            self.canvases[half].as_ref().filter(|_| has_strokes[half]).map_or(&nothing, |cache| &cache.runs)
        });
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
                marks: near.marks,
                numbered_marks: is_plain && !needs_depth,
                patterns: near.patterns,
                actors_cover: scene.actors_cover_actors,
                veil: near.veil && !view.orbits(),
                cutaway: !shot.camera.cutaways.is_empty() && !matches!(shot.secrets, Secrets::AllBut(..)),
                fog: look,
                ground,
                orbits: view.orbits(),
                is_deep: view.is_deep,
                glass: false,
            },
            palette,
            filter: scene.filter,
            background: shot.clear_color(scene, look),
            is_rehearsal: resources.take != Take::Real,
        };
        let has_only_sprites =
            in_world.is_empty() && models.picture.is_empty() && water.is_none() && !particles.is_in_world();
        let pixels = match has_only_sprites && !view.orbits() {
            true => view.pixels_of(self.sprites.bounds(view)).filter(|_| !batches.is_empty()),
            false => Some([UVec2::ZERO, view.size]),
        };
        let marked_pixels = match models.picture.has_marks() || view.orbits() {
            true => [UVec2::ZERO, view.size],
            false => view.pixels_of(self.sprites.marked_bounds(scene, view)).unwrap_or_default(),
        };
        let (level, cut_pixels, water) = (&self.level, self.cuts.pixels(view), water.as_ref());
        // Fog that drifts, the edge of a cutaway and the debug views differ within a texel.
        let is_even = view.enlarges_texels && look != Some(FogLook::Drifting) && scene.debug.is_none();
        let paint = level.on_texels[usize::from(cut_pixels.is_some())];
        let on_texels = light_passes.texels.clone().map(|group| OnTexels {
            size: view.record_of_texels().size_px.as_uvec2(),
            group,
            paint: if is_even && light.lit && shot.samples == 1 { paint } else { 0 },
        });
        let contents = Contents {
            level,
            on_texels: on_texels.as_ref(),
            sprites: batches,
            canvas: in_world,
            models: &models,
            particles: &particles,
            water,
            pixels,
            marked_pixels,
            cut_pixels,
        };
        self.light.refine(&mut frame.recorder(), view);
        self.ground.iter_mut().for_each(|ground| frame.ground(ground, &light_passes, contents));
        let groups = [frame.groups.view.clone(), frame.groups.atlas.clone()];
        self.particles.iter_mut().for_each(|cache| cache.update(&mut frame.recorder(), groups.each_ref()));
        if shows_world {
            frame.light(&mut self.light, &light_passes, contents);
            frame.world(contents, self.particles.as_mut());
        }
        if let Some(request) = shot.pick.filter(|_| shows_world) {
            let pixels = Rect::at(request.corner.as_vec2(), request.size.as_vec2());
            let (near, sprites) = self.sprites.near(scene, (view, pixels), &models.picked.0);
            let mirrors = particles::mirror_images(scene, &shot.secrets).map(|(id, _)| id).collect();
            let legend =
                Legend { view: *view, level: level.things.clone(), sprites, models: models.picked.1.clone(), mirrors };
            frame.pick(&mut resources.picker, (request, legend), contents, &near);
        }
        if let Some(post) = &mut self.post {
            post.finish(&mut frame.recorder(), &scene.lighting, view.size, (shot.picture, shot.format));
        }
        let outlined = wanted.outlined.iter().flat_map(|(_, roots)| roots.iter().copied());
        let around = (shows_world && !wanted.outlined.is_empty()).then(|| scene.pixels_of(&view.framing, outlined));
        // What sways or wades is drawn a little off its bounds.
        let slack = Outlines::WIDEST_PX + scene.sound_metre() * view.framing.zoom;
        let around = around.and_then(|pixels| view.whole_pixels(pixels.moved(-view.record.tile_px).grown(slack)));
        if let Some(pixels) = around {
            let no_models = Default::default();
            let groups = wanted.outlined.iter().enumerate().map(|(index, (color, roots))| {
                (*color, self.sprites.among(scene, roots, models.outlined.get(index).unwrap_or(&no_models)))
            });
            frame.outline(self.outlines.get_or_insert_default(), &finished, &groups.collect::<Vec<_>>(), pixels);
        }
        frame.screen(finished, on_screen, &particles.on_screen);
    }

    fn draw_portraits(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot<'_>,
    ) -> Vec<Portrait> {
        let (mut old, mut portraits, framing) =
            (std::mem::take(&mut self.portraits), Vec::<Portrait>::new(), shot.view.framing);
        for (_, (mirror, _)) in particles::mirror_images(scene, &shot.secrets)
            .filter(|_| shot.shows_world && shot.is_whole() && scene.quality.particles)
        {
            let is_new = |_: &_| portraits.iter().all(|known| known.subject != mirror.subject);
            let Some((root, part)) = scene.root_of(mirror.subject).filter(is_new).zip(particles::pixels_around(
                scene,
                &framing,
                mirror.subject,
            )) else {
                continue;
            };
            let known = old.iter().position(|known| known.0 == root);
            let mut cache = known.map_or_else(|| Self::new(&mut resources.context), |index| old.swap_remove(index).1);
            let picture = cache.picture(&mut resources.context, part.1, present::PICTURE_FORMAT);
            let own = Shot {
                view: View::new(scene, framing, part, shot.view.record.scale_factor),
                secrets: Secrets::AllBut(root, Box::new(shot.secrets.clone())),
                picture: &picture,
                format: present::PICTURE_FORMAT,
                background: Some(Color::CLEAR),
                screen: None,
                pick: None,
                ..*shot
            };
            cache.draw(resources, scene, encoder, &own);
            self.portraits.push((root, cache));
            portraits.push(Portrait { subject: mirror.subject, corner: part.0, picture });
        }
        portraits
    }
}
