//! Sheets of frames: Aseprite's own files, and the JSON that it and TexturePacker export.

mod clips;
mod json;

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use glam::{IVec2, UVec2, Vec2};
use overlight_scene::{ClipId, Color, Image, ImageId, Scene, SceneError};

use crate::{
    LoadError, Source, aseprite,
    images::{Art, MOST_TEXELS},
    source, text,
};

/// The frames of a file, with its clips and slices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// In their order. There is at least one.
    pub frames: Vec<ImageId>,
    /// One for each tag, one for each set of tags that differ only in a facing, and `all` unless a tag has that name.
    pub clips: BTreeMap<String, ClipId>,
    /// The slices, and the frames that have names.
    pub images: BTreeMap<String, ImageId>,
    /// For each slice that has a centre, its borders for [`Pen::nine_slice`](overlight_scene::canvas::Pen::nine_slice).
    pub borders: BTreeMap<String, [u16; 4]>,
    file: PathBuf,
}

impl Sheet {
    /// A clip by its name.
    pub fn clip(&self, name: &str) -> Result<ClipId, LoadError> {
        self.find("clip", &self.clips, name)
    }

    /// A slice or a frame by its name.
    pub fn image(&self, name: &str) -> Result<ImageId, LoadError> {
        self.find("slice or frame", &self.images, name)
    }

    fn find<T: Copy>(&self, what: &str, known: &BTreeMap<String, T>, name: &str) -> Result<T, LoadError> {
        let missing = || LoadError::new(&self.file, format!("it has {}", text::unknown(what, name, known)));
        known.get(name).copied().ok_or_else(missing)
    }
}

/// A sheet before it is in a scene.
#[derive(Default)]
pub(crate) struct Cut {
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    pub notes: Vec<String>,
}

pub(crate) struct Frame {
    pub art: Art,
    pub name: Option<String>,
    pub seconds: f64,
}

#[derive(Clone)]
pub(crate) struct Tag {
    pub name: String,
    pub frames: Vec<usize>,
    pub is_reversed: bool,
    pub bounces: bool,
    /// How often it runs from one end to the other; 0 is for ever.
    pub runs: u16,
}

