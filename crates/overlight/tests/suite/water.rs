//! Water: its shapes, its bed, what it mirrors, and those who wade in it.

use overlight::prelude::*;

use crate::harness::*;

pub const POND: Rect = Rect::new(48.0, 96.0, 160.0, 128.0);

/// Still, with no foam, and all its own colour wherever it has depth.
pub fn ink(water: Water) -> Water {
    Water { color: Color::BLUE, clarity: 0.0, waves: 0.0, reflection: 0.0, foam: 0.0, ..water }
}

fn is_in_pond(x: u32, y: u32) -> bool {
    POND.contains(middle_of(x, y))
}

#[test]
fn water_is_marked_by_a_shape_a_mesh_or_tiles() {
    let mesh = Mesh::plane(POND.size()).moved(POND.center().x, POND.center().y, 0.0);
    for (water, samples) in [(Water::rect(POND), 1), (Water::of_mesh(&mesh), 4)] {
        let mut scene = white_stage();
        let water = scene.add(ink(water));
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 0, |x, y| {
            if is_in_pond(x, y) { Color::BLUE } else { Color::WHITE }
        });
        assert_eq!(
            [vec3(60.0, 100.0, 0.0), vec3(60.0, 90.0, 0.0), vec3(60.0, 100.0, 1.0)].map(|at| scene.water_at(at)),
            [Some(water), None, None]
        );
        scene.remove(water);
        assert_pixels(&shoot(&scene), 0, |_, _| Color::WHITE);
    }

    let (mut scene, mut level) = (stage(), Level::new(Grid::orthogonal(16, 16)));
    let [mut bed, mut banks] = <[TileMap; 2]>::default();
    let (water, bank) = (scene.add(ink(Water::default())), scene.add(masked(16, 16, Color::GREEN, |x, y| x < y)));
    bed.fill((3, 6), (10, 8), level.add_tile(plain(&mut scene, 16, 16, Color::YELLOW)));
    banks.set((5, 7), level.add_tile(bank));
    level.add_layer(Layer::of_tiles("pond", bed).water(water));
    level.add_layer(Layer::of_tiles("banks", banks).stance(StanceKind::Ground));
    scene.set_level(level);
    assert_pixels(&shoot(&scene), 0, |x, y| match () {
        () if within(x, y, [80, 112, 16, 16]) && x - 80 < y - 112 => Color::GREEN,
        () if is_in_pond(x, y) => Color::BLUE,
        () => Color::BLACK,
    });
    assert_eq!([60.0, 40.0].map(|x| scene.water_at(vec3(x, 100.0, 0.0))), [Some(water), None]);
}

#[test]
fn water_is_tinted_by_its_depth_and_foams_at_the_shore() {
    let mut flat = white_stage();
    let water = flat.add(Water { clarity: 0.3, ..ink(Water::rect(POND)) });
    let picture = shoot(&flat);
    let reds = [49, 54, 62, 80, 128].map(|x| picture.get(x, 160).r);
    assert!(reds[..4].is_sorted_by(|a, b| a > b) && reds[3] == reds[4], "{reds:?}");
    flat[water].foam = 0.2;
    let foamy = shoot(&flat);
    assert!(
        foamy.get(48, 160).r > 190
            && foamy.get(48, 160).r > picture.get(48, 160).r + 60
            && foamy.get(80, 160) == picture.get(80, 160)
    );

    // Steps that go down by 4, seen from straight above. The first is dry.
    let mut deep = stage();
    let step = deep.add(Mesh::plane(vec2(32.0, 256.0)));
    (0..8).for_each(|i| _ = deep.add(Model::new(step).at(16.0 + 32.0 * i as f32, 128.0).raised(12.0 - 4.0 * i as f32)));
    deep.add(Water { clarity: 0.5, ..ink(Water::rect(Rect::new(0.0, 0.0, 256.0, 256.0))).raised(10.0) });
    deep.camera.orbit = Some(Orbit::orthographic(0.0, std::f32::consts::FRAC_PI_2));
    let picture = shoot(&deep);
    assert_eq!(picture.get(16, 128), Color::WHITE);
    for i in 1..6 {
        // Two steps are one clarity.
        let [upper, lower] = [i, i + 2].map(|i| f32::from(picture.get(16 + 32 * i, 128).r));
        assert!(upper > 10.0 && (lower - upper / 2.0).abs() < 2.0, "{i}: {upper} and {lower}");
    }
}

