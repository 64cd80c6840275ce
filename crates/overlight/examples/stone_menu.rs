//! A menu on a rough stone wall, lit by the pointer.

use overlight::prelude::*;

const ITEMS: [&str; 3] = ["New game", "Continue", "Quit"];
const BLOCK: Vec2 = vec2(112.0, 56.0);

/// From 0 to 1, the same for the same cell.
fn chance(cell: Vec2) -> f32 {
    fastrand::Rng::with_seed((cell.x as i64 * 73_856_093 + cell.y as i64 * 19_349_663) as u64).f32()
}

fn noise(at: Vec2) -> f32 {
    let (cell, part) = (at.floor(), at - at.floor());
    let eased = part * part * (3.0 - 2.0 * part);
    let row = |y: f32| chance(cell + vec2(0.0, y)) * (1.0 - eased.x) + chance(cell + vec2(1.0, y)) * eased.x;
    row(0.0) * (1.0 - eased.y) + row(1.0) * eased.y
}

/// Brighter is higher, so the joints sink.
fn stone(x: u32, y: u32) -> Color {
    let at = uvec2(x, y).as_vec2();
    let laid = at + 5.0 * noise(at / 13.0) + vec2((at.y / BLOCK.y + 0.05).floor() * 0.43 * BLOCK.x, 0.0);
    let from_joint = (laid % BLOCK).min(BLOCK - laid % BLOCK).min_element();
    let rough = 0.25 * noise(at / 17.0) + 0.12 * noise(at / 6.0) + 0.05 * noise(at / 2.0);
    let height = (from_joint / 7.0).min(1.0).sqrt() * (0.45 + 0.2 * chance((laid / BLOCK).floor())) + rough;
    Color::hex(0x2a2622).mix(Color::hex(0xc9c0b0), height.min(1.0))
}

fn main() -> overlight::Result<()> {
    let mut scene = Scene::new();
    let wall = scene.add(Image::from_fn(1280, 720, stone));
    scene.add_bumps(wall, Bumps::Brightness(14.0))?;
    scene.add(Sprite::ground(wall));
    scene.lighting.ambient = Some(Color::hex(0x303448));
    let torch = scene.add(Light::torch().radius(520.0).height(70.0).intensity(2.4));

    overlight::run(scene, move |scene, frame| {
        let pointer = frame.pointer_on_ground().unwrap_or(vec3(-150.0, -40.0, 0.0)).truncate();
        scene[torch].position = pointer.extend(70.0);
        for (row, item) in ITEMS.into_iter().enumerate() {
            let middle = vec2(0.0, 100.0 * (row as f32 - 1.0));
            let is_pointed_at = Rect::at(middle - vec2(180.0, 40.0), vec2(360.0, 80.0)).contains(pointer);
            let (mut pen, style) = (scene.on_ground(), TextStyle::new(60.0).anchor(0.5, 0.5));
            pen.text(item, middle + (middle - pointer).clamp_length_max(300.0) / 50.0, style, Color::BLACK.faded(0.7));
            pen.text(item, middle, style, if is_pointed_at { Color::GOLD } else { Color::hex(0xe8e0d0) });
            if item == "Quit" && is_pointed_at && frame.pressed(Button::Left) {
                frame.quit();
            }
        }
    })
}
