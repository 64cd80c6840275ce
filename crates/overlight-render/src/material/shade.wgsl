#define_import_path overlight::shade

// Turns a surface into what the current step of the frame writes. Every kind of geometry ends here, which is why a
// user's surface function needs nothing more to be lit, to have a silhouette or to show one.

#import overlight::surface::{Surface, is_painted_shadow}
#import overlight::color::{straight, linear_from_srgb, srgb_from_linear}
#import overlight::silhouette
#import overlight::light
#import overlight::cutaway
#import overlight::fog
#import overlight::ground
#import overlight::decal
#import overlight::name as names

struct Traits {
    position: vec4f,
    // Straight alpha.
    tint: vec4f,
    receiver: light::Receiver,
    // From an emissive map, in sRGB.
    glow: vec3f,
    is_standing: bool,
    is_lit: bool,
    is_additive: bool,
    has_core: bool,
    reveals_up_to: u32,
    mark: vec2u,
    cut: cutaway::Cut,
    // How much of the pixel is on a line that tells the shape, and so stays when the rest is cut away.
    edge: f32,
    // Where the fog judges it, the way out from there if it stands, and one of the ways below.
    fog_ground: vec2f,
    fog_outward: vec2f,
    in_fog: u32,
    // The least that it is in sight and explored, whatever the fog holds there.
    least_seen: vec2f,
    // One of the three below.
    grounding: u32,
    // Premultiplied, and laid over it once it is lit.
    sheen: vec4f,
    // See `name.wgsl`.
    name: u32,
}

// Neither decals nor mist reach it.
const IS_ALOFT: u32 = 0u;
const IS_SCENERY: u32 = 1u;
const IS_ACTOR: u32 = 2u;

const FOG_SPARES: u32 = 0u;
// Where it is unexplored it takes the fog's colour.
const FOG_COVERS: u32 = 1u;
// Where it is unexplored it is not there, so that no dark shape stands in front of what is in sight.
const FOG_DISSOLVES: u32 = 2u;
// It is there only where it is in sight.
const FOG_HIDES: u32 = 3u;

struct Output {
#ifdef PICKS
    @location(0) color: vec4u,
#else
    @location(0) color: vec4f,
#endif
#ifdef WRITES_MARK
    @location(1) mark: vec4u,
#endif
#ifdef MASKS_SAMPLES
    @builtin(sample_mask) coverage: u32,
#endif
}

const OPAQUE: f32 = 254.5 / 255.0;
// Soft art at least this opaque counts as being there, to be covered or to have a silhouette.
const PRESENT: f32 = 0.25;

// In the bounce's source, which is coarse, a small flame must count for more than its few texels.
const GLOW_BOUNCE: f32 = 6.0;
const STANDING_GLOW_BOUNCE: f32 = 24.0;

// The linear light that a surface passes on. What stands adds its glow to the floor's, and hides none of that.
fn bounce_source(color: vec4f, glow: vec3f, traits: Traits) -> vec4f {
    let albedo = linear_from_srgb(straight(color));
    let own = linear_from_srgb(glow) * light::lighting.glow + select(vec3f(), albedo, traits.is_additive && !traits.is_lit);
    if traits.is_standing {
        return vec4f(own * STANDING_GLOW_BOUNCE * color.a, 0.0);
    }
    let reflected = select(vec3f(), albedo * light::direct(traits.receiver).diffuse, traits.is_lit);
    return vec4f(reflected + own * GLOW_BOUNCE, f32(!traits.is_additive)) * color.a;
}

// Light is summed in linear colour, while the picture stays sRGB-encoded and premultiplied.
fn in_light(color: vec4f, traits: Traits) -> vec4f {
#ifdef DEBUG
    return vec4f(light::debug_color(traits.receiver), 1.0) * color.a;
#else
    var radiance = light::lit(linear_from_srgb(straight(color)), traits.receiver);
#ifdef GLOW
    radiance += linear_from_srgb(traits.glow) * light::lighting.glow;
#endif
#ifndef HDR
    radiance = min(radiance, vec3f(1.0));
#endif
    return vec4f(srgb_from_linear(radiance), 1.0) * color.a;
#endif
}

struct Opened {
    // The share of the pixel that is drawn, and the share of that which is a line.
    kept: f32,
    line: f32,
    is_only_line: bool,
}

