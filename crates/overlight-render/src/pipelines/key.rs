//! The small fixed set of choices that a surface pipeline is made from.

use overlight_scene::{DebugView, Filter};
use wgpu::{BlendComponent, BlendFactor, BlendState};

use crate::{
    art::{Mix, Program},
    fog::FogLook,
    gpu,
    ground::GroundFeatures,
    light::{LightFeatures, SUN_MAP_FORMAT},
    model::Make,
    particles::Form,
    silhouette,
};

/// What is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    Level,
    Sprites,
    /// The canvas in the world.
    Strokes,
    /// The canvas on the screen.
    Screen,
    Models(Make),
    Water,
    Particles(Form),
}

impl Geometry {
    fn is_on_screen(self) -> bool {
        matches!(self, Self::Screen | Self::Particles(Form { is_on_screen: true, .. }))
    }
}

/// What it is drawn for; `frame/` says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    SunCasters,
    LampCasters,
    BounceSource,
    /// Which water covers each point of the ground.
    WaterMask,
    /// What is under water, unlit.
    Bed,
    /// What is above it, upside down.
    Reflection,
    /// The colour of caps, behind all else, wherever something is cut away.
    Backing,
    /// Colour with no depth.
    Paint,
    /// Colour, depth and marks.
    Actors,
    SoftMarks,
    NearestMarks,
    NextMarks,
    Cover,
    /// Colour against the depth buffer.
    Surfaces,
    /// The insides of what is cut open.
    Caps,
    /// The lines that stay of meshes that are cut away.
    Creases,
    Presence,
    Veil,
    /// What is where, in place of its colour.
    Names(Naming),
}

/// The steps of picking, which are named for those of the picture that they follow, and that of outlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Naming {
    Paint,
    Cover,
    Surfaces,
    Caps,
    Actors,
    Mask,
}

impl Step {
    pub fn name(self, geometry: Geometry) -> &'static str {
        match (self, geometry) {
            (Self::SunCasters, _) => "sun casters",
            (Self::LampCasters, _) => "lamp casters",
            (Self::Names(Naming::Mask), _) => "outlined",
            (Self::Names(_), _) => "pick",
            (Self::Backing | Self::Caps | Self::Creases, _) => "cutaway",
            (Self::BounceSource, _) => "bounce source",
            (Self::WaterMask, _) => "water mask",
            (Self::Bed, _) => "water bed",
            (Self::Reflection, _) => "reflection",
            (Self::Actors, _) => "actors",
            (Self::SoftMarks | Self::NearestMarks | Self::NextMarks, _) => "marks",
            (Self::Cover, _) => "level cover",
            (Self::Presence, _) => "soft presence",
            (Self::Veil, _) => "level veil",
            (_, Geometry::Water) => "water",
            (_, Geometry::Particles(_)) => "particles",
            (_, Geometry::Level) => "level",
            (_, Geometry::Sprites) => "sprites",
            (_, Geometry::Strokes) => "canvas",
            (_, Geometry::Screen) => "screen canvas",
            (_, Geometry::Models(Make { is_voxels: true, .. })) => "voxels",
            (_, Geometry::Models(_)) => "meshes",
        }
    }

    fn writes_mark(self) -> bool {
        matches!(self, Self::Actors | Self::SoftMarks | Self::NearestMarks | Self::NextMarks)
    }

    fn draws_map(self) -> bool {
        self.casts() || matches!(self, Self::BounceSource | Self::WaterMask)
    }

    /// Into the pictures that water is made from.
    fn is_for_water(self) -> bool {
        matches!(self, Self::Bed | Self::Reflection)
    }

    fn names(self) -> bool {
        matches!(self, Self::Names(_))
    }

    fn casts(self) -> bool {
        matches!(self, Self::SunCasters | Self::LampCasters)
    }

    fn is_of_cutaway(self) -> bool {
        matches!(self, Self::Backing | Self::Caps | Self::Creases)
    }
}

/// What a frame has in it, as far as shaders care. What is not there is not compiled in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features {
    pub light: LightFeatures,
    pub marks: bool,
    pub patterns: bool,
    pub actors_cover: bool,
    /// The level has soft art that stands, so sprites must leave their stencil.
    pub veil: bool,
    /// The camera has cutaways, open or not.
    pub cutaway: bool,
    pub fog: Option<FogLook>,
    pub ground: GroundFeatures,
    pub orbits: bool,
    pub is_deep: bool,
    /// The picture has been blurred for the glass on the screen.
    pub glass: bool,
}

