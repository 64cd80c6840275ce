#define_import_path overlight::stroke

// Reads the canvas's records, and finds each vertex's place in its pen's coordinates.

struct Setting {
    basis: vec4f,
    clip: vec4f,
    params: vec4f,
    anchor: vec3f,
    zone: u32,
    offset: vec2f,
    needs_sight: u32,
}

struct Stroke {
    // Two corners of a box or of text, or the two ends of a line.
    shape: vec4f,
    gradient: vec4f,
    // The gradient's start and end, the border, and the material's.
    colors: vec4u,
    // A box's four slices, or the format of vertices.
    detail: vec2u,
    border: f32,
    // A box's radius, half of a line's or a point's width, or the size of a glyph's texel.
    size: f32,
    flags: u32,
    setting: u32,
    picture: u32,
    material_and_rank: u32,
}

@group(2) @binding(0) var<storage> settings: array<Setting>;
@group(2) @binding(1) var<storage> strokes: array<Stroke>;
@group(2) @binding(2) var<storage> slots: array<vec2u>;
@group(2) @binding(3) var<storage> words: array<u32>;

const KIND_BOX: u32 = 0u;
const KIND_LINE: u32 = 1u;
const KIND_GLYPHS: u32 = 2u;
const KIND_TRIANGLES: u32 = 3u;
const KIND_SEGMENTS: u32 = 4u;
const KIND_POINTS: u32 = 5u;
const KIND_GLASS: u32 = 6u;
const LINEAR_GRADIENT: u32 = 8u;
const RADIAL_GRADIENT: u32 = 16u;
const ADDITIVE: u32 = 32u;
const LIT: u32 = 64u;
const OPAQUE: u32 = 128u;
const ON_WHOLE_PIXELS: u32 = 256u;
// Its setting adds this one.
const ONLY_IN_SIGHT: u32 = 512u;
const COLORED_GLYPH: u32 = 0x80000000u;

const FIELD_STRIDE: u32 = 0u;
const FIELD_POSITION: u32 = 1u;
const FIELD_UV: u32 = 2u;
const FIELD_COLOR: u32 = 3u;
const FIELD_FLOATS: u32 = 4u;
const FIELD_FEATHER: u32 = 5u;
const NO_FIELD: u32 = 31u;

fn field(format: vec2u, which: u32) -> u32 {
    return (format.x >> (5u * which)) & 31u;
}

fn pair_at(word: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(words[word], words[word + 1u]));
}

fn premultiplied(packed: u32) -> vec4f {
    let color = unpack4x8unorm(packed);
    return vec4f(color.rgb * color.a, color.a);
}

struct Vertex {
    at: vec2f,
    uv: vec2f,
    color: vec4f,
    // A figure's way out from its edge, and its coverage.
    feather: vec3f,
    // Where its words start.
    start: u32,
}

// One of the game's own vertices, or a corner of the segment or the point that starts there.
fn vertex_at(first_word: u32, format: vec2u, kind: u32, half_width: f32, corner: vec2f) -> Vertex {
    let position = field(format, FIELD_POSITION);
    let next = first_word + field(format, FIELD_STRIDE);
    let start = select(first_word, next, kind == KIND_SEGMENTS && corner.x > 0.0);
    var vertex = Vertex(pair_at(start + position), vec2f(), vec4f(1.0), vec3f(0.0, 0.0, 1.0), start);
    if kind == KIND_SEGMENTS {
        let along = pair_at(next + position) - pair_at(first_word + position);
        vertex.at += vec2f(-along.y, along.x) / max(length(along), 1e-20) * half_width * corner.y;
    } else if kind == KIND_POINTS {
        vertex.at += corner * half_width;
        vertex.uv = 0.5 + 0.5 * corner;
    }
    if field(format, FIELD_UV) != NO_FIELD {
        vertex.uv = pair_at(start + field(format, FIELD_UV));
    }
    if field(format, FIELD_COLOR) != NO_FIELD {
        vertex.color = premultiplied(words[start + field(format, FIELD_COLOR)]);
    }
    if field(format, FIELD_FEATHER) != NO_FIELD {
        let feather = start + field(format, FIELD_FEATHER);
        vertex.feather = vec3f(pair_at(feather), bitcast<f32>(words[feather + 2u]));
    }
    return vertex;
}

// Four of the game's own floats, from the one numbered `first`.
fn floats_at(start: u32, format: vec2u, first: u32) -> vec4f {
    var floats = vec4f();
    for (var i = first; i < min(format.y, first + 4u); i++) {
        floats[i - first] = bitcast<f32>(words[start + field(format, FIELD_FLOATS) + i]);
    }
    return floats;
}
