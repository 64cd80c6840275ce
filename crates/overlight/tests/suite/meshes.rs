//! Meshes: their shapes, coats, bones and animations.

use std::f32::consts::FRAC_PI_2;

use overlight::{
    MeshVertex, SceneError,
    mesh::{Animation, Bone, Interpolation, Pose, Property, Rig, Track, Wrap},
    prelude::*,
};

use crate::{harness::*, solids::*};

/// From straight above, at 32 pixels a unit, so that the origin is the pixel (128, 128).
pub fn from_above() -> Scene {
    orbit_stage(0.0, FRAC_PI_2, 32.0, false)
}

pub fn add_mesh(scene: &mut Scene, mesh: Mesh) -> ModelId {
    let mesh = scene.add(mesh);
    scene.add(Model::new(mesh))
}

#[test]
fn turned_stretched_and_mirrored_instances_share_draws_and_show_their_outsides() {
    for seed in 0..4 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut scene = random_stage(rng, 14.0);
        let mesh = scene.add(Mesh::cuboid(Vec3::ONE));
        let mut vector = || Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0));
        let models: Vec<_> = (0..12_u8)
            .map(|index| {
                let (position, rotation, scale) = (vector() * 5.0, Quat::from_scaled_axis(vector() * 3.0), vector());
                Model {
                    position,
                    rotation,
                    scale: scale * 2.0 + scale.signum(),
                    ..Model::new(mesh).tint(Color::rgb(20 * index, 99, 200))
                }
            })
            .collect();
        let ids: Vec<_> = models.iter().map(|model| scene.add(model.clone())).collect();
        let seen = |pixel| {
            let ray = ray_through(&scene, pixel);
            let hits = models.iter().enumerate().filter_map(|(index, model)| {
                let own = model.transform().inverse();
                let ray =
                    Ray { origin: own.transform_point3(ray.origin), direction: own.transform_vector3(ray.direction) };
                Some((enters(ray, vec3(-0.5, -0.5, 0.0), vec3(0.5, 0.5, 1.0))?.0, index))
            });
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
        };
        let mut renderer = fresh();
        assert_pixels(&renderer.picture(&scene, SIZE, SIZE).unwrap(), 0, |x, y| {
            let index = (x % 4 == 0 && y % 4 == 0).then(|| away_from_edges(x, y, 0.6, seen))??;
            let is_steady = away_from_edges(x, y, 0.3, seen).is_some();
            let cast = scene.ray_cast(ray_through(&scene, middle_of(x, y)), 1000.0);
            assert_eq!(cast.map(|hit| hit.model), index.map(|index| ids[index]), "seed {seed} at {x}, {y}");
            is_steady.then(|| index.map_or(Color::BLACK, |index| models[index].tint))
        });
        assert_eq!(renderer.stats().draws, 2, "one for the mirrored and one for the rest");
        renderer.picture(&scene, SIZE, SIZE).unwrap();
        assert_eq!((renderer.stats().uploaded_bytes, renderer.stats().created_objects), (0, 0));
    }
}

#[test]
fn every_shape_faces_outwards_and_is_closed() {
    for mesh in
        [Mesh::cuboid(vec3(1.0, 2.0, 3.0)), Mesh::sphere(2.0), Mesh::cylinder(1.0, 2.0), Mesh::cone(1.0, 0.0, 2.0)]
    {
        let (part, middle) = (&mesh.parts()[0], mesh.bounds().center());
        for [a, b, c] in
            part.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| part.vertices[at as usize]))
        {
            let normal = (b.position - a.position).cross(c.position - a.position);
            assert!(normal.length() < 1e-5 || normal.dot(a.position - middle) > 0.0 && normal.dot(a.normal) > 0.0);
        }
        assert!(mesh.bounds().min.z.abs() < 1e-6 && mesh.edges()[0].is_closed);
    }
    assert_eq!(Mesh::cuboid(Vec3::ONE).edges()[0].creases.len(), 24);
    assert!(Mesh::sphere(1.0).edges()[0].creases.is_empty());
}

