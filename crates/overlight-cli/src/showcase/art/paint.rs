//! The palette, and a few brushes.

use overlight::prelude::*;

/// Shades of one hue, from dark to light.
#[derive(Clone, Copy)]
pub struct Ramp(pub [u32; 5]);

pub const INK: Color = Color::hex(0x231c2b);
pub const SHADOW: Color = Color::rgba(6, 8, 16, 72);
pub const GRASS: Ramp = Ramp([0x2f5d43, 0x3f7a47, 0x54944b, 0x6fab52, 0x96c45f]);
pub const LEAF: Ramp = Ramp([0x1b3a38, 0x25573f, 0x3a7d44, 0x62a548, 0xa3cd5c]);
pub const PINE: Ramp = Ramp([0x152c36, 0x1b4643, 0x26634e, 0x3d855a, 0x6cad6c]);
pub const AUTUMN: Ramp = Ramp([0x552a35, 0x8c3c33, 0xc26233, 0xe4953e, 0xf7cb63]);
pub const DIRT: Ramp = Ramp([0x6b4a3c, 0x8f6a4a, 0xb38c5d, 0xc9a670, 0xdfc48c]);
pub const WOOD: Ramp = Ramp([0x3d2830, 0x5f3c33, 0x85563b, 0xa9774a, 0xcd9f66]);
pub const STONE: Ramp = Ramp([0x3a3a50, 0x565a70, 0x7a8090, 0x9fa5ad, 0xc9cdc9]);
pub const WATER: Ramp = Ramp([0x24467a, 0x2d6297, 0x3a80b2, 0x64a9cc, 0xc4e8ec]);
pub const PLASTER: Ramp = Ramp([0x7d6a6a, 0xa8937f, 0xcdb999, 0xe6d6b2, 0xf6edd0]);
pub const CLAY: Ramp = Ramp([0x54263a, 0x82333a, 0xae4a3e, 0xcf6c4a, 0xe89864]);
pub const SLATE: Ramp = Ramp([0x262c4c, 0x35446b, 0x48628a, 0x6485a6, 0x92b0c4]);
pub const STRAW: Ramp = Ramp([0x6a4630, 0x9a6c35, 0xc4973f, 0xe2bd55, 0xf8e38a]);

impl Ramp {
    pub const fn shade(self, index: usize) -> Color {
        Color::hex(self.0[index])
    }

    /// The shade nearest to a brightness from 0 to 4.
    pub fn at(self, brightness: f32) -> Color {
        self.shade((brightness.round() as usize).min(4))
    }
}

pub struct Sheet(pub Image);

impl Sheet {
    pub fn new(width: i32, height: i32) -> Self {
        Self(Image::filled(width as u32, height as u32, Color::CLEAR))
    }

    /// One letter a texel. A letter that is not in the key is clear.
    pub fn of_letters(rows: &[&str], key: &[(char, Color)]) -> Self {
        let color = |x: u32, y: u32| {
            key.iter().find(|entry| rows[y as usize].chars().nth(x as usize) == Some(entry.0)).map(|entry| entry.1)
        };
        Self(Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| color(x, y).unwrap_or(Color::CLEAR)))
    }

    pub fn get(&self, at: IVec2) -> Color {
        self.0.get(at.x as u32, at.y as u32)
    }

    pub fn dot(&mut self, x: i32, y: i32, color: Color) {
        self.0.set(x as u32, y as u32, color);
    }

    /// Paints each texel of a rectangle for which `brush`, given its offset from the corner, has a colour.
    pub fn area(&mut self, [x, y, width, height]: [i32; 4], mut brush: impl FnMut(IVec2) -> Option<Color>) {
        for at in (0..height).flat_map(|y| (0..width).map(move |x| ivec2(x, y))) {
            if let Some(color) = brush(at) {
                self.dot(x + at.x, y + at.y, color);
            }
        }
    }

    pub fn rect(&mut self, area: [i32; 4], color: Color) {
        self.area(area, |_| Some(color));
    }

    /// `brush` is given each texel's offset from the middle, with 1 at the rim, and the texel itself.
    pub fn ellipse(&mut self, middle: Vec2, radii: Vec2, mut brush: impl FnMut(Vec2, IVec2) -> Color) {
        let (corner, size) = ((middle - radii).floor().as_ivec2(), (2.0 * radii).ceil().as_ivec2() + 1);
        self.area([corner.x, corner.y, size.x, size.y], |at| {
            let offset = ((corner + at).as_vec2() + 0.5 - middle) / radii;
            (offset.length() <= 1.0).then(|| brush(offset, corner + at))
        });
    }

    /// Draws a line around all that is opaque.
    pub fn outlined(self, color: Color) -> Self {
        let is_opaque = |at: IVec2| self.get(at).a == 255;
        let is_rim = |at: IVec2| {
            !is_opaque(at) && [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].iter().any(|&step| is_opaque(at + step))
        };
        let size = self.0.size();
        Self(Image::from_fn(
            size.x,
            size.y,
            |x, y| if is_rim(uvec2(x, y).as_ivec2()) { color } else { self.0.get(x, y) },
        ))
    }

    /// Paints a shadow on the ground, behind what is there.
    pub fn shadowed(mut self, middle: Vec2, radii: Vec2) -> Self {
        let painted = Self(self.0.clone());
        self.ellipse(middle, radii, |_, at| Some(painted.get(at)).filter(|color| color.a > 0).unwrap_or(SHADOW));
        self
    }
}

/// How bright a ball is at an offset from its middle, from -1 to 1, with the light from the upper left.
pub fn roundness(offset: Vec2) -> f32 {
    offset.extend((1.0 - offset.length_squared()).max(0.0).sqrt()).dot(vec3(-0.5, -0.7, 0.5))
}

/// The texels from a row down that are painted as flame or lit glass.
pub fn flames(art: &Image, from_row: u32) -> Image {
    Image::from_fn(art.size().x, art.size().y, |x, y| {
        let is_flame = y >= from_row && (2..5).any(|shade| art.get(x, y) == STRAW.shade(shade));
        if is_flame { art.get(x, y) } else { Color::BLACK }
    })
}
