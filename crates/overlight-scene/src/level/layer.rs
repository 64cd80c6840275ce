use glam::{BVec2, Vec2};

use super::{Object, Posture, Properties, StanceKind, TileMap, stances};
use crate::{Blend, Color, ImageId, MaterialId, WaterId};

/// One layer of a level. What its groups contribute (offset, opacity, visibility and so on) is already folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Its name. Some words in it steer the guessed stances.
    pub name: String,
    /// What it holds.
    pub content: Content,
    /// Default true.
    pub visible: bool,
    /// From 0 to 1. Default 1.
    pub opacity: f32,
    /// Multiplies its art. Default white.
    pub tint: Color,
    /// Shifts it in picture space. Default 0.
    pub offset: Vec2,
    /// How fast it scrolls with the camera: 1 as the world does (the default), 0 not at all.
    pub parallax: Vec2,
    /// How it joins the layers below. Default [`Blend::Auto`], which blends it over them.
    pub blend: Blend,
    /// The material of its art, or none for the plain look.
    pub material: Option<MaterialId>,
    /// How its art stands, where that is not left to a guess.
    pub posture: Posture,
    /// Its tiles and shapes stop walkers and never cover anyone. By default true if its name says "collision".
    pub collision: bool,
    /// The groups that it lies in, the outermost first.
    pub groups: Vec<Group>,
    /// The class given in the editor.
    pub class: String,
    /// The properties given in the editor.
    pub properties: Properties,
}

/// What a [`Layer`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Tiles in cells.
    Tiles(TileMap),
    /// Shapes and freely placed tiles.
    Objects {
        /// The objects.
        objects: Vec<Object>,
        /// They are drawn in the order of their y, rather than of the list.
        sorted_by_y: bool,
    },
    /// One picture, or none.
    Backdrop(Option<Backdrop>),
}

/// The picture of an image layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backdrop {
    /// The image.
    pub image: ImageId,
    /// Its top left corner in picture space, before the layer's offset.
    pub corner: Vec2,
    /// Along which axes it repeats without end.
    pub repeats: BVec2,
}

/// A group of layers in the editor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// Its name.
    pub name: String,
    /// The class given in the editor.
    pub class: String,
    /// The properties given in the editor.
    pub properties: Properties,
}

impl Layer {
    /// A layer with default settings.
    pub fn new(name: &str, content: Content) -> Self {
        Self {
            name: name.into(),
            content,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            blend: Blend::Auto,
            material: None,
            posture: Posture::default(),
            collision: stances::names_collision(name),
            groups: Vec::new(),
            class: String::new(),
            properties: Properties::default(),
        }
    }

    /// A tile layer.
    pub fn of_tiles(name: &str, tiles: TileMap) -> Self {
        Self::new(name, Content::Tiles(tiles))
    }

    /// An object layer, drawn in the order of y.
    pub fn of_objects(name: &str, objects: Vec<Object>) -> Self {
        Self::new(name, Content::Objects { objects, sorted_by_y: true })
    }

    /// Sets the stance of [`Self::posture`].
    #[must_use]
    pub fn stance(self, stance: StanceKind) -> Self {
        Self { posture: Posture { stance: Some(stance), ..self.posture }, ..self }
    }

    /// Sets the height of [`Self::posture`].
    #[must_use]
    pub fn height(self, height: f32) -> Self {
        Self { posture: Posture { height: Some(height), ..self.posture }, ..self }
    }

    /// Sets the sway of [`Self::posture`].
    #[must_use]
    pub fn sway(self, sway: f32) -> Self {
        Self { posture: Posture { sway: Some(sway), ..self.posture }, ..self }
    }

    /// Sets the water of [`Self::posture`].
    #[must_use]
    pub fn water(self, water: WaterId) -> Self {
        Self { posture: Posture { water: Some(water), ..self.posture }, ..self }
    }

    /// Its tiles, if it is a tile layer.
    pub fn tiles(&self) -> Option<&TileMap> {
        if let Content::Tiles(tiles) = &self.content { Some(tiles) } else { None }
    }

    /// Its tiles to edit, if it is a tile layer.
    pub fn tiles_mut(&mut self) -> Option<&mut TileMap> {
        if let Content::Tiles(tiles) = &mut self.content { Some(tiles) } else { None }
    }

    /// Its objects, of which other kinds of layer have none.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects { objects, .. } = &self.content { objects } else { &[] }
    }

    /// Its objects, to edit.
    pub fn objects_mut(&mut self) -> &mut [Object] {
        if let Content::Objects { objects, .. } = &mut self.content { objects } else { &mut [] }
    }

    /// Its tint with its opacity.
    pub fn color(&self) -> Color {
        self.tint.faded(self.opacity)
    }
}
