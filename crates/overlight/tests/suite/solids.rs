//! What the tests of voxels, meshes and 3D cameras share.

use overlight::{prelude::*, voxels::Relief};

use crate::harness::*;

/// A black scene whose 3D camera looks at the origin. `zoom` is in pixels a unit there, with either lens.
pub fn orbit_stage(yaw: f32, pitch: f32, zoom: f32, is_perspective: bool) -> Scene {
    let mut scene = stage();
    let distance = SIZE as f32 / 2.0 / 20_f32.to_radians().tan() / zoom;
    let (orbit, zoom) = if is_perspective {
        (Orbit::perspective(yaw, pitch, distance), 1.0)
    } else {
        (Orbit::orthographic(yaw, pitch), zoom)
    };
    scene.camera = Camera { orbit: Some(orbit), zoom, ..Camera::default() };
    scene
}

pub fn random_stage(rng: &mut fastrand::Rng, zoom: f32) -> Scene {
    orbit_stage(rng.f32() * 6.3, (0.2 + 1.5 * rng.f32()).min(std::f32::consts::FRAC_PI_2), zoom, rng.bool())
}

/// The ray through a pixel, from the manual's description of the cameras and with no help from the library.
pub fn ray_through(scene: &Scene, pixel: Vec2) -> Ray {
    let (camera, at) = (&scene.camera, pixel - SIZE as f32 / 2.0);
    let Some(Orbit { yaw, pitch, perspective }) = camera.orbit else {
        let ground = camera.position + camera.projection.unproject(at / camera.zoom);
        let back = camera.projection.unproject(Vec2::Y).with_z(1.0);
        return Ray::new(ground + back * 300.0, -back);
    };
    let turn = Quat::from_rotation_z(yaw) * Quat::from_rotation_x(pitch);
    let (across, back) = (turn * vec3(at.x, 0.0, -at.y) / camera.zoom, turn * Vec3::Y);
    match perspective {
        None => Ray::new(camera.position + across + back * 300.0, -back),
        Some(lens) => Ray::new(
            camera.position + back * lens.distance,
            across * (lens.field_of_view / 2.0).tan() / (SIZE as f32 / 2.0) - back,
        ),
    }
}

/// The distance at which a ray enters a box, and the normal there.
pub fn enters(ray: Ray, min: Vec3, max: Vec3) -> Option<(f32, Vec3)> {
    let [a, b] = [min, max].map(|corner| (corner - ray.origin) / ray.direction);
    let (near, axis) = (a.min(b), a.min(b).max_position());
    (near[axis] > 0.0 && near[axis] <= a.max(b).min_element())
        .then(|| (near[axis], -Vec3::AXES[axis] * ray.direction[axis].signum()))
}

/// The index of the first box that a ray enters, the point, and the normal.
pub fn first_box(ray: Ray, boxes: &[[Vec3; 2]]) -> Option<(usize, Vec3, Vec3)> {
    let hits = boxes.iter().enumerate().filter_map(|(index, &[min, max])| Some((index, enters(ray, min, max)?)));
    hits.min_by(|a, b| a.1.0.total_cmp(&b.1.0)).map(|(index, (distance, normal))| (index, ray.at(distance), normal))
}

/// What `answer` says of a pixel, if it says the same `margin` pixels to each side.
pub fn away_from_edges<T: PartialEq>(x: u32, y: u32, margin: f32, answer: impl Fn(Vec2) -> T) -> Option<T> {
    let own = answer(middle_of(x, y));
    Rect::default().grown(margin).corners().iter().all(|&step| answer(middle_of(x, y) + step) == own).then_some(own)
}

pub fn add_box(scene: &mut Scene, [min, max]: [Vec3; 2], color: Color) -> ModelId {
    let mesh = scene.add(Mesh::cuboid(max - min).coat(color));
    scene.add(Model { position: ((min + max) / 2.0).with_z(min.z), ..Model::new(mesh) })
}

/// Voxels with no outlines or occlusion.
pub fn flat_voxels() -> Voxels {
    let mut voxels = Voxels::new();
    voxels.relief = Relief::NONE;
    voxels
}

pub fn add_voxels(scene: &mut Scene, voxels: Voxels) -> (VoxelsId, ModelId) {
    let voxels = scene.add(voxels);
    (voxels, scene.add(Model::new(voxels)))
}

pub fn color_at(scene: &Scene, picture: &Image, point: Vec3) -> Color {
    let pixel = scene.camera.framing(scene, picture.size(), 1.0).to_screen(point).as_uvec2();
    picture.get(pixel.x, pixel.y)
}
