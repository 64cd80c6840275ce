use overlight::prelude::*;

use crate::harness::*;

fn checkerboard(side: u32, colors: [Color; 2]) -> Image {
    Image::from_fn(side, side, |x, y| colors[(x + y) as usize % 2])
}

/// Scene 5.
#[test]
fn no_lines_show_between_tiles() {
    const GREEN: Color = Color::rgb(20, 200, 40);
    let mut scene = stage();
    scene.background = Color::RED;
    let sheet =
        scene.add(Image::from_fn(48, 48, |x, y| if within(x, y, [16, 16, 16, 16]) { GREEN } else { Color::MAGENTA }));
    let (tiles, mut map) = (scene.split(sheet, 16, 16).unwrap(), TileMap::default());
    map.fill((-10, -10), (20, 20), scene.level_mut().add_tile(tiles[4]));
    scene.level_mut().add_layer(Layer::of_tiles("floor", map));
    // Out of sight behind the floor, these put magenta all round the green in the atlas.
    let mut under = TileMap::default();
    (0..9).for_each(|i| under.set((i - 4, 0), scene.level_mut().add_tile(tiles[i as usize])));
    scene.level_mut().layers.insert(0, Layer::of_tiles("under", under));

    let mut renderer = fresh();
    for (filter, samples) in
        [Filter::Nearest, Filter::Linear, Filter::Sharp].into_iter().flat_map(|filter| [(filter, 1), (filter, 4)])
    {
        (scene.filter, renderer.samples) = (filter, Some(samples));
        for (zoom, step) in
            [0.3, 0.5, 1.0, 1.37, 3.0].into_iter().flat_map(|zoom| (0..=16).map(move |step| (zoom, step as f32 / 16.0)))
        {
            (scene.camera.zoom, scene.camera.position) = (zoom, vec3(step, step, 0.0));
            assert_pixels(&renderer.picture(&scene, 64, 64).unwrap(), 1, |_, _| GREEN);
        }
    }
}

/// Scene 6.
#[test]
fn a_followed_sprite_holds_still_and_the_world_never_steps_back() {
    for projection in [Projection::TopDown, Projection::ISOMETRIC] {
        let (mut scene, mut renderer) = (stage(), fresh());
        let [hero, landmark] =
            [(16, Color::RED), (4, Color::BLUE)].map(|(side, color)| plain(&mut scene, side, side, color));
        let hero = scene.add(Sprite::upright(hero));
        scene.add(Sprite::upright(landmark).at(60.3, 10.7));
        scene.camera = Camera { zoom: 4.0, pixel_perfect: true, projection, ..Camera::default() };
        scene.camera.follow(hero).offset = vec3(0.4, 0.4, 0.0);
        let boxes: Vec<_> = (0..200)
            .map(|_| {
                scene.advance(1.0 / 60.0);
                scene[hero].position += vec3(0.37, 0.23, 0.0);
                let picture = renderer.picture(&scene, 640, 360).unwrap();
                [Color::RED, Color::BLUE].map(|color| bounds_of(&picture, |found| found == color))
            })
            .collect();
        for pair in boxes.windows(2) {
            assert_eq!(pair[0][0], pair[1][0]);
            let step = pair[0][1].min - pair[1][1].min;
            // Smooth: it moves by single pixels of the display, not by whole texels of four.
            assert!(step.min_element() >= 0.0 && step.max_element() <= 2.0, "{step}");
        }
        assert_eq!(boxes[0][0].size(), Vec2::splat(64.0));
    }
}

/// Scene 7.
#[test]
fn odd_and_even_sprites_step_together() {
    for size in [(256, 256), (250, 190)] {
        let mut scene = stage();
        let boards = [checkerboard(31, [Color::RED, Color::YELLOW]), checkerboard(32, [Color::BLUE, Color::CYAN])];
        for (board, x) in boards.iter().zip([80.0, 160.0]) {
            let image = scene.add(board.clone());
            scene.add(Sprite::upright(image).anchor(0.5, 0.5).at(x, 128.0));
        }
        scene.camera.pixel_perfect = true;
        for _ in 0..50 {
            scene.camera.position += vec3(0.1, 0.1, 0.0);
            let picture = shoot_with(&scene, size, 1);
            let corners = [bounds_of(&picture, |color| color.r > 0), bounds_of(&picture, |color| color.b > 0)]
                .map(|bounds| bounds.min.as_uvec2());
            assert_eq!(corners[1].x - corners[0].x, 79);
            for (board, corner) in boards.iter().zip(corners) {
                assert_same(&picture.cropped(corner.x, corner.y, board.size().x, board.size().y), board, 0);
            }
        }
    }
}