#[test]
fn images_wrap_and_are_multiplied_by_coat_vertex_and_tint() {
    for (wrap, texel) in [
        (Wrap::Repeat, (|at| at % 4) as fn(u32) -> u32),
        (Wrap::Clamp, |at| at.min(3)),
        (Wrap::Mirror, |at| at.min(7 - at)),
    ] {
        let mut scene = from_above();
        let (image, [coat, vertex, tint]) =
            (Some(scene.add(unique(4, 4))), [0xffff80, 0xff80ff, 0x80ffff].map(Color::hex));
        let part = Mesh::plane(Vec2::splat(8.0)).parts()[0].clone();
        let vertices = part.vertices.iter().map(|own| MeshVertex { uv: own.uv * 2.0, color: vertex, ..*own });
        let coat = Coat { image, wrap: [wrap; 2], filter: Filter::Nearest, ..coat.into() };
        let model = add_mesh(&mut scene, Mesh::new(vertices.collect(), part.indices).unwrap().coat(coat));
        scene[model].tint = tint;
        assert_pixels(&shoot(&scene), 1, |x, y| {
            unique(4, 4).get(texel(x / 32), texel(y / 32)).tinted(Color::hex(0x808080))
        });
    }
}

#[test]
fn alpha_is_ignored_cut_off_or_blended_as_the_coat_says() {
    let ramp = Image::from_fn(8, 1, |x, _| Color::rgba(255, 0, 0, 31 + 32 * x as u8));
    for (blend, samples) in [Blend::Solid, Blend::Masked, Blend::Alpha, Blend::Auto].into_iter().zip([1, 1, 4, 1]) {
        let mut scene = from_above();
        let coat = Coat { blend, cutoff: 0.7, filter: Filter::Nearest, ..scene.add(ramp.clone()).into() };
        add_mesh(&mut scene, Mesh::plane(Vec2::splat(8.0)).moved(0.0, 0.0, 1.0).coat(coat));
        add_mesh(&mut scene, Mesh::plane(Vec2::splat(8.0)).coat(Color::BLUE));
        assert_pixels(&shoot_with(&scene, (SIZE, SIZE), samples), 1, |x, _| match blend {
            Blend::Solid => Color::RED,
            Blend::Masked => {
                if x / 32 >= 5 {
                    Color::RED
                } else {
                    Color::BLUE
                }
            }
            _ => over(ramp.get(x / 32, 0), Color::BLUE),
        });
    }
}

#[test]
fn a_back_shows_only_if_the_coat_is_double_sided_and_is_then_lit_as_a_front() {
    let [single, double] = [false, true].map(|double_sided| {
        let mut scene = from_above();
        scene.lighting.ambient = Some(Color::BLACK);
        scene.lighting.sun = Some(Sun { elevation: FRAC_PI_2, color: Color::WHITE, intensity: 1.0, ..Sun::default() });
        let model = add_mesh(&mut scene, Mesh::plane(Vec2::ONE).coat(Coat { double_sided, ..Color::RED.into() }));
        scene[model].rotation = Quat::from_rotation_x(std::f32::consts::PI);
        shoot(&scene).get(128, 128)
    });
    assert_eq!([single, double], [Color::BLACK, Color::RED]);
}

#[test]
fn translucent_models_and_sprites_blend_from_back_to_front() {
    let colors = [Color::RED, Color::GREEN, Color::BLUE].map(|color| color.faded(0.5));
    for (yaw, order) in [(0.0, [0, 1, 2]), (std::f32::consts::PI, [2, 1, 0])] {
        let mut scene = orbit_stage(yaw, 0.1, 16.0, true);
        let card = plain(&mut scene, 4, 4, colors[1]);
        scene.add(Sprite::upright(card));
        for (y, color) in [(2.0, colors[2]), (-2.0, colors[0])] {
            add_box(&mut scene, [vec3(-2.0, y - 0.1, 0.0), vec3(2.0, y + 0.1, 4.0)], color);
        }
        let wanted = order.into_iter().fold(Color::BLACK, |under, index| over(colors[index], under));
        assert_close(color_at(&scene, &shoot(&scene), Vec3::Z * 2.0), wanted, 2);
    }
}

