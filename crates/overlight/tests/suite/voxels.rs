//! Voxels: their faces, their edits and their look.

use overlight::{SceneError, prelude::*, voxels::Relief};

use crate::{harness::*, solids::*};

fn cells(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.z..max.z).flat_map(move |z| (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| ivec3(x, y, z))))
}

fn side_color(voxel: Voxel, side: Side) -> Color {
    Color::rgb(voxel.0 * 60, 40 * side as u8 + 20, 90)
}

/// Boxes and holes of three kinds around the origin, where eight chunks meet.
fn random_voxels(rng: &mut fastrand::Rng, reach: i32) -> Voxels {
    let mut voxels = flat_voxels();
    for voxel in [1, 2, 3].map(Voxel) {
        voxels.set_kind(
            voxel,
            VoxelKind { colors: Side::ALL.map(|side| side_color(voxel, side)), ..Color::WHITE.into() },
        );
    }
    for _ in 0..24 {
        let [from, to] = [(); 2].map(|()| IVec3::from([(); 3].map(|()| rng.i32(-reach..=reach))));
        voxels.fill(from, to, Voxel(rng.u8(0..4)));
        voxels.set(to.min(IVec3::splat(reach - 1)), Voxel(rng.u8(0..4)));
    }
    voxels
}

#[test]
fn patches_cover_each_open_face_once_and_know_their_edges() {
    for seed in 0..12 {
        let (rng, mut found) = (&mut fastrand::Rng::with_seed(seed), std::collections::HashSet::new());
        let mut voxels = random_voxels(rng, 20);
        voxels.set_kind(Voxel(3), Color::CYAN.faded(0.5));
        let blocks =
            |cell: IVec3, own: Voxel| voxels.get(cell) != Voxel::AIR && (own.0 == 3 || voxels.get(cell).0 != 3);
        let faces = voxels.chunks().map(|(at, _)| voxels.faces(at).unwrap());
        for patch in faces.flat_map(|faces| faces.opaque.iter().chain(&faces.glass).flatten()) {
            let (normal, own) = (Side::ALL[usize::from(patch.side)].normal(), Voxel(patch.voxel));
            let [u, v] = <[IVec3; 2]>::try_from(
                IVec3::AXES.into_iter().filter(|axis| axis.dot(normal) == 0).collect::<Vec<_>>(),
            )
            .unwrap();
            let (first, size) = (IVec3::from(patch.cell.map(i32::from)), IVec2::from(patch.size.map(i32::from)));
            for cell in cells(first, first + u * size.x + v * size.y + normal.abs()) {
                assert!(voxels.get(cell) == own && found.insert((cell, normal)), "seed {seed}");
                let (along, last) = (ivec2((cell - first).dot(u), (cell - first).dot(v)), size - 1);
                let edges = [(-u, along.x == 0), (u, along.x == last.x), (-v, along.y == 0), (v, along.y == last.y)];
                for (bit, (step, is_outer)) in edges.into_iter().enumerate() {
                    let is_concave = blocks(cell + step + normal, own);
                    let marked = [bit, bit + 4].map(|bit| is_outer && patch.edges >> bit & 1 == 1);
                    assert_eq!(marked, [!is_concave && !blocks(cell + step, own), is_concave], "seed {seed} at {cell}");
                }
            }
        }
        let all =
            cells(IVec3::splat(-21), IVec3::splat(21)).flat_map(|cell| Side::ALL.map(|side| (cell, side.normal())));
        let open =
            all.filter(|&(cell, normal)| voxels.get(cell) != Voxel::AIR && !blocks(cell + normal, voxels.get(cell)));
        assert_eq!(open.collect::<std::collections::HashSet<_>>(), found, "seed {seed}");
    }
}

#[test]
fn a_slab_is_six_patches() {
    let mut voxels = Voxels::new();
    assert_eq!(voxels.fill([1, 1, 1], [31, 21, 4], Voxel(1)), 1800);
    assert!(voxels.faces(IVec3::ZERO).unwrap().opaque.iter().all(|patches| patches.len() == 1));
    assert_eq!(voxels.bounds(), Bounds { min: Vec3::ONE, max: vec3(31.0, 21.0, 4.0) });
}

