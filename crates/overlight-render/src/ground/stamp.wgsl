// Draws lines with round ends into the maps over the ground: trails, rings, walls, and what feeds the fluid.

#import overlight::view::transform
#import overlight::noise::perlin
#import overlight::shapes::{corner_of_six, TAU}

struct Stamp {
    // From its own units to clip space, and where its start is there.
    axes: vec4f,
    start: vec2f,
    along: vec2f,
    values: vec4f,
    ages: vec2f,
    radius: f32,
    is_blast: u32,
}

@group(0) @binding(0) var<storage> stamps: array<Stamp>;
@group(0) @binding(1) var water_map: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    // These two count in radii.
    @location(0) from_start: vec2f,
    @location(1) @interpolate(flat) along: vec2f,
    @location(2) @interpolate(flat) values: vec4f,
    // Its ages, and whether it is a blast.
    @location(3) @interpolate(flat) ages: vec3f,
    @location(4) @interpolate(flat) axes: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let stamp = stamps[index / 6u];
    let corner = corner_of_six(index);
    let way = select(vec2f(1.0, 0.0), normalize(stamp.along), dot(stamp.along, stamp.along) > 1e-12) * stamp.radius;
    let at = select(-way, stamp.along + way, corner.x) + vec2f(-way.y, way.x) * select(-1.0, 1.0, corner.y);
    var position = vec4f(stamp.start + transform(stamp.axes, at), 0.0, 1.0);
#ifdef RINGS
    // Only what is in the water makes any.
    let water = textureLoad(water_map, vec2i(saturate(stamp.start * vec2f(0.5, -0.5) + 0.5) * vec2f(textureDimensions(water_map) - 1u) + 0.5), 0);
    position.z = select(2.0, 0.0, water.w > 0.0 && stamp.values.w < water.y || stamp.is_blast != 0u);
#endif
    return Varyings(position, at / stamp.radius, stamp.along / stamp.radius, stamp.values, vec3f(stamp.ages, f32(stamp.is_blast)), stamp.axes);
}

// `Stir::SECONDS`.
const LIFE: f32 = 1.75;

// A plant springs back, swings a little too far, and comes to rest.
fn spring(age: f32) -> f32 {
    let left = saturate(1.0 - age / LIFE);
    return cos(age * age * 2.0) * left * sqrt(left);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let share = saturate(dot(in.from_start, in.along) / max(dot(in.along, in.along), 1e-12));
    let away = in.from_start - in.along * share;
    let distance = length(away);
    let outwards = away / max(distance, 0.15);
    let within = smoothstep(0.0, 0.6, 1.0 - distance);
    let is_blast = in.ages.z > 0.0;
#ifdef PUSH
    // The values are the way that it goes, and its strength. Each way has a channel, in which the strongest wins.
    let age = mix(in.ages.x, in.ages.y, share) - select(0.0, 0.25 * distance, is_blast);
    let push = (outwards + in.values.xy) * in.values.z * within * spring(age * select(1.0, 1.2, is_blast)) * select(1.0, saturate(age * 20.0), is_blast);
    return vec4f(push.x, -push.x, push.y, -push.y);
#else ifdef RINGS
    // The values are its radius and its wavelength in radii, and its strength. It gives slopes, and a crest.
    let phase = (distance - in.values.x) / in.values.y;
    let swell = in.values.z * saturate(1.0 - phase * phase);
    return vec4f(outwards * sin(phase * TAU) * swell, swell * saturate(1.0 - 36.0 * phase * phase), 0.0);
#else ifdef FORCES
    // The values are a velocity in cells a step, and how much mist it clears. A blast has the map's size instead, and
    // jets, since an even one would only be taken out again as divergence.
    let way = transform(in.axes, outwards) * in.values.xy * vec2f(1.0, -1.0);
    let jets = way / max(length(way), 1e-12) * saturate(0.5 + 1.5 * perlin(outwards * 2.5 + 7.3, 0u).z);
    return vec4f(select(in.values.xy, jets, is_blast), in.values.zw) * within;
#else ifdef FACES
    // The values are its top. Its ends face as its sides do, or two walls in a line would have a step between them.
    if distance > 1.0 { discard; }
    let across = normalize(vec2f(-in.along.y, in.along.x));
    return vec4f(across * select(-1.0, 1.0, dot(across, away) > 0.0), in.values.x, 1.0);
#else ifdef WALLS
    return vec4f(f32(distance <= 1.0));
#else
    return in.values * within;
#endif
}
