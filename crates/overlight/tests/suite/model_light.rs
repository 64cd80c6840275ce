//! Light on meshes and voxels, and the shadows that they cast.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use overlight::prelude::*;

use crate::{harness::*, solids::*};

/// A floor and some boxes, some of them raised, all on whole units.
fn random_room(rng: &mut fastrand::Rng, scene: &mut Scene, as_voxels: bool) -> Vec<[Vec3; 2]> {
    let mut boxes = vec![[vec3(-12.0, -12.0, -3.0), vec3(12.0, 12.0, -2.0)]];
    boxes.extend((0..7).map(|_| {
        let min = ivec3(rng.i32(-7..6), rng.i32(-7..6), rng.i32(-3..1).max(-2));
        [min, min + IVec3::from([(); 3].map(|()| rng.i32(1..3)))].map(|corner| corner.as_vec3())
    }));
    scene.lighting.ambient = Some(Color::BLACK);
    if as_voxels {
        let mut voxels = flat_voxels();
        let white = voxels.add_kind(Color::WHITE).unwrap();
        boxes.iter().for_each(|[min, max]| _ = voxels.fill(min.as_ivec3(), max.as_ivec3(), white));
        add_voxels(scene, voxels);
    } else {
        boxes.iter().for_each(|&corners| _ = add_box(scene, corners, Color::WHITE));
    }
    boxes
}

/// Compares with rays on the CPU, away from the edges of faces and of shadows. `lamp` is a point, with a w of 1, or a
/// direction.
fn assert_shadows(scene: &Scene, boxes: &[[Vec3; 2]], lamp: Vec4, light: impl Fn(Vec3, Vec3) -> Vec3) {
    let shaded = std::cell::Cell::new(0);
    let is_lit = |at: Vec3| {
        let way = lamp.truncate() - at * lamp.w;
        first_box(Ray::new(at, way), boxes).is_none_or(|(_, hit, _)| lamp.w > 0.0 && hit.distance(at) > way.length())
    };
    assert_pixels(&shoot(scene), 2, |x, y| {
        let face = |pixel| first_box(ray_through(scene, pixel), boxes).map(|(index, _, normal)| (index, normal));
        (x % 3 == 0 && y % 3 == 0).then(|| away_from_edges(x, y, 0.6, face))??;
        let (_, at, normal) = first_box(ray_through(scene, middle_of(x, y)), boxes)?;
        let mut around = (0..125).map(|i| (ivec3(i % 5, i / 5 % 5, i / 25) - 2).as_vec3() * 0.125 + normal * 0.26);
        let lit = is_lit(at + normal * 0.01);
        shaded.set(shaded.get() + usize::from(!lit && light(at, normal).x > 0.01));
        around
            .all(|step| is_lit(at + step) == lit)
            .then(|| under_light(Color::WHITE, light(at, normal) * f32::from(lit)))
    });
    assert!(shaded.get() > 10);
}

#[test]
fn the_sun_casts_the_shadows_that_rays_do() {
    for seed in 0..6 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut scene = random_stage(rng, 14.0);
        if seed < 2 {
            scene.camera = Camera { projection: Projection::ISOMETRIC, zoom: 16.0, ..Camera::default() };
        }
        let boxes = random_room(rng, &mut scene, seed % 2 == 0);
        let sun = *scene.lighting.sun.insert(Sun {
            direction: rng.f32() * 6.3,
            elevation: 0.5 + 0.5 * rng.f32(),
            color: Color::WHITE,
            ..Sun::default()
        });
        let to_sun = (-Vec2::from_angle(sun.direction) * sun.elevation.cos()).extend(sun.elevation.sin());
        assert_shadows(&scene, &boxes, to_sun.extend(0.0), |_, normal| {
            Vec3::splat(sun.intensity * normal.dot(to_sun).max(0.0))
        });
    }
}

