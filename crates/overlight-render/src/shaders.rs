//! Composes WGSL modules, and keeps the last good version of each user's shader.

use std::borrow::Cow;

use naga_oil::compose::{ComposableModuleDescriptor, Composer, ComposerError, NagaModuleDescriptor, ShaderDefValue};
use overlight_scene::{Revision, Scene, Shader, ShaderId};
use rustc_hash::FxHashMap;

use crate::{RenderError, gpu::Context};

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
        Source { path: concat!("overlight/", $path), text: include_str!($path) }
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
pub const WIPE_MARKS: Source = source!("silhouette/wipe.wgsl");
pub const OUTLINE: Source = source!("pick/outline.wgsl");
pub const POST: Source = source!("post/post.wgsl");
pub const PRESENT: Source = source!("present/present.wgsl");
const PLAIN: Source = source!("material/plain.wgsl");

/// The name under which the surface function is imported.
const TECHNIQUE: &str = "overlight::technique";

/// With any of these, a fragment must know where in the world it is.
const NEED_WORLD: [&str; 9] =
    ["LIT", "NAMES", "CUT", "FOG", "DECALS", "DYES", "GROUND_DEBUG", "STEP_BED", "STEP_REFLECTION"];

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

pub struct Shaders {
    composer: Composer,
    /// The technique that the composer holds.
    loaded: Option<Shader>,
    /// For each user's shader, the version last seen and the last that compiled.
    versions: FxHashMap<ShaderId, (Shader, Option<Shader>)>,
    /// Those that read the picture.
    readers: Vec<ShaderId>,
    seen: Option<Revision>,
}

#[cfg(test)]
thread_local! {
    /// All that this thread has given a device, for the tests to translate.
    pub static COMPILED: std::cell::RefCell<Vec<naga::Module>> = Default::default();
}

/// Those that shade the world. Each of their loops must count up to a constant or to a whole number.
const SURFACES: [Source; 6] = [ART, CANVAS, MODEL, WATER, PARTICLES, FOG_FADE];

impl Shaders {
    pub fn new() -> Self {
        let mut composer = Composer::default();
        for &Source { path, text } in MODULES {
            let added = composer.add_composable_module(ComposableModuleDescriptor {
                source: text,
                file_path: path,
                ..Default::default()
            });
            if let Err(error) = added.map(drop) {
                unreachable!("{}", error.emit_to_string(&composer));
            }
        }
        Self { composer, loaded: None, versions: FxHashMap::default(), readers: Vec::new(), seen: None }
    }

    /// Checks the shaders that are new or edited, and returns those whose pipelines are out of date.
    pub fn sync(&mut self, context: &mut Context, scene: &Scene) -> Vec<ShaderId> {
        if self.seen.replace(scene.materials_revision()) == Some(scene.materials_revision()) {
            return Vec::new();
        }
        let live: FxHashMap<_, _> = scene.shaders().collect();
        let mut outdated: Vec<_> = self.versions.extract_if(|id, _| !live.contains_key(id)).map(|(id, _)| id).collect();
        for (id, shader) in scene.shaders() {
            if self.versions.get(&id).is_some_and(|(seen, _)| seen == shader) {
                continue;
            }
            let good = match self.check(shader) {
                Ok(()) => {
                    outdated.push(id);
                    Some(shader.clone())
                }
                Err(message) => {
                    context.report(RenderError::Shader(message));
                    self.versions.remove(&id).and_then(|(_, good)| good)
                }
            };
            self.versions.insert(id, (shader.clone(), good));
        }
        self.readers = self
            .versions
            .iter()
            .filter(|(_, (_, good))| good.as_ref().is_some_and(Shader::reads_picture))
            .map(|(&id, _)| id)
            .collect();
        outdated
    }

    fn check(&mut self, shader: &Shader) -> Result<(), String> {
        self.compose(ART, Some(shader), &["BLENDED"]).map(drop)
    }

    /// None for a user's shader that has never compiled.
    pub fn last_good(&self, shader: Option<ShaderId>) -> Option<Shader> {
        self.versions.get(&shader?)?.1.clone()
    }

    pub fn reads_picture(&self, shader: Option<ShaderId>) -> bool {
        shader.is_some_and(|id| self.readers.contains(&id))
    }

    pub fn has_readers(&self) -> bool {
        !self.readers.is_empty()
    }

