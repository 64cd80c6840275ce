//! Turns glTF materials into coats.

use glam::{Affine2, Mat2, UVec2, Vec2, Vec3, Vec4};
use gltf_json::{
    Index, Material, Texture,
    material::AlphaMode,
    texture::{MagFilter, WrappingMode},
    validation::Checked::Valid,
};
use image::{RgbaImage, imageops};
use overlight_scene::{Blend, Coat, Color, Filter, Green, Image, ImageId, Map, Scene, mesh::Wrap};
use rustc_hash::FxHashMap;

use super::document::Document;
use crate::{LoadError, decode_image};

/// The side that every device allows. An image's maps lie under it in the atlas, and share that height.
const LARGEST_SIDE: u32 = 8192;

/// A coat, with the set of texture coordinates that it uses and what is done to them.
#[derive(Clone, Copy, Default)]
pub struct Dress {
    pub coat: Coat,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

/// The images of the colour, the normals and the glow; the glow's factor; and whether alpha is dropped.
type Recipe = ([Option<Index<gltf_json::Image>>; 3], Color, bool);

#[derive(Default)]
pub struct Wardrobe {
    images: FxHashMap<Recipe, ImageId>,
    pub notes: Vec<String>,
}

impl Wardrobe {
    /// Takes out of the scene all that it added.
    pub fn abandon(self, scene: &mut Scene) {
        self.images.into_values().for_each(|image| _ = scene.remove(image));
    }