impl Tag {
    pub fn of(name: String, frames: RangeInclusive<usize>) -> Self {
        Self { name, frames: frames.collect(), is_reversed: false, bounces: false, runs: 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Slice {
    pub name: String,
    /// Each holds from its frame until the next.
    pub keys: Vec<SliceKey>,
}

#[derive(Clone, Copy)]
pub(crate) struct SliceKey {
    pub frame: u32,
    pub area: (IVec2, UVec2),
    /// Both from the area's corner.
    pub centre: Option<(IVec2, UVec2)>,
    pub pivot: Option<Vec2>,
}

/// In one file.
pub(crate) const MOST_TAGS: usize = 1024;
pub(crate) const MOST_SLICES: usize = 1024;

/// Gives a frame its slices as points, and its pivot.
pub(crate) fn mark(art: &mut Art, frame: usize, slices: &[Slice]) {
    for slice in slices {
        let key = slice.keys.iter().rfind(|key| key.frame as usize <= frame).filter(|key| key.area.1 != UVec2::ZERO);
        let Some(&SliceKey { area: (corner, size), pivot, .. }) = key else { continue };
        let point = corner.as_vec2() + pivot.unwrap_or(size.as_vec2() / 2.0);
        let is_named_so = ["pivot", "origin"].iter().any(|name| slice.name.eq_ignore_ascii_case(name));
        if is_named_so || slices.len() == 1 && pivot.is_some() {
            art.pivot = Some(point);
        }
        art.points.push((slice.name.clone(), point));
    }
}

impl Cut {
    pub fn read(source: &dyn Source, path: &Path) -> Result<Self, LoadError> {
        let bytes = source::read(source, path)?;
        let mut cut = if aseprite::is_aseprite(path, &bytes) {
            aseprite::cut(path, &bytes)?
        } else if source::ending(path) == "json" {
            json::cut(source, path, &source::text_of(&bytes))?
        } else {
            let (art, notes) = Art::decode(source, path, &bytes)?;
            Self { frames: vec![Frame { art, name: None, seconds: 0.1 }], notes, ..Self::default() }
        };
        cut.check().map_err(|cause| LoadError::new(path, cause))?;
        cut.frames.iter_mut().enumerate().for_each(|(index, frame)| mark(&mut frame.art, index, &cut.slices));
        Ok(cut)
    }

    fn check(&self) -> Result<(), String> {
        /// In all clips together, with their repeats.
        const MOST_STEPS: usize = 1 << 20;
        if self.frames.is_empty() {
            return Err("it has no frames".into());
        }
        if let Some(tag) =
            self.tags.iter().find(|tag| tag.frames.iter().max().is_none_or(|&last| last >= self.frames.len()))
        {
            return Err(format!("its tag `{}` is not within its {} frames", tag.name, self.frames.len()));
        }
        let steps: usize = self.tags.iter().map(|tag| tag.frames.len() * usize::from(tag.runs.max(2))).sum();
        let keys: usize = self.slices.iter().map(|slice| slice.keys.len().max(1)).sum();
        if steps.max(keys.saturating_mul(self.frames.len()) / 16) > MOST_STEPS {
            return Err(format!("its tags or its slices come to more than {MOST_STEPS} frames"));
        }
        let areas = self.slices.iter().filter_map(|slice| Some(slice.keys.first()?.area.1.max(UVec2::ONE)));
        match areas.map(|size| u128::from(size.x) * u128::from(size.y)).sum::<u128>() > MOST_TEXELS.into() {
            true => Err(format!("its slices have more than {MOST_TEXELS} texels")),
            false => Ok(()),
        }
    }

    /// Adds it to a scene. What `old` has under the same number or name is replaced in its place.
    pub fn install(self, scene: &mut Scene, path: &Path, old: &Sheet) -> Result<Sheet, SceneError> {
        let mut sheet = Sheet { file: path.into(), ..old.clone() };
        for Slice { name, keys } in &self.slices {
            let Some((key, frame)) = keys.first().and_then(|key| Some((key, self.frames.get(key.frame as usize)?)))
            else {
                continue;
            };
            // A slice may begin outside its frame.
            let (corner, size) = key.area;
            let (inside, margin) =
                (corner.max(IVec2::ZERO).as_uvec2(), corner.min(IVec2::ZERO).map(i32::wrapping_neg).as_uvec2());
            let crop = |whole: &Image| {
                let mut part = Image::filled(size.x, size.y, Color::CLEAR);
                let kept = size.min(whole.size());
                part.paste(&whole.cropped(inside.x, inside.y, kept.x, kept.y), margin.x, margin.y);
                part
            };
            let art = Art { pivot: key.pivot, ..frame.art.cut(crop) };
            sheet.images.insert(name.clone(), art.install(scene, old.images.get(name).copied())?);
            if let Some((near, middle)) = key.centre {
                let far = size.as_i64vec2() - near.as_i64vec2() - middle.as_i64vec2();
                let borders =
                    [near.x.into(), near.y.into(), far.x, far.y].map(|border: i64| border.clamp(0, 0xffff) as u16);
                sheet.borders.insert(name.clone(), borders);
            }
        }
        let mut timed = Vec::new();
        for (index, Frame { art, name, seconds }) in self.frames.into_iter().enumerate() {
            let known = name.as_ref().map_or(old.frames.get(index), |name| old.images.get(name));
            let image = art.install(scene, known.copied())?;
            sheet.images.extend(name.map(|name| (name, image)));
            timed.push((image, seconds));
        }
        sheet.frames = timed.iter().map(|frame| frame.0).collect();
        for (name, clip) in clips::of(&self.tags, &timed) {
            match old.clips.get(&name).filter(|&&id| scene.clip(id).is_some()) {
                Some(&id) => scene.replace_clip(id, clip)?,
                None => _ = sheet.clips.insert(name, scene.add(clip)),
            }
        }
        Ok(sheet)
    }
}
