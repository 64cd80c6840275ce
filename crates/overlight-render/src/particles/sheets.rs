//! The draws that show a picture made in this frame: a trail, or the portrait of someone with mirror images.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec2, Vec3};
use overlight_scene::{Carrier, Framing, Mirror, MirrorId, Scene, particles::Plane};

use super::streams::Running;
use crate::{
    art::Zone,
    fog::Secrets,
    gpu::{self, Slot, word_of},
    sprites::depth_key,
    view::View,
};

/// `Sheet` in `sheet.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SheetRecord {
    pub anchor: Vec3,
    pub is_flat: u32,
    pub corner: Vec2,
    pub size: Vec2,
    pub grid: UVec2,
    pub foot_px: f32,
    pub shimmer: f32,
    pub burst: f32,
    pub tint: u32,
    pub seed: u32,
    pub in_fog: u32,
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    gpu::layout(
        device,
        "sheet",
        &[
            (wgpu::ShaderStages::VERTEX_FRAGMENT, Slot::Uniform),
            (wgpu::ShaderStages::FRAGMENT, Slot::Texture(Slot::COLOR)),
        ],
    )
}

/// A sprite or a model alone, pixel for pixel as a view shows it.
pub struct Portrait {
    pub subject: Carrier,
    /// In the pixels of the whole framing.
    pub corner: IVec2,
    pub picture: wgpu::TextureView,
}

/// The mirror images that show, each with where it stands.
pub fn mirror_images<'a>(
    scene: &'a Scene,
    secrets: &'a Secrets,
) -> impl Iterator<Item = (MirrorId, (&'a Mirror, Vec3))> {
    scene.mirrors().filter_map(|(id, mirror)| {
        let foot = scene.root_of(mirror.subject).and(scene.locate(mirror.subject))? + mirror.offset;
        (foot.is_finite() && !secrets.hide(scene, mirror.subject) && !secrets.hide_point(foot))
            .then_some((id, (mirror, foot)))
    })
}

/// The corner and the size of the pixels that hold a sprite or a model with all that rides on it.
pub fn pixels_around(scene: &Scene, framing: &Framing, subject: Carrier) -> Option<(IVec2, UVec2)> {
    const STEP: f32 = 32.0;
    const MOST_PX: f32 = 2048.0;
    // Its frames differ in size, and it sways and wades.
    let pixels = scene.pixels_of(framing, [subject]).grown(2.0 * framing.zoom.min(8.0));
    let size = (((pixels.size() + 4.0) / STEP).ceil() * STEP).min(Vec2::splat(MOST_PX));
    (!pixels.is_empty() && pixels.center().abs().max_element() < 1e6)
        .then(|| ((pixels.center() - size / 2.0).round().as_ivec2(), size.as_uvec2()))
}

/// With its key among the blended things.
pub fn of_mirror_image(
    scene: &Scene,
    view: &View,
    (mirror, foot): (&Mirror, Vec3),
    portrait: &Portrait,
    seed: u32,
) -> Option<(u32, SheetRecord)> {
    let (framing, own_foot) = (view.framing, foot - mirror.offset);
    let (from, to) = (framing.to_screen(own_foot), framing.to_screen(foot));
    let scale = framing.viewpoint.magnification(foot) / framing.viewpoint.magnification(own_foot);
    let size = UVec2::new(portrait.picture.texture().width(), portrait.picture.texture().height());
    // A model's toes reach in front of where it stands.
    let toes = mirror
        .subject
        .model()
        .and_then(|id| Some(scene.bounds_of(scene[id].solid).transformed(&scene.transform_of(id)?)));
    let ahead = framing.viewpoint.front * toes.map_or(0.0, |bounds| bounds.footprint().size().min_element() / 2.0);
    let record = SheetRecord {
        anchor: foot + (ahead - view.record.origin).extend(0.0),
        is_flat: 0,
        corner: from + (to - from).round() + (portrait.corner.as_vec2() - from) * scale - view.record.tile_px,
        size: size.as_vec2() * scale,
        grid: size / (size.max_element() / 48).next_power_of_two().clamp(2, 32),
        foot_px: to.y - view.record.tile_px.y,
        shimmer: if mirror.shimmer > 0.0 { mirror.shimmer.min(2.0) } else { 0.0 },
        burst: mirror.burst_at(scene.time()),
        tint: word_of(mirror.tint),
        seed,
        in_fog: 0,
    };
    (scale > 0.0 && record.corner.is_finite()).then(|| (depth_key(view, Zone::Standing, foot, 0.0), record))
}

pub fn of_trail(view: &View, Running { emitter, swarm, transform, .. }: &Running<'_>) -> (u32, SheetRecord) {
    let unit = transform.x_axis.length();
    let (middle, size) =
        (Vec3::from(transform.translation) + Vec3::from(swarm.offset) * unit, Vec2::from(swarm.area) * unit);
    let is_flat = swarm.plane != Plane::Upright;
    let record = SheetRecord {
        anchor: middle - if emitter.is_on_screen { Vec3::ZERO } else { view.record.origin.extend(0.0) },
        is_flat: is_flat.into(),
        corner: -size / 2.0,
        size,
        grid: UVec2::ONE,
        tint: u32::MAX,
        // `FOG_DISSOLVES` and `FOG_HIDES`.
        in_fog: if emitter.is_scenery { 2 } else { 3 },
        ..Zeroable::zeroed()
    };
    (depth_key(view, if is_flat { Zone::Sheet } else { Zone::Standing }, middle, 0.0), record)
}
