// Finds how far each texel of the water's mask is from the shore, along rows and then along columns.

#import overlight::full_screen
#import overlight::water_body::Body

// The water's number, and after the first pass the distance along the row.
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var<storage> bodies: array<Body>;
// Its x is how many texels make the whole distance.
@group(0) @binding(2) var<uniform> reach: vec4f;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

fn distance_via(texel: vec2i, step: i32) -> f32 {
    let last = vec2i(textureDimensions(source)) - 1;
    let along = f32(abs(step)) / reach.x;
#ifdef COLUMNS
    return length(vec2f(along, textureLoad(source, clamp(texel + vec2i(0, step), vec2i(), last), 0).y));
#else
    return select(1.0, along, textureLoad(source, clamp(texel + vec2i(step, 0), vec2i(), last), 0).x == 0.0);
#endif
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
    let texel = vec2i(in.position.xy);
    let number = textureLoad(source, texel, 0).x;
    if number == 0.0 {
        return vec4f();
    }
    var nearest = distance_via(texel, 0);
    // Only short distances need to be exact.
    for (var step = 1; f32(step) < nearest * reach.x; step += 1 + step / 6) {
        nearest = min(nearest, min(distance_via(texel, step), distance_via(texel, -step)));
    }
#ifdef COLUMNS
    let body = bodies[u32(number * 255.0 + 0.5) - 1u];
    return vec4f(nearest, body.height, body.depth * nearest * (2.0 - nearest), round(number * 255.0));
#else
    return vec4f(number, nearest, 0.0, 0.0);
#endif
}
