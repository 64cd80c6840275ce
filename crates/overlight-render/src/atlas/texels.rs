//! Prepares an image's texels for the atlas.

use glam::UVec2;
use overlight_scene::Region;

/// One mip level, premultiplied so that no filter drags in the colour of clear texels.
pub struct Level {
    pub size: UVec2,
    pub texels: Vec<[u8; 4]>,
}

/// From one plane of an image to the next, in rows. `atlas.wgsl` has the same rule.
pub fn plane_step(rows: u32) -> u32 {
    rows.next_multiple_of(16)
}

impl Level {
    /// Adds the rows of a plane, repeating their last texels to the level's width and the last row to `rows` in all.
    fn push_plane(&mut self, plane: impl Iterator<Item = impl Iterator<Item = [u8; 4]>>, rows: u32) {
        let (width, texels) = (self.size.x as usize, &mut self.texels);
        for row in plane {
            let end = texels.len() + width;
            texels.extend(row);
            texels.resize(end, texels.last().copied().unwrap_or_default());
        }
        texels.resize(texels.len().max(width), [0; 4]);
        while texels.len() < width * rows as usize {
            texels.extend_from_within(texels.len() - width..);
        }
        self.size.y = rows;
    }

    /// The part of an image and its maps from `min` to `max`, padded to a multiple of `alignment`.
    fn of(image: &Region, min: UVec2, max: UVec2, alignment: u32) -> Self {
        let size = (max - min).map(|side| side.max(1).next_multiple_of(alignment));
        let (relief, glow) = (image.relief(), image.glow());
        let relief = relief.as_ref().map(|relief| {
            move |x, y| {
                let [right, down, highlights] = relief(x, y);
                [right, down, highlights, 255]
            }
        });
        let glow = glow.as_ref().map(|glow| move |x, y| glow(x, y).premultiplied());
        let maps: Vec<&dyn Fn(u32, u32) -> [u8; 4]> =
            [relief.as_ref().map(|map| map as _), glow.as_ref().map(|map| map as _)].into_iter().flatten().collect();
        let step = plane_step(max.y - min.y);
        let end_of = |plane: u32| (step * (plane + 1)).min(step * maps.len() as u32 + size.y).max(size.y);

        let mut level = Self { size, texels: Vec::with_capacity(size.x as usize * end_of(maps.len() as u32) as usize) };
        let rows = image.rows().take(max.y as usize).skip(min.y as usize);
        level.push_plane(
            rows.map(|row| row[min.x as usize..max.x as usize].iter().map(|texel| texel.premultiplied())),
            end_of(0),
        );
        for (plane, map) in (1..).zip(&maps) {
            level.push_plane((min.y..max.y).map(|y| (min.x..max.x).map(move |x| map(x, y))), end_of(plane));
        }
        level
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
