//! The JSON sheets of Aseprite and TexturePacker, whose frames may be trimmed and turned.

use std::{collections::BTreeMap, fmt, path::Path};

use glam::{IVec2, UVec2, ivec2, uvec2, vec2};
use overlight_scene::{Color, Image};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};

use super::{Cut, Frame, MOST_SLICES, MOST_TAGS, Slice, SliceKey, Tag};
use crate::{
    LoadError, Place, Source,
    images::{Art, MOST_TEXELS},
    source, text,
};

#[derive(Deserialize)]
struct File {
    frames: Option<Frames>,
    /// In place of `frames` where there are several images.
    #[serde(default)]
    textures: Vec<Page>,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    meta: Meta,
}

#[derive(Deserialize)]
struct Page {
    image: String,
    frames: Frames,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: Option<String>,
    frame_tags: Vec<JsonTag>,
    slices: Vec<JsonSlice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonFrame {
    #[serde(default)]
    filename: String,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
    /// As shares of the size.
    #[serde(alias = "anchor")]
    pivot: Option<Point>,
    duration: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Area {
    #[serde(default)]
    x: i32,
    #[serde(default)]
    y: i32,
    w: u32,
    h: u32,
}

impl Area {
    fn parts(self) -> (IVec2, UVec2) {
        (ivec2(self.x, self.y), uvec2(self.w, self.h))
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct JsonTag {
    name: String,
    from: u16,
    to: u16,
    #[serde(default)]
    direction: String,
    /// Aseprite writes the number as text.
    #[serde(default)]
    repeat: serde_json::Value,
}

#[derive(Deserialize)]
struct JsonSlice {
    name: String,
    keys: Vec<JsonKey>,
}

#[derive(Deserialize)]
struct JsonKey {
    frame: u32,
    bounds: Area,
    center: Option<Area>,
    pivot: Option<Point>,
}

/// A list, or an object whose members are in the frames' order.
#[derive(Default)]
struct Frames(Vec<JsonFrame>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Frames {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list or an object of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(frame) = list.next_element()? {
            self.0.push(frame);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some((filename, frame)) = members.next_entry()? {
            self.0.push(JsonFrame { filename, ..frame });
        }
        Ok(self)
    }
}

impl JsonFrame {
    fn size(&self) -> UVec2 {
        self.source_size.unwrap_or(self.frame).parts().1
    }

    /// As it was before it was trimmed and turned clockwise.
    fn restored(&self, page: &Art) -> Result<Frame, String> {
        let ((corner, kept), size) = (self.frame.parts(), self.size());
        let end = corner.as_uvec2().saturating_add(if self.rotated { uvec2(kept.y, kept.x) } else { kept });
        if corner.min_element() < 0 || end.cmpgt(page.color.size()).any() {
            return Err(format!("the frame `{}` reaches beyond its image; export the two together", self.filename));
        }
        let trimmed = self.sprite_source_size.map_or(UVec2::ZERO, |area| area.parts().0.as_uvec2());
        let restore = |page: &Image| {
            Image::from_fn(size.x, size.y, |x, y| {
                let at = uvec2(x, y).wrapping_sub(trimmed);
                if at.cmpge(kept).any() {
                    return Color::CLEAR;
                }
                let at = corner.as_uvec2() + if self.rotated { uvec2(kept.y - 1 - at.y, at.x) } else { at };
                page.get(at.x, at.y)
            })
        };
        let pivot = self.pivot.map(|pivot| vec2(pivot.x, pivot.y) * size.as_vec2());
        let name = Some(self.filename.clone()).filter(|name| !name.is_empty());
        Ok(Frame { art: Art { pivot, ..page.cut(restore) }, name, seconds: self.duration.unwrap_or(100.0) / 1000.0 })
    }
}

/// `walk_01.png` and `walk_02.png` make `walk`.
fn tags_by_number(frames: &[Frame]) -> Vec<Tag> {
    let mut numbered = BTreeMap::<&str, Vec<(u64, usize)>>::new();
    for (index, name) in frames.iter().enumerate().filter_map(|(index, frame)| Some((index, frame.name.as_deref()?))) {
        let is_ending = |ending: &str| ending.chars().all(char::is_alphabetic);
        let stem = name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(name, |(stem, _)| stem);
        let action = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if let Ok(number) = stem[action.len()..].parse() {
            numbered.entry(action.trim_end_matches(['_', '-', ' ', '/', '.'])).or_default().push((number, index));
        }
    }
    let tag = |(name, mut members): (&str, Vec<(u64, usize)>)| {
        members.sort();
        Tag { frames: members.into_iter().map(|member| member.1).collect(), ..Tag::of(name.into(), 0..=0) }
    };
    numbered.into_iter().filter(|(name, _)| !name.is_empty()).map(tag).collect()
}

pub fn cut(source: &dyn Source, path: &Path, text: &str) -> Result<Cut, LoadError> {
    let File { frames, mut textures, animations, meta } = text::from_json(path, text)?;
    let fail = |way: &str, cause: String| LoadError::new(path, cause).at(Place::Member(way.into()));
    if let Some(frames) = frames {
        let image = meta.image.ok_or_else(|| fail("meta", "it names no `image`".into()))?;
        textures.push(Page { image, frames });
    }
    let sizes = textures.iter().flat_map(|page| &page.frames.0).map(|frame| frame.size().max(UVec2::ONE));
    if sizes.map(|size| u128::from(size.x) * u128::from(size.y)).sum::<u128>() > MOST_TEXELS.into() {
        return Err(fail("frames", format!("they have more than {MOST_TEXELS} texels")));
    }
    if meta.frame_tags.len() > MOST_TAGS || meta.slices.len() > MOST_SLICES {
        return Err(fail("meta", format!("it has more than {MOST_TAGS} tags or {MOST_SLICES} slices")));
    }

    let mut cut = Cut::default();
    for Page { image, frames } in &textures {
        let read = |file: &Path| Art::decode(source, file, &source::read(source, file)?);
        // Aseprite has written the path that the image had on the artist's machine.
        let beside = || read(&source::resolve(path, image.rsplit(['/', '\\']).next().unwrap_or(image)));
        let page = read(&source::resolve(path, image)).or_else(|error| beside().map_err(|_| error));
        let (page, notes) = page.map_err(|error| fail("meta.image", format!("cannot use {error}")))?;
        cut.notes.extend(notes);
        for frame in &frames.0 {
            cut.frames.push(frame.restored(&page).map_err(|cause| fail("frames", cause))?);
        }
    }
    for JsonTag { name, from, to, direction, repeat } in meta.frame_tags {
        let runs = repeat.to_string().trim_matches('"').parse().unwrap_or(0);
        let (is_reversed, bounces) = (direction.contains("reverse"), direction.contains("pingpong"));
        cut.tags.push(Tag { is_reversed, bounces, runs, ..Tag::of(name, from.into()..=to.into()) });
    }
    let indices: BTreeMap<_, _> =
        cut.frames.iter().enumerate().map(|(index, frame)| (frame.name.as_ref(), index)).collect();
    for (name, members) in animations {
        let index = |member| {
            indices
                .get(&Some(member))
                .copied()
                .ok_or_else(|| fail("animations", format!("there is no frame `{member}`")))
        };
        cut.tags.push(Tag { frames: members.iter().map(index).collect::<Result<_, _>>()?, ..Tag::of(name, 0..=0) });
    }
    if cut.tags.is_empty() {
        cut.tags = tags_by_number(&cut.frames);
    }
    let key = |JsonKey { frame, bounds, center, pivot }| SliceKey {
        frame,
        area: bounds.parts(),
        centre: center.map(Area::parts),
        pivot: pivot.map(|pivot| vec2(pivot.x, pivot.y)),
    };
    cut.slices = meta
        .slices
        .into_iter()
        .map(|slice| Slice { name: slice.name, keys: slice.keys.into_iter().map(key).collect() })
        .collect();
    Ok(cut)
}
