//! What a warm-up draws, unseen, so that later frames find their pipelines made.

use glam::UVec2;
use overlight_scene::{Bounds, Carrier, Color, Emitter, InFog, Model, Rect, Scene, Solid};
use rustc_hash::FxHashSet;

/// How the choices that depend on the moment are made.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Take {
    #[default]
    Real,
    /// No cutaway is open, no particle is sorted, and no silhouette is soft.
    Calm,
    /// A cutaway may open anything, all particles are sorted, and any silhouette may be soft.
    Busy,
}

/// The features that depend on what is near a view. Those that a warm-up has met stay on, so that walking about
/// compiles nothing.
#[derive(Clone, Copy, Default)]
pub struct Expected {
    pub marks: bool,
    pub patterns: bool,
    pub veil: bool,
    pub smooth_decals: bool,
    pub glow: bool,
}

/// A copy of a scene with nothing hidden, whose camera shows all of it.
pub fn overview(scene: &Scene, size: UVec2) -> Scene {
    let mut all = scene.clone();
    for (id, _) in scene.sprites().iter().filter(|(_, sprite)| sprite.is_actor() || !sprite.visible) {
        (all[id].visible, all[id].in_fog) = (true, InFog::Shown);
    }
    for (id, _) in scene.models().iter().filter(|(_, model)| model.is_actor() || !model.visible) {
        (all[id].visible, all[id].in_fog) = (true, InFog::Shown);
    }
    let (projection, middle) = (scene.camera.projection, scene.camera.viewpoint(scene).focus);
    let level = Some(scene.level().frame()).filter(|frame| !frame.is_empty());
    let points = (scene.sprites().iter().map(|(_, sprite)| sprite.position))
        .chain(
            scene.emitters().filter_map(|(_, emitter)| Some(scene.transform_of_emitter(emitter)?.translation.into())),
        )
        .chain(scene.decals().map(|(_, decal)| decal.position))
        .chain(scene.waters().map(|(_, water)| water.position))
        .chain(level.into_iter().flat_map(Rect::corners).map(|corner| projection.unproject(corner)))
        .chain([middle]);
    let bounds = Bounds::around(points.filter(|point| point.is_finite()));
    let bounds = bounds.union(all.bounds_of_models()).grown(4.0 * scene.sound_metre());
    let camera = &mut all.camera;
    match camera.orbit {
        Some(orbit) => camera.show_all(bounds, orbit, size),
        None => {
            let picture = Rect::around(bounds.corners().map(|corner| projection.project(corner)));
            (camera.position, camera.zoom) = (bounds.center(), (size.as_vec2() / picture.size()).min_element());
            (camera.following, camera.bounds, camera.pixel_perfect, camera.parallax) = (None, None, false, false);
        }
    }
    all
}

/// A copy of a scene in which every effect, mesh and material that it holds is in use before the camera, and an actor
/// is fading. A game that picks is taken to outline what it finds.
pub fn with_all_in_use(scene: &Scene, picks: bool) -> Scene {
    let (mut all, position) = (scene.clone(), scene.camera.viewpoint(scene).focus);
    for (effect, _) in scene.effects() {
        all.add(Emitter::new(effect).at(position.x, position.y).raised(position.z).scenery().warm());
    }
    let used: FxHashSet<_> = scene.models().iter().map(|(_, model)| model.solid).collect();
    for (mesh, _) in scene.meshes().filter(|(mesh, _)| !used.contains(&Solid::Mesh(*mesh))) {
        all.add(Model { position, ..Model::new(mesh) });
    }

    let sprite = scene.sprites().iter().map(|(_, sprite)| sprite).min_by_key(|sprite| !sprite.is_actor());
    let model = scene.models().iter().map(|(_, model)| model).find(|model| model.is_actor());
    let materials = scene.materials().map(|(material, _)| (Some(material), Color::WHITE));
    let mut actors = Vec::<Carrier>::new();
    for (material, tint) in [(None, Color::WHITE), (None, Color::WHITE.faded(0.5))].into_iter().chain(materials) {
        if let Some(mut sprite) = sprite.cloned() {
            (sprite.position, sprite.material, sprite.tint, sprite.in_fog) = (position, material, tint, InFog::Shown);
            actors.push(all.add(sprite).into());
        }
        if let Some(model) = model.cloned() {
            actors.push(all.add(Model { position, material, tint, in_fog: InFog::Shown, rides: None, ..model }).into());
        }
    }
    actors.into_iter().filter(|_| picks).for_each(|actor| all.outline(actor, Color::WHITE));
    all
}
