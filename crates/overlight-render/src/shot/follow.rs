//! Brings a view's caches up to date with the scene, and sends what changed to the GPU.

use overlight_scene::{Bounds, Scene, canvas::Canvas};

use super::{Shot, ViewCache};
use crate::{
    art::Encoder,
    canvas::{CanvasCache, Half},
    fog::Secrets,
    frame::Groups,
    gpu::Binding,
    ground::{GroundCache, GroundFeatures},
    light::{LightCache, LightFeatures, LightPasses, OtherBindings},
    model::{ModelCache, ModelDraws},
    particles::{ParticleCache, ParticleDraws, Portrait},
    pick::Wanted,
    rehearsal::{Expected, Take},
    resources::Resources,
    view::{View, ViewRecord},
    water::WaterInView,
};

/// What following the scene has found out about a frame.
pub struct Survey {
    pub view: View,
    pub shows_world: bool,
    /// Whether it has strokes in the world, and on the screen.
    pub has_strokes: [bool; 2],
    pub light: LightFeatures,
    pub ground: GroundFeatures,
    pub water: Option<WaterInView>,
    pub models: ModelDraws,
    /// The height of the tallest art near the view.
    pub tallest: f32,
    pub near: Expected,
}

impl ViewCache {
    /// Brings the caches up to date, but for the fog's.
    pub(super) fn follow(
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

        let (maps, coats) = (art.atlas.maps, stock.as_ref().map_or_default(|stock| stock.needs));
        (light.relief, light.glow) = (maps.relief && scene.quality.relief, maps.glow || coats.glow || near.glow);
        light.gloss = (maps.highlights || art.materials.has_gloss || coats.gloss) && scene.quality.relief;
        self.light.sync(&mut art, encoder, &view, (light, tallest));
        let models = self.models.as_mut().zip(stock).filter(|_| shows_world);
        let models = models.map_or_else(ModelDraws::default, |(models, stock)| {
            models.list(&mut art, stock, (&view, &self.cuts, wanted), &mut self.light, water.as_ref())
        });

        near.marks |= self.sprites.batches.has_marks() || models.picture.has_marks();
        near.patterns |= self.sprites.batches.has_patterns || models.picture.has_patterns;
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
            let others = strokes.iter().map(|it| it.0).chain(models.picture.blended.iter().map(|it| it.0));
            let others = self.sprites.blended(scene, &view).chain(others.map(|key| (key, None)));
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

    pub(super) fn upload(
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
        let ground = self.ground.as_mut().map_or_default(|ground| ground.upload(context, encoder));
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
            self.particles.as_mut().map_or_default(|cache| cache.upload(context, encoder, &layouts.particles));
        let texels = (scene.lighting.snaps_to_texels && shot.shows_world).then(|| view.record_of_texels());
        let light = self.light.upload(
            context,
            encoder,
            &layouts.view,
            view,
            OtherBindings { cuts, fog, ground, behind, water_mask, texels },
        );
        let quads = self.level.buffers.quad_count().max(self.sprites.buffers().quad_count());
        let quads = quads
            .max(self.models.as_ref().map_or(0, ModelCache::quad_count))
            .max(self.canvases.iter().flatten().map(CanvasCache::quad_count).max().unwrap_or(0))
            .max(water_quads)
            .max(particles.most_quads);
        let quad_indices = resources.quad_indices.buffer(context, encoder, quads);
        let [level, sprites] = [&mut self.level.buffers, self.sprites.buffers()]
            .map(|art| Some((art.upload(context, encoder, &layouts.art), quad_indices.clone())));
        let [strokes, screen] = self
            .canvases
            .each_mut()
            .map(|cache| Some(cache.as_mut()?.upload(context, encoder, &layouts.canvas, &quad_indices)));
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