#[test]
fn pictures_and_ray_casts_agree_with_brute_force_under_every_camera() {
    for seed in 0..8 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (voxels, mut scene) = (random_voxels(rng, 3), random_stage(rng, 21.0));
        if let Some(&projection) = [Projection::TopDown, Projection::ISOMETRIC].get(seed as usize) {
            scene.camera = Camera { projection, zoom: 17.0, ..Camera::default() };
        }
        let filled: Vec<_> =
            cells(IVec3::splat(-3), IVec3::splat(3)).filter(|&cell| voxels.get(cell) != Voxel::AIR).collect();
        let boxes: Vec<_> = filled.iter().map(|cell| [cell.as_vec3(), cell.as_vec3() + 1.0]).collect();
        let (id, _) = add_voxels(&mut scene, voxels);
        let seen = |pixel| {
            first_box(ray_through(&scene, pixel), &boxes).map(|(index, _, normal)| (filled[index], normal.as_ivec3()))
        };
        let framing = scene.camera.framing(&scene, UVec2::splat(SIZE), 1.0);
        assert_pixels(&shoot(&scene), 0, |x, y| {
            let hit = (x % 3 == 0 && y % 3 == 0).then(|| away_from_edges(x, y, 0.3, seen))??;
            let cast = scene.ray_cast(framing.ray(middle_of(x, y)), f32::INFINITY).and_then(|hit| hit.voxel);
            assert_eq!(cast.map(|hit| (hit.cell, hit.normal)), hit, "seed {seed} at {x}, {y}");
            let side = |normal| Side::ALL.into_iter().find(|side| side.normal() == normal).unwrap();
            Some(hit.map_or(Color::BLACK, |(cell, normal)| side_color(scene[id].get(cell), side(normal))))
        });
    }
}

#[test]
fn merged_faces_and_chunks_leave_no_cracks() {
    let (rng, mut voxels) = (&mut fastrand::Rng::with_seed(1), flat_voxels());
    voxels.fill([-300, -300, -1], [300, 300, 0], Voxel(1));
    for _ in 0..3000 {
        let cell = ivec3(rng.i32(-60..60), rng.i32(-60..60), -1);
        voxels.fill(cell, cell + ivec3(rng.i32(1..9), rng.i32(1..9), rng.i32(1..3)), Voxel(rng.u8(1..4)));
    }
    let mut scene = stage();
    add_voxels(&mut scene, voxels);
    for turn in 0..12_u8 {
        scene.camera = orbit_stage(f32::from(turn) * 0.57, 0.9, 3.3, turn % 2 == 0).camera;
        assert_eq!(count(&shoot_with(&scene, (SIZE, SIZE), if turn < 8 { 1 } else { 4 }), Color::MAGENTA), 256 * 256);
    }
}

#[test]
fn an_edit_meshes_only_its_chunks_and_looks_like_a_fresh_start() {
    let (mut scene, mut voxels, mut renderer) = (orbit_stage(0.5, 0.8, 1.5, false), Voxels::new(), fresh());
    let stone = voxels.add_kind(Color::hex(0x909090)).unwrap();
    voxels.fill([-64, -64, 0], [64, 64, 12], stone);
    let (id, _) = add_voxels(&mut scene, voxels);
    let mut meshed_after = |edit: &dyn Fn(&mut Voxels)| {
        edit(&mut scene[id]);
        let picture = renderer.picture(&scene, SIZE, SIZE).unwrap();
        let mut again = Voxels::new();
        again.add_kind(*scene[id].kind(stone)).unwrap();
        cells(ivec3(-64, -64, 0), ivec3(64, 64, 12)).for_each(|cell| again.set(cell, scene[id].get(cell)));
        let mut rebuilt = scene.clone();
        rebuilt[id] = again;
        assert_same(&picture, &shoot_with(&rebuilt, (SIZE, SIZE), 4), 0);
        (renderer.stats().meshed_chunks, renderer.stats().draws)
    };
    assert_eq!(meshed_after(&|_| ()), (16, 1));
    assert_eq!(meshed_after(&|voxels| voxels.set([5, 5, 5], stone)).0, 0);
    assert_eq!(meshed_after(&|voxels| assert!(voxels.blast(vec3(16.0, 16.0, 12.0), 8.0) > 1000)).0, 1);
    assert_eq!(meshed_after(&|voxels| voxels.set([-1, -1, 11], Voxel::AIR)).0, 4);
    assert_eq!(meshed_after(&|voxels| _ = voxels.fill([32, 32, -99], IVec3::MAX, Voxel::AIR)).0, 3);
    assert_eq!(meshed_after(&|voxels| voxels.set_kind(stone, Color::GOLD)).0, 0);
}

