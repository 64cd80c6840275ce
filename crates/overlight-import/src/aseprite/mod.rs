//! Aseprite's files, with their layers flattened into frames.

mod blend;
mod file;
mod reader;

use std::{borrow::Cow, io::Read, path::Path};

use glam::{IVec2, UVec2, uvec2};
use overlight_scene::{Color, Green, Image, Map};
use rustc_hash::FxHashMap;

use self::{
    blend::Mode,
    file::{Cel, File, MAGIC},
    reader::Reader,
};
use crate::{
    LoadError,
    images::{self, Art, MOST_TEXELS},
    sheet::{self, Cut, Frame},
    source,
};

/// The layers and groups with these names make maps, hidden or not.
const MAPS: [(&[&str], Map); 2] =
    [(&["normal", "normals"], Map::Normal(Green::Detect)), (&["emissive"], Map::Emissive)];

pub fn is_aseprite(path: &Path, bytes: &[u8]) -> bool {
    matches!(source::ending(path).as_str(), "aseprite" | "ase")
        || bytes.get(4..6) == Some(&MAGIC) && !bytes.starts_with(b"BM") && !bytes.starts_with(b"RIFF")
}

pub fn cut(path: &Path, bytes: &[u8]) -> Result<Cut, LoadError> {
    cut_first(path, bytes, usize::MAX)
}

pub fn first_frame(path: &Path, bytes: &[u8]) -> Result<(Art, Vec<String>), LoadError> {
    let mut cut = cut_first(path, bytes, 1)?;
    let mut art = cut.frames.swap_remove(0).art;
    sheet::mark(&mut art, 0, &cut.slices);
    Ok((art, cut.notes))
}

fn cut_first(path: &Path, bytes: &[u8], most_frames: usize) -> Result<Cut, LoadError> {
    let fail = |cause: String| LoadError::new(path, cause);
    let mut file = File::parse(bytes).map_err(fail)?;
    file.frames.truncate(most_frames);
    let painter = Painter::of(&file).map_err(fail)?;
    let frames = file.frames.iter().enumerate().map(|(index, frame)| {
        let art = painter.art(index).map_err(|cause| fail(format!("in frame {}, {cause}", index + 1)))?;
        Ok(Frame { art, name: None, seconds: f64::from(frame.milliseconds) / 1000.0 })
    });
    let frames = frames.collect::<Result<_, _>>()?;
    file.notes.dedup();
    let notes = file.notes.iter().map(|note| fail(note.clone()).to_string()).collect();
    Ok(Cut { frames, tags: file.tags, slices: file.slices, notes })
}

fn unpacked<'a>(data: Reader<'a>, is_packed: bool, length: u64) -> Result<Cow<'a, [u8]>, String> {
    let mut bytes = Vec::new();
    if is_packed {
        let read = flate2::read::ZlibDecoder::new(data.rest).take(length).read_to_end(&mut bytes);
        read.map_err(|error| format!("the texels at byte {} are damaged: {error}", data.offset))?;
    }
    let bytes = if is_packed { Cow::Owned(bytes) } else { Cow::Borrowed(data.rest) };
    match bytes.len() as u64 >= length {
        true => Ok(bytes),
        false => {
            Err(format!("the texels at byte {} come to {} bytes, where {length} are due", data.offset, bytes.len()))
        }
    }
}

fn area_of(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

struct Painter<'a> {
    file: &'a File<'a>,
    /// For each layer: the index in [`MAPS`] of what it is a part of, and whether it shows there.
    roles: Vec<(Option<usize>, bool)>,
    tiles: FxHashMap<u32, Cow<'a, [u8]>>,
}

impl<'a> Painter<'a> {
    fn of(file: &'a File<'a>) -> Result<Self, String> {
        images::check_size(file.size, file.frames.len() as u64)?;
        let tile_area = |layer: usize| {
            file.layers[layer].tileset.and_then(|id| file.tilesets.get(&id)).map_or(1, |it| area_of(it.size).max(1))
        };
        let cels = file.frames.iter().flat_map(|frame| &frame.cels);
        let cels = cels.map(|(&layer, cel)| area_of(cel.size).saturating_mul(tile_area(layer)));
        let tiles = file.tilesets.values().map(|tileset| area_of(tileset.size).saturating_mul(tileset.count.into()));
        let groups =
            file.layers.iter().map(|layer| if layer.is_group && file.isolates_groups { area_of(file.size) } else { 1 });
        let work = cels.chain(tiles).chain(groups.map(|area| area * file.frames.len() as u64));
        if work.fold(0, u64::saturating_add) > MOST_TEXELS {
            return Err(format!("its cels, groups and tiles have more than {MOST_TEXELS} texels"));
        }

        let mut roles = Vec::<(Option<usize>, bool)>::new();
        for layer in &file.layers {
            let own = MAPS
                .iter()
                .position(|(names, _)| names.iter().any(|name| layer.name.trim().eq_ignore_ascii_case(name)));
            let (map, shows) = layer.parent.map_or((None, true), |parent| roles[parent]);
            roles.push((own.or(map), shows && (layer.is_visible || own.is_some())));
        }
        let tiles = file.tilesets.iter().map(|(&id, tileset)| {
            Ok((
                id,
                unpacked(
                    tileset.data,
                    true,
                    area_of(tileset.size) * u64::from(tileset.count) * file.texel_bytes as u64,
                )?,
            ))
        });
        Ok(Self { file, roles, tiles: tiles.collect::<Result<_, String>>()? })
    }

