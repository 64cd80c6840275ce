use glam::{UVec2, Vec2, uvec2};
use overlight_scene::{Pick, Rect};

/// What a frame showed in an area of its pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picks {
    corner: UVec2,
    size: UVec2,
    picks: Vec<Option<Pick>>,
}

fn pixels_in(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

impl Picks {
    pub(super) fn from_fn(corner: UVec2, size: UVec2, pick: impl FnMut(UVec2) -> Option<Pick>) -> Self {
        Self { corner, size, picks: pixels_in(size).map(pick).collect() }
    }

    /// The pixels that it knows about.
    pub fn area(&self) -> Rect {
        Rect::at(self.corner.as_vec2(), self.size.as_vec2())
    }

    /// What one of them showed.
    pub fn at(&self, pixel: Vec2) -> Option<Pick> {
        let at = self.area().contains(pixel).then(|| pixel.as_uvec2() - self.corner)?;
        self.picks[(at.y * self.size.x + at.x) as usize]
    }

    /// Each pixel that showed something, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (UVec2, Pick)> {
        pixels_in(self.size).zip(&self.picks).filter_map(|(at, pick)| Some((self.corner + at, (*pick)?)))
    }

    /// What showed nearest to the middle. For one pixel, that is its pick.
    pub fn nearest(&self) -> Option<Pick> {
        let middle = (2 * self.corner + self.size).as_ivec2() - 1;
        self.iter().min_by_key(|(pixel, _)| (2 * pixel.as_ivec2()).distance_squared(middle)).map(|(_, pick)| pick)
    }
}
