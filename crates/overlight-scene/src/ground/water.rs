//! Bodies of water.

use std::{ops::Deref, sync::Arc};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::{Blocker, Color, Mesh, Rect, Scene, canvas::Path};

slotmap::new_key_type! {
    /// A body of water in a scene.
    pub struct WaterId;
}

/// The shape of a [`Water`]. Make it from a `Vec`.
#[derive(Clone, Debug, PartialEq)]
pub struct Triangles {
    all: Arc<[[Vec2; 3]]>,
    bounds: Rect,
}

impl From<Vec<[Vec2; 3]>> for Triangles {
    fn from(all: Vec<[Vec2; 3]>) -> Self {
        Self { bounds: Rect::around(all.iter().flatten().copied()), all: all.into() }
    }
}

impl Deref for Triangles {
    type Target = [[Vec2; 3]];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

/// A level sheet of water. It covers its triangles, and the flat tiles whose [`Posture`](crate::level::Posture) names
/// it. What lies lower than it, or flat at its height, is its bed. Its lengths are in [metres](Scene::metre).
#[derive(Clone, Debug, PartialEq)]
pub struct Water {
    /// On the ground, in world units from its position.
    pub triangles: Triangles,
    /// In world units. Its z is the height of the surface.
    pub position: Vec3,
    /// The colour of its depths.
    pub color: Color,
    /// The depth at which it is half that colour. Default 0.35.
    pub clarity: f32,
    /// How deep it is away from the shore, where its bed is flat art. Actors sink in that far, but by no more than
    /// 0.3 of their height. Default 0.6.
    pub depth: f32,
    /// How fast its ripples and its dyes drift along the world's x and y, each second. Default 0.
    pub flow: Vec2,
    /// How strong its ripples are: 0 is a mirror. Default 1.
    pub waves: f32,
    /// How much it mirrors, from 0 to 1. Default 0.45.
    pub reflection: f32,
    /// How wide the foam along its shore is. Default 0.14.
    pub foam: f32,
}

impl Default for Water {
    /// Water with no triangles, for tiles to name.
    fn default() -> Self {
        Self {
            triangles: Vec::new().into(),
            position: Vec3::ZERO,
            color: Color::hex(0x235a8c),
            clarity: 0.35,
            depth: 0.6,
            flow: Vec2::ZERO,
            waves: 1.0,
            reflection: 0.45,
            foam: 0.14,
        }
    }
}

impl Water {
    /// Inside these corners.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self { triangles: Path::through(points).close().triangles().into(), ..Self::default() }
    }

    /// A rectangle. Among models it can be as large as the level, since their land rises through it.
    pub fn rect(rect: Rect) -> Self {
        Self::polygon(rect.corners())
    }

    /// A round pond about its position.
    pub fn circle(radius: f32) -> Self {
        Self::polygon(Blocker::circle(256.0).outlines.concat().into_iter().map(|point| point * (radius / 256.0)))
    }

    /// What a mesh covers when seen from above, at the height of its top.
    pub fn of_mesh(mesh: &Mesh) -> Self {
        let triangles = mesh.parts().iter().flat_map(|part| {
            part.indices
                .as_chunks()
                .0
                .iter()
                .map(|corners: &[u32; 3]| corners.map(|index| part.vertices[index as usize].position.truncate()))
        });
        let triangles: Vec<_> = triangles.filter(|[a, b, c]| (b - a).perp_dot(c - a) != 0.0).collect();
        Self {
            position: Vec3::Z * if triangles.is_empty() { 0.0 } else { mesh.bounds().max.z },
            triangles: triangles.into(),
            ..Self::default()
        }
    }

    /// Sets the position on the ground.
    #[must_use]
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec3(x, y, self.position.z), ..self }
    }

    /// Sets the height of the surface.
    #[must_use]
    pub fn raised(self, z: f32) -> Self {
        Self { position: self.position.with_z(z), ..self }
    }

    /// Sets [`Self::color`].
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`Self::flow`].
    #[must_use]
    pub fn flow(self, x: f32, y: f32) -> Self {
        Self { flow: vec2(x, y), ..self }
    }

    /// The ground around its triangles.
    pub fn bounds(&self) -> Rect {
        self.triangles.bounds.moved(self.position.truncate())
    }

    fn holds(&self, point: Vec2) -> bool {
        let (point, Rect { min, max }) = (point - self.position.truncate(), self.triangles.bounds);
        (point.cmpge(min) & point.cmple(max)).all()
            && self.triangles.iter().any(|&[a, b, c]| {
                let sides = Vec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from)));
                sides.cmpge(Vec3::ZERO).all() || sides.cmple(Vec3::ZERO).all()
            })
    }
}

impl Scene {
    /// All water.
    pub fn waters(&self) -> impl ExactSizeIterator<Item = (WaterId, &Water)> {
        self.ground.waters.iter()
    }

    /// Whether a handle still stands for water.
    pub fn has_water(&self, id: WaterId) -> bool {
        self.ground.waters.contains_key(id)
    }

    /// The water that a point is in or on. Tiles count by their whole cells.
    pub fn water_at(&self, point: Vec3) -> Option<WaterId> {
        let (level, is_under) = (self.level(), |water: &Water| point.z <= water.position.z);
        let of_tile = level.layers.iter().rev().filter(|layer| layer.visible).find_map(|layer| {
            let cell = level.grid.cell_under(level.grid.projection().project(point.with_z(0.0)) - layer.offset);
            level.kind(layer.tiles()?.get(cell))?.posture.or(layer.posture).water
        });
        let of_shape = self.waters().find(|(_, water)| is_under(water) && water.holds(point.truncate()));
        of_shape.map(|(id, _)| id).or(of_tile.filter(|&id| self.ground.waters.get(id).is_some_and(is_under)))
    }
}
