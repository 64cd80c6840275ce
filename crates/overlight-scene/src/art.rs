//! Works out where the texels of a sprite lie in the picture, and how near each is.

use glam::{Affine2, Mat2, Vec2, vec2};

use crate::{Clip, ClipId, Color, ImageId, Projection, Scene, Stance, Style, WaterId};

/// What a piece of art shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    /// One image.
    Image(ImageId),
    /// A clip that runs on the scene's clock. Its frames are stretched to the size of the first.
    Clip(ClipId),
}

impl From<ImageId> for Look {
    fn from(image: ImageId) -> Self {
        Self::Image(image)
    }
}

impl From<ClipId> for Look {
    fn from(clip: ClipId) -> Self {
        Self::Clip(clip)
    }
}

/// The line along which art rises from the ground: a V in picture space, relative to the art's ground point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// Its nearest point.
    pub apex: Vec2,
    /// How far it recedes for each unit to the left of the apex, and to the right.
    pub slopes: Vec2,
    /// How far behind the line it counts as standing when order is decided. A card has one depth, so an actor who
    /// leans on a slanted wall would otherwise cut into it.
    pub inset: f32,
}

impl Face {
    /// The near edges of a footprint centred on the ground point.
    pub fn of_footprint(footprint: Vec2, projection: Projection) -> Self {
        const LARGEST_INSET: f32 = 16.0;
        let ground = projection.picture_from_ground();
        let sides = [ground.x_axis * footprint.x.abs(), ground.y_axis * footprint.y.abs()];
        let towards_viewer = sides.map(|side| if side.y < 0.0 { -side } else { side });
        let apex = (towards_viewer[0] + towards_viewer[1]) / 2.0;
        let slope = |leftwards: bool| {
            let edges = [ground.x_axis, ground.y_axis].into_iter().filter(|edge| edge.x != 0.0);
            edges
                .filter(|edge| (edge.x * edge.y > 0.0) == leftwards)
                .map(|edge| (edge.y / edge.x).abs())
                .reduce(f32::min)
        };
        let (left, right) = (slope(true), slope(false));
        // With one side edge-on, the other runs straight through the apex.
        let slopes =
            vec2(left.or(right.map(|slope| -slope)).unwrap_or(0.0), right.or(left.map(|slope| -slope)).unwrap_or(0.0));
        let inset =
            if slopes == Vec2::ZERO { 0.0 } else { towards_viewer[0].y.min(towards_viewer[1].y).min(LARGEST_INSET) };
        Self { apex, slopes, inset }
    }

    /// Whether it runs straight across the picture.
    pub fn is_level(&self) -> bool {
        self.slopes == Vec2::ZERO
    }
}

/// The shape that art has for the purpose of order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Lies flat at its height.
    Flat,
    /// Rises from a face up to a flat top. Texels below the face lie flat.
    Standing {
        /// Where it rises.
        face: Face,
        /// How far, in world units. It may be infinite.
        height: f32,
    },
    /// Lies above all else.
    Overhead,
}

impl Form {
    /// A card on its ground point.
    pub const CARD: Self =
        Self::Standing { face: Face { apex: Vec2::ZERO, slopes: Vec2::ZERO, inset: 0.0 }, height: f32::INFINITY };

    /// The form of a stance.
    pub fn of(stance: Stance, projection: Projection) -> Self {
        match stance {
            Stance::Ground => Self::Flat,
            Stance::Upright => Self::CARD,
            Stance::Block { footprint, height } => {
                Self::Standing { face: Face::of_footprint(footprint, projection), height: height.max(0.0) }
            }
            Stance::Overhead => Self::Overhead,
        }
    }
}

/// One image, ready to be put somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Art {
    /// What it shows.
    pub look: Look,
    /// From the image's texels to picture space, relative to where the art's position shows.
    pub picture_from_texel: Affine2,
    /// Multiplies the image.
    pub tint: Color,
    /// Its shape.
    pub form: Form,
    /// It shows the silhouettes of the actors that it covers if they are at most this tall, in world units.
    pub reveals_up_to: f32,
    /// What it is taken for where light falls on it, if it stands.
    pub body: Body,
    /// Whether it casts a shadow in the sun.
    pub casts_shadow: bool,
    /// Whether a cutaway opens it.
    pub is_cuttable: bool,
    /// Whether the fog of war leaves its colours alone.
    pub is_never_dimmed: bool,
    /// What the ground does to it.
    pub role: Role,
}

/// What a piece of art is to the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It takes decals, and if it stands it sways by this much, from 0 to 1.
    Scenery(f32),
    /// It sinks into water by at most this many world units.
    Actor(f32),
    /// It is the bed of some water.
    Bed(WaterId),
}

