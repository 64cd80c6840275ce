#define_import_path overlight::into_map

// Moves the corners of art to where they belong in the maps that light is read from.

#import overlight::view::{ZONE_FLOOR, ZONE_STANDING, ZONE_OVERHEAD}
#import overlight::light::lighting
#import overlight::place::{Footing, styles, zone_of, BODY_SHIFT, BODY_CARD, CASTS_NO_SHADOW, PIECE_SHEET}

// Only one of the pieces that art is cut into stands for all of it here.
fn is_first_piece(piece: u32) -> bool {
    return piece <= 1u || piece == PIECE_SHEET;
}

fn casts(flags: u32) -> bool {
    return (flags & CASTS_NO_SHADOW) == 0u && zone_of(flags) != ZONE_FLOOR;
}

// Where the sun's ray through a corner lands, and the corner's height. All but a flat card turns to face the sun.
fn cast_corner(footing: Footing, style: u32, flags: u32, at: vec2f) -> vec3f {
    var ground = at + vec2f(0.0, footing.height);
    var height = footing.height;
    if zone_of(flags) == ZONE_STANDING {
        let from_anchor = at - footing.anchor;
        let face = styles[style].face_nearness + styles[style].inset;
        height += min(face - from_anchor.y, styles[style].height);
        let is_card = ((flags >> BODY_SHIFT) & 3u) == BODY_CARD;
        ground = footing.ground + select(lighting.sun_side * from_anchor.x, vec2f(from_anchor.x, face), is_card);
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
