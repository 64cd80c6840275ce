// Draws meshes and voxels. As with art, every technique is a surface function that this calls.

#import overlight::view::{view, position_in_view, transform, pixel_of, clip_of, clip_at, way_to_eye, STEPS}
#import overlight::atlas::{pictures, window_of, filtered, is_inside, footprint_in, plane_of, HAS_RELIEF, HAS_GLOW, NO_PICTURE, glow_plane_of, slope_of}
#import overlight::ground_map::depth_of_height
#import overlight::light::{lighting, lying_at}
#import overlight::lamp_map
#import overlight::cutaway
#import overlight::ground
#import overlight::instance
#import overlight::mesh
#import overlight::voxel
#import overlight::surface::{Fragment, Corner}
#import overlight::name as names
#import overlight::shade
#import overlight::technique

struct Varyings {
    @builtin(position) position: vec4f,
#ifndef DEPTH_ONLY
    @location(0) world: vec3f,
#ifdef VOXELS
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) in_patch: vec2f,
    // The patch's bits, and the relief's.
    @location(4) @interpolate(flat) relief: vec2u,
#else
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
#endif
    // The flags with the gloss, the tint, the glow with the cutoff, and the material.
    @location(5) @interpolate(flat) packed: vec4u,
#ifdef NEEDS_UV
    @location(6) uv: vec2f,
#endif
#ifdef TEXTURED
    // The window's corner and size, the page, and the image's size.
    @location(7) @interpolate(flat) window: vec4u,
    @location(8) @interpolate(flat) bounds: vec4f,
#endif
#ifdef NEEDS_OWN_MARK
    @location(9) @interpolate(flat) mark: vec2u,
#endif
#ifdef CUSTOM
    @location(10) @interpolate(flat) params: vec4f,
#endif
#ifdef COMPARES_SAMPLES
    // Clip space's z and w. At the pixel's middle, which may be off a steep face, they can be far out.
    @location(11) @interpolate(perspective, centroid) depth: vec2f,
#endif
#ifdef NAMES
    @location(12) @interpolate(flat) name: u32,
    @location(13) inwards: vec3f,
#endif
#endif
}

// Caps lie a little behind their faces, where they fight neither a floor nor the edge of a face that stays.
const CAP_STEPS: f32 = -128.0;
const CREASE_STEPS: f32 = 256.0;

// Actors sink into water, and foliage bends.
fn moved_by_ground(point: vec3f, slot: u32) -> vec3f {
    let foot = instance::instances[slot].foot - vec3f(view.origin, 0.0);
    let give = instance::instances[slot].give;
    let is_actor = (instance::instances[slot].flags & instance::IS_ACTOR) != 0u;
#ifdef WATER
    if is_actor {
        return point - vec3f(0.0, 0.0, ground::wading_depth(foot, give));
    }
#endif
#ifdef SWAYS
    if !is_actor && give > 0.0 {
        let rise = max(point.z - foot.z, 0.0);
#ifdef VOXELS
        // Their faces meet in the middle of each other's edges, which only a straight lean keeps closed.
        let sway = give;
#else
        let sway = give * rise;
#endif
        return point + ground::bend_at(foot.xy, sway) * vec3f(rise, rise, -rise);
    }
#endif
    return point;
}

