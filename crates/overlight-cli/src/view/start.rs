//! Where the hero starts.

use overlight::prelude::*;

use crate::hero::Hero;

/// An object that marks the start, or else the nearest place to the middle with room to walk about.
pub fn starting_point(scene: &Scene) -> Vec3 {
    let (level, grid) = (scene.level(), scene.level().grid);
    if scene.camera.orbit.is_some() {
        return among_models(scene);
    }
    let marks_start =
        |text: &str| ["start", "spawn", "player", "hero"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if let Some(marker) = level.objects().find(|object| marks_start(&object.name) || marks_start(&object.class)) {
        let is_area = marker.shape == overlight::level::Shape::Rectangle;
        return (marker.position + if is_area { marker.size / 2.0 } else { Vec2::ZERO }).extend(0.0);
    }
    let middle = scene.camera.projection.unproject(level.frame().center().floor());
    let is_free = |cell: IVec2| {
        scene.has_ground(grid.cell_center(cell)) && scene.can_stand(grid.cell_center(cell), Hero::radius_in(scene))
    };
    let ring = |radius: i32| {
        (-radius..=radius).flat_map(move |i| [ivec2(i, radius), ivec2(i, -radius), ivec2(radius, i), ivec2(-radius, i)])
    };
    let has_room = |&cell: &IVec2| (0..2).flat_map(ring).all(|step| is_free(cell + step));
    let cells = || (0..256).flat_map(ring).map(|step| grid.cell_at(middle).saturating_add(step));
    cells().find(has_room).or_else(|| cells().find(|&cell| is_free(cell))).map_or(middle, |cell| grid.cell_center(cell))
}

/// The lowest open ground near the middle, so that the hero does not start on a roof.
fn among_models(scene: &Scene) -> Vec3 {
    const STEPS: i32 = 8;
    let bounds = scene.bounds_of_models();
    let spots = (-STEPS..=STEPS).flat_map(|y| (-STEPS..=STEPS).map(move |x| ivec2(x, y).as_vec2() / STEPS as f32));
    let grounds = spots.filter_map(|spot| {
        let above = (bounds.center() + (spot * 0.45).extend(1.0) * bounds.size()) + Vec3::Z;
        let ground = scene.ground_under(above)?;
        Some((ground, 8.0 * (ground.z - bounds.min.z) / bounds.size().z.max(1e-6) + spot.distance(vec2(0.0, 0.3))))
    });
    grounds.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Vec3::ZERO, |(ground, _)| ground)
}
