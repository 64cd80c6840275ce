//! The classes and properties with which a designer sets up effects in the editor. docs/levels.md lists them.

use glam::{Vec2, vec2};
use overlight_scene::{
    Color, Look, Scene, Sprite, Stance,
    level::{Layer, Object, Posture, Properties, Shape, StanceKind, Value},
};

/// Reads the properties of one thing. Errors name the property; the caller adds the thing.
pub(crate) struct Settings<'a>(pub &'a Properties);

impl Settings<'_> {
    /// An empty value counts as none, since that is how editors show an unset one.
    fn read<T>(
        &self,
        name: &str,
        wanted: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let found = self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        let Some(value) = found.filter(|value| value.as_str() != Some("") && **value != Value::Color(None)) else {
            return Ok(None);
        };
        convert(value).map(Some).ok_or_else(|| format!("its property `{name}` is {value}, but must be {wanted}"))
    }

    pub fn length(&self, name: &str) -> Result<Option<f32>, String> {
        self.read(name, "a number that is not negative", |value| {
            Some(value.as_f64()? as f32).filter(|&number| number >= 0.0)
        })
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>, String> {
        self.read(name, "a colour", |value| value.as_str().map_or(value.as_color(), editor_color))
    }

    pub fn posture(&self) -> Result<Posture, String> {
        let stance = self.read("stance", "ground, upright, block or overhead", |value| value.as_str()?.parse().ok())?;
        Ok(Posture { stance, height: self.length("height")? })
    }
}

/// `#rrggbb`, or `#aarrggbb` with the alpha first.
pub(crate) fn editor_color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let color: Color = digits.parse().ok()?;
    Some(if digits.len() == 8 { Color::rgba(color.g, color.b, color.a, color.r) } else { color })
}

/// Adds to the scene what an object's class asks for.
pub(crate) fn apply(scene: &mut Scene, layer: &Layer, object: &mut Object) -> Result<(), String> {
    if object.is("actor") && matches!(object.shape, Shape::Tile { .. }) {
        add_actor(scene, layer, object)?;
    }
    Ok(())
}

fn add_actor(scene: &mut Scene, layer: &Layer, object: &mut Object) -> Result<(), String> {
    let Shape::Tile { tile, anchor } = object.shape else { return Ok(()) };
    let Some(kind) = scene.level().kind(tile) else { return Ok(()) };
    let (look, image_size, projection) = (kind.look, scene.size_of(kind.look), scene.level().grid.projection());
    let scale = object.size / image_size;
    let posture = object.posture.or(kind.posture).or(layer.posture);
    let (stance, lift) = match posture.stance.unwrap_or(StanceKind::Upright) {
        StanceKind::Ground => (Stance::Ground, posture.height.unwrap_or(0.0)),
        StanceKind::Overhead => (Stance::Overhead, posture.height.unwrap_or(0.0)),
        StanceKind::Upright | StanceKind::Block => (Stance::Upright, 0.0),
    };

    // The sprite turns and flips about its feet: the middle of the bottom edge, less the tile's offset.
    let to_feet = (vec2(0.5, 1.0) - anchor) * object.size + vec2(kind.offset.x * scale.x, 0.0);
    let feet = projection.project(object.position.extend(0.0))
        + layer.offset
        + Vec2::from_angle(object.rotation).rotate(to_feet);
    let mut sprite =
        Sprite::new(scene.image_of(look, 0.0), stance).anchor(0.5, 1.0 - kind.offset.y / image_size.y).actor();
    sprite.position = projection.unproject(feet + vec2(0.0, lift)).with_z(lift);
    (sprite.scale, sprite.rotation) = (scale, object.rotation);
    (sprite.flip_x, sprite.flip_y) = tile.flips();
    sprite.tint = layer.color().faded(object.opacity);
    sprite.visible = layer.visible && object.visible;
    sprite.silhouette = Settings(&object.properties).color("silhouette")?.map(Into::into);

    let sprite = *object.sprite.insert(scene.add(sprite));
    if let Look::Clip(clip) = look {
        scene.play(sprite, clip);
    }
    Ok(())
}