@vertex
fn vertex(
    @builtin(instance_index) first_entry: u32,
#ifdef VOXELS
    @builtin(vertex_index) index: u32,
#else
    own: mesh::MeshVertex,
#endif
) -> Varyings {
#ifdef VOXELS
    let entry = instance::entries[first_entry + index / (4u * voxel::PAGE)];
    var point = voxel::point_of(index, entry);
#else
    let entry = instance::entries[first_entry];
    var point = mesh::point_of(own, entry);
#endif
    let slot = entry.instance;
    let coat = instance::coats[instance::instances[slot].first_coat + point.coat];
    let material = instance::instances[slot].material;
    var out: Varyings;
    var size = vec2f(1.0);
#ifdef TEXTURED
#ifndef DEPTH_ONLY
    if coat.picture != NO_PICTURE {
        let picture = pictures[coat.picture];
        size = picture.size;
        out.window = vec4u(picture.atlas_min, picture.atlas_size, picture.page, u32(size.x) | (u32(size.y) << 16u));
        out.bounds = picture.bounds;
    }
#endif
#endif
#ifdef DISPLACE
    let rows = instance::instances[slot].rows;
    let corner = Corner(point.uv * size, size, instance::instances[slot].params, transpose(rows)[3], view.time, material & 0xffffu);
    let moved = technique::displace(corner);
    point.position += vec4f(moved.x, 0.0, -moved.y, 0.0) * rows;
#endif

    point.position = moved_by_ground(point.position, slot);
#ifdef STEP_LAMP_CASTERS
    let lamp = instance::joints[entry.lamp >> 3u][0];
    out.position = lamp_map::clip_in_face(point.position - lamp.xyz + vec3f(view.origin, 0.0), entry.lamp & 7u, lamp.w);
#else ifdef STEP_SUN_CASTERS
    let landing = transform(view.picture_from_ground, point.position.xy) + lighting.sun_slant * point.position.z;
    out.position = clip_of(pixel_of(landing), depth_of_height(point.position.z) * STEPS);
#else ifdef STEP_BOUNCE_SOURCE
    out.position = clip_of(pixel_of(transform(view.picture_from_ground, point.position.xy)), 0.0);
#else ifdef STEP_REFLECTION
    out.position = clip_at(vec3f(point.position.xy, 2.0 * ground::settings.water_plane - point.position.z), 0.0);
#else ifdef STEP_CAPS
    out.position = clip_at(point.position, CAP_STEPS);
#else ifdef STEP_CREASES
    out.position = clip_at(point.position, CREASE_STEPS);
#else
    out.position = clip_at(point.position, 0.0);
#endif
    out.position = select(out.position, vec4f(2.0, 2.0, 0.0, 1.0), point.is_left_out);

#ifndef DEPTH_ONLY
#ifdef COMPARES_SAMPLES
    out.depth = out.position.zw;
#endif
    out.world = point.position;
    out.normal = point.normal;
    out.color = point.color * unpack4x8unorm(coat.color);
    var flags = instance::instances[slot].flags | coat.flags;
    flags = select(flags, (flags & 0xffffu) | (material & 0xffff0000u), (flags & instance::OWN_GLOSS) != 0u);
    out.packed = vec4u(flags, instance::instances[slot].tint, coat.glow, material & 0xffffu);
#ifdef VOXELS
    out.in_patch = point.in_patch;
    out.relief = vec2u(point.patch_bits, instance::instances[slot].relief);
#endif
#ifdef NEEDS_UV
    out.uv = point.uv;
#endif
#ifdef NAMES
#ifdef STEP_CAPS
    let kind = names::CAP;
#else
    let kind = names::MODEL;
#endif
    out.inwards = point.inwards;
    out.name = names::name_of(kind, slot, select(0u, 63u, (flags & instance::REVEALS) != 0u), instance::instances[slot].mark);
#endif
#ifdef NEEDS_OWN_MARK
    out.mark = instance::instances[slot].mark;
#endif
#ifdef CUSTOM
    out.params = instance::instances[slot].params;
#endif
#endif
    return out;
}

#ifdef DEPTH_ONLY
@fragment
fn fragment() {}
#else
// Light bounces off the floors that are within this many of the bounce's cells of the camera's height.
const STOREY_IN_CELLS: f32 = 8.0;

