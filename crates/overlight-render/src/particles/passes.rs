//! Records the kernels that move, sort and tally particles, and lists their draws.

use std::ops::Range;

use glam::UVec2;

use super::{BlockList, Form, ParticleCache, pool::BLOCK, routes::Route, sheets, sort, trails};
use crate::{
    art::Mix,
    gpu::{self, Binding, Bindings, Context, GpuArray, Pass, Slot},
    pipelines::{Features, Kernel, Recorder},
    shaders,
    sprites::LAST_STANDING_KEY,
};

pub struct Layouts {
    compute: wgpu::BindGroupLayout,
    pub draw: wgpu::BindGroupLayout,
    pub sheet: wgpu::BindGroupLayout,
    pub sort: wgpu::BindGroupLayout,
    pub trail: wgpu::BindGroupLayout,
    /// Without and with multisampling.
    depths: [wgpu::BindGroupLayout; 2],
    sparks: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        use wgpu::{ShaderStages as Stages, TextureSampleType::Depth};
        let (read, written, texture) = (Slot::Storage, Slot::WritableStorage, Slot::Texture(Slot::COLOR));
        let compute = [read, read, read, written, read, written, Slot::Uniform, texture, texture];
        Self {
            compute: gpu::layout(device, "particles", &compute.map(|slot| (Stages::COMPUTE, slot))),
            draw: gpu::layout(device, "particles", &[(Stages::VERTEX, read); 5]),
            sheet: sheets::layout(device),
            sort: sort::layout(device),
            trail: trails::layout(device),
            depths: [Slot::Texture(Depth), Slot::MultisampledTexture(Depth)]
                .map(|slot| gpu::layout(device, "depths", &[(Stages::COMPUTE, slot)])),
            sparks: gpu::layout(device, "sparks", &[(Stages::FRAGMENT, read)]),
        }
    }
}

/// How much one draw takes.
#[derive(Clone)]
pub enum Quantity {
    Indices(Range<u32>),
    /// The sort has written it at this offset.
    Counted(wgpu::Buffer, u64),
}

#[derive(Clone)]
pub struct ParticleDraw {
    pub form: Form,
    pub mix: Mix,
    pub group: wgpu::BindGroup,
    pub quantity: Quantity,
}

#[derive(Default)]
pub struct ParticleDraws {
    /// Each with its key among the blended things.
    pub in_world: Vec<(u32, ParticleDraw)>,
    pub on_screen: Vec<ParticleDraw>,
    pub has_sparks: bool,
    pub most_quads: usize,
}

impl ParticleDraws {
    pub fn is_in_world(&self) -> bool {
        self.has_sparks || !self.in_world.is_empty()
    }

    fn add(&mut self, key: u32, quads: u32, draw: ParticleDraw) {
        self.most_quads = self.most_quads.max(quads as usize);
        if draw.form.is_on_screen { self.on_screen.push(draw) } else { self.in_world.push((key, draw)) }
    }
}

/// The buffers of `pool.wgsl` but for the blocks, and then what all kernels have.
struct Shared {
    pool: [Binding; 3],
    points: Binding,
    settings: Binding,
    walls: Binding,
}

impl BlockList {
    fn group(
        &mut self,
        context: &mut Context,
        (index, layout): (usize, &wgpu::BindGroupLayout),
        shared: &Shared,
        more: &[Binding],
    ) -> wgpu::BindGroup {
        let [streams, styles, slots] = shared.pool.clone();
        self.bindings[index].group(
            context,
            "particles",
            layout,
            &[&[streams, styles, self.blocks.buffer().into(), slots], more].concat(),
        )
    }

