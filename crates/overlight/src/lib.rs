//! A renderer for games seen from above.
//!
//! ```no_run
//! use overlight::prelude::*;
//!
//! fn main() -> overlight::Result<()> {
//!     let mut scene = overlight::load("village.tmx")?;
//!     let look = scene.load_image("hero.png")?;
//!     let hero = scene.add(Sprite::upright(look).at(320.0, 200.0).silhouette(Color::SKY));
//!     scene.camera.follow(hero);
//!     overlight::run(scene, move |scene, frame| {
//!         scene[hero].position += frame.arrows() * 90.0 * frame.dt;
//!     })
//! }
//! ```
//!
//! # Conventions
//!
//! - The ground is the x, y plane and z is height. In a pixel game one unit is one texel, and y runs down the screen.
//! - *Picture space* is the world flattened by the camera's [`Projection`], before its position and zoom.
//! - Angles are radians, clockwise on screen. Times are seconds.
//! - A [`Color`] and an [`Image`] are sRGB with straight alpha. A drawn picture is sRGB and premultiplied.
//!
//! # Where to start
//!
//! - [`Scene`] holds everything, as plain data.
//! - `run` and `Window` give a window and a game loop (feature `window`).
//! - `load` opens a level (feature `import`).
//! - [`Renderer`] draws with your own device and encoder, and [`Headless`] draws into an [`Image`].

#[cfg(feature = "window")]
mod window;

#[cfg(feature = "egui")]
pub use egui;
#[cfg(feature = "import")]
pub use overlight_import::*;
pub use overlight_render::*;
pub use overlight_scene::*;

#[cfg(feature = "window")]
pub use self::window::{Button, Control, Frame, Key, Lasting, Window, WindowError, run};

/// What most programs need.
pub mod prelude {
    #[cfg(feature = "import")]
    pub use crate::LoadInto;
    pub use crate::{
        Blend, Blocker, BlockerId, Bloom, Bounce, Bounds, Bumps, Camera, Clip, ClipId, Coat, Color, Decal, DecalId,
        Dye, DyeId, Effect, EffectId, Emitter, EmitterId, Eye, EyeId, Facing, Filter, Green, Headless, Image, ImageId,
        InFog, Light, LightId, LiveImage, Map, Material, MaterialId, Mesh, MeshId, Mirror, MirrorId, Model, ModelId,
        Orbit, Part, Pick, Play, Plume, Projection, Quality, Ray, Rect, Scene, Shader, Side, Silhouette, Sprite,
        SpriteId, Stance, Sun, Swarm, Team, Technique, Thing, Voxel, VoxelKind, Voxels, VoxelsId, Water, WaterId,
        canvas::{
            DrawingId, Figure, Glass, Paint, Path, Primitive, PushButton, Selection, TextStyle, Touch, Vertex,
            VertexFormat,
        },
        glam::{IVec2, IVec3, Quat, UVec2, Vec2, Vec3, Vec4, ivec2, ivec3, uvec2, vec2, vec3, vec4},
        level::{Grid, Layer, Level, StanceKind, Tile, TileKind, TileMap},
    };
    #[cfg(feature = "window")]
    pub use crate::{Button, Frame, Key, Window};
}

/// Any of overlight's errors. Its `Debug` form is its message, so that `main` can return it.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene refused some input.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// Something could not be drawn.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// A file could not be loaded.
    #[cfg(feature = "import")]
    #[error(transparent)]
    Load(#[from] LoadError),
    /// The window could not be opened.
    #[cfg(feature = "window")]
    #[error(transparent)]
    Window(#[from] WindowError),
}

impl std::fmt::Debug for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, out)
    }
}

/// A result with overlight's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Compiles the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/canvas.md")]
#[cfg_attr(feature = "egui", doc = include_str!("../../../docs/controls.md"))]
#[doc = include_str!("../../../docs/files.md")]
#[doc = include_str!("../../../docs/fog.md")]
#[doc = include_str!("../../../docs/ground.md")]
#[doc = include_str!("../../../docs/levels.md")]
#[doc = include_str!("../../../docs/light.md")]
#[doc = include_str!("../../../docs/materials.md")]
#[doc = include_str!("../../../docs/models.md")]
#[doc = include_str!("../../../docs/particles.md")]
#[doc = include_str!("../../../docs/running.md")]
#[doc = include_str!("../../../docs/scenes.md")]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Manual;
