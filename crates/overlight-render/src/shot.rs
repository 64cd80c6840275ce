//! One view of a scene into one picture: brings that view's caches up to date, and records its frame.

use glam::{DVec4, UVec2};
use overlight_scene::{Bounds, Camera, Carrier, Color, DebugView, Rect, Scene, canvas::Canvas};

use crate::{
    art::Encoder,
    canvas::{CanvasCache, CanvasRuns, Half},
    cutaway::Cuts,
    fog::{FogLook, FogMap, Secrets},
    frame::{Attachments, Contents, Frame, Groups, Picture},
    gpu::{Attachment, Binding, Bindings, Context},
    ground::{GroundCache, GroundFeatures},
    level::LevelCache,
    light::{LightCache, LightFeatures, LightPasses, OtherBindings},
    model::{ModelCache, ModelDraws},
    particles::{self, ParticleCache, ParticleDraws, Portrait},
    pick::{Legend, Outlines, Request, Wanted},
    pipelines::Features,
    post::{HDR_FORMAT, Post},
    present,
    rehearsal::{Expected, Take},
    resources::Resources,
    sprites::SpriteCache,
    view::{View, ViewRecord},
    water::WaterInView,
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
        let [under, over] = [under, over].map(|color| DVec4::from(color.premultiplied().map(f64::from)) / 255.0);
        let [r, g, b, a] = (over + under * (1.0 - over.w)).into();
        Some(wgpu::Color { r, g, b, a })
    }
}

