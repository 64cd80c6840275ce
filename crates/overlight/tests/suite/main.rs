//! The library's tests, in one binary that shares one device.

mod animation;
mod atlas;
mod batching;
mod bounce;
mod cameras;
mod canvas;
mod cutaways;
mod harness;
mod levels;
mod lights;
mod materials;
mod meshes;
mod model_files;
mod model_light;
mod orbits;
mod order;
mod random_scenes;
mod shadows;
mod silhouettes;
mod solids;
mod sprites;
mod targets;
mod tiled;
mod tiled_errors;
mod tiled_light;
mod voxels;
