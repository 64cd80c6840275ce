// Draws each particle as a quad. It is lit and fogged as any other surface.

#import overlight::view::{view, transform, pixel_of, clip_of, clip_at, standing_steps, STEPS, LYING_STEPS, SHEET_SINK_STEPS, OVERHEAD_ZONE}
#import overlight::atlas::{pictures, window_of, filtered, is_inside, NO_PICTURE}
#import overlight::light::lying_at
#import overlight::noise::perlin
#import overlight::pool
#import overlight::pool::{streams, styles, blocks, slots}
#import overlight::surface::surface_of
#import overlight::shade
#import overlight::shapes::TAU

// Each item is a key, and an index among the slots of `blocks`.
@group(2) @binding(4) var<storage> order: array<vec2u>;

const SPECK_DOT: u32 = 0u;
const SPECK_SQUARE: u32 = 1u;
const SPECK_DISC: u32 = 2u;
const SPECK_RING: u32 = 3u;
const SPECK_PUFF: u32 = 4u;

// Above those of `pool.wgsl`.
const NEEDS_SIGHT: u32 = 256u;

struct Varyings {
    @builtin(position) position: vec4f,
    // From -1 to 1.
    @location(0) corner: vec2f,
    @location(1) world: vec3f,
    @location(2) @interpolate(flat) color: vec4f,
    // The flags, the speck and the picture.
    @location(3) @interpolate(flat) packed: vec3u,
    // An image's frame as a corner and a size, or a puff's place in the noise and how far it has slid.
    @location(4) @interpolate(flat) detail: vec4f,
}

// Where a world's vector goes in the plane of a particle.
fn flattened(way: vec3f, flags: u32) -> vec2f {
#ifdef SCREEN
    return vec2f(way.x, way.y - way.z);
#else ifdef ORBITS
    return select(vec2f(dot(way, view.right), -dot(way, view.up)), way.xy, (flags & pool::LIES_FLAT) != 0u);
#else
    return select(transform(view.picture_from_ground, way.xy) - vec2f(0.0, way.z), way.xy, (flags & pool::LIES_FLAT) != 0u);
#endif
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32) -> Varyings {
#ifdef SORTED
    let quad = order[vertex >> 2u].y;
#else
    let quad = vertex >> 2u;
#endif
    let stream = blocks[quad >> 6u].stream;
    let index = blocks[quad >> 6u].start + (quad & 63u);
    let life = slots[index].life;
    var out: Varyings;
    if life >= 1.0 {
        out.position = vec4f(2.0, 2.0, 0.0, 1.0);
        return out;
    }
    let style = streams[stream].style;
    let flags = styles[style].flags;
    let speck = styles[style].speck;
    let position = slots[index].position;
    let roll = slots[index].roll;
    let rolls = unpack4x8unorm(roll);
    let age = life * mix(styles[style].lifetime.x, styles[style].lifetime.y, rolls.w);
    var size = pool::size_of(stream, style, life, roll);
    out.color = pool::color_of(stream, style, life, slots[index].color);
    out.color.a *= pool::share_within_bounds(stream, style, position, size);
#ifndef SCREEN
    // A dot that is too small for the pixels is spread over enough of them not to twinkle.
    let least = select(0.0, 2.0 / view.zoom, speck == SPECK_DOT);
    out.color.a *= saturate(size / max(least, 1e-9));
    size = max(size, least);
#endif

    out.corner = vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u)) * 2.0 - 1.0;
    let angle = styles[style].spin * (2.0 * rolls.y - 1.0) * age + select(0.0, TAU * rolls.z, styles[style].spin > 0.0);
    let streak = flattened(slots[index].velocity + vec3f(streams[stream].wind, 0.0), flags) * styles[style].stretch;
    let along = select(vec2f(cos(angle), sin(angle)), normalize(streak), dot(streak, streak) > 1e-12);
    var half = 0.5 * vec2f(size + length(streak), size);
    let picture = styles[style].picture;
    out.detail = vec4f(rolls.yz * 997.0, age * styles[style].slide, 0.0);
#ifdef IMAGES
    if picture != NO_PICTURE {
        let frames = styles[style].frames;
        let frame = floor(life * frames.x * frames.y);
        let cell = pictures[picture].size / frames;
        out.detail = vec4f(vec2f(frame % frames.x, floor((frame + 0.5) / frames.x)) * cell, cell);
        half.y *= cell.y / cell.x;
    }
