//! The game of docs/tutorial.md: find the coins in a dark yard.

use overlight::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples"))?;
    Ok(play()?)
}

fn play() -> overlight::Result<()> {
    let mut scene = overlight::load("assets/yard.tmx")?;
    let sheet = scene.load_sheet("assets/hero.json")?;
    let (walk, stand) = (sheet.clip("walk")?, sheet.clip("stand")?);
    let hero = scene.add(Sprite::upright(sheet.frames[0]).at(256.0, 192.0).silhouette(Color::SKY));
    scene.camera = Camera { zoom: 3.0, pixel_perfect: true, bounds: Some(scene.level().frame()), ..Camera::default() };
    scene.camera.follow(hero);

    scene.lighting.set_hour(22.0);
    scene.add(Light::torch().on(hero));
    let fire = scene.load_effect("fire")?;
    scene.add(Emitter::new(fire).at(262.0, 176.0).scenery());

    scene.add(Eye::new(150.0).on(hero));
    let coin = scene.load_image("assets/coin.png")?;
    let places = [(170.0, 100.0), (340.0, 256.0), (200.0, 270.0), (430.0, 180.0)];
    let mut coins = places.map(|(x, y)| scene.add(Sprite::upright(coin).at(x, y).silhouette(Color::GOLD))).to_vec();

    let reeds = Sprite::foliage(scene.load_image("assets/reeds.png")?).anchor(0.5, 0.68);
    scene.scatter(Rect::new(140.0, 230.0, 130.0, 70.0), 5.0, |at, _| Some(reeds.clone().at(at.x, at.y)))?;

    overlight::run(scene, move |scene, frame| {
        let step = frame.arrows() * 80.0 * frame.dt;
        let feet = scene.walk(scene[hero].position, step, 5.0);
        scene[hero].position = feet;
        scene.face(hero, step);
        scene.play(hero, if step == Vec3::ZERO { stand } else { walk });

        coins.retain(|&coin| scene[coin].position.distance(feet) > 10.0 || !scene.remove(coin));
        let mut pen = scene.on_screen();
        pen.glass(Rect::new(16.0, 16.0, 180.0, 44.0), 22.0, Glass::SMOKED);
        pen.text(&format!("Coins left: {}", coins.len()), (38.0, 26.0), 20.0, Color::GOLD);
    })
}
