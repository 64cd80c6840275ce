#define_import_path overlight::light

// All light that falls on a point. Nothing here takes a derivative, so any kind of shader can call it.

#import overlight::view::{view, transform, perp_dot, way_to_eye}
#import overlight::atlas::{pictures, window_of, linear, is_inside, NO_PICTURE}
#import overlight::color::linear_from_srgb
#import overlight::ground_map::{map_uv, is_on_map, depth_of_height, height_of_depth}
#import overlight::lamp_map::{lamp_share, NO_MAP}
#import overlight::shadow::{ray_to, shade_of}
#import overlight::shapes::golden_turn

struct Lighting {
    ambient: vec3f,
    bands: f32,
    to_sun: vec3f,
    sun_softness: f32,
    sun_color: vec3f,
    snaps_to_texels: u32,
    // In picture space: a shadow's run for a unit of height, and the width of a card that faces the sun.
    sun_slant: vec2f,
    sun_side: vec2f,
    sun_placing: vec4f,
    bounce_placing: vec4f,
    grid_corner: vec2f,
    grid_size: vec2u,
    cells_per_unit: f32,
    bounce_strength: f32,
    bounce_cell: f32,
    sun_texel: f32,
    glow: f32,
    // Half the width of a level's cell, in picture space.
    half_cell: f32,
    lamp_face: f32,
    // How many times `refine.wgsl` halves the cells.
    grid_split: u32,
}

struct PointLight {
    position: vec3f,
    inverse_radius_squared: f32,
    color: vec3f,
    softness: f32,
    aim: vec2f,
    cone: vec2f,
    cookie: u32,
    // The corner of its faces in the lamp maps, as two 16-bit numbers.
    map: u32,
}

@group(0) @binding(1) var<uniform> lighting: Lighting;
@group(0) @binding(2) var<storage> lights: array<PointLight>;
@group(0) @binding(3) var<storage> lists: array<u32>;
@group(0) @binding(5) var sun_map: texture_depth_2d;
@group(0) @binding(6) var sun_sampler: sampler_comparison;
@group(0) @binding(7) var bounce_map: texture_2d<f32>;
@group(0) @binding(8) var bounce_sampler: sampler;

// A point of a surface.
struct Receiver {
    // Relative to the view's origin.
    position: vec3f,
    normal: vec3f,
    // The normal before any map. For art it is also the way to the viewer, whose picture this is.
    facing: vec3f,
    // For what stands, the way out from its face along the ground.
    outward: vec2f,
    // From it to where it takes the point lights among blockers.
    to_probe: vec2f,
    // How far light wraps round it: 0 for N·L, 1 for all the way.
    wrap: f32,
    // Lights count as this much further in front, so that one in the card's own plane lights it.
    pull: f32,
    // Casters nearer than this along the ground are taken for its own body.
    girth: f32,
    // For a round body's card: the way to its axis, and how far in front of the card its surface is.
    to_axis: vec2f,
    bulge: f32,
    specular: f32,
    shininess: f32,
}

struct Sum {
    diffuse: vec3f,
    specular: vec3f,
    // For the debug views: the brightness that there would be with no shadows, and the lights looked at.
    unshadowed: f32,
    count: f32,
}

fn lying_at(position: vec3f) -> Receiver {
    return Receiver(position, vec3f(0.0, 0.0, 1.0), vec3f(0.0, 0.0, 1.0), vec2f(), vec2f(), 0.0, 0.0, 0.0, vec2f(), 0.0, 0.0, 1.0);
}

// `way` leads to the light and has any length. `share` is what shadows leave of its `strength`.
fn with_light(before: Sum, receiver: Receiver, color: vec3f, way: vec3f, strength: f32, share: f32) -> Sum {
    var sum = before;
    let per_length = inverseSqrt(max(dot(way, way), 1e-12));
    let NoL = dot(receiver.normal, way) * per_length;
    let diffuse = max(NoL + receiver.wrap, 0.0) * strength;
    sum.diffuse += color * (diffuse * share);
#ifdef GLOSS
#ifdef MODEL
    let to_viewer = normalize(way_to_eye(receiver.position));
#else
    let to_viewer = receiver.facing;
#endif
    let NoH = (NoL + dot(receiver.normal, to_viewer)) * inverseSqrt(max(2.0 + 2.0 * per_length * dot(way, to_viewer), 1e-6));
    sum.specular += color * (pow(max(NoH, 1e-6), receiver.shininess) * saturate(4.0 * NoL) * strength * share);
#endif
#ifdef DEBUG
    sum.unshadowed += dot(color, vec3f(diffuse));
#endif
    return sum;
}

