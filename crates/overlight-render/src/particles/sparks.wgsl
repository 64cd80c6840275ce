// Adds the light that tiny particles have tallied to the picture.

#import overlight::view::view
#import overlight::full_screen
#import overlight::tally::WHITE

@group(1) @binding(0) var<storage> words: array<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
    let first = 3u * (u32(in.position.y) * u32(view.size_px.x) + u32(in.position.x));
    return vec4f(min(vec3f(vec3u(words[first], words[first + 1u], words[first + 2u])) / WHITE, vec3f(64.0)), 0.0);
}
