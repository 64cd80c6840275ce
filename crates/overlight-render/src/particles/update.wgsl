// Gives birth to particles, and brings each up to the present. One that is new to a view lives all its age at once.

#import overlight::view::{view, transform}
#import overlight::atlas::smooth_sampler
#import overlight::ground_map::{map_uv, is_on_map}
#import overlight::noise
#import overlight::pool
#import overlight::pool::{streams, styles, blocks, slots}
#import overlight::birth
#import overlight::script
#import overlight::tally
#import overlight::technique

@group(2) @binding(7) var walls: texture_2d<f32>;

// It has more only to step evenly, and after a long time takes longer ones.
const STEPS_A_SECOND: f32 = 60.0;
const MOST_STEPS: f32 = 128.0;

fn steering(stream: u32, style: u32, position: vec3f, ago: f32) -> vec3f {
    let unit = streams[stream].unit;
    let flags = styles[style].flags;
    let at = streams[stream].noise_at - styles[style].drift * ago + vec2f(position.x, position.y - position.z) * (styles[style].frequency / unit);
    let field = noise::fractal(at, styles[style].octaves, 0u);
    let way = select(vec2f(cos(6.0 * field.z), sin(6.0 * field.z)), vec2f(-field.y, field.x), (flags & pool::CURLS) != 0u);
    return select(vec3f(way, 0.0), vec3f(way.x, 0.0, -way.y), (flags & pool::NOISE_IS_UPRIGHT) != 0u) * styles[style].amplitude * unit;
}

// The way out of the wall that a point is in, or zero.
fn wall_at(stream: u32, position: vec3f) -> vec2f {
    let world = streams[stream].home + position;
    let uv = map_uv(tally::settings.walls_placing, transform(view.picture_from_ground, world.xy));
    let wall = textureLoad(walls, vec2i(saturate(uv) * vec2f(textureDimensions(walls))), 0);
    return select(vec2f(), wall.xy + vec2f(1e-4, 0.0), is_on_map(uv) && wall.w > 0.0 && world.z < wall.z);
}

// Stops a move at the ground or at a wall, and says whether it met one.
fn land(stream: u32, style: u32, start: vec3f, slot: ptr<function, pool::Slot>) -> bool {
    let bounce = styles[style].bounce;
    let probes = clamp(ceil(length((*slot).position.xy - start.xy) * tally::settings.probes_per_unit), 1.0, 8.0);
    var wall = vec2f();
    for (var probe = 1.0; probe <= probes && all(wall == vec2f()); probe += 1.0) {
        wall = wall_at(stream, mix(start, (*slot).position, probe / probes));
    }
    // One that is born in a wall leaves it freely.
    let meets_wall = any(wall != vec2f()) && all(wall_at(stream, start) == vec2f());
    if meets_wall {
        let out = vec3f(normalize(wall), 0.0);
        let way = (*slot).position - start;
        let slid = start + way - out * dot(way, out);
        (*slot).position = select(vec3f(start.xy - out.xy * dot(way, out), slid.z), slid, all(wall_at(stream, slid) == vec2f()));
        (*slot).position = select(start, (*slot).position, all(wall_at(stream, (*slot).position) == vec2f()));
        (*slot).velocity -= out * dot((*slot).velocity, out) * (1.0 + bounce);
    }
    let under = streams[stream].floor - (*slot).position.z;
    if under > 0.0 {
        (*slot).position.z += under * (1.0 + bounce);
        (*slot).velocity *= vec3f(vec2f(select(1.0, 0.5 + 0.5 * bounce, bounce > 0.0)), select(1.0, -bounce, (*slot).velocity.z < 0.0));
    }
    return meets_wall || under > 0.0;
}

// Exact for any time, so that the frame rate does not matter. Returns the way that it goes.
fn fly(slot: ptr<function, pool::Slot>, acceleration: vec3f, drag: f32, seconds: f32) -> vec3f {
    let lost = drag * seconds;
    let kept = exp(-lost);
    let mean = select((1.0 - kept) / lost, 1.0 - 0.5 * lost, lost < 0.01);
    let gained = select((1.0 - mean) / lost, 0.5 - lost / 6.0, lost < 0.01);
    let way = ((*slot).velocity * mean + acceleration * gained * seconds) * seconds;
    (*slot).velocity = (*slot).velocity * kept + acceleration * mean * seconds;
    return way;
}

// A fast one is spread over several texels, so that its trail is a line.
fn draw_trail(stream: u32, start: vec3f, end: vec3f, light: vec3f) {
    let size = vec2f(textureDimensions(script::trail));
    let first = script::area_uv((start - pool::emitter_of(stream)) / streams[stream].unit) * size;
    let way = script::area_uv((end - pool::emitter_of(stream)) / streams[stream].unit) * size - first;
    let dots = clamp(round(max(abs(way.x), abs(way.y))), 1.0, 4.0);
    for (var done = 1.0; done <= dots; done += 1.0) {
        let texel = first + way * done / dots;
        if all(texel > vec2f()) && all(texel < size) {
            tally::add_light(u32(texel.y) * u32(size.x) + u32(texel.x), light / dots);
        }
    }
}

