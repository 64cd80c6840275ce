#define_import_path overlight::pool

// The records that particles are moved and drawn from. A stream is one swarm's steady births, or one of its bursts,
// from one emitter. Its particles take its slots in turn, so each knows its number and its age from its slot alone.

#import overlight::view::{view, transform, pixel_of, clip_of, clip_at, standing_steps, CARD_STEPS}

struct Stream {
    // From the effect's metres to the world, relative to `home`.
    rows: mat3x4f,
    // What its particles' positions count from, relative to the view's origin.
    home: vec3f,
    // World units a metre.
    unit: f32,
    // From where the emitter is to where it was at the last frame.
    moved: vec3f,
    floor: f32,
    radii: vec3f,
    shape: u32,
    params: vec4f,
    // Where in the noise its home is.
    noise_at: vec2f,
    wind: vec2f,
    first_point: u32,
    point_count: u32,
    style: u32,
    seed: u32,
    capacity: u32,
    // The slot and the number of the next to be born.
    next_slot: u32,
    next_number: u32,
    // How many of its slots have been used, and how many since the last frame.
    used: u32,
    fresh: u32,
    // So many are born together, so often.
    batch: u32,
    period: f32,
    youngest_age: f32,
    // Since the last frame.
    seconds: f32,
    tint: u32,
    mask: u32,
    needs_sight: u32,
}

// A swarm. Its lengths are in metres.
struct Style {
    velocity: vec3f,
    outwards: f32,
    spread: vec3f,
    drag: f32,
    acceleration: vec3f,
    bounce: f32,
    offset: vec3f,
    stick: f32,
    lifetime: vec2f,
    area: vec2f,
    frequency: f32,
    amplitude: f32,
    octaves: u32,
    flags: u32,
    jag: f32,
    branches: u32,
    inverse_bounds: f32,
    variety: f32,
    spin: f32,
    stretch: f32,
    speck: u32,
    // A puff's pace.
    slide: f32,
    frames: vec2f,
    picture: u32,
    // How fast its trail fades.
    trail_rate: f32,
    // Of the noise, in bumps a second.
    drift: vec2f,
    padding: vec2u,
    colors: array<u32, 32>,
    sizes: array<f32, 32>,
}

struct Slot {
    position: vec3f,
    // The share of its life that has gone. At 1 it is not there.
    life: f32,
    velocity: vec3f,
    // Random bits of its own.
    roll: u32,
    // Where on the emitter it was born, for one that follows.
    origin: vec3f,
    color: u32,
}

// 64 slots of the pool, and which of a stream's they are.
struct Block {
    start: u32,
    stream: u32,
    first: u32,
}

@group(2) @binding(0) var<storage> streams: array<Stream>;
@group(2) @binding(1) var<storage> styles: array<Style>;
@group(2) @binding(2) var<storage> blocks: array<Block>;
#ifdef COMPUTES
@group(2) @binding(3) var<storage, read_write> slots: array<Slot>;
#else
@group(2) @binding(3) var<storage> slots: array<Slot>;
#endif

const FOLLOWS: u32 = 1u;
const CURLS: u32 = 2u;
const NOISE_IS_UPRIGHT: u32 = 4u;
const DIES_ON_LANDING: u32 = 8u;
const IS_LIT: u32 = 16u;
const IS_ADDITIVE: u32 = 32u;
const LIES_FLAT: u32 = 64u;
const IS_OVERHEAD: u32 = 128u;

// Where the emitter is now, from its home.
fn emitter_of(stream: u32) -> vec3f {
    return vec3f(streams[stream].rows[0].w, streams[stream].rows[1].w, streams[stream].rows[2].w);
}

// Straight alpha.
fn color_of(stream: u32, style: u32, life: f32, own: u32) -> vec4f {
    let key = min(life * 31.0, 30.999);
    let color = mix(unpack4x8unorm(styles[style].colors[u32(key)]), unpack4x8unorm(styles[style].colors[u32(key) + 1u]), fract(key));
    return color * unpack4x8unorm(own);
}

// In world units.
fn size_of(stream: u32, style: u32, life: f32, roll: u32) -> f32 {
    let key = min(life * 31.0, 30.999);
    let size = mix(styles[style].sizes[u32(key)], styles[style].sizes[u32(key) + 1u], fract(key));
    return size * streams[stream].unit * (1.0 - styles[style].variety * unpack4x8unorm(roll).x);
}

// It fades over the outer half of its bounds, and has gone when its rim reaches them.
fn share_within_bounds(stream: u32, style: u32, position: vec3f, size: f32) -> f32 {
    let reach = (length(position - emitter_of(stream)) + 0.5 * size) / streams[stream].unit;
    return saturate(2.0 - 2.0 * reach * styles[style].inverse_bounds);
}

// A point that has the depth of a card, as if it were `nearer` by so many world units.
fn clip_of_point(world: vec3f, nearer: f32) -> vec4f {
#ifdef ORBITS
    let clip = clip_at(world, 0.0);
    let deep = clip_at(world + view.back * nearer, CARD_STEPS);
    return vec4f(clip.xy, min(deep.z / max(deep.w, 1e-6), 0.9) * clip.w, clip.w);
#else
    let ground = transform(view.picture_from_ground, world.xy);
    return clip_of(pixel_of(ground - vec2f(0.0, world.z)), standing_steps(ground.y + nearer) + 8.0);
#endif
}
