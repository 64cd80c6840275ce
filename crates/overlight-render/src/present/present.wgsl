// Copies the finished picture into a target that could not be drawn into directly.

#import overlight::color::straight_light
#import overlight::full_screen

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
#ifdef SMOOTH
    let color = textureSampleLevel(picture, smooth_sampler, in.uv, 0.0);
#else
    let color = textureLoad(picture, vec2u(in.uv * vec2f(textureDimensions(picture))), 0);
#endif
#ifdef LINEAR_TARGET
    let light = straight_light(color);
    return vec4f(light.rgb * light.a, color.a);
#else
    return color;
#endif
}
