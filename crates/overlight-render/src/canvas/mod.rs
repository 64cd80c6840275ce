//! Draws the canvas. Strokes on the screen keep their order; those in the world are grouped and sorted like sprites.

mod glyphs;
mod records;
mod selection;
mod strokes;

use glam::Vec3;
use overlight_scene::{
    Revision,
    canvas::{Canvas, Geometry, Setting, ShownIf, Surface},
};
use rustc_hash::FxHashMap;

use self::strokes::Lists;
pub use self::{
    glyphs::Glyphs,
    records::{SettingRecord, StrokeRecord},
};
use crate::{
    RenderError,
    art::{Encoder, Kind, Program, Run, Zone},
    gpu::{self, Bindings, Context, GpuArray, Slot},
    sprites::depth_key,
    view::View,
};

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(device, "canvas", &[(wgpu::ShaderStages::VERTEX, Slot::Storage); 4])
}

#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    canvas: Revision,
    generations: [u64; 3],
    images: Revision,
    materials: Revision,
    /// What decides the size of glyphs and the order in the world.
    view: [f32; 9],
    is_deep: bool,
}

/// The strokes that one cache holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    World,
    Screen,
}

#[derive(Default)]
pub struct CanvasRuns {
    /// Those that write depth in the world, or all on the screen.
    pub in_order: Vec<Run>,
    /// The blended ones in the world, from back to front, each with the key by which it sorts among the sprites.
    pub sorted: Vec<(u32, Run)>,
    /// The first of `in_order` that has glass, which it starts with.
    pub first_glass: Option<usize>,
}

impl CanvasRuns {
    pub fn is_empty(&self) -> bool {
        self.in_order.is_empty() && self.sorted.is_empty()
    }
}

pub struct CanvasCache {
    pub runs: CanvasRuns,
    half: Half,
    lists: Lists,
    settings: GpuArray<SettingRecord>,
    strokes: GpuArray<StrokeRecord>,
    slots: GpuArray<[u32; 2]>,
    words: GpuArray<u32>,
    indices: GpuArray<u32>,
    bindings: Bindings,
    inputs: Option<Inputs>,
    /// For each setting, how far its strokes have gone with what they ride on, unless they are hidden.
    shifts: Vec<Option<Vec3>>,
}

/// A stroke, with what decides when it is drawn.
struct Queued {
    stroke: u32,
    key: u32,
    rank: u32,
    program: Program,
    kind: Kind,
}

impl CanvasCache {
    pub fn new(context: &mut Context, half: Half) -> Self {
        Self {
            half,
            runs: CanvasRuns::default(),
            lists: Lists::default(),
            settings: GpuArray::storage(context, "pen settings"),
            strokes: GpuArray::storage(context, "strokes"),
            slots: GpuArray::storage(context, "stroke slots"),
            words: GpuArray::storage(context, "vertices"),
            indices: GpuArray::new(context, "stroke indices", wgpu::BufferUsages::INDEX),
            bindings: Bindings::default(),
            inputs: None,
            shifts: Vec::new(),
        }
    }

    pub fn sync(&mut self, encoder: &mut Encoder<'_>, glyphs: &mut Glyphs, view: &View, canvas: &Canvas) {
        let record = &view.record;
        let ([a, _, c, _], [b, d]) = (record.picture_from_ground, record.nearness.to_array());
        let inputs = Inputs {
            canvas: canvas.revision(),
            generations: [encoder.atlas.changes.generation, encoder.materials.changes.generation, glyphs.generation],
            materials: encoder.scene.materials_revision(),
            images: encoder.scene.images_revision(),
            is_deep: view.is_deep,
            view: [
                a,
                b,
                c,
                d,
                record.origin.x,
                record.origin.y,
                record.steps_per_unit,
                record.zoom,
                record.scale_factor,
            ],
        };
        let shift_of = |setting: &Setting| {
            let shift = setting.shift(encoder.scene, |point| view.framing.to_screen(point) / record.scale_factor)?;
            let is_hidden = match (setting.showing, setting.surface) {
                (ShownIf::With(thing), _) => {
                    encoder.scene.root_of(thing).is_none() || encoder.secrets.hide(encoder.scene, thing)
                }
                (ShownIf::InSight, Surface::Upright(point) | Surface::Overhead(point)) => {
                    encoder.secrets.hide_point(point)
                }
                _ => false,
            };
            (!is_hidden).then_some(shift)
        };
        let shifts: Vec<_> = canvas.settings().iter().map(shift_of).collect();
        if self.inputs.replace(inputs) == Some(inputs) && shifts == self.shifts {
            return;
        }
        self.shifts = shifts;
        let placed = || canvas.settings().iter().zip(&self.shifts).map(|(it, shift)| shift.map(|by| it.shifted(by)));
        let (in_order, sorted) = queue(encoder, view, canvas, self.half, placed());
        let (lists, mut runs) = (&mut self.lists, CanvasRuns::default());
        lists.clear();
        let mut write = |queued: &Queued| {
            let start = lists.index_count() as u32;
            let stroke = &canvas.strokes()[queued.stroke as usize];
            let shift = self.shifts[stroke.setting as usize].unwrap_or_default();
            lists.push(encoder, glyphs, view, canvas, stroke, (queued.rank, shift));
            Run {
                program: queued.program,
                mix: strokes::mix_of(queued.kind),
                indices: start..lists.index_count() as u32,
            }
        };
        let is_glass =
            |queued: &Queued| matches!(canvas.strokes()[queued.stroke as usize].geometry, Geometry::Glass { .. });
        let (plain, glazed) = in_order.split_at(in_order.iter().position(is_glass).unwrap_or(in_order.len()));
        let [plain, glazed] = [plain, glazed].map(|part| {
            let mut runs = Vec::new();
            part.iter().for_each(|queued| write(queued).append_to(&mut runs));
            runs
        });
        runs.first_glass = (!glazed.is_empty()).then_some(plain.len());
        runs.in_order = [plain, glazed].concat();
        for queued in &sorted {
            let run = write(queued);
            if !runs.sorted.last_mut().is_some_and(|(key, last)| *key == queued.key && last.absorb(&run))
                && !run.indices.is_empty()
            {
                runs.sorted.push((queued.key, run));
            }
        }

        let context = &mut *encoder.context;
        let (limit, longest) = (
            GpuArray::<SettingRecord>::most(context),
            lists.words.len().max(lists.index_count()).max(2 * lists.slots.len()),
        );
        if lists.strokes.len().max(canvas.settings().len()) > limit || longest > GpuArray::<u32>::most(context) {
            self.runs = CanvasRuns::default();
            return context.report(RenderError::TooMany { what: "strokes, or their worth of vertices,", limit });
        }
        self.runs = runs;
        let records = placed().map(|setting| setting.as_ref().map_or(bytemuck::Zeroable::zeroed(), SettingRecord::of));
        self.settings.assign(&records.collect::<Vec<_>>());
        self.strokes.exchange(&mut lists.strokes);
        self.slots.exchange(&mut lists.slots);
        self.words.exchange(&mut lists.words);
        self.indices.exchange(&mut lists.indices);
    }

