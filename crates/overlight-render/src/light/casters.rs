//! Turns the blockers near a light into the edges that `shadow.wgsl` adds up.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use overlight_scene::{
    Carrier, Rect,
    blocker::{Index, Placement},
};

const ANY_HEIGHT: [f32; 2] = [-1e9, 1e9];
/// A light this near to an edge's line is on it, and the edge casts nothing.
const ON_EDGE: f32 = 0.02;

/// `Caster` in `shadow.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CasterRecord {
    pub ends: [Vec2; 2],
    pub heights: [[f32; 2]; 2],
}

/// What a caster adds to the shadow, as the top bits of its entries in the lists.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Weight {
    /// All of it, at every height.
    Opaque = 0,
    Adds = 0x8000_0000,
    Subtracts = 0xc000_0000,
}

/// An edge relative to its light. It runs the way that angles grow.
#[derive(Clone, Copy, PartialEq)]
pub struct Caster {
    pub ends: [Vec2; 2],
    pub distances: [f32; 2],
    pub softness: f32,
    pub weight: Weight,
    /// It counts where the ray crosses it between the first two heights, for receivers between the last two.
    pub heights: [[f32; 2]; 2],
}

impl Caster {
    pub fn record(&self) -> CasterRecord {
        CasterRecord { ends: self.ends, heights: self.heights }
    }

    /// How fast the penumbra at one end widens.
    pub fn spread(&self, end: usize) -> f32 {
        (self.softness / self.distances[end]).min(0.5)
    }
}

/// What of a light decides its shadows.
#[derive(Clone, Copy, PartialEq)]
pub struct Lamp {
    pub position: Vec3,
    pub radius: f32,
    /// `None` if nothing stops it.
    pub softness: Option<f32>,
    pub rides: Option<Carrier>,
}

/// The weight of an edge of a blocker, and the heights at which it counts.
type Rule = (Weight, [[f32; 2]; 2]);

/// A solid on the ground casts from the edges where light leaves it, so its inside is lit and it cannot shade its own
/// faces. A ray can pass through a raised solid without crossing any edge, so there the shadow is the count of ways in,
/// before the ray is past the solid's heights, less the ways out before it reaches them.
fn rule(blocker: &Placement, lamp: &Lamp, is_exit: bool) -> Option<Rule> {
    let ([low, high], light_z) = (ANY_HEIGHT, lamp.position.z);
    let (base, top) = (if blocker.base <= 0.0 { low } else { blocker.base }, blocker.top.min(high));
    let receivers = if light_z - lamp.softness.unwrap_or(0.0) > top { [low, top] } else { ANY_HEIGHT };
    let wall = (if [base, top] == ANY_HEIGHT { Weight::Opaque } else { Weight::Adds }, [[base, top], receivers]);
    match (blocker.closed, base == low, is_exit) {
        (false, ..) | (true, true, true) => Some(wall),
        // A rising ray can go in by a side and out by the top.
        (true, true, false) => (light_z < top && top < high).then_some((Weight::Adds, [[base, top], [top, high]])),
        (.., false) if light_z > top => Some((Weight::Adds, [[base, high], [low, top]])),
        (.., true) if light_z > top => Some((Weight::Subtracts, [[top, high], [low, top]])),
        (.., false) if light_z < base => Some((Weight::Adds, [[low, top], [base, high]])),
        (.., true) if light_z < base => Some((Weight::Subtracts, [[low, base], [base, high]])),
        _ => (!is_exit).then_some(wall),
    }
}

impl Lamp {
    pub fn bounds(&self) -> Rect {
        Rect::at(self.position.truncate(), Vec2::ZERO).grown(self.radius)
    }

