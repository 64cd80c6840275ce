use overlight_scene::{
    Scene,
    level::{Posture, Properties, Value},
};

use super::element::Element;
use crate::{LoadError, conventions};

pub fn of(owner: &Element) -> Result<Properties, LoadError> {
    let all = owner.all("properties").flat_map(|properties| properties.all("property"));
    all.map(|property| Ok((property.string("name"), value(property)?))).collect()
}

pub fn posture(scene: &mut Scene, owner: &Element, properties: &Properties) -> Result<Posture, LoadError> {
    conventions::posture(scene, &owner.class(), properties).map_err(|cause| owner.fault(cause))
}

fn value(property: &Element) -> Result<Value, LoadError> {
    // Text with line breaks is the element's content.
    let text = property.get("value").unwrap_or(&property.text);
    Ok(match property.get("type").unwrap_or("string") {
        "int" => Value::Int(property.whole("value")?.unwrap_or(0)),
        "float" => match text.trim().parse() {
            Ok(number) => Value::Float(number),
            Err(_) => Value::Float(property.number("value")?.unwrap_or(0.0).into()),
        },
        "bool" => Value::Bool(property.flag("value")?.unwrap_or(false)),
        "color" => Value::Color(property.color("value")?),
        "object" => Value::Object(property.whole("value")?.unwrap_or(0)),
        "file" => Value::File(property.path("value").unwrap_or_default().to_string_lossy().into_owned()),
        "class" => Value::Class(of(property)?),
        "list" => Value::List(property.all("item").map(value).collect::<Result<_, _>>()?),
        _ => Value::Text(text.into()),
    })
}
