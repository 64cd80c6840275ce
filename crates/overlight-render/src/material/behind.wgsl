#define_import_path overlight::behind

#import overlight::view::view
#import overlight::atlas::smooth_sampler

@group(0) @binding(20) var so_far: texture_2d<f32>;

// The picture at a `Fragment`'s `pixel`, premultiplied, as it was before the first surface that asks for it.
fn picture_behind(pixel: vec2f) -> vec4f {
    return textureSampleLevel(so_far, smooth_sampler, (pixel - view.tile_px) / view.size_px, 0.0);
}
