//! Particles are born, moved, sorted and drawn on the GPU. All of a view's share one pool, so many small emitters cost
//! it what one large one does.

mod births;
mod cuts;
mod passes;
mod pool;
mod routes;
mod sheets;
mod sort;
mod streams;
mod styles;
mod trails;
mod walls;

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use overlight_scene::{
    Blend, Bounds, EmitterId,
    particles::{Plane, Speck},
};
use rustc_hash::FxHashMap;

use self::{
    cuts::{Other, Spans},
    pool::{BLOCK, BlockRecord},
    routes::{Motion, Route},
    sort::Sorter,
    streams::{Running, Streams},
    trails::TrailPicture,
    walls::WallMap,
};
pub use self::{
    passes::{Layouts, ParticleDraw, ParticleDraws, Quantity},
    routes::Form,
    sheets::{Portrait, mirror_images, pixels_around},
};
#[cfg(test)]
pub use self::{sheets::SheetRecord, streams::StreamRecord, styles::SwarmRecord};
use crate::{
    art::{Encoder, Mix},
    gpu::{Bindings, Context, GpuArray, Scratch},
    rehearsal::Take,
    view::View,
};

/// Fewer tiny particles than this are not worth a pass over the whole picture.
const FEWEST_SPARK_BLOCKS: usize = 256;

/// `Settings` in `tally.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SettingsRecord {
    pub walls_placing: [f32; 4],
    pub keying: Vec2,
    pub probes_per_unit: f32,
    pub padding: u32,
}

/// The blocks of some streams, with bind groups to compute with them and to draw them.
struct BlockList {
    blocks: GpuArray<BlockRecord>,
    bindings: [Bindings; 2],
}

/// A sheet's key among the blended things, its form, its record and its picture.
type Sheet = (u32, Form, sheets::SheetRecord, wgpu::TextureView);

pub struct ParticleCache {
    streams: Streams,
    settings: GpuArray<SettingsRecord>,
    motions: FxHashMap<Motion, BlockList>,
    routes: BTreeMap<Route, (BlockList, Form)>,
    trails: FxHashMap<(EmitterId, usize), TrailPicture>,
    walls: Option<(WallMap, wgpu::TextureView)>,
    /// With the key of each slab among the blended things.
    sorter: Option<(Sorter, Vec<u32>)>,
    sheets: Vec<Sheet>,
    sheet_bindings: Vec<(GpuArray<sheets::SheetRecord>, Bindings)>,
    /// The light of the sparks, and what is bound where a kernel writes nothing.
    tallies: [Scratch; 2],
    spark_bindings: [Bindings; 2],
}

