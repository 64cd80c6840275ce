//! Each level's colour and picture, as flat objects in one layer under all others.

use glam::{Vec2, vec2};
use overlight_scene::{
    Image, ImageId, Rect,
    level::{Content, Layer, Object, Shape, StanceKind},
};

use super::{Loader, world::Placed};
use crate::{LoadError, Place};

impl Loader<'_> {
    pub fn backgrounds(&mut self, levels: &[Placed]) -> Result<Layer, LoadError> {
        let mut objects = Vec::new();
        for placed in levels {
            let color = placed.level.color.map(|color| (self.scene.add(Image::filled(1, 1, color)), placed.area()));
            let picture = self.background(placed).map_err(|cause| {
                LoadError::new(&placed.file, cause).at(Place::Member(format!("{}bgRelPath", placed.way)))
            })?;
            for (image, area) in color.into_iter().chain(picture) {
                let shape = Shape::Tile { tile: self.scene.level_mut().add_tile(image), anchor: Vec2::ZERO };
                objects.push(Object::new(shape, area.min, area.size()));
            }
        }
        Ok(Layer::new("level background", Content::Objects { objects, sorted_by_y: false }).stance(StanceKind::Ground))
    }

    fn background(&mut self, placed: &Placed) -> Result<Option<(ImageId, Rect)>, String> {
        let level = &placed.level;
        let Some((reference, placing)) = level.bg_rel_path.as_ref().zip(level.placing.as_ref()) else {
            return Ok(None);
        };
        let image = self.image_file(reference)?;
        let own = self.scene.size_of(image.into());
        if level.bg_pos.as_deref() == Some("Repeat") {
            let start = (vec2(level.bg_pivot_x, level.bg_pivot_y) * (level.size() - own)).round();
            let repeated = self.copy(image, level.size().as_uvec2(), |art, at| {
                let from = (at.as_vec2() - start).rem_euclid(own).as_uvec2();
                art.get(from.x, from.y)
            })?;
            return Ok(Some((repeated, placed.area())));
        }
        let [x, y, width, height] = placing.crop_rect;
        let crop = Rect::new(x, y, width, height).intersection(Rect::at(Vec2::ZERO, own));
        if crop.is_empty() {
            return Ok(None);
        }
        let (corner, size) = (crop.min.as_uvec2(), crop.size().round().as_uvec2().max(glam::UVec2::ONE));
        let size = size.min(own.as_uvec2() - corner);
        let region = self.scene.region(image, corner.x, corner.y, size.x, size.y).map_err(|error| error.to_string())?;
        Ok(Some((region, Rect::at(placed.corner + placing.top_left_px, crop.size() * placing.scale))))
    }
}
