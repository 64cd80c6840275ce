// One step of an incompressible fluid, and of the dyes that it carries.
//
// A texel's velocity is that through its left side and its top, in cells a step, so that pressure can take out exactly
// the divergence that is measured. Nothing moves more than a cell in a step, and walls are three cells thick. The third
// channel is how much mist is swept away, and the fourth the curl.

#import overlight::noise
#import overlight::pressure
#import overlight::water_body::Body

struct Fluid {
    // From this map's uv to that of the map before, and to that of the water's.
    before: vec4f,
    water: vec4f,
    // These have an entry for each dye.
    kept: vec4f,
    inflow: vec4f,
    is_in_water: vec4f,
    // Where in the noise the first cell is, and how far the next.
    wisps: vec4f,
    // The same for the eddies in water, and their speed.
    eddies: vec4f,
    wind: vec2f,
    // From picture space a second to cells a step.
    pace: f32,
}

@group(0) @binding(0) var<uniform> fluid: Fluid;
@group(0) @binding(1) var smooths: sampler;
@group(0) @binding(2) var walls: texture_2d<f32>;
// What a kernel reads besides: the forces, or the supply of dye.
@group(0) @binding(3) var given: texture_2d<f32>;
@group(0) @binding(4) var water_map: texture_2d<f32>;
@group(0) @binding(5) var<storage> bodies: array<Body>;
@group(0) @binding(6) var velocity: texture_2d<f32>;
@group(0) @binding(7) var dyes: texture_2d<f32>;
@group(0) @binding(8) var output: texture_storage_2d<rgba16float, write>;

const SIDES: array<vec2i, 4> = array(vec2i(-1, 0), vec2i(1, 0), vec2i(0, -1), vec2i(0, 1));
const SWIRL: f32 = 0.22;
const DRAG: f32 = 0.985;
const OVERRELAXATION: f32 = 1.7;

fn size() -> vec2i {
    return vec2i(textureDimensions(walls));
}

fn on_map(cell: vec2i) -> vec2i {
    return clamp(cell, vec2i(), size() - 1);
}

fn is_open(cell: vec2i) -> bool {
    return textureLoad(walls, on_map(cell), 0).x == 0.0;
}

fn sampled(map: texture_2d<f32>, at: vec2f) -> vec4f {
    return textureSampleLevel(map, smooths, at / vec2f(size()), 0.0);
}

fn velocity_of(cell: vec2i) -> vec4f {
    return textureLoad(velocity, on_map(cell), 0);
}

fn velocity_at(at: vec2f) -> vec2f {
    return vec2f(sampled(velocity, at + vec2f(0.5, 0.0)).x, sampled(velocity, at + vec2f(0.0, 0.5)).y);
}

fn limited(speed: vec2f) -> vec2f {
    return clamp(speed, vec2f(-1.0), vec2f(1.0));
}

fn through_open_sides(cell: vec2i, speed: vec2f) -> vec2f {
    return select(vec2f(), speed, vec2(is_open(cell + SIDES[0]), is_open(cell + SIDES[2])) & vec2(is_open(cell)));
}

// What plumes and spills would fill a cell up to. Mist comes in wisps.
fn supply_at(cell: vec2i) -> vec4f {
    let supply = textureLoad(given, cell, 0);
    if dot(supply, 1.0 - fluid.is_in_water) == 0.0 {
        return supply;
    }
    let wisp = smoothstep(-0.25, 0.8, noise::fractal(fluid.wisps.xy + vec2f(cell) * fluid.wisps.zw, 3u, 5u).z) * 2.4 + 0.1;
    return supply * mix(vec4f(wisp), vec4f(1.0), fluid.is_in_water);
}

fn before(cell: vec2i) -> vec2f {
    return fluid.before.xy + (vec2f(cell) + 0.5) / vec2f(size()) * fluid.before.zw;
}

// These two follow the map when it moves. Mist is there already in the cells that are new.
@compute @workgroup_size(8, 8)
fn move_velocity(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let uv = before(cell);
    textureStore(output, cell, select(vec4f(), textureSampleLevel(velocity, smooths, uv, 0.0), all(uv == saturate(uv))));
    if all(cell % 2 == vec2i()) {
        pressure::clear(cell / 2);
    }
}

@compute @workgroup_size(8, 8)
fn move_dyes(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let uv = before(cell);
    if all(uv == saturate(uv)) {
        textureStore(output, cell, textureSampleLevel(dyes, smooths, uv, 0.0));
    } else {
        textureStore(output, cell, supply_at(cell) * (1.0 - fluid.is_in_water));
    }
}

// Carries the velocity along itself, gives back the swirls that this smooths away, and adds the stirring.
@compute @workgroup_size(8, 8)
fn stir(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let middle = vec2f(cell) + 0.5;
    var speed = sampled(velocity, middle - limited(velocity_at(middle))).xy * DRAG;
    var curls: vec4f;
    for (var side = 0; side < 4; side++) {
        curls[side] = abs(velocity_of(cell + SIDES[side]).w);
    }
    let inwards = curls.yw - curls.xz;
    speed += vec2f(inwards.y, -inwards.x) / (length(inwards) + 1e-3) * velocity_of(cell).w * SWIRL;
    let force = textureLoad(given, cell, 0);
    speed = speed * (1.0 - force.a) + force.xy;
    textureStore(output, cell, vec4f(through_open_sides(cell, limited(speed)), force.z, 0.0));
}

