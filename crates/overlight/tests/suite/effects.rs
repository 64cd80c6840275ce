//! Effect files, presets, scripts, trails and noise.

use overlight::{
    Memory, PRESETS, noise,
    particles::{Noise, Shape, Trail},
    prelude::*,
};

use crate::{
    harness::*,
    particles::{emit, field, lit_area, square, times},
};

fn unlike(a: &Image, b: &Image, by: u8) -> usize {
    a.texels().iter().zip(b.texels()).filter(|(a, b)| difference(**a, **b) > by).count()
}

fn with_preset(name: &str) -> Scene {
    let mut scene = stage();
    scene.background = Color::hex(0x304030);
    let effect = scene.load_effect(name).unwrap();
    scene.add(Emitter::new(effect).at(128.0, 170.0));
    scene
}

/// And promise 9.
#[test]
fn every_preset_shows_and_changes_soon_and_alike_at_any_frame_rate() {
    let mut studio = Studio::open();
    for (name, _) in PRESETS {
        let mut run = |rate| {
            let mut scene = with_preset(name);
            [0.3, 0.15].map(|seconds| studio.film(&mut scene, rate, seconds, |_, _| {}))
        };
        let ([early, late], again, [_, fast]) = (run(20), run(20), run(60));
        let empty = Image::filled(SIZE, SIZE, Color::hex(0x304030));
        assert!(unlike(&early, &empty, 16) > 30 && unlike(&early, &late, 6) > 30, "{}", keep(&early, name));
        assert_same(&again[1], &late, 0);
        let changed = unlike(&late, &empty, 4);
        assert!(10 * unlike(&fast, &late, 24) < changed, "{} {}", keep(&fast, "fast"), keep(&late, name));
    }
}

#[test]
fn an_explosion_stays_in_its_bounds() {
    let mut scene = with_preset("explosion");
    scene.background = Color::BLACK;
    for _ in 0..6 {
        scene.advance(0.2);
        // Depth and height both go up the picture.
        let reach = vec2(64.0, 64.0 * 2_f32.sqrt());
        let (area, bounds) = (lit_area(&shoot(&scene)), Rect::at(vec2(128.0, 170.0) - reach, 2.0 * reach));
        assert!(!area.is_empty() && bounds.union(area) == bounds, "{area:?}");
    }
}

fn flow(trail: Option<Trail>) -> Swarm {
    Swarm {
        rate: 1000.0,
        bursts: vec![],
        lifetime: [4.0; 2],
        shape: Shape::Box(128.0, 128.0, 0.0),
        area: [256.0; 2],
        noise: Some(Noise { frequency: 0.02, amplitude: 60.0, ..Noise::default() }),
        stick: 0.93,
        blend: Blend::Additive,
        trail,
        ..square(1.0, Color::rgb(20, 0, 0))
    }
}

#[test]
fn particles_gather_on_their_mask() {
    let mut scene = field();
    let is_on = |x: u32, y: u32| within(x, y, [48, 48, 160, 160]) && x % 64 < 8;
    let (mask, effect) = (scene.add(masked(SIZE, SIZE, Color::WHITE, is_on)), scene.add(flow(None)));
    scene.add(Emitter::new(effect).at(128.0, 128.0).mask(mask).warm());
    let picture = shoot(&scene);
    let [on, off] = [true, false].map(|wanted| {
        let pixels = (0..160 * 160).map(|i| (48 + i % 160, 48 + i / 160)).filter(|&(x, y)| is_on(x, y) == wanted);
        pixels.clone().map(|(x, y)| f32::from(picture.get(x, y).r)).sum::<f32>() / pixels.count() as f32
    });
    assert!(on > 4.0 * off && off > 0.0, "{on} against {off}");
}

#[test]
fn trails_blur_and_fade_to_exactly_nothing_at_one_pace() {
    let mut studio = Studio::open();
    for (is_on_screen, is_coarse) in [(false, false), (true, true)] {
        let lights = [15, 60].map(|rate| {
            let mut scene = field();
            let trail = Some(Trail { seconds: 0.6, blur: 3.0, is_coarse });
            let swarm = Swarm {
                shape: Shape::Box(40.0, 40.0, 0.0),
                lifetime: [0.4; 2],
                area: [128.0; 2],
                trail,
                ..square(1.0, Color::WHITE)
            };
            // A second swarm keeps the emitter there.
            let effect = scene
                .add(Effect { swarms: vec![times(60_000, swarm), square(0.0, Color::CLEAR)], ..Effect::default() });
            let scale = if is_on_screen { 1.0 / 16.0 } else { 1.0 };
            let emitter = scene.add(Emitter::new(effect).at(128.0, 128.0).scale(scale));
            scene[emitter].is_on_screen = is_on_screen;
            let [full, fading, gone] =
                [0.333, 0.267, 0.4].map(|seconds| studio.film(&mut scene, rate, seconds, |_, _| {}));
            assert_eq!(
                (full.get(128, 128), count(&gone, Color::BLACK)),
                (Color::WHITE, 256 * 256),
                "{}",
                keep(&gone, "gone")
            );
            assert!((83.0..104.0).contains(&lit_area(&fading).size().x), "{:?}", lit_area(&fading));
            fading.get(128, 128).r
        });
        assert!(lights[0].abs_diff(lights[1]) <= 4 && (20..200).contains(&lights[0]), "{lights:?}");
    }
}

