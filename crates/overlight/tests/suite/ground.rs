//! Decals, foliage, water and the fluid together.

use overlight::{Memory, prelude::*};

use crate::{harness::*, water::POND};

/// A misty pond with grass around it, and a wounded walker who is not there yet.
fn marsh(origin: Vec2) -> (Scene, SpriteId, ImageId) {
    let mut scene = stage();
    scene.camera.position += origin.extend(0.0);
    let [floor, tuft, body] = [(512, 512, GREY), (2, 10, Color::GREEN), (12, 20, Color::YELLOW)]
        .map(|(x, y, color)| plain(&mut scene, x, y, color));
    scene.add(Sprite::ground(floor).at(origin.x + 128.0, origin.y + 128.0));
    scene.add(Water::rect(POND.moved(origin)));
    scene
        .scatter(Rect::new(0.0, 40.0, 256.0, 50.0), 6.0, |at, _| {
            Some(Sprite::foliage(tuft).at(origin.x + at.x.round(), origin.y + at.y.round()))
        })
        .unwrap();
    let (blood, mist) = (scene.add(Dye::blood()), scene.add(Dye::mist(12.0)));
    let walker = scene.add(Sprite::upright(body).at(origin.x + 170.0, origin.y + 50.0).silhouette(Color::RED));
    scene.add(Plume::new(mist, f32::INFINITY).density(0.3));
    scene.add(Plume::new(blood, 8.0).on(walker));
    (scene, walker, tuft)
}

/// Scene 22, and promise 3.
#[test]
fn a_hidden_enemy_leaves_no_trace() {
    let mut studio = Studio::open();
    let mut run = |has_enemy: bool, has_wall: bool| {
        let (mut scene, enemy, mark) = marsh(Vec2::ZERO);
        scene.add(Eye::new(300.0).at(32.0, 128.0));
        if has_wall {
            scene.add(Blocker::rect(Rect::new(96.0, -400.0, 32.0, 1e3)));
        }
        scene.explore(Team(0), Rect::new(0.0, 0.0, 256.0, 256.0)).unwrap();
        let blood = scene.dyes().next().unwrap().0;
        scene[enemy].visible = has_enemy;
        let mut step = |scene: &mut Scene, time: f32| {
            let at = vec3(140.0, 50.0 + 90.0 * time, 0.0);
            scene[enemy].position = at;
            if has_enemy {
                scene.add(Decal::new(mark).at(at.x, at.y));
                scene.bake(Decal::new(mark).at(at.x + 9.0, at.y));
                scene.spill(blood, at, 9.0, 1.0);
                scene.blast(at, 30.0, 1.0);
            }
        };
        [(); 4].map(|()| studio.film(&mut scene, 15, 0.27, &mut step))
    };
    run(true, true).iter().zip(&run(false, true)).for_each(|(with, without)| assert_same(with, without, 0));
    assert!(run(true, false)[3] != run(false, false)[3]);
}

/// Promise 9.
#[test]
fn the_ground_moves_alike_on_every_run_and_at_any_frame_rate() {
    let mut studio = Studio::open();
    let mut run = |rate: u32| {
        let (mut scene, walker, _) = marsh(Vec2::ZERO);
        studio.film(&mut scene, rate, 1.2, |scene, time| scene[walker].position.y = 50.0 + 70.0 * time)
    };
    let usual = run(60);
    assert_same(&run(60), &usual, 0);
    for rate in [30, 120] {
        let picture = run(rate);
        let differences = picture.texels().iter().zip(usual.texels()).map(|(&a, &b)| difference(a, b));
        // A plume is where its carrier is when a frame is drawn.
        let unlike = differences.filter(|&difference| difference > 6).count();
        assert!(unlike < 60, "{unlike} at {rate}: {:?}", [keep(&picture, "found"), keep(&usual, "expected")]);
    }
}

/// Scene 24. The wind and the noise go by the place, so they are left out.
#[test]
fn decals_and_trails_are_the_same_far_from_the_origin() {
    let mut studio = Studio::open();
    let [near, far] = [0.0, 32_768.0 * 32.0].map(|shift| {
        let (mut scene, walker, mark) = marsh(Vec2::splat(shift));
        let (dyes, water): (Vec<_>, _) = (scene.dyes().map(|dye| dye.0).collect(), scene.waters().next().unwrap().0);
        dyes.into_iter().for_each(|dye| _ = scene.remove(dye));
        scene[water] = crate::water::ink(scene[water].clone());
        scene.wind.strength = 0.0;
        scene.add(Decal::new(mark).at(shift + 20.0, shift + 20.0).scale(3.0));
        scene.bake(Decal::new(mark).at(shift + 60.0, shift + 20.0).scale(3.0));
        studio.film(&mut scene, 8, 1.0, |scene, _| scene[walker].position.y += 8.0)
    });
    let unlike = near.texels().iter().zip(far.texels()).filter(|&(&a, &b)| difference(a, b) > 2).count();
    assert!(unlike < 12, "{unlike}: {:?}", [keep(&near, "near"), keep(&far, "far")]);
}