fn opened_by_cut(traits: Traits) -> Opened {
    let cut = traits.cut;
#ifdef NAMES
    let has_lines = 0.0;
#else
    let has_lines = cutaway::cuts.outline.a * f32(!cut.is_over_subject);
#endif
#ifdef STEP_CAPS
    return Opened(cut.within - cut.share, 0.0, false);
#else ifdef STEP_BACKING
    return Opened(cut.share, 0.0, false);
#else ifdef STEP_CREASES
    return Opened(cut.share * has_lines, 1.0, true);
#else
    var shares = vec2f(cut.share, max(traits.edge, cut.rim) * has_lines);
#ifndef MASKS_SAMPLES
    shares = step(vec2f(0.5), shares);
#endif
    let kept = 1.0 - shares.x * (1.0 - shares.y);
    return Opened(kept, shares.x * shares.y / max(kept, 1e-6), shares.x == 1.0);
#endif
}

// The way out of the surface itself, which art's shading normal is not.
fn plane_of(receiver: light::Receiver) -> vec3f {
#ifdef MODEL
    return receiver.facing;
#else
    return vec3f(receiver.outward, f32(all(receiver.outward == vec2f())));
#endif
}

// Blends in the decals and then the mist, which both take the light that the surface would have. A shadow that is painted
// into art is no surface: it darkens the decals under it, and mist hides it.
fn on_ground(bare: vec4f, traits: ptr<function, Traits>, sight: f32, is_dark_and_soft: bool) -> vec4f {
    var is_shadow = false;
#ifdef BLENDED
#ifndef MODEL
    is_shadow = is_dark_and_soft;
#endif
#endif
    var color = bare;
    let position = (*traits).receiver.position;
#ifdef DECALS
    let plane = select(plane_of((*traits).receiver), vec3f(), is_shadow);
    let stain = decal::stain_at(decal::Spot(vec4f(position, 1.0), plane, (*traits).grounding == IS_ACTOR, sight));
    color = vec4f(color.rgb * (1.0 - stain.color.a) + stain.color.rgb * color.a, color.a);
    (*traits).glow = (*traits).glow * (1.0 - stain.color.a) + stain.glow;
#ifdef RELIEF
    let upright = sqrt(saturate(stain.color.a * stain.color.a - dot(stain.lean, stain.lean)));
    (*traits).receiver.normal = normalize((*traits).receiver.normal * (1.0 - stain.color.a) + (*traits).receiver.facing * upright + stain.lean);
#endif
#endif
#ifdef DYES
    let mist = ground::mist_at(position);
    color = mix(color, select(vec4f(mist.rgb, 1.0) * color.a, vec4f(), is_shadow), mist.a);
    // It scatters light from any side.
    (*traits).receiver.normal = normalize(mix((*traits).receiver.normal, vec3f(0.0, 0.0, 1.0001), mist.a));
    (*traits).receiver.wrap += 2.0 * mist.a;
    (*traits).receiver.specular *= 1.0 - mist.a;
    (*traits).sheen *= 1.0 - mist.a;
#endif
#ifdef GROUND_DEBUG
    (*traits).is_lit = false;
    (*traits).sheen = vec4f();
#ifdef DEBUG_DECALS
    color = vec4f(light::heat_of(decal::count_at(position.xy)), 1.0) * color.a;
#else ifdef DEBUG_PUSH
    color = vec4f(ground::debug_color(position.xy), 1.0) * color.a;
#else
    color = vec4f(mix(ground::debug_color(position.xy) * color.a, color.rgb, 0.1), color.a);
#endif
#endif
    return color;
}

// In the picture of the water's bed, an alpha of 1 is a flat bed at the surface's own height. Any other starts from
// this and falls with depth.
const JUST_UNDER: f32 = 0.98;

fn in_bed(color: vec4f, receiver: light::Receiver) -> vec4f {
    let depth = ground::depth_under_water(receiver.position);
    let rise = plane_of(receiver).z;
    if depth < -ground::FLUSH { discard; }
#ifdef BLENDED
    return color;
#else
    return vec4f(color.rgb * (0.85 + 0.15 * rise), select(JUST_UNDER * exp(-0.5 * depth), 1.0, depth < ground::FLUSH && rise > 0.99));
#endif
}

