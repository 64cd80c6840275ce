//! The classes and properties with which a designer sets up effects in the editor. docs/levels.md lists them.

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, vec2};
use overlight_scene::{
    Blocker, Color, Decal, EffectId, Emitter, Eye, InFog, Light, Lighting, Look, Rect, Scene, Sprite, Stance, Sun,
    Team, Water, blocker,
    level::{Layer, Object, Posture, Properties, Shape, StanceKind, Value},
    particles,
};

use rustc_hash::FxHashMap;

use crate::{LoadInto, Source, source};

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

    pub fn number(&self, name: &str) -> Result<Option<f32>, String> {
        self.read(name, "a number", |value| Some(value.as_f64()? as f32).filter(|number| number.is_finite()))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, String> {
        self.read(name, "true or false", Value::as_bool)
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>, String> {
        self.read(name, "a colour", color_of)
    }

    /// A file that `referrer` names, as a file property or as text.
    pub fn path(&self, name: &str, referrer: &Path) -> Result<Option<PathBuf>, String> {
        self.read(name, "a file", |value| match value {
            Value::File(path) => Some(path.into()),
            _ => Some(source::resolve(referrer, value.as_str()?)),
        })
    }

    fn posture(&self) -> Result<Posture, String> {
        let stance = self.read("stance", "ground, upright, block or overhead", |value| value.as_str()?.parse().ok())?;
        Ok(Posture { stance, height: self.length("height")?, cuttable: self.flag("cuttable")?, ..Posture::default() })
    }

    fn water(&self, plain: Water) -> Result<Water, String> {
        Ok(Water {
            color: self.color("color")?.unwrap_or(plain.color),
            clarity: self.length("clarity")?.unwrap_or(plain.clarity),
            depth: self.length("depth")?.unwrap_or(plain.depth),
            waves: self.length("waves")?.unwrap_or(plain.waves),
            reflection: self.length("reflection")?.unwrap_or(plain.reflection),
            foam: self.length("foam")?.unwrap_or(plain.foam),
            flow: vec2(self.number("flow_x")?.unwrap_or(plain.flow.x), self.number("flow_y")?.unwrap_or(plain.flow.y)),
            ..plain
        })
    }
}

/// `#rrggbb`, or `#aarrggbb` with the alpha first.
pub(crate) fn editor_color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let color: Color = digits.parse().ok()?;
    Some(if digits.len() == 8 { Color::rgba(color.g, color.b, color.a, color.r) } else { color })
}

/// The posture of a layer, a tile or a tile object. Tiles whose water is alike share it, and so have no shore between.
pub(crate) fn posture(scene: &mut Scene, class: &str, properties: &Properties) -> Result<Posture, String> {
    let settings = Settings(properties);
    let mut posture = Posture { sway: settings.length("sway")?, ..settings.posture()? };
    if class.eq_ignore_ascii_case("foliage") {
        posture.sway.get_or_insert(1.0);
    } else if class.eq_ignore_ascii_case("water") {
        let water = settings.water(Water::default())?;
        let known = scene.waters().find(|(_, known)| **known == water).map(|(id, _)| id);
        posture.water = Some(known.unwrap_or_else(|| scene.add(water)));
    }
    Ok(posture)
}

/// The effects that a level's emitters have named so far.
pub(crate) type Effects = FxHashMap<PathBuf, EffectId>;

