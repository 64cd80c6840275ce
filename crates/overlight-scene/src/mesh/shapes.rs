//! Plain shapes. Each stands on the ground, around the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, MeshVertex};

const ROUND_STEPS: u32 = 24;

/// A grid of `steps` cells. `point` takes u and v from 0 to 1, and u crossed with v must point outwards.
fn sheet(steps: [u32; 2], point: impl Fn(Vec2) -> (Vec3, Vec3)) -> Mesh {
    let [columns, rows] = steps;
    let vertices = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))).map(|(column, row)| {
        let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        let (position, normal) = point(uv);
        MeshVertex { uv, ..MeshVertex::new(position, normal) }
    });
    let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let indices = corners.flat_map(|corner| [0, 1, columns + 1, columns + 1, 1, columns + 2].map(|step| corner + step));
    Mesh::of(vertices.collect(), indices.collect())
}

/// The way out from the vertical axis, for a u that runs to the right as seen from outside.
fn outwards(u: f32) -> Vec2 {
    Vec2::from_angle(-TAU * u.fract())
}

impl Mesh {
    /// A flat rectangle that faces up.
    pub fn plane(size: Vec2) -> Self {
        sheet([1, 1], |uv| (((uv - 0.5) * size.abs()).extend(0.0), Vec3::Z))
    }

    /// A box. Each side shows the whole image.
    pub fn cuboid(size: Vec3) -> Self {
        let side = |normal: Vec3| {
            let down = if normal.z == 0.0 { Vec3::NEG_Z } else { Vec3::Y };
            let right = down.cross(normal);
            sheet([1, 1], |uv| {
                (((normal + Vec3::Z) / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5)) * size.abs(), normal)
            })
        };
        Self::join(Vec3::AXES.into_iter().flat_map(|axis| [side(axis), side(-axis)]))
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        sheet([ROUND_STEPS, ROUND_STEPS / 2], |uv| {
            let normal = (outwards(uv.x) * (PI * uv.y).sin().max(0.0)).extend((PI * uv.y).cos());
            ((normal + Vec3::Z) * radius.abs(), normal)
        })
    }

    /// A closed pillar.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::cone(radius, radius, height)
    }

    /// A closed pillar that narrows, to a point if `top_radius` is 0.
    pub fn cone(radius: f32, top_radius: f32, height: f32) -> Self {
        let (rim, top_rim) = (vec2(radius.abs(), 0.0), vec2(top_radius.abs(), height.abs()));
        let profile = [vec2(0.0, top_rim.y), top_rim, rim, Vec2::ZERO];
        Self::join(profile.array_windows().filter(|[from, to]| from != to).map(|&[from, to]| {
            sheet([ROUND_STEPS, 1], |uv| {
                let turned = |flat: Vec2| vec3(0.0, 0.0, flat.y) + (outwards(uv.x) * flat.x).extend(0.0);
                (turned(from.lerp(to, uv.y)), turned((to - from).perp().normalize()))
            })
        }))
    }
}
