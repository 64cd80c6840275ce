use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::{Color, ImageId, InFog, MaterialId, Revision, Silhouette};

slotmap::new_key_type! {
    /// A sprite in a scene.
    pub struct SpriteId;
}

/// How a picture stands in the world, which decides what it covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub enum Stance {
    /// Lies flat. At height 0 it is under all that stands; higher up it is a bridge or a platform.
    Ground,
    /// A card on its foot line, which gives the familiar order by y.
    #[default]
    Upright,
    /// A box around its position, with the picture spread over its visible faces: walls, houses, long tables.
    Block {
        /// The box's extent along x and y, in world units.
        footprint: Vec2,
        /// The box's height, in world units. It may be infinite.
        height: f32,
    },
    /// Lies flat above everyone: roofs and canopies.
    Overhead,
}

/// A picture in the world.
///
/// It dereferences to its [`Style`], so `sprite.tint = Color::RED` works as `sprite.position.x += 1.0` does. They
/// are apart because moving is by far the commonest change, and this way it touches 32 bytes.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Where its anchor is, in world units: x and y on the ground, z above it. A sprite at NaN is not drawn.
    pub position: Vec3,
    style: Arc<Style>,
    style_revision: Revision,
}

impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.style == other.style
    }
}

/// All of a [`Sprite`] but its position.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// What it shows.
    pub image: ImageId,
    /// How it stands.
    pub stance: Stance,
    /// The point of the image that sits at the position and that it turns and flips about: (0, 0) is the top left
    /// and (1, 1) the bottom right. By default the image's pivot, or else the bottom centre of an upright
    /// sprite, the centre of a flat one, and
    /// for a block whatever rests the image's bottom edge on the footprint's nearest point.
    pub anchor: Option<Vec2>,
    /// World units a texel. Default 1.
    pub scale: Vec2,
    /// Radians, clockwise on screen. Default 0.
    pub rotation: f32,
    /// Mirrors left and right.
    pub flip_x: bool,
    /// Mirrors top and bottom, within the image's own rectangle.
    pub flip_y: bool,
    /// Multiplies the image. Default white.
    pub tint: Color,
    /// Default true.
    pub visible: bool,
    /// Actors are not scenery: by default they show no silhouette of those whom they cover. A sprite with a
    /// silhouette is an actor whatever this says.
    pub actor: bool,
    /// How it shows where scenery covers it. Default none.
    pub silhouette: Option<Silhouette>,
    /// Whether the actors that it covers show through as silhouettes. Default true; tufts of grass want false.
    pub reveals: bool,
    /// Whether a cutaway opens it. Default true; an actor is never cut.
    pub cuttable: bool,
    /// What the fog of war does to it.
    pub in_fog: InFog,
    /// Whether it casts a shadow in the sun. Default true.
    pub casts_shadow: bool,
    /// How far the wind and walkers bend it, from 0 to 1 as for grass. Default 0.
    pub sway: f32,
    /// Whether it parts foliage and stirs water and the fluid: always if it is an actor, and else while it moves.
    /// Default true.
    pub stirs: bool,
    /// Its material, or none for the plain look.
    pub material: Option<MaterialId>,
    /// Four numbers for the material's shader, such as how far it has dissolved. Default 0.
    pub params: Vec4,
    /// More pictures that move, turn, sort and silhouette as one with it: armour, a weapon.
    pub parts: Vec<Part>,
}

/// A further picture of a [`Sprite`]. Later parts cover earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What it shows.
    pub image: ImageId,
    /// From the sprite's anchor to the part's, in texels, with y down. Default 0.
    pub offset: Vec2,
    /// The point of the part's image that it turns about. By default its pivot, or else the same as the sprite's.
    pub anchor: Option<Vec2>,
    /// Radians, clockwise, on top of the sprite's.
    pub rotation: f32,
    /// Multiplies the image, on top of the sprite's tint.
    pub tint: Color,
    /// Puts it behind the sprite's own image.
    pub behind: bool,
    /// Default true.
    pub visible: bool,
}

impl Part {
    /// A part in front of the sprite's image, on the same anchor.
    pub fn new(image: ImageId) -> Self {
        Self {
            image,
            offset: Vec2::ZERO,
            anchor: None,
            rotation: 0.0,
            tint: Color::WHITE,
            behind: false,
            visible: true,
        }
    }

    /// Sets [`Self::offset`].
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { offset: vec2(x, y), ..self }
    }

    /// Sets [`Self::behind`].
    #[must_use]
    pub fn behind(self) -> Self {
        Self { behind: true, ..self }
    }
}

impl Style {
    /// Whether it is an actor rather than scenery.
    pub fn is_actor(&self) -> bool {
        self.actor || self.silhouette.is_some()
    }
}

