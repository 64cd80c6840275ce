use std::{collections::BTreeMap, fmt};

use crate::Color;

/// Custom properties from an editor, by name.
pub type Properties = BTreeMap<String, Value>;

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Value {
    /// Text. Old files store every type this way.
    Text(String),
    /// A whole number.
    Int(i64),
    /// A number.
    Float(f64),
    /// Yes or no.
    Bool(bool),
    /// A colour, or none if it was left unset.
    Color(Option<Color>),
    /// A path, as the loader's source knows it.
    File(String),
    /// The id of an object, or 0.
    Object(u32),
    /// The members of a custom class.
    Class(Properties),
    /// A list.
    List(Vec<Value>),
}

impl Value {
    /// Text or a path.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) | Self::File(text) = self { Some(text) } else { None }
    }

    /// Any number, or text that spells one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    /// Yes or no, or the text `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
            _ => None,
        }
    }

    /// A colour, or text that spells one as `#rrggbb` or `#rrggbbaa`.
    pub fn as_color(&self) -> Option<Color> {
        match self {
            Self::Color(color) => *color,
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::File(text) => write!(out, "`{text}`"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number}"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Color(Some(color)) => write!(out, "{color:?}"),
            Self::Color(None) => out.write_str("unset"),
            Self::Object(id) => write!(out, "object {id}"),
            Self::Class(_) => out.write_str("a class"),
            Self::List(_) => out.write_str("a list"),
        }
    }
}