#ifdef FOG
fn fog_state(traits: Traits) -> vec3f {
    return max(fog::state_of(traits.fog_ground, traits.fog_outward), vec3f(traits.least_seen, 0.0));
}
#endif

// Its name where it shows, and none where the fog has taken its place.
fn shown_name(surface: Surface, traits: Traits) -> u32 {
    var is_there = !traits.is_additive;
    let alpha = surface.color.a * traits.tint.a;
#ifdef BLENDED
    is_there &= alpha >= PRESENT && !is_painted_shadow(surface.color + vec4f(surface.glow * surface.color.a, 0.0));
#else ifdef MIX_CUTOUT
    is_there &= alpha >= 0.5;
#endif
#ifdef CUT
    is_there &= opened_by_cut(traits).kept >= 0.5;
#endif
    var is_fogged = false;
#ifdef FOGS
    is_fogged = traits.in_fog != FOG_SPARES && fog::unexplored_share(fog_state(traits)) > 0.5;
    is_there &= !is_fogged || traits.in_fog == FOG_COVERS;
#endif
    if !is_there {
        discard;
    }
    return select(traits.name, names::withheld(traits.name), is_fogged);
}

// Whether nothing that lies behind it can show, once it is blended in.
fn hides_all(surface: Surface, traits: Traits) -> bool {
    var hides = surface.color.a * traits.tint.a >= OPAQUE && !traits.is_additive && traits.cut.share == 0.0;
#ifdef FOGS
    if hides && traits.in_fog == FOG_DISSOLVES {
        hides = fog::unexplored_share(fog_state(traits)) == 0.0;
    }
#endif
    return hides;
}

