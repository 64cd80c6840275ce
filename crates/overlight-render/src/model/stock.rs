//! The meshes and voxels in use, on the GPU. All views share them.

use std::ops::Range;

use overlight_scene::{Blend, Coat, Color, Filter, Mesh, MeshId, MeshVertex, Opacity, Revision, Scene, Solid, Voxel};
use rustc_hash::FxHashMap;

use super::{pages::Pages, records::CoatRecord};
use crate::{
    RenderError,
    art::Encoder,
    gpu::{Context, GpuArray},
    outdating::Outdating,
};

/// Where one part of a mesh is in the buffers.
pub struct PartPlace {
    pub base_vertex: i32,
    pub indices: Range<u32>,
    /// Added when it is first cut.
    creases: Option<Range<u32>>,
}

/// What of a coat decides how it is drawn. Voxels have two: that of the opaque ones, and that of glass.
#[derive(Clone, Copy)]
pub struct Way {
    /// Never `Auto`.
    pub blend: Blend,
    /// Its image's, if it has one.
    pub filter: Option<Filter>,
    pub is_double_sided: bool,
}

pub struct Coats {
    revision: Revision,
    pub records: Range<u32>,
    pub ways: Vec<Way>,
}

/// What any coat has had, which shaders must then be ready for.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub glow: bool,
    pub gloss: bool,
}

pub struct Stock {
    pub vertices: GpuArray<MeshVertex>,
    pub indices: GpuArray<u32>,
    pub coat_records: GpuArray<CoatRecord>,
    pub pages: Pages,
    pub needs: Needs,
    /// Of the coats that were handed out, by their first records.
    pub changes: Outdating,
    meshes: FxHashMap<MeshId, (Revision, usize, Vec<PartPlace>)>,
    coats: FxHashMap<Solid, Coats>,
    /// The first records of the free runs, by their length.
    free_coats: FxHashMap<usize, Vec<u32>>,
    /// The atlas's generation, and the scene's filter.
    seen: (u64, Filter),
}

fn coats_revision(scene: &Scene, solid: Solid) -> Revision {
    match solid {
        Solid::Mesh(mesh) => scene[mesh].revision(),
        Solid::Voxels(voxels) => scene[voxels].kinds().1,
    }
}

impl Stock {
    pub fn new(context: &mut Context) -> Self {
        Self {
            vertices: GpuArray::new(context, "mesh vertices", wgpu::BufferUsages::VERTEX),
            indices: GpuArray::new(context, "mesh indices", wgpu::BufferUsages::INDEX),
            coat_records: GpuArray::storage(context, "coats"),
            pages: Pages::new(context),
            needs: Needs::default(),
            changes: Outdating::default(),
            meshes: FxHashMap::default(),
            coats: FxHashMap::default(),
            free_coats: FxHashMap::default(),
            seen: (0, Filter::Nearest),
        }
    }

    pub fn needs_mips(scene: &Scene) -> bool {
        let mut coats = scene.meshes().flat_map(|(_, mesh)| mesh.parts()).map(|part| &part.coat);
        coats.any(|coat| coat.image.is_some() && coat.filter != Filter::Nearest)
    }

    pub fn sync(&mut self, scene: &Scene, pictures: &Outdating) {
        self.pages.sync(scene);
        let (since, filter) = std::mem::replace(&mut self.seen, (pictures.generation, scene.filter));
        let is_outdated = |&solid: &Solid, coats: &mut Coats| {
            let shows_outdated = |index: u32| pictures.is_outdated(self.coat_records[index as usize].picture, since);
            coats.revision != coats_revision(scene, solid)
                || filter != scene.filter
                || since != pictures.generation && coats.records.clone().any(shows_outdated)
        };
        let mut outdated: Vec<_> = self.coats.extract_if(is_outdated).collect();
        if outdated.is_empty() {
            return;
        }
        outdated.extend(self.coats.extract_if(|&solid, _| match solid {
            Solid::Mesh(mesh) => scene.mesh(mesh).is_none(),
            Solid::Voxels(voxels) => scene.voxels(voxels).is_none(),
        }));
        for (_, Coats { records, .. }) in outdated {
            self.changes.outdate(records.start);
            self.free_coats.entry(records.len()).or_default().push(records.start);
        }
        self.meshes.retain(|&id, (revision, ..)| scene[id].revision() == *revision);
        if self.meshes.values().map(|(_, vertices, _)| vertices).sum::<usize>() < self.vertices.len() / 2 {
            self.meshes.clear();
            self.vertices.resize(0);
            self.indices.resize(0);
        }
    }

