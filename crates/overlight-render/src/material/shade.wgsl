#define_import_path overlight::shade

// Turns a surface into what the current step of the frame writes. Every kind of geometry ends here, which is why a
// user's surface function needs nothing more to be lit, to have a silhouette or to show one.

#import overlight::surface::{Surface, is_painted_shadow}
#import overlight::color::{straight, linear_from_srgb, srgb_from_linear}
#import overlight::silhouette
#import overlight::light
#import overlight::cutaway
#import overlight::fog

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
}

const FOG_SPARES: u32 = 0u;
// Where it is unexplored it takes the fog's colour.
const FOG_COVERS: u32 = 1u;
// Where it is unexplored it is not there, so that no dark shape stands in front of what is in sight.
const FOG_DISSOLVES: u32 = 2u;
// It is there only where it is in sight.
const FOG_HIDES: u32 = 3u;

struct Output {
    @location(0) color: vec4f,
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
    return select(color, vec4f(srgb_from_linear(radiance), 1.0) * color.a, traits.is_lit);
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
    let has_lines = cutaway::cuts.outline.a * f32(!cut.is_over_subject);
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

fn shade(surface: Surface, traits: Traits) -> Output {
    var out: Output;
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
#ifdef STEP_BOUNCE_SOURCE
    color = bounce_source(color, surface.glow + traits.glow, traits);
#else
#ifdef LIT
    color = in_light(color, traits);
#endif
#ifdef CUSTOM
    color += vec4f(surface.glow * color.a, 0.0);
#endif
#endif

#ifdef FLAT_CAP
    color = cutaway::cuts.cap;
#else ifdef CUT
    color = mix(color, cutaway::cuts.outline * color.a, opened.line);
#endif

#ifdef FOG
    if traits.in_fog != FOG_SPARES {
        let state = fog::state_of(traits.fog_ground, traits.fog_outward);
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
    let reveal = silhouette::reveal(traits.position, traits.reveals_up_to, traits.mark);
#ifdef CUT
    if reveal.is_over_actor && opened.is_only_line { discard; }
#endif
    let shown = select(reveal.color, vec4f(), is_shadow || traits.is_additive);
    color = vec4f(color.rgb * (1.0 - shown.a) + shown.rgb * color.a, color.a);
#ifdef STEP_COVER
    // The level is painted already, except where an actor was drawn over it.
    color = select(vec4f(), color, reveal.is_over_actor);
#endif
#endif

#ifdef BLENDED
    color.a = select(color.a, 0.0, traits.is_additive);
#endif
    out.color = color;
    return out;
}
