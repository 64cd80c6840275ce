// Draws a line one texel wide around the image, in the colour of the material's first params.

#import overlight::surface::{Fragment, Surface, surface_of, image_at, material_params}

fn surface(fragment: Fragment) -> Surface {
    var beside = 0.0;
    var step = vec2f(1.0, 0.0);
    for (var side = 0; side < 4; side++) {
        beside = max(beside, image_at(fragment, fragment.texel + step).a);
        step = vec2f(-step.y, step.x);
    }
    let color = material_params(fragment.material, 0u);
    // Where all around is as opaque as here, as inside a painted shadow, there is no edge.
    let line = vec4f(color.rgb, 1.0) * color.a * saturate(beside - fragment.color.a);
    return surface_of(fragment.color + line);
}
