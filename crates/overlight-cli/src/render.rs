//! `overlight render`

use anyhow::{Context, bail, ensure};
use indicatif::ProgressIterator;
use overlight::{FileSystem, prelude::*};

use crate::{
    gear::Gear,
    hero::Hero,
    options::{RenderOptions, StageOptions},
    output,
    stage::{self, Stage},
};

pub fn run(options: &RenderOptions) -> anyhow::Result<()> {
    let (path, file) = (&options.output, options.stage.file.display());
    let is_gif = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "png" => false,
        "gif" => true,
        _ => bail!("cannot write {}: the name must end in .png or .gif", path.display()),
    };
    ensure!(
        is_gif || options.frames.get() == 1,
        "cannot write {}: several frames need a name that ends in .gif",
        path.display()
    );
    let is_input =
        path.canonicalize().is_ok_and(|output| options.stage.file.canonicalize().is_ok_and(|input| input == output));
    ensure!(!is_input, "cannot write {}: it is the file that is being drawn", path.display());

    for (is_given, name) in
        [(options.stage.torch, "--torch"), (options.stage.eye, "--eye"), (options.stage.cutaway, "--cutaway")]
    {
        ensure!(options.stage.hero.is_some() || !is_given, "{name} needs a hero; add --hero X,Y");
    }
    let mut stage = staged(&options.stage)?;
    let size = match stage.scene.camera.orbit {
        Some(_) if options.crop.is_some() => bail!("{file}: --crop is for 2D levels; use --size and --zoom"),
        Some(_) => options.stage.size.unwrap_or(Window::default().size),
        None => frame_level(&mut stage, options)?,
    };
    let scene = stage.scene;

    let mut headless = Headless::new()?;
    let mut draw =
        |scene: &Scene| headless.picture(scene, size.x, size.y).with_context(|| format!("cannot draw {file}"));
    if !is_gif {
        return output::write_png(path, &draw(&scene)?);
    }
    output::write_gif(path, scene, (0..options.frames.get()).progress(), draw)
}

fn staged(options: &StageOptions) -> anyhow::Result<Stage> {
    let (file, path) = stage::described(&FileSystem, options)?;
    let mut stage = Stage::build(&FileSystem, &file, &path)?;
    stage.notes.iter().for_each(|note| tracing::warn!("{note}"));
    if let Some(position) = stage.apply(options)? {
        let hero = *stage.hero.insert(Hero::add(&mut stage.scene, position, options.silhouette));
        Gear::of(options, &stage.scene).put_on(&mut stage.scene, &hero, options.silhouette);
    }
    stage.aim(options);
    stage.scene.advance(options.time);
    Ok(stage)
}

/// Points a 2D camera at what is asked for, and returns the size of its picture.
fn frame_level(stage: &mut Stage, options: &RenderOptions) -> anyhow::Result<UVec2> {
    let (frame, hero, scene, file) = (stage.frame(), stage.hero, &mut stage.scene, options.stage.file.display());
    let zoom = options.stage.zoom.unwrap_or(1.0);
    let area = match (options.crop, options.stage.size) {
        (Some(crop), _) => crop.moved(frame.min),
        (None, Some(size)) => {
            let middle =
                hero.map_or(frame.center(), |hero| scene.camera.projection.project(scene[hero.sprite].position));
            Rect::at((middle - size.as_vec2() / zoom / 2.0).floor(), size.as_vec2() / zoom)
        }
        (None, None) => frame,
    };
    ensure!(!area.is_empty(), "{file}: the level is 0 pixels wide or high, so there is nothing to draw");
    let size = (area.size() * zoom).round().as_uvec2().max(UVec2::ONE);
    (scene.camera.zoom, scene.camera.parallax) = (zoom, false);
    scene.camera.pixel_perfect = zoom.fract() == 0.0;
    scene.camera.show_from(area.min, size);
    Ok(size)
}