    /// How many of the indices that all quads share it needs.
    pub fn quad_count(&self) -> usize {
        if self.indices.is_empty() { self.slots.len() } else { 0 }
    }

    /// Returns the bind group and the index buffer.
    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        layout: &wgpu::BindGroupLayout,
        quad_indices: &wgpu::Buffer,
    ) -> (wgpu::BindGroup, wgpu::Buffer) {
        self.settings.upload(context, encoder);
        self.strokes.upload(context, encoder);
        self.slots.upload(context, encoder);
        self.words.upload(context, encoder);
        self.indices.upload(context, encoder);
        let bound =
            [self.settings.buffer(), self.strokes.buffer(), self.slots.buffer(), self.words.buffer()].map(Into::into);
        let indices = if self.indices.is_empty() { quad_indices } else { self.indices.buffer() };
        (self.bindings.group(context, "canvas", layout, &bound), indices.clone())
    }
}

/// The strokes of [`CanvasRuns::in_order`] and of [`CanvasRuns::sorted`], each in the order of drawing.
fn queue(
    encoder: &Encoder<'_>,
    view: &View,
    canvas: &Canvas,
    half: Half,
    settings: impl Iterator<Item = Option<Setting>>,
) -> (Vec<Queued>, Vec<Queued>) {
    /// Strokes count as later than all sprites, whose ranks seldom get this high.
    const FIRST_RANK: u32 = 8;
    let key_of = |setting: &Setting| {
        let key = match (half, records::footing(setting.surface)) {
            (Half::Screen, None) => 0,
            (Half::World, Some((zone, at))) if at.is_finite() => {
                depth_key(view, zone, if zone == Zone::Overhead { Vec3::MAX } else { at }, 0.0)
            }
            _ => return None,
        };
        (setting.transform.is_finite() && setting.transform.matrix2.determinant() != 0.0).then_some(key)
    };
    let keys: Vec<_> = settings.map(|setting| key_of(&setting?)).collect();
    let (mut in_order, mut sorted) = (Vec::new(), Vec::new());
    // For each depth with a solid stroke, how the latest stroke there is drawn, and its rank.
    let mut ties = FxHashMap::<u32, ((Program, Kind), u32)>::default();
    for (index, stroke) in (0..).zip(canvas.strokes()) {
        let Some(key) = keys[stroke.setting as usize] else { continue };
        let way @ (program, kind) = strokes::way_of(encoder, stroke);
        let writes_depth = half == Half::World && !kind.mix().is_blended();
        if writes_depth {
            ties.entry(key).or_insert((way, FIRST_RANK + 4));
        }
        let rank = ties.get_mut(&key).map_or(FIRST_RANK, |tie| {
            *tie = (way, (tie.1 + if tie.0 == way { 0 } else { 4 }).min(1023));
            tie.1
        });
        if writes_depth || half == Half::Screen { &mut in_order } else { &mut sorted }.push(Queued {
            stroke: index,
            key,
            rank,
            program,
            kind,
        });
    }
    if half == Half::World {
        in_order.sort_by_key(|queued| queued.program);
        radsort::sort_by_key(&mut sorted, |queued| queued.key);
    }
    // Light that only adds up, or only darkens, comes out the same in any order.
    let commute = |a: &Queued, b: &Queued| a.key == b.key && a.kind == b.kind && a.kind > Kind::Alpha;
    for alike in in_order.chunk_by_mut(commute).chain(sorted.chunk_by_mut(commute)) {
        alike.sort_by_key(|queued| queued.program);
    }
    (in_order, sorted)
}
