#define_import_path overlight::decal

// Sums the decals that lie on a point. A page of baked ones is one more decal, with a texture of its own.

#import overlight::view::units_per_pixel
#import overlight::atlas::{unpack_pair, smooth_sampler}
#import overlight::ground::settings
#import overlight::splat::{Splat, splat_at, FILTER_BITS}

struct Decal {
    // From the world to its box.
    rows: mat3x4f,
    normal: vec3f,
    texels_per_unit: f32,
    // For a page, its corner in the texture.
    picture: u32,
    tint: u32,
    flags: u32,
}

@group(0) @binding(17) var baked: texture_2d<f32>;
@group(0) @binding(18) var<storage> decals: array<Decal>;
// Where each cell's list starts, where the last ends, and then the lists.
@group(0) @binding(19) var<storage> decal_lists: array<u32>;

const ON_ACTORS: u32 = 4u;
const ONLY_IN_SIGHT: u32 = 8u;
const IS_PAGE: u32 = 16u;
const HAS_PLANES: u32 = 32u;

// As in `baked.rs`.
const PAGE_SIDE: f32 = 128.0;
const SLOT_SIDE: f32 = 130.0;

// All but the count are multiplied by the colour's alpha.
struct Stain {
    color: vec4f,
    lean: vec3f,
    glow: vec3f,
    count: f32,
}

fn page_texel(at: vec2f, flags: u32) -> vec4f {
    if (flags & FILTER_BITS) == 0u {
        return textureLoad(baked, vec2i(at), 0);
    }
    return textureSampleLevel(baked, smooth_sampler, at / vec2f(textureDimensions(baked)), 0.0);
}

fn page_at(corner: u32, flags: u32, uv: vec2f) -> Splat {
    let at = unpack_pair(corner) + uv * PAGE_SIDE;
    var found = Splat(page_texel(at, flags), vec2f(), vec3f());
    if (flags & HAS_PLANES) != 0u {
        found.slope = (page_texel(at + vec2f(0.0, SLOT_SIDE), flags).xy * 255.0 - 128.0 * found.color.a) / 127.0;
        found.glow = page_texel(at + vec2f(0.0, 2.0 * SLOT_SIDE), flags).rgb;
    }
    return found;
}

// `plane` is the way out of the surface, and `sight` how far the point is in sight.
fn stain_at(point: vec3f, plane: vec3f, is_actor: bool, sight: f32) -> Stain {
    var stain: Stain;
    let cell = (point.xy - settings.decal_corner) * settings.decal_cells_per_unit;
    if any(cell < vec2f()) || any(cell >= vec2f(settings.decal_grid)) {
        return stain;
    }
    let list = u32(cell.y) * settings.decal_grid.x + u32(cell.x);
    let end = decal_lists[list + 1u];
    let pixel = units_per_pixel(point);
    for (var next = decal_lists[list]; next < end; next++) {
        let index = decal_lists[next];
        let rows = decals[index].rows;
        let at = vec4f(point, 1.0) * rows;
        stain.count += 1.0;
        if any(at < vec3f(0.0, 0.0, -1.0)) || any(at >= vec3f(1.0)) {
            continue;
        }
        let flags = decals[index].flags;
        var share = saturate(dot(plane, decals[index].normal) * 5.0 - 1.5) * select(1.0, sight, (flags & ONLY_IN_SIGHT) != 0u);
        share = select(share, 0.0, is_actor && (flags & ON_ACTORS) == 0u);
        var found: Splat;
        if (flags & IS_PAGE) != 0u {
            found = page_at(decals[index].picture, flags, at.xy);
        } else {
            found = splat_at(decals[index].picture, decals[index].tint, flags, at.xy, pixel * decals[index].texels_per_unit);
        }
        let left = 1.0 - found.color.a * share;
        stain.color = stain.color * left + found.color * share;
#ifdef RELIEF
        stain.lean = stain.lean * left + (normalize(rows[0].xyz) * found.slope.x + normalize(rows[1].xyz) * found.slope.y) * share;
#endif
        stain.glow = stain.glow * left + found.glow * share;
    }
    return stain;
}
