//! Follows the scene's sprites for one view: which are near it, what changed, and in which batches they go.
//!
//! The work of a frame is in proportion to what changed and to what is near the view, never to the whole scene.

mod batches;
mod cells;
mod order;
mod residents;
mod subsets;

use std::ops::Range;

use glam::Vec3;
use overlight_scene::{Art, Bookmark, Carrier, ImageId, Look, Projection, Rect, Revision, Scene, Sprite};
use rustc_hash::FxHashMap;

pub use self::{
    batches::Batches,
    order::{LAST_STANDING_KEY, depth_key, nearness_of},
};
use self::{cells::Cells, residents::Residents};
use crate::{
    art::{ArtBuffers, Encoder, Generations},
    fog::Secrets,
    gpu::Context,
    silhouette::Palette,
    view::View,
};

/// Sprites that left the view, or came to rest, are tidied away once in this many frames with changes.
const FRAMES_BETWEEN_TIDYING: u32 = 240;
/// More sprites than this are taken to fill the view.
const WORTH_MEASURING: usize = 1024;

/// What sways or wades is drawn a little off its bounds.
fn slack(scene: &Scene) -> f32 {
    2.0 * scene.sound_metre()
}

/// A sprite as it was last seen.
#[derive(Clone, Default)]
struct Known {
    style: Option<Revision>,
    position: Vec3,
    /// How far its art reaches from its position, along either axis. Negative if it is not drawn.
    reach: f32,
    first_slot: u32,
    /// Zero unless it is near the view.
    slot_count: u16,
    is_loose: bool,
    has_moved: bool,
    /// Whether the fog may hide it, and whether it does. Both hold only while it is near the view.
    is_secret: bool,
    is_hidden: bool,
}

impl Known {
    #[inline]
    fn slots(&self) -> Range<u32> {
        self.first_slot..self.first_slot + u32::from(self.slot_count)
    }

    #[inline]
    fn shows_in(&self, area: Rect, view: &View) -> bool {
        self.reach >= 0.0 && area.grown(self.reach).contains(view.project(self.position))
    }
}

/// A change in one of these makes every sprite new.
#[derive(Clone, PartialEq)]
struct Rules {
    projection: Projection,
    largest_margin: f32,
    /// For a portrait, the index of its sprite, if it has one.
    subject: Option<Range<usize>>,
}

/// A change in one of these outdates the records of the sprites near the view.
#[derive(Clone, Copy, PartialEq)]
struct Looks {
    samples: u32,
    is_deep: bool,
    metre: f32,
    secrets: std::mem::Discriminant<Secrets>,
    actors_cover_actors: bool,
}

pub struct SpriteCache {
    /// By the scene's indices.
    known: Vec<Known>,
    cells: Cells,
    /// The sprites in `area`, and some that have left it. After `sync` they are in the order of their age.
    listed: Vec<u32>,
    area: Rect,
    residents: Residents,
    pub batches: Batches,
    bookmark: Option<Bookmark>,
    rules: Option<Rules>,
    looks: Option<Looks>,
    seen: Generations,
    /// The revision of each image that was measured for `Known::reach`, and its sprite if it has had just one.
    measured: FxHashMap<ImageId, (Revision, Option<u32>)>,
    images: Option<Revision>,
    frames_since_tidying: u32,
    needs_batching: bool,
    /// Whether any listed sprite may be a secret.
    has_secrets: bool,
    /// That of the sprite in hand.
    art: Vec<Art>,
}

impl SpriteCache {
    pub fn new(context: &mut Context) -> Self {
        Self {
            known: Vec::new(),
            cells: Cells::default(),
            listed: Vec::new(),
            area: Rect::NOTHING,
            residents: Residents::new(context),
            batches: Batches::default(),
            bookmark: None,
            rules: None,
            looks: None,
            seen: Generations::default(),
            measured: FxHashMap::default(),
            images: None,
            frames_since_tidying: 0,
            needs_batching: false,
            has_secrets: false,
            art: Vec::new(),
        }
    }

    pub fn tallest(&self) -> f32 {
        self.residents.tallest
    }

    pub fn buffers(&mut self) -> &mut ArtBuffers {
        &mut self.residents.buffers
    }

    pub fn palette(&mut self) -> &mut Palette {
        &mut self.residents.palette
    }

