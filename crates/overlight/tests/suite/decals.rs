//! Decals, live and baked.

use overlight::prelude::*;

use crate::harness::*;

/// Each test of looks runs with both.
const WAYS: [fn(&mut Scene, Decal); 2] = [|scene, decal| _ = scene.add(decal), Scene::bake];

#[test]
fn a_decal_keeps_its_texels_across_pages_and_pieces_of_floor() {
    for add in WAYS {
        let (mut scene, art) = (stage(), unique(100, 60));
        let (tile, image) = (plain(&mut scene, 16, 16, GREY), scene.add(art.clone()));
        for cell in (0..256).map(|i| vec2((i % 16) as f32, (i / 16) as f32) * 16.0 + 8.0) {
            scene.add(Sprite::ground(tile).at(cell.x, cell.y));
        }
        add(&mut scene, Decal::new(image).at(130.0, 120.0));
        assert_pixels(
            &shoot(&scene),
            0,
            |x, y| {
                if within(x, y, [80, 90, 100, 60]) { art.get(x - 80, y - 90) } else { GREY }
            },
        );
    }
}

/// Scene 18, and promise 6.
#[test]
fn decals_stay_off_actors_unless_asked() {
    for (add, is_mesh) in WAYS.into_iter().flat_map(|add| [(add, false), (add, true)]) {
        let mut scene = white_stage();
        let (red, green) = (plain(&mut scene, 64, 64, Color::RED), plain(&mut scene, 16, 10, Color::GREEN));
        if is_mesh {
            let body = scene.add(Mesh::cuboid(vec3(16.0, 10.0, 10.0)).coat(Color::GREEN));
            scene.add(Model::new(body).at(128.0, 128.0).actor());
        } else {
            scene.add(Sprite::ground(green).at(128.0, 128.0).raised(4.0).actor());
        }
        let (bare, decal) = (shoot(&scene), Decal::new(red).at(128.0, 128.0).reach(16.0));
        add(&mut scene, decal);
        assert_pixels(&shoot(&scene), 0, |x, y| {
            if bare.get(x, y) == Color::WHITE && within(x, y, [96, 96, 64, 64]) { Color::RED } else { bare.get(x, y) }
        });
        add(&mut scene, decal.on_actors());
        assert_eq!([bare.get(128, 121), shoot(&scene).get(128, 121)], [Color::GREEN, Color::RED]);
    }
}

#[test]
fn a_shadow_that_is_painted_into_art_darkens_the_decal_under_it() {
    for (add, is_flat) in WAYS.into_iter().flat_map(|add| [(add, false), (add, true)]) {
        let (mut scene, shadow) = (white_stage(), Color::BLACK.faded(0.4));
        let (red, painted) = (plain(&mut scene, 64, 64, Color::RED), plain(&mut scene, 40, 20, shadow));
        scene.add(
            if is_flat { Sprite::ground(painted) } else { Sprite::upright(painted) }.anchor(0.5, 0.5).at(128.0, 128.0),
        );
        add(&mut scene, Decal::new(red).at(128.0, 128.0));
        assert_pixels(&shoot(&scene), 1, |x, y| within(x, y, [108, 118, 40, 20]).then(|| over(shadow, Color::RED)));
    }
}

/// Scene 19.
#[test]
fn a_decal_lands_on_a_cube_s_top_and_not_on_its_sides() {
    for add in WAYS {
        let mut scene = white_stage();
        (scene.camera.projection, scene.camera.position) = (Projection::ISOMETRIC, vec3(128.0, 128.0, 0.0));
        let cube = scene.add(Mesh::cuboid(Vec3::splat(32.0)).coat(Color::GREEN));
        scene.add(Model::new(cube).at(128.0, 128.0));
        let stripe = |x: u32| if x % 16 < 8 { Color::RED } else { Color::BLUE };
        let (bare, stripes) = (shoot(&scene), scene.add(Image::from_fn(64, 64, |x, _| stripe(x))));
        add(&mut scene, Decal::new(stripes).at(128.0, 128.0).reach(40.0));
        let framing = scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0);
        assert_pixels(&shoot(&scene), 0, |x, y| {
            let hit = scene.ray_cast(framing.ray(middle_of(x, y)), 1e6);
            let point = hit.map_or(framing.to_ground(middle_of(x, y)), |hit| hit.point);
            let (local, from_middle) = (point.truncate() - 96.0, (point.truncate() - 128.0).abs().max_element());
            match hit {
                Some(hit) if hit.normal.z < 0.5 => (1.0..31.0).contains(&point.z).then_some(bare.get(x, y)),
                _ if from_middle > 34.0 => Some(bare.get(x, y)),
                _ => ((1.5..6.5).contains(&(local.x % 8.0)) && from_middle < 30.0 && (from_middle - 16.0).abs() > 1.5)
                    .then(|| stripe(local.x as u32)),
            }
        });
    }
}

