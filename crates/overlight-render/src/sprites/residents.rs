//! The records of the sprites near a view. Each image of a sprite has one slot, and a sprite's slots are consecutive.

use std::ops::Range;

use glam::Vec3;
use overlight_scene::{Art, Rect, SilhouettePattern, Sprite};
use rustc_hash::FxHashMap;

use crate::{
    RenderError,
    art::{self, ArtBuffers, Class, Encoded, Encoder, Kind, PlaceRecord, QuadIndices, Shape, StyleRecord},
    gpu::{Context, GpuArray},
    silhouette::Palette,
    view::View,
};

#[derive(Clone, Copy, Default)]
pub struct Resident {
    pub shape: Shape,
    /// An index into [`Residents::classes`].
    pub class: u32,
    /// It is soft, but its opaque texels are drawn with the solids, since no one sort key suits all of it.
    pub has_core: bool,
    pub has_pattern: bool,
    /// Its sprite's index in the scene.
    pub owner: u32,
}

impl Resident {
    fn batches_like(&self, other: &Self) -> bool {
        let batching = |it: &Self| (it.class, it.has_core, it.has_pattern, it.shape.pieces, it.shape.zone);
        batching(self) == batching(other)
    }
}

pub struct Residents {
    pub buffers: ArtBuffers,
    pub slots: Vec<Resident>,
    pub classes: Vec<Class>,
    pub palette: Palette,
    /// The height of the highest texel of any.
    pub tallest: f32,
    /// An area of picture space that holds each of them, from its position.
    pub extent: Rect,
    /// Whether the one that set `tallest` may have sunk, shrunk or gone.
    has_lost_tallest: bool,
    /// The first slots of the free runs, by their length.
    free: FxHashMap<usize, Vec<u32>>,
    scratch: Vec<Encoded>,
}

