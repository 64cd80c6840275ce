//! The small fixed set of choices that a surface pipeline is made from.

use overlight_scene::Filter;
use wgpu::{BlendComponent, BlendFactor, BlendState};

use crate::{
    art::{Mix, Program},
    gpu,
    light::{LightFeatures, SUN_MAP_FORMAT},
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
}

/// What it is drawn for; `frame.rs` says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    SunCasters,
    BounceSource,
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
    Presence,
    Veil,
}

impl Step {
    pub fn name(self, geometry: Geometry) -> &'static str {
        match (self, geometry) {
            (Self::SunCasters, _) => "sun casters",
            (Self::BounceSource, _) => "bounce source",
            (Self::Actors, _) => "actors",
            (Self::SoftMarks | Self::NearestMarks | Self::NextMarks, _) => "marks",
            (Self::Cover, _) => "level cover",
            (Self::Presence, _) => "soft presence",
            (Self::Veil, _) => "level veil",
            (_, Geometry::Level) => "level",
            (_, Geometry::Sprites) => "sprites",
            (_, Geometry::Strokes) => "canvas",
            (_, Geometry::Screen) => "screen canvas",
        }
    }

    fn writes_mark(self) -> bool {
        matches!(self, Self::Actors | Self::SoftMarks | Self::NearestMarks | Self::NextMarks)
    }

    fn draws_map(self) -> bool {
        matches!(self, Self::SunCasters | Self::BounceSource)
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
        let Features { light, marks, patterns, actors_cover, veil } = self.features;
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
            _ if light.lit && self.writes_color() && self.geometry != Geometry::Screen => light,
            _ => LightFeatures::default(),
        };
        let veil = veil && self.step != Step::Paint && !self.step.draws_map();
        Self {
            features: Features { light, marks, patterns: patterns && marks, actors_cover: actors_cover && marks, veil },
            ..self
        }
    }

    fn shows_marks(self) -> bool {
        matches!(self.step, Step::Cover | Step::Surfaces | Step::Veil)
            && self.geometry != Geometry::Strokes
            && self.mix <= Mix::Over
    }

    pub fn reads_marks(self) -> bool {
        self.features.marks && self.shows_marks() || self.step == Step::NextMarks
    }

    fn writes_color(self) -> bool {
        match self.step {
            Step::BounceSource | Step::Paint | Step::Actors | Step::Surfaces | Step::Veil => true,
            Step::Cover => self.features.marks,
            Step::SunCasters | Step::SoftMarks | Step::NearestMarks | Step::NextMarks | Step::Presence => false,
        }
    }

    pub(super) fn defs(self) -> Vec<&'static str> {
        let Self { step, geometry, program, mix, features, samples, .. } = self;
        let is_plain = program == Program { shader: None, filter: Filter::Nearest };
        let defs = [
            (program.filter == Filter::Nearest, "FILTER_NEAREST"),
            (program.filter == Filter::Linear, "FILTER_LINEAR"),
            (program.filter == Filter::Sharp, "FILTER_SHARP"),
            (mix == Mix::Cutout, "MIX_CUTOUT"),
            (mix == Mix::Core, "MIX_CORE"),
            (mix.is_blended(), "BLENDED"),
            (mix == Mix::Cutout && samples > 1, "COVERAGE"),
            (samples > 1, "MULTISAMPLED"),
            (mix != Mix::Replace, "OVERSHOOTS"),
            (geometry == Geometry::Level, "LEVEL"),
            (geometry == Geometry::Screen, "SCREEN"),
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
        defs.into_iter().chain(features.light.defs()).filter_map(|(is_set, def)| is_set.then_some(def)).collect()
    }

    pub(super) fn targets(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let color = |src_factor, dst_factor| BlendState {
            color: BlendComponent { src_factor, dst_factor, ..BlendComponent::OVER },
            alpha: BlendComponent::OVER,
        };
        let blend = match self.mix {
            Mix::Multiply => Some(color(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha)),
            Mix::Screen => Some(color(BlendFactor::One, BlendFactor::OneMinusSrc)),
            mix => (mix == Mix::Over || self.step == Step::Cover).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        let write_mask = if self.writes_color() { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
        let picture = (self.step != Step::SunCasters).then_some(wgpu::ColorTargetState {
            format: self.format,
            blend,
            write_mask,
        });
        picture
            .into_iter()
            .chain(self.step.writes_mark().then(|| silhouette::mark_format(self.samples).into()))
            .map(Some)
            .collect()
    }

    pub(super) fn depth_stencil(self) -> Option<wgpu::DepthStencilState> {
        let writes_depth =
            !self.mix.is_blended() || matches!(self.step, Step::Presence | Step::NearestMarks | Step::NextMarks);
        let face = match self.step {
            Step::Paint | Step::BounceSource => return None,
            Step::SunCasters => return Some(gpu::nearest_wins(SUN_MAP_FORMAT, true)),
            Step::Veil => wgpu::StencilFaceState { compare: wgpu::CompareFunction::Equal, ..Default::default() },
            Step::Actors | Step::Surfaces | Step::Presence if writes_depth => {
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