fn for_script(stream: u32, slot: pool::Slot, ages: vec2f) -> script::Particle {
    let unit = streams[stream].unit;
    let random = vec4f(birth::random_pair(slot.roll, 4), birth::random_pair(slot.roll, 5));
    return script::Particle((slot.position - pool::emitter_of(stream)) / unit, slot.velocity / unit, unpack4x8unorm(slot.color), ages.x, ages.y, random, streams[stream].params);
}

fn from_script(stream: u32, slot: ptr<function, pool::Slot>, particle: script::Particle) {
    (*slot).position = particle.position * streams[stream].unit + pool::emitter_of(stream);
    (*slot).velocity = particle.velocity * streams[stream].unit;
    (*slot).color = pack4x8unorm(particle.color);
    (*slot).life = max((*slot).life, f32(particle.age >= particle.lifetime));
}

fn born(stream: u32, style: u32, number: u32, roll: u32, age: f32) -> pool::Slot {
    let place = birth::birthplace(stream, style, number, roll);
    let spread = birth::in_ball(birth::random_pair(roll, 2), birth::random_pair(roll, 3).x) * styles[style].spread;
    let velocity = styles[style].velocity + spread + place.in_shape / max(length(place.in_shape), 1e-6) * styles[style].outwards;
    // An emitter that moves leaves them all along its way.
    let back = streams[stream].moved * saturate(age / max(streams[stream].seconds, 1e-9)) * f32((styles[style].flags & pool::FOLLOWS) == 0u);
    let color = pack4x8unorm(place.color * unpack4x8unorm(streams[stream].tint));
    return pool::Slot(place.position + back, 1.0 - place.color.a, vec4f(velocity, 0.0) * streams[stream].rows, roll, place.position, color);
}

@compute @workgroup_size(64)
fn update(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = blocks[group.x];
    let stream = block.stream;
    script::own_stream = stream;
    let style = streams[stream].style;
    let capacity = streams[stream].capacity;
    let own = block.first + lane;
    // How many were born after it.
    let next_slot = streams[stream].next_slot;
    let back = select(capacity, 0u, own < next_slot) + next_slot - 1u - own;
    let number = streams[stream].next_number - 1u - back;
    let roll = noise::hash(vec2i(i32(number), 0), streams[stream].seed);
    let age = streams[stream].youngest_age + floor((f32(back) + 0.5) / f32(streams[stream].batch)) * streams[stream].period;
    let lifetime = mix(styles[style].lifetime.x, styles[style].lifetime.y, unpack4x8unorm(roll).w);
    let is_fresh = back < streams[stream].fresh;
    let index = block.start + lane;
    if own >= capacity || back >= streams[stream].used || age >= lifetime || !is_fresh && slots[index].life >= 1.0 {
        slots[index].life = 1.0;
        return;
    }

    var slot: pool::Slot;
    var seconds = age;
    if is_fresh {
        slot = born(stream, style, number, roll, age);
#ifdef SCRIPT_BORN
        from_script(stream, &slot, technique::born(for_script(stream, slot, vec2f(0.0, lifetime))));
#endif
        slots[index].roll = roll;
    } else {
        slot = pool::Slot(slots[index].position, 0.0, slots[index].velocity, roll, vec3f(), slots[index].color);
        seconds = min(streams[stream].seconds, age);
#ifdef FOLLOWING
        slot.origin = birth::birthplace(stream, style, number, roll).position;
        slot.position += slot.origin - slots[index].origin;
#endif
    }

#ifdef STEPS
    let steps = clamp(ceil(seconds * STEPS_A_SECOND - 0.05), 1.0, MOST_STEPS);
#else
    let steps = 1.0;
#endif
    let stride = seconds / steps;
    let acceleration = styles[style].acceleration * streams[stream].unit;
    let drag = styles[style].drag;
    let wind = vec3f(streams[stream].wind, 0.0);
    for (var left = steps; left > 0.0 && slot.life < 1.0 && stride > 0.0; left -= 1.0) {
        let start = slot.position;
        let ago = (left - 1.0) * stride;
        var way = fly(&slot, acceleration, drag, stride) + wind * stride;
#ifdef STEERED
        way += steering(stream, style, start, ago) * stride;
#endif
#ifdef STICKS
        way *= 1.0 - styles[style].stick * script::mask_at((start - pool::emitter_of(stream)) / streams[stream].unit).a;
#endif
        slot.position += way;
#ifdef LANDS
        slot.life = f32(land(stream, style, start, &slot) && (styles[style].flags & pool::DIES_ON_LANDING) != 0u);
#endif
#ifdef SCRIPT_STEPPED
        from_script(stream, &slot, technique::stepped(for_script(stream, slot, vec2f(age - ago, lifetime)), stride));
#endif
#ifdef TRAILS
        let color = pool::color_of(stream, style, (age - ago) / lifetime, slot.color);
        let light = color.rgb * color.a * min(stride * STEPS_A_SECOND, 2.0) * saturate(1.05 * exp(-ago * styles[style].trail_rate) - 0.05);
        draw_trail(stream, start, slot.position, light);
#endif
    }

    slots[index].position = slot.position;
    slots[index].life = max(slot.life, age / lifetime);
    slots[index].velocity = slot.velocity;
    slots[index].color = slot.color;
#ifdef FOLLOWING
    slots[index].origin = slot.origin;
#endif
}
