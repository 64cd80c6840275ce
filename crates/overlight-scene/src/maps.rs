//! Images that say how another image takes light.

use glam::{IVec2, UVec2, Vec2, Vec3, ivec2, vec2};

use crate::{Color, Image, ImageId, Scene, SceneError, distances::distances};

/// What a map of an image says about each of its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    /// Which way it faces: red is right and blue towards the viewer.
    Normal(Green),
    /// How high it is, by its brightness. White stands this many texels above black.
    Height(u8),
    /// How strong its highlights are, by its brightness.
    Specular,
    /// The light that it gives off in a lit scene.
    Emissive,
}

/// Which way a normal map's green points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub enum Green {
    /// Whichever makes the normals those of a real surface, or up if neither does.
    #[default]
    Detect,
    /// As in OpenGL, Blender and Unity.
    Up,
    /// As in DirectX and Unreal.
    Down,
}

/// Where [`Scene::add_bumps`] takes heights from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub enum Bumps {
    /// Bright texels stand out: white by this many texels. It suits stone, bark and cobbles.
    Brightness(f32),
    /// The art swells from its outline over this many texels. It suits figures and props.
    Outline(f32),
}

/// The index of each kind among a region's maps. Heights become normals.
pub(crate) const NORMAL: usize = 0;
pub(crate) const SPECULAR: usize = 1;
pub(crate) const EMISSIVE: usize = 2;

fn decoded(texel: Color) -> Vec3 {
    (Vec3::new(texel.r.into(), texel.g.into(), texel.b.into()) - 127.5) / 127.5
}

/// With green down, as the picture's y is.
fn encoded(normal: Vec3) -> Color {
    let [r, g, b] = normal.normalize_or(Vec3::Z).to_array().map(|part| (part * 127.0 + 128.5) as u8);
    Color::rgb(r, g, b)
}

/// Where a map has nothing, or something that is no normal, the surface is flat.
fn normal_of(texel: Color) -> Vec3 {
    Some(decoded(texel))
        .filter(|normal| texel.a >= 128 && normal.z > -0.05 && normal.length_squared() > 0.1)
        .unwrap_or(Vec3::Z)
}

pub(crate) fn brightness(texel: Color) -> f32 {
    (0.299 * f32::from(texel.r) + 0.587 * f32::from(texel.g) + 0.114 * f32::from(texel.b)) * f32::from(texel.a)
        / (255.0 * 255.0)
}

/// On a real surface the slope along x changes with y as the slope along y does with x.
fn green_is_down(map: &Image) -> bool {
    let slope_at = |x: u32, y: u32| {
        let (normal, noise) = (normal_of(map.get(x, y)), Vec2::splat(0.02));
        (normal.truncate() - normal.truncate().clamp(-noise, noise)) / normal.z.max(0.2)
    };
    let (mut agreement, mut total, mut witnesses, mut sloped) = (0.0, 0.0, 0, 0);
    for (x, y) in (1..map.size().y).flat_map(|y| (1..map.size().x).map(move |x| (x, y))) {
        let [a, b, c, d] = [(x - 1, y - 1), (x, y - 1), (x - 1, y), (x, y)].map(|(x, y)| slope_at(x, y));
        let product = f64::from((c.x + d.x - a.x - b.x) * (b.y + d.y - a.y - c.y));
        // The root keeps a few hard edges from outvoting all the gentle slopes.
        agreement += product.abs().sqrt().copysign(product);
        total += product.abs().sqrt();
        witnesses += u64::from(product != 0.0);
        sloped += u64::from(d.length() > 0.05);
    }
    // Flat facets say nothing, and the steps of a few lines between them are no evidence.
    agreement > 0.2 * total && 4 * witnesses > sloped
}

fn normals_from_map(map: &Image, green: Green) -> Image {
    let is_down = green == Green::Down || green == Green::Detect && green_is_down(map);
    let flip = Vec3::new(1.0, if is_down { 1.0 } else { -1.0 }, 1.0);
    Image::from_fn(map.size().x, map.size().y, |x, y| encoded(normal_of(map.get(x, y)) * flip))
}

/// `heights` are in texels, row by row.
fn normals_from_heights(size: UVec2, heights: &[f32]) -> Image {
    let at = |cell: IVec2| {
        let cell = cell.clamp(IVec2::ZERO, size.as_ivec2() - 1).as_usizevec2();
        heights[cell.y * size.x as usize + cell.x]
    };
    Image::from_fn(size.x, size.y, |x, y| {
        let here = ivec2(x as i32, y as i32);
        let slope = |along: IVec2| {
            [(-1, 0.125), (0, 0.25), (1, 0.125)]
                .iter()
                .map(|&(aside, weight)| {
                    weight * (at(here + along + along.perp() * aside) - at(here - along + along.perp() * aside))
                })
                .sum()
        };
        encoded((-vec2(slope(IVec2::X), slope(IVec2::Y))).extend(1.0))
    })
}

impl Image {
    /// Whether most of its texels are unit normals that face the viewer.
    pub fn looks_like_normals(&self) -> bool {
        let painted = || {
            self.texels().iter().filter(|texel| texel.a >= 128 && **texel != Color::BLACK).map(|&texel| decoded(texel))
        };
        4 * painted().filter(|normal| normal.z > -0.05 && (0.7..1.3).contains(&normal.length())).count()
            > 3 * painted().count()
    }
}

impl Scene {
    /// Gives an image, and its regions, a map of its own size. The work of converting it is done here, once.
    pub fn set_map(&mut self, image: ImageId, kind: Map, map: Image) -> Result<(), SceneError> {
        let (index, map) = match kind {
            Map::Normal(green) => (NORMAL, normals_from_map(&map, green)),
            Map::Height(depth) => {
                let heights: Vec<_> = map.texels().iter().map(|&texel| brightness(texel) * f32::from(depth)).collect();
                (NORMAL, normals_from_heights(map.size(), &heights))
            }
            Map::Specular => (SPECULAR, map),
            Map::Emissive => (EMISSIVE, map),
        };
        self.attach_map(image, index, map)
    }

    /// Gives an image, and its regions, normals that are made from its own texels.
    pub fn add_bumps(&mut self, image: ImageId, bumps: Bumps) -> Result<(), SceneError> {
        let art = self.image(image).ok_or(SceneError::Stale("image"))?.to_image();
        let heights: Vec<_> = match bumps {
            Bumps::Brightness(depth) => art.texels().iter().map(|&texel| brightness(texel) * depth).collect(),
            Bumps::Outline(width) => {
                let quarter_circle = |distance: f32| (width * width - (width - distance).max(0.0).powi(2)).sqrt();
                distances(art.size().as_ivec2(), art.texels().iter().map(|texel| texel.a < 128), true)
                    .into_iter()
                    .map(quarter_circle)
                    .collect()
            }
        };
        self.attach_map(image, NORMAL, normals_from_heights(art.size(), &heights))
    }
}