/// A red upper arm from x 0 to 2 and a green forearm from there to 4. `bend` turns the elbow a right angle in a second.
pub fn arm() -> Mesh {
    let bone = |name: &str, parent, x| Bone { name: name.into(), parent, rest: Pose::at(x, 0.0, 0.0) };
    let track = |bone, property, values: &[Vec4], interpolation| Track {
        bone,
        property,
        times: [0.0, 1.0].into(),
        values: values.into(),
        interpolation,
    };
    let animation = |name: &str, track| Animation { name: name.into(), seconds: 1.0, tracks: vec![track] };
    let animations = vec![
        animation(
            "bend",
            track(1, Property::Rotation, &[Vec4::W, Quat::from_rotation_z(FRAC_PI_2).into()], Interpolation::Linear),
        ),
        animation("jump", track(0, Property::Translation, &[Vec4::Z * 2.0, Vec4::Z * 3.0], Interpolation::Step)),
        animation(
            "swing",
            track(
                0,
                Property::Translation,
                &[Vec4::ZERO, Vec4::ZERO, Vec4::Y * 4.0, Vec4::ZERO, Vec4::X, Vec4::ZERO],
                Interpolation::Cubic,
            ),
        ),
    ];
    let rig = Rig {
        animations,
        ..Rig::of(vec![bone("shoulder", None, 0.0), bone("elbow", Some(0), 2.0), bone("hand", Some(1), 2.0)])
    };
    let limb = |x: f32, joint, color: Color| Mesh::plane(vec2(2.0, 0.5)).moved(x, 0.0, 0.0).on_joint(joint).coat(color);
    Mesh::join([limb(1.0, 0, Color::RED), limb(3.0, 1, Color::GREEN)]).rigged(rig).unwrap()
}

#[track_caller]
fn assert_hand(scene: &Scene, model: ModelId, wanted: Vec3) {
    let found = scene.locate(scene.bone(model, "hand").unwrap()).unwrap();
    assert!(found.distance(wanted) < 1e-3, "{found}");
}

#[test]
fn a_skin_follows_its_animation_and_riders_follow_its_bones() {
    let mut scene = from_above();
    let model = add_mesh(&mut scene, arm());
    scene[model].position.x = -2.0;
    let (gem, hand) = (scene.add(Mesh::cuboid(Vec3::splat(0.5)).coat(Color::BLUE)), scene.bone(model, "hand").unwrap());
    scene.add(Model::new(gem).at(1.0, 0.0).on(hand));
    let light = Light::point(1.0).height(0.5).on(hand);
    let bounds = |scene: &Scene, wanted| bounds_of(&shoot(scene), |color| color == wanted);
    assert_eq!(bounds(&scene, Color::GREEN), Rect::new(128.0, 120.0, 64.0, 16.0));

    scene.animate(model, Play::once("bend")).unwrap();
    scene.advance(0.5);
    assert_hand(&scene, model, vec3(2_f32.sqrt(), 2_f32.sqrt(), 0.0));
    assert_eq!(scene.animating(model), Some("bend"));
    scene.advance(3.0);
    assert_eq!(scene.animating(model), None);
    assert_eq!(bounds(&scene, Color::GREEN), Rect::new(120.0, 128.0, 16.0, 64.0));
    assert_eq!(bounds(&scene, Color::BLUE), Rect::new(120.0, 216.0, 16.0, 16.0));
    assert!(scene.position_of(&light).unwrap().distance(vec3(0.0, 2.0, 0.5)) < 1e-5);
    assert_eq!(scene.ray_cast(Ray::new(vec3(0.0, 1.5, 9.0), Vec3::NEG_Z), 99.0).map(|hit| hit.model), Some(model));

    scene.set_bone_visible(model, "elbow", false).unwrap();
    assert_eq!([Color::RED, Color::GREEN].map(|color| count(&shoot(&scene), color)), [64 * 16, 0]);
    scene[model].visible = false;
    assert_eq!((count(&shoot(&scene), Color::BLACK), scene.position_of(&light)), (256 * 256, None));
}

#[test]
fn animations_interpolate_repeat_and_cross_fade_at_any_frame_rate() {
    for steps in [1_u8, 50] {
        let mut scene = from_above();
        let model = add_mesh(&mut scene, arm());
        let run = |scene: &mut Scene, play: Play<'_>, seconds: f32| {
            for _ in 0..steps {
                scene.animate(model, play).unwrap();
                scene.advance(seconds / f32::from(steps));
            }
        };
        run(&mut scene, Play::new("swing").speed(2.0), 1.25);
        assert_hand(&scene, model, vec3(4.5, 0.5, 0.0));
        run(&mut scene, Play::new("jump").fade(2.0), 0.5);
        assert_hand(&scene, model, vec3(4.375, 0.375, 0.5));
        run(&mut scene, "jump".into(), 3.75);
        assert_hand(&scene, model, vec3(4.0, 0.0, 2.0));
        scene.stop_animating(model);
        assert_hand(&scene, model, vec3(4.0, 0.0, 0.0));
    }
}

