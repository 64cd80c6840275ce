//! Light. Surfaces are shaded as they are drawn, from lists on a grid over the ground, so nothing is drawn twice and
//! there is no limit for a pixel, an object or a view.

mod bounce;
mod casters;
mod features;
mod grid;
mod ground_map;
mod lamp_maps;
mod reach;
mod refine;
mod sun;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use overlight_scene::{Rect, Scene, blocker::Watch};

pub use self::{
    bounce::{BOUNCE_FORMAT, BounceMaps, layout as bounce_layout},
    features::LightFeatures,
    ground_map::GroundMap,
    lamp_maps::{LampMaps, MappedLamp},
    refine::layout as refine_layout,
    sun::{SUN_MAP_FORMAT, SunMap, layout as sun_blockers_layout},
};
#[cfg(test)]
pub use self::{casters::CasterRecord, grid::LightRecord};
use self::{
    grid::{Blockers, LightGrid},
    refine::Refiner,
};
use crate::{
    art::Encoder,
    gpu::{self, Attachment, Binding, Bindings, Context, GpuArray, Slot},
    pipelines::Recorder,
    view::{View, ViewRecord},
};

/// `Lighting` in `light.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightingRecord {
    pub ambient: Vec3,
    pub bands: f32,
    pub to_sun: Vec3,
    pub sun_softness: f32,
    pub sun_color: Vec3,
    pub snaps_to_texels: u32,
    pub sun_slant: Vec2,
    pub sun_side: Vec2,
    pub sun_placing: [f32; 4],
    pub bounce_placing: [f32; 4],
    pub grid_corner: Vec2,
    pub grid_size: UVec2,
    pub cells_per_unit: f32,
    pub bounce_strength: f32,
    pub bounce_cell: f32,
    pub sun_texel: f32,
    pub glow: f32,
    pub half_cell: f32,
    pub lamp_face: f32,
    pub grid_split: u32,
}

/// Group 0: the view, its light, its cutaways, its fog and its ground.
pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::ShaderStages as Stages;
    let (color, depth) = (Slot::Texture(Slot::COLOR), Slot::Texture(wgpu::TextureSampleType::Depth));
    let (fragment, all) = (Stages::FRAGMENT, Stages::VERTEX_FRAGMENT | Stages::COMPUTE);
    let parts: [(_, &[_]); 6] = [
        (all, &[Slot::Uniform]),
        (Stages::VERTEX_FRAGMENT, &[Slot::Uniform]),
        // The lights and their lists and maps, and the cutaways.
        (
            fragment,
            &[
                Slot::Storage,
                Slot::Storage,
                Slot::Storage,
                depth,
                Slot::ComparisonSampler,
                color,
                Slot::Sampler,
                depth,
                Slot::Uniform,
            ],
        ),
        // The fog, and the ground with its push, water and dyes.
        (all, &[Slot::Uniform, color, Slot::Uniform, color, color, color]),
        // The decals.
        (fragment, &[color, Slot::Storage, Slot::Storage]),
        // The picture so far, sharp and blurred.
        (fragment, &[color, color]),
    ];
    let slots: Vec<_> =
        parts.into_iter().flat_map(|(stages, slots)| slots.iter().map(move |&slot| (stages, slot))).collect();
    gpu::layout(device, "view", &slots)
}

/// The bindings of group 0 that follow those of light. No shader minds what stands in for one that is missing.
#[derive(Default)]
pub struct OtherBindings {
    pub cuts: Option<Binding>,
    pub fog: Option<[Binding; 2]>,
    pub ground: [Option<Binding>; 7],
    pub behind: [Option<Binding>; 2],
    /// The water's mask needs a group of its own.
    pub water_mask: Option<GroundMap>,
    /// So does a level that is painted at one pixel a texel.
    pub texels: Option<ViewRecord>,
}

/// A map that art is drawn into before the frame, with the group 0 for doing so.
pub struct MapPass {
    pub texture: wgpu::TextureView,
    pub group: wgpu::BindGroup,
}

/// What a frame's light needs drawn, and the group 0 for the frame itself.
pub struct LightPasses {
    pub sun: Option<MapPass>,
    pub lamps: Option<MapPass>,
    /// With the map of the cells.
    pub bounce_source: Option<(MapPass, GroundMap)>,
    pub water_mask: Option<wgpu::BindGroup>,
    pub texels: Option<wgpu::BindGroup>,
    pub group: wgpu::BindGroup,
}

/// One view's light.
pub struct LightCache {
    record: GpuArray<LightingRecord>,
    grid: LightGrid,
    /// Only with shadows.
    refiner: Option<Refiner>,
    watch: Watch,
    pub sun: Option<SunMap>,
    pub bounce: Option<BounceMaps>,
    pub lamps: Option<LampMaps>,
    /// For the sun's map, the bounce's source, the frame, the lamp maps, the water's mask and the level's texels.
    views: [(GpuArray<ViewRecord>, Bindings); 6],
    /// One texel, in place of the depth maps that are not in use or are being drawn.
    stand_in: Attachment,
    maps: [Option<GroundMap>; 2],
}

