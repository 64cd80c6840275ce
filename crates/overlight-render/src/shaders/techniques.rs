//! Keeps the last good version of each user's shader.

use overlight_scene::{Revision, Scene, Shader, ShaderId};
use rustc_hash::FxHashMap;

use super::{ART, Compiler};
use crate::{RenderError, gpu::Context};

#[derive(Default)]
pub struct Techniques {
    /// For each user's shader, the version last seen and the last that compiled.
    versions: FxHashMap<ShaderId, (Shader, Option<Shader>)>,
    /// Those that read the picture.
    readers: Vec<ShaderId>,
    seen: Option<Revision>,
}

impl Techniques {
    /// Checks the shaders that are new or edited, and returns those whose pipelines are out of date.
    pub fn sync(&mut self, context: &mut Context, compiler: &mut Compiler, scene: &Scene) -> Vec<ShaderId> {
        if self.seen.replace(scene.materials_revision()) == Some(scene.materials_revision()) {
            return Vec::new();
        }
        let live: FxHashMap<_, _> = scene.shaders().collect();
        let mut outdated: Vec<_> = self.versions.extract_if(|id, _| !live.contains_key(id)).map(|(id, _)| id).collect();
        for (id, shader) in scene.shaders() {
            if self.versions.get(&id).is_some_and(|(seen, _)| seen == shader) {
                continue;
            }
            let good = match compiler.compose(ART, Some(shader), &["BLENDED"]) {
                Ok(_) => {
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
}
