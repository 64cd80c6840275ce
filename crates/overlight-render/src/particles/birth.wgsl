#define_import_path overlight::birth

// Where a particle is born.

#import overlight::noise::{hash, fractal}
#import overlight::pool::{streams, styles}
#import overlight::script::mask_at
#import overlight::shapes::TAU

@group(2) @binding(4) var<storage> points: array<vec4f>;

const SHAPE_BALL: u32 = 0u;
const SHAPE_BOX: u32 = 1u;
const SHAPE_RING: u32 = 2u;
const SHAPE_PATH: u32 = 3u;
const SHAPE_MASK: u32 = 4u;
// Its points are in the world, from the stream's home.
const SHAPE_BODY: u32 = 5u;

// The `index`th pair of a particle's random numbers, from 0 to 1.
fn random_pair(roll: u32, index: i32) -> vec2f {
    return unpack2x16unorm(hash(vec2i(i32(roll), index), 0u));
}

fn in_ball(a: vec2f, b: f32) -> vec3f {
    let z = 2.0 * a.y - 1.0;
    return vec3f(sqrt(1.0 - z * z) * vec2f(cos(TAU * a.x), sin(TAU * a.x)), z) * pow(b, 1.0 / 3.0);
}

fn along_path(stream: u32, share: f32) -> vec3f {
    let last = streams[stream].point_count - 1u;
    let piece = min(u32(share * f32(last)), last);
    let first = streams[stream].first_point;
    return mix(points[first + piece].xyz, points[first + min(piece + 1u, last)].xyz, share * f32(last) - f32(piece));
}

// Folded noise has corners.
fn strayed(at: vec2f, seed: u32) -> vec3f {
    let both = vec2f(fractal(at, 5u, seed).z, fractal(at, 4u, seed + 8u).z);
    return vec3f(both.x + 0.6 * abs(both.y) - 0.2, 0.5 * both.y, 0.3 * both.y);
}

fn on_jagged_path(stream: u32, style: u32, share: f32, seed: u32) -> vec3f {
    let branches = f32(styles[style].branches);
    // The first half of a path with branches is its trunk.
    let limb = select(-1.0, floor((share - 0.5) * 2.0 * branches), branches > 0.0 && share >= 0.5);
    let rolls = vec4f(random_pair(seed, i32(limb)), random_pair(seed + 1u, i32(limb)));
    let on_trunk = select(0.1 + 0.6 * rolls.x, share * select(1.0, 2.0, branches > 0.0), limb < 0.0);
    let jag = styles[style].jag;
    let point = along_path(stream, on_trunk) + strayed(vec2f(3.1 * on_trunk, 0.5), seed) * jag * saturate(8.0 * on_trunk * (1.0 - on_trunk));
    let out = select(0.0, fract((share - 0.5) * 2.0 * branches), limb >= 0.0);
    let way = (along_path(stream, on_trunk + 0.1 + 0.17 * rolls.y) - along_path(stream, on_trunk)) + in_ball(vec2f(rolls.z, 0.5), 1.0) * jag * (0.8 + rolls.w);
    return point + way * out + strayed(vec2f(1.3 * out, 7.5 + limb), seed) * jag * 0.45 * saturate(4.0 * out);
}

struct Birthplace {
    // In metres from the middle of the shape, and in the world from the stream's home.
    in_shape: vec3f,
    position: vec3f,
    // Straight alpha. With none it is not born.
    color: vec4f,
}

fn birthplace(stream: u32, style: u32, number: u32, roll: u32) -> Birthplace {
    let a = random_pair(roll, 0);
    let b = random_pair(roll, 1);
    let shape = streams[stream].shape;
    let radii = streams[stream].radii;
    var found = Birthplace(select(in_ball(a, b.x), vec3f(a, b.x) * 2.0 - 1.0, shape == SHAPE_BOX) * radii, vec3f(), vec4f(1.0));
#ifdef SHAPED
    let batch = streams[stream].batch;
    let share = select(a.x, (f32(number % batch) + 0.5) / f32(batch), batch > 1u);
    // Steady births share one shape, which creeps.
    let seed = hash(vec2i(i32(select(0u, number / batch, batch > 1u)), 0), streams[stream].seed);
    let way = vec2f(cos(TAU * share), sin(TAU * share));
    switch shape {
        case SHAPE_RING: {
            let creep = select(f32(number % 0x100000u) * streams[stream].period, 0.0, batch > 1u);
            let stray = fractal(1.6 * way + vec2f(creep, 0.0), 4u, seed).z * styles[style].jag;
            found.in_shape = way.xyy * (radii + stray * sign(radii));
        }
        case SHAPE_PATH: { found.in_shape = on_jagged_path(stream, style, share, seed); }
        case SHAPE_MASK: {
            found.color = vec4f();
            for (var attempt = 0; attempt < 32 && found.color.a == 0.0; attempt++) {
                found.in_shape = vec3f((random_pair(roll, 8 + attempt) - 0.5) * styles[style].area, 0.0);
                let texel = mask_at(found.in_shape + styles[style].offset);
                found.color = select(vec4f(), vec4f(texel.rgb / max(texel.a, 1e-3), 1.0), texel.a >= 0.5);
            }
        }
        case SHAPE_BODY: {
            found.position = points[streams[stream].first_point + roll % streams[stream].point_count].xyz;
            found.in_shape = in_ball(a, 1.0);
            return found;
        }
        default: {}
    }
#endif
    found.position = vec4f(found.in_shape + styles[style].offset, 1.0) * streams[stream].rows;
    return found;
}
