//! Fields become properties.

use std::path::Path;

use glam::{Vec2, vec2};
use overlight_scene::level::{Properties, Value};
use serde_json::Value as Json;

use super::model::Field;
use crate::source;

/// `grid` is the corner and the cell size that points count from.
pub fn properties(fields: &[Field], project: &Path, grid: (Vec2, u32)) -> Properties {
    let convert = |field: &Field| value(&field.value, &field.kind, project, grid);
    fields.iter().filter_map(|field| Some((field.identifier.clone(), convert(field)?))).collect()
}

/// None for a field that is not set.
pub fn value(json: &Json, kind: &str, project: &Path, grid: (Vec2, u32)) -> Option<Value> {
    let member = |name: &str| json.get(name).and_then(Json::as_f64).map(|number| number as f32);
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => {
            number.as_i64().filter(|_| !kind.contains("Float")).map_or(Value::Float(number.as_f64()?), Value::Int)
        }
        Json::String(text) => match kind.trim_start_matches("Array<").trim_end_matches('>') {
            "Color" => text.parse().map_or(Value::Text(text.clone()), |color| Value::Color(Some(color))),
            "FilePath" => Value::File(source::resolve(project, text).to_string_lossy().into()),
            _ => Value::Text(text.clone()),
        },
        Json::Array(items) => Value::List(items.iter().filter_map(|item| value(item, kind, project, grid)).collect()),
        Json::Object(members) => {
            let middle = member("cx").zip(member("cy")).map(|(x, y)| grid.0 + (vec2(x, y) + 0.5) * grid.1 as f32);
            let place = middle
                .into_iter()
                .flat_map(|at| [("x", at.x), ("y", at.y)])
                .map(|(name, part)| (name.into(), Value::Float(part.into())));
            let members =
                members.iter().filter_map(|(name, json)| Some((name.clone(), value(json, "", project, grid)?)));
            Value::Class(members.chain(place).collect())
        }
    })
}

/// The points of a field that is a list of them.
pub fn points(value: &Value) -> Vec<Vec2> {
    let point = |item: &Value| {
        let Value::Class(members) = item else { return None };
        Some(vec2(members.get("x")?.as_f64()? as f32, members.get("y")?.as_f64()? as f32))
    };
    if let Value::List(items) = value { items.iter().filter_map(point).collect() } else { Vec::new() }
}
