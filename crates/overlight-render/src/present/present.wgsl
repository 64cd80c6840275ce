// Copies the finished picture into a target that could not be drawn into directly.

#import overlight::color::{linear_from_srgb, straight}

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Varyings(vec4f((uv * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let color = textureLoad(picture, vec2u(in.uv * vec2f(textureDimensions(picture))), 0);
#ifdef LINEAR_TARGET
    // Light added over nothing has no alpha to divide by.
    let weight = max(color.a, min(max(color.r, max(color.g, color.b)), 1.0));
    return vec4f(linear_from_srgb(straight(vec4f(color.rgb, weight))) * weight, color.a);
#else
    return color;
#endif
}
