//! Meshes and voxels. A mesh's part is one instanced draw, and all voxels' faces are pages of one buffer.

mod draws;
mod pages;
mod records;
mod residents;
mod stock;

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3, Vec4};
use overlight_scene::{Bounds, Carrier, Rect};

#[cfg(test)]
pub use self::records::{CoatRecord, InstanceRecord};
pub use self::{
    draws::{Draw, Draws, Make},
    records::{Entry, Rows, VERTEX_LAYOUT, rows_of},
    residents::Resident,
    stock::Stock,
};
use self::{
    draws::{Lister, Lists, Looker},
    residents::Residents,
};
use crate::{
    RenderError,
    art::{Encoder, QuadIndices},
    cutaway::Cuts,
    gpu::{self, Bindings, Context, GpuArray, Slot},
    light::{LampMaps, LightCache, MappedLamp},
    pick::Wanted,
    view::View,
    water::WaterInView,
};

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(device, "models", &[(wgpu::ShaderStages::VERTEX, Slot::Storage); 5])
}

/// What each of a frame's passes draws of the models.
#[derive(Default)]
pub struct ModelDraws {
    pub picture: Draws,
    pub sun: Vec<Draw>,
    pub bounce: Vec<Draw>,
    pub bed: Vec<Draw>,
    pub mirrored: Vec<Draw>,
    /// For each light whose map is out of date, its index and what each face of its cube shows.
    pub lamps: Vec<(usize, [Vec<Draw>; 6])>,
    /// What may show in the pixels that are picked, and those models by their slots.
    pub picked: (Draws, Vec<(u32, Resident)>),
    /// For each colour.
    pub outlined: Vec<Draws>,
}

pub struct ModelCache {
    residents: Residents,
    lists: Lists,
    entries: GpuArray<Entry>,
    joints: GpuArray<Rows>,
    bindings: Bindings,
}

