//! Draws an overlight scene with the caller's [`wgpu::Device`], into the caller's encoder and target.
//!
//! `frame/` lists the passes from top to bottom. Each feature has a folder, with its shaders beside its Rust.

mod art;
mod atlas;
mod call;
mod canvas;
mod cutaway;
mod decal;
mod device;
mod error;
mod fluid;
mod fog;
mod frame;
mod frustum;
mod gpu;
mod ground;
mod headless;
mod level;
mod light;
mod material;
mod model;
mod outdating;
mod particles;
mod pick;
mod pipelines;
mod post;
mod present;
mod rehearsal;
mod renderer;
mod resources;
mod shaders;
mod shot;
mod silhouette;
mod sprites;
mod stats;
mod target;
#[cfg(test)]
mod tests;
mod view;
mod water;

pub use wgpu;

pub use self::{
    device::Gpu,
    error::RenderError,
    headless::Headless,
    pick::Picks,
    renderer::Renderer,
    stats::{Batch, BatchEnd, PassTime, Stats},
    target::{Showing, Target},
};
