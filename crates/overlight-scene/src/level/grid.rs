use glam::{IVec2, UVec2, Vec2, Vec3, ivec2, uvec2, vec2};

use crate::{Face, Projection, Rect, rounding};

/// How a level's cells are laid out in picture space. The geometry is Tiled's.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    /// The size of the rectangle around one cell.
    pub cell_size: UVec2,
    /// The cells' shape.
    pub shape: GridShape,
}

/// The shape of a [`Grid`]'s cells.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub enum GridShape {
    /// Rectangles.
    Orthogonal {
        /// The order in which they are drawn.
        #[serde(default)]
        order: RowOrder,
        /// How far each row shifts right (x) and each column down (y), in pixels. Not zero on an oblique map.
        #[serde(default)]
        skew: Vec2,
    },
    /// Diamonds, with x running down to the right and y down to the left.
    Isometric,
    /// Diamonds in rows or columns, every other one shifted by half a cell.
    Staggered(Stagger),
    /// Hexagons.
    Hexagonal {
        /// Which rows or columns are shifted.
        #[serde(default)]
        stagger: Stagger,
        /// The length of the two straight sides, in pixels.
        side: u32,
    },
}

/// The order in which rectangular cells are drawn. By default from the top left, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct RowOrder {
    /// Each row runs from right to left.
    pub leftwards: bool,
    /// The rows run from the bottom to the top.
    pub upwards: bool,
}

/// Which cells are shifted by half a cell. By default the odd rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stagger {
    /// Columns are shifted down, rather than rows to the right.
    pub columns: bool,
    /// The even ones are shifted, rather than the odd.
    pub even: bool,
}

impl Stagger {
    fn shifts(self, cell: IVec2) -> bool {
        (if self.columns { cell.x } else { cell.y } & 1 == 1) != self.even
    }

    /// 1 along the axis on which cells interlock, 0 along the other.
    fn axis(self) -> Vec2 {
        if self.columns { Vec2::X } else { Vec2::Y }
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self::orthogonal(16, 16)
    }
}

impl Grid {
    /// Rectangles of this size.
    pub fn orthogonal(width: u32, height: u32) -> Self {
        Self {
            cell_size: uvec2(width, height),
            shape: GridShape::Orthogonal { order: RowOrder::default(), skew: Vec2::ZERO },
        }
    }

    /// Diamonds of this size.
    pub fn isometric(width: u32, height: u32) -> Self {
        Self { cell_size: uvec2(width, height), shape: GridShape::Isometric }
    }

    /// The projection under which world coordinates are the editor's object coordinates.
    pub fn projection(&self) -> Projection {
        let size = self.size();
        match self.shape {
            GridShape::Isometric => Projection::Isometric { ratio: size.x / size.y },
            GridShape::Orthogonal { skew, .. } if skew != Vec2::ZERO => {
                Projection::Oblique { shear: skew / vec2(size.y, size.x) }
            }
            _ => Projection::TopDown,
        }
    }

    /// The middle of a cell, in the world.
    pub fn cell_center(&self, cell: impl Into<IVec2>) -> Vec3 {
        self.projection().unproject(self.cell_middle(cell.into()))
    }

    /// The cell that holds a world point.
    pub fn cell_at(&self, world: Vec3) -> IVec2 {
        self.cell_under(self.projection().project(world.with_z(0.0)))
    }

    /// The rectangle around a cell, in picture space.
    pub fn cell_bounds(&self, cell: IVec2) -> Rect {
        let size = self.size();
        match self.shape {
            GridShape::Orthogonal { .. } => {
                let projection = self.projection();
                Rect::around(
                    Rect::at(cell.as_vec2() * size, size).corners().map(|at| projection.project(at.extend(0.0))),
                )
            }
            _ => Rect::at(self.art_corner(cell) - vec2(0.0, size.y), size),
        }
    }

    /// The rectangle that the editor exports for the cells from `min` up to but not including `max`.
    pub fn frame_of(&self, min: IVec2, max: IVec2) -> Rect {
        let (size, count) = (self.size(), max.as_vec2() - min.as_vec2());
        let bounds = match (self.shape, self.stagger()) {
            (_, Some((stagger, step))) => {
                let shift =
                    if count.dot(stagger.axis()) > 1.0 { size / 2.0 * (1.0 - stagger.axis()) } else { Vec2::ZERO };
                let tip = ((size - self.straight_side() * stagger.axis()) / 2.0).floor() * stagger.axis();
                Rect::at(min.as_vec2() * step, count * step + tip + shift)
            }
            (GridShape::Isometric, _) => {
                let corner = vec2(min.x as f32 - max.y as f32, min.x as f32 + min.y as f32) * size / 2.0;
                Rect::at(corner.floor(), (count.element_sum() * size / 2.0).floor())
            }
            _ => {
                let cells = Rect::at(min.as_vec2() * size, count * size);
                Rect::around(cells.corners().map(|at| self.projection().project(at.extend(0.0))))
            }
        };
        Rect { min: bounds.min.floor(), max: bounds.max.ceil() }
    }

