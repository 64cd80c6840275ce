//! Composes WGSL modules, and gives them to a device.

use std::borrow::Cow;

use naga_oil::compose::{ComposableModuleDescriptor, Composer, ComposerError, NagaModuleDescriptor, ShaderDefValue};
use overlight_scene::Shader;

use super::{ART, CANVAS, FOG_FADE, MODEL, MODULES, PARTICLE_UPDATE, PARTICLES, PLAIN, Source, WATER};
use crate::RenderError;

/// The name under which the surface function is imported.
const TECHNIQUE: &str = "overlight::technique";

/// With any of these, a fragment must know where in the world it is.
const NEED_WORLD: [&str; 9] =
    ["LIT", "NAMES", "CUT", "FOG", "DECALS", "DYES", "GROUND_DEBUG", "STEP_BED", "STEP_REFLECTION"];

/// Those that shade the world. Each of their loops must count up to a constant or to a whole number.
const SURFACES: [Source; 6] = [ART, CANVAS, MODEL, WATER, PARTICLES, FOG_FADE];

#[cfg(test)]
thread_local! {
    /// All that this thread has given a device, for the tests to translate.
    pub static COMPILED: std::cell::RefCell<Vec<naga::Module>> = Default::default();
}

pub struct Compiler {
    composer: Composer,
    /// The technique that the composer holds.
    loaded: Option<Shader>,
}

impl Default for Compiler {
    fn default() -> Self {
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
        Self { composer, loaded: None }
    }
}

impl Compiler {
    /// A user's shader that does not compile is left out, and its error is returned too.
    pub fn module(
        &mut self,
        device: &wgpu::Device,
        entry: Source,
        technique: Option<Shader>,
        defs: &[&str],
    ) -> (wgpu::ShaderModule, Option<RenderError>) {
        let mut problem = None;
        let module = self.compose(entry, technique.as_ref(), defs).unwrap_or_else(|message| {
            problem = Some(RenderError::Shader(message));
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
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        (module, problem)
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