    /// A user's shader that does not compile is left out.
    pub fn module(
        &mut self,
        context: &mut Context,
        entry: Source,
        technique: Option<Shader>,
        defs: &[&str],
    ) -> wgpu::ShaderModule {
        let module = self.compose(entry, technique.as_ref(), defs).unwrap_or_else(|message| {
            context.report(RenderError::Shader(message));
            self.compose(entry, None, defs).unwrap_or_else(|message| unreachable!("{message}"))
        });
        #[cfg(test)]
        COMPILED.with_borrow_mut(|all| all.push(module.clone()));
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(entry.path), source };
        // A counter in each loop would be much of what a light or a decal costs a pixel.
        let force_loop_bounding = technique.is_some() || !SURFACES.contains(&entry);
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding, ..wgpu::ShaderRuntimeChecks::checked() };
        #[expect(unsafe_code, reason = "with no user's code in them, every loop of `SURFACES` ends")]
        unsafe {
            context.device.create_shader_module_trusted(descriptor, checks)
        }
    }

    pub fn compose(
        &mut self,
        entry: Source,
        technique: Option<&Shader>,
        defs: &[&str],
    ) -> Result<naga::Module, String> {
        let defines = |name: &str| {
            let mut lines = technique.into_iter().flat_map(|shader| shader.source.lines());
            lines.any(|line| {
                line.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '/')
                    .filter(|word| !word.is_empty())
                    .take(2)
                    .eq(["fn", name])
            })
        };
        let is_script = entry == PARTICLE_UPDATE;
        let (is_whole, wanted) = match is_script {
            true => (defines("born") || defines("stepped"), "`fn born(` or `fn stepped(`"),
            false => (defines("surface"), "`fn surface(fragment: Fragment) -> Surface`"),
        };
        if let Some(shader) = technique.filter(|_| !is_whole) {
            return Err(format!("{} has no line that starts {wanted}", shader.name));
        }
        let implied = [
            (technique.is_some(), "CUSTOM"),
            (technique.is_some() || NEED_WORLD.iter().any(|def| defs.contains(def)), "NEEDS_WORLD"),
            (technique.is_some() || defs.contains(&"TEXTURED"), "NEEDS_UV"),
            (defines("displace"), "DISPLACE"),
            (defines("born"), "SCRIPT_BORN"),
            (defines("stepped"), "SCRIPT_STEPPED"),
        ];
        let defs = defs.iter().copied().chain(implied.into_iter().filter_map(|(is_set, def)| is_set.then_some(def)));
        let shader_defs = defs.map(|def| (def.to_owned(), ShaderDefValue::Bool(true))).collect();
        let composed =
            self.load(technique.cloned().unwrap_or_else(|| Shader::new(PLAIN.path, PLAIN.text))).and_then(|()| {
                let descriptor = NagaModuleDescriptor {
                    source: entry.text,
                    file_path: entry.path,
                    shader_defs,
                    ..Default::default()
                };
                self.composer.make_naga_module(descriptor).map_err(Box::new)
            });
        let name = technique.map_or(entry.path, |shader| &shader.name);
        let module = composed.map_err(|error| {
            format!("the shader {name} does not compile:\n{}", error.emit_to_string(&self.composer).trim_end())
        })?;
        technique.map_or(Ok(()), |_| check_bindings(&module, name, is_script)).map(|()| module)
    }

    fn load(&mut self, technique: Shader) -> Result<(), Box<ComposerError>> {
        if self.loaded.take_if(|loaded| *loaded != technique).is_some() || self.loaded.is_none() {
            self.composer.add_composable_module(ComposableModuleDescriptor {
                source: technique.source.trim_start_matches('\u{feff}'),
                file_path: &technique.name,
                as_name: Some(TECHNIQUE.into()),
                ..Default::default()
            })?;
            self.loaded = Some(technique);
        }
        Ok(())
    }
}

/// Finds what would keep a pipeline from being made, which wgpu would answer with a panic.
fn check_bindings(module: &naga::Module, name: &str, is_script: bool) -> Result<(), String> {
    let foreign: &[_] = if is_script {
        &["surface", "behind", "glass", "light", "shadow", "lamp_map", "cutaway", "decal", "silhouette"]
    } else {
        &["script", "pool"]
    };
    let bound =
        || module.global_variables.iter().filter_map(|(_, variable)| variable.binding.and(variable.name.as_ref()));
    let is_from = |module: &str| {
        let decoration = Composer::decorated_name(Some(module), "");
        bound().any(|variable| variable.ends_with(&decoration))
    };
    if is_from(TECHNIQUE) {
        return Err(format!("{name} declares a binding of its own; use its images and params"));
    }
    let used = foreign.iter().find(|foreign| is_from(&format!("overlight::{foreign}")));
    used.map_or(Ok(()), |foreign| Err(format!("{name} uses overlight::{foreign}, which is not for its kind of shader")))
}
