//! Objects and their templates.

use std::rc::Rc;

use glam::{DVec2, Vec2, dvec2, vec2};
use overlight_scene::level::{GridShape, Object, Shape};

use super::{Loader, element::Element, properties, tileset::Numbering};
use crate::LoadError;

impl Loader<'_> {
    pub fn object(&mut self, numbering: &Numbering, element: &Element) -> Result<Object, LoadError> {
        let template = self.template(element)?;
        self.object_over(template.as_deref(), numbering, element)
    }

    fn template(&mut self, instance: &Element) -> Result<Option<Rc<Object>>, LoadError> {
        let Some(path) = instance.path("template") else { return Ok(None) };
        // The entry is empty while it loads: a tileset's collision shape could refer back to it.
        match self.template_files.get(&path) {
            Some(Some(known)) => return Ok(Some(known.clone())),
            Some(None) => {
                return Err(instance.fault(format!("its template {} needs itself, through a tileset", path.display())));
            }
            None => self.template_files.insert(path.clone(), None),
        };
        let file = Element::read(self.source, &path, "template").map_err(|error| instance.blame(error))?;
        let numbering = self.numbering(&file)?;
        let object = file.child("object").ok_or_else(|| file.error("the template holds no object"))?;
        let template = Some(Rc::new(self.object_over(None, &numbering, object)?));
        self.template_files.insert(path, template.clone());
        Ok(template)
    }

    /// Tiled rounds art to pixels in double precision. A position that falls a hair short of a half pixel there must
    /// still do so in single precision.
    fn position_of_art(&self, element: &Element) -> Result<Vec2, LoadError> {
        const HAIR: f32 = 1.0 / 256.0;
        let (grid, position) = (self.scene.level().grid, element.pair("x", "y", 0.0)?);
        let mut exact = DVec2::from_array(
            ["x", "y"].map(|name| element.get(name).and_then(|text| text.parse().ok()).unwrap_or(0.0)),
        );
        if grid.shape == GridShape::Isometric {
            let cell = exact / f64::from(grid.cell_size.y);
            exact = dvec2(cell.x - cell.y, cell.x + cell.y) * grid.cell_size.as_dvec2() / 2.0;
        }
        let short_by = 0.5 - (exact - exact.floor());
        let is_a_hair_short = short_by.cmpgt(DVec2::ZERO) & short_by.cmplt(DVec2::splat(HAIR.into()));
        Ok(position - grid.projection().unproject(Vec2::from(is_a_hair_short) * HAIR).truncate())
    }

    /// What the element says, over what its template does.
    fn object_over(
        &mut self,
        template: Option<&Object>,
        numbering: &Numbering,
        element: &Element,
    ) -> Result<Object, LoadError> {
        let base = template.cloned().unwrap_or_else(|| Object::new(Shape::Rectangle, Vec2::ZERO, Vec2::ZERO));
        let shape = match element.whole::<u32>("gid")?.filter(|&gid| gid != 0) {
            Some(gid) => self.tile(numbering, gid, element).map(|(tile, anchor)| Shape::Tile { tile, anchor })?,
            None => shape(element)?.unwrap_or(base.shape),
        };
        let kind = if let Shape::Tile { tile, .. } = shape { self.scene.level().kind(tile) } else { None };
        let size =
            vec2(element.number("width")?.unwrap_or(base.size.x), element.number("height")?.unwrap_or(base.size.y));
        let tile_size = kind.map_or(Vec2::ZERO, |kind| self.scene.size_of(kind.look));
        let classes = [element.class(), base.class, kind.map_or_default(|kind| kind.class.clone())];

        let mut properties = kind.map_or_default(|kind| kind.properties.clone());
        properties.extend(base.properties);
        properties.extend(properties::of(element)?);
        // Games give shapes all sorts of properties; only a tile has a stance.
        let is_tile = kind.is_some();
        let posture =
            if is_tile { properties::posture(&mut self.scene, element, &properties)? } else { Default::default() };
        let object = Object {
            id: element.whole("id")?.unwrap_or(0),
            name: element.get("name").map_or(base.name, Into::into),
            class: classes.into_iter().find(|class| !class.is_empty()).unwrap_or_default(),
            position: if is_tile { self.position_of_art(element)? } else { element.pair("x", "y", 0.0)? },
            size: Vec2::select(size.cmpeq(Vec2::ZERO), tile_size, size),
            rotation: element.number("rotation")?.map_or(base.rotation, |degrees| (degrees % 360.0).to_radians()),
            visible: element.flag("visible")?.unwrap_or(base.visible),
            opacity: element.number("opacity")?.unwrap_or(base.opacity),
            sprite: None,
            light: None,
            eye: None,
            blocker: None,
            decal: None,
            emitter: None,
            shape,
            posture,
            properties,
        };
        if let Shape::Tile { tile, .. } = object.shape {
            let looks: Vec<_> = self.scene.level().kind(tile).map(|kind| kind.look).into_iter().collect();
            self.normal_map(element, &properties::of(element)?, &looks)?;
        }
        if matches!(object.shape, Shape::Text(_)) {
            self.note(element, "text objects are not drawn; the game can read them from the level");
        }
        Ok(object)
    }
}

fn shape(object: &Element) -> Result<Option<Shape>, LoadError> {
    let shapes = object.children.iter().filter_map(|child| match child.name.as_str() {
        "ellipse" => Some(Ok(Shape::Ellipse)),
        "capsule" => Some(Ok(Shape::Capsule)),
        "point" => Some(Ok(Shape::Point)),
        "polygon" => Some(points(child).map(Shape::Polygon)),
        "polyline" => Some(points(child).map(Shape::Polyline)),
        "text" => Some(Ok(Shape::Text(child.text.clone()))),
        _ => None,
    });
    shapes.into_iter().next().transpose()
}

fn points(element: &Element) -> Result<Vec<Vec2>, LoadError> {
    let point = |text: &str| {
        let (x, y) = text.split_once(',')?;
        Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|point| point.is_finite())
    };
    let texts = element.get("points").unwrap_or_default().split_ascii_whitespace();
    texts
        .map(|text| point(text).ok_or_else(|| element.fault(format!("`{text}` is not a point such as 8,-4.5"))))
        .collect()
}
