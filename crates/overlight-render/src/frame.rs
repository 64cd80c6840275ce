//! The passes of one frame, from top to bottom.

use glam::UVec2;
use overlight_scene::Filter;
use wgpu::{LoadOp, Operations, StoreOp};

use crate::{
    art::{Mix, Program, Run},
    call::{Call, back_to_front},
    canvas::CanvasRuns,
    fog::FogLook,
    gpu::{Attachment, Context, Pass},
    ground::GroundCache,
    level::LevelCache,
    light::{BOUNCE_FORMAT, LampMaps, LightCache, LightPasses},
    model::{Draw, ModelDraws},
    pipelines::{
        Description, Features,
        Geometry::{self, Level, Models, Screen, Sprites, Strokes, Water},
        Key, Pipelines, Recorder, Step,
    },
    shaders,
    silhouette::Marks,
    sprites::Batches,
    water::{self, WaterInView},
};

/// The textures that a view draws into. Each is made when a frame first needs it.
#[derive(Default)]
pub struct Attachments {
    multisampled: Attachment,
    depth: Attachment,
    marks: Marks,
}

/// The bind groups that the frame's draws choose from.
pub struct Groups {
    pub view: wgpu::BindGroup,
    pub atlas: wgpu::BindGroup,
    /// The group and the indices of each [`Geometry`] that is in use, in their order. Voxels come before meshes.
    pub geometries: [Option<(wgpu::BindGroup, wgpu::Buffer)>; 7],
    pub mesh_vertices: Option<wgpu::Buffer>,
}

/// All that is in the world.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub level: &'a LevelCache,
    pub sprites: &'a Batches,
    pub canvas: &'a CanvasRuns,
    pub models: &'a ModelDraws,
    /// With the filter that sets its look.
    pub water: Option<(&'a WaterInView, Filter)>,
    /// The pixels that hold every sprite, model and stroke, or `None` if there are none in view.
    pub pixels: Option<[UVec2; 2]>,
    /// Those that hold every open cutaway.
    pub cut_pixels: Option<[UVec2; 2]>,
}

/// What a frame draws into.
#[derive(Clone)]
pub struct Picture {
    pub view: wgpu::TextureView,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

pub struct Frame<'a> {
    pub context: &'a mut Context,
    pub pipelines: &'a mut Pipelines,
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub attachments: &'a mut Attachments,
    pub groups: Groups,
    pub picture: Picture,
    pub size: UVec2,
    pub features: Features,
    /// The first pass takes it.
    pub background: Option<wgpu::Color>,
}

/// What a pass has besides the picture.
#[derive(Clone, Copy, Default)]
struct Extras {
    depth: Option<Depth>,
    marks_layer: Option<usize>,
    is_last: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// Cleared, and dropped afterwards.
    Own,
    /// Cleared, and kept for the next pass.
    HandedOn,
    Inherited,
}

/// Those that stand for something solid, each once, as if all were blended.
fn bodies<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Vec<Run> {
    mixed_as(Mix::Over, runs.into_iter().filter(|run| matches!(run.mix, Mix::Replace | Mix::Cutout | Mix::Over)))
}

/// For steps that treat all art alike, which lets some runs merge.
fn mixed_as<'a>(mix: Mix, runs: impl IntoIterator<Item = &'a Run>) -> Vec<Run> {
    let mut merged = Vec::new();
    runs.into_iter().for_each(|run| Run { mix, ..run.clone() }.append_to(&mut merged));
    merged
}

fn run_of((water, filter): (&WaterInView, Filter)) -> [Run; 1] {
    [Run { program: Program { shader: None, filter }, mix: Mix::Replace, indices: 0..6 * water.quads }]
}

