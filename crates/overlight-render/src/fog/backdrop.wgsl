// Fills a picture with what is unexplored, or for a local map with its scenery under the fog.

#import overlight::view::{view, transform, inverse}
#import overlight::fog
#import overlight::full_screen

#ifdef LOCAL_MAP
@group(2) @binding(0) var scenery: texture_2d<f32>;
#endif

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> full_screen::Varyings {
    return full_screen::corner(index);
}

@fragment
fn fragment(in: full_screen::Varyings) -> @location(0) vec4f {
#ifdef LOCAL_MAP
    // The scenery is drawn larger, since most of its texels would otherwise fall between the map's.
    let factor = textureDimensions(scenery).x / u32(view.size_px.x);
    var color = vec4f();
    for (var tap = 0u; tap < factor * factor; tap++) {
        color += textureLoad(scenery, vec2u(in.position.xy) * factor + vec2u(tap % factor, tap / factor), 0) / f32(factor * factor);
    }
#ifdef FOG
    let matrix = view.clip_from_world;
    let clip = (in.uv * 2.0 - 1.0) * vec2f(1.0, -1.0) - matrix[3].xy;
    let state = fog::state_at(transform(inverse(vec4f(matrix[0].xy, matrix[1].xy)), clip));
    // Where the level has nothing is as unknown as the rest.
    color = mix(fog::dimmed(color, state), vec4f(fog::unexplored_at(in.position.xy), 1.0), fog::unexplored_share(state));
#endif
    return color;
#else
    return vec4f(fog::unexplored_at(in.position.xy), 1.0) * fog::settings.unexplored.a;
#endif
}
