//! The command line.

use std::{num::NonZeroU32, path::PathBuf, str::FromStr};

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use overlight::{DebugView, prelude::*, scene_file::BlockerLayer};

use crate::{
    bench::Workload,
    names::{DEBUG_VIEWS, QUALITIES},
};

/// Draws games that are seen from above. With no command, it runs the showcase.
#[derive(Parser)]
#[command(name = "overlight", version)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Walk a hero through a level in a window
    View(StageOptions),
    /// Draw a level into a PNG or a GIF
    Render(RenderOptions),
    /// Load a level without a GPU, and print what it holds or what is wrong with it
    Check {
        /// A Tiled map, an LDtk project, a MagicaVoxel, glTF, Aseprite or scene file, an effect or an image
        file: PathBuf,
        /// Only this level of an LDtk project
        #[arg(long, value_name = "NAME")]
        level: Option<String>,
    },
    /// Time a workload, or all of them, and print one line of JSON for each
    Bench(BenchOptions),
    /// Play through the showcase with no window, and write that as an animation
    Tour {
        /// The GIF to write
        #[arg(short, long, value_name = "OUT.gif")]
        output: PathBuf,
    },
}

#[derive(Args, Clone)]
pub struct StageOptions {
    /// A Tiled map, an LDtk project, a MagicaVoxel, glTF, Aseprite or scene file, an effect or an image
    pub file: PathBuf,
    /// Only this level of an LDtk project
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// Stand the built-in hero with its feet at this pixel of the whole-level picture, or at this point of a 3D file
    #[arg(long, value_name = "X,Y[,Z]", value_parser = spot, allow_hyphen_values = true)]
    pub hero: Option<Spot>,
    /// The colour of the hero's silhouette
    #[arg(long, value_name = "#RRGGBB", default_value = "#66ccff", value_parser = Color::from_str)]
    pub silhouette: Color,
    /// Give the hero a torch
    #[arg(long)]
    pub torch: bool,
    /// Give the hero an eye, which turns the fog of war on
    #[arg(long)]
    pub eye: bool,
    /// Open whatever hides the hero, as a 3D file always does
    #[arg(long)]
    pub cutaway: bool,
    /// Look at a 3D file from this direction, in degrees
    #[arg(long, value_name = "YAW,PITCH", value_parser = angles, allow_hyphen_values = true)]
    pub orbit: Option<Vec2>,
    /// Make blockers from a collision layer, or from some of its tiles; may repeat
    #[arg(long, value_name = "LAYER[:GID,...]", value_parser = blockers)]
    pub blockers: Vec<BlockerLayer>,
    /// Show one of the frame's inner pictures
    #[arg(long, value_name = "VIEW", value_parser = one_of(&DEBUG_VIEWS))]
    pub debug: Option<DebugView>,
    /// How much of each effect is drawn [default: high]
    #[arg(long, value_parser = one_of(&QUALITIES))]
    pub quality: Option<Quality>,
    /// Leave out a layer or a group; may repeat
    #[arg(long, value_name = "LAYER")]
    pub hide: Vec<String>,
    /// The size of the view, in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// How many pixels one of the level's takes; for a 3D file, how much nearer to look
    #[arg(long, value_name = "N", value_parser = zoom)]
    pub zoom: Option<f32>,
    /// Run the clock this long first
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    pub time: f64,
}

#[derive(Args)]
pub struct RenderOptions {
    #[command(flatten)]
    pub stage: StageOptions,
    /// The picture to write: a .png or a .gif
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Draw only this part of the whole-level picture
    #[arg(long, value_name = "X,Y,W,H", value_parser = crop, allow_hyphen_values = true, conflicts_with = "size")]
    pub crop: Option<Rect>,
    /// Write an animation of this many frames, 25 to the second
    #[arg(long, value_name = "N", default_value = "1")]
    pub frames: NonZeroU32,
}

