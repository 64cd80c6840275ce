//! The scene's materials, as a table that shaders index, so that materials with one technique share a draw.

use bytemuck::{Pod, Zeroable};
use overlight_scene::{Color, Filter, Material, MaterialId, Revision, Scene, Technique};
use slotmap::SecondaryMap;

use crate::{
    RenderError,
    atlas::Atlas,
    gpu::{Context, GpuArray},
    outdating::Outdating,
};

/// `Material` in `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct MaterialRecord {
    pub params: [[f32; 4]; 4],
    pub images: [u32; 4],
    pub margin: f32,
    pub padding: [u32; 3],
}

/// What a material decides on the CPU.
#[derive(Clone, Copy, PartialEq)]
pub struct Finish {
    pub index: u32,
    pub technique: Technique,
    pub filter: Filter,
    pub color: Color,
    pub margin: f32,
    pub specular: Option<u8>,
    pub shininess: u8,
}

impl Finish {
    pub const INDEX_BITS: u32 = 0xffff;

    /// Two bytes of index, one of specular strength and one of shininess.
    pub fn index_and_gloss(&self, has_highlights: bool) -> u32 {
        self.index
            | u32::from(self.specular.unwrap_or(if has_highlights { 255 } else { 0 })) << 16
            | u32::from(self.shininess) << 24
    }

    fn plain(filter: Filter) -> Self {
        Self {
            index: 0,
            technique: Technique::AUTO,
            filter,
            color: Color::WHITE,
            margin: 0.0,
            specular: None,
            shininess: Material::default().shininess,
        }
    }
}

const MOST_MATERIALS: usize = Finish::INDEX_BITS as usize;

pub struct Materials {
    plain: Finish,
    finishes: SecondaryMap<MaterialId, Finish>,
    pub records: GpuArray<MaterialRecord>,
    seen: Option<(Revision, Filter)>,
    seen_atlas: Option<u64>,
    /// Of the finishes that were handed out.
    pub changes: Outdating,
    pub needs_mips: bool,
    pub has_gloss: bool,
    pub largest_margin: f32,
}

impl Materials {
    pub fn new(context: &mut Context) -> Self {
        Self {
            plain: Finish::plain(Filter::Nearest),
            finishes: SecondaryMap::new(),
            records: GpuArray::storage(context, "materials"),
            seen: None,
            seen_atlas: None,
            changes: Outdating::default(),
            needs_mips: false,
            has_gloss: false,
            largest_margin: 0.0,
        }
    }

    /// A stale material gives the plain look.
    #[inline]
    pub fn finish(&self, id: Option<MaterialId>) -> &Finish {
        id.and_then(|id| self.finishes.get(id)).unwrap_or(&self.plain)
    }

    pub fn sync(&mut self, context: &mut Context, scene: &Scene) {
        let state = (scene.materials_revision(), scene.filter);
        if self.seen.replace(state) == Some(state) {
            return;
        }
        if scene.materials().nth(MOST_MATERIALS).is_some() {
            context.report(RenderError::TooMany { what: "materials", limit: MOST_MATERIALS });
        }
        let finishes = (1..).zip(scene.materials().take(MOST_MATERIALS)).map(|(index, (id, material))| {
            let (filter, margin) = (
                material.filter.unwrap_or(scene.filter),
                if material.margin > 0.0 { material.margin.min(4096.0) } else { 0.0 },
            );
            let (specular, shininess) =
                (material.specular.map(|strength| (strength * 255.0).round() as u8), material.shininess.max(1));
            (
                id,
                Finish {
                    index,
                    technique: material.technique,
                    filter,
                    color: material.color,
                    margin,
                    specular,
                    shininess,
                },
            )
        });
        let (plain, finishes) = (Finish::plain(scene.filter), finishes.collect::<SecondaryMap<_, _>>());
        let changed = self.finishes.iter().filter(|&(id, old)| finishes.get(id) != Some(old)).map(|(_, old)| old);
        changed.chain((plain != self.plain).then_some(&plain)).for_each(|old| self.changes.outdate(old.index));
        self.needs_mips = finishes.values().chain([&plain]).any(|finish| finish.filter != Filter::Nearest);
        self.has_gloss = finishes.values().any(|finish| finish.specular > Some(0));
        self.largest_margin = finishes.values().map(|finish| finish.margin).fold(0.0, f32::max);
        (self.plain, self.finishes, self.seen_atlas) = (plain, finishes, None);
    }

    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        atlas: &mut Atlas,
    ) {
        if self.seen_atlas.replace(atlas.changes.generation) != Some(atlas.changes.generation) {
            self.records.resize(self.finishes.len() + 1);
            for (id, finish) in &self.finishes {
                let material = &scene[id];
                let images = material.images.map(|image| atlas.index_of(context, scene, image));
                let record = MaterialRecord {
                    params: material.params.map(Into::into),
                    images,
                    margin: finish.margin,
                    padding: [0; 3],
                };
                self.records.set(finish.index as usize, record);
            }
        }
        self.records.upload(context, encoder);
    }
}
