//! The ready-made materials and one of the game's own, each half behind a wall.

use overlight::prelude::*;

use crate::Update;

const SWAY: &str = "
#import overlight::surface::{Fragment, Surface, Corner, surface_of}

fn displace(corner: Corner) -> vec2f {
    let height = 1.0 - corner.texel.y / corner.size.y;
    return vec2f(6.0 * height * corner.params.x * cos(corner.time), 0.0);
}

fn surface(fragment: Fragment) -> Surface {
    return surface_of(fragment.color);
}";

const CAP: Color = Color::hex(0xd9480f);

fn mushroom(x: u32, y: u32) -> Color {
    let at = uvec2(x, y).as_vec2() - vec2(11.5, 12.0);
    match (at.y <= 0.0, at.length() < 12.0) {
        (true, true) if ((at + 24.0) % 7.0 - 3.0).length() < 1.7 => Color::WHITE,
        (true, true) => CAP,
        (false, _) if at.x.abs() < 3.0 + at.y / 6.0 => {
            Color::hex(if at.y < 3.0 || at.x > 2.0 { 0xcdb999 } else { 0xf6edd0 })
        }
        _ => Color::CLEAR,
    }
}

pub fn show(scene: &mut Scene, _: SpriteId) -> overlight::Result<Update> {
    *scene = Scene::new();
    scene.background = Color::hex(0x2f5d43);
    scene.camera = Camera { zoom: 3.0, position: vec3(80.0, 16.0, 0.0), pixel_perfect: true, ..Camera::default() };
    let look = scene.add(Image::from_fn(24, 26, mushroom));
    let wall = scene.add(Image::from_fn(200, 22, |x, y| {
        Color::hex(if y % 6 == 5 || (x + y / 6 * 6) % 12 == 0 { 0x565a70 } else { 0x7a8090 })
    }));
    scene.add(Sprite::upright(wall).at(80.0, 56.0));

    let palette = scene.add(Image::from_fn(1, 2, |_, row| [CAP, Color::hex(0x8a3ffc)][row as usize]));
    let sway = Technique::MASKED.shader(scene.add(Shader::new("sway", SWAY)));
    let materials = [
        ("dissolve", Material::dissolve(scene, Color::GOLD), 0.45),
        ("hit flash", Material::hit_flash(scene, Color::WHITE), 0.7),
        ("outline", Material::outline(scene, Color::GOLD), 0.0),
        ("palette swap", Material::palette_swap(scene, palette), 1.0),
        ("sway", Material::new(sway).margin(6.0), 1.0),
    ];
    let names = materials.each_ref().map(|it| it.0);
    for (x, (_, material, amount)) in (0..).map(|i| 40.0 * i as f32).zip(materials) {
        let sprite = Sprite::upright(look).material(scene.add(material)).params([amount, 0.0, 0.0, 0.0]);
        for y in [0.0, 52.0] {
            scene.add(sprite.clone().at(x, y).silhouette(Color::SKY));
        }
    }
    Ok(Box::new(move |scene| {
        for (x, name) in (0..).map(|i| 40.0 * i as f32).zip(names) {
            scene.overhead_at(vec3(x, 4.0, 0.0)).text(
                name,
                Vec2::ZERO,
                TextStyle::new(5.0).anchor(0.5, 0.0),
                Color::WHITE,
            );
        }
    }))
}