#[test]
fn a_limb_that_reaches_into_view_is_drawn() {
    let mut scene = from_above();
    let model = add_mesh(&mut scene, arm());
    scene[model].position.y = -5.0;
    scene.animate(model, Play::once("bend")).unwrap();
    scene.advance(1.0);
    assert_eq!(count(&shoot(&scene), Color::GREEN), 16 * 32);
}

/// Scene 16, with a mesh.
#[test]
fn a_silhouette_shows_behind_scenery_and_never_behind_its_own_limbs() {
    for (samples, is_perspective) in [(1, false), (4, false), (4, true)] {
        let mut scene = orbit_stage(0.0, 0.5, 16.0, is_perspective);
        add_box(&mut scene, [vec3(-20.0, -20.0, -1.0), vec3(20.0, 20.0, 0.0)], Color::GREEN);
        let hero = add_box(&mut scene, [vec3(-1.0, -0.5, 0.0), vec3(1.0, 0.5, 3.0)], Color::RED);
        let limb = add_box(&mut scene, [vec3(-0.25, 0.7, 1.0), vec3(0.25, 1.0, 2.5)], Color::YELLOW);
        scene[limb].rides = Some(hero.into());
        let alone = shoot_with(&scene, (SIZE, SIZE), samples);
        scene[hero].silhouette = Some(Color::MAGENTA.into());
        assert_same(&shoot_with(&scene, (SIZE, SIZE), samples), &alone, 0);

        let wall = add_box(&mut scene, [vec3(0.0, 2.0, 0.0), vec3(6.0, 2.2, 7.0)], Color::BLUE);
        let behind_wall = shoot_with(&scene, (SIZE, SIZE), samples);
        assert_pixels(&behind_wall, 0, |x, y| match alone.get(x, y) {
            own if x < 127 => Some(own),
            Color::RED | Color::YELLOW if x > 128 => Some(Color::MAGENTA),
            Color::GREEN if within(x, y, [129, 60, 50, 75]) => Some(Color::BLUE),
            _ => None,
        });
        scene[wall].actor = true;
        assert_eq!(count(&shoot_with(&scene, (SIZE, SIZE), samples), Color::MAGENTA), 0);
        scene.actors_cover_actors = true;
        assert_same(&shoot_with(&scene, (SIZE, SIZE), samples), &behind_wall, 0);
    }
}

#[test]
fn voxel_models_and_sprites_show_each_other_as_silhouettes_under_a_2d_camera() {
    let (mut scene, mut voxels) = (stage(), flat_voxels());
    let red = voxels.add_kind(Color::RED).unwrap();
    voxels.fill([0, 0, 0], [2, 1, 3], red);
    let (voxels, wall) = (scene.add(voxels), plain(&mut scene, 40, 100, Color::BLUE));
    let (hero, rug) = (plain(&mut scene, 20, 40, Color::YELLOW), plain(&mut scene, 20, 20, Color::CYAN));
    add_box(&mut scene, [vec3(-500.0, -500.0, -9.0), vec3(500.0, 500.0, 0.0)], Color::GREEN);
    scene.add(Model::new(voxels).at(50.0, 100.0).scale(10.0).silhouette(Color::MAGENTA));
    scene.add(Sprite::upright(wall).at(80.0, 130.0));
    scene.add(Sprite::upright(hero).at(180.0, 110.0).silhouette(Color::WHITE));
    scene.add(Sprite::ground(rug).at(30.0, 210.0));
    scene.on_ground().rect(Rect::new(60.0, 200.0, 20.0, 20.0), Color::GOLD);
    add_box(&mut scene, [vec3(180.0, 120.0, 0.0), vec3(220.0, 130.0, 90.0)], Color::BLUE);
    let areas = [
        ([60, 70, 10, 40], Color::MAGENTA),
        ([50, 70, 10, 40], Color::RED),
        ([180, 70, 10, 40], Color::WHITE),
        ([170, 70, 10, 40], Color::YELLOW),
        ([60, 30, 40, 100], Color::BLUE),
        ([180, 30, 40, 100], Color::BLUE),
        ([20, 200, 20, 20], Color::CYAN),
        ([60, 200, 20, 20], Color::GOLD),
    ];
    assert_pixels(&shoot(&scene), 0, |x, y| {
        areas.iter().find(|area| within(x, y, area.0)).map_or(Color::GREEN, |area| area.1)
    });
}

