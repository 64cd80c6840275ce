//! Keeps the level's art near a view on the GPU. While the view stays in that area, a level costs the CPU nothing.

use std::sync::Arc;

use glam::Vec2;
use overlight_scene::{
    Art, Blend, Color, Rect, Revision, Role, Technique, Thing, WaterId,
    level::{Layer, LayerArt},
};

use crate::{
    RenderError,
    art::{
        ArtBuffers, Encoded, Encoder, Generations, Kind, Mix, PlaceRecord, QuadIndices, Quads, Run, Shape, StyleRecord,
        Zone,
    },
    fog::Secrets,
    gpu::{Context, GpuArray},
    material::Finish,
    view::View,
};

#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    samples: u32,
    orbits: bool,
    snaps_to_texels: bool,
}

pub struct LevelCache {
    pub buffers: ArtBuffers,
    /// All of it, in the editor's order. Under a 3D camera, just the floor.
    pub paint: Vec<Run>,
    /// Where light snaps to texels: the index up to which that lies on the world's, and the one up to which it cannot be
    /// cut away either.
    pub on_texels: [u32; 2],
    /// The opaque texels of what stands.
    pub cover: Vec<Run>,
    /// The soft texels of what stands, in the editor's order.
    pub veil: Vec<Run>,
    /// How far the highest texel is above its ground.
    pub tallest: f32,
    /// The waters that its tiles name, by their numbers, each with the area of picture space that holds those tiles.
    pub waters: Vec<(WaterId, Rect)>,
    /// What each place is.
    pub things: Arc<[Thing]>,
    /// How often its art has been gathered.
    pub gatherings: u64,
    /// For each visible layer, its parallax and the area that was gathered.
    areas: Vec<(Vec2, Rect)>,
    inputs: Option<Inputs>,
    revision: Option<Revision>,
    seen: Generations,
}

/// The part of a layer that shows, before its parallax.
fn showing(view: &View, parallax: Vec2) -> Rect {
    view.visible.moved((parallax - 1.0) * view.record.parallax_shift)
}

