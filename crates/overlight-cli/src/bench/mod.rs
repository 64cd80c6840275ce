//! `overlight bench`. docs/performance.md describes the workloads and the method.

mod canvas;
mod churn;
mod controls;
mod fog;
mod ground;
mod lights;
mod models;
mod movers;
mod particles;
mod sprites;
mod timing;

use std::{io::Write, path::Path, time::Instant};

use clap::ValueEnum;
use overlight::{Gpu, prelude::*};
use serde::Serialize;

use self::timing::Timing;
use crate::{options::BenchOptions, output, showcase};

pub const VIEW: Rect = Rect::new(0.0, 0.0, 1920.0, 1080.0);

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Workload {
    Crowd,
    CrowdLoose,
    CrowdTranslucent,
    World,
    Silhouettes,
    Map,
    Canvas,
    Lights,
    Shadows,
    Bounce,
    #[value(name = "lights-3d")]
    #[serde(rename = "lights-3d")]
    Lights3d,
    Voxels,
    Skinned,
    Fog,
    Decals,
    Meadow,
    Fluid,
    Particles,
    LivingNoise,
    Glass,
    Pick,
    Churn,
    Village,
}

/// A scene, and what its game does on every frame.
pub struct Game {
    scene: Scene,
    update: Box<dyn FnMut(&mut Scene)>,
    /// Whether it asks what is under the pointer.
    picks: bool,
}

impl Game {
    fn new(scene: Scene, update: impl FnMut(&mut Scene) + 'static) -> Self {
        Self { scene, update: Box::new(update), picks: false }
    }
}

/// A pointer that roams the view.
fn pointer(seconds: f64) -> Vec2 {
    VIEW.center() * (1.0 + 0.9 * vec2((1.3 * seconds).sin() as f32, (1.7 * seconds).sin() as f32))
}

/// A black scene whose camera shows [`VIEW`].
fn stage() -> Scene {
    let mut scene = Scene::new();
    scene.background = Color::BLACK;
    scene.camera.position = VIEW.center().extend(0.0);
    scene
}

impl Workload {
    fn default_count(self) -> u32 {
        match self {
            Self::Crowd | Self::CrowdTranslucent | Self::Meadow | Self::Pick => 100_000,
            Self::Glass => 50,
            Self::CrowdLoose | Self::Silhouettes | Self::Canvas | Self::Churn => 20_000,
            Self::World => 250_000,
            Self::Map | Self::Village => 1,
            Self::Decals => 2_000,
            Self::Fluid => 100,
            Self::Particles => 1_000_000,
            Self::LivingNoise => 300_000,
            Self::Lights3d => 1_024,
            Self::Voxels => 512,
            Self::Skinned => 500,
            Self::Fog => 64,
            Self::Lights => 1_000,
            Self::Shadows | Self::Bounce => 128,
        }
    }

    fn game(self, count: u32, level: Option<&Path>) -> anyhow::Result<Game> {
        Ok(match self {
            Self::Crowd => sprites::crowd(count, sprites::looks_in_sheet, 1.0),
            Self::CrowdLoose => sprites::crowd(count, sprites::loose_looks, 1.0),
            Self::CrowdTranslucent => sprites::crowd(count, sprites::looks_in_sheet, 0.5),
            Self::World => sprites::world(count),
            Self::Silhouettes => sprites::walled_room(count, true),
            Self::Map => sprites::map(count, level)?,
            Self::Lights => lights::lights(count)?,
            Self::Shadows => lights::shadows(count, None)?,
            Self::Bounce => lights::shadows(count, Some(Bounce::default()))?,
            Self::Lights3d => models::lights_3d(count),
            Self::Voxels => models::voxels(count, true)?,
            Self::Skinned => models::skinned(count)?,
            Self::Fog => fog::eyes_in_room(count),
            Self::Decals => ground::decals(count, count.saturating_mul(50)),
            Self::Meadow => ground::meadow(count, 1.0),
            Self::Fluid => ground::fluid(count, 2),
            Self::Particles => particles::sparks(count)?,
            Self::LivingNoise => particles::living_noise(count)?,
            Self::Glass => controls::glass(count),
            Self::Pick => Game { picks: true, ..Self::Crowd.game(count, None)? },
            Self::Churn => churn::batches(count, false),
            Self::Village => {
                let (scene, stroll) = showcase::village::stroll()?;
                Game::new(scene, stroll)
            }
            Self::Canvas => canvas::shapes_and_labels(count),
        })
    }

    /// The same scene with the feature off, where the target is a ratio to that.
    fn baseline(self, count: u32) -> anyhow::Result<Option<Game>> {
        Ok(match self {
            Self::CrowdTranslucent | Self::Pick => Some(Self::Crowd.game(count, None)?),
            Self::Silhouettes => Some(sprites::walled_room(count, false)),
            Self::Bounce => Some(Self::Shadows.game(count, None)?),
            Self::Voxels => Some(models::voxels(count, false)?),
            Self::Fog => Some(fog::eyes_in_room(0)),
            Self::Decals => Some(ground::decals(0, 0)),
            Self::Meadow => Some(ground::meadow(count, 0.0)),
            Self::Fluid => Some(ground::fluid(count, 0)),
            Self::Churn => Some(churn::batches(count, true)),
            _ => None,
        })
    }

    /// The same scene with less of something that should cost nothing more.
    fn lesser(self, count: u32) -> Option<Game> {
        match self {
            Self::Decals => Some(ground::decals(count, 100)),
            Self::Fluid => Some(ground::fluid(count, 1)),
            Self::Glass => Some(controls::glass(5)),
            _ => None,
        }
    }
}

#[derive(Serialize)]
struct Report {
    workload: Workload,
    count: u32,
    #[serde(flatten)]
    timing: Timing,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_cpu_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_cpu_median_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesser_ms: Option<f64>,
    /// For 10,000 calls of `is_visible`, and of `is_explored`.
    #[serde(skip_serializing_if = "Option::is_none")]
    query_ms: Option<[f64; 2]>,
    load_ms: f64,
    adapter: String,
}

pub fn run(options: &BenchOptions) -> anyhow::Result<()> {
    let gpu = if options.cpu_only { timing::gpu_that_draws_nothing()? } else { Gpu::new()? };
    for &workload in
        Workload::value_variants().iter().filter(|&&workload| options.workload.is_none_or(|only| only == workload))
    {
        let count = options.count.unwrap_or(workload.default_count());
        let started = Instant::now();
        let game = workload.game(count, options.level.as_deref())?;
        let load_ms = timing::milliseconds(started.elapsed());
        let (timing, last_frame) = timing::measure(&gpu, game, options)?;
        if let Some(path) = &options.picture {
            output::write_png(path, &gpu.read(&last_frame)?)?;
        }
        let time =
            |game: Option<Game>| game.map(|game| anyhow::Ok(timing::measure(&gpu, game, options)?.0)).transpose();
        let baseline = time(workload.baseline(count)?)?;
        let lesser_ms = time(workload.lesser(count))?.map(|it| it.frame_ms);
        let query_ms = (workload == Workload::Fog).then(|| fog::query_ms(fog::eyes_in_room(count)));
        let report = Report {
            workload,
            count,
            timing,
            baseline_ms: baseline.as_ref().map(|it| it.frame_ms),
            baseline_cpu_ms: baseline.as_ref().map(|it| it.cpu_ms),
            baseline_cpu_median_ms: baseline.as_ref().map(|it| it.cpu_median_ms),
            lesser_ms,
            query_ms,
            load_ms,
            adapter: gpu.adapter.get_info().name,
        };
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&report)?)?;
    }
    Ok(())
}
