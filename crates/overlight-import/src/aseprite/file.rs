//! Parses the chunks of an Aseprite file. Texels stay packed until a frame needs them.

use glam::{IVec2, UVec2, ivec2, vec2};
use overlight_scene::Color;
use rustc_hash::FxHashMap;

use super::{blend::Mode, reader::Reader};
use crate::sheet::{MOST_SLICES, MOST_TAGS, Slice, SliceKey, Tag};

pub const MAGIC: [u8; 2] = [0xe0, 0xa5];
const DEEPEST_GROUP: u16 = 64;
const MOST_LAYERS: usize = 4096;

pub struct File<'a> {
    pub size: UVec2,
    /// 4 for RGBA, 2 for grey and 1 for indices.
    pub texel_bytes: usize,
    pub clear_index: u8,
    /// Whether a group is blended as a whole.
    pub isolates_groups: bool,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    /// Each holds from its frame on.
    pub palettes: Vec<(usize, [Color; 256])>,
    pub tilesets: FxHashMap<u32, Tileset<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    pub notes: Vec<String>,
    has_layer_opacity: bool,
    has_new_palette: bool,
}

pub struct Layer {
    pub name: String,
    pub is_visible: bool,
    pub is_background: bool,
    pub is_group: bool,
    pub parent: Option<usize>,
    pub mode: Mode,
    pub opacity: u8,
    pub tileset: Option<u32>,
    depth: u16,
}

pub struct Frame<'a> {
    pub milliseconds: u16,
    /// By layer.
    pub cels: FxHashMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    pub corner: IVec2,
    pub opacity: u8,
    pub z: i16,
    /// In texels, or in tiles.
    pub size: UVec2,
    pub data: Reader<'a>,
    pub is_packed: bool,
    /// For tiles, the bits of the index and of the flips along x, y and the diagonal.
    pub masks: Option<[u32; 4]>,
}