impl LevelCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            buffers: ArtBuffers::new(context),
            paint: Vec::new(),
            on_texels: [0; 2],
            cover: Vec::new(),
            veil: Vec::new(),
            tallest: 0.0,
            waters: Vec::new(),
            things: Arc::default(),
            gatherings: 0,
            areas: Vec::new(),
            inputs: None,
            revision: None,
            seen: Generations::default(),
        }
    }

    pub fn sync(&mut self, encoder: &mut Encoder<'_>, view: &View) {
        let (scene, samples) = (encoder.scene, encoder.samples);
        let inputs = Inputs { samples, orbits: view.orbits(), snaps_to_texels: scene.lighting.snaps_to_texels };
        let changes = self.revision.replace(scene.level_revision()).and_then(|seen| scene.level_changes_since(seen));
        let is_near = |change: &Rect| self.areas.iter().any(|(_, area)| area.overlaps(*change));
        let was_edited = changes.is_none_or(|changes| changes.iter().any(is_near));
        let is_served = |&(parallax, area): &(Vec2, Rect)| view.is_served_by(area, showing(view, parallax));
        let is_outdated = encoder.outdated(&mut self.seen).is_some_and(|test| self.buffers.styles.iter().any(test));
        if self.inputs.replace(inputs) != Some(inputs) || was_edited || is_outdated || !self.areas.iter().all(is_served)
        {
            self.gather(encoder, view);
        }
    }

    fn gather(&mut self, encoder: &mut Encoder<'_>, view: &View) {
        let scene = encoder.scene;
        // A local map's patches are drawn at different times, and must agree.
        let is_still = matches!(encoder.secrets, Secrets::AllThatMoves);
        // Standing art is drawn up to three times, in up to four pieces.
        let most = (QuadIndices::most(encoder.context) / 4).min(GpuArray::<StyleRecord>::most(encoder.context));
        let (mut pieces, mut places, mut piece_of_place, mut things) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        self.areas.clear();
        self.waters.clear();
        self.gatherings += 1;
        self.tallest = 0.0;
        for (index, layer) in
            scene.level().layers.iter().enumerate().filter(|(_, layer)| layer.visible && layer.opacity > 0.0)
        {
            let area = view.surroundings(showing(view, layer.parallax));
            self.areas.push((layer.parallax, area));
            let art = scene.layer_art(index, area);
            if places.len() + art.placed.len().max(art.pieces.len()) > most {
                encoder.context.report(RenderError::TooMany { what: "tiles", limit: most });
                continue;
            }
            let first = pieces.len();
            pieces.extend(art.pieces.iter().map(|piece| {
                let finish = finish_in(layer, *encoder.materials.finish(piece.material));
                let look = if is_still { scene.image_of(piece.art.look, 0.0).into() } else { piece.art.look };
                let mut encoded = encoder.encode(&Art { look, ..piece.art }, &finish, piece.height() > 0.0);
                self.tallest = self.tallest.max(encoded.shape.top(piece.height()));
                encoded.record.set_parallax(layer.parallax);
                if scene.level().tints_like_tiled && layer.tint != Color::WHITE {
                    encoded.record.set_bleached();
                }
                if has_core(&encoded) {
                    encoded.record.set_has_core();
                }
                encoded
            }));
            self.mark_water(&art, &mut pieces[first..]);
            places.extend(
                art.placed.iter().map(|placed| PlaceRecord::new(placed.anchor, (first + placed.piece) as u32, 0)),
            );
            things.extend(art.placed.iter().map(|placed| placed.thing));
            piece_of_place.extend(art.placed.iter().map(|placed| first + placed.piece));
        }

        let mut quads = Quads::default();
        let placed = || (0..).zip(piece_of_place.iter().map(|&piece| &pieces[piece]));
        [&mut self.paint, &mut self.cover, &mut self.veil].into_iter().for_each(Vec::clear);
        self.on_texels = [0; 2];
        for (place, piece) in placed().filter(|(_, piece)| !view.orbits() || piece.shape.zone == Zone::Floor) {
            let mix = if matches!(piece.kind, Kind::Opaque | Kind::Masked) { Mix::Over } else { piece.kind.mix() };
            let start = quads.index_count();
            quads.push(&mut self.paint, piece.program, mix, place, piece.shape.pieces.min(Shape::WHOLE));
            let may_go_on = scene.lighting.snaps_to_texels && self.on_texels[0] == start;
            if may_go_on && piece.lies_on_texels(places[place as usize].position) {
                let stays_whole = self.on_texels[1] == start && !piece.is_cuttable();
                self.on_texels[..1 + usize::from(stays_whole)].fill(quads.index_count());
            }
        }
        let standing = || placed().filter(|(_, piece)| piece.shape.zone != Zone::Floor);
        for (place, piece) in standing().filter(|(_, piece)| has_core(piece)) {
            quads.push(&mut self.cover, piece.program, Mix::Core, place, piece.shape.pieces);
        }
        for (place, piece) in standing().filter(|(_, piece)| piece.kind.mix().is_blended()) {
            quads.push(&mut self.veil, piece.program, piece.kind.mix(), place, piece.shape.pieces);
        }
        if quads.len() > QuadIndices::most(encoder.context) {
            encoder.context.report(RenderError::TooMany { what: "tiles", limit: most });
            quads.truncate(self.paint.last().map_or(0, |run| run.indices.end as usize / 6));
            (self.cover, self.veil) = Default::default();
        }
        self.buffers.styles.assign(&pieces.iter().map(|piece| piece.record).collect::<Vec<_>>());
        self.buffers.places.assign(&places);
        self.buffers.set_quads(&quads);
        self.things = things.into();
    }

    fn mark_water(&mut self, art: &LayerArt, pieces: &mut [Encoded]) {
        for placed in &art.placed {
            let (Role::Bed(id), piece) = (art.pieces[placed.piece].art.role, &mut pieces[placed.piece]) else {
                continue;
            };
            let index = self.waters.iter().position(|water| water.0 == id).unwrap_or_else(|| {
                self.waters.push((id, Rect::NOTHING));
                self.waters.len() - 1
            });
            self.waters[index].1 = self.waters[index].1.union(piece.shape.bounds.moved(placed.anchor.truncate()));
            piece.record.set_water(u8::try_from(index + 1).unwrap_or(0));
        }
    }
}

fn finish_in(layer: &Layer, finish: Finish) -> Finish {
    let technique = match layer.blend {
        Blend::Auto => finish.technique,
        blend @ (Blend::Multiply | Blend::Additive | Blend::Screen) => {
            Technique { blend, lit: false, ..finish.technique }
        }
        blend => Technique { blend, ..finish.technique },
    };
    Finish { technique, ..finish }
}

/// Whether some of its texels may hide what is behind them.
fn has_core(piece: &Encoded) -> bool {
    piece.kind <= Kind::Alpha && piece.record.tint >> 24 == 255
}
