//! Decides how a level's art stands: as its designer says, or else by a guess.

use std::{fmt, str::FromStr};

use glam::{Affine2, Vec2, vec2};

use super::{
    Layer, Object, TileKind,
    mosaic::{Foot, Mosaics, Stone},
    situations::Reliance,
};
use crate::{Body, Face, Form, Look, Projection, Rect, Scene, SceneError, WaterId};

/// A [`Stance`](crate::Stance) without its measures, which a level's art takes from its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
#[expect(missing_docs, reason = "`Stance` documents them")]
pub enum StanceKind {
    Ground,
    Upright,
    Block,
    Overhead,
}

impl StanceKind {
    const NAMES: [(Self, &str); 4] =
        [(Self::Ground, "ground"), (Self::Upright, "upright"), (Self::Block, "block"), (Self::Overhead, "overhead")];
}

impl FromStr for StanceKind {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self, SceneError> {
        let found = Self::NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|&(stance, _)| stance).ok_or_else(|| SceneError::BadStance(text.into()))
    }
}

impl fmt::Display for StanceKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::NAMES[*self as usize].1)
    }
}

/// What a designer says about how art stands. An object's beats its tile's, which beats its layer's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Posture {
    /// The stance, or none to have it guessed.
    pub stance: Option<StanceKind>,
    /// In world units: how high flat art lies, or how far standing art rises before its flat top.
    pub height: Option<f32>,
    /// Whether a cutaway opens it. By default it does.
    pub cuttable: Option<bool>,
    /// How far it bends, from 0 to 1. With any, it stands upright unless its stance says otherwise. Default 0.
    pub sway: Option<f32>,
    /// The water that covers its visible texels, but for those of flat art in higher layers. With any, it lies flat.
    pub water: Option<WaterId>,
}

impl Posture {
    /// With the gaps filled from `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            stance: self.stance.or(fallback.stance),
            height: self.height.or(fallback.height),
            cuttable: self.cuttable.or(fallback.cuttable),
            sway: self.sway.or(fallback.sway),
            water: self.water.or(fallback.water),
        }
    }

    /// With the stance that its water or its sway implies.
    fn settled(self) -> Self {
        match self {
            Self { water: Some(_), .. } => Self { stance: Some(StanceKind::Ground), height: None, ..self },
            Self { stance: None, sway: Some(sway), .. } if sway > 0.0 => {
                Self { stance: Some(StanceKind::Upright), ..self }
            }
            _ => self,
        }
    }
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).any(|word| wanted.contains(&word.trim_suffix('s')))
}

pub(crate) fn names_collision(name: &str) -> bool {
    has_word(name, &["collision", "collider"])
}

pub(crate) fn names_above(name: &str) -> bool {
    has_word(name, &["above", "over", "overhead", "roof", "foreground"])
}

/// How one piece of a level's art stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stand {
    pub stance: StanceKind,
    pub is_guessed: bool,
    /// From where the art is placed to the point that it stands on, in picture space.
    pub foot: Vec2,
    pub face: Face,
    /// How far in front of its foot a card is lit.
    pub overhang: f32,
    pub height: Option<f32>,
    pub reveals_up_to: f32,
    /// It continues into its neighbours.
    pub is_joined: bool,
    pub is_cuttable: bool,
    pub sway: f32,
    pub water: Option<WaterId>,
}

impl Stand {
    fn new(stance: StanceKind, posture: Posture) -> Self {
        let is_guessed = posture.stance.is_none();
        // Art that is only guessed to be overhead may as well be flowers.
        let reveals_up_to = if is_guessed && stance == StanceKind::Overhead { 0.0 } else { f32::INFINITY };
        Self {
            stance,
            is_guessed,
            foot: Vec2::ZERO,
            face: Face::default(),
            overhang: 0.0,
            height: posture.height,
            reveals_up_to,
            is_joined: false,
            is_cuttable: posture.cuttable.unwrap_or(true),
            sway: posture.sway.unwrap_or(0.0),
            water: posture.water,
        }
    }

    /// Puts it on a foot. Ferns and tufts, lower than half an actor, then cover without a silhouette.
    fn on(self, foot: Vec2, top: f32) -> Self {
        let is_fern = (self.is_guessed || self.sway > 0.0) && self.height.is_none();
        Self { foot, reveals_up_to: if is_fern { 2.0 * (foot.y - top) } else { self.reveals_up_to }, ..self }
    }

    /// How high its anchor is.
    pub fn lift(&self) -> f32 {
        if matches!(self.form(), Form::Standing { .. }) { 0.0 } else { self.height.unwrap_or(0.0) }
    }

    pub fn body(&self) -> Body {
        match self.stance {
            StanceKind::Block => Body::Block,
            _ if self.is_joined => Body::Card,
            _ => Body::Round,
        }
    }

    pub fn form(&self) -> Form {
        let height = self.height.unwrap_or(f32::INFINITY);
        match self.stance {
            StanceKind::Ground => Form::Flat,
            StanceKind::Upright => Form::Standing {
                face: Face { apex: Vec2::Y * self.overhang, slopes: Vec2::ZERO, inset: self.overhang },
                height,
            },
            StanceKind::Block => Form::Standing { face: self.face, height },
            StanceKind::Overhead => Form::Overhead,
        }
    }
}

/// Art must clear its cell by more than this many pixels to count as rising from it.
const RISE: f32 = 2.0;

