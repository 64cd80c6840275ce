use std::sync::Arc;

use glam::Vec4;

use crate::{Color, ImageId};

slotmap::new_key_type! {
    /// A material in a scene.
    pub struct MaterialId;
    /// A user's shader in a scene.
    pub struct ShaderId;
}

/// How a surface joins what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub enum Blend {
    /// The cheapest of solid, masked and alpha that loses nothing, chosen by the image's texels and the tint. With a
    /// shader of the user's, whose alpha cannot be foreseen, it is alpha.
    #[default]
    Auto,
    /// Replaces it, whatever the alpha.
    Solid,
    /// Replaces it where alpha is at least a half. With multisampling, alpha becomes coverage.
    Masked,
    /// Blends over it, in order from back to front.
    Alpha,
    /// Adds to it: fire, glows.
    Additive,
    /// Darkens it: shadows, stained glass.
    Multiply,
    /// Lightens it without ever passing white.
    Screen,
}

/// How texels become pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub enum Filter {
    /// The nearest texel.
    #[default]
    Nearest,
    /// A smooth blend, with mipmaps when shrunk: painted art.
    Linear,
    /// Square texels with smooth borders, and mipmaps when shrunk: pixel art at any zoom or angle.
    Sharp,
}

/// The abstract look: a way to blend and a shader. Materials that share one are drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Technique {
    /// Default [`Blend::Auto`].
    pub blend: Blend,
    /// Whether the scene's light falls on it. Default true.
    pub lit: bool,
    /// The user's surface function, or none to show the image as it is.
    pub shader: Option<ShaderId>,
}

impl Default for Technique {
    fn default() -> Self {
        Self::AUTO
    }
}

impl Technique {
    /// See [`Blend::Auto`]. Lit.
    pub const AUTO: Self = Self { blend: Blend::Auto, lit: true, shader: None };
    /// See [`Blend::Solid`]. Lit.
    pub const SOLID: Self = Self { blend: Blend::Solid, ..Self::AUTO };
    /// See [`Blend::Masked`]. Lit.
    pub const MASKED: Self = Self { blend: Blend::Masked, ..Self::AUTO };
    /// See [`Blend::Alpha`]. Lit.
    pub const ALPHA: Self = Self { blend: Blend::Alpha, ..Self::AUTO };
    /// See [`Blend::Additive`]. Unlit, since it gives light.
    pub const ADDITIVE: Self = Self { blend: Blend::Additive, lit: false, shader: None };
    /// See [`Blend::Multiply`]. Unlit, since what it darkens is lit already.
    pub const MULTIPLY: Self = Self { blend: Blend::Multiply, lit: false, shader: None };

    /// Sets [`Self::lit`].
    #[must_use]
    pub const fn lit(self, lit: bool) -> Self {
        Self { lit, ..self }
    }

    /// Sets [`Self::shader`].
    #[must_use]
    pub const fn shader(self, shader: ShaderId) -> Self {
        Self { shader: Some(shader), ..self }
    }
}

/// A concrete look: a technique with its colour, images and parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// How it is shaded and blended.
    pub technique: Technique,
    /// Multiplies the image and the tint. Default white.
    pub color: Color,
    /// How images are sampled. By default as the scene's `filter` says.
    pub filter: Option<Filter>,
    /// Images for the shader's `material_image`, such as noise or a palette.
    pub images: [Option<ImageId>; 4],
    /// Numbers for the shader's `material_params`. Default 0.
    pub params: [Vec4; 4],
    /// The strength of its highlights, from 0 to 1. By default 1 where the image has a specular map, and else 0.
    pub specular: Option<f32>,
    /// How tight its highlights are, from 1 to 255. Default 32.
    pub shininess: u8,
    /// How many texels the shader draws or displaces beyond the image's rectangle, as an outline does. For a
    /// model it counts in the model's own units. Default 0.
    pub margin: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Technique::AUTO)
    }
}

impl Material {
    /// A white material with no images.
    pub const fn new(technique: Technique) -> Self {
        Self {
            technique,
            color: Color::WHITE,
            filter: None,
            images: [None; 4],
            params: [Vec4::ZERO; 4],
            specular: None,
            shininess: 32,
            margin: 0.0,
        }
    }

    /// Sets [`Self::color`].
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`Self::filter`].
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Sets the first of [`Self::images`].
    #[must_use]
    pub fn image(mut self, image: ImageId) -> Self {
        self.images[0] = Some(image);
        self
    }

    /// Sets the first of [`Self::params`].
    #[must_use]
    pub fn params(mut self, params: impl Into<Vec4>) -> Self {
        self.params[0] = params.into();
        self
    }

    /// Sets [`Self::specular`] and [`Self::shininess`].
    #[must_use]
    pub fn glossy(self, specular: f32, shininess: u8) -> Self {
        Self { specular: Some(specular), shininess, ..self }
    }

    /// Sets [`Self::margin`].
    #[must_use]
    pub fn margin(self, texels: f32) -> Self {
        Self { margin: texels, ..self }
    }
}

/// WGSL that defines `fn surface(fragment: Fragment) -> Surface`, and may define `fn displace(corner: Corner) -> vec2f`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    /// The file's name, for error messages.
    pub name: Arc<str>,
    /// The WGSL.
    pub source: Arc<str>,
}

impl Shader {
    /// From a name for error messages and the WGSL.
    pub fn new(name: &str, source: &str) -> Self {
        Self { name: name.into(), source: source.into() }
    }

    /// Whether it looks at the picture that is drawn so far.
    pub fn reads_picture(&self) -> bool {
        self.source.contains("overlight::behind")
    }
}
