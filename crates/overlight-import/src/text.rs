//! Reads RON and JSON into structs, with errors that say where.

use std::{collections::BTreeMap, path::Path};

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use crate::{LoadError, Place};

pub fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Says which of some words was probably meant, or else lists them.
pub fn advice<'a>(found: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |word: &str| strsim::jaro_winkler(&word.to_lowercase(), &found.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.8 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("write one of {}", known.join(", ")),
        None => "there is none".into(),
    }
}

/// Says that nothing of some kind has a name, and which was probably meant.
pub fn unknown<T>(what: &str, name: &str, known: &BTreeMap<String, T>) -> String {
    format!("no {what} named `{name}`; {}", advice(name, known.keys().map(String::as_str)))
}

pub fn from_ron<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, LoadError> {
    let located = |error: ron::error::SpannedError, field: String| {
        let cause = match &error.code {
            ron::Error::NoSuchStructField { expected, found, .. }
            | ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                format!("`{found}` is unknown; {}", advice(found, expected.iter().copied()))
            }
            other => other.to_string(),
        };
        LoadError::new(path, format!("{field}{cause}")).at(Place::Line(error.span.end.line))
    };
    let mut reader = ron::Deserializer::from_str_with_options(text, &ron_options())
        .map_err(|error| located(error, String::new()))?;
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let field = if error.path().iter().len() > 0 { format!("at `{}`: ", error.path()) } else { String::new() };
        located(reader.span_error(error.into_inner()), field)
    })?;
    reader.end().map_err(|error| located(reader.span_error(error), String::new()))?;
    Ok(value)
}

pub fn from_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, LoadError> {
    serde_json::from_str(text).map_err(|error| {
        // Only now is the way to the fault worth what it costs to track.
        let again = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
        match again.err().filter(|again| error.is_data() && again.path().iter().len() > 0) {
            Some(again) => LoadError::new(path, error).at(Place::Member(again.path().to_string())),
            None => LoadError::new(path, format!("the JSON is broken: {error}")).at(Place::Line(error.line().max(1))),
        }
    })
}
