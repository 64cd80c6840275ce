#define_import_path overlight::cutaway

// Decides what the openings cut away. Shadows never ask, so a wall that is open still casts its own.

#import overlight::view::view

struct Opening {
    center_px: vec2f,
    radius_px: f32,
    // How far the cut leans back over the subject for each unit of height, under a steep camera.
    overhang: f32,
    feet: vec3f,
    height: f32,
    // From its feet to its head.
    rise: vec3f,
    // The way along the ground to the camera, and the subject's half width and half depth.
    front: vec2f,
    girth: vec2f,
    // The pixels that no line crosses.
    clear_px: vec4f,
}

struct Cuts {
    outline: vec4f,
    cap: vec4f,
    count: u32,
    dither: f32,
    openings: array<Opening, 32>,
}

@group(0) @binding(10) var<uniform> cuts: Cuts;

struct Cut {
    // How much of the pixel is in an opening, how much of that loses this surface, and how much is on the rim.
    within: f32,
    share: f32,
    rim: f32,
    is_over_subject: bool,
}

// What is no higher than this share of a subject is its floor.
const FLOOR: f32 = 0.03;

// `normal` is that of the side that the camera sees. What is overhead is in front of everyone.
fn cut_at(pixel: vec2f, position: vec3f, normal: vec3f, is_overhead: bool) -> Cut {
    var cut: Cut;
    var inner = 0.0;
    let whole = vec2u(pixel + view.tile_px);
    let bayer = ((whole.x ^ whole.y) & 1u) * 8u + (whole.y & 1u) * 4u + ((whole.x ^ whole.y) & 2u) + ((whole.y >> 1u) & 1u);
    let dissolved = cuts.dither * (f32(bayer) + 0.5) / 16.0;
    // The count is made to depend on the pixel: Mesa's software adapter would compile a uniform one in, on every frame.
    for (var index = 0u; index < select(0u, cuts.count, pixel.x >= 0.0); index++) {
        let radius = cuts.openings[index].radius_px;
        let depth = radius * (1.0 - dissolved) - distance(pixel, cuts.openings[index].center_px);
        if depth > 0.0 {
            let opening = cuts.openings[index];
            let from_feet = position - opening.feet;
            let breadth = length(opening.girth * vec2f(opening.front.y * normal.x - opening.front.x * normal.y, dot(opening.front, normal.xy)));
            let hides = dot(normal, from_feet) + 0.95 * breadth + max(-dot(normal, opening.rise), 0.0) > 1e-3 * opening.height;
            let is_behind = dot(from_feet.xy, opening.front) + opening.girth.y + from_feet.z * opening.overhang < 0.0;
            let is_cut = is_overhead || hides && !is_behind && from_feet.z > FLOOR * opening.height;
            cut.within = max(cut.within, min(depth, 1.0));
            cut.share = max(cut.share, select(0.0, min(depth, 1.0), is_cut));
            inner = max(inner, select(0.0, depth, is_cut));
            cut.is_over_subject |= all(pixel > opening.clear_px.xy) && all(pixel < opening.clear_px.zw);
        }
    }
    cut.rim = select(0.0, saturate(1.0 + 1.5 * view.scale_factor - inner), cuts.dither == 0.0);
    return cut;
}