pub struct Tileset<'a> {
    pub count: u32,
    pub size: UVec2,
    pub data: Reader<'a>,
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let mut reader = Reader { rest: bytes, offset: 0 };
        let mut header = reader.take(128)?;
        header.dword()?;
        if header.array()? != MAGIC {
            return Err("it does not start like an Aseprite file".into());
        }
        let (frame_count, size, bits, flags) = (header.word()?, header.size()?, header.word()?, header.dword()?);
        let old_milliseconds = header.word()?;
        let [.., clear_index, _, _, _, _, _, wide, high] = header.array::<16>()?;
        if ![8, 16, 32].contains(&bits) || frame_count == 0 || size.min_element() == 0 {
            return Err(format!("its header says {frame_count} frames of {}x{} texels of {bits} bits", size.x, size.y));
        }
        let mut file = Self {
            size,
            texel_bytes: usize::from(bits / 8),
            clear_index,
            isolates_groups: flags & 2 != 0,
            layers: Vec::new(),
            frames: Vec::new(),
            palettes: vec![(0, [Color::CLEAR; 256])],
            tilesets: FxHashMap::default(),
            tags: Vec::new(),
            slices: Vec::new(),
            notes: Vec::new(),
            has_layer_opacity: flags & 1 != 0,
            has_new_palette: false,
        };
        if wide != high && wide.min(high) > 0 {
            file.notes.push(format!("its pixels are {wide}:{high}, and are drawn square"));
        }
        for number in 1..=frame_count {
            file.frame(reader.block(), old_milliseconds).map_err(|cause| format!("in frame {number}, {cause}"))?;
        }
        Ok(file)
    }

    fn frame(&mut self, block: Result<Reader<'a>, String>, old_milliseconds: u16) -> Result<(), String> {
        let mut frame = block?;
        if frame.word()? != 0xf1fa {
            return Err(format!("the mark of a frame is missing before byte {}", frame.offset));
        }
        let (old_count, milliseconds, _, count) = (frame.word()?, frame.word()?, frame.word()?, frame.dword()?);
        let milliseconds = if milliseconds > 0 { milliseconds } else { old_milliseconds };
        self.frames.push(Frame { milliseconds, cels: FxHashMap::default() });
        for _ in 0..if count > 0 { count } else { old_count.into() } {
            let mut chunk = frame.block()?;
            match chunk.word()? {
                kind @ (0x0004 | 0x0011) if !self.has_new_palette => self.old_palette(chunk, kind == 0x0011)?,
                0x2004 => self.layer(chunk)?,
                0x2005 => self.cel(chunk)?,
                0x2007 if chunk.word()? == 2 => {
                    self.notes.push("its ICC profile is left out, and its colours are taken as sRGB".into())
                }
                0x2018 => self.tags(chunk)?,
                0x2019 => self.palette(chunk)?,
                0x2022 => self.slice(chunk)?,
                0x2023 => self.tileset(chunk)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn layer(&mut self, mut chunk: Reader<'_>) -> Result<(), String> {
        let (flags, kind, depth, _, mode) =
            (chunk.word()?, chunk.word()?, chunk.word()?, chunk.dword()?, chunk.word()?);
        let ([opacity, ..], name) = (chunk.array::<4>()?, chunk.string()?);
        if depth > DEEPEST_GROUP || self.layers.len() == MOST_LAYERS {
            return Err(format!(
                "there are more than {MOST_LAYERS} layers, or they nest more than {DEEPEST_GROUP} deep"
            ));
        }
        let mode = Mode::ALL.get(usize::from(mode)).copied().unwrap_or_else(|| {
            self.notes.push(format!("the layer `{name}` has an unknown blend mode, and is drawn as normal"));
            Mode::Normal
        });
        let is_reference = flags & 64 != 0;
        self.layers.push(Layer {
            is_visible: flags & 1 != 0 && !is_reference,
            is_background: flags & 8 != 0,
            is_group: kind == 1,
            parent: self.layers.iter().rposition(|layer| layer.is_group && layer.depth < depth),
            opacity: if self.has_layer_opacity { opacity } else { 255 },
            tileset: (kind == 2).then(|| chunk.dword()).transpose()?,
            name,
            mode,
            depth,
        });
        Ok(())
    }

    fn cel(&mut self, mut chunk: Reader<'a>) -> Result<(), String> {
        let (layer, corner) = (usize::from(chunk.word()?), ivec2(chunk.short()?.into(), chunk.short()?.into()));
        let (opacity, kind, z, _) = (chunk.byte()?, chunk.word()?, chunk.short()?, chunk.array::<5>()?);
        let name = &self.layers.get(layer).ok_or(format!("a cel is on layer {layer}, of {}", self.layers.len()))?.name;
        let cel = match kind {
            0 | 2 => Cel { corner, opacity, z, size: chunk.size()?, is_packed: kind == 2, masks: None, data: chunk },
            1 => {
                let linked = self.frames.get(usize::from(chunk.word()?)).and_then(|frame| frame.cels.get(&layer));
                Cel { z, ..*linked.ok_or(format!("the cel of `{name}` is linked to one that is not there"))? }
            }
            3 => {
                let (size, bits) = (chunk.size()?, chunk.word()?);
                let masks = Some([chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.dword()?]);
                chunk.take(10)?;
                if bits != 32 {
                    return Err(format!("the tiles of `{name}` have {bits} bits, where Aseprite writes 32"));
                }
                Cel { corner, opacity, z, size, is_packed: true, masks, data: chunk }
            }
            _ => {
                self.notes.push(format!("the layer `{name}` has cels of an unknown kind, which are left out"));
                return Ok(());
            }
        };
        self.frames.last_mut().into_iter().for_each(|frame| _ = frame.cels.insert(layer, cel));
        Ok(())
    }

    /// The palette from the present frame on.
    fn colors(&mut self) -> &mut [Color; 256] {
        let (frame, last) = (self.frames.len() - 1, self.palettes.len() - 1);
        let is_new = self.palettes[last].0 != frame;
        self.palettes.extend(is_new.then_some((frame, self.palettes[last].1)));
        &mut self.palettes[last + usize::from(is_new)].1
    }

    fn old_palette(&mut self, mut chunk: Reader<'_>, has_six_bits: bool) -> Result<(), String> {
        let mut entries = self.colors().iter_mut();
        for _ in 0..chunk.word()? {
            let (skipped, count) = (chunk.byte()?, usize::from(chunk.byte()?.wrapping_sub(1)) + 1);
            let colors = chunk.take(3 * count)?.rest.as_chunks::<3>().0;
            for (color, entry) in colors.iter().zip(entries.by_ref().skip(skipped.into())) {
                let [r, g, b] = color.map(|part| if has_six_bits { part << 2 | part >> 4 } else { part });
                *entry = Color::rgb(r, g, b);
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut chunk: Reader<'_>) -> Result<(), String> {
        let (_, first, last, _) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.take(8)?);
        self.has_new_palette = true;
        for entry in self.colors().iter_mut().take((last as usize).saturating_add(1)).skip(first as usize) {
            let (has_name, [r, g, b, a]) = (chunk.word()? & 1 != 0, chunk.array()?);
            has_name.then(|| chunk.string()).transpose()?;
            *entry = Color { r, g, b, a };
        }
        Ok(())
    }

    fn tags(&mut self, mut chunk: Reader<'_>) -> Result<(), String> {
        let (count, _) = (chunk.word()?, chunk.take(8)?);
        if self.tags.len() + usize::from(count) > MOST_TAGS {
            return Err(format!("there are more than {MOST_TAGS} tags"));
        }
        for _ in 0..count {
            let (from, to, way, runs, _) =
                (chunk.word()?, chunk.word()?, chunk.byte()?, chunk.word()?, chunk.take(10)?);
            let tag = Tag::of(chunk.string()?, from.into()..=to.into());
            self.tags.push(Tag { is_reversed: way & 1 != 0, bounces: way & 2 != 0, runs, ..tag });
        }
        Ok(())
    }

    fn slice(&mut self, mut chunk: Reader<'_>) -> Result<(), String> {
        if self.slices.len() == MOST_SLICES {
            return Err(format!("there are more than {MOST_SLICES} slices"));
        }
        let (count, flags, _, name) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.string()?);
        let keys = (0..count).map(|_| {
            Ok(SliceKey {
                frame: chunk.dword()?,
                area: chunk.area()?,
                centre: if flags & 1 != 0 { Some(chunk.area()?) } else { None },
                pivot: if flags & 2 != 0 { Some(vec2(chunk.long()? as f32, chunk.long()? as f32)) } else { None },
            })
        });
        self.slices.push(Slice { name, keys: keys.collect::<Result<_, String>>()? });
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Reader<'a>) -> Result<(), String> {
        let (id, flags, count, size, _) =
            (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.size()?, chunk.take(16)?);
        let name = chunk.string()?;
        chunk.take(if flags & 1 != 0 { 8 } else { 0 })?;
        if flags & 2 == 0 {
            self.notes.push(format!("the tileset `{name}` is in another file, so its tiles are left out"));
            return Ok(());
        }
        let length = chunk.dword()?;
        self.tilesets.insert(id, Tileset { count, size, data: chunk.take(length as usize)? });
        Ok(())
    }
}
