//! A local map's picture of the scenery. Gathering a large level's tiles takes many frames' time, so after an edit
//! that is drawn again in patches, a few on each frame.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};

use glam::{UVec2, uvec2};
use overlight_scene::{Bookmark, Camera, Color, Framing, Rect, Revision, Scene, Solid, fog::LocalMap};
use wgpu::TextureUsages as Usages;

use super::Secrets;
use crate::{
    gpu::{Attachment, Context},
    resources::Resources,
    shot::{Shot, ViewCache},
    view::View,
};

/// It is drawn up to four times as large as the map, within this many texels a side.
const LARGEST_SIDE: u32 = 4096;
/// In cells of the level.
const PATCH_SIDE: f32 = 48.0;
/// A picture of no more patches than this is drawn whole.
const FEW_PATCHES: u32 = 4;
const PATCHES_A_SECOND: f64 = 60.0;

/// What the picture shows, or will once its patches are drawn.
struct Seen {
    camera: Camera,
    level: Revision,
    /// Of all but the level.
    state: u64,
    at: f64,
}

pub struct MapScenery {
    picture: Attachment,
    /// With the revision of the level that it has gathered.
    whole: (ViewCache, Option<Revision>),
    patch: ViewCache,
    seen: Option<Seen>,
    sprites: SpriteStates,
    /// The first pixels of the patches that are waiting, the longest first.
    due: Vec<UVec2>,
    last_frame_at: f64,
}

/// Follows the sprites that are scenery.
#[derive(Default)]
struct SpriteStates {
    bookmark: Option<Bookmark>,
    /// By the scene's indices.
    each: Vec<u64>,
    sum: u64,
}

impl SpriteStates {
    fn follow(&mut self, scene: &Scene) -> u64 {
        let sprites = scene.sprites();
        let due = sprites.catch_up(&mut self.bookmark).unwrap_or_else(|| {
            (self.each, self.sum) = Default::default();
            (0..sprites.slots().len()).collect()
        });
        self.each.resize(sprites.slots().len(), 0);
        for index in due {
            let state = sprites.id_at(index).filter(|&id| scene.is_scenery(id)).map_or(0, |id| {
                let sprite = &scene[id];
                let style = scene.playing(id).is_none().then(|| sprite.style_revision());
                let looks = (id, sprite.position.to_array().map(f32::to_bits), sprite.tint, style);
                // In a sum, the changes of a simpler hash could cancel.
                BuildHasherDefault::<DefaultHasher>::new().hash_one(looks)
            });
            self.sum = self.sum.wrapping_add(state).wrapping_sub(std::mem::replace(&mut self.each[index], state));
        }
        self.sum
    }
}

/// Changes when the scenery does, but not as it is animated.
fn state_of_scenery(scene: &Scene, sprites: &mut SpriteStates, background: Color) -> u64 {
    let mut state = rustc_hash::FxHasher::default();
    (scene.images_revision(), scene.materials_revision(), background, sprites.follow(scene)).hash(&mut state);
    for (id, model) in scene.models().iter().filter(|&(id, _)| !Secrets::AllThatMoves.hide(scene, id.into())) {
        (model.transform().to_cols_array().map(f32::to_bits), model.visible, model.tint).hash(&mut state);
        (id, scene.revision_of(model.solid)).hash(&mut state);
        if let Solid::Voxels(voxels) = model.solid {
            scene[voxels].kinds().1.hash(&mut state);
        }
    }
    state.finish()
}

/// A 3D camera gathers the same for any part of its view, so it has just one patch.
fn patch_size(scene: &Scene, framing: &Framing) -> UVec2 {
    if framing.viewpoint.orbits || scene.level().layers.is_empty() {
        return framing.size;
    }
    let size = scene.level().grid.cell_size.as_vec2() * PATCH_SIDE * framing.zoom;
    size.as_uvec2().max(UVec2::splat(16)).min(framing.size)
}

impl MapScenery {
    pub fn new(context: &mut Context) -> Self {
        let (picture, seen, sprites, due, last_frame_at) = Default::default();
        Self {
            picture,
            whole: (ViewCache::new(context), None),
            patch: ViewCache::new(context),
            seen,
            sprites,
            due,
            last_frame_at,
        }
    }

