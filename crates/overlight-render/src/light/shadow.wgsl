#define_import_path overlight::shadow

// Shadows of point lights are exact: a pixel tests its ray against the few edges that its cell lists. There is no
// shadow map, and so no resolution, no bias and no acne. `casters.rs` says which edges count at which heights.

#import overlight::view::perp_dot

struct Caster {
    ends: vec4f,
    heights: vec4f,
}

@group(0) @binding(4) var<storage> casters: array<Caster>;

// An entry of a list is a caster's index, under these bits.
const HAS_HEIGHTS: u32 = 0x80000000u;
const SUBTRACTS: u32 = 0x40000000u;

// Half the width of each end's, times that end's distance.
fn penumbra_of(distances: vec2f, distance: f32, blurs: vec2f) -> vec2f {
    return min(blurs.xx, 0.5 * distances) * max(distance - distances, vec2f()) + blurs.y * distances;
}

// From a light to a point, with all that its casters share.
struct Ray {
    // Along the ground.
    at: vec2f,
    distance: f32,
    // A point's product with it is the share of the way at which the ray passes that point.
    progress: vec2f,
    // The light's height, the receiver's, and how much that climbs for a unit on screen.
    rise: vec3f,
    // The light's radius, and half of a pixel.
    blurs: vec2f,
    pixels: f32,
}

fn ray_to(at: vec2f, rise: vec3f, blurs: vec2f) -> Ray {
    let distance = max(length(at), 1e-4);
    return Ray(at, distance, at / (distance * distance), rise, blurs, distance / (2.0 * blurs.y));
}

// What a caster takes from a ray's light. Two casters that share an end share its penumbra too, so their sum has no seam.
fn shade_of(entry: u32, ray: Ray) -> f32 {
    let index = entry & (SUBTRACTS - 1u);
    let ends = casters[index].ends;
    let distances = sqrt(ends.xz * ends.xz + ends.yw * ends.yw);
    let inside = vec2f(perp_dot(ends.xy, ray.at), perp_dot(ray.at, ends.zw));
    let sides = smoothstep(vec2f(-1.0), vec2f(1.0), inside / penumbra_of(distances, ray.distance, ray.blurs));
    // Where the ray crosses the caster, or passes its nearer end, as a share of the way.
    let crossing = mix(ends.xy, ends.zw, saturate(inside.x / max(inside.x + inside.y, 1e-12)));
    let along = dot(crossing, ray.progress);
    var shade = select(0.0, saturate(sides.x + sides.y - 1.0) * saturate((1.0 - along) * ray.pixels + 0.5), along >= 0.0);
#ifdef BLOCKER_HEIGHTS
    if entry >= HAS_HEIGHTS {
        let weight = select(1.0, -1.0, (entry & SUBTRACTS) != 0u);
        let heights = casters[index].heights;
        let rise = ray.rise;
        let height = mix(rise.x, rise.y, along);
        let depth = ray.blurs.x * max(1.0 - along, 0.0) + ray.blurs.y * along * (abs(rise.y - rise.x) / ray.distance + rise.z) + 1e-4;
        let between = smoothstep(vec2f(-1.0), vec2f(1.0), vec2f(height - heights.x, heights.y - height) / depth);
        shade *= weight * (between.x + between.y - 1.0) * f32(rise.y > heights.z && rise.y < heights.w);
    }
#endif
    return shade;
}

// What is sure of `shade_of` over a whole square.
struct Reach {
    // If not, it is 0.
    shades: bool,
    // The caster's line lies between it and the light.
    screens: bool,
    // It is on the inner side of each end's penumbra.
    clears: vec2<bool>,
}

fn reach_of(ends: vec4f, middle: vec2f, half: f32, blurs: vec2f) -> Reach {
    let distances = sqrt(ends.xz * ends.xz + ends.yw * ends.yw);
    let farthest = length(abs(middle) + half);
    let inside = vec2f(perp_dot(ends.xy, middle), perp_dot(middle, ends.zw));
    let slack = half * (abs(ends.xz) + abs(ends.yw));
    let width = penumbra_of(distances, farthest, blurs) + slack;
    let along = ends.zw - ends.xy;
    let behind = perp_dot(middle - ends.xy, along);
    let margin = (half + blurs.y) * (abs(along.x) + abs(along.y));
    // Beside the wedge, a penumbra starts at its end's distance, on whichever side of the line that is.
    let is_before = behind < -margin && all((inside > slack) | (vec2f(farthest + 2.0 * blurs.y) < distances));
    return Reach(all(inside > -width) && !is_before, behind > margin && perp_dot(ends.xy, ends.zw) > 0.0, inside > width);
}
