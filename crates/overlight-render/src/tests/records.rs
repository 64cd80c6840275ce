//! Checks that the Rust records and the WGSL structs have one layout.

use std::mem::offset_of;

use overlight_scene::Shader;

use crate::{
    art::{PlaceRecord, StyleRecord},
    atlas::PictureRecord,
    canvas::{SettingRecord, StrokeRecord},
    cutaway::{CutsRecord, OpeningRecord},
    decal::{DecalRecord, PieceRecord},
    fluid::FluidRecord,
    fog::{FadeRecord, FogRecord, WedgeRecord},
    ground::{GroundRecord, StampRecord},
    light::{CasterRecord, LightRecord, LightingRecord},
    material::MaterialRecord,
    model::{CoatRecord, Entry, InstanceRecord},
    particles::{SettingsRecord, SheetRecord, StreamRecord, SwarmRecord},
    shaders::{self, Compiler},
    view::ViewRecord,
    water::BodyRecord,
};

fn wgsl_layout(module: &naga::Module, name: &str) -> (Vec<(String, usize)>, usize) {
    // The composer adds the module's name to each type's.
    let is_named = |ty: &&naga::Type| ty.name.as_ref().is_some_and(|own| own.split("X_naga_oil").next() == Some(name));
    match &module.types.iter().map(|(_, ty)| ty).find(is_named).unwrap_or_else(|| panic!("no struct {name}")).inner {
        naga::TypeInner::Struct { members, span } => {
            let offsets = members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize));
            (offsets.filter(|(name, _)| name != "padding").collect(), *span as usize)
        }
        other => panic!("{name} is {other:?}"),
    }
}

macro_rules! assert_layout {
    ($module:expr, $name:literal, $record:ty: $($field:ident),+) => {
        let rust = (vec![$((stringify!($field).to_owned(), offset_of!($record, $field))),+], size_of::<$record>());
        assert_eq!(wgsl_layout($module, $name), rust, $name);
    };
}

