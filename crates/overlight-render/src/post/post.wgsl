// Bloom, and the tone map.

#import overlight::color::{linear_from_srgb, srgb_from_linear, straight_light}
#import overlight::full_screen

struct Settings {
    strength: f32,
    threshold: f32,
    tone_map: u32,
}

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var glow: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
@group(0) @binding(3) var<uniform> settings: Settings;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn glow_at(uv: vec2f) -> vec3f {
    let color = textureSampleLevel(glow, smooth_sampler, uv, 0.0).rgb;
#ifdef FIRST
    let light = linear_from_srgb(min(color, vec3f(8.0)));
    return light * (max(peak(light) - settings.threshold, 0.0) / max(peak(light), 1e-6));
#else
    return color;
#endif
}

// Four smooth taps this many texels from the middle, along the diagonals.
fn blurred(uv: vec2f, texels: f32) -> vec3f {
    let arm = texels / vec2f(textureDimensions(glow));
    let other = vec2f(arm.x, -arm.y);
    return (glow_at(uv + arm) + glow_at(uv - arm) + glow_at(uv + other) + glow_at(uv - other)) / 4.0;
}

// Colours up to the knee stay as the artist made them. Beyond it the brightest channel eases towards 1, and what
// that takes off whitens the others.
fn tone_mapped(light: vec3f) -> vec3f {
    const KNEE: f32 = 0.8;
    let before = max(peak(light), KNEE);
    let after = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (before + 1.0 - 2.0 * KNEE);
    return mix(light * (after / before), vec3f(after), 1.0 - 1.0 / (1.0 + 0.2 * (before - after)));
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
#ifdef FINISH
    let stored = textureLoad(picture, vec2i(in.position.xy), 0);
    var light = straight_light(stored);
#ifdef BLOOM
    let bloom = glow_at(in.uv) * settings.strength;
    let weight = max(light.a, saturate(srgb_from_linear(vec3f(peak(bloom))).x));
    light = vec4f((light.rgb * light.a + bloom) / max(weight, 1e-6), weight);
#endif
    let color = select(light.rgb, tone_mapped(light.rgb), settings.tone_map != 0u);
    return vec4f(saturate(srgb_from_linear(color)) * light.a, stored.a);
#else ifdef UP
    // The finer level keeps the rest.
    return vec4f(blurred(in.uv, 0.75), 1.0) * 0.6;
#else
    return vec4f(blurred(in.uv, 1.0), 1.0);
#endif
}
