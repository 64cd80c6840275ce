//! Which streams share a kernel, and which share a draw.

use overlight_scene::{
    Blend, EmitterId, Shader,
    particles::{Plane, Shape, Speck},
};

use super::{streams::Running, styles};
use crate::{art::Mix, view::View};

/// A particle up to this wide can be drawn with no triangles.
const WIDEST_SPARK_PX: f32 = 3.0;

/// What a pipeline for particles is made from, besides its mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form {
    pub is_on_screen: bool,
    pub is_sorted: bool,
    pub is_sheet: bool,
    /// A sheet that is no trail.
    pub is_mirror_image: bool,
    pub has_puffs: bool,
    pub has_images: bool,
}

/// The streams that one dispatch moves on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Motion {
    /// For each of [`Self::DEFS`].
    needs: [bool; 7],
    pub script: Option<Shader>,
    /// The emitter and the swarm whose trail it draws.
    pub trail: Option<(EmitterId, usize)>,
}

impl Motion {
    const DEFS: [&str; 7] = ["SHAPED", "FOLLOWING", "STEERED", "STICKS", "LANDS", "TRAILS", "STEPS"];

    pub fn of(&Running { key, emitter, swarm, .. }: &Running<'_>) -> Self {
        let is_shaped =
            !matches!(emitter.shape.as_ref().unwrap_or(&swarm.shape), Shape::Point | Shape::Ball(..) | Shape::Box(..));
        let [steered, sticks, lands, trails] = [
            swarm.noise.is_some(),
            swarm.stick > 0.0 && emitter.mask.is_some(),
            swarm.landing.is_some(),
            swarm.trail.is_some(),
        ];
        let steps = steered || sticks || lands || trails || swarm.script.is_some();
        Self {
            needs: [is_shaped, styles::follows(swarm), steered, sticks, lands, trails, steps],
            script: swarm.script.clone(),
            trail: trails.then_some((key.0, key.1)),
        }
    }

    pub fn defs(&self) -> Vec<&'static str> {
        Self::DEFS
            .into_iter()
            .zip(self.needs)
            .filter_map(|(def, is_needed)| is_needed.then_some(def))
            .chain(["COMPUTES"])
            .collect()
    }
}

/// The streams that are drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Route {
    /// Whether it is on the screen, and how it blends.
    Quads(bool, Mix),
    /// Tiny squares that only add light, which a kernel tallies.
    Sparks,
}

impl Route {
    /// A swarm with a trail shows only in that.
    pub fn of(&Running { emitter, swarm, transform, .. }: &Running<'_>, view: &View) -> Option<Self> {
        let widest =
            swarm.size.iter().map(|key| key.1).fold(0.0, f32::max) * transform.x_axis.length() * view.framing.zoom;
        let is_plain = swarm.speck == Speck::Square
            && swarm.image.is_none()
            && swarm.plane == Plane::Upright
            && swarm.bounds.is_none();
        let is_spark = is_plain
            && widest <= WIDEST_SPARK_PX
            && !swarm.lit
            && swarm.stretch + swarm.spin == 0.0
            && !emitter.is_on_screen;
        let mix = match swarm.blend {
            _ if swarm.trail.is_some() => return None,
            Blend::Additive if is_spark => return Some(Self::Sparks),
            Blend::Auto | Blend::Alpha | Blend::Additive => Mix::Over,
            Blend::Solid | Blend::Masked => Mix::Cutout,
            Blend::Multiply => Mix::Multiply,
            Blend::Screen => Mix::Screen,
        };
        Some(Self::Quads(emitter.is_on_screen, mix))
    }
}
