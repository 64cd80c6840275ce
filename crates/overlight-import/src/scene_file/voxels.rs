//! The voxels that a scene file builds or changes.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use overlight_scene::{Color, Side, Voxel, VoxelKind, Voxels, VoxelsId, voxels::Relief};

use super::{
    assets::{Outcome, Resolver},
    entries::entry,
    letters,
};

entry! {
    /// Voxels that start as a file has them, then get their fills, and then their slices.
    VoxelsEntry {
        /// A MagicaVoxel file, or `file.vox#door`.
        file: Option<String>,
        /// What each letter stands for.
        kinds: BTreeMap<char, VoxelKindEntry>,
        /// In their order.
        fills: Vec<Fill>,
        /// Rows of letters, for each level from the lowest up. A `.` leaves its cell as it is.
        slices: Vec<String>,
        /// The cell of the first letter.
        first_cell: IVec3,
        /// The outlines and the occlusion.
        relief: Relief,
    }
}

/// Many voxels of one letter. A `.` is air.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Fill {
    /// From one corner to another.
    Box(IVec3, IVec3, char),
    /// Its middle and its radius.
    Sphere(Vec3, f32, char),
}

impl Fill {
    /// The first cell that it may change, and the last.
    pub(super) fn cells(self) -> [IVec3; 2] {
        match self {
            Self::Box(from, to, _) => [from.min(to), from.max(to).saturating_sub(IVec3::ONE)],
            Self::Sphere(center, radius, _) => [center - radius, center + radius].map(|it| it.floor().as_ivec3()),
        }
    }
}

entry! {
    /// The look of a voxel.
    VoxelKindEntry {
        /// The number, from 1, of the file's colour that it takes the place of. By default it is a new kind.
        number: Option<u8>,
        /// All round. Default white.
        color: Color = Color::WHITE,
        /// All round.
        image: Option<String>,
        /// The sides that have another colour.
        colors: Vec<(Side, Color)>,
        /// The sides that have another image.
        images: Vec<(Side, String)>,
    }
    like VoxelKind = VoxelKind::new(Color::WHITE) => { glow: f32, specular: f32 }
}

impl Resolver<'_> {
    pub fn add_voxels(&mut self, entry: &VoxelsEntry) -> Outcome<VoxelsId> {
        let mut voxels = entry.file.as_ref().map_or(Ok(Voxels::new()), |file| self.voxels_of_file(file))?;
        let mut key = BTreeMap::new();
        for (&letter, own) in &entry.kinds {
            let kind = self.voxel_kind(own)?;
            let voxel = match own.number.map(Voxel) {
                Some(voxel) => {
                    voxels.set_kind(voxel, kind);
                    voxel
                }
                None if entry.file.is_some() => {
                    return Err(format!("a file has all 255 kinds, so `{letter}` needs the `number` of one").into());
                }
                None => voxels.add_kind(kind)?,
            };
            key.insert(letter, voxel);
        }
        for &fill in &entry.fills {
            let voxel = |letter| letters::meaning(letter, &key).map(Option::unwrap_or_default);
            match fill {
                Fill::Box(from, to, letter) => voxels.fill(from, to, voxel(letter)?),
                Fill::Sphere(center, radius, letter) => voxels.fill_sphere(center, radius, voxel(letter)?),
            };
        }
        for (z, rows) in (0..).zip(&entry.slices) {
            letters::read(rows, &key, |cell, voxel| voxels.set(entry.first_cell.saturating_add(cell.extend(z)), voxel))
                .map_err(|cause| format!("in slice {}, {cause}", z + 1))?;
        }
        voxels.relief = entry.relief;
        Ok(self.scene.add(voxels))
    }

    fn voxel_kind(&mut self, entry: &VoxelKindEntry) -> Outcome<VoxelKind> {
        let image = self.optional_image(entry.image.as_ref())?;
        let mut kind = VoxelKind { colors: [entry.color; 6], images: [image; 6], ..entry.bare() };
        for (side, image) in &entry.images {
            kind = kind.image(*side, self.image(image)?);
        }
        Ok(entry.colors.iter().fold(kind, |kind, &(side, color)| kind.color(side, color)))
    }
}
