//! The records of `canvas.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use overlight_scene::{
    Color, Rect,
    canvas::{Glass, Gradient, Paint, Setting, ShownIf, Surface, VertexFormat},
};

use crate::{art::Zone, atlas::NO_PICTURE, gpu::word_of};

/// `Setting` in `canvas.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SettingRecord {
    pub basis: [f32; 4],
    pub clip: [f32; 4],
    pub params: [f32; 4],
    pub anchor: Vec3,
    pub zone: u32,
    pub offset: Vec2,
    pub needs_sight: u32,
    pub padding: u32,
}

/// Where in the world a surface is, if it is in the world.
pub fn footing(surface: Surface) -> Option<(Zone, Vec3)> {
    match surface {
        Surface::Screen => None,
        Surface::Ground(height) => Some((if height > 0.0 { Zone::Sheet } else { Zone::Floor }, Vec3::Z * height)),
        Surface::Upright(foot) => Some((Zone::Standing, foot)),
        Surface::Overhead(point) => Some((Zone::Overhead, point)),
    }
}

impl SettingRecord {
    pub fn of(setting: &Setting) -> Self {
        let (zone, anchor) = footing(setting.surface).unwrap_or_default();
        let everywhere = Rect::default().grown(1e30);
        let clip = setting.clip.map_or(everywhere, |clip| clip.intersection(everywhere));
        Self {
            basis: setting.transform.matrix2.to_cols_array(),
            clip: [clip.min.x, clip.min.y, clip.max.x, clip.max.y],
            params: setting.params.into(),
            anchor,
            zone: zone as u32,
            offset: setting.transform.translation,
            needs_sight: (setting.showing == ShownIf::InSight && matches!(setting.surface, Surface::Ground(_))).into(),
            padding: 0,
        }
    }
}

/// `Stroke` in `canvas.wgsl`, which says what `shape` and `detail` hold for each kind.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StrokeRecord {
    pub shape: [f32; 4],
    pub gradient: [f32; 4],
    pub colors: [u32; 4],
    pub detail: [u32; 2],
    pub border: f32,
    pub size: f32,
    pub flags: u32,
    pub setting: u32,
    pub picture: u32,
    pub material_and_rank: u32,
}

#[derive(Clone, Copy)]
pub enum StrokeKind {
    Box,
    Line,
    Glyphs,
    Triangles,
    Segments,
    Points,
    Glass,
}

/// The bits of `Stroke::flags`, above three for the kind.
pub mod flags {
    pub const LINEAR_GRADIENT: u32 = 1 << 3;
    pub const RADIAL_GRADIENT: u32 = 1 << 4;
    pub const ADDITIVE: u32 = 1 << 5;
    pub const LIT: u32 = 1 << 6;
    pub const OPAQUE: u32 = 1 << 7;
    pub const ON_WHOLE_PIXELS: u32 = 1 << 8;
}

/// Added to a glyph's picture if it has colours of its own.
pub const COLORED_GLYPH: u32 = 1 << 31;

impl StrokeRecord {
    /// Makes a box the `Pane` of `glass.wgsl`.
    pub fn glaze(&mut self, rect: Rect, glass: &Glass) {
        let bytes = |shares: [f32; 4]| u32::from_le_bytes(shares.map(|share| (share * 255.0 + 0.5) as u8));
        let [tint, glow, fade] = [glass.tint, glass.glow, Color::WHITE.faded(glass.opacity)].map(word_of);
        self.colors = [tint, glow, bytes([glass.frost, glass.gloss, glass.rim, glass.shadow]), fade];
        self.detail = [bytes([glass.hover, glass.press, 0.0, 0.0]), 0];
        self.border = glass.bevel.max(0.0).min(rect.size().min_element() / 2.0);
        let (at, age) = glass.ripple.filter(|(at, age)| (*at + *age).is_finite()).unwrap_or((rect.center(), 0.0));
        let (at, refraction) = (at - rect.center(), glass.refraction * self.border / glass.bevel);
        let refraction = if refraction.is_finite() { refraction } else { 0.0 };
        self.gradient = [at.x, at.y, (age / Glass::RIPPLE_SECONDS).clamp(0.0, 1.0), refraction];
    }

    pub fn painted(paint: &Paint, tint: Color, setting: u32) -> Self {
        let (end, flags, gradient) = match paint.gradient {
            None => (paint.color, 0, [0.0; 4]),
            Some((end, Gradient::Linear([from, to]))) => {
                let along = (to - from) / (to - from).length_squared().max(1e-12);
                (end, flags::LINEAR_GRADIENT, [from.x, from.y, along.x, along.y])
            }
            Some((end, Gradient::Radial(center, radius))) => {
                (end, flags::RADIAL_GRADIENT, [center.x, center.y, radius.max(1e-6).recip(), 0.0])
            }
        };
        Self {
            gradient,
            colors: [paint.color, end, paint.border.1, tint].map(word_of),
            border: paint.border.0.max(0.0),
            flags,
            setting,
            picture: NO_PICTURE,
            ..Zeroable::zeroed()
        }
    }
}

/// Five bits each for the size and for each field's offset, with 31 for none; then the number of floats.
pub fn packed(format: VertexFormat) -> [u32; 2] {
    let fields = [
        Some(format.words),
        format.position,
        format.uv,
        format.color,
        format.floats.map(|floats| floats.0),
        format.feather,
    ];
    [
        fields.iter().rev().fold(0, |bits, field| bits << 5 | u32::from(field.unwrap_or(31))),
        format.floats.map_or(0, |floats| floats.1.into()),
    ]
}
