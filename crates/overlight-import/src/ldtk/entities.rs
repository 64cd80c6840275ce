//! Entities become objects.

use glam::{UVec2, Vec2, uvec2};
use overlight_scene::{
    ImageId,
    level::{Layer, Object, Shape, Value},
};

use super::{
    Loader, fields,
    model::{Entity, EntityDefinition},
};
use crate::conventions;

/// An entity of these classes is a place or an area, and its picture is only the editor's icon.
const UNSEEN_CLASSES: [&str; 5] = ["light", "eye", "emitter", "blocker", "water"];

impl Loader<'_> {
    /// `grid` is its layer's corner and cell size.
    pub fn entity(&mut self, entity: &Entity, layer: &Layer, grid: (Vec2, u32)) -> Result<Object, String> {
        let plain = EntityDefinition::default();
        let def = self.defs.entities.iter().find(|def| def.uid == entity.def_uid).unwrap_or(&plain);
        let (at, size) = (grid.0 + entity.px, uvec2(entity.width, entity.height).as_vec2());
        let mut object = Object::new(
            if def.render_mode == "Ellipse" { Shape::Ellipse } else { Shape::Rectangle },
            at - entity.pivot * size,
            size,
        );
        object.class.clone_from(&entity.identifier);
        object.properties = fields::properties(&entity.field_instances, self.path, grid);
        object.properties.extend(entity.iid.clone().map(|iid| ("iid".into(), Value::Text(iid))));
        let field = |name: &str| {
            object.properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let points: Vec<_> =
            field("points").map_or_default(fields::points).into_iter().map(|point| point - at).collect();
        let is_closed =
            field("closed").and_then(Value::as_bool).unwrap_or(!object.is("blocker") && !object.is("emitter"));
        object.name = field("name").and_then(Value::as_str).unwrap_or_default().into();

        let is_unseen = UNSEEN_CLASSES.iter().any(|class| object.is(class));
        if (is_unseen || object.is("foliage")) && points.len() > 1 {
            (object.shape, object.position) =
                (if is_closed { Shape::Polygon(points) } else { Shape::Polyline(points) }, at);
        } else if is_unseen && !(def.resizable_x || def.resizable_y || object.is("blocker") || object.is("water")) {
            (object.shape, object.position, object.size) = (Shape::Point, object.position + size / 2.0, Vec2::ZERO);
        } else if let Some(image) =
            entity.tile.filter(|_| !is_unseen).map(|rect| self.region(rect)).transpose()?.flatten()
        {
            entity.tile.map_or(Ok(()), |rect| self.normal_map(rect, &object.properties))?;
            let (image, size) = self.fitted(image, def, uvec2(entity.width, entity.height), entity.pivot)?;
            let tile = self.scene.level_mut().add_tile(image);
            (object.shape, object.position, object.size) = (Shape::Tile { tile, anchor: entity.pivot }, at, size);
            object.opacity = def.tile_opacity.unwrap_or(1.0);
            object.posture = conventions::posture(&mut self.scene, &object.class, &object.properties)?;
        }
        conventions::apply(&mut self.scene, layer, &mut object, (self.source, self.path), &mut self.effects)?;
        Ok(object)
    }

    /// The picture as it fills a box, and the size at which that is drawn.
    fn fitted(
        &mut self,
        image: ImageId,
        def: &EntityDefinition,
        room: UVec2,
        pivot: Vec2,
    ) -> Result<(ImageId, Vec2), String> {
        let (own, size) = (self.scene.size_of(image.into()), room.as_vec2());
        let cropped =
            |scale: f32| move |at: UVec2| ((at.as_vec2() + 0.5 + pivot * (own * scale - size)) / scale).floor();
        let [up, right, down, left] = <[u32; 4]>::try_from(&def.nine_slice_borders[..]).unwrap_or_default();
        let (near, far) = (uvec2(left, up).as_vec2(), uvec2(right, down).as_vec2());
        let sliced = |at: UVec2| {
            let (at, middle) = (at.as_vec2(), (own - near - far).max(Vec2::ONE));
            Vec2::select(
                at.cmplt(near),
                at,
                Vec2::select(at.cmpge(size - far), at - size + own, near + (at - near) % middle),
            )
        };
        let source_of: &dyn Fn(UVec2) -> Vec2 = match def.tile_render_mode.as_str() {
            _ if own == size => return Ok((image, size)),
            "FitInside" => return Ok((image, own * (size / own).min_element())),
            "FullSizeUncropped" => return Ok((image, own)),
            "Cover" => &cropped((size / own).max_element()),
            "FullSizeCropped" => &cropped(1.0),
            "Repeat" => &|at| at.as_vec2() % own,
            "NineSlice" => &sliced,
            _ => return Ok((image, size)),
        };
        let copy = self.copy(image, room, |art, at| {
            let from = source_of(at).as_ivec2().as_uvec2();
            art.get(from.x, from.y)
        })?;
        Ok((copy, size))
    }
}