impl Sprite {
    /// A sprite at the origin.
    pub fn new(image: ImageId, stance: Stance) -> Self {
        let style = Style {
            image,
            stance,
            anchor: None,
            scale: Vec2::ONE,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            visible: true,
            actor: false,
            silhouette: None,
            reveals: true,
            cuttable: true,
            in_fog: InFog::Auto,
            casts_shadow: true,
            sway: 0.0,
            stirs: true,
            material: None,
            params: Vec4::ZERO,
            parts: Vec::new(),
        };
        Self { position: Vec3::ZERO, style: Arc::new(style), style_revision: Revision::fresh() }
    }

    /// A card that stands on its bottom edge: characters, trees, props.
    pub fn upright(image: ImageId) -> Self {
        Self::new(image, Stance::Upright)
    }

    /// A card that sways, and covers actors without a silhouette or a cutaway: grass and bushes.
    pub fn foliage(image: ImageId) -> Self {
        Self::upright(image).sway(1.0).reveals(false).cuttable(false)
    }

    /// A picture that lies flat: rugs, puddles and, when raised, bridges.
    pub fn ground(image: ImageId) -> Self {
        Self::new(image, Stance::Ground)
    }

    /// A box of `size` (x, y and height, in world units) whose position is the middle of its footprint.
    pub fn block(image: ImageId, size: Vec3) -> Self {
        Self::new(image, Stance::Block { footprint: size.truncate(), height: size.z })
    }

    /// A picture above everyone: roofs and canopies.
    pub fn overhead(image: ImageId) -> Self {
        Self::new(image, Stance::Overhead)
    }

    /// Changes when anything but its position may have.
    #[inline]
    pub fn style_revision(&self) -> Revision {
        self.style_revision
    }

    /// Sets the position on the ground.
    #[must_use]
    pub fn at(mut self, x: f32, y: f32) -> Self {
        self.position = vec3(x, y, self.position.z);
        self
    }

    /// Sets the height above the ground. On screen that moves it up by as much.
    #[must_use]
    pub fn raised(mut self, z: f32) -> Self {
        self.position.z = z;
        self
    }

    /// Sets [`Style::anchor`].
    #[must_use]
    pub fn anchor(self, x: f32, y: f32) -> Self {
        self.with(|style| style.anchor = Some(vec2(x, y)))
    }

    /// Sets [`Style::scale`], the same on both axes.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        self.with(|style| style.scale = Vec2::splat(scale))
    }

    /// Sets [`Style::rotation`].
    #[must_use]
    pub fn rotation(self, radians: f32) -> Self {
        self.with(|style| style.rotation = radians)
    }

    /// Sets [`Style::flip_x`] and [`Style::flip_y`].
    #[must_use]
    pub fn flip(self, x: bool, y: bool) -> Self {
        self.with(|style| (style.flip_x, style.flip_y) = (x, y))
    }

    /// Sets [`Style::tint`].
    #[must_use]
    pub fn tint(self, tint: Color) -> Self {
        self.with(|style| style.tint = tint)
    }

    /// Makes it an actor with no silhouette.
    #[must_use]
    pub fn actor(self) -> Self {
        self.with(|style| style.actor = true)
    }

    /// Makes it an actor that shows through scenery.
    #[must_use]
    pub fn silhouette(self, silhouette: impl Into<Silhouette>) -> Self {
        self.with(|style| style.silhouette = Some(silhouette.into()))
    }

    /// Sets [`Style::reveals`].
    #[must_use]
    pub fn reveals(self, reveals: bool) -> Self {
        self.with(|style| style.reveals = reveals)
    }

    /// Sets [`Style::cuttable`].
    #[must_use]
    pub fn cuttable(self, cuttable: bool) -> Self {
        self.with(|style| style.cuttable = cuttable)
    }

    /// Sets [`Style::sway`].
    #[must_use]
    pub fn sway(self, sway: f32) -> Self {
        self.with(|style| style.sway = sway)
    }

    /// Sets [`Style::in_fog`].
    #[must_use]
    pub fn in_fog(self, in_fog: InFog) -> Self {
        self.with(|style| style.in_fog = in_fog)
    }

    /// Sets [`Style::material`].
    #[must_use]
    pub fn material(self, material: MaterialId) -> Self {
        self.with(|style| style.material = Some(material))
    }

    /// Sets [`Style::params`].
    #[must_use]
    pub fn params(self, params: impl Into<Vec4>) -> Self {
        self.with(|style| style.params = params.into())
    }

    /// Adds one of [`Style::parts`].
    #[must_use]
    pub fn part(self, part: Part) -> Self {
        self.with(|style| style.parts.push(part))
    }

    fn with(mut self, change: impl FnOnce(&mut Style)) -> Self {
        change(&mut self);
        self
    }
}

impl Deref for Sprite {
    type Target = Style;

    #[inline]
    fn deref(&self) -> &Style {
        &self.style
    }
}

impl DerefMut for Sprite {
    #[inline]
    fn deref_mut(&mut self) -> &mut Style {
        self.style_revision = Revision::fresh();
        Arc::make_mut(&mut self.style)
    }
}