impl Features {
    pub fn depth_format(self) -> wgpu::TextureFormat {
        if self.veil { wgpu::TextureFormat::Depth24PlusStencil8 } else { wgpu::TextureFormat::Depth32Float }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub step: Step,
    pub geometry: Geometry,
    pub program: Program,
    pub mix: Mix,
    pub features: Features,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
}

impl Key {
    /// Without the features that make no difference to its step.
    pub(super) fn reduced(self) -> Self {
        let Features { light, marks, patterns, actors_cover, veil, cutaway, fog, ground, orbits, is_deep, glass } =
            self.features;
        let shows_world = !self.step.draws_map() && !self.geometry.is_on_screen();
        let marks = marks && self.shows_marks();
        let light = match self.step {
            Step::BounceSource => LightFeatures {
                bounce: false,
                relief: false,
                gloss: false,
                soft_sun: false,
                hdr: true,
                debug: None,
                ..light
            },
            Step::Bed => LightFeatures::default(),
            Step::Reflection if light.lit => {
                LightFeatures { hdr: false, relief: false, gloss: false, debug: None, ..light }
            }
            Step::Surfaces if light.lit && self.geometry == Geometry::Water => {
                LightFeatures { gloss: true, relief: false, ..light }
            }
            _ if matches!(self.geometry, Geometry::Particles(form) if form.is_sheet) => LightFeatures::default(),
            _ if light.lit && self.writes_color() && shows_world && !self.step.is_of_cutaway() => light,
            _ => LightFeatures::default(),
        };
        let features = Features {
            ground: self.reduced_ground(ground),
            light,
            marks,
            patterns: patterns && marks,
            actors_cover: actors_cover && marks,
            veil: veil
                && !matches!(self.step, Step::Paint | Step::Backing | Step::Names(_))
                && shows_world
                && !self.step.is_for_water(),
            cutaway: cutaway
                && shows_world
                && matches!(self.geometry, Geometry::Level | Geometry::Sprites)
                && !self.step.writes_mark()
                && !self.step.is_for_water(),
            orbits: orbits && shows_world && !matches!(self.geometry, Geometry::Models(_)),
            is_deep: is_deep && shows_world,
            glass: glass && self.geometry == Geometry::Screen,
            fog: fog.filter(|_| {
                shows_world && !matches!(self.step, Step::SoftMarks | Step::NearestMarks | Step::NextMarks)
            }),
        };
        let mut key = Self { features, ..self };
        if let Geometry::Models(make) = &mut key.geometry {
            if self.step.is_of_cutaway() || self.is_depth_only() {
                (make.is_textured, key.program.filter) = (false, Filter::Nearest);
            }
            if self.step.draws_map() || self.step == Step::Creases {
                (make.is_double_sided, make.is_mirrored) = (false, false);
            }
        }
        key
    }

    fn reduced_ground(self, all: GroundFeatures) -> GroundFeatures {
        let (step, is_water) = (self.step, self.geometry == Geometry::Water);
        let is_solid = matches!(self.geometry, Geometry::Level | Geometry::Sprites | Geometry::Models(_));
        let shows = (is_solid || is_water)
            && self.writes_color()
            && !step.draws_map()
            && !step.is_of_cutaway()
            && step != Step::Reflection;
        let decals = all.decals && shows && is_solid;
        GroundFeatures {
            decals,
            baked: decals && all.baked,
            smooth_decals: decals && all.smooth_decals,
            // The lamps' maps are kept from frame to frame.
            sways: all.sways && is_solid && !matches!(step, Step::WaterMask | Step::LampCasters),
            water: all.water
                && self.geometry != Geometry::Level
                && !self.geometry.is_on_screen()
                && step != Step::LampCasters,
            dyes: all.dyes && shows && step != Step::Bed,
            debug: all.debug.filter(|_| shows && step != Step::Bed),
        }
    }

    /// A caster with no holes needs no fragment shader.
    fn is_depth_only(self) -> bool {
        self.step.casts()
            && self.mix == Mix::Replace
            && self.program.shader.is_none()
            && matches!(self.geometry, Geometry::Models(_))
    }

    pub(super) fn primitive(self) -> wgpu::PrimitiveState {
        let Geometry::Models(make) = self.geometry else { return Default::default() };
        let hidden = if self.is_of_caps() { wgpu::Face::Front } else { wgpu::Face::Back };
        wgpu::PrimitiveState {
            topology: if self.step == Step::Creases { wgpu::PrimitiveTopology::LineList } else { Default::default() },
            // The world is left-handed.
            front_face: if make.is_mirrored != (self.step == Step::Reflection) {
                wgpu::FrontFace::Ccw
            } else {
                wgpu::FrontFace::Cw
            },
            cull_mode: (!make.is_double_sided && !self.step.draws_map()).then_some(hidden),
            ..Default::default()
        }
    }

    fn is_of_caps(self) -> bool {
        matches!(self.step, Step::Caps | Step::Names(Naming::Caps))
    }

    fn shows_marks(self) -> bool {
        matches!(self.step, Step::Cover | Step::Surfaces | Step::Caps | Step::Creases | Step::Veil)
            && !matches!(self.geometry, Geometry::Strokes | Geometry::Water | Geometry::Particles(_))
            && self.mix <= Mix::Over
    }