/// Adds to the scene what an object's class asks for. `file` is the one that holds it.
pub(crate) fn apply(
    scene: &mut Scene,
    layer: &Layer,
    object: &mut Object,
    (source, file): (&dyn Source, &Path),
    effects: &mut Effects,
) -> Result<(), String> {
    if object.is("actor") && matches!(object.shape, Shape::Tile { .. }) {
        add_actor(scene, layer, object)?;
    } else if object.is("light") {
        let light = light(scene, layer, object)?;
        object.light = (layer.visible && object.visible).then(|| scene.add(light));
    } else if object.is("eye") {
        let eye = eye(scene, layer, object)?;
        object.eye = (layer.visible && object.visible).then(|| scene.add(eye));
    } else if object.is("blocker") {
        let blocker = blocker(scene, layer, object)?;
        object.blocker = Some(scene.add(blocker));
    } else if object.is("emitter") {
        let name = effect_of(object, file)?;
        let effect = match effects.get(&name) {
            Some(&known) => known,
            None => scene.load_effect_from(source, &name).map_err(|error| error.to_string())?,
        };
        add_emitter(scene, layer, object, *effects.entry(name).or_insert(effect))?;
    } else if object.is("decal") {
        add_decal(scene, layer, object)?;
    } else if matches!(object.shape, Shape::Tile { .. }) {
        // Its posture says the rest.
    } else if object.is("water") || object.class.is_empty() && layer.posture.water.is_some() {
        add_water(scene, layer, object)?;
    } else if object.is("foliage") {
        add_meadow(scene, layer, object)?;
    }
    Ok(())
}

/// Applies the map's own properties.
pub(crate) fn apply_to_map(scene: &mut Scene) -> Result<(), String> {
    let (settings, mut lighting) = (Settings(&scene.level().properties), scene.lighting);
    let read_sun = |value: &Value| {
        match (value.as_bool(), value.as_f64().filter(|hour| (0.0..=24.0).contains(hour))) {
            (Some(shines), _) => lighting.sun = shines.then(Sun::default),
            (_, Some(hour)) => lighting.set_hour(hour as f32),
            _ => lighting.sun = Some(Sun { color: color_of(value)?, ..Sun::default() }),
        }
        Some(())
    };
    settings.read("sun", "true, false, a colour or an hour from 0 to 24", read_sun)?;
    let (ambient, plain) = (settings.color("ambient")?, scene.level().grid.cell_size.y as f32);
    let (metre, wind) = (settings.length("metre")?.filter(|&metre| metre > 0.0), settings.length("wind")?);
    (scene.metre, scene.wind.strength) = (metre.unwrap_or(plain), wind.unwrap_or(scene.wind.strength));
    scene.lighting = Lighting { ambient: ambient.or(lighting.ambient), ..lighting };
    Ok(())
}

fn color_of(value: &Value) -> Option<Color> {
    value.as_str().map_or(value.as_color(), editor_color)
}

/// The ground under an object's middle.
fn middle_of(scene: &Scene, layer: &Layer, object: &Object) -> Vec2 {
    let projection = scene.level().grid.projection();
    let edge = object.edge(projection);
    projection.unproject(layer.offset).truncate()
        + if edge.is_empty() { object.position } else { Rect::around(edge).center() }
}

/// The cone and the direction of a light or an eye, which the designer aims on screen.
fn beam_of(scene: &Scene, object: &Object) -> Result<(Option<f32>, f32), String> {
    let settings = Settings(&object.properties);
    let aim = Vec2::from_angle(object.rotation + settings.number("direction")?.unwrap_or(0.0).to_radians());
    let cone = settings.length("angle")?.filter(|degrees| *degrees > 0.0 && *degrees < 360.0).map(f32::to_radians);
    Ok((cone, scene.level().grid.projection().unproject(aim).truncate().to_angle()))
}

fn light(scene: &Scene, layer: &Layer, object: &Object) -> Result<Light, String> {
    let (settings, plain, (cone, direction)) =
        (Settings(&object.properties), Light::point(128.0), beam_of(scene, object)?);
    Ok(Light {
        position: middle_of(scene, layer, object).extend(settings.length("height")?.unwrap_or(plain.position.z)),
        radius: settings.length("radius")?.unwrap_or(plain.radius),
        color: settings.color("color")?.unwrap_or(plain.color),
        intensity: settings.length("intensity")?.unwrap_or(plain.intensity),
        flicker: settings.length("flicker")?.unwrap_or(plain.flicker),
        shadows: settings.flag("shadows")?.unwrap_or(plain.shadows),
        softness: settings.length("softness")?.unwrap_or(plain.softness),
        cone,
        direction,
        ..plain
    })
}

