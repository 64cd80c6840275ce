//! The library's tests, in one binary that shares one device.

mod animation;
mod atlas;
mod batching;
mod bounce;
mod cameras;
mod canvas;
mod harness;
mod levels;
mod lights;
mod materials;
mod order;
mod random_scenes;
mod shadows;
mod silhouettes;
mod sprites;
mod targets;
mod tiled;
mod tiled_errors;
mod tiled_light;
