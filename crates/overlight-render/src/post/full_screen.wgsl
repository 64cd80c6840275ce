#define_import_path overlight::full_screen

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// A corner of the one triangle that covers the viewport.
fn corner(index: u32) -> Varyings {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Varyings(vec4f((uv * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), uv);
}
