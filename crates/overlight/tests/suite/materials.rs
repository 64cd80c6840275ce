use overlight::{RenderError, prelude::*};

use crate::harness::*;

const IMPORTS: &str =
    "#import overlight::surface::{Fragment, Surface, Corner, surface_of, material_image, material_params}\n";

pub fn shader(body: &str) -> Shader {
    Shader::new("mine.wgsl", &format!("{IMPORTS}fn surface(fragment: Fragment) -> Surface {{\n{body}\n}}"))
}

fn scene_with(image: Image, material: impl FnOnce(&mut Scene) -> Material) -> (Scene, SpriteId) {
    let mut scene = stage();
    let (image, material) = (scene.add(image), material(&mut scene));
    let material = scene.add(material);
    let sprite = scene.add(Sprite::upright(image).anchor(0.0, 0.0).at(100.0, 100.0).material(material));
    (scene, sprite)
}

#[test]
fn each_technique_blends_by_its_formula_lit_or_not() {
    let (under, ambient) = (Color::rgb(40, 120, 200), Color::rgb(200, 128, 255));
    let channels = |top: Color, combine: fn(f32, f32) -> f32| {
        let [r, g, b] = std::array::from_fn(|i| {
            (255.0 * combine(f32::from(top.to_array()[i]) / 255.0, f32::from(under.to_array()[i]) / 255.0)).round()
                as u8
        });
        Color::rgb(r, g, b)
    };
    let blends = [Blend::Solid, Blend::Masked, Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen];
    for (blend, lit, alpha) in blends.into_iter().flat_map(|blend| [(blend, false, 100), (blend, true, 200)]) {
        let texel = Color::rgba(200, 100, 50, alpha);
        let (mut scene, _) =
            scene_with(Image::filled(8, 8, texel), |_| Material::new(Technique { blend, lit, shader: None }));
        (scene.background, scene.lighting.ambient) = (under, Some(ambient));
        let top = if lit { under_light(texel, linear(ambient)) } else { texel };
        let expected = match blend {
            Blend::Masked if alpha < 128 => under,
            Blend::Solid | Blend::Masked => Color { a: 255, ..top },
            Blend::Additive => channels(over(top, Color::BLACK), |top, under| top + under),
            Blend::Multiply => over(Color { a: alpha, ..channels(top, |top, under| top * under) }, under),
            Blend::Screen => channels(over(top, Color::BLACK), |top, under| top + under - top * under),
            _ => over(top, under),
        };
        assert_close(shoot(&scene).get(104, 104), expected, 2);
    }
}

#[test]
fn a_shader_is_told_its_texel_its_place_its_numbers_and_its_images() {
    type Picture = fn(u32, u32) -> Color;
    let cases: [(&str, Picture); 4] = [
        ("vec4f(floor(fragment.texel), fragment.size.y, 255.0) / 255.0", |x, y| Color::rgb(x as u8, y as u8, 20)),
        ("vec4f(floor(fragment.world), 255.0) / 255.0", |x, y| Color::rgb(100 + x as u8, 120, 19 - y as u8)),
        ("vec4f(fragment.params.y, material_params(fragment.material, 0u).z, fragment.time, 1.0)", |_, _| {
            Color::rgb(51, 153, 102)
        }),
        ("material_image(fragment.material, 0u, fragment.texel - 3.0)", |x, y| {
            unique(4, 4).get((x + 1) % 4, (y + 1) % 4)
        }),
    ];
    for (color, expected) in cases {
        let (mut scene, sprite) = scene_with(Image::filled(10, 20, Color::WHITE), |scene| {
            let technique = Technique::MASKED.shader(scene.add(shader(&format!("return surface_of({color});"))));
            Material::new(technique).image(scene.add(unique(4, 4))).params([0.0, 0.0, 0.6, 0.0])
        });
        scene[sprite] = scene[sprite].clone().anchor(0.0, 1.0).at(100.0, 120.0).params([0.0, 0.2, 0.0, 0.0]);
        scene.advance(0.4);
        assert_pixels(&shoot(&scene).cropped(100, 100, 10, 20), 0, expected);
    }
}

