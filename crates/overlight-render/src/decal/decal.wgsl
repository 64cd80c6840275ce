#define_import_path overlight::decal

// Sums the decals that lie on a point. A page of baked ones is one more decal, with a texture of its own.

#import overlight::view::units_per_pixel
#import overlight::atlas::{unpack_pair, smooth_sampler}
#import overlight::ground::settings
#import overlight::splat::{Splat, splat_at, FILTER_BITS}

struct Decal {
    // From the world to its box.
    rows: mat3x4f,
    normal: u32,
    texels_per_unit: f32,
    // For a page, its corner in the texture.
    picture: u32,
    tint: u32,
    flags: u32,
}

@group(0) @binding(17) var baked: texture_2d<f32>;
@group(0) @binding(18) var<storage> decals: array<Decal>;
// Where each cell's list of pages starts and its list of live decals, where the last ends, and then the lists.
@group(0) @binding(19) var<storage> decal_lists: array<u32>;

const ON_ACTORS: u32 = 4u;
const ONLY_IN_SIGHT: u32 = 8u;
const HAS_PLANES: u32 = 16u;

// As in `baked.rs`.
const PAGE_SIDE: f32 = 128.0;
const SLOT_SIDE: f32 = 130.0;

// All are multiplied by the colour's alpha.
struct Stain {
    color: vec4f,
    lean: vec3f,
    glow: vec3f,
}

fn page_texel(at: vec2f, flags: u32) -> vec4f {
#ifdef SMOOTH_DECALS
    if (flags & FILTER_BITS) != 0u {
        return textureSampleLevel(baked, smooth_sampler, at / vec2f(textureDimensions(baked)), 0.0);
    }
#endif
    return textureLoad(baked, vec2i(at), 0);
}

fn page_at(corner: u32, flags: u32, uv: vec2f) -> Splat {
    let at = unpack_pair(corner) + uv * PAGE_SIDE;
    var found = Splat(page_texel(at, flags), vec2f(), vec3f());
    if (flags & HAS_PLANES) != 0u {
#ifdef RELIEF
        found.slope = (page_texel(at + vec2f(0.0, SLOT_SIDE), flags).xy * 255.0 - 128.0 * found.color.a) / 127.0;
#endif
#ifdef GLOW
        found.glow = page_texel(at + vec2f(0.0, 2.0 * SLOT_SIDE), flags).rgb;
#endif
    }
    return found;
}

// The point that is asked about.
struct Spot {
    position: vec4f,
    // The way out of its surface. With none, nothing lands on it.
    plane: vec3f,
    is_actor: bool,
    // How far it is in sight.
    sight: f32,
}

fn is_in_box(at: vec3f) -> bool {
    return all(at >= vec3f(0.0, 0.0, -1.0)) && all(at < vec3f(1.0));
}

fn stained(under: Stain, spot: Spot, index: u32, flags: u32, found: Splat) -> Stain {
    var share = saturate(dot(spot.plane, unpack4x8snorm(decals[index].normal).xyz) * 5.0 - 1.5);
    share *= select(1.0, spot.sight, (flags & ONLY_IN_SIGHT) != 0u) * f32(!spot.is_actor || (flags & ON_ACTORS) != 0u);
    let left = 1.0 - found.color.a * share;
    var lean = vec3f();
#ifdef RELIEF
    lean = normalize(decals[index].rows[0].xyz) * found.slope.x + normalize(decals[index].rows[1].xyz) * found.slope.y;
#endif
    return Stain(under.color * left + found.color * share, under.lean * left + lean * share, under.glow * left + found.glow * share);
}

// The index of a cell's first list. Off the grid it is one with no entries.
fn lists_at(point: vec2f) -> u32 {
    let cell = (point - settings.decal_corner) * settings.decal_cells_per_unit;
    let is_on_grid = all(cell >= vec2f()) && all(cell < vec2f(settings.decal_grid));
    return 2u * select(settings.decal_grid.x * settings.decal_grid.y, u32(cell.y) * settings.decal_grid.x + u32(cell.x), is_on_grid);
}

fn count_at(point: vec2f) -> f32 {
    return f32(decal_lists[lists_at(point) + 2u] - decal_lists[lists_at(point)]);
}

fn stain_at(spot: Spot) -> Stain {
    var stain: Stain;
    let list = lists_at(spot.position.xy);
    let first_live = decal_lists[list + 1u];
#ifdef BAKED_DECALS
    // The loops test at their ends, as in `light.wgsl`.
    var page = decal_lists[list];
    if page < first_live {
        loop {
            let index = decal_lists[page];
            let at = spot.position * decals[index].rows;
            if is_in_box(at) {
                let flags = decals[index].flags;
                stain = stained(stain, spot, index, flags, page_at(decals[index].picture, flags, at.xy));
            }
            page++;
            if page >= first_live { break; }
        }
    }
#endif
    let end = decal_lists[list + 2u];
    let pixel = units_per_pixel(spot.position.xyz);
    var next = first_live;
    if next < end {
        loop {
            let index = decal_lists[next];
            let at = spot.position * decals[index].rows;
            if is_in_box(at) {
                let flags = decals[index].flags;
                let found = splat_at(decals[index].picture, decals[index].tint, flags, at.xy, pixel * decals[index].texels_per_unit);
                stain = stained(stain, spot, index, flags, found);
            }
            next++;
            if next >= end { break; }
        }
    }
    return stain;
}
