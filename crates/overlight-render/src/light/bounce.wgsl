// The cascades of `bounce.rs`. All lengths are in cells.
//
// A cascade's probes are `spacing` apart, and each has 2 x spacing² rays, of which a texel holds the mean of four:
// just what one ray of the next finer cascade continues into.

#import overlight::shapes::TAU

// What `average` has made, or for that kernel the source.
@group(0) @binding(0) var ground: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var<storage> walls: array<u32>;
@group(0) @binding(3) var coarser: texture_2d<f32>;
@group(0) @binding(4) var output: texture_storage_2d<rgba16float, write>;

const REACH: f32 = 32.0;
// A wall is thicker than this every way. The nearest rays take shorter steps, so that they miss no small light.
const LONG_STEP: f32 = 1.4;

fn map_size() -> vec2i {
    return vec2i(textureDimensions(ground));
}

// Gives each cell its light, and an alpha of 0 in a wall, so that a ray's step is one plain read.
@compute @workgroup_size(8, 8)
fn average(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(output);
    let bit = id.y * size.x + id.x;
    let light = textureSampleLevel(ground, smooth_sampler, (vec2f(id.xy) + 0.5) / vec2f(size), 0.0).rgb;
    textureStore(output, id.xy, vec4f(light, f32(~(walls[bit >> 5u] >> (bit & 31u)) & 1u)));
}

// Beyond the map counts as wall.
fn cell_at(point: vec2f) -> vec4f {
    let is_on_map = all(point >= vec2f()) & all(point < vec2f(map_size()));
    return select(vec4f(), textureLoad(ground, vec2i(point), 0), is_on_map);
}

fn is_open(point: vec2f) -> bool {
    return cell_at(point).a != 0.0;
}

// The light along a stretch that stands for the distances `span` from a probe, and whether it got through. Light
// counts for less with distance, by weights that add up to 1 over the whole reach.
fn march(start: vec2f, end: vec2f, span: vec2f) -> vec4f {
    let steps = max(ceil(distance(start, end) / select(1.0, LONG_STEP, span.x > 0.0)), 1.0);
    var sum = vec3f();
    for (var step = 0.5; step < steps; step += 1.0) {
        let cell = cell_at(mix(start, end, step / steps));
        if cell.a == 0.0 {
            return vec4f(sum, 0.0);
        }
        let left = 1.0 - mix(span.x, span.y, step / steps) / REACH;
        let weight = 3.0 * left * left * (span.y - span.x) / (REACH * steps);
        sum += weight * cell.rgb;
    }
    return vec4f(sum, 1.0);
}

// A probe's texels make a block this large.
fn block_of(spacing: i32) -> vec2i {
    return vec2i(spacing, spacing / 2);
}

fn coarser_light(probe: vec2i, spacing: i32, group: i32) -> vec3f {
    let block = block_of(spacing);
    return textureLoad(coarser, probe * block + vec2i(group % block.x, group / block.x), 0).rgb;
}

struct Neighbour {
    probe: vec2i,
    at: vec2f,
    weight: f32,
}

// One of the four probes around a point.
fn neighbour_of(at: vec2f, spacing: i32, which: i32) -> Neighbour {
    let among = at / f32(spacing) - 0.5;
    let corner = floor(among) + vec2f(f32(which & 1), f32(which >> 1u));
    let shares = 1.0 - abs(among - corner);
    let probe = clamp(vec2i(corner), vec2i(), map_size() / spacing - 1);
    return Neighbour(probe, (vec2f(probe) + 0.5) * f32(spacing), shares.x * shares.y);
}

fn cascade(texel: vec2i, spacing: i32, span: vec2f) {
    let block = block_of(spacing);
    let at = (vec2f(texel / block) + 0.5) * f32(spacing);
    let group = texel.y % block.y * block.x + texel.x % block.x;
    var sum = vec3f();
    for (var ray = group * 4; ray < group * 4 + 4; ray++) {
        let angle = (f32(ray) + 0.5) * TAU / f32(2 * spacing * spacing);
        let direction = vec2f(cos(angle), sin(angle));
        if span.y == REACH {
            sum += march(at + direction * span.x, at + direction * span.y, span).rgb;
            continue;
        }
        // A ray to where each coarser probe's own begins, so that none is borrowed from behind a wall.
        for (var which = 0; which < 4; which++) {
            let next = neighbour_of(at, 2 * spacing, which);
            let own = march(at + direction * span.x, next.at + direction * span.y, span);
            sum += next.weight * (own.rgb + own.a * coarser_light(next.probe, 2 * spacing, ray));
        }
    }
    textureStore(output, texel, vec4f(sum / 4.0, 1.0));
}

@compute @workgroup_size(8, 8)
fn far(@builtin(global_invocation_id) id: vec3u) {
    cascade(vec2i(id.xy), 8, vec2f(10.0, REACH));
}

@compute @workgroup_size(8, 8)
fn middle(@builtin(global_invocation_id) id: vec3u) {
    cascade(vec2i(id.xy), 4, vec2f(3.0, 10.0));
}

@compute @workgroup_size(8, 8)
fn near(@builtin(global_invocation_id) id: vec3u) {
    cascade(vec2i(id.xy), 2, vec2f(0.0, 3.0));
}

// Each cell takes the light of the probes that it can see.
@compute @workgroup_size(8, 8)
fn cells(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2f(id.xy) + 0.5;
    var sum = vec4f();
    for (var which = 0; which < 4; which++) {
        let next = neighbour_of(at, 2, which);
        let is_seen = is_open(at) && is_open(mix(at, next.at, 0.6)) && is_open(mix(at, next.at, 0.99));
        let light = (coarser_light(next.probe, 2, 0) + coarser_light(next.probe, 2, 1)) / 2.0;
        sum += select(vec4f(), vec4f(light, 1.0) * next.weight, is_seen);
    }
    textureStore(output, id.xy, vec4f(sum.rgb / max(sum.a, 1e-4), 1.0));
}
