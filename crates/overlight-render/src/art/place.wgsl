#define_import_path overlight::place

// Puts the corners of a piece of art in the picture and gives them their depth.
//
// Art that stands has the nearness `clamp(face(x), y + z, y + z + height)`: its face, but flat below its foot and
// flat on top. It is cut into up to six quads on each of which that is linear, so no fragment shader writes depth.

#import overlight::view::{view, transform, snapped, picture_at, quantised, standing_steps, STEPS_IN_QUANTUM, SHEET_SINK_STEPS, ZONE_STANDING}

struct Place {
    // In the world; for a level's art, x and y are in picture space.
    position: vec3f,
    style_and_rank: u32,
}

struct Style {
    // From texels to picture space.
    basis: vec4f,
    offset: vec2f,
    tint: u32,
    // Its highest byte is how far it sways, or for an actor how far it wades in 128ths of a metre, or for flat art the
    // number of its water.
    picture: u32,
    flags: u32,
    face_nearness: f32,
    mark: vec2u,
    apex_x: f32,
    inset: f32,
    slopes: vec2f,
    parallax_lag: vec2f,
    height: f32,
    // The index, then a byte each of specular strength and shininess.
    material: u32,
    params: vec4f,
}

@group(2) @binding(0) var<storage> places: array<Place>;
@group(2) @binding(1) var<storage> styles: array<Style>;
// A place's index, then three bits for the piece.
@group(2) @binding(2) var<storage> quads: array<u32>;

const REVEALS_SHIFT: u32 = 8u;
const ZONE_SHIFT: u32 = 14u;
// Tiled tints an image by laying it on white and cutting it out again, which lightens its soft texels.
const BLEACHED: u32 = 0x10000u;
const HAS_TOP: u32 = 0x20000u;
const HAS_TOES: u32 = 0x40000u;
// The quad reaches beyond the image, where it must be clear rather than repeat the edge.
const OVERSHOOTS: u32 = 0x80000u;
const ADDITIVE: u32 = 0x100000u;
const UNLIT: u32 = 0x200000u;
const HAS_CORE: u32 = 0x400000u;
const BODY_SHIFT: u32 = 23u;
const CASTS_NO_SHADOW: u32 = 0x2000000u;
const CUTTABLE: u32 = 0x4000000u;
const NEVER_DIMMED: u32 = 0x8000000u;

const IS_ACTOR: u32 = 0x10000000u;

const BODY_ROUND: u32 = 0u;
const BODY_CARD: u32 = 1u;
const BODY_BLOCK: u32 = 2u;

// Piece 0 is the image's own quad. Then come the face, the top and the toes, each as its left (or only) column and
// its right one, and last a raised sheet.
const PIECE_WHOLE: u32 = 0u;
const PIECE_SHEET: u32 = 7u;
const ROW_FACE: u32 = 0u;
const ROW_TOP: u32 = 1u;
const ROW_TOES: u32 = 2u;

// Where a piece of art is.
struct Footing {
    // The ground under its anchor, in picture space.
    ground: vec2f,
    height: f32,
    // Where its anchor shows, and from there to its image's first texel.
    anchor: vec2f,
    offset: vec2f,
}

fn zone_of(flags: u32) -> u32 {
    return (flags >> ZONE_SHIFT) & 3u;
}

fn footing_of(position: vec3f, offset: vec2f, style: u32) -> Footing {
#ifdef LEVEL
    let ground = position.xy - view.picture_origin + snapped(styles[style].parallax_lag * view.parallax_shift);
    let anchor = ground - vec2f(0.0, position.z);
    return Footing(ground, position.z, anchor, snapped(anchor + offset) - anchor);
#else
    // Snapped apart, so that sprites of odd and even sizes step together.
    let ground = transform(view.picture_from_ground, position.xy - view.origin);
    return Footing(ground, position.z, snapped(ground - vec2f(0.0, position.z)), snapped(offset));
#endif
}