fn eye(scene: &Scene, layer: &Layer, object: &Object) -> Result<Eye, String> {
    let (settings, (cone, direction)) = (Settings(&object.properties), beam_of(scene, object)?);
    let whole = |value: &Value| {
        value.as_f64().filter(|&number| f64::from(number as u32) == number).map(|number| Team(number as u32))
    };
    Ok(Eye {
        position: middle_of(scene, layer, object).extend(settings.length("height")?.unwrap_or(24.0)),
        team: settings.read("team", "a whole number that is not negative", whole)?.unwrap_or_default(),
        cone,
        direction,
        ..Eye::new(settings.length("radius")?.unwrap_or(256.0))
    })
}

fn blocker(scene: &Scene, layer: &Layer, object: &Object) -> Result<Blocker, String> {
    let (settings, projection) = (Settings(&object.properties), scene.level().grid.projection());
    let plain = Blocker::of_object(object, projection)
        .ok_or("a blocker must be a rectangle, an ellipse, a polygon or a polyline")?;
    Ok(Blocker {
        position: projection.unproject(layer.offset).with_z(settings.length("base")?.unwrap_or(0.0)),
        // Editors show an unset number as 0.
        height: settings.length("height")?.filter(|&height| height > 0.0).unwrap_or(plain.height),
        light: settings.flag("light")?.unwrap_or(true),
        sight: settings.flag("sight")?.unwrap_or(true),
        ..plain
    })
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

    if Settings(&object.properties).flag("remembered")? == Some(true) {
        sprite.in_fog = InFog::Remembered;
    }

    let sprite = *object.sprite.insert(scene.add(sprite));
    if !object.name.is_empty() {
        scene.set_name(sprite, &object.name);
    }
    if let Look::Clip(clip) = look {
        scene.play(sprite, clip);
    }
    Ok(())
}

fn add_decal(scene: &mut Scene, layer: &Layer, object: &mut Object) -> Result<(), String> {
    let Shape::Tile { tile, anchor } = object.shape else { return Err("a decal must be a tile object".into()) };
    let (settings, grid) = (Settings(&object.properties), scene.level().grid);
    let (is_baked, glow) = (settings.flag("baked")?.unwrap_or(true), settings.length("glow")?.unwrap_or(0.0));
    let Some(kind) = scene.level().kind(tile).filter(|_| layer.visible && object.visible) else { return Ok(()) };
    let (size, projection) = (scene.size_of(kind.look), grid.projection());
    let picture_from_texel = object.picture_from_box(anchor) * kind.box_from_texel(tile, size, object.size, &grid);
    let decal = Decal::new(kind.look).tint(layer.color().faded(object.opacity)).glow(glow).scenery();
    let middle = object.position
        + projection.unproject(layer.offset + picture_from_texel.transform_point2(size / 2.0)).truncate();
    let mut decal = decal.at(middle.x, middle.y).reach(1.0);
    decal.basis = projection.picture_from_ground().inverse() * picture_from_texel.matrix2;
    match is_baked && matches!(kind.look, Look::Image(_)) {
        true => scene.bake(decal),
        false => object.decal = Some(scene.add(decal)),
    }
    Ok(())
}

/// The outline in the world of a shape that has an inside.
fn area_of(scene: &Scene, layer: &Layer, object: &Object) -> Option<Vec<Vec2>> {
    let projection = scene.level().grid.projection();
    let edge = object.edge(projection).into_iter().map(|point| point + projection.unproject(layer.offset).truncate());
    Some(edge.collect::<Vec<_>>()).filter(|edge| edge.len() > 2 && object.is_closed())
}

