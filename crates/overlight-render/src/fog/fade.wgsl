// Moves the fog's map a step towards what is in sight (red) and what is explored (green).

#import overlight::full_screen
#import overlight::shapes::golden_turn

struct Fade {
    // From this map's uv to that of the map before, and to the explored squares' bits.
    before: vec4f,
    explored_axes: vec4f,
    explored_corner: vec2f,
    explored_size: vec2u,
    step: f32,
    // How many texels an explored square spans.
    sharpness: f32,
}

@group(0) @binding(0) var<uniform> fade: Fade;
// With `SOFT`, what `AT_ONCE` has made of it.
@group(0) @binding(1) var sight: texture_2d<f32>;
@group(0) @binding(2) var<storage> explored: array<u32>;
@group(0) @binding(3) var before: texture_2d<f32>;
@group(0) @binding(4) var smooths: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

// A bit and the one after it.
fn two_bits(first: u32) -> vec2f {
    var bits = explored[first >> 5u] >> (first & 31u);
    if (first & 31u) == 31u {
        bits |= explored[(first >> 5u) + 1u] << 1u;
    }
    return vec2f(vec2u(bits, bits >> 1u) & vec2u(1u));
}

// The line half way between the squares' middles is smooth, where their own edges are steps.
fn explored_at(uv: vec2f) -> f32 {
    let at = fade.explored_corner + fade.explored_axes.xy * uv.x + fade.explored_axes.zw * uv.y;
    let square = min(vec2u(at), fade.explored_size - 2u);
    let first = square.y * fade.explored_size.x + square.x;
    let columns = mix(two_bits(first), two_bits(first + fade.explored_size.x), fract(at.y));
    return saturate((mix(columns.x, columns.y, fract(at.x)) - 0.5) * fade.sharpness + 0.5);
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
    let own = textureLoad(sight, vec2u(in.position.xy), 0);
#ifdef SOFT
    // It fades inwards from the edge, and so shows nothing that lies beyond.
    var goal = vec2f();
    var arm = vec2f(6.0, 0.0);
    for (var tap = 0.5; tap < 16.0; tap += 1.0) {
        let uv = in.uv + arm * sqrt(tap / 16.0) / vec2f(textureDimensions(sight));
        goal += textureSampleLevel(sight, smooths, uv, 0.0).rg / 16.0;
        arm = golden_turn(arm);
    }
    goal = smoothstep(vec2f(0.4), vec2f(0.95), goal) * own.rg;
#else
    var goal = vec2f(own.r);
    if own.r < 1.0 {
        goal.y = explored_at(in.uv);
    }
#endif
#ifndef AT_ONCE
    let uv = fade.before.xy + in.uv * fade.before.zw;
    if fade.step < 1.0 && all(uv == saturate(uv)) {
        let old = textureSampleLevel(before, smooths, uv, 0.0).rg;
        goal = clamp(goal, old - fade.step, old + fade.step);
    }
#endif
    return vec4f(goal, own.b, 1.0);
}