/// Promise 8, for silhouettes.
#[test]
fn a_custom_material_has_the_silhouette_of_what_it_draws() {
    let materials: [fn(&mut Scene) -> Material; 3] = [
        |scene| Material::dissolve(scene, Color::GOLD),
        |scene| Material::outline(scene, Color::GOLD),
        |scene| {
            let lean = "fn displace(corner: Corner) -> vec2f { return vec2f(corner.texel.y / 4.0, 0.0); }";
            let source = format!("{}\n{lean}", shader("return surface_of(fragment.color);").source);
            Material::new(Technique::MASKED.shader(scene.add(Shader::new("lean", &source)))).margin(12.0)
        },
    ];
    for material in materials {
        let (mut scene, hero) = scene_with(Image::filled(30, 40, Color::RED), material);
        scene[hero] = scene[hero].clone().params([0.5, 0.0, 0.0, 0.0]).silhouette(Color::MAGENTA);
        let in_the_open = shoot(&scene);
        assert!(
            (0..SIZE * SIZE).any(|i| (in_the_open.get(i % SIZE, i / SIZE) != Color::BLACK)
                != within(i % SIZE, i / SIZE, [100, 100, 30, 40]))
        );
        let wall = plain(&mut scene, 256, 256, Color::BLUE);
        scene.add(Sprite::upright(wall).at(128.0, 256.0));
        assert_pixels(&shoot(&scene), 0, |x, y| {
            if in_the_open.get(x, y) == Color::BLACK { Color::BLUE } else { Color::MAGENTA }
        });
    }
}

#[test]
fn the_ready_made_materials_do_what_they_say() {
    let picture = |material: fn(&mut Scene) -> Material, amount: f32| {
        let (mut scene, sprite) =
            scene_with(Image::from_fn(8, 8, |x, _| if x < 4 { Color::RED } else { Color::BLUE }), material);
        scene[sprite].params.x = amount;
        let picture = shoot(&scene);
        [Color::RED, Color::BLUE, Color::GREEN].map(|color| count(&picture, color))
    };
    let dissolve = |scene: &mut Scene| Material::dissolve(scene, Color::GREEN);
    assert_eq!([0.0, 1.0].map(|amount| picture(dissolve, amount)), [[32, 32, 0], [0, 0, 0]]);
    assert_eq!(
        [0.0, 1.0].map(|amount| picture(|scene| Material::hit_flash(scene, Color::GREEN), amount)),
        [[32, 32, 0], [0, 0, 64]]
    );
    assert_eq!(picture(|scene| Material::outline(scene, Color::GREEN), 0.0), [32, 32, 32]);
    let swap = |scene: &mut Scene| {
        let palette = scene.add(Image::from_fn(1, 2, |_, row| [Color::RED, Color::GREEN][row as usize]));
        Material::palette_swap(scene, palette)
    };
    assert_eq!([0.0, 1.0].map(|row| picture(swap, row)), [[32, 32, 0], [0, 32, 32]]);
}

#[test]
fn a_broken_shader_names_its_file_and_line_and_the_last_good_one_stays() {
    let (mut id, mut renderer) = (Default::default(), fresh());
    let (mut scene, _) = scene_with(Image::filled(8, 8, Color::RED), |scene| {
        id = scene.add(shader("return nothing;"));
        Material::new(Technique::AUTO.shader(id))
    });
    let mut draw = |scene: &Scene| renderer.picture(scene, SIZE, SIZE).map(|picture| picture.get(104, 104));
    assert!(draw(&scene).is_err());
    assert_eq!(draw(&scene), Ok(Color::RED));
    scene[id] = shader("return surface_of(vec4f(0.0, 1.0, 0.0, 1.0));");
    assert_eq!(draw(&scene), Ok(Color::GREEN));

    let takes_a_binding =
        format!("{}\n@group(3) @binding(9) var<uniform> own: vec4f;", shader("return surface_of(own);").source);
    for (broken, expected) in [
        (shader("let fine = 1.0;\nreturn surface_of(missing);"), "mine.wgsl:4:"),
        (shader("\n\nreturn surface_of(1.0 +);"), "mine.wgsl:5:"),
        (shader("return fragment.color;"), "mine.wgsl"),
        (Shader::new("mine.wgsl", "// fn surface"), "mine.wgsl has no line that starts `fn surface"),
        (Shader::new("mine.wgsl", "fn surface() -> f32 { return 1.0; }"), "mine.wgsl"),
        (Shader::new("mine.wgsl", &takes_a_binding), "mine.wgsl declares a binding"),
    ] {
        scene[id] = broken;
        let Err(RenderError::Shader(message)) = draw(&scene) else { panic!("no error for {expected}") };
        assert!(message.contains(expected) && !message.contains('\u{1b}'), "{message}");
        assert_eq!(draw(&scene), Ok(Color::GREEN));
    }
    scene[id] = shader("return surface_of(vec4f(0.0, 0.0, 1.0, 1.0));");
    assert_eq!(draw(&scene), Ok(Color::BLUE));
    scene.remove(id);
    assert_eq!(draw(&scene), Ok(Color::RED));
}

