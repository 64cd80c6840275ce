// Draws the surface of water, from pictures of its bed and of what it mirrors. It is lit and fogged as any other.

#import overlight::view::{view, transform, pixel_of, clip_of, clip_at, LYING_STEPS, MODEL_SINK_STEPS, SHEET_SINK_STEPS}
#import overlight::atlas::smooth_sampler
#import overlight::ground_map::map_uv
#import overlight::light::lying_at
#import overlight::noise::perlin
#import overlight::ground
#import overlight::water_body::{Body, SHORE_METRES}
#import overlight::surface::surface_of
#import overlight::shade

struct Corner {
    at: vec2f,
    number: u32,
    // Whether it is of a quad around the water's tiles, which the map cuts to shape.
    is_of_tiles: u32,
}

@group(2) @binding(0) var<storage> corners: array<Corner>;
@group(2) @binding(1) var<storage> bodies: array<Body>;
@group(2) @binding(2) var bed_picture: texture_2d<f32>;
@group(2) @binding(3) var mirrored_picture: texture_2d<f32>;
@group(2) @binding(4) var rings: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat) owner: vec2u,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = corners[index];
    let world = vec3f(corner.at - view.origin, ground::settings.water_plane + bodies[corner.number - 1u].height);
#ifdef STEP_WATER_MASK
    let position = clip_of(pixel_of(transform(view.picture_from_ground, world.xy)), select(0.0, -1e9, corner.is_of_tiles != 0u));
#else ifdef ORBITS
    let position = clip_at(world, 2.0 * LYING_STEPS);
#else
    // Over flat art at its height, and under the canvas there.
    let position = clip_at(world, MODEL_SINK_STEPS - 0.6 * SHEET_SINK_STEPS);
#endif
    return Varyings(position, world, vec2u(corner.number, corner.is_of_tiles));
}

#ifdef STEP_WATER_MASK
@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(f32(in.owner.x) / 255.0);
}
#else

// As in `mod.rs`.
const RIPPLES_PER_METRE: vec4f = vec4f(0.8, 1.5, 1.7, 2.7);

fn shown_at(picture: texture_2d<f32>, pixel: vec2f) -> vec4f {
    let placing = ground::settings.water_pictures;
    return textureLoad(picture, vec2i(clamp(pixel, vec2f(0.5), view.size_px - 0.5) * placing.z + placing.xy), 0);
}

// From metres to pixels.
fn shift_of(metres: vec2f) -> vec2f {
#ifdef PIXEL_ART
    return round(metres * ground::settings.metre) * view.zoom;
#else
    return metres * ground::settings.metre * view.zoom;
#endif
}

// How much water lies over a pixel of the bed's picture, in metres; see `in_bed` in `shade.wgsl`.
fn depth_over(bed: vec4f, flat_depth: f32) -> f32 {
    return select(-2.0 * log(max(bed.a, 0.002) / shade::JUST_UNDER), flat_depth, bed.a > 0.99);
}

@fragment
fn fragment(in: Varyings) -> shade::Output {
    let metre = ground::settings.metre;
    let body = bodies[in.owner.x - 1u];
    var in_picture = transform(view.picture_from_ground, in.world.xy);
    let uv = map_uv(ground::settings.water_placing, in_picture);
    if in.owner.y != 0u && u32(textureLoad(ground::water_map, vec2i(uv * vec2f(textureDimensions(ground::water_map))), 0).w) != in.owner.x {
        discard;
    }
#ifdef PIXEL_ART
    in_picture = floor(in_picture) + 0.5;
#endif
    let at = transform(view.ground_from_picture, in_picture);
    let water = ground::water_at(at);
    let ring = ground::looked_up(rings, ground::settings.water_placing, at);

    // The ripples lie along the picture's axes, in which they look flat.
    let spots = in_picture.xyxy / metre * RIPPLES_PER_METRE + body.drifts;
    let broad = perlin(spots.xy, 1u);
    let fine = perlin(spots.zw + 0.3 * broad.z, 2u);
    let slope = (0.5 * broad.xy + 0.3 * fine.xy) * body.waves + 1.5 * ring.xy;

    let straight_down = shown_at(bed_picture, in.position.xy);
    let depth = max(depth_over(straight_down, water.z / metre), 0.0);
    let bent = shown_at(bed_picture, in.position.xy + shift_of(slope * 0.09 * saturate(depth * 3.0)));
    // Where land rises out of the water, the picture has no bed.
    let bed = select(bent, straight_down, bent.a == 0.0);
    let bed_depth = max(depth_over(bed, water.z / metre), 0.0);
    let seen = exp2(-(bed_depth + 0.08) / body.clarity);
    let caustics = smoothstep(0.8, 1.0, 1.0 - abs(broad.z - 0.8 * fine.z)) * min(body.waves, 1.0);
    let shallows = body.color / max(max(body.color.r, body.color.g), max(body.color.b, 0.01));
    var color = mix(body.color, bed.rgb * mix(vec3f(1.0), shallows, 0.7) * (1.0 + 0.35 * caustics), seen);
    color *= 1.0 + 0.1 * slope.y;
    var gloss = body.reflection;
#ifdef DYES
    let dye = ground::cloud_of(ground::dyes_at(at + 0.08 * metre * slope) * ground::settings.in_water * (2.6 + 1.6 * fine.z));
    color = mix(color, dye.rgb, dye.a);
    gloss *= 1.0 - 0.6 * dye.a;
#endif

    let to_edge = min(water.x * SHORE_METRES, select(2.0 * depth, 1e3, straight_down.a > 0.99));
    let lapping = body.foam * (0.85 + 0.6 * broad.z * min(body.waves, 1.0));
    let surf = (1.0 - smoothstep(0.35 * lapping, 0.5 * lapping, abs(to_edge - 2.6 * lapping))) * saturate(0.25 + fine.z) * 0.45;
    let foam = select(0.0, max(0.8 * (1.0 - smoothstep(0.8 * lapping, lapping, to_edge)), surf), body.foam > 0.0);
    let crests = smoothstep(0.62, 0.72, 0.65 * fine.z + 0.55 * broad.z) * 0.3 * min(body.waves, 1.0);
    let white = saturate(max(foam, max(crests, ring.z * saturate(0.55 + fine.z * min(body.waves, 0.6)))));

    var traits: shade::Traits;
    traits.receiver = lying_at(vec3f(at, in.world.z));
    let lean = transform(view.ground_from_picture, slope);
    traits.receiver.normal = normalize(vec3f(-0.3 * lean, 1.0));
    traits.receiver.specular = 0.8;
    traits.receiver.shininess = 160.0;
    traits.receiver.wrap = 0.3;
    traits.sheen = shown_at(mirrored_picture, in.position.xy + shift_of(slope * vec2f(0.2, 0.07))) * gloss * (1.0 - white);
    traits.position = in.position;
    traits.tint = vec4f(1.0);
    traits.is_lit = true;
    traits.grounding = shade::IS_SCENERY;
    traits.fog_ground = in.world.xy;
    traits.in_fog = shade::FOG_COVERS;
    return shade::shade(surface_of(vec4f(mix(color, vec3f(0.9, 0.96, 1.0), white), 1.0)), traits);
}
#endif