// How far the face has receded at `x`, which counts from the anchor.
fn recession(style: u32, x: f32) -> f32 {
    let from_apex = x - styles[style].apex_x;
    let slopes = styles[style].slopes;
    return select(slopes.y * from_apex, -slopes.x * from_apex, from_apex < 0.0);
}

// A corner of one of the cut pieces, in picture space. `bounds` are those of the whole art, from its anchor.
fn cut_corner(footing: Footing, style: u32, piece: u32, corner: vec2<bool>, bounds: vec4f) -> vec2f {
#ifdef LEAVES_PICTURE
    let low = footing.anchor + bounds.xy;
    let high = footing.anchor + bounds.zw;
#else
    // Only what is in view: a huge sheet would reach beyond the range in which depth is linear.
    let low = max(footing.anchor + bounds.xy, picture_at(vec2f(-64.0)));
    let high = max(min(footing.anchor + bounds.zw, picture_at(view.size_px + 64.0)), low);
#endif
    var at = select(low, high, corner);
    if piece == PIECE_SHEET {
        return at;
    }

    let flags = styles[style].flags;
    let is_level = all(styles[style].slopes == vec2f());
    if !is_level && corner.x == ((piece & 1u) == 1u) {
        at.x = clamp(footing.anchor.x + styles[style].apex_x, low.x, high.x);
    }
    let foot = footing.anchor.y + styles[style].face_nearness - recession(style, at.x - footing.anchor.x);
    var creases = vec2f(foot - styles[style].height, foot);
    if is_level {
        creases = clamp(creases, low.yy, high.yy);
    }
    creases = select(vec2f(low.y, high.y), creases, (vec2u(flags) & vec2u(HAS_TOP, HAS_TOES)) != vec2u());
    var edges = vec2f(select(min(creases.x, creases.y), creases.x, (flags & HAS_TOP) != 0u), max(creases.x, creases.y));
    switch (piece - 1u) / 2u {
        case ROW_TOP: { edges = vec2f(min(low.y, creases.x), creases.x); }
        case ROW_TOES: { edges = vec2f(creases.y, max(high.y, creases.y)); }
        default: {}
    }
    return vec2f(at.x, select(edges.x, edges.y, corner.y));
}

// The depth at a point of one of the cut pieces.
fn cut_steps(footing: Footing, style: u32, piece: u32, at: vec2f) -> f32 {
    let lying = at.y + footing.height;
    if piece == PIECE_SHEET {
        return standing_steps(lying) - SHEET_SINK_STEPS;
    }
    switch (piece - 1u) / 2u {
        case ROW_TOP: { return standing_steps(lying + styles[style].height) - STEPS_IN_QUANTUM; }
        case ROW_TOES: { return standing_steps(lying) + STEPS_IN_QUANTUM; }
        default: {
            return standing_steps(quantised(footing.ground.y + styles[style].face_nearness) - recession(style, at.x - footing.anchor.x));
        }
    }
}

// Whether it turns to face a 3D camera. A level's walls and mosaics must stay joined to their neighbours.
fn turns(flags: u32) -> bool {
    let body = (flags >> BODY_SHIFT) & 3u;
#ifdef LEVEL
    return zone_of(flags) == ZONE_STANDING && body == BODY_ROUND;
#else
    return zone_of(flags) == ZONE_STANDING && body != BODY_BLOCK;
#endif
}

// The point of the world that a corner of a piece stands for.
fn unflattened(footing: Footing, style: u32, piece: u32, at: vec2f) -> vec3f {
    var nearness = at.y + footing.height;
    let row = (max(piece, 1u) - 1u) / 2u;
    if zone_of(styles[style].flags) == ZONE_STANDING && row != ROW_TOES {
        let face = footing.ground.y + styles[style].face_nearness - recession(style, at.x - footing.anchor.x);
        nearness = select(face, nearness + styles[style].height, row == ROW_TOP);
    }
    return vec3f(transform(view.ground_from_picture, vec2f(at.x, nearness)), nearness - at.y);
}
