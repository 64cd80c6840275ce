//! The scene that overlight draws, as plain data. Nothing here needs a GPU or a file.
//!
//! The ground is the x, y plane and z is height. In a pixel game one unit is one texel and y runs down the screen.
//! Colours are sRGB with straight alpha, and angles are radians, clockwise on screen.

mod art;
pub mod blocker;
mod camera;
pub mod canvas;
mod clip;
mod color;
mod effects;
mod error;
mod image;
mod images;
pub mod level;
mod light;
mod live_image;
mod maps;
mod material;
mod outline;
mod playback;
mod projection;
mod rect;
mod revision;
mod scene;
mod silhouette;
mod sprite;
mod sprites;

pub use bytemuck;
pub use glam;

pub use self::{
    art::{Art, Body, Face, Form, Look},
    blocker::{Blocker, BlockerId},
    camera::{Camera, Follow, Framing},
    clip::{Clip, ClipId, Facing},
    color::Color,
    error::SceneError,
    image::Image,
    images::{ImageId, Region},
    level::Level,
    light::{Bloom, Bounce, DebugView, Light, LightId, Lighting, Sun},
    live_image::LiveImage,
    maps::{Bumps, Green, Map},
    material::{Blend, Filter, Material, MaterialId, Shader, ShaderId, Technique},
    outline::{Opacity, Outline},
    playback::FrameEvent,
    projection::Projection,
    rect::Rect,
    revision::Revision,
    scene::{Addable, Handle, Scene},
    silhouette::{Silhouette, SilhouettePattern},
    sprite::{Part, Sprite, Stance, Style},
    sprites::{Bookmark, SpriteId, Sprites},
};
