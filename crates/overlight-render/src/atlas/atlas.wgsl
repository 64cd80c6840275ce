#define_import_path overlight::atlas

struct Picture {
    // The corners of what is drawn, in the image's own texels.
    bounds: vec4f,
    // Two 16-bit numbers each.
    atlas_min: u32,
    atlas_size: u32,
    // The lowest eight bits. The highest three are the flags below.
    page: u32,
    has_diamond: u32,
    diamond: vec4f,
    size: vec2f,
    padding: vec2u,
}

// In place of a picture's index.
const NO_PICTURE: u32 = 0xffffffffu;

const NO_MIPS: u32 = 0x80000000u;
const HAS_RELIEF: u32 = 0x40000000u;
const HAS_GLOW: u32 = 0x20000000u;

@group(1) @binding(0) var pages: texture_2d_array<f32>;
@group(1) @binding(1) var smooth_sampler: sampler;
@group(1) @binding(2) var<storage> pictures: array<Picture>;

// An image's rectangle in the atlas, in texels.
struct Window {
    corner: vec2f,
    size: vec2f,
    page: u32,
}

fn unpack_pair(pair: u32) -> vec2f {
    return vec2f(vec2i(i32(pair & 0xffffu), i32(pair >> 16u)));
}

fn window_of(atlas_min: u32, atlas_size: u32, page: u32) -> Window {
    return Window(unpack_pair(atlas_min), unpack_pair(atlas_size), page & 0xffu);
}

fn footprint_in(page: u32, footprint: f32) -> f32 {
    return select(footprint, min(footprint, 1.0), (page & NO_MIPS) != 0u);
}

// Under an image's colours lies its relief, if it has one, and then its glow.
fn plane_of(window: Window, plane: f32) -> Window {
    return Window(window.corner + vec2f(0.0, ceil(window.size.y / 16.0) * 16.0 * plane), window.size, window.page);
}

fn glow_plane_of(window: Window, page: u32) -> Window {
    return plane_of(window, select(1.0, 2.0, (page & HAS_RELIEF) != 0u));
}

// A normal's x and y, from a texel of relief.
fn slope_of(relief: vec4f) -> vec2f {
    return (relief.xy * 255.0 - 128.0) / 127.0;
}

fn is_inside(window: Window, at: vec2f) -> bool {
    return all(at >= vec2f()) && all(at < window.size);
}

// `at` counts from the window's corner here and below, which keeps it precise.
fn nearest(window: Window, at: vec2f) -> vec4f {
    return textureLoad(pages, vec2i(window.corner + clamp(floor(at), vec2f(), window.size - 1.0)), window.page, 0);
}

// `footprint` is how many texels one pixel spans.
fn linear(window: Window, at: vec2f, footprint: f32) -> vec4f {
    let level = clamp(log2(footprint), 0.0, f32(textureNumLevels(pages) - 1u));
    let inset = 0.5 * exp2(ceil(level));
    let inside = max(min(at, window.size - inset), vec2f(inset));
    return textureSampleLevel(pages, smooth_sampler, (window.corner + inside) / vec2f(textureDimensions(pages)), window.page, level);
}

// Texels stay square, and blend only within the pixel that holds their border.
fn sharpened(at: vec2f, footprint: f32) -> vec2f {
    let border = round(at);
    return border + clamp((at - border) / min(footprint, 1.0), vec2f(-0.5), vec2f(0.5));
}

fn sharp(window: Window, at: vec2f, footprint: f32) -> vec4f {
    return linear(window, sharpened(at, footprint), footprint);
}

// Samples with the filter that the pipeline was made for.
fn filtered(window: Window, at: vec2f, footprint: f32) -> vec4f {
#ifdef FILTER_LINEAR
    return linear(window, at, footprint);
#else ifdef FILTER_SHARP
    return sharp(window, at, footprint);
#else ifdef COVERAGE
    // The nearest texel's colour, with the share of the pixel that the mask covers.
    let texel = nearest(window, at);
    let covered = sharp(window, at, min(footprint, 1.0));
    return select(covered, texel * covered.a, texel.a == 1.0);
#else
    return nearest(window, at);
#endif
}
