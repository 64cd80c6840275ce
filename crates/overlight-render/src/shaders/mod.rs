//! This crate's WGSL files, and the users' shaders that are composed with them.

mod compiler;
mod techniques;

#[cfg(test)]
pub use self::compiler::COMPILED;
pub use self::{compiler::Compiler, techniques::Techniques};

/// A WGSL file of this crate.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Source {
    pub path: &'static str,
    pub text: &'static str,
}

impl Source {
    /// Its file's, without the ending.
    pub fn name(self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path).trim_end_matches(".wgsl")
    }
}

/// Its path is enough to tell it from the others.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl std::hash::Hash for Source {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

macro_rules! source {
    ($path:literal) => {
        Source { path: concat!("overlight/", $path), text: include_str!(concat!("../", $path)) }
    };
}

pub const ART: Source = source!("art/art.wgsl");
pub const CANVAS: Source = source!("canvas/canvas.wgsl");
pub const MODEL: Source = source!("model/model.wgsl");
pub const CLEAR_DEPTH: Source = source!("light/clear_depth.wgsl");
pub const SUN_BLOCKERS: Source = source!("light/sun_blockers.wgsl");
pub const REFINE: Source = source!("light/refine.wgsl");
pub const BOUNCE: Source = source!("light/bounce.wgsl");
pub const SIGHT: Source = source!("fog/sight.wgsl");
pub const FOG_FADE: Source = source!("fog/fade.wgsl");
pub const FOG_BACKDROP: Source = source!("fog/backdrop.wgsl");
pub const STAMP: Source = source!("ground/stamp.wgsl");
pub const BAKE: Source = source!("decal/bake.wgsl");
pub const WATER: Source = source!("water/water.wgsl");
pub const SHORE: Source = source!("water/shore.wgsl");
pub const FLUID: Source = source!("fluid/fluid.wgsl");
pub const PARTICLES: Source = source!("particles/draw.wgsl");
pub const PARTICLE_UPDATE: Source = source!("particles/update.wgsl");
pub const PARTICLE_SURVEY: Source = source!("particles/survey.wgsl");
pub const SPARKS: Source = source!("particles/sparks.wgsl");
pub const SORT: Source = source!("particles/sort.wgsl");
pub const TRAIL: Source = source!("particles/trail.wgsl");
pub const SHEET: Source = source!("particles/sheet.wgsl");
pub const TEXELS: Source = source!("frame/texels.wgsl");
pub const WIPE_MARKS: Source = source!("silhouette/wipe.wgsl");
pub const OUTLINE: Source = source!("pick/outline.wgsl");
pub const POST: Source = source!("post/post.wgsl");
pub const PRESENT: Source = source!("present/present.wgsl");
const PLAIN: Source = source!("material/plain.wgsl");

/// Each after those that it imports.
const MODULES: &[Source] = &[
    source!("view.wgsl"),
    source!("shapes.wgsl"),
    source!("noise.wgsl"),
    source!("light/color.wgsl"),
    source!("atlas/atlas.wgsl"),
    source!("material/surface.wgsl"),
    source!("post/full_screen.wgsl"),
    source!("light/ground_map.wgsl"),
    source!("light/shadow.wgsl"),
    source!("light/lamp_map.wgsl"),
    source!("light/light.wgsl"),
    source!("cutaway/cutaway.wgsl"),
    source!("fog/fog.wgsl"),
    source!("ground/ground.wgsl"),
    source!("decal/splat.wgsl"),
    source!("decal/decal.wgsl"),
    source!("water/body.wgsl"),
    source!("fluid/pressure.wgsl"),
    source!("silhouette/silhouette.wgsl"),
    source!("pick/name.wgsl"),
    source!("material/shade.wgsl"),
    source!("art/place.wgsl"),
    source!("art/receive.wgsl"),
    source!("art/into_map.wgsl"),
    source!("canvas/stroke.wgsl"),
    source!("model/instance.wgsl"),
    source!("model/mesh.wgsl"),
    source!("model/voxel.wgsl"),
    source!("material/behind.wgsl"),
    source!("canvas/glass.wgsl"),
    source!("particles/pool.wgsl"),
    source!("particles/script.wgsl"),
    source!("particles/birth.wgsl"),
    source!("particles/tally.wgsl"),
];