    pub fn coats(&mut self, encoder: &mut Encoder<'_>, solid: Solid) -> &Coats {
        let scene = encoder.scene;
        self.coats.entry(solid).or_insert_with(|| {
            let mut new = Vec::new();
            let mut add = |coat: &Coat, is_faded: bool| {
                new.push(CoatRecord::of(coat, encoder.atlas.index_of(encoder.context, scene, coat.image)));
                self.needs.glow |= coat.glow.to_linear().max_element() > 0.0;
                self.needs.gloss |= coat.specular > 0.0;
                let opacity = coat.image.map(|image| scene.image_or_checkerboard(image)).map(|image| {
                    let is_whole = image.outline().bounds().size() == image.size().as_vec2();
                    image.outline().opacity.max(if is_whole { Opacity::Solid } else { Opacity::Masked })
                });
                let blend = match (coat.blend, opacity) {
                    (Blend::Auto, _) if is_faded || coat.color.a < 255 => Blend::Alpha,
                    (Blend::Auto, Some(Opacity::Translucent)) => Blend::Alpha,
                    (Blend::Auto, Some(Opacity::Masked)) => Blend::Masked,
                    (Blend::Auto, _) => Blend::Solid,
                    (blend, _) => blend,
                };
                Way { blend, filter: coat.image.map(|_| coat.filter), is_double_sided: coat.double_sided }
            };
            let ways = match solid {
                // Even one with no parts needs a record, to be outdated by.
                Solid::Mesh(mesh) if scene[mesh].parts().is_empty() => vec![add(&Coat::default(), false)],
                Solid::Mesh(mesh) => {
                    let parts = scene[mesh].parts().iter();
                    parts.map(|part| add(&part.coat, part.vertices.iter().any(|vertex| vertex.color.a < 255))).collect()
                }
                Solid::Voxels(voxels) => {
                    // Air's come first, and stand in for those of numbers with no kind.
                    let (voxels, mut filter) = (&scene[voxels], None);
                    for kind in (0..=voxels.kinds().0.len()).map(|number| voxels.kind(Voxel(number as u8))) {
                        for (color, image) in kind.colors.into_iter().zip(kind.images) {
                            let (glow, specular) = (Color::BLACK.mix(color, kind.glow.clamp(0.0, 1.0)), kind.specular);
                            let coat = Coat { color, image, filter: scene.filter, glow, specular, ..Coat::default() };
                            filter = add(&coat, false).filter.or(filter);
                        }
                    }
                    [Blend::Solid, Blend::Alpha].map(|blend| Way { blend, filter, is_double_sided: true }).into()
                }
            };
            let free = self.free_coats.get_mut(&new.len()).and_then(Vec::pop);
            let records = free.map_or_else(|| self.coat_records.extend(&new), |first| first..first + new.len() as u32);
            records.clone().zip(new).for_each(|(index, record)| self.coat_records.set(index as usize, record));
            Coats { revision: coats_revision(scene, solid), records, ways }
        })
    }

    /// A mesh that does not fit has no parts.
    pub fn parts(&mut self, context: &mut Context, id: MeshId, mesh: &Mesh) -> &mut [PartPlace] {
        let (.., parts) = self.meshes.entry(id).or_insert_with(|| {
            let count = |of: fn(&overlight_scene::mesh::MeshPart) -> usize| mesh.parts().iter().map(of).sum::<usize>();
            let (vertices, indices) = (count(|part| part.vertices.len()), count(|part| part.indices.len()));
            let limit = context.limits.max_buffer_size as usize / size_of::<MeshVertex>();
            if self.vertices.len() + vertices > limit || self.indices.len() + indices > 7 * limit {
                context.report(RenderError::TooMany { what: "vertices of meshes", limit });
                return (mesh.revision(), 0, Vec::new());
            }
            let parts = mesh.parts().iter().map(|part| PartPlace {
                base_vertex: self.vertices.extend(&part.vertices).start as i32,
                indices: self.indices.extend(&part.indices),
                creases: None,
            });
            (mesh.revision(), vertices, parts.collect())
        });
        parts
    }

    pub fn creases(&mut self, id: MeshId, mesh: &Mesh, part: usize) -> Range<u32> {
        let Some(place) = self.meshes.get_mut(&id).and_then(|(.., parts)| parts.get_mut(part)) else { return 0..0 };
        place.creases.get_or_insert_with(|| self.indices.extend(&mesh.edges()[part].creases)).clone()
    }

    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) {
        self.vertices.upload(context, encoder);
        self.indices.upload(context, encoder);
        self.coat_records.upload(context, encoder);
        self.pages.patches.upload(context, encoder);
    }
}
