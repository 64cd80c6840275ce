//! Parses TMX, TSX and TX.

use std::{error::Error, path::Path, rc::Rc};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use super::element::Element;
use crate::{LoadError, Place};

const DEEPEST: usize = 128;

pub fn parse(text: &str, file: &Rc<Path>) -> Result<Element, LoadError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let start = (reader.buffer_position() as usize).clamp(counted, text.len());
        line += text.as_bytes()[std::mem::replace(&mut counted, start)..start]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let event = reader.read_event().map_err(Into::into);
        match event.and_then(|event| take(event, &mut open, file, line)) {
            Ok(Some(root)) => return Ok(root),
            Ok(None) => {}
            Err(cause) => return Err(LoadError::new(file, format!("the XML is broken: {cause}")).at(Place::Line(line))),
        }
    }
}

/// Returns the root once it is closed.
fn take(
    event: Event<'_>,
    open: &mut Vec<Element>,
    file: &Rc<Path>,
    line: usize,
) -> Result<Option<Element>, Box<dyn Error>> {
    let mut append = |text: &str| open.last_mut().into_iter().for_each(|element| element.text.push_str(text));
    match event {
        Event::Text(text) => append(&text.xml10_content()),
        Event::CData(text) => append(&text.xml10_content()),
        Event::GeneralRef(name) => append(&quick_xml::escape::unescape(&format!("&{};", &*name))?),
        Event::Start(_) if open.len() == DEEPEST => return Err(format!("it nests more than {DEEPEST} deep").into()),
        Event::Start(start) => open.push(element(&start, file, line)?),
        Event::End(_) => match (open.pop(), open.last_mut()) {
            (Some(child), Some(parent)) => parent.children.push(child),
            (root, _) => return Ok(root),
        },
        Event::Eof => {
            return Err(match open.last() {
                Some(element) => format!("the file ends inside `{}`; save it again", element.name).into(),
                None => "it has no element".into(),
            });
        }
        _ => {}
    }
    Ok(None)
}

fn element(start: &BytesStart<'_>, file: &Rc<Path>, line: usize) -> Result<Element, Box<dyn Error>> {
    let mut element = Element::new(start.name().as_ref(), file, Place::Line(line));
    for attribute in start.attributes() {
        let attribute = attribute?;
        element
            .attributes
            .push((attribute.key.as_ref().into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned()));
    }
    Ok(element)
}
