//! Water. Its bed and what it mirrors are drawn into pictures of their own, so that nothing that stands in front of it
//! can show in either. A map over the ground tells how far each point is from the shore.

mod rings;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec4, UVec2, Vec2, Vec3, Vec4};
use overlight_scene::{Filter, Rect, Revision, Water, WaterId, noise};
use wgpu::TextureFormat;

use crate::{
    RenderError,
    gpu::{self, Attachment, Bindings, Context, GpuArray, Pass, Slot},
    ground::{GroundRecord, StampKind, Stamps, Surroundings},
    level::LevelCache,
    light::GroundMap,
    pipelines::Recorder,
    shaders,
    view::View,
};

pub const MASK_FORMAT: TextureFormat = TextureFormat::R8Unorm;
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const MAP_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// A water's number travels in a byte.
const MOST_BODIES: usize = 255;
const TEXELS_PER_METRE: f32 = 16.0;

/// As in `body.wgsl` and `water.wgsl`.
const SHORE_METRES: f32 = 1.5;
const RIPPLES_PER_METRE: DVec4 = DVec4::new(0.8, 1.5, 1.7, 2.7);

/// How the two layers of ripples move over still water, in their own units a second.
const RIPPLE_SPEEDS: DVec4 = DVec4::new(0.16, 0.27, -0.41, -0.33);

/// `Body` in `body.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BodyRecord {
    pub color: Vec3,
    pub clarity: f32,
    pub drifts: Vec4,
    pub flow: Vec2,
    pub height: f32,
    pub depth: f32,
    pub waves: f32,
    pub reflection: f32,
    pub foam: f32,
    pub padding: u32,
}

/// `Corner` in `water.wgsl`. Each triangle is a quad whose last corner repeats.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct CornerRecord {
    pub at: Vec2,
    pub number: u32,
    pub is_of_tiles: u32,
}

/// For the surface, and for finding the shore.
pub fn layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 2] {
    use wgpu::ShaderStages as Stages;
    let texture = (Stages::FRAGMENT, Slot::Texture(Slot::COLOR));
    [
        gpu::layout(
            device,
            "water",
            &[(Stages::VERTEX, Slot::Storage), (Stages::VERTEX_FRAGMENT, Slot::Storage), texture, texture, texture],
        ),
        gpu::layout(device, "shore", &[texture, (Stages::FRAGMENT, Slot::Storage), (Stages::FRAGMENT, Slot::Uniform)]),
    ]
}

/// The water that a frame shows.
#[derive(Clone)]
pub struct WaterInView {
    /// Whether its pictures have one pixel a texel.
    pub is_on_texels: bool,
    /// The pixels of those that hold it.
    pub pixels: [UVec2; 2],
    pub plane: f32,
    pub highest: f32,
    pub mirrors: bool,
    pub quads: u32,
    /// The pictures of the bed and of what is mirrored, and their depth.
    pub pictures: [wgpu::TextureView; 3],
    /// If it is out of date.
    pub mask: Option<(GroundMap, wgpu::TextureView)>,
}

/// What the map was drawn from.
#[derive(PartialEq)]
struct Inputs {
    map: GroundMap,
    level: (Revision, u64),
    corners: Vec<CornerRecord>,
    /// Each body's height and depth, and the metre.
    lengths: Vec<[f32; 3]>,
}

pub struct WaterCache {
    corners: GpuArray<CornerRecord>,
    bodies: GpuArray<BodyRecord>,
    reach: GpuArray<Vec4>,
    pub in_view: Option<WaterInView>,
    drawn: Option<Inputs>,
    /// The mask, the distances along its rows, the finished map and the rings.
    maps: [Attachment; 4],
    pictures: [Attachment; 3],
    rings: Range<u32>,
    bindings: [Bindings; 3],
}

fn body_of(water: &Water, around: &Surroundings<'_>, plane: f32) -> BodyRecord {
    let Surroundings { scene, view, metre, .. } = *around;
    let sound = |value: f32| if value > 0.0 { value.min(1e3) } else { 0.0 };
    let flow = view.picture_from_ground * if water.flow.is_finite() { water.flow } else { Vec2::ZERO };
    let start: DVec2 = view.record.picture_origin.as_dvec2() / f64::from(metre) - flow.as_dvec2() * scene.time();
    let drifts = DVec4::from((start, start)) * RIPPLES_PER_METRE + RIPPLE_SPEEDS * scene.time();
    let height = water.position.z - plane;
    BodyRecord {
        color: water.color.to_shares().truncate(),
        clarity: sound(water.clarity).max(1e-3),
        drifts: (drifts % f64::from(noise::PERIOD)).as_vec4(),
        flow: flow * metre,
        height,
        depth: sound(water.depth) * metre,
        waves: sound(water.waves),
        reflection: if height.abs() < 0.1 * metre { sound(water.reflection).min(1.0) } else { 0.0 },
        foam: sound(water.foam),
        padding: 0,
    }
}