impl Residents {
    pub fn new(context: &mut Context) -> Self {
        Self {
            buffers: ArtBuffers::new(context),
            slots: Vec::new(),
            classes: Vec::new(),
            palette: Palette::default(),
            tallest: 0.0,
            extent: Rect::default(),
            has_lost_tallest: false,
            free: FxHashMap::default(),
            scratch: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.classes.clear();
        self.palette.clear();
        self.free.clear();
        (self.tallest, self.extent) = (0.0, Rect::default());
        self.buffers.places.resize(0);
        self.buffers.styles.resize(0);
    }

    pub fn release(&mut self, slots: Range<u32>) {
        if !slots.is_empty() {
            self.free.entry(slots.len()).or_default().push(slots.start);
        }
        for slot in slots.map(|slot| slot as usize) {
            self.change_top(self.top_of(slot), 0.0);
            self.slots[slot].shape = Shape::default();
        }
    }

    /// In picture space.
    pub fn area_of(&self, slot: u32, view: &View) -> Rect {
        self.slots[slot as usize].shape.bounds.moved(view.project(self.buffers.places[slot as usize].position))
    }

    /// Zero for a free slot.
    fn top_of(&self, slot: usize) -> f32 {
        let shape = &self.slots[slot].shape;
        if shape.pieces == 0 { 0.0 } else { shape.top(self.buffers.places[slot].position.z) }
    }

    #[inline]
    fn change_top(&mut self, old: f32, new: f32) {
        self.has_lost_tallest |= old >= self.tallest && new < old;
        self.tallest = self.tallest.max(new);
    }

    /// The maps over the ground grow with `tallest`, so it must come down again.
    pub fn measure(&mut self) {
        if std::mem::take(&mut self.has_lost_tallest) {
            self.tallest = (0..self.slots.len()).map(|slot| self.top_of(slot)).fold(0.0, f32::max);
            self.extent = self.slots.iter().map(|it| it.shape.bounds).fold(Rect::default(), Rect::union);
        }
    }

    #[inline]
    pub fn move_to(&mut self, slots: Range<u32>, position: Vec3) {
        for slot in slots {
            let old = std::mem::replace(&mut self.buffers.places.edit(slot as usize).position, position);
            if old.z != position.z {
                let shape = self.slots[slot as usize].shape;
                self.change_top(shape.top(old.z), self.top_of(slot as usize));
            }
        }
    }

    /// Writes a sprite's records, into its old slots if they fit. Also says whether the batches are still right.
    pub fn write(
        &mut self,
        encoder: &mut Encoder<'_>,
        (owner, sprite, art): (u32, &Sprite, &[Art]),
        old: Range<u32>,
    ) -> (Range<u32>, bool) {
        let finish = encoder.materials.finish(sprite.material);
        let mut images = std::mem::take(&mut self.scratch);
        images.extend(art.iter().map(|art| encoder.encode(art, finish, sprite.position.z > 0.0 || encoder.is_deep)));
        let mut slots = old.clone();
        if old.len() != images.len() {
            self.release(old.clone());
            slots = self.allocate(encoder.context, images.len());
        }

        // All parts are drawn the way that the softest needs, so that they stay together and in order.
        let kind = images.iter().map(|image| image.kind).max().unwrap_or(Kind::Opaque);
        let class =
            self.class_index(Class { is_marked: sprite.silhouette.is_some(), program: images[0].program, kind });
        let bounds = images.iter().fold(Rect::NOTHING, |bounds, image| bounds.union(image.shape.bounds));
        let mut batches_hold = slots == old;
        for (slot, Encoded { mut record, shape, .. }) in slots.clone().zip(images.drain(..)) {
            let has_core = kind == Kind::Alpha && shape.is_slanted && record.tint >> 24 == 255;
            if has_core {
                record.set_has_core();
            }
            if let Some(silhouette) = sprite.silhouette {
                record.mark = self.palette.numbered(art::mark_of(silhouette, bounds.size().y));
            }
            let old_top = self.top_of(slot as usize);
            self.extent = self.extent.union(shape.bounds);
            record.params = sprite.params.into();
            let has_pattern = sprite.silhouette.is_some_and(|silhouette| silhouette.pattern != SilhouettePattern::Fill);
            let resident = Resident { shape, class, has_core, has_pattern, owner };
            batches_hold &= std::mem::replace(&mut self.slots[slot as usize], resident).batches_like(&resident);
            self.buffers.styles.set(slot as usize, record);
            self.buffers.places.set(slot as usize, PlaceRecord::new(sprite.position, slot, 0));
            self.change_top(old_top, self.top_of(slot as usize));
        }
        self.scratch = images;
        (slots, batches_hold)
    }

    /// Frees the numbers of marks that nobody wears any more, such as those that a pulsing silhouette has been through.
    pub fn renumber(&mut self) {
        self.palette.clear();
        for (slot, resident) in self.slots.iter().enumerate().filter(|(_, resident)| resident.shape.pieces != 0) {
            if self.classes[resident.class as usize].is_marked {
                let record = self.buffers.styles[slot];
                self.buffers.styles.set(slot, StyleRecord { mark: self.palette.numbered(record.mark), ..record });
            }
        }
    }

    fn allocate(&mut self, context: &mut Context, count: usize) -> Range<u32> {
        if let Some(first) = self.free.get_mut(&count).and_then(Vec::pop) {
            return first..first + count as u32;
        }
        let limit =
            GpuArray::<StyleRecord>::most(context).min(PlaceRecord::MOST_STYLES).min(QuadIndices::most(context));
        let (first, end) = (self.slots.len(), self.slots.len() + count);
        if end > limit || count > u16::MAX.into() {
            context.report(RenderError::TooMany { what: "sprites", limit });
            return 0..0;
        }
        self.slots.resize(end, Resident::default());
        self.buffers.places.resize(end);
        self.buffers.styles.resize(end);
        first as u32..end as u32
    }

    fn class_index(&mut self, class: Class) -> u32 {
        let index = self.classes.iter().position(|&known| known == class).unwrap_or_else(|| {
            self.classes.push(class);
            self.classes.len() - 1
        });
        index as u32
    }
}
