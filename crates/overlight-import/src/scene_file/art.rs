//! The images and clips of a scene file.

use std::{collections::BTreeMap, path::Path};

use glam::{UVec2, Vec2};
use overlight_scene::{Bumps, Clip, ClipId, Color, Facing, Green, Image, ImageId, Map};

use super::{
    TextEntry,
    assets::{Outcome, Resolver, split},
    entries::entry,
    letters,
};
use crate::{
    Sheet, images,
    sheet::{Cut, Frame},
    source,
};

entry! {
    /// What goes with an image, or with one frame or part of it.
    ImageEntry {
        /// Makes the image, in place of a file.
        made: Option<MadeImage>,
        /// Cuts it into cells of this size, which `image#0` and so on refer to, row by row.
        cells: Option<UVec2>,
        /// A normal map's file.
        normal_map: Option<String>,
        /// Which way its green points.
        green: Green,
        /// A file of heights, and how many texels white stands above black.
        height_map: Option<(String, u8)>,
        /// A specular map's file.
        specular_map: Option<String>,
        /// An emissive map's file.
        emissive_map: Option<String>,
        /// Normals that are made from its own texels.
        bumps: Option<Bumps>,
        /// The texel that a sprite stands on.
        pivot: Option<Vec2>,
        /// Named points, in texels, for emitters to ride on.
        points: BTreeMap<String, Vec2>,
    }
}

/// An image that needs no file.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum MadeImage {
    /// Its size and its colour.
    Filled(UVec2, Color),
    /// Its rows of letters, and the colour of each letter.
    Letters(String, BTreeMap<char, Color>),
    /// Its size, and the text that it has in its middle, in white.
    Text(UVec2, TextEntry),
}

impl MadeImage {
    pub(super) fn size(&self) -> UVec2 {
        match self {
            Self::Filled(size, _) | Self::Text(size, _) => *size,
            Self::Letters(rows, _) => letters::size(rows),
        }
    }
}

entry! {
    /// An animation of images.
    ClipEntry {
        /// Those that face south, or every way.
        frames: Vec<String>,
        /// How long each shows. The last number serves the rest. Default 0.1.
        seconds: Vec<f64>,
        /// The frames of other facings.
        facings: Vec<(Facing, Vec<String>)>,
        /// Whether the frames of one side serve the other too.
        mirrored: bool,
        /// Whether it stays on its last frame.
        once: bool,
        /// A frame's number, and the name that is reported when it starts.
        events: Vec<(usize, String)>,
    }
}

