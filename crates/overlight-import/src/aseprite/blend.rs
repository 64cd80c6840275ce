//! Blends texels with the rounding that Aseprite has, so that a frame is exactly what it exports.

use overlight_scene::Color;

#[derive(Clone, Copy)]
pub enum Mode {
    Normal,
    /// Each channel from the one under it and its own.
    Channels(fn(i32, i32) -> i32),
    /// All three at once, from 0 to 1.
    Whole(fn(Shares, Shares) -> Shares),
}

type Shares = [f64; 3];

impl Mode {
    /// By their numbers in a file: normal, multiply, screen, overlay, darken, lighten, dodge, burn, hard light, soft
    /// light, difference, exclusion, hue, saturation, colour, luminosity, addition, subtract and divide.
    pub const ALL: [Self; 19] = [
        Self::Normal,
        Self::Channels(product),
        Self::Channels(screen),
        Self::Channels(|under, top| hard_light(top, under)),
        Self::Channels(i32::min),
        Self::Channels(i32::max),
        Self::Channels(|under, top| quotient(under, 255 - top)),
        Self::Channels(|under, top| 255 - quotient(255 - under, top)),
        Self::Channels(hard_light),
        Self::Channels(soft_light),
        Self::Channels(|under, top| (under - top).abs()),
        Self::Channels(|under, top| under + top - 2 * product(under, top)),
        Self::Whole(|under, top| with_luminosity(with_saturation(top, under), under)),
        Self::Whole(|under, top| with_luminosity(with_saturation(under, top), under)),
        Self::Whole(|under, top| with_luminosity(top, under)),
        Self::Whole(with_luminosity),
        Self::Channels(|under, top| (under + top).min(255)),
        Self::Channels(|under, top| (under - top).max(0)),
        Self::Channels(quotient),
    ];

    pub fn blend(self, under: Color, top: Color, opacity: u8) -> Color {
        let [under, top] = [under, top].map(|color| color.to_array().map(i32::from));
        let (opacity, shares) =
            (i32::from(opacity), |color: [i32; 4]| std::array::from_fn(|i| f64::from(color[i]) / 255.0));
        let plain = over(under, top, opacity);
        let mixed = match self {
            Self::Channels(mix) if under[3] > 0 => Some(std::array::from_fn(|i| mix(under[i], top[i]))),
            Self::Whole(mix) if under[3] > 0 => {
                Some(mix(shares(under), shares(top)).map(|share| (255.0 * share) as i32))
            }
            _ => None,
        };
        // A mode counts only as far as there is something under it.
        let blended = mixed.map_or(plain, |[r, g, b]| {
            let mixed = over(under, [r, g, b, top[3]], opacity);
            between(between(plain, mixed, under[3]), mixed, product(under[3], product(top[3], opacity)))
        });
        let [r, g, b, a] = blended.map(|part| part as u8);
        Color { r, g, b, a }
    }
}

/// Of two numbers of which 255 stands for 1.
pub fn product(a: i32, b: i32) -> i32 {
    let rounded = a * b + 128;
    (rounded + (rounded >> 8)) >> 8
}

fn quotient(a: i32, b: i32) -> i32 {
    if a == 0 {
        0
    } else if a >= b {
        255
    } else {
        (a * 255 + b / 2) / b
    }
}

fn screen(under: i32, top: i32) -> i32 {
    under + top - product(under, top)
}

fn hard_light(under: i32, top: i32) -> i32 {
    if top < 128 { product(under, 2 * top) } else { screen(under, 2 * top - 255) }
}

fn soft_light(under: i32, top: i32) -> i32 {
    let [under, top] = [under, top].map(|part| f64::from(part) / 255.0);
    let lifted = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    let change = if top <= 0.5 { under * (1.0 - under) } else { lifted - under };
    ((under + (2.0 * top - 1.0) * change) * 255.0 + 0.5) as i32
}

fn over(under: [i32; 4], top: [i32; 4], opacity: i32) -> [i32; 4] {
    let share = product(top[3], opacity);
    let alpha = screen(under[3], share);
    let channel = |i: usize| if under[3] == 0 { top[i] } else { under[i] + (top[i] - under[i]) * share / alpha };
    [channel(0), channel(1), channel(2), alpha]
}

fn between(from: [i32; 4], to: [i32; 4], share: i32) -> [i32; 4] {
    std::array::from_fn(|i| from[i] + product(to[i] - from[i], share))
}

fn luminosity([r, g, b]: Shares) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: Shares) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn with_luminosity(color: Shares, of: Shares) -> Shares {
    let change = luminosity(of) - luminosity(color);
    let mut color = color.map(|part| part + change);
    let (middle, (least, most)) = (luminosity(color), extremes(color));
    if least < 0.0 {
        color = color.map(|part| middle + (part - middle) * middle / (middle - least));
    }
    if most > 1.0 {
        color = color.map(|part| middle + (part - middle) * (1.0 - middle) / (most - middle));
    }
    color
}

/// Where two channels are equal, Aseprite may rank one of them twice and leave the other as it is.
fn with_saturation(mut color: Shares, of: Shares) -> Shares {
    let [r, g, b] = color;
    let least = if r < g.min(b) {
        0
    } else if g < b {
        1
    } else {
        2
    };
    let most = if r > g.max(b) {
        0
    } else if g > b {
        1
    } else {
        2
    };
    let middle = match (r > g, g > b) {
        (true, true) | (false, false) => 1,
        (true, false) => {
            if r > b {
                2
            } else {
                0
            }
        }
        (false, true) => {
            if b > r {
                2
            } else {
                0
            }
        }
    };
    let (span, (low, high)) = (color[most] - color[least], extremes(of));
    color[middle] = if span > 0.0 { (color[middle] - color[least]) * (high - low) / span } else { 0.0 };
    color[most] = if span > 0.0 { high - low } else { 0.0 };
    color[least] = 0.0;
    color
}
