//! The workloads of voxels and meshes.

use overlight::{Perspective, prelude::*};

use super::{Game, movers::Movers, sprites, stage};
use crate::{
    random,
    showcase::arena::{golem, land::Land},
};

/// Land of `side` cells a side, with four golems who walk about in houses.
pub fn voxels(side: u32, cuts: bool) -> overlight::Result<Game> {
    let (mut scene, size) = (stage(), IVec2::splat(side.min(4096) as i32).extend(64));
    let (Land { voxels, mut rooms, .. }, middle) = (Land::build(size)?, size.as_vec3() / 2.0);
    let (land, mesh) = (scene.add(voxels), scene.add(golem::mesh()?));
    scene.add(Model::new(land));
    scene.lighting.sun = Some(Sun::default());
    scene.camera =
        Camera { position: middle, zoom: 5.0, orbit: Some(Orbit::orthographic(-0.6, 0.75)), ..Camera::default() };
    rooms.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    let mut walkers = Vec::new();
    for room in rooms.into_iter().take(4) {
        let walker = scene.add(Model::new(mesh).scale(10.0).silhouette(Color::SKY));
        scene.animate(walker, "walk")?;
        scene.camera.cutaways.extend(cuts.then(|| overlight::Cutaway::on(walker)));
        walkers.push((walker, room));
    }
    let mut craters = 0;
    Ok(Game::new(scene, move |scene| {
        let turn = Vec2::from_angle(scene.time() as f32);
        for &(walker, room) in &walkers {
            scene[walker].position = room + (turn * 3.0).extend(0.0);
            scene[walker].rotation = Quat::from_rotation_z(turn.to_angle());
        }
        craters += 1;
        let above =
            random::point(craters, 0, Rect::at(middle.truncate(), Vec2::ZERO).grown(middle.x.min(140.0))).extend(99.0);
        if let Some(hit) = scene[land].ray_cast(Ray::new(above, Vec3::NEG_Z), 99.0) {
            scene[land].blast(hit.cell.as_vec3(), 8.0);
        }
    }))
}

pub fn skinned(count: u32) -> overlight::Result<Game> {
    let (mut scene, area) = (stage(), Rect::new(-14.0, -10.0, 28.0, 20.0));
    let (mesh, floor) =
        (scene.add(golem::mesh()?), scene.add(Mesh::plane(Vec2::splat(64.0)).coat(Color::hex(0x788868))));
    scene.add(Model::new(floor));
    scene.lighting.sun = Some(Sun::default());
    (scene.camera.position, scene.camera.zoom, scene.camera.orbit) =
        (Vec3::ZERO, 64.0, Some(Orbit::orthographic(0.0, 0.8)));
    let golems: Vec<_> = (0..count).map(|i| scene.add(Model::new(mesh).tint(sprites::hue(i)).actor())).collect();
    for (i, &golem) in (0..).zip(&golems) {
        scene.animate(golem, Play { from_seconds: random::unit(i, 3), ..Play::new("walk") })?;
    }
    let golems = Movers::scatter(golems.into_iter(), 0, area, 0.8);
    Ok(Game::new(scene, move |scene| {
        for (golem, at) in golems.positions(scene.time()) {
            let (model, position) = (&mut scene[golem], at.extend(0.0));
            let step = position - std::mem::replace(&mut model.position, position);
            model.turn_towards(step, 1.0);
        }
    }))
}

pub fn lights_3d(count: u32) -> Game {
    let (mut scene, ground, grey) = (stage(), Rect::new(-32.0, -32.0, 64.0, 64.0), Color::rgb(160, 160, 160));
    let [floor, cube] =
        [Mesh::plane(ground.size()), Mesh::cuboid(vec3(0.5, 0.5, 1.0))].map(|mesh| scene.add(mesh.coat(grey)));
    scene.add(Model::new(floor));
    for at in (0..4_096).map(|i| random::point(i, 0, ground)) {
        scene.add(Model::new(cube).at(at.x, at.y));
    }
    let perspective = Some(Perspective { distance: 50.0, field_of_view: 45_f32.to_radians() });
    (scene.camera.position, scene.camera.orbit) =
        (Vec3::ZERO, Some(Orbit { yaw: 0.0, pitch: 40_f32.atan2(30.0), perspective }));
    let lights = (0..count).map(|i| scene.add(Light::point(4.0).color(sprites::hue(i)).intensity(0.5)));
    let lights = Movers::scatter(lights, 4, ground, 1.0);
    Game::new(scene, move |scene| {
        for (light, at) in lights.positions(scene.time()) {
            scene[light].position = at.extend(1.5);
        }
    })
}