/// What following the scene has found out about a frame.
struct Survey {
    view: View,
    shows_world: bool,
    /// Whether it has strokes in the world, and on the screen.
    has_strokes: [bool; 2],
    light: LightFeatures,
    ground: GroundFeatures,
    water: Option<WaterInView>,
    models: ModelDraws,
    /// The height of the tallest art near the view.
    tallest: f32,
    near: Expected,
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
            fog.draw((context, pipelines, atlas), encoder, (scene, &shot.secrets, look), (view, tallest))
        });
        let (groups, light_passes, particles) = self.upload(resources, scene, encoder, (shot, view), fog);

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
            filter: scene.filter,
            background: shot.clear_color(scene, look),
        };
        let has_only_sprites =
            in_world.is_empty() && models.picture.is_empty() && water.is_none() && !particles.is_in_world();
        let pixels = match has_only_sprites && !view.orbits() {
            true => view.pixels_of(self.sprites.bounds(view)).filter(|_| !batches.is_empty()),
            false => Some([UVec2::ZERO, view.size]),
        };
        let (level, cut_pixels, water) = (&self.level, self.cuts.pixels(view), water.as_ref());
        let contents = Contents {
            level,
            sprites: batches,
            canvas: in_world,
            models: &models,
            particles: &particles,
            water,
            pixels,
            cut_pixels,
        };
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
            post.finish(
                frame.context,
                frame.pipelines,
                frame.encoder,
                &scene.lighting,
                view.size,
                (shot.picture, shot.format),
            );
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

    /// Brings the caches up to date, but for the fog's.
    fn follow(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        (shot, portraits, wanted): (&Shot<'_>, &[Portrait], &Wanted),
    ) -> Survey {
        let (Resources { context, atlas, materials, glyphs, stock, take, expected, .. }, secrets) =
            (resources, &shot.secrets);
        let mut art = Encoder {
            context,
            scene,
            atlas,
            materials,
            secrets,
            samples: shot.samples,
            is_deep: shot.view.is_deep,
            take: *take,
        };
        let mut stock = stock.as_mut().filter(|_| shot.shows_world && !scene.models().is_empty());
        self.models = stock.is_some().then(|| self.models.take().unwrap_or_else(|| ModelCache::new(art.context)));
        let held = self.models.as_mut().zip(stock.as_mut()).map(|(models, stock)| models.follow(&mut art, stock));
        let view = shot.view.holding(held.unwrap_or(Bounds::NOTHING));
        let (shows_world, is_portrait) = (shot.shows_world && view.is_sound(), matches!(secrets, Secrets::AllBut(..)));
        let mut light = match secrets {
            Secrets::None | Secrets::From(_) if shows_world => LightFeatures::of(scene),
            Secrets::AllBut(..) if shows_world => {
                LightFeatures { hdr: false, bounce: false, ..LightFeatures::of(scene) }
            }
            _ => LightFeatures::default(),
        };
        let has_level = shows_world && !is_portrait;
        // What stands above the view may be mirrored in it.
        let mirrored =
            if scene.waters().len() > 0 { (4.0 * scene.sound_metre()).min(256.0 / view.framing.zoom) } else { 0.0 };
        let view = View { light_reach: LightCache::reach(scene, &view, light).max(mirrored), ..view };

        let shown = [(shows_world && shot.is_whole()).then(|| scene.canvas()), shot.screen]
            .map(|canvas| canvas.filter(|canvas| !canvas.strokes().is_empty()));
        for ((half, canvas), cache) in [Half::World, Half::Screen].into_iter().zip(shown).zip(&mut self.canvases) {
            if let Some(canvas) = canvas {
                cache.get_or_insert_with(|| CanvasCache::new(art.context, half)).sync(&mut art, glyphs, &view, canvas);
            }
        }
        let strokes = shown[0].and(self.canvases[0].as_ref()).map_or(&[][..], |cache| &cache.runs.sorted);
        let has_particles =
            shot.is_whole() && scene.quality.particles && scene.emitters().len() + scene.mirrors().len() > 0;
        if has_level {
            self.level.sync(&mut art, &view);
            self.cuts.sync(&mut art, shot.camera, &view);
        }
        if shows_world {
            self.sprites.sync(&mut art, &view, !strokes.is_empty() || stock.is_some() || has_particles);
        }
        let tallest = self.level.tallest.max(self.sprites.tallest());

        // Only now that the art is read is it known whether any sways.
        let mut ground = if has_level { GroundFeatures::of(scene, secrets) } else { GroundFeatures::default() };
        self.ground = (ground != GroundFeatures::default())
            .then(|| self.ground.take().unwrap_or_else(|| GroundCache::new(art.context)));
        self.ground.iter_mut().for_each(|cache| cache.sync(&mut art, (&view, tallest), &self.level, ground));
        let water = self.ground.as_ref().and_then(|ground| ground.water.as_ref()?.in_view.clone());
        let decals = self.ground.as_ref().and_then(|ground| ground.decals.as_ref());
        let mut near = *expected;
        near.smooth_decals |= decals.is_some_and(|decals| decals.smooths);
        near.glow |= decals.is_some_and(|decals| decals.glows);
        ground.smooth_decals = near.smooth_decals;

        let (maps, coats) = (art.atlas.maps, stock.as_ref().map(|stock| stock.needs).unwrap_or_default());
        (light.relief, light.glow) = (maps.relief && scene.quality.relief, maps.glow || coats.glow || near.glow);
        light.gloss = (maps.highlights || art.materials.has_gloss || coats.gloss) && scene.quality.relief;
        self.light.sync(&mut art, encoder, &view, (light, tallest));
        let models = self.models.as_mut().zip(stock).filter(|_| shows_world);
        let models = models.map_or_else(ModelDraws::default, |(models, stock)| {
            models.list(&mut art, stock, (&view, &self.cuts, wanted), &mut self.light, water.as_ref())
        });

        near.marks |= self.sprites.batches.has_marks() || models.picture.has_marks();
        near.patterns |= self.sprites.batches.has_patterns || models.has_patterns;
        near.veil |= !self.level.veil.is_empty();
        if art.take != Take::Real {
            *expected = near;
        }

        // It stays while there are effects, since those come and go.
        let keeps_particles =
            has_particles || self.particles.is_some() && scene.effects().len() > 0 && scene.quality.particles;
        self.particles =
            keeps_particles.then(|| self.particles.take().unwrap_or_else(|| ParticleCache::new(art.context)));
        if let Some(particles) = &mut self.particles {
            let others = self
                .sprites
                .batches
                .keys()
                .chain(strokes.iter().map(|it| it.0))
                .chain(models.picture.blended.iter().map(|it| it.0));
            let has_screen = shot.screen.is_some_and(|canvas| std::ptr::eq(canvas, scene.canvas()));
            particles.sync(&mut art, (&view, [shows_world, has_screen]), portraits, others);
        }
        Survey {
            view,
            shows_world,
            has_strokes: shown.map(|canvas| canvas.is_some()),
            light,
            ground,
            water,
            models,
            tallest,
            near,
        }
    }

    fn upload(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        (shot, view): (&Shot<'_>, &View),
        fog: Option<[Binding; 2]>,
    ) -> (Groups, LightPasses, ParticleDraws) {
        let (atlas, reads_picture) = (resources.upload(scene, encoder), resources.reads_picture());
        let (context, layouts) = (&mut resources.context, &resources.pipelines.layouts);
        let cuts = self.cuts.upload(context, encoder);
        let ground = self.ground.as_mut().map(|ground| ground.upload(context, encoder)).unwrap_or_default();
        let water = self.ground.as_mut().and_then(|ground| ground.water.as_mut());
        let in_view = water.as_ref().and_then(|water| water.in_view.as_ref());
        let (water_mask, water_quads) =
            (in_view.and_then(|water| Some(water.mask.as_ref()?.0)), in_view.map_or(0, |water| water.quads as usize));
        let has_glass = shot.screen.is_some_and(Canvas::has_glass);
        self.attachments.blur = has_glass.then(|| self.attachments.blur.take().unwrap_or_default());
        let behind = [
            (reads_picture || has_glass).then(|| self.attachments.behind(context, view.size)),
            self.attachments.blur.as_mut().map(|blur| blur.prepare(context, view.size, view.record.scale_factor)),
        ]
        .map(|view| view.map(Binding::Texture));
        let pick_corner = shot.pick.map_or(0, |request| request.corner.x | request.corner.y << 16);
        let view = &View { record: ViewRecord { pick_corner, ..view.record }, ..*view };
        let particles =
            self.particles.as_mut().map(|cache| cache.upload(context, encoder, &layouts.particles)).unwrap_or_default();
        let light = self.light.upload(
            context,
            encoder,
            &layouts.view,
            view,
            OtherBindings { cuts, fog, ground, behind, water_mask },
        );
        let quads = self.level.buffers.quad_count().max(self.sprites.buffers().quad_count());
        let quads = quads
            .max(self.models.as_ref().map_or(0, ModelCache::quad_count))
            .max(water_quads)
            .max(particles.most_quads);
        let quad_indices = resources.quad_indices.buffer(context, encoder, quads);
        let [level, sprites] = [&mut self.level.buffers, self.sprites.buffers()]
            .map(|art| Some((art.upload(context, encoder, &layouts.art), quad_indices.clone())));
        let [strokes, screen] =
            self.canvases.each_mut().map(|cache| Some(cache.as_mut()?.upload(context, encoder, &layouts.canvas)));
        let models = self.models.as_mut().zip(resources.stock.as_mut());
        let group = models.map(|(models, stock)| models.upload(context, encoder, &layouts.models, stock));
        let mesh_buffers =
            resources.stock.as_ref().map(|stock| (stock.indices.buffer().clone(), stock.vertices.buffer().clone()));
        let (mesh_indices, mesh_vertices) = mesh_buffers.unzip();
        let water =
            water.and_then(|water| water.upload(context, encoder, &layouts.water[0])).zip(Some(quad_indices.clone()));
        let geometries = [
            level,
            sprites,
            strokes,
            screen,
            group.clone().zip(Some(quad_indices.clone())),
            group.zip(mesh_indices),
            water,
        ];
        (Groups { view: light.group.clone(), atlas, geometries, mesh_vertices, quad_indices }, light, particles)
    }
}
