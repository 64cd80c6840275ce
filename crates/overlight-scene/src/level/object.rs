use std::f32::consts::{PI, TAU};

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Posture, Properties, Tile};
use crate::{BlockerId, DecalId, EmitterId, EyeId, LightId, Projection, Rect, SpriteId};

/// A shape or a freely placed tile in an object layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its number in the editor, or 0.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its class.
    pub class: String,
    /// What it is.
    pub shape: Shape,
    /// On the ground, in world units: a shape's top left corner, or a tile's anchor.
    pub position: Vec2,
    /// In world units for a shape, and in picture space for a tile.
    pub size: Vec2,
    /// Radians, clockwise on screen, about its position.
    pub rotation: f32,
    /// Default true.
    pub visible: bool,
    /// From 0 to 1. Default 1.
    pub opacity: f32,
    /// How its tile stands, where that is not left to the tile, the layer or a guess.
    pub posture: Posture,
    /// The sprite that a loader made of it, as of an `actor`. The level then leaves the drawing to that sprite.
    pub sprite: Option<SpriteId>,
    /// The light that a loader made of it.
    pub light: Option<LightId>,
    /// The eye that a loader made of it.
    pub eye: Option<EyeId>,
    /// The decal that a loader made of it, unless that is baked.
    pub decal: Option<DecalId>,
    /// The emitter that a loader made of it.
    pub emitter: Option<EmitterId>,
    /// The blocker that a loader made of it.
    pub blocker: Option<BlockerId>,
    /// The properties given in the editor, with those of its template and tile.
    pub properties: Properties,
}

/// What an [`Object`] is. Only tiles are drawn.
#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Shape {
    /// A rectangle.
    Rectangle,
    /// An ellipse.
    Ellipse,
    /// A rectangle with round ends.
    Capsule,
    /// A point.
    Point,
    /// A closed outline, relative to the position.
    Polygon(Vec<Vec2>),
    /// An open line, relative to the position.
    Polyline(Vec<Vec2>),
    /// A note.
    Text(String),
    /// A tile.
    #[serde(skip)]
    Tile {
        /// Which.
        tile: Tile,
        /// The point of its box that sits at the position: (0, 1) is the bottom left.
        anchor: Vec2,
    },
}

impl Object {
    /// An object with default settings.
    pub fn new(shape: Shape, position: Vec2, size: Vec2) -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            shape,
            position,
            size,
            rotation: 0.0,
            visible: true,
            opacity: 1.0,
            posture: Posture::default(),
            sprite: None,
            light: None,
            eye: None,
            blocker: None,
            decal: None,
            emitter: None,
            properties: Properties::default(),
        }
    }

    /// A rectangle.
    pub fn rectangle(area: Rect) -> Self {
        Self::new(Shape::Rectangle, area.min, area.size())
    }

    /// Whether it has this class, in any letter case.
    pub fn is(&self, class: &str) -> bool {
        self.class.eq_ignore_ascii_case(class)
    }

    /// Its edge on the ground as straight pieces, in world units. All but a polyline's is closed. Points, text and
    /// tiles have none.
    pub fn edge(&self, projection: Projection) -> Vec<Vec2> {
        const STEPS: u8 = 24;
        let half = self.size / 2.0;
        let directions = (0..STEPS).map(|step| Vec2::from_angle((f32::from(step) + 0.5) * TAU / f32::from(STEPS)));
        // The steps miss the axes by half a step; this puts the extremes back on the bounds.
        let reach = (PI / f32::from(STEPS)).cos().recip();
        let points = match &self.shape {
            Shape::Rectangle => Rect::at(Vec2::ZERO, self.size).corners().to_vec(),
            Shape::Ellipse => directions.map(|direction| half + direction * half * reach).collect(),
            Shape::Capsule => {
                let radius = half.min_element();
                directions
                    .map(|direction| half + direction.signum() * (half - radius) + direction * radius * reach)
                    .collect()
            }
            Shape::Polygon(points) | Shape::Polyline(points) => points.clone(),
            Shape::Point | Shape::Text(_) | Shape::Tile { .. } => Vec::new(),
        };
        let ground = projection.picture_from_ground();
        let turn = if self.rotation == 0.0 { Mat2::IDENTITY } else { ground.inverse() * self.turn() * ground };
        points.into_iter().map(|point| self.position + turn * point).collect()
    }

    /// Whether its edge encloses an area.
    pub fn is_closed(&self) -> bool {
        !matches!(self.shape, Shape::Polyline(_))
    }

    /// From a box whose bottom left corner is the origin to picture space around the object's position.
    pub fn picture_from_box(&self, anchor: Vec2) -> Affine2 {
        Affine2::from_mat2(self.turn()) * Affine2::from_translation((vec2(0.0, 1.0) - anchor) * self.size)
    }

    /// Quarter turns come out exact, so that art turned by them keeps its texels.
    fn turn(&self) -> Mat2 {
        let direction = Vec2::from_angle(self.rotation);
        let direction = if direction.abs().min_element() < 1e-6 { direction.round() } else { direction };
        Mat2::from_cols(direction, direction.perp())
    }
}
