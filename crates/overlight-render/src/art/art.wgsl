// Draws sprites and a level's art. Every technique, built in or a user's, is a surface function that this calls.

#import overlight::view::{view, position_in_view, transform, inverse, pixel_of, picture_at, clip_of, clip_at, clip_on_card, way_to_eye, anchor_steps, STEPS, LYING_STEPS, ZONE_FLOOR, ZONE_STANDING, ZONE_OVERHEAD}
#import overlight::atlas::{pictures, window_of, unpack_pair, filtered, nearest, is_inside, footprint_in, plane_of, HAS_RELIEF, HAS_GLOW, glow_plane_of, slope_of}
#import overlight::ground_map::depth_of_height
#import overlight::light::lit_at
#import overlight::cutaway
#import overlight::fog
#import overlight::ground as reacting
#import overlight::receive
#import overlight::into_map
#import overlight::place
#import overlight::surface::{Fragment, Corner, materials, is_painted_shadow}
#import overlight::name as names
#import overlight::silhouette
#import overlight::shade
#import overlight::technique

struct Varyings {
    // Several steps draw one piece of art, and must agree on its depth.
    @builtin(position) @invariant position: vec4f,
    // From the corner of the image's window in the atlas.
    @location(0) at: vec2f,
    // The window's corner and size, the tint, and the flags with the page.
    @location(1) @interpolate(flat) packed: vec4u,
#ifdef NEEDS_OWN_MARK
    @location(2) @interpolate(flat) mark: vec2u,
#endif
#ifdef NEEDS_WORLD
    // A `receive::Stand`.
    @location(3) @interpolate(flat) face: vec4f,
    @location(4) @interpolate(flat) extent: vec4f,
    // How the art is turned and flipped, and its material with its gloss.
    @location(5) @interpolate(flat) finish: vec2u,
#endif
#ifdef CUSTOM
    @location(6) @interpolate(flat) params: vec4f,
    @location(7) @interpolate(flat) bounds: vec4f,
    @location(8) @interpolate(flat) size: vec2f,
#endif
#ifdef LEAVES_PICTURE
    @location(9) in_picture: vec2f,
#endif
#ifdef CUT
    // The corners, from the window's, beyond which the art goes on in a neighbour.
    @location(10) @interpolate(flat) joints: vec4f,
#endif
#ifdef FOG
    @location(11) @interpolate(flat) foot: vec2f,
#endif
#ifdef NAMES
    @location(12) @interpolate(flat) name: u32,
#endif
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let quad = place::quads[index >> 2u];
    let corner = (vec2u(index) & vec2u(1u, 2u)) != vec2u();
    let spot = place::places[quad >> 3u];
    let style = spot.style_and_rank & 0x3fffffu;
    let basis = place::styles[style].basis;
    let picture = place::styles[style].picture & 0xffffffu;
    let role = f32(place::styles[style].picture >> 24u);
    var flags = place::styles[style].flags;
    var position = spot.position;
#ifdef WATER
    if (flags & place::IS_ACTOR) != 0u {
        position.z -= reacting::wading_depth(position - vec3f(view.origin, 0.0), role / 128.0 * reacting::settings.metre);
    }
#endif
    let footing = place::footing_of(position, place::styles[style].offset, style);
    let zone = place::zone_of(flags);

