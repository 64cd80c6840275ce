#define_import_path overlight::tally

// Light that many particles add to one picture. Whole numbers add up the same in any order.

struct Settings {
    walls_placing: vec4f,
    // From nearness to a key for sorting.
    keying: vec2f,
    probes_per_unit: f32,
}

// Three words for each pixel. The kernel that gives keys for sorting writes those here instead.
@group(2) @binding(5) var<storage, read_write> words: array<atomic<u32>>;
@group(2) @binding(6) var<uniform> settings: Settings;

const WHITE: f32 = 4080.0;

fn add_light(pixel: u32, light: vec3f) {
    let amounts = vec3u(light * WHITE + 0.5);
    atomicAdd(&words[3u * pixel], amounts.r);
    atomicAdd(&words[3u * pixel + 1u], amounts.g);
    atomicAdd(&words[3u * pixel + 2u], amounts.b);
}
