//! How far an image's texels are from its outline.

use glam::{IVec2, Vec2, ivec2, vec2};

use crate::{Color, Image, Region};

/// For each cell, the distance to the nearest that is a goal. All that lies around the grid is one, if `ends_in_goal`.
pub(crate) fn distances(size: IVec2, is_goal: impl Iterator<Item = bool>, ends_in_goal: bool) -> Vec<f32> {
    let offset_of = |is_goal: bool| if is_goal { Vec2::ZERO } else { Vec2::splat(1e9) };
    let index =
        |cell: IVec2| (cell.cmpge(IVec2::ZERO) & cell.cmplt(size)).all().then(|| (cell.y * size.x + cell.x) as usize);
    let mut offsets: Vec<_> = is_goal.map(offset_of).collect();
    for way in [1, -1] {
        for step in 0..size.element_product() {
            let own = if way > 0 { step } else { size.element_product() - 1 - step };
            for to_neighbour in [ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1)].map(|offset| offset * way) {
                let via = index(ivec2(own % size.x, own / size.x) + to_neighbour)
                    .map_or(offset_of(ends_in_goal), |index| offsets[index])
                    + to_neighbour.as_vec2();
                if via.length_squared() < offsets[own as usize].length_squared() {
                    offsets[own as usize] = via;
                }
            }
        }
    }
    offsets.into_iter().map(Vec2::length).collect()
}

/// Each value mixed with its eight neighbours.
fn softened(size: IVec2, values: &[f32]) -> Vec<f32> {
    let along = |values: &[f32], way: IVec2| -> Vec<f32> {
        let at = |cell: IVec2| values[cell.clamp(IVec2::ZERO, size - 1).dot(ivec2(1, size.x)) as usize];
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)));
        cells.map(|cell| (at(cell - way) + at(cell) + at(cell + way)) / 3.0).collect()
    };
    along(&along(values, IVec2::X), IVec2::Y)
}

impl Region {
    /// How many texels a [`Self::mould`] has on each side of its image.
    pub const MOULD_MARGIN: u32 = 16;

    /// Its shape, for a shader. Red is the depth `d` inside the outline in texels, as `d / (|d| + 6)`, and green and
    /// blue are the way out, which shortens towards a ridge. Each runs from -1 to 1.
    pub fn mould(&self) -> Self {
        let padded = self.size() + 2 * Self::MOULD_MARGIN;
        let mut art = Image::filled(padded.x, padded.y, Color::CLEAR);
        art.paste(&self.to_image(), Self::MOULD_MARGIN, Self::MOULD_MARGIN);
        let (size, alphas) = (padded.as_ivec2(), || art.texels().iter().map(|texel| f32::from(texel.a) / 255.0));
        let [inside, outside] =
            [false, true].map(|goal| distances(size, alphas().map(|alpha| (alpha >= 0.5) == goal), false));
        let depth = |((alpha, inside), outside): ((f32, f32), f32)| match inside + outside {
            // Beside the outline, alpha tells where it runs.
            ..1.1 => alpha - 0.5,
            _ => (inside - outside - 0.5f32.copysign(inside - outside)).max(-1e4),
        };
        let depths: Vec<_> = alphas().zip(inside).zip(outside).map(depth).collect();
        let smooth = softened(size, &softened(size, &depths));
        let at = |x: u32, y: u32| smooth[(y.min(padded.y - 1) * padded.x + x.min(padded.x - 1)) as usize];
        Self::untrimmed(Image::from_fn(padded.x, padded.y, |x, y| {
            let out = vec2(at(x.max(1) - 1, y) - at(x + 1, y), at(x, y.max(1) - 1) - at(x, y + 1)) / 2.0;
            let own = depths[(y * padded.x + x) as usize];
            let depth = own + (at(x, y) - own) * (own.abs() - 0.5).clamp(0.0, 1.0);
            let [r, g, b] = [depth / (depth.abs() + 6.0), out.x, out.y].map(|part| (part * 127.5 + 128.0) as u8);
            Color::rgb(r, g, b)
        }))
    }
}
