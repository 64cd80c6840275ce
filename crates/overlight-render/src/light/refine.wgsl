// Splits each cell of the grid into smaller ones, which list only what matters to them. Most are then wholly lit by a
// light or wholly in its shadow, and their pixels test no caster.

#import overlight::view::view
#import overlight::light::{lighting, lights, lists}
#import overlight::shadow::{casters, reach_of, HAS_HEIGHTS, SUBTRACTS}

// For each cell where its list starts and ends, and then the lists. Each has room for all of its parent's.
@group(0) @binding(5) var<storage, read_write> refined: array<u32>;

// Copies the casters between two entries that may shade a square to `start`. Returns where they end, or 0 if opaque ones
// that are joined end to end keep all light from it.
fn sift(entries: vec2u, start: u32, middle: vec2f, half: f32, blurs: vec2f) -> u32 {
    var end = start;
    // Where a chain ends that starts clear of the square, and where one starts that ends clear of it.
    var open = vec4f(1e30);
    for (var next = entries.x; next < entries.y; next++) {
        let entry = lists[next];
        let ends = casters[entry & (SUBTRACTS - 1u)].ends;
        let reach = reach_of(ends, middle, half, blurs);
        if reach.shades {
            refined[end] = entry;
            end++;
        }
        let is_sealed = (reach.clears | vec2(all(ends.xy == open.xy), all(ends.zw == open.zw))) & vec2(reach.screens && entry < HAS_HEIGHTS);
        if all(is_sealed) {
            return 0u;
        }
        open = select(open, ends.zwxy, is_sealed.xxyy);
    }
    return end;
}

@compute @workgroup_size(8, 8)
fn refine(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= lighting.grid_size) {
        return;
    }
    let split = lighting.grid_split;
    let parent = (id.y >> split) * (lighting.grid_size.x >> split) + (id.x >> split);
    let within = id.xy & vec2u((1u << split) - 1u);
    let first = lists[parent];
    let last = lists[parent + 1u];
    let start = 2u * lighting.grid_size.x * lighting.grid_size.y + ((first - lists[0]) << (2u * split)) + ((within.y << split) + within.x) * (last - first);

    let middle = lighting.grid_corner + (vec2f(id.xy) + 0.5) / lighting.cells_per_unit;
    let pixel = view.pixel;
    // What stands looks from a pixel outside its face.
    let half = 0.5 / lighting.cells_per_unit + pixel;
    var end = start;
    for (var next = first; next < last;) {
        let index = lists[next] & 0xfffffu;
        let entries = next + 1u + vec2u(0u, lists[next] >> 20u);
        next = entries.y;
        let way = middle - lights[index].position.xy;
        let gap = max(abs(way) - half, vec2f());
        if dot(gap, gap) * lights[index].inverse_radius_squared < 1.0 {
            let sifted = sift(entries, end + 1u, way, half, vec2f(lights[index].softness, 0.5 * pixel));
            if sifted != 0u {
                refined[end] = index | ((sifted - end - 1u) << 20u);
                end = sifted;
            }
        }
    }
    let own = 2u * (id.y * lighting.grid_size.x + id.x);
    refined[own] = start;
    refined[own + 1u] = end;
}
