#define_import_path overlight::glass

// Shades a pane of glass over the finished picture. Lengths are in the pen's units, from the pane's middle.

#import overlight::view::view
#import overlight::atlas::{pictures, window_of, linear, smooth_sampler, NO_PICTURE}
#import overlight::behind::so_far

@group(0) @binding(21) var blurred: texture_2d<f32>;

struct Pane {
    half: vec2f,
    radius: f32,
    bevel: f32,
    // The picture of `Region::mould`, if it has an image's shape.
    mould: u32,
    // The tint and the glow; frost, gloss, rim and shadow; hover and press.
    colors: vec3u,
    states: u32,
    // The ripple's middle and its age from 0 to 1, and the refraction.
    waves: vec4f,
}

// As in `Region`.
const MOULD_MARGIN: f32 = 16.0;
// Of a large pane with a full bevel.
const SHADOW_REACH: f32 = 15.0;
const SHADOW_DROP: f32 = 6.0;
const TO_LIGHT: vec2f = vec2f(-0.45, -0.893);

// How high a pane seems to float, from 0 to 1. A button lies lower than a panel, and keeps its shadow off the next.
fn lift_of(bevel: f32, half: vec2f) -> f32 {
    return min(min(bevel / 14.0, sqrt(min(half.x, half.y) / 96.0)), 1.0);
}

// How far a point is inside the outline, and the way out, which shortens towards a ridge.
fn field(pane: Pane, at: vec2f) -> vec3f {
    if pane.mould != NO_PICTURE {
        let picture = pictures[pane.mould];
        let scale = 2.0 * pane.half / (picture.size - 2.0 * MOULD_MARGIN);
        let texel = at / scale + picture.size / 2.0;
        let within = clamp(texel, vec2f(), picture.size);
        let stored = linear(window_of(picture.atlas_min, picture.atlas_size, picture.page), within, 1.0).rgb * 2.0 - 1.0;
        let depth = 6.0 * stored.x / max(1.0 - abs(stored.x), 0.004) - distance(texel, within);
        return vec3f(depth * min(scale.x, scale.y), stored.yz);
    }
    let in_corner = abs(at) - pane.half + pane.radius;
    let depth = pane.radius - length(max(in_corner, vec2f())) - min(max(in_corner.x, in_corner.y), 0.0);
    // The slopes are those of a rounder box, so that no crease runs in from a corner.
    let out = max(abs(at) - pane.half + max(pane.radius, 1.3 * pane.bevel), vec2f());
    return vec3f(depth, sign(at) * out / max(length(out), 1e-3));
}

fn sharp_at(pixel: vec2f) -> vec4f {
    return textureSampleLevel(so_far, smooth_sampler, pixel / view.size_px, 0.0);
}

// The picture as seen `bend` pixels away. Blue is bent a little more than red.
fn backdrop(pixel: vec2f, bend: vec2f, frost: f32) -> vec4f {
    var sharp = sharp_at(pixel + bend);
    sharp.r = sharp_at(pixel + 0.92 * bend).r;
    sharp.b = sharp_at(pixel + 1.08 * bend).b;
    let soft = textureSampleLevel(blurred, smooth_sampler, (pixel + bend) / view.size_px, 0.0).rgb;
    return vec4f(mix(sharp.rgb, soft, frost), sharp.a);
}

fn over(top: vec4f, under: vec4f) -> vec4f {
    return top + under * (1.0 - top.a);
}

// The slope of the ring that spreads from a touch.
fn ripple(pane: Pane, at: vec2f) -> vec2f {
    let age = pane.waves.z;
    let away = at - pane.waves.xy;
    let behind_front = 190.0 * age - length(away);
    let height = (1.0 - age) * (1.0 - age) * saturate(8.0 * age) * smoothstep(-6.0, 8.0, behind_front) * exp(-max(behind_front, 0.0) / 36.0);
    return away / max(length(away), 6.0) * sin(0.3 * behind_front) * height;
}

