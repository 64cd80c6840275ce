#define_import_path overlight::noise

// The same numbers as `noise.rs` gives on the CPU.

fn hash(cell: vec2i, seed: u32) -> u32 {
    var bits = (u32(cell.x) * 0x9e3779b1u) ^ (u32(cell.y) * 0x85ebca6bu) ^ (seed * 0xc2b2ae35u);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return bits ^ (bits >> 15u);
}

fn ramp_of(cell: vec2i, within: vec2f, corner: vec2i, seed: u32) -> vec3f {
    let gradient = unpack2x16unorm(hash((cell + corner) & vec2i(1023), seed)) * 2.0 - 1.0;
    return vec3f(gradient, dot(gradient, within - vec2f(corner)));
}

// Its slopes along x and y, and as z its value from about -1 to 1. It repeats after 1024 units.
fn perlin(point: vec2f, seed: u32) -> vec3f {
    let cell = vec2i(floor(point));
    let within = point - floor(point);
    let a = ramp_of(cell, within, vec2i(0, 0), seed);
    let b = ramp_of(cell, within, vec2i(1, 0), seed);
    let c = ramp_of(cell, within, vec2i(0, 1), seed);
    let d = ramp_of(cell, within, vec2i(1, 1), seed);
    let eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let easing = 30.0 * within * within * (within - 1.0) * (within - 1.0);
    let top = mix(a, b, eased.x);
    let bottom = mix(c, d, eased.x);
    let rises = vec2f(mix(b.z - a.z, d.z - c.z, eased.y), bottom.z - top.z);
    return 1.5 * (mix(top, bottom, eased.y) + vec3f(easing * rises, 0.0));
}

fn fractal(point: vec2f, octaves: u32, seed: u32) -> vec3f {
    var sum = vec3f();
    for (var octave = 0u; octave < min(octaves, 8u); octave++) {
        let scale = f32(1u << octave);
        sum += perlin(point * scale + 0.375 * f32(octave), seed + octave) / vec3f(1.0, 1.0, scale);
    }
    return sum;
}

fn curl(point: vec2f, octaves: u32, seed: u32) -> vec2f {
    let slopes = fractal(point, octaves, seed);
    return vec2f(-slopes.y, slopes.x);
}