#[test]
fn a_decal_on_a_wall_is_upright_and_leaves_the_floor() {
    for (add, kind) in WAYS.into_iter().flat_map(|add| (0..3).map(move |kind| (add, kind))) {
        let (mut scene, art) = (white_stage(), unique(40, 24));
        let (image, wall) = (scene.add(art.clone()), plain(&mut scene, 96, 64, GREY));
        let mesh = scene.add(Mesh::cuboid(vec3(96.0, 16.0, 48.0)).coat(GREY));
        let mut voxels = Voxels::new();
        let stone = voxels.add_kind(GREY).unwrap();
        voxels.fill((80, 144, 0), (176, 160, 48), stone);
        voxels.relief = overlight::voxels::Relief::NONE;
        let voxels = scene.add(voxels);
        match kind {
            0 => _ = scene.add(Sprite::block(wall, vec3(96.0, 16.0, 48.0)).at(128.0, 152.0)),
            1 => _ = scene.add(Model::new(mesh).at(128.0, 152.0)),
            _ => _ = scene.add(Model::new(voxels)),
        }
        let bare = shoot(&scene);
        add(&mut scene, Decal::new(image).on_surface(vec3(128.0, 160.0, 8.0), Vec3::Y));
        assert_pixels(&shoot(&scene), 0, |x, y| {
            if within(x, y, [108, 140, 40, 20]) { art.get(x - 108, y - 140) } else { bare.get(x, y) }
        });
    }
}

/// Scene 20.
#[test]
fn no_halo_surrounds_what_stands_before_a_smooth_decal() {
    for (add, is_dithered) in WAYS.into_iter().flat_map(|add| [(add, false), (add, true)]) {
        let mut scene = white_stage();
        let halves = scene.add(Image::from_fn(256, 256, |x, _| if x < 128 { Color::RED } else { Color::BLUE }));
        let mut decal = Decal::new(halves).at(128.0, 128.0);
        decal.filter = Some(Filter::Linear);
        add(&mut scene, decal);
        let (bare, body) =
            (shoot(&scene), scene.add(masked(15, 31, Color::GREEN, |x, y| !is_dithered || (x + y) % 2 == 0)));
        scene.add(Sprite::upright(body).anchor(0.0, 1.0).at(57.0, 232.0).raised(100.0).actor());
        let picture = shoot(&scene);
        assert!(count(&picture, Color::GREEN) > 200 && bare.get(56, 100) == Color::RED);
        assert_pixels(&picture, 1, |x, y| (picture.get(x, y) != Color::GREEN).then_some(bare.get(x, y)));
    }
}

#[test]
fn later_decals_cover_earlier_ones_and_fade_away() {
    let mut scene = white_stage();
    let white = plain(&mut scene, 32, 32, Color::WHITE);
    let decal = |color: Color| Decal::new(white).at(128.0, 128.0).tint(color);
    let first = scene.add(decal(Color::YELLOW));
    scene.add(decal(Color::RED));
    scene.remove(first);
    scene.add(decal(Color::BLUE).lasting(3.0));
    [GREY, Color::GREEN].into_iter().for_each(|color| scene.bake(decal(color).scale(2.0)));
    let shown = |scene: &Scene| [128, 150].map(|x| shoot(scene).get(x, 128));
    assert_eq!(shown(&scene), [Color::BLUE, Color::GREEN]);
    scene.advance(2.75);
    assert_close(shown(&scene)[0], over(Color::BLUE.faded(0.25), Color::RED), 1);
    scene.advance(0.25);
    scene.remove_baked(|decal| decal.tint == Color::GREEN);
    assert_eq!((shown(&scene), scene.decals().count()), ([Color::RED, GREY], 1));
}

/// Promise 6: a floor with a decal is one that was painted so, under light, shadow and fog.
#[test]
fn a_decal_is_lit_shadowed_and_fogged_as_the_surface_under_it() {
    let dome = Image::from_fn(96, 96, |x, y| {
        let normal = ((middle_of(x, y) - 48.0) / vec2(64.0, -64.0)).extend(1.0).normalize() * 127.5 + 127.5;
        Color::rgb(normal.x as u8, normal.y as u8, normal.z as u8)
    });
    let shoot_with = |add: &dyn Fn(&mut Scene, ImageId)| {
        let mut scene = dark_stage();
        let image = scene.add(unique(96, 96));
        scene.set_map(image, Map::Normal(Green::Up), dome.clone()).unwrap();
        scene.set_map(image, Map::Emissive, masked(96, 96, Color::hex(0x004000), |x, _| x < 20)).unwrap();
        add(&mut scene, image);
        scene.add(Light::point(220.0).at(40.0, 60.0).height(60.0));
        scene.add(Blocker::polyline([vec2(70.0, 90.0), vec2(90.0, 70.0)]));
        scene.add(Eye::new(120.0).at(200.0, 200.0));
        scene.explore(Team(0), Rect::new(0.0, 100.0, 256.0, 156.0)).unwrap();
        shoot(&scene)
    };
    let painted = shoot_with(&|scene, image| {
        _ = scene.add(Sprite::ground(image).at(128.0, 128.0).rotation(std::f32::consts::FRAC_PI_2))
    });
    for add in WAYS {
        assert_same(
            &shoot_with(&|scene, image| {
                add(scene, Decal::new(image).at(128.0, 128.0).turned(std::f32::consts::FRAC_PI_2).scenery())
            }),
            &painted,
            3,
        );
    }
}

