// Looks at each particle from the camera: to give it a key for sorting, or to draw a tiny one with no triangles.

#import overlight::view::{view, clip_at}
#import overlight::fog
#import overlight::pool
#import overlight::pool::{streams, styles, blocks, slots}
#import overlight::tally

#ifdef MULTISAMPLED
@group(3) @binding(0) var depths: texture_depth_multisampled_2d;
#else
@group(3) @binding(0) var depths: texture_depth_2d;
#endif

// As in `sort.rs`. Above it come those that are overhead, and last those that are not there.
const LAST_STANDING_KEY: f32 = 65023.0;

@compute @workgroup_size(64)
fn give_keys(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = blocks[group.x];
    let world = streams[block.stream].home + slots[block.start + lane].position;
    var key = clamp(dot(view.nearness, world.xy) * tally::settings.keying.x + tally::settings.keying.y, 0.0, LAST_STANDING_KEY);
    if (styles[streams[block.stream].style].flags & pool::IS_OVERHEAD) != 0u {
        key = LAST_STANDING_KEY + clamp(8.0 * world.z / streams[block.stream].unit + 64.0, 1.0, 500.0);
    }
    let index = 64u * group.x + lane;
    atomicStore(&tally::words[2u * index], select(0xffffu, u32(key), slots[block.start + lane].life < 1.0));
    atomicStore(&tally::words[2u * index + 1u], index);
}

// It lights the pixels whose middles its square holds, as the rasteriser would.
@compute @workgroup_size(64)
fn draw_sparks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let stream = blocks[group.x].stream;
    let index = blocks[group.x].start + lane;
    let life = slots[index].life;
    if life >= 1.0 {
        return;
    }
    let style = streams[stream].style;
    let world = streams[stream].home + slots[index].position;
    let size = pool::size_of(stream, style, life, slots[index].roll);
    let clip = pool::clip_of_point(world, 0.0);
    let middle = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size_px;
    let half = min(0.5 * size * view.zoom / clip.w, 4.0) * f32(clip.w > 0.0);
    let first = vec2i(max(ceil(middle - half - 0.5), vec2f()));
    let span = max(vec2i(min(ceil(middle + half - 0.5), view.size_px)) - first, vec2i());
    let color = pool::color_of(stream, style, life, slots[index].color);
    var light = color.rgb * color.a;
#ifdef FOG
    let state = fog::state_at(world.xy);
    light = select(fog::dimmed(vec4f(light, 1.0), state).rgb * (1.0 - fog::unexplored_share(state)), light * state.x, streams[stream].needs_sight != 0u);
#endif
    var pixel = first;
    for (var left = span.x * span.y; left > 0; left--) {
        if clip.z >= textureLoad(depths, pixel, 0) * clip.w {
            tally::add_light(u32(pixel.y) * u32(view.size_px.x) + u32(pixel.x), light);
        }
        pixel = select(vec2i(first.x, pixel.y + 1), pixel + vec2i(1, 0), pixel.x + 1 < first.x + span.x);
    }
}
