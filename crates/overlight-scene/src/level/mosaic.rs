//! On an orthogonal map, houses and trees are mosaics of small tiles. This finds the row that each stands on.
//!
//! A tile continues into the one below it if their texels meet. Neighbours in the tileset are preferred, which tells
//! one tree of a forest from the next. The column stands where its run of solid cells ends. Over a doorway that is
//! behind the wall's face, so there it is ordered by its own foot and lit by the wall's.

use glam::{IVec2, Vec2};

use super::{Grid, Survey, Tile, TileKind, TileMap};
use crate::{Region, Revision, Scene, outline::is_body};

/// The tallest mosaic, in rows.
pub(super) const MOST_ROWS: i32 = 16;
/// How many rows of a roof or a crown may hang over ground that can be walked on.
const MOST_HANGING_ROWS: i32 = 3;
/// The largest doorway, in cells.
pub(super) const DOORWAY: IVec2 = IVec2::new(3, 2);

#[derive(Clone, Copy)]
pub(crate) struct Foot {
    /// How many rows below a stone it is.
    pub rows: i32,
    /// How many more rows a doorway takes, under it.
    pub doorway: i32,
}

pub(crate) struct Mosaics<'a> {
    pub scene: &'a Scene,
    pub survey: &'a Survey,
}

#[derive(Clone, Copy)]
pub(crate) struct Stone {
    pub layer: usize,
    pub cell: IVec2,
    pub tile: Tile,
}

impl Mosaics<'_> {
    /// Where the stone's mosaic stands, if it stands at all.
    pub fn foot(&self, mut stone: Stone) -> Option<Foot> {
        let mut foot = None;
        for row in 0..MOST_ROWS {
            let rooted = self.is_rooted(stone);
            match (rooted, foot) {
                (true, _) => foot = Some((row, stone)),
                // A doorway or a step, which is walked on.
                (false, Some((rows, lintel))) => return Some(Foot { rows, doorway: self.doorway_under(lintel) }),
                (false, None) if row == MOST_HANGING_ROWS => break,
                (false, None) => {}
            }
            let is_surely_tall = || if rooted { !self.is_post(stone) } else { self.survey.named_above[stone.layer] };
            let below = self.next_in_sheet(stone).or_else(|| is_surely_tall().then(|| self.next_by_touch(stone))?);
            let Some(below) = below else { break };
            stone = below;
        }
        foot.map(|(rows, _)| Foot { rows, doorway: 0 })
    }

    /// How many rows under a piece of wall are open, with wall on both sides.
    fn doorway_under(&self, lintel: Stone) -> i32 {
        let is_wall = |x, y| self.stones_in(lintel.cell.wrapping_add(IVec2::new(x, y))).any(|it| self.is_rooted(it));
        let is_doorway = |&y: &i32| {
            let jamb = |side: i32| (1..=DOORWAY.x).find(|x| is_wall(side * x, y));
            !is_wall(0, y) && jamb(-1).zip(jamb(1)).is_some_and(|(left, right)| left + right - 1 <= DOORWAY.x)
        };
        // A trunk does not fill its cell.
        let is_whole = self.fills_its_bottom(lintel);
        let rows = (1..=DOORWAY.y + 1).take_while(|y| is_whole && is_doorway(y)).count() as i32;
        if rows <= DOORWAY.y { rows } else { 0 }
    }

    fn fills_its_bottom(&self, stone: Stone) -> bool {
        self.edge(stone, true).is_some_and(|mut edge| edge.all(|is_body| is_body))
    }

    /// Whether it is narrow and joins no wall beside it. A column of those is a fence or a row of trees that runs down
    /// the picture, and not one tall pole.
    fn is_post(&self, stone: Stone) -> bool {
        let Some((body, size)) = self.image(stone).map(|image| (image.outline().body, image.size())) else {
            return false;
        };
        let joins = |side: i32| {
            let reaches =
                if (side > 0) != stone.tile.flips().0 { body.max.x >= size.x as f32 } else { body.min.x <= 0.0 };
            reaches && self.stones_in(stone.cell.wrapping_add(IVec2::X * side)).any(|it| self.fills_its_bottom(it))
        };
        !self.fills_its_bottom(stone) && !joins(-1) && !joins(1)
    }

    /// How many rows below the stone the picture that it was cut from ends.
    pub fn rows_to_sheet_foot(&self, stone: Stone) -> i32 {
        let column = std::iter::successors(Some(stone), |&stone| self.next_in_sheet(stone));
        column.take(MOST_ROWS as usize).count() as i32 - 1
    }

    fn is_rooted(&self, stone: Stone) -> bool {
        stone.tile.kind_index().is_some_and(|kind| self.survey.often_solid.get(kind) == Some(&true))
            || self.is_solid(stone)
    }

    pub fn is_solid(&self, stone: Stone) -> bool {
        let level = self.scene.level();
        let middle = level
            .grid
            .projection()
            .unproject(level.grid.cell_middle(stone.cell) + level.layers[stone.layer].offset)
            .truncate();
        level.kind(stone.tile).is_some_and(|kind| !kind.collision.is_empty())
            || self.survey.barriers.stop(level, middle)
    }

    fn stones_in(&self, cell: IVec2) -> impl Iterator<Item = Stone> {
        self.survey.upper_layers.iter().filter_map(move |&layer| {
            let tile = self.scene.level().layers[layer].tiles()?.get(cell);
            (!tile.is_empty()).then_some(Stone { layer, cell, tile })
        })
    }

    fn next_in_sheet(&self, upper: Stone) -> Option<Stone> {
        self.stones_in(upper.cell.wrapping_add(IVec2::Y)).find(|&lower| self.continues_in_sheet(upper, lower))
    }

    fn next_by_touch(&self, upper: Stone) -> Option<Stone> {
        self.stones_in(upper.cell.wrapping_add(IVec2::Y)).find(|&lower| {
            self.touch(upper, lower) && !self.stones_in(upper.cell).any(|other| self.continues_in_sheet(other, lower))
        })
    }

    fn continues_in_sheet(&self, upper: Stone, lower: Stone) -> bool {
        let neighbours =
            self.image(upper).zip(self.image(lower)).is_some_and(|(upper, lower)| upper.is_directly_above(lower));
        neighbours && upper.tile.flips() == lower.tile.flips() && self.touch(upper, lower)
    }

    /// Which texels of its top or its bottom row are there.
    fn edge(&self, stone: Stone, bottom: bool) -> Option<impl Iterator<Item = bool>> {
        let (mut rows, (flip_x, flip_y)) = (self.image(stone)?.rows(), stone.tile.flips());
        let row = if bottom != flip_y { rows.next_back() } else { rows.next() }?;
        Some((0..row.len()).map(move |x| is_body(row[if flip_x { row.len() - 1 - x } else { x }])))
    }

    fn touch(&self, upper: Stone, lower: Stone) -> bool {
        let edges = self.edge(upper, true).zip(self.edge(lower, false));
        edges.is_some_and(|(upper, lower)| upper.zip(lower).any(|(a, b)| a && b))
    }

    fn image(&self, stone: Stone) -> Option<&Region> {
        self.scene.image(self.scene.image_of(self.scene.level().kind(stone.tile)?.look, 0.0))
    }
}