#[test]
fn a_decal_is_cut_away_with_its_wall() {
    let mut scene = white_stage();
    let [wall, body, red] = [(96, 96, GREY), (16, 24, Color::GREEN), (96, 96, Color::RED)]
        .map(|(x, y, color)| plain(&mut scene, x, y, color));
    let (wall, hero) =
        (scene.add(Sprite::upright(wall).at(128.0, 170.0)), scene.add(Sprite::upright(body).at(128.0, 140.0).actor()));
    scene.camera.cut_away(hero);
    let decal = scene.add(Decal::new(red).on_surface(vec3(128.0, 170.0, 48.0), Vec3::Y));
    let stained = shoot(&scene);
    scene.remove(decal);
    scene[wall].image = red;
    assert_same(&stained, &shoot(&scene), 0);
    assert_eq!(count(&stained, Color::GREEN), 16 * 24);
}

#[test]
fn decals_above_each_other_keep_to_their_own_storeys() {
    for (add, projection) in
        WAYS.into_iter().flat_map(|add| [Projection::default(), Projection::ISOMETRIC].map(|it| (add, it)))
    {
        let mut scene = stage();
        (scene.camera.projection, scene.camera.position) = (projection, Vec3::ZERO);
        let [floor, spot] = [(40, GREY), (16, Color::WHITE)].map(|(side, color)| plain(&mut scene, side, side, color));
        let storeys = [(0.0, GREY), (100.0, Color::RED), (-50.0, Color::BLUE), (50.0, Color::GREEN)];
        for (z, color) in storeys {
            let storey = scene.add(Sprite::ground(floor));
            scene[storey].position.z = z;
            if color != GREY {
                add(&mut scene, Decal::new(spot).on_surface(Vec3::Z * z, Vec3::Z).reach(4.0).tint(color));
            }
        }
        let picture = shoot(&scene);
        for (z, color) in storeys {
            let around = [128, 146].map(|x| picture.get(x, (128.0 - z) as u32));
            assert_eq!(around, [color, GREY], "at {z}");
        }
    }
}

#[test]
fn baked_decals_show_from_end_to_end_of_a_wide_view() {
    let mut scene = stage();
    (scene.camera.position, scene.camera.zoom) = (Vec3::ZERO, 0.625);
    let [floor, stripe] = [GREY, Color::RED].map(|color| plain(&mut scene, 32, 32, color));
    scene.add(Sprite::ground(floor).scale(400.0));
    (-20..=20).for_each(|i| scene.bake(Decal::new(stripe).at(256.0 * i as f32, 0.0)));
    // Each is 20 pixels wide, and 160 from the next.
    assert_pixels(&shoot_with(&scene, (6400, 2), 1), 0, |x, _| if (x + 10) % 160 < 20 { Color::RED } else { GREY });
}

#[test]
fn baked_decals_cost_a_frame_nothing_each_and_follow_the_camera() {
    let (mut scene, mut headless, mut random) = (white_stage(), fresh(), fastrand::Rng::with_seed(1));
    let dot = plain(&mut scene, 6, 6, Color::WHITE);
    let mut add = |scene: &mut Scene, count| {
        for _ in 0..count {
            let decal = Decal::new(dot).at(random.i32(-600..900) as f32, random.i32(0..256) as f32);
            scene.bake(decal.tint(Color::hex(random.u32(..1 << 24)).faded(0.7)));
        }
    };
    add(&mut scene, 20_000);
    for step in 0..8 {
        scene.camera.position.x += if step < 5 { 90.0 } else { -170.0 };
        add(&mut scene, 50);
        let picture = headless.picture(&scene, SIZE, SIZE).unwrap();
        assert_same(&picture, &shoot(&scene.clone()), 0);
    }
    headless.picture(&scene, SIZE, SIZE).unwrap();
    let stats = headless.stats();
    assert!(stats.draws == 1 && stats.uploaded_bytes == 0, "{stats:?}");
}

#[test]
fn wild_numbers_make_no_decal() {
    let mut scene = white_stage();
    let red = plain(&mut scene, 8, 8, Color::RED);
    let decal = Decal::new(red).at(128.0, 128.0);
    for add in WAYS {
        for wild in [
            decal.scale(0.0),
            decal.scale(f32::NAN),
            decal.at(f32::INFINITY, 0.0),
            decal.reach(-1.0),
            decal.on_surface(Vec3::ZERO, Vec3::ZERO),
            decal.at(1e30, -1e30),
        ] {
            add(&mut scene, wild);
        }
    }
    assert_pixels(&shoot(&scene), 0, |_, _| Color::WHITE);
    scene.bake(decal.scale(1e5));
    assert_pixels(&shoot(&scene), 0, |_, _| Color::RED);
}
