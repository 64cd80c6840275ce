#define_import_path overlight::lamp_map

// The shadows that models cast in point lights. A light's faces look along +x, -x, +y, -y, +z and -z, and hold the
// nearest distance over each caster's.

@group(0) @binding(9) var lamp_maps: texture_depth_2d;

const NO_MAP: u32 = 0xffffffffu;
const NEAREST_SHARE: f32 = 1.0 / 512.0;

// Across a face, down it, and the distance along its axis.
fn in_face(from_light: vec3f, face: u32) -> vec3f {
    let turned = select(select(from_light, from_light.zxy, face < 4u), from_light.yzx, face < 2u);
    return vec3f(turned.xy, turned.z * select(1.0, -1.0, (face & 1u) != 0u));
}

fn clip_in_face(from_light: vec3f, face: u32, nearest: f32) -> vec4f {
    let at = in_face(from_light, face);
    return vec4f(at.x, -at.y, nearest, at.z);
}

// The share of a light that reaches a surface. `lamp` is the light's radius and its softness.
fn lamp_share(compares: sampler_comparison, corner: u32, side: f32, from_light: vec3f, normal: vec3f, lamp: vec2f) -> f32 {
    // A surface looks from as far outside itself as the filter reaches, so that it cannot shade itself.
    let texel = 2.0 * length(from_light) / side;
    let blur = min(0.25 * lamp.y / max(texel, 1e-9), 1.5);
    let probe = from_light + normal * texel * (1.5 + blur);
    let reach = abs(probe);
    let axis = select(select(2u, 1u, reach.y > reach.z), 0u, reach.x > max(reach.y, reach.z));
    let face = 2u * axis + u32(probe[axis] < 0.0);
    let at = in_face(probe, face);
    let depth = lamp.x * NEAREST_SHARE / max(at.z, 1e-9);
    let first = vec2f(vec2u(corner & 0xffffu, corner >> 16u)) + vec2f(vec2u(axis, face & 1u)) * side;
    let middle = (0.5 + 0.5 * at.xy / max(at.z, 1e-9)) * side;
    let size = vec2f(textureDimensions(lamp_maps));
    var arm = vec2f(0.92, 0.38) * blur;
    var share = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        share += textureSampleCompareLevel(lamp_maps, compares, (first + clamp(middle + arm, vec2f(0.5), vec2f(side - 0.5))) / size, depth);
        arm = vec2f(-arm.y, arm.x);
    }
    return share / 4.0;
}
