use overlight::prelude::*;

use super::{Game, VIEW, movers::Movers, sprites::hue, stage};

const MATERIALS: u32 = 16;

const SHADED_IMAGE: &str = "
#import overlight::surface::{Fragment, Surface, surface_of, material_image, material_params}

fn surface(fragment: Fragment) -> Surface {
    let texel = material_image(fragment.material, 0u, fragment.texel);
    return surface_of(fragment.color * texel * material_params(fragment.material, 0u));
}";

/// Shapes of four kinds, and after every tenth a label whose number changes about once a second.
pub fn shapes_and_labels(count: u32) -> Game {
    let mut scene = stage();
    let technique = Technique::ALPHA.shader(scene.add(Shader::new("shaded image", SHADED_IMAGE)));
    let material = |i: u32| {
        let image = scene.add(Image::from_fn(8, 8, |x, y| {
            hue(i * 4).mix(Color::WHITE, if (x + y * i) % 8 < 2 { 0.6 } else { 0.0 })
        }));
        scene.add(Material::new(technique).image(image).params(Vec4::splat(0.6 + 0.025 * i as f32)))
    };
    let materials: Vec<_> = (0..MATERIALS).map(material).collect();
    let movers = Movers::scatter(0..count, 0, VIEW, 24.0);
    Game::new(scene, move |scene| {
        let seconds = scene.time();
        let mut pen = scene.on_screen();
        for (i, at) in movers.positions(seconds) {
            let paint = Paint::from(materials[(i % MATERIALS) as usize]);
            match i / MATERIALS % 4 {
                0 => pen.rect(Rect::at(at, vec2(12.0, 8.0)), paint),
                1 => pen.rounded_rect(Rect::at(at, vec2(16.0, 10.0)), 3.0, paint.border(1.0, Color::WHITE)),
                2 => pen.circle(at, 5.0, paint),
                _ => pen.line(at, at + vec2(12.0, 6.0), 2.0, paint),
            }
            if i % 10 == 9 {
                let points = (i / 10 + (seconds + f64::from(i % 601) / 601.0) as u32) % 1000;
                pen.text(&format!("HP {points}"), at, 11.0, paint);
            }
        }
    })
}
