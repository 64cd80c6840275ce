//! One tree for both of Tiled's formats, with TMX's names, so that everything after parsing is written once.

use std::{fmt::Display, path::Path, rc::Rc, str::FromStr};

use overlight_scene::Color;

use super::{json, xml};
use crate::{LoadError, Place, Source, conventions::editor_color, source};

#[derive(Clone, Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    pub file: Rc<Path>,
    pub place: Place,
}

impl Element {
    pub fn new(name: &str, file: &Rc<Path>, place: Place) -> Self {
        Self {
            name: name.into(),
            attributes: Vec::new(),
            children: Vec::new(),
            text: String::new(),
            file: file.clone(),
            place,
        }
    }

    /// Reads a file whose root must be a `map`, a `tileset` or a `template`.
    pub fn read(source: &dyn Source, path: &Path, root: &str) -> Result<Self, LoadError> {
        let (text, file) = (source::read_text(source, path)?, path.into());
        let element = match text.trim_start().chars().next() {
            Some('{') => json::parse(&text, &file, root)?,
            Some('<') => xml::parse(&text, &file)?,
            Some(other) => {
                return Err(LoadError::new(
                    path,
                    format!("it starts with {other:?}, so it is neither XML nor a JSON object"),
                ));
            }
            None => return Err(LoadError::new(path, "it is empty; save it again")),
        };
        if element.name != root {
            return Err(LoadError::new(
                path,
                format!("it holds a `{}` where a Tiled {root} is expected", element.name),
            ));
        }
        Ok(element)
    }

    pub fn error(&self, cause: impl Display) -> LoadError {
        LoadError::new(&self.file, cause).at(self.place.clone())
    }

    /// An error that names the layer, tile or object.
    pub fn fault(&self, cause: impl Display) -> LoadError {
        let id = self.get("id").map_or_default(|id| format!(" {id}"));
        let name = self.get("name").map_or_default(|name| format!(" `{name}`"));
        self.error(format!("{}{id}{name}: {cause}", self.name))
    }

    /// An error in a file that this element refers to. One with no place of its own, such as a missing file, is
    /// reported here, where it can be mended.
    pub fn blame(&self, error: LoadError) -> LoadError {
        if error.place == Place::Whole {
            self.error(format!("cannot use {}: {}", error.file.display(), error.cause))
        } else {
            error
        }
    }

    /// An attribute that is there and not empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
            .filter(|value| !value.is_empty())
    }

    pub fn string(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().into()
    }

    /// `class`, which Tiled has also called `type`.
    pub fn class(&self) -> String {
        self.get("class").or(self.get("type")).unwrap_or_default().into()
    }

    fn convert<T>(
        &self,
        name: &str,
        wanted: &str,
        convert: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, LoadError> {
        let wrong = |text| self.fault(format!("`{name}` is `{text}`, but must be {wanted}"));
        self.get(name).map(|text| convert(text.trim()).ok_or_else(|| wrong(text))).transpose()
    }

    pub fn whole<T: FromStr>(&self, name: &str) -> Result<Option<T>, LoadError> {
        self.convert(name, "a whole number in range", |text| text.trim_suffix(".0").parse().ok())
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T, LoadError> {
        self.whole(name)?.ok_or_else(|| self.fault(format!("`{name}` is missing")))
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>, LoadError> {
        self.convert(name, "a number", |text| text.parse().ok().filter(|number: &f32| number.is_finite()))
    }

    pub fn pair(&self, x: &str, y: &str, default: f32) -> Result<glam::Vec2, LoadError> {
        Ok(glam::vec2(self.number(x)?.unwrap_or(default), self.number(y)?.unwrap_or(default)))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, LoadError> {
        self.choice(name, &[("0", false), ("1", true), ("false", false), ("true", true)])
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>, LoadError> {
        self.convert(name, "a colour such as #rrggbb or #aarrggbb", editor_color)
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>, LoadError> {
        let wanted = format!("one of {}", choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", "));
        self.convert(name, &wanted, |text| choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1))
    }

    /// The file that an attribute refers to.
    pub fn path(&self, name: &str) -> Option<std::path::PathBuf> {
        self.get(name).map(|reference| source::resolve(&self.file, reference))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }
}
