//! Tests of the renderer as a whole. Those of each feature's picture are in the `overlight` crate.

mod lasting;
mod random_calls;
mod records;
mod together;
mod warming;
mod world;

use overlight_scene::Image;

use crate::Gpu;

/// These tests mostly compile, which a software adapter does on one thread for each device. So each has its own.
fn gpu() -> Gpu {
    Gpu::new().unwrap_or_else(|error| panic!("{error}"))
}

/// `OVERLIGHT_THOROUGH=1` runs some tests for many minutes, in place of seconds.
fn is_thorough() -> bool {
    std::env::var_os("OVERLIGHT_THOROUGH").is_some()
}

/// How many pixels differ by more than `tolerance` in some channel.
fn differing(a: &Image, b: &Image, tolerance: u8) -> usize {
    let pixels = a.bytes().chunks(4).zip(b.bytes().chunks(4));
    pixels.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance)).count()
}
