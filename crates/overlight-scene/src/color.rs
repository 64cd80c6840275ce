use std::{fmt, str::FromStr, sync::LazyLock};

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::SceneError;

/// An sRGB colour with straight alpha, as a paint program shows it.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable, serde::Deserialize, serde::Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is clear and 255 opaque.
    pub a: u8,
}

#[expect(missing_docs, reason = "the names say it all")]
impl Color {
    pub const CLEAR: Self = Self::rgba(0, 0, 0, 0);
    pub const BLACK: Self = Self::hex(0x000000);
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const RED: Self = Self::hex(0xff0000);
    pub const GREEN: Self = Self::hex(0x00ff00);
    pub const BLUE: Self = Self::hex(0x0000ff);
    pub const YELLOW: Self = Self::hex(0xffff00);
    pub const CYAN: Self = Self::hex(0x00ffff);
    pub const MAGENTA: Self = Self::hex(0xff00ff);
    pub const SKY: Self = Self::hex(0x66ccff);
    pub const GOLD: Self = Self::hex(0xffcd4a);
}

impl Color {
    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// A colour with straight alpha.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// An opaque colour from a hue in degrees, and a saturation and lightness from 0 to 1.
    pub fn hsl(hue_degrees: f32, saturation: f32, lightness: f32) -> Self {
        let swing = saturation * lightness.min(1.0 - lightness);
        let [r, g, b] = [0.0, 8.0, 4.0].map(|phase| {
            let sector = (phase + hue_degrees / 30.0).rem_euclid(12.0);
            byte((lightness - swing * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0)) * 255.0)
        });
        Self::rgb(r, g, b)
    }

    /// This colour with its alpha multiplied by `opacity`, from 0 to 1.
    #[must_use]
    pub fn faded(self, opacity: f32) -> Self {
        Self { a: byte(f32::from(self.a) * opacity), ..self }
    }

    /// The colour that lies `amount` (0 to 1) of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Self, amount: f32) -> Self {
        self.zip(other, |from, to| from + (to - from) * amount)
    }

    /// Multiplies each channel, alpha included.
    #[must_use]
    pub fn tinted(self, tint: Self) -> Self {
        if tint == Self::WHITE { self } else { self.zip(tint, |own, tint| own * tint / 255.0) }
    }

    /// The bytes with red, green and blue multiplied by alpha.
    pub fn premultiplied(self) -> [u8; 4] {
        let scale = |channel: u8| ((u16::from(channel) * u16::from(self.a) + 127) / 255) as u8;
        [scale(self.r), scale(self.g), scale(self.b), self.a]
    }

    /// Undoes [`Self::premultiplied`]. Light added over nothing has no alpha, so alpha rises to hold it.
    pub fn from_premultiplied([r, g, b, a]: [u8; 4]) -> Self {
        match u16::from(a.max(r).max(g).max(b)) {
            0 => Self::CLEAR,
            255 => Self::rgb(r, g, b),
            alpha => {
                let [r, g, b] = [r, g, b].map(|channel| ((u16::from(channel) * 255 + alpha / 2) / alpha) as u8);
                Self::rgba(r, g, b, alpha as u8)
            }
        }
    }

    /// Red, green and blue as amounts of light, from 0 to 1.
    pub fn to_linear(self) -> Vec3 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| match byte as f32 / 255.0 {
                encoded @ ..=0.04045 => encoded / 12.92,
                encoded => ((encoded + 0.055) / 1.055).powf(2.4),
            })
        });
        Vec3::from_array([self.r, self.g, self.b].map(|byte| LINEAR[usize::from(byte)]))
    }

    /// From amounts of red, green and blue light, and an alpha, each from 0 to 1.
    pub fn from_linear(linear: Vec4) -> Self {
        let encode =
            |light: f32| if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
        let [r, g, b, a] = linear.truncate().map(encode).extend(linear.w).to_array().map(|share| byte(share * 255.0));
        Self { r, g, b, a }
    }

    /// Red, green, blue and alpha as they are stored, each from 0 to 1.
    pub fn to_shares(self) -> Vec4 {
        Vec4::from(self.to_array().map(f32::from)) / 255.0
    }

    /// Red, green, blue and alpha.
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let (own, other) = (self.to_array(), other.to_array());
        let [r, g, b, a] = std::array::from_fn(|i| byte(combine(own[i].into(), other[i].into())));
        Self { r, g, b, a }
    }
}

fn byte(value: f32) -> u8 {
    (value + 0.5) as u8
}

impl FromStr for Color {
    type Err = SceneError;

    /// Reads `#rrggbb` or `#rrggbbaa`. The `#` is optional.
    fn from_str(text: &str) -> Result<Self, SceneError> {
        let digits = text.trim_prefix('#');
        match (digits.len(), u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))) {
            (6, Some(rgb)) => Ok(Self::hex(rgb)),
            (8, Some(rgba)) => Ok(Self { a: rgba as u8, ..Self::hex(rgba >> 8) }),
            _ => Err(SceneError::BadColor(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = SceneError;

    fn try_from(text: String) -> Result<Self, SceneError> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        format!("{color:?}")
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:08x}", u32::from_be_bytes(self.to_array()))
    }
}
