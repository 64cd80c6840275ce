//! An edit of a level reaches all that it should, and costs nothing elsewhere.

use fastrand::Rng;
use overlight::{
    Thing,
    level::{GridShape, Stagger},
    prelude::*,
};

use crate::harness::*;

const TREES: usize = 1;
const COLLISION: usize = 2;

/// A floor, a layer for trees and one for collision. The tiles are the floor's, and those of a tree from its top down.
fn forest(side: i32) -> (Scene, Tile, Vec<Tile>) {
    let (mut scene, mut level, mut floor) = (stage(), Level::new(Grid::orthogonal(16, 16)), TileMap::default());
    let grass = level.add_tile(scene.add(unique(16, 16)));
    let tree = scene.add(masked(16, 192, Color::BLUE, |x, y| x > 0 && y > 0));
    let tree = scene.split(tree, 16, 16).unwrap().into_iter().map(|part| level.add_tile(part)).collect();
    floor.fill((0, 0), (side, side), grass);
    level.add_layer(Layer::of_tiles("floor", floor));
    level.add_layer(Layer::of_tiles("trees", TileMap::default()));
    level.add_layer(Layer { visible: false, ..Layer::of_tiles("collision", TileMap::default()) });
    scene.set_level(level);
    (scene, grass, tree)
}

/// Each tile of the trees' layer, and where it stands.
fn trees_in(scene: &Scene) -> Vec<(IVec2, Vec3, StanceKind)> {
    let art = scene.layer_art(TREES, Rect::default().grown(1e4));
    let tiles = art.placed.iter().map(|placed| match placed.thing {
        Thing::Tile { cell, .. } => (cell, placed.anchor, art.pieces[placed.piece].stance),
        other => panic!("{other:?} is no tile"),
    });
    tiles.collect()
}

#[test]
fn all_tiles_whose_stance_an_edit_changes_are_in_its_area() {
    let ((mut scene, grass, tree), mut rng, mut farthest) = (forest(8), Rng::with_seed(3), 0);
    scene.level_mut().layers[COLLISION].offset = vec2(48.0, -32.0);
    trees_in(&scene);
    for (x, y) in (0..8).flat_map(|x| (10..22).map(move |y| (x, y))) {
        scene.set_tile(TREES, (x, y), tree[y as usize - 10]).unwrap();
        scene.set_tile(COLLISION, (x - 3, y + 2), grass).unwrap();
    }
    // It takes the same edits, and only its copies are asked, so it remembers no answer.
    let mut unasked = scene.clone();
    for _ in 0..200 {
        let (before, seen, cell) = (trees_in(&scene), scene.level_revision(), ivec2(rng.i32(0..8), rng.i32(10..22)));
        let (layer, at, tile) = if rng.bool() {
            (TREES, cell, tree[cell.y as usize - 10])
        } else {
            (COLLISION, cell + ivec2(-3, 2), grass)
        };
        let tile = if rng.u8(..8) == 0 { Tile::EMPTY } else { tile };
        [&mut scene, &mut unasked].into_iter().for_each(|scene| scene.set_tile(layer, at, tile).unwrap());
        assert_eq!(trees_in(&scene), trees_in(&unasked.clone()));
        let (after, areas) = (trees_in(&scene), scene.level_changes_since(seen).unwrap());
        for (changed, ..) in before.iter().chain(&after).filter(|it| before.contains(it) != after.contains(it)) {
            let bounds = scene.level().grid.cell_bounds(*changed);
            assert!(areas.iter().any(|area| area.encloses(bounds)), "{changed} after an edit of {at}");
            farthest = farthest.max(cell.y - changed.y);
        }
        assert!(areas.iter().all(|area| !area.contains(vec2(1000.0, 100.0))));
    }
    assert!(farthest >= 8, "no edit reached far up a tree");
    let seen = scene.level_revision();
    scene.level_mut();
    assert_eq!(scene.level_changes_since(seen), None);
}

#[test]
fn a_tree_below_the_view_stands_up_when_its_foot_turns_solid() {
    let ((mut scene, grass, tree), mut renderer) = (forest(40), fresh());
    for y in 0..12 {
        scene.set_tile(TREES, (4, 14 + y), tree[y as usize]).unwrap();
        scene.set_tile(COLLISION, (4, 14 + y), if y > 0 && y < 4 { grass } else { Tile::EMPTY }).unwrap();
    }
    let hero = plain(&mut scene, 16, 128, Color::RED);
    scene.add(Sprite::upright(hero).at(72.0, 340.0));
    assert_eq!(renderer.picture(&scene, SIZE, SIZE).unwrap().get(72, 236), Color::RED);
    (18..26).rev().for_each(|y| scene.set_tile(COLLISION, (4, y), grass).unwrap());
    assert_eq!(renderer.picture(&scene, SIZE, SIZE).unwrap().get(72, 236), Color::BLUE);
}

#[test]
fn the_twin_of_a_solid_tree_follows_each_edit_of_the_whole_level() {
    let (mut scene, grass, tree) = forest(8);
    let edit = |scene: &mut Scene, layer: usize, cell: (i32, i32), tile: Tile| {
        scene.level_mut().layers[layer].tiles_mut().unwrap().set(cell, tile);
    };
    for (x, y) in [(1, 0), (1, 1), (5, 0), (5, 1)] {
        edit(&mut scene, TREES, (x, y), tree[10 + y as usize]);
    }
    let twin_stands = |scene: &Scene| trees_in(scene)[3].2 == StanceKind::Upright;
    assert!(!twin_stands(&scene));
    edit(&mut scene, COLLISION, (1, 1), grass);
    assert!(twin_stands(&scene));
    scene.level_mut().layers[TREES].opacity = 0.5;
    assert!(twin_stands(&scene));
    scene.level_mut().layers[COLLISION].offset.x = 32.0;
    assert!(!twin_stands(&scene));
}

