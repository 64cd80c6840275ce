//! A glTF file's JSON and buffers, and the numbers that its accessors point at.

use std::{borrow::Cow, path::Path};

use base64::Engine;
use gltf_json::{Accessor, Index, Root, accessor::ComponentType, buffer::View, root::Get, validation::Checked::Valid};

use crate::{LoadError, Place, Source, source};

const SUPPORTED: [&str; 5] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const MOST_ELEMENTS: u64 = 1 << 25;

pub struct Document<'a> {
    pub path: &'a Path,
    pub root: Root,
    source: &'a dyn Source,
    buffers: Vec<Vec<u8>>,
}

/// The JSON and the binary chunk of a `.glb`.
fn chunks_of(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| bytes.get(at.checked_add(8)?..)?.get(..word(at)?);
    let cut_off =
        || format!("it is cut off: it has {} bytes of {}", bytes.len(), word(8).unwrap_or(20).max(bytes.len() + 1));
    if word(4).is_some_and(|version| version != 2) {
        return Err("it is not glTF 2.0; export it again as that".into());
    }
    let json = chunk(12).filter(|_| word(8) <= Some(bytes.len())).ok_or_else(cut_off)?;
    Ok((json, chunk(20 + json.len())))
}

impl<'a> Document<'a> {
    pub fn read(source: &'a dyn Source, path: &'a Path) -> Result<Self, LoadError> {
        let (bytes, fail) = (source::read(source, path)?, |cause: String| LoadError::new(path, cause));
        let (json, binary) =
            if bytes.starts_with(b"glTF") { chunks_of(&bytes).map_err(fail)? } else { (&*bytes, None) };
        let text = encoding_rs::UTF_8.decode(json).0;
        let root: Root = serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| {
            fail(if error.is_eof() { "it is cut off".into() } else { format!("it is not glTF 2.0: {error}") })
                .at(Place::Line(error.line()))
        })?;
        if let Some(name) = root.extensions_required.iter().find(|name| !SUPPORTED.contains(&name.as_str())) {
            return Err(fail(format!("it needs the extension {name}, which is not supported; export it without that")));
        }
        let mut document = Self { path, root, source, buffers: Vec::new() };
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let bytes = match (&buffer.uri, binary) {
                (Some(uri), _) => {
                    document.fetch(uri).map_err(|cause| document.fault("buffers", index, cause))?.into_owned()
                }
                (None, binary) => binary.filter(|_| index == 0).unwrap_or_default().into(),
            };
            if (bytes.len() as u64) < buffer.byte_length.0 {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:")).unwrap_or("its data");
                let cause = format!("{name} is cut off: it has {} bytes of {}", bytes.len(), buffer.byte_length.0);
                return Err(document.fault("buffers", index, cause));
            }
            document.buffers.push(bytes);
        }
        Ok(document)
    }

    /// The extensions that it uses and could do without.
    pub fn ignored_extensions(&self) -> impl Iterator<Item = &String> {
        self.root.extensions_used.iter().filter(|name| !SUPPORTED.contains(&name.as_str()))
    }

    pub fn fault(&self, list: &str, index: usize, cause: impl std::fmt::Display) -> LoadError {
        LoadError::new(self.path, cause).at(Place::Member(format!("{list}[{index}]")))
    }

    pub fn get<T>(&self, list: &str, index: Index<T>) -> Result<&T, LoadError>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| self.fault(list, index.value(), "it is referred to, but is not there"))
    }

    pub fn fetch(&self, uri: &str) -> Result<Cow<'a, [u8]>, String> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            let decoded = base64::engine::general_purpose::STANDARD.decode(data);
            return decoded.map(Cow::Owned).map_err(|error| format!("its data is not base64 ({error})"));
        }
        let path = source::resolve(self.path, &percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        self.source.read(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    }

    pub fn view(&self, index: Index<View>) -> Result<&[u8], LoadError> {
        let view = self.get("bufferViews", index)?;
        let [start, length] =
            [view.byte_offset.unwrap_or_default(), view.byte_length].map(|size| usize::try_from(size.0).ok());
        let bytes = || self.buffers.get(view.buffer.value())?.get(start?..)?.get(..length?);
        bytes().ok_or_else(|| self.fault("bufferViews", index.value(), "it reaches beyond its buffer"))
    }

    /// An accessor's elements. Where they are shorter than `fill`, it gives the rest.
    pub fn numbers<const N: usize>(&self, index: Index<Accessor>, fill: [f64; N]) -> Result<Vec<[f64; N]>, LoadError> {
        let (accessor, fail) =
            (self.get("accessors", index)?, |cause: &str| self.fault("accessors", index.value(), cause));
        let (Valid(component), Valid(shape)) = (&accessor.component_type, &accessor.type_) else {
            return Err(fail("its type is unknown"));
        };
        if accessor.count.0 > MOST_ELEMENTS / N as u64 {
            return Err(fail(&format!("it has more than {MOST_ELEMENTS} numbers")));
        }
        let read = |view: Index<View>,
                    offset: u64,
                    count: u64,
                    (component, width): (ComponentType, usize),
                    is_share: bool| {
            let (bytes, size) = (self.view(view)?, component.size());
            let stride = self.get("bufferViews", view)?.byte_stride.map_or(width * size, |stride| stride.0);
            let element = |index: u64| {
                let start = usize::try_from(offset.checked_add(index.checked_mul(stride as u64)?)?).ok()?;
                let (parts, mut element) = (bytes.get(start..)?.get(..width * size)?.chunks(size), fill);
                element
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(number, bytes)| *number = number_of(bytes, component, is_share));
                Some(element)
            };
            (0..count).map(element).collect::<Option<Vec<_>>>().ok_or_else(|| fail("it reaches beyond its buffer view"))
        };
        let (kind, count) = ((component.0, shape.multiplicity()), accessor.count.0);
        let mut elements = match accessor.buffer_view {
            Some(view) => read(view, accessor.byte_offset.unwrap_or_default().0, count, kind, accessor.normalized)?,
            None => vec![[0.0; N]; count as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values, count) = (&sparse.indices, &sparse.values, sparse.count.0.min(count));
            let Valid(component) = &places.component_type else {
                return Err(fail("the type of its sparse indices is unknown"));
            };
            let places = read(places.buffer_view, places.byte_offset.0, count, (component.0, 1), false)?;
            for (place, value) in
                places.iter().zip(read(values.buffer_view, values.byte_offset.0, count, kind, accessor.normalized)?)
            {
                *elements.get_mut(place[0] as usize).ok_or_else(|| fail("a sparse index is out of range"))? = value;
            }
        }
        Ok(elements)
    }

    /// Like [`Self::numbers`], for all but indices.
    pub fn floats<const N: usize>(&self, index: Index<Accessor>, fill: [f32; N]) -> Result<Vec<[f32; N]>, LoadError> {
        let numbers = self.numbers(index, fill.map(f64::from))?;
        if !numbers.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(self.fault("accessors", index.value(), "it holds a number that is not finite"));
        }
        Ok(numbers.into_iter().map(|element| element.map(|number| number as f32)).collect())
    }
}

fn number_of(bytes: &[u8], component: ComponentType, is_share: bool) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (number, most) = match component {
        ComponentType::I8 => (f64::from(bits as i8), 127.0),
        ComponentType::U8 => (f64::from(bits), 255.0),
        ComponentType::I16 => (f64::from(bits as i16), 32_767.0),
        ComponentType::U16 => (f64::from(bits), 65_535.0),
        ComponentType::U32 => (f64::from(bits), u32::MAX.into()),
        ComponentType::F32 => return f32::from_bits(bits).into(),
    };
    if is_share { (number / most).max(-1.0) } else { number }
}
