#define_import_path overlight::voxel

// Places the corners of voxels' patches, and draws their outlines and occlusion. `mesher.rs` says what a patch holds.

#import overlight::view::{view, way_to_eye, units_per_pixel}
#import overlight::instance::{Entry, Point, instances, rows_of, turned_normal}

const PAGE: u32 = 16u;

@group(2) @binding(4) var<storage> patches: array<array<u32, 3>>;

// Where patches of different sizes meet, the rasteriser would leave pinholes without this overlap, in pixels.
const OVERLAP_PX: f32 = 0.04;

fn point_of(vertex: u32, entry: Entry) -> Point {
    let words = patches[entry.item * PAGE + (vertex >> 2u) % PAGE];
    let cell = vec3f(bitcast<vec3i>(vec3u(words[0] << 16u, words[0], words[1] << 16u)) >> vec3u(16u));
    let number = (words[1] >> 16u) & 0xffu;
    let side = words[1] >> 24u;
    let size = vec2f(vec2u(words[2], words[2] >> 8u) & vec2u(0xffu));
    let corner = vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u));

    let axis = vec3f(vec3u(side >> 1u) == vec3u(0u, 1u, 2u));
    let along = mat2x3f(vec3f(1.0 - axis.x, axis.x, 0.0), vec3f(0.0, axis.z, 1.0 - axis.z));
    let is_ahead = f32(1u - (side & 1u));
    let rows = rows_of(entry.instance);
    var point: Point;
    point.in_patch = corner * size;
    point.position = vec4f(cell + axis * is_ahead + along * point.in_patch, 1.0) * rows;
    point.normal = normalize(turned_normal(rows, axis * (2.0 * is_ahead - 1.0)));
    point.is_left_out = size.x == 0.0;
#ifndef DRAWS_MAP
    let is_front = dot(point.normal, way_to_eye(point.position)) > 0.0;
    var outwards = corner - 0.5;
#ifdef STEP_CAPS
    point.is_left_out |= is_front;
    // A cap must not peep round the faces that hide it.
    outwards *= 1.0 - 2.0 * vec2f((vec2u(words[2]) >> (vec2u(16u, 18u) + vec2u(corner))) & vec2u(1u));
#else
    point.is_left_out |= !is_front;
#endif
    let overlap = OVERLAP_PX * abs(units_per_pixel(point.position));
    let grown = normalize(vec4f(along * outwards, 0.0) * rows) * overlap;
    point.inwards = normalize(vec4f(along * (0.5 - corner), 0.0) * rows) * 0.1 * overlap - grown;
    point.position += grown;
#endif
    // Images stand upright and read from left to right on each side.
    point.uv = point.in_patch * vec2f(select(1.0, -1.0, side == 0u || side == 3u), select(1.0, -1.0, side < 4u));
    point.color = vec4f(1.0);
    point.coat = select(0u, number, number <= instances[entry.instance].first_joint) * 6u + side;
    point.patch_bits = words[2];
    return point;
}

struct Relief {
    // The share of the pixel that lies on a line that outlasts a cutaway.
    outline: f32,
    color: vec4f,
}

// `pixel` is how many voxels one pixel spans along u and v.
fn with_relief(color: vec4f, at: vec2f, pixel: vec2f, bits: u32, settings: u32) -> Relief {
    let strengths = unpack4x8unorm(settings);
    let size = vec2f(vec2u(bits, bits >> 8u) & vec2u(0xffu));
    let gaps = max(vec4f(at.x, size.x - at.x, at.y, size.y - at.y), vec4f());
    let widths = min(pixel.xxyy * (strengths.w * 15.9375 * view.scale_factor), vec4f(0.2));
    let on_line = saturate((widths - gaps) / pixel.xxyy + 0.5) - saturate((-widths - gaps) / pixel.xxyy + 0.5);
    let four = vec4u(1u, 2u, 4u, 8u);
    let is_convex = (vec4u(bits >> 16u) & four) != vec4u();
    let is_concave = (vec4u(bits >> 20u) & four) != vec4u();

    // A corner's shade goes on round from that of an edge, so it shows only where neither of its edges is concave.
    let is_touched = ((vec4u(bits >> 24u) & four) != vec4u()) & !is_concave.xyxy & !is_concave.zzww;
    let to_edges = select(vec4f(), saturate(1.0 - gaps), is_concave);
    let to_corners = select(vec4f(), saturate(1.0 - sqrt(gaps.xyxy * gaps.xyxy + gaps.zzww * gaps.zzww)), is_touched);
    let open = (1.0 - strengths.z * to_edges * to_edges) * (1.0 - strengths.z * to_corners * to_corners);

    let convex = largest(select(vec4f(), on_line, is_convex));
    let shade = open.x * open.y * open.z * open.w * (1.0 - strengths.y * largest(select(vec4f(), on_line, is_concave)));
    // A line keeps some of its face's hue.
    let light = vec4f(mix(color.rgb / max(color.a, 1e-6), vec3f(1.0), 0.7) + 0.15, 1.0);
    // A slope is made of steps of one voxel, whose edges would only hatch the opening.
    let is_step = is_concave.yxwz & (size.xxyy == vec4f(1.0));
    let outline = largest(select(vec4f(), saturate((0.6 * widths - gaps) / pixel.xxyy + 0.5), is_convex & !is_step));
    return Relief(outline, mix(vec4f(color.rgb * shade, color.a), saturate(light), convex * strengths.x));
}

fn largest(four: vec4f) -> f32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}