    /// One thread for each slot. `groups` are 0 and 1, and `output` and `trail` are the kernel's own.
    fn dispatch(
        &mut self,
        recorder: &mut Recorder<'_>,
        shared: &Shared,
        kernel: Kernel,
        (groups, depths): ([&wgpu::BindGroup; 2], Option<(&wgpu::BindGroup, usize)>),
        (output, trail): (&wgpu::Buffer, &wgpu::TextureView),
    ) {
        let Recorder { context, pipelines, encoder } = recorder;
        let (all, own) = (&pipelines.layouts, &pipelines.layouts.particles);
        let layouts = [&all.view, &all.atlas, &own.compute, &own.depths[depths.map_or(0, |it| it.1)]].map(Clone::clone);
        let more = [shared.points.clone(), output.into(), shared.settings.clone(), shared.walls.clone(), trail.into()];
        let group = self.group(context, (0, &layouts[2]), shared, &more);
        let groups: Vec<_> = groups.into_iter().chain([&group]).chain(depths.map(|it| it.0)).collect();
        let mut pass = context.compute_pass(encoder, "particles");
        pass.set_pipeline(pipelines.compute(context, kernel, &layouts.each_ref()[..groups.len()]));
        (0..).zip(&groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
        pass.dispatch_workgroups(self.blocks.len() as u32, 1, 1);
        context.stats.passes += 1;
        context.stats.state_changes += 1 + groups.len() as u32;
    }
}

impl ParticleCache {
    fn shared(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> Shared {
        let (slots, streams) = (self.streams.pool.buffer(context, encoder), &self.streams);
        Shared {
            pool: [streams.records.buffer(), streams.styles.records.buffer(), &slots].map(Into::into),
            points: streams.points.buffer().into(),
            settings: self.settings.buffer().into(),
            walls: Binding::Texture(
                self.walls.as_ref().map_or_else(|| context.blank_texture(), |walls| walls.1.clone()),
            ),
        }
    }

    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layouts: &Layouts,
    ) -> ParticleDraws {
        self.streams.records.upload(context, encoder);
        self.streams.points.upload(context, encoder);
        self.streams.styles.records.upload(context, encoder);
        self.settings.upload(context, encoder);
        let lists = self.motions.values_mut().chain(self.routes.values_mut().map(|route| &mut route.0));
        lists.for_each(|list| list.blocks.upload(context, encoder));

        let (shared, mut draws) = (self.shared(context, encoder), ParticleDraws::default());
        for (&route, (list, form)) in &mut self.routes {
            let (Route::Quads(_, mix), quads) = (route, list.blocks.len() as u32 * BLOCK) else {
                draws.has_sparks = true;
                continue;
            };
            let sorted = self
                .sorter
                .as_mut()
                .filter(|_| form.is_sorted)
                .map(|(sorter, slabs)| (sorter.buffers(context), &*slabs));
            let order = sorted.as_ref().map_or_else(|| context.blank_buffer(), |([order, _], _)| order.clone());
            let group = list.group(context, (1, &layouts.draw), &shared, &[(&order).into()]);
            let draw = ParticleDraw { form: *form, mix, group, quantity: Quantity::Indices(0..6 * quads) };
            match sorted {
                Some(([_, counted], slabs)) => (0..).zip(slabs).for_each(|(slab, &key)| {
                    draws.add(
                        key,
                        quads,
                        ParticleDraw {
                            quantity: Quantity::Counted(counted.clone(), slab * sort::DRAW_BYTES),
                            ..draw.clone()
                        },
                    );
                }),
                // What writes depth comes before all that blends.
                None => draws.add(if mix.is_blended() { LAST_STANDING_KEY } else { 0 }, quads, draw),
            }
        }

        self.sheet_bindings.resize_with(self.sheets.len(), || {
            (GpuArray::new(context, "sheet", wgpu::BufferUsages::UNIFORM), Bindings::default())
        });
        for (&(key, form, record, ref picture), (buffer, bindings)) in self.sheets.iter().zip(&mut self.sheet_bindings)
        {
            buffer.assign(&[record]);
            buffer.upload(context, encoder);
            let (group, quads) = (
                bindings.group(context, "sheet", &layouts.sheet, &[buffer.buffer().into(), picture.into()]),
                record.grid.element_product(),
            );
            draws.add(
                key,
                quads,
                ParticleDraw { form, mix: Mix::Over, group, quantity: Quantity::Indices(0..6 * quads) },
            );
        }
        draws
    }

