//! The passes that make the picture, from top to bottom.

use super::{Contents, Depth, Ending, Extras, Frame, Picture, mixed_as, run_of};
use crate::{
    Target,
    art::{Mix, Run},
    call::{Call, back_to_front},
    canvas::CanvasRuns,
    fog::FogLook,
    gpu::Pass,
    model::{Draw, ModelDraws},
    particles::{ParticleCache, ParticleDraw},
    pipelines::{
        Description, Features,
        Geometry::{Level, Screen, Sprites, Strokes, Water},
        Recorder, Step,
    },
    present, shaders,
    silhouette::Layer,
};

impl Frame<'_> {
    pub fn world(&mut self, contents: Contents<'_>, particle_cache: Option<&mut ParticleCache>) {
        let Contents {
            level,
            on_texels,
            sprites,
            canvas,
            models: ModelDraws { picture: models, .. },
            particles,
            water,
            pixels,
            marked_pixels,
            cut_pixels,
        } = contents;
        if let Some(water) = water {
            self.for_water(water, contents);
        }
        if self.features.fog == Some(FogLook::Drifting) {
            self.drift();
        }
        // The level is painted in its editor's order, with no depth, so that it looks exactly as it does there.
        let has_backing = cut_pixels.is_some() && !(level.cover.is_empty() && models.backings.is_empty());
        if !level.paint.is_empty() || has_backing || pixels.is_none() {
            let end = on_texels.map_or(0, |it| it.paint);
            let painted =
                on_texels.filter(|_| end > 0).map(|it| self.paint_texels(&Run::within(&level.paint, 0..end), it));
            let mut pass = self.begin(
                "level",
                Extras { ending: if pixels.is_none() { Ending::Last } else { Ending::Open }, ..Extras::default() },
            );
            if has_backing {
                pass.scissor(cut_pixels);
                self.draw(&mut pass, Step::Backing, Level, &level.cover);
                self.draw_models(&mut pass, Step::Backing, &models.backings);
                pass.scissor(None);
            }
            if on_texels.is_some() {
                self.enlarge(&mut pass, painted);
            }
            self.draw(&mut pass, Step::Paint, Level, &Run::within(&level.paint, end..u32::MAX));
            pass.end(&mut self.context.stats);
        }
        if pixels.is_none() {
            return;
        }

        // Actors with a silhouette come before all that can cover them, and leave their marks for it to read.
        let Features { marks, actors_cover, veil, orbits, .. } = self.features;
        let is_drawn_with_marks = marks && !actors_cover;
        if is_drawn_with_marks {
            let mut pass = self.begin(
                "actors",
                Extras {
                    depth: Some(Depth { inherits: false, hands_on: true }),
                    marks: Some((Layer::nearest(self.features), marked_pixels)),
                    ending: Ending::Open,
                },
            );
            self.draw(&mut pass, Step::Actors, Sprites, &sprites.actors);
            self.draw_models(&mut pass, Step::Actors, &models.actors);
            if !self.features.numbered_marks {
                self.draw(&mut pass, Step::SoftMarks, Sprites, &sprites.soft_actors);
                self.draw_models(&mut pass, Step::SoftMarks, &models.soft_actors);
            }
            pass.end(&mut self.context.stats);
        } else if marks {
            // Actors that cover each other must read the marks too, and not just their own.
            for (layer, step) in [(Layer::Nearest, Step::NearestMarks), (Layer::Next, Step::NextMarks)] {
                let mut pass = self.begin(
                    "marks",
                    Extras { depth: Some(Depth::default()), marks: Some((layer, marked_pixels)), ending: Ending::Open },
                );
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

        let blended_particles =
            || particles.in_world.iter().map(|(key, draw)| (*key, Call::Particles(draw.clone(), self.filter)));
        let (mut blended, particle_calls) = (
            back_to_front(sprites, canvas, &models.blended, blended_particles()),
            blended_particles().map(|it| it.1).collect::<Vec<_>>(),
        );
        let readers = blended
            .split_off(blended.iter().position(|call| self.reads_picture(&call.run().1)).unwrap_or(blended.len()));
        let ending = |inherits, is_last: bool| Extras {
            depth: Some(Depth { inherits, hands_on: !is_last || particles.has_sparks }),
            marks: None,
            ending: if is_last { Ending::Last } else { Ending::Shown },
        };
        let mut pass = self.begin("sprites", ending(is_drawn_with_marks, readers.is_empty()));
        pass.scissor(pixels);
        // The opaque texels of what stands in the level write depth, and cover those actors again. A 3D camera has
        // painted none of them yet.
        self.draw(&mut pass, if orbits { Step::Surfaces } else { Step::Cover }, Level, &level.cover);
        self.hide_behind(&mut pass, &blended);
        if !is_drawn_with_marks {
            self.draw(&mut pass, Step::Surfaces, Sprites, &sprites.actors);
            self.draw_models(&mut pass, Step::Surfaces, &models.actors);
        }
        self.draw(&mut pass, Step::Surfaces, Sprites, &sprites.solids);
        self.draw(&mut pass, Step::Surfaces, Strokes, &canvas.in_order);
        self.draw_models(&mut pass, Step::Surfaces, &models.solids);
        if let Some(water) = water {
            self.draw(&mut pass, Step::Surfaces, Water, &run_of(water, self.filter));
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
        self.call(&mut pass, Step::Surfaces, &blended);
        if !readers.is_empty() {
            pass.end(&mut self.context.stats);
            self.keep_picture();
            pass = self.begin("readers", ending(true, true));
            pass.scissor(pixels);
            self.call(&mut pass, Step::Surfaces, &readers);
        }
        if veil || particles.has_sparks {
            self.draw(&mut pass, Step::Presence, Sprites, &mixed_as(Mix::Over, &sprites.blended));
            self.draw(
                &mut pass,
                Step::Presence,
                Strokes,
                &mixed_as(Mix::Over, canvas.sorted.iter().map(|(_, run)| run)),
            );
        }
        // The level's soft texels are blended once more, over just the pixels where something was drawn behind them.
        if veil {
            self.call(&mut pass, Step::Presence, &particle_calls);
            self.draw(&mut pass, Step::Veil, Level, &level.veil);
        }
        pass.end(&mut self.context.stats);
        if let Some(cache) = particle_cache.filter(|_| particles.has_sparks) {
            let Self { context, pipelines, encoder, attachments, groups, picture, features, .. } = self;
            let depths = attachments.depth.depth_alone(context);
            let (recorder, groups) = (&mut Recorder { context, pipelines, encoder }, [&groups.view, &groups.atlas]);
            depths.into_iter().for_each(|depths| {
                cache.draw_sparks(recorder, (groups, *features), (&picture.view, picture.format), &depths)
            });
        }
    }

    /// Soft art is drawn from back to front, so all of it would be shaded. With shadows that costs more than a second draw.
    fn hide_behind(&mut self, pass: &mut Pass, blended: &[Call]) {
        if self.features.light.shadows || self.features.light.sun_shadows {
            let runs = blended.iter().filter_map(|call| match call {
                Call::Run(Sprites, run) if run.mix == Mix::Over && run.program.shader.is_none() => Some(run),
                _ => None,
            });
            self.draw(pass, Step::Hiding, Sprites, &mixed_as(Mix::Core, runs));
        }
    }

    fn reads_picture(&self, run: &Run) -> bool {
        self.pipelines.techniques.reads_picture(run.program.shader)
    }

    /// Copies the picture as it is now, for `picture_behind`.
    fn keep_picture(&mut self) {
        let Self { context, pipelines, encoder, attachments, picture, size, .. } = self;
        let behind = attachments.behind(context, *size);
        let target = Target::new(&behind, present::PICTURE_FORMAT);
        present::present(
            &mut Recorder { context, pipelines, encoder },
            (&picture.view, false),
            &mut attachments.behind.1,
            &target,
        );
    }

    /// Where nothing is drawn must look like what is unexplored.
    fn drift(&mut self) {
        let (Picture { format, samples, .. }, layouts) = (self.picture.clone(), &self.pipelines.layouts);
        let layouts = [layouts.view.clone(), layouts.atlas.clone()];
        // The shader ignores `MULTISAMPLED`, which is there to tell the pipelines apart.
        let defs = &["FOG_DRIFTS", "MULTISAMPLED"][..1 + usize::from(samples > 1)];
        let mut pass = self.begin("drift", Extras::default());
        pass.pipeline(self.pipelines.fixed(self.context, shaders::FOG_BACKDROP, defs, format, |module, device| {
            let targets = &[Some(wgpu::ColorTargetState {
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..format.into()
            })];
            Description { label: "drift", module, groups: &layouts.each_ref(), targets, depth_stencil: None, samples }
                .build(device)
        }));
        pass.group(0, &self.groups.view);
        pass.group(1, &self.groups.atlas);
        pass.draw("fog", 3);
        pass.end(&mut self.context.stats);
    }

    /// What is drawn on the screen goes over the finished picture.
    pub fn screen(mut self, picture: Picture, canvas: &CanvasRuns, particles: &[ParticleDraw]) {
        self.picture = picture;
        let runs = &canvas.in_order;
        let first_reader =
            runs.iter().position(|run| self.reads_picture(run)).into_iter().chain(canvas.first_glass).min();
        let (plain, readers) = runs.split_at(first_reader.unwrap_or(runs.len()));
        let particles: Vec<_> = particles.iter().map(|draw| Call::Particles(draw.clone(), self.filter)).collect();
        let mut pass =
            self.draw_on_screen(plain, self.background.is_some() || readers.is_empty() && !particles.is_empty());
        if !readers.is_empty() {
            pass.into_iter().for_each(|pass| pass.end(&mut self.context.stats));
            self.keep_picture();
            if let Some(mut blur) = self.attachments.blur.take() {
                let behind = self.attachments.behind(self.context, self.size);
                blur.draw(&mut self.recorder(), &behind);
                (self.attachments.blur, self.features.glass) = (Some(blur), true);
            }
            pass = self.draw_on_screen(readers, true);
        }
        if let Some(mut pass) = pass {
            self.call(&mut pass, Step::Paint, &particles);
            pass.end(&mut self.context.stats);
        }
    }

    fn draw_on_screen(&mut self, runs: &[Run], needs_pass: bool) -> Option<Pass> {
        let mut pass = (needs_pass || !runs.is_empty()).then(|| self.begin("screen canvas", Extras::default()))?;
        self.draw(&mut pass, Step::Paint, Screen, runs);
        Some(pass)
    }
}
