//! One view of a scene into one picture: brings that view's caches up to date, and records its frame.

use glam::{DVec4, UVec2};
use overlight_scene::{Bounds, Camera, Color, Filter, Scene, canvas::Canvas};

use crate::{
    art::{Encoder, QuadIndices},
    atlas::Atlas,
    canvas::{CanvasCache, CanvasRuns, Glyphs, Half},
    cutaway::Cuts,
    fog::{FogLook, FogMap, Secrets},
    frame::{Attachments, Contents, Frame, Groups, Picture},
    gpu::{Attachment, Binding, Bindings, Context},
    ground::{GroundCache, GroundFeatures},
    level::LevelCache,
    light::{LightCache, LightFeatures, LightPasses, OtherBindings},
    material::Materials,
    model::{ModelCache, ModelDraws, Stock},
    pipelines::{Features, Pipelines},
    post::{HDR_FORMAT, Post},
    present,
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
}

/// What all views share.
pub struct Resources {
    pub context: Context,
    pub pipelines: Pipelines,
    pub atlas: Atlas,
    materials: Materials,
    glyphs: Glyphs,
    /// Made with the first model.
    stock: Option<Stock>,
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
            stock: None,
            atlas_bindings: Bindings::default(),
            quad_indices: QuadIndices::new(&mut context),
            context,
        }
    }

    pub fn sync(&mut self, scene: &Scene) {
        self.pipelines.sync(&mut self.context, scene);
        self.materials.sync(&mut self.context, scene);
        self.atlas.sync(
            scene,
            self.materials.needs_mips
                || scene.decals().any(|(_, decal)| decal.filter > Some(Filter::Nearest))
                || Stock::needs_mips(scene),
        );
        if !scene.models().is_empty() && self.stock.is_none() {
            self.stock = Some(Stock::new(&mut self.context));
        }
        self.stock.iter_mut().for_each(|stock| stock.sync(scene, self.atlas.generation));
        self.glyphs.start_draw(&mut self.atlas);
    }

    pub fn upload(&mut self, scene: &Scene, encoder: &mut wgpu::CommandEncoder) -> wgpu::BindGroup {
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
    models: Option<ModelCache>,
    cuts: Cuts,
    fog: Option<FogMap>,
    ground: Option<GroundCache>,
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
            models: None,
            cuts: Cuts::default(),
            fog: None,
            ground: None,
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
        let (Resources { context, pipelines, atlas, materials, glyphs, stock, .. }, secrets) =
            (&mut *resources, &shot.secrets);
        let mut art =
            Encoder { context, scene, atlas, materials, secrets, samples: shot.samples, is_deep: shot.view.is_deep };
        let mut stock = stock.as_mut().filter(|_| shot.shows_world && !scene.models().is_empty());
        self.models = stock.is_some().then(|| self.models.take().unwrap_or_else(|| ModelCache::new(art.context)));
        let held = self.models.as_mut().zip(stock.as_mut()).map(|(models, stock)| models.follow(&mut art, stock));
        let view = shot.view.holding(held.unwrap_or(Bounds::NOTHING));
        let shows_world = shot.shows_world && view.is_sound();
        let is_plain = matches!(secrets, Secrets::AllThatMoves);
        let mut light = if shows_world && !is_plain { LightFeatures::of(scene) } else { LightFeatures::default() };
        let ground = if shows_world { GroundFeatures::of(scene, secrets) } else { GroundFeatures::default() };
        // What stands above the view may be mirrored in it.
        let mirrored = if ground.water { (4.0 * scene.sound_metre()).min(256.0 / view.framing.zoom) } else { 0.0 };
        let view = &View { light_reach: LightCache::reach(scene, &view, light).max(mirrored), ..view };
        let shown = [(shows_world && !is_plain).then(|| scene.canvas()), shot.screen]
            .map(|canvas| canvas.filter(|canvas| !canvas.strokes().is_empty()));

        for ((half, canvas), cache) in [Half::World, Half::Screen].into_iter().zip(shown).zip(&mut self.canvases) {
            if let Some(canvas) = canvas {
                cache.get_or_insert_with(|| CanvasCache::new(art.context, half)).sync(&mut art, glyphs, view, canvas);
            }
        }
        if shows_world {
            let meets_strokes =
                shown[0].and(self.canvases[0].as_ref()).is_some_and(|cache| !cache.runs.sorted.is_empty());
            self.level.sync(&mut art, view);
            self.sprites.sync(&mut art, view, meets_strokes || stock.is_some());
            self.cuts.sync(&mut art, shot.camera, view);
        }
        let tallest = self.level.tallest.max(self.sprites.tallest());
        // Reading the art may have shown that some of it sways.
        let ground = if shows_world { GroundFeatures::of(scene, secrets) } else { ground };
        self.ground = (ground != GroundFeatures::default())
            .then(|| self.ground.take().unwrap_or_else(|| GroundCache::new(art.context)));
        self.ground.iter_mut().for_each(|cache| cache.sync(&mut art, (view, tallest), &self.level, ground));
        let water = self.ground.as_ref().and_then(|ground| ground.water.as_ref()?.in_view.clone());
        let decals = self.ground.as_ref().and_then(|ground| ground.decals.as_ref());
        let (decals_glow, smooth_decals) = decals.map_or((false, false), |decals| (decals.glows, decals.smooths));
        let (maps, coats) = (art.atlas.maps, stock.as_ref().map(|stock| stock.needs).unwrap_or_default());
        (light.relief, light.glow) = (maps.relief, maps.glow || coats.glow || decals_glow);
        light.gloss = maps.highlights || art.materials.has_gloss || coats.gloss;
        self.light.sync(&mut art, encoder, view, (light, tallest));
        let models = self
            .models
            .as_mut()
            .zip(stock)
            .filter(|_| shows_world)
            .map_or_else(ModelDraws::default, |(models, stock)| {
                models.list(&mut art, stock, (view, &self.cuts), &mut self.light, water.as_ref())
            });
        let look = FogLook::of(scene, secrets).filter(|_| shows_world);
        self.fog = look.map(|_| self.fog.take().unwrap_or_else(|| FogMap::new(context)));
        let fog = self.fog.as_mut().zip(look);
        let fog = fog
            .map(|(fog, look)| fog.draw((context, pipelines, atlas), encoder, (scene, secrets, look), (view, tallest)));
        let (groups, light_passes) = self.upload(resources, scene, encoder, view, fog);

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
        // The sky must not show the shape of what is unexplored.
        let over = if look == Some(FogLook::Plain) { scene.fog.unexplored } else { Color::CLEAR }.premultiplied();
        let background = shot.background.map(|color| {
            let [under, over] = [color.premultiplied(), over].map(|bytes| DVec4::from(bytes.map(f64::from)) / 255.0);
            let [r, g, b, a] = (over + under * (1.0 - over.w)).into();
            wgpu::Color { r, g, b, a }
        });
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
                marks: batches.has_marks() || models.picture.has_marks(),
                patterns: batches.has_patterns || models.has_patterns,
                actors_cover: scene.actors_cover_actors,
                veil: !self.level.veil.is_empty() && !view.orbits(),
                cutaway: !shot.camera.cutaways.is_empty(),
                fog: look,
                ground: GroundFeatures { smooth_decals, ..ground },
                orbits: view.orbits(),
                is_deep: view.is_deep,
            },
            background,
        };
        if shows_world {
            let pixels = match in_world.is_empty() && models.picture.is_empty() && !view.orbits() && water.is_none() {
                true => view.pixels_of(self.sprites.bounds(view)).filter(|_| !batches.is_empty()),
                false => Some([UVec2::ZERO, view.size]),
            };
            let (level, cut_pixels) = (&self.level, self.cuts.pixels(view));
            let contents = Contents {
                level,
                sprites: batches,
                canvas: in_world,
                models: &models,
                water: water.as_ref().map(|water| (water, scene.filter)),
                pixels,
                cut_pixels,
            };
            self.ground.iter_mut().for_each(|ground| frame.ground(ground, &light_passes, contents));
            frame.light(&mut self.light, &light_passes, contents);
            frame.world(contents);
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
        fog: Option<[Binding; 2]>,
    ) -> (Groups, LightPasses) {
        let atlas = resources.upload(scene, encoder);
        let (context, layouts) = (&mut resources.context, &resources.pipelines.layouts);
        let cuts = self.cuts.upload(context, encoder);
        let ground = self.ground.as_mut().map(|ground| ground.upload(context, encoder)).unwrap_or_default();
        let water = self.ground.as_mut().and_then(|ground| ground.water.as_mut());
        let in_view = water.as_ref().and_then(|water| water.in_view.as_ref());
        let (water_mask, water_quads) =
            (in_view.and_then(|water| Some(water.mask.as_ref()?.0)), in_view.map_or(0, |water| water.quads as usize));
        let light =
            self.light.upload(context, encoder, &layouts.view, view, OtherBindings { cuts, fog, ground, water_mask });
        let quads = self.level.buffers.quad_count().max(self.sprites.buffers().quad_count());
        let quads = quads.max(self.models.as_ref().map_or(0, ModelCache::quad_count)).max(water_quads);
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
        let geometries =
            [level, sprites, strokes, screen, group.clone().zip(Some(quad_indices)), group.zip(mesh_indices), water];
        (Groups { view: light.group.clone(), atlas, geometries, mesh_vertices }, light)
    }
}
