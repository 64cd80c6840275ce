#define_import_path overlight::pressure

// Finds the pressure that takes the divergence out of the fluid. A texel is a block of 2 by 2 cells, in reading order,
// so that a thread reads few texels for each cell. Floats are kept as their bits.

// A cell's divergence. Its lowest bits say which sides are open: left, right, top and bottom.
@group(0) @binding(9) var cells: texture_2d<u32>;
@group(0) @binding(10) var pressures: texture_2d<u32>;
@group(0) @binding(11) var new_blocks: texture_storage_2d<rgba32uint, write>;

const SIDE_BITS: vec4u = vec4u(1u, 2u, 4u, 8u);

fn cell_of(divergence: f32, open: vec4<bool>) -> u32 {
    return (bitcast<u32>(divergence) & ~15u) | dot(vec4u(open), SIDE_BITS);
}

fn set_cells(block: vec2i, measured: vec4u) {
    textureStore(new_blocks, block, measured);
}

fn clear(block: vec2i) {
    textureStore(new_blocks, block, vec4u());
}

// What is read off the map reaches only the cells of its rim, which have no open side.
fn pressures_at(block: vec2i) -> vec4f {
    return bitcast<vec4f>(textureLoad(pressures, block, 0));
}

fn relaxed(cell: u32, own: f32, beside: vec4f, haste: f32) -> f32 {
    let open = vec4f((vec4u(cell) & SIDE_BITS) != vec4u());
    let settled = (dot(open, beside) - bitcast<f32>(cell & ~15u)) / max(dot(open, open), 1.0);
    return select(0.0, mix(own, settled, haste), (cell & 15u) != 0u);
}

// Relaxes half of the cells, in a checkerboard, and then the others from those. Each block works out the four cells of
// the first half that it needs from its neighbours, which spares a second dispatch.
fn sweep(block: vec2i, kept: f32, haste: f32) {
    let own = pressures_at(block) * kept;
    let left = pressures_at(block + vec2i(-1, 0)) * kept;
    let right = pressures_at(block + vec2i(1, 0)) * kept;
    let up = pressures_at(block + vec2i(0, -1)) * kept;
    let down = pressures_at(block + vec2i(0, 1)) * kept;
    let up_right = pressures_at(block + vec2i(1, -1)) * kept;
    let down_left = pressures_at(block + vec2i(-1, 1)) * kept;

    let four = textureLoad(cells, block, 0);
    let first = relaxed(four.x, own.x, vec4f(left.y, own.y, up.z, own.z), haste);
    let last = relaxed(four.w, own.w, vec4f(own.z, right.z, own.y, down.y), haste);
    let at_left = relaxed(textureLoad(cells, block + vec2i(-1, 0), 0).w, left.w, vec4f(left.z, own.z, left.y, down_left.y), haste);
    let at_right = relaxed(textureLoad(cells, block + vec2i(1, 0), 0).x, right.x, vec4f(own.y, right.y, up_right.z, right.z), haste);
    let above = relaxed(textureLoad(cells, block + vec2i(0, -1), 0).w, up.w, vec4f(up.z, up_right.z, up.y, own.y), haste);
    let below = relaxed(textureLoad(cells, block + vec2i(0, 1), 0).x, down.x, vec4f(down_left.y, down.y, own.z, down.z), haste);

    let second = relaxed(four.y, own.y, vec4f(first, at_right, above, last), haste);
    let third = relaxed(four.z, own.z, vec4f(at_left, last, first, below), haste);
    textureStore(new_blocks, block, bitcast<vec4u>(vec4f(first, second, third, last)));
}

// How much the pressure rises into each of a block's cells, from the left and from the top.
fn rises(block: vec2i) -> mat4x2f {
    let own = pressures_at(block);
    let left = pressures_at(block - vec2i(1, 0)) * f32(block.x > 0);
    let up = pressures_at(block - vec2i(0, 1)) * f32(block.y > 0);
    return mat4x2f(own.x - vec2f(left.y, up.z), own.y - vec2f(own.x, up.w), own.z - vec2f(left.w, own.x), own.w - own.zy);
}
