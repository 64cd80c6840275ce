//! The local map, in a corner while there is fog of war, and over the whole window on M.

use overlight::prelude::*;

const CORNER_SIDE: f32 = 240.0;
const MARGIN: f32 = 12.0;

#[derive(Default)]
pub struct Minimap {
    image: Option<ImageId>,
    is_large: bool,
}

impl Minimap {
    /// `people` get markers where the fog lets them. The first is the hero.
    pub fn show(&mut self, scene: &mut Scene, frame: &Frame, people: &[overlight::Carrier]) -> overlight::Result<()> {
        self.is_large ^= frame.pressed(Key::KeyM);
        let window = frame.screen().size();
        let side = CORNER_SIDE.min((window.x / 4.0).round());
        let area = match self.is_large {
            true => Rect::at(Vec2::ZERO, window).grown(-2.0 * MARGIN),
            false => Rect::new(window.x - MARGIN - side, MARGIN, side, 0.75 * side),
        };
        let is_shown = (self.is_large || scene.fog.enabled) && !area.is_empty();
        let size = is_shown.then(|| (area.size() * frame.scale_factor).round());
        if let Some(old) = self
            .image
            .take_if(|image| !scene.is_live(*image) || Some(scene.size_of((*image).into())) != size)
            .filter(|&old| scene.is_live(old))
        {
            scene.remove(old);
        }
        let Some(size) = size.map(Vec2::as_uvec2) else { return Ok(()) };
        let image = *self.image.get_or_insert_with(|| scene.add(LiveImage::local_map(size.x, size.y)));

        let (mut map, dot) = (scene.on_map(image)?, frame.scale_factor * if self.is_large { 5.0 } else { 3.5 });
        map.frame(&frame.framing, Color::WHITE.faded(0.5));
        for (index, &person) in people.iter().enumerate().rev() {
            map.marker(person, dot, if index == 0 { Color::SKY } else { Color::GOLD });
        }
        let mut pen = scene.on_screen();
        pen.rounded_rect(area.grown(2.0), 3.0, Paint::from(Color::BLACK).border(1.0, Color::hex(0x8a8878)));
        pen.rect(area, image);
        Ok(())
    }
}