impl Scene {
    /// The stance that holds for a whole layer, whatever its art looks like.
    fn stance_of_layer(&self, index: usize, layer: &Layer, posture: Posture) -> Option<Stand> {
        let floor = self.survey().floor_layer;
        if layer.collision {
            return Some(Stand::new(
                StanceKind::Ground,
                Posture { stance: Some(StanceKind::Ground), ..Posture::default() },
            ));
        }
        let guess = if index < floor || index == floor && layer.tiles().is_some() {
            Some(StanceKind::Ground)
        } else if layer.parallax != Vec2::ONE {
            Some(if layer.parallax.max_element() > 1.0 { StanceKind::Overhead } else { StanceKind::Ground })
        } else {
            None
        };
        let stance =
            posture.stance.or(guess).filter(|stance| matches!(stance, StanceKind::Ground | StanceKind::Overhead));
        stance.map(|stance| Stand::new(stance, posture))
    }

    fn lying(&self, layer: usize, posture: Posture) -> Stand {
        Stand::new(if self.survey().named_above[layer] { StanceKind::Overhead } else { StanceKind::Ground }, posture)
    }

    fn body_of(&self, look: Look, transform: Affine2) -> (Rect, f32) {
        let outline = self.image_or_checkerboard(self.image_of(look, 0.0)).outline();
        (if outline.body.is_empty() { outline.bounds() } else { outline.body }.transformed(transform), outline.fill)
    }

    /// How a tile stands, relative to its cell's art corner, and what that takes from its neighbours.
    pub(crate) fn stand_of_tile(&self, stone: Stone, kind: &TileKind) -> (Stand, Option<Reliance>) {
        let (grid, layer) = (&self.level.grid, &self.level.layers[stone.layer]);
        let posture = kind.posture.or(layer.posture).settled();
        if let Some(stand) = self.stance_of_layer(stone.layer, layer, posture) {
            return (stand, None);
        }
        let (cell, middle) = (grid.size(), grid.corner_to_middle());
        let (body, fill) = self.body_of(kind.look, self.corner_from_texel(stone.tile, kind));
        let rises = body.min.y < -cell.y - RISE;

        if grid.is_square_on() && !rises && posture.stance != Some(StanceKind::Block) {
            let mosaics = Mosaics { scene: self, survey: self.survey() };
            let (foot, reliance) = match posture.stance {
                Some(_) => (Some(Foot { rows: mosaics.rows_to_sheet_foot(stone), doorway: 0 }), Reliance::SheetFoot),
                None => (mosaics.foot(stone), Reliance::Foot),
            };
            let top = if body.min.y <= -cell.y && posture.sway.is_none() { f32::NEG_INFINITY } else { body.min.y };
            let standing = foot.map(|Foot { rows, doorway }| Stand {
                overhang: doorway as f32 * cell.y,
                ..Stand::new(StanceKind::Upright, posture).on(vec2(middle.x, rows as f32 * cell.y), top)
            });
            return (
                Stand { is_joined: true, ..standing.unwrap_or_else(|| self.lying(stone.layer, posture)) },
                Some(reliance),
            );
        }

        let is_within_cell = body.min.x >= -RISE && body.max.x <= cell.x + RISE;
        let meets_neighbour = body.min.x <= 1.0 || body.max.x >= cell.x - 1.0;
        let is_wall = is_within_cell && meets_neighbour && fill >= 0.6;
        let guess = rises.then_some(if is_wall { StanceKind::Block } else { StanceKind::Upright });
        let Some(stance) = posture.stance.or(guess.filter(|_| !self.survey().named_above[stone.layer])) else {
            return (self.lying(stone.layer, posture), None);
        };
        // A clump spreads over its cell, so its highest texels belong to stems behind the middle.
        let mut stand =
            Stand { face: grid.cell_face(), ..Stand::new(stance, posture).on(middle, body.min.y + cell.y / 4.0) };
        stand.is_joined = is_within_cell && meets_neighbour;
        // What can be walked through is undergrowth, unless it is as tall as the actor.
        let may_be_undergrowth = stance == StanceKind::Upright && self.survey().has_collision;
        if may_be_undergrowth && !(Mosaics { scene: self, survey: self.survey() }).is_solid(stone) {
            stand.reveals_up_to /= 2.0;
        }
        (stand, may_be_undergrowth.then_some(Reliance::Solidity))
    }

    /// How a tile object stands, relative to its position.
    pub(crate) fn stand_of_object(
        &self,
        index: usize,
        object: &Object,
        kind: &TileKind,
        transform: Affine2,
        anchor: Vec2,
    ) -> Stand {
        let layer = &self.level.layers[index];
        let posture = object.posture.or(kind.posture).or(layer.posture).settled();
        if let Some(stand) = self.stance_of_layer(index, layer, posture) {
            return stand;
        }
        if posture.stance.is_none() && self.survey().named_above[index] {
            return self.lying(index, posture);
        }
        let bounds = Rect::at(Vec2::ZERO, self.size_of(kind.look)).transformed(transform);
        let stands_on_anchor = anchor.y == 1.0 && object.rotation == 0.0;
        let foot = vec2(bounds.center().x, if stands_on_anchor { 0.0 } else { bounds.max.y });
        let face = match self.level.grid.projection() {
            projection @ Projection::Isometric { ratio } => {
                Face { apex: Vec2::ZERO, ..Face::of_footprint(Vec2::splat(bounds.size().x / ratio), projection) }
            }
            _ => Face::default(),
        };
        let top = self.body_of(kind.look, transform).0.min.y;
        Stand { face, ..Stand::new(posture.stance.unwrap_or(StanceKind::Upright), posture).on(foot, top) }
    }

    /// How an image layer stands, relative to its top left corner.
    pub(crate) fn stand_of_backdrop(&self, index: usize, size: Vec2) -> Stand {
        let layer = &self.level.layers[index];
        self.stance_of_layer(index, layer, layer.posture).unwrap_or_else(|| match layer.posture.stance {
            Some(stance) => Stand::new(stance, layer.posture).on(size * vec2(0.5, 1.0), 0.0),
            None => self.lying(index, layer.posture),
        })
    }
}