@fragment
fn fragment(in: Varyings) -> shade::Output {
    let in_view = position_in_view(in.position);
    let flags = in.packed.x;
    var normal = in.normal;
#ifndef VOXELS
    normal = normalize(normal);
#ifdef NEEDS_PLANE
    let along = mat2x3f(dpdx(in.world), dpdy(in.world));
    var plane = normalize(cross(along[0], along[1]));
#ifdef DOUBLE_SIDED
    normal *= select(1.0, -1.0, dot(normal, plane) * dot(plane, way_to_eye(in.world)) < 0.0);
#endif
#endif
#else
    var plane = normal;
#endif
    var traits: shade::Traits;
    traits.receiver = lying_at(in.world);
    traits.receiver.normal = normal;
    traits.receiver.facing = normal;
    traits.receiver.outward = normal.xy;
    traits.receiver.specular = unpack4x8unorm(flags).z;
    traits.receiver.shininess = f32(flags >> 24u);
    traits.glow = unpack4x8unorm(in.packed.z).rgb;

    var fragment: Fragment;
    fragment.color = vec4f(in.color.rgb, 1.0) * in.color.a;
    fragment.size = vec2f(1.0);
#ifdef NEEDS_UV
    fragment.texel = in.uv;
#endif
#ifdef TEXTURED
    let uv_slopes = mat2x2f(dpdx(in.uv), dpdy(in.uv));
    var bump = vec2f();
    if in.window.w != 0u {
        fragment.size = vec2f(vec2u(in.window.w & 0xffffu, in.window.w >> 16u));
        fragment.texel = mesh::wrapped(in.uv, flags) * fragment.size;
        fragment.window = window_of(in.window.x, in.window.y, in.window.z);
        fragment.window_in_image = in.bounds;
        fragment.footprint = footprint_in(in.window.z, max(length(uv_slopes[0] * fragment.size), length(uv_slopes[1] * fragment.size)));
        let at = (fragment.texel - in.bounds.xy) * fragment.window.size / (in.bounds.zw - in.bounds.xy);
        fragment.color *= select(vec4f(), filtered(fragment.window, at, fragment.footprint), is_inside(fragment.window, at));
#ifdef VOXELS
        traits.glow *= fragment.color.rgb / max(in.color.rgb, vec3f(1e-3));
#endif
#ifdef RELIEF
        if (in.window.z & HAS_RELIEF) != 0u {
            let relief = filtered(plane_of(fragment.window, 1.0), at, fragment.footprint);
            traits.receiver.specular *= relief.z;
            bump = slope_of(relief);
        }
#endif
#ifdef GLOW
        if (in.window.z & HAS_GLOW) != 0u {
            traits.glow += filtered(glow_plane_of(fragment.window, in.window.z), at, fragment.footprint).rgb;
        }
#endif
    }
#ifdef RELIEF
    traits.receiver.normal = mesh::bent_by_map(normal, bump, mat2x3f(dpdx(in.world), dpdy(in.world)), uv_slopes);
#endif
#endif
#ifdef MIX_CUTOUT
    let alpha = saturate(fragment.color.a + 128.0 / 255.0 - unpack4x8unorm(in.packed.z).w);
    fragment.color = select(fragment.color * (alpha / max(fragment.color.a, 1e-6)), fragment.color, fragment.color.a == 1.0);
#endif
#ifdef VOXELS
    let slopes = array(dpdx(in.in_patch), dpdy(in.in_patch));
    let pixel = max(sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1]), vec2f(1e-6));
    let relief = voxel::with_relief(fragment.color, in.in_patch, pixel, in.relief.x, in.relief.y);
    fragment.color = relief.color;
    traits.edge = relief.outline;
#endif
#ifndef LIT
    // From straight above, a wall would look like the floor that it is made of.
    let rise = (in.world.z - view.focus_height) * view.paling;
    fragment.color = vec4f(mix(fragment.color.rgb, vec3f(step(0.0, rise) * fragment.color.a), 0.4 * abs(rise)), fragment.color.a);
#endif
#ifdef CUSTOM
    fragment.world = in.world + vec3f(view.origin, 0.0);
    fragment.params = in.params;
    fragment.pixel = in_view.xy + view.tile_px;
    fragment.time = view.time;
    fragment.material = in.packed.w;
    fragment.attributes = array(vec4f(normal, 0.0), in.color);
#endif

    traits.position = in_view;
#ifdef COMPARES_SAMPLES
    traits.position.z = in.depth.x / in.depth.y;
#endif
    traits.tint = unpack4x8unorm(in.packed.y);
    traits.grounding = select(shade::IS_SCENERY, shade::IS_ACTOR, (flags & instance::IS_ACTOR) != 0u);
    traits.is_lit = (flags & instance::UNLIT) == 0u;
    traits.is_additive = (flags & instance::ADDITIVE) != 0u;
    traits.reveals_up_to = select(0u, 63u, (flags & instance::REVEALS) != 0u);
#ifdef NEEDS_OWN_MARK
    traits.mark = in.mark;
#endif
#ifdef FOG
    traits.fog_ground = in.world.xy;
    traits.fog_outward = normal.xy;
    traits.in_fog = select(shade::FOG_COVERS, shade::FOG_SPARES, (flags & instance::NEVER_DIMMED) != 0u);
#endif
#ifdef STEP_CREASES
    // Those of the far side would double the lines.
    if dot(normal, normalize(way_to_eye(in.world))) < -0.25 { discard; }
    traits.cut = cutaway::cut_at(in_view.xy, in.world, normalize(way_to_eye(in.world)), false);
#else ifdef CUT
    traits.cut = cutaway::cut_at(in_view.xy, in.world, plane * sign(dot(plane, way_to_eye(in.world))), false);
#endif
#ifdef STEP_BOUNCE_SOURCE
    if normal.z < 0.3 || abs(in.world.z - view.focus_height) > STOREY_IN_CELLS * lighting.bounce_cell { discard; }
#endif
#ifdef NAMES
    traits.name = in.name;
    // So that it tells which voxel it is on.
    traits.receiver.position += in.inwards;
#endif
    return shade::shade(technique::surface(fragment), traits);
}
#endif
