#define_import_path overlight::ground_map

// Where a point of the ground, in picture space, is in a map that `GroundMap::placing` describes.
fn map_uv(placing: vec4f, ground: vec2f) -> vec2f {
    return (ground - placing.xy) * placing.zw;
}

fn is_on_map(uv: vec2f) -> bool {
    return all(uv == saturate(uv));
}

// The sun's map holds heights within half of this from the ground.
const HEIGHTS: f32 = 16384.0;

fn depth_of_height(height: f32) -> f32 {
    return saturate(0.5 + height / HEIGHTS);
}

fn height_of_depth(depth: f32) -> f32 {
    return (depth - 0.5) * HEIGHTS;
}
