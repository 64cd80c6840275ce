// The material's first image is a palette. Each colour of its top row becomes the one in the row that the object's
// params.x names. Other colours stay.

#import overlight::surface::{Fragment, Surface, surface_of, material_image, material_image_size}

fn surface(fragment: Fragment) -> Surface {
    let color = fragment.color;
    for (var column = 0.5; column < material_image_size(fragment.material, 0u).x; column += 1.0) {
        let original = material_image(fragment.material, 0u, vec2f(column, 0.5));
        if all(abs(original.rgb * color.a - color.rgb) < vec3f(1.5 / 255.0)) {
            return surface_of(material_image(fragment.material, 0u, vec2f(column, round(fragment.params.x) + 0.5)) * color.a);
        }
    }
    return surface_of(color);
}
