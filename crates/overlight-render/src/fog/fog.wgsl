#define_import_path overlight::fog

// The fog over any point. Nothing here takes a derivative, so any kind of shader can call it.

#import overlight::view::{view, transform}
#import overlight::atlas::{pictures, window_of, linear, smooth_sampler}
#import overlight::ground_map::{map_uv, is_on_map}

struct Fog {
    placing: vec4f,
    // Straight alpha.
    unexplored: vec4f,
    dimming: vec3f,
    drain: f32,
    // The drifting image's texel at the first pixel, and how many one pixel spans.
    drift_at: vec2f,
    drift_per_px: f32,
    drift_picture: u32,
    // How far to each side of itself a wall looks.
    probe: f32,
    // How much further it looks behind itself, where a soft edge would leave it half there.
    inset: f32,
}

@group(0) @binding(11) var<uniform> settings: Fog;
@group(0) @binding(12) var fog_map: texture_2d<f32>;

// How far the ground is in sight, how far it is explored, and for the debug view whether a blocker is there.
fn state_at(ground: vec2f) -> vec3f {
    let uv = map_uv(settings.placing, transform(view.picture_from_ground, ground));
    return select(vec3f(), textureSampleLevel(fog_map, smooth_sampler, uv, 0.0).rgb, is_on_map(uv));
}

// What stands is judged by its foot, and shows if either side of that does. `outward` is zero for what lies.
fn state_of(ground: vec2f, outward: vec2f) -> vec3f {
    var state = state_at(ground + outward * settings.probe);
    if any(outward != vec2f()) && state.x < 1.0 {
        state = max(state, state_at(ground - outward * (settings.probe + settings.inset)));
    }
    return state;
}

// It depends on the pixel alone, so it tells nothing of what lies under it.
fn unexplored_at(pixel: vec2f) -> vec3f {
#ifdef FOG_DRIFTS
    let picture = pictures[settings.drift_picture];
    let texel = fract((settings.drift_at + pixel * settings.drift_per_px) / picture.size) * picture.size;
    return linear(window_of(picture.atlas_min, picture.atlas_size, picture.page), texel - picture.bounds.xy, 1.0).rgb;
#else
    return settings.unexplored.rgb;
#endif
}

// How much of a surface the unexplored colour takes the place of.
fn unexplored_share(state: vec3f) -> f32 {
#ifdef FOG_DEBUG
    return 0.0;
#else
    return (1.0 - state.y) * settings.unexplored.a;
#endif
}

// A premultiplied colour, drained and dimmed as far as it is out of sight.
fn dimmed(color: vec4f, state: vec3f) -> vec4f {
    let grey = dot(color.rgb, vec3f(0.299, 0.587, 0.114));
#ifdef FOG_DEBUG
    let shade = mix(mix(vec3f(0.12), vec3f(0.2, 0.3, 0.75), state.y), vec3f(1.0), state.x);
    return vec4f(mix(shade * (0.7 * color.a + 0.3 * grey), vec3f(color.a, 0.0, 0.0), state.z), color.a);
#else
    return vec4f(mix(mix(color.rgb, vec3f(grey), settings.drain) * settings.dimming, color.rgb, state.x), color.a);
#endif
}

fn fogged(color: vec4f, state: vec3f, pixel: vec2f) -> vec4f {
    return mix(dimmed(color, state), vec4f(unexplored_at(pixel), 1.0) * color.a, unexplored_share(state));
}
