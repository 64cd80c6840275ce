//! Handles of any kind, for whoever must take back all that it has added.

use crate::{
    BlockerId, ClipId, DecalId, DyeId, EffectId, EmitterId, EyeId, Handle, ImageId, LightId, MaterialId, MeshId,
    MirrorId, ModelId, PlumeId, Scene, ShaderId, SpriteId, VoxelsId, WaterId,
    canvas::{DrawingId, FontId},
};

macro_rules! any_id {
    ($($kind:ident($id:ty) in $($store:ident).+),+ $(,)?) => {
        /// A handle of anything. Each converts to it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs, reason = "the names say it all")]
        pub enum AnyId {
            $($kind($id)),+
        }

        $(impl From<$id> for AnyId {
            fn from(id: $id) -> Self {
                Self::$kind(id)
            }
        })+

        impl Handle for AnyId {
            fn remove_from(self, scene: &mut Scene) -> bool {
                match self {
                    $(Self::$kind(id) => scene.remove(id)),+
                }
            }
        }

        impl Scene {
            /// The handles of all that it holds.
            pub fn handles(&self) -> impl Iterator<Item = AnyId> {
                std::iter::empty()$(.chain(self.$($store).+.iter().map(|(id, _)| id.into())))+
            }
        }
    };
}

any_id!(
    Sprite(SpriteId) in sprites,
    Model(ModelId) in models,
    Mesh(MeshId) in meshes,
    Voxels(VoxelsId) in voxels,
    Image(ImageId) in images.regions,
    Clip(ClipId) in clips,
    Material(MaterialId) in materials,
    Shader(ShaderId) in shaders,
    Light(LightId) in lights,
    Blocker(BlockerId) in blockers.all,
    Eye(EyeId) in eyes,
    Decal(DecalId) in ground.decals,
    Water(WaterId) in ground.waters,
    Dye(DyeId) in ground.dyes,
    Plume(PlumeId) in ground.plumes,
    Effect(EffectId) in particles.effects,
    Emitter(EmitterId) in particles.emitters,
    Mirror(MirrorId) in particles.mirrors,
    Drawing(DrawingId) in drawings,
    Font(FontId) in typesetter.fonts,
);