    /// `meets_strokes` says that blended strokes of the canvas must find their places among the sprites.
    pub fn sync(&mut self, encoder: &mut Encoder<'_>, view: &View, meets_strokes: bool) {
        let (scene, sprites) = (encoder.scene, encoder.scene.sprites());
        let subject = encoder.secrets.subject().map(|subject| match subject {
            Carrier::Sprite(id) => sprites.index_of(id).map_or(0..0, |index| index..index + 1),
            _ => 0..0,
        });
        let wanted = subject.clone().unwrap_or(0..sprites.slots().len());
        let (projection, largest_margin) = (view.framing.projection, encoder.materials.largest_margin);
        let rules = Rules { projection, largest_margin, subject: subject.clone() };
        let looks = Looks {
            samples: encoder.samples,
            is_deep: encoder.is_deep,
            metre: scene.sound_metre(),
            secrets: encoder.secrets.kind(),
            actors_cover_actors: scene.actors_cover_actors,
        };
        let bookmark = self.bookmark.replace(sprites.bookmark());
        let (mut has_changed, had_overflowed) = (bookmark != self.bookmark, self.residents.palette.has_overflowed);
        let has_same_rules = self.rules.replace(rules.clone()) == Some(rules);

        let changed = bookmark.filter(|_| has_same_rules).and_then(|bookmark| sprites.changed_since(bookmark));
        if changed.is_none() {
            self.forget();
        }
        self.known.resize(wanted.end, Known::default());
        match changed.filter(|_| subject.is_none()) {
            Some(ranges) => ranges.for_each(|range| self.follow(encoder, view, range)),
            None => self.follow(encoder, view, wanted),
        }
        if self.images.replace(scene.images_revision()) != Some(scene.images_revision()) {
            self.measure_again(encoder, view);
            has_changed = true;
        }
        has_changed |= self.rewrite(encoder, view, looks);
        self.frames_since_tidying += u32::from(has_changed);
        let tidies = self.frames_since_tidying >= FRAMES_BETWEEN_TIDYING;
        if !view.is_served_by(self.area, view.visible) || tidies {
            self.relist(encoder, view);
        }
        if self.residents.palette.has_overflowed && (tidies || !had_overflowed) {
            self.residents.renumber();
        }

        if self.has_secrets {
            self.conceal(encoder);
        }

        if std::mem::take(&mut self.needs_batching) | self.batches.set_meets_strokes(meets_strokes) {
            self.tidy_list();
            let shown = self.listed.iter().map(|&index| &self.known[index as usize]).filter(|known| !known.is_hidden);
            self.batches.group(&self.residents, shown.map(Known::slots));
        }
        self.residents.measure();
        self.batches.order(encoder.context, &mut self.residents, view, has_changed);
    }

    /// The area of picture space that holds every sprite in view.
    pub fn bounds(&self, view: &View) -> Rect {
        if self.listed.len() > WORTH_MEASURING {
            return view.visible;
        }
        self.bounds_of(view, self.listed.iter().flat_map(|&index| self.known[index as usize].slots()), 0.0)
    }

    /// The same for those with a silhouette.
    pub fn marked_bounds(&self, scene: &Scene, view: &View) -> Rect {
        if self.batches.marked.len() > WORTH_MEASURING {
            return view.visible;
        }
        self.bounds_of(view, self.batches.marked.iter().copied(), slack(scene))
    }

    fn bounds_of(&self, view: &View, slots: impl Iterator<Item = u32>, slack: f32) -> Rect {
        let bounds = slots.map(|slot| self.residents.area_of(slot, view).grown(slack));
        bounds.filter(|bounds| bounds.overlaps(view.visible)).fold(Rect::NOTHING, Rect::union)
    }

    /// The key of each blended image that meets strokes, and under a 2D camera its part of picture space.
    pub fn blended(&self, scene: &Scene, view: &View) -> impl Iterator<Item = (u32, Option<Rect>)> {
        let area = move |slot| self.residents.area_of(slot, view).grown(slack(scene));
        self.batches.keyed().iter().map(move |&(key, slot)| (key, (!view.orbits()).then(|| area(slot))))
    }

