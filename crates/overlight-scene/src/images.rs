use std::sync::{Arc, LazyLock, OnceLock};

use glam::{UVec2, Vec2, uvec2};
use rustc_hash::FxHashSet;
use slotmap::{SecondaryMap, SlotMap};

use crate::{
    Color, Image, LiveImage, Opacity, Outline, Rect, Scene, SceneError, level::Content, maps, revision::Revision,
};

slotmap::new_key_type! {
    /// An image in a scene, or a region of one.
    pub struct ImageId;
}

/// What an [`ImageId`] stands for: a rectangle of texels.
#[derive(Clone, Debug)]
pub struct Region {
    sheet: Arc<Image>,
    corner: UVec2,
    size: UVec2,
    /// The regions that were cut from this one, which go when it goes.
    cuts: Vec<ImageId>,
    /// Normals, highlights and glow, each with the corner at which this region lies in it.
    maps: [Option<(Arc<Image>, UVec2)>; 3],
    pivot: Option<Vec2>,
    revision: Revision,
    outline: OnceLock<Outline>,
}

impl Region {
    fn new(sheet: Arc<Image>, corner: UVec2, size: UVec2) -> Self {
        Self {
            sheet,
            corner,
            size,
            cuts: Vec::new(),
            maps: Default::default(),
            pivot: None,
            revision: Revision::fresh(),
            outline: OnceLock::new(),
        }
    }

    pub(crate) fn whole(image: Image) -> Self {
        let size = image.size();
        Self::new(Arc::new(image), UVec2::ZERO, size)
    }

    /// An image whose clear texels matter too, since they may be blended with or drawn over.
    pub(crate) fn untrimmed(image: Image) -> Self {
        let region = Self::whole(image);
        let body = Rect::at(Vec2::ZERO, region.size.as_vec2());
        let outline = Outline {
            min: UVec2::ZERO,
            max: region.size,
            opacity: Opacity::Translucent,
            body,
            fill: 1.0,
            diamond: None,
        };
        Self { outline: outline.into(), ..region }
    }

    /// Width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// See [`Scene::set_pivot`].
    pub fn pivot(&self) -> Option<Vec2> {
        self.pivot
    }

    /// The rows of texels, from the top.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[Color]> + ExactSizeIterator {
        let stride = self.sheet.size().x as usize;
        (self.corner.y..self.corner.y + self.size.y)
            .map(move |y| &self.sheet.texels()[y as usize * stride + self.corner.x as usize..][..self.size.x as usize])
    }

    /// A copy of its texels.
    pub fn to_image(&self) -> Image {
        self.sheet.cropped(self.corner.x, self.corner.y, self.size.x, self.size.y)
    }

    /// If it has normals or highlights: for a texel, the normal's x and y (down), each with 0 at 128, and the strength.
    pub fn relief(&self) -> Option<impl Fn(u32, u32) -> [u8; 3]> {
        let (normals, highlights) = (self.map(maps::NORMAL), self.map(maps::SPECULAR));
        (normals.is_some() || highlights.is_some()).then_some(move |x, y| {
            let normal = normals.as_ref().map_or(Color::hex(0x8080ff), |normal| normal(x, y));
            [
                normal.r,
                normal.g,
                highlights.as_ref().map_or(255, |strength| (maps::brightness(strength(x, y)) * 255.0 + 0.5) as u8),
            ]
        })
    }

    /// Whether it has a specular map.
    pub fn has_highlights(&self) -> bool {
        self.maps[maps::SPECULAR].is_some()
    }

    /// If it has an emissive map: the light that a texel gives off.
    pub fn glow(&self) -> Option<impl Fn(u32, u32) -> Color> {
        self.map(maps::EMISSIVE)
    }

    fn map(&self, index: usize) -> Option<impl Fn(u32, u32) -> Color> {
        self.maps[index].as_ref().map(|(map, corner)| move |x, y| map.get(corner.x + x, corner.y + y))
    }

    /// Where the visible texels are, and how opaque. Worked out on first use.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::of(self))
    }

    /// Changes when the texels do.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Whether `lower` lies directly under this region in one sheet, with at most a gutter between them.
    pub(crate) fn is_directly_above(&self, lower: &Self) -> bool {
        let gutter = lower.corner.y.checked_sub(self.corner.y + self.size.y);
        Arc::ptr_eq(&self.sheet, &lower.sheet)
            && self.corner.x == lower.corner.x
            && gutter.is_some_and(|gutter| gutter < self.size.y / 2)
    }
}

/// Shown in place of an image that is gone, so that the mistake is seen.
static CHECKERBOARD: LazyLock<Region> = LazyLock::new(|| {
    Region::whole(Image::from_fn(16, 16, |x, y| if (x / 4 + y / 4) % 2 == 0 { Color::MAGENTA } else { Color::BLACK }))
});

#[derive(Debug, Default)]
pub(crate) struct Images {
    pub regions: SlotMap<ImageId, Region>,
    pub live: SecondaryMap<ImageId, LiveImage>,
    /// Changes when an image is replaced or removed. Adding one changes nothing that was drawn.
    pub revision: Revision,
    /// Changes when one is given another size or pivot.
    pub shapes_revision: Revision,
}

impl Clone for Images {
    /// The copy will give its new images the same handles as the original does, so caches must look again.
    fn clone(&self) -> Self {
        Self { regions: self.regions.clone(), live: self.live.clone(), ..Self::default() }
    }
}

impl Scene {
    /// The texels behind a handle, unless it is stale.
    pub fn image(&self, id: ImageId) -> Option<&Region> {
        self.images.regions.get(id)
    }

    /// What is drawn for a handle: its texels, or a magenta checkerboard if it is stale.
    #[inline]
    pub fn image_or_checkerboard(&self, id: ImageId) -> &Region {
        self.image(id).unwrap_or(&CHECKERBOARD)
    }

