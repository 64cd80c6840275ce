//! The pipelines of surfaces, which take the longest to make: one when a frame needs it, or many at once.

use super::{Description, Geometry, Key, Layouts, Pipelines, counted};
use crate::{
    RenderError,
    gpu::Context,
    model,
    shaders::{self, Compiler, Techniques},
};

fn make(
    (device, layouts, techniques): (&wgpu::Device, &Layouts, &Techniques),
    compiler: &mut Compiler,
    key: Key,
) -> (wgpu::RenderPipeline, Option<RenderError>) {
    let (entry, geometry) = match key.geometry {
        Geometry::Level | Geometry::Sprites => (shaders::ART, &layouts.art),
        Geometry::Strokes | Geometry::Screen => (shaders::CANVAS, &layouts.canvas),
        Geometry::Models(_) => (shaders::MODEL, &layouts.models),
        Geometry::Particles(form) if form.is_sheet => (shaders::SHEET, &layouts.particles.sheet),
        Geometry::Particles(_) => (shaders::PARTICLES, &layouts.particles.draw),
        Geometry::Water => (shaders::WATER, &layouts.water[0]),
    };
    let (module, problem) = compiler.module(device, entry, techniques.last_good(key.program.shader), &key.defs());
    let groups = [&layouts.view, &layouts.atlas, geometry, layouts.marks(key.samples)];
    let description = Description {
        label: key.step.name(key.geometry),
        module: &module,
        groups: &groups[..3 + usize::from(key.reads_marks())],
        targets: &key.targets(),
        depth_stencil: key.depth_stencil(),
        samples: key.samples,
    };
    let is_mesh = matches!(key.geometry, Geometry::Models(make) if !make.is_voxels);
    (description.build_for(device, key.primitive(), &[Some(model::VERTEX_LAYOUT)][..is_mesh.into()]), problem)
}

impl Pipelines {
    /// None for one that is put off.
    pub fn surface(&mut self, context: &mut Context, key: Key) -> Option<&wgpu::RenderPipeline> {
        let key = key.reduced();
        if let Some(wanted) = self.wanted.as_mut().filter(|_| !self.surfaces.contains_key(&key)) {
            wanted.insert(key);
            return None;
        }
        Some(self.surfaces.entry(key).or_insert_with(|| {
            let made = make((&context.device, &self.layouts, &self.techniques), &mut self.compiler, key);
            counted(context, made)
        }))
    }

    /// Whether to put off making any until [`Self::make_wanted`].
    pub fn put_off_surfaces(&mut self, puts_off: bool) {
        self.wanted = puts_off.then(Default::default);
    }

    /// Makes those that were put off, on several threads, and says how many.
    pub fn make_wanted(&mut self, context: &mut Context) -> u32 {
        let keys: Vec<_> = self.wanted.take().into_iter().flatten().collect();
        let (count, shared) = (keys.len() as u32, (&context.device, &self.layouts, &self.techniques));
        let all: Vec<_> = cfg_select! {
            // A browser's device stays on its thread.
            target_arch = "wasm32" => keys.into_iter().map(|key| (key, make(shared, &mut self.compiler, key))).collect(),
            _ => overlight_scene::workers::map(keys, 2, |compiler, key| (key, make(shared, compiler, key))),
        };
        self.surfaces.extend(all.into_iter().map(|(key, made)| (key, counted(context, made))));
        count
    }
}