    /// Writes the records that a change of looks, of a picture or of a material has outdated. Says if there were any.
    fn rewrite(&mut self, encoder: &mut Encoder<'_>, view: &View, looks: Looks) -> bool {
        let (has_new_looks, styles) = (self.looks.replace(looks) != Some(looks), &self.residents.buffers.styles);
        let mut due = match encoder.outdated(&mut self.seen) {
            _ if has_new_looks => self.listed.clone(),
            Some(is_outdated) => {
                let slots = self.residents.slots.iter().zip(styles.iter());
                slots.filter(|(_, style)| is_outdated(style)).map(|(resident, _)| resident.owner).collect()
            }
            None => return false,
        };
        due.retain(|&index| self.known[index as usize].slot_count > 0);
        due.sort();
        due.dedup();
        due.iter().for_each(|&index| self.write(encoder, view, index));
        !due.is_empty()
    }

    fn conceal(&mut self, encoder: &Encoder<'_>) {
        self.has_secrets = false;
        for &index in &self.listed {
            let known = &mut self.known[index as usize];
            if let Some(id) = encoder.scene.sprites().id_at(index as usize).filter(|_| known.is_secret) {
                let is_hidden = encoder.secrets.hide(encoder.scene, id.into());
                self.needs_batching |= std::mem::replace(&mut known.is_hidden, is_hidden) != is_hidden;
                self.has_secrets = true;
            }
        }
    }

    fn forget(&mut self) {
        self.known.clear();
        self.listed.clear();
        self.measured.clear();
        self.residents.clear();
        (self.cells, self.area, self.needs_batching) = (Cells::default(), Rect::NOTHING, true);
    }

    /// The hot loop: most sprites that changed have only moved.
    #[inline]
    fn follow(&mut self, encoder: &mut Encoder<'_>, view: &View, range: Range<usize>) {
        for (index, sprite) in range.clone().zip(&encoder.scene.sprites().slots()[range]) {
            let known = &mut self.known[index];
            match (sprite, known.style) {
                (Some(sprite), Some(style)) if sprite.style_revision() == style => {
                    let position = sprite.position;
                    if position == known.position {
                        continue;
                    }
                    let is_plain_move = known.is_loose
                        && position.element_sum().is_finite()
                        && (position.z > 0.0) == (known.position.z > 0.0);
                    if is_plain_move {
                        (known.position, known.has_moved) = (position, true);
                        self.residents.move_to(known.slots(), position);
                        if known.slot_count > 0 || !known.shows_in(self.area, view) {
                            continue;
                        }
                    }
                }
                (None, None) => continue,
                _ => {}
            }
            self.renew(encoder, view, index as u32);
        }
    }

    /// Takes in all that a sprite now is.
    #[inline(never)]
    fn renew(&mut self, encoder: &mut Encoder<'_>, view: &View, index: u32) {
        let sprite = encoder.scene.sprites().slots()[index as usize].as_ref();
        let drawn = sprite.filter(|sprite| sprite.visible && sprite.position.element_sum().is_finite());
        let reach = drawn.map_or(-1.0, |sprite| self.measure(encoder, view.framing.projection, (index, sprite)));
        let known = &mut self.known[index as usize];
        let position = sprite.map_or(Vec3::ZERO, |sprite| sprite.position);
        known.has_moved |= known.style.is_some() && known.position != position;
        (known.style, known.position, known.reach) = (sprite.map(Sprite::style_revision), position, reach);
        known.is_loose = reach >= 0.0 && (known.has_moved || reach > cells::CELL);
        match (reach >= 0.0, known.is_loose) {
            (false, _) => self.cells.remove(index),
            (true, true) => self.cells.loosen(index),
            (true, false) => self.cells.file(index, view.project(position), reach),
        }
        if known.shows_in(self.area, view) {
            self.write_art(encoder, index);
        } else {
            self.delist(index);
        }
    }

    /// Negative if the sprite's numbers make no picture.
    fn measure(&mut self, encoder: &Encoder<'_>, projection: Projection, (index, sprite): (u32, &Sprite)) -> f32 {
        let (scene, margin) =
            (encoder.scene, if sprite.material.is_some() { encoder.materials.largest_margin } else { 0.0 });
        self.take_art(scene, projection, sprite);
        let reaches = self.art.iter().map(|art| {
            let Look::Image(id) = art.look else { return 0.0 };
            let image = scene.image_or_checkerboard(id);
            self.measured.entry(id).or_insert((image.revision(), Some(index))).1.take_if(|only| *only != index);
            let (half, transform) = (image.size().as_vec2() / 2.0, art.picture_from_texel);
            (transform.transform_point2(half).abs() + transform.matrix2.abs() * (half + margin)).max_element()
        });
        Some(reaches.fold(0.0, f32::max)).filter(|reach| reach.is_finite()).unwrap_or(-1.0)
    }

