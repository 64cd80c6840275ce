#define_import_path overlight::water_body

// Lengths are in metres unless they say otherwise.
struct Body {
    color: vec3f,
    clarity: f32,
    // Where in the noise the view's origin is, for each of two layers of ripples.
    drifts: vec4f,
    // In picture space, a second.
    flow: vec2f,
    // Of the surface over the plane that mirrors, and of a flat bed under it, in world units.
    height: f32,
    depth: f32,
    waves: f32,
    reflection: f32,
    foam: f32,
}

// The map tells distances from the shore up to this.
const SHORE_METRES: f32 = 1.5;
