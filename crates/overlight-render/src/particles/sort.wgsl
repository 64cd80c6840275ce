// A radix sort of 16-bit keys, a byte at a time. Each thread takes a run of items in order, so ties keep theirs and the
// result is the same on every run.

@group(0) @binding(0) var<storage> unsorted: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> sorted: array<vec2u>;
// For each digit, a count for each run; and last each digit's total.
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;
// How many items there are, how many slabs, and the key before which each slab ends.
@group(0) @binding(3) var<storage> plan: array<u32>;
@group(0) @binding(4) var<storage, read_write> draws: array<array<u32, 5>>;

const RUN: u32 = 256u;

fn run_count() -> u32 {
    return (plan[0] + RUN - 1u) / RUN;
}

fn count(run: u32, shift: u32) {
    let runs = run_count();
    if run >= runs {
        return;
    }
    for (var digit = 0u; digit < 256u; digit++) {
        counts[digit * runs + run] = 0u;
    }
    for (var item = run * RUN; item < min((run + 1u) * RUN, plan[0]); item++) {
        counts[((unsorted[item].x >> shift) & 255u) * runs + run] += 1u;
    }
}

fn scatter(run: u32, shift: u32) {
    let runs = run_count();
    for (var item = run * RUN; item < min((run + 1u) * RUN, plan[0]); item++) {
        let digit = (unsorted[item].x >> shift) & 255u;
        sorted[counts[256u * runs + digit] + counts[digit * runs + run]] = unsorted[item];
        counts[digit * runs + run] += 1u;
    }
}

// Turns counts into starts, and returns their sum.
fn accumulate(first: u32, length: u32) -> u32 {
    var sum = 0u;
    for (var index = first; index < first + length; index++) {
        let own = counts[index];
        counts[index] = sum;
        sum += own;
    }
    return sum;
}

@compute @workgroup_size(64)
fn count_low(@builtin(global_invocation_id) id: vec3u) {
    count(id.x, 0u);
}

@compute @workgroup_size(64)
fn count_high(@builtin(global_invocation_id) id: vec3u) {
    count(id.x, 8u);
}

@compute @workgroup_size(64)
fn sum_runs(@builtin(global_invocation_id) id: vec3u) {
    counts[256u * run_count() + id.x] = accumulate(id.x * run_count(), run_count());
}

@compute @workgroup_size(1)
fn sum_digits() {
    _ = accumulate(256u * run_count(), 256u);
}

@compute @workgroup_size(64)
fn scatter_low(@builtin(global_invocation_id) id: vec3u) {
    scatter(id.x, 0u);
}

@compute @workgroup_size(64)
fn scatter_high(@builtin(global_invocation_id) id: vec3u) {
    scatter(id.x, 8u);
}

fn count_before(key: u32) -> u32 {
    var range = vec2u(0u, plan[0]);
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), sorted[middle].x < key);
    }
    return range.x;
}

// A draw of quads for each slab.
@compute @workgroup_size(64)
fn cut_slabs(@builtin(global_invocation_id) id: vec3u) {
    if id.x < plan[1] {
        let first = select(count_before(plan[1u + id.x]), 0u, id.x == 0u);
        draws[id.x] = array(6u * (count_before(plan[2u + id.x]) - first), 1u, 6u * first, 0u, 0u);
    }
}
