//! Parses Tiled's JSON into the tree that the same file would have as XML.

use std::{fmt::Write, path::Path, rc::Rc};

use serde_json::{Map, Value};

use super::element::Element;
use crate::{LoadError, Place};

pub fn parse(text: &str, file: &Rc<Path>, root: &str) -> Result<Element, LoadError> {
    let broken = |error: serde_json::Error| {
        LoadError::new(file, format!("the JSON is broken: {error}")).at(Place::Line(error.line()))
    };
    let members: Map<String, Value> = serde_json::from_str(text).map_err(broken)?;
    let name = members.get("type").and_then(Value::as_str).unwrap_or(root);
    Ok(Element { place: Place::Whole, ..Converter { file }.element(name, &members, "") })
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

struct Converter<'a> {
    file: &'a Rc<Path>,
}

impl Converter<'_> {
    fn bare(&self, name: &str, way: &str) -> Element {
        Element::new(name, self.file, if way.is_empty() { Place::Whole } else { Place::Member(way.into()) })
    }

    fn element(&self, name: &str, members: &Map<String, Value>, way: &str) -> Element {
        let mut element = self.bare(name, way);
        let borrowed = |pairs: &[(&str, &str)]| -> Vec<_> {
            pairs.iter().filter_map(|&(from, to)| Some((to.to_owned(), scalar(members.get(from)?)?))).collect()
        };
        let coding = || borrowed(&[("encoding", "encoding"), ("compression", "compression")]);
        for (key, value) in members {
            let way = &if way.is_empty() { key.clone() } else { format!("{way}.{key}") };
            let list = |name: &str| self.list(value, way, |_| name);
            let holding = |name: &str, children: Vec<Element>| Element { children, ..self.bare(name, way) };
            let child = match (key.as_str(), value) {
                // On these `type` says what they are, and is no class.
                ("type", _) if !matches!(name, "object" | "tile") => continue,
                ("layers", _) => {
                    element.children.extend(self.list(value, way, |members| {
                        match members.get("type").and_then(Value::as_str) {
                            Some("tilelayer") | None => "layer",
                            Some("imagelayer") => "imagelayer",
                            Some("objectgroup") => "objectgroup",
                            Some("group") => "group",
                            Some(_) => "unknown layer",
                        }
                    }));
                    continue;
                }
                ("tilesets" | "tiles" | "objects", _) => {
                    element.children.extend(list(key.trim_end_matches('s')));
                    continue;
                }
                ("data", _) if name == "chunk" => {
                    element.text = tile_text(value);
                    continue;
                }
                ("data", _) => Element { attributes: coding(), text: tile_text(value), ..self.bare("data", way) },
                ("chunks", _) => Element { attributes: coding(), ..holding("data", list("chunk")) },
                ("animation", _) => holding("animation", list("frame")),
                ("properties", _) => self.properties(value, way),
                ("image", _) => Element {
                    attributes: borrowed(&[("image", "source"), ("transparentcolor", "trans")]),
                    ..self.bare("image", way)
                },
                ("ellipse" | "point" | "capsule", Value::Bool(true)) => self.bare(key, way),
                ("polygon" | "polyline", Value::Array(points)) => {
                    let points: Vec<_> = points.iter().map(|point| format!("{},{}", point["x"], point["y"])).collect();
                    Element { attributes: vec![("points".into(), points.join(" "))], ..self.bare(key, way) }
                }
                ("text", Value::Object(text)) => {
                    Element { text: text.get("text").and_then(scalar).unwrap_or_default(), ..self.bare(key, way) }
                }
                (_, Value::Object(members)) => self.element(key, members, way),
                _ => {
                    element.attributes.extend(scalar(value).map(|text| (key.clone(), text)));
                    continue;
                }
            };
            element.children.push(child);
        }
        if let Some(data) =
            element.children.iter_mut().find(|child| child.name == "data" && child.get("encoding").is_none())
        {
            data.attributes.insert(0, ("encoding".into(), "csv".into()));
        }
        element
    }

    /// The members of an array. Before Tiled 1.2, a tileset's tiles were an object keyed by id.
    fn list<'a>(&self, value: &Value, way: &str, name: impl Fn(&Map<String, Value>) -> &'a str) -> Vec<Element> {
        let by_index =
            value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
        let by_id = value.as_object().into_iter().flatten().map(|(id, item)| (id.clone(), item));
        let convert = |(key, item): (String, &Value)| {
            let mut element = self.element(name(item.as_object()?), item.as_object()?, &format!("{way}[{key}]"));
            element.attributes.extend(value.is_object().then(|| ("id".into(), key)));
            Some(element)
        };
        by_index.chain(by_id).filter_map(convert).collect()
    }

    /// A list of typed properties, or an object of plain values: a class's members, or a file from before Tiled 1.2.
    fn properties(&self, value: &Value, way: &str) -> Element {
        let typed = value.as_array().into_iter().flatten().map(|item| self.typed("property", item, way));
        let plain = value
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| self.property("property", name, None, value, way));
        Element { children: typed.chain(plain).collect(), ..self.bare("properties", way) }
    }

    fn typed(&self, tag: &str, item: &Value, way: &str) -> Element {
        self.property(tag, item["name"].as_str().unwrap_or_default(), item["type"].as_str(), &item["value"], way)
    }

    fn property(&self, tag: &str, name: &str, kind: Option<&str>, value: &Value, way: &str) -> Element {
        let (evident_kind, children) = match value {
            Value::Object(_) => ("class", vec![self.properties(value, way)]),
            Value::Array(items) => ("list", items.iter().map(|item| self.typed("item", item, way)).collect()),
            Value::Bool(_) => ("bool", Vec::new()),
            Value::Number(number) => (if number.is_f64() { "float" } else { "int" }, Vec::new()),
            _ => ("string", Vec::new()),
        };
        let attributes = [
            ("name", name.into()),
            ("type", kind.unwrap_or(evident_kind).into()),
            ("value", scalar(value).unwrap_or_default()),
        ];
        Element { attributes: attributes.map(|(key, text)| (key.into(), text)).into(), children, ..self.bare(tag, way) }
    }
}

/// An array of gids as CSV, or base64 as it is.
fn tile_text(value: &Value) -> String {
    scalar(value).unwrap_or_else(|| {
        value.as_array().into_iter().flatten().fold(String::new(), |mut text, gid| {
            write!(text, "{gid},").expect("a string takes any text");
            text
        })
    })
}
