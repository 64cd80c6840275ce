use overlight_scene::{Color, DebugView, Scene};

/// Which kinds of light a scene has. They depend on the whole scene and not on the view, so that walking about
/// compiles no shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LightFeatures {
    pub lit: bool,
    pub points: bool,
    /// Cones or cookies.
    pub shaped: bool,
    pub shadows: bool,
    /// Some blocker is low, or may be raised.
    pub blocker_heights: bool,
    /// Models stop some point light.
    pub lamp_maps: bool,
    pub sun: bool,
    pub sun_shadows: bool,
    pub soft_sun: bool,
    pub bounce: bool,
    pub bands: bool,
    pub relief: bool,
    pub glow: bool,
    pub gloss: bool,
    /// The picture holds values above 1.
    pub hdr: bool,
    pub debug: Option<DebugView>,
}

impl LightFeatures {
    /// Without those that depend on the art.
    pub fn of(scene: &Scene) -> Self {
        let (lighting, quality) = (&scene.lighting, scene.quality);
        let points = scene.lights().len() > 0 && quality.light;
        let sun = lighting.sun.filter(|sun| {
            quality.light && (sun.direction + sun.elevation + sun.intensity).is_finite() && sun.elevation.sin() > 0.0
        });
        let debug = scene.debug.filter(|view| {
            matches!(
                view,
                DebugView::Normals | DebugView::Depth | DebugView::Lights | DebugView::Shadows | DebugView::Overdraw
            )
        });
        let lit = points || sun.is_some() || scene.ambient() != Color::WHITE && quality.light || debug.is_some();
        let sun_shadows = sun.filter(|sun| sun.shadows && quality.shadows);
        Self {
            lit,
            points,
            shaped: scene.lights().any(|(_, light)| light.cone.is_some() || light.cookie.is_some()),
            shadows: points && quality.shadows && scene.blockers().len() > 0,
            blocker_heights: points && scene.has_bounded_blockers(),
            lamp_maps: points
                && quality.shadows
                && !scene.models().is_empty()
                && scene.lights().any(|(_, light)| light.shadows && light.model_shadows),
            sun: sun.is_some(),
            sun_shadows: sun_shadows.is_some(),
            soft_sun: sun_shadows.is_some_and(|sun| sun.softness > 0.0 && quality.soft_shadows),
            bounce: lit
                && quality.bounce
                && lighting
                    .bounce
                    .is_some_and(|bounce| bounce.strength > 0.0 && bounce.reach > 0.0 && bounce.reach.is_finite()),
            bands: lighting.bands.is_some_and(|bands| bands > 0),
            hdr: (lighting.bloom.is_some() || lighting.tone_map) && quality.bloom,
            debug,
            ..Self::default()
        }
    }

    pub fn defs(self) -> [(bool, &'static str); 21] {
        [
            (self.lit, "LIT"),
            (self.points, "POINT_LIGHTS"),
            (self.shaped, "SHAPED_LIGHTS"),
            (self.shadows, "SHADOWS"),
            (self.blocker_heights, "BLOCKER_HEIGHTS"),
            (self.lamp_maps, "LAMP_MAPS"),
            (self.sun, "SUN"),
            (self.sun_shadows, "SUN_SHADOWS"),
            (self.soft_sun, "SOFT_SUN"),
            (self.bounce, "BOUNCE"),
            (self.bands, "BANDS"),
            (self.relief, "RELIEF"),
            (self.glow, "GLOW"),
            (self.gloss, "GLOSS"),
            (self.hdr, "HDR"),
            (self.debug.is_some(), "DEBUG"),
            (self.debug == Some(DebugView::Normals), "DEBUG_NORMALS"),
            (self.debug == Some(DebugView::Depth), "DEBUG_DEPTH"),
            (self.debug == Some(DebugView::Lights), "DEBUG_LIGHTS"),
            (self.debug == Some(DebugView::Shadows), "DEBUG_SHADOWS"),
            (self.debug == Some(DebugView::Overdraw), "DEBUG_OVERDRAW"),
        ]
    }
}
