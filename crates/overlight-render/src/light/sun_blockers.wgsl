// Draws the blockers into the sun's shadow map.

#import overlight::ground_map::depth_of_height

@group(0) @binding(0) var<storage> corners: array<vec4f>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corners[index].xy, depth_of_height(corners[index].z), 1.0);
}

@fragment
fn fragment() {}