    /// Brings the particles, their trails and their order up to the present. `groups` are the frame's 0 and 1.
    pub fn update(&mut self, recorder: &mut Recorder<'_>, groups: [&wgpu::BindGroup; 2]) {
        self.walls.iter_mut().for_each(|walls| walls.0.draw(recorder));
        let (shared, context) = (self.shared(recorder.context, recorder.encoder), &mut *recorder.context);
        let (no_output, no_trail) = (self.tallies[1].storage(context, 16), context.blank_texture());
        for (motion, list) in &mut self.motions {
            let trail = motion.trail.and_then(|key| self.trails.get_mut(&key));
            let own = trail.map(|trail| (trail.tally(recorder.context), trail.pictures(recorder.context)));
            let own = own.as_ref().map_or((&no_output, &no_trail), |(tally, [_, before])| (tally, before));
            let kernel = Kernel {
                defs: motion.defs(),
                script: motion.script.clone(),
                ..Kernel::new(shaders::PARTICLE_UPDATE, "update")
            };
            list.dispatch(recorder, &shared, kernel, (groups, None), own);
        }
        self.trails.values_mut().for_each(|trail| trail.step(recorder));
        if let Some(((sorter, _), (list, _))) =
            self.sorter.as_mut().zip(self.routes.values_mut().find(|route| route.1.is_sorted))
        {
            let ([keys, _], kernel) =
                (sorter.buffers(recorder.context), Kernel::new(shaders::PARTICLE_SURVEY, "give_keys"));
            list.dispatch(
                recorder,
                &shared,
                Kernel { defs: vec!["COMPUTES"], ..kernel },
                (groups, None),
                (&keys, &no_trail),
            );
            sorter.sort(recorder);
        }
    }

    /// Adds the tiny particles to a finished picture, where its depth does not hide them.
    pub fn draw_sparks(
        &mut self,
        recorder: &mut Recorder<'_>,
        (groups, features): ([&wgpu::BindGroup; 2], Features),
        (picture, format): (&wgpu::TextureView, wgpu::TextureFormat),
        depths: &wgpu::TextureView,
    ) {
        let (shared, context) = (self.shared(recorder.context, recorder.encoder), &mut *recorder.context);
        let Some((list, _)) = self.routes.get_mut(&Route::Sparks) else { return };
        let (size, is_multisampled) =
            (UVec2::new(depths.texture().width(), depths.texture().height()), depths.texture().sample_count() > 1);
        let (tally, no_trail) =
            (self.tallies[0].storage(context, 12 * u64::from(size.element_product())), context.blank_texture());
        let layouts = &recorder.pipelines.layouts;
        let depths = self.spark_bindings[0].group(
            context,
            "depths",
            &layouts.particles.depths[usize::from(is_multisampled)],
            &[depths.into()],
        );
        let layouts = [layouts.view.clone(), layouts.particles.sparks.clone()];
        recorder.encoder.clear_buffer(&tally, 0, None);
        let defs = [
            (true, "COMPUTES"),
            (is_multisampled, "MULTISAMPLED"),
            (features.orbits, "ORBITS"),
            (features.fog.is_some(), "FOG"),
        ];
        let defs = defs.into_iter().filter_map(|(is_set, def)| is_set.then_some(def)).collect();
        let kernel = Kernel { defs, ..Kernel::new(shaders::PARTICLE_SURVEY, "draw_sparks") };
        list.dispatch(
            recorder,
            &shared,
            kernel,
            (groups, Some((&depths, is_multisampled.into()))),
            (&tally, &no_trail),
        );

        let (Recorder { context, pipelines, encoder }, adds) =
            (recorder, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
        let mut pass = Pass::onto(context, encoder, "sparks", picture, true);
        pass.pipeline(pipelines.flat(context, (shaders::SPARKS, &[]), &layouts.each_ref(), (format, adds)));
        pass.group(0, groups[0]);
        pass.group(1, &self.spark_bindings[1].group(context, "sparks", &layouts[1], &[(&tally).into()]));
        pass.draw("sparks", 3);
        pass.end(&mut context.stats);
    }
}
