// Floods the image with the colour in the material's first params, as far as the object's params.x says.

#import overlight::surface::{Fragment, Surface, material_params}

fn surface(fragment: Fragment) -> Surface {
    let amount = saturate(fragment.params.x);
    let faded = vec4f(fragment.color.rgb * (1.0 - amount), fragment.color.a);
    return Surface(faded, material_params(fragment.material, 0u).rgb * amount);
}
