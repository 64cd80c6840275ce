#define_import_path overlight::ground

// What the maps over the ground hold at any point. Nothing here takes a derivative.

#import overlight::view::{view, transform}
#import overlight::atlas::smooth_sampler
#import overlight::ground_map::{map_uv, is_on_map}

struct Ground {
    push_placing: vec4f,
    water_placing: vec4f,
    fluid_placing: vec4f,
    // The first tile in the floor's table of baked decals.
    floor_placing: vec4f,
    // Four waves: what x, y and 1 are multiplied by for their phases.
    gusts: mat3x4f,
    // From a bend to how far a card's top moves across the picture, and down it.
    card_axes: vec4f,
    // These have an entry for each dye.
    dye_colors: mat4x4f,
    in_air: vec4f,
    in_water: vec4f,
    mist_tops: vec4f,
    mist_heights: vec4f,
    // From a pixel to its place in the pictures of the water's bed and mirror image: an offset and a scale.
    water_pictures: vec3f,
    highest_water: f32,
    wind: vec2f,
    decal_corner: vec2f,
    decal_grid: vec2u,
    floor_size: vec2u,
    // Where that table is in the decals' lists.
    floor_start: u32,
    decal_cells_per_unit: f32,
    metre: f32,
    // The height of the water that mirrors.
    water_plane: f32,
}

@group(0) @binding(13) var<uniform> settings: Ground;
@group(0) @binding(14) var push_map: texture_2d<f32>;
@group(0) @binding(15) var water_map: texture_2d<f32>;
@group(0) @binding(16) var dye_map: texture_2d<f32>;

// Heights within this many metres count as the same.
const FLUSH: f32 = 0.002;

// A top leans by at most this share of its height.
const MOST_BEND: f32 = 0.8;

fn looked_up(map: texture_2d<f32>, placing: vec4f, point: vec2f) -> vec4f {
    let uv = map_uv(placing, transform(view.picture_from_ground, point));
    return select(vec4f(), textureSampleLevel(map, smooth_sampler, uv, 0.0), is_on_map(uv));
}

fn wind_at(point: vec2f) -> vec2f {
    let ramps = abs(fract(settings.gusts * vec3f(point, 1.0)) * 2.0 - 1.0);
    let waves = ramps * ramps * (3.0 - 2.0 * ramps);
    let along = 0.7 * waves.x * (1.0 + waves.y) + 0.6 * waves.z - 0.2;
    return settings.wind * along + vec2f(-settings.wind.y, settings.wind.x) * (0.5 * waves.w - 0.25);
}

fn push_at(point: vec2f) -> vec2f {
    let ways = looked_up(push_map, settings.push_placing, point);
    return ways.xz - ways.yw;
}

// How a plant's top moves, as shares of its height: along the ground, and down so that it keeps its length.
fn bend_at(point: vec2f, sway: f32) -> vec3f {
    let wanted = wind_at(point) + push_at(point);
    let bend = wanted * (sway * MOST_BEND * inverseSqrt(max(dot(wanted, wanted), 1.0)));
    let squared = dot(bend, bend);
    return vec3f(bend, squared * (0.5 + 0.2 * squared));
}

// How far from the shore it is, from 0 on land to 1; the surface's height over the plane; the depth over a flat bed;
// and the water's number, from 1, which does not survive filtering.
fn water_at(point: vec2f) -> vec4f {
    return looked_up(water_map, settings.water_placing, point);
}

// How far an actor sinks who stands on the surface.
fn wading_depth(foot: vec3f, most: f32) -> f32 {
    let water = water_at(foot.xy);
    return select(0.0, min(water.z, most), abs(settings.water_plane + water.y - foot.z) < 0.05 * settings.metre);
}

// In metres. It is negative above the surface.
fn depth_under_water(point: vec3f) -> f32 {
    return (settings.water_plane + water_at(point.xy).y - point.z) / settings.metre;
}

fn dyes_at(point: vec2f) -> vec4f {
    return looked_up(dye_map, settings.fluid_placing, point);
}

// The colour of some amounts of the dyes, and how much they hide.
fn cloud_of(amounts: vec4f) -> vec4f {
    let sum = dot(amounts, vec4f(1.0));
    return vec4f((settings.dye_colors * amounts).rgb / max(sum, 1e-6), 1.0 - exp(-sum));
}

fn mist_at(point: vec3f) -> vec4f {
    let below_top = saturate((settings.mist_tops - point.z) / settings.mist_heights);
    return cloud_of(dyes_at(point.xy) * settings.in_air * below_top * below_top * (3.0 - 2.0 * below_top));
}

fn debug_color(point: vec2f) -> vec3f {
#ifdef DEBUG_PUSH
    return vec3f(0.5 + 0.5 * (wind_at(point) + push_at(point)), 0.5);
#else ifdef DEBUG_WATER
    let water = water_at(point);
    return select(vec3f(0.15), vec3f(0.0, 1.0 - water.x, water.x), water.w > 0.5);
#else
    let dyes = dyes_at(point);
    return saturate(dyes.rgb + vec3f(dyes.aa, 0.0));
#endif
}