#endif
    let offset = along * out.corner.x * half.x + vec2f(-along.y, along.x) * out.corner.y * half.y;
    out.packed = vec3u(flags | (streams[stream].needs_sight * NEEDS_SIGHT), speck, picture);
    out.world = streams[stream].home + position;

#ifdef SCREEN
    out.position = clip_of((flattened(out.world, flags) + offset) * view.scale_factor - view.tile_px, 0.0);
#else
    if (flags & pool::LIES_FLAT) != 0u {
        out.world += vec3f(offset, 0.0);
#ifdef ORBITS
        out.position = clip_at(out.world, 3.0 * LYING_STEPS);
#else
        let ground = transform(view.picture_from_ground, out.world.xy);
        out.position = clip_of(pixel_of(ground - vec2f(0.0, out.world.z)), standing_steps(ground.y) - 0.4 * SHEET_SINK_STEPS);
#endif
        out.position.z = select(out.position.z, (OVERHEAD_ZONE + 500000.0) / STEPS * out.position.w, (flags & pool::IS_OVERHEAD) != 0u);
    } else {
#ifdef HAS_DEEP_FLOOR
        // Its lower half must not sink into that.
        let nearer = max(1.5 * half.y - position.z + streams[stream].floor, 0.0);
#else
        let nearer = 0.0;
#endif
        out.position = pool::clip_of_point(out.world, nearer);
        out.position += vec4f(offset * vec2f(2.0, -2.0) * view.zoom / view.size_px, 0.0, 0.0);
    }
#endif
    return out;
}

// Each octave grows until it takes the place of the next coarser, so the cloud comes ever nearer.
fn puff(corner: vec2f, detail: vec4f) -> vec4f {
    var sum = vec3f();
    for (var octave = 0.0; octave < 4.0; octave += 1.0) {
        let level = octave + 1.0 - fract(detail.z);
        let weight = saturate(level) * saturate(4.0 - level) * exp2(-0.7 * level);
        sum += perlin(corner * 0.6 * exp2(level) + detail.xy, u32(i32(octave + floor(detail.z)))) * weight * vec3f(1.0, 1.0, 1.2);
    }
    let body = 1.0 - dot(corner, corner);
    let alpha = smoothstep(0.15, 0.85, body + 0.9 * sum.z * saturate(3.0 * body)) ;
    return vec4f(vec3f(saturate(0.93 + 0.1 * sum.y + 0.12 * sum.z)), 1.0) * alpha;
}

@fragment
fn fragment(in: Varyings) -> shade::Output {
    let flags = in.packed.x;
    let speck = in.packed.y;
    let pixel = max(length(dpdx(in.corner)), length(dpdy(in.corner)));
    let distance = length(in.corner);
    let body = saturate(1.0 - distance * distance);
    var shares = array(body * body, 1.0, saturate((1.0 - distance) / pixel), saturate(1.0 - abs(distance - 1.0 + max(pixel, 0.12)) / max(pixel, 0.12)));
    var color = vec4f(shares[min(speck, 3u)]);
#ifdef PUFFS
    if speck == SPECK_PUFF {
        color = puff(in.corner, in.detail);
    }
#endif
#ifdef IMAGES
    if in.packed.z != NO_PICTURE {
        let window = window_of(pictures[in.packed.z].atlas_min, pictures[in.packed.z].atlas_size, pictures[in.packed.z].page);
        let texel = clamp((0.5 + 0.5 * in.corner) * in.detail.zw, vec2f(0.5), in.detail.zw - 0.5);
        let at = in.detail.xy + texel - pictures[in.packed.z].bounds.xy;
        color = select(vec4f(), filtered(window, at, 0.5 * pixel * in.detail.z), is_inside(window, at));
    }
#endif
    var traits: shade::Traits;
    traits.position = in.position;
    traits.tint = in.color;
    traits.receiver = lying_at(in.world);
    traits.receiver.wrap = f32((flags & pool::LIES_FLAT) == 0u);
    traits.is_lit = (flags & pool::IS_LIT) != 0u;
    traits.is_additive = (flags & pool::IS_ADDITIVE) != 0u;
    traits.fog_ground = in.world.xy;
    traits.in_fog = select(shade::FOG_DISSOLVES, shade::FOG_HIDES, (flags & NEEDS_SIGHT) != 0u);
    return shade::shade(surface_of(color), traits);
}
