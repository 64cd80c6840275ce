use std::collections::HashMap;

use overlight::{Carrier, Picks, Renderer, Target, level, prelude::*, wgpu};

use crate::{harness::*, solids::*};

const VIEW: (u32, u32) = (SIZE, SIZE);
const CAP: Color = Color::hex(0x010203);

fn picks_of(scene: &Scene) -> Picks {
    with_shared(|shared| shared.picks(scene, VIEW, Rect::new(0.0, 0.0, 256.0, 256.0)).unwrap())
}

fn pick(scene: &Scene, x: f32, y: f32) -> Option<Pick> {
    with_shared(|shared| shared.pick(scene, VIEW, vec2(x, y)).unwrap())
}

/// Every kind of thing, each in a flat colour of its own. Silhouettes have theirs too.
struct Zoo {
    scene: Scene,
    colors: HashMap<Thing, Color>,
    silhouettes: HashMap<Thing, Color>,
    rng: fastrand::Rng,
    issued: u8,
}

impl Zoo {
    fn color(&mut self) -> Color {
        self.issued += 1;
        Color::rgb(self.issued, self.rng.u8(64..), self.rng.u8(64..))
    }

    fn art(&mut self, width: u32, height: u32) -> (ImageId, Color) {
        let color = self.color();
        (self.scene.add(masked(width, height, color, |x, y| x % 9 > 2 || y % 11 > 3)), color)
    }

    fn spot(&mut self) -> Vec2 {
        vec2(self.rng.i32(10..246) as f32, self.rng.i32(30..256) as f32)
    }

    fn level(&mut self) {
        let mut level = Level::new(Grid::orthogonal(32, 32));
        let mut layers = <[TileMap; 2]>::default();
        for cell in (0..64).map(|i| ivec2(i % 8, i / 8)) {
            for (layer, height) in [(0, 32), (1, 56)].into_iter().take(1 + usize::from(self.rng.u8(..7) == 0)) {
                let (image, color) = self.art(32, height);
                layers[layer].set(cell, level.add_tile(image));
                self.colors.insert(Thing::Tile { layer, cell }, color);
            }
        }
        let [floor, walls] = layers;
        level.add_layer(Layer::of_tiles("floor", floor));
        level.add_layer(Layer::of_tiles("walls", walls));
        let objects = (0..5).map(|index| {
            let (image, color) = self.art(20, 40);
            self.colors.insert(Thing::Object { layer: 2, index }, color);
            let shape = level::Shape::Tile { tile: level.add_tile(image), anchor: vec2(0.5, 1.0) };
            level::Object::new(shape, self.spot(), vec2(20.0, 40.0))
        });
        let objects = objects.collect();
        level.add_layer(Layer::of_objects("props", objects));
        self.scene.set_level(level);
    }

    fn sprites(&mut self) {
        let block = Stance::Block { footprint: vec2(24.0, 10.0), height: 22.0 };
        for index in 0..24 {
            let ((image, color), at) = (self.art(24, 32), self.spot());
            let stance = [Stance::Ground, block, Stance::Overhead].get(index % 8).copied().unwrap_or_default();
            let mut sprite = Sprite::new(image, stance).at(at.x, at.y).flip(self.rng.bool(), false);
            let silhouette = (index % 8 > 4).then(|| self.color());
            sprite.silhouette = silhouette.map(Into::into);
            if index % 8 == 7 {
                sprite = sprite.part(Part::new(image).at(9.0, -6.0));
            }
            let thing = Thing::Sprite(self.scene.add(sprite));
            self.colors.insert(thing, color);
            self.silhouettes.extend(silhouette.map(|color| (thing, color)));
        }
    }

    fn models(&mut self) {
        for index in 0..6 {
            let (color, at) = (self.color(), self.spot().extend(0.0));
            let model = add_box(&mut self.scene, [at, at + vec3(22.0, 14.0, 30.0)], color);
            self.colors.insert(Thing::Model(model), color);
            if index < 2 {
                let (silhouette, hat) = (self.color(), self.scene.add(Mesh::sphere(6.0).coat(color)));
                self.scene[model].silhouette = Some(silhouette.into());
                self.scene.add(Model::new(hat).raised(30.0).on(model));
                self.silhouettes.insert(Thing::Model(model), silhouette);
            }
        }
        let (mut voxels, mut cells) = (flat_voxels(), Vec::new());
        for cell in (0..24).map(|i| ivec3(i % 6, i / 6 % 2, i / 12 * 2 + i % 2)) {
            let color = self.color();
            let kind = voxels.add_kind(VoxelKind::new(color)).unwrap();
            voxels.set(cell, kind);
            cells.push((cell, color));
        }
        let voxels = self.scene.add(voxels);
        let model = self.scene.add(Model::new(voxels).at(100.0, 140.0).scale(11.0).turned(0.2));
        for ((cell, color), side) in cells.into_iter().flat_map(|it| Side::ALL.map(|side| (it, side))) {
            self.colors.insert(Thing::Voxel { model, cell, side }, color);
        }
    }