fn shade(surface: Surface, given: Traits) -> Output {
    var out: Output;
    var traits = given;
#ifdef PICKS
    out.color = vec4u(bitcast<vec3u>(traits.receiver.position), shown_name(surface, traits));
#else ifdef NAMES
    out.color = vec4f(f32(shown_name(surface, traits) != names::withheld(traits.name)));
#else ifdef STEP_HIDING
    if !hides_all(surface, traits) { discard; }
#else ifdef STEP_WATER_MASK
    // The tint's red is the number of its water. Art with none covers the water of the layers below.
    let shown = surface.color.a * select(traits.tint.a, 2.0, traits.tint.r > 0.0);
    if shown < 0.5 || traits.is_additive || is_painted_shadow(surface.color) { discard; }
    out.color = vec4f(traits.tint.r);
#else
    var color = surface.color * vec4f(traits.tint.rgb, 1.0) * traits.tint.a;
    let is_shadow = is_painted_shadow(surface.color + vec4f(surface.glow * surface.color.a, 0.0));
    var kept = 1.0;
#ifdef CUT
    let opened = opened_by_cut(traits);
    kept = opened.kept;
#endif

#ifdef COVERAGE
    // Alpha to coverage, by hand so that the picture's own alpha stays whole. A smooth filter's edge is as wide as a
    // texel, so it is narrowed to one pixel first.
    var covered = color.a;
#ifdef FILTER_LINEAR
    let slope = fwidth(color.a);
    covered = select(step(0.5, color.a), (color.a - 0.5) / max(slope, 1e-4) + 0.5, slope > 0.0);
#endif
    kept *= saturate(covered);
#else ifdef MIX_CUTOUT
    if color.a < 0.5 { discard; }
#else ifdef MIX_CORE
    if color.a < OPAQUE { discard; }
#endif

#ifdef MASKS_SAMPLES
    out.coverage = (0xf7910u >> (4u * u32(kept * 4.0 + 0.5))) & 0xfu;
#else ifdef CUT
    if kept < 0.5 { discard; }
#endif

#ifdef CASTS
    if color.a < 0.5 || is_shadow { discard; }
#else ifdef STEP_VEIL
    if color.a >= OPAQUE && traits.has_core || color.a == 0.0 || is_shadow { discard; }
#else ifdef STEP_PRESENCE
    if color.a < PRESENT || traits.is_additive { discard; }
#else ifdef SOFT_MARK
    if surface.color.a < PRESENT || is_shadow { discard; }
#ifdef PEELS
    if silhouette::is_same_actor(silhouette::nearest_mark(vec2i(traits.position.xy), 0), traits.mark) { discard; }
#endif
    out.mark = silhouette::stored(silhouette::soft_mark(silhouette::mark_at(traits.mark, traits.position), surface.color.a));
#else ifdef WRITES_MARK
    out.mark = silhouette::stored(silhouette::mark_at(traits.mark, traits.position));
#else ifdef STEP_SURFACES
#ifdef BLENDED
    color = select(color, vec4f(), traits.has_core && color.a >= OPAQUE);
#endif
#endif

#ifndef BLENDED
    color = vec4f(straight(color), 1.0);
#endif
#ifdef REVEALS
    let reveal = silhouette::reveal(traits.position, traits.reveals_up_to, traits.mark);
#ifdef STEP_COVER
    // The level is painted already, except where an actor was drawn over it.
    traits.is_lit &= reveal.is_over_actor;
    traits.grounding = select(IS_ALOFT, traits.grounding, reveal.is_over_actor);
#endif
#endif
    var state = vec3f(1.0);
#ifdef FOG
    if traits.in_fog != FOG_SPARES {
        state = fog::state_of(traits.fog_ground, traits.fog_outward);
    }
#endif
#ifdef ON_GROUND
    if traits.grounding != IS_ALOFT && !traits.is_additive {
        color = on_ground(color, &traits, state.x, is_shadow);
    }
#endif
    // Not before the decals, which would tell what has happened at its foot.
    state = max(state, vec3f(traits.least_seen, 0.0));
#ifdef STEP_REFLECTION
    if traits.receiver.position.z < ground::settings.water_plane + ground::FLUSH * ground::settings.metre { discard; }
#endif
#ifdef STEP_BED
    color = in_bed(color, traits.receiver);
#else ifdef STEP_BOUNCE_SOURCE
    color = bounce_source(color, surface.glow + traits.glow, traits);
#else
#ifdef LIT
    var needs_light = traits.is_lit;
#ifdef BLENDED
    needs_light &= any(color != vec4f());
#endif
#ifdef DEBUG
    needs_light = true;
#else ifdef FOGS
    needs_light &= fog::unexplored_share(state) < 1.0;
#endif
    if needs_light {
        color = in_light(color, traits);
    }
#endif
#ifdef CUSTOM
    color += vec4f(surface.glow * color.a, 0.0);
#endif
#endif

#ifdef WATER_SURFACE
    color = vec4f(color.rgb * (1.0 - traits.sheen.a) + traits.sheen.rgb, 1.0);
#endif
#ifdef FLAT_CAP
    color = cutaway::cuts.cap;
#else ifdef CUT
    color = mix(color, cutaway::cuts.outline * color.a, opened.line);
#endif

#ifdef FOGS
    if traits.in_fog != FOG_SPARES {
        var there = select(1.0 - fog::unexplored_share(state), state.x, traits.in_fog == FOG_HIDES);
#ifdef FILTERS_PICTURE
        let dissolves = true;
#else
        let dissolves = traits.in_fog != FOG_COVERS || traits.is_additive;
#endif
#ifdef BLENDED
        color = select(fog::fogged(color, state, traits.position.xy), fog::dimmed(color, state) * there, dissolves);
#ifdef STEP_PRESENCE
        if dissolves && there < PRESENT { discard; }
#endif
#else
        // What has depth is there or not. Until it is all there, the level's paint blends it.
#ifdef STEP_COVER
        if dissolves && there < 1.0 { discard; }
#else
        if dissolves && there < select(0.02, 0.5, traits.in_fog == FOG_HIDES) { discard; }
#endif
        color = select(fog::fogged(color, state, traits.position.xy), color, traits.in_fog == FOG_HIDES);
#endif
    }
#endif

#ifdef REVEALS
#ifdef CUT
    if reveal.is_over_actor && opened.is_only_line { discard; }
#endif
    let shown = select(reveal.color, vec4f(), is_shadow || traits.is_additive);
    color = vec4f(color.rgb * (1.0 - shown.a) + shown.rgb * color.a, color.a);
#ifdef STEP_COVER
    color = select(vec4f(), color, reveal.is_over_actor);
#endif
#endif

#ifdef BLENDED
    color.a = select(color.a, 0.0, traits.is_additive);
#endif
#ifdef DEBUG_OVERDRAW
    color = vec4f(0.25, 0.08, 0.03, 1.0);
#endif
    out.color = color;
#endif
    return out;
}