/// Takes over an old list's buffer, if there is one.
fn list_of(context: &mut Context, old: Option<BlockList>, streams: &Streams, members: &[&Running<'_>]) -> BlockList {
    let mut list = old.unwrap_or_else(|| BlockList {
        blocks: GpuArray::storage(context, "particle blocks"),
        bindings: Default::default(),
    });
    let blocks = members.iter().flat_map(|member| {
        let own = (0..).zip(&streams.known[&member.key].blocks);
        own.map(|(index, block)| BlockRecord { start: block * BLOCK, stream: member.index, first: index * BLOCK })
    });
    list.blocks.exchange(&mut blocks.collect());
    list
}

impl ParticleCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            streams: Streams::new(context),
            settings: GpuArray::new(context, "particle settings", wgpu::BufferUsages::UNIFORM),
            motions: FxHashMap::default(),
            routes: BTreeMap::new(),
            trails: FxHashMap::default(),
            walls: None,
            sorter: None,
            sheets: Vec::new(),
            sheet_bindings: Vec::new(),
            tallies: Default::default(),
            spark_bindings: Default::default(),
        }
    }

    /// `shows` says whether the view has the world, and the screen. `others` are its blended things.
    pub fn sync(
        &mut self,
        art: &mut Encoder<'_>,
        (view, shows): (&View, [bool; 2]),
        portraits: &[Portrait],
        others: impl Iterator<Item = Other>,
    ) {
        let (scene, mut settings) = (art.scene, SettingsRecord::zeroed());
        let running = self.streams.follow(art, view, shows);
        let context = &mut *art.context;

        let mut by_motion = FxHashMap::<_, Vec<_>>::default();
        running.iter().for_each(|stream| by_motion.entry(Motion::of(stream)).or_default().push(stream));
        let mut old = std::mem::take(&mut self.motions);
        self.motions = by_motion
            .into_iter()
            .map(|(motion, members)| {
                let list = list_of(context, old.remove(&motion), &self.streams, &members);
                (motion, list)
            })
            .collect();

        let landing: Vec<_> =
            running.iter().filter(|it| it.swarm.landing.is_some() && !it.emitter.is_on_screen).collect();
        let has_walls = scene.blockers().len() + scene.models().len() > 0;
        self.walls = landing.first().filter(|_| has_walls).map(|first| {
            let (record, reach) = (
                self.streams.records[first.index as usize],
                landing.iter().map(|it| it.reach).fold(Bounds::NOTHING, Bounds::union),
            );
            let mut walls = self.walls.take().map_or_else(|| WallMap::new(context), |old| old.0);
            let (map, texture) = walls.sync(context, scene, view, reach.footprint(), record.home.z + record.floor);
            (settings.walls_placing, settings.probes_per_unit) =
                (map.placing(view), map.texels_per_unit / walls::HALF_WALL_TEXELS);
            (walls, texture)
        });

        self.list_sheets(art, view, &running, portraits);
        let sheet_keys: Vec<_> =
            self.sheets.iter().filter(|sheet| !sheet.1.is_on_screen).map(|sheet| (sheet.0, None)).collect();
        settings.keying = self.list_routes(art, view, &running, others.chain(sheet_keys));
        self.settings.assign(&[settings]);
    }

    fn list_sheets(&mut self, art: &mut Encoder<'_>, view: &View, running: &[Running<'_>], portraits: &[Portrait]) {
        let (scene, mut old) = (art.scene, std::mem::take(&mut self.trails));
        self.sheets.clear();
        for (stream, trail) in running.iter().filter_map(|stream| Some((stream, stream.swarm.trail?))) {
            let (key, is_on_screen) = ((stream.key.0, stream.key.1), stream.emitter.is_on_screen);
            self.trails.entry(key).or_insert_with(|| {
                // A stream that is new to the view may be of another scene.
                let mut picture =
                    old.remove(&key).filter(|_| stream.is_known).unwrap_or_else(|| TrailPicture::new(art.context));
                let px_per_unit = if is_on_screen { view.record.scale_factor } else { view.framing.zoom };
                picture.sync(
                    trail,
                    stream.swarm.area.into(),
                    px_per_unit * stream.transform.x_axis.length(),
                    scene.time(),
                );
                let ((key, record), [latest, _]) = (sheets::of_trail(view, stream), picture.pictures(art.context));
                self.sheets.push((key, Form { is_on_screen, is_sheet: true, ..Form::default() }, record, latest));
                picture
            });
        }
        for (seed, (_, image)) in (0..).zip(mirror_images(scene, art.secrets)) {
            let Some(portrait) = portraits.iter().find(|portrait| portrait.subject == image.0.subject) else {
                continue;
            };
            let sheet = sheets::of_mirror_image(scene, view, image, portrait, seed);
            let form = Form { is_sheet: true, is_mirror_image: true, ..Form::default() };
            self.sheets.extend(sheet.map(|(key, record)| (key, form, record, portrait.picture.clone())));
        }
    }

    /// Returns the keying for the sort.
    fn list_routes(
        &mut self,
        &mut Encoder { ref mut context, scene, take, .. }: &mut Encoder<'_>,
        view: &View,
        running: &[Running<'_>],
        others: impl Iterator<Item = Other>,
    ) -> Vec2 {
        const BLENDED: Route = Route::Quads(false, Mix::Over);
        let mut by_route = BTreeMap::<_, Vec<_>>::new();
        running
            .iter()
            .filter_map(|stream| Some((Route::of(stream, view)?, stream)))
            .for_each(|(route, stream)| by_route.entry(route).or_default().push(stream));
        let blocks_in =
            |members: &[&Running<'_>]| members.iter().map(|it| self.streams.known[&it.key].blocks.len()).sum::<usize>();
        let has_room = 12 * view.size.element_product() as usize <= GpuArray::<u8>::most(context);
        if let Some(sparks) = by_route
            .extract_if(Route::Sparks.., |_, members| !has_room || blocks_in(members) < FEWEST_SPARK_BLOCKS)
            .next()
        {
            by_route.entry(BLENDED).or_default().extend(sparks.1);
        }

        let blended = by_route.get(&BLENDED).map_or(&[][..], |members| members);
        let spans = Spans::of(view, blended.iter().filter(|it| it.swarm.plane != Plane::Overhead).map(|it| it.reach));
        let cuts = spans.cuts(view, others);
        let has_overhead = blended.iter().any(|it| it.swarm.plane == Plane::Overhead);
        let is_sorted = match take {
            Take::Real => {
                !cuts.is_empty() || has_overhead || blended.iter().any(|it| it.swarm.blend != Blend::Additive)
            }
            _ => take == Take::Busy && !blended.is_empty(),
        };
        let keying = sort::keying(spans.whole());
        self.sorter = is_sorted.then(|| {
            let mut sorter = self.sorter.take().map_or_else(|| Sorter::new(context), |old| old.0);
            let slabs = sorter.plan(view, blocks_in(blended) as u32 * BLOCK, (keying, has_overhead), &cuts);
            (sorter, slabs)
        });

        // Of all the scene's effects, so that those that come and go compile nothing.
        let swarms = || scene.effects().flat_map(|(_, effect)| &effect.swarms);
        let has_puffs = swarms().any(|swarm| matches!(swarm.speck, Speck::Puff(_)));
        let has_images = swarms().any(|swarm| swarm.image.is_some() || matches!(swarm.speck, Speck::Image(..)));
        let mut old = std::mem::take(&mut self.routes);
        for (route, members) in by_route {
            let (is_on_screen, is_sorted) = (matches!(route, Route::Quads(true, _)), is_sorted && route == BLENDED);
            let list = list_of(context, old.remove(&route).map(|old| old.0), &self.streams, &members);
            self.routes
                .insert(route, (list, Form { is_on_screen, is_sorted, has_puffs, has_images, ..Form::default() }));
        }
        keying
    }
}