    /// Renews the sprites whose images were replaced or removed.
    fn measure_again(&mut self, encoder: &mut Encoder<'_>, view: &View) {
        let scene: &Scene = encoder.scene;
        let changed: FxHashMap<_, _> =
            self.measured.extract_if(|&id, seen| scene.image_or_checkerboard(id).revision() != seen.0).collect();
        if let Some(mut sprites) = changed.values().map(|seen| seen.1).collect::<Option<Vec<_>>>() {
            sprites.sort_unstable();
            return sprites.into_iter().for_each(|index| self.renew(encoder, view, index));
        }
        for (index, sprite) in (0..).zip(scene.sprites().slots()).take(self.known.len()) {
            let mut images =
                sprite.iter().flat_map(|sprite| sprite.parts.iter().map(|part| part.image).chain([sprite.image]));
            if images.any(|image| changed.contains_key(&image)) && self.known[index as usize].style.is_some() {
                self.renew(encoder, view, index);
            }
        }
    }

    fn take_art(&mut self, scene: &Scene, projection: Projection, sprite: &Sprite) {
        self.art.clear();
        sprite.art(scene, projection).for_each(|art| self.art.push(art));
    }

    fn write(&mut self, encoder: &mut Encoder<'_>, view: &View, index: u32) {
        if let Some(sprite) = &encoder.scene.sprites().slots()[index as usize] {
            self.take_art(encoder.scene, view.framing.projection, sprite);
            self.write_art(encoder, index);
        }
    }

    fn write_art(&mut self, encoder: &mut Encoder<'_>, index: u32) {
        let (known, Some(sprite)) = (&mut self.known[index as usize], &encoder.scene.sprites().slots()[index as usize])
        else {
            return;
        };
        let (slots, batches_hold) = self.residents.write(encoder, (index, sprite, &self.art), known.slots());
        if known.slot_count == 0 {
            self.listed.push(index);
        }
        (known.first_slot, known.slot_count) = (slots.start, slots.len() as u16);
        known.is_secret = encoder.secrets.may_hide(sprite.in_fog.settled(sprite.is_actor()));
        self.has_secrets |= known.is_secret;
        self.needs_batching |= !batches_hold | (!known.is_secret && std::mem::take(&mut known.is_hidden));
    }

    fn delist(&mut self, index: u32) {
        let known = &mut self.known[index as usize];
        self.needs_batching |= known.slot_count > 0;
        self.residents.release(known.slots());
        known.slot_count = 0;
    }

    fn tidy_list(&mut self) {
        self.listed.retain(|&index| self.known[index as usize].slot_count > 0);
        self.listed.sort();
        self.listed.dedup();
    }

    fn relist(&mut self, encoder: &mut Encoder<'_>, view: &View) {
        if self.frames_since_tidying >= FRAMES_BETWEEN_TIDYING {
            self.frames_since_tidying = 0;
            for index in self.cells.loose().to_vec() {
                let known = &mut self.known[index as usize];
                if !std::mem::take(&mut known.has_moved) && known.reach <= cells::CELL {
                    known.is_loose = false;
                    self.cells.file(index, view.project(known.position), known.reach);
                }
            }
        }
        self.area = view.surroundings(view.visible);
        for listed in 0..self.listed.len() {
            if !self.known[self.listed[listed] as usize].shows_in(self.area, view) {
                self.delist(self.listed[listed]);
            }
        }
        let is_new = |&index: &u32| {
            self.known[index as usize].slot_count == 0 && self.known[index as usize].shows_in(self.area, view)
        };
        let mut entering: Vec<_> = self.cells.near(self.area).filter(is_new).collect();
        // Slots in the order of age keep later writes and reads sequential.
        entering.sort_unstable();
        entering.into_iter().for_each(|index| self.write(encoder, view, index));
    }
}