/// Scene 25, and promise 10.
#[test]
fn the_ground_survives_any_size_and_costs_nothing_once_it_is_gone() {
    let (mut scene, _, mark) = marsh(Vec2::ZERO);
    scene.bake(Decal::new(mark).at(20.0, 20.0));
    let mut headless = fresh();
    let first = headless.picture(&scene, SIZE, SIZE).unwrap();
    [(0, 0), (1, 1), (3, 5)].into_iter().for_each(|(x, y)| _ = headless.picture(&scene, x, y).unwrap());
    assert_same(&headless.picture(&scene, SIZE, SIZE).unwrap(), &first, 0);
    headless.picture(&white_stage(), SIZE, SIZE).unwrap();
    assert!(headless.stats().passes == 1 && headless.stats().draws == 1);
}

fn load(objects: &str) -> Result<Scene, overlight::LoadError> {
    let map = format!(
        r##"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">
          <properties><property name="wind" value="0"/></properties>
          <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="tiles.png"/>
            <tile id="1" type="Water"><properties><property name="color" value="#0000ff"/><property name="clarity" value="0"/>
              <property name="foam" value="0"/><property name="waves" value="0"/><property name="reflection" value="0"/></properties></tile>
            <tile id="2" class="foliage"/></tileset>
          <layer name="floor" width="4" height="2"><data encoding="csv">1,1,1,2,1,1,1,1</data></layer>
          <objectgroup>{objects}</objectgroup></map>"##
    );
    let mut png = Vec::new();
    let tiles = Image::from_fn(64, 16, |x, y| {
        if x < 48 { [Color::WHITE, GREY, Color::GREEN][x as usize / 16] } else { unique(16, 16).get(x - 48, y) }
    });
    overlight::encode_png(&tiles, &mut png).unwrap();
    Ok(overlight::import(&Memory::default().with("map.tmx", map.into_bytes()).with("tiles.png", png), "map.tmx")?.scene)
}

#[test]
fn a_designer_sets_all_of_it_up_in_tiled() {
    let decals = r#"<object class="decal" gid="2147483652" x="4" y="20" width="16" height="16"/>
        <object class="decal" gid="4" x="24" y="30" width="16" height="16"><properties><property name="baked" value="false"/></properties></object>"#;
    let mut scene = load(decals).unwrap();
    scene.camera.show_from(Vec2::ZERO, uvec2(64, 32));
    assert_eq!((scene.baked().0.len(), scene.decals().count(), scene.wind.strength), (1, 1, 0.0));
    assert_pixels(&shoot_with(&scene, (64, 32), 1), 0, |x, y| match () {
        () if within(x, y, [4, 4, 16, 16]) => unique(16, 16).get(19 - x, y - 4),
        () if within(x, y, [24, 14, 16, 16]) => unique(16, 16).get(x - 24, y - 14),
        () if within(x, y, [48, 0, 16, 16]) => Color::BLUE,
        () => Color::WHITE,
    });

    let shapes = r#"<object class="water" x="0" y="0" width="20" height="20"><ellipse/><properties><property name="flow_x" value="2"/></properties></object>
        <object class="foliage" x="32" y="0" width="32" height="32"/>"#;
    let scene = load(shapes).unwrap();
    assert!(
        scene.water_at(vec3(1.0, 1.0, 0.0)).is_none()
            && scene[scene.water_at(vec3(10.0, 10.0, 0.0)).unwrap()].flow == vec2(2.0, 0.0)
    );
    assert!(
        scene.sprites().len() == 16
            && scene.sprites().iter().all(|(_, tuft)| tuft.sway == 1.0 && tuft.position.x >= 32.0)
    );

    for (object, cause) in [
        (r#"<object name="puddle" class="water" x="1" y="1"><point/></object>"#, "water must be"),
        (r#"<object name="puddle" class="decal" x="1" y="1" width="4" height="4"/>"#, "must be a tile object"),
        (
            r#"<object name="puddle" class="water" width="4" height="4"><properties><property name="depth" value="deep"/></properties></object>"#,
            "`depth`",
        ),
    ] {
        let message = load(object).unwrap_err().to_string();
        assert!(message.contains("puddle") && message.contains(cause), "{message}");
    }
}
