#define_import_path overlight::mesh

// Places a mesh's vertices, and lays images on it.

#import overlight::instance::{Entry, Point, instances, joints, rows_of, turned_normal, WRAP_SHIFT, WRAP_CLAMP, WRAP_MIRROR}

struct MeshVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
#ifdef SKINNED
    @location(4) moved_by: vec4u,
    @location(5) weights: vec4f,
#endif
}

fn point_of(vertex: MeshVertex, entry: Entry) -> Point {
    var point = Point(vertex.position, vertex.normal, vertex.uv, vertex.color, entry.item, false, vec2f(), 0u, vec3f());
#ifdef SKINNED
    let own = vertex.moved_by + instances[entry.instance].first_joint;
    var skin = joints[own.x] * vertex.weights.x;
    // Most vertices hang on one or two.
    if vertex.weights.y > 0.0 {
        skin += joints[own.y] * vertex.weights.y;
    }
    if vertex.weights.z + vertex.weights.w > 0.0 {
        skin += joints[own.z] * vertex.weights.z + joints[own.w] * vertex.weights.w;
    }
    point.position = vec4f(point.position, 1.0) * skin;
    point.normal = turned_normal(skin, point.normal);
#endif
    let rows = rows_of(entry.instance);
    point.position = vec4f(point.position, 1.0) * rows;
    point.normal = normalize(turned_normal(rows, point.normal));
    return point;
}

// From 0 to just under 1.
fn wrapped(uv: vec2f, flags: u32) -> vec2f {
    let wraps = (vec2u(flags) >> vec2u(WRAP_SHIFT, WRAP_SHIFT + 2u)) & vec2u(3u);
    let mirrored = 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0);
    return clamp(select(select(fract(uv), mirrored, wraps == vec2u(WRAP_MIRROR)), uv, wraps == vec2u(WRAP_CLAMP)), vec2f(), vec2f(0.99999));
}

// `slope` is a normal map's x and y, and the others are how position and uv change across the screen.
fn bent_by_map(normal: vec3f, slope: vec2f, along: mat2x3f, uv: mat2x2f) -> vec3f {
    let way = sign(determinant(uv));
    let right = (along[0] * uv[1].y - along[1] * uv[0].y) * way;
    let down = (along[1] * uv[0].x - along[0] * uv[1].x) * way;
    let flat = mat2x3f(right - normal * dot(normal, right), down - normal * dot(normal, down));
    let lengths = max(vec2f(length(flat[0]), length(flat[1])), vec2f(1e-30));
    return normalize(flat * (slope / lengths) + normal * sqrt(max(1.0 - dot(slope, slope), 1e-4)));
}
