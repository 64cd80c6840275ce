//! Where a level stops walkers.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};
use rustc_hash::FxHashMap;

use super::{Layer, Level, Object, Tile};
use crate::{
    Projection, Rect, Scene,
    blocker::{self, Edge},
    rounding,
};

/// An open line stops points this near to it, in world units.
const LINE_REACH: f32 = 1.5;
const BUCKET: f32 = 64.0;
/// A shape that spans more buckets than this along a side is tested for every point.
const WIDEST_IN_BUCKETS: f32 = 32.0;

#[derive(Clone, Debug, PartialEq)]
struct Barrier {
    points: Vec<Vec2>,
    closed: bool,
}

impl Barrier {
    fn of(object: &Object, projection: Projection) -> Self {
        Self { points: object.edge(projection), closed: object.is_closed() }
    }

    fn stops(&self, point: Vec2) -> bool {
        match self.closed {
            true => blocker::encloses(&self.points, point),
            false => {
                self.points.windows(2).any(|ends| Edge { from: ends[0], to: ends[1] }.distance(point) <= LINE_REACH)
            }
        }
    }
}

/// The collision shapes of a level's object layers, sorted by place.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Barriers {
    all: Vec<Barrier>,
    buckets: FxHashMap<IVec2, Vec<usize>>,
    wide: Vec<usize>,
}

fn bucket_of(point: Vec2) -> IVec2 {
    rounding::square_at(point / BUCKET)
}

impl Barriers {
    pub fn of(level: &Level) -> Self {
        let (mut barriers, projection) = (Self::default(), level.grid.projection());
        for layer in &level.layers {
            let shift = projection.unproject(layer.offset).truncate();
            for object in layer.objects().iter().filter(|object| layer.collision || object.is("collision")) {
                let mut barrier = Barrier::of(object, projection);
                barrier.points.iter_mut().for_each(|point| *point += shift);
                barriers.insert(barrier);
            }
        }
        barriers
    }

    fn insert(&mut self, barrier: Barrier) {
        let (bounds, index) = (Rect::around(barrier.points.iter().copied()).grown(LINE_REACH), self.all.len());
        if bounds.is_empty() {
            return;
        }
        self.all.push(barrier);
        if bounds.size().max_element() > BUCKET * WIDEST_IN_BUCKETS {
            return self.wide.push(index);
        }
        let (min, max) = (bucket_of(bounds.min), bucket_of(bounds.max));
        for y in min.y..=max.y {
            (min.x..=max.x).for_each(|x| self.buckets.entry(ivec2(x, y)).or_default().push(index));
        }
    }

    /// Whether a shape or a tile of a collision layer lies at a point of the ground.
    pub fn stop(&self, level: &Level, point: Vec2) -> bool {
        let nearby = self.buckets.get(&bucket_of(point)).into_iter().flatten().chain(&self.wide);
        let picture = level.grid.projection().project(point.extend(0.0));
        nearby.into_iter().any(|&index| self.all[index].stops(point))
            || level.layers.iter().any(|layer| layer.collision && !tile_under(level, layer, picture).1.is_empty())
    }
}

fn tile_under(level: &Level, layer: &Layer, picture: Vec2) -> (IVec2, Tile) {
    let cell = level.grid.cell_under(picture - layer.offset);
    (cell, layer.tiles().map_or(Tile::EMPTY, |tiles| tiles.get(cell)))
}

impl Scene {
    /// Whether the level stops a walker at a point: a tile or shape of a collision layer, an object of the class
    /// `collision`, or a collision shape of the tile in that cell.
    pub fn is_blocked(&self, point: Vec3) -> bool {
        let (level, picture) = (&self.level, self.level.grid.projection().project(point.with_z(0.0)));
        let tile_stops = |layer: &Layer| {
            let (cell, tile) = tile_under(level, layer, picture);
            level.kind(tile).filter(|kind| !kind.collision.is_empty()).is_some_and(|kind| {
                let in_box = picture - layer.offset - level.grid.art_corner(cell);
                let texel = self.corner_from_texel(tile, kind).inverse().transform_point2(in_box);
                kind.collision.iter().any(|shape| Barrier::of(shape, Projection::TopDown).stops(texel))
            })
        };
        let survey = self.survey();
        survey.barriers.stop(level, point.truncate()) || survey.has_tile_shapes && level.layers.iter().any(tile_stops)
    }

    /// Whether the level has a tile under a point. A level with no tiles has ground everywhere.
    pub fn has_ground(&self, point: Vec3) -> bool {
        let (level, picture) = (&self.level, self.level.grid.projection().project(point.with_z(0.0)));
        let mut floors = level.layers.iter().filter(|layer| layer.tiles().is_some() && !layer.collision).peekable();
        floors.peek().is_none() || floors.any(|layer| !tile_under(level, layer, picture).1.is_empty())
    }

    /// Whether a walker fits at a point, its feet being a square that reaches `radius` world units each way.
    pub fn can_stand(&self, point: Vec3, radius: f32) -> bool {
        let steps = (radius / LINE_REACH).ceil().clamp(1.0, 64.0) as u8;
        let rim = (0..steps).flat_map(|step| {
            let along = vec2(2.0 * f32::from(step) / f32::from(steps) - 1.0, 1.0) * radius;
            [along, along.perp(), -along, -along.perp()]
        });
        !rim.chain([Vec2::ZERO]).any(|offset| self.is_blocked(point + offset.extend(0.0)))
    }

    /// Where a walker ends up who tries to move by `step`, sliding along what stops it. One who is stuck walks free.
    pub fn walk(&self, from: Vec3, step: Vec3, radius: f32) -> Vec3 {
        if !self.can_stand(from, radius) {
            return from + step;
        }
        let strides = step.length().ceil().clamp(1.0, 4096.0);
        let stride = step / strides;
        (0..strides as u32).fold(from, |at, _| {
            let tries =
                [stride, stride.with_y(0.0), stride.with_x(0.0)].into_iter().filter(|stride| *stride != Vec3::ZERO);
            tries.map(|stride| at + stride).find(|&to| self.can_stand(to, radius)).unwrap_or(at)
        })
    }
}
