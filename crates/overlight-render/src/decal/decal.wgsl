#define_import_path overlight::decal

// Sums the decals that lie on a point. A page of baked ones is one more decal, with a texture of its own.

#import overlight::view::{view, transform, units_per_pixel}
#import overlight::atlas::{unpack_pair, smooth_sampler}
#import overlight::ground::settings
#import overlight::ground_map::map_uv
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
// Where each cell's list of pages starts and its list of live decals, where the last ends, the lists, and then the
// table of `floor.rs`.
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

fn page_at(corner: vec2f, flags: u32, uv: vec2f) -> Splat {
    let at = corner + uv * PAGE_SIDE;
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

// The ways to a decal's right, down it and out of it.
fn axes_of(index: u32) -> mat3x3f {
    return mat3x3f(decals[index].rows[0].xyz, decals[index].rows[1].xyz, unpack4x8snorm(decals[index].normal).xyz);
}

fn stained(under: Stain, spot: Spot, axes: mat3x3f, flags: u32, found: Splat) -> Stain {
    var share = saturate(dot(spot.plane, axes[2]) * 5.0 - 1.5);
    share *= select(1.0, spot.sight, (flags & ONLY_IN_SIGHT) != 0u) * f32(!spot.is_actor || (flags & ON_ACTORS) != 0u);
    let left = 1.0 - found.color.a * share;
    var lean = vec3f();
#ifdef RELIEF
    lean = normalize(axes[0]) * found.slope.x + normalize(axes[1]) * found.slope.y;
#endif
    return Stain(under.color * left + found.color * share, under.lean * left + lean * share, under.glow * left + found.glow * share);
}

// Off the grid it is one past the last cell, which holds nothing.
fn index_on_grid(cell: vec2f, size: vec2u) -> u32 {
    return select(size.x * size.y, u32(cell.y) * size.x + u32(cell.x), all(cell >= vec2f()) && all(cell < vec2f(size)));
}

// The index of a cell's first list.
fn lists_at(point: vec2f) -> u32 {
    return 2u * index_on_grid((point - settings.decal_corner) * settings.decal_cells_per_unit, settings.decal_grid);
}

struct FloorPage {
    corner: vec2f,
    flags: u32,
    uv: vec2f,
    // The heights that it reaches. They are the same where there is none.
    low: f32,
    high: f32,
}

fn floor_page_at(point: vec2f) -> FloorPage {
    let tile = map_uv(settings.floor_placing, transform(view.picture_from_ground, point));
    let entry = settings.floor_start + 3u * index_on_grid(tile, settings.floor_size);
    let word = decal_lists[entry];
    let corner = vec2f(vec2i(i32(word & 0xfffu), i32((word >> 12u) & 0x1fffu)));
    return FloorPage(corner, word >> 25u, fract(tile), bitcast<f32>(decal_lists[entry + 1u]), bitcast<f32>(decal_lists[entry + 2u]));
}

fn count_at(point: vec2f) -> f32 {
    var count = decal_lists[lists_at(point) + 2u] - decal_lists[lists_at(point)];
#ifdef BAKED_DECALS
    let first = floor_page_at(point);
    count += u32(first.low < first.high);
#endif
    return f32(count);
}

fn stain_at(spot: Spot) -> Stain {
    var stain: Stain;
    let list = lists_at(spot.position.xy);
    let first_live = decal_lists[list + 1u];
#ifdef BAKED_DECALS
    let first = floor_page_at(spot.position.xy);
    if spot.position.z >= first.low && spot.position.z < first.high {
        let across = view.picture_from_ground;
        let axes = mat3x3f(vec3f(across.xz, 0.0), vec3f(across.yw, 0.0), vec3f(0.0, 0.0, 1.0));
        stain = stained(stain, spot, axes, first.flags, page_at(first.corner, first.flags, first.uv));
    }
    // The loops test at their ends, as in `light.wgsl`.
    var page = decal_lists[list];
    if page < first_live {
        loop {
            let index = decal_lists[page];
            let at = spot.position * decals[index].rows;
            if is_in_box(at) {
                let flags = decals[index].flags;
                stain = stained(stain, spot, axes_of(index), flags, page_at(unpack_pair(decals[index].picture), flags, at.xy));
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
                stain = stained(stain, spot, axes_of(index), flags, found);
            }
            next++;
            if next >= end { break; }
        }
    }
    return stain;
}