fn add_water(scene: &mut Scene, layer: &Layer, object: &mut Object) -> Result<(), String> {
    let Some(outline) = area_of(scene, layer, object) else {
        return if object.is("water") {
            Err("water must be a tile, a rectangle, an ellipse or a polygon".into())
        } else {
            Ok(())
        };
    };
    let plain = layer.posture.water.map_or_else(Water::default, |id| scene[id].clone());
    let water = Settings(&object.properties).water(Water { triangles: Water::polygon(outline).triangles, ..plain })?;
    object.posture.water = (layer.visible && object.visible).then(|| scene.add(water));
    Ok(())
}

/// Strews a shape with the level's foliage tiles.
fn add_meadow(scene: &mut Scene, layer: &Layer, object: &Object) -> Result<(), String> {
    let outline =
        area_of(scene, layer, object).ok_or("foliage must be a tile, a rectangle, an ellipse or a polygon")?;
    let tufts = scene.level().kinds.iter().filter(|kind| kind.class.eq_ignore_ascii_case("foliage"));
    let tufts: Vec<_> = tufts
        .map(|kind| Sprite::foliage(scene.image_of(kind.look, 0.0)).sway(kind.posture.sway.unwrap_or(1.0)))
        .collect();
    let first =
        tufts.first().ok_or("it is strewn with the tiles whose class is `foliage`, but no tile has that class")?;
    let spacing = Settings(&object.properties).length("spacing")?.filter(|&spacing| spacing > 0.0);
    let (spacing, bounds) =
        (spacing.unwrap_or(scene.size_of(first.image.into()).x / 2.0), Rect::around(outline.iter().copied()));
    let plant = |at: Vec3, roll: u32| {
        (layer.visible && object.visible && blocker::encloses(&outline, at.truncate()))
            .then(|| tufts[roll as usize % tufts.len()].clone().at(at.x.round(), at.y.round()))
    };
    scene.scatter(bounds, spacing, plant).map(drop).map_err(|error| error.to_string())
}

/// The effect that an emitter names: a preset's name, or a file that `referrer` refers to.
fn effect_of(object: &Object, referrer: &Path) -> Result<PathBuf, String> {
    let settings = Settings(&object.properties);
    let name =
        settings.read("effect", "a preset's name or a file", |value| Some(PathBuf::from(value.as_str()?.trim())))?;
    match name.ok_or("an emitter needs the property `effect`: a preset's name, such as `fire`, or a file")? {
        name if name.extension().is_none() => Ok(name),
        file => Ok(settings.path("effect", referrer)?.unwrap_or(file)),
    }
}

fn add_emitter(scene: &mut Scene, layer: &Layer, object: &mut Object, effect: EffectId) -> Result<(), String> {
    let (settings, projection, middle) =
        (Settings(&object.properties), scene.level().grid.projection(), middle_of(scene, layer, object));
    let scale = settings.length("scale")?.filter(|&scale| scale > 0.0).unwrap_or(1.0);
    let (edge, unit) = (object.edge(projection), scale * scene.sound_metre());
    let bounds = Rect::around(edge.iter().copied());
    let [x, y] = (bounds.size() / 2.0 / unit).to_array();
    let plain =
        Emitter::new(effect).at(middle.x, middle.y).raised(settings.length("height")?.unwrap_or(0.0)).scale(scale);
    let plain = plain.tint(settings.color("color")?.unwrap_or(Color::WHITE)).scenery().warm();
    let emitter = match object.shape {
        _ if edge.is_empty() || bounds.size() == Vec2::ZERO => plain.turned(beam_of(scene, object)?.1),
        Shape::Rectangle => plain.shape(particles::Shape::Box(x, y, 0.0)),
        Shape::Ellipse | Shape::Capsule => plain.shape(particles::Shape::Ball(x, y, 0.0)),
        _ => {
            let points = edge.iter().chain(edge.first().filter(|_| object.is_closed()));
            plain.shape(particles::Shape::Path(
                points.map(|&point| ((point - bounds.center()) / unit).extend(0.0).into()).collect(),
            ))
        }
    };
    object.emitter = (layer.visible && object.visible).then(|| scene.add(emitter));
    Ok(())
}