/// All that decides what [`Mosaics`] finds, but for the barriers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Evidence {
    grid: Grid,
    /// The tiles, the offset, and whether it is for collision.
    layers: Vec<(Option<Revision>, Vec2, bool)>,
    upper_layers: Vec<usize>,
    named_above: Vec<bool>,
    /// The image, and whether it has collision shapes.
    kinds: Vec<(Revision, bool)>,
}

impl Evidence {
    pub fn of(scene: &Scene, upper_layers: &[usize], named_above: &[bool]) -> Self {
        let level = scene.level();
        let image_of = |kind: &TileKind| scene.image_or_checkerboard(scene.image_of(kind.look, 0.0)).revision();
        Self {
            grid: level.grid,
            layers: level
                .layers
                .iter()
                .map(|it| (it.tiles().map(TileMap::revision), it.offset, it.collision))
                .collect(),
            upper_layers: upper_layers.into(),
            named_above: named_above.into(),
            kinds: level.kinds.iter().map(|kind| (image_of(kind), !kind.collision.is_empty())).collect(),
        }
    }
}

/// Designers fence a forest in and leave its inside unmarked, so a part of a mosaic that is often solid counts as
/// solid wherever it is. Tiles with no outline of their own might be paving, and do not.
pub(crate) fn find_often_solid(scene: &Scene, survey: &Survey) -> Vec<bool> {
    let (level, mosaics) = (scene.level(), Mosaics { scene, survey });

    if !level.grid.is_square_on() || !survey.has_collision {
        return Vec::new();
    }
    #[derive(Clone, Copy, Default)]
    struct Tally {
        uses: u32,
        solid: u32,
        in_mosaic: bool,
    }
    let mut tallies = vec![Tally::default(); level.kinds.len()];
    for &layer in &survey.upper_layers {
        for (cell, tile) in level.layers[layer].tiles().into_iter().flat_map(|tiles| tiles.iter()) {
            let (stone, Some(kind)) =
                (Stone { layer, cell, tile }, tile.kind_index().filter(|&kind| kind < tallies.len()))
            else {
                continue;
            };
            tallies[kind].uses += 1;
            tallies[kind].solid += u32::from(mosaics.is_solid(stone));
            // The first use of a kind nearly always settles it.
            if tallies[kind].uses <= 8
                && let Some(below) = mosaics.next_in_sheet(stone)
            {
                for kind in [Some(kind), below.tile.kind_index()].into_iter().flatten() {
                    tallies[kind].in_mosaic = true;
                }
            }
        }
    }
    let has_outline = |index: usize| {
        let image = scene.image_or_checkerboard(scene.image_of(level.kinds[index].look, 0.0));
        image.rows().flatten().any(|texel| texel.a == 0)
    };
    let is_often_solid =
        |(index, tally): (usize, &Tally)| tally.in_mosaic && 4 * tally.solid >= tally.uses && has_outline(index);
    tallies.iter().enumerate().map(is_often_solid).collect()
}
