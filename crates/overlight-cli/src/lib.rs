//! The parts of the `overlight` program. They are a library only so that its tests can drive the viewer.
#![expect(missing_docs, reason = "it is no interface for others")]

mod hero;
mod minimap;
mod names;
mod random;
pub mod showcase;
mod solids;
mod steering;

// A browser has only the showcase.
#[cfg(not(target_arch = "wasm32"))]
pub mod bench;
#[cfg(not(target_arch = "wasm32"))]
pub mod check;
#[cfg(not(target_arch = "wasm32"))]
mod gear;
#[cfg(not(target_arch = "wasm32"))]
pub mod options;
#[cfg(not(target_arch = "wasm32"))]
pub mod output;
#[cfg(not(target_arch = "wasm32"))]
pub mod render;
#[cfg(not(target_arch = "wasm32"))]
mod stage;
#[cfg(not(target_arch = "wasm32"))]
pub mod tour;
#[cfg(not(target_arch = "wasm32"))]
pub mod view;