#[test]
fn a_level_that_is_put_back_after_edits_stands_as_it_did() {
    let (mut scene, grass, tree) = forest(8);
    for (x, y) in (0..6).flat_map(|x| [(x, 0), (x, 1)]) {
        scene.set_tile(TREES, (x, y), tree[10 + y as usize]).unwrap();
    }
    scene.set_tile(COLLISION, (3, 1), grass).unwrap();
    let (saved, before) = (scene.level().clone(), trees_in(&scene));
    scene.set_tile(COLLISION, (3, 1), Tile::EMPTY).unwrap();
    assert_ne!(trees_in(&scene), before);
    scene.set_level(saved);
    assert_eq!(trees_in(&scene), before);
}

#[test]
fn the_frame_holds_just_the_cells_in_use() {
    let (mut rng, stagger) = (Rng::with_seed(5), Stagger { columns: true, even: true });
    let oblique = GridShape::Orthogonal { order: Default::default(), skew: vec2(8.0, -4.0) };
    let interlocking = [GridShape::Staggered(Stagger::default()), GridShape::Hexagonal { stagger, side: 12 }];
    for shape in interlocking.into_iter().chain([GridShape::Isometric, oblique, Grid::default().shape]) {
        for count in [1, 2, 5, 40, 3000] {
            let (mut level, mut tiles) = (Level::new(Grid { cell_size: uvec2(40, 28), shape }), TileMap::default());
            let tile = level.add_tile(ImageId::default());
            let cells: Vec<_> = (0..count).map(|_| ivec2(rng.i32(-40..48), rng.i32(-48..40))).collect();
            cells.iter().for_each(|&cell| tiles.set(cell, tile));
            [tile, Tile::EMPTY].into_iter().for_each(|tile| tiles.set((500, 500), tile));
            level.add_layer(Layer::of_tiles("floor", tiles));
            let bounds = cells.iter().map(|&cell| level.grid.cell_bounds(cell));
            assert_eq!(level.frame(), bounds.fold(Rect::NOTHING, Rect::union), "{shape:?}");
        }
    }
}

#[test]
fn a_large_levels_map_takes_edits_in_patches_and_ends_as_if_drawn_whole() {
    const SIDE: i32 = 150;
    let ((mut scene, _, tree), mut renderer) = (forest(SIDE), fresh());
    let (map, look) = (scene.add(LiveImage::local_map(200, 200)), plain(&mut scene, 300, 300, Color::MAGENTA));
    let waves = [Color::BLUE, Color::WHITE, Color::SKY].map(|color| plain(&mut scene, 16, 16, color));
    let waves = scene.add(Clip::new(waves, 20.0));
    let sea = scene.level_mut().add_tile(waves);
    (0..SIDE).for_each(|x| scene.set_tile(0, (x, 20), sea).unwrap());
    let house = scene.add(Sprite::upright(look).at(800.0, 1300.0));
    scene.keep(|scene| scene.on_screen().rect(Rect::new(0.0, 0.0, 200.0, 200.0), map));
    // The last picture, and how many tiles each frame drew.
    let mut film = |scene: &mut Scene, frames: usize| {
        let frames = (0..frames).map(|_| {
            scene.advance(1.0 / 30.0);
            let picture = renderer.picture(scene, 200, 200).unwrap();
            (picture, renderer.stats().batches.iter().map(|batch| batch.vertices / 6).sum::<u32>())
        });
        let (mut pictures, tiles): (Vec<_>, Vec<_>) = frames.unzip();
        (pictures.pop().unwrap(), tiles)
    };
    let (whole, in_view) = (SIDE.pow(2) as u32, 1000);
    let (before, tiles) = film(&mut scene, 2);
    assert!(tiles[0] > whole && tiles[1] < in_view);

    // Across the corner of four patches, and in the last one, which overlaps its neighbours.
    for (first, i) in [44, 142].into_iter().flat_map(|first| (0..64).map(move |i| (first, i))) {
        scene.set_tile(TREES, (first + i % 8, first + i / 8), tree[5]).unwrap();
    }
    let (after, tiles) = film(&mut scene, 20);
    assert!(tiles.iter().all(|&tiles| tiles < whole / 3) && tiles[19] < in_view, "{tiles:?}");
    assert!(tiles.iter().filter(|&&tiles| tiles > in_view).count() <= 4, "{tiles:?}");
    assert!(after.get(64, 64) != before.get(64, 64) && after.get(64, 64).b > 200);
    assert_same(&after, &shoot_with(&scene, (200, 200), 1), 0);

    scene[house].position = vec3(1530.0, 1700.0, 0.0);
    let (moved, tiles) = film(&mut scene, 24);
    assert!(tiles.iter().all(|&tiles| tiles < whole / 3), "{tiles:?}");
    assert_eq!(moved.get(127, 130), Color::MAGENTA);
    assert_same(&moved, &shoot_with(&scene, (200, 200), 1), 0);
}