/// Promise 8, for a mesh.
#[test]
fn a_shaders_holes_and_displacement_reach_the_silhouette_and_the_shadow() {
    let mut scene = from_above();
    let source = "#import overlight::surface::{Fragment, Surface, Corner, surface_of}
        fn surface(fragment: Fragment) -> Surface { return surface_of(fragment.color * step(fragment.params.x, fragment.texel.y)); }
        fn displace(corner: Corner) -> vec2f { return vec2f(corner.params.y, 0.0); }";
    let shader = scene.add(Shader::new("half", source));
    let material = scene.add(Material::new(Technique::AUTO.lit(false).shader(shader)).margin(1.0));
    scene.lighting.ambient = Some(Color::BLACK);
    scene.lighting.sun =
        Some(Sun { direction: 0.0, elevation: 0.5_f32.atan(), color: Color::WHITE, intensity: 9.0, ..Sun::default() });
    add_mesh(&mut scene, Mesh::plane(Vec2::splat(9.0)));
    let sheet = add_mesh(&mut scene, Mesh::plane(Vec2::splat(2.0)).coat(Color::RED));
    scene[sheet] = Model {
        params: vec4(0.5, -1.0, 0.0, 0.0),
        ..scene[sheet].clone().raised(1.5).material(material).silhouette(Color::MAGENTA)
    };
    let cover = add_box(&mut scene, [vec3(-1.0, -2.0, 2.0), vec3(0.0, 2.0, 2.1)], Color::BLUE);
    scene[cover].casts_shadow = false;
    let picture = shoot(&scene);
    let bounds = |wanted| bounds_of(&picture, |color| color == wanted);
    assert_eq!([Color::RED, Color::MAGENTA].map(bounds), [64.0, 96.0].map(|x| Rect::new(x, 128.0, 32.0, 32.0)));
    let shadow = bounds(Color::BLACK);
    assert!(
        shadow.min.distance(vec2(160.0, 128.0)) < 2.0 && shadow.max.distance(vec2(224.0, 160.0)) < 2.0,
        "{shadow:?}"
    );
}

#[test]
fn replaced_and_removed_meshes_and_odd_models_leave_a_right_picture() {
    let mut scene = from_above();
    let mesh = scene.add(Mesh::plane(Vec2::ONE).coat(Color::RED));
    let model = scene.add(Model::new(mesh));
    for odd in [
        Model::new(mesh).scale(0.0),
        Model::new(mesh).at(f32::NAN, 0.0),
        Model::new(MeshId::default()),
        Model::new(VoxelsId::default()),
    ] {
        scene.add(odd);
    }
    let ring = scene.add(Model::new(mesh).at(2.0, 2.0));
    scene[ring].rides = Some(ring.into());
    assert_eq!(count(&shoot(&scene), Color::RED), 32 * 32);
    for side in 2..6 {
        scene[mesh] = Mesh::plane(Vec2::splat(side as f32)).coat(Color::BLUE);
        assert_eq!(count(&shoot(&scene), Color::BLUE), 32 * 32 * side * side);
    }
    scene.remove(mesh);
    assert_eq!(count(&shoot(&scene), Color::BLACK), 256 * 256);
    assert_eq!(scene.animate(model, "walk"), Err(SceneError::Stale("mesh")));
}

#[test]
fn mistakes_are_named() {
    let (vertex, mut scene) = (MeshVertex::new(Vec3::ZERO, Vec3::Z), Scene::new());
    let model = add_mesh(&mut scene, arm());
    let rigged = |rig| Mesh::plane(Vec2::ONE).on_joint(1).rigged(rig).unwrap_err();
    let mut short = arm().rig().unwrap().clone();
    short.animations[0].tracks[0].values.pop();
    for (error, wanted) in [
        (Mesh::new(vec![vertex], vec![0, 0, 1]).unwrap_err(), "index 1 is out of range"),
        (Mesh::new(vec![vertex], vec![0, 0]).unwrap_err(), "groups of 3"),
        (Mesh::new(vec![MeshVertex::new(Vec3::NAN, Vec3::Z)], vec![]).unwrap_err(), "vertex 0 is not a finite"),
        (rigged(Rig::default()), "joint 1, but there are 0"),
        (rigged(short), "`bend` has 1 values, and needs 2"),
        (scene.animate(model, "run").unwrap_err(), "no animation named `run`; it has bend, jump, swing"),
        (scene.bone(model, "tail").unwrap_err(), "no bone named `tail`; it has shoulder, elbow, hand"),
    ] {
        assert!(error.to_string().contains(wanted), "{error}");
    }
}
