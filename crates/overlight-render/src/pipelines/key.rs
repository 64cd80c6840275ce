//! The small fixed set of choices that a surface pipeline is made from.

use overlight_scene::Filter;

use crate::{
    art::{Mix, Program},
    fog::FogLook,
    ground::GroundFeatures,
    light::LightFeatures,
    model::Make,
    particles::Form,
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
    pub(super) fn is_on_screen(self) -> bool {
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
    /// The depth of soft art's opaque texels, which spares the shading of all that they hide.
    Hiding,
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
            (Self::Hiding, _) => "soft depth",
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

    pub(super) fn writes_mark(self) -> bool {
        matches!(self, Self::Actors | Self::SoftMarks | Self::NearestMarks | Self::NextMarks)
    }

    pub(super) fn draws_map(self) -> bool {
        self.casts() || matches!(self, Self::BounceSource | Self::WaterMask)
    }

    /// Into the pictures that water is made from.
    fn is_for_water(self) -> bool {
        matches!(self, Self::Bed | Self::Reflection)
    }

    pub(super) fn names(self) -> bool {
        matches!(self, Self::Names(_))
    }

    pub(super) fn casts(self) -> bool {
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
    /// No mark needs its depth, so each is just a number.
    pub numbered_marks: bool,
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
        let Features {
            light, marks, patterns, actors_cover, veil, cutaway, fog, ground, orbits, is_deep, glass, ..
        } = self.features;
        let shows_world = !self.step.draws_map() && !self.geometry.is_on_screen();
        let marks = marks && self.shows_marks();
        let light = match self.step {
            Step::BounceSource => LightFeatures {
                bounce: false,
                bands: false,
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
            numbered_marks: self.features.numbered_marks && self.step == Step::Actors,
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
    pub(super) fn is_depth_only(self) -> bool {
        self.step.casts()
            && self.mix == Mix::Replace
            && self.program.shader.is_none()
            && matches!(self.geometry, Geometry::Models(_))
    }

    pub(super) fn is_of_caps(self) -> bool {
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

    pub(super) fn writes_color(self) -> bool {
        match self.step {
            Step::BounceSource | Step::Paint | Step::Actors | Step::Surfaces | Step::Veil => true,
            Step::Backing | Step::Caps | Step::Creases | Step::WaterMask | Step::Bed | Step::Reflection => true,
            Step::Cover => self.features.marks,
            Step::SunCasters
            | Step::LampCasters
            | Step::SoftMarks
            | Step::NearestMarks
            | Step::NextMarks
            | Step::Hiding
            | Step::Presence
            | Step::Names(_) => false,
        }
    }
}
