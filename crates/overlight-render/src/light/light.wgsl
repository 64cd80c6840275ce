#define_import_path overlight::light

#import overlight::view::view
#import overlight::color::{linear_from_srgb, srgb_from_linear, straight}

// Light is summed in linear colour, while the picture stays sRGB-encoded and premultiplied.
fn lit(color: vec4f) -> vec4f {
    return vec4f(srgb_from_linear(linear_from_srgb(straight(color)) * view.ambient) * color.a, color.a);
}
