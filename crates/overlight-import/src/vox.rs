//! MagicaVoxel files. Their y runs away from the viewer, so it is mirrored.

use std::{collections::BTreeMap, path::Path};

use dot_vox::{Dict, DotVoxData, SceneNode};
use glam::{I64Vec3, IVec3, i64vec3};
use overlight_scene::{Color, Voxel, VoxelKind, Voxels};

use crate::{LoadError, Source, source};

/// Over all instances. A chunk of [`Voxels`] takes 40 kB, however little it holds.
pub const MOST_VOXELS: usize = 1 << 28;
pub const MOST_CHUNKS: usize = 1 << 14;
const MOST_NODES: usize = 1 << 20;

pub struct VoxFile<'a> {
    path: &'a Path,
    data: DotVoxData,
    pub notes: Vec<String>,
}

/// A turn by right angles, which may mirror, and then a move.
#[derive(Clone, Copy)]
struct Placement {
    rows: [I64Vec3; 3],
    translation: I64Vec3,
}

impl Placement {
    const IDENTITY: Self = Self { rows: I64Vec3::AXES, translation: I64Vec3::ZERO };

    fn of(frame: &Dict) -> Result<Self, String> {
        let mut placement = Self::IDENTITY;
        if let Some(text) = frame.get("_t") {
            let numbers: Option<Vec<i32>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
            let numbers = numbers.and_then(|numbers| <[i32; 3]>::try_from(numbers).ok());
            placement.translation = IVec3::from(numbers.ok_or(format!("`{text}` is not a translation"))?).into();
        }
        if let Some(text) = frame.get("_r") {
            // Two bits each say where the first two rows have their 1, and three more which rows are negative.
            let bits = text.trim().parse::<u8>().map(usize::from).ok();
            let is_sound = |bits: &usize| bits & 3 < 3 && bits >> 2 & 3 < 3 && bits & 3 != bits >> 2 & 3;
            let bits = bits.filter(is_sound).ok_or(format!("`{text}` is not a rotation"))?;
            let columns = [bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)];
            let sign = |row: usize| if bits >> (4 + row) & 1 == 0 { 1 } else { -1 };
            placement.rows = std::array::from_fn(|row| I64Vec3::AXES[columns[row]] * sign(row));
        }
        Ok(placement)
    }

    fn turn(&self, point: I64Vec3) -> I64Vec3 {
        self.rows.map(|row| row.dot(point)).into()
    }

    fn around(&self, inner: &Self) -> Self {
        let rows = self.rows.map(|row| inner.rows[0] * row.x + inner.rows[1] * row.y + inner.rows[2] * row.z);
        Self { rows, translation: self.turn(inner.translation) + self.translation }
    }
}

/// One use of a model, with the name of the outermost named object that it is in.
struct Instance<'a> {
    model: &'a dot_vox::Model,
    placement: Placement,
    name: &'a str,
}

/// The parser skips what it cannot read, so the chunks are counted first.
fn count_chunks(bytes: &[u8]) -> Result<BTreeMap<String, usize>, String> {
    if !bytes.starts_with(b"VOX ") {
        return Err("it does not start like a MagicaVoxel file".into());
    }
    let (mut counts, mut at) = (BTreeMap::new(), 8);
    let mut end = None;
    while end.is_none_or(|end| at < end) {
        let Some(header) = bytes.get(at..at + 12) else {
            return Err(format!("it is cut off, after {} bytes", bytes.len()));
        };
        let [name, own, children] = [0, 1, 2].map(|word| header.as_chunks::<4>().0[word]);
        let (name, [own, children]) =
            (name.escape_ascii().to_string(), [own, children].map(|size| u64::from(u32::from_le_bytes(size))));
        let needed = at as u64 + 12 + own + children;
        if needed > bytes.len() as u64 {
            return Err(format!("it is cut off: its {name} chunk ends at byte {needed}, but it has {}", bytes.len()));
        }
        if end.is_none() != (name == "MAIN") || end.is_some() && children > 0 {
            return Err(format!("its {name} chunk at byte {at} is out of place"));
        }
        end = end.or(Some(needed as usize));
        at += 12 + own as usize;
        *counts.entry(name).or_default() += 1;
    }
    Ok(counts)
}

impl<'a> VoxFile<'a> {
    pub fn read(source: &dyn Source, path: &'a Path) -> Result<Self, LoadError> {
        let bytes = source::read(source, path)?;
        let counts = count_chunks(&bytes).map_err(|cause| LoadError::new(path, cause))?;
        let count = |names: &[&str]| names.iter().filter_map(|&name| counts.get(name)).sum::<usize>();
        let data = dot_vox::load_bytes(&bytes).map_err(|_| LoadError::new(path, "its chunks are damaged"))?;
        for (names, found, what) in [
            (&["XYZI"][..], data.models.len(), "models"),
            (&["nTRN", "nGRP", "nSHP"], data.scenes.len(), "objects"),
            (&["MATL"], data.materials.len(), "materials"),
            (&["LAYR"], data.layers.len(), "layers"),
        ] {
            if count(names) != found {
                return Err(LoadError::new(
                    path,
                    format!("{} of its {what} are damaged", count(names).abs_diff(found)),
                ));
            }
        }
        let mut notes = Vec::new();
        let is_animated = data.scenes.iter().any(|node| match node {
            SceneNode::Transform { frames, .. } => frames.len() > 1,
            SceneNode::Shape { models, .. } => models.len() > 1,
            SceneNode::Group { .. } => false,
        });
        if is_animated || data.scenes.is_empty() && data.models.len() > 1 {
            notes.push(format!("{} is animated; only its first frame is shown", path.display()));
        }
        if count(&["MATT"]) > 0 {
            notes.push(format!("{} has materials from before MagicaVoxel 0.99, which are left out", path.display()));
        }
        Ok(Self { path, data, notes })
    }