    let bounds = pictures[picture].bounds;
    var drawn = bounds;
#ifdef CUSTOM
    let material = place::styles[style].material & 0xffffu;
    let size = pictures[picture].size;
    let margin = materials[material].margin;
    if margin > 0.0 {
        drawn = vec4f(vec2f(-margin), size + margin);
    }
#endif
    var texel = select(drawn.xy, drawn.zw, corner);
#ifdef DIAMONDS
    // Half of an isometric tile's rectangle is clear.
    if pictures[picture].has_diamond != 0u {
        let diamond = pictures[picture].diamond;
        let turned = vec2f(f32(corner.x) - f32(corner.y), f32(corner.x) + f32(corner.y) - 1.0);
        texel = mix(diamond.xy, diamond.zw, 0.5 + 0.5 * turned);
        flags |= place::OVERSHOOTS;
    }
#endif
    var at = footing.anchor + (footing.offset + transform(basis, texel));
    let own_steps = anchor_steps(footing.ground.y + place::styles[style].face_nearness, footing.height, zone);
    var steps = own_steps;
    let piece = quad & 7u;
    let middle = footing.offset + transform(basis, (drawn.xy + drawn.zw) / 2.0);
    let reach = transform(abs(basis), (drawn.zw - drawn.xy) / 2.0);
#ifdef PIECES
    if piece != place::PIECE_WHOLE {
        at = place::cut_corner(footing, style, piece, corner, vec4f(middle - reach, middle + reach));
        texel = transform(inverse(basis), at - footing.anchor - footing.offset);
        steps = place::cut_steps(footing, style, piece, picture_at(pixel_of(at)));
    }
#endif
#ifdef DISPLACE
    let world = vec3f(transform(view.ground_from_picture, footing.ground) + view.origin, footing.height);
    at += transform(basis, technique::displace(Corner(texel, size, place::styles[style].params, world, view.time, material)));
#endif
#ifdef SWAYS
    if role > 0.0 && zone == ZONE_STANDING && (flags & place::IS_ACTOR) == 0u {
        let bend = reacting::bend_at(transform(view.ground_from_picture, footing.ground), role / 255.0);
        let rise = footing.anchor.y + place::styles[style].face_nearness + place::styles[style].inset - at.y;
        at += (transform(reacting::settings.card_axes, bend.xy) + vec2f(0.0, bend.z)) * rise;
    }
#endif
#ifdef LEVEL
    let rank = -2.0;
#else
    let rank = f32(spot.style_and_rank >> 22u);
#endif
#ifdef FILTER_NEAREST
    // Where a texel's border runs through pixel centres, this sends them all the way that the rasteriser sends them.
    texel += transform(inverse(basis), vec2f(1.0 / 128.0 / view.zoom));
#endif

    var out: Varyings;
#ifdef STEP_SUN_CASTERS
    let landing = into_map::cast_corner(footing, style, flags, at, abs(middle.x) + reach.x);
    out.position = clip_of(pixel_of(landing.xy), depth_of_height(landing.z) * STEPS);
    out.position.x = select(2.0, out.position.x, into_map::is_first_piece(piece) && into_map::casts(flags));
#else ifdef STEP_BOUNCE_SOURCE
    out.position = clip_of(pixel_of(into_map::bounce_corner(footing, style, flags, at)), 0.0);
    out.position.x = select(2.0, out.position.x, into_map::is_first_piece(piece) && into_map::bounces(flags));
#else ifdef STEP_WATER_MASK
    out.position = clip_of(pixel_of(at), 0.0);
    out.position.x = select(2.0, out.position.x, zone == ZONE_FLOOR);
#else ifdef STEP_REFLECTION
    out.in_picture = at;
    var mirrored = place::unflattened(footing, style, piece, at);
#ifdef ORBITS
    if place::turns(flags) {
        let from_foot = (at - footing.anchor) * vec2f(1.0, -1.0);
        mirrored = vec3f(transform(view.ground_from_picture, footing.ground), footing.height + from_foot.y / max(view.up.z, 0.5)) + view.right * from_foot.x;
    }
#endif
    out.position = clip_at(vec3f(mirrored.xy, 2.0 * reacting::settings.water_plane - mirrored.z), rank);
    out.position.z = select(out.position.z, -1.0, zone == ZONE_FLOOR || zone == ZONE_OVERHEAD);
#else ifdef ORBITS
    out.in_picture = at;
    if place::turns(flags) {
        let foot = vec2f(place::styles[style].apex_x, place::styles[style].face_nearness + place::styles[style].inset);
        let world = vec3f(transform(view.ground_from_picture, footing.ground + foot), footing.height);
        out.position = clip_on_card(world, (at - footing.anchor - foot) * vec2f(1.0, -1.0), rank);
    } else {
        out.position = clip_at(place::unflattened(footing, style, piece, at), LYING_STEPS + rank / 2.0);
        out.position.z = select(out.position.z, (own_steps + rank) / STEPS * out.position.w, zone == ZONE_OVERHEAD);
    }
#else
    out.position = clip_of(pixel_of(at), steps + rank);
#endif
#ifdef STEP_BED
    // Of the level only the floor, which has no depth and so must be painted in order.
#ifdef LEVEL
    out.position.z = select(-1.0, 0.0, zone == ZONE_FLOOR);
#else ifdef BLENDED
    out.position.z = select(out.position.z, -1.0, zone >= ZONE_STANDING);
#else
    let is_dry = zone == ZONE_STANDING && footing.height >= reacting::settings.highest_water;
    out.position.z = select(out.position.z, -1.0, zone == ZONE_OVERHEAD || is_dry);
#endif
#endif
    let atlas_size = pictures[picture].atlas_size;
    out.at = (texel - bounds.xy) * (unpack_pair(atlas_size) / (bounds.zw - bounds.xy));
    out.packed = vec4u(pictures[picture].atlas_min, atlas_size, place::styles[style].tint, flags | pictures[picture].page);
#ifdef STEP_WATER_MASK
    out.packed.z = (out.packed.z & 0xff000000u) | u32(role);
#endif
#ifdef FOG
    out.foot = transform(view.ground_from_picture, footing.ground);
#endif
#ifdef CUT
    out.joints = vec4f(-1e9, -1e9, 1e9, 1e9);
#ifdef LEVEL
    out.joints = select(vec4f(-bounds.xy, pictures[picture].size - bounds.xy), out.joints, place::turns(flags));
#endif
#endif
#ifdef NAMES
#ifdef LEVEL
    let kind = names::LEVEL;
#else
    let kind = names::SPRITE;
#endif
    out.name = names::name_of(kind, quad >> 3u, flags >> place::REVEALS_SHIFT, place::styles[style].mark);
#endif
#ifdef NEEDS_OWN_MARK
    let mark = place::styles[style].mark;
#ifdef DEEP
    let own = dot(bitcast<vec2u>(spot.position.xy), vec2u(0x9e3779b1u, 0x85ebca6bu)) >> 26u;
#else
    let own = u32(own_steps + rank);
#endif
    out.mark = silhouette::worn(mark, own);
#endif
#ifdef NEEDS_WORLD
    let ahead = place::styles[style].face_nearness + place::styles[style].inset;
    let is_body = zone == ZONE_STANDING && ((flags >> place::BODY_SHIFT) & 3u) != place::BODY_CARD;
    // From the anchor as it shows, so that a snapped sprite keeps its light.
    out.face = vec4f(footing.anchor + vec2f(place::styles[style].apex_x, footing.height + ahead), place::styles[style].slopes);
    let girth = select(0.0, abs(middle.x) + reach.x + 1.5 * ahead, is_body);
    out.extent = vec4f(footing.height, footing.height + place::styles[style].height, girth, 2.0 * reach.y);
    out.finish = vec2u(pack4x8snorm(vec4f(normalize(basis.xy), normalize(basis.zw))), place::styles[style].material);
#endif
#ifdef CUSTOM
    out.params = place::styles[style].params;
    out.bounds = bounds;
    out.size = size;
#endif
    return out;
}

