// Draws every kind of stroke, on the screen or in the world.

#import overlight::view::{view, transform, inverse, snapped, pixel_of, picture_at, clip_of, clip_at, clip_on_card, STEPS, LYING_STEPS, standing_steps, anchor_steps, ZONE_SHEET, ZONE_STANDING, ZONE_OVERHEAD, SHEET_SINK_STEPS}
#import overlight::atlas::{pictures, window_of, filtered, linear, is_inside, footprint_in, NO_PICTURE}
#import overlight::light::lying_at
#import overlight::stroke
#import overlight::glass
#import overlight::surface::{Fragment, Corner}
#import overlight::shade
#import overlight::technique

struct Varyings {
    @builtin(position) position: vec4f,
    // From the middle of a box or a line, along its own axes; and on the pen's surface, for clipping.
    @location(0) places: vec4f,
    // The share of the image, and the place in the gradient.
    @location(1) ramps: vec4f,
    @location(2) color: vec4f,
    // Half of a box's size, its radius and its border.
    @location(3) @interpolate(flat) outline: vec4f,
    @location(4) @interpolate(flat) clip: vec4f,
    @location(5) @interpolate(flat) colors: vec4u,
    // The flags, the picture and the slices.
    @location(6) @interpolate(flat) packed: vec4u,
    @location(7) coverage: f32,
#ifdef NEEDS_WORLD
    // Its place in the world, and how far light wraps round it.
    @location(8) world: vec4f,
#endif
#ifdef CUSTOM
    @location(9) @interpolate(flat) params: vec4f,
    @location(10) @interpolate(flat) material: u32,
    @location(11) first_floats: vec4f,
    @location(12) more_floats: vec4f,
#endif
#ifdef GLASS
    @location(13) @interpolate(flat) waves: vec4f,
#endif
}

// From a pen's surface to pixels: a matrix, and a point of the surface with the pixel at which it shows.
struct Lens {
    matrix: vec4f,
    origin: vec2f,
    origin_px: vec2f,
}

