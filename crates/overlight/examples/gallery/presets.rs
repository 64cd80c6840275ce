//! The preset effects.

use overlight::{PRESETS, prelude::*};

use crate::Update;

const CELL: UVec2 = uvec2(320, 280);
const COLUMNS: u32 = 5;

/// A paved yard with two pillars.
fn yard() -> Scene {
    let mut scene = Scene::new();
    let paving = scene.add(Image::from_fn(1024, 1024, |x, y| {
        let x = x + y / 16 % 2 * 8;
        let shade = overlight::noise::hash(uvec2(x / 16, y / 16).as_ivec2(), 0) as f32 / u32::MAX as f32;
        Color::hex(0x687068).mix(Color::hex(0x485050), if x % 16 == 0 || y % 16 == 0 { 1.0 } else { 0.5 * shade })
    }));
    scene.add(Sprite::ground(paving));
    let pillar = scene.add(Image::from_fn(12, 30, |x, y| {
        Color::hex(0xc8c0b0).mix(Color::hex(0x585058), if y < 6 { 0.0 } else { 0.25 + x as f32 / 20.0 })
    }));
    for at in [vec2(-3.0, -14.0), vec2(30.0, 22.0)] {
        scene.add(Sprite::upright(pillar).at(at.x, at.y));
        scene.add(Blocker::rect(Rect::at(at - 6.0, vec2(12.0, 6.0))).height(24.0));
    }
    scene
}

fn staged(name: &str) -> overlight::Result<Scene> {
    let mut scene = yard();
    let effect = Emitter::new(scene.load_effect(name)?);
    let (emitter, zoom, hour) = match name {
        "smoke" | "rain" => (effect.at(0.0, 30.0), 2.0, 16.0),
        "clouds" => (effect, 0.5, 12.0),
        "lava" => (effect.at(-4.0, -42.0), 2.5, 20.0),
        "lightning" => (effect.at(0.0, 66.0), 1.6, 22.0),
        "explosion" => (effect.at(0.0, 16.0), 2.2, 20.0),
        "exhaust" => (effect.at(28.0, 30.0).raised(14.0), 3.0, 20.0),
        "living-noise" => {
            let title = scene.image_of_text("noise", TextStyle::new(104.0), 640, 192);
            (effect.mask(scene.add(title)).at(0.0, 4.0).on_screen(), 1.0, 0.0)
        }
        _ => (effect.at(0.0, 24.0), 3.0, 20.0),
    };
    scene.add(if emitter.is_on_screen { emitter.at(CELL.x as f32 / 2.0, CELL.y as f32 / 2.0) } else { emitter });
    scene.lighting.set_hour(hour);
    scene.camera.zoom = zoom;
    Ok(scene)
}

fn label(scene: &mut Scene, name: &str) {
    scene.on_screen().text(name, (8.0, 6.0), TextStyle::new(16.0), Color::WHITE);
}

/// All of them, side by side.
pub fn picture(headless: &mut Headless) -> overlight::Result<Image> {
    let cells = PRESETS.map(|(name, _)| {
        let mut scene = staged(name)?;
        scene.advance(if name == "explosion" { 0.2 } else { 4.0 });
        label(&mut scene, name);
        Ok(headless.picture(&scene, CELL.x, CELL.y)?)
    });
    let cells = cells.into_iter().collect::<overlight::Result<Vec<_>>>()?;
    Ok(Image::from_fn(COLUMNS * CELL.x, 2 * CELL.y, |x, y| {
        cells[(y / CELL.y * COLUMNS + x / CELL.x) as usize].get(x % CELL.x, y % CELL.y)
    }))
}

/// One of them, which starts again if it ends.
pub fn show(name: &str) -> overlight::Result<(Scene, Update)> {
    let start = staged(name)?;
    Ok((
        start.clone(),
        Box::new(move |scene| {
            if scene.emitters().len() == 0 {
                *scene = start.clone()
            }
        }),
    ))
}