    /// Where the bottom left corner of a tile's image goes, in picture space.
    pub(crate) fn art_corner(&self, cell: IVec2) -> Vec2 {
        let (size, at) = (self.size(), cell.as_vec2());
        match (self.shape, self.stagger()) {
            (_, Some((stagger, step))) => {
                let shift = if stagger.shifts(cell) { size / 2.0 * (1.0 - stagger.axis()) } else { Vec2::ZERO };
                at * step + shift + vec2(0.0, size.y)
            }
            (GridShape::Orthogonal { skew, .. }, _) => {
                let at = at + Vec2::Y;
                at * size + vec2(at.y, at.x) * skew
            }
            _ => vec2(at.x - at.y - 1.0, at.x + at.y + 2.0) * size / 2.0,
        }
    }

    /// From [`Self::art_corner`] to the middle of the cell.
    pub(crate) fn corner_to_middle(&self) -> Vec2 {
        let skew = if let GridShape::Orthogonal { skew, .. } = self.shape { skew } else { Vec2::ZERO };
        (self.size() - skew) * vec2(0.5, -0.5)
    }

    pub(crate) fn cell_middle(&self, cell: IVec2) -> Vec2 {
        self.art_corner(cell) + self.corner_to_middle()
    }

    pub(crate) fn cell_under(&self, picture: Vec2) -> IVec2 {
        let size = self.size();
        let Some((_, step)) = self.stagger() else {
            let world = self.projection().unproject(picture).truncate();
            return rounding::square_at(world / self.footprint());
        };
        let rough = (picture / step).floor().as_ivec2();
        let distance = |cell: &IVec2| {
            let gap = self.cell_middle(*cell) - picture;
            if self.straight_side() > 0.0 { gap.length() } else { (gap / size).abs().element_sum() }
        };
        let candidates =
            [ivec2(0, 0), ivec2(-1, 0), ivec2(0, -1), ivec2(-1, -1)].map(|back| rough.saturating_add(back));
        candidates.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(rough)
    }

    /// The first and last cell of a block that holds all cells whose art corner is in `area`.
    pub(crate) fn cells_around(&self, area: Rect) -> [IVec2; 2] {
        let cells = area.corners().map(|corner| self.cell_under(corner));
        let (min, max) =
            cells.into_iter().fold((IVec2::MAX, IVec2::MIN), |(min, max), cell| (min.min(cell), max.max(cell)));
        [min.saturating_sub(IVec2::splat(2)), max.saturating_add(IVec2::splat(2))]
    }

    /// Cells are drawn in the rising order of this key.
    pub(crate) fn draw_key(&self, cell: IVec2) -> (i64, i64) {
        let (x, y) = (i64::from(cell.x), i64::from(cell.y));
        match (self.shape, self.stagger()) {
            (_, Some((stagger, _))) if stagger.columns => (2 * y + i64::from(stagger.shifts(cell)), x),
            (GridShape::Orthogonal { order, .. }, _) => {
                (if order.upwards { -y } else { y }, if order.leftwards { -x } else { x })
            }
            (GridShape::Isometric, _) => (x + y, x),
            _ => (y, x),
        }
    }

    /// The near edges of a cell, relative to its middle.
    pub(crate) fn cell_face(&self) -> Face {
        let size = self.size();
        match self.shape {
            GridShape::Staggered(_) => {
                Face::of_footprint(Vec2::splat(size.y), Projection::Isometric { ratio: size.x / size.y })
            }
            _ => Face::of_footprint(self.footprint(), self.projection()),
        }
    }

    /// Whether the cells are plain rectangles.
    pub(crate) fn is_square_on(&self) -> bool {
        matches!(self.shape, GridShape::Orthogonal { skew: Vec2::ZERO, .. })
    }

    /// A cell's extent along the world's axes, unless the cells interlock.
    pub(crate) fn lattice(&self) -> Option<Vec2> {
        self.stagger().is_none().then(|| self.footprint())
    }

    /// The corners of a cell that interlocks.
    pub(crate) fn interlocking_outline(&self, cell: IVec2) -> Vec<Vec2> {
        let along = self.stagger().map_or(Vec2::Y, |(stagger, _)| stagger.axis());
        let (tip, flank, side) =
            (along * self.size() / 2.0, (1.0 - along) * self.size() / 2.0, along * self.straight_side() / 2.0);
        [tip, flank + side, flank - side, -tip, -flank - side, -flank + side]
            .map(|corner| self.cell_middle(cell) + corner)
            .into()
    }

    /// A cell's extent along the world's axes.
    fn footprint(&self) -> Vec2 {
        if self.shape == GridShape::Isometric { Vec2::splat(self.size().y) } else { self.size() }
    }

    /// Cells that interlock have even sizes.
    pub(crate) fn size(&self) -> Vec2 {
        let interlocks = matches!(self.shape, GridShape::Staggered(_) | GridShape::Hexagonal { .. });
        if interlocks { (self.cell_size & !1).max(UVec2::splat(2)) } else { self.cell_size.max(UVec2::ONE) }.as_vec2()
    }

    fn straight_side(&self) -> f32 {
        if let GridShape::Hexagonal { side, .. } = self.shape { side as f32 } else { 0.0 }
    }

    /// For cells that interlock: which are shifted, and the step from one cell to the next.
    fn stagger(&self) -> Option<(Stagger, Vec2)> {
        let (GridShape::Staggered(stagger) | GridShape::Hexagonal { stagger, .. }) = self.shape else { return None };
        let (size, side) = (self.size(), self.straight_side());
        let interlocked = ((size - side) / 2.0).trunc() + side;
        Some((stagger, interlocked * stagger.axis() + size * (1.0 - stagger.axis())))
    }
}
