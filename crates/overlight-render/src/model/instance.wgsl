#define_import_path overlight::instance

// The records that meshes and voxels share.

#import overlight::view::view

struct Instance {
    // From its own space to the world.
    rows: mat3x4f,
    params: vec4f,
    mark: vec2u,
    tint: u32,
    flags: u32,
    // The index, then a byte each of specular strength and shininess.
    material: u32,
    // For voxels, how many kinds they have.
    first_joint: u32,
    first_coat: u32,
    // A byte each for convex lines, concave lines, occlusion, and sixteenths of the lines' width.
    relief: u32,
    // Where it stands, or what carries it does.
    foot: vec3f,
    // How far an actor wades. For other voxels their sway, and for other meshes that over their height.
    give: f32,
}

struct Entry {
    instance: u32,
    item: u32,
    lamp: u32,
}

struct Coat {
    color: u32,
    glow: u32,
    picture: u32,
    flags: u32,
}

@group(2) @binding(0) var<storage> instances: array<Instance>;
@group(2) @binding(1) var<storage> entries: array<Entry>;
@group(2) @binding(2) var<storage> joints: array<mat3x4f>;
@group(2) @binding(3) var<storage> coats: array<Coat>;

const UNLIT: u32 = 1u;
const ADDITIVE: u32 = 2u;
const REVEALS: u32 = 4u;
const OWN_GLOSS: u32 = 8u;
const NEVER_DIMMED: u32 = 16u;
const WRAP_SHIFT: u32 = 5u;
const IS_ACTOR: u32 = 512u;
const WRAP_CLAMP: u32 = 1u;
const WRAP_MIRROR: u32 = 2u;

// A corner of a model's surface, in the world, relative to the view's origin.
struct Point {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    coat: u32,
    is_left_out: bool,
    // For voxels: where in its patch it is, the patch's size, and its bits.
    in_patch: vec2f,
    patch_bits: u32,
    // From its position to a point that is just inside its patch.
    inwards: vec3f,
}

fn rows_of(instance: u32) -> mat3x4f {
    var rows = instances[instance].rows;
    rows[0].w -= view.origin.x;
    rows[1].w -= view.origin.y;
    return rows;
}

// At any length. It stays square to a surface that is stretched, and outside one that is mirrored.
fn turned_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    return normal * cofactors * sign(dot(rows[0].xyz, cofactors[0]));
}