#[test]
fn water_bends_its_bed_and_never_what_stands_in_front() {
    let mut scene = stage();
    let (bed, post) = (
        scene.add(Image::from_fn(256, 256, |x, _| if x < 150 { Color::BLACK } else { Color::WHITE })),
        plain(&mut scene, 20, 120, Color::RED),
    );
    scene.add(Sprite::ground(bed).at(128.0, 128.0));
    scene.add(Water { color: GREY, clarity: 99.0, waves: 3.0, ..ink(Water::rect(POND)) });
    let alone = shoot(&scene);
    let edges: std::collections::BTreeSet<_> =
        (130..190).filter_map(|y| (140..160).find(|&x| alone.get(x, y).g > 150)).collect();
    assert!(edges.len() > 3, "{edges:?}");
    scene.add(Sprite::upright(post).at(128.0, 240.0));
    assert_pixels(
        &shoot(&scene),
        0,
        |x, y| if within(x, y, [118, 120, 20, 120]) { Color::RED } else { alone.get(x, y) },
    );
}

#[test]
fn still_water_mirrors_what_stands_beside_it() {
    for kind in 0..3 {
        let (mut scene, art) = (stage(), unique(32, 48));
        let image = scene.add(art.clone());
        match kind {
            0 => _ = scene.add(Sprite::upright(image).at(128.0, 88.0)),
            1 => {
                let (mut level, mut tiles) = (Level::new(Grid::orthogonal(16, 16)), TileMap::default());
                tiles.set((7, 5), level.add_tile(TileKind::new(image).offset(0.0, -8.0).stance(StanceKind::Upright)));
                level.add_layer(Layer::of_tiles("posts", tiles));
                scene.set_level(level);
            }
            _ => {
                let coat = Coat { image: Some(image), filter: Filter::Nearest, ..Coat::default() };
                let mesh = scene.add(Mesh::cuboid(vec3(32.0, 0.01, 48.0)).coat(coat));
                scene.add(Model::new(mesh).at(128.0, 88.0));
            }
        }
        scene.add(Water { reflection: 0.5, ..ink(Water::rect(POND)) });
        let picture = shoot(&scene);
        assert_pixels(&picture, 1, |x, y| {
            is_in_pond(x, y).then(|| {
                if within(x, y, [112, 96, 32, 40]) {
                    Color::BLUE.mix(picture.get(x, 175 - y), 0.5)
                } else {
                    Color::BLUE
                }
            })
        });
        assert_eq!(picture.get(120, 50), art.get(8, 10));
    }
}

#[test]
fn a_mirror_image_is_where_the_geometry_puts_it_under_a_3d_camera() {
    for orbit in [Orbit::orthographic(0.7, 0.6), Orbit::perspective(-2.0, 0.5, 400.0)] {
        let mut scene = stage();
        let ball = scene.add(Mesh::sphere(12.0).coat(Color::RED));
        scene.add(Model::new(ball).at(128.0, 128.0).raised(30.0));
        scene.add(Water { reflection: 1.0, ..ink(Water::circle(200.0)).at(128.0, 128.0).raised(5.0) });
        scene.camera.orbit = Some(orbit);
        let (picture, framing) = (shoot(&scene), scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0));
        let [real, mirrored] = [42.0, -32.0].map(|z| framing.to_screen(vec3(128.0, 128.0, z)));
        assert_pixels(&picture, 0, |x, y| {
            match middle_of(x, y).distance(real).min(middle_of(x, y).distance(mirrored)) {
                ..8.0 => Some(Color::RED),
                15.0..24.0 => Some(Color::BLUE),
                _ => None,
            }
        });
    }
}

