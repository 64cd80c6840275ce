//! Numbers the marks, so that an actor can leave one byte in place of eight.

use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::TextureUsages;

use crate::gpu::{Attachment, Context};

/// The first is for no mark.
const ENTRIES: u32 = 256;

#[derive(Default)]
pub struct Palette {
    numbers: FxHashMap<[u32; 2], u32>,
    /// Whether some mark has found no room.
    pub has_overflowed: bool,
    /// One row of marks.
    texture: Attachment,
    is_uploaded: bool,
}

impl Palette {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.has_overflowed = false;
    }

    /// With its number where its depth will go, in place of any that it had.
    pub fn numbered(&mut self, [color, traits]: [u32; 2]) -> [u32; 2] {
        let mark @ [_, traits] = [color, traits & !(ENTRIES - 1)];
        let next = self.numbers.len() as u32 + 1;
        let number = match self.numbers.get(&mark) {
            Some(&known) => known,
            None if next < ENTRIES => {
                self.is_uploaded = false;
                *self.numbers.entry(mark).or_insert(next)
            }
            None => {
                self.has_overflowed = true;
                0
            }
        };
        [color, traits | number]
    }

    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> wgpu::TextureView {
        let (format, usage) = (super::mark_format(false, 1), TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST);
        let view = self.texture.view_for(context, "palette", UVec2::new(ENTRIES, 1), format, 1, usage);
        if !std::mem::replace(&mut self.is_uploaded, true) {
            let mut row = [[0; 2]; ENTRIES as usize];
            self.numbers.iter().for_each(|(&mark, &number)| row[number as usize] = mark);
            let buffer = &context.one_off_upload(bytemuck::cast_slice(&row));
            let source = wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() };
            encoder.copy_buffer_to_texture(source, view.texture().as_image_copy(), view.texture().size());
        }
        view
    }
}