// What a cone and a cookie let through towards `at`, which counts from the light.
fn shape_of(index: u32, at: vec2f) -> vec3f {
    let aim = lights[index].aim;
    let cone = lights[index].cone;
    let turned = vec2f(dot(at, aim), perp_dot(aim, at));
    var through = vec3f(smoothstep(0.0, 1.0, turned.x * inverseSqrt(max(dot(at, at), 1e-8)) * cone.x + cone.y));
    let cookie = lights[index].cookie;
    if cookie != NO_PICTURE {
        let picture = pictures[cookie];
        let window = window_of(picture.atlas_min, picture.atlas_size, picture.page);
        let texel = (0.5 + 0.5 * turned * sqrt(lights[index].inverse_radius_squared)) * picture.size - picture.bounds.xy;
        through *= select(vec3f(), linear_from_srgb(linear(window, texel, 1.0).rgb), is_inside(window, texel));
    }
    return through;
}

fn point_lights(receiver: Receiver) -> Sum {
    var sum: Sum;
    var probe = receiver.position;
#ifdef SHADOWS
    probe += vec3f(receiver.to_probe, 0.0);
#endif
    let cell = (probe.xy - lighting.grid_corner) * lighting.cells_per_unit;
    if any(cell < vec2f()) || any(cell >= vec2f(lighting.grid_size)) {
        return sum;
    }
    var list = u32(cell.y) * lighting.grid_size.x + u32(cell.x);
#ifdef SHADOWS
    list *= 2u;
#endif
    let end = lists[list + 1u];
    let pull = receiver.facing * receiver.pull;
    let pixel = view.pixel;
    var next = lists[list];
    if next >= end {
        return sum;
    }
    // The loops test at their ends: after a test at the start, Mesa's software adapter goes through the body once more.
    loop {
        let entry = lists[next];
#ifdef SHADOWS
        let index = entry & 0xfffffu;
#else
        let index = entry;
#endif
        let position = lights[index].position;
        let to_light = position - probe;
        let fade = saturate(1.0 - dot(to_light.xy, to_light.xy) * lights[index].inverse_radius_squared);
        var color = lights[index].color;
#ifdef SHAPED_LIGHTS
        color *= shape_of(index, -to_light.xy);
#endif
        var shade = 0.0;
#ifdef SHADOWS
        let last = next + (entry >> 20u);
        if next < last {
            let rise = vec3f(position.z, receiver.position.z, dot(receiver.outward, receiver.outward));
            // A face lies on its own blocker's edge, and looks from just outside it.
            let ray = ray_to(receiver.outward * pixel - to_light.xy, rise, vec2f(lights[index].softness, 0.5 * pixel));
            loop {
                next++;
                shade += shade_of(lists[next], ray);
                if next >= last { break; }
            }
        }
#endif
#ifdef LAMP_MAPS
        if lights[index].map != NO_MAP && fade > 0.0 {
            let lamp = vec2f(inverseSqrt(lights[index].inverse_radius_squared), lights[index].softness);
            shade = mix(1.0, shade, lamp_share(sun_sampler, lights[index].map, lighting.lamp_face, -to_light, receiver.facing, lamp));
        }
#endif
        sum = with_light(sum, receiver, color, to_light + pull, fade * fade, saturate(1.0 - shade));
#ifdef DEBUG
        sum.count += 1.0;
#endif
        next++;
        if next >= end { break; }
    }
    return sum;
}

