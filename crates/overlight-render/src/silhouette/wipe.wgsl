// Takes the marks off a part of their attachment, and leaves the picture as it is.

#import overlight::full_screen

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

@fragment
fn fragment() -> @location(1) vec2u {
    return vec2u();
}
