//! Finds a project's levels, and lays them out.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use glam::{Vec2, vec2};
use overlight_scene::Rect;

use super::model::{Level, Project, World};
use crate::{LoadError, Place, Source, source, text};

/// Between levels that have no place of their own, and between worlds.
const GAP: f32 = 32.0;
/// No level reaches further from the origin.
pub const FARTHEST_PX: f32 = (1 << 24) as f32;

pub struct Placed {
    pub level: Level,
    pub corner: Vec2,
    /// The file that holds its layers, and the way to it in there.
    pub file: PathBuf,
    pub way: String,
}

impl Placed {
    pub fn area(&self) -> Rect {
        Rect::at(self.corner, self.level.size())
    }
}

/// Each world, and each depth of a world, goes below the one before.
pub fn levels(
    project: &mut Project,
    source: &dyn Source,
    path: &Path,
    only: Option<&str>,
) -> Result<Vec<Placed>, LoadError> {
    let lone = World {
        identifier: String::new(),
        world_layout: project.world_layout.take(),
        levels: std::mem::take(&mut project.levels),
    };
    let (mut storeys, mut names) = (BTreeMap::<(usize, i32), Vec<Placed>>::new(), Vec::new());
    for (number, world) in [lone].into_iter().chain(project.worlds.drain(..)).enumerate() {
        let along = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => Some(Vec2::X),
            Some("LinearVertical") => Some(Vec2::Y),
            _ => None,
        };
        let mut next = Vec2::ZERO;
        for (index, level) in world.levels.into_iter().enumerate() {
            let (world_name, way) = match number {
                0 => (String::new(), format!("levels[{index}].")),
                _ => (format!("{}/", world.identifier), format!("worlds[{}].levels[{index}].", number - 1)),
            };
            let name = format!("{world_name}{}", level.identifier);
            let is_named = |wanted: &str| [&name, &level.identifier].iter().any(|own| own.eq_ignore_ascii_case(wanted));
            let corner = match (only, along) {
                (Some(wanted), _) => (is_named(wanted) && storeys.is_empty()).then_some(Vec2::ZERO),
                (None, Some(along)) => {
                    let after = next + along * (level.size() + GAP);
                    Some(std::mem::replace(&mut next, after))
                }
                (None, None) => Some(vec2(level.world_x as f32, level.world_y as f32)),
            };
            names.push(name);
            if let Some(corner) = corner {
                let storey = storeys.entry((number, level.world_depth)).or_default();
                storey.push(with_layers(Placed { level, corner, file: path.into(), way }, source)?);
            }
        }
    }
    if let Some(wanted) = only.filter(|_| storeys.is_empty()) {
        let advice = text::advice(wanted, names.iter().map(String::as_str));
        return Err(LoadError::new(path, format!("it has no level named `{wanted}`; {advice}")));
    }

    let (mut all, mut so_far) = (Vec::new(), None::<Rect>);
    for mut storey in storeys.into_values() {
        let own = storey.iter().map(Placed::area).fold(Rect::NOTHING, Rect::union);
        let shift = so_far.map_or(Vec2::ZERO, |above| vec2(above.min.x, above.max.y + 2.0 * GAP) - own.min);
        storey.iter_mut().for_each(|level| level.corner += shift);
        so_far = Some(so_far.unwrap_or(own).union(own.moved(shift)));
        all.extend(storey);
    }
    match so_far.is_some_and(|all| all.min.abs().max(all.max.abs()).max_element() > FARTHEST_PX) {
        true => Err(LoadError::new(path, format!("its levels reach over {FARTHEST_PX} pixels from the origin"))),
        false => Ok(all),
    }
}

/// Reads its own file, if it has one.
fn with_layers(placed: Placed, source: &dyn Source) -> Result<Placed, LoadError> {
    let Some(reference) = placed.level.external_rel_path.as_ref().filter(|_| placed.level.layer_instances.is_none())
    else {
        return Ok(placed);
    };
    let file = source::resolve(&placed.file, reference);
    let text = source::read_text(source, &file).map_err(|error| {
        LoadError::new(&placed.file, format!("cannot use {error}"))
            .at(Place::Member(format!("{}externalRelPath", placed.way)))
    })?;
    Ok(Placed { level: text::from_json(&file, &text)?, file, way: String::new(), ..placed })
}