/// The pixels that an area at a height may take.
fn pixels_of(view: &View, area: Rect, z: f32) -> Rect {
    let corners = area.corners().map(|corner| view.pixel_of(corner.extend(z)));
    let whole = Rect::at(Vec2::ZERO, view.size.as_vec2());
    if corners.iter().all(|corner| corner.is_finite()) { Rect::around(corners).intersection(whole) } else { whole }
}

impl WaterCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            corners: GpuArray::storage(context, "water corners"),
            bodies: GpuArray::storage(context, "waters"),
            reach: GpuArray::new(context, "shore", wgpu::BufferUsages::UNIFORM),
            in_view: None,
            drawn: None,
            maps: Default::default(),
            pictures: Default::default(),
            rings: 0..0,
            bindings: Default::default(),
        }
    }

    pub fn map(&self) -> Option<GroundMap> {
        self.in_view.as_ref().and(Some(self.drawn.as_ref()?.map))
    }

    pub fn bodies(&self) -> &wgpu::Buffer {
        self.bodies.buffer()
    }

    /// Returns the map, if any water is near the view.
    pub fn sync(
        &mut self,
        context: &mut Context,
        around: &Surroundings<'_>,
        level: &LevelCache,
        stamps: &mut Stamps,
        ground: &mut GroundRecord,
    ) -> Option<wgpu::TextureView> {
        let Surroundings { scene, view, metre, .. } = *around;
        let lift = scene
            .waters()
            .map(|(_, water)| water.position.z.abs())
            .filter(|z| z.is_finite() && !view.orbits())
            .fold(0.0, f32::max);
        let fineness = (TEXELS_PER_METRE / metre)
            .max(if level.waters.is_empty() { 0.0 } else { 1.0 })
            .min(view.framing.zoom)
            .log2()
            .round()
            .exp2();
        let map = GroundMap::over(around.area.grown(SHORE_METRES * metre + lift), fineness, 64, 4096);
        let near = view.ground_under(map.area());

        // The level's art knows its waters by their order.
        let mut waters: Vec<(WaterId, Rect)> =
            level.waters.iter().map(|&(id, area)| (id, view.ground_under(area))).collect();
        let of_tiles = waters.len();
        waters.extend(scene.waters().map(|(id, water)| (id, water.bounds())).filter(|(_, area)| area.overlaps(near)));
        if waters.len() > MOST_BODIES {
            context.report(RenderError::TooMany { what: "bodies of water", limit: MOST_BODIES });
            waters.truncate(MOST_BODIES);
        }
        let (mut corners, mut shown) = (Vec::new(), Vec::new());
        for (number, &(id, area)) in (1..)
            .zip(&waters)
            .filter(|(_, (id, area))| scene.has_water(*id) && area.overlaps(near) && scene[*id].position.is_finite())
        {
            let (water, is_of_tiles) = (&scene[id], number as usize <= of_tiles);
            let corner = |at| CornerRecord { at, number, is_of_tiles: is_of_tiles.into() };
            match area.intersection(near).corners() {
                [a, b, c, d] if is_of_tiles => corners.extend([a, b, d, c].map(corner)),
                _ => corners.extend(
                    water
                        .triangles
                        .iter()
                        .flat_map(|&[a, b, c]| [a, b, c, c].map(|at| corner(at + water.position.truncate()))),
                ),
            }
            shown.extend(
                Some((pixels_of(view, area.intersection(near), water.position.z), water))
                    .filter(|(pixels, _)| !pixels.is_empty()),
            );
        }
        corners.truncate(GpuArray::<CornerRecord>::most(context) / 8 * 4);
        self.in_view = None;
        // Refraction reaches a little beyond it.
        let pixels = shown
            .iter()
            .fold(Rect::NOTHING, |all, (pixels, _)| all.union(*pixels))
            .grown(0.5 * metre * view.framing.zoom);
        let [corner, size] = view.whole_pixels(pixels).filter(|_| !shown.is_empty())?;
        let is_on_texels = view.enlarges_texels && scene.filter == Filter::Nearest;
        let (placing, whole) = match is_on_texels {
            true => (view.texels_from_pixels(), view.record_of_texels().size_px.as_uvec2()),
            false => (Vec3::Z, view.size),
        };
        let [first, last] = [corner, corner + size - 1]
            .map(|pixel| ((pixel.as_vec2() + 0.5) * placing.z + placing.truncate()).as_uvec2());
        let plane = shown.iter().max_by_key(|(pixels, _)| pixels.size().element_product() as u32)?.1.position.z;

        let bodies: Vec<_> = waters.iter().map(|&(id, _)| body_of(&scene[id], around, plane)).collect();
        self.corners.assign(&corners);
        self.bodies.assign(&bodies);
        self.reach.assign(&[Vec4::splat(SHORE_METRES * metre * map.texels_per_unit)]);
        let lengths = bodies.iter().map(|body| [body.height, body.depth, metre]).collect();
        let inputs = Inputs {
            map,
            level: (scene.level_revision(), if of_tiles > 0 { level.gatherings } else { 0 }),
            corners,
            lengths,
        };
        let is_current = self.drawn.as_ref() == Some(&inputs);
        self.drawn = Some(inputs);
        self.rings = stamps.extend(context, rings::stamps_of(around, map, plane));
        let formats = [PICTURE_FORMAT, PICTURE_FORMAT, DEPTH_FORMAT];
        let highest = shown.iter().map(|(_, water)| water.position.z).fold(plane, f32::max);
        self.in_view = Some(WaterInView {
            is_on_texels,
            pixels: [first, last - first + 1],
            plane,
            highest,
            mirrors: scene.quality.reflections && bodies.iter().any(|body| body.reflection > 0.0),
            quads: self.corners.len() as u32 / 4,
            pictures: [0, 1, 2].map(|index| self.pictures[index].view(context, "water", whole, formats[index], 1)),
            mask: (!is_current).then(|| (map, self.map_view(context, 0, map))),
        });
        (ground.water_placing, ground.water_plane) = (map.placing(view), plane);
        (ground.water_pictures, ground.highest_water) = (placing, highest);
        Some(self.map_view(context, 2, map))
    }

    fn map_view(&mut self, context: &mut Context, index: usize, map: GroundMap) -> wgpu::TextureView {
        self.maps[index].view(
            context,
            "water map",
            map.size,
            [MASK_FORMAT, TextureFormat::Rg8Unorm, MAP_FORMAT, MAP_FORMAT][index],
            1,
        )
    }

    /// Group 2, for the surface and the mask.
    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layout: &wgpu::BindGroupLayout,
    ) -> Option<wgpu::BindGroup> {
        let (map, [bed, mirrored, _]) = (self.map()?, self.in_view.as_ref()?.pictures.clone());
        self.corners.upload(context, encoder);
        self.bodies.upload(context, encoder);
        let rings = if self.rings.is_empty() { context.blank_texture() } else { self.map_view(context, 3, map) };
        let bound = [
            self.corners.buffer().into(),
            self.bodies.buffer().into(),
            (&bed).into(),
            (&mirrored).into(),
            (&rings).into(),
        ];
        Some(self.bindings[2].group(context, "water", layout, &bound))
    }

    /// Finishes the map if its mask was drawn anew, and draws the rings.
    pub fn draw_maps(&mut self, recorder: &mut Recorder<'_>, stamps: &mut Stamps) {
        let (Some(map), Some(in_view), Recorder { context, pipelines, encoder }) =
            (self.map(), &self.in_view, &mut *recorder)
        else {
            return;
        };
        if in_view.mask.is_some() {
            self.reach.upload(context, encoder);
            let layout = pipelines.layouts.water[1].clone();
            for (index, defs) in [&[][..], &["COLUMNS"]].into_iter().enumerate() {
                let [from, to] = [index, index + 1].map(|index| self.map_view(context, index, map));
                let mut pass = Pass::onto(context, encoder, "shore", &to, true);
                pass.pipeline(pipelines.flat(
                    context,
                    (shaders::SHORE, defs),
                    &[&layout],
                    (to.texture().format(), None),
                ));
                let bound = [(&from).into(), self.bodies.buffer().into(), self.reach.buffer().into()];
                pass.group(0, &self.bindings[index].group(context, "shore", &layout, &bound));
                pass.draw("shore", 3);
                pass.end(&mut context.stats);
            }
        }
        if !self.rings.is_empty() {
            let [water, rings] = [2, 3].map(|index| self.map_view(context, index, map));
            stamps.draw(recorder, (StampKind::Rings, self.rings.clone()), &rings, &water);
        }
    }
}