fn sun_share(receiver: Receiver) -> f32 {
#ifdef MODEL
    // A surface looks from as far outside itself as the filter reaches, so that it cannot shade itself.
    let probe = receiver.position + receiver.facing * lighting.sun_texel * (0.25 + 1.75 * length(receiver.outward));
#else
    // A card's own plane must not shade it, so it looks from the side that the sun is on.
    let sunny_side = receiver.outward * sign(dot(receiver.outward, lighting.to_sun.xy));
    // A round body takes shadows where it casts its own, on a card that faces the sun. From the side, its neighbours'
    // cards would otherwise cut through it.
    let sunwards = lighting.to_sun.xy / max(length(lighting.to_sun.xy), 0.3);
    let bulge = receiver.outward * receiver.bulge;
    let to_card = bulge + sunwards * dot(receiver.to_axis - bulge, sunwards);
    let probe = receiver.position + vec3f(to_card + sunny_side * 2.0 * lighting.sun_texel, 0.0);
#endif
    let uv = map_uv(lighting.sun_placing, transform(view.picture_from_ground, probe.xy) + lighting.sun_slant * probe.z);
    let climb = lighting.to_sun.z / max(length(lighting.to_sun.xy), 0.05);
    let height = probe.z + receiver.girth * climb + 0.5 * lighting.sun_texel;
    let depth = depth_of_height(height);
    var share = textureSampleCompareLevel(sun_map, sun_sampler, uv, depth);
#ifdef SOFT_SUN
    // The further above the casters around here are, the wider the blur.
    let spread = lighting.sun_softness / max(lighting.to_sun.z, 0.25);
    let widest = 16.0 * lighting.sun_texel;
    let size = vec2f(textureDimensions(sun_map));
    var above = vec2f();
    var arm = vec2f(1.0, 0.0);
    for (var tap = 0.0; tap < 8.0; tap += 1.0) {
        let texel = saturate(uv + arm * (tap / 7.0) * min(96.0 * spread, widest) * lighting.sun_placing.zw) * (size - 1.0);
        let gap = height_of_depth(textureLoad(sun_map, vec2i(texel + 0.5), 0)) - height;
        above += select(vec2f(), vec2f(gap, 1.0), gap > 0.0);
        arm = golden_turn(arm);
    }
    if above.y > 0.0 {
        let radius = min(above.x / above.y * spread, widest) * lighting.sun_placing.zw;
        for (var tap = 1.0; tap < 16.0; tap += 1.0) {
            share += textureSampleCompareLevel(sun_map, sun_sampler, uv + arm * sqrt(tap / 15.0) * radius, depth);
            arm = golden_turn(arm);
        }
        share /= 16.0;
    }
#endif
    return select(1.0, share, is_on_map(uv));
}

// The light of the point lights and the sun.
fn direct(receiver: Receiver) -> Sum {
    var sum: Sum;
#ifdef POINT_LIGHTS
    sum = point_lights(receiver);
#endif
#ifdef SUN
    var share = 1.0;
#ifdef SUN_SHADOWS
    share = sun_share(receiver);
#endif
    sum = with_light(sum, receiver, lighting.sun_color, lighting.to_sun, 1.0, share);
#endif
    sum.diffuse /= 1.0 + receiver.wrap;
    sum.unshadowed /= 1.0 + receiver.wrap;
    sum.specular *= receiver.specular;
    return sum;
}

fn bounced(receiver: Receiver) -> vec3f {
    // The cells along a wall hold nothing, so its face looks further out.
    let ground = transform(view.picture_from_ground, receiver.position.xy + receiver.outward * 3.0 * lighting.bounce_cell);
    let uv = map_uv(lighting.bounce_placing, ground);
    return select(vec3f(), textureSampleLevel(bounce_map, bounce_sampler, uv, 0.0).rgb * lighting.bounce_strength, is_on_map(uv));
}

// Steps of even size to the eye.
fn banded(light: vec3f) -> vec3f {
#ifdef BANDS
    let peak = max(max(light.r, light.g), max(light.b, 1e-8));
    let level = round(sqrt(peak) * lighting.bands) / lighting.bands;
    return light * (level * level / peak);
#else
    return light;
#endif
}

// A surface's linear colour under all light.
fn lit(albedo: vec3f, receiver: Receiver) -> vec3f {
    var sum = direct(receiver);
#ifdef BOUNCE
    sum.diffuse += bounced(receiver);
#endif
    var ambient = lighting.ambient;
#ifdef MODEL
    // More of it comes from above, which tells a model's faces apart in the shade. Art has that painted in.
    ambient *= dot(vec4f(receiver.normal, 1.0), vec4f(-0.02, 0.05, 0.24, 0.76));
#endif
    return albedo * (ambient + banded(sum.diffuse)) + banded(sum.specular);
}

// Where a pixel takes its light, in picture space.
fn lit_at(picture: vec2f) -> vec2f {
    return select(picture, floor(picture) + 0.5, lighting.snaps_to_texels != 0u);
}

// Black for none, then through blue, green and red to white at 64.
fn heat_of(count: f32) -> vec3f {
    let heat = log2(1.0 + count) * (4.0 / log2(65.0));
    return saturate(1.0 - abs(heat - vec3f(3.0, 2.0, 1.0))) + saturate(heat - 3.0);
}

fn debug_color(receiver: Receiver) -> vec3f {
#ifdef DEBUG_NORMALS
    return 0.5 + 0.5 * receiver.normal;
#else ifdef DEBUG_DEPTH
    let nearness = dot(view.nearness, receiver.position.xy) - view.farthest;
    return vec3f(fract(nearness * view.zoom / 1024.0));
#else ifdef DEBUG_LIGHTS
    return heat_of(direct(receiver).count);
#else
    let sum = direct(receiver);
    return vec3f(dot(sum.diffuse, vec3f(1.0)) / max(sum.unshadowed, 1e-9));
#endif
}
