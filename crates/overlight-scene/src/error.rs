use glam::UVec2;

/// Input that a scene cannot take. The scene is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum SceneError {
    #[error("`{0}` is not a colour; write #rrggbb or #rrggbbaa")]
    BadColor(String),
    #[error("`{0}` is not a stance; write ground, upright, block or overhead")]
    BadStance(String),
    #[error("a {}x{} image needs {} bytes of RGBA, but got {bytes}", size.x, size.y, u64::from(size.x) * u64::from(size.y) * 4)]
    WrongByteCount { size: UVec2, bytes: usize },
    #[error("the {}x{} region at {}, {} does not fit in its {}x{} image", size.x, size.y, corner.x, corner.y, image.x, image.y)]
    RegionOutside { corner: UVec2, size: UVec2, image: UVec2 },
    #[error("the {0} was removed, or belongs to another scene")]
    Stale(&'static str),
    #[error("the level has no layer named `{name}`; its layers are: {}", known.join(", "))]
    NoSuchLayer { name: String, known: Vec<String> },
    #[error("the scene has no {what} named `{name}`; its names are: {}", if known.is_empty() { "none".into() } else { known.join(", ") })]
    NoSuchName { what: &'static str, name: String, known: Vec<String> },
    #[error("layer {0} is not a tile layer of this level")]
    NotATileLayer(usize),
    #[error("part {index} does not exist; the sprite has {count}")]
    NoSuchPart { index: usize, count: usize },
    #[error("the map is {}x{} texels, but its image is {}x{}; make them the same size", map.x, map.y, image.x, image.y)]
    WrongMapSize { map: UVec2, image: UVec2 },
    #[error("the image is not a live image, or was removed")]
    NotLive,
    #[error("a live image is drawn whole, so it has no regions or maps and its texels cannot be replaced")]
    IsLive,
    #[error("the bytes are not a TrueType or OpenType font")]
    BadFont,
    #[error("the format of the vertex `{vertex}` is wrong: {cause}")]
    BadVertexFormat { vertex: &'static str, cause: String },
    #[error("{count} vertices do not make whole groups of {group}")]
    VerticesLeftOver { count: usize, group: usize },
    #[error("the index {index} is out of range for {vertices} vertices")]
    IndexOutOfRange { index: u32, vertices: usize },
    #[error("the position of vertex {0} is not a finite number")]
    VertexNotFinite(usize),
    #[error("the rig does not fit together: {0}")]
    BadRig(String),
    #[error("the mesh has no {what} named `{name}`; it has {}", if known.is_empty() { "none".into() } else { known.join(", ") })]
    NotInRig { what: &'static str, name: String, known: Vec<String> },
    #[error("the model shows voxels, which have no bones or animations")]
    VoxelsHaveNoBones,
    #[error("the voxels have 255 kinds already; use other voxels for more")]
    TooManyVoxelKinds,
    #[error(
        "the area is not finite, or is more than {most} units across; explore it in parts, or make the fog's grain coarser"
    )]
    AreaTooLarge { most: f32 },
    #[error("cannot scatter things {spacing} apart: that must be above 0, and make at most {most} of them in the area")]
    TooDense { spacing: f32, most: u32 },
    #[error("the bytes are not a save of what is explored")]
    NotAFogSave,
    #[error("the save of what is explored is cut off or damaged")]
    DamagedFogSave,
    #[error("the save of what is explored has version {version}, and this overlight knows up to {known}; update it")]
    NewerFogSave { version: u32, known: u32 },
    #[error("the image is not a local map, or was removed")]
    NotAMap,
}
