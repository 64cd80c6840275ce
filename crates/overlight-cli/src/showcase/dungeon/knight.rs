//! A knight on the golem's bones, one unit tall.

use std::f32::consts::FRAC_PI_2;

use overlight::{glam::Affine3A, prelude::*};

use crate::showcase::{
    arena::golem,
    art::paint::{CLAY, INK, STONE, STRAW, WATER, WOOD},
};

fn steel() -> Coat {
    Coat { specular: 0.8, ..STONE.shade(4).into() }
}

pub fn mesh() -> overlight::Result<Mesh> {
    let [cloth, leather, gold]: [Coat; 3] = [WATER.shade(2), WOOD.shade(2), STRAW.shade(3)].map(Into::into);
    golem::figure(|limb, at, bare| match limb {
        "head" => vec![
            Mesh::cone(0.125, 0.115, 0.17).moved(0.0, 0.0, 0.7).coat(steel()),
            Mesh::sphere(0.115).moved(0.0, 0.0, 0.755).coat(steel()),
            Mesh::cuboid(vec3(0.16, 0.06, 0.025)).moved(0.0, 0.095, 0.81).coat(INK),
            Mesh::cuboid(vec3(0.035, 0.22, 0.1)).moved(0.0, -0.03, 0.95).coat(CLAY.shade(2)),
        ],
        "chest" => vec![
            bare.coat(cloth),
            Mesh::cylinder(0.135, 0.035).moved(0.0, 0.0, 0.45).coat(gold),
            Mesh::cuboid(vec3(0.3, 0.025, 0.46)).moved(0.0, -0.18, 0.22).coat(CLAY.shade(2)),
        ],
        "arm" => vec![bare.coat(cloth), Mesh::sphere(0.08).moved(at.x, 0.0, at.z - 0.09).coat(steel())],
        "forearm" if at.x > 0.0 => {
            let disc = |radius, depth| Mesh::cylinder(radius, depth).transformed(Affine3A::from_rotation_y(FRAC_PI_2));
            let shield = Mesh::join([
                disc(0.17, 0.02).coat(gold),
                disc(0.145, 0.03).coat(cloth),
                disc(0.04, 0.05).coat(steel()),
            ]);
            vec![bare.coat(steel()), shield.moved(at.x + 0.06, 0.0, at.z - 0.08)]
        }
        "hips" | "thigh" => vec![bare.coat(leather)],
        _ => vec![bare.coat(steel())],
    })
}

/// With its grip at the origin, pointing ahead and up.
pub fn sword() -> Mesh {
    Mesh::join([
        Mesh::cylinder(0.018, 0.12).moved(0.0, 0.0, -0.06).coat(WOOD.shade(1)),
        Mesh::cuboid(vec3(0.03, 0.17, 0.025)).moved(0.0, 0.0, 0.06).coat(STRAW.shade(3)),
        Mesh::cuboid(vec3(0.014, 0.055, 0.5))
            .moved(0.0, 0.0, 0.08)
            .coat(Coat { glow: Color::hex(0x80502c), ..steel() }),
    ])
    .transformed(Affine3A::from_rotation_x(-1.2))
}