impl Frame<'_> {
    /// The maps that decals, foliage, water and mist are read from.
    pub fn ground(&mut self, ground: &mut GroundCache, passes: &LightPasses, contents: Contents<'_>) {
        if let Some((water, group)) = contents.water.zip(passes.water_mask.as_ref())
            && let Some((_, mask)) = &water.0.mask
        {
            let picture = self.picture.clone();
            (self.picture, self.groups.view) =
                (Picture { view: mask.clone(), format: water::MASK_FORMAT, samples: 1 }, group.clone());
            let mut pass = Pass::onto(self.encoder, "water mask", mask, false);
            if !contents.level.waters.is_empty() {
                self.draw(&mut pass, Step::WaterMask, Level, &mixed_as(Mix::Cutout, &bodies(&contents.level.paint)));
            }
            self.draw(&mut pass, Step::WaterMask, Water, &run_of(water));
            pass.end(&mut self.context.stats);
            (self.picture, self.groups.view) = (picture, passes.group.clone());
        }
        let Self { context, pipelines, encoder, groups, .. } = self;
        ground.draw(&mut Recorder { context, pipelines, encoder }, &groups.atlas);
    }

    /// The pictures of the water's bed, and of what it mirrors.
    fn for_water(&mut self, water: &WaterInView, Contents { level, sprites, models, .. }: Contents<'_>) {
        let ([bed, mirrored, depth], picture) = (&water.pictures, self.picture.clone());
        for (step, view) in
            [(Step::Bed, bed), (Step::Reflection, mirrored)].into_iter().take(1 + usize::from(water.mirrors))
        {
            self.picture = Picture { view: view.clone(), format: water::PICTURE_FORMAT, samples: 1 };
            let mut pass = Pass::onto_both(self.encoder, step.name(Level), view, depth);
            pass.scissor(Some(water.pixels));
            self.draw(&mut pass, step, Level, if step == Step::Bed { &level.paint } else { &level.cover });
            self.draw(&mut pass, step, Sprites, &sprites.actors);
            self.draw(&mut pass, step, Sprites, &sprites.solids);
            self.draw_models(&mut pass, step, if step == Step::Bed { &models.bed } else { &models.mirrored });
            match step {
                // The bed's alpha tells depth, so what stands in it cannot blend.
                Step::Bed => self.draw(&mut pass, step, Sprites, &mixed_as(Mix::Core, &bodies(&sprites.blended))),
                _ => self.draw(&mut pass, step, Level, &level.veil),
            }
            self.draw(&mut pass, step, Sprites, &sprites.blended);
            pass.end(&mut self.context.stats);
        }
        self.picture = picture;
    }

    /// The maps that light is read from.
    pub fn light(&mut self, light: &mut LightCache, passes: &LightPasses, contents: Contents<'_>) {
        let Contents { level, sprites, models, .. } = contents;
        let (picture, all_sprites) =
            (self.picture.clone(), || [&sprites.actors, &sprites.solids, &sprites.blended].into_iter().flatten());
        self.picture = Picture { format: BOUNCE_FORMAT, samples: 1, ..picture.clone() };
        if let Some((map, sun)) = passes.sun.as_ref().zip(light.sun.as_mut()) {
            let mut pass = Pass::onto_depth(self.encoder, "sun", &map.texture, false);
            self.groups.view = map.group.clone();
            self.draw(&mut pass, Step::SunCasters, Level, &mixed_as(Mix::Over, &level.cover));
            self.draw(&mut pass, Step::SunCasters, Sprites, &bodies(all_sprites()));
            self.draw_models(&mut pass, Step::SunCasters, &models.sun);
            sun.draw_blockers(self.context, self.pipelines, &mut pass);
            pass.end(&mut self.context.stats);
        }
        if let Some((map, maps)) = passes.lamps.as_ref().zip(light.lamps.as_ref()).filter(|_| !models.lamps.is_empty())
        {
            let keeps = models.lamps.len() < maps.lamps.len() || maps.holds_others();
            let mut pass = Pass::onto_depth(self.encoder, "lamps", &map.texture, keeps);
            self.groups.view = map.group.clone();
            for (lamp, faces) in &models.lamps {
                if keeps {
                    pass.viewport(maps.area(*lamp, None));
                    LampMaps::clear(self.context, self.pipelines, &mut pass);
                }
                for (face, draws) in faces.iter().enumerate().filter(|(_, draws)| !draws.is_empty()) {
                    pass.viewport(maps.area(*lamp, Some(face)));
                    self.draw_models(&mut pass, Step::LampCasters, draws);
                }
            }
            pass.end(&mut self.context.stats);
        }
        if let Some(((source, cells), bounce)) = passes.bounce_source.as_ref().zip(light.bounce.as_mut()) {
            let mut pass = Pass::onto(self.encoder, "bounce source", &source.texture, false);
            self.groups.view = source.group.clone();
            self.draw(&mut pass, Step::BounceSource, Level, &bodies(&level.paint));
            self.draw_models(&mut pass, Step::BounceSource, &models.bounce);
            self.draw(&mut pass, Step::BounceSource, Sprites, &bodies(all_sprites()));
            pass.end(&mut self.context.stats);
            bounce.gather(self.context, self.pipelines, self.encoder, *cells);
        }
        (self.picture, self.groups.view) = (picture, passes.group.clone());
    }

    pub fn world(&mut self, contents: Contents<'_>) {
        let Contents { level, sprites, canvas, models: ModelDraws { picture: models, .. }, water, pixels, cut_pixels } =
            contents;
        if let Some((water, _)) = water {
            self.for_water(water, contents);
        }
        if self.features.fog == Some(FogLook::Drifting) {
            self.drift();
        }
        // The level is painted in its editor's order, with no depth, so that it looks exactly as it does there.
        let has_backing = cut_pixels.is_some() && !(level.cover.is_empty() && models.backings.is_empty());
        if !level.paint.is_empty() || has_backing || pixels.is_none() {
            let mut pass = self.begin("level", Extras { is_last: pixels.is_none(), ..Extras::default() });
            if has_backing {
                pass.scissor(cut_pixels);
                self.draw(&mut pass, Step::Backing, Level, &level.cover);
                self.draw_models(&mut pass, Step::Backing, &models.backings);
                pass.scissor(None);
            }
            self.draw(&mut pass, Step::Paint, Level, &level.paint);
            pass.end(&mut self.context.stats);
        }
        if pixels.is_none() {
            return;
        }

        // Actors with a silhouette come before all that can cover them, and leave their marks for it to read.
        let Features { marks, actors_cover, veil, orbits, .. } = self.features;
        let is_drawn_with_marks = marks && !actors_cover;
        if is_drawn_with_marks {
            let mut pass =
                self.begin("actors", Extras { depth: Some(Depth::HandedOn), marks_layer: Some(0), is_last: false });
            self.draw(&mut pass, Step::Actors, Sprites, &sprites.actors);
            self.draw_models(&mut pass, Step::Actors, &models.actors);
            self.draw(&mut pass, Step::SoftMarks, Sprites, &sprites.soft_actors);
            self.draw_models(&mut pass, Step::SoftMarks, &models.soft_actors);
            pass.end(&mut self.context.stats);
        } else if marks {
            // Actors that cover each other must read the marks too, and not just their own.
            for (layer, step) in [Step::NearestMarks, Step::NextMarks].into_iter().enumerate() {
                let mut pass =
                    self.begin("marks", Extras { depth: Some(Depth::Own), marks_layer: Some(layer), is_last: false });
                self.draw(
                    &mut pass,
                    step,
                    Sprites,
                    &mixed_as(Mix::Over, sprites.actors.iter().chain(&sprites.soft_actors)),
                );
                let actors = models.actors.iter().chain(&models.soft_actors);
                self.draw_models(
                    &mut pass,
                    step,
                    &actors.map(|draw| Draw { mix: Mix::Over, ..draw.clone() }).collect::<Vec<_>>(),
                );
                pass.end(&mut self.context.stats);
            }
        }

        let depth = Some(if is_drawn_with_marks { Depth::Inherited } else { Depth::Own });
        let mut pass = self.begin("sprites", Extras { depth, marks_layer: None, is_last: true });
        pass.scissor(pixels);
        // The opaque texels of what stands in the level write depth, and cover those actors again. A 3D camera has
        // painted none of them yet.
        self.draw(&mut pass, if orbits { Step::Surfaces } else { Step::Cover }, Level, &level.cover);
        if !is_drawn_with_marks {
            self.draw(&mut pass, Step::Surfaces, Sprites, &sprites.actors);
            self.draw_models(&mut pass, Step::Surfaces, &models.actors);
        }
        self.draw(&mut pass, Step::Surfaces, Sprites, &sprites.solids);
        self.draw(&mut pass, Step::Surfaces, Strokes, &canvas.in_order);
        self.draw_models(&mut pass, Step::Surfaces, &models.solids);
        if let Some(water) = water {
            self.draw(&mut pass, Step::Surfaces, Water, &run_of(water));
        }
        if cut_pixels.is_some() {
            pass.scissor(cut_pixels);
            self.draw_models(&mut pass, Step::Caps, &models.caps);
            self.draw_models(&mut pass, Step::Creases, &models.creases);
            pass.scissor(pixels);
        }
        if orbits {
            self.draw(&mut pass, Step::Surfaces, Level, &level.veil);
        }
        self.call(&mut pass, Step::Surfaces, &back_to_front(sprites, canvas, &models.blended));
        // Its soft texels are blended once more, over just the pixels where a sprite was drawn behind them.
        if veil {
            self.draw(&mut pass, Step::Presence, Sprites, &mixed_as(Mix::Over, &sprites.blended));
            self.draw(
                &mut pass,
                Step::Presence,
                Strokes,
                &mixed_as(Mix::Over, canvas.sorted.iter().map(|(_, run)| run)),
            );
            self.draw(&mut pass, Step::Veil, Level, &level.veil);
        }
        pass.end(&mut self.context.stats);
    }

    /// Where nothing is drawn must look like what is unexplored.
    fn drift(&mut self) {
        let (Picture { format, samples, .. }, layouts) = (self.picture.clone(), &self.pipelines.layouts);
        let layouts = [layouts.view.clone(), layouts.atlas.clone()];
        // The shader ignores `MULTISAMPLED`, which is there to tell the pipelines apart.
        let defs = &["FOG_DRIFTS", "MULTISAMPLED"][..1 + usize::from(samples > 1)];
        let mut pass = self.begin("drift", Extras::default());
        pass.pipeline(self.pipelines.fixed(self.context, shaders::FOG_BACKDROP, defs, format, |module, context| {
            let targets = &[Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..format.into()
            })];
            Description { label: "drift", module, groups: &layouts.each_ref(), targets, depth_stencil: None, samples }
                .build(context)
        }));
        pass.group(0, &self.groups.view);
        pass.group(1, &self.groups.atlas);
        pass.draw("fog", 3);
        pass.end(&mut self.context.stats);
    }

    /// What is drawn on the screen goes over the finished picture.
    pub fn screen(mut self, picture: Picture, runs: &[Run]) {
        if !runs.is_empty() || self.background.is_some() {
            self.picture = picture;
            let mut pass = self.begin("screen canvas", Extras::default());
            self.draw(&mut pass, Step::Paint, Screen, runs);
            pass.end(&mut self.context.stats);
        }
    }

    fn begin(&mut self, label: &str, extras: Extras) -> Pass {
        let (size, Picture { view: picture, format, samples }) = (self.size, self.picture.clone());
        let store = |keeps: bool| if keeps { StoreOp::Store } else { StoreOp::Discard };
        let multisampled = (samples > 1)
            .then(|| self.attachments.multisampled.view(self.context, "multisampled", size, format, samples));
        let resolves = multisampled.is_some() && extras.is_last;
        let color = wgpu::RenderPassColorAttachment {
            view: multisampled.as_ref().unwrap_or(&picture),
            depth_slice: None,
            resolve_target: resolves.then_some(&picture),
            ops: Operations {
                load: self.background.take().map_or(LoadOp::Load, LoadOp::Clear),
                store: store(!resolves),
            },
        };
        let marks = extras.marks_layer.map(|layer| self.attachments.marks.layer(self.context, layer, size, samples));
        let marks = marks.as_ref().map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Operations::default(),
        });
        let depth = extras.depth.map(|depth| {
            (depth, self.attachments.depth.view(self.context, "depth", size, self.features.depth_format(), samples))
        });
        let depth_stencil_attachment = depth.as_ref().map(|(depth, view)| {
            let (is_inherited, store) = (*depth == Depth::Inherited, store(*depth == Depth::HandedOn));
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(Operations {
                    load: if is_inherited { LoadOp::Load } else { LoadOp::Clear(0.0) },
                    store,
                }),
                stencil_ops: self
                    .features
                    .veil
                    .then_some(Operations { load: if is_inherited { LoadOp::Load } else { LoadOp::Clear(0) }, store }),
            }
        });
        let colors = [Some(color), marks];
        let color_attachments = &colors[..1 + usize::from(extras.marks_layer.is_some())];
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            depth_stencil_attachment,
            ..Default::default()
        };
        let mut pass = Pass::begin(self.encoder, size, &descriptor);
        if self.features.veil && depth.is_some() {
            pass.raw().set_stencil_reference(1);
        }
        pass
    }

    fn draw(&mut self, pass: &mut Pass, step: Step, geometry: Geometry, runs: &[Run]) {
        self.call(pass, step, &runs.iter().map(|run| Call::Run(geometry, run.clone())).collect::<Vec<_>>());
    }

    fn draw_models(&mut self, pass: &mut Pass, step: Step, draws: &[Draw]) {
        self.call(pass, step, &draws.iter().cloned().map(Call::Models).collect::<Vec<_>>());
    }

    fn call(&mut self, pass: &mut Pass, step: Step, calls: &[Call]) {
        let (features, Picture { format, samples, .. }) = (self.features, self.picture.clone());
        for (index, call) in calls.iter().enumerate() {
            let (geometry, run) = call.run();
            let buffers = match geometry {
                Level => 0,
                Sprites => 1,
                Strokes => 2,
                Screen => 3,
                Water => 6,
                Models(make) => 5 - usize::from(make.is_voxels),
            };
            let Some((group, indices)) = &self.groups.geometries[buffers] else { continue };
            if let (5, Some(vertices)) = (buffers, &self.groups.mesh_vertices) {
                pass.vertices(vertices);
            }
            pass.indices(indices);
            let key = Key { step, geometry, program: run.program, mix: run.mix, features, format, samples };
            pass.pipeline(self.pipelines.get(self.context, key));
            pass.group(0, &self.groups.view);
            pass.group(1, &self.groups.atlas);
            pass.group(2, group);
            if key.reads_marks() {
                let (layout, last) = (
                    self.pipelines.layouts.marks(samples),
                    usize::from(features.actors_cover && step != Step::NextMarks),
                );
                pass.group(3, &self.attachments.marks.group(self.context, layout, last, self.size, samples));
            }
            let (base_vertex, instances) = match call {
                Call::Run(..) => (0, 0..1),
                Call::Models(draw) => (draw.base_vertex, draw.instances.clone()),
            };
            pass.draw_indexed(
                step.name(geometry),
                run.indices,
                base_vertex,
                instances,
                call.ended_by(calls.get(index + 1)),
            );
        }
    }
}
