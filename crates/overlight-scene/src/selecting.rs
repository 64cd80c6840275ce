//! What a pixel shows, who is in a rectangle, and the marks of those who are selected.

use glam::{IVec2, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::{
    Carrier, Color, Framing, InFog, MirrorId, ModelId, Rect, Scene, Side, SpriteId, Stance,
    canvas::{Outlining, Paint},
};

/// Something that a pixel can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    /// A sprite, or one of its parts, or a model that rides on it if it is an actor.
    Sprite(SpriteId),
    /// A mesh, or an actor of voxels, or a model that rides on either if it is an actor.
    Model(ModelId),
    /// One voxel of scenery.
    Voxel {
        /// The model that shows the voxels.
        model: ModelId,
        /// The voxel.
        cell: IVec3,
        /// Its face.
        side: Side,
    },
    /// A mirror image.
    Mirror(MirrorId),
    /// A tile of the level.
    Tile {
        /// The index of its layer.
        layer: usize,
        /// Its cell, which for a tall tile is not the one under the pixel.
        cell: IVec2,
    },
    /// A tile object of the level.
    Object {
        /// The index of its layer.
        layer: usize,
        /// Its index in [`Layer::objects`](crate::level::Layer::objects).
        index: usize,
    },
    /// The picture of an image layer.
    Backdrop {
        /// The index of its layer.
        layer: usize,
    },
}

impl Thing {
    /// The sprite or the model that it is, or is a voxel of.
    pub fn carrier(self) -> Option<Carrier> {
        match self {
            Self::Sprite(sprite) => Some(sprite.into()),
            Self::Model(model) | Self::Voxel { model, .. } => Some(model.into()),
            _ => None,
        }
    }
}

impl From<Carrier> for Thing {
    fn from(carrier: Carrier) -> Self {
        match carrier {
            Carrier::Sprite(sprite) => Self::Sprite(sprite),
            Carrier::Model(model) | Carrier::Bone(model, _) => Self::Model(model),
        }
    }
}

/// What the picture shows at a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// What it is.
    pub thing: Thing,
    /// The point of it, in the world.
    pub point: Vec3,
    /// Whether it shows as a silhouette.
    pub is_silhouette: bool,
    /// What covers it then, and the point of that, unless the fog hides it.
    pub through: Option<(Thing, Vec3)>,
}

impl Scene {
    /// The actors whose bounds reach into a rectangle of pixels, covered or not, but for those that the fog hides.
    pub fn actors_in(&self, framing: &Framing, pixels: Rect) -> Vec<Carrier> {
        let sight = framing.team.filter(|_| self.fog.enabled).map(|team| self.sight(team));
        let shows = |actor: Carrier| match &sight {
            _ if matches!(self.in_fog_of(actor), InFog::Memory(_)) => false,
            Some(sight) => sight.shows(self, actor),
            None => true,
        };
        let sprites = self.sprites.iter().filter(|(_, sprite)| sprite.visible && sprite.is_actor());
        let sprites = sprites.map(|(id, _)| (id.into(), self.pixels_of_sprite(framing, id)));
        let models = self.models.iter().filter_map(|(id, _)| self.placing_of(id).filter(|placing| placing.is_actor));
        let models = models.map(|placing| (placing.root, framing.pixels_around(placing.bounds)));
        let inside = sprites.chain(models).filter(|(_, bounds)| bounds.overlaps(pixels));
        let mut actors: Vec<_> = inside.map(|(actor, _)| actor).filter(|&actor| shows(actor)).collect();
        actors.sort();
        actors.dedup();
        actors
    }

    /// The pixels around some sprites or models, with all that rides on them.
    pub fn pixels_of(&self, framing: &Framing, things: impl IntoIterator<Item = Carrier>) -> Rect {
        let roots: rustc_hash::FxHashSet<_> = things.into_iter().filter_map(|thing| self.root_of(thing)).collect();
        let sprites = roots.iter().filter_map(|root| match root {
            Carrier::Sprite(id) => Some(self.pixels_of_sprite(framing, *id)),
            _ => None,
        });
        let riders = self.riders().into_iter().filter_map(|index| self.models.id_at(index));
        let models = roots.iter().filter_map(|root| root.model()).chain(riders);
        let models = models.filter_map(|id| self.placing_of(id)).filter(|placing| roots.contains(&placing.root));
        sprites.chain(models.map(|placing| framing.pixels_around(placing.bounds))).fold(Rect::NOTHING, Rect::union)
    }

    fn pixels_of_sprite(&self, framing: &Framing, id: SpriteId) -> Rect {
        let position = self[id].position;
        let (area, scale) = (self.area_of_sprite(id), framing.zoom * framing.viewpoint.magnification(position));
        Rect { min: area.min * scale, max: area.max * scale }.moved(framing.to_screen(position))
    }

    /// The area of picture space that a sprite covers, from where its position shows.
    pub fn area_of_sprite(&self, id: SpriteId) -> Rect {
        let sprite = &self[id];
        let areas = sprite.art(self, self.camera.projection).map(|art| {
            let texels = match (art.look, sprite.material) {
                (crate::Look::Image(image), None) => self.image_or_checkerboard(image).outline().bounds(),
                (look, material) => {
                    Rect::at(Vec2::ZERO, self.size_of(look)).grown(material.map_or(0.0, |id| self[id].margin))
                }
            };
            if texels.is_empty() { Rect::NOTHING } else { texels.transformed(art.picture_from_texel) }
        });
        areas.fold(Rect::NOTHING, Rect::union)
    }

    /// Draws a line around a sprite or a model, with all that rides on it, until the next [`Self::advance`]. It shows
    /// through walls, but not through the fog.
    pub fn outline(&mut self, thing: impl Into<Carrier>, color: Color) {
        self.canvas.outlines.push(Outlining { thing: thing.into(), color, drawing: self.keeping });
    }

    /// For each colour of [`Self::outline`], those that have it. Whoever was given several has the last.
    pub fn outlines(&self) -> Vec<(Color, Vec<Carrier>)> {
        let shown = self.canvas.outlines.iter().filter(|it| self.is_shown(it.drawing));
        let rooted = shown.filter_map(|it| Some((self.root_of(it.thing)?, it.color)));
        let mut last: Vec<_> = rooted.collect::<FxHashMap<_, _>>().into_iter().collect();
        last.sort_by_key(|&(root, color)| (color.to_array(), root));
        last.chunk_by(|a, b| a.1 == b.1).map(|alike| (alike[0].1, alike.iter().map(|it| it.0).collect())).collect()
    }

    /// Draws a ring on the ground around the feet of a sprite or a model, until the next [`Self::advance`]. The fog
    /// hides it with them.
    pub fn ring(&mut self, thing: impl Into<Carrier>, color: Color) {
        let Some(root) = self.root_of(thing) else { return };
        let half_width = match root {
            Carrier::Sprite(id) => match self[id].stance {
                Stance::Block { footprint, .. } => footprint.length() / 2.0,
                _ => {
                    self.area_of_sprite(id).size().x
                        / 2.0
                        / self.camera.projection.picture_from_ground().row(0).length()
                }
            },
            Carrier::Model(id) | Carrier::Bone(id, _) => {
                (self.bounds_of(self[id].solid).size() * self[id].scale).truncate().abs().max_element() / 2.0
            }
        };
        let (radius, paint) = (1.3 * half_width, Paint::new(color.faded(0.15)).border(0.16 * half_width, color));
        self.on_ground().on(root).circle(Vec2::ZERO, radius, paint);
    }
}
