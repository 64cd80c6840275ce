//! Tiled's maps, in XML and JSON.

mod data;
mod element;
mod json;
mod layer;
mod normal_maps;
mod object;
mod properties;
mod tileset;
mod xml;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    rc::Rc,
};

use glam::{IVec2, Vec2, ivec2, uvec2, vec2};
use overlight_scene::{
    Color, ImageId, Level, Rect, Scene,
    level::{Content, Grid, GridShape, Layer, Object, RowOrder, Stagger},
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::element::Element;
pub use self::layer::{FARTHEST_CELL, MOST_CELLS};
use crate::{Imported, LoadError, Source, conventions};

struct Loader<'a> {
    source: &'a dyn Source,
    scene: Scene,
    notes: Vec<String>,
    noted: FxHashSet<String>,
    image_files: FxHashMap<(PathBuf, Option<Color>), ImageId>,
    /// Indices of the level's tilesets.
    tileset_files: FxHashMap<PathBuf, usize>,
    template_files: FxHashMap<PathBuf, Option<Rc<Object>>>,
    effects: conventions::Effects,
    /// The sheet that a tile's image was cut from.
    sheets: FxHashMap<ImageId, ImageId>,
    normal_maps: crate::normal_maps::NormalMaps,
    /// For each of the level's tilesets.
    object_anchors: Vec<Vec2>,
    /// Where Tiled's screen coordinates start, in picture space.
    screen_origin: Vec2,
    cells: u64,
}

impl Loader<'_> {
    /// Each remark is made once, for the first place that calls for it.
    fn note(&mut self, element: &Element, remark: impl Display) {
        if self.noted.insert(remark.to_string()) {
            self.notes.push(element.error(remark).to_string());
        }
    }
}

pub fn import(mut scene: Scene, source: &dyn Source, path: &Path) -> Result<Imported, LoadError> {
    let map = Element::read(source, path, "map")?;
    let grid = grid(&map)?;
    let size = ivec2(map.whole("width")?.unwrap_or(0), map.whole("height")?.unwrap_or(0));
    if size.min_element() < 0 {
        return Err(map.fault("`width` and `height` must not be negative"));
    }
    let screen_origin = match grid.shape {
        GridShape::Isometric => vec2(-(size.y as f32 * grid.cell_size.x as f32 / 2.0).floor(), 0.0),
        _ => Vec2::ZERO,
    };
    scene.set_level(Level {
        parallax_origin: screen_origin + map.pair("parallaxoriginx", "parallaxoriginy", 0.0)?,
        background: map.color("backgroundcolor")?,
        tints_like_tiled: true,
        class: map.class(),
        properties: properties::of(&map)?,
        ..Level::new(grid)
    });
    conventions::apply_to_map(&mut scene).map_err(|cause| map.fault(cause))?;
    let mut loader = Loader {
        source,
        scene,
        notes: Vec::new(),
        noted: FxHashSet::default(),
        normal_maps: Default::default(),
        image_files: FxHashMap::default(),
        tileset_files: FxHashMap::default(),
        template_files: FxHashMap::default(),
        sheets: FxHashMap::default(),
        effects: FxHashMap::default(),
        object_anchors: Vec::new(),
        screen_origin,
        cells: 0,
    };
    let numbering = loader.numbering(&map)?;
    loader.layers(&numbering, &map, &Layer::new("", Content::Backdrop(None)))?;

    let Loader { mut scene, notes, .. } = loader;
    let cells = if map.flag("infinite")?.unwrap_or(false) { chunk_bounds(scene.level()) } else { [IVec2::ZERO, size] };
    scene.level_mut().editor_frame = Some(frame(scene.level(), cells));
    Ok(Imported { scene, notes })
}

fn grid(map: &Element) -> Result<Grid, LoadError> {
    let cell_size = uvec2(map.required("tilewidth")?, map.required("tileheight")?);
    if cell_size.min_element() == 0 {
        return Err(map.fault("`tilewidth` and `tileheight` must be at least 1"));
    }
    let order = |leftwards, upwards| RowOrder { leftwards, upwards };
    let orders = [
        ("right-down", order(false, false)),
        ("right-up", order(false, true)),
        ("left-down", order(true, false)),
        ("left-up", order(true, true)),
    ];
    let order = map.choice("renderorder", &orders)?.unwrap_or_default();
    let stagger = Stagger {
        columns: map.choice("staggeraxis", &[("x", true), ("y", false)])?.unwrap_or(false),
        even: map.choice("staggerindex", &[("even", true), ("odd", false)])?.unwrap_or(false),
    };
    let shapes = [
        ("orthogonal", GridShape::Orthogonal { order, skew: Vec2::ZERO }),
        ("oblique", GridShape::Orthogonal { order, skew: map.pair("skewx", "skewy", 0.0)? }),
        ("isometric", GridShape::Isometric),
        ("staggered", GridShape::Staggered(stagger)),
        ("hexagonal", GridShape::Hexagonal { stagger, side: map.whole("hexsidelength")?.unwrap_or(0) }),
    ];
    let grid = Grid {
        cell_size,
        shape: map.choice("orientation", &shapes)?.ok_or_else(|| map.fault("`orientation` is missing"))?,
    };
    if grid.projection().picture_from_ground().determinant().abs() < 1e-6 {
        return Err(map.fault("its skew folds the cells flat"));
    }
    Ok(grid)
}

/// An infinite map extends over the chunks in use.
fn chunk_bounds(level: &Level) -> [IVec2; 2] {
    let bounds = level.layers.iter().filter_map(|layer| layer.tiles()?.chunk_bounds());
    bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([IVec2::ZERO, IVec2::ONE])
}

/// What Tiled exports: the cells, grown by the layers' offsets.
fn frame(level: &Level, [min, max]: [IVec2; 2]) -> Rect {
    let cells = level.grid.frame_of(min, max);
    let offsets = Rect::around(level.layers.iter().map(|layer| layer.offset).chain([Vec2::ZERO]));
    Rect { min: cells.min + offsets.min.floor(), max: cells.max + offsets.max.ceil() }
}