// Premultiplied. `px_from_pen` takes the pane's axes to the display's.
fn glazed(pane: Pane, at: vec2f, pixel: vec2f, px_from_pen: mat2x2f) -> vec4f {
    let tint = unpack4x8unorm(pane.colors.x);
    let glow = unpack4x8unorm(pane.colors.y);
    let amounts = unpack4x8unorm(pane.colors.z);
    let hover = unpack4x8unorm(pane.states).x;
    let press = unpack4x8unorm(pane.states).y;
    let px = 1.0 / max(length(px_from_pen[0]), 1e-6);
    let shape = field(pane, at);
    let depth = shape.x;
    let coverage = saturate(depth / px + 0.5);

    let lift = lift_of(pane.bevel, pane.half) * (1.0 - 0.6 * press);
    let shadow = amounts.w * smoothstep(-SHADOW_REACH * lift - px, 6.0 * lift + px, field(pane, at - vec2f(0.0, SHADOW_DROP * lift)).x);
    let under = vec4f(0.0, 0.0, 0.0, shadow);
    if coverage == 0.0 {
        return under;
    }

    // The edge is a quarter of a circle, and the middle magnifies a little.
    let edge = 1.0 - saturate(depth / max(pane.bevel, px));
    let slope = shape.yz * (1.0 - sqrt(1.0 - 0.96 * edge * edge)) * 1.25;
    let wave = ripple(pane, at);
    let bend = -pane.waves.w * (1.0 - 0.4 * press) * (slope + 0.35 * at / max(pane.half.x, pane.half.y)) + 9.0 * wave;
    var color = backdrop(pixel, px_from_pen * bend, amounts.x * (1.0 - 0.55 * edge * edge));
    color = vec4f(mix(vec3f(dot(color.rgb, vec3f(0.3, 0.59, 0.11))), color.rgb, 1.2), color.a);
    color = over(vec4f(tint.rgb, 1.0) * tint.a, saturate(color));

    // Light enters at the top, which it leaves dark just inside the rim, and gathers at the bottom.
    let place = at / pane.half;
    let facing = dot(shape.yz, TO_LIGHT);
    color = over(vec4f(0.0, 0.0, 0.0, 0.22 * edge * edge * (0.6 + 0.4 * facing) + 0.14 * press), color);
    let welling = smoothstep(-0.2, 1.1, place.y) * smoothstep(-0.2, 1.1, place.y) * (1.0 - 0.55 * place.x * place.x);
    let caustic = saturate(-facing) * smoothstep(0.2, 0.8, edge) * 0.45;
    color = over(vec4f(glow.rgb, 1.0) * saturate(glow.a * (welling + caustic) * (1.0 + 0.7 * hover) + 0.07 * hover), color);

    // The gloss is the sky's reflection: a smaller copy of the outline that ends in a shallow curve.
    let inset = clamp(0.2 * pane.bevel, px, 3.0);
    let horizon = -0.04 - 0.16 * place.x * place.x * place.x * place.x;
    let above = saturate((horizon - place.y) * pane.half.y / max(px, 0.03 * pane.half.y) + 0.5);
    let sky = mix(0.1, 0.72, saturate(-place.y) * saturate(-place.y)) * above * saturate((depth - inset) / px + 0.5);
    let rim_width = max(1.2, px);
    let on_rim = saturate((rim_width - depth) / px + 0.5) + 0.35 * exp(-depth / (2.0 * rim_width));
    let rim = on_rim * (0.16 + 0.84 * facing * facing * select(0.7, 1.0, facing > 0.0));
    let glints = 0.5 * saturate(dot(wave, TO_LIGHT)) + 0.2 * length(wave);
    let shine = amounts.y * sky * (1.0 - 0.5 * press) + amounts.z * rim * (0.85 + 0.3 * hover) + glints;
    return mix(under, over(vec4f(saturate(shine)), color), coverage);
}
