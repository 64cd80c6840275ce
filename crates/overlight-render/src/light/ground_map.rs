use glam::{UVec2, Vec2, Vec4};
use overlight_scene::Rect;

use crate::view::View;

/// A texture laid over the ground near a view. It moves by whole blocks of texels, so what is drawn into it holds
/// still under a moving camera. `ground_map.wgsl` finds a point in one.
#[derive(Clone, Copy, PartialEq)]
pub struct GroundMap {
    /// The top left corner, in picture space.
    pub corner: Vec2,
    pub texels_per_unit: f32,
    pub size: UVec2,
}

impl GroundMap {
    /// One that holds `area`, as finely as `texels_per_unit` or as `most_texels` a side allow.
    pub fn over(area: Rect, texels_per_unit: f32, block: u32, most_texels: u32) -> Self {
        const SIZE_STEP: u32 = 64;
        let excess = area.size().max_element() * texels_per_unit / (most_texels - SIZE_STEP - block) as f32;
        let texels_per_unit = texels_per_unit / excess.max(1.0).log2().ceil().exp2();
        let block_units = block as f32 / texels_per_unit;
        // Mesa's software driver compiles every shader that reads a texture again once a side is a power of two.
        let uneven = |side: u32| if side.is_power_of_two() && side < most_texels { side + SIZE_STEP / 4 } else { side };
        let sides = (area.size() * texels_per_unit).ceil().as_uvec2();
        let size = sides.map(|side| uneven((side + block).next_multiple_of(SIZE_STEP)));
        Self { corner: (area.min / block_units).floor() * block_units, texels_per_unit, size }
    }

    /// The side of the cells of a grid of lists over `area`, for things that cover `covered` in all. It is a power of
    /// two near `wanted`, or larger if that would make too many cells or entries.
    pub fn cell_side(area: Rect, wanted: f32, covered: f32) -> f32 {
        const MOST_ENTRIES: f32 = 4e6;
        const MOST_CELLS: f32 = 1e5;
        const MOST_CELLS_ACROSS: f32 = 2048.0;
        let least = (covered / MOST_ENTRIES).max(area.size().element_product() / MOST_CELLS).sqrt();
        wanted.max(least).max(area.size().max_element() / MOST_CELLS_ACROSS).log2().round().exp2()
    }

    pub fn area(&self) -> Rect {
        Rect::at(self.corner, self.size.as_vec2() / self.texels_per_unit)
    }

    pub fn texel_at(&self, picture: Vec2) -> Vec2 {
        (picture - self.corner) * self.texels_per_unit
    }

    /// For drawing into it.
    #[inline]
    pub fn clip_at(&self, picture: Vec2) -> Vec2 {
        (self.texel_at(picture) / self.size.as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
    }

    /// From its uv to another's: an offset and a scale.
    pub fn within(&self, other: Self) -> Vec4 {
        let (own, other) = (self.area(), other.area());
        Vec4::from(((own.min - other.min) / other.size(), own.size() / other.size()))
    }

    /// What `map_uv` in `ground_map.wgsl` takes.
    pub fn placing(&self, view: &View) -> [f32; 4] {
        let (corner, scale) = (self.corner - view.record.picture_origin, self.texels_per_unit / self.size.as_vec2());
        [corner.x, corner.y, scale.x, scale.y]
    }
}
