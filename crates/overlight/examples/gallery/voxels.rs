//! Hills of voxels with a crater, a glowing post, glass and a mesh, under the sun.

use overlight::prelude::*;

use crate::{Update, still};

pub fn show(scene: &mut Scene, _: SpriteId) -> overlight::Result<Update> {
    let mut voxels = Voxels::new();
    let turf = voxels.add_kind(VoxelKind::new(Color::hex(0x8f6a4a)).color(Side::Top, Color::hex(0x54944b)))?;
    for cell in (0..48 * 48).map(|index| ivec2(index % 48, index / 48)) {
        let height = 9.0 + 7.0 * overlight::noise::perlin(cell.as_vec2() / 18.0, 1).z;
        voxels.fill(cell.extend(0), (cell + 1).extend(height as i32), turf);
    }
    voxels.blast(vec3(32.0, 34.0, 10.0), 7.5);
    let [ember, ice] =
        [VoxelKind::new(Color::GOLD).glow(1.0), Color::SKY.faded(0.5).into()].map(|it| voxels.add_kind(it));
    voxels.fill((12, 30, 4), (14, 32, 18), ember?);
    voxels.fill((20, 12, 4), (30, 16, 19), ice?);

    *scene = Scene::new();
    let (land, ball) = (scene.add(voxels), scene.add(Mesh::sphere(3.0).coat(Color::hex(0xd9480f))));
    scene.add(Model::new(land));
    scene.add(Model::new(ball).at(32.0, 34.0).raised(6.0));
    scene.lighting.set_hour(15.5);
    (scene.background, scene.camera.position) = (Color::hex(0x1c2230), vec3(24.0, 24.0, 5.0));
    scene.camera.orbit = Some(Orbit::perspective(-0.6, 0.65, 76.0));
    still()
}
