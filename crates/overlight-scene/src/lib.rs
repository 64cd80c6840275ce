//! The scene that overlight draws, as plain data. Nothing here needs a GPU or a file.
//!
//! The ground is the x, y plane and z is height. In a pixel game one unit is one texel and y runs down the screen.
//! Colours are sRGB with straight alpha, and angles are radians, clockwise on screen.

mod art;
pub mod blocker;
mod bounds;
mod cached;
mod camera;
pub mod canvas;
mod carrier;
mod clip;
mod clusters;
mod color;
mod cutaway;
mod distances;
mod effects;
mod error;
pub mod fog;
mod framing;
pub mod ground;
mod image;
mod images;
mod inventory;
pub mod level;
mod light;
mod live_image;
mod maps;
mod material;
pub mod mesh;
mod model;
mod names;
pub mod noise;
mod orbit;
mod outline;
pub mod particles;
mod playback;
mod projection;
mod quality;
mod rect;
mod revision;
mod roster;
pub mod rounding;
mod scene;
mod selecting;
mod silhouette;
mod sprite;
pub mod voxels;
mod whereabouts;
pub mod workers;

pub use bytemuck;
pub use glam;

pub use self::{
    art::{Art, Body, Face, Form, Look, Role},
    blocker::{Blocker, BlockerId},
    bounds::{Bounds, Ray},
    camera::{Camera, Follow},
    carrier::Carrier,
    clip::{Clip, ClipId, Facing},
    clusters::Clusters,
    color::Color,
    cutaway::{Build, CutStyle, Cutaway, Opening},
    error::SceneError,
    fog::{Eye, EyeId, Fog, InFog, Team},
    framing::Framing,
    ground::{Decal, DecalId, Dye, DyeId, Medium, Plume, PlumeId, Water, WaterId, Wind},
    image::Image,
    images::{ImageId, Region},
    inventory::AnyId,
    level::Level,
    light::{Bloom, Bounce, DebugView, Light, LightId, Lighting, Sun},
    live_image::LiveImage,
    maps::{Bumps, Green, Map},
    material::{Blend, Filter, Material, MaterialId, Shader, ShaderId, Technique},
    mesh::{Coat, Mesh, MeshId, MeshVertex},
    model::{Hit, Model, ModelId, Placing, Play, Solid},
    orbit::{Orbit, Perspective, Viewpoint},
    outline::{Opacity, Outline},
    particles::{Effect, EffectId, Emitter, EmitterId, Mirror, MirrorId, Swarm},
    playback::FrameEvent,
    projection::Projection,
    quality::Quality,
    rect::Rect,
    revision::Revision,
    roster::{Bookmark, Roster},
    scene::{Addable, Handle, Scene},
    selecting::{Pick, Thing},
    silhouette::{Silhouette, SilhouettePattern},
    sprite::{Part, Sprite, SpriteId, Stance, Style},
    voxels::{Side, Voxel, VoxelKind, Voxels, VoxelsId},
};
