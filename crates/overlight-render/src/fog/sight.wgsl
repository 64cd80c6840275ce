// Draws what the eyes see, as a triangle for each piece of their outlines.

struct Wedge {
    clip: array<vec2f, 3>,
    // Its outer corners, in radii.
    from_eye: array<vec2f, 2>,
    // If not 0, it is part of a blocker's line in the debug view.
    blockers: f32,
}

@group(0) @binding(0) var<storage> wedges: array<Wedge>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) from_eye: vec2f,
    @location(1) @interpolate(flat) blockers: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = index % 3u;
    let from_eye = select(wedges[index / 3u].from_eye[corner >> 1u], vec2f(), corner == 0u);
    return Varyings(vec4f(wedges[index / 3u].clip[corner], 0.0, 1.0), from_eye, wedges[index / 3u].blockers);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(f32(dot(in.from_eye, in.from_eye) < 1.0 && in.blockers == 0.0), 0.0, in.blockers, 0.0);
}