// Whether a texel that covers has one beside it that does not.
fn is_on_outline(fragment: Fragment, at: vec2f, joints: vec4f) -> bool {
    var step = vec2f(max(fragment.footprint * view.scale_factor, 0.5), 0.0);
    var is_open = false;
    for (var side = 0; side < 4; side++) {
        let ends = all(at + step >= joints.xy) && all(at + step < joints.zw);
        is_open |= nearest(fragment.window, at + step).a < 0.5 || ends && !is_inside(fragment.window, at + step);
        step = vec2f(-step.y, step.x);
    }
    return is_open && fragment.color.a >= 0.5 && !is_painted_shadow(fragment.color);
}

@fragment
fn fragment(in: Varyings) -> shade::Output {
    let in_view = position_in_view(in.position);
    let flags = in.packed.w;
    var fragment: Fragment;
    fragment.window = window_of(in.packed.x, in.packed.y, flags);
    fragment.footprint = footprint_in(flags, max(length(dpdx(in.at)), length(dpdy(in.at))));
    fragment.color = filtered(fragment.window, in.at, fragment.footprint);
#ifdef OVERSHOOTS
    if (flags & place::OVERSHOOTS) != 0u && !is_inside(fragment.window, in.at) {
        fragment.color = vec4f();
    }
#endif
#ifdef LEVEL
    if (flags & place::BLEACHED) != 0u {
        fragment.color = vec4f((fragment.color.rgb + 1.0 - fragment.color.a) * fragment.color.a, fragment.color.a);
    }
#endif
    var traits: shade::Traits;
#ifdef NEEDS_WORLD
#ifdef SKIPS_CLEAR
    // A clear texel changes nothing, whatever lies or shines on it.
    if all(fragment.color == vec4f()) { discard; }
#endif
#ifdef LEAVES_PICTURE
    let in_picture = in.in_picture;
#else
    let in_picture = picture_at(in_view.xy);
#endif
    let stand = receive::Stand(in.face, in.extent);
    let frame = receive::frame_at(lit_at(in_picture), stand, flags);
#ifdef CUT
    if ((flags & place::CUTTABLE) != 0u) & (cutaway::cuts.count > 0u) {
        let outward = frame.receiver.outward;
        let plane = select(vec3f(outward, 0.0), vec3f(0.0, 0.0, 1.0), all(outward == vec2f()));
        let position = frame.receiver.position;
        traits.cut = cutaway::cut_at(in_view.xy, position, plane * sign(dot(plane, way_to_eye(position))), place::zone_of(flags) == ZONE_OVERHEAD);
        if traits.cut.share > 0.0 {
            traits.edge = f32(is_on_outline(fragment, in.at, in.joints));
        }
    }
#endif
    traits.receiver = frame.receiver;
    traits.receiver.specular = unpack4x8unorm(in.finish.y).z;
    traits.receiver.shininess = f32(in.finish.y >> 24u);
#ifdef FOG
    // A tree is judged by where it stands, and not cut in half by an edge that runs past it. So is a level's block,
    // whose neighbours hide the sides by which it would be.
    let body = (flags >> place::BODY_SHIFT) & 3u;
#ifdef LEVEL
    let is_whole = place::zone_of(flags) == ZONE_STANDING && body != place::BODY_CARD;
#else
    let is_whole = place::zone_of(flags) == ZONE_STANDING && body == place::BODY_ROUND;
#endif
    traits.fog_ground = select(frame.receiver.position.xy, in.foot, is_whole);
    traits.fog_outward = select(frame.receiver.outward, vec2f(0.7), is_whole);
#ifdef LEVEL
#ifndef ORBITS
    // Sight may reach the ground behind a wall or a house and not its foot. That ground was never meant to show.
    if place::zone_of(flags) == ZONE_STANDING && !is_whole {
        traits.least_seen = fog::state_at(transform(view.ground_from_picture, in_picture)).xy;
    }
#endif
#endif
    traits.in_fog = select(shade::FOG_COVERS, shade::FOG_DISSOLVES, place::zone_of(flags) == ZONE_STANDING);
    traits.in_fog = select(traits.in_fog, shade::FOG_SPARES, (flags & place::NEVER_DIMMED) != 0u);
#endif
#ifdef RELIEF
    if (flags & HAS_RELIEF) != 0u {
        let relief = filtered(plane_of(fragment.window, 1.0), in.at, fragment.footprint);
        traits.receiver.normal = receive::bent_normal(frame, slope_of(relief), unpack4x8snorm(in.finish.x));
        traits.receiver.specular *= relief.z;
    }
#endif
#ifdef GLOW
    if (flags & HAS_GLOW) != 0u {
        traits.glow = filtered(glow_plane_of(fragment.window, flags), in.at, fragment.footprint).rgb;
    }
#endif
#endif
#ifdef CUSTOM
    fragment.world = receive::frame_at(in_picture, stand, flags).receiver.position + vec3f(view.origin, 0.0);
    fragment.texel = in.bounds.xy + in.at * (in.bounds.zw - in.bounds.xy) / fragment.window.size;
    fragment.size = in.size;
    fragment.params = in.params;
    fragment.pixel = in_view.xy + view.tile_px;
    fragment.time = view.time;
    fragment.window_in_image = in.bounds;
    fragment.material = in.finish.y & 0xffffu;
#endif

    traits.position = in_view;
    traits.grounding = select(shade::IS_SCENERY, shade::IS_ACTOR, (flags & place::IS_ACTOR) != 0u);
    traits.grounding = select(traits.grounding, shade::IS_ALOFT, place::zone_of(flags) == ZONE_OVERHEAD);
    traits.is_standing = place::zone_of(flags) == ZONE_STANDING;
    traits.tint = unpack4x8unorm(in.packed.z);
    traits.is_lit = (flags & place::UNLIT) == 0u;
    traits.is_additive = (flags & place::ADDITIVE) != 0u;
    traits.has_core = (flags & place::HAS_CORE) != 0u;
    traits.reveals_up_to = (flags >> place::REVEALS_SHIFT) & 63u;
#ifdef NEEDS_OWN_MARK
    traits.mark = in.mark;
#endif
#ifdef NAMES
    traits.name = in.name;
#endif
    return shade::shade(technique::surface(fragment), traits);
}
