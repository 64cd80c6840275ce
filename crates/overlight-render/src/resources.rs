//! What all of a renderer's views share.

use overlight_scene::{Filter, Scene};

use crate::{
    art::QuadIndices,
    atlas::Atlas,
    canvas::Glyphs,
    gpu::{Binding, Bindings, Context},
    material::Materials,
    model::Stock,
    pick::Picker,
    pipelines::Pipelines,
    rehearsal::{Expected, Take},
};

pub struct Resources {
    pub context: Context,
    pub pipelines: Pipelines,
    pub atlas: Atlas,
    pub materials: Materials,
    pub glyphs: Glyphs,
    pub picker: Picker,
    /// Made with the first model.
    pub stock: Option<Stock>,
    atlas_bindings: Bindings,
    pub quad_indices: QuadIndices,
    pub take: Take,
    pub expected: Expected,
}

impl Resources {
    pub fn new(mut context: Context) -> Self {
        Self {
            pipelines: Pipelines::new(&context.device),
            atlas: Atlas::new(&mut context),
            materials: Materials::new(&mut context),
            glyphs: Glyphs::default(),
            picker: Picker::default(),
            stock: None,
            atlas_bindings: Bindings::default(),
            quad_indices: QuadIndices::new(&mut context),
            take: Take::Real,
            expected: Expected::default(),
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
        self.stock.iter_mut().for_each(|stock| stock.sync(scene, &self.atlas.changes));
        self.glyphs.start_draw(&mut self.atlas);
    }

    /// Whether a surface may read the picture, which must then be a texture of the renderer's own.
    pub fn reads_picture(&self) -> bool {
        self.pipelines.techniques.has_readers()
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
