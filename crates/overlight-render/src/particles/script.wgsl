#define_import_path overlight::script

// What a swarm's script is given, and can ask. docs/particles.md describes it for users.

#import overlight::atlas::{pictures, window_of, linear, is_inside, smooth_sampler, NO_PICTURE}
#import overlight::ground
#import overlight::pool::{streams, styles, emitter_of}

@group(2) @binding(8) var trail: texture_2d<f32>;

// Lengths are in metres, from the emitter, along the world's axes.
struct Particle {
    position: vec3f,
    velocity: vec3f,
    // Multiplies its swarm's colour. Straight alpha.
    color: vec4f,
    // It ends when its age reaches its lifetime.
    age: f32,
    lifetime: f32,
    // Four numbers from 0 to 1 that stay the same.
    random: vec4f,
    params: vec4f,
}

var<private> own_stream: u32;

// From 0 to 1 over the swarm's area.
fn area_uv(position: vec3f) -> vec2f {
    let style = streams[own_stream].style;
    let from_middle = position - styles[style].offset;
    return 0.5 + vec2f(from_middle.x, from_middle.y - from_middle.z) / styles[style].area;
}

// The emitter's mask, premultiplied. It is clear if there is none.
fn mask_at(position: vec3f) -> vec4f {
    let index = streams[own_stream].mask;
    if index == NO_PICTURE {
        return vec4f();
    }
    let window = window_of(pictures[index].atlas_min, pictures[index].atlas_size, pictures[index].page);
    let at = area_uv(position) * pictures[index].size - pictures[index].bounds.xy;
    return select(vec4f(), linear(window, at, 1.0), is_inside(window, at));
}

// The light in the swarm's trail.
fn trail_at(position: vec3f) -> vec3f {
    return textureSampleLevel(trail, smooth_sampler, area_uv(position), 0.0).rgb;
}

fn in_world(position: vec3f) -> vec3f {
    return streams[own_stream].home + emitter_of(own_stream) + position * streams[own_stream].unit;
}

// How foliage is bent there by trails and blasts.
fn push_at(position: vec3f) -> vec2f {
    return ground::push_at(in_world(position).xy);
}

// How much of each dye is there.
fn dyes_at(position: vec3f) -> vec4f {
    return ground::dyes_at(in_world(position).xy);
}

// How far into water it is, from 0 on land to 1.
fn water_at(position: vec3f) -> f32 {
    return ground::water_at(in_world(position).xy).x;
}