fn measured(cell: vec2i) -> u32 {
    let divergence = vec2f(velocity_of(cell + SIDES[1]).x, velocity_of(cell + SIDES[3]).y) - velocity_of(cell).xy;
    let open = vec4(is_open(cell + SIDES[0]), is_open(cell + SIDES[1]), is_open(cell + SIDES[2]), is_open(cell + SIDES[3]));
    // The map's rim is open, and has no pressure.
    let is_free = is_open(cell) && all(cell > vec2i()) && all(cell < size() - 1);
    return select(0u, pressure::cell_of(divergence.x + divergence.y, open), is_free);
}

@compute @workgroup_size(8, 8)
fn measure(@builtin(global_invocation_id) id: vec3u) {
    let first = 2 * vec2i(id.xy);
    pressure::set_cells(vec2i(id.xy), vec4u(measured(first), measured(first + vec2i(1, 0)), measured(first + vec2i(0, 1)), measured(first + 1)));
}

// The last step's pressure is a good start. A little is let go, so that none builds up in a closed room.
@compute @workgroup_size(8, 8)
fn relax_first(@builtin(global_invocation_id) id: vec3u) {
    pressure::sweep(vec2i(id.xy), 0.9, OVERRELAXATION);
}

@compute @workgroup_size(8, 8)
fn relax(@builtin(global_invocation_id) id: vec3u) {
    pressure::sweep(vec2i(id.xy), 1.0, OVERRELAXATION);
}

// Overshooting spreads pressure far, but leaves a checkerboard. This smooths that.
@compute @workgroup_size(8, 8)
fn relax_gently(@builtin(global_invocation_id) id: vec3u) {
    pressure::sweep(vec2i(id.xy), 1.0, 1.2);
}

fn project_cell(cell: vec2i, rise: vec2f) {
    let own = velocity_of(cell);
    let across = velocity_of(cell + SIDES[1]).y - velocity_of(cell + SIDES[0]).y;
    let down = velocity_of(cell + SIDES[3]).x - velocity_of(cell + SIDES[2]).x;
    textureStore(output, cell, vec4f(through_open_sides(cell, own.xy - rise), own.z, 0.5 * (across - down)));
}

@compute @workgroup_size(8, 8)
fn project(@builtin(global_invocation_id) id: vec3u) {
    let rises = pressure::rises(vec2i(id.xy));
    let first = 2 * vec2i(id.xy);
    project_cell(first, rises[0]);
    project_cell(first + vec2i(1, 0), rises[1]);
    project_cell(first + vec2i(0, 1), rises[2]);
    project_cell(first + 1, rises[3]);
}

// A wall takes the dyes of the open cells beside it, so that no gap shows along it and nothing is lost into it.
fn dyes_in_wall(cell: vec2i) -> vec4f {
    var sum = vec4f();
    var count = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let beside = on_map(cell + vec2i(tap % 3, tap / 3) - 1);
        if is_open(beside) || all(beside == cell) {
            sum += textureLoad(dyes, beside, 0);
            count += 1.0;
        }
    }
    if count > 1.0 {
        return (sum - textureLoad(dyes, cell, 0)) / (count - 1.0);
    }
    // No open cell reads its core.
    return (sampled(dyes, vec2f(cell)) + sampled(dyes, vec2f(cell) + 1.0)) * 0.5 * fluid.kept;
}

@compute @workgroup_size(8, 8)
fn carry(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_open(cell) {
        textureStore(output, cell, dyes_in_wall(cell));
        return;
    }
    let middle = vec2f(cell) + 0.5;
    let speed = velocity_at(middle);
    let uv = fluid.water.xy + middle / vec2f(size()) * fluid.water.zw;
    let number = select(0u, u32(textureLoad(water_map, vec2i(saturate(uv) * vec2f(textureDimensions(water_map) - 1u) + 0.5), 0).w), all(uv == saturate(uv)));
    var found = sampled(dyes, middle - limited(speed + fluid.wind)) * (1.0 - fluid.is_in_water) * (1.0 - velocity_of(cell).z);
    if number > 0u {
        // Eddies too small for the grid make a dye billow.
        let eddies = noise::curl(fluid.eddies.xy + vec2f(cell) * fluid.eddies.z, 1u, 6u) * fluid.eddies.w;
        found += sampled(dyes, middle - limited(speed + eddies + bodies[number - 1u].flow * fluid.pace)) * fluid.is_in_water;
    }
    let supply = supply_at(cell) * select(1.0 - fluid.is_in_water, vec4f(1.0), number > 0u);
    // Half floats would round a slow fade away, so it ends by a small fixed step.
    let faded = max(found * fluid.kept - 2e-5, vec4f());
    textureStore(output, cell, max(faded, min(found, supply)) + max(supply - found, vec4f()) * fluid.inflow);
}
