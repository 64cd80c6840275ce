// Lays art that was painted at one pixel a texel over the picture.

#import overlight::view::picture_at
#import overlight::full_screen

@group(1) @binding(0) var texels: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
    return textureLoad(texels, vec2i(floor(picture_at(in.position.xy)) - floor(picture_at(vec2f(0.5)))), 0);
}