    fn art(&self, frame: usize) -> Result<Art, String> {
        let mut art = Art::plain(self.flattened(frame, None, None)?);
        for (index, (_, kind)) in
            MAPS.into_iter().enumerate().filter(|(index, _)| self.roles.contains(&(Some(*index), true)))
        {
            art.maps.push((kind, self.flattened(frame, Some(index), None)?));
        }
        Ok(art)
    }

    /// All that shows in one of the maps or in the colour, within a group that is blended as a whole.
    fn flattened(&self, frame: usize, map: Option<usize>, group: Option<usize>) -> Result<Image, String> {
        let File { layers, frames, isolates_groups, size, .. } = self.file;
        let is_drawn = |&index: &usize| match (layers[index].is_group, self.roles[index]) {
            _ if *isolates_groups && layers[index].parent != group => false,
            (true, (_, shows)) => *isolates_groups && shows,
            (false, role) => role == (map, true),
        };
        let mut order: Vec<_> = (0..layers.len()).filter(is_drawn).collect();
        order.sort_by_key(|index| {
            let z = frames[frame].cels.get(index).map_or(0, |cel| cel.z.into());
            (*index as i32 + z, z)
        });
        let mut picture = Image::filled(size.x, size.y, Color::CLEAR);
        for index in order {
            let layer = &layers[index];
            // A map's layer is often made faint, to see the art through it.
            let (mode, opacity) = if map.is_some() { (Mode::Normal, 255) } else { (layer.mode, layer.opacity) };
            if layer.is_group {
                lay(&mut picture, &self.flattened(frame, map, Some(index))?, IVec2::ZERO, mode, opacity);
            } else if let Some(cel) = frames[frame].cels.get(&index) {
                let opacity = blend::product(opacity.into(), cel.opacity.into()) as u8;
                lay(&mut picture, &self.texels(frame, index, cel)?, cel.corner, mode, opacity);
            }
        }
        Ok(picture)
    }

    fn texels(&self, frame: usize, layer: usize, cel: &Cel<'_>) -> Result<Image, String> {
        let File { layers, palettes, tilesets, texel_bytes, clear_index, .. } = self.file;
        let (layer, palette) = (&layers[layer], &palettes[palettes.partition_point(|it| it.0 <= frame) - 1].1);
        let color = |bytes: &[u8], index: usize| match bytes.get(index * texel_bytes..(index + 1) * texel_bytes) {
            Some(&[r, g, b, a]) => Color { r, g, b, a },
            Some(&[grey, a]) => Color::rgba(grey, grey, grey, a),
            Some(&[entry]) if entry != *clear_index || layer.is_background => palette[usize::from(entry)],
            _ => Color::CLEAR,
        };
        let Some([index_bits, flips_x, flips_y, transposes]) = cel.masks else {
            let bytes = unpacked(cel.data, cel.is_packed, area_of(cel.size) * *texel_bytes as u64)?;
            return Ok(Image::from_fn(cel.size.x, cel.size.y, |x, y| color(&bytes, (y * cel.size.x + x) as usize)));
        };
        let tileset = layer.tileset.and_then(|id| Some((tilesets.get(&id)?, self.tiles.get(&id)?)));
        let Some((tileset, tiles)) = tileset.filter(|(tileset, _)| area_of(tileset.size * cel.size) > 0) else {
            return Ok(Image::filled(0, 0, Color::CLEAR));
        };
        let (cells, tile) = (unpacked(cel.data, true, 4 * area_of(cel.size))?, tileset.size);
        Ok(Image::from_fn(cel.size.x * tile.x, cel.size.y * tile.y, |x, y| {
            let bits = u32::from_le_bytes(cells.as_chunks().0[(y / tile.y * cel.size.x + x / tile.x) as usize]);
            let flipped =
                |at: u32, side: u32, mask: u32| if bits & mask == 0 { at % side } else { side - 1 - at % side };
            let at = uvec2(flipped(x, tile.x, flips_x), flipped(y, tile.y, flips_y));
            let (at, number) = (if bits & transposes == 0 { at } else { uvec2(at.y, at.x) }, bits & index_bits);
            match number < tileset.count && at.cmplt(tile).all() {
                true => color(tiles, ((number * tile.y + at.y) * tile.x + at.x) as usize),
                false => Color::CLEAR,
            }
        }))
    }
}

fn lay(picture: &mut Image, top: &Image, corner: IVec2, mode: Mode, opacity: u8) {
    let (min, max) = (corner.max(IVec2::ZERO), (corner + top.size().as_ivec2()).min(picture.size().as_ivec2()));
    for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
        let (texel, under) = (top.get((x - corner.x) as u32, (y - corner.y) as u32), picture.get(x as u32, y as u32));
        match mode {
            _ if texel.a == 0 => {}
            Mode::Normal if texel.a & opacity == 255 => picture.set(x as u32, y as u32, texel),
            _ => picture.set(x as u32, y as u32, mode.blend(under, texel, opacity)),
        }
    }
}