    /// Makes part of an image an image of its own. No texels are copied.
    pub fn region(&mut self, image: ImageId, x: u32, y: u32, width: u32, height: u32) -> Result<ImageId, SceneError> {
        let whole = self.still_image(image)?;
        let (corner, size) = (uvec2(x, y), uvec2(width, height));
        if corner.saturating_add(size).cmpgt(whole.size).any() {
            return Err(SceneError::RegionOutside { corner, size, image: whole.size });
        }
        let maps = whole.maps.clone().map(|map| map.map(|(map, own)| (map, own + corner)));
        let cut = Region { maps, ..Region::new(whole.sheet.clone(), whole.corner + corner, size) };
        let id = self.images.regions.insert(cut);
        self.images.regions[image].cuts.push(id);
        Ok(id)
    }

    /// Cuts a sheet into cells of one size, row by row.
    pub fn split(&mut self, sheet: ImageId, width: u32, height: u32) -> Result<Vec<ImageId>, SceneError> {
        let (image, size) = (self.image(sheet).ok_or(SceneError::Stale("image"))?.size, uvec2(width, height));
        if size.min_element() == 0 || size.cmpgt(image).any() {
            return Err(SceneError::RegionOutside { corner: UVec2::ZERO, size, image });
        }
        let cells = image / size;
        (0..cells.x * cells.y)
            .map(|i| self.region(sheet, i % cells.x * width, i / cells.x * height, width, height))
            .collect()
    }

    /// Gives an image new texels, which show wherever it or a region of it is used. The regions must still fit.
    /// Its maps stay if its size does.
    pub fn replace_image(&mut self, id: ImageId, image: Image) -> Result<(), SceneError> {
        let old_corner = self.still_image(id)?.corner;
        let family = self.image_family(id);
        for cut in family[1..].iter().map(|&cut| &self.images.regions[cut]) {
            let corner = cut.corner - old_corner;
            if (corner + cut.size).cmpgt(image.size()).any() {
                return Err(SceneError::RegionOutside { corner, size: cut.size, image: image.size() });
            }
        }
        // A region with texels of its own no longer follows its sheet.
        for region in self.images.regions.values_mut() {
            region.cuts.retain(|&cut| cut != id);
        }
        let keeps_maps = std::mem::replace(&mut self.images.regions[id].size, image.size()) == image.size();
        if !keeps_maps {
            self.images.shapes_revision = Revision::fresh();
        }
        let sheet = Arc::new(image);
        for &member in &family {
            let old = &mut self.images.regions[member];
            let cuts = std::mem::take(&mut old.cuts);
            let maps = if keeps_maps { old.maps.clone() } else { Default::default() };
            *old = Region {
                cuts,
                maps,
                pivot: old.pivot,
                ..Region::new(sheet.clone(), old.corner - old_corner, old.size)
            };
        }
        self.images_changed(&family);
        Ok(())
    }

    /// Sets the point of an image, in its texels, that a sprite with no anchor of its own stands on.
    pub fn set_pivot(&mut self, id: ImageId, texel: impl Into<Vec2>) -> Result<(), SceneError> {
        let region = self.images.regions.get_mut(id).ok_or(SceneError::Stale("image"))?;
        (region.pivot, region.revision) = (Some(texel.into()), Revision::fresh());
        (self.images.revision, self.images.shapes_revision) = Default::default();
        Ok(())
    }

    pub(crate) fn attach_map(&mut self, id: ImageId, index: usize, map: Image) -> Result<(), SceneError> {
        let &Region { corner, size, .. } = self.still_image(id)?;
        if map.size() != size {
            return Err(SceneError::WrongMapSize { map: map.size(), image: size });
        }
        let (family, map) = (self.image_family(id), Arc::new(map));
        for &member in &family {
            let region = &mut self.images.regions[member];
            (region.maps[index], region.revision) = (Some((map.clone(), region.corner - corner)), Revision::fresh());
        }
        self.images.revision = Revision::fresh();
        Ok(())
    }

    pub(crate) fn remove_image(&mut self, id: ImageId) -> bool {
        let family = self.image_family(id);
        for &member in &family {
            self.images.regions.remove(member);
            self.images.live.remove(member);
        }
        if !family.is_empty() {
            self.images_changed(&family);
        }
        !family.is_empty()
    }

    /// Changes when an image is replaced or removed.
    pub fn images_revision(&self) -> Revision {
        self.images.revision
    }

    fn still_image(&self, id: ImageId) -> Result<&Region, SceneError> {
        if self.images.live.contains_key(id) {
            Err(SceneError::IsLive)
        } else {
            self.image(id).ok_or(SceneError::Stale("image"))
        }
    }

    fn images_changed(&mut self, changed: &[ImageId]) {
        self.images.revision = Revision::fresh();
        let changed: FxHashSet<_> = changed.iter().copied().collect();
        let backdrops = self.level.layers.iter().filter_map(|layer| match layer.content {
            Content::Backdrop(Some(backdrop)) => Some(backdrop.image.into()),
            _ => None,
        });
        let looks = self.level.kinds.iter().map(|kind| kind.look).chain(backdrops);
        if looks.flat_map(|look| self.images_of(look)).any(|image| changed.contains(&image)) {
            self.level_mut();
        }
    }

    /// The image first, then all live regions that were cut from it.
    fn image_family(&self, id: ImageId) -> Vec<ImageId> {
        let (mut family, mut pending) = (Vec::new(), vec![id]);
        while let Some(member) = pending.pop() {
            if let Some(region) = self.image(member) {
                family.push(member);
                pending.extend(&region.cuts);
            }
        }
        family
    }
}
