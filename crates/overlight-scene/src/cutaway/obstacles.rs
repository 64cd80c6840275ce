//! Looks from a subject towards the camera for what could be cut away.

use glam::{Vec2, Vec3, vec2};

use super::Build;
use crate::{
    Art, Body, Bounds, Camera, Carrier, Form, InFog, Projection, Ray, Rect, Scene, Viewpoint, bounds::Seeks,
    model::Targets, outline::is_body,
};

/// How far the subject is from what hides it, if anything does: the furthest of each ray's first obstacle.
pub fn distance(scene: &Scene, subject: Carrier, build: &Build, camera: &Camera) -> Option<f32> {
    let (viewpoint, projection, sight) =
        (&camera.viewpoint(scene), camera.projection, scene.fog_team(camera).map(|team| scene.sight(team)));
    // What the fog hides must not give itself away by opening a cutaway.
    let is_known = |thing: Carrier| {
        sight.as_ref().map_or(!matches!(scene.in_fog_of(thing), InFog::Memory(_)), |sight| sight.shows(scene, thing))
    };
    if !is_known(subject) {
        return None;
    }
    let middle = build.point(viewpoint, Vec2::ZERO, 0.5);
    let mut points = match subject.model().and_then(|model| super::tips_of(scene, model)) {
        Some(tips) => tips.iter().flat_map(|&tip| [0.94, 0.55].map(|share| middle.lerp(tip, share))).collect(),
        None => Vec::new(),
    };
    let across: &[Vec2] = match (build.is_card, points.is_empty()) {
        (true, _) => &[-0.88, -0.45, 0.0, 0.45, 0.88].map(|right| vec2(right, 0.0)),
        (_, true) => &[Vec2::ZERO, vec2(0.0, 0.85), vec2(0.85, 0.0), vec2(0.0, -0.85), vec2(-0.85, 0.0)],
        _ => &[Vec2::ZERO],
    };
    let heights = [0.07, 0.22, 0.37, 0.52, 0.67, 0.82, 0.95];
    points.extend(across.iter().flat_map(|&across| heights.map(|up| build.point(viewpoint, across, up))));

    let (way, reach) = viewpoint.way_from(middle);
    let is_near = |bounds: Bounds| Ray::new(middle, way).span_in(bounds.grown(2.0 * build.size()), reach).is_some();
    let mut models = Targets::of(scene, is_near, |id, placing| {
        !placing.is_actor && scene[id].cuttable && is_known(id.into()) && Some(placing.root) != scene.root_of(subject)
    });
    models.seeks = Seeks::Cover;
    let art = art_near(scene, |sprite| sprite != subject && is_known(sprite), build, viewpoint, projection);
    let first_obstacles = points.into_iter().filter_map(|origin| {
        let (direction, reach) = viewpoint.way_from(origin);
        let ray = Ray { origin, direction };
        let on_model = models.cast(ray, reach).map(|hit| hit.distance);
        art.iter()
            .filter_map(|placed| placed.meet(scene, ray, build, viewpoint, projection))
            .chain(on_model)
            .reduce(f32::min)
    });
    first_obstacles.reduce(f32::max)
}

struct PlacedArt {
    art: Art,
    /// In the world.
    anchor: Vec3,
    /// Whether it turns to face a 3D camera.
    turns: bool,
}

fn art_near(
    scene: &Scene,
    counts: impl Fn(Carrier) -> bool,
    build: &Build,
    viewpoint: &Viewpoint,
    projection: Projection,
) -> Vec<PlacedArt> {
    let spot = Rect::at(projection.project(build.feet), Vec2::ZERO);
    let area = spot.grown(if viewpoint.orbits { 8.0 } else { 1.0 } * build.size());
    let reaches = |bounds: Rect| {
        if viewpoint.orbits { bounds.grown(2.0 * bounds.size().max_element()) } else { bounds }.overlaps(area)
    };
    let is_near = |art: &Art, anchor: Vec3| {
        art.is_cuttable && art.tint.a >= 128 && reaches(scene.whole_bounds_of(art).moved(projection.project(anchor)))
    };
    let mut found = Vec::new();
    for id in scene.cover_near(projection, reaches).into_iter().filter(|&id| counts(id.into())) {
        let anchor = scene[id].position;
        let near = scene[id].art(scene, projection).filter(|art| is_near(art, anchor));
        found.extend(near.map(|art| PlacedArt { art, anchor, turns: art.body != Body::Block }));
    }
    let is_in_world = |layer: &crate::level::Layer| layer.visible && layer.opacity > 0.0 && layer.parallax == Vec2::ONE;
    for (index, _) in scene.level().layers.iter().enumerate().filter(|(_, layer)| is_in_world(layer)) {
        let layer = scene.layer_art(index, area);
        for placed in &layer.placed {
            let (art, at) = (layer.pieces[placed.piece].art, placed.anchor);
            let anchor = projection.unproject(at.truncate()).with_z(at.z);
            let is_tall = art.reveals_up_to >= build.height || !matches!(art.form, Form::Standing { .. });
            found.extend((is_tall && is_near(&art, anchor)).then_some(PlacedArt {
                art,
                anchor,
                turns: art.body == Body::Round,
            }));
        }
    }
    found
}

impl PlacedArt {
    /// How far along a ray it has a texel that covers.
    fn meet(
        &self,
        scene: &Scene,
        ray: Ray,
        build: &Build,
        viewpoint: &Viewpoint,
        projection: Projection,
    ) -> Option<f32> {
        let (anchor, ground) = (self.anchor, projection.picture_from_ground());
        let flattened = |distance: f32| (distance, projection.project(ray.at(distance) - anchor));
        let (distance, offset) = match self.art.form {
            Form::Flat => flattened(ray.distance_to_plane(anchor, Vec3::Z)),
            Form::Overhead => (build.size(), flattened(ray.distance_to_plane(anchor, Vec3::Z)).1),
            Form::Standing { face, .. } if viewpoint.orbits && self.turns => {
                let foot = anchor + projection.unproject(face.apex);
                let distance = ray.distance_to_plane(foot, viewpoint.right.cross(viewpoint.card_up()));
                let from_foot = ray.at(distance) - foot;
                (distance, face.apex + vec2(from_foot.dot(viewpoint.right), -from_foot.dot(viewpoint.up)))
            }
            Form::Standing { face, .. } => {
                let from_apex = projection.project(ray.origin - anchor).x - face.apex.x;
                let recession = if from_apex < 0.0 { -face.slopes.x } else { face.slopes.y } * from_apex;
                let foot = anchor + projection.unproject(vec2(0.0, face.apex.y - face.inset - recession));
                flattened(ray.distance_to_plane(foot, ground.row(1).extend(0.0)))
            }
        };
        let image = scene.image_or_checkerboard(scene.image_of(self.art.look, scene.time()));
        let texel = self.art.picture_from_texel.inverse().transform_point2(offset);
        let found = image.rows().nth(texel.y as usize)?.get(texel.x as usize)?;
        (distance > 0.01 && texel.cmpge(Vec2::ZERO).all() && is_body(*found)).then_some(distance)
    }
}
