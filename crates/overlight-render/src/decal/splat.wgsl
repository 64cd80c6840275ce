#define_import_path overlight::splat

// What a decal's image holds at a point.

#import overlight::atlas::{pictures, window_of, nearest, linear, sharpened, is_inside, plane_of, Window, HAS_RELIEF, HAS_GLOW, glow_plane_of, slope_of}

const FILTER_BITS: u32 = 3u;

// All are multiplied by the colour's alpha.
struct Splat {
    color: vec4f,
    // Its normal's lean to its right and down.
    slope: vec2f,
    glow: vec3f,
}

fn sampled(window: Window, at: vec2f, footprint: f32, flags: u32) -> vec4f {
#ifdef SMOOTH_DECALS
    if (flags & FILTER_BITS) != 0u {
        return linear(window, select(at, sharpened(at, footprint), (flags & FILTER_BITS) == 2u), footprint);
    }
#endif
    return nearest(window, at);
}

// The highest byte of `flags` is its glow. `footprint` is worked out with no derivatives, which jump at any edge.
fn splat_at(index: u32, tint: u32, flags: u32, uv: vec2f, footprint: f32) -> Splat {
    let bounds = pictures[index].bounds;
    let page = pictures[index].page;
    let window = window_of(pictures[index].atlas_min, pictures[index].atlas_size, page);
    let at = (uv * pictures[index].size - bounds.xy) * window.size / (bounds.zw - bounds.xy);
    var found: Splat;
    if !is_inside(window, at) {
        return found;
    }
    let shares = unpack4x8unorm(tint);
    found.color = sampled(window, at, footprint, flags) * vec4f(shares.rgb, 1.0) * shares.a;
#ifdef RELIEF
    if (page & HAS_RELIEF) != 0u {
        found.slope = slope_of(sampled(plane_of(window, 1.0), at, footprint, flags)) * found.color.a;
    }
#endif
#ifdef GLOW
    found.glow = found.color.rgb * unpack4x8unorm(flags).w;
    if (page & HAS_GLOW) != 0u {
        found.glow += sampled(glow_plane_of(window, page), at, footprint, flags).rgb * found.color.a;
    }
#endif
    return found;
}
