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

    /// Replaces the colours of the palette's top row with those of the row that a sprite's `params.x` names.
    pub fn palette_swap(scene: &mut Scene, palette: ImageId) -> Self {
        material(scene, "palette_swap.wgsl", include_str!("palette_swap.wgsl"), Color::CLEAR).image(palette)
    }
}
