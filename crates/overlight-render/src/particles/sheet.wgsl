// Draws a picture that was made in this frame: a trail as one quad, or a mirror image as a grid of particles.

#import overlight::view::{view, transform, pixel_of, clip_of, clip_at, clip_on_card, standing_steps, anchor_steps, STEPS, LYING_STEPS, SHEET_SINK_STEPS, ZONE_STANDING}
#import overlight::atlas::smooth_sampler
#import overlight::noise::{hash, perlin}
#import overlight::surface::surface_of
#import overlight::name as names
#import overlight::shade
#import overlight::shapes::TAU

struct Sheet {
    // A trail's middle, or where a mirror image stands, relative to the view's origin.
    anchor: vec3f,
    is_flat: u32,
    // In world units for a trail. For a mirror image they are pixels, and its foot shows in the row `foot_px`.
    corner: vec2f,
    size: vec2f,
    grid: vec2u,
    foot_px: f32,
    shimmer: f32,
    burst: f32,
    tint: u32,
    seed: u32,
    in_fog: u32,
}

@group(2) @binding(0) var<uniform> sheet: Sheet;
@group(2) @binding(1) var picture: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) ground: vec2f,
    // Its opacity, and how far it glints.
    @location(2) @interpolate(flat) gleam: vec2f,
}

fn of_mirror_image(cell: vec2u, corner: vec2f) -> Varyings {
    let grid = vec2f(sheet.grid);
    let middle = (vec2f(cell) + 0.5) / grid;
    let rolls = unpack4x8unorm(hash(vec2i(cell), sheet.seed));
    let wave = perlin(vec2f(2.0 * middle.x, 7.0 * middle.y + 2.56 * view.time), sheet.seed).z;
    let twinkle = sin(TAU * (rolls.x + view.time));
    let flown = sheet.burst * (2.0 - sheet.burst);
    let thrown = ((middle - vec2f(0.5, 0.6)) * (0.5 + 1.5 * rolls.y) + (rolls.zw - 0.5) * 0.5) * flown;
    let at = middle + thrown + vec2f(0.03 * wave * sheet.shimmer, 0.0) + (corner - 0.5) / grid * (1.0 - 0.5 * sheet.burst);
    let pixel = sheet.corner + at * sheet.size;
#ifdef ORBITS
    let on_card = clip_on_card(sheet.anchor, vec2f(0.0, sheet.foot_px - pixel.y) * clip_at(sheet.anchor, 0.0).w / view.zoom, 0.0);
    let steps = on_card.z / on_card.w * STEPS;
#else
    let steps = anchor_steps(transform(view.picture_from_ground, sheet.anchor.xy).y, 0.0, ZONE_STANDING);
#endif
    let opacity = (1.0 - sheet.shimmer * (0.25 + 0.2 * twinkle)) * saturate(2.0 * (0.5 + 0.5 * rolls.x - sheet.burst));
    let glint = saturate(sheet.shimmer * (0.6 * smoothstep(0.3, 0.9, wave) + 0.15) + sheet.burst);
    return Varyings(clip_of(pixel, steps), (vec2f(cell) + corner) / grid, sheet.anchor.xy, vec2f(opacity, glint));
}

fn of_trail(corner: vec2f) -> Varyings {
    let is_flat = sheet.is_flat != 0u;
    let offset = sheet.corner + corner * sheet.size;
    let world = sheet.anchor + select(vec3f(), vec3f(offset, 0.0), is_flat);
#ifdef SCREEN
    let position = clip_of((sheet.anchor.xy + offset - vec2f(0.0, sheet.anchor.z)) * view.scale_factor - view.tile_px, 0.0);
#else ifdef ORBITS
    let position = select(clip_on_card(world, offset * vec2f(1.0, -1.0), 0.0), clip_at(world, 3.0 * LYING_STEPS), is_flat);
#else
    let ground = transform(view.picture_from_ground, world.xy);
    let at = ground - vec2f(0.0, world.z) + select(offset, vec2f(), is_flat);
    let position = clip_of(pixel_of(at), standing_steps(ground.y) - 0.4 * SHEET_SINK_STEPS * f32(is_flat));
#endif
    return Varyings(position, corner, world.xy, vec2f(1.0, 0.0));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(vec2u(index, index >> 1u) & vec2u(1u));
#ifdef MIRROR_IMAGE
    return of_mirror_image(vec2u((index >> 2u) % sheet.grid.x, (index >> 2u) / sheet.grid.x), corner);
#else
    return of_trail(corner);
#endif
}

@fragment
fn fragment(in: Varyings) -> shade::Output {
#ifdef MIRROR_IMAGE
    let shown = textureLoad(picture, vec2i(in.uv * vec2f(textureDimensions(picture))), 0);
    let color = vec4f(mix(shown.rgb, vec3f(0.7, 0.9, 1.0) * shown.a, in.gleam.y), shown.a) * in.gleam.x;
#else
    // It fades towards its rim, where its particles leave it.
    let inside = saturate(min(in.uv, 1.0 - in.uv) * sheet.size / (0.12 * min(sheet.size.x, sheet.size.y)));
    let color = vec4f(textureSampleLevel(picture, smooth_sampler, in.uv, 0.0).rgb * inside.x * inside.y, 0.0);
#endif
    var traits: shade::Traits;
    traits.position = in.position;
    traits.tint = unpack4x8unorm(sheet.tint);
    traits.fog_ground = in.ground;
    traits.in_fog = sheet.in_fog;
#ifdef NAMES
    traits.receiver.position = sheet.anchor;
    traits.name = names::name_of(names::MIRROR, sheet.seed, 0u, vec2u());
#endif
    return shade::shade(surface_of(color), traits);
}