impl Resolver<'_> {
    fn entries_of(&self, path: &Path) -> Vec<ImageEntry> {
        self.assets.described.get(path).cloned().unwrap_or_default()
    }

    fn made(&mut self, path: &Path) -> Outcome<Option<Image>> {
        let Some(made) = self.entries_of(path).into_iter().find_map(|entry| entry.made) else { return Ok(None) };
        let UVec2 { x: width, y: height } = made.size();
        Ok(Some(match made {
            MadeImage::Filled(_, color) => Image::filled(width, height, color),
            MadeImage::Letters(rows, key) => {
                let mut image = Image::filled(width, height, Color::CLEAR);
                letters::read(&rows, &key, |at, color| image.set(at.x as u32, at.y as u32, color))?;
                image
            }
            MadeImage::Text(_, entry) => {
                let style = self.text_style(&entry)?;
                self.scene.image_of_text(&entry.text, style, width, height)
            }
        }))
    }

    fn sheet(&mut self, reference: &str, from: &Path) -> Outcome<&Sheet> {
        if reference.is_empty() {
            return Err("it needs an `image`".into());
        }
        let path = source::resolve(from, reference);
        if !self.assets.sheets.contains_key(&path) {
            let mut cut = match self.made(&path)?.map(images::Art::plain) {
                Some(art) => Cut { frames: vec![Frame { art, name: None, seconds: 0.1 }], ..Cut::default() },
                None => Cut::read(self.source, &path)?,
            };
            self.assets.notes.append(&mut cut.notes);
            let sheet = cut.install(self.scene, &path, &Sheet::default())?;
            sheet.frames.iter().try_for_each(|&frame| self.describe(frame, &path))?;
            let numbered = match self.entries_of(&path).iter().find_map(|entry| entry.cells) {
                Some(cell) => self.scene.split(sheet.frames[0], cell.x, cell.y)?,
                None => sheet.frames.clone(),
            };
            self.assets.numbered.insert(path.clone(), numbered);
            self.assets.sheets.insert(path.clone(), sheet);
        }
        Ok(&self.assets.sheets[&path])
    }

    /// Gives an image what the file says of a path.
    fn describe(&mut self, image: ImageId, path: &Path) -> Outcome<()> {
        for entry in self.entries_of(path) {
            entry.bumps.map_or(Ok(()), |bumps| self.scene.add_bumps(image, bumps))?;
            entry.pivot.map_or(Ok(()), |pivot| self.scene.set_pivot(image, pivot))?;
            entry.points.iter().try_for_each(|(name, &texel)| self.scene.set_point(image, name, texel))?;
            let maps = [
                entry.height_map.map(|(file, depth)| (file, Map::Height(depth))),
                entry.normal_map.map(|file| (file, Map::Normal(entry.green))),
                entry.specular_map.map(|file| (file, Map::Specular)),
                entry.emissive_map.map(|file| (file, Map::Emissive)),
            ];
            for (file, kind) in maps.into_iter().flatten() {
                let path = source::resolve(self.path, &file);
                let map = self.made(&path)?.map_or_else(|| images::read(self.source, &path), Ok)?;
                self.scene.set_map(image, kind, map)?;
            }
        }
        Ok(())
    }

    pub fn image(&mut self, reference: &str) -> Outcome<ImageId> {
        self.image_from(reference, self.path)
    }

    pub fn image_from(&mut self, reference: &str, from: &Path) -> Outcome<ImageId> {
        let key = source::resolve(from, reference);
        if let Some(&known) = self.assets.images.get(&key) {
            return Ok(known);
        }
        let is_made = |(name, _): &(&str, &str)| self.file.images.get(*name).is_some_and(|it| it.made.is_some());
        let of_made = reference.rsplit_once('#').filter(is_made).map(|(name, part)| (name, Some(part)));
        let (file, part) = of_made.unwrap_or_else(|| split(reference));
        let first = self.sheet(file, from)?.frames[0];
        let Some(part) = part else { return Ok(*self.assets.images.entry(key).or_insert(first)) };
        let path = source::resolve(from, file);
        let (sheet, numbered) = (&self.assets.sheets[&path], &self.assets.numbered[&path]);
        let numbers: Option<Vec<u32>> = part.split(',').map(|word| word.trim().parse().ok()).collect();
        let image = match numbers.as_deref() {
            Some(&[x, y, width, height]) => self.scene.region(first, x, y, width, height)?,
            Some(&[number]) if !sheet.images.contains_key(part) => *numbered
                .get(number as usize)
                .ok_or_else(|| format!("the frames or cells of `{file}` go from 0 to {}", numbered.len() - 1))?,
            _ => sheet.image(part)?,
        };
        self.describe(image, &key)?;
        Ok(*self.assets.images.entry(key).or_insert(image))
    }

    pub fn optional_image(&mut self, reference: Option<&String>) -> Outcome<Option<ImageId>> {
        reference.map(|reference| self.image(reference)).transpose()
    }

    pub fn images(&mut self, references: &[String]) -> Outcome<Vec<ImageId>> {
        references.iter().map(|reference| self.image(reference)).collect()
    }

    /// An image, and a clip of the scene file's or else of that image's file. The former needs no image.
    pub fn look(&mut self, image: &str, clip: Option<&String>) -> Outcome<(ImageId, Option<ClipId>)> {
        let Some(name) = clip else { return Ok((self.image(image)?, None)) };
        if !image.is_empty() && !self.assets.clips.contains_key(name) {
            return Ok((self.image(image)?, Some(self.sheet(split(image).0, self.path)?.clip(name)?)));
        }
        let clip = super::assets::find("clip", &self.assets.clips, name)?;
        let first = self.scene.clip(clip).and_then(|clip| clip.images().next()).filter(|_| image.is_empty());
        Ok((first.map_or_else(|| self.image(image), Ok)?, Some(clip)))
    }

    pub fn add_clip(&mut self, entry: &ClipEntry) -> Outcome<ClipId> {
        let frames = self.images(&entry.frames)?;
        if frames.is_empty() {
            return Err("it needs `frames`".into());
        }
        let rest = std::iter::repeat(entry.seconds.last().copied().unwrap_or(0.1));
        let mut clip = Clip::timed(frames.into_iter().zip(entry.seconds.iter().copied().chain(rest)));
        for (facing, frames) in &entry.facings {
            clip = clip.facing(*facing, self.images(frames)?);
        }
        clip = entry.events.iter().fold(clip, |clip, (frame, name)| clip.event(*frame, name));
        clip = if entry.mirrored { clip.mirrored() } else { clip };
        Ok(self.scene.add(if entry.once { clip.once() } else { clip }))
    }
}