    fn new(seed: u64, mut scene: Scene) -> Self {
        scene.camera.position = vec3(128.0, 128.0, 0.0);
        let (colors, silhouettes) = Default::default();
        let mut zoo = Self { scene, colors, silhouettes, rng: fastrand::Rng::with_seed(seed), issued: 8 };
        zoo.level();
        zoo.sprites();
        zoo.models();
        let (image, color) = zoo.art(14, 22);
        let scene = &mut zoo.scene;
        let hero = scene.add(Sprite::upright(image).at(128.0, 136.0).actor());
        scene.add(Eye::new(112.0).height(500.0).on(hero));
        let mirror = scene.add(Mirror::of(hero, -50.0, 40.0).shimmer(0.0));
        zoo.colors.extend([(Thing::Sprite(hero), color), (Thing::Mirror(mirror), color)]);
        scene.camera.cut_away(hero).radii = Some([34.0; 2]);
        (scene.camera.cut_style.outline, scene.camera.cut_style.cap) = (None, CAP);
        zoo
    }
}

#[test]
fn a_pick_is_what_the_picture_shows_among_every_kind_of_thing_with_a_cutaway_and_fog() {
    let cameras = [stage(), stage(), orbit_stage(0.4, 0.8, 1.0, true), orbit_stage(-0.3, 0.9, 1.0, false)];
    for (seed, scene) in (0..).zip(cameras) {
        let Zoo { scene, colors, silhouettes, .. } = Zoo::new(seed, scene);
        let (picture, picks) = (shoot(&scene), picks_of(&scene));
        let mut uncut = scene.clone();
        uncut.camera.cutaways.clear();
        assert_ne!(shoot(&uncut), picture);
        let framing = scene.camera.framing(&scene, picture.size(), 1.0);
        let (mut kinds, mut checked, mut through) = (std::collections::HashSet::new(), 0, 0);
        for pixel in (0..SIZE * SIZE).map(|i| middle_of(i % SIZE, i / SIZE)) {
            let (shown, found) = (picture.get(pixel.x as u32, pixel.y as u32), picks.at(pixel));
            let expected = found.map_or(Color::BLACK, |pick| {
                if pick.is_silhouette { silhouettes[&pick.thing] } else { colors[&pick.thing] }
            });
            // The fog's edge and the cut's caps are no thing's colour.
            if shown == Color::BLACK || colors.values().chain(silhouettes.values()).any(|&color| color == shown) {
                assert_eq!(shown, expected, "at {pixel}: {found:?}; see {}", keep(&picture, "zoo"));
                checked += usize::from(found.is_some());
            }
            let Some(pick) = found else { continue };
            kinds.insert(std::mem::discriminant(&pick.thing));
            through += usize::from(pick.through.is_some());
            if scene.camera.orbit.is_none() && !matches!(pick.thing, Thing::Mirror(_)) {
                assert!(framing.to_screen(pick.point).distance(pixel) < 0.1, "{pick:?} at {pixel}");
            }
        }
        assert!(checked > 20_000 && through > 50 && kinds.len() == 6, "{checked}, {through}, {}", kinds.len());
        let mut rng = fastrand::Rng::with_seed(seed);
        for pixel in (0..40).map(|_| middle_of(rng.u32(..SIZE), rng.u32(..SIZE))) {
            let alone = pick(&scene, pixel.x, pixel.y);
            assert_eq!(alone.map(|pick| pick.thing), picks.at(pixel).map(|pick| pick.thing), "at {pixel}");
        }
    }
}