    /// Says whether any light gets out, which it does not from inside a solid.
    pub fn find_casters(&self, blockers: [&Index; 2], casters: &mut Vec<Caster>) -> bool {
        casters.clear();
        let (Some(softness), center, z) = (self.softness, self.position.truncate(), self.position.z) else {
            return true;
        };
        let stops = |blocker: &Placement| blocker.light && (blocker.rides.is_none() || blocker.rides != self.rides);
        let mut add = |ends: [Vec2; 2], (weight, heights)| {
            split(Caster { ends, distances: [0.0; 2], softness, weight, heights }, casters)
        };

        let stepped_off = stepped_off(blockers, center);
        let center_for =
            |blocker: &Placement| stepped_off.iter().find(|it| std::ptr::eq(it.0, blocker)).map_or(center, |it| it.1);
        let enclosing = blockers.into_iter().flat_map(|index| index.enclosing(center));
        for around in enclosing.filter(|&blocker| stops(blocker) && center_for(blocker) == center) {
            if z <= around.top && (z >= around.base || around.base <= 0.0) {
                return false;
            }
            // Straight over or under a raised solid, every ray starts inside its outline.
            if let Some(way_in) = rule(around, self, false).filter(|_| around.base > 0.0) {
                [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                    .into_iter()
                    .for_each(|corner| add([corner, corner.perp()].map(|end| end * 0.005), way_in));
            }
        }
        let edges = blockers.into_iter().flat_map(|index| index.edges_in(self.bounds()));
        edges.filter(|(blocker, edge)| edge.distance(center) < self.radius && stops(blocker)).for_each(
            |(blocker, edge)| {
                self.cast_edge(blocker, [edge.from, edge.to].map(|end| end - center_for(blocker)), &mut add)
            },
        );
        true
    }

    /// The edge's ends count from the light.
    fn cast_edge(&self, blocker: &Placement, [from, to]: [Vec2; 2], mut add: impl FnMut([Vec2; 2], Rule)) {
        // How far the light is from the edge's line, on the side from which light leaves by it.
        let inset = from.perp_dot(to) / from.distance(to);
        if let Some(rule) = rule(blocker, self, inset > 0.0).filter(|_| inset.abs() > ON_EDGE) {
            add(if inset > 0.0 { [from, to] } else { [to, from] }, rule);
        }
        // Part of a wide light is behind an edge that points at it. Without that shadow, corners would leak.
        if Some(inset.abs()) < self.softness && from.dot(to - from) * to.dot(to - from) > 0.0 {
            let faces = [([from, to], inset), ([to, from], -inset)];
            let count = if blocker.closed { usize::from(blocker.base <= 0.0) } else { 2 };
            for &(ends, _) in faces[..count].iter().filter(|(_, inset)| *inset <= ON_EDGE) {
                rule(blocker, self, true).into_iter().for_each(|rule| add(ends, rule));
            }
        }
    }
}

/// The raised solids on whose outlines a light lies, each with a point just outside it to stand in for the light. An
/// edge that cast nothing would leave their ways out with no ways in to match.
fn stepped_off(blockers: [&Index; 2], center: Vec2) -> Vec<(&Placement, Vec2)> {
    let near = blockers.into_iter().flat_map(|index| index.edges_in(Rect::at(center, Vec2::ZERO).grown(2.0 * ON_EDGE)));
    let touched = near.filter(|(it, edge)| it.closed && it.base > 0.0 && edge.distance(center) <= 2.0 * ON_EDGE);
    let step_off = |solid: &Placement| {
        let mut around = (0..8_u8).map(|turn| center + Vec2::from_angle(0.4 + 0.785 * f32::from(turn)) * 6.0 * ON_EDGE);
        around.find(|&point| {
            !solid.encloses(point) && solid.edges.iter().all(|edge| edge.distance(point) > 2.0 * ON_EDGE)
        })
    };
    touched.filter_map(|(solid, _)| Some((solid, step_off(solid)?))).collect()
}

/// Into pieces of at most a right angle, for which the two sides of a wedge are two half planes.
fn split(mut caster: Caster, casters: &mut Vec<Caster>) {
    let [from, to] = caster.ends;
    caster.distances = caster.ends.map(Vec2::length);
    if from.dot(to) >= 0.0 {
        return casters.push(caster);
    }
    let bisector = from.lerp(to, caster.distances[0] / (caster.distances[0] + caster.distances[1]));
    casters.extend([[from, bisector], [bisector, to]].map(|ends| Caster {
        ends,
        distances: ends.map(Vec2::length),
        ..caster
    }));
}
