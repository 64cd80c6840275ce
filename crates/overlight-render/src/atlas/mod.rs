//! Packs the images in use into the layers of one texture, so that a change of image never ends a batch.
//!
//! Each image is trimmed to its visible texels. Shaders clamp to its rectangle, so it needs no padding.

mod pages;
mod texels;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use overlight_scene::{Clip, ClipId, ImageId, Look, Opacity, Rect, Region, Revision, Scene};
use rustc_hash::FxHashMap;

use self::pages::{Pages, Spot};
use crate::{
    RenderError,
    gpu::{Context, GpuArray},
    outdating::Outdating,
};

/// `Picture` in `atlas.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PictureRecord {
    pub bounds: [f32; 4],
    pub atlas_min: u32,
    pub atlas_size: u32,
    pub page: u32,
    pub has_diamond: u32,
    pub diamond: [f32; 4],
    pub size: [f32; 2],
    pub padding: [u32; 2],
}

/// An image or clip in the atlas.
#[derive(Clone, Copy)]
pub struct Picture {
    /// Its record's index, which stays the same when the atlas is packed again.
    pub index: u32,
    pub opacity: Opacity,
    /// The texels that are drawn.
    pub bounds: Rect,
    pub size: Vec2,
    pub has_highlights: bool,
    /// Its colours, and under them its relief and its glow, if it has those.
    planes: u32,
}

impl Picture {
    /// The room that it takes.
    fn extent(&self) -> UVec2 {
        let size = self.bounds.size().as_uvec2();
        UVec2::new(size.x, size.y + texels::plane_step(size.y) * (self.planes - 1))
    }
}

/// Where texels come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Scene(ImageId),
    /// The renderer made them, as it does glyphs, and releases them itself.
    Own(u64),
}

/// In place of a picture's index.
pub const NO_PICTURE: u32 = u32::MAX;

/// The highest bits of `PictureRecord::page`.
const NO_MIPS: u32 = 1 << 31;
const HAS_RELIEF: u32 = 1 << 30;
const HAS_GLOW: u32 = 1 << 29;
const PAGE_BITS: u32 = 0xff;

/// Which kinds of map any image has had.
#[derive(Clone, Copy, Default)]
pub struct Maps {
    pub relief: bool,
    pub highlights: bool,
    pub glow: bool,
}

struct Resident {
    picture: Picture,
    texels: Region,
    /// `None` if it did not fit, and the record is the checkerboard's.
    spot: Option<Spot>,
}

pub struct Atlas {
    images: FxHashMap<Source, Resident>,
    clips: FxHashMap<ClipId, (Picture, Option<Clip>)>,
    pub records: GpuArray<PictureRecord>,
    free_records: Vec<u32>,
    pages: Pages,
    unsent: Vec<Source>,
    seen: Option<(Revision, Revision)>,
    /// Of the pictures that were handed out.
    pub changes: Outdating,
    /// Rises when all pictures are gone, the renderer's own too.
    pub resets: u64,
    pub maps: Maps,
}

