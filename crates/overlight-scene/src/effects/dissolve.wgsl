// Burns the image away. The object's params.x runs from 0, whole, to 1, gone; the material's first params are the
// colour of the embers.

#import overlight::surface::{Fragment, Surface, material_params}

fn hash(cell: vec2f) -> f32 {
    var bits = u32(i32(cell.x)) * 1597334673u ^ u32(i32(cell.y)) * 3812015801u;
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    return f32(bits >> 8u) / 16777216.0;
}

fn noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let top = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), blend.x);
    let bottom = mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), blend.x);
    return mix(top, bottom, blend.y);
}

const EMBER_WIDTH: f32 = 0.12;

fn surface(fragment: Fragment) -> Surface {
    let texel = floor(fragment.texel);
    let fuel = 0.75 * noise(texel * 4.0 / min(fragment.size.x, fragment.size.y)) + 0.25 * hash(texel);
    let left = fuel + EMBER_WIDTH - fragment.params.x * (1.0 + EMBER_WIDTH);
    if left <= 0.0 {
        return Surface(vec4f(), vec3f());
    }
    if left < EMBER_WIDTH {
        return Surface(vec4f(0.0, 0.0, 0.0, fragment.color.a), material_params(fragment.material, 0u).rgb);
    }
    return Surface(fragment.color, vec3f());
}
