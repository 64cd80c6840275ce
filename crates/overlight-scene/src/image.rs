use std::fmt;

use glam::{UVec2, uvec2};

use crate::{Color, SceneError};

/// Texels in memory, row by row from the top left.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    texels: Vec<Color>,
}

impl Image {
    /// From four bytes a texel: sRGB red, green and blue, and straight alpha.
    pub fn from_rgba(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self, SceneError> {
        let size = uvec2(width, height);
        if u128::from(width) * u128::from(height) * 4 != bytes.len() as u128 {
            return Err(SceneError::WrongByteCount { size, bytes: bytes.len() });
        }
        Ok(Self { size, texels: bytemuck::pod_collect_to_vec(&bytes) })
    }

    /// Asks `texel(x, y)` for each colour.
    pub fn from_fn(width: u32, height: u32, mut texel: impl FnMut(u32, u32) -> Color) -> Self {
        let mut texels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            texels.extend((0..width).map(|x| texel(x, y)));
        }
        Self { size: uvec2(width, height), texels }
    }

    /// One colour all over.
    pub fn filled(width: u32, height: u32, color: Color) -> Self {
        Self { size: uvec2(width, height), texels: vec![color; width as usize * height as usize] }
    }

    /// Width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The texel at `x`, `y`, which is clear outside the image.
    pub fn get(&self, x: u32, y: u32) -> Color {
        self.index(x, y).map_or(Color::CLEAR, |index| self.texels[index])
    }

    /// Sets a texel. Outside the image it does nothing.
    pub fn set(&mut self, x: u32, y: u32, color: Color) {
        if let Some(index) = self.index(x, y) {
            self.texels[index] = color;
        }
    }

    /// Copies `other` into this image with its top left corner at `x`, `y`. What does not fit is left out.
    pub fn paste(&mut self, other: &Self, x: u32, y: u32) {
        self.copy_from(other, UVec2::ZERO, uvec2(x, y));
    }

    fn copy_from(&mut self, other: &Self, from: UVec2, to: UVec2) {
        let size = other.size.saturating_sub(from).min(self.size.saturating_sub(to));
        for row in 0..size.y {
            if let (Some(to), Some(from)) = (self.index(to.x, to.y + row), other.index(from.x, from.y + row)) {
                self.texels[to..][..size.x as usize].copy_from_slice(&other.texels[from..][..size.x as usize]);
            }
        }
    }

    /// A copy of part of the image, which is clear where it reaches outside.
    #[must_use]
    pub fn cropped(&self, x: u32, y: u32, width: u32, height: u32) -> Self {
        let mut part = Self::filled(width, height, Color::CLEAR);
        part.copy_from(self, uvec2(x, y), UVec2::ZERO);
        part
    }

    /// All texels.
    pub fn texels(&self) -> &[Color] {
        &self.texels
    }

    /// All texels, to edit.
    pub fn texels_mut(&mut self) -> &mut [Color] {
        &mut self.texels
    }

    /// All texels, as RGBA bytes.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }

    fn index(&self, x: u32, y: u32) -> Option<usize> {
        (x < self.size.x && y < self.size.y).then(|| y as usize * self.size.x as usize + x as usize)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({}x{})", self.size.x, self.size.y)
    }
}
