#define_import_path overlight::into_map

// Moves the corners of art to where they belong in the maps that light is read from.

#import overlight::view::{perp_dot, ZONE_FLOOR, ZONE_STANDING, ZONE_OVERHEAD}
#import overlight::light::lighting
#import overlight::place::{Footing, styles, zone_of, BODY_SHIFT, BODY_BLOCK, BODY_CARD, CASTS_NO_SHADOW, PIECE_SHEET}

// Only one of the pieces that art is cut into stands for all of it here.
fn is_first_piece(piece: u32) -> bool {
    return piece <= 1u || piece == PIECE_SHEET;
}

fn casts(flags: u32) -> bool {
    return (flags & CASTS_NO_SHADOW) == 0u && zone_of(flags) != ZONE_FLOOR;
}

// A block's picture stands across its footprint, between the corners that the sun grazes. This is from its middle to
// the right one of them, and then how much further its top reaches for the block's depth.
fn across_block(style: u32, face: f32, half_width: f32) -> vec4f {
    let apex = vec2f(styles[style].apex_x, face);
    let right = vec2f(half_width, face - styles[style].slopes.y * (half_width - apex.x));
    let front = select(vec2f(-half_width, face), apex, any(styles[style].slopes != vec2f()));
    let sides = mat2x2f(right + front, right - front) * 0.5;
    let widths = vec2f(perp_dot(lighting.sun_slant, sides[0]), perp_dot(lighting.sun_slant, sides[1]));
    // It swings smoothly from one diagonal to the other.
    let corner = sides * clamp(3.0 * widths / max(abs(widths.yx), vec2f(1e-6)), vec2f(-1.0), vec2f(1.0));
    let beyond = abs(perp_dot(sides[0], sides[1])) / max(abs(perp_dot(lighting.sun_slant, corner)), 1e-6);
    return vec4f(select(corner, -corner, corner.x < 0.0), lighting.sun_slant * beyond);
}

// Where the sun's ray through a corner lands, and the corner's height. Round art turns to face the sun.
fn cast_corner(footing: Footing, style: u32, flags: u32, at: vec2f, half_width: f32) -> vec3f {
    var ground = at + vec2f(0.0, footing.height);
    var height = footing.height;
    if zone_of(flags) == ZONE_STANDING {
        let from_anchor = at - footing.anchor;
        let face = styles[style].face_nearness + styles[style].inset;
        let rise = min(face - from_anchor.y, styles[style].height);
        let body = (flags >> BODY_SHIFT) & 3u;
        height += rise;
        ground = footing.ground + select(lighting.sun_side * from_anchor.x, vec2f(from_anchor.x, face), body == BODY_CARD);
        if body == BODY_BLOCK {
            let across = across_block(style, face, half_width);
            let is_top = from_anchor.y < 0.0;
            ground = footing.ground + across.xy * (from_anchor.x / half_width) + select(vec2f(), across.zw, is_top);
        }
    }
    return vec3f(ground + lighting.sun_slant * height, height);
}

fn bounces(flags: u32) -> bool {
    return zone_of(flags) != ZONE_OVERHEAD;
}

// Standing art is squashed into a strip of the ground at its foot, just outside any blocker that its face lies on.
const SQUASH: f32 = 0.25;

fn bounce_corner(footing: Footing, style: u32, flags: u32, at: vec2f) -> vec2f {
    let face = styles[style].face_nearness + styles[style].inset;
    let squashed = footing.ground.y + face + 1.5 * lighting.bounce_cell + (face - at.y + footing.anchor.y) * SQUASH;
    return vec2f(at.x, select(at.y + footing.height, squashed, zone_of(flags) == ZONE_STANDING));
}
