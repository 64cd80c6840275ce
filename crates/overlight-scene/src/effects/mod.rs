//! Ready-made materials. Each is an ordinary user's shader, to use or to copy.

use glam::Vec4;

use crate::{Color, ImageId, Material, Scene, Shader, Technique};

fn material(scene: &mut Scene, name: &str, source: &str, color: Color) -> Material {
    let shader = Shader::new(name, source);
    // Materials share draws only if they share the shader.
    let known = scene.shaders().find(|(_, known)| **known == shader).map(|(id, _)| id);
    let technique = Technique::AUTO.shader(known.unwrap_or_else(|| scene.add(shader)));
    Material::new(technique).params(Vec4::from_array(color.to_array().map(f32::from)) / 255.0)
}

/// What it shows is lit already.
fn lens(scene: &mut Scene, name: &str, source: &str, texels: f32) -> Material {
    let plain = material(scene, name, source, Color::CLEAR).params(Vec4::X * texels);
    Material { technique: plain.technique.lit(false), ..plain }
}

impl Material {
    /// Burns a sprite away with glowing embers, as its `params.x` goes from 0 to 1.
    pub fn dissolve(scene: &mut Scene, embers: Color) -> Self {
        material(scene, "dissolve.wgsl", include_str!("dissolve.wgsl"), embers)
    }

    /// Floods a sprite with a colour, as its `params.x` goes from 0 to 1.
    pub fn hit_flash(scene: &mut Scene, color: Color) -> Self {
        material(scene, "hit_flash.wgsl", include_str!("hit_flash.wgsl"), color)
    }

    /// Draws a line one texel wide around a sprite.
    pub fn outline(scene: &mut Scene, color: Color) -> Self {
        material(scene, "outline.wgsl", include_str!("outline.wgsl"), color).margin(1.0)
    }

    /// Makes what is behind a sprite waver by up to about this many texels, as far as its image is opaque.
    pub fn heat_haze(scene: &mut Scene, texels: f32) -> Self {
        lens(scene, "heat_haze.wgsl", include_str!("heat_haze.wgsl"), texels)
    }

    /// A ring that bends what is behind a sprite by up to this many texels, and spreads as its `params.x` goes from 0
    /// to 1. The sprite's image gives only its size.
    pub fn shock_wave(scene: &mut Scene, texels: f32) -> Self {
        lens(scene, "shock_wave.wgsl", include_str!("shock_wave.wgsl"), texels)
    }

    /// Replaces the colours of the palette's top row with those of the row that a sprite's `params.x` names.
    pub fn palette_swap(scene: &mut Scene, palette: ImageId) -> Self {
        material(scene, "palette_swap.wgsl", include_str!("palette_swap.wgsl"), Color::CLEAR).image(palette)
    }
}