    /// `shot` is that of the map itself.
    pub fn draw(
        &mut self,
        resources: &mut Resources,
        scene: &Scene,
        encoder: &mut wgpu::CommandEncoder,
        (background, map): (Color, LocalMap),
        shot: &Shot<'_>,
    ) -> wgpu::TextureView {
        let factor = (LARGEST_SIDE / shot.view.size.max_element()).clamp(1, 4);
        let framing = shot.camera.framing(scene, shot.view.size * factor, factor as f32);
        let usage = Usages::TEXTURE_BINDING | Usages::COPY_DST;
        let picture = self.picture.view_for(&mut resources.context, "map", framing.size, shot.format, 1, usage);
        let needs_whole = self.look(scene, (background, map), shot.camera, &framing);
        let mut draw_part = |cache: &mut ViewCache, corner: UVec2, size: UVec2| {
            let mut view = View::new(scene, framing, (corner.as_ivec2(), size), factor as f32);
            let rise = scene.bounds_of_scenery().size().z / 2.0;
            view.record.paling = if view.orbits() && rise > 1e-6 { rise.recip() } else { 0.0 };
            view.record.time = 0.0;
            if size != framing.size {
                view.spare_px = 1.0;
            }
            let part = cache.picture(&mut resources.context, size, shot.format);
            let (secrets, background) = (Secrets::AllThatMoves, Some(background));
            let own = Shot { view, secrets, picture: &part, background, shows_world: true, screen: None, ..*shot };
            cache.draw(resources, scene, encoder, &own);
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
            let place = wgpu::TexelCopyTextureInfo { origin, ..picture.texture().as_image_copy() };
            encoder.copy_texture_to_texture(part.texture().as_image_copy(), place, part.texture().size());
        };
        if needs_whole {
            self.due.clear();
            self.whole.1 = Some(scene.level_revision());
            draw_part(&mut self.whole.0, UVec2::ZERO, framing.size);
        }
        // With the clock stopped, or no wait allowed, nothing is put off.
        let seconds = scene.time() - std::mem::replace(&mut self.last_frame_at, scene.time());
        let allowed = if seconds > 0.0 && map.refresh_seconds > 0.0 { seconds * PATCHES_A_SECOND } else { f64::MAX };
        let (size, count) = (patch_size(scene, &framing), (allowed.round() as usize).max(1).min(self.due.len()));
        self.due.drain(..count).for_each(|corner| draw_part(&mut self.patch, corner.min(framing.size - size), size));
        picture
    }

    /// Queues the patches that are out of date, or says that the whole picture should be drawn.
    fn look(
        &mut self,
        scene: &Scene,
        (background, map): (Color, LocalMap),
        camera: &Camera,
        framing: &Framing,
    ) -> bool {
        let (now, level) = (scene.time(), scene.level_revision());
        let is_recent = |it: &Seen| it.at < now && now < it.at + f64::from(map.refresh_seconds);
        if self.seen.as_ref().is_some_and(|seen| seen.camera == *camera && is_recent(seen)) {
            return false;
        }
        let state = state_of_scenery(scene, &mut self.sprites, background);
        let old = self.seen.replace(Seen { camera: camera.clone(), level, state, at: now });
        let Some(old) = old.filter(|old| old.camera == *camera) else { return true };
        if (old.level, old.state) == (level, state) {
            return false;
        }
        let size = patch_size(scene, framing);
        let counts = (framing.size + size - 1) / size;
        if counts.element_product() <= FEW_PATCHES || self.whole.1 == Some(level) {
            return true;
        }
        let changed = scene.level_changes_since(old.level).filter(|_| old.state == state);
        let is_changed = |corner: &UVec2| {
            let [min, size] = [*corner, size].map(|pixels| pixels.as_vec2() / framing.zoom);
            let area = Rect::at(framing.visible().min + min, size).grown(framing.zoom.recip());
            changed.as_ref().is_none_or(|changed| changed.iter().any(|it| it.overlaps(area)))
        };
        let corners = (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| uvec2(x, y) * size));
        let new: Vec<_> = corners.filter(is_changed).filter(|corner| !self.due.contains(corner)).collect();
        self.due.extend(new);
        false
    }
}
