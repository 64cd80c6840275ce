// Makes what is behind it waver. The image's alpha says how much, and the material's first params.x by how many texels.

#import overlight::surface::{Fragment, Surface, surface_of, material_params}
#import overlight::behind::picture_behind
#import overlight::noise::perlin

fn surface(fragment: Fragment) -> Surface {
    let sway = perlin(fragment.texel * vec2f(0.13, 0.21) + vec2f(0.0, 2.56 * fragment.time), 0u).xy;
    let texels = 0.45 * sway * material_params(fragment.material, 0u).x * fragment.color.a;
    return surface_of(picture_behind(fragment.pixel + texels / fragment.footprint) * f32(fragment.color.a > 0.0));
}
