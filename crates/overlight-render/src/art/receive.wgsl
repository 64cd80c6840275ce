#define_import_path overlight::receive

// Gives each pixel of a piece of art its place in the world and its normal.

#import overlight::view::{view, transform}
#import overlight::light::{Receiver, lying_at, lighting}
#import overlight::place::{turns, BODY_SHIFT, BODY_ROUND, BODY_BLOCK}

// Where the art stands, in picture space.
struct Stand {
    // The x of the face's apex, its nearness there, and its slopes to the left and to the right.
    face: vec4f,
    // The heights of its base and its top, its half width, and its height on screen.
    extent: vec4f,
}

struct Frame {
    receiver: Receiver,
    // The ways that are right and down in the picture, along the surface.
    right: vec3f,
    down: vec3f,
}

fn frame_at(at: vec2f, stand: Stand, flags: u32) -> Frame {
    let from_apex = at.x - stand.face.x;
    let slope = select(-stand.face.w, stand.face.z, from_apex < 0.0);
    let unbounded = stand.face.y + slope * from_apex - at.y;
    let height = clamp(unbounded, stand.extent.x, stand.extent.y);
    let is_upright = stand.extent.y > max(unbounded, stand.extent.x);
    var along = normalize(transform(view.ground_from_picture, vec2f(1.0, select(0.0, slope, is_upright))));
    var ground = transform(view.ground_from_picture, at + vec2f(0.0, height));
#ifdef ORBITS
    if turns(flags) {
        along = view.right.xy;
        ground = transform(view.ground_from_picture, stand.face.xy) + along * from_apex;
    }
#endif
    let outward = vec2f(-along.y, along.x);

    var frame = Frame(lying_at(vec3f(ground, height)), vec3f(along, 0.0), vec3f(outward, 0.0));
    let body = (flags >> BODY_SHIFT) & 3u;
    frame.receiver.girth = stand.extent.z;
    if is_upright {
        // Art is painted as seen from above, so even a wall leans a little towards the sky.
        let lean = select(vec2f(0.7071068), vec2f(0.8944272, 0.4472136), body == BODY_BLOCK);
        frame.receiver.facing = vec3f(outward * lean.x, lean.y);
        frame.receiver.normal = frame.receiver.facing;
        frame.receiver.outward = outward;
        frame.receiver.wrap = select(0.5, 0.0, body == BODY_BLOCK);
        frame.receiver.pull = select(0.0, min(stand.extent.w, 48.0), body == BODY_ROUND);
        frame.down = vec3f(outward * lean.y, -lean.x);
        if body == BODY_ROUND {
            frame.receiver.to_axis = transform(view.ground_from_picture, stand.face.xy) - ground;
            // Its foot takes the shadow of the ground around it.
            let girth = min(stand.extent.z, 0.5 * (height - stand.extent.x));
            frame.receiver.bulge = girth * sqrt(saturate(1.0 - from_apex * from_apex / (stand.extent.z * stand.extent.z)));
        }
#ifdef LEVEL
        // A tree's crown overhangs its cell, whose blocker must not cut it.
        let overhang = sign(from_apex) * max(abs(from_apex) - lighting.half_cell + 2.0, 0.0);
        frame.receiver.to_probe = transform(view.ground_from_picture, vec2f(select(0.0, -overhang, body == BODY_ROUND), 0.0));
#endif
    }
    return frame;
}

// `own` is a normal's x and y in the image, and `turn` how the art is turned and flipped.
fn bent_normal(frame: Frame, own: vec2f, turn: vec4f) -> vec3f {
    let slope = transform(turn, own);
    return frame.right * slope.x + frame.down * slope.y + frame.receiver.facing * sqrt(saturate(1.0 - dot(slope, slope)));
}