/// What standing art is taken for where light falls on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// A figure or a tree: light wraps round it, and it shows the sun its picture from any side.
    Round,
    /// A fence, or a part of a mosaic: light wraps round it, but its shadow is that of a flat card.
    Card,
    /// A wall or a house: only the faces that look at a light get it.
    Block,
}

impl Style {
    /// The sprite's visible images, from the back to the front.
    #[inline]
    pub fn art<'a>(&'a self, scene: &'a Scene, projection: Projection) -> impl Iterator<Item = Art> + 'a {
        let form = Form::of(self.stance, projection);
        let size_of = |image| scene.image_or_checkerboard(image).size().as_vec2();
        let pivot_of = move |image| Some(scene.image(image)?.pivot()? / size_of(image));
        let (anchor, rest) = match (self.anchor.or_else(|| pivot_of(self.image)), form) {
            (Some(anchor), _) => (anchor, 0.0),
            (None, Form::Standing { face, .. }) => (vec2(0.5, 1.0), face.apex.y),
            (None, _) => (Vec2::splat(0.5), 0.0),
        };
        let turn = |radians: f32| if radians == 0.0 { Mat2::IDENTITY } else { Mat2::from_angle(radians) };
        let scale = self.scale * vec2(if self.flip_x { -1.0 } else { 1.0 }, 1.0);
        let mut picture_from_body =
            Affine2::from_mat2_translation(turn(self.rotation) * Mat2::from_diagonal(scale), vec2(0.0, rest));
        if self.flip_y {
            let twice_middle = (1.0 - 2.0 * anchor.y) * size_of(self.image).y;
            picture_from_body *= Affine2::from_cols(Vec2::X, Vec2::NEG_Y, vec2(0.0, twice_middle));
        }
        let reveals = self.reveals && (!self.is_actor() || scene.actors_cover_actors);
        let size = (size_of(self.image) * self.scale).abs();
        let body = match self.stance {
            Stance::Block { .. } => Body::Block,
            _ if size.x > 1.5 * size.y => Body::Card,
            _ => Body::Round,
        };
        let role =
            if self.is_actor() { Role::Actor(0.3 * size.y) } else { Role::Scenery(scene.ground.foliage.of(self.sway)) };
        let art = move |image, picture_from_anchor: Affine2, anchor: Vec2, tint| Art {
            look: Look::Image(image),
            picture_from_texel: picture_from_anchor * Affine2::from_translation(-anchor * size_of(image)),
            tint,
            form,
            body,
            role,
            casts_shadow: self.casts_shadow,
            is_never_dimmed: self.in_fog.settled(self.is_actor()).is_never_dimmed(),
            is_cuttable: self.cuttable && !self.is_actor(),
            reveals_up_to: if reveals { f32::INFINITY } else { 0.0 },
        };
        let parts =
            |behind: bool| self.parts.iter().filter(move |part| part.visible && part.behind == behind).map(Some);
        parts(true).chain([None]).chain(parts(false)).map(move |part| match part {
            None => art(self.image, picture_from_body, anchor, self.tint),
            Some(part) => art(
                part.image,
                picture_from_body * Affine2::from_mat2_translation(turn(part.rotation), part.offset),
                part.anchor.or_else(|| pivot_of(part.image)).unwrap_or(anchor),
                part.tint.tinted(self.tint),
            ),
        })
    }
}

impl Scene {
    /// The area that art takes with its clear texels, from where its anchor shows.
    pub(crate) fn whole_bounds_of(&self, art: &Art) -> crate::Rect {
        crate::Rect::at(Vec2::ZERO, self.size_of(art.look)).transformed(art.picture_from_texel)
    }

    /// The image that a look shows `seconds` into the scene's time.
    pub fn image_of(&self, look: Look, seconds: f64) -> ImageId {
        match look {
            Look::Image(image) => image,
            Look::Clip(clip) => {
                self.clip(clip).and_then(|clip| clip.image_at(seconds, Default::default())).unwrap_or_default().0
            }
        }
    }

    /// Every image that a look may show.
    pub fn images_of(&self, look: Look) -> impl Iterator<Item = ImageId> {
        let (image, clip) = match look {
            Look::Image(image) => (Some(image), None),
            Look::Clip(clip) => (None, self.clip(clip)),
        };
        image.into_iter().chain(clip.into_iter().flat_map(Clip::images))
    }

    /// The size of a look's first image, in texels.
    pub fn size_of(&self, look: Look) -> Vec2 {
        self.image_or_checkerboard(self.image_of(look, 0.0)).size().as_vec2()
    }
}