/// The second half of scene 26.
#[test]
fn pixel_perfect_texels_are_whole_at_any_display_scale() {
    let (mut scene, mut renderer) = (stage(), fresh());
    let board = checkerboard(16, [Color::RED, Color::BLUE]);
    let image = scene.add(board.clone());
    scene.add(Sprite::ground(image).at(128.3, 127.6));
    (scene.camera.zoom, scene.camera.pixel_perfect) = (3.0, true);
    for (scale_factor, cell) in [(1.0, 3), (1.25, 4), (1.5, 5), (2.0, 6)] {
        renderer.scale_factor = scale_factor;
        let picture = renderer.picture(&scene, 255, 255).unwrap();
        let corner = bounds_of(&picture, |color| color != Color::BLACK).min.as_uvec2();
        assert_pixels(&picture, 0, |x, y| {
            over(board.get(x.wrapping_sub(corner.x) / cell, y.wrapping_sub(corner.y) / cell), Color::BLACK)
        });
    }
}

#[test]
fn framing_converts_as_the_picture_shows() {
    for projection in
        [Projection::TopDown, Projection::Isometric { ratio: 1.5 }, Projection::Oblique { shear: vec2(0.5, 0.25) }]
    {
        let (mut scene, at) = (stage(), vec3(1010.0, -490.0, 0.0));
        let dot = plain(&mut scene, 2, 2, Color::RED);
        scene.add(Sprite::ground(dot).at(at.x, at.y));
        scene.camera = Camera { position: vec3(1000.0, -500.0, 0.0), zoom: 2.0, projection, ..Camera::default() };
        let (framing, shown) = (
            scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0),
            bounds_of(&shoot(&scene), |color| color == Color::RED),
        );
        assert!(framing.to_screen(at).distance(shown.center()) <= 0.5, "{projection:?}");
        assert!(framing.to_ground(framing.to_screen(at)).distance(at) < 1e-3);
    }
}

#[test]
fn a_lagging_camera_moves_the_same_at_any_frame_rate_and_stays_in_bounds() {
    for steps in [1, 30, 240] {
        let mut scene = Scene::new();
        let hero = scene.add(Sprite::upright(ImageId::default()).at(100.0, 0.0));
        scene.camera.follow(hero).lag_seconds = 0.5;
        (0..steps).for_each(|_| scene.advance(1.0 / f64::from(steps)));
        assert!((scene.camera.position.x - 75.0).abs() < 0.01);
        scene.camera.bounds = Some(Rect::new(0.0, 0.0, 100.0, 20.0));
        assert_eq!(scene.camera.framing(&scene, uvec2(80, 40), 1.0).visible(), Rect::new(20.0, -10.0, 80.0, 40.0));
    }
}

#[test]
fn a_scene_far_from_the_origin_looks_the_same() {
    let picture = |cells: i32| {
        let (mut scene, mut tiles, shift) = (stage(), TileMap::default(), cells as f32 * 16.0);
        let [floor, hero, wall] =
            [unique(16, 16), unique(10, 20), Image::filled(30, 30, Color::BLUE)].map(|image| scene.add(image));
        tiles.fill((cells, cells), (8, 8), scene.level_mut().add_tile(floor));
        scene.level_mut().add_layer(Layer::of_tiles("floor", tiles));
        scene.add(Sprite::upright(wall).at(shift + 80.0, shift + 60.25));
        scene.add(Sprite::upright(hero).at(shift + 64.0, shift + 60.0).silhouette(Color::SKY));
        (scene.camera.position, scene.camera.zoom) = (vec3(shift + 64.25, shift + 64.0, 0.0), 1.5);
        shoot(&scene)
    };
    assert!(count(&picture(0), Color::SKY) > 0);
    assert_same(&picture(65_536), &picture(0), 0);
}

#[test]
fn a_camera_whose_numbers_make_no_picture_shows_the_background() {
    let mut scene = stage();
    let image = plain(&mut scene, 8, 8, Color::RED);
    scene.add(Sprite::ground(image).at(128.0, 128.0));
    let sound = scene.camera.clone();
    for camera in [
        Camera { zoom: 0.0, ..sound.clone() },
        Camera { zoom: f32::NAN, ..sound.clone() },
        Camera { position: Vec3::NAN, ..sound.clone() },
    ] {
        scene.camera = camera;
        assert_pixels(&shoot(&scene), 0, |_, _| Color::BLACK);
    }
    scene.camera = sound;
    assert_eq!(count(&shoot(&scene), Color::RED), 64);
}