#[test]
fn scripts_place_and_move_particles_with_the_noise_of_the_cpu() {
    const SCRIPT: &str = "
        #import overlight::script::{Particle, mask_at}
        #import overlight::noise::fractal
        fn born(old: Particle) -> Particle {
            var particle = old;
            particle.position.y = round(100.0 * fractal(particle.params.xy, 3u, 7u).z);
            particle.color = mask_at(vec3f());
            return particle;
        }
        fn stepped(old: Particle, seconds: f32) -> Particle {
            var particle = old;
            particle.position.x += 20.0 * seconds;
            return particle;
        }";
    let mut scene = field();
    let effect = scene.add(Swarm { script: Some(Shader::new("hop.wgsl", SCRIPT)), ..square(2.0, Color::WHITE) });
    let (mask, point) = (plain(&mut scene, 8, 8, Color::GREEN), |i: u32| vec2(0.37, -0.61) * (i as f32 - 20.0));
    for i in 0..50 {
        let emitter = Emitter::new(effect).at(4.0 * i as f32 + 1.0, 128.0).mask(mask);
        scene.add(emitter.params(point(i).extend(0.0).extend(0.0)));
    }
    scene.advance(1.0);
    let top = |i| (127.0 + (100.0 * noise::fractal(point(i), 3, 7).z).round()) as u32;
    assert_pixels(&shoot(&scene), 0, |x, y| {
        if (0..50).any(|i| within(x, y, [4 * i + 20, top(i), 2, 2])) { Color::GREEN } else { Color::BLACK }
    });
}

#[test]
fn a_broken_script_is_named_with_its_line() {
    let mut scene = field();
    let script =
        "#import overlight::script::Particle\nfn born(particle: Particle) -> Particle {\n    return nobody;\n}";
    emit(&mut scene, Swarm { script: Some(Shader::new("hop.wgsl", script)), ..square(2.0, Color::WHITE) }, 9.0, 9.0);
    let message = fresh().picture(&scene, SIZE, SIZE).unwrap_err().to_string();
    assert!(message.contains("hop.wgsl:3") && message.contains("nobody"), "{message}");
}

#[test]
fn a_bad_effect_file_names_its_line_and_field() {
    for (text, wanted) in [
        ("(swarms: [(rate: 1),\n(\nrat: 5)])", ["fx.ron, line 3", "`rat`"]),
        ("(swarms: [(\nlifetime: (1, -2))])", ["fx.ron, line 2", "swarms[0].lifetime"]),
        ("(swarms: [(\n\ncolor: [(0, \"#12\")])])", ["fx.ron, line 3", "swarms[0].color"]),
        ("(light: (\nradius: NaN))", ["fx.ron, line 2", "light.radius"]),
        ("(version: 9)", ["fx.ron, line 1", "version"]),
        ("(swarms: [(image: \"lost.png\")])", ["swarms[0].image", "lost.png"]),
        ("(swarms: [\n(rate: 1)", ["fx.ron, line 2", "swarms"]),
    ] {
        let message = Scene::new()
            .load_effect_from(&Memory::default().with("fx.ron", text.as_bytes()), "fx.ron")
            .unwrap_err()
            .to_string();
        assert!(wanted.iter().all(|part| message.contains(part)), "{message}");
    }
    assert!(Scene::new().load_effect("fyre").unwrap_err().to_string().contains("fire, smoke"));
}

#[test]
fn a_level_places_emitters() {
    let map = r##"<map orientation="orthogonal" width="16" height="16" tilewidth="16" tileheight="16"><objectgroup>
        <object id="1" class="emitter" x="40" y="60" width="100" height="30"><properties>
        <property name="effect" type="file" value="fx/dust.ron"/><property name="color" type="color" value="#ff00ff00"/>
        </properties></object></objectgroup></map>"##;
    let dust = "(swarms: [(rate: 9000, speck: Square, size: [(0, 0.25)])])";
    let mut scene = overlight::import(
        &Memory::default().with("a.tmx", map.as_bytes()).with("fx/dust.ron", dust.as_bytes()),
        "a.tmx",
    )
    .unwrap()
    .scene;
    scene.background = Color::BLACK;
    assert_eq!(bounds_of(&shoot(&scene), |color| color == Color::rgb(0, 255, 0)), Rect::new(38.0, 58.0, 104.0, 34.0));
}