#[test]
fn records_match_their_shaders() {
    let custom = Shader::new("plain", include_str!("../material/plain.wgsl"));
    let module =
        &Compiler::default().compose(shaders::ART, Some(&custom), &["LIT", "POINT_LIGHTS", "SHADOWS"]).unwrap();
    assert_layout!(module, "Place", PlaceRecord: position, style_and_rank);
    assert_layout!(module, "Style", StyleRecord: basis, offset, tint, picture, flags, face_nearness, mark, apex_x, inset,
        slopes, parallax_lag, height, material, params);
    assert_layout!(module, "Picture", PictureRecord: bounds, atlas_min, atlas_size, page, has_diamond, diamond, size);
    assert_layout!(module, "Material", MaterialRecord: params, images, margin);
    assert_layout!(module, "View", ViewRecord: picture_from_ground, ground_from_picture, origin, picture_origin,
        origin_px, size_px, parallax_shift, zoom, snaps, time, farthest, tile_px, steps_per_unit, scale_factor,
        nearness, clip_from_world, eye, right, focus_height, up, card_lean, back, pick_corner, pixel, paling);
    assert_layout!(module, "PointLight", LightRecord: position, inverse_radius_squared, color, softness, aim, cone,
        cookie, map);
    assert_layout!(module, "Caster", CasterRecord: ends, heights);
    assert_layout!(module, "Lighting", LightingRecord: ambient, bands, to_sun, sun_softness, sun_color, snaps_to_texels,
        sun_slant, sun_side, sun_placing, bounce_placing, grid_corner, grid_size, cells_per_unit, bounce_strength,
        bounce_cell, sun_texel, glow, half_cell, lamp_face, grid_split);

    let module = &Compiler::default().compose(shaders::MODEL, None, &["CUT", "NEEDS_PLANE", "FOG"]).unwrap();
    assert_layout!(module, "Instance", InstanceRecord: rows, params, mark, tint, flags, material, first_joint, first_coat,
        relief, foot, give);
    assert_layout!(module, "Entry", Entry: instance, item, lamp);
    assert_layout!(module, "Coat", CoatRecord: color, glow, picture, flags);
    assert_layout!(module, "Cuts", CutsRecord: outline, cap, count, dither, openings);
    assert_layout!(module, "Opening", OpeningRecord: center_px, radius_px, overhang, feet, height, rise, front, girth, clear_px);

    assert_layout!(module, "Fog", FogRecord: placing, unexplored, dimming, drain, drift_at, drift_per_px, drift_picture, probe, inset);
    let module = &Compiler::default().compose(shaders::SIGHT, None, &[]).unwrap();
    assert_layout!(module, "Wedge", WedgeRecord: clip, from_eye, blockers);
    let module = &Compiler::default().compose(shaders::FOG_FADE, None, &[]).unwrap();
    assert_layout!(module, "Fade", FadeRecord: before, explored_axes, explored_corner, explored_size, step, sharpness);

    let module = &Compiler::default().compose(shaders::ART, None, &["DECALS", "ON_GROUND"]).unwrap();
    assert_layout!(module, "Ground", GroundRecord: push_placing, water_placing, fluid_placing, floor_placing, gusts, card_axes,
        dye_colors, in_air, in_water, mist_tops, mist_heights, water_pictures, highest_water, wind, decal_corner,
        decal_grid, floor_size, floor_start, decal_cells_per_unit, metre, water_plane);
    assert_layout!(module, "Decal", DecalRecord: rows, normal, texels_per_unit, picture, tint, flags);
    let module = &Compiler::default().compose(shaders::BAKE, None, &[]).unwrap();
    assert_layout!(module, "Piece", PieceRecord: area, axes, offset, corner, picture, tint, flags, plane, footprint);
    let module = &Compiler::default().compose(shaders::STAMP, None, &[]).unwrap();
    assert_layout!(module, "Stamp", StampRecord: axes, start, along, values, ages, radius, is_blast);
    let module = &Compiler::default().compose(shaders::FLUID, None, &[]).unwrap();
    assert_layout!(module, "Fluid", FluidRecord: before, water, kept, inflow, is_in_water, wisps, eddies, wind, pace);
    assert_layout!(module, "Body", BodyRecord: color, clarity, drifts, flow, height, depth, waves, reflection, foam);

    let module = &Compiler::default().compose(shaders::PARTICLE_UPDATE, None, &["COMPUTES", "LANDS"]).unwrap();
    assert_layout!(module, "Stream", StreamRecord: rows, home, unit, moved, floor, radii, shape, params, noise_at, wind,
        first_point, point_count, style, seed, capacity, next_slot, next_number, used, fresh, batch, period,
        youngest_age, seconds, tint, mask, needs_sight);
    assert_layout!(module, "Style", SwarmRecord: velocity, outwards, spread, drag, acceleration, bounce, offset, stick,
        lifetime, area, frequency, amplitude, octaves, flags, jag, branches, inverse_bounds, variety, spin, stretch,
        speck, slide, frames, picture, trail_rate, drift, colors, sizes);
    assert_layout!(module, "Settings", SettingsRecord: walls_placing, keying, probes_per_unit);
    let module = &Compiler::default().compose(shaders::SHEET, None, &[]).unwrap();
    assert_layout!(module, "Sheet", SheetRecord: anchor, is_flat, corner, size, grid, foot_px, shimmer, burst, tint, seed,
        in_fog);

    let module = &Compiler::default().compose(shaders::CANVAS, None, &[]).unwrap();
    assert_layout!(module, "Setting", SettingRecord: basis, clip, params, anchor, zone, offset, needs_sight);
    assert_layout!(module, "Stroke", StrokeRecord: shape, gradient, colors, detail, border, size, flags, setting, picture,
        material_and_rank);
}