    /// All of it as one.
    pub fn whole(&self) -> Result<Voxels, LoadError> {
        Ok(self.grouped(|_| "")?.pop().map_or_default(|(_, voxels)| voxels))
    }

    /// By name, each in its place.
    pub fn parts(&self) -> Result<Vec<(String, Voxels)>, LoadError> {
        self.grouped(|name| name)
    }

    fn grouped(&self, group_of: fn(&str) -> &str) -> Result<Vec<(String, Voxels)>, LoadError> {
        let fail = |cause: String| LoadError::new(self.path, cause);
        let instances = self.instances().map_err(fail)?;
        if instances.iter().map(|instance| instance.model.voxels.len()).sum::<usize>() > MOST_VOXELS {
            return Err(fail(format!("it has more than {MOST_VOXELS} voxels")));
        }
        let (mut empty, mut groups, mut chunks) = (Voxels::new(), BTreeMap::<&str, Voxels>::new(), 0);
        (1..=u8::MAX).for_each(|number| empty.set_kind(Voxel(number), self.kind(number)));
        for Instance { model, placement, name } in instances {
            let voxels = groups.entry(group_of(name)).or_insert_with(|| empty.clone());
            let size = i64vec3(model.size.x.into(), model.size.y.into(), model.size.z.into());
            let pivot = if self.data.scenes.is_empty() { I64Vec3::ZERO } else { size / 2 };
            for voxel in &model.voxels {
                // It is the voxel's middle that turns, here in halves.
                let middle = (i64vec3(voxel.x.into(), voxel.y.into(), voxel.z.into()) - pivot) * 2 + 1;
                let cell: I64Vec3 = ((placement.turn(middle) + placement.translation * 2) * i64vec3(1, -1, 1)) >> 1;
                if cell.abs().max_element() >= Voxels::REACH.into() {
                    return Err(fail(format!("it has a voxel more than {} from its middle", Voxels::REACH)));
                }
                chunks += usize::from(!voxels.has_chunk(cell.as_ivec3().div_euclid(IVec3::splat(Voxels::CHUNK))));
                if chunks > MOST_CHUNKS {
                    return Err(fail(format!("its voxels spread over more than {MOST_CHUNKS} chunks of 32 a side")));
                }
                voxels.set(cell.as_ivec3(), Voxel(voxel.i.saturating_add(1)));
            }
        }
        Ok(groups.into_iter().map(|(name, voxels)| (name.into(), voxels)).collect())
    }

    fn instances(&self) -> Result<Vec<Instance<'_>>, String> {
        let DotVoxData { scenes, models, layers, .. } = &self.data;
        if scenes.is_empty() {
            return Ok(models
                .iter()
                .take(1)
                .map(|model| Instance { model, placement: Placement::IDENTITY, name: "" })
                .collect());
        }
        let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|flag| flag == "1");
        let (mut instances, mut waiting, mut visits) = (Vec::new(), vec![(0, Placement::IDENTITY, "")], 0);
        while let Some((node, placement, name)) = waiting.pop() {
            visits += 1;
            if visits + waiting.len() > MOST_NODES {
                return Err(format!("its objects hold themselves, or there are more than {MOST_NODES}"));
            }
            match scenes.get(node as usize).ok_or(format!("it refers to object {node}, but has {}", scenes.len()))? {
                SceneNode::Transform { attributes, frames, child, layer_id } => {
                    let own = frames.first().map_or(Ok(Placement::IDENTITY), |frame| Placement::of(&frame.attributes));
                    let own = own.map_err(|cause| format!("in object {node}, {cause}"))?;
                    let name = attributes.get("_name").filter(|_| name.is_empty()).map_or(name, String::as_str);
                    if !is_hidden(attributes) && !layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden) {
                        waiting.push((*child, placement.around(&own), name));
                    }
                }
                SceneNode::Group { children, .. } => {
                    waiting.extend(children.iter().rev().map(|&child| (child, placement, name)));
                }
                SceneNode::Shape { models: frames, .. } => {
                    for id in frames.iter().take(1).map(|frame| frame.model_id) {
                        let model = models
                            .get(id as usize)
                            .ok_or(format!("it refers to model {id}, but has {}", models.len()))?;
                        instances.push(Instance { model, placement, name });
                    }
                }
            }
        }
        Ok(instances)
    }

    fn kind(&self, number: u8) -> VoxelKind {
        /// Perfectly clear glass would not show at all.
        const FAINTEST_GLASS: f32 = 0.15;
        let color =
            self.data.palette.get(usize::from(number) - 1).map_or(Color::MAGENTA, |it| Color::rgb(it.r, it.g, it.b));
        let Some(material) = self.data.materials.iter().find(|material| material.id == u32::from(number)) else {
            return VoxelKind::new(color);
        };
        let share = |value: Option<f32>| value.or(material.weight()).unwrap_or(0.0).clamp(0.0, 1.0);
        let glass = || color.faded((1.0 - share(material.transparency().or(material.opacity()))).max(FAINTEST_GLASS));
        let smoothness = 1.0 - material.roughness().unwrap_or(0.1).clamp(0.0, 1.0);
        match material.material_type() {
            Some("_glass" | "_blend" | "_media") => VoxelKind { specular: 0.5 * smoothness, ..VoxelKind::new(glass()) },
            Some("_metal") => VoxelKind { specular: share(material.metalness()) * smoothness, ..VoxelKind::new(color) },
            Some("_emit") => VoxelKind::new(color)
                .glow((share(material.emission()) * (1.0 + material.radiant_flux().unwrap_or(0.0))).min(1.0)),
            _ => VoxelKind::new(color),
        }
    }
}