#[test]
fn the_point_and_the_voxel_are_those_that_a_ray_meets() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..4 {
        let (mut scene, mut voxels) = (random_stage(&mut rng, 14.0), flat_voxels());
        let kind = voxels.add_kind(VoxelKind::new(GREY)).unwrap();
        let cells: Vec<_> = (0..60).map(|_| ivec3(rng.i32(-5..5), rng.i32(-5..5), rng.i32(0..3))).collect();
        cells.iter().for_each(|&cell| voxels.set(cell, kind));
        let (_, model) = add_voxels(&mut scene, voxels);
        let boxes: Vec<_> = cells.iter().map(|cell| [cell.as_vec3(), cell.as_vec3() + 1.0]).collect();
        let picks = picks_of(&scene);
        for (x, y) in (0..SIZE * SIZE).step_by(7).map(|i| (i % SIZE, i / SIZE)) {
            let hit = |pixel| first_box(ray_through(&scene, pixel), &boxes);
            let face = |pixel| hit(pixel).map(|(index, _, normal)| (cells[index], normal.as_ivec3()));
            let Some(expected) = away_from_edges(x, y, 0.3, face) else { continue };
            let found = picks.at(middle_of(x, y));
            let side_of = |normal| Side::ALL.into_iter().find(|side| side.normal() == normal).unwrap();
            let expected = expected.map(|(cell, normal)| Thing::Voxel { model, cell, side: side_of(normal) });
            assert_eq!(found.map(|pick| pick.thing), expected);
            assert!(found.zip(hit(middle_of(x, y))).is_none_or(|(pick, hit)| pick.point.distance(hit.1) < 0.02));
        }
    }
}

#[test]
fn a_material_picks_as_it_shows_and_light_and_painted_shadows_are_not_things() {
    let mut scene = stage();
    let [floor, body] = [GREY, Color::RED].map(|color| plain(&mut scene, 200, 60, color));
    let floor = Thing::Sprite(scene.add(Sprite::ground(floor).at(128.0, 128.0).scale(4.0)));
    let dissolve = Material::dissolve(&mut scene, Color::RED);
    let dissolve = scene.add(dissolve);
    let body = Thing::Sprite(scene.add(Sprite::upright(body).at(128.0, 100.0).material(dissolve).params([0.5; 4])));
    let (shadow, glow) =
        (plain(&mut scene, 40, 40, Color::BLACK.faded(0.4)), scene.add(Material::new(Technique::ADDITIVE)));
    scene.add(Sprite::upright(shadow).at(60.0, 200.0));
    let white = plain(&mut scene, 40, 40, Color::WHITE);
    scene.add(Sprite::upright(white).at(160.0, 200.0).material(glow));
    let (picture, picks) = (shoot(&scene), picks_of(&scene));
    assert!((2_000..10_000).contains(&picks.iter().filter(|(_, pick)| pick.thing == body).count()));
    for (UVec2 { x, y }, pick) in picks.iter() {
        assert_eq!(pick.thing, if y < 100 && picture.get(x, y) != GREY { body } else { floor }, "{x}, {y}");
    }
}

#[test]
fn explored_scenery_can_be_picked_but_not_who_stands_on_it() {
    let mut scene = white_stage();
    let look = plain(&mut scene, 16, 16, Color::RED);
    let [seen, unseen] = [40.0, 128.0].map(|x| scene.add(Sprite::upright(look).at(x, 136.0).silhouette(Color::SKY)));
    scene.add(Eye::new(30.0).at(40.0, 128.0));
    scene.explore(Team(0), Rect::new(0.0, 0.0, 192.0, 256.0)).unwrap();
    let floor = Thing::Sprite(scene.sprites().id_at(0).unwrap());
    let things = [40.0, 128.0, 230.0].map(|x| pick(&scene, x, 128.0).map(|pick| pick.thing));
    assert_eq!(things, [Some(Thing::Sprite(seen)), Some(floor), None]);

    let everyone = |scene: &Scene| {
        scene.actors_in(&scene.camera.framing(scene, VIEW.into(), 1.0), Rect::new(0.0, 0.0, 256.0, 256.0))
    };
    assert_eq!(everyone(&scene), [seen.into()]);
    let before = shoot(&scene);
    scene.outline(unseen, Color::GREEN);
    scene.ring(unseen, Color::GREEN);
    assert_eq!(shoot(&scene), before);
    scene.camera.team = None;
    assert_eq!(everyone(&scene), [seen.into(), unseen.into()]);
}

#[test]
fn a_rectangle_holds_the_actors_that_reach_into_it_covered_or_not() {
    let mut scene = stage();
    let (look, wall) =
        (scene.add(masked(32, 32, Color::RED, |x, y| within(x, y, [8, 16, 16, 16]))), plain(&mut scene, 99, 99, GREY));
    let sprite: Carrier = scene.add(Sprite::upright(look).at(50.0, 100.0).actor()).into();
    scene.add(Sprite::upright(wall).at(50.0, 120.0));
    let model = add_box(&mut scene, [vec3(150.0, 90.0, 0.0), vec3(170.0, 100.0, 20.0)], Color::BLUE);
    scene[model].actor = true;
    let hat = scene.add(Mesh::cuboid(Vec3::splat(10.0)));
    scene.add(Model::new(hat).raised(30.0).on(model));
    let framing = scene.camera.framing(&scene, uvec2(512, 512), 2.0);
    let inside = |x: f32, y: f32, width: f32, height: f32| {
        scene.actors_in(&framing, Rect::new(2.0 * x, 2.0 * y, 2.0 * width, 2.0 * height))
    };
    assert_eq!(inside(0.0, 0.0, 256.0, 256.0), [sprite, model.into()]);
    assert_eq!([inside(0.0, 0.0, 43.0, 85.0), inside(0.0, 0.0, 41.0, 99.0)], [vec![sprite], vec![]]);
    assert_eq!([inside(140.0, 0.0, 50.0, 55.0), inside(140.0, 0.0, 50.0, 45.0)], [vec![model.into()], vec![]]);
}

