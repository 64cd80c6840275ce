//! Explosions that light a ship's ridged hull. Click to add one.

use overlight::prelude::*;

const SIZE: UVec2 = uvec2(720, 280);
const BURNS_FOR: f32 = 1.4;

/// From 0 to 1, or nothing off the hull.
fn height(x: u32, y: u32) -> Option<f32> {
    let (along, aside) = (x as f32 / SIZE.x as f32, (y as f32 + 0.5 - SIZE.y as f32 / 2.0).abs());
    let beam = 136.0 * (1.0 - along.powi(3)) * (0.72 + 2.0 * along).min(1.0);
    let dome = (1.0 - (aside / beam).powi(2)).sqrt();
    let ridge = (((x as f32 + 0.5 * aside) / 5.0).sin() * 2.0).clamp(-1.0, 1.0) * f32::from(aside > 22.0);
    let spine = ((24.0 - aside) / 8.0).clamp(0.0, 1.0) * (1.0 - along);
    (aside < beam - 1.0).then_some(0.05 + 0.72 * dome + 0.03 * ridge + 0.2 * spine)
}

fn grey(level: f32) -> Color {
    Color::BLACK.mix(Color::WHITE, level)
}

fn add_ship(scene: &mut Scene) -> overlight::Result<()> {
    let paint = |brush: fn(u32, u32, f32) -> Color| {
        Image::from_fn(SIZE.x, SIZE.y, |x, y| height(x, y).map_or(Color::CLEAR, |height| brush(x, y, height)))
    };
    let hull = scene.add(paint(|x, _, _| Color::hex(if (150..190).contains(&x) { 0xc0583c } else { 0x9aa4b4 })));
    scene.set_map(hull, Map::Height(70), paint(|_, _, height| grey(height)))?;
    let ports = paint(|x, y, _| {
        let is_lit = x < 5 && y % 56 > 18 || x % 24 < 8 && (60..560).contains(&x) && (138..142).contains(&y);
        if is_lit { Color::SKY } else { Color::BLACK }
    });
    scene.set_map(hull, Map::Emissive, ports)?;
    let metal = scene.add(Material::new(Technique::AUTO).glossy(0.5, 40));
    scene.add(Sprite::ground(hull).material(metal));
    Ok(())
}

fn main() -> overlight::Result<()> {
    let mut scene = Scene::new();
    scene.background = Color::hex(0x05060f);
    add_ship(&mut scene)?;
    scene.lighting.ambient = Some(Color::hex(0x2c3450));
    (scene.lighting.bloom, scene.lighting.tone_map, scene.lighting.glow) = (Some(Bloom::default()), true, 3.0);
    let ball = scene.add(Image::from_fn(128, 128, |x, y| {
        let heat = (1.0 - (uvec2(x, y).as_vec2() - 63.5).length() / 64.0).max(0.0);
        Color::hex(0xff5a10).mix(Color::hex(0xfff0c0), heat).faded((2.0 * heat * heat).min(1.0))
    }));
    let fire = scene.add(Material::new(Technique::ADDITIVE).filter(Filter::Linear));

    let (mut explosions, mut next) = (Vec::new(), 0.0);
    overlight::run(scene, move |scene, frame| {
        let (now, clicked) = (scene.time() as f32, frame.pointer_on_ground().filter(|_| frame.pressed(Button::Left)));
        if now >= next || clicked.is_some() {
            let at =
                clicked.map_or((vec2(fastrand::f32(), fastrand::f32()) - 0.5) * vec2(760.0, 420.0), Vec3::truncate);
            let sprite = scene.add(Sprite::overhead(ball).anchor(0.5, 0.5).at(at.x, at.y).material(fire));
            let light = scene.add(Light::point(380.0).height(50.0).color(Color::hex(0xffa050)).on(sprite));
            explosions.push((now, sprite, light));
            next = now + 0.5;
        }
        explosions.retain(|&(started, sprite, light)| {
            let left = (1.0 - (now - started) / BURNS_FOR).max(0.0);
            (scene[sprite].scale, scene[sprite].tint) = (Vec2::splat(1.5 - left.powi(4)), Color::WHITE.faded(left));
            scene[light].intensity = 6.0 * left * left;
            left > 0.0 || !(scene.remove(sprite) && scene.remove(light))
        });
    })
}
