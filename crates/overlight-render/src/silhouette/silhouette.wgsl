#define_import_path overlight::silhouette

#import overlight::view::{view, STEPS}

// A mark is two words. The first is the colour. The second holds the actor's depth in steps, which also tells actors
// apart, then half its height, its pattern, and whether the depth buffer is unaware of it.
//
// In a deep scene an actor has many depths. The mark holds each pixel's, and its lowest bits name the actor.
//
// Where nothing needs its depth, only its number in the palette is stored. A sprite's record has that in place of it.
const DEPTH_BITS: u32 = 0x7fffffu;
const NAME_BITS: u32 = 0x3fu;
const STATURE_SHIFT: u32 = 23u;
const PATTERN_SHIFT: u32 = 29u;
const NOT_IN_DEPTH_BUFFER: u32 = 0x80000000u;
const PATTERN_FILL: u32 = 0u;
const PATTERN_HATCH: u32 = 2u;

#ifdef MULTISAMPLED
@group(3) @binding(0) var nearest_marks: texture_multisampled_2d<u32>;
@group(3) @binding(1) var next_marks: texture_multisampled_2d<u32>;
const SAMPLES: i32 = 4;
#else
@group(3) @binding(0) var nearest_marks: texture_2d<u32>;
// The palette, unless actors cover each other.
@group(3) @binding(1) var next_marks: texture_2d<u32>;
const SAMPLES: i32 = 1;
#endif

// A sprite's mark, from that in its record.
fn worn(mark: vec2u, depth: u32) -> vec2u {
#ifdef NUMBERED_MARK
    return vec2u(mark.y & DEPTH_BITS, 0u);
#else
    return select(vec2u(), vec2u(mark.x, (mark.y & ~DEPTH_BITS) | depth), mark.y != 0u);
#endif
}

// For an actor that writes no depth, or only where it is opaque.
fn soft_mark(mark: vec2u, alpha: f32) -> vec2u {
    let opacity = u32(f32(mark.x >> 24u) * saturate(2.0 * alpha) + 0.5);
    return vec2u((mark.x & 0xffffffu) | (opacity << 24u), mark.y | NOT_IN_DEPTH_BUFFER);
}

fn stored(mark: vec2u) -> vec4u {
#ifdef MULTISAMPLED
    return vec4u(mark & vec2u(0xffffu), mark >> vec2u(16u));
#else
    return vec4u(mark, 0u, 0u);
#endif
}

fn loaded(texel: vec4u) -> vec2u {
#ifdef MULTISAMPLED
    return texel.xy | (texel.zw << vec2u(16u));
#else ifdef DEEP
    return texel.xy;
#else ifdef ACTORS_COVER
    return texel.xy;
#else
    // A number has no second word.
    return select(texel.xy, textureLoad(next_marks, vec2u(texel.x & 0xffu, 0u), 0).xy, texel.y == 0u);
#endif
}

fn is_same_actor(a: vec2u, b: vec2u) -> bool {
#ifdef DEEP
    return (((a.x ^ b.x) & 0xffffffu) | ((a.y ^ b.y) & NAME_BITS)) == 0u && (a.y == 0u) == (b.y == 0u);
#else
    return ((a.y ^ b.y) & DEPTH_BITS) == 0u;
#endif
}

fn mark_at(mark: vec2u, position: vec4f) -> vec2u {
#ifdef DEEP
    return vec2u(mark.x, mark.y | (min(u32(position.z * STEPS), DEPTH_BITS) & ~NAME_BITS));
#else
    return mark;
#endif
}

// A fragment that has passed the depth test is in front of a solid actor, though maybe not at this sample.
fn is_in_front(position: vec4f, mark: vec2u) -> bool {
    let is_solid = (mark.y & NOT_IN_DEPTH_BUFFER) == 0u;
    let depth = mark.y & DEPTH_BITS;
#ifdef DEEP
    return is_solid && SAMPLES == 1 || position.z * STEPS > f32(select(depth | NAME_BITS, depth & ~NAME_BITS, is_solid));
#else
    return is_solid || position.z * STEPS > f32(depth) + 0.5;
#endif
}

fn nearest_mark(pixel: vec2i, sample: i32) -> vec2u {
    return loaded(textureLoad(nearest_marks, pixel, sample));
}

// The nearest mark that is not the covering actor's own.
fn mark_under(pixel: vec2i, sample: i32, own: vec2u) -> vec2u {
    let mark = nearest_mark(pixel, sample);
#ifdef ACTORS_COVER
    if is_same_actor(mark, own) {
        // Along its edge, an actor may be in both layers of a pixel's samples.
        let next = loaded(textureLoad(next_marks, pixel, sample));
        return select(next, vec2u(), is_same_actor(next, own));
    }
#endif
    return mark;
}

fn is_in_pattern(pixel: vec2i, mark: vec2u, own: vec2u) -> bool {
    let pattern = (mark.y >> PATTERN_SHIFT) & 3u;
    if pattern == PATTERN_FILL {
        return true;
    }
    let texel_px = max(i32(round(view.zoom)), 1);
    var step = vec2i(texel_px, 0);
    for (var side = 0; side < 4; side++) {
        let beside = clamp(pixel + step, vec2i(), vec2i(view.size_px) - 1);
        if !is_same_actor(mark_under(beside, 0, own), mark) {
            return true;
        }
        step = vec2i(-step.y, step.x);
    }
    // The lines are fixed to the ground, so that they hold still under a moving camera.
    let texel = vec2i(floor((vec2f(pixel) + 0.5 - view.origin_px) / f32(texel_px)));
    return pattern == PATTERN_HATCH && ((texel.x + texel.y) & 3) == 0;
}

struct Reveal {
    // The silhouette that shows through the fragment, premultiplied.
    color: vec4f,
    is_over_actor: bool,
}

fn reveal(position: vec4f, up_to_stature: u32, own: vec2u) -> Reveal {
    let pixel = vec2i(position.xy);
    var result = Reveal(vec4f(), false);
    for (var sample = 0; sample < SAMPLES; sample++) {
        let mark = mark_under(pixel, sample, own);
        var shows = is_in_front(position, mark) && ((mark.y >> STATURE_SHIFT) & 63u) <= up_to_stature;
#ifdef PATTERNS
        shows = shows && mark.y != 0u && is_in_pattern(pixel, mark, own);
#endif
        let color = unpack4x8unorm(mark.x);
        result.color += select(vec4f(), vec4f(color.rgb, 1.0) * color.a / f32(SAMPLES), shows);
        result.is_over_actor |= mark.y != 0u;
    }
    return result;
}