#[test]
fn a_chosen_light_casts_the_shadows_that_rays_do() {
    for seed in 0..6 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut scene = random_stage(rng, 14.0);
        let boxes = random_room(rng, &mut scene, seed % 2 == 0);
        let light = Light::point(14.0).at(0.4, 0.3).height(2.5 + rng.f32()).model_shadows(true);
        scene.add(light);
        assert_shadows(&scene, &boxes, light.position.extend(1.0), |at, normal| light_on(&light, at, normal));
    }
}

#[test]
fn shadows_hold_still_while_the_camera_pans_and_turns() {
    let mut scene = orbit_stage(0.0, FRAC_PI_2, 14.0, false);
    random_room(&mut fastrand::Rng::with_seed(2), &mut scene, true);
    scene.lighting.sun = Some(Sun::default());
    scene.add(Light::point(14.0).at(0.37, 0.21).height(3.3).model_shadows(true));
    let first = shoot(&scene);
    for pixels in [1, 7, 30] {
        scene.camera.position = vec3(pixels as f32 / 14.0, 0.0, 0.0);
        assert_pixels(&shoot(&scene), 3, |x, y| (x + pixels < SIZE).then(|| first.get(x + pixels, y)));
    }
    scene.camera = orbit_stage(FRAC_PI_2, FRAC_PI_2, 14.0, false).camera;
    assert_pixels(&shoot(&scene), 3, |x, y| first.get(255 - y, x));
}

#[test]
fn a_lamps_map_is_drawn_again_only_when_something_near_it_changes() {
    let (mut scene, mut renderer) = (orbit_stage(0.3, 0.9, 6.0, false), fresh());
    renderer.samples = Some(1);
    add_box(&mut scene, [vec3(-30.0, -30.0, -1.0), vec3(30.0, 30.0, 0.0)], Color::WHITE);
    let crates = [-12.0, 12.0].map(|x| {
        scene.add(Light::point(8.0).at(x, 0.0).height(3.0).model_shadows(true));
        add_box(&mut scene, [vec3(x + 1.0, -1.0, 0.0), vec3(x + 3.0, 1.0, 2.0)], Color::WHITE)
    });
    let mut traced = |scene: &Scene| {
        assert_same(&renderer.picture(scene, SIZE, SIZE).unwrap(), &shoot(&scene.clone()), 0);
        renderer.stats().traced_lights
    };
    assert_eq!([traced(&scene), traced(&scene)], [2, 0]);
    scene[crates[0]].position.y += 2.0;
    assert_eq!(traced(&scene), 1);
    scene.remove(crates[1]);
    assert_eq!([traced(&scene), traced(&scene)], [1, 0]);
}

#[test]
fn a_hundred_lamps_all_cast_and_a_carrier_casts_none_in_its_own() {
    let mut scene = orbit_stage(0.0, FRAC_PI_2, 4.0, false);
    scene.lighting.ambient = Some(Color::BLACK);
    add_box(&mut scene, [vec3(-40.0, -40.0, -1.0), vec3(40.0, 40.0, 0.0)], Color::WHITE);
    let [carrier, wall] = [Vec3::ONE, vec3(0.3, 2.0, 2.0)].map(|size| scene.add(Mesh::cuboid(size)));
    let spots: Vec<_> = (0..100).map(|i| (ivec2(i % 10, i / 10) * 6 - 27).as_vec2()).collect();
    for at in &spots {
        let carrier = scene.add(Model::new(carrier).at(at.x, at.y));
        scene.add(Light::point(3.0).height(0.8).model_shadows(true).on(carrier));
        scene.add(Model::new(wall).at(at.x + 1.0, at.y));
    }
    let picture = shoot(&scene);
    for at in spots {
        let [lit, shaded] = [-1.7, 1.7].map(|x| color_at(&scene, &picture, (at + Vec2::X * x).extend(0.0)).r);
        assert!(lit > 80 && shaded == 0, "{at}: {lit}, {shaded}");
    }
}