    pub fn dress(
        &mut self,
        document: &Document<'_>,
        scene: &mut Scene,
        index: Index<Material>,
    ) -> Result<Dress, LoadError> {
        let material = document.get("materials", index)?;
        let (base, extensions) = (&material.pbr_metallic_roughness, material.extensions.clone().unwrap_or_default());
        let (colors, normals, glows) = (&base.base_color_texture, &material.normal_texture, &material.emissive_texture);
        let textures = [
            colors.as_ref().map(|it| it.index),
            normals.as_ref().map(|it| it.index),
            glows.as_ref().map(|it| it.index),
        ];
        let textures = textures.map(|index| index.map(|index| document.get("textures", index)).transpose());
        let textures: Vec<Option<&Texture>> = textures.into_iter().collect::<Result<_, _>>()?;
        let sampler = textures.iter().flatten().next().and_then(|texture| texture.sampler);
        let sampler = sampler.map(|index| document.get("samplers", index)).transpose()?;

        let strength = extensions.emissive_strength.map_or(1.0, |it| it.emissive_strength.0);
        let glow = Color::from_linear((Vec3::from(material.emissive_factor.0) * strength).extend(1.0));
        let clearness = extensions.transmission.map_or(0.0, |it| it.transmission_factor.0.clamp(0.0, 1.0));
        let (blend, color) = match (material.alpha_mode, Vec4::from(base.base_color_factor.0)) {
            (Valid(AlphaMode::Mask), color) => (Blend::Masked, color),
            (Valid(AlphaMode::Blend), color) => (Blend::Alpha, color),
            (_, color) if clearness > 0.0 => (Blend::Alpha, color.with_w(1.0 - 0.8 * clearness)),
            (_, color) => (Blend::Solid, color.with_w(1.0)),
        };
        // A texture whose only image is in an extension has none here.
        let sources = [0, 1, 2]
            .map(|slot| textures[slot].map(|texture| texture.source).filter(|it| it.value() != u32::MAX as usize));
        let recipe = (sources, if sources[2].is_some() { glow } else { Color::BLACK }, blend == Blend::Solid);
        let wrap = |mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let roughness = base.roughness_factor.0.clamp(0.0, 1.0);
        let coat = Coat {
            color: Color::from_linear(color),
            image: sources.iter().any(Option::is_some).then(|| self.image(document, scene, recipe)).transpose()?,
            filter: if sampler.is_some_and(|it| it.mag_filter == Some(Valid(MagFilter::Nearest))) {
                Filter::Sharp
            } else {
                Filter::Linear
            },
            wrap: sampler.map_or(Default::default(), |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)),
            glow: if sources[2].is_some() { Color::BLACK } else { glow },
            blend,
            cutoff: material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0),
            double_sided: material.double_sided,
            lit: extensions.unlit.is_none(),
            // The highlight of Blinn and Phong that is about as wide and as bright.
            specular: (1.0 - roughness).powi(2) * (0.4 + 0.6 * base.metallic_factor.0.clamp(0.0, 1.0)),
            shininess: (2.0 / roughness.powi(4).max(1e-3) - 2.0).clamp(1.0, 255.0) as u8,
        };
        let info = colors.as_ref().or(glows.as_ref());
        let moved = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref());
        let uv_set = moved.and_then(|moved| moved.tex_coord).or(info.map(|info| info.tex_coord));
        let uv_transform = moved.map_or(Affine2::IDENTITY, |moved| {
            let matrix = Mat2::from_angle(-moved.rotation.0) * Mat2::from_diagonal(moved.scale.0.into());
            Affine2::from_mat2_translation(matrix, Vec2::from(moved.offset.0))
        });
        Ok(Dress { coat, uv_set: uv_set.or(normals.as_ref().map(|it| it.tex_coord)).unwrap_or(0), uv_transform })
    }

    fn image(&mut self, document: &Document<'_>, scene: &mut Scene, recipe: Recipe) -> Result<ImageId, LoadError> {
        if let Some(&known) = self.images.get(&recipe) {
            return Ok(known);
        }
        let (sources, glow, is_opaque) = recipe;
        let [colors, normals, glows] = sources.map(|index| index.map(|index| decode(document, index)).transpose());
        let (colors, normals, glows) = (colors?, normals?, glows?);
        let largest = [&colors, &normals, &glows].into_iter().flatten().map(Image::size).fold(UVec2::ONE, UVec2::max);
        let planes = 1 + u32::from(normals.is_some()) + u32::from(glows.is_some());
        let size = largest.min(UVec2::new(LARGEST_SIDE, LARGEST_SIDE / planes.next_power_of_two()));
        if size != largest {
            let (path, [width, height]) = (document.path.display(), largest.to_array());
            self.notes.push(format!("an image of {width}x{height} in {path} is shrunk to {}x{}", size.x, size.y));
        }
        let fitted = |image: Image, change: &dyn Fn(Color) -> Color| {
            let mut image = resized(image, size);
            image.texels_mut().iter_mut().for_each(|texel| *texel = change(*texel));
            image
        };
        let colors = colors.unwrap_or_else(|| Image::filled(size.x, size.y, Color::WHITE));
        let image = scene.add(fitted(colors, &|texel| if is_opaque { Color { a: 255, ..texel } } else { texel }));
        self.images.insert(recipe, image);
        for (kind, map, factor) in [(Map::Normal(Green::Up), normals, Color::WHITE), (Map::Emissive, glows, glow)] {
            if let Some(map) = map.map(|map| fitted(map, &|texel| Color { a: 255, ..texel }.tinted(factor))) {
                scene.set_map(image, kind, map).map_err(|cause| LoadError::new(document.path, cause))?;
            }
        }
        Ok(image)
    }
}

fn decode(document: &Document<'_>, index: Index<gltf_json::Image>) -> Result<Image, LoadError> {
    let (image, fail) =
        (document.get("images", index)?, |cause: String| document.fault("images", index.value(), cause));
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => document.fetch(uri).map_err(fail)?,
        (None, Some(view)) => document.view(view)?.into(),
        (None, None) => return Err(fail("it has neither a uri nor a buffer view".into())),
    };
    decode_image("", &bytes).map_err(|error| fail(error.cause))
}

fn resized(image: Image, size: UVec2) -> Image {
    let Some(texels) = (image.size() != size)
        .then(|| RgbaImage::from_raw(image.size().x, image.size().y, image.bytes().into()))
        .flatten()
    else {
        return image;
    };
    let resized = imageops::resize(&texels, size.x, size.y, imageops::FilterType::Triangle);
    Image::from_rgba(size.x, size.y, resized.into_raw()).unwrap_or(image)
}