impl ModelCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            residents: Residents::new(context),
            lists: Lists::default(),
            entries: GpuArray::storage(context, "model entries"),
            joints: GpuArray::storage(context, "joints"),
            bindings: Bindings::default(),
        }
    }

    /// Returns the box around all models.
    pub fn follow(&mut self, encoder: &mut Encoder<'_>, stock: &mut Stock) -> Bounds {
        self.residents.sync(encoder, stock);
        self.residents.clusters.bounds()
    }

    pub fn list(
        &mut self,
        encoder: &mut Encoder<'_>,
        stock: &mut Stock,
        (view, cuts, wanted): (&View, &Cuts, &Wanted),
        light: &mut LightCache,
        water: Option<&WaterInView>,
    ) -> ModelDraws {
        let (scene, lists) = (encoder.scene, &mut self.lists);
        lists.entries.clear();
        lists.joints.clear();
        lists.is_posed.clear();
        lists.is_posed.resize(self.residents.slots.len(), false);
        let mut lister = Lister { encoder, stock, residents: &mut self.residents, lists };

        let (viewpoint, frustum) = (view.framing.viewpoint, view.frustum());
        let eye = viewpoint.eye.map_or(viewpoint.back.extend(0.0), |eye| eye.extend(1.0));
        let looker = Looker { eye, sees: &|bounds| frustum.meets(bounds), camera: Some((view, cuts)), lamp: 0 };
        let mut draws = ModelDraws { picture: lister.list(&looker, |_| true), ..ModelDraws::default() };
        if let Some(narrow) = &wanted.frustum {
            let looker = Looker { sees: &|bounds| narrow.meets(bounds), ..looker };
            let near = lister.residents.clusters.find(looker.sees);
            let legend = near.iter().filter_map(|&slot| Some((slot, lister.residents.slots[slot as usize]?))).collect();
            draws.picked = (lister.list_among(&near, &looker, |_| true), legend);
        }
        for (_, roots) in &wanted.outlined {
            draws.outlined.push(lister.list(&looker, |resident| roots.binary_search(&resident.root).is_ok()));
        }
        if let Some(&WaterInView { plane, highest, mirrors, .. }) = water {
            let is_under = |bounds: Bounds| bounds.min.z <= highest && frustum.meets(bounds);
            draws.bed = lister.list(&Looker { sees: &is_under, camera: None, ..looker }, |_| true).solids;
            let mirror = |point: Vec3| point.with_z(2.0 * plane - point.z);
            let is_mirrored = |bounds: Bounds| {
                mirrors && bounds.max.z > plane && frustum.meets(Bounds::around([bounds.min, bounds.max].map(mirror)))
            };
            let eye = eye.with_z(2.0 * plane * eye.w - eye.z);
            draws.mirrored = lister.list(&Looker { eye, sees: &is_mirrored, camera: None, lamp: 0 }, |_| true).solids;
        }

        let mut onto_ground = |(area, slant): (Rect, Vec2), wants: fn(&Resident) -> bool| {
            let lands = |bounds: Bounds| {
                let [low, high] = [bounds.min.z, bounds.max.z].map(|z| bounds.footprint().moved(slant * z));
                low.union(high).grown(1e-3).overlaps(area)
            };
            lister
                .list(&Looker { eye: (-slant).extend(1.0).extend(0.0), sees: &lands, camera: None, lamp: 0 }, wants)
                .solids
        };
        draws.sun = light.sun_area(scene, view).map_or(Vec::new(), |sun| onto_ground(sun, |it| it.casts_shadow));
        draws.bounce = light.bounce_area(view).map_or(Vec::new(), |area| onto_ground((area, Vec2::ZERO), |_| true));
        if let Some(maps) = &mut light.lamps {
            draws.lamps = list_for_lamps(&mut lister, maps);
        }

        let context = &mut *encoder.context;
        let Draws { actors, solids, caps, blended, .. } = &draws.picture;
        let lists = draws.lamps.iter().flat_map(|(_, faces)| faces).chain([
            &draws.sun,
            &draws.bounce,
            &draws.bed,
            &draws.mirrored,
            actors,
            solids,
            caps,
        ]);
        let quads_in = |draw: &Draw| if draw.make.is_voxels { draw.indices.len() / 6 } else { 0 };
        self.lists.most_quads =
            lists.flatten().map(quads_in).fold(blended.iter().map(|(_, draw)| quads_in(draw)).sum(), usize::max);
        let limit = GpuArray::<Rows>::most(context);
        if self.lists.joints.len() > limit
            || self.lists.entries.len() > GpuArray::<Entry>::most(context)
            || self.lists.most_quads > QuadIndices::most(context)
        {
            context.report(RenderError::TooMany { what: "joints, or their worth of models and faces,", limit });
            (self.lists, light.lamps) = Default::default();
            return ModelDraws::default();
        }
        self.entries.exchange(&mut self.lists.entries);
        self.joints.exchange(&mut self.lists.joints);
        draws
    }

    pub fn quad_count(&self) -> usize {
        self.lists.most_quads
    }

    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layout: &wgpu::BindGroupLayout,
        stock: &mut Stock,
    ) -> wgpu::BindGroup {
        stock.upload(context, encoder);
        self.residents.instances.upload(context, encoder);
        self.entries.upload(context, encoder);
        self.joints.upload(context, encoder);
        let own = [self.residents.instances.buffer(), self.entries.buffer(), self.joints.buffer()];
        let bound: Vec<_> = own
            .into_iter()
            .chain([stock.coat_records.buffer(), stock.pages.patches.buffer()])
            .map(Into::into)
            .collect();
        self.bindings.group(context, "models", layout, &bound)
    }
}

/// Only for the lights that have moved, or near which something has.
fn list_for_lamps(lister: &mut Lister<'_, '_>, maps: &mut LampMaps) -> Vec<(usize, [Vec<Draw>; 6])> {
    let mut outdated = Vec::new();
    for index in 0..maps.lamps.len() {
        let MappedLamp { position, radius, rides } = maps.lamps[index];
        let carrier: Option<Carrier> = rides.and_then(|carrier| lister.encoder.scene.root_of(carrier));
        let reaches =
            |bounds: Bounds| position.clamp(bounds.min, bounds.max).truncate().distance(position.truncate()) < radius;
        let near = lister.residents.find(reaches, |it| it.casts_shadow && Some(it.root) != carrier);
        let mut state = rustc_hash::FxHasher::default();
        near.iter().for_each(|&slot| (slot, lister.residents.stamps[slot as usize]).hash(&mut state));
        if maps.is_current(index, state.finish()) {
            continue;
        }
        let first = lister.lists.joints.len() as u32;
        lister.lists.joints.push([position.extend(maps.lamps[index].nearest()), Vec4::ZERO, Vec4::ZERO]);
        let faces = std::array::from_fn(|face| {
            let sees = |bounds: Bounds| {
                let (min, max) = (bounds.min - position, bounds.max - position);
                let ahead = if face % 2 == 0 { max } else { -min }[face / 2];
                reaches(bounds) && ahead > 0.0 && Vec3::ZERO.clamp(min, max).abs().max_element() <= ahead
            };
            let looker =
                Looker { eye: position.extend(1.0), sees: &sees, camera: None, lamp: first << 3 | face as u32 };
            lister.list_among(&near, &looker, |resident| sees(resident.bounds)).solids
        });
        lister.encoder.context.stats.traced_lights += 1;
        outdated.push((index, faces));
    }
    outdated
}
