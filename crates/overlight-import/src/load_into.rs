use std::{collections::BTreeMap, path::Path};

use overlight_scene::{
    EffectId, ImageId, MeshId, Scene, ShaderId, VoxelsId,
    canvas::{Font, FontId},
};

use crate::{FileSystem, LoadError, Sheet, Source, loaded::Asset, log, source};

/// Loads files into a scene.
pub trait LoadInto {
    /// Loads the frames, clips and slices of an Aseprite file, or of a JSON sheet from Aseprite or TexturePacker.
    fn load_sheet(&mut self, path: impl AsRef<Path>) -> Result<Sheet, LoadError> {
        self.load_sheet_from(&FileSystem, path)
    }

    /// Like [`Self::load_sheet`], from any source.
    fn load_sheet_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<Sheet, LoadError>;

    /// Loads a PNG, JPEG, GIF, BMP or WebP image, or the first frame of a sheet.
    ///
    /// It comes with the maps beside it whose names end in `_n` or `_normal`,
    /// `_specular` and `_emissive`.
    fn load_image(&mut self, path: impl AsRef<Path>) -> Result<ImageId, LoadError> {
        self.load_image_from(&FileSystem, path)
    }

    /// Like [`Self::load_image`], from any source.
    fn load_image_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ImageId, LoadError>;

    /// Loads a glTF file (`.gltf`, `.glb`) as one mesh, with its images. If it has skins or animations, each of its
    /// nodes is a bone.
    fn load_mesh(&mut self, path: impl AsRef<Path>) -> Result<MeshId, LoadError> {
        self.load_mesh_from(&FileSystem, path)
    }

    /// Like [`Self::load_mesh`], from any source.
    fn load_mesh_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<MeshId, LoadError>;

    /// Loads all that shows in a MagicaVoxel file as one grid.
    fn load_voxels(&mut self, path: impl AsRef<Path>) -> Result<VoxelsId, LoadError> {
        self.load_voxels_from(&FileSystem, path)
    }

    /// Like [`Self::load_voxels`], from any source.
    fn load_voxels_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<VoxelsId, LoadError>;

    /// Loads a MagicaVoxel file as a grid for each outermost object with a name, and one named `""` for the rest. Each
    /// has its voxels where they are in the whole.
    fn load_voxel_parts(&mut self, path: impl AsRef<Path>) -> Result<BTreeMap<String, VoxelsId>, LoadError> {
        self.load_voxel_parts_from(&FileSystem, path)
    }

    /// Like [`Self::load_voxel_parts`], from any source.
    fn load_voxel_parts_from(
        &mut self,
        source: &dyn Source,
        path: impl AsRef<Path>,
    ) -> Result<BTreeMap<String, VoxelsId>, LoadError>;

    /// Loads a TrueType or OpenType font.
    fn load_font(&mut self, path: impl AsRef<Path>) -> Result<FontId, LoadError> {
        self.load_font_from(&FileSystem, path)
    }

    /// Like [`Self::load_font`], from any source.
    fn load_font_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<FontId, LoadError>;

    /// Loads a particle effect from a RON file, with its images and scripts, or by the name of one of the [`PRESETS`](crate::PRESETS).
    fn load_effect(&mut self, path: impl AsRef<Path>) -> Result<EffectId, LoadError> {
        self.load_effect_from(&FileSystem, path)
    }

    /// Like [`Self::load_effect`], from any source.
    fn load_effect_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<EffectId, LoadError>;

    /// Loads a WGSL surface function.
    fn load_shader(&mut self, path: impl AsRef<Path>) -> Result<ShaderId, LoadError> {
        self.load_shader_from(&FileSystem, path)
    }

    /// Like [`Self::load_shader`], from any source.
    fn load_shader_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<ShaderId, LoadError>;
}

macro_rules! loaders {
    ($($name:ident: $kind:ident($handle:ty),)+) => {
        $(fn $name(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<$handle, LoadError> {
            let (asset, notes) = Asset::$kind(Default::default()).load_new(self, source, path.as_ref())?;
            log(&notes);
            let Asset::$kind(handle) = asset else { unreachable!("an asset keeps its kind") };
            Ok(handle)
        })+
    };
}

impl LoadInto for Scene {
    loaders! {
        load_image_from: Image(ImageId),
        load_sheet_from: Sheet(Sheet),
        load_mesh_from: Mesh(MeshId),
        load_voxels_from: Voxels(VoxelsId),
        load_voxel_parts_from: VoxelParts(BTreeMap<String, VoxelsId>),
        load_effect_from: Effect(EffectId),
        load_shader_from: Shader(ShaderId),
    }

    fn load_font_from(&mut self, source: &dyn Source, path: impl AsRef<Path>) -> Result<FontId, LoadError> {
        let path = path.as_ref();
        Ok(self.add(Font::new(source::read(source, path)?.into_owned()).map_err(|cause| LoadError::new(path, cause))?))
    }
}
