// Draws a line just outside a mask, in the mask's colour.

#import overlight::view::view
#import overlight::full_screen

@group(1) @binding(0) var mask: texture_2d<f32>;

const WIDEST_PX: f32 = 8.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

fn mask_at(pixel: vec2f) -> vec4f {
    return textureLoad(mask, vec2i(clamp(pixel, vec2f(), view.size_px - 1.0)), 0);
}

// The strongest colour in the four directions that are square to `arm`.
fn around(pixel: vec2f, arm: vec2f, so_far: vec4f) -> vec4f {
    var found = so_far;
    var way = arm;
    for (var side = 0; side < 4; side++) {
        let color = mask_at(pixel + way);
        found = select(found, color, color.a > found.a);
        way = vec2f(-way.y, way.x);
    }
    return found;
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
    let pixel = in.position.xy;
#ifdef ORBITS
    let width = min(round(2.0 * view.scale_factor), WIDEST_PX);
    let color = around(pixel, vec2f(0.7 * width), around(pixel, vec2f(width, 0.0), vec4f()));
#else
    // One texel, as a pixel artist would draw it.
    let width = clamp(round(max(view.zoom, view.scale_factor)), 1.0, WIDEST_PX);
    let color = around(pixel, vec2f(width, 0.0), vec4f());
#endif
    return select(color, vec4f(), mask_at(pixel).a > 0.0);
}
