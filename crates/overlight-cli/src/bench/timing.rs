use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

use overlight::{Gpu, Renderer, Target, glam::Vec2};
use serde::Serialize;

use super::{Game, VIEW};
use crate::options::BenchOptions;

const WARM_UP_FRAMES: u32 = 12;
const FRAMES_IN_FLIGHT: usize = 2;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[derive(Serialize)]
pub struct Timing {
    pub frame_ms: f64,
    p99_ms: f64,
    pub cpu_ms: f64,
    /// Unlike the mean, it leaves out the odd frame in which the thread waited for a core.
    pub cpu_median_ms: f64,
    /// The most of any timed frame.
    draws: u32,
    /// The mean of the timed frames.
    uploaded_bytes: u64,
    gpu_bytes: u64,
    first_frame_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    warm_up_ms: Option<f64>,
    /// The least time of each pass.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    passes_ms: BTreeMap<String, f32>,
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// wgpu checks all that it is given, and no driver takes cores or caches from the game.
pub fn gpu_that_draws_nothing() -> anyhow::Result<Gpu> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop =
        wgpu::NoopBackendOptions { limits: Some(Default::default()), ..wgpu::NoopBackendOptions::enabled() };
    Ok(pollster::block_on(Gpu::open(&wgpu::Instance::new(descriptor), None))?)
}

/// Also returns the last frame.
pub fn measure(gpu: &Gpu, mut game: Game, options: &BenchOptions) -> anyhow::Result<(Timing, wgpu::Texture)> {
    let (frames, limit) = (options.frames.get(), gpu.device.limits().max_texture_dimension_2d);
    anyhow::ensure!(options.size.max_element() <= limit, "--size is over this device's {limit} pixels a side");
    game.scene.quality = options.quality;
    game.scene.camera.zoom *= options.zoom;
    let (samples, scale_factor) = (if options.multisample { 4 } else { 1 }, options.size.y as f32 / VIEW.size().y);
    let texture = gpu.texture(options.size, FORMAT);
    let view = texture.create_view(&Default::default());
    let opened = Instant::now();
    let mut renderer = Renderer::new(&gpu.device);
    anyhow::ensure!(
        !options.passes || renderer.time_passes(Some(&gpu.queue)),
        "--passes needs timestamps, which this device does not have"
    );
    let target = Target::new(&view, FORMAT).samples(samples).scale_factor(scale_factor);
    let warm_up = || {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.warm_up(&game.scene, &mut encoder, &target.pick(game.picks.then_some(Vec2::ZERO)))?;
        gpu.queue.submit([encoder.finish()]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        anyhow::Ok(milliseconds(opened.elapsed()))
    };
    let warm_up_ms = options.warm_up.then(warm_up).transpose()?;
    let mut passes_ms = BTreeMap::<String, f32>::new();
    let (mut in_flight, mut frame_times, mut cpu_times) = (VecDeque::new(), Vec::new(), Vec::new());
    let (mut draws, mut uploaded_bytes, mut first_frame) = (0, 0, Duration::ZERO);
    for frame in 0..WARM_UP_FRAMES.saturating_add(frames) {
        let started = Instant::now();
        game.scene.advance(1.0 / 60.0);
        (game.update)(&mut game.scene);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let pointer = game.picks.then(|| super::pointer(game.scene.time()) * scale_factor);
        std::hint::black_box(pointer.and_then(|_| renderer.picks()?.nearest()));
        renderer.draw(&game.scene, &mut encoder, &target.pick(pointer))?;
        let commands = encoder.finish();
        let recorded = started.elapsed();
        in_flight.push_back(gpu.queue.submit([commands]));
        if frame == 0 || in_flight.len() > FRAMES_IN_FLIGHT {
            gpu.device.poll(wgpu::PollType::Wait { submission_index: in_flight.pop_front(), timeout: None })?;
        }
        if frame == 0 {
            first_frame = opened.elapsed();
        } else if frame >= WARM_UP_FRAMES {
            frame_times.push(started.elapsed());
            cpu_times.push(recorded);
            for pass in &renderer.stats().pass_times {
                let least = passes_ms.entry(pass.name.clone()).or_insert(f32::INFINITY);
                *least = least.min(pass.milliseconds);
            }
            draws = draws.max(renderer.stats().draws);
            uploaded_bytes += renderer.stats().uploaded_bytes;
        }
    }
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    frame_times.sort();
    cpu_times.sort();
    let timing = Timing {
        frame_ms: milliseconds(frame_times.iter().sum::<Duration>() / frames),
        p99_ms: milliseconds(frame_times[frame_times.len() * 99 / 100]),
        cpu_ms: milliseconds(cpu_times.iter().sum::<Duration>() / frames),
        cpu_median_ms: milliseconds(cpu_times[cpu_times.len() / 2]),
        draws,
        uploaded_bytes: uploaded_bytes / u64::from(frames),
        gpu_bytes: renderer.stats().gpu_bytes,
        first_frame_ms: milliseconds(first_frame),
        warm_up_ms,
        passes_ms,
    };
    Ok((timing, texture))
}
