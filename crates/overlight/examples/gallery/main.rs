//! One short example of each feature, each in a file of its own.
//!
//! With no argument it draws them all into `docs/pictures`. With the name of one, or of a preset effect, it shows that
//! in a window.

mod canvas;
mod cutaway;
mod decals;
mod fluid;
mod fog;
mod foliage;
mod glass;
mod lights;
mod materials;
mod mirrors;
mod presets;
mod selection;
mod silhouettes;
mod voxels;
mod water;

use std::{error::Error, fs::File};

use overlight::{PRESETS, prelude::*};

const SIZE: UVec2 = uvec2(640, 360);
/// A picture is of the moment after this many frames, at 30 a second.
const FRAMES: u32 = 60;

/// What runs on every frame.
type Update = Box<dyn FnMut(&mut Scene)>;
/// Changes the yard, or puts another scene in its place. It is given the hero.
type Example = fn(&mut Scene, SpriteId) -> overlight::Result<Update>;

const EXAMPLES: [(&str, Example); 14] = [
    ("canvas", canvas::show),
    ("cutaway", cutaway::show),
    ("decals", decals::show),
    ("fluid", fluid::show),
    ("fog", fog::show),
    ("foliage", foliage::show),
    ("glass", glass::show),
    ("lights", lights::show),
    ("materials", materials::show),
    ("mirrors", mirrors::show),
    ("selection", selection::show),
    ("silhouettes", silhouettes::show),
    ("voxels", voxels::show),
    ("water", water::show),
];

/// For an example in which the game moves nothing.
fn still() -> overlight::Result<Update> {
    Ok(Box::new(|_| {}))
}

fn staged(example: Example) -> overlight::Result<(Scene, Update)> {
    let mut scene = overlight::load("assets/yard.tmx")?;
    let look = scene.load_sheet("assets/hero.json")?.frames[1];
    let hero = scene.add(Sprite::upright(look).at(256.0, 192.0));
    scene.camera = Camera { position: vec3(256.0, 176.0, 0.0), zoom: 2.0, pixel_perfect: true, ..Camera::default() };
    scene.background = Color::BLACK;
    let update = example(&mut scene, hero)?;
    Ok((scene, update))
}

fn draw_all() -> Result<(), Box<dyn Error>> {
    let save = |name: &str, picture: &Image| -> Result<(), Box<dyn Error>> {
        println!("docs/pictures/{name}.png");
        Ok(overlight::encode_png(picture, File::create(format!("../../../docs/pictures/{name}.png"))?)?)
    };
    let mut headless = Headless::new()?;
    for (name, example) in EXAMPLES {
        let (mut scene, mut update) = staged(example)?;
        for frame in 1..=FRAMES {
            scene.advance(1.0 / 30.0);
            update(&mut scene);
            // The fluid and the fog move on only in frames that are drawn.
            let picture = headless.picture(&scene, SIZE.x, SIZE.y)?;
            if frame == FRAMES {
                save(name, &picture)?;
            }
        }
    }
    save("presets", &presets::picture(&mut headless)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"))?;
    let Some(name) = std::env::args().nth(1) else { return draw_all() };
    let (scene, mut update) = match EXAMPLES.iter().find(|example| example.0 == name) {
        Some(&(_, example)) => staged(example)?,
        None if PRESETS.iter().any(|preset| preset.0 == name) => presets::show(&name)?,
        None => {
            let names = [&EXAMPLES.map(|it| it.0)[..], &PRESETS.map(|it| it.0)].concat();
            return Err(format!("choose one of {}", names.join(", ")).into());
        }
    };
    Ok(Window { title: name, size: SIZE, ..Window::default() }.run(scene, move |scene, _| update(scene))?)
}