#[derive(Args)]
pub struct BenchOptions {
    /// Which one; all by default
    pub workload: Option<Workload>,
    /// How many of its objects there are
    #[arg(long, value_name = "N")]
    pub count: Option<u32>,
    /// How many frames are timed
    #[arg(long, value_name = "N", default_value = "120")]
    pub frames: NonZeroU32,
    /// Write the last frame to this PNG
    #[arg(long, value_name = "FILE.png", requires = "workload")]
    pub picture: Option<PathBuf>,
    /// How much of each effect is drawn
    #[arg(long, default_value = "high", value_parser = one_of(&QUALITIES))]
    pub quality: Quality,
    /// The size of the picture, which shows the same scene at any
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    pub size: UVec2,
    /// Multiplies the workload's zoom
    #[arg(long, value_name = "N", default_value = "1", value_parser = zoom)]
    pub zoom: f32,
    /// Draw with 4 samples a pixel
    #[arg(long)]
    pub multisample: bool,
    /// Also print the least time that each pass took on the GPU
    #[arg(long)]
    pub passes: bool,
    /// Warm the renderer up before the first frame, as a window does, and print how long that took
    #[arg(long)]
    pub warm_up: bool,
    /// Record each frame and draw nothing, which times the CPU alone and needs no GPU
    #[arg(long, conflicts_with_all = ["picture", "passes"])]
    pub cpu_only: bool,
    /// The level of the `map` workload; the showcase's village by default
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
}

/// A layer's name may have a colon of its own, so only numbers after the last one count as gids.
fn blockers(text: &str) -> Result<BlockerLayer, !> {
    let picked = text.rsplit_once(':').and_then(|(name, gids)| {
        Some((name, gids.split(',').map(|gid| gid.trim().parse().ok()).collect::<Option<_>>()?))
    });
    let (layer, gids) = picked.map_or((text, None), |(name, gids)| (name, Some(gids)));
    Ok(BlockerLayer { layer: layer.into(), gids, height: None })
}

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0))
        .try_map(|name| choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("no such choice"))
}

fn numbers<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    text.split(separators).map(|word| word.trim().parse().ok()).collect::<Option<Vec<T>>>()?.try_into().ok()
}

#[derive(Clone, Copy)]
pub enum Spot {
    Pixel(Vec2),
    Point([f32; 3]),
}

fn spot(text: &str) -> Result<Spot, &'static str> {
    let pixel = numbers(text, &[',']).map(Vec2::from_array).filter(|pixel| pixel.is_finite());
    let point = numbers(text, &[',']).filter(|&point| Vec3::from(point).is_finite());
    pixel
        .map(Spot::Pixel)
        .or(point.map(Spot::Point))
        .ok_or("write two numbers, such as 320,200, or three for a 3D file")
}

fn angles(text: &str) -> Result<Vec2, &'static str> {
    let angles =
        numbers(text, &[',']).map(Vec2::from_array).filter(|it| it.x.is_finite() && (1.0..=90.0).contains(&it.y));
    angles.map(|degrees| degrees.map(f32::to_radians)).ok_or("write a yaw and a pitch from 1 to 90, such as -35,45")
}

fn size(text: &str) -> Result<UVec2, &'static str> {
    let size = numbers(text, &['x', 'X']).map(UVec2::from_array);
    size.filter(|size| size.min_element() > 0).ok_or("write a width and a height of at least 1, such as 1280x720")
}

fn crop(text: &str) -> Result<Rect, &'static str> {
    let area = numbers(text, &[','])
        .map(|[x, y, width, height]: [i32; 4]| Rect::new(x as f32, y as f32, width as f32, height as f32));
    area.filter(|area| !area.is_empty())
        .ok_or("write four whole numbers, the last two at least 1, such as 100,50,640,360")
}

fn zoom(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|zoom| (0.001..=1000.0).contains(zoom)).ok_or("write a number from 0.001 to 1000")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..f64::INFINITY).contains(seconds))
        .ok_or("write a number that is not negative")
}