#[test]
fn a_wader_sinks_to_a_waterline_and_shows_no_silhouette_for_it() {
    for is_mesh in [false, true] {
        let mut scene = white_stage();
        scene.add(Water { depth: 0.5, ..ink(Water::rect(POND)) });
        let (body, mesh) =
            (plain(&mut scene, 16, 40, Color::RED), scene.add(Mesh::cuboid(vec3(16.0, 0.01, 40.0)).coat(Color::RED)));
        // On land, in the water, and on a bridge over it.
        for (x, z) in [(24.0, 0.0), (100.0, 0.0), (160.0, 4.0)] {
            match is_mesh {
                true => _ = scene.add(Model::new(mesh).at(x, 160.0).raised(z).silhouette(Color::MAGENTA)),
                false => _ = scene.add(Sprite::upright(body).at(x, 160.0).raised(z).silhouette(Color::MAGENTA)),
            }
        }
        let picture = shoot(&scene);
        let rows = [24, 100, 160]
            .map(|x| bounds_of(&picture.cropped(x, 0, 1, SIZE), |color| color == Color::RED))
            .map(|it| [it.min.y, it.max.y]);
        assert!(
            rows[0] == [120.0, 160.0]
                && rows[1][0] == 128.0
                && (160.0..=161.0).contains(&rows[1][1])
                && rows[2] == [116.0, 156.0],
            "{rows:?}"
        );
        assert_eq!(count(&picture, Color::MAGENTA), 0, "{}", keep(&picture, "waders"));
    }
}

#[test]
fn rings_spread_from_a_wader_and_not_from_the_bank() {
    let mut studio = Studio::open();
    let mut ringed = |y: f32, seconds: f32| {
        let mut scene = white_stage();
        scene.add(ink(Water::rect(POND)));
        let body = plain(&mut scene, 8, 8, Color::RED);
        let wader = scene.add(Sprite::upright(body).tint(Color::CLEAR).at(128.0, y).actor());
        studio.film(&mut scene, 8, 0.375, |scene, _| scene[wader].position.x += 1.0);
        scene.advance(0.0);
        scene.remove(wader);
        bounds_of(&studio.film(&mut scene, 4, seconds, |_, _| {}), |color| (6..250).contains(&color.r))
    };
    let [early, late] = [0.25, 0.75].map(|seconds| ringed(160.0, seconds));
    assert!(
        early.center().distance(vec2(130.0, 160.0)) < 2.0 && late.size().x > early.size().x + 12.0,
        "{early:?} {late:?}"
    );
    assert!(ringed(160.0, 2.0).is_empty() && ringed(92.0, 0.5).is_empty());
}

#[test]
fn ripples_move_with_the_flow() {
    let mut studio = Studio::open();
    let mut after = |flow: f32| {
        let mut scene = white_stage();
        scene.add(Water::rect(Rect::new(-500.0, -500.0, 1e3, 1e3)).flow(flow, 0.0));
        studio.film(&mut scene, 1, 1.0, |_, _| {})
    };
    let (still, flowing) = (after(0.0), after(2.0));
    assert!(still != flowing);
    assert_same(&flowing.cropped(32, 0, 200, 200), &still.cropped(0, 0, 200, 200), 2);
}

/// Promise 5.
#[test]
fn water_takes_light_shadow_and_fog_as_a_floor_does_and_glints() {
    let mut scene = dark_stage();
    scene.add(Water { color: Color::WHITE, ..ink(Water::rect(POND)) });
    let light = Light::point(200.0).at(128.0, 110.0).height(40.0).intensity(0.4);
    scene.add(light);
    scene.add(Blocker::polyline([vec2(160.0, 0.0), vec2(160.0, 256.0)]));
    let picture = shoot(&scene);
    // Its light wraps by 0.3.
    let lit = |x, y| {
        let (way, at) = (light.position - middle_of(x, y).extend(0.0), middle_of(x, y).extend(0.0));
        under_light(Color::WHITE, light_on(&light, at, way.normalize()) * (way.normalize().z + 0.3) / 1.3)
    };
    assert_pixels(&picture, 2, |x, y| {
        (is_in_pond(x, y) && !(98..162).contains(&x)).then(|| if x > 160 { Color::BLACK } else { lit(x, y) })
    });
    // The viewer looks down at 45 degrees, so the glint lies as far in front of the light as that is high.
    assert!(picture.get(128, 150).r > lit(128, 150).r + 40);

    scene.add(Eye::new(40.0).at(70.0, 200.0));
    assert_pixels(&shoot(&scene), 0, |x, y| match middle_of(x, y).distance(vec2(70.0, 200.0)) {
        ..38.0 => Some(picture.get(x, y)),
        42.0.. => Some(Color::BLACK),
        _ => None,
    });
}
