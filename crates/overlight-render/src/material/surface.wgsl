#define_import_path overlight::surface

// What a surface function is given and gives back. docs/materials.md describes it for users.

#import overlight::atlas::{Window, pictures, window_of, is_inside, filtered, NO_PICTURE}

struct Material {
    params: array<vec4f, 4>,
    images: vec4u,
    margin: f32,
}

@group(1) @binding(3) var<storage> materials: array<Material>;

struct Fragment {
    // The image's colour here, premultiplied.
    color: vec4f,
    // Where in the image this is, and the image's size, in texels.
    texel: vec2f,
    size: vec2f,
    // The object's own four numbers.
    params: vec4f,
    world: vec3f,
    pixel: vec2f,
    // Seconds. It starts again every hour.
    time: f32,
    // The floats of the game's own vertices.
    attributes: array<vec4f, 2>,

    // The rest serves the functions below.
    window: Window,
    window_in_image: vec4f,
    footprint: f32,
    material: u32,
}

struct Surface {
    // Premultiplied sRGB. The object's tint and the light are applied to it afterwards.
    color: vec4f,
    // sRGB light that it gives off whatever falls on it.
    glow: vec3f,
}

// One corner of an object's quad, for `displace`.
struct Corner {
    texel: vec2f,
    size: vec2f,
    params: vec4f,
    // The object's position.
    world: vec3f,
    time: f32,
    material: u32,
}

fn surface_of(color: vec4f) -> Surface {
    return Surface(color, vec3f());
}

fn sample_window(window: Window, bounds: vec4f, texel: vec2f, footprint: f32) -> vec4f {
    let at = (texel - bounds.xy) * window.size / (bounds.zw - bounds.xy);
    return select(vec4f(), filtered(window, at, footprint), is_inside(window, at));
}

// The object's image at any texel. It is clear outside.
fn image_at(fragment: Fragment, texel: vec2f) -> vec4f {
    return sample_window(fragment.window, fragment.window_in_image, texel, fragment.footprint);
}

fn material_params(material: u32, index: u32) -> vec4f {
    return materials[material].params[index];
}

fn material_image_size(material: u32, index: u32) -> vec2f {
    let picture = materials[material].images[index];
    return select(vec2f(1.0), pictures[picture].size, picture != NO_PICTURE);
}

// One of the material's images at a texel. It repeats, and is white if the material has none there.
fn material_image(material: u32, index: u32, texel: vec2f) -> vec4f {
    let index_in_atlas = materials[material].images[index];
    if index_in_atlas == NO_PICTURE {
        return vec4f(1.0);
    }
    let picture = pictures[index_in_atlas];
    let window = window_of(picture.atlas_min, picture.atlas_size, picture.page);
    return sample_window(window, picture.bounds, texel - floor(texel / picture.size) * picture.size, 1.0);
}

// A partly transparent, near-black texel. `outline.rs` has the same rule.
fn is_painted_shadow(color: vec4f) -> bool {
    return color.a < 239.5 / 255.0 && max(color.r, max(color.g, color.b)) <= color.a * (16.0 / 255.0) + 0.5 / 255.0;
}