#[test]
fn an_outline_is_one_texel_around_all_parts_and_shows_through_walls() {
    let mut scene = stage();
    let (look, wall) = (scene.add(masked(20, 20, Color::RED, |x, y| x > 9 || y > 9)), plain(&mut scene, 60, 20, GREY));
    let sprite = scene.add(Sprite::upright(look).at(120.0, 130.0).part(Part::new(look).at(-6.0, -12.0)));
    let model = add_box(&mut scene, [vec3(150.0, 120.0, 0.0), vec3(170.0, 130.0, 10.0)], Color::BLUE);
    scene.camera.zoom = 2.0;
    let bare = shoot(&scene);
    scene.add(Sprite::upright(wall).at(128.0, 140.0));
    let covered = shoot(&scene);
    scene.outline(sprite, Color::WHITE);
    scene.outline(sprite, Color::GREEN);
    scene.outline(model, Color::GOLD);
    assert_pixels(&shoot(&scene), 0, |x, y| {
        let beside = |color| {
            [(2, 0), (-2, 0), (0, 2), (0, -2)]
                .iter()
                .any(|&(dx, dy)| bare.get(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)) == color)
        };
        match bare.get(x, y) {
            Color::BLACK if beside(Color::RED) => Color::GREEN,
            Color::BLACK if beside(Color::BLUE) => Color::GOLD,
            _ => covered.get(x, y),
        }
    });
    scene.advance(0.0);
    assert_eq!(shoot(&scene), covered);
}

#[test]
fn a_ring_lies_around_the_feet_and_under_the_body() {
    let mut scene = stage();
    let look = plain(&mut scene, 40, 60, Color::RED);
    let sprite = scene.add(Sprite::upright(look).at(128.0, 128.0));
    scene.ring(sprite, Color::GREEN);
    let picture = shoot(&scene);
    assert_eq!(count(&picture, Color::RED), 40 * 60);
    assert_eq!(
        [picture.get(128, 152), picture.get(103, 128), picture.get(128, 156)],
        [Color::GREEN, Color::GREEN, Color::BLACK]
    );
}

#[test]
fn an_answer_comes_later_in_the_textures_pixels_and_names_what_was_there_then() {
    const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
    let mut scene = Scene::new();
    let look = plain(&mut scene, 8, 8, Color::RED);
    let first = scene.add(Sprite::ground(look));
    let (mut renderer, view) =
        (Renderer::new(&GPU.device), GPU.texture(VIEW.into(), FORMAT).create_view(&Default::default()));
    let mut record = |scene: &Scene, pixel: Option<Vec2>| {
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        renderer.draw(scene, &mut encoder, &Target::new(&view, FORMAT).viewport(100, 50, 64, 64).pick(pixel)).unwrap();
        let (passes, answer) = (renderer.stats().passes, renderer.picks().cloned());
        let submission_index = Some(GPU.queue.submit([encoder.finish()]));
        GPU.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }).unwrap();
        (passes, answer)
    };
    let (unused, _) = record(&scene, None);
    assert_eq!(record(&scene, Some(vec2(10.0, 10.0))), (unused, None));
    assert_eq!(record(&scene, Some(vec2(133.7, 80.2))), (unused + 1, None));
    scene.remove(first);
    scene.add(Sprite::ground(look));
    // Another test's poll may be the one that delivers it.
    let picks = std::iter::repeat_with(|| record(&scene, None).1).take(1000).flatten().next().unwrap();
    assert_eq!(picks.area(), Rect::new(133.0, 80.0, 1.0, 1.0));
    assert_eq!(
        picks.nearest(),
        Some(Pick { thing: Thing::Sprite(first), point: vec3(1.5, -1.5, 0.0), is_silhouette: false, through: None })
    );
}

#[test]
fn a_pick_of_no_pixel_is_nothing() {
    let scene = white_stage();
    assert!(pick(&scene, 255.9, 0.0).is_some());
    for [x, y] in [[-0.1, 5.0], [256.0, 5.0], [f32::NAN, 5.0], [5.0, f32::INFINITY]] {
        assert_eq!(pick(&scene, x, y), None);
    }
}