fn lens_of(setting: stroke::Setting) -> Lens {
#ifdef SCREEN
    return Lens(vec4f(1.0, 0.0, 0.0, 1.0) * view.scale_factor, vec2f(), -view.tile_px);
#else ifdef ORBITS
    // On the ground this only gauges the soft edges.
    if setting.zone <= ZONE_SHEET {
        return Lens(vec4f(1.0, 0.0, 0.0, 1.0) * view.zoom * max(view.back.z, 0.25), view.origin, vec2f());
    }
    let clip = clip_at(setting.anchor - vec3f(view.origin, 0.0), 0.0);
    return Lens(vec4f(1.0, 0.0, 0.0, 1.0) * view.zoom / clip.w, vec2f(), (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size_px);
#else
    let rise = vec2f(0.0, setting.anchor.z);
    if setting.zone <= ZONE_SHEET {
        return Lens(view.picture_from_ground * view.zoom, view.origin, pixel_of(snapped(-rise)));
    }
    let ground = transform(view.picture_from_ground, setting.anchor.xy - view.origin);
    return Lens(vec4f(1.0, 0.0, 0.0, 1.0) * view.zoom, vec2f(), pixel_of(snapped(ground - rise)));
#endif
}

fn on_surface(setting: stroke::Setting, at: vec2f) -> vec2f {
    return transform(setting.basis, at) + setting.offset;
}

fn through(lens: Lens, on_surface: vec2f) -> vec2f {
    return transform(lens.matrix, on_surface - lens.origin) + lens.origin_px;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let slot = stroke::slots[index >> 2u];
    let item = stroke::strokes[slot.x];
    let setting = stroke::settings[item.setting];
    let corner = vec2f(f32(index & 1u), f32((index >> 1u) & 1u)) * 2.0 - 1.0;
    let kind = item.flags & 7u;
    let lens = lens_of(setting);
    let px_from_pen = vec4f(transform(lens.matrix, setting.basis.xy), transform(lens.matrix, setting.basis.zw));
    let pen_from_px = inverse(px_from_pen);

    var out: Varyings;
    out.color = vec4f(1.0);
    out.coverage = 1.0;
    out.outline = vec4f(1e20, 1e20, 0.0, 0.0);
    out.colors = item.colors;
    out.packed = vec4u(item.flags | (setting.needs_sight * stroke::ONLY_IN_SIGHT), item.picture, 0u, 0u);
    var at: vec2f;
    var in_box = vec2f();
    var uv: vec2f;
    if kind <= stroke::KIND_LINE || kind == stroke::KIND_GLASS {
        var half = (item.shape.zw - item.shape.xy) / 2.0;
        var axis = vec2f(1.0, 0.0);
        if kind == stroke::KIND_LINE {
            axis = select(axis, half / length(half), length(half) > 0.0);
            half = vec2f(length(half), 0.0) + item.size;
        }
        // One more pixel all round holds the soft edge.
        let across = vec2f(-axis.y, axis.x);
        let pixel = vec2f(length(axis * mat2x2f(pen_from_px.xy, pen_from_px.zw)), length(across * mat2x2f(pen_from_px.xy, pen_from_px.zw)));
        let lift = select(0.0, glass::lift_of(item.border, half), kind == stroke::KIND_GLASS);
        in_box = corner * (half + pixel + lift * glass::SHADOW_REACH) + vec2f(0.0, lift * glass::SHADOW_DROP);
        at = (item.shape.xy + item.shape.zw) / 2.0 + axis * in_box.x + across * in_box.y;
        uv = 0.5 + in_box / (2.0 * half);
        out.outline = vec4f(half, item.size, item.border);
        out.packed = vec4u(out.packed.xy, item.detail);
    } else if kind == stroke::KIND_GLYPHS {
        var origin = item.shape.xy;
        if (item.flags & stroke::ON_WHOLE_PIXELS) != 0u && all(px_from_pen.yz == vec2f()) {
            let origin_px = through(lens, on_surface(setting, origin));
            origin += transform(pen_from_px, floor(origin_px + 0.5) - origin_px);
        }
        let glyph = stroke::words[slot.y + 2u];
        out.packed.y = glyph & ~stroke::COLORED_GLYPH;
        if glyph != out.packed.y {
            out.colors |= vec4u(0xffffffu, 0xffffffu, 0u, 0u);
        }
        uv = 0.5 + 0.5 * corner;
        at = origin + (stroke::pair_at(slot.y) + uv * pictures[out.packed.y].size) * item.size;
    } else {
        let own = stroke::vertex_at(slot.y, item.detail, kind, item.size, corner);
        let push_px = own.feather.xy * mat2x2f(pen_from_px.xy, pen_from_px.zw);
        at = own.at + transform(pen_from_px, push_px / max(length(push_px), 1e-20) * length(own.feather.xy) * 0.5);
        uv = own.uv;
        out.color = own.color;
        out.coverage = own.feather.z;
#ifdef CUSTOM
        out.first_floats = stroke::floats_at(own.start, item.detail, 0u);
        out.more_floats = stroke::floats_at(own.start, item.detail, 4u);
#endif
    }

    let from_start = at - item.gradient.xy;
    let is_radial = (item.flags & stroke::RADIAL_GRADIENT) != 0u;
    out.ramps = vec4f(uv, select(vec2f(dot(from_start, item.gradient.zw), 0.0), from_start * item.gradient.z, is_radial));
#ifdef GLASS
    out.waves = item.gradient;
#endif
#ifdef CUSTOM
    out.params = setting.params;
    out.material = item.material_and_rank & 0xffffu;
#endif
#ifdef DISPLACE
    let size = size_of(out.packed.y, out.outline);
    at += technique::displace(Corner(uv * size, size, setting.params, setting.anchor, view.time, out.material));
#endif
    let place = on_surface(setting, at);
    out.places = vec4f(in_box, place - lens.origin);
    out.clip = setting.clip - lens.origin.xyxy;
    let pixel = round(through(lens, place) * 256.0) / 256.0;

#ifdef SCREEN
    out.position = clip_of(pixel, 0.0);
#else
    let rank = f32(item.material_and_rank >> 16u);
    let overhead = anchor_steps(0.0, 1e6, ZONE_OVERHEAD) + 1024.0 + rank;
#ifdef ORBITS
    let foot = setting.anchor - vec3f(view.origin, 0.0);
    var world = vec3f(place - view.origin, foot.z);
    out.position = clip_at(world, 3.0 * LYING_STEPS + rank / 2.0);
    if setting.zone > ZONE_SHEET {
        world = foot + view.right * place.x - vec3f(0.0, 0.0, place.y);
        let on_card = clip_on_card(foot, place * vec2f(1.0, -1.0), rank);
        let steps = select(overhead, on_card.z / on_card.w * STEPS, setting.zone == ZONE_STANDING);
        out.position = select(vec4f(2.0, 2.0, 0.0, 1.0), clip_of(pixel, steps), on_card.w > 0.0);
    }
#else
    let ground = transform(view.picture_from_ground, setting.anchor.xy - view.origin).y;
    let lying = picture_at(pixel).y + setting.anchor.z;
    var zone = setting.zone;
#ifdef HAS_DEEP_FLOOR
    zone = max(zone, ZONE_SHEET);
#endif
    // Flat strokes lie over all flat art of their zone and height.
    var steps = overhead;
    switch zone {
        case ZONE_STANDING: { steps = anchor_steps(ground, 0.0, ZONE_STANDING) + rank; }
        case ZONE_SHEET: { steps = standing_steps(lying) - SHEET_SINK_STEPS / 2.0 + rank; }
        case ZONE_OVERHEAD: {}
        default: { steps = anchor_steps(0.0, setting.anchor.z, zone) + 1024.0 + rank; }
    }
    out.position = clip_of(pixel, steps);
    let nearness = select(lying, ground, zone == ZONE_STANDING);
    let world = vec3f(transform(view.ground_from_picture, vec2f(picture_at(pixel).x, nearness)), nearness - picture_at(pixel).y);
#endif
#ifdef NEEDS_WORLD
    out.world = vec4f(world, f32(setting.zone == ZONE_STANDING));
#endif
#endif
    return out;
}

// The size that a shader is told: the image's, or else the box's, or else 1.
fn size_of(picture: u32, outline: vec4f) -> vec2f {
    if picture != NO_PICTURE {
        return pictures[picture].size;
    }
    return select(2.0 * outline.xy, vec2f(1.0), outline.x > 1e19);
}

// The share of a pixel that lies within `half` of the middle. `pixel` is its width in the same units.
fn share_within(distance: vec2f, half: vec2f, pixel: vec2f) -> vec2f {
    return saturate((half - distance) / pixel + 0.5) - saturate((-half - distance) / pixel + 0.5);
}

// The share of a pixel inside a box with round corners. `slopes` are the box's axes in pixels.
fn box_coverage(at: vec2f, half: vec2f, radius: f32, slopes: mat2x2f) -> f32 {
    let pixel = max(vec2f(length(slopes[0]), length(slopes[1])), vec2f(1e-20));
    let sides = share_within(abs(at), max(half, vec2f()), pixel);
    let in_corner = abs(at) - half + radius;
    let distance = max(length(in_corner), 1e-20);
    let rounded = saturate((radius - distance) / max(length(slopes * (in_corner * sign(at) / distance)), 1e-20) + 0.5);
    return select(sides.x * sides.y, min(sides.x * sides.y, rounded), radius > 0.0 && all(in_corner > vec2f()));
}

// The borders keep their size, or shrink together if the box is too small for them, and the middle stretches.
fn sliced_texel(uv: vec2f, box: vec2f, size: vec2f, slices: vec2u) -> vec2f {
    let near = vec2f(f32(slices.x & 0xffffu), f32(slices.x >> 16u));
    let far = vec2f(f32(slices.y & 0xffffu), f32(slices.y >> 16u));
    let room = max(box, near + far);
    let at = uv * room;
    let middle = saturate((at - near) / max(room - near - far, vec2f(1e-6)));
    return min(at, near) + middle * (size - near - far) + max(at - room + far, vec2f());
}

@fragment
fn fragment(in: Varyings) -> shade::Output {
    let flags = in.packed.x;
    let kind = flags & 7u;
    let size = size_of(in.packed.y, in.outline);
    let place_slopes = array(dpdx(in.places), dpdy(in.places));
    var texel = in.ramps.xy * size;
    if any(in.packed.zw != vec2u()) {
        texel = sliced_texel(in.ramps.xy, 2.0 * in.outline.xy, size, in.packed.zw);
    }

    var fragment: Fragment;
    fragment.footprint = max(length(dpdx(texel)), length(dpdy(texel)));
    fragment.color = vec4f(1.0);
    if in.packed.y != NO_PICTURE {
        let picture = pictures[in.packed.y];
        let repeats = kind >= stroke::KIND_TRIANGLES && in.coverage >= 1.0;
        let at = select(clamp(texel, vec2f(), size - 0.01), texel - floor(texel / size) * size, repeats);
        fragment.window = window_of(picture.atlas_min, picture.atlas_size, picture.page);
        let in_window = (at - picture.bounds.xy) * fragment.window.size / (picture.bounds.zw - picture.bounds.xy);
        fragment.window_in_image = picture.bounds;
        fragment.footprint = footprint_in(picture.page, fragment.footprint);
        if kind == stroke::KIND_GLYPHS {
            fragment.color = linear(fragment.window, in_window, 1.0);
        } else {
            fragment.color = select(vec4f(), filtered(fragment.window, in_window, fragment.footprint), is_inside(fragment.window, in_window));
        }
    }
    let progress = select(in.ramps.z, length(in.ramps.zw), (flags & stroke::RADIAL_GRADIENT) != 0u);
    fragment.color *= in.color * mix(stroke::premultiplied(in.colors.x), stroke::premultiplied(in.colors.y), saturate(progress));

    var coverage = in.coverage;
    if kind <= stroke::KIND_LINE {
        let slopes = transpose(mat2x2f(place_slopes[0].xy, place_slopes[1].xy));
        coverage = box_coverage(in.places.xy, in.outline.xy, in.outline.z, slopes);
        let inner = box_coverage(in.places.xy, in.outline.xy - in.outline.w, max(in.outline.z - in.outline.w, 0.0), slopes);
        fragment.color = mix(stroke::premultiplied(in.colors.z), fragment.color, saturate(inner / max(coverage, 1e-6)));
    }
#ifdef GLASS
    if kind == stroke::KIND_GLASS {
        let pane = glass::Pane(in.outline.xy, in.outline.z, in.outline.w, in.packed.y, in.colors.xyz, in.packed.z, in.waves);
        let axes = inverse(vec4f(place_slopes[0].xy, place_slopes[1].xy));
        fragment.color = glass::glazed(pane, in.places.xy, in.position.xy, mat2x2f(axes.xy, axes.zw));
    }
#endif
    let clip_pixel = max(abs(place_slopes[0].zw) + abs(place_slopes[1].zw), vec2f(1e-6));
    let unclipped = saturate(saturate((in.clip.zw - in.places.zw) / clip_pixel + 0.5) - saturate((in.clip.xy - in.places.zw) / clip_pixel + 0.5));

    var traits: shade::Traits;
#ifdef NEEDS_WORLD
#ifndef SCREEN
    traits.receiver = lying_at(in.world.xyz);
    traits.receiver.wrap = in.world.w;
    traits.fog_ground = in.world.xy;
    traits.in_fog = select(shade::FOG_SPARES, shade::FOG_HIDES, (flags & stroke::ONLY_IN_SIGHT) != 0u);
    fragment.world = traits.receiver.position + vec3f(view.origin, 0.0);
#endif
#endif
#ifdef CUSTOM
    fragment.texel = texel;
    fragment.size = size;
    fragment.params = in.params;
    fragment.pixel = in.position.xy + view.tile_px;
    fragment.time = view.time;
    fragment.attributes = array(in.first_floats, in.more_floats);
    fragment.material = in.material;
#endif
    var surface = technique::surface(fragment);
    if (flags & stroke::OPAQUE) != 0u && kind != stroke::KIND_GLYPHS {
        surface.color = vec4f(surface.color.rgb / max(surface.color.a, 1e-6), 1.0);
    }

    traits.position = in.position;
    traits.tint = unpack4x8unorm(in.colors.w) * vec4f(1.0, 1.0, 1.0, coverage * unclipped.x * unclipped.y);
    traits.is_lit = (flags & stroke::LIT) != 0u;
    traits.is_additive = (flags & stroke::ADDITIVE) != 0u;
    return shade::shade(surface, traits);
}