#[test]
fn an_edited_material_shows_at_once_and_a_removed_one_is_plain() {
    let ((mut scene, sprite), mut renderer) =
        (scene_with(Image::filled(8, 8, Color::WHITE), |_| Material::default()), fresh());
    let material = scene[sprite].material.unwrap();
    for color in [Color::RED, Color::GREEN.faded(0.5)] {
        scene[material].color = color;
        assert_close(renderer.picture(&scene, SIZE, SIZE).unwrap().get(104, 104), over(color, Color::BLACK), 1);
    }
    scene.remove(material);
    assert_eq!(renderer.picture(&scene, SIZE, SIZE).unwrap().get(104, 104), Color::WHITE);
}

#[test]
fn alpha_to_coverage_is_as_smooth_as_a_polygon_at_any_zoom() {
    // The mean error along the edge, in levels, against a picture with 64 samples a pixel.
    let edge_error = |image: &Image, scale: f32, filter: Filter, samples: u32| {
        let mut scene = stage();
        let image = scene.add(image.clone());
        scene.add(Sprite::upright(image).anchor(0.5, 0.5).rotation(0.3).scale(scale));
        (scene.camera.position, scene.camera.zoom) = (Vec3::ZERO, 8.0);
        let fine = shoot_with(&scene, (1024, 1024), 1);
        (scene.camera.zoom, scene.filter) = (1.0, filter);
        let picture = shoot_with(&scene, (128, 128), samples);
        assert!(picture.texels().iter().all(|texel| texel.a == 255));
        let errors = (0..128 * 128).filter_map(|i| {
            let (x, y) = (i % 128, i / 128);
            let exact = (0..64).map(|k| u32::from(fine.get(x * 8 + k % 8, y * 8 + k / 8).r)).sum::<u32>() / 64;
            let found = u32::from(picture.get(x, y).r);
            (exact % 255 != 0 || found != exact).then_some(found.abs_diff(exact) as f32)
        });
        let errors: Vec<_> = errors.collect();
        errors.iter().sum::<f32>() / errors.len() as f32
    };
    let frame = masked(24, 24, Color::WHITE, |x, y| !within(x, y, [2, 2, 20, 20]) || within(x, y, [7, 7, 10, 10]));
    for (scale, filter) in [(1.3, Filter::Nearest), (7.0, Filter::Nearest), (7.0, Filter::Sharp)] {
        let polygon = edge_error(&Image::filled(10, 10, Color::WHITE), scale, filter, 4);
        let (smooth, hard) = (edge_error(&frame, scale, filter, 4), edge_error(&frame, scale, Filter::Nearest, 1));
        assert!(smooth < 1.25 * polygon && smooth < 0.5 * hard, "at {scale}: {smooth}, polygon {polygon}, hard {hard}");
    }
}

#[test]
fn mipmaps_average_fine_detail() {
    for filter in [Filter::Linear, Filter::Sharp] {
        let board = Image::from_fn(256, 256, |x, y| if (x / 2 + y / 2) % 2 == 0 { Color::WHITE } else { Color::BLACK });
        let (mut scene, sprite) = scene_with(board, |_| Material::default().filter(filter));
        scene[sprite].scale = Vec2::splat(0.11);
        assert_pixels(&shoot(&scene).cropped(100, 100, 28, 28), 2, |_, _| Color::rgb(128, 128, 128));
    }
}

#[test]
fn the_sharp_filter_blends_only_the_pixel_on_a_border() {
    let stripes = Image::from_fn(16, 4, |x, _| if x % 2 == 0 { Color::WHITE } else { Color::BLACK });
    let (mut scene, sprite) = scene_with(stripes, |_| Material::default().filter(Filter::Sharp));
    scene[sprite].scale = Vec2::splat(3.7);
    let white_up_to = |x: u32| (10 * x / 74 * 37 + (10 * x % 74).min(37)) as f32 / 10.0;
    assert_pixels(&shoot(&scene).cropped(100, 104, 59, 4), 3, |x, _| {
        Color::BLACK.mix(Color::WHITE, white_up_to(x + 1) - white_up_to(x))
    });
}
