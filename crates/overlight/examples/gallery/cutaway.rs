//! A hero in a closed hall, and the opening that shows him.

use overlight::prelude::*;

use crate::Update;

pub fn show(scene: &mut Scene, _: SpriteId) -> overlight::Result<Update> {
    let mut voxels = Voxels::new();
    let [turf, stone, tile] = [0x54944b, 0xa8a090, 0xb8503c].map(|color| voxels.add_kind(Color::hex(color)));
    voxels.fill((-160, -160, -1), (160, 160, 0), turf?);
    voxels.fill((-16, -10, -1), (16, 10, 11), stone?);
    voxels.fill((-14, -8, 0), (14, 8, 11), Voxel::AIR);
    let tile = tile?;
    (0..6).for_each(|step| _ = voxels.fill((-17, 2 * step - 11, 11 + step), (17, 11 - 2 * step, 12 + step), tile));

    *scene = Scene::new();
    let (hall, look) = (scene.add(voxels), scene.load_sheet("assets/hero.json")?.frames[1]);
    scene.add(Model::new(hall));
    let hero = scene.add(Sprite::upright(look).scale(0.25).silhouette(Color::SKY));
    scene.add(Light::torch().radius(20.0).height(5.0).softness(0.3).on(hero));
    scene.lighting.set_hour(15.5);
    (scene.camera.position.z, scene.camera.orbit) = (5.0, Some(Orbit::perspective(-0.5, 0.6, 62.0)));
    scene.camera.cut_away(hero);
    Ok(Box::new(move |scene| scene[hero].position.x = 6.0 * (1.5 * scene.time() as f32).sin()))
}
