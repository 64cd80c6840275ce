#define_import_path overlight::view

// Picture-space and world values in shaders are relative to `origin`, a round point near the camera.
struct View {
    picture_from_ground: vec4f,
    ground_from_picture: vec4f,
    origin: vec2f,
    picture_origin: vec2f,
    origin_px: vec2f,
    size_px: vec2f,
    parallax_shift: vec2f,
    zoom: f32,
    snaps: u32,
    time: f32,
    farthest: f32,
    // Where this part of a picture that is drawn in tiles starts.
    tile_px: vec2f,
    steps_per_unit: f32,
    scale_factor: f32,
    // What a point of the ground is multiplied by for its nearness.
    nearness: vec2f,
    clip_from_world: mat4x4f,
    // A point with a w of 1, or the way to the viewer with a w of 0.
    eye: vec4f,
    // The rest is as in `Viewpoint`.
    right: vec3f,
    focus_height: f32,
    up: vec3f,
    card_lean: f32,
    back: vec3f,
    // The x and y of the first pixel that is picked, in 16 bits each.
    pick_corner: u32,
    // What a pixel spans where it is shown, which may be less than where it is shaded.
    pixel: f32,
    // On a local map, one over the height of its highest point above the focus. Else 0.
    paling: f32,
}

@group(0) @binding(0) var<uniform> view: View;

fn transform(columns: vec4f, point: vec2f) -> vec2f {
    return columns.xy * point.x + columns.zw * point.y;
}

fn inverse(columns: vec4f) -> vec4f {
    return vec4f(columns.w, -columns.y, -columns.z, columns.x) / (columns.x * columns.w - columns.y * columns.z);
}

fn snapped(picture: vec2f) -> vec2f {
    return select(picture, floor(picture * view.zoom + 0.5) / view.zoom, view.snaps != 0u);
}

// Rounds as the rasteriser will, so that depth worked out from the result lies exactly on its plane.
fn pixel_of(picture: vec2f) -> vec2f {
    return round((picture * view.zoom + view.origin_px) * 256.0) / 256.0;
}

fn picture_at(pixel: vec2f) -> vec2f {
    return (pixel - view.origin_px) / view.zoom;
}

// Depth is nearness: the picture-space y of the ground under a point. It counts in steps, in three zones: the floor,
// all that stands or is raised, and what is overhead. Steps within a quantum settle ties.
const STEPS: f32 = 8388608.0;
const STEPS_IN_RANGE: f32 = 4194304.0;
const STEPS_IN_QUANTUM: f32 = 16.0;
const FLOOR_ZONE: f32 = 524288.0;
const STANDING_ZONE: f32 = 2097152.0;
const OVERHEAD_ZONE: f32 = 7864320.0;

// Sheets lie this far under their height, which leaves room for their ranks below whatever stands on them.
const SHEET_SINK_STEPS: f32 = 1024.0;
// As in `frustum.rs`.
const MODEL_SINK_STEPS: f32 = 1024.0 + 32.0;

const ZONE_FLOOR: u32 = 0u;
const ZONE_SHEET: u32 = 1u;
const ZONE_STANDING: u32 = 2u;
const ZONE_OVERHEAD: u32 = 3u;

fn quantised(nearness: f32) -> f32 {
    let quanta_per_unit = view.steps_per_unit / STEPS_IN_QUANTUM;
    return floor(nearness * quanta_per_unit) / quanta_per_unit;
}

// Beyond the range depth goes on ever more coarsely, so that nothing is too tall to be in order.
fn standing_steps(nearness: f32) -> f32 {
    let steps = (nearness - view.farthest) * view.steps_per_unit;
    let within = clamp(steps, 0.0, STEPS_IN_RANGE);
    let beyond = steps - within;
    return STANDING_ZONE + within + sign(beyond) * floor(log2(1.0 + min(abs(beyond) / 65536.0, 60000.0)) * 45000.0);
}

// The depth of art that has just one, and of the anchor of any other.
fn anchor_steps(nearness: f32, height: f32, zone: u32) -> f32 {
    if zone == ZONE_FLOOR || zone == ZONE_OVERHEAD {
        return select(FLOOR_ZONE, OVERHEAD_ZONE, zone == ZONE_OVERHEAD) + clamp(round(height * 16.0), -30000.0, 30000.0) * STEPS_IN_QUANTUM;
    }
    return standing_steps(quantised(nearness));
}

fn clip_of(pixel: vec2f, steps: f32) -> vec4f {
    return vec4f((pixel / view.size_px * 2.0 - 1.0) * vec2f(1.0, -1.0), steps / STEPS, 1.0);
}

// `nearer` is in steps.
fn clip_at(world: vec3f, nearer: f32) -> vec4f {
    let clip = view.clip_from_world * vec4f(world, 1.0);
    return vec4f(clip.xy, clip.z + nearer / STEPS * clip.w, clip.w);
}

// Under a 3D camera: steps that keep what lies on a model, and then what stands on either, clear of it.
const LYING_STEPS: f32 = 32.0;
const CARD_STEPS: f32 = 160.0;

// A point of a card that faces a 3D camera, to the right of its foot and above it. It has the depth of an upright
// card, and below its foot that of the ground.
fn clip_on_card(foot: vec3f, at: vec2f, nearer: f32) -> vec4f {
    let shown = foot + view.right * at.x + view.up * at.y;
    let clip = clip_at(shown, 0.0);
    let deep = clip_at(shown + view.back * max(at.y * view.card_lean, -at.y / max(view.card_lean, 0.1)), CARD_STEPS + nearer);
    return vec4f(clip.xy, min(deep.z / max(deep.w, 1e-6), 0.9) * clip.w, clip.w);
}

// At any length.
fn way_to_eye(world: vec3f) -> vec3f {
    return view.eye.xyz - world * view.eye.w;
}

fn units_per_pixel(world: vec3f) -> f32 {
    return (view.clip_from_world * vec4f(world, 1.0)).w * view.pixel;
}

// A fragment's position in the whole view. Picking draws just a part of that.
fn position_in_view(position: vec4f) -> vec4f {
#ifdef PICKS
    return position + vec4f(f32(view.pick_corner & 0xffffu), f32(view.pick_corner >> 16u), 0.0, 0.0);
#else
    return position;
#endif
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
