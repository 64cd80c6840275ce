//! Composes WGSL modules, and keeps the last good version of each user's shader.

use std::borrow::Cow;

use naga_oil::compose::{ComposableModuleDescriptor, Composer, ComposerError, NagaModuleDescriptor, ShaderDefValue};
use overlight_scene::{Revision, Scene, Shader, ShaderId};
use rustc_hash::FxHashMap;

use crate::{RenderError, gpu::Context};

/// A WGSL file of this crate.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub path: &'static str,
    pub text: &'static str,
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
pub const BOUNCE: Source = source!("light/bounce.wgsl");
pub const SIGHT: Source = source!("fog/sight.wgsl");
pub const FOG_FADE: Source = source!("fog/fade.wgsl");
pub const FOG_BACKDROP: Source = source!("fog/backdrop.wgsl");
pub const STAMP: Source = source!("ground/stamp.wgsl");
pub const BAKE: Source = source!("decal/bake.wgsl");
pub const WATER: Source = source!("water/water.wgsl");
pub const SHORE: Source = source!("water/shore.wgsl");
pub const FLUID: Source = source!("fluid/fluid.wgsl");
pub const POST: Source = source!("post/post.wgsl");
pub const PRESENT: Source = source!("present/present.wgsl");
const PLAIN: Source = source!("material/plain.wgsl");

/// The name under which the surface function is imported.
const TECHNIQUE: &str = "overlight::technique";

/// With any of these, a fragment must know where in the world it is.
const NEED_WORLD: [&str; 8] = ["LIT", "CUT", "FOG", "DECALS", "DYES", "GROUND_DEBUG", "STEP_BED", "STEP_REFLECTION"];

/// Each after those that it imports.
const MODULES: &[Source] = &[
    source!("view.wgsl"),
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
    source!("material/shade.wgsl"),
    source!("art/place.wgsl"),
    source!("art/receive.wgsl"),
    source!("art/into_map.wgsl"),
    source!("canvas/stroke.wgsl"),
    source!("model/instance.wgsl"),
    source!("model/mesh.wgsl"),
    source!("model/voxel.wgsl"),
];

pub struct Shaders {
    composer: Composer,
    /// The technique that the composer holds.
    loaded: Option<Shader>,
    /// For each user's shader, the version last seen and the last that compiled.
    versions: FxHashMap<ShaderId, (Shader, Option<Shader>)>,
    seen: Option<Revision>,
}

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
        Self { composer, loaded: None, versions: FxHashMap::default(), seen: None }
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
        outdated
    }

    /// Finds what would keep a pipeline from being made, which wgpu would answer with a panic.
    fn check(&mut self, shader: &Shader) -> Result<(), String> {
        let module = self.compose(ART, Some(shader), &["BLENDED"])?;
        let decoration = Composer::decorated_name(Some(TECHNIQUE), "");
        let mut bound = module.global_variables.iter().filter(|(_, variable)| variable.binding.is_some());
        if bound.any(|(_, variable)| variable.name.as_ref().is_some_and(|name| name.ends_with(&decoration))) {
            return Err(format!("{} declares a binding of its own; use its material's images and params", shader.name));
        }
        Ok(())
    }

    /// A user's shader that has never compiled gives the plain look.
    pub fn module(
        &mut self,
        context: &mut Context,
        entry: Source,
        shader: Option<ShaderId>,
        defs: &[&str],
    ) -> wgpu::ShaderModule {
        let technique = shader.and_then(|id| self.versions.get(&id)?.1.clone());
        let module = self.compose(entry, technique.as_ref(), defs).unwrap_or_else(|message| {
            context.report(RenderError::Shader(message));
            self.compose(entry, None, defs).unwrap_or_else(|message| unreachable!("{message}"))
        });
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        context.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(entry.path), source })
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
        if let Some(shader) = technique.filter(|_| !defines("surface")) {
            return Err(format!("{} has no line that starts `fn surface(fragment: Fragment) -> Surface`", shader.name));
        }
        let implied = [
            (technique.is_some(), "CUSTOM"),
            (technique.is_some() || NEED_WORLD.iter().any(|def| defs.contains(def)), "NEEDS_WORLD"),
            (technique.is_some() || defs.contains(&"TEXTURED"), "NEEDS_UV"),
            (defines("displace"), "DISPLACE"),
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
        composed.map_err(|error| {
            let name = technique.map_or(entry.path, |shader| &shader.name);
            format!("the shader {name} does not compile:\n{}", error.emit_to_string(&self.composer).trim_end())
        })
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
