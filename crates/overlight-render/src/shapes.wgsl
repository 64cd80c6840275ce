#define_import_path overlight::shapes

const TAU: f32 = 6.2831853;

// The next arm of a spiral of taps that covers a disc evenly.
fn golden_turn(arm: vec2f) -> vec2f {
    return mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688) * arm;
}

// For quads of six vertices each, with no index buffer: whether a vertex is on the right, and at the bottom.
fn corner_of_six(vertex: u32) -> vec2<bool> {
    return ((vec2u(0x32u, 0x2cu) >> vec2u(vertex % 6u)) & vec2u(1u)) != vec2u();
}
