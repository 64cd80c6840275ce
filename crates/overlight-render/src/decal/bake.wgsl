// Draws decals into the pages of baked ones.

#import overlight::view::transform
#import overlight::splat::splat_at
#import overlight::shapes::corner_of_six

struct Piece {
    // The corners of its part of the texture, in clip space.
    area: vec4f,
    // From the texture's texels, counted from `corner`, to its image.
    axes: vec4f,
    offset: vec2f,
    corner: vec2f,
    picture: u32,
    tint: u32,
    flags: u32,
    // 0 for its colours, 1 for its normals and 2 for its glow.
    plane: u32,
    footprint: f32,
}

@group(0) @binding(0) var<storage> pieces: array<Piece>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) index: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = corner_of_six(index);
    let area = pieces[index / 6u].area;
    return Varyings(vec4f(select(area.xy, area.zw, corner), 0.0, 1.0), index / 6u);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
#ifdef CLEARS
    return vec4f();
#else
    let piece = pieces[in.index];
    let uv = transform(piece.axes, in.position.xy - piece.corner) + piece.offset;
    let found = splat_at(piece.picture, piece.tint, piece.flags, uv, piece.footprint);
    let slope = mat2x2f(normalize(piece.axes.xz), normalize(piece.axes.yw)) * found.slope;
    let alpha = found.color.a;
    return select(select(found.color, vec4f((127.0 * slope + 128.0 * alpha) / 255.0, 0.0, alpha), piece.plane == 1u), vec4f(found.glow, alpha), piece.plane == 2u);
#endif
}