    pub fn reads_marks(self) -> bool {
        self.features.marks && self.shows_marks() || self.step == Step::NextMarks
    }

    fn writes_color(self) -> bool {
        match self.step {
            Step::BounceSource | Step::Paint | Step::Actors | Step::Surfaces | Step::Veil => true,
            Step::Backing | Step::Caps | Step::Creases | Step::WaterMask | Step::Bed | Step::Reflection => true,
            Step::Cover => self.features.marks,
            Step::SunCasters
            | Step::LampCasters
            | Step::SoftMarks
            | Step::NearestMarks
            | Step::NextMarks
            | Step::Presence
            | Step::Names(_) => false,
        }
    }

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
            (geometry == Geometry::Level, "LEVEL"),
            (geometry.is_on_screen(), "SCREEN"),
            (form.is_sorted, "SORTED"),
            (form.has_puffs, "PUFFS"),
            (form.has_images, "IMAGES"),
            (features.is_deep || features.ground.water, "HAS_DEEP_FLOOR"),
            (step != Step::Paint && !step.draws_map(), "PIECES"),
            (step.draws_map(), "DRAWS_MAP"),
            (step == Step::Paint && mix != Mix::Replace && is_plain, "DIAMONDS"),
            (step == Step::SunCasters, "STEP_SUN_CASTERS"),
            (step == Step::BounceSource, "STEP_BOUNCE_SOURCE"),
            (step == Step::Cover, "STEP_COVER"),
            (step == Step::Surfaces, "STEP_SURFACES"),
            (step == Step::Presence, "STEP_PRESENCE"),
            (step == Step::Veil, "STEP_VEIL"),
            (step.writes_mark(), "WRITES_MARK"),
            (step.writes_mark() && step != Step::Actors, "SOFT_MARK"),
            (step == Step::NextMarks, "PEELS"),
            (step.writes_mark() || features.actors_cover, "NEEDS_OWN_MARK"),
            (features.marks, "REVEALS"),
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

    pub(super) fn targets(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let color = |src_factor, dst_factor| BlendState {
            color: BlendComponent { src_factor, dst_factor, ..BlendComponent::OVER },
            alpha: BlendComponent::OVER,
        };
        let constant = BlendComponent { src_factor: BlendFactor::Constant, ..BlendComponent::REPLACE };
        let blend = match self.mix {
            _ if self.step.names() => {
                (self.step == Step::Names(Naming::Mask)).then_some(BlendState { color: constant, alpha: constant })
            }
            _ if self.features.light.debug == Some(DebugView::Overdraw) => {
                Some(color(BlendFactor::One, BlendFactor::One))
            }
            Mix::Multiply => Some(color(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha)),
            Mix::Screen => Some(color(BlendFactor::One, BlendFactor::OneMinusSrc)),
            mix => (mix == Mix::Over || self.step == Step::Cover).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let writes = self.writes_color() || self.step.names() && self.step != Step::Names(Naming::Cover);
        let write_mask = if writes { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
        let picture = (!self.step.casts()).then_some(wgpu::ColorTargetState { format: self.format, blend, write_mask });
        picture
            .into_iter()
            .chain(self.step.writes_mark().then(|| silhouette::mark_format(self.samples).into()))
            .map(Some)
            .collect()
    }

    pub(super) fn depth_stencil(self) -> Option<wgpu::DepthStencilState> {
        let writes_depth = !self.mix.is_blended()
            || matches!(self.step, Step::Presence | Step::NearestMarks | Step::NextMarks | Step::Names(_));
        let face = match self.step {
            Step::Paint | Step::Backing | Step::BounceSource | Step::WaterMask | Step::Names(Naming::Mask) => {
                return None;
            }
            Step::Names(Naming::Paint) => {
                let painted = gpu::nearest_wins(self.features.depth_format(), false);
                return Some(wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::Always), ..painted });
            }
            Step::SunCasters | Step::LampCasters => return Some(gpu::nearest_wins(SUN_MAP_FORMAT, true)),
            Step::Veil => wgpu::StencilFaceState { compare: wgpu::CompareFunction::Equal, ..Default::default() },
            Step::Actors | Step::Surfaces | Step::Caps | Step::Presence if writes_depth => {
                wgpu::StencilFaceState { pass_op: wgpu::StencilOperation::Replace, ..Default::default() }
            }
            _ => wgpu::StencilFaceState::IGNORE,
        };
        let stencil = self.features.veil.then_some(wgpu::StencilState {
            front: face,
            back: face,
            read_mask: 0xff,
            write_mask: 0xff,
        });
        Some(wgpu::DepthStencilState {
            stencil: stencil.unwrap_or_default(),
            ..gpu::nearest_wins(self.features.depth_format(), writes_depth)
        })
    }
}
