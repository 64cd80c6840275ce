//! Prepares an image's texels for the atlas.

use glam::UVec2;
use overlight_scene::Region;

/// One mip level, premultiplied so that no filter drags in the colour of clear texels.
pub struct Level {
    pub size: UVec2,
    pub texels: Vec<[u8; 4]>,
}

impl Level {
    /// The part of an image from `min` to `max`, with its last row and column repeated to a multiple of `alignment`.
    fn of(image: &Region, min: UVec2, max: UVec2, alignment: u32) -> Self {
        let size = (max - min).map(|side| side.max(1).next_multiple_of(alignment));
        let (width, count) = (size.x as usize, size.as_usizevec2().element_product());
        let mut texels = Vec::with_capacity(count);
        for row in image.rows().take(max.y as usize).skip(min.y as usize) {
            let end = texels.len() + width;
            texels.extend(row[min.x as usize..max.x as usize].iter().map(|texel| texel.premultiplied()));
            texels.resize(end, texels.last().copied().unwrap_or_default());
        }
        texels.resize(texels.len().max(width), [0; 4]);
        while texels.len() < count {
            texels.extend_from_within(texels.len() - width..);
        }
        Self { size, texels }
    }

    fn halved(&self) -> Self {
        let width = self.size.x as usize;
        let texels = self.texels.chunks(2 * width).flat_map(|rows| {
            (0..width).step_by(2).map(move |x| {
                let four = [rows[x], rows[x + 1], rows[width + x], rows[width + x + 1]];
                std::array::from_fn(|channel| {
                    ((four.iter().map(|texel| u16::from(texel[channel])).sum::<u16>() + 2) / 4) as u8
                })
            })
        });
        Self { size: self.size / 2, texels: texels.collect() }
    }
}

pub fn mip_chain(image: &Region, min: UVec2, max: UVec2, count: u32) -> Vec<Level> {
    let mut levels = vec![Level::of(image, min, max, 1 << (count - 1))];
    for level in 1..count as usize {
        levels.push(levels[level - 1].halved());
    }
    levels
}