#[test]
fn sprites_and_models_shade_each_other_under_a_3d_camera() {
    let mut scene = orbit_stage(1.0, 0.9, 16.0, true);
    scene.lighting.ambient = Some(Color::BLACK);
    scene.lighting.sun = Some(Sun { direction: 0.0, elevation: FRAC_PI_4, ..Sun::default() });
    add_box(&mut scene, [vec3(-30.0, -30.0, -1.0), vec3(30.0, 30.0, 0.0)], Color::WHITE);
    let card = plain(&mut scene, 8, 16, Color::WHITE);
    let [_, shaded] = [3.0, -3.0].map(|y| scene.add(Sprite::upright(card).scale(0.2).at(0.0, y)));
    add_box(&mut scene, [vec3(-2.0, -5.0, 0.0), vec3(-1.5, -1.5, 7.0)], Color::WHITE);
    let picture = shoot(&scene);
    assert_eq!(
        [vec3(2.0, 3.0, 0.0), vec3(4.0, 3.0, 0.0), vec3(2.0, 5.0, 0.0)].map(|at| color_at(&scene, &picture, at).r > 0),
        [false, true, true]
    );
    scene[shaded].tint = Color::RED;
    assert_same(&shoot(&scene), &picture, 0);
    assert!(color_at(&scene, &picture, vec3(0.0, 3.0, 2.0)).r > 60);
}

#[test]
fn a_normal_map_turns_and_mirrors_with_its_mesh() {
    let light = Light::point(9.0).at(2.0, -1.5).height(2.0);
    let dome = |at: Vec2| (at * 0.6).extend((1.0 - (at * 0.6).length_squared()).sqrt());
    for (turn, scale) in [(0.0, Vec3::ONE), (FRAC_PI_2, Vec3::ONE), (0.0, vec3(-1.0, 1.0, 1.0))] {
        let mut scene = orbit_stage(0.0, FRAC_PI_2, 64.0, false);
        let (image, map) = (
            plain(&mut scene, 128, 128, Color::WHITE),
            Image::from_fn(128, 128, |x, y| {
                let normal = dome(middle_of(x, y) / 64.0 - 1.0) * vec3(127.5, -127.5, 127.5) + 128.0;
                Color::rgb(normal.x as u8, normal.y as u8, normal.z as u8)
            }),
        );
        scene.set_map(image, Map::Normal(Green::Up), map).unwrap();
        let mesh = scene.add(Mesh::plane(Vec2::splat(2.0)).coat(image));
        scene.add(Model { scale, ..Model::new(mesh).turned(turn) });
        scene.lighting.ambient = Some(Color::BLACK);
        scene.add(light);
        assert_pixels(&shoot(&scene), 4, |x, y| {
            let at = (middle_of(x, y) - 128.0) / 64.0;
            (at.length() < 0.7).then(|| under_light(Color::WHITE, light_on(&light, at.extend(0.0), dome(at))))
        });
    }
}

#[test]
fn light_bounces_off_a_models_floor() {
    let mut scene = orbit_stage(0.4, 1.0, 2.0, false);
    scene.lighting.ambient = Some(Color::BLACK);
    add_box(&mut scene, [vec3(-90.0, -90.0, -1.0), vec3(0.0, 90.0, 0.0)], Color::RED);
    add_box(&mut scene, [vec3(0.0, -90.0, -1.0), vec3(90.0, 90.0, 0.0)], Color::WHITE);
    scene.add(Light::point(30.0).at(-28.0, 0.0).intensity(4.0));
    assert_eq!(color_at(&scene, &shoot(&scene), Vec3::X * 10.0), Color::BLACK);
    scene.lighting.bounce = Some(Bounce::default());
    let tinted = color_at(&scene, &shoot(&scene), Vec3::X * 10.0);
    assert!(tinted.r > 30 && tinted.g < 5, "{tinted:?}");
}