impl LightCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            record: GpuArray::new(context, "lighting", wgpu::BufferUsages::UNIFORM),
            grid: LightGrid::new(context),
            refiner: None,
            watch: Watch::default(),
            sun: None,
            bounce: None,
            lamps: None,
            views: [(); 6].map(|()| (GpuArray::new(context, "view", wgpu::BufferUsages::UNIFORM), Bindings::default())),
            stand_in: Default::default(),
            maps: [None; 2],
        }
    }

    /// How far outside the view art matters to its light, in picture space.
    pub fn reach(scene: &Scene, view: &View, features: LightFeatures) -> f32 {
        let for_sun = scene.lighting.sun.filter(|_| features.sun_shadows).map_or(0.0, |sun| sun::reach(&sun, view));
        let bounce = scene.lighting.bounce.filter(|_| features.bounce).map(|bounce| bounce::map_for(&bounce, view));
        for_sun + bounce.map_or(0.0, |map| 48.0 / map.texels_per_unit)
    }

    /// `tallest` is the height of the tallest art near the view, whose foot may be that far below it.
    pub fn sync(
        &mut self,
        art: &mut Encoder<'_>,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        (features, tallest): (LightFeatures, f32),
    ) {
        let scene = art.scene;
        let lighting = &scene.lighting;
        let mut record = LightingRecord {
            ambient: scene.ambient().to_linear(),
            glow: lighting.glow.max(0.0),
            half_cell: scene.level().grid.cell_size.x as f32 / 2.0,
            bands: lighting.bands.unwrap_or(0) as f32,
            snaps_to_texels: lighting.snaps_to_texels.into(),
            ..Zeroable::zeroed()
        };
        let (sun, bounce) = (lighting.sun.filter(|_| features.sun), lighting.bounce.filter(|_| features.bounce));
        let bounce_map = bounce.map(|bounce| bounce::map_for(&bounce, view));
        let seen = bounce_map.map_or(view.visible, |map| map.area());
        let sun_map = sun.filter(|_| features.sun_shadows).map(|sun| sun::map_for(art.context, &sun, view, seen));
        self.maps = [sun_map, bounce_map];
        self.lamps = features.lamp_maps.then(|| self.lamps.take().unwrap_or_default());
        self.refiner = features.shadows.then(|| self.refiner.take().unwrap_or_default());
        self.sun.take_if(|_| sun_map.is_none());
        self.bounce.take_if(|_| bounce_map.is_none());
        if !features.lit {
            self.watch = Watch::default();
            return self.record.assign(&[record]);
        }

        let changed = self.watch.look(scene, |blocker| !art.secrets.hide_rider(scene, blocker.rides));
        let blockers = Blockers { indices: self.watch.indices(scene), changed };
        let ground = view.ground.unwrap_or_else(|| view.ground_under(view.picture_under(seen, tallest)));
        let has_changed = self.grid.sync(art, view, (ground, &blockers), self.lamps.as_mut());
        let context = &mut *art.context;
        record.lamp_face = self.lamps.as_ref().map_or(0.0, |maps| maps.face_side() as f32);
        let cells = self.grid.cells;
        record.grid_corner = cells.min.as_vec2() * cells.side - view.record.origin;
        (record.grid_size, record.cells_per_unit) = (cells.size().as_uvec2(), cells.side.recip());
        if let Some(refiner) = &mut self.refiner {
            refiner.plan(&self.grid, has_changed, view.framing.zoom);
            (record.grid_size, record.grid_split) = (refiner.size(&self.grid), refiner.split);
            record.cells_per_unit *= (1 << refiner.split) as f32;
        }
        if let Some(sun) = sun {
            let along = Vec2::from_angle(sun.direction);
            let card_width = view.picture_from_ground.inverse().x_axis.length();
            record.to_sun = (-along * sun.elevation.cos()).extend(sun.elevation.sin());
            (record.sun_color, record.sun_softness) =
                (sun.color.to_linear() * sun.intensity.max(0.0), sun.softness.max(0.0));
            record.sun_slant = view.picture_from_ground * sun::slant(&sun);
            // The picture's right stays right for a sun in front or behind.
            let side = view.picture_from_ground * along.perp() * card_width;
            record.sun_side = side * side.x.signum();
            if let Some(map) = sun_map {
                (record.sun_placing, record.sun_texel) = (map.placing(view), map.texels_per_unit.recip());
                self.sun.get_or_insert_with(|| SunMap::new(context)).sync(
                    context,
                    encoder,
                    view,
                    map,
                    sun::slant(&sun),
                    &blockers,
                );
            }
        }
        if let Some((bounce, map)) = bounce.zip(bounce_map) {
            (record.bounce_placing, record.bounce_strength, record.bounce_cell) =
                (map.placing(view), bounce.strength, map.texels_per_unit.recip());
            self.bounce.get_or_insert_with(|| BounceMaps::new(context)).sync(context, encoder, view, map, &blockers);
        }
        self.record.assign(&[record]);
    }

    /// After [`Self::upload`], and before anything is lit.
    pub fn refine(&mut self, recorder: &mut Recorder<'_>, view: &View) {
        let uniforms = [self.views[2].0.buffer(), self.record.buffer()];
        self.refiner.iter_mut().for_each(|refiner| refiner.run(recorder, &self.grid, uniforms, view.framing.zoom));
    }

    /// The ground that the sun's map holds, and a shadow's run for a unit of height.
    pub fn sun_area(&self, scene: &Scene, view: &View) -> Option<(Rect, Vec2)> {
        Some((view.ground_under(self.maps[0]?.area()), sun::slant(&scene.lighting.sun?)))
    }

    pub fn bounce_area(&self, view: &View) -> Option<Rect> {
        Some(view.ground_under(self.maps[1]?.area()))
    }

    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layout: &wgpu::BindGroupLayout,
        view: &View,
        OtherBindings { cuts, fog, ground, behind, water_mask, texels }: OtherBindings,
    ) -> LightPasses {
        let Self { record, grid, views, .. } = self;
        record.upload(context, encoder);
        grid.lights.upload(context, encoder);
        grid.lists.upload(context, encoder);
        grid.casters.upload(context, encoder);
        let lists = self.refiner.as_mut().map_or_else(|| grid.lists.buffer().clone(), |it| it.lists(context));
        let no_sun = self.stand_in.view(context, "no sun map", UVec2::ONE, SUN_MAP_FORMAT, 1);
        let no_bounce = context.blank_texture();
        let sun = self.maps[0]
            .zip(self.sun.as_mut())
            .map(|(map, sun)| (map, sun.texture.view(context, "sun map", map.size, SUN_MAP_FORMAT, 1)));
        let bounce = self.maps[1].zip(self.bounce.as_mut()).map(|(map, bounce)| {
            (
                map,
                bounce.source.view(context, "bounce source", bounce::source_of(map).size, BOUNCE_FORMAT, 1),
                bounce.cells(context, map),
            )
        });

        let lamps = self.lamps.as_mut().map(|maps| maps.view(context));

        let (buffer, texture) = (&Binding::Buffer(context.blank_buffer()), &Binding::from(&no_bounce));
        let given = [cuts].into_iter().chain(fog.map_or([None, None], |fog| fog.map(Some))).chain(ground).chain(behind);
        let stand_ins =
            [buffer, buffer, texture, buffer, texture, texture, texture, texture, buffer, buffer, texture, texture];
        let others = &given
            .zip(stand_ins)
            .map(|(given, stand_in)| given.unwrap_or_else(|| stand_in.clone()))
            .collect::<Vec<_>>();
        let mut group = |index: usize, view: ViewRecord, [sun, lamps, bounce]: [&wgpu::TextureView; 3]| {
            let (buffer, bindings) = &mut views[index];
            buffer.assign(&[view]);
            buffer.upload(context, encoder);
            let buffers = [buffer.buffer(), record.buffer(), grid.lights.buffer(), &lists, grid.casters.buffer()]
                .map(Binding::from);
            let [compares, smooths] =
                [&context.comparison_sampler, &context.smooth_sampler].map(|sampler| Binding::Sampler(sampler.clone()));
            bindings.group(
                context,
                "view",
                layout,
                &[&buffers[..], &[sun.into(), compares, bounce.into(), smooths, lamps.into()], others].concat(),
            )
        };
        let shadows = [sun.as_ref().map(|(_, texture)| texture), lamps.as_ref()].map(|map| map.unwrap_or(&no_sun));
        let (with, nothing) = (|bounce| [shadows[0], shadows[1], bounce], [&no_sun, &no_sun, &no_bounce]);
        let all = with(bounce.as_ref().map_or(&no_bounce, |(.., cells)| cells));
        LightPasses {
            group: group(2, view.record, all),
            texels: texels.map(|record| group(5, record, all)),
            bounce_source: bounce.clone().map(|(cells, texture, _)| {
                let map = bounce::source_of(cells);
                (MapPass { texture, group: group(1, view.record_for(&map), with(&no_bounce)) }, cells)
            }),
            water_mask: water_mask.map(|map| group(4, view.record_for(&map), nothing)),
            sun: sun.clone().map(|(map, texture)| MapPass { texture, group: group(0, view.record_for(&map), nothing) }),
            lamps: lamps.clone().map(|texture| MapPass { texture, group: group(3, view.record, nothing) }),
        }
    }
}
