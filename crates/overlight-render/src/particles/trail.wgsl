// Blurs and fades a trail, and lays on top the light that its particles have tallied since.

#import overlight::tally::WHITE

struct Smear {
    // What is there becomes `kept` times itself, less `lost`. Two short steps of that make exactly one long one.
    kept: f32,
    lost: f32,
    // How far the four taps are from the middle, in texels.
    blur: f32,
}

@group(0) @binding(0) var<uniform> smear: Smear;
@group(0) @binding(1) var smooths: sampler;
@group(0) @binding(2) var before: texture_2d<f32>;
@group(0) @binding(3) var<storage, read_write> words: array<u32>;
@group(0) @binding(4) var after: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn step_on(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(before);
    var sum = vec3f();
    for (var tap = 0u; tap < 4u; tap++) {
        let at = vec2f(id.xy) + 0.5 + (vec2f(vec2u(tap & 1u, tap >> 1u)) * 2.0 - 1.0) * smear.blur;
        sum += textureSampleLevel(before, smooths, at / vec2f(size), 0.0).rgb;
    }
    let first = 3u * (id.y * size.x + id.x);
    let fresh = vec3f(vec3u(words[first], words[first + 1u], words[first + 2u])) / WHITE;
    for (var word = first; word < first + 3u; word++) {
        words[word] = 0u;
    }
    textureStore(after, id.xy, vec4f(min(max(0.25 * sum * smear.kept - smear.lost, vec3f()) + fresh, vec3f(1.0)), 0.0));
}