fn corners(rect: Rect) -> [f32; 4] {
    [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
}

impl Atlas {
    pub fn new(context: &mut Context) -> Self {
        Self {
            images: FxHashMap::default(),
            clips: FxHashMap::default(),
            records: GpuArray::storage(context, "pictures"),
            free_records: Vec::new(),
            pages: Pages::new(UVec2::ZERO, false),
            unsent: Vec::new(),
            seen: None,
            changes: Outdating::default(),
            resets: 0,
            maps: Maps::default(),
        }
    }

    /// Drops what the scene no longer has, and makes room for mipmaps once a filter needs them.
    pub fn sync(&mut self, scene: &Scene, needs_mips: bool) {
        if needs_mips && self.pages.mip_levels == 1 {
            self.images.clear();
            self.clips.clear();
            self.free_records.clear();
            (0..self.records.len() as u32).for_each(|index| self.changes.outdate(index));
            self.records.resize(0);
            self.pages = Pages::new(UVec2::ZERO, true);
            self.resets += 1;
        }
        let revisions = (scene.images_revision(), scene.level_revision());
        let Some(seen) = self.seen.replace(revisions).filter(|&seen| seen != revisions) else { return };
        let free_before = self.free_records.len();
        if seen.0 != revisions.0 {
            let is_outdated = |&(source, resident): &(&Source, &Resident)| match *source {
                Source::Scene(id) => scene.image_or_checkerboard(id).revision() != resident.texels.revision(),
                Source::Own(_) => false,
            };
            let outdated: Vec<_> = self.images.iter().filter(is_outdated).map(|(&source, _)| source).collect();
            outdated.into_iter().for_each(|source| self.release(source));
        }
        let has_lost_frames =
            |id: ClipId| scene.images_of(id.into()).any(|image| !self.images.contains_key(&Source::Scene(image)));
        let outdated = self.clips.extract_if(|&id, (_, clip)| scene.clip(id) != clip.as_ref() || has_lost_frames(id));
        self.free_records.extend(outdated.map(|(_, (gone, _))| gone.index));
        self.free_records[free_before..].iter().for_each(|&index| self.changes.outdate(index));
    }

    #[inline]
    pub fn picture(&mut self, context: &mut Context, scene: &Scene, look: Look) -> Picture {
        match look {
            Look::Image(image) => self.image(context, scene, image),
            Look::Clip(clip) => self.clips.get(&clip).map(|known| known.0).unwrap_or_else(|| {
                let opacity = scene.images_of(look).map(|image| self.image(context, scene, image).opacity).max();
                let size = scene.size_of(look);
                let picture = Picture {
                    index: self.new_record(),
                    opacity: opacity.unwrap_or(Opacity::Solid),
                    bounds: Rect::at(Vec2::ZERO, size),
                    size,
                    has_highlights: scene
                        .images_of(look)
                        .any(|image| scene.image_or_checkerboard(image).has_highlights()),
                    planes: 1,
                };
                self.clips.insert(clip, (picture, scene.clip(clip).cloned()));
                picture
            }),
        }
    }

    /// That of an image's picture, or [`NO_PICTURE`].
    pub fn index_of(&mut self, context: &mut Context, scene: &Scene, image: Option<ImageId>) -> u32 {
        image.map_or(NO_PICTURE, |image| self.image(context, scene, image).index)
    }

    #[inline]
    fn image(&mut self, context: &mut Context, scene: &Scene, id: ImageId) -> Picture {
        self.images.get(&Source::Scene(id)).map(|resident| resident.picture).unwrap_or_else(|| {
            // Nothing is kept under a stale handle, which another scene may yet give to an image.
            if scene.image(id).is_none() && id != ImageId::default() {
                return self.image(context, scene, ImageId::default());
            }
            let picture = self.admit(context, Source::Scene(id), scene.image_or_checkerboard(id));
            if scene.is_live(id) {
                self.records.edit(picture.index as usize).page |= NO_MIPS;
            }
            picture
        })
    }

    pub fn release(&mut self, source: Source) {
        if let Some(gone) = self.images.remove(&source) {
            self.free_records.push(gone.picture.index);
            gone.spot.into_iter().for_each(|spot| self.pages.free(spot));
        }
    }

    /// Puts a texture in the place of a live image that is in the atlas.
    pub fn overwrite(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        id: ImageId,
        texture: &wgpu::Texture,
    ) {
        if let Some(Spot { page, corner, .. }) = self.images.get(&Source::Scene(id)).and_then(|resident| resident.spot)
        {
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: page };
            let to = wgpu::TexelCopyTextureInfo { origin, ..self.pages.texture(context, encoder).0.as_image_copy() };
            encoder.copy_texture_to_texture(texture.as_image_copy(), to, texture.size());
        }
    }

    pub fn admit(&mut self, context: &mut Context, source: Source, image: &Region) -> Picture {
        let outline = image.outline();
        // A smooth filter fades out into clear texels, so it needs a few.
        let margin = if self.pages.mip_levels > 1 && outline.min != outline.max { 4 } else { 0 };
        let (min, max) = (outline.min.saturating_sub(UVec2::splat(margin)), (outline.max + margin).min(image.size()));
        let (relief, highlights, glow) = (image.relief().is_some(), image.has_highlights(), image.glow().is_some());
        self.maps = Maps {
            relief: self.maps.relief || relief,
            highlights: self.maps.highlights || highlights,
            glow: self.maps.glow || glow,
        };
        let is_padded = (min, max) != (outline.min, outline.max);
        let picture = Picture {
            index: self.new_record(),
            opacity: if is_padded { outline.opacity.max(Opacity::Masked) } else { outline.opacity },
            bounds: Rect { min: min.as_vec2(), max: max.as_vec2() },
            size: image.size().as_vec2(),
            has_highlights: highlights,
            planes: 1 + u32::from(relief) + u32::from(glow),
        };
        *self.records.edit(picture.index as usize) = PictureRecord {
            bounds: corners(picture.bounds),
            page: if relief { HAS_RELIEF } else { 0 } | if glow { HAS_GLOW } else { 0 },
            has_diamond: outline.diamond.is_some().into(),
            diamond: corners(outline.diamond.unwrap_or_default()),
            size: picture.size.into(),
            ..Zeroable::zeroed()
        };

        let (size, limit) = (picture.extent(), context.limits.max_texture_dimension_2d.min(16384));
        if size.max_element() > limit {
            context.report(RenderError::ImageTooLarge { size: image.size(), limit });
        } else if size.cmpgt(self.pages.size()).any() {
            self.repack(context, size.max(self.pages.size()));
        }
        let spot = self.find_spot(context, source, picture);
        self.images.insert(source, Resident { picture, texels: image.clone(), spot });
        picture
    }

    fn repack(&mut self, context: &mut Context, page_size: UVec2) {
        self.pages = Pages::new(page_size, self.pages.mip_levels > 1);
        let mut images = std::mem::take(&mut self.images);
        for (&source, resident) in &mut images {
            resident.spot = self.find_spot(context, source, resident.picture);
        }
        self.images = images;
    }

    fn find_spot(&mut self, context: &mut Context, source: Source, picture: Picture) -> Option<Spot> {
        // The page's index travels in eight bits.
        let (size, pages) = (picture.bounds.size().as_uvec2(), context.limits.max_texture_array_layers.min(256));
        self.unsent.push(source);
        if picture.extent().cmpgt(self.pages.size()).any() {
            return None;
        }
        let Some(spot) = self.pages.allocate(picture.extent(), pages) else {
            context.report(RenderError::AtlasFull { pages });
            return None;
        };
        let record = self.records.edit(picture.index as usize);
        (record.atlas_min, record.atlas_size, record.page) =
            (spot.corner.x | spot.corner.y << 16, size.x | size.y << 16, spot.page | record.page & !PAGE_BITS);
        Some(spot)
    }

    fn new_record(&mut self) -> u32 {
        self.free_records.pop().unwrap_or_else(|| self.records.push(Zeroable::zeroed()) as u32)
    }

    /// Makes one picture show another, stretched to its own size.
    fn stand_in(&mut self, picture: Picture, shown: Picture) {
        let (mut record, stretch) = (self.records[shown.index as usize], (picture.size / shown.size).to_array());
        for corners in [&mut record.bounds, &mut record.diamond] {
            *corners = std::array::from_fn(|i| corners[i] * stretch[i % 2]);
        }
        self.records.set(picture.index as usize, PictureRecord { size: picture.size.into(), ..record });
    }

    /// Sends what is new, and shows each clip's current frame.
    pub fn upload(
        &mut self,
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
    ) -> wgpu::TextureView {
        let homeless: Vec<_> = self
            .unsent
            .iter()
            .filter_map(|id| self.images.get(id))
            .filter(|image| image.spot.is_none())
            .map(|image| image.picture)
            .collect();
        for picture in homeless {
            let checkerboard = self.image(context, scene, ImageId::default());
            self.stand_in(picture, checkerboard);
        }
        let clips = std::mem::take(&mut self.clips);
        for (&clip, &(picture, _)) in &clips {
            let frame = self.image(context, scene, scene.image_of(clip.into(), scene.time()));
            self.stand_in(picture, frame);
        }
        self.clips = clips;
        self.records.upload(context, encoder);

        let mip_levels = self.pages.mip_levels;
        self.unsent.sort_unstable();
        self.unsent.dedup();
        let images = self.unsent.drain(..).filter_map(|id| {
            let resident = self.images.get(&id)?;
            let [min, max] = [resident.picture.bounds.min, resident.picture.bounds.max].map(|corner| corner.as_uvec2());
            Some((resident.spot?, texels::mip_chain(&resident.texels, min, max, mip_levels)))
        });
        self.pages.write(context, encoder, images);
        self.pages.texture(context, encoder).1.clone()
    }
}
