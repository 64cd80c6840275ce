// A ring that bends what is behind it. The object's params.x runs from 0 at the middle to 1 at the rim, and the
// material's first params.x is by how many texels.

#import overlight::surface::{Fragment, Surface, surface_of, material_params}
#import overlight::behind::picture_behind

fn surface(fragment: Fragment) -> Surface {
    let from_middle = fragment.texel / fragment.size * 2.0 - 1.0;
    let across = (length(from_middle) - 0.85 * fragment.params.x) / 0.15;
    let swell = saturate(1.0 - across * across) * saturate(1.0 - fragment.params.x);
    let texels = from_middle / max(length(from_middle), 1e-3) * across * swell * 2.6 * material_params(fragment.material, 0u).x;
    return surface_of(picture_behind(fragment.pixel - texels / fragment.footprint) * f32(swell > 0.0));
}