#[test]
fn convex_edges_are_light_concave_ones_dark_and_corners_occluded() {
    let (mut scene, mut voxels, grey) = (orbit_stage(0.0, 9.0, 32.0, false), Voxels::new(), Color::hex(0x808080));
    let stone = voxels.add_kind(grey).unwrap();
    voxels.fill([-3, -3, -1], [3, 3, 0], stone);
    voxels.fill([-1, -1, 0], [1, 1, 1], stone);
    let (id, _) = add_voxels(&mut scene, voxels);
    let relief = Relief { occlusion: 0.0, ..Relief::default() };
    scene[id].relief = relief;
    // From straight above, the slab spans pixels 32 to 223 and the block 96 to 159.
    let picture = shoot(&scene);
    for x in 32..224 {
        let wanted = match x {
            32 | 223 | 96 | 159 => std::cmp::Ordering::Greater,
            95 | 160 => std::cmp::Ordering::Less,
            _ => std::cmp::Ordering::Equal,
        };
        assert_eq!([picture.get(x, 120), picture.get(120, x)].map(|color| color.r.cmp(&grey.r)), [wanted; 2], "{x}");
    }
    scene[id].relief = Relief { occlusion: 0.5, ..Relief::NONE };
    assert_pixels(&shoot(&scene), 2, |x, y| {
        let gap = ((middle_of(x, y) - 128.0).abs() / 32.0 - 1.0).max(Vec2::ZERO).length();
        (gap > 0.0 && gap < 1.9).then(|| Color::BLACK.mix(grey, 1.0 - 0.5 * (1.0 - gap).max(0.0).powi(2)))
    });
}

#[test]
fn glass_shows_what_is_behind_it_once_and_glow_needs_no_light() {
    let (mut scene, mut voxels) = (orbit_stage(0.0, 9.0, 32.0, false), flat_voxels());
    let (pane, red) = (Color::BLUE.faded(0.5), voxels.add_kind(Color::RED).unwrap());
    let [glass, lamp] = [pane.into(), VoxelKind::new(Color::GOLD).glow(1.0)].map(|kind| voxels.add_kind(kind).unwrap());
    voxels.fill([-2, -2, -1], [2, 2, 0], red);
    voxels.fill([0, -2, 0], [3, 2, 40], glass);
    voxels.set([-2, 0, 0], lamp);
    add_voxels(&mut scene, voxels);
    let picture = shoot(&scene);
    assert_eq!(picture.get(110, 100), Color::RED);
    assert_close(picture.get(150, 100), over(pane, Color::RED), 1);
    assert_close(picture.get(210, 100), over(pane, Color::BLACK), 1);
    scene.lighting.ambient = Some(Color::BLACK);
    let picture = shoot(&scene);
    assert_eq!((picture.get(110, 100), picture.get(80, 140)), (Color::BLACK, Color::GOLD));
}

#[test]
fn each_side_has_its_own_image_upright_and_once_a_voxel() {
    for (yaw, side) in [Side::South, Side::West, Side::North, Side::East].into_iter().enumerate() {
        let (mut scene, mut voxels) =
            (orbit_stage(yaw as f32 * std::f32::consts::FRAC_PI_2, 0.0, 32.0, false), flat_voxels());
        let image = scene.add(unique(4, 4));
        let brick = voxels.add_kind(VoxelKind::new(Color::RED).color(side, Color::WHITE).image(side, image)).unwrap();
        voxels.fill([-2, -2, -2], [2, 2, 2], brick);
        add_voxels(&mut scene, voxels);
        let is_middle = |at: u32| (64..192).contains(&at) && (2..6).contains(&(at % 8));
        assert_pixels(&shoot(&scene), 0, |x, y| {
            (is_middle(x) && is_middle(y)).then(|| unique(4, 4).get(x / 8 % 4, y / 8 % 4))
        });
    }
}

#[test]
fn odd_edits_and_rays_do_no_harm() {
    let mut voxels = Voxels::new();
    (0..255).for_each(|_| _ = voxels.add_kind(Color::RED).unwrap());
    assert_eq!(voxels.add_kind(Color::RED), Err(SceneError::TooManyVoxelKinds));
    voxels.set(IVec3::MAX, Voxel(1));
    voxels.set(IVec3::MIN, Voxel(1));
    assert_eq!([f32::NAN, -3.0].map(|radius| voxels.fill_sphere(Vec3::ZERO, radius, Voxel(1))), [0; 2]);
    assert_eq!((voxels.count(), voxels.ray_cast(Ray::new(Vec3::ZERO, Vec3::X), f32::INFINITY)), (0, None));
    voxels.fill([0, 0, 0], [4, 1, 1], Voxel(1));
    for ray in [Ray::new(Vec3::NAN, Vec3::X), Ray::new(Vec3::ZERO, Vec3::ZERO), Ray::new(Vec3::splat(0.5), Vec3::X)] {
        assert_eq!(voxels.ray_cast(ray, f32::INFINITY), None);
    }
    assert_eq!(voxels.ray_cast(Ray::new(vec3(-2.0, 0.5, 0.5), Vec3::X), 1.9), None);
    assert_eq!(voxels.ray_cast(Ray::new(vec3(-2.0, 0.5, 0.5), Vec3::X), 2.1).unwrap().distance, 2.0);
    assert_eq!((voxels.blast(Vec3::ZERO, f32::INFINITY), voxels.chunks().count()), (4, 0));
}
