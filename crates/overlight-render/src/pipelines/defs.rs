//! The definitions that a key's shader is composed with.

use overlight_scene::Filter;

use super::{Geometry, Key, Naming, Step};
use crate::{
    art::{Mix, Program},
    fog::FogLook,
    model::Make,
    particles::Form,
};

impl Key {
    pub(super) fn defs(self) -> Vec<&'static str> {
        let Self { step, geometry, program, mix, features, samples, .. } = self;
        let is_plain = program == Program { shader: None, filter: Filter::Nearest };
        let make = if let Geometry::Models(make) = geometry { make } else { Make::default() };
        let form = if let Geometry::Particles(form) = geometry { form } else { Form::default() };
        let is_cut = features.cutaway || make.is_cut;
        let defs = [
            (matches!(geometry, Geometry::Models(_) | Geometry::Water), "MODEL"),
            (geometry == Geometry::Water, "WATER_SURFACE"),
            (geometry == Geometry::Water && program.filter == Filter::Nearest && !features.orbits, "PIXEL_ART"),
            (step == Step::WaterMask, "STEP_WATER_MASK"),
            // The bed is fogged with the water over it.
            (features.fog.is_some() && step != Step::Bed, "FOGS"),
            (
                (features.ground.decals || features.ground.dyes || features.ground.debug.is_some()) && mix <= Mix::Over,
                "ON_GROUND",
            ),
            (step == Step::Bed, "STEP_BED"),
            (step == Step::Reflection, "STEP_REFLECTION"),
            (features.orbits || step == Step::Reflection, "LEAVES_PICTURE"),
            (make.is_voxels, "VOXELS"),
            (make.is_skinned, "SKINNED"),
            (make.is_textured, "TEXTURED"),
            (make.is_double_sided, "DOUBLE_SIDED"),
            (make.is_double_sided || make.is_cut, "NEEDS_PLANE"),
            (self.is_depth_only(), "DEPTH_ONLY"),
            (is_cut, "CUT"),
            (matches!(step, Step::Backing | Step::Caps), "FLAT_CAP"),
            (samples > 1 && (mix == Mix::Cutout || make.is_cut && !mix.is_blended()), "MASKS_SAMPLES"),
            (samples > 1 && (features.marks || step.writes_mark()), "COMPARES_SAMPLES"),
            (features.orbits, "ORBITS"),
            (features.is_deep, "DEEP"),
            (step.casts(), "CASTS"),
            (step == Step::LampCasters, "STEP_LAMP_CASTERS"),
            (step == Step::Backing, "STEP_BACKING"),
            (self.is_of_caps(), "STEP_CAPS"),
            (step.names(), "NAMES"),
            (step.names() && step != Step::Names(Naming::Mask), "PICKS"),
            (step == Step::Names(Naming::Actors), "NAMES_ACTORS"),
            (features.glass, "GLASS"),
            (step == Step::Creases, "STEP_CREASES"),
            (program.filter == Filter::Nearest, "FILTER_NEAREST"),
            (program.filter == Filter::Linear, "FILTER_LINEAR"),
            (program.filter == Filter::Sharp, "FILTER_SHARP"),
            (mix == Mix::Cutout, "MIX_CUTOUT"),
            (mix == Mix::Core, "MIX_CORE"),
            (mix.is_blended(), "BLENDED"),
            (mix > Mix::Over, "FILTERS_PICTURE"),
            (mix == Mix::Cutout && samples > 1, "COVERAGE"),
            (samples > 1, "MULTISAMPLED"),
            (mix != Mix::Replace, "OVERSHOOTS"),
            (mix.is_blended() && program.shader.is_none() && features.light.debug.is_none(), "SKIPS_CLEAR"),
            (geometry == Geometry::Level, "LEVEL"),
            (geometry.is_on_screen(), "SCREEN"),
            (form.is_sorted, "SORTED"),
            (form.is_mirror_image, "MIRROR_IMAGE"),
            (form.has_puffs, "PUFFS"),
            (form.has_images, "IMAGES"),
            (features.is_deep || features.ground.water, "HAS_DEEP_FLOOR"),
            (step != Step::Paint && !step.draws_map(), "PIECES"),
            (step.draws_map(), "DRAWS_MAP"),
            (step == Step::Paint && mix != Mix::Replace && is_plain, "DIAMONDS"),
            (step == Step::SunCasters, "STEP_SUN_CASTERS"),
            (step == Step::BounceSource, "STEP_BOUNCE_SOURCE"),
            (step == Step::Cover, "STEP_COVER"),
            (step == Step::Hiding, "STEP_HIDING"),
            (step == Step::Surfaces, "STEP_SURFACES"),
            (step == Step::Presence, "STEP_PRESENCE"),
            (step == Step::Veil, "STEP_VEIL"),
            (step.writes_mark(), "WRITES_MARK"),
            (step.writes_mark() && step != Step::Actors, "SOFT_MARK"),
            (step == Step::NextMarks, "PEELS"),
            (step.writes_mark() || features.actors_cover, "NEEDS_OWN_MARK"),
            (features.marks, "REVEALS"),
            (features.numbered_marks, "NUMBERED_MARK"),
            (features.patterns, "PATTERNS"),
            (features.actors_cover, "ACTORS_COVER"),
        ];
        let set = defs
            .into_iter()
            .chain(features.light.defs())
            .chain(features.ground.defs())
            .filter_map(|(is_set, def)| is_set.then_some(def));
        set.chain(features.fog.into_iter().flat_map(FogLook::defs).copied()).collect()
    }
}
