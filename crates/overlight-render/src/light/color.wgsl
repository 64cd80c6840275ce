#define_import_path overlight::color

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}

fn straight(color: vec4f) -> vec3f {
    return color.rgb / max(color.a, 1e-6);
}

// A pixel of the picture as linear light, and the weight that it was multiplied by. That is its alpha, except for
// light added over nothing, which has none.
fn straight_light(stored: vec4f) -> vec4f {
    let weight = saturate(max(stored.a, max(stored.r, max(stored.g, stored.b))));
    return vec4f(linear_from_srgb(straight(vec4f(stored.rgb, weight))), weight);
}
